//! The Overview's plan and budget.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture;
use crate::fixture::KB;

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
        "/Paper2D/M_Sprite",
        "Material",
        848 * KB,
    );
    let (mut window, home) = (Window::on(&cook), tempfile::tempdir().unwrap());
    assert!(
        window
            .click("Overview")
            .shows("2 steps save 1.8 MB, which is 46% of the disk size of 3.9 MB.")
    );
    assert!(window.click("Target").type_text("20").shows("is neither a share"));
    assert!(
        window.type_text("%").shows("1 step saves 1,000 KB")
            && window.shows("The target of 800 KB is reached.")
    );
    assert!(window.click("Include Disable the NNEDenoiser").shows("1 step saves 848 KB"));
    assert!(window.click("Step Disable the Paper2D").shows("Paper2D draws sprites"));
    assert!(window.click("Protect /Paper2D/M_Sprite").shows("It is 800 KB short of the target."));

    window.click("Stop protecting").click("Export Plan…").give_path(&home.path().join("plan"));
    let read = |name: &str| std::fs::read_to_string(home.path().join("plan").join(name)).unwrap();
    assert_eq!(read("Paste into uproject.txt"), "{ \"Name\": \"Paper2D\", \"Enabled\": false }\n");
    assert!(read("Step01_plugin_Paper2D.collection").ends_with("\n\n/Paper2D/M_Sprite.M_Sprite\n"));
    assert!(window.click("Export Plan…").give_path(home.path()).shows("it is not empty"));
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
fn a_finding_shows_with_the_step_that_mends_it_and_by_itself_where_there_is_none() {
    let mut window = Window::on_sample();
    assert!(
        window.click("Overview").click("Plan the install size").shows("of the install size of")
    );
    assert!(!window.shows("Stored in several chunks"));
    assert!(window.click("Step Store once what is in 3").shows("Stored in several chunks: "));
    assert!(window.click("Plan the disk size").shows("of the disk size of"));
    assert!(window.click("Finding Stored in several chunks").shows("Give shared content a label"));
}
