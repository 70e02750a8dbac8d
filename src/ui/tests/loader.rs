//! The Loader view, and the Fully Streamed column.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture;

#[test]
fn a_hero_loads_with_its_menu_bundle_changes_to_game_and_unloads() {
    let mut window = Window::on_sample();
    window.click("Loader").click("Hero:DA_Warden").click("Bundle Menu").click("Load");
    assert!(window.shows("3 resident packages") && window.shows("Resident T_Warden_Portrait"));
    assert!(
        window.shows("DA_Warden (Menu)")
            && window.shows("Read from pakchunk0")
            && !window.shows("An estimate from"),
        "{:?}",
        window.texts()
    );

    window.click("Bundle Menu").click("Bundle Game").click("Change State");
    assert!(
        window.shows("Change to Game: ")
            && !window.shows("Warden_Portrait, ")
            && !window.shows("Resident T_Warden_Portrait")
    );
    assert!(
        window.click("Resident SK_Warden").shows("BP_Warden › SK_Warden")
            && window.shows("1 active handle")
    );

    assert!(
        window.click("Unload All").shows("Nothing is resident")
            && window.shows("Unload all: 0 packages")
    );
}

#[test]
fn without_package_data_the_plan_is_an_estimate_that_agrees_with_fully_streamed() {
    let mut window = Window::on(&fixture::shooter());
    window
        .click("Columns")
        .type_text("fully")
        .press(Modifiers::NONE, Key::Enter)
        .press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.column("Name").join(" "), "Docks Arena Menu Rifle");
    assert_eq!(window.column("Fully Streamed KB").join(" "), "740 590 130 2");

    window.right_click("Docks").click("Load");
    assert!(
        window.shows("An estimate from the registry")
            && window.shows("Fully streamed, estimated: 740 KB in 4 packages")
    );
    window.click("Map:/Game/Maps/Arena").click("Load");
    assert!(window.shows("890 KB in 6 packages") && window.shows("Docks, via M_Stone, and 1 more"));
    assert!(
        window
            .click("Map:/Game/Maps/Docks")
            .click("Unload")
            .shows("Fully streamed, estimated: 590 KB in 5 packages")
    );
}
