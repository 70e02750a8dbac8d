//! The Files view: mounting, keys, the console and extraction, and the audit that follows.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture::{self, Files, cooked, pak};
use crate::ui::state::Store;

const PAKS: &str = "Windows/Game/Content/Paks";

/// A font of so many KB, with its header.
fn font(name: &str, kilobytes: usize) -> Vec<u8> {
    let mut bytes = cooked(&format!("/Game/{name}"), "Font", &[]);
    bytes.resize(kilobytes * 1024, 0);
    bytes
}

fn patched_game() -> Files {
    vec![
        pak(
            &format!("{PAKS}/Base.pak"),
            &[("Game/Content/A.uasset", font("A", 10)), ("Game/Content/B.uasset", font("B", 30))],
        ),
        pak(&format!("{PAKS}/Base_P.pak"), &[("Game/Content/A.uasset", font("A", 50))]),
    ]
}

impl Window {
    fn sizes(&mut self) -> String {
        self.click("Audit");
        ["Name", "Disk KB", "Shipped KB"].map(|title| self.column(title).join(" ")).join(", ")
    }
}

#[test]
fn unticking_a_patch_changes_the_winner_and_the_audit() {
    let mut window = Window::on_files(patched_game());
    assert_eq!(window.sizes(), "A B, 50 30, 60 30");
    window.right_click("Font").click("Show Files").click("Game/Content/A.uasset");
    assert!(window.shows("SHIPS, BUT IS NOT READ") && !window.shows("B.uasset"));

    window.click("Unmount Base_P.pak");
    assert!(window.shows("READ FROM") && !window.shows("SHIPS, BUT IS NOT READ"));
    assert_eq!(window.sizes(), "B A, 30 10, ≥ 30 ≥ 10");
    assert_eq!(window.click("Files").click("Mount Base_P.pak").sizes(), "A B, 50 30, 60 30");
}

#[test]
fn a_container_shows_its_own_files_and_where_its_bytes_go() {
    let mut window = Window::on_files(patched_game());
    window.click("Files").click("Files of Base_P.pak");
    assert!(window.shows("1 file: 50.0 KB") && window.shows("50.1 KB") && window.shows("pak v11"));
    window.press(Modifiers::NONE, Key::ArrowDown).press(Modifiers::NONE, Key::ArrowLeft);
    assert!(!window.shows("A.uasset"));
}

#[test]
fn the_console_and_the_dialog_mount_more() {
    let downloads = fixture::on_disk(vec![pak("C.pak", &[("C.uasset", font("C", 70))])]);
    let mut window = Window::on_files(patched_game());
    window
        .click("Files")
        .click("Console")
        .enter("Unmount Base.pak")
        .enter("PakList")
        .enter("Unmount Nothing");
    assert!(
        window.shows("  103  Base_P.pak")
            && !window.shows("    3  Base.pak")
            && window.shows("no mounted container named")
    );

    window
        .click("Mount…")
        .type_text(&downloads.path().join("C.pak").display().to_string())
        .click("Priority")
        .type_text("777");
    window.click("Mount point").enter("../../../Game/Content");
    assert!(window.shows("777"));
    assert_eq!(window.sizes(), "C A, 70 50, ≥ 70 ≥ 50");
}

#[test]
fn a_key_is_asked_for_until_it_is_right_and_is_never_saved() {
    let game = fixture::on_disk(vec![fixture::sealed_pak(
        &format!("{PAKS}/Base.pak"),
        &[("Game/Content/A.uasset", font("A", 10))],
    )]);
    let home = tempfile::tempdir().unwrap();
    let mut window =
        Window::launch(Some(game.path()), Store::at(Some(home.path().join("settings.json"))));
    assert!(window.shows("Base.pak is encrypted"));
    assert!(window.enter(&"11".repeat(32)).shows("The key is wrong"));
    assert_eq!(window.enter(&hex::encode(fixture::KEY)).column("Name"), ["A"]);
    assert_eq!(window.press(Modifiers::NONE, Key::F5).column("Name"), ["A"]);

    window.harness.state_mut().save_prefs();
    let saved = std::fs::read_to_string(home.path().join("settings.json")).unwrap().to_lowercase();
    assert!(saved.contains("recent") && !saved.contains("a7a7") && !saved.contains("167,"));
}

#[test]
fn a_locked_container_among_others_is_offered_a_key() {
    let sealed = fixture::sealed_pak(
        &format!("{PAKS}/Secret.pak"),
        &[("Game/Content/C.uasset", font("C", 70))],
    );
    let mut window = Window::on_files([patched_game(), vec![sealed]].concat());
    assert_eq!(
        window.click("Enter Key…").enter(&hex::encode(fixture::KEY)).column("Name"),
        ["C", "A", "B"]
    );
}

#[test]
fn extraction_writes_the_picked_file_and_asks_before_replacing() {
    let out = fixture::on_disk(vec![("Game/Content/A.uasset".to_owned(), b"mine".to_vec())]);
    let (folder, file) =
        (out.path().display().to_string(), out.path().join("Game/Content/A.uasset"));
    let mut window = Window::on_files(patched_game());
    window.click("Files").click("Game/Content/A.uasset").click("Extract…").enter(&folder);
    assert!(window.shows("there already: 1 file") && std::fs::read(&file).unwrap() == b"mine");
    window
        .click("Close")
        .click("Extract…")
        .type_text(&folder)
        .click("Replace files")
        .click("Extract");
    assert!(
        std::fs::read(&file).unwrap() == font("A", 50) && !file.with_file_name("B.uasset").exists()
    );
}
