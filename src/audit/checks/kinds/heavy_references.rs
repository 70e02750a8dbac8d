//! Hard references that each keep much in the build.

use std::cmp::Reverse;

use crate::Build;
use crate::audit::checks::{Check, Evidence, Finder, needs};
use crate::audit::links::why::kind_of;
use crate::audit::{ReferenceKind, short_name};
use crate::name::PackageName;
use crate::registry::PackageId;

pub(super) static CHECK: Check = Check {
    needs: &[needs::graph, needs::sizes],
    finder: Some(Finder {
        key: "heavy_references",
        title: "Hard references that drag in the most",
        advice: "Check that each is meant. Removing it saves these bytes on disk; making it soft keeps them out of memory until needed.",
        find,
        lists_references: true,
    }),
    ..Check::EMPTY
};

/// A reference is heavy from this many bytes, and from this part of the build.
const MIN_HEAVY_BYTES: (u64, u64) = (1 << 20, 20);
const MAX_HEAVY_REFERENCES: usize = 10;

fn find(build: &Build) -> Vec<Evidence> {
    let registry = build.registry();
    let Some(total) = registry.total_size(registry.packages()) else {
        return Vec::new();
    };
    let (retention, least) = (build.retention(), MIN_HEAVY_BYTES.0.max(total / MIN_HEAVY_BYTES.1));
    let is_heavy = |&package: &PackageId| {
        let name = registry.name(package);
        let is_part_of_map = PackageName(&name).is_generated() || name.ends_with("_BuiltData");
        let is_hard = |owner| {
            !build.is_engine_content(owner)
                && kind_of(registry, owner, package) == ReferenceKind::Hard
        };
        !is_part_of_map
            && retention
                .owner(package)
                .is_some_and(|owner| is_hard(owner) && registry.needed_by(package).eq([owner]))
    };
    let mut heavy: Vec<PackageId> = build
        .registry()
        .cooked_packages()
        .filter(|&package| retention.bytes(package) >= least)
        .filter(is_heavy)
        .collect();
    // A chain's first reference is the one that a person made. The rest are what that asset is made of.
    let all: foldhash::HashSet<PackageId> = heavy.iter().copied().collect();
    let mut is_below = vec![false; registry.packages().len()];
    for &package in &retention.order {
        is_below[package.index()] = retention
            .owner(package)
            .is_some_and(|owner| is_below[owner.index()] || all.contains(&owner));
    }
    heavy.retain(|package| !is_below[package.index()]);
    heavy.sort_by_key(|&package| Reverse(retention.bytes(package)));
    let evidence = |package: PackageId| {
        let note = format!("only {} refers to it", short_name(build, retention.owner(package)?));
        Some(Evidence { package, bytes: Some(retention.bytes(package)), note })
    };
    heavy.into_iter().take(MAX_HEAVY_REFERENCES).filter_map(evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::checks::tests::found;
    use crate::fixture::{self, *};

    const MB: i64 = 1024 * KB;

    #[test]
    fn a_heavy_chain_is_named_once_by_its_first_reference() {
        let mut cook = fixture::shooter();
        cook.add("/Game/BP_Boss", "Blueprint", KB).add("/Game/SK_Boss", "SkeletalMesh", 8 * MB);
        cook.add("/Game/Intro", "SoundWave", 8 * MB).edges("BP_Boss", HARD, "SK_Boss");
        cook.edges("Menu", HARD, "BP_Boss").edges("Menu", SOFT, "Intro");
        assert_eq!(found(&cook, &CHECK), ["BP_Boss 8193: only Menu refers to it"]);
    }
}
