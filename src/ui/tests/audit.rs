//! The Audit view. The figures follow from the diagram at `fixture::shooter`.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture::{self, Cook, KB};
use crate::report::Format;
use crate::ui::state::Action;

#[test]
fn maps_are_audited_from_the_top_down() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Clear").click("Add Primary Asset Type").click("Map: 3").click("Sort by Name");
    assert_eq!(window.column("Name"), ["Arena", "Docks", "Menu"]);

    window.click("Sort by Disk KB");
    assert_eq!(window.column("Name"), ["Docks", "Arena", "Menu"]);
    // 300 + 10 + 400 + 30 + 200, then 100 + 50 + 10 + 400 + 30, then 20 + 80 + 30.
    assert_eq!(window.column("Disk KB"), ["940", "590", "130"]);
    assert_eq!(window.column("Exclusive Disk KB"), ["300", "100", "20"]);

    window.click("Sort by Disk KB");
    assert_eq!(window.column("Name"), ["Menu", "Arena", "Docks"]);
}

#[test]
fn textures_are_audited_from_the_bottom_up() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Clear").click("Add Asset Class").type_text("tex");
    assert!(!window.shows("StaticMesh"));
    window.click("Texture2D: 6").click("Sort by Total Usage");
    // One weapon of priority 5, then three maps, two, one, one and none.
    assert_eq!(
        window.column("Name"),
        ["T_Rifle", "T_Noise", "T_Stone", "T_Logo", "T_Water", "T_Unused"]
    );
    assert_eq!(window.column("Total Usage"), ["5", "3", "2", "1", "1", "0"]);
    assert_eq!(window.column("Chunks"), ["0", "0", "1+2", "0", "2", "0"]);

    window.click("Show 1 of these that were not cooked");
    assert_eq!(window.column("Disk KB")[5], "—");
}

#[test]
fn switching_platform_keeps_the_query_the_sort_and_the_selection() {
    let mut android = fixture::shooter();
    android.draft.assets.reverse();
    android
        .draft
        .records
        .iter_mut()
        .filter(|record| record.package.ends_with("T_Stone"))
        .for_each(|record| record.disk_size = 25 * KB);
    let mut window =
        Window::on_files([fixture::shooter().files("Windows"), android.files("Android")].concat());
    window
        .click("Add Primary Asset Type")
        .press(Modifiers::NONE, Key::Enter)
        .click("Sort by Name")
        .click("Docks");
    assert_eq!(window.column("Disk KB"), ["590", "940", "130"]);

    window.click("Platform").click("Android");
    assert_eq!(window.column("Disk KB"), ["215", "565", "130"]);
    assert!(window.shows("1 selected: 565 KB in 5 packages"));
}

#[test]
fn rows_are_added_and_removed_and_history_undoes_it() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Add Chunk").click("Chunk 2").click("Docks").click("Remove");
    assert_eq!(window.column("Name"), ["T_Stone", "T_Water", "M_Stone"]);
    window.click("Back").click("Back");
    assert_eq!(window.column("Name"), ["Docks", "Arena", "Menu", "Rifle"]);

    window.click("Forward").click("Docks").click("Add Managed Assets");
    assert_eq!(window.column("Name"), ["Docks", "T_Stone", "T_Water", "T_Noise", "M_Stone"]);
    window.click("Take back Managed by Docks");
    assert!(window.shows("4 rows"));
    window.click("Add All");
    assert!(window.shows("12 rows"));
    window.click("Clear");
    assert!(window.shows("The table is empty"));
}

#[test]
fn the_search_narrows_as_it_is_typed_and_a_mistake_keeps_the_last_rows() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Add All").press(Modifiers::COMMAND, Key::F).type_text("class:Texture2D -Engine ");
    assert!(window.shows("5 of 12 rows"));
    window.type_text("size>");
    assert!(window.shows("a value is missing") && window.shows("5 of 12 rows"));
    window.type_text("300KB");
    assert_eq!(window.column("Name"), ["T_Unused", "T_Stone"]);
    window.type_text(" zebra");
    assert!(window.shows("No match"));
}

#[test]
fn mouse_and_keyboard_select_ranges_and_copy_them() {
    let mut window = Window::on(&fixture::shooter());
    window
        .click("Docks")
        .click_with(Modifiers::SHIFT, "Menu")
        .click_with(Modifiers::COMMAND, "Arena");
    // Docks and Menu share T_Noise.
    assert!(window.shows("2 selected: 1.0 MB in 7 packages"));

    window.press(Modifiers::NONE, Key::End).press(Modifiers::SHIFT, Key::ArrowUp);
    window.harness.input_mut().events.push(egui::Event::Copy);
    window.harness.step();
    let copied = egui::OutputCommand::CopyText("/Game/Maps/Menu\n/Game/Weapons/Rifle".to_owned());
    assert_eq!(window.harness.output().platform_output.commands, [copied]);

    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.column("Name"), ["Docks", "Arena"]);
}

#[test]
fn a_tag_becomes_a_column_that_sorts_hides_and_exports() {
    let mut window = Window::on(&fixture::shooter());
    window
        .click("Add Asset Class")
        .click("Texture2D")
        .click("Columns")
        .type_text("dim")
        .click("Dimensions: tag of 5 rows");
    window
        .press(Modifiers::NONE, Key::Escape)
        .click("Sort by Dimensions")
        .right_click("Sort by Class")
        .click("Hide this column");
    assert_eq!(
        window.column("Dimensions"),
        ["1024x1024", "512x1024", "2048x128", "96x96", "64x64", ""]
    );

    let folder = tempfile::tempdir().unwrap();
    let (path, context) = (folder.path().join("out.csv"), window.harness.ctx.clone());
    window.harness.state_mut().apply(&context, Action::Export(path.clone(), Format::Csv));
    window.settle();
    assert!(window.shows("Exported 6 rows"));
    let text = std::fs::read_to_string(path).unwrap();
    assert_eq!(
        text.lines().take(2).collect::<Vec<_>>(),
        [
            "name,disk_bytes,exclusive_disk_bytes,managed_shipped_bytes,retained_bytes,total_usage,tag:Dimensions,chunks,cook_rule,path,primary_type,primary_name,package",
            "T_Stone,409600,409600,,409600,2,1024x1024,1+2,,/Game/Art,,,/Game/Art/T_Stone",
        ]
    );
}

#[test]
fn only_visible_rows_are_drawn_and_the_last_can_be_reached() {
    let mut cook = Cook::new("");
    for size in 1..=5_000 {
        cook.add(&format!("/Game/M{size}"), "Material", size * KB);
    }
    let mut window = Window::on(&cook);
    assert!(window.texts().len() < 400);
    window.click("M5000").press(Modifiers::NONE, Key::End);
    assert_eq!(window.column("Name").last().unwrap(), "M1");
}

#[test]
fn escape_closes_a_menu_before_it_clears_the_selection() {
    let mut window = Window::on(&fixture::shooter());
    assert!(
        window
            .click("Docks")
            .click("Columns")
            .press(Modifiers::NONE, Key::Escape)
            .shows("1 selected")
    );
    assert!(!window.press(Modifiers::NONE, Key::Escape).shows("1 selected"));
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Docks").harness.remove_cursor();
    window.settle();
    assert_eq!(window.harness.run(), 1);
}

#[test]
fn quick_clicks_on_two_rows_are_no_double_click_but_a_third_on_the_second_is() {
    let mut window = Window::on(&crate::fixture::shooter());
    let rows = ["Docks", "Arena"].map(|name| window.widget(name).rect().center());
    let mut click = |pos: egui::Pos2| {
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
        let press = |pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        window.harness.input_mut().events.extend([
            egui::Event::PointerMoved(pos),
            press(true),
            press(false),
        ]);
        window.harness.step();
        window.harness.state().place.view
    };
    use crate::ui::state::place::ViewId;
    assert_eq!(
        [rows[0], rows[1], rows[1]].map(&mut click),
        [ViewId::AUDIT, ViewId::AUDIT, ViewId::REFERENCES]
    );
}

#[test]
fn a_selection_shows_its_combined_saving_and_the_table_its_subtotals() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Arena").click_with(Modifiers::COMMAND, "Docks");
    assert!(
        window.shows("Saves 1.0 MB in 6 packages") && window.shows("Neither leads to the other")
    );
    window.click("Add All").click("Group").click("By Class");
    assert!(
        window.shows("Group Texture2D") && window.shows("Group World"),
        "{:#?}",
        window.texts()
    );
    window.click("Group").click("By Folder");
    assert!(window.shows("Group /Game/Art") && !window.shows("Group World"));
    window.press(Modifiers::COMMAND, Key::F).type_text("class:World");
    assert!(window.shows("Group /Game/Maps") && !window.shows("Group /Game/Art"));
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
