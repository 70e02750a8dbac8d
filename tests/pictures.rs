//! Pictures of engine-written files. These tests show as ignored where the corpus is absent.

use std::path::PathBuf;

use cookscope::picture::{Picture, PictureOptions};
use cookscope::registry::PackageId;
use cookscope::{Build, OpenOptions, Progress, Project, audit};

fn open(case: &str) -> Build {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(case);
    let project = Project::discover(folder, &Progress::default()).unwrap();
    project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default()).unwrap()
}

fn find(build: &Build, name: &str) -> PackageId {
    audit::find(build, name).unwrap().package(build).unwrap()
}

fn picture(build: &Build, package: PackageId, texture: usize, mip: usize, layer: u32) -> Picture {
    let mut options = PictureOptions::default();
    (options.texture, options.mip, options.layer) = (Some(texture), Some(mip), layer);
    build.picture(package, &options).unwrap()
}

/// The mean difference of the one that differs most among the first `channels`.
fn distance(a: &Picture, b: &Picture, channels: usize) -> usize {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    let of_channel = |at: usize| {
        let pairs = a.pixels().iter().zip(b.pixels());
        pairs.map(|(a, b)| usize::from(a[at].abs_diff(b[at]))).sum::<usize>() / a.pixels().len()
    };
    (0..channels).map(of_channel).max().unwrap()
}

/// The engine encoded each of these three times, and two crates decode them.
#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn astc_bc_and_etc2_give_the_same_picture() {
    let build = &open("inside/bookcase-426-multi");
    for (name, layer) in [
        ("T_Fire_Tiled_D", 0),
        ("T_Fire_SubUV", 0),
        ("T_Dust_Particle_D", 0),
        ("T_Tech_Dot_M", 0),
        ("T_Single_Tile_N", 0),
        ("T_Metal_Steel_N", 0),
        ("DefaultTextureCube", 5),
    ] {
        let [astc, bc, etc2] =
            [0, 1, 2].map(|format| picture(build, find(build, name), format, 0, layer));
        // A normal map has only X and Y.
        let channels = if name.ends_with("_N") { 2 } else { 4 };
        let distances = [distance(&astc, &bc, channels), distance(&etc2, &bc, channels)];
        assert!(distances.iter().all(|&distance| distance <= 8), "{name}: {distances:?}");
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn every_mip_of_the_real_textures_decodes() {
    let mut formats = std::collections::BTreeSet::new();
    for case in [
        "bookcase-426-multi",
        "cinderfall-56",
        "colorrush-418",
        "downshot-55-astc",
        "fixtures-58-iostore",
    ] {
        let build = &open(&format!("inside/{case}"));
        for package in build.registry().packages() {
            let textures = build.inspect(package).map(|inside| inside.textures).unwrap_or_default();
            for (index, texture) in textures.iter().enumerate() {
                for (level, mip) in texture.mips.iter().enumerate() {
                    let decoded = picture(build, package, index, level, mip.layers - 1);
                    assert_eq!((decoded.width(), decoded.height()), (mip.width, mip.height));
                    formats.insert(texture.format.name());
                }
            }
        }
    }
    assert_eq!(formats.len(), 15, "{formats:?}");
}
