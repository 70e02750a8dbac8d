//! What loading a package brings into memory: its own bytes, and those of its hard dependencies.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::components::Components;
use super::{PackageId, Registry, edge};

const NOT_COMPUTED: u64 = u64::MAX;
/// How many packages are walked at once: one for each bit of a mask.
const BATCH: usize = u64::BITS as usize;

impl Registry {
    /// Whether a game could load it. The cooker drops a redirector, and points past it instead.
    pub(crate) fn is_loadable(&self, package: PackageId) -> bool {
        self.size(package).is_some()
            || self
                .main_asset(package)
                .is_some_and(|asset| self.is_cooked(package) || asset.class() == "ObjectRedirector")
    }

    /// The packages that a game loads together with this one.
    pub(crate) fn imports(&self, package: PackageId) -> impl Iterator<Item = PackageId> {
        let edges = self.graph.references.forward.edges(package.0);
        edges.filter(|(_, flags)| flags & edge::HARD_IN_GAME != 0).map(|(to, _)| PackageId(to))
    }
}

/// Each sum is worked out when it is first asked for, and kept.
#[derive(Debug)]
pub(crate) struct LoadSizes {
    registry: Arc<Registry>,
    /// By package, or empty: its bytes without bulk data, where its files are known.
    without_bulk: Vec<Option<u64>>,
    sums: OnceLock<Vec<AtomicU64>>,
    /// With the bytes of each component.
    components: OnceLock<(Components, Vec<u64>)>,
}

impl LoadSizes {
    pub fn new(registry: Arc<Registry>, without_bulk: Vec<Option<u64>>) -> Self {
        Self { registry, without_bulk, sums: OnceLock::new(), components: OnceLock::new() }
    }

    pub fn own(&self, package: PackageId) -> Option<u64> {
        let size = self.registry.size(package)?;
        Some(self.without_bulk.get(package.index()).copied().flatten().unwrap_or(size))
    }

    fn sum(&self, package: PackageId) -> &AtomicU64 {
        let blank =
            || (0..self.registry.package_limit()).map(|_| AtomicU64::new(NOT_COMPUTED)).collect();
        &self.sums.get_or_init(blank)[package.index()]
    }

    /// Whether [`Self::total`] would answer at once.
    pub fn is_ready(&self, package: PackageId) -> bool {
        !self.is_known(package) || self.sum(package).load(Relaxed) != NOT_COMPUTED
    }

    fn is_known(&self, package: PackageId) -> bool {
        self.registry.has_graph() && self.own(package).is_some()
    }

    pub fn total(&self, package: PackageId) -> Option<u64> {
        if !self.is_ready(package) {
            self.keep(package, self.walk(package));
        }
        self.is_known(package).then(|| self.sum(package).load(Relaxed))
    }

    fn keep(&self, package: PackageId, sum: u64) {
        self.sum(package).store(sum.min(NOT_COMPUTED - 1), Relaxed);
    }

    fn loaded_with(&self, package: PackageId) -> impl Iterator<Item = PackageId> {
        self.registry.imports(package).filter(|&import| self.registry.is_loadable(import))
    }

    fn walk(&self, start: PackageId) -> u64 {
        let (mut seen, mut pending, mut sum) =
            (vec![false; self.registry.package_limit()], vec![start], 0_u64);
        while let Some(package) = pending.pop() {
            if !std::mem::replace(&mut seen[package.index()], true) {
                sum = sum.saturating_add(self.own(package).unwrap_or(0));
                pending.extend(self.loaded_with(package));
            }
        }
        sum
    }

    /// Works out many sums, far faster than one by one.
    pub fn prepare(&self, packages: impl Iterator<Item = PackageId>) {
        let mut uncomputed: Vec<PackageId> =
            packages.filter(|&package| !self.is_ready(package)).collect();
        if uncomputed.len() <= BATCH {
            return uncomputed.into_par_iter().for_each(|package| _ = self.total(package));
        }
        let (components, bytes) = self.components.get_or_init(|| {
            let targets = |package| self.loaded_with(PackageId(package)).map(|import| import.0);
            let components = Components::new(self.registry.package_limit(), targets);
            let mut bytes = vec![0_u64; components.count];
            for (package, &component) in (0..).map(PackageId).zip(&components.of) {
                bytes[component as usize] =
                    bytes[component as usize].saturating_add(self.own(package).unwrap_or(0));
            }
            (components, bytes)
        });
        // Neighbours in this order share most of what they reach.
        uncomputed.sort_unstable_by_key(|package| components.of[package.index()]);
        let share =
            uncomputed.len().div_ceil(8 * rayon::current_num_threads()).next_multiple_of(BATCH);
        uncomputed.par_chunks(share).for_each(|share| {
            let mut masks = vec![0; components.count];
            for batch in share.chunks(BATCH) {
                let starts = batch.iter().map(|package| components.of[package.index()] as usize);
                let sums = sums_below(components, bytes, starts, &mut masks);
                batch.iter().zip(sums).for_each(|(&package, sum)| self.keep(package, sum));
            }
        });
    }
}

/// Sums the bytes reachable from each start, by propagating one bit per start along the edges.
/// `masks` must be all 0, and is all 0 again on return.
fn sums_below(
    components: &Components,
    bytes: &[u64],
    starts: impl Iterator<Item = usize>,
    masks: &mut [u64],
) -> [u64; BATCH] {
    let mut reached = vec![0_u64; masks.len().div_ceil(BATCH)];
    for (bit, start) in starts.enumerate() {
        masks[start] |= 1 << bit;
        reached[start / BATCH] |= 1 << (start % BATCH);
    }
    // For each byte of a mask, the sum under each of its values: 8 additions in place of 64.
    let mut by_value = [[0_u64; 256]; 8];
    for word in (0..reached.len()).rev() {
        while let Some(bit) = reached[word].checked_ilog2() {
            reached[word] ^= 1 << bit;
            let component = word * BATCH + bit as usize;
            let mask = std::mem::take(&mut masks[component]);
            for (sums, value) in by_value.iter_mut().zip(mask.to_le_bytes()) {
                sums[usize::from(value)] =
                    sums[usize::from(value)].saturating_add(bytes[component]);
            }
            for to in components.edges.targets(component as u32).iter().map(|&to| to as usize) {
                masks[to] |= mask;
                reached[to / BATCH] |= 1 << (to % BATCH);
            }
        }
    }
    std::array::from_fn(|bit| {
        let values = (0..256).filter(|value| value >> (bit % 8) & 1 == 1);
        values.map(|value| by_value[bit / 8][value]).fold(0, u64::saturating_add)
    })
}
