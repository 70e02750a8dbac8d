//! Tests of writing snapshots and opening them again.

use std::io::Read;
use std::path::Path;

use crate::audit::{self, Column, Diff, Findings, Query, Source, Table};
use crate::build::status::shipped_in_chunk;
use crate::fixture::builds::{SEEDS, half_staged, name, random_build};
use crate::fixture::{Cook, KB, cell, keyed};
use crate::format::package::write_properties;
use crate::manage::Mode;
use crate::{Build, BuildKind, Cause, OpenOptions, Progress, Project, Result, Value, fixture};

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/snapshot-v1.cookscope");
const FROZEN_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/snapshot-v2.cookscope");
const FROZEN_3: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/snapshot-v3.cookscope");

const FROZEN_4: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/snapshot-v4.cookscope");

fn opened(path: impl AsRef<Path>) -> Result<Build> {
    let project = Project::discover(path, &Progress::default())?;
    project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())
}

fn saved(build: &Build) -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nightly.cookscope");
    build.save_labelled_snapshot("Game", None, &path).unwrap();
    (folder, path)
}

/// Every figure of every package.
fn cells(build: &Build) -> Vec<String> {
    let table = Table::new(build, &Query::new([Source::All])).unwrap();
    let column = |column: Column| {
        column.read(build, &Progress::default()).unwrap();
        let cells = audit::Cells::new(build, &column);
        table
            .rows()
            .iter()
            .map(|&row| cells.get(build, row).plain().into_owned())
            .collect::<Vec<_>>()
    };
    Column::built_in().chain([Column::of_tag("Dimensions")]).flat_map(column).collect()
}

#[test]
fn a_snapshot_of_the_sample_has_all_its_figures() {
    let project = crate::sample::project().unwrap();
    for info in project.builds() {
        let build = project.open(info, &OpenOptions::default(), &Progress::default()).unwrap();
        let again = opened(&saved(&build).1).unwrap();
        assert!(Diff::of(&build, &again).is_empty(), "{}", info.id);
        assert!(cells(&again) == cells(&build), "{}", info.id);
        assert_eq!(
            Findings::of(&again, &Default::default()).unwrap(),
            Findings::of(&build, &Default::default()).unwrap()
        );
        let split = |build: &Build| build.content.container_totals().map(|totals| totals.split);
        assert_eq!(split(&again), split(&build));
    }
}

#[test]
fn the_frozen_version_1_snapshot_opens_whole() {
    let (frozen, build) = (opened(FROZEN).unwrap(), fixture::shooter().open(Mode::Auto));
    assert!(Diff::of(&frozen, &build).is_empty());
    assert_eq!(cells(&frozen), cells(&build));
    assert_eq!(cell(&frozen, "T_Rifle", Column::COOK_RULE), "AlwaysCook");
    assert_eq!((frozen.info().kind, &*frozen.info().platform), (BuildKind::Snapshot, "Windows"));
}

/// What the frozen files of versions 2 and 3 were made from: it has something in every section.
fn staged_for_android() -> Build {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Start", "World", 100).add(
        "/Game/Maps/Start/_Generated_/Cell",
        "World",
        50,
    );
    cook.add("/Engine/EngineMaterials/DefaultBloomKernel", "Texture2D", 900);
    cook.add("/Arena/Arena", "GameFeatureData", 20).add("/Arena/Maps/Pit", "World", 30);
    cook.edges("Start", fixture::HARD, "/Script/Engine").edges("Cell", fixture::HARD, "Arena");
    cook.file(
        "Config/DefaultEngine.ini",
        "[/Script/EngineSettings.GameMapsSettings]\nGameDefaultMap=/Game/Maps/Start",
    );
    cook.file("Plugins/Arena/Arena.uplugin", r#"{"CanContainContent": true}"#);
    let feature =
        write_properties::game_feature("/Arena/Arena", &[["Map", "/Script/Engine.World", "/Maps"]]);
    cook.file("Plugins/Arena/Content/Arena.uasset", feature);
    let packages = [
        ("Game/Content/Maps/Start.umap", vec![0; 100]),
        ("Game/Content/Maps/Start/_Generated_/Cell.umap", vec![0; 50]),
        ("Game/Plugins/Arena/Content/Arena.uasset", vec![0; 20]),
        ("Game/Plugins/Arena/Content/Maps/Pit.umap", vec![0; 30]),
        ("Game/Content/ShaderArchive-Game.ushaderbytecode", vec![0; 4000]),
    ];
    cook.other_files.push(fixture::pak(
        "Saved/StagedBuilds/Android/Game/Content/Paks/pakchunk0-Android.pak",
        &packages,
    ));
    fixture::opened(cook.files("Android"))
}

#[test]
fn the_frozen_snapshots_of_versions_2_and_3_open_whole() {
    [FROZEN_2, FROZEN_3].into_iter().for_each(opens_whole);
}

/// What the frozen file of version 4 was made from. It lacks a pak, and has a reason in code.
fn incomplete_game() -> Build {
    let mut files = fixture::game::game(4, 0, fixture::game::Layout::CookAndPaks);
    files.retain(|(path, _)| !path.contains("pakchunk1"));
    files.push(("Source/A.cpp".to_owned(), b"Load(\"/Game/Art/S_0\");".to_vec()));
    fixture::opened(files)
}

#[test]
fn the_frozen_version_4_snapshot_opens_with_the_status_of_its_figures() {
    let (frozen, build) = (opened(FROZEN_4).unwrap(), incomplete_game());
    assert_eq!((cells(&frozen), frozen.warnings()), (cells(&build), build.warnings()));
    assert!(frozen.shipped_total().is_partial() && frozen.shipped_total() == build.shipped_total());
    let sound = frozen.registry().find("/Game/Art/S_0").unwrap();
    assert_eq!(
        frozen.management().settings_naming(sound)[0].to_string(),
        "a string in A.cpp, line 1"
    );
}

fn opens_whole(file: &str) {
    let (frozen, build) = (opened(file).unwrap(), staged_for_android());
    assert!(Diff::of(&frozen, &build).is_empty());
    assert_eq!(cells(&frozen), cells(&build));
    assert_eq!(audit::Summary::of(&frozen), audit::Summary::of(&build));
    let package = |name| frozen.registry().find(name).unwrap();
    assert!(
        frozen.shipped_total().number().unwrap() > 4200
            && shipped_in_chunk(&frozen, 0).unwrap().number() == frozen.shipped_total().number()
    );
    assert!(frozen.left_out_by(package("/Engine/EngineMaterials/DefaultBloomKernel")).is_some());
    assert_eq!(cell(&frozen, "Pit", keyed("managed_packages")), "1");
    let why = audit::why(&frozen, package("/Game/Maps/Start/_Generated_/Cell"), 0);
    assert_eq!(why.settings[0].to_string(), "GameDefaultMap in DefaultEngine.ini, line 2");
}

#[test]
fn a_section_that_a_later_release_adds_is_passed_over() {
    let mut bytes = std::fs::read(FROZEN_2).unwrap();
    let hash = blake3::hash(b"newerdata");
    let section = [b"\x05newer", &4_u64.to_le_bytes()[..], hash.as_bytes(), b"data"].concat();
    let end = bytes.len() - (1 + "end".len() + 8 + 32);
    bytes.splice(end..end, section);
    let build = fixture::open_by_name(vec![("A".to_owned(), bytes)], "A", &OpenOptions::default());
    assert_eq!(cells(&build), cells(&staged_for_android()));
}

#[test]
fn any_damaged_byte_and_any_cut_is_refused_by_name() {
    [FROZEN, FROZEN_2, FROZEN_3, FROZEN_4].into_iter().for_each(refuses_any_damage);
}

fn refuses_any_damage(file: &str) {
    let (bytes, folder) = (std::fs::read(file).unwrap(), tempfile::tempdir().unwrap());
    let refusal = |bytes: &[u8]| {
        let path = folder.path().join("nightly.cookscope");
        std::fs::write(&path, bytes).unwrap();
        opened(path).expect_err("it opened").to_string()
    };
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 4;
        let cause = match at {
            ..8 => "not a cookscope snapshot",
            8..12 => "it has snapshot version",
            _ => "does not match its checksum",
        };
        let text = refusal(&damaged);
        assert!(text.contains("nightly.cookscope") && text.contains(cause), "{text}");
        assert!(refusal(&bytes[..at]).contains("nightly.cookscope"));
    }
}

#[test]
fn a_snapshot_keeps_only_the_settings_that_are_read() {
    let mut cook = fixture::shooter();
    cook.ini +=
        "ServerPassword=hunter2\n[/Script/CryptoKeys.CryptoKeysSettings]\nEncryptionKey=hunter2\n";
    cook.file(
        "Config/DefaultEngine.ini",
        "[hunter2]\nUrl=/hunter2/hunter2\n[/Script/Game.Login]\nScreen=(Token=hunter2,Logo=/Game/Art/T_Logo.T_Logo)",
    );
    let bytes = std::fs::read(saved(&cook.open(Mode::Auto)).1).unwrap();
    let unpack = |at| {
        let mut section = Vec::new();
        flate2::bufread::ZlibDecoder::new(&bytes[at..]).read_to_end(&mut section).ok()?;
        Some(String::from_utf8_lossy(&section).into_owned())
    };
    let all: String = (12..bytes.len()).filter_map(unpack).collect();
    assert!(
        all.contains("PrimaryAssetTypesToScan")
            && all.contains("Screen")
            && !all.contains("hunter2")
    );
}

#[test]
fn a_build_that_packs_too_well_still_opens() {
    let mut cook = Cook::new("");
    let filler = "a".repeat(60_000);
    for number in 0..300 {
        cook.add(&format!("/Game/T{number}"), "Texture2D", KB)
            .tag("Text", &format!("{number}{filler}"));
    }
    let again = opened(&saved(&cook.open(Mode::Auto)).1).unwrap();
    assert_eq!(cell(&again, "T7", Column::of_tag("Text")).len(), 60_001);
}

#[test]
fn a_snapshot_shows_every_cell_of_its_build() {
    let cells = |build: &Build| -> Vec<String> {
        let names = (0..24).map(name).filter(|name| build.registry().find(name).is_some());
        let row = |name: String| {
            let values = Column::built_in().map(|column| cell(build, &name, column));
            format!("{name}: {}", Vec::from_iter(values).join(" | "))
        };
        names.map(row).collect()
    };
    for seed in 0..SEEDS {
        let build = random_build(seed);
        let once = fixture::through_snapshot(&build);
        assert!(cells(&build).len() > 8);
        assert_eq!(cells(&once), cells(&build), "seed {seed}");
        assert_eq!(cells(&fixture::through_snapshot(&once)), cells(&build), "seed {seed}, twice");
    }
}
#[test]
fn the_head_of_a_snapshot_has_its_label_and_totals_without_the_rest() {
    let (build, folder) = (half_staged(), tempfile::tempdir().unwrap());
    let path = folder.path().join("A.cookscope");
    build.save_labelled_snapshot("Game", Some(" CL 1234 "), &path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let second_section = memchr::memmem::find(&bytes, b"\x08registry").unwrap();
    std::fs::write(&path, &bytes[..second_section]).unwrap();
    let project = fixture::discover(&path);
    let (info, part) = (&project.builds()[0], |name: &str, bytes: u64| (name.to_owned(), bytes));
    let staged = build.shipped_total();
    assert!(staged.is_partial());
    assert_eq!(info.label(), Some("CL 1234"));
    assert_eq!(
        info.headline.totals,
        [
            ("disk_bytes", Value::Known(600)),
            ("shipped_bytes", staged),
            ("install_bytes", staged),
            ("shader_bytes", Value::Unknown(Cause::Shaders))
        ]
        .map(|(key, value)| (key.to_owned(), value))
    );
    assert_eq!(
        info.headline.subtotals[0],
        ("class".to_owned(), vec![part("Texture2D", 300), part("SoundWave", 300)])
    );
    let refusal = build.save_labelled_snapshot("Game", Some(&"x".repeat(201)), &path).unwrap_err();
    assert!(refusal.to_string().contains("at most 200 characters"));
}
