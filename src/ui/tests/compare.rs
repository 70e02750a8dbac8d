//! The Compare view.

use egui::Modifiers;

use super::Window;
use crate::fixture;
use crate::fixture::KB;
use crate::manage::Mode;

pub(super) const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);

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
fn a_click_on_a_heading_sorts_a_list() {
    let mut window = Window::on_sample();
    let first = |window: &Window| {
        window.texts().into_iter().find(|text| text.starts_with("Added ") && text.contains('_'))
    };
    assert_eq!(first(window.click("Compare")).unwrap(), "Added T_Placeholder_2K");
    let by_name = first(window.click("Sort by Package")).unwrap();
    let reversed = first(window.click("Sort by Package")).unwrap();
    assert!(by_name.as_str() < "Added T_" && by_name < reversed, "{by_name}, {reversed}");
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
            && !window.shows("Added T_Third")
    );
    assert!(window.click("Added T_Second").shows("It first shipped in night2"));
    assert!(window.click("Close the history").shows("There is nothing to compare with yet"));
}
