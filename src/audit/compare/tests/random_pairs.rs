//! What holds for the comparison of any two builds, tried on random ones.

use std::collections::BTreeSet;

use crate::audit::*;
use crate::fixture::builds::*;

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
        let (diff, patch_bytes) = super::priced(&random_build(seed), &random_build(seed + SEEDS));
        for subtotals in [&diff.classes, &diff.folders] {
            let growth = subtotals.iter().filter_map(|subtotal| subtotal.bytes_delta).sum();
            let patch = subtotals.iter().filter_map(|subtotal| subtotal.patch_bytes).sum();
            assert_eq!(
                (diff.disk_bytes_delta, patch_bytes),
                (Some(growth), Some(patch)),
                "seed {seed}"
            );
        }
    }
}
