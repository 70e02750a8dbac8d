//! What a what-if changes, measured against management as computed without it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::audit::Amount;
use crate::audit::checks::kinds::cross_chunk;
use crate::audit::checks::kinds::cross_chunk::Crossing;
use crate::audit::links::places::Places;
use crate::manage::{CookTarget, Management, Source};
use crate::registry::{PackageId, Registry, Total};
use crate::{Build, Error, Progress, Result};

/// How many of the new references across chunks get their places.
const MAX_PLACED: usize = 20;

/// A figure without the what-if, and with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Change<T> {
    /// As computed from the project.
    pub before: T,
    /// With the what-if. Without one, the same.
    pub after: T,
}

/// A package whose chunks change. An empty list means that it is not cooked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// Which one.
    pub package: PackageId,
    /// Its chunks without the what-if.
    pub before: Vec<i32>,
    /// Its chunks with it.
    pub after: Vec<i32>,
}

/// How closely management as computed from the project matches what the cooker recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Agreement {
    /// Recorded edges from primary assets to packages.
    pub recorded_edges: usize,
    /// Those of them that were not computed.
    pub missing_edges: usize,
    /// Computed edges that were not recorded.
    pub extra_edges: usize,
    /// Packages with recorded chunks.
    pub packages: usize,
    /// Those of them for which other chunks are predicted.
    pub packages_in_other_chunks: usize,
}

/// The chunks and cooks of a build, before and after its what-if.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// What each chunk holds, by id.
    pub chunks: BTreeMap<i32, Change<Amount>>,
    /// The packages in more than one chunk, and the bytes of all copies but the first.
    pub duplicated: Change<Amount>,
    /// The packages that a hard reference loads from a chunk which may not be installed.
    pub cross_chunk: Change<Amount>,
    /// Those of them that the what-if adds, the largest first.
    pub(crate) new_cross_chunk: Vec<Crossing>,
    /// For the first of those.
    pub(crate) places: Places,
    /// What a development cook would include.
    pub development: Change<Amount>,
    /// What a production cook would include.
    pub production: Change<Amount>,
    /// The largest first.
    pub moved: Vec<Moved>,
    /// `None` if there is no record of a cook to compare with.
    pub agreement: Option<Agreement>,
}

impl Effect {
    /// Computes the baseline if that has not been done. Fails for a build without references.
    pub fn of(build: &Build, progress: &Progress) -> Result<Self> {
        let (registry, management) = (build.registry(), build.management());
        if management.source() == Source::Unavailable {
            return Err(Error::refused(
                &build.info().path,
                "it has no references, so its rules cannot be worked out; open a development registry",
            ));
        }
        let before = management.baseline(progress)?;
        let after = if management.what_if().is_some() { management } else { before };
        let amount = |total: Total| Amount {
            packages: total.count,
            bytes: registry.has_sizes().then(|| total.bytes.unwrap_or(0)),
        };
        let change = |measure: &dyn Fn(&Management) -> Total| Change {
            before: amount(measure(before)),
            after: amount(measure(after)),
        };
        let cook = |target| {
            change(&|management| {
                registry
                    .packages()
                    .filter(|&package| management.would_cook(package, target) == Some(true))
                    .map(|package| registry.size(package))
                    .collect()
            })
        };
        let duplicated = |management: &Management| {
            let copies = registry
                .packages()
                .map(|package| (package, management.chunks(package).len() as u64))
                .filter(|&(_, copies)| copies > 1);
            copies
                .map(|(package, copies)| {
                    registry.size(package).map(|size| size.saturating_mul(copies - 1))
                })
                .collect()
        };
        let ids = before.chunk_totals().keys().chain(after.chunk_totals().keys());

        let has_moved = |&package: &PackageId| before.chunks(package) != after.chunks(package);
        let mut moved: Vec<PackageId> = registry.packages().filter(has_moved).collect();
        registry.sort_by_path(&mut moved);
        moved.sort_by_key(|&package| Reverse(registry.size(package)));
        let crossing_before = cross_chunk::crossing(build, before);
        let mut crossing = match management.what_if() {
            Some(_) => cross_chunk::crossing(build, after),
            None => crossing_before.clone(),
        };
        let amount_of =
            |all: &[Crossing]| amount(all.iter().map(|one| one.evidence.bytes).collect());
        let cross_chunk =
            Change { before: amount_of(&crossing_before), after: amount_of(&crossing) };
        let known: foldhash::HashSet<PackageId> =
            crossing_before.iter().map(|one| one.evidence.package).collect();
        crossing.retain(|one| !known.contains(&one.evidence.package));
        crossing.sort_by_key(|one| Reverse(one.evidence.bytes));
        Ok(Self {
            cross_chunk,
            places: Places::read(
                build,
                crossing.iter().take(MAX_PLACED).map(|one| one.edge),
                progress,
            )?,
            new_cross_chunk: crossing,
            chunks: ids
                .map(|&chunk| {
                    (
                        chunk,
                        change(&|management| {
                            management.chunk_totals().get(&chunk).copied().unwrap_or_default()
                        }),
                    )
                })
                .collect(),
            duplicated: change(&duplicated),
            development: cook(CookTarget::Development),
            production: cook(CookTarget::Production),
            moved: moved
                .into_iter()
                .map(|package| Moved {
                    package,
                    before: before.chunks(package).to_vec(),
                    after: after.chunks(package).to_vec(),
                })
                .collect(),
            agreement: Agreement::of(registry, before),
        })
    }
}

impl Agreement {
    fn of(registry: &Registry, computed: &Management) -> Option<Self> {
        // Ids that only computing adds come after the registry's own, so the two graphs line up.
        let (recorded, edges) = (&registry.graph.recorded.listed.forward, &computed.graph);
        let shared = recorded
            .iter()
            .filter(|&(manager, package, _)| edges.flags(manager, package).is_some())
            .count();
        let placed = || {
            registry.packages().filter(|&package| {
                registry.is_cooked(package) && !registry.chunks(package).is_empty()
            })
        };
        (registry.reference_origin() == Some(crate::registry::Origin::Recorded)).then(|| Self {
            recorded_edges: recorded.edge_count(),
            missing_edges: recorded.edge_count() - shared,
            extra_edges: edges.package_edge_count() - shared,
            packages: placed().count(),
            packages_in_other_chunks: placed()
                .filter(|&package| registry.chunks(package) != computed.chunks(package))
                .count(),
        })
    }

    /// Whether every edge and every chunk is the cooker's.
    pub fn is_complete(&self) -> bool {
        self.missing_edges + self.extra_edges + self.packages_in_other_chunks == 0
    }
}
