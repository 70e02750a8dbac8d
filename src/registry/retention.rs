//! What keeps each cooked package in the build: the roots, and the dominator tree below them.

use super::dominators::{Dominators, NONE};
use super::implied::UnreadCells;
use super::{PackageId, Registry, edge};

/// Over the cooked packages, and the hard and soft references between them that the game keeps.
#[derive(Debug)]
pub(crate) struct Retention {
    /// The rest are by package with assets.
    is_root: Vec<bool>,
    owner: Vec<u32>,
    retained: Vec<u64>,
    /// Every cooked package, each after its owner.
    pub order: Vec<PackageId>,
}

impl Registry {
    /// Whether it holds an asset and was cooked.
    #[inline]
    pub(crate) fn ships(&self, package: PackageId) -> bool {
        package.index() < self.main_asset.len() && self.is_cooked(package)
    }

    /// The cooked packages that it refers to in the game.
    pub(crate) fn needs(&self, package: PackageId) -> impl Iterator<Item = PackageId> {
        self.in_game(self.graph.references.forward.edges(package.0))
    }

    /// The cooked packages that refer to it in the game.
    pub(crate) fn needed_by(&self, package: PackageId) -> impl Iterator<Item = PackageId> {
        self.in_game(self.graph.references.backward().edges(package.0))
    }

    fn in_game(&self, edges: impl Iterator<Item = (u32, u8)>) -> impl Iterator<Item = PackageId> {
        let in_game = edges.filter(|(_, flags)| flags & edge::GAME != 0);
        in_game.map(|(other, _)| PackageId(other)).filter(|&other| self.ships(other))
    }

    /// By package with assets: whether it is among `starts`, or the game's references lead to it
    /// from there over edges that `follows` allows.
    pub(crate) fn reach(
        &self,
        mut starts: Vec<PackageId>,
        follows: impl Fn(PackageId, PackageId) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.packages().len()];
        starts.iter().for_each(|start| reached[start.index()] = true);
        while let Some(from) = starts.pop() {
            let is_new = |&to: &PackageId| {
                follows(from, to) && !std::mem::replace(&mut reached[to.index()], true)
            };
            starts.extend(self.needs(from).filter(is_new));
        }
        reached
    }
}

/// By package: the primary assets, the packages that settings name, and each package or cycle that
/// nothing else refers to.
fn roots(registry: &Registry, cooked: &[bool], named: &[PackageId]) -> Vec<bool> {
    let mut is_root = vec![false; cooked.len()];
    let sources = registry.graph.references.sources(cooked, edge::GAME).into_iter().map(PackageId);
    let sources: Vec<PackageId> = sources.collect();
    // A cycle needs no other root if a setting names one of its packages, or if it holds a map with
    // its cells or actors.
    let owners = sources.iter().copied().filter(|&source| registry.parts(source).next().is_some());
    let explaining: Vec<PackageId> = owners.chain(named.iter().copied()).collect();
    let is_source: foldhash::HashSet<PackageId> =
        sources.iter().copied().filter(|_| !explaining.is_empty()).collect();
    let in_cycles = explaining.iter().copied().filter(|package| is_source.contains(package));
    let explained = registry.reach(in_cycles.collect(), |_, to| is_source.contains(&to));
    let unexplained = sources.iter().copied().filter(|source| !explained[source.index()]);
    let primaries = registry.primaries.carriers().into_iter().map(|(package, _)| package);
    for root in unexplained.chain(explaining).chain(primaries) {
        is_root[root.index()] = cooked[root.index()];
    }
    is_root
}

/// An unread cell may refer to any package directly, so a package can be dominated only by one that
/// dominates all such cells too.
fn release_to_unread_cells(unread: UnreadCells<'_>, order: &[u32], owner: &mut [u32]) {
    let mut cells_below = vec![0_usize; owner.len()];
    let cells = unread.cells().map(|cell| cells_below[cell.index()] = 1).count();
    for &package in order.iter().rev().filter(|&&package| owner[package as usize] != NONE) {
        cells_below[owner[package as usize] as usize] += cells_below[package as usize];
    }
    // By package: the nearest one above it that owns all the cells.
    let mut above_all = vec![NONE; owner.len()];
    for package in order.iter().map(|&package| package as usize) {
        above_all[package] = match owner[package] {
            NONE => NONE,
            above if cells_below[above as usize] == cells => above,
            above => above_all[above as usize],
        };
        if unread.may_refer_to(PackageId(package as u32)) {
            owner[package] = above_all[package];
        }
    }
}

impl Retention {
    /// `named` are the cooked packages that settings ask for.
    pub fn new(registry: &Registry, named: &[PackageId]) -> Self {
        let cooked: Vec<bool> =
            registry.packages().map(|package| registry.is_cooked(package)).collect();
        let is_root = roots(registry, &cooked, named);
        let Dominators { order, mut owner } =
            Dominators::new(&registry.graph.references, edge::GAME, &cooked, &is_root);
        for unread in
            registry.unread_cells().into_iter().filter(|unread| unread.cells().next().is_some())
        {
            release_to_unread_cells(unread, &order, &mut owner);
        }
        let mut retained: Vec<u64> =
            registry.packages().map(|package| registry.size(package).unwrap_or(0)).collect();
        for &package in order.iter().rev() {
            let bytes = retained[package as usize];
            if let Some(above) = retained.get_mut(owner[package as usize] as usize) {
                *above = above.saturating_add(bytes);
            }
        }
        Self { is_root, owner, retained, order: order.into_iter().map(PackageId).collect() }
    }

    /// Whether it is in the build whatever else refers to it.
    pub fn is_root(&self, package: PackageId) -> bool {
        self.is_root.get(package.index()) == Some(&true)
    }

    /// The nearest package that every way from a root to this one passes.
    pub fn owner(&self, package: PackageId) -> Option<PackageId> {
        self.owner.get(package.index()).copied().filter(|&owner| owner != NONE).map(PackageId)
    }

    /// The known bytes of a cooked package and all that it owns.
    pub fn bytes(&self, package: PackageId) -> u64 {
        self.retained[package.index()]
    }
}
