//! Comparing two builds.

mod patch;
mod random_pairs;

use crate::audit::*;
use crate::fixture::builds::*;
use crate::fixture::{Cook, HARD, KB, SOFT};
use crate::manage::Mode;
use crate::report::{Answer, Format};
use crate::{Build, fixture};

/// The lists of the patch, and its size.
fn between(old: &Cook, new: &Cook) -> (Diff, Option<u64>) {
    priced(&old.open(Mode::Auto), &new.open(Mode::Auto))
}

fn priced(old: &Build, new: &Build) -> (Diff, Option<u64>) {
    let patch = Patch::of(old, new, &Default::default()).unwrap();
    (patch.listed, patch.whole.number())
}

fn listed(all: &[Difference]) -> Vec<(&str, u64)> {
    all.iter()
        .map(|difference| (difference.package.as_str(), difference.patch_bytes.unwrap() / 1024))
        .collect()
}

#[test]
fn a_build_does_not_differ_from_itself() {
    let (diff, patch_bytes) = between(&fixture::shooter(), &fixture::shooter());
    assert!(diff.is_empty());
    assert_eq!((diff.disk_bytes_delta, patch_bytes), (Some(0), Some(0)));
}

#[test]
fn each_kind_of_difference_has_its_part_of_the_patch() {
    let (mut old, mut new) = (fixture::shooter(), fixture::shooter());
    old.add("/Game/Old/T_Sign", "Texture2D", 7 * KB)
        .add("/Game/Fog", "Material", 5 * KB)
        .chunks(&[1, 2]);
    new.add("/Game/New/T_Sign", "Texture2D", 7 * KB)
        .add("/game/FOG", "Material", 6 * KB)
        .chunks(&[1, 2]);
    old.add("/Game/Rain", "SoundWave", 30 * KB).chunks(&[1]);
    new.add("/Game/Rain", "SoundWave", 30 * KB).chunks(&[1, 2]);
    new.add("/Game/M_Boss", "Material", KB).add("/Game/T_Boss", "Texture2D", 500 * KB);
    new.edges("Menu", SOFT, "M_Boss").edges("M_Boss", HARD, "T_Boss");

    let (diff, patch_bytes) = between(&old, &new);
    assert_eq!(
        listed(&diff.added),
        [("/Game/T_Boss", 500), ("/Game/New/T_Sign", 7), ("/Game/M_Boss", 1)]
    );
    assert_eq!(listed(&diff.removed), [("/Game/Old/T_Sign", 0)]);
    assert_eq!(listed(&diff.changed), [("/game/FOG", 12)]);
    assert_eq!(listed(&diff.moved), [("/Game/Rain", 30)]);
    assert_eq!((diff.disk_bytes_delta, patch_bytes), (Some(502 * KB), Some(550 * 1024)));
    let reason = diff.added[0].reason.as_ref().unwrap();
    assert_eq!(
        (&*reason.from, &*reason.to, reason.kind),
        ("/Game/Maps/Menu", "/Game/M_Boss", ReferenceKind::Soft)
    );
    assert_eq!(
        (&diff.added[1].reason, diff.added[1].moved_from.as_deref()),
        (&None, Some("/Game/Old/T_Sign"))
    );
    assert_eq!(
        (&*diff.classes[0].name, diff.classes[0].bytes_delta),
        ("Texture2D", Some(500 * KB))
    );
    assert_eq!(diff.references[0].bytes_delta, Some(501 * KB));
}

#[test]
fn a_change_that_keeps_the_size_shows_by_its_hash() {
    let hashed = |byte| {
        let mut cook = fixture::shooter();
        cook.draft.records[0].cooked_hash = Some([byte; 16]);
        cook
    };
    assert_eq!(listed(&between(&hashed(1), &hashed(2)).0.changed), [("/Game/Maps/Arena", 100)]);
    let (unhashed, _) = between(&fixture::shooter(), &hashed(2));
    assert!(unhashed.is_empty() && unhashed.caveats[0].message().contains("no cooked hashes"));
}

#[test]
fn without_sizes_the_growth_is_unknown() {
    let (diff, patch_bytes) = priced(&shooter(), &sizeless());
    assert_eq!((diff.added.len(), diff.added[0].new_bytes), (1, None));
    assert_eq!((diff.disk_bytes_delta, patch_bytes), (None, None));
}

#[test]
fn a_dlc_lies_over_its_base_game_and_removes_nothing() {
    let mut dlc = Cook::new("");
    dlc.add("/Maps/Canyon", "World", 70 * KB).add("/Game/Art/M_Stone", "Material", -1);
    dlc.add("/Game/Art/T_Logo", "Texture2D", 85 * KB).edges("Canyon", HARD, "M_Stone T_Logo");
    let registry = "Saved/Cooked/Windows/Game/Plugins/Maps/Metadata/DevelopmentAssetRegistry.bin";
    let dlc = fixture::opened(vec![(registry.to_owned(), dlc.bytes())]);

    let diff = Diff::of(&shooter(), &dlc);
    assert_eq!([diff.added.len(), diff.changed.len(), diff.removed.len()], [1, 1, 0]);
    assert_eq!(diff.disk_bytes_delta, Some(75 * KB));
    assert_eq!(Diff::of(&dlc, &shooter()).disk_bytes_delta, Some(-75 * KB));
}

#[test]
fn text_json_and_csv_give_the_same_patch() {
    let open = |growth| {
        fixture::opened(fixture::game::game(4, growth, fixture::game::Layout::CookAndPaks))
    };
    let patch = Patch::of(&open(0), &open(3), &Default::default()).unwrap();
    assert!(patch.items.iter().any(|item| !item.is_package));
    let [text, json, csv] = [Format::Table, Format::Json, Format::Csv].map(|format| {
        let mut out = Vec::new();
        patch.write(&mut out, format).unwrap();
        out
    });
    let whole = patch.whole.counted();
    assert!(
        String::from_utf8(text)
            .unwrap()
            .contains(&format!("Patch: {}.", crate::size_text::size(whole)))
    );
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&json).unwrap()["patch_bytes"], whole);
    let rows = csv::Reader::from_reader(&csv[..]).into_records();
    assert_eq!(rows.map(|row| row.unwrap()[5].parse::<u64>().unwrap()).sum::<u64>(), whole);
}

#[test]
fn a_removal_has_its_cause() {
    let game = |settings: &str, packages: &str, references: &str| {
        let mut cook =
            Cook::new(&format!("[/Script/UnrealEd.ProjectPackagingSettings]\n{settings}"));
        for name in format!("Maps/Cave {packages}").split_whitespace() {
            cook.add(
                &format!("/Game/{name}"),
                if name == "Maps/Cave" { "World" } else { "StaticMesh" },
                KB,
            );
        }
        cook.edges("Cave", HARD, "/Script/Engine");
        if !references.is_empty() {
            cook.edges("Cave", HARD, references).edges("Rock", HARD, "Moss");
        }
        cook
    };
    let old =
        game("+MapsToCook=(FilePath=\"/Game/Test\")", "Rock Moss Test Dev/Cube Stray", "Rock Cube");
    let new = game("+DirectoriesToNeverCook=(Path=\"/Game/Dev\")", "", "");
    let removed = between(&old, &new).0.removed;
    assert_eq!(
        Vec::from_iter(
            removed.iter().map(|one| (&one.package["/Game/".len()..], one.removal.as_deref()))
        ),
        [
            ("Dev/Cube", Some("DirectoriesToNeverCook has /Game/Dev")),
            ("Moss", Some("Cave dropped its reference to Rock")),
            ("Rock", Some("Cave dropped its reference to Rock")),
            ("Stray", None),
            ("Test", Some("MapsToCook no longer names it")),
        ]
    );
}
