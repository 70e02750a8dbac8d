//! What a newcomer sees first, the keyboard, and measured memory.

use egui::{Key, Modifiers};

use super::Window;
use super::compare::ALT_SHIFT;
use crate::fixture::{self, Cook, HARD};

impl Window {
    fn top_of(&self, name: &str) -> f32 {
        self.widget(name).rect().top()
    }
}

#[test]
fn the_main_actions_work_by_keyboard() {
    let mut window = Window::on(&fixture::shooter());
    window.press(Modifiers::COMMAND, Key::K).enter("tex");
    window.press(Modifiers::COMMAND, Key::R).enter("name");
    assert_eq!(window.column("Name")[..2], ["T_Logo", "T_Noise"]);
    window.press(Modifiers::COMMAND, Key::T).enter("weap");
    assert_eq!(window.column("Name")[0], "Rifle");
    window.press(Modifiers::NONE, Key::ArrowDown).press(ALT_SHIFT, Key::G);
    assert!(window.has_node("Weapon:Rifle"));

    window.press(Modifiers::COMMAND, Key::Num1).press(Modifiers::SHIFT, Key::F10);
    assert!(window.shows("Audit Selection"));
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.has_node("/Game/Weapons/T_Rifle"));
}

#[test]
fn the_columns_menu_asks_three_questions_and_folds_the_rare_columns() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Columns");
    assert!(
        window.shows("WHAT DOES A PLAYER DOWNLOAD?")
            && window.shows("Exclusive Disk KB: The package alone")
    );
    assert!(!window.shows("Shader Share"));
    assert!(window.type_text("share").shows("Shader Share"));
}

#[test]
fn a_column_that_repeats_another_makes_way_for_the_path() {
    let mut window = Window::on(&fixture::shooter());
    window.harness.set_size(egui::vec2(2200.0, 700.0));
    let is_before_path = |window: &Window, title: &str| {
        let [column, path] =
            [title, "Path"].map(|title| window.widget(&format!("Sort by {title}")).rect().left());
        column < path
    };
    window.click("Add All");
    assert!(is_before_path(&window, "Exclusive Disk KB") && is_before_path(&window, "Class"));
    window.click("Add Asset Class").click("Texture2D");
    assert!(is_before_path(&window, "Disk KB"));
    assert!(!is_before_path(&window, "Exclusive Disk KB") && !is_before_path(&window, "Class"));
}

#[test]
fn the_details_open_with_the_cost_and_the_reason_and_no_remark_moves_a_row() {
    let mut window = Window::on(&fixture::shooter());
    assert!(window.shows("THE LARGEST ON DISK") && window.shows("WHAT LOADS THE MOST"));
    window.click("Add All").click("Search");
    let before = window.top_of("Sort by Name");
    assert!(window.type_text("shipped_bytes>1").shows("searches Exclusive Shipped"));
    window.press(Modifiers::COMMAND, Key::A).type_text("Stone");
    window.press(Modifiers::COMMAND, Key::A).type_text("size>x");
    assert!(window.shows("is not a size") && window.top_of("Sort by Name") == before);

    window.press(Modifiers::COMMAND, Key::A).enter("T_Stone");
    let tops = ["WHAT IT COSTS", "WHY IT SHIPS", "IN THIS BUILD"].map(|title| window.top_of(title));
    assert!(tops.is_sorted() && tops[1] < 360.0, "{tops:?}");
}

#[test]
fn a_long_chain_stays_on_the_screen() {
    let mut cook = Cook::new("");
    for link in 0..7 {
        cook.add(&format!("/Game/L{link}"), "DataAsset", 10);
    }
    for link in 0..6 {
        cook.edges(&format!("L{link}"), HARD, &format!("L{}", link + 1));
    }
    let mut window = Window::on(&cook);
    window.go_to("L6");
    assert!((0..7).all(|link| window.has_node(&format!("/Game/L{link}"))));
}

#[test]
fn a_memory_report_shows_what_the_map_does_not_load_and_becomes_a_column() {
    let mut window = Window::on_sample();
    window.click("Overview").click("Memory Report").click("Harbor.memreport");
    assert!(window.shows("Measured on Windows, in /Game/Maps/Harbor."));
    window.click("Audit all of these").click("Sort by Measured KB");
    assert_eq!(window.column("Name")[0], "T_Placeholder_2K");
    assert!(window.column("Name").iter().all(|name| !name.contains("Harbor")));
    assert!(window.click("Overview").click("Map what was measured").shows("Tile T_Placeholder_2K"));
}
