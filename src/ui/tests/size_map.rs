//! The Size Map.

use egui::Key;

use super::Window;
use super::compare::ALT_SHIFT;
use crate::fixture;

#[test]
fn the_size_map_zooms_and_leads_to_its_rows() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Size Map").click("By Class").click("Tile Texture2D");
    assert!(window.shows("Up to Texture2D") && !window.shows("Tile Docks"));
    window.click("Audit these");
    assert_eq!(
        window.column("Name"),
        ["T_Unused", "T_Stone", "T_Water", "T_Logo", "T_Rifle", "T_Noise"]
    );
    assert!(window.click("Size Map").click("Up to All").shows("Tile Docks"));
}

#[test]
fn the_shortcut_maps_all_that_the_selection_loads() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Add All").click("Docks").press(ALT_SHIFT, Key::M);
    assert!(window.shows("Tile T_Stone") && window.shows("Tile T_Noise"));
    assert!(!window.shows("Tile T_Water") && !window.shows("Tile SM_Wall"));
}
