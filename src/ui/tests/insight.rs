//! Why assets ship, the size map, the overview, comparisons and budgets.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture;

const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);

#[test]
fn cutting_the_sample_by_20_mb_takes_one_reference() {
    let mut window = Window::on_sample();
    window
        .click("Overview")
        .scroll_to("Audit: Hard references that drag in the most")
        .click("Audit: Hard references that drag in the most")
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
fn compare_traces_the_samples_growth_to_one_reference() {
    let mut window = Window::on_sample();
    window.click("Compare");
    assert!(window.shows("Added: 24") && window.shows("+25.0 MB"), "{:#?}", window.texts());
    window.click("By New reference");
    assert!(window.shows("Refinery › M_Placeholder"));
    window.click("Added T_Placeholder_2K");
    assert!(window.shows("WHY IT SHIPS"));
}

#[test]
fn compare_sets_the_samples_real_patch_beside_the_estimate() {
    let mut window = Window::on_sample();
    window.click("Compare").click("Show Changed packages");
    assert!(window.shows("Sent T_Diver_Body_N") && !window.shows("Sent T_Placeholder_2K"));
    window.click("Page Real patch").click("Sent T_Placeholder_2K");
    assert!(window.shows("Sent AssetRegistry.bin") && window.shows("WHY IT SHIPS"));
}

#[test]
fn compare_reads_the_blocks_only_when_asked() {
    let release = |version: &str, settings: usize| {
        let files = [("Game/Config/DefaultGame.ini", vec![b' '; settings])];
        let registry = fixture::shooter().bytes();
        [
            fixture::pak(&format!("Releases/{version}/Windows/Game-Windows.pak"), &files),
            (format!("Releases/{version}/Windows/Metadata/DevelopmentAssetRegistry.bin"), registry),
        ]
    };
    let project = vec![("Game.uproject".to_owned(), b"{}".to_vec())];
    let (old, new) = (release("1.0", 100), release("2.0", 700));
    let pak_size = crate::report::number::size(new[0].1.len() as u64);
    let mut window = Window::on_files([project, old.into(), new.into()].concat());
    window.click("Compare").click("Page Patch by cause");
    assert!(window.shows("700 B") && window.shows("Sent DefaultGame.ini"), "{:#?}", window.texts());
    // The one block is the whole pak.
    let at_most = format!("≤ {pak_size}");
    assert!(!window.shows(&at_most) && window.click("Find blocks").shows(&at_most));
}

#[test]
fn a_budget_fails_with_its_chain_and_passes_once_it_is_raised() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("budget.toml");
    std::fs::write(&file, "total = { growth = '5 MB' }").unwrap();
    let mut window = Window::on_sample();
    window.click("Overview").click("Check Budget…").click("Path").enter(file.to_str().unwrap());
    assert!(window.shows("The budget fails on 1 of 1"), "{:#?}", window.texts());
    assert!(window.shows("Refinery › M_Placeholder (new) › T_Placeholder_2K"));
    std::fs::write(&file, "total = { growth = '30 MB' }").unwrap();
    assert!(window.click("Check again").shows("The budget holds"));
}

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
fn the_shortcut_maps_what_the_selection_retains() {
    let mut window = Window::on(&fixture::shooter());
    window.click("Add All").click("M_Stone").press(ALT_SHIFT, Key::M);
    assert!(
        window.shows("Up to M_Stone")
            && window.shows("Tile T_Stone")
            && !window.shows("Tile T_Noise")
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
