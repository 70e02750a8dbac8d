//! Ranks the hard references in a load by the memory that would go without each.

use std::cmp::Reverse;

use super::loads::{Loads, Weight, first_unknown_import};
use super::softness::Softness;
use super::{MemoryUse, OwnMemory};
use crate::audit::links::places::{Edge, Places};
use crate::registry::{LoadTree, PackageId};
use crate::{Build, Cause, Progress, Result, Value};

/// How many references a ranking lists.
pub(crate) const MAX_REFERENCES: usize = 50;

/// A hard reference, with the memory that it answers for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HeavyReference {
    pub edge: Edge,
    pub memory: MemoryUse,
}

impl HeavyReference {
    pub fn softness(&self, build: &Build, places: &Places) -> Softness {
        Softness::of(build, self.edge, places.hard(self.edge))
    }
}

/// A reference that saves nothing, because another way leads to its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SharedReference {
    pub edge: Edge,
    /// The fully streamed memory of the target, with all that it loads.
    pub brings: Value,
    /// From one of the assets to the target.
    pub other_path: Vec<PackageId>,
}

pub(crate) struct Ranking {
    pub tree: LoadTree,
    /// By member: its own memory, and that of all that it owns.
    owned: Vec<MemoryUse>,
    /// Why more may load than is known. An unknown reference may also keep what seems to go.
    gap: Option<Cause>,
}

impl Ranking {
    pub fn new(build: &Build, loads: &Loads, assets: &[PackageId]) -> Self {
        Self::counting(build, loads, assets, |_| true)
    }

    /// One in which only some packages have any memory.
    pub fn counting(
        build: &Build,
        loads: &Loads,
        assets: &[PackageId],
        counts: impl Fn(PackageId) -> bool,
    ) -> Self {
        let (tree, own) = (LoadTree::new(&loads.graph, assets), OwnMemory::new(build));
        let own = |&package: &PackageId| {
            if counts(package) { own.of(package) } else { MemoryUse::default() }
        };
        let mut owned = Vec::from_iter(tree.packages.iter().map(own));
        for member in tree.order().rev() {
            if let Some(owner) = tree.owner(member) {
                let below = owned[member];
                owned[owner].add(below);
            }
        }
        Self { gap: first_unknown_import(build, tree.packages.iter().copied()), tree, owned }
    }

    fn owned_by(&self, member: usize) -> MemoryUse {
        let MemoryUse { packages, resident, fully_streamed } = self.owned[member];
        MemoryUse {
            packages,
            resident: resident.estimated(self.gap),
            fully_streamed: fully_streamed.estimated(self.gap),
        }
    }

    /// What would go without a reference. `None` if it is no hard reference in this load.
    pub fn saving(&self, (from, to): Edge) -> Option<MemoryUse> {
        let (from, to) = (self.tree.member(from)?, self.tree.member(to)?);
        if self.tree.keeper(to) == Some(from) {
            return Some(self.owned_by(to));
        }
        self.tree.targets(from).any(|target| target == to).then_some(MemoryUse::NOTHING)
    }

    /// The references that save anything and that `is_wanted`, the largest first.
    pub fn heaviest(&self, limit: usize, is_wanted: impl Fn(Edge) -> bool) -> Vec<HeavyReference> {
        let saves =
            |&member: &usize| self.tree.keeper(member).is_some() && self.owned[member].bytes() > 0;
        let ranks = (0..self.owned.len())
            .filter(saves)
            .map(|member| Reverse((self.owned[member].rank(), member)));
        let mut heap = std::collections::BinaryHeap::from_iter(ranks);
        let reference = |Reverse((_, member)): Reverse<(_, usize)>| {
            let edge = (self.tree.packages[self.tree.keeper(member)?], self.tree.packages[member]);
            is_wanted(edge).then(|| HeavyReference { edge, memory: self.owned_by(member) })
        };
        std::iter::from_fn(|| heap.pop()).filter_map(reference).take(limit).collect()
    }

    /// The heaviest references that are not known to be hard by their nature, without reading any file.
    pub fn candidates(&self, build: &Build, limit: usize) -> Vec<HeavyReference> {
        self.heaviest(limit, |edge| Softness::of(build, edge, [].iter()).obstacle().is_none())
    }

    /// A way that loads the target of a reference without it. It is empty if there is none.
    pub fn other_path(&self, (from, to): Edge) -> Vec<PackageId> {
        self.tree
            .member(to)
            .map_or_else(Vec::new, |to| self.tree.way_to(to, self.tree.member(from)))
    }

    /// The assets' own references that bring the most, and yet save nothing.
    pub fn shared(&self, build: &Build, loads: &Loads, limit: usize) -> Vec<SharedReference> {
        let (tree, mut edges) = (&self.tree, Vec::new());
        for from in (0..tree.packages.len()).take_while(|&member| tree.is_root(member)) {
            let targets =
                tree.targets(from).filter(|&to| !tree.is_root(to) && tree.keeper(to) != Some(from));
            edges.extend(targets.map(|to| (tree.packages[from], tree.packages[to])));
        }
        loads.prepare(build, Weight::FullyStreamed, edges.iter().map(|edge| edge.1));
        let brings = |edge: Edge| loads.total(build, edge.1, Weight::FullyStreamed);
        edges.retain(|&edge| brings(edge).counted() > 0);
        edges.sort_by_cached_key(|&edge| Reverse(brings(edge).counted()));
        edges
            .into_iter()
            .take(limit)
            .map(|edge| SharedReference {
                edge,
                brings: brings(edge),
                other_path: self.other_path(edge),
            })
            .collect()
    }
}

/// The first of these references that could be soft, as far as its places tell. It reads no more than it must.
pub(crate) fn first_possible(
    build: &Build,
    candidates: &[HeavyReference],
    places: &mut Places,
    progress: &Progress,
) -> Result<Option<HeavyReference>> {
    for candidate in candidates {
        places.add(build, [candidate.edge], progress)?;
        if candidate.softness(build, places).obstacle().is_none() {
            return Ok(Some(*candidate));
        }
    }
    Ok(None)
}
