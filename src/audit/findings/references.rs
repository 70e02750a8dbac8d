//! Findings about references.

use std::cmp::Reverse;

use super::{Evidence, cooked, is_engines, named, short_name};
use crate::Build;
use crate::audit::{Node, ReferenceKind, links::why::kind_of};
use crate::name::PackageName;
use crate::registry::PackageId;

/// A reference is heavy from this many bytes, and from this part of the build.
const MIN_HEAVY_BYTES: (u64, u64) = (1 << 20, 20);
const MAX_HEAVY_REFERENCES: usize = 10;

/// Only a whole game's cook tells: DLC leaves the game's packages out, and older registries do not
/// mark the references that only the editor has.
pub(super) fn not_cooked(build: &Build) -> Vec<Evidence> {
    let registry = build.registry();
    if super::not_checked::about_references(build).is_some() {
        return Vec::new();
    }
    let evidence = |package: PackageId| {
        let name = registry.name(package);
        let is_excused = PackageName(&name).is_native()
            || PackageName(&name).is_under("/Temp")
            || name.contains("/__External")
            || is_engines(build, package);
        let candidates =
            registry.needed_by(package).filter(|&from| !is_excused && !is_engines(build, from));
        // A label lists editor-only assets on purpose.
        let from: Vec<PackageId> = candidates
            .filter(|&from| Node::Package(from).class(build) != Some("PrimaryAssetLabel"))
            .collect();
        let is_hard =
            from.iter().any(|&from| kind_of(registry, from, package) == ReferenceKind::Hard);
        let note = || {
            format!(
                "{} reference from {}",
                if is_hard { "hard" } else { "soft" },
                named(build, &from)
            )
        };
        (!from.is_empty()).then(|| Evidence { package, bytes: None, note: note() })
    };
    (0..registry.package_limit() as u32)
        .map(PackageId)
        .filter(|&package| !registry.is_loadable(package))
        .filter_map(evidence)
        .collect()
}

/// References that alone keep much in the build.
pub(super) fn heavy(build: &Build) -> Vec<Evidence> {
    let registry = build.registry();
    let Some(total) = registry.total_size(registry.packages()).filter(|_| registry.has_graph())
    else {
        return Vec::new();
    };
    let (retention, least) = (build.retention(), MIN_HEAVY_BYTES.0.max(total / MIN_HEAVY_BYTES.1));
    let is_heavy = |&package: &PackageId| {
        let name = registry.name(package);
        let is_part_of_map = PackageName(&name).is_generated() || name.ends_with("_BuiltData");
        let is_hard = |owner| {
            !is_engines(build, owner) && kind_of(registry, owner, package) == ReferenceKind::Hard
        };
        !is_part_of_map
            && retention
                .owner(package)
                .is_some_and(|owner| is_hard(owner) && registry.needed_by(package).eq([owner]))
    };
    let mut heavy: Vec<PackageId> = cooked(build)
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
