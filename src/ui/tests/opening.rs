//! Opening projects, what is said about limited ones, and what is remembered.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture::{self, Cook, HARD, KB};
use crate::ui::state::Store;

#[test]
fn a_map_outside_the_scanned_folder_is_measured_at_once() {
    let mut cook = Cook::new("");
    cook.add("/Game/Levels/Cave", "World", 10 * KB)
        .add("/Game/Rock", "StaticMesh", 500 * KB)
        .edges("Cave", HARD, "Rock");
    let mut window = Window::on(&cook);
    assert_eq!(
        (window.column("Name"), window.column("Disk KB")),
        (vec!["Cave".to_owned()], vec!["510".to_owned()])
    );
    assert!(window.shows("1 map as if registered") && !window.shows("outside /Game/Maps"));
    assert!(window.click("Cave").shows("computed as if they did"));
}

#[test]
fn unread_cells_get_a_banner() {
    let mut cook = Cook::new("");
    cook.add("/Game/Levels/Open", "World", KB).add("/Game/Rock", "StaticMesh", KB);
    cook.add("/Game/Levels/Open/_Generated_/North", "World", KB).edges("Open", HARD, "Rock");
    assert!(Window::on(&cook).shows("a World Partition cell of /Game/Levels/Open"));
}

#[test]
fn a_project_whose_only_cook_went_to_the_zen_server_says_so_at_once() {
    let window = Window::on_files(vec![
        ("Game.uproject".to_owned(), b"{}".to_vec()),
        ("Content/A.uasset".to_owned(), fixture::header("/Game/A", "Material", &[], &[], false)),
        ("Saved/Cooked/Windows/ue.projectstore".to_owned(), b"{}".to_vec()),
    ]);
    assert!(window.shows("this cook went to the Zen server"));
}

#[test]
fn a_runtime_registry_says_what_it_lacks_and_shows_dashes() {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Cave", "World", 1).draft.records.clear();
    let mut window = Window::on_files(vec![(
        "Releases/2/Windows/AssetRegistry.bin".to_owned(),
        cook.draft.encode(cook.version, true),
    )]);
    assert!(window.shows("Releases/2/Windows/Metadata/DevelopmentAssetRegistry.bin"));
    assert_eq!(window.column("Disk KB"), ["—"]);
    assert_eq!(window.scroll_to("Sort by Total Usage").column("Total Usage"), ["—"]);
    assert!(window.click("References").shows("References are unknown"));
}

#[test]
fn a_damaged_build_is_named_and_the_next_one_opens() {
    let mut files =
        [fixture::shooter().files("Windows"), fixture::shooter().files("Android")].concat();
    files[2].1.truncate(900);
    let mut window = Window::on_files(files);
    assert!(
        window.shows("DevelopmentAssetRegistry.bin: damaged")
            && window.shows("Showing Game (Android) instead")
    );
    assert!(window.click("Close").shows("4 rows"));
}

#[test]
fn a_path_that_fails_to_open_leaves_the_project_as_it_was() {
    let mut window = Window::on(&fixture::shooter());
    window
        .press(Modifiers::COMMAND, Key::L)
        .type_text("\"no/such/folder\"")
        .press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("cannot read no/such/folder"));
    assert_eq!(window.click("Close").column("Name")[0], "Docks");
}

#[test]
fn a_budget_that_is_typed_as_a_path_is_checked_against_the_open_build() {
    let folder = fixture::on_disk(vec![("budget.toml".to_owned(), "total = '1 KB'".into())]);
    let mut window = Window::on(&fixture::shooter());
    window
        .press(Modifiers::COMMAND, Key::L)
        .type_text(&folder.path().join("budget.toml").to_string_lossy())
        .press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("fails on 1 of 1"), "{:?}", window.texts());
}

#[test]
fn a_large_build_is_let_go_of_only_once_its_successor_is_whole_and_keeps_its_selection() {
    let project = fixture::on_disk(fixture::shooter().files("Windows"));
    let mut window = Window::launch(Some(project.path()), Store::default());
    window.harness.state_mut().large_packages = 1;
    window.click("Add Asset Class").click("StaticMesh").click("SM_Wall");
    let old =
        std::sync::Arc::downgrade(&window.harness.state_mut().session.as_ref().unwrap().build);
    let (path, bytes) =
        fixture::shooter().add("/Game/SM_New", "StaticMesh", 999 * KB).files("Windows").remove(2);

    std::fs::write(project.path().join(&path), &bytes[..bytes.len() - 9]).unwrap();
    assert!(window.press(Modifiers::NONE, Key::F5).shows("cut short"));
    assert_eq!(window.click("Close").column("Name"), ["SM_Wall"]);

    // The check passes over the graph, so this damage shows only once the old build is gone.
    let with_damage = |at: usize| [&bytes[..at], &[0x7F], &bytes[at + 1..]].concat();
    let is_in_graph = |file: &Vec<u8>| {
        let error = crate::registry::Registry::load(&&file[..]).err();
        error.is_some_and(|error| error.to_string().contains("an edge leads to node"))
    };
    let damaged = (0..bytes.len()).map(with_damage).find(is_in_graph).unwrap();
    std::fs::write(project.path().join(&path), damaged).unwrap();
    assert!(window.press(Modifiers::NONE, Key::F5).shows("dependency graph"));
    assert!(window.click("Close").shows("The reload did not finish") && old.upgrade().is_none());

    std::fs::write(project.path().join(path), bytes).unwrap();
    assert_eq!(window.click("Reload").column("Name"), ["SM_New", "SM_Wall"]);
    assert!(window.harness.state_mut().focus_name().unwrap().ends_with("SM_Wall"));
}

#[test]
fn a_registry_that_is_cut_and_replaced_while_open_can_be_reloaded_once_it_is_whole() {
    let project = fixture::on_disk(
        [fixture::shooter().files("Windows"), fixture::shooter().files("Android")].concat(),
    );
    let mut window = Window::launch(Some(project.path()), Store::default());
    window.click("Add Asset Class").click("StaticMesh");
    let (path, bytes) =
        fixture::shooter().add("/Game/SM_New", "StaticMesh", 999 * KB).files("Windows").remove(2);
    assert!(!window.shows("has changed on disk"));

    std::fs::write(project.path().join(&path), &bytes[..100]).unwrap();
    let noticed = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        window.settle();
        window.shows("DevelopmentAssetRegistry.bin has changed on disk")
    });
    assert!(noticed && window.click("Reload").shows("cut short"));
    assert_eq!(window.click("Close").column("Name"), ["SM_Wall"]);
    assert!(!window.shows("Android"));

    std::fs::write(project.path().join(path), bytes).unwrap();
    assert_eq!(window.press(Modifiers::NONE, Key::F5).column("Name"), ["SM_New", "SM_Wall"]);
    assert!(!window.shows("has changed on disk"));
}

#[test]
fn no_view_asks_for_frames_when_idle() {
    let mut window = Window::on_sample();
    for view in
        ["References", "Size Map", "Overview", "Rules", "Files", "Loader", "Compare", "Audit"]
    {
        window.click(view).harness.run_steps(40);
        let asked = window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
        assert_eq!(asked, std::time::Duration::MAX, "{view}");
    }
}

#[test]
fn the_next_run_resumes_the_project_build_and_layout_or_falls_back_to_the_sample() {
    let project = fixture::on_disk(
        [fixture::shooter().files("Windows"), fixture::shooter().files("Android")].concat(),
    );
    let home = tempfile::tempdir().unwrap();
    let store = || Store::at(Some(home.path().join("settings.json")));
    let mut first = Window::launch(Some(project.path()), store());
    first
        .click("Platform")
        .click("Android")
        .right_click("Sort by Class")
        .click("Hide this column")
        .click("Details");
    let edge = first.widget("Sort by Name").rect().right_center();
    first.harness.hover_at(edge);
    first.harness.drag_at(edge);
    first.harness.hover_at(edge + egui::vec2(80.0, 0.0));
    first.harness.hover_at(edge + egui::vec2(80.0, 0.0));
    first.harness.drop_at(edge + egui::vec2(80.0, 0.0));
    first.click("Options").click("MB").harness.state_mut().save_prefs();

    let second = Window::launch(None, store());
    assert_eq!(second.harness.state().session.as_ref().unwrap().build.info().id, "Android");
    assert_eq!(second.column("Disk MB")[0], "0.92");
    assert!(!second.shows("Sort by Class") && !second.shows("THIS BUILD"));
    assert!((second.widget("Sort by Name").rect().right() - edge.x - 80.0).abs() < 2.0);

    drop(project);
    assert!(Window::launch(None, store()).shows("Showing Saltmarsh (Windows) instead"));
}
