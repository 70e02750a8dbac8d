//! Which picture a package gives.

use crate::audit::contents::PixelFormat;
use crate::audit::contents::pictures::thumbnail;
use crate::fixture::pictures::{cooked_textures, uncooked_mesh};
use crate::picture::{self, Picture, PictureOptions};
use crate::{Build, Progress, fixture};

/// Its width and its first pixel.
fn gist(picture: Picture) -> (u32, [u8; 4]) {
    (picture.width(), picture.pixels()[0])
}

fn ask(build: &Build, name: &str, options: PictureOptions) -> Result<(u32, [u8; 4]), String> {
    let package = build.registry().find(&format!("/Game/{name}")).unwrap();
    build.picture(package, &options).map(gist).map_err(|error| error.to_string())
}

const USUAL: PictureOptions = PictureOptions { texture: None, mip: None, layer: 0 };

#[test]
fn the_options_choose_the_texture_the_mip_and_the_layer() {
    let build = &fixture::opened(cooked_textures(256));
    assert_eq!(ask(build, "T_Steps", USUAL), Ok((256, [0, 0, 0, 200])));
    assert_eq!(
        ask(build, "T_Steps", PictureOptions { mip: Some(5), ..USUAL }),
        Ok((8, [5, 0, 0, 200]))
    );
    assert_eq!(ask(build, "T_Cube", PictureOptions { layer: 4, ..USUAL }), Ok((8, [4, 4, 4, 255])));
    assert_eq!(ask(build, "T_Multi", USUAL), Ok((8, [7, 7, 7, 255])));
    for (name, options, cause) in [
        ("T_Multi", PictureOptions { texture: Some(0), ..USUAL }, "pixel format PF_PVRTC4"),
        ("T_Multi", PictureOptions { texture: Some(2), ..USUAL }, "the last is texture 1"),
        ("T_Steps", PictureOptions { mip: Some(9), ..USUAL }, "no mip 9; the last is mip 8"),
        ("T_Cube", PictureOptions { layer: 6, ..USUAL }, "no layer 6; the last is layer 5"),
        ("T_Phone", USUAL, "pixel format PF_PVRTC4"),
        ("SM_Box", USUAL, "no thumbnail of it was found"),
    ] {
        let error = ask(build, name, options).unwrap_err();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_thumbnail_comes_from_the_smallest_mip_that_will_do() {
    let build = fixture::opened(cooked_textures(256));
    let steps = build.registry().find("/Game/T_Steps").unwrap();
    let thumbnail =
        |side| gist(thumbnail(&build, steps, side, &Progress::default()).unwrap().unwrap());
    assert_eq!(thumbnail(32), (32, [3, 0, 0, 200]));
    assert_eq!(thumbnail(33), (32, [2, 0, 0, 200]));
    assert_eq!(thumbnail(512), (256, [0, 0, 0, 200]));
}

#[test]
fn without_its_bulk_file_a_texture_gives_its_largest_inline_mip() {
    let mut files = cooked_textures(256);
    files.retain(|(path, _)| !path.ends_with(".ubulk"));
    let build = &fixture::opened(files);
    assert_eq!(ask(build, "T_Steps", USUAL), Ok((64, [2, 0, 0, 200])));
    let error = ask(build, "T_Steps", PictureOptions { mip: Some(0), ..USUAL }).unwrap_err();
    assert!(error.contains("its .ubulk is not in this build"), "{error}");
}

#[test]
fn the_editors_thumbnail_serves_a_cook_and_an_uncooked_project() {
    let uncooked = vec![("Game.uproject".to_owned(), b"{}".to_vec()), uncooked_mesh()];
    for files in [[cooked_textures(8), vec![uncooked_mesh()]].concat(), uncooked] {
        let build = &fixture::opened(files);
        assert_eq!(ask(build, "SM_Box", USUAL), Ok((8, [20, 100, 200, 255])));
        let error = ask(build, "SM_Box", PictureOptions { mip: Some(0), ..USUAL }).unwrap_err();
        assert!(error.contains("no texture, mip or layer to choose"), "{error}");
    }
}

#[test]
fn the_decoders_and_the_table_of_formats_agree_on_sizes() {
    for format in PixelFormat::all() {
        let blocks = vec![0; format.bytes_of(25, 13) as usize];
        let has_decoder =
            !["PF_PVRTC", "PF_ATC"].iter().any(|start| format.name().starts_with(start));
        assert_eq!(
            picture::decode(format.name(), [25, 13], &blocks).is_ok(),
            has_decoder,
            "{format}"
        );
    }
}
