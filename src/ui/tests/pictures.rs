//! Previews, thumbnails, and a texture before and after.

use egui::{Key, Modifiers};

use super::Window;
use crate::fixture::pictures::{self, cooked_textures, uncooked_mesh};
use crate::ui::state::{Action, Choice};

impl Window {
    fn thumbnails(&self) -> usize {
        self.harness.state().thumbnails_drawn()
    }

    /// The size of each preview that the graphics card holds.
    fn previews(&self) -> Vec<[usize; 2]> {
        let manager = self.harness.ctx.tex_manager();
        let manager = manager.read();
        let previews = manager.allocated().filter(|(_, texture)| texture.name == "preview");
        let mut sizes = Vec::from_iter(previews.map(|(_, texture)| texture.resolution));
        sizes.sort_unstable();
        sizes
    }
}

#[test]
fn a_preview_shows_the_mip_and_the_layer_that_are_chosen() {
    let mut window = Window::on_files(cooked_textures(128));
    window.click("T_Steps");
    assert!(window.shows("Preview: B8G8R8A8, 128x128"));
    assert_eq!(window.previews(), [[128, 128]]);
    window.click("Mip level").click("Mip 3: 16x16");
    assert_eq!(window.previews(), [[16, 16]]);
    window.click("Red channel").click("Alpha channel");
    assert_eq!(window.previews(), [[16, 16]]);

    window.click("T_Cube");
    assert!(window.shows("Face +X"));
    window.widget("Layer").focus();
    window.settle();
    window.press(Modifiers::NONE, Key::ArrowRight);
    assert!(window.shows("Face -X"));
}

#[test]
fn a_texture_that_cannot_be_shown_says_why() {
    let mut window = Window::on_files(cooked_textures(128));
    window.click("T_Phone");
    assert!(window.shows("No picture: cookscope cannot decode the pixel format PF_PVRTC4."));
    assert!(window.previews().is_empty());
}

#[test]
fn another_class_shows_the_thumbnail_from_the_project() {
    let mut window = Window::on_files([cooked_textures(128), vec![uncooked_mesh()]].concat());
    window.click("SM_Box");
    assert!(window.shows("Preview: The editor's thumbnail"));
    assert_eq!(window.thumbnails(), pictures::DECODABLE_TEXTURES + 1);
}

#[test]
fn each_view_draws_the_thumbnails_that_are_visible_until_they_are_turned_off() {
    let mut window = Window::on_sample();
    window.click("Clear").click("Add Asset Class").click("Texture2D");
    assert!((20..30).contains(&window.thumbnails()), "{}", window.thumbnails());

    // The material instance has its three textures on its right.
    window.go_to("MI_Gaff");
    assert_eq!(window.thumbnails(), 3);
    window.click("Size Map").click("By What Keeps It");
    assert!(window.thumbnails() > 0);
    window.click("Options").click("Show thumbnails");
    assert_eq!(window.thumbnails(), 0);
}

#[test]
fn compare_shows_a_texture_before_and_after() {
    let (mut window, earlier) =
        (Window::on_files(cooked_textures(64)), crate::fixture::on_disk(cooked_textures(32)));
    let context = window.harness.ctx.clone();
    let baseline = Choice::Path(earlier.path().to_owned());
    window.harness.state_mut().apply(&context, Action::SetBaseline(baseline));
    window.click("Compare").click("Changed T_Steps");
    assert!(window.shows("Before: B8G8R8A8, 32x32") && window.shows("After: B8G8R8A8, 64x64"));
    assert!(!window.shows("Preview: "));
    assert_eq!(window.previews(), [[32, 32], [64, 64]]);
}
