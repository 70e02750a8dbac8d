//! Findings about where packages are stored.

use std::collections::BTreeMap;

use super::{Evidence, cooked, named};
use crate::Build;
use crate::audit::totals::group::chunk_name;
use crate::manage::Management;
use crate::registry::PackageId;

pub(super) fn duplicated(build: &Build) -> Vec<Evidence> {
    let evidence = |package: PackageId| {
        let chunks = Some(build.management().chunks(package)).filter(|chunks| chunks.len() > 1)?;
        let bytes =
            build.registry().size(package).map(|size| size.saturating_mul(chunks.len() as u64 - 1));
        Some(Evidence {
            package,
            bytes,
            note: format!("{} copies: {}", chunks.len(), chunk_name(chunks).to_lowercase()),
        })
    };
    cooked(build).filter_map(evidence).collect()
}

/// The packages that are loaded from a chunk which may not be installed, as `management` has the
/// chunks. A chunk can count on itself and its ancestors, of which chunk 0 is always one.
pub(in crate::audit) fn crossing(build: &Build, management: &Management) -> Vec<Evidence> {
    let registry = build.registry();
    let parents = &management.settings().chunk_parents;
    let sees = |chunk: i32, holders: &[i32]| {
        let line = std::iter::successors(Some(chunk), |child| parents.get(child).copied())
            .take(parents.len() + 1);
        line.chain([0]).any(|installed| holders.contains(&installed))
    };
    let mut needed: BTreeMap<PackageId, (i32, Vec<PackageId>)> = BTreeMap::new();
    for from in cooked(build).filter(|_| management.chunk_totals().len() > 1) {
        for to in registry.imports(from).filter(|&to| !management.chunks(to).is_empty()) {
            if let Some(&chunk) =
                management.chunks(from).iter().find(|&&chunk| !sees(chunk, management.chunks(to)))
            {
                let (first, referencers) = needed.entry(to).or_insert((chunk, Vec::new()));
                referencers.extend((*first == chunk).then_some(from));
            }
        }
    }
    let evidence = |(package, (chunk, from)): (PackageId, (i32, Vec<PackageId>))| Evidence {
        package,
        bytes: registry.size(package),
        note: format!(
            "in {}, but loaded by {} in chunk {chunk}",
            chunk_name(management.chunks(package)).to_lowercase(),
            named(build, &from)
        ),
    };
    needed.into_iter().map(evidence).collect()
}
