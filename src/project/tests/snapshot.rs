//! Tests of writing snapshots and opening them again.

use std::io::Read;
use std::path::Path;

use super::*;
use crate::audit::{self, Diff, Query, Source, Table};
use crate::fixture::{Cook, KB};
use crate::manage::Mode;

const FROZEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/snapshot-v1.cookscope");

fn opened(path: impl AsRef<Path>) -> Result<Build> {
    let project = Project::discover(path, &Progress::default())?;
    project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())
}

fn saved(build: &Build) -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nightly.cookscope");
    build.save_snapshot("Game", &path).unwrap();
    (folder, path)
}

/// Every figure of every package.
fn cells(build: &Build) -> Vec<String> {
    let table = Table::new(build, &Query::new([Source::All])).unwrap();
    let column = |column: Column| {
        let cells = audit::Cells::new(build, &column);
        table
            .rows()
            .iter()
            .map(|&row| cells.get(build, row).plain().into_owned())
            .collect::<Vec<_>>()
    };
    Column::built_in().chain([Column::Tag("Dimensions".into())]).flat_map(column).collect()
}

#[test]
fn a_snapshot_of_the_sample_has_all_its_figures() {
    let project = crate::sample::project().unwrap();
    for info in project.builds() {
        let build = project.open(info, &OpenOptions::default(), &Progress::default()).unwrap();
        let again = opened(&saved(&build).1).unwrap();
        assert!(Diff::of(&build, &again).is_empty(), "{}", info.id);
        assert!(cells(&again) == cells(&build), "{}", info.id);
        assert_eq!(audit::findings(&again), audit::findings(&build));
        assert_eq!(again.byte_split(), build.byte_split());
    }
}

#[test]
fn the_frozen_version_1_snapshot_opens_whole() {
    let (frozen, build) = (opened(FROZEN).unwrap(), fixture::shooter().open(Mode::Auto));
    assert!(Diff::of(&frozen, &build).is_empty());
    assert_eq!(cells(&frozen), cells(&build));
    assert_eq!(cell(&frozen, "T_Rifle", Column::CookRule), "AlwaysCook");
    assert_eq!((frozen.info().kind, &*frozen.info().platform), (BuildKind::Snapshot, "Windows"));
}

#[test]
fn any_damaged_byte_and_any_cut_is_refused_by_name() {
    let (bytes, folder) = (std::fs::read(FROZEN).unwrap(), tempfile::tempdir().unwrap());
    let refusal = |bytes: &[u8]| {
        let path = folder.path().join("nightly.cookscope");
        std::fs::write(&path, bytes).unwrap();
        opened(path).expect_err("it opened").to_string()
    };
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 2;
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
    let bytes = std::fs::read(saved(&cook.open(Mode::Auto)).1).unwrap();
    let unpack = |at| {
        let mut body = Vec::new();
        flate2::bufread::ZlibDecoder::new(&bytes[at..]).read_to_end(&mut body).ok()?;
        Some(String::from_utf8_lossy(&body).into_owned())
    };
    let body = (44..bytes.len()).find_map(unpack).unwrap();
    assert!(body.contains("PrimaryAssetTypesToScan") && !body.contains("hunter2"));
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
    assert_eq!(cell(&again, "T7", Column::Tag("Text".into())).len(), 60_001);
}
