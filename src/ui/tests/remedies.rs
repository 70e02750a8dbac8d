//! The plan, texture what-ifs, the history, and what the details and the search say beside them.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture::media::streaming_texture;
use crate::fixture::{self, Cook, HARD, KB};
use crate::manage::Mode;

impl Window {
    /// Replaces the path in the form that is open, and confirms it.
    pub(super) fn give_path(&mut self, path: &std::path::Path) -> &mut Self {
        self.press(Modifiers::COMMAND, Key::A).enter(path.to_str().unwrap())
    }
}

#[test]
fn a_plan_is_priced_again_for_each_choice_and_exported_as_it_shows() {
    let mut cook = fixture::shooter();
    cook.add("/NNEDenoiser/Model", "NNEModelData", 1000 * KB).add(
        "/Water/M_Lake",
        "Material",
        848 * KB,
    );
    let (mut window, home) = (Window::on(&cook), tempfile::tempdir().unwrap());
    assert!(
        window
            .click("Overview")
            .shows("2 steps save 1.8 MB, which is 46% of the cooked size of 3.9 MB.")
    );
    assert!(window.click("Target").type_text("20").shows("is neither a share"));
    assert!(
        window.type_text("%").shows("1 step saves 1,000 KB")
            && window.shows("The target of 800 KB is reached.")
    );
    assert!(window.click("Include Disable the NNEDenoiser").shows("1 step saves 848 KB"));
    assert!(window.click("Step Disable the Water").shows("Water draws oceans"));
    assert!(window.click("Protect /Water/M_Lake").shows("It is 800 KB short of the target."));

    window.click("Stop protecting").click("Export Plan…").give_path(&home.path().join("plan"));
    let read = |name: &str| std::fs::read_to_string(home.path().join("plan").join(name)).unwrap();
    assert_eq!(read("Paste into uproject.txt"), "{ \"Name\": \"Water\", \"Enabled\": false }\n");
    assert!(read("Step01_plugin_Water.collection").ends_with("\n\n/Water/M_Lake.M_Lake\n"));
    assert!(window.click("Export Plan…").give_path(home.path()).shows("it is not empty"));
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
        window.shows("The cooked size falls by 512 KB in 1 texture. That is exact")
            && window.shows("Smaller Arena")
    );
    assert!(window.click("Undo").shows("What if textures were smaller?"));
}

#[test]
fn a_jump_in_the_history_is_compared_and_its_asset_traced() {
    let (folder, mut cook) = (tempfile::tempdir().unwrap(), fixture::shooter());
    for (night, name) in [(1, "T_First"), (2, "T_Second"), (3, "T_Third")] {
        let build =
            cook.add(&format!("/Game/{name}"), "Texture2D", night * 100 * KB).open(Mode::Auto);
        build
            .save_labelled_snapshot(
                "Game",
                None,
                folder.path().join(format!("night{night}.cookscope")),
            )
            .unwrap();
    }
    let mut window = Window::on(&cook);
    window.click("Compare").click("History…").give_path(folder.path()).click("Build night2");
    assert!(
        window.shows("Below: from night1 to night2")
            && window.shows("+200 KB")
            && !window.shows("T_Third")
    );
    assert!(window.click("Added T_Second").shows("It first shipped in night2"));
    assert!(window.click("Close the history").shows("There is nothing to compare with yet"));
}

#[test]
fn several_rows_are_described_together_and_exported() {
    let (mut window, home) = (Window::on(&fixture::shooter()), tempfile::tempdir().unwrap());
    window.click("Arena").click_with(Modifiers::COMMAND, "Menu");
    assert!(window.shows("2 selected") && window.shows("Texture2D (3)") && window.shows("510 KB"));
    window.click("Export for the Editor…").give_path(&home.path().join("Maps.collection"));
    let saved = std::fs::read_to_string(home.path().join("Maps.collection")).unwrap();
    assert!(saved.ends_with("\n\n/Game/Maps/Arena.Arena\n/Game/Maps/Menu.Menu\n"));
}

#[test]
fn a_search_also_finds_what_was_not_cooked() {
    let header = fixture::header("/Game/Unused/WBP_Debug", "WidgetBlueprint", &[], &[], false);
    let mut window = Window::on(fixture::shooter().file("Content/Unused/WBP_Debug.uasset", header));
    assert!(
        window.click("Search").type_text("debug").shows("WBP_Debug")
            && window.shows("Nothing refers to it.")
    );
}

#[test]
fn an_empty_column_moves_aside_and_a_long_name_keeps_its_end() {
    let name = format!("/Game/T_{}_Normal", "Long".repeat(30));
    let mut window = Window::on(fixture::shooter().add(&name, "Texture2D", 9000 * KB));
    let short = window.widget("Sort by Name").rect().width();
    window.click("Add All");
    let left = |title| window.widget(title).rect().left();
    assert!(left("Sort by Shipped KB") > left("Sort by Path"));
    assert!(window.widget("Sort by Name").rect().width() > short + 50.0);
    let shown = &window.column("Name")[0];
    assert!(shown.contains('…') && shown.ends_with("_Normal"), "{shown}");
}
