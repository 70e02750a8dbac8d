//! What loading a package brings into memory: its own bytes, and those of its hard dependencies.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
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

/// By package: what its cooked header imports, where that is not what the registry says.
pub(crate) type CookedImports = foldhash::HashMap<PackageId, Vec<PackageId>>;

/// Each sum is worked out when it is first asked for, and kept.
#[derive(Debug)]
pub(crate) struct LoadSizes {
    registry: Arc<Registry>,
    /// By package, or empty: its bytes without bulk data, where its files are known.
    without_bulk: Vec<Option<u64>>,
    cooked_imports: Arc<CookedImports>,
    sums: OnceLock<Vec<AtomicU64>>,
    /// Shared with the sums of other sizes over the same graph.
    components: Arc<OnceLock<Components>>,
    /// By package. A walk asks this for every reference, and a compact table stays in the cache.
    loadable: Arc<OnceLock<Vec<bool>>>,

    component_bytes: OnceLock<Vec<u64>>,
}

impl LoadSizes {
    pub fn new(registry: Arc<Registry>, without_bulk: Vec<Option<u64>>) -> Self {
        let (sums, component_bytes) = Default::default();
        let (cooked_imports, components, loadable) = Default::default();
        Self { registry, without_bulk, cooked_imports, sums, components, loadable, component_bytes }
    }

    /// One without sizes of its own, which follows cooked headers.
    pub fn following(registry: Arc<Registry>, cooked_imports: Arc<CookedImports>) -> Self {
        Self { cooked_imports, ..Self::new(registry, Vec::new()) }
    }

    /// One without sizes of its own, in which these references load nothing.
    pub fn without(&self, soft: &[(PackageId, PackageId)]) -> Self {
        let mut imports = CookedImports::clone(&self.cooked_imports);
        for &(from, to) in soft {
            imports
                .entry(from)
                .or_insert_with(|| self.loaded_with(from).collect())
                .retain(|&import| import != to);
        }
        Self::following(self.registry.clone(), Arc::new(imports))
    }

    pub fn package_limit(&self) -> usize {
        self.registry.package_limit()
    }

    /// The sums of other sizes, one for each package, over the same references.
    pub fn of_sizes(&self, sizes: impl Iterator<Item = u64>) -> Self {
        let fresh = Self::new(self.registry.clone(), sizes.map(Some).collect());
        Self {
            components: self.components.clone(),
            loadable: self.loadable.clone(),
            cooked_imports: self.cooked_imports.clone(),
            ..fresh
        }
    }

    /// `None` unless a listing of its files has told its bulk data from the rest.
    pub fn without_bulk(&self, package: PackageId) -> Option<u64> {
        self.without_bulk.get(package.index()).copied().flatten()
    }

    /// The same by package, or empty.
    pub fn all_without_bulk(&self) -> &[Option<u64>] {
        &self.without_bulk
    }

    /// What it adds to a load, without what it imports.
    pub fn of_package(&self, package: PackageId) -> Option<u64> {
        let size = self.registry.size(package)?;
        Some(self.without_bulk(package).unwrap_or(size))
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
        self.registry.has_graph() && self.of_package(package).is_some()
    }

    pub fn total(&self, package: PackageId) -> Option<u64> {
        if !self.is_ready(package) {
            self.walk(package);
        }
        self.is_known(package).then(|| self.sum(package).load(Relaxed))
    }

    fn keep(&self, package: PackageId, sum: u64) {
        self.sum(package).store(sum.min(NOT_COMPUTED - 1), Relaxed);
    }

    /// The packages that a game loads because this one refers to them.
    pub fn loaded_with(&self, package: PackageId) -> impl Iterator<Item = PackageId> {
        let cooked = self.cooked_imports.get(&package);
        let listed =
            self.registry.imports(package).take(if cooked.is_some() { 0 } else { usize::MAX });
        let all = listed.chain(cooked.into_iter().flatten().copied());
        let loadable = self.loadable.get_or_init(|| {
            (0..self.package_limit() as u32)
                .map(|package| self.registry.is_loadable(PackageId(package)))
                .collect()
        });
        all.filter(|import| loadable[import.index()])
    }

    /// These packages and all that load with them, each once.
    pub fn closure(&self, starts: &[PackageId]) -> Vec<PackageId> {
        let (mut seen, mut pending) = (vec![false; self.registry.package_limit()], starts.to_vec());
        let mut found = Vec::new();
        while let Some(package) = pending.pop() {
            if !std::mem::replace(&mut seen[package.index()], true) {
                found.push(package);
                pending.extend(self.loaded_with(package).filter(|import| !seen[import.index()]));
            }
        }
        found
    }

    /// Works out one sum, and returns how many packages that took.
    fn walk(&self, start: PackageId) -> usize {
        let closure = self.closure(&[start]);
        self.keep(
            start,
            closure
                .iter()
                .filter_map(|&package| self.of_package(package))
                .fold(0, u64::saturating_add),
        );
        closure.len()
    }

    fn components(&self) -> &Components {
        self.components.get_or_init(|| {
            let targets = |package| self.loaded_with(PackageId(package)).map(|import| import.0);
            Components::new(self.registry.package_limit(), targets)
        })
    }

    /// Gives each package that has no mark the mark of one that loads with it, if any has one.
    pub fn spread<T: Copy>(&self, marks: &mut [Option<T>]) {
        if marks.iter().all(Option::is_none) {
            return;
        }
        let components = self.components();
        let mut reached = vec![None; components.count];
        for (&mark, &component) in marks.iter().zip(&components.of) {
            reached[component as usize] = reached[component as usize].or(mark);
        }
        for component in 0..components.count {
            let mut below = components.edges.targets(component as u32).iter();
            reached[component] =
                reached[component].or_else(|| below.find_map(|&to| reached[to as usize]));
        }
        for (mark, &component) in marks.iter_mut().zip(&components.of) {
            *mark = mark.or(reached[component as usize]);
        }
    }

    /// For each of some packages: the `count` largest of all that load with it, the largest first.
    pub fn largest(&self, packages: &[PackageId], count: usize) -> Vec<Vec<PackageId>> {
        let components = self.components();
        let mut lists = vec![Vec::new(); components.count];
        let admit = |list: &mut Vec<_>, key| {
            if let Err(at) = list.binary_search(&key)
                && at < count
            {
                list.truncate(count - 1);
                list.insert(at, key);
            }
        };
        for (package, &component) in (0..).map(PackageId).zip(&components.of) {
            self.of_package(package).inspect(|&size| {
                admit(&mut lists[component as usize], (std::cmp::Reverse(size), package))
            });
        }
        for component in 0..components.count {
            let (below, rest) = lists.split_at_mut(component);
            let keys = components
                .edges
                .targets(component as u32)
                .iter()
                .flat_map(|&to| &below[to as usize]);
            keys.for_each(|&key| admit(&mut rest[0], key));
        }
        packages
            .iter()
            .map(|package| {
                lists[components.of[package.index()] as usize].iter().map(|key| key.1).collect()
            })
            .collect()
    }

    /// Works out many sums, far faster than one by one.
    pub fn prepare(&self, packages: impl Iterator<Item = PackageId>) {
        let mut uncomputed: Vec<PackageId> =
            packages.filter(|&package| !self.is_ready(package)).collect();
        // Finding the cycles takes a few passes over all packages, so walks come first until they have taken one.
        let mut steps_left = if self.components.get().is_none() && uncomputed.len() <= BATCH {
            self.package_limit()
        } else {
            0
        };
        while (steps_left > 0 || uncomputed.len() == 1)
            && let Some(package) = uncomputed.pop()
        {
            steps_left = steps_left.saturating_sub(self.walk(package));
        }
        if uncomputed.is_empty() {
            return;
        }
        let components = self.components();
        let bytes = self.component_bytes.get_or_init(|| {
            let mut bytes = vec![0_u64; components.count];
            for (package, &component) in (0..).map(PackageId).zip(&components.of) {
                bytes[component as usize] =
                    bytes[component as usize].saturating_add(self.of_package(package).unwrap_or(0));
            }
            bytes
        });
        // Neighbours in this order share most of what they reach, and those in one cycle share all.
        let component = |package: &PackageId| components.of[package.index()] as usize;
        uncomputed.sort_unstable_by_key(component);
        let cycles = Vec::from_iter(uncomputed.chunk_by(|a, b| component(a) == component(b)));
        let share = cycles.len().div_ceil(8 * rayon::current_num_threads()).next_multiple_of(BATCH);
        cycles.par_chunks(share).for_each(|share| {
            let mut masks = vec![0; components.count];
            for batch in share.chunks(BATCH) {
                let starts = batch.iter().map(|cycle| component(&cycle[0]));
                for (cycle, sum) in
                    batch.iter().zip(sums_below(components, bytes, starts, &mut masks))
                {
                    cycle.iter().for_each(|&package| self.keep(package, sum));
                }
            }
        });
    }
}

/// Sums the bytes reachable from each start. `masks` is for [`Components::sweep`].
fn sums_below(
    components: &Components,
    bytes: &[u64],
    starts: impl Iterator<Item = usize>,
    masks: &mut [u64],
) -> [u64; BATCH] {
    // For each byte of a mask, the sum under each of its values: 8 additions in place of 64.
    let mut by_value = [[0_u64; 256]; 8];
    components.sweep(starts.map(|start| [start as u32]), masks, |component, mask| {
        for (sums, value) in by_value.iter_mut().zip(mask.to_le_bytes()) {
            sums[usize::from(value)] = sums[usize::from(value)].saturating_add(bytes[component]);
        }
    });
    std::array::from_fn(|bit| {
        let values = (0..256).filter(|value| value >> (bit % 8) & 1 == 1);
        values.map(|value| by_value[bit / 8][value]).fold(0, u64::saturating_add)
    })
}
