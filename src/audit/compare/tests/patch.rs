//! The patch between two builds, on containers small enough to add up by hand.

use std::collections::BTreeMap;

use crate::audit::*;
use crate::fixture::builds::*;
use crate::fixture::{Cook, Files, KB, pak};
use crate::format::iostore::write::TocWriter;
use crate::format::pak::write::PakWriter;
use crate::format::pak::{self};
use crate::manage::Mode;
use crate::{Build, Error, Progress, fixture};

const BASE: &str = "pakchunk0-Windows.pak";
const FIRST_PATCH: &str = "pakchunk0-Windows_0_P.pak";
const MIB: usize = 1 << 20;

fn between(old: &Build, new: &Build) -> Patch {
    let progress = &Progress::default();
    Patch::of(old, new, progress).unwrap().with_blocks(old, new, progress).unwrap()
}

/// A pak of files below `Game/Content`, each of one byte repeated.
fn filled(name: &str, files: &[(&str, u8, usize)]) -> (String, Vec<u8>) {
    let mut writer = PakWriter::new(pak::Version::new(11), "None");
    for &(path, byte, length) in files {
        writer.add(&format!("Game/Content/{path}"), &vec![byte; length]);
    }
    (name.to_owned(), writer.finish("../../../"))
}

/// An IoStore container of packages below `/Game`, with its empty pak.
fn store(stem: &str, packages: &[(&str, u8, usize)]) -> Files {
    let mut writer = TocWriter::new(8, "None");
    for &(name, byte, length) in packages {
        writer.package(&format!("/Game/{name}"), &vec![byte; length], &[]);
    }
    [writer.finish(stem, "../../../Game/Content/"), vec![filled(&format!("{stem}.pak"), &[])]]
        .concat()
}

fn items(patch: &Patch) -> Vec<(&str, PatchCause, u64)> {
    patch.items.iter().map(|item| (item.name.as_str(), item.cause, item.bytes)).collect()
}

fn notes(patch: &Patch, words: &str) -> bool {
    patch.caveats.iter().any(|note| note.message().contains(words))
}

#[test]
fn only_the_files_that_differ_count_and_a_package_is_one_item() {
    let old =
        [("A.uasset", 1, 10), ("A.uexp", 1, 200), ("A.ubulk", 1, 5000), ("Gone.uasset", 1, 9)];
    let new = [
        ("A.uasset", 2, 11),
        ("A.uexp", 2, 200),
        ("A.ubulk", 1, 5000),
        ("B.uasset", 1, 30),
        ("B.m.ubulk", 1, 400),
        ("Text.locres", 1, 70),
    ];
    let patch = between(
        &fixture::opened(vec![filled(BASE, &old)]),
        &fixture::opened(vec![filled(BASE, &new)]),
    );
    assert_eq!(
        items(&patch),
        [
            ("/Game/B", PatchCause::AddedPackages, 430),
            ("/Game/A", PatchCause::ChangedPackages, 211),
            ("Game/Content/Text.locres", PatchCause::OtherFiles, 70),
        ]
    );
    assert_eq!((patch.whole.number(), patch.basis), (Some(711), PatchBasis::Content));
    assert_eq!(
        (patch.whole.cause().is_some(), patch.shader_bytes, &patch.real),
        (false, Some(0), &None)
    );
}

#[test]
fn a_change_that_keeps_the_size_is_listed_though_no_registry_shows_it() {
    let [old, new] =
        [1, 2].map(|byte| fixture::opened(vec![filled(BASE, &[("A.uasset", byte, 10)])]));
    assert!(Diff::of(&old, &new).is_empty());
    let listed = between(&old, &new).listed;
    assert_eq!((&*listed.changed[0].package, listed.changed[0].patch_bytes), ("/Game/A", Some(10)));
}

#[test]
fn each_chunk_that_lacks_a_files_content_gets_it() {
    let in_chunks = |chunks: &[i32], byte| {
        let name = |chunk| format!("pakchunk{chunk}-Windows.pak");
        fixture::opened(
            chunks.iter().map(|chunk| filled(&name(chunk), &[("A.uasset", byte, 10)])).collect(),
        )
    };
    let old = &in_chunks(&[0, 1], 1);
    let (moved, changed) =
        (between(old, &in_chunks(&[1, 2], 1)), between(old, &in_chunks(&[1, 2], 2)));
    assert_eq!(items(&moved), [("/Game/A", PatchCause::MovedPackages, 10)]);
    assert_eq!(items(&changed), [("/Game/A", PatchCause::ChangedPackages, 20)]);
    assert_eq!((changed.listed.changed.len(), changed.listed.moved.len()), (1, 0));
}

#[test]
fn other_compression_is_no_change_of_content() {
    let [old, new] = ["None", "Zlib"].map(|method| {
        let mut writer = PakWriter::new(pak::Version::new(11), method);
        writer.add("Game/Content/Text.locres", &[7; 900]);
        fixture::opened(vec![(BASE.to_owned(), writer.finish("../../../"))])
    });
    assert_eq!(between(&old, &new).whole.number(), Some(0));
}

#[test]
fn the_real_patch_is_what_the_old_build_does_not_have_yet() {
    let base = filled(BASE, &[("A.uasset", 1, 10), ("B.uasset", 1, 20)]);
    let first = filled(FIRST_PATCH, &[("A.uasset", 2, 11)]);
    let second = filled("pakchunk0-Windows_1_P.pak", &[("B.uasset", 2, 22), ("C.ini", 1, 5)]);
    let second_bytes = second.1.len() as u64;
    let patch = between(
        &fixture::opened(vec![base.clone(), first.clone()]),
        &fixture::opened(vec![base, first, second]),
    );
    let real = patch.real.as_ref().unwrap();
    assert_eq!(real.containers, ["pakchunk0-Windows_1_P.pak"]);
    assert_eq!((real.disk_bytes, real.content_bytes), (second_bytes, 27));
    assert_eq!(PatchPart::ALL.map(|part| real.bytes_of(part)), [22, 0, 5]);
    assert_eq!((patch.whole.number(), patch.block_bytes), (Some(27), Some(second_bytes)));
}

#[test]
fn patch_containers_alone_give_a_lower_bound_and_no_blocks() {
    let old =
        fixture::opened(vec![filled(FIRST_PATCH, &[("A.uasset", 1, 10), ("B.uasset", 1, 20)])]);
    let new =
        fixture::opened(vec![filled(FIRST_PATCH, &[("A.uasset", 1, 10), ("C.uasset", 1, 30)])]);
    let patch = between(&old, &new);
    assert_eq!(
        (patch.whole.number(), patch.whole.cause().is_some(), patch.block_bytes),
        (Some(30), true, None)
    );
    assert!(notes(&patch, "Both builds have only patch containers"));
}

#[test]
fn a_file_is_not_new_just_because_the_old_base_is_not_at_hand() {
    let old = fixture::opened(vec![filled(FIRST_PATCH, &[("A.uasset", 1, 10)])]);
    let patch = between(
        &old,
        &fixture::opened(vec![filled(BASE, &[("A.uasset", 2, 10), ("B.uasset", 1, 999)])]),
    );
    assert_eq!((patch.whole.number(), patch.whole.cause().is_some()), (Some(10), true));
    assert_eq!(patch.uncounted, ["/Game/B"]);
    assert_eq!(patch.listed.added[0].patch_bytes, None);
    assert_eq!(patch.listed.folders[0].patch_bytes, None);
}

#[test]
fn a_utoc_without_its_ucas_gives_the_whole_patch_but_no_blocks() {
    let [old, new] = [1, 2].map(|byte| {
        let mut files = store("pakchunk0-Windows", &[("A", byte, 100), ("B", 1, 3000)]);
        files.retain(|(name, _)| !name.ends_with(".ucas"));
        fixture::opened(files)
    });
    let patch = between(&old, &new);
    assert_eq!(items(&patch), [("/Game/A", PatchCause::ChangedPackages, 100)]);
    assert_eq!((patch.whole.cause().is_some(), patch.block_bytes), (false, None));
    assert!(notes(&patch, "pakchunk0-Windows.ucas: missing"));
}

#[test]
fn encrypted_files_that_no_hash_can_tell_apart_are_left_out_and_said_to_be() {
    let [old, new] = [1, 2].map(|byte| {
        let mut writer = PakWriter::new(pak::Version::new(11), "None");
        let key = fixture::KEY.into();
        writer.encryption = Some(pak::write::Encryption { key, counter_mode: false, index: false });
        writer.add("Game/Content/Same.bin", &[9; 64]).add("Game/Content/Unsure.bin", &[byte; 64]);
        writer.add("Game/Content/Longer.bin", &vec![0; 32 * usize::from(byte)]);
        fixture::opened(vec![(BASE.to_owned(), writer.finish("../../../"))])
    });
    let patch = between(&old, &new);
    assert_eq!(items(&patch), [("Game/Content/Longer.bin", PatchCause::OtherFiles, 64)]);
    assert!(
        patch.whole.cause().is_some() && notes(&patch, "the key is missing"),
        "{:?}",
        patch.caveats
    );
}

#[test]
fn a_locked_container_of_the_old_build_makes_nothing_new() {
    let secret = [("Game/Content/B.uasset", vec![1; 500])];
    let (base, second) = (filled(BASE, &[("A.uasset", 1, 10)]), "pakchunk1-Windows.pak");
    let old = fixture::opened(vec![base.clone(), fixture::sealed_pak(second, &secret)]);
    let patch = between(&old, &fixture::opened(vec![base, pak(second, &secret)]));
    assert_eq!(
        (patch.whole.number(), patch.whole.cause().is_some(), patch.block_bytes),
        (Some(0), true, None)
    );
}

#[test]
fn registries_alone_say_what_they_leave_out() {
    let mut new = fixture::shooter();
    new.add("/Game/T_Boss", "Texture2D", 500 * KB).chunks(&[1, 2]);
    let patch = between(&fixture::through_snapshot(&shooter()), &new.open(Mode::Auto));
    assert_eq!(items(&patch), [("/Game/T_Boss", PatchCause::AddedPackages, 1000 * 1024)]);
    assert_eq!((patch.basis, patch.whole.cause().is_some()), (PatchBasis::Registries, true));
    assert_eq!(
        [patch.block_bytes, patch.shader_bytes, patch.bytes_of(PatchCause::OtherFiles)],
        [None; 3]
    );
    assert!(notes(&patch, "the old build is a snapshot") && notes(&patch, "leaves out shaders"));
}

#[test]
fn without_sizes_or_containers_the_patch_is_unknown() {
    let patch = between(&shooter(), &sizeless());
    assert_eq!((patch.whole.number(), patch.bytes_of(PatchCause::AddedPackages)), (None, None));
}

#[test]
fn containers_of_an_earlier_cook_do_not_pass_for_an_empty_patch() {
    let [old, new] = [10, 25].map(|size| {
        let mut cook = Cook::new("");
        cook.add("/Game/A", "Texture2D", size);
        let (path, bytes) = filled(BASE, &[("A.uasset", 1, 10)]);
        cook.file(&format!("Saved/StagedBuilds/Windows/Game/Content/Paks/{path}"), bytes);
        cook.open(Mode::Auto)
    });
    let patch = between(&old, &new);
    assert_eq!((patch.whole.number(), patch.whole.cause().is_some()), (Some(0), true));
    assert_eq!(patch.uncounted, ["/Game/A"]);
}

#[test]
fn a_change_in_place_costs_its_blocks_and_an_insertion_all_that_follow() {
    let mut noise = vec![0; 3 * MIB + MIB / 2];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let packed = |first: &[u8]| pak(BASE, &[("Game/A.bin", first), ("Game/B.bin", &noise)]);
    let old = &fixture::opened(vec![packed(&[1; 100])]);
    let in_place = between(old, &fixture::opened(vec![packed(&[2; 100])]));
    assert_eq!((in_place.whole.number(), in_place.block_bytes), (Some(100), Some(MIB as u64)));
    let longer = packed(&[1; 101]);
    let pak_bytes = longer.1.len() as u64;
    let shifted = between(old, &fixture::opened(vec![longer]));
    assert_eq!((shifted.whole.number(), shifted.block_bytes), (Some(101), Some(pak_bytes)));
}

#[test]
fn cancelling_stops_both_steps() {
    let [old, new] =
        [1, 2].map(|byte| fixture::opened(vec![filled(BASE, &[("A.uasset", byte, 10)])]));
    let (patch, cancelled) =
        (Patch::of(&old, &new, &Progress::default()).unwrap(), Progress::default());
    cancelled.cancel();
    assert!(matches!(Patch::of(&old, &new, &cancelled), Err(Error::Cancelled)));
    assert!(matches!(patch.with_blocks(&old, &new, &cancelled), Err(Error::Cancelled)));
}

/// By chunk and path: the byte that a file repeats, and its length.
type Layout = BTreeMap<(usize, &'static str), (u8, usize)>;

fn random_layout(random: &mut fastrand::Rng) -> Layout {
    let paths =
        ["A.uasset", "A.uexp", "B.umap", "B.ubulk", "C.uasset", "D.ini", "E.ushaderbytecode"];
    let mut layout = Layout::from([((0, "Always.ini"), (0, 1))]);
    for path in paths {
        let content = (random.u8(..2), 10 + random.usize(..2));
        layout.extend((0..3).filter(|_| random.bool()).map(|chunk| ((chunk, path), content)));
    }
    layout
}

fn stage(layout: &Layout) -> Build {
    let chunk_pak = |chunk: usize| {
        let files = layout.iter().filter(|((own, _), _)| *own == chunk);
        let files: Vec<_> = files.map(|(&(_, path), &(byte, size))| (path, byte, size)).collect();
        filled(&format!("pakchunk{chunk}-Windows.pak"), &files)
    };
    fixture::opened((0..3).map(chunk_pak).collect())
}

#[test]
fn the_causes_add_up_to_what_each_chunk_lacks_and_a_build_needs_no_patch_to_itself() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (before, after) = (random_layout(&mut random), random_layout(&mut random));
        let lacking = after.iter().filter(|(place, content)| before.get(place) != Some(content));
        let expected: u64 = lacking.map(|(_, &(_, size))| size as u64).sum();

        let patch = between(&stage(&before), &stage(&after));
        let by_cause: u64 = PatchCause::ALL.iter().filter_map(|&cause| patch.bytes_of(cause)).sum();
        assert_eq!((patch.whole.number(), by_cause), (Some(expected), expected), "seed {seed}");
        let names: foldhash::HashSet<_> = patch.items.iter().map(|item| &item.name).collect();
        assert_eq!(names.len(), patch.items.len(), "seed {seed}");

        let same = between(&stage(&after), &stage(&after));
        assert_eq!((same.whole.number(), same.block_bytes), (Some(0), Some(0)), "seed {seed}");
        assert!(
            same.items.is_empty() && same.whole.cause().is_none(),
            "seed {seed}: {:?}",
            same.caveats
        );
    }
}

#[test]
fn a_changed_program_counts_whole_and_an_unchanged_movie_not_at_all() {
    let old = fixture::game::game(1, 0, fixture::game::Layout::StagedPaks);
    let mut new = old.clone();
    new.iter_mut().find(|(path, _)| path.ends_with("Game.exe")).unwrap().1[900] ^= 1;
    let patch = between(&fixture::opened(old), &fixture::opened(new));
    assert_eq!(items(&patch), [("Game/Binaries/Win64/Game.exe", PatchCause::LooseFiles, 1000)]);
    assert_eq!((patch.whole.exact(), patch.block_bytes), (Some(1000), Some(1000)));
}
