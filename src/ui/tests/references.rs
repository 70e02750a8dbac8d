//! The References view.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture::{self, Cook, HARD};

impl Window {
    pub fn has_node(&self, name: &str) -> bool {
        use egui_kittest::kittest::Queryable;
        self.harness.query_all_by_role_and_label(egui::Role::Button, name).next().is_some()
    }

    fn left_to_right(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.has_node(name))
            && names.iter().map(|name| self.widget(name).rect().left()).is_sorted_by(|a, b| a < b)
    }

    pub(super) fn go_to(&mut self, name: &str) -> &mut Self {
        self.click("References").click("Go to").type_text(name).press(Modifiers::NONE, Key::Enter)
    }
}

#[test]
fn management_leads_from_a_texture_to_its_map_to_its_label_to_its_chunk() {
    let (texture, map, label) = (
        "/Game/Levels/Harbor/Textures/T_Harbor_Crane_D",
        "Map:/Game/Maps/Harbor",
        "PrimaryAssetLabel:Label_Coast",
    );
    let mut window = Window::on_sample();
    window.click("Add Asset Class").click("Texture2D").click("Search").type_text("Crane_D");
    window.right_click("T_Harbor_Crane_D").click("View Management References");
    assert!(window.left_to_right(&[map, texture]) && window.shows("1 referencer, 0 dependencies"));

    window.double_click(map);
    assert!(window.left_to_right(&[label, map]));
    window.double_click(label);
    assert!(window.left_to_right(&["PackageChunk:Chunk_1", label, "Map:/Game/Maps/Lighthouse"]));

    window.click("Back").click("Back");
    assert!(window.left_to_right(&[map, texture]) && !window.has_node(label));
}

#[test]
fn switches_and_depths_change_what_is_shown() {
    let mut window = Window::on(&fixture::shooter());
    window.double_click("Arena");
    assert!(window.left_to_right(&[
        "Map:/Game/Maps/Arena",
        "/Game/Maps/Arena",
        "/Game/Art/SM_Wall"
    ]));
    for (control, node) in [
        ("Editor-Only", "/Game/Art/T_Editor"),
        ("Native", "/Script/Engine"),
        ("Raise dependency depth", "/Game/Art/M_Stone"),
    ] {
        assert!(!window.has_node(node));
        assert!(window.click(control).has_node(node), "{control}");
    }
    assert!(!window.click("Hard").has_node("/Game/Art/SM_Wall"));
    assert!(!window.click("Lower referencer depth").has_node("Map:/Game/Maps/Arena"));
}

#[test]
fn n_more_expands_and_audit_these_lists_them_all() {
    let mut cook = Cook::new("");
    cook.add("/Game/T", "Texture2D", 1);
    for size in 1..=100 {
        cook.add(&format!("/Game/M{size}"), "Material", size).edges(&format!("M{size}"), HARD, "T");
    }
    let mut window = Window::on(&cook);
    window.go_to("t");
    assert!(window.has_node("/Game/M1"), "the chain that explains it is always shown");
    assert!(window.has_node("/Game/M92") && !window.has_node("/Game/M91"));

    let place = window.widget("90 more").rect();
    window.click("90 more");
    assert!(
        (window.widget("/Game/M91").rect().center() - place.center()).length() < 1.0,
        "the view should not jump"
    );
    assert!(window.click("Fit").has_node("65 more"));

    window.click("Audit these").click("Direct referencers");
    assert!(window.shows("100 rows"));
}

#[test]
fn the_graph_pans_zooms_and_follows_the_arrow_keys() {
    let mut window = Window::on(&fixture::shooter());
    window.go_to("M_Stone");
    let before = window.widget("/Game/Art/M_Stone").rect();
    let (from, by) = (before.center() + egui::vec2(0.0, 200.0), egui::vec2(60.0, -40.0));
    window.harness.hover_at(from);
    window.harness.drag_at(from);
    window.harness.hover_at(from + by);
    window.harness.drop_at(from + by);
    window.settle();
    assert!(
        (window.widget("/Game/Art/M_Stone").rect().center() - before.center() - by).length() < 1.0
    );
    assert!(
        (window.click("Zoom out").widget("/Game/Art/M_Stone").rect().width()
            - before.width() * 0.8)
            .abs()
            < 1.0
    );

    window
        .press(Modifiers::NONE, Key::ArrowRight)
        .press(Modifiers::NONE, Key::ArrowDown)
        .press(Modifiers::NONE, Key::Enter);
    assert!(window.left_to_right(&["/Game/Maps/Menu", "/Engine/Art/T_Noise"]));
}

#[test]
fn a_name_that_is_not_found_gets_suggestions() {
    let mut window = Window::on(&fixture::shooter());
    assert!(window.go_to("T_Stnoe").shows("Did you mean"));
    assert!(
        window
            .click("/Game/Art/T_Stone")
            .left_to_right(&["/Game/Art/M_Stone", "/Game/Art/T_Stone"])
    );
}

#[test]
fn cutting_the_sample_by_20_mb_takes_one_reference() {
    let mut window = Window::on_sample();
    window
        .click("Overview")
        .click("Step Replace")
        .scroll_to("Audit these")
        .click("Audit these")
        .click("M_Placeholder");
    assert!(window.shows("WHY IT SHIPS") && window.shows("Refinery is a root"));
    window
        .click("View References")
        .right_click("/Game/Maps/Refinery")
        .click("What if this reference is cut?");
    assert!(window.shows("Saves 21.4 MB"), "{:#?}", window.texts());
    window.click("Audit what drops out");
    assert_eq!(window.column("Name")[0], "T_Placeholder_2K");
}

#[test]
fn a_row_leads_to_the_node_and_a_tick_shows_the_load_without_it() {
    let mut window = Window::on_sample();
    window.click("Search").type_text("BP_KillVolume");
    window.click("Add All").double_click("BP_KillVolume");
    assert!(window.shows("comes from \"Cast To BP_Warden\" in EventGraph."));

    window.click("Make soft: BP_Warden");
    assert!(window.shows("With 1 reference soft, BP_KillVolume would load"));
    assert!(window.shows("A parent class cannot be soft"));
    window.scroll_to("Show what it loads").click("Show what it loads");
    assert!(window.shows("Tile SM_TrapPlate") && !window.shows("Tile BP_Warden"));
}
