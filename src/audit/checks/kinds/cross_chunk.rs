//! Hard references into a chunk that may not be installed.
//!
//! Finding `cross_chunk`: A hard reference to a package that is in neither the referencer's chunk nor an ancestor
//! of it. At stake: The package.

use std::collections::BTreeMap;

use crate::Build;
use crate::audit::checks::cases::named;
use crate::audit::checks::{Check, Evidence, Finder, needs};
use crate::audit::links::places::Edge;
use crate::audit::short_name;
use crate::audit::table::group::chunk_name;
use crate::manage::Management;
use crate::registry::PackageId;

pub(crate) const ADVICE: &str = "Make the reference soft, move the package to the referencer's chunk, or make its chunk a parent of that one.";

pub(super) static CHECK: Check = Check {
    needs: &[needs::graph],
    wants: &[needs::chunks],
    finder: Some(Finder {
        key: "cross_chunk",
        title: "Needed from a chunk that may not be installed",
        advice: ADVICE,
        find: |build| {
            crossing(build, build.management()).into_iter().map(|one| one.evidence).collect()
        },
        cases_overlap: false,
    }),
    ..Check::EMPTY
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Crossing {
    pub evidence: Evidence,
    /// The reference from the package that the evidence names.
    pub edge: Edge,
}

/// The packages that are loaded from a chunk which may not be installed, as `management` has the
/// chunks. A chunk can count on itself and its ancestors, of which chunk 0 is always one.
pub(crate) fn crossing(build: &Build, management: &Management) -> Vec<Crossing> {
    let registry = build.registry();
    let parents = &management.settings().chunk_parents;
    let sees = |chunk: i32, holders: &[i32]| {
        let line = std::iter::successors(Some(chunk), |child| parents.get(child).copied())
            .take(parents.len() + 1);
        line.chain([0]).any(|installed| holders.contains(&installed))
    };
    let mut needed: BTreeMap<PackageId, (i32, Vec<PackageId>)> = BTreeMap::new();
    for from in build.registry().cooked_packages().filter(|_| management.chunk_totals().len() > 1) {
        for to in registry.imports(from).filter(|&to| !management.chunks(to).is_empty()) {
            if let Some(&chunk) =
                management.chunks(from).iter().find(|&&chunk| !sees(chunk, management.chunks(to)))
            {
                let (first, referencers) = needed.entry(to).or_insert((chunk, Vec::new()));
                referencers.extend((*first == chunk).then_some(from));
            }
        }
    }
    let evidence = |(package, (chunk, from)): (PackageId, (i32, Vec<PackageId>))| {
        let note = format!(
            "in {}, but loaded by {} in chunk {chunk}",
            chunk_name(management.chunks(package)).to_lowercase(),
            named(build, &from)
        );
        let first = from.into_iter().min_by_key(|&from| short_name(build, from))?;
        Some(Crossing {
            evidence: Evidence { package, bytes: registry.size(package), note },
            edge: (first, package),
        })
    };
    needed.into_iter().filter_map(evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::checks::tests::found;
    use crate::fixture::{self, *};

    #[test]
    fn only_a_hard_reference_needs_the_other_chunk() {
        let mut cook = fixture::shooter();
        cook.edges("Arena", HARD, "T_Water T_Logo").edges("Menu", SOFT, "SM_Wall");
        assert_eq!(
            found(&cook, &CHECK),
            ["T_Water 200: in chunk 2, but loaded by Arena in chunk 1"]
        );
    }
}
