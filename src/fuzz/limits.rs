//! Small files that claim or repeat a great deal. Each is refused by name, in little memory.

use super::tests::with_peak;
use crate::fixture::{self, Cook, Files, HARD};
use crate::format::iostore::write::TocWriter;
use crate::format::pak::Version;
use crate::format::pak::write::PakWriter;
use crate::format::registry::write::{EdgeDraft, NodeDraft};
use crate::format::write_le::WriteLe;
use crate::format::{self, package};
use crate::manage::Mode;
use crate::{OpenOptions, Progress};

const MAX_MEMORY: u64 = 32 << 20;
const REPEATS: &str = "more than the limit of 64 times its size";

/// The error, or else the warnings.
fn complaint(files: Files) -> String {
    let project = fixture::in_memory(files);
    let (opened, peak) = with_peak(|| {
        project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())
    });
    assert!(peak < MAX_MEMORY, "{peak} bytes");
    opened.map_or_else(
        |error| error.to_string(),
        |build| build.warnings().iter().map(ToString::to_string).collect(),
    )
}

fn assert_complains(files: Files, file: &str, cause: &str) {
    let text = complaint(files);
    assert!(
        text.contains(file) && text.contains(cause),
        "{}",
        &text[..text.floor_char_boundary(600)]
    );
}

#[test]
fn a_registry_that_repeats_one_long_name_or_value_is_refused() {
    let long = "x".repeat(30_000);
    let [mut names, mut values, mut nodes] = [(); 3].map(|()| Cook::new(""));
    for number in 0..1000 {
        names.add(&format!("/Game/{long}_{number}"), "Texture2D", 1);
        values.add(&format!("/Game/A{number}"), "Texture2D", 1).tag("Note", &long);
        let to = NodeDraft::Searchable([long.clone(), long.clone(), number.to_string()]);
        nodes.draft.edges.push(EdgeDraft {
            from: NodeDraft::Package("/Game/A".into()),
            to,
            flags: 0,
        });
    }
    for cook in [names, values, nodes] {
        assert_complains(cook.files("Windows"), "DevelopmentAssetRegistry.bin", REPEATS);
    }
}

#[test]
fn a_package_whose_assets_each_have_another_chunk_takes_little_memory() {
    let mut cook = Cook::new("");
    (0..10_000).for_each(|chunk| _ = cook.add("/Game/A", "Texture2D", 1).chunks(&[chunk]));
    let (build, peak) = with_peak(|| cook.open(Mode::Recorded));
    assert_eq!(
        build.registry().chunks(build.registry().find("/Game/A").unwrap()),
        Vec::from_iter(0..10_000)
    );
    assert!(peak < MAX_MEMORY, "{peak} bytes");
}

#[test]
fn an_index_that_repeats_a_long_folder_is_refused() {
    let (folder, mut pak) = ("x".repeat(1000), PakWriter::new(Version::new(11), "None"));
    let mut store = TocWriter::new(8, "None");
    for number in 0..5000 {
        pak.delete(&format!("{folder}/{number}"));
        store.chunk(number, 2, "a", &[]);
    }
    assert_complains(vec![("A.pak".to_owned(), pak.finish(&folder))], "A.pak", REPEATS);
    assert_complains(store.finish("A", &folder.repeat(2)), "A.utoc", REPEATS);
}

#[test]
fn a_header_that_repeats_a_long_name_is_refused() {
    // A zero byte is the index of the first name.
    let mut scripts = Vec::new();
    scripts.name_batch([&*"x".repeat(30_000)]).count(1000).zeros(32 * 1000);
    assert!(format::iostore::script_names(&scripts).unwrap_err().to_string().contains(REPEATS));

    let member = format!("/Game/{}", "x".repeat(4000));
    let mut label = package::write_properties::label("/Game/L", &[], false, &[&member]);
    let (array, end) = (label.len() - 12 - 20 - 4, label.split_off(label.len() - 12));
    let entry = label.split_off(array + 4);
    label.truncate(array - 5);
    label.count(4 + 20 * 5000).raw(&[0]).count(5000).raw(&entry.repeat(5000)).raw(&end);
    assert!(package::asset_properties(&label, &[]).unwrap_err().to_string().contains(REPEATS));
}

#[test]
fn a_registry_that_unpacks_out_of_all_proportion_is_not_read() {
    let mut registry = fixture::runtime_registry(&[("/Game/A", "World")]);
    registry.resize(64 << 20, 0);
    let pak = PakWriter::new(Version::new(11), "Zstd")
        .add("Game/AssetRegistry.bin", &registry)
        .finish("../../../");
    assert_complains(
        vec![("A.pak".to_owned(), pak)],
        "Game/AssetRegistry.bin in memory/A.pak",
        "the limit",
    );
}

#[test]
fn a_block_that_claims_far_more_than_it_could_hold_is_not_allocated() {
    let mut files = TocWriter::new(8, "Zlib")
        .package("/Game/A", &[7; 4095], &[])
        .finish("A", "../../../Game/Content/");
    let size_at = memchr::memmem::find(&files[0].1, &[0xFF, 0x0F, 0, 1]).unwrap();
    files[0].1[size_at..][..3].fill(0xFF);
    assert_complains(files, "A.uasset", "a block is larger than the limit of 4194304 bytes");
}

#[test]
fn settings_with_too_many_lines_or_mistakes_or_too_long_a_value_are_reported() {
    for (line, count, cause) in [
        ("MapsToCook=(\n", 5000, "line 1002: more than 1000 entries cannot be read"),
        ("MapsToCook=(a,a,a,a,", 150_000, "line 2: MapsToCook: the value is longer than the limit"),
        ("a\n", 1_000_000, "line 250001: the file has more than the limit of 250000 lines"),
    ] {
        let mut cook = Cook::new("");
        cook.add("/Game/A", "Texture2D", 1).edges("A", HARD, "/Script/Engine");
        cook.ini = format!("[/Script/UnrealEd.ProjectPackagingSettings]\n{}", line.repeat(count));
        assert_complains(cook.files("Windows"), "DefaultGame.ini", cause);
    }
}
