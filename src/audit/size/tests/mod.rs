//! Tests of the size tree, and of the limits on install size and shaders.

mod download;

use zip::CompressionMethod::{Deflated, Stored};

use crate::audit::*;
use crate::fixture::{Cook, HARD, cell};
use crate::format::shader::write::{self, ShaderDraft};
use crate::manage::Mode;
use crate::{Build, OpenOptions, Progress, fixture};

const STAGED: &str = "Saved/StagedBuilds/Windows";

/// A material with one shader of `shader_bytes`, a texture, a movie, a program and its symbols.
fn staged(shader_bytes: u32, movie_bytes: usize) -> Build {
    let map = vec![ShaderDraft { number: 1, stage: 3, bytes: shader_bytes }];
    let (tables, code) = write::library_tables(std::slice::from_ref(&map));
    let mut cook = Cook::new("");
    cook.add("/Game/M", "Material", 30).add("/Fx/T", "Texture2D", 500).edges("M", HARD, "T");
    cook.other_files.push(fixture::pak(
        &format!("{STAGED}/Game/Content/Paks/pakchunk0-Windows.pak"),
        &[
            ("Game/Content/M.uasset", vec![0; 10]),
            ("Game/Content/M.uexp", write::map_hash(&map).into()),
            ("Game/Plugins/Fx/Content/T.uasset", vec![0; 500]),
            (
                "Game/Content/ShaderArchive-Game-PCD3D_SM6.ushaderbytecode",
                [tables, vec![0; code]].concat(),
            ),
            ("Game/Content/Localization/Game/de/Game.locres", vec![0; 70]),
        ],
    ));
    cook.file(&format!("{STAGED}/Game/Content/Movies/Intro.mp4"), vec![0; movie_bytes]);
    cook.file(&format!("{STAGED}/Game/Binaries/Win64/Game.exe"), vec![0; 9000]);
    cook.file(&format!("{STAGED}/Game/Binaries/Win64/Game.pdb"), vec![0; 600]);
    cook.open(Mode::Auto)
}

fn size(build: &Build) -> BuildSize {
    BuildSize::of(build, &Progress::default()).unwrap()
}

fn bytes_at(build: &Build, names: &[&str]) -> u64 {
    let size = size(build);
    let step = |part: SizePart<'_>, name: &&str| {
        part.parts().find(|part| part.name(build) == *name).map(|part| part.bytes())
    };
    let (last, way) = names.split_last().unwrap();
    let parent = way.iter().fold(size.all(), |part, name| {
        part.parts().find(|part| part.name(build) == *name).unwrap()
    });
    step(parent, last).unwrap()
}

#[test]
fn every_file_has_its_part_and_symbols_are_not_installed() {
    let build = staged(4000, 7000);
    let pak = build.shipped_total().number().unwrap();
    for build in [&build, &fixture::through_snapshot(&build)] {
        assert_eq!(
            (size(build).total_bytes(), size(build).install.number()),
            (Some(pak + 16_600), Some(pak + 16_000))
        );
        assert_eq!(bytes_at(build, &["Movies"]), 7000);
        assert_eq!(bytes_at(build, &["Binaries"]), 9000);
        assert_eq!(bytes_at(build, &["Shaders", "By material", "M"]), 4000);
        // A pak puts a record of 53 bytes before each file.
        assert_eq!(bytes_at(build, &["Fx plugin", "T"]), 553);
        assert_eq!(bytes_at(build, &["Game content", "M"]), 30 + 2 * 53);
        assert_eq!(bytes_at(build, &["Localization data"]), 123);
        assert!(!size(build).all().size().is_partial());
    }
}

#[test]
fn a_cook_that_was_not_staged_has_no_install_size() {
    let size = size(&fixture::shooter().open(Mode::Auto));
    assert_eq!(
        (size.coverage, size.install.number(), size.total_bytes()),
        (Coverage::Cooked, None, size.cooked.number())
    );
}

#[test]
fn the_tree_of_a_random_zipped_game_adds_up_to_the_zip() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut content = |name: &'static str| {
            (name, Vec::from_iter((0..random.usize(1..3000)).map(|_| random.u8(..9))))
        };
        let packed = [
            "Game/Content/A.uasset",
            "Game/Content/A.ubulk",
            "Game/Content/Localization/Game/en/Game.locres",
            "Engine/GlobalShaderCache-A.bin",
        ]
        .map(&mut content);
        let ((path, pak), movie) = (
            fixture::pak("Game/Content/Paks/A.pak", &packed),
            content("Game/Content/Movies/A.mp4"),
        );
        let (is_deflated, unpacked) = (seed % 2 == 0, (pak.len() + movie.1.len()) as u64);
        let archive = fixture::zip(
            if is_deflated { Deflated } else { Stored },
            &[(path.as_str(), pak), movie],
        );
        let length = archive.len() as u64;
        let build = fixture::open_by_name(
            vec![("Game.zip".to_owned(), archive)],
            "Game.zip",
            &OpenOptions::default(),
        );
        let size = size(&build);
        assert_eq!(size.install.number(), Some(unpacked));
        assert_eq!(
            (size.total_bytes(), size.all().size().is_partial()),
            (Some(length), is_deflated),
            "seed {seed}"
        );
    }
}

fn statuses(
    budget: &str,
    build: &Build,
    baseline: Option<&Build>,
) -> Vec<(String, Status, Option<i64>)> {
    let verdicts = Budget::parse(budget).unwrap().checked(build, baseline);
    verdicts.into_iter().map(|verdict| (verdict.rule, verdict.status, verdict.bytes)).collect()
}

#[test]
fn a_budget_limits_the_install_size_and_the_shaders() {
    let (old, new) = (fixture::through_snapshot(&staged(4000, 7000)), staged(4500, 9000));
    let budget = "measure = 'install'\ntotal = { growth = '2 KB' }\nshaders = { growth = '1 KB' }";
    assert_eq!(
        statuses(budget, &new, Some(&old)),
        [
            ("growth of total".to_owned(), Status::Failed, Some(2500)),
            ("growth of shaders".to_owned(), Status::Passed, Some(500))
        ]
    );
    let breach = &Budget::parse("shaders = '1 KB'").unwrap().checked(&new, None)[0];
    assert_eq!((breach.status, breach.causes[0].bytes), (Status::Failed, Some(4500)));
}

#[test]
fn those_limits_cannot_pass_on_a_build_that_does_not_tell() {
    let verdicts = statuses(
        "measure = 'install'\ntotal = '1 GB'\nshaders = '1 GB'",
        &fixture::shooter().open(Mode::Auto),
        None,
    );
    assert_eq!(
        verdicts,
        [
            ("total".to_owned(), Status::Unknown, None),
            ("shaders".to_owned(), Status::Unknown, None)
        ]
    );
}

#[test]
fn a_primary_assets_shipped_size_covers_all_that_it_manages() {
    let project = crate::sample::project().unwrap();
    let build = fixture::first_build(&project);
    let map = find(&build, "Map:/Game/Maps/Harbor").unwrap().primary(&build).unwrap();
    let sum: u64 =
        build.management().managed(map).filter_map(|package| build.shipped_bytes(package)).sum();
    assert_eq!(
        cell(&build, "/Game/Maps/Harbor", "managed_shipped_bytes".parse().unwrap()),
        sum.to_string()
    );
    let rows =
        |sources: Vec<Source>| Table::new(&build, &Query::new(sources)).unwrap().rows().to_vec();
    let primaries = rows(vec![Source::PrimaryAssets]);
    let covered =
        details::footprint(&build, &primaries).count + rows(vec![Source::Unmanaged]).len();
    assert_eq!(covered, rows(vec![Source::All]).len());
}

#[test]
fn a_game_in_a_zip_has_the_install_size_of_its_folder_whatever_lies_beside_it() {
    let files = fixture::game::game(1, 0, fixture::game::Layout::StagedPaks);
    let unpacked = size(&fixture::opened(files.clone())).install;
    assert!(unpacked.exact().is_some());
    let others = [
        ("Saved/Logs/Game.log".to_owned(), vec![1; 9000]),
        ("Notes.pdf".to_owned(), vec![1; 9000]),
    ];
    let archive = fixture::zip(Deflated, &[&files[..], &others].concat());
    let zipped = fixture::open_by_name(
        vec![("A.zip".to_owned(), archive)],
        "A.zip",
        &OpenOptions::default(),
    );
    assert_eq!(size(&zipped).install, unpacked);
}

#[test]
fn an_app_bundle_counts_what_one_phone_gets() {
    let install = |more: &[(&str, Vec<u8>)]| {
        let obb = fixture::zip(
            Stored,
            &[fixture::pak("Game/Content/Paks/A.pak", &[("Game/Content/A.ini", "a")])],
        );
        let own = [
            ("obbassets/assets/main.obb.png", obb),
            ("base/lib/arm64-v8a/libUnreal.so", vec![1; 50_000]),
        ];
        let bundle = fixture::zip(Stored, &[&own[..], more].concat());
        let build = fixture::open_by_name(
            vec![("A.aab".to_owned(), bundle)],
            "A.aab",
            &OpenOptions::default(),
        );
        size(&build).install.number().unwrap()
    };
    let for_others = [
        ("base/lib/x86_64/libUnreal.so", vec![1; 40_000]),
        (
            "BUNDLE-METADATA/com.android.tools.build.debugsymbols/arm64-v8a/libUnreal.so.sym",
            vec![1; 90_000],
        ),
    ];
    // Only the longer index of the bundle is added.
    assert!(install(&[]) > 50_000 && install(&for_others) - install(&[]) < 1000);
}
