//! The columns, the findings and the comparison that look inside packages.

mod pictures;

use crate::audit::checks::check::Evidence;
use crate::audit::{Findings, GroupBy, Measure, Query, Source, Table};
use crate::fixture::media::{streaming_texture, texture};
use crate::fixture::{self, Cook, cell, names_of};
use crate::format::contents::write::ExportWriter;
use crate::manage::Mode;
use crate::{Build, Progress, audit};

fn gallery() -> Cook {
    let mut cook = Cook::new("");
    cook.add_cooked("/Game/T_Wall", "Texture2D", streaming_texture(512, 1));
    cook.tag("Dimensions", "4096x4096").tag("LODGroup", "TEXTUREGROUP_World");
    cook.add_cooked("/Game/T_WallCopy", "Texture2D", streaming_texture(512, 1));
    cook.add_cooked("/Game/T_Other", "Texture2D", streaming_texture(512, 2));
    cook.add_cooked("/Game/T_Menu", "Texture2D", texture(&["PF_B8G8R8A8"], 1024, 1, 1024, 3));
    cook.tag("CompressionSettings", "TC_EditorIcon").tag("LODGroup", "TEXTUREGROUP_UI");
    cook.add_cooked("/Game/T_Icon", "Texture2D", texture(&["PF_BC7"], 64, 1, 64, 4));
    cook.add_cooked(
        "/Game/S_Song",
        "SoundWave",
        ExportWriter::sound(2, 48_000, 90 * 48_000, &[&[5; 99]]),
    );
    cook.add_cooked("/Game/S_Click", "SoundWave", ExportWriter::sound(1, 8_000, 2_000, &[&[6; 9]]));
    cook.add_cooked(
        "/Game/SM_Rock",
        "StaticMesh",
        ExportWriter::static_mesh(&[(30, 40), (9, 10)], &mut |_| {}),
    );
    cook.tag("LODGroup", "SmallProp");
    cook.edges("SM_Rock", fixture::HARD, "T_Wall");
    cook
}

fn cells(build: &Build, asset: &str, keys: &str) -> String {
    Vec::from_iter(keys.split(' ').map(|key| cell(build, asset, key.parse().unwrap()))).join("|")
}

#[test]
fn columns_give_what_was_cooked_in_the_editors_words_and_a_snapshot_keeps_them() {
    let opened = gallery().open(Mode::Auto);
    for build in [&fixture::through_snapshot(&opened), &opened] {
        let keys = "pixel_format dimensions mips texture_bytes texture_group compression";
        // Each of the last three mips of BC1 takes one block of 8 bytes.
        let wall =
            (512 * 512 + 256 * 256 + 128 * 128 + 64 * 64 + 32 * 32 + 16 * 16 + 8 * 8) / 2 + 3 * 8;
        assert_eq!(cells(build, "T_Wall", keys), format!("BC1/DXT1|512x512|10|{wall}|World|"));
        assert_eq!(cells(build, "T_Menu", keys), "B8G8R8A8|1024x1024|1|4194304|UI|UserInterface2D");
        assert_eq!(cells(build, "SM_Rock", "triangles texture_group duration_ms"), "40||");
        assert_eq!(cells(build, "S_Song", "duration_ms triangles"), "90000|");
    }
}

#[test]
fn those_columns_can_be_searched_sorted_and_grouped() {
    let build = gallery().open(Mode::Auto);
    let found = |filter: &str, sort: &str| {
        let (filter, sort) = (filter.to_owned(), sort.parse().unwrap());
        names_of(&build, &Query { filter, sort, ..Query::new([Source::All]) })
    };
    assert_eq!(found("mips=1", "dimensions"), "T_Menu T_Icon");
    assert_eq!(found("dimensions>512x512", "name"), "T_Menu");
    assert_eq!(found("format:dxt1 -group:World", "name"), "T_Other T_WallCopy");
    assert_eq!(
        [found("duration>1min", "name"), found("duration<=250ms", "name")],
        ["S_Song", "S_Click"]
    );

    let table = Table::new(&build, &Query::new([Source::All])).unwrap();
    let groups =
        audit::group(&build, table.rows(), GroupBy::PixelFormat, &Progress::default()).unwrap();
    let counts = groups.iter().map(|group| (&*group.name, group.total.packages));
    let expected = [("B8G8R8A8", 1), ("BC1/DXT1", 3), ("BC7", 1), ("Not a texture", 3)];
    assert_eq!(Vec::from_iter(counts), expected);
    assert_eq!(groups[2].sum(Measure::Textures).unwrap().number(), Some(64 * 64));
}

#[test]
fn a_texture_without_its_files_is_unknown_and_passes_no_search() {
    let build = fixture::shooter().open(Mode::Auto);
    let query = Query { filter: "class:Texture2D -mips>1".to_owned(), ..Query::new([Source::All]) };
    assert_eq!(names_of(&build, &query), "");
    assert_eq!(cells(&build, "SM_Wall", "triangles"), "900");
}

#[test]
fn findings_come_from_the_data_itself() {
    let build = gallery().open(Mode::Auto);
    let mut notes = Vec::new();
    for finding in Findings::of(&build, &Default::default()).unwrap().found {
        let named =
            |one: &Evidence| format!("{}: {}", build.registry().name(one.package), one.note);
        notes.extend(finding.evidence.iter().map(|one| (finding.finder.key, named(one))));
    }
    let expected = [
        ("textures", "/Game/T_Menu: 1024x1024 B8G8R8A8 is uncompressed (UserInterface2D)"),
        ("never_streams", "/Game/T_Menu: 1024x1024 B8G8R8A8 has no mips (group UI)"),
        ("identical", "/Game/T_WallCopy: the same data as /Game/T_Wall"),
    ];
    assert_eq!(notes, expected.map(|(kind, note)| (kind, note.to_owned())));
    let [(finder, lack)] = &Findings::so_far(&build).not_checked[..] else {
        panic!("one check lacks the tags")
    };
    assert!(
        finder.key == "textures" && lack.starts_with("The settings of 4 textures are not known")
    );
}

#[test]
fn checks_that_lack_the_files_are_listed() {
    let checks = Findings::of(&fixture::shooter().open(Mode::Auto), &Default::default())
        .unwrap()
        .not_checked;
    let kinds = Vec::from_iter(checks.iter().map(|check| check.0.key));
    assert_eq!(kinds, ["identical", "textures", "never_streams"]);
    assert!(checks.iter().all(|check| check.1.contains("cooked files")), "{checks:?}");
}

fn changes(old: ExportWriter, new: ExportWriter) -> Vec<(String, Option<u64>, Option<u64>)> {
    let [old, new] = [old, new]
        .map(|export| Cook::new("").add_cooked("/Game/T", "Texture2D", export).open(Mode::Auto));
    let parts = super::changes::changes(&old, &new, "/Game/T", &Progress::default()).unwrap();
    parts.into_iter().map(|part| (part.name, part.old_bytes, part.new_bytes)).collect()
}

#[test]
fn a_comparison_names_the_mips_that_differ() {
    assert_eq!(changes(streaming_texture(256, 1), streaming_texture(256, 1)), []);
    let capped = changes(streaming_texture(256, 1), streaming_texture(128, 1));
    assert_eq!(capped[0], ("Mip 256×256".to_owned(), Some(32_768), None));
    assert_eq!(Vec::from_iter(capped[1..].iter().map(|part| &part.0)), ["Header", "Export T"]);

    let repainted = changes(texture(&["PF_G8"], 8, 2, 4, 1), texture(&["PF_G8"], 8, 2, 4, 2));
    let mip = |name: &str, bytes| (name.to_owned(), Some(bytes), Some(bytes));
    assert_eq!(repainted, [mip("Mip 8×8", 64), mip("Mip 4×4", 16)]);
}
