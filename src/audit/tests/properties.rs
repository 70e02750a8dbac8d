//! What holds for any build, tried on random ones.

use std::collections::BTreeSet;

use super::*;
use crate::format::registry::write::{EdgeDraft, NodeDraft};

const SEEDS: u64 = 60;

fn name(number: usize) -> String {
    let folder = ["/Game/Maps", "/Game/Art/Rocks", "/Game/Audio", "/Engine/Basic"][number % 4];
    format!("{folder}/P{number}")
}

/// Up to 24 packages of one set of names, so that any two builds have some in common.
fn random_build(seed: u64) -> Build {
    let (mut random, mut cook) = (fastrand::Rng::with_seed(seed), Cook::new(""));
    let numbers: Vec<usize> = (0..24).filter(|&number| number == 0 || random.u8(..4) > 0).collect();
    for &number in &numbers {
        let class = ["World", "Texture2D", "SoundWave", "Material"][number % 4];
        // Few sizes, so that some packages keep theirs. A negative one is that of an uncooked package.
        let size = [-1, 0, 700, 700, 700, 5_000_000_000][random.usize(..6)];
        let chunks: &[i32] = [&[0][..], &[0], &[1], &[1, 2]][random.usize(..4)];
        cook.add(&name(number), class, if number == 0 { 10 } else { size }).chunks(chunks);
    }
    let mut pick = || numbers[random.usize(..numbers.len())];
    let pairs: BTreeSet<_> = (0..30).map(|_| (pick(), pick())).collect();
    for (from, to) in pairs.into_iter().filter(|(from, to)| from != to) {
        let flags = [HARD, HARD, SOFT, EDITOR_ONLY][random.usize(..4)];
        let [from, to] = [from, to].map(|number| NodeDraft::Package(name(number)));
        cook.draft.edges.push(EdgeDraft { from, to, flags });
    }
    cook.open(Mode::Auto)
}

fn cooked_bytes(build: &Build) -> u64 {
    build.registry().packages().filter_map(|package| build.registry().size(package)).sum()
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
fn a_diff_reversed_is_its_mirror_image() {
    let forward = |all: &[Difference]| -> BTreeSet<_> {
        let sides = |it: &Difference| {
            (it.package.clone(), it.old_bytes, it.new_bytes, it.old_chunks.clone())
        };
        all.iter().map(sides).collect()
    };
    let backward = |all: &[Difference]| -> BTreeSet<_> {
        let sides = |it: &Difference| {
            (it.package.clone(), it.new_bytes, it.old_bytes, it.new_chunks.clone())
        };
        all.iter().map(sides).collect()
    };
    let mut with_every_kind = 0;
    for seed in 0..SEEDS {
        let [old, new] = [seed, seed + SEEDS].map(random_build);
        let (there, back) = (Diff::of(&old, &new), Diff::of(&new, &old));
        let pairs = [
            (&there.added, &back.removed),
            (&there.removed, &back.added),
            (&there.changed, &back.changed),
            (&there.moved, &back.moved),
        ];
        for (one, other) in pairs {
            assert_eq!(forward(one), backward(other), "seed {seed}");
        }
        let growth = cooked_bytes(&new).cast_signed() - cooked_bytes(&old).cast_signed();
        assert_eq!([there.disk_bytes_delta, back.disk_bytes_delta], [Some(growth), Some(-growth)]);
        with_every_kind += u64::from(pairs.iter().all(|(one, _)| !one.is_empty()));
    }
    assert!(with_every_kind > SEEDS / 2);
}

#[test]
fn the_subtotals_of_a_diff_add_up_to_its_growth_and_its_patch() {
    for seed in 0..SEEDS {
        let diff = Diff::of(&random_build(seed), &random_build(seed + SEEDS));
        for subtotals in [&diff.classes, &diff.folders] {
            let growth = subtotals.iter().filter_map(|subtotal| subtotal.bytes_delta).sum();
            let patch = subtotals.iter().filter_map(|subtotal| subtotal.patch_bytes).sum();
            assert_eq!(
                (diff.disk_bytes_delta, diff.patch_bytes),
                (Some(growth), Some(patch)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn every_grouping_holds_each_row_once_and_adds_up_to_the_build() {
    for seed in 0..SEEDS {
        let build = random_build(seed);
        let table = Table::new(&build, &Query::new([Source::All])).unwrap();
        for by in GroupBy::ALL {
            let groups = group(&build, table.rows(), by);
            let rows: Vec<Node> = groups.iter().flat_map(|group| group.rows.clone()).collect();
            assert_eq!(rows.len(), table.rows().len(), "seed {seed}, {by:?}");
            assert!(table.rows().iter().all(|row| rows.contains(row)), "seed {seed}, {by:?}");
            let bytes: u64 = groups.iter().filter_map(|group| group.total.bytes).sum();
            assert_eq!(bytes, cooked_bytes(&build), "seed {seed}, {by:?}");
        }
    }
}
