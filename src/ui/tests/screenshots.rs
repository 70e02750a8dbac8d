//! Makes the pictures in `screenshots/`: `cargo test --lib screenshots -- --ignored`.

use egui::{Key, Modifiers};

use super::Window;

impl Window {
    fn shoot(&mut self, name: &str) -> &mut Self {
        self.harness.remove_cursor();
        self.settle();
        let image = self.harness.render().unwrap();
        assert!(image.pixels().any(|pixel| pixel != image.get_pixel(0, 0)), "{name} is blank");
        image.save(format!("{}/screenshots/{name}.png", env!("CARGO_MANIFEST_DIR"))).unwrap();
        self
    }
}

#[test]
#[ignore = "writes screenshots/, and needs a graphics driver"]
fn screenshots() {
    let mut window = Window::on_sample();
    window.harness.set_size(egui::vec2(1440.0, 810.0));
    window.settle();
    window.click("DA_Warden").shoot("audit");

    window
        .click("Size Map")
        .click("By What Keeps It")
        .click("Tile T_Placeholder_2K")
        .shoot("size-map");
    window
        .click("Overview")
        .click("Target")
        .type_text("10%")
        .click("Step Replace")
        .shoot("overview");
    window
        .click("Compare")
        .click("By New reference")
        .click("Added T_Placeholder_2K")
        .shoot("compare");

    // The sample has two releases, so its history has two builds.
    let (project, folder) = (crate::sample::project().unwrap(), tempfile::tempdir().unwrap());
    for (id, label) in [("Windows@1.0", "1.0"), ("Windows", "1.1")] {
        let build =
            project.open(project.find_build(id).unwrap(), &Default::default(), &Default::default());
        build
            .unwrap()
            .save_labelled_snapshot(
                project.name(),
                None,
                folder.path().join(format!("{label}.cookscope")),
            )
            .unwrap();
    }
    window.click("History…").give_path(folder.path()).click("Build 1.1").shoot("history");
    window.click("Close the history").click("Audit");

    window
        .right_click("Harbor")
        .click("Cap or Compress")
        .click("512")
        .click("Try it")
        .shoot("texture-what-if");
    window
        .click("Reset")
        .click("Page Plan")
        .click("Memory Report")
        .click("Harbor.memreport")
        .shoot("measured");
    window.click("Memory Report").click("Close Memory Report").click("Audit");

    window.click("Files").click("Console").type_text("PakList").press(Modifiers::NONE, Key::Enter);
    window
        .click("Search")
        .type_text("Diver/Textures")
        .click("Saltmarsh/Content/Heroes/Diver/Textures/T_Diver_Body_N.ubulk")
        .shoot("files")
        .click("Audit");

    window
        .click("Rules")
        .click("Map")
        .click("Priority of Refinery")
        .enter("3")
        .click("Moved T_Clouds_D")
        .shoot("rules");
    window.click("Reset").click("Audit");

    window
        .click("Loader")
        .click("Hero:DA_Bosun")
        .click_with(Modifiers::SHIFT, "Hero:DA_Warden")
        .click("Bundle Menu")
        .click("Load");
    window.click("Hero:DA_Bosun").click_with(Modifiers::SHIFT, "Hero:DA_Pilot").click("Unload");
    window.click("Bundle Menu").click("Bundle Game").click("Change State").click("Bundle Game");
    window
        .click("Map:/Game/Maps/Harbor")
        .click("Load")
        .click("Resident SK_Warden")
        .shoot("loader")
        .click("Audit");

    window.click("Add Asset Class").shoot("add-class").click("Texture2D");
    window
        .click("Columns")
        .type_text("dim")
        .press(Modifiers::NONE, Key::Enter)
        .press(Modifiers::NONE, Key::Escape);
    window
        .click("Search")
        .type_text("path:/Game/Environment size>100KB")
        .click("Sort by Total Usage")
        .click("T_Clouds_D");
    window
        .click("Options")
        .click("Light")
        .press(Modifiers::NONE, Key::Escape)
        .shoot("textures-light");

    window.click("Options").click("Dark").press(Modifiers::NONE, Key::Escape);
    window.go_to("BP_KillVolume").shoot("references");
    window.go_to("Map:Harbor").shoot("management");
}
