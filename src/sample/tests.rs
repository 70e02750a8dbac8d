//! The sample's packages hold what its registry says.

use foldhash::HashMap;

use crate::audit::contents;
use crate::audit::contents::Sources;
use crate::picture::PictureOptions;
use crate::{Build, OpenOptions, Progress};

fn builds_with_bytes() -> Vec<Build> {
    let project = super::project().unwrap();
    let open = |info| project.open(info, &OpenOptions::default(), &Progress::default()).unwrap();
    let has_bytes = |build: &Build| {
        build
            .registry()
            .find("/Game/Maps/Harbor")
            .is_some_and(|map| contents::has_bytes(build, map, &Progress::default()).unwrap())
    };
    project.builds().iter().map(open).filter(has_bytes).collect()
}

#[test]
fn sizes_and_tags_agree_with_the_files_and_one_texture_is_a_copy() {
    let builds = builds_with_bytes();
    let mut platforms = Vec::from_iter(builds.iter().map(|build| &build.info().platform));
    platforms.sort();
    platforms.dedup();
    assert_eq!(platforms, ["Android_ASTC", "Windows"]);
    for build in &builds {
        let (registry, mut by_pixels) = (build.registry(), HashMap::<_, Vec<_>>::default());
        for package in registry
            .packages()
            .filter(|&package| contents::has_bytes(build, package, &Progress::default()).unwrap())
        {
            let (inside, asset) =
                (build.inspect(package).unwrap(), registry.main_asset(package).unwrap());
            let (name, tag) = (&inside.package, |key| asset.tag(key).unwrap().into_owned());
            assert_eq!(
                (Some(inside.bytes), inside.tail_bytes),
                (registry.size(package), 4),
                "{name}"
            );
            match asset.class() {
                "Texture2D" => {
                    let texture = &inside.textures[0];
                    if build.info().platform == "Windows" {
                        assert_eq!(
                            format!("{}x{}", texture.width, texture.height),
                            tag("Dimensions")
                        );
                    }
                    let mut pixels = blake3::Hasher::new();
                    for level in (0..texture.mips.len()).rev().take(8) {
                        pixels.update(
                            &Sources::of(build, &Progress::default())
                                .unwrap()
                                .read_mip(&registry.name(package), texture, level)
                                .unwrap(),
                        );
                    }
                    by_pixels.entry(pixels.finalize()).or_default().push(asset.name().into_owned());
                }
                "StaticMesh" => {
                    let lods = &inside.meshes[0].lods;
                    let read = [
                        lods.len() as u64,
                        lods[0].vertices.into(),
                        lods[0].triangles.unwrap().into(),
                    ];
                    assert_eq!(
                        read.map(|count| count.to_string()),
                        ["LODs", "Vertices", "Triangles"].map(tag)
                    );
                }
                "SoundWave" => {
                    let seconds = inside.sounds[0].frames.unwrap() as f64 / 22_050.0;
                    assert_eq!(format!("{seconds:.3}"), tag("Duration"));
                }
                _ => {}
            }
        }
        let mut copies =
            Vec::from_iter(by_pixels.into_values().filter(|names| names.len() > 1).flatten());
        copies.sort();
        assert_eq!(copies, ["T_Drydock_Gantry_D", "T_Harbor_Crane_D"], "{}", build.info().id);
    }
}

#[test]
fn each_format_decodes_to_the_colours_that_were_painted() {
    for build in builds_with_bytes() {
        let pixels = |name: &str, mip| {
            let package = crate::audit::find(&build, name).unwrap().package(&build).unwrap();
            let options = PictureOptions { mip: Some(mip), ..PictureOptions::default() };
            build.picture(package, &options).unwrap().pixels().to_vec()
        };
        let has = |name, mip, wanted: fn(&[u8; 4]) -> bool| pixels(name, mip).iter().any(wanted);
        // Yellow and black stripes; blue sky and white cloud; a flame on nothing; a magenta chequer.
        assert!(has("T_Harbor_Crane_D", 2, |pixel| matches!(
            pixel,
            [215..=255, 165..200, ..45, 255]
        )));
        assert!(has("T_Harbor_Crane_D", 2, |pixel| matches!(pixel, [28..38, 28..38, 28..40, 255])));
        assert!(has("T_Clouds_D", 0, |pixel| matches!(pixel, [60..66, 132..138, 214..219, 255])));
        assert!(has("T_Clouds_D", 0, |pixel| matches!(
            pixel,
            [225..=255, 220..=255, 210..=255, 255]
        )));
        assert!(has("T_Gaff_Muzzle_Flipbook", 1, |pixel| matches!(
            pixel,
            [225..=255, 195..=255, ..120, 255]
        )));
        assert_eq!(pixels("T_Gaff_Muzzle_Flipbook", 1)[0][3], 0);
        assert!(has("T_Placeholder_2K", 3, |pixel| matches!(
            pixel,
            [230..=255, ..95, 200..=255, 255]
        )));
        let normals = pixels("T_Harbor_Crane_N", 2);
        assert!(normals.iter().all(|pixel| matches!(pixel, [56..=200, 56..=200, 200..=255, 255])));
    }
}
