//! The Rules view: editing, undoing, adding, exporting, and the views that follow.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture::media::streaming_texture;
use crate::fixture::{self, Cook, HARD, KB};
use crate::manage::Edits;
use crate::name::PrimaryAssetId;
use crate::ui::state::{Action, Command};

/// Arena in chunk 1 and Docks in chunk 2 share M_Stone (10) and T_Stone (400).
fn chunked() -> Cook {
    let mut cook = fixture::shooter();
    cook.ini.extend([("Arena", 1), ("Docks", 2)].map(|(map, chunk)| {
        format!(
            "+PrimaryAssetRules=(PrimaryAssetId=Map:/Game/Maps/{map},Rules=(ChunkId={chunk}))\n"
        )
    }));
    cook
}

impl Window {
    /// A cell of the audit table.
    fn audited(&mut self, asset: &str, title: &str) -> String {
        let row = self
            .click("Audit")
            .click("Add All")
            .column("Name")
            .iter()
            .position(|name| name == asset)
            .unwrap();
        self.column(title).swap_remove(row)
    }

    fn apply(&mut self, action: Action) -> &mut Self {
        let context = self.harness.ctx.clone();
        self.harness.state_mut().apply(&context, action);
        self.settle();
        self
    }
}

#[test]
fn raising_a_priority_changes_disk_kb_and_chunks_and_can_be_undone() {
    let mut window = Window::on(&chunked());
    let figures = |window: &mut Window| {
        [window.audited("Docks", "Disk KB"), window.audited("T_Stone", "Chunks")]
    };
    assert_eq!(figures(&mut window), ["940", "1+2"]);

    assert!(
        window.click("Rules").shows("matches the recorded cook exactly")
            && !window.shows("What-if:")
    );
    window.click("Priority of Arena").enter("9");
    assert!(
        window.shows("What-if: 1 edit")
            && window.shows("2 packages moved")
            && window.shows("−410 KB")
            && window.shows("−440")
    );
    assert!(
        window.click("Moved T_Stone").shows("Chunk 1 from Arena")
            && window.shows("DefaultGame.ini, line 3")
    );
    assert_eq!(figures(&mut window), ["500", "1"]);
    assert!(window.shows("What-if: 1 edit"));

    assert_eq!(figures(window.press(Modifiers::COMMAND, Key::Z)), ["940", "1+2"]);
    assert!(window.shows("Management: recorded"));
    assert_eq!(figures(window.click("Rules").click("Redo")), ["500", "1"]);
    assert_eq!(figures(window.click("Reset")), ["940", "1+2"]);
}

#[test]
fn a_chunk_a_cook_rule_and_recursion_are_edited_and_copied_as_ini() {
    let mut window = Window::on(&chunked());
    window
        .click("Rules")
        .click("Chunk of Docks")
        .enter("-")
        .click("Cook rule of Docks")
        .click("NeverCook")
        .click("Recursion of Weapon");
    window.click("Priority of Map").type_text("77").press(Modifiers::NONE, Key::Escape);
    assert!(window.shows("What-if: 2 edits") && window.shows("not cooked"));
    window.click("Copy as ini");
    assert!(window.shows(r#"+PrimaryAssetRules=(PrimaryAssetId="Map:/Game/Maps/Docks",Rules=(Priority=-1,ChunkId=-1,bApplyRecursively=True,CookRule=NeverCook))"#));
    assert!(window.shows("Priority=5,ChunkId=-1,bApplyRecursively=False"));
    assert!(
        window.click("Close").right_click("Type Weapon").click("Revert").shows("What-if: 1 edit")
    );
}

#[test]
fn a_type_and_a_label_are_added_saved_and_loaded_on_another_platform() {
    let mut window =
        Window::on_files([chunked().files("Windows"), chunked().files("Android")].concat());
    window
        .click("Rules")
        .click("Add Type…")
        .type_text("Shared")
        .click("Folders")
        .type_text("Art")
        .click("Base class")
        .type_text("Material");
    window.click("Priority").type_text("5").click("Chunk").enter("7");
    window.click("Add Label…").type_text("Front").click("Assets").type_text("Menu, Logo");
    assert!(window.shows("This build has no asset Logo"));
    window.press(Modifiers::COMMAND, Key::A).type_text("menu").click("Chunk").enter("8");
    let chunks =
        |window: &mut Window| ["T_Stone", "T_Logo"].map(|asset| window.audited(asset, "Chunks"));
    assert_eq!(chunks(&mut window), ["7", "8"]);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("try.json");
    assert_eq!(
        chunks(window.apply(Action::SaveWhatIf(file.clone(), None)).click("Reset")),
        ["1+2", "0"]
    );
    assert_eq!(
        chunks(window.apply(Action::OpenWhatIf(file)).click("Platform").click("Android")),
        ["7", "8"]
    );
}

/// Docks and all that it manages have moved to chunk 7.
fn with_an_edit(cook: &Cook) -> Window {
    let mut edits = Edits::default();
    edits.asset(&PrimaryAssetId::new("Map", "/Game/Maps/Docks")).chunk = Some(Some(7));
    let mut window = Window::on(cook);
    window.apply(Action::SetEdits(edits));
    window
}

#[test]
fn the_result_shows_the_cross_chunk_references_that_an_edit_creates() {
    // Arena's wall stays in chunk 0, and the material that it shares with Docks has left.
    let mut window = with_an_edit(&fixture::shooter());
    assert!(
        window.click("Rules").shows("load 1 more package from a chunk that may not be installed")
    );
    assert_eq!(window.click("List them").column("Name"), ["M_Stone"]);
}

#[test]
fn another_project_drops_no_edit_without_asking_and_they_save_to_a_typed_path() {
    let (mut window, folder) = (with_an_edit(&chunked()), tempfile::tempdir().unwrap());
    assert!(window.apply(Command::OpenSample.into()).shows("has 1 edit and is not saved"));
    assert!(window.click("Cancel").shows("What-if: 1 edit"));

    let save_to = |window: &mut Window, path: &std::path::Path| {
        window
            .apply(Command::OpenSample.into())
            .click("Save first")
            .press(Modifiers::COMMAND, Key::A)
            .enter(path.to_str().unwrap());
    };
    save_to(&mut window, folder.path());
    assert!(window.shows("it is a folder") && window.click("Close").shows("What-if: 1 edit"));

    let file = folder.path().join("mine.json");
    save_to(&mut window, &file);
    assert_eq!(Edits::load(file).map(|(edits, _)| edits).unwrap().len(), 1);
    assert!(window.shows("Saltmarsh") && !window.shows("What-if"));
}

#[test]
fn closing_the_window_waits_for_a_word_on_unsaved_edits() {
    let is_kept_open = |window: &mut Window| {
        let root = window.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        root.events.push(egui::ViewportEvent::Close);
        window.harness.step();
        let commands =
            window.harness.output().viewport_output[&egui::ViewportId::ROOT].commands.clone();
        window.settle();
        commands.contains(&egui::ViewportCommand::CancelClose)
    };
    assert!(!is_kept_open(&mut Window::on(&chunked())));
    let mut window = with_an_edit(&chunked());
    assert!(is_kept_open(&mut window) && window.shows("Closing the window drops the what-if"));
    assert!(!is_kept_open(window.click("Discard")));
}

#[test]
fn a_maps_textures_are_capped_and_the_edit_is_undone() {
    let mut cook = Cook::new("");
    cook.add_cooked("/Game/T_Wall", "Texture2D", streaming_texture(1024, 1));
    cook.add("/Game/Maps/Arena", "World", KB).edges("Arena", HARD, "T_Wall");
    let mut window = Window::on(&cook);
    assert!(
        window.right_click("Arena").click("Cap or Compress").shows("all that it loads: 1 texture")
    );
    window.click("512").click("Try it");
    assert!(
        window.shows("The disk size falls by 512 KB in 1 texture. That is exact")
            && window.shows("Smaller Arena")
    );
    assert!(window.click("Undo").shows("What if textures were smaller?"));
}
