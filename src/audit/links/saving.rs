//! What leaves a build when packages are removed or a reference is cut.

use std::cmp::Reverse;

use crate::audit::{Amount, shaders};
use crate::manage::CookRule;
use crate::registry::{PackageId, Registry, edge};
use crate::{Build, Cause, Error, Result};

/// What no root would reach any more. It is an upper bound: code refers to packages too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Saving {
    /// The largest first. Removed packages are among them.
    pub packages: Vec<PackageId>,
    /// Their number and cooked bytes.
    pub total: Amount,
    /// Their bytes in containers; `None` unless the containers hold them all.
    pub shipped_bytes: Option<u64>,
    /// The shaders that only they use, which leave the libraries with them and are in neither total.
    /// It is `None` until the shaders have been read, and if no library was tied to packages.
    pub shader_bytes: Option<u64>,
    /// Those of them that an AlwaysCook rule of a remaining primary asset names, and would keep.
    pub always_cooked: Vec<PackageId>,
    /// Where other packages still lead into what was removed or cut off, the largest first.
    pub still_held: Vec<Held>,
    /// What would leave too, unless a World Partition cell whose references are unknown uses it.
    /// These are in no total. The largest first.
    pub uncertain: Vec<PackageId>,
}

/// A package that stays, although the cut leads to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Held {
    /// What it refers to stays with it, and is not listed.
    pub package: PackageId,
    /// What refers to it from elsewhere. Empty if it stays only because it is a root.
    pub by: Vec<PackageId>,
}

/// Adds to what is `kept` all that an unread cell among it may refer to.
fn kept_by_unread_cells(
    registry: &Registry,
    mut kept: Vec<bool>,
    is_removed: impl Fn(PackageId) -> bool,
    follows: impl Fn(PackageId, PackageId) -> bool,
) -> Vec<bool> {
    for unread in registry.unread_cells() {
        if unread.cells().any(|cell| kept[cell.index()]) {
            let stays = |&package: &PackageId| {
                kept[package.index()] || unread.may_refer_to(package) && !is_removed(package)
            };
            kept = registry.reach(registry.packages().filter(stays).collect(), &follows);
        }
    }
    kept
}

pub(crate) fn need_graph(build: &Build) -> Result<()> {
    let refusal = || Error::refused(&build.info().path, Cause::Graph.explanation());
    build.registry().has_graph().then_some(()).ok_or_else(refusal)
}

impl Saving {
    /// What removing these packages together saves, which can be more than the sum of their retained
    /// sizes. It fails for a build without references.
    pub fn of(build: &Build, removed: &[PackageId]) -> Result<Self> {
        need_graph(build)?;
        let (registry, mut is_removed) =
            (build.registry(), vec![false; build.registry().package_limit()]);
        removed.iter().for_each(|package| is_removed[package.index()] = true);
        let starts = removed.iter().copied().filter(|&package| registry.ships(package)).collect();
        Ok(Self::new(
            build,
            starts,
            |package| is_removed[package.index()],
            |_, to| !is_removed[to.index()],
        ))
    }

    /// Of cutting one reference. It fails if the game has no such reference between cooked packages.
    pub fn of_reference(build: &Build, from: PackageId, to: PackageId) -> Result<Self> {
        need_graph(build)?;
        let registry = build.registry();
        if !registry.ships(from) || !registry.needs(from).any(|target| target == to) {
            let cause = format!("in the cooked game it does not refer to {}", registry.name(to));
            return Err(Error::refused(registry.name(from), cause));
        }
        Ok(Self::new(build, vec![to], |_| false, |source, target| (source, target) != (from, to)))
    }

    fn new(
        build: &Build,
        starts: Vec<PackageId>,
        is_removed: impl Fn(PackageId) -> bool,
        follows: impl Fn(PackageId, PackageId) -> bool,
    ) -> Self {
        let (registry, management, retention) =
            (build.registry(), build.management(), build.retention());
        let roots = registry
            .packages()
            .filter(|&package| retention.is_root(package) && !is_removed(package));
        let (kept, below) =
            (registry.reach(roots.collect(), &follows), registry.reach(starts, &follows));
        let (staying, mut leaving): (Vec<_>, Vec<_>) = registry
            .packages()
            .filter(|package| below[package.index()])
            .partition(|package| kept[package.index()]);
        registry.sort_by_path(&mut leaving);
        leaving.sort_by_key(|&package| Reverse(registry.size(package)));
        let may_stay = kept_by_unread_cells(registry, kept.clone(), &is_removed, &follows);
        let (uncertain, packages): (Vec<_>, Vec<_>) =
            leaving.into_iter().partition(|package| may_stay[package.index()]);

        let keeps = |(manager, flags): (u32, u8)| {
            let manager = crate::registry::PrimaryIndex(manager);
            flags & edge::DIRECT != 0
                && management.rules(manager).cook_rule == Some(CookRule::AlwaysCook)
                && management.package(manager).is_none_or(|label| !is_removed(label))
        };
        let is_always_cooked = |&package: &PackageId| {
            !is_removed(package) && management.graph.listed.backward().edges(package.0).any(keeps)
        };
        let held = |package: PackageId| {
            let outside = |&from: &PackageId| {
                kept[from.index()] && !below[from.index()] && follows(from, package)
            };
            let by: Vec<_> = registry.needed_by(package).filter(outside).collect();
            (!by.is_empty() || retention.is_root(package)).then_some(Held { package, by })
        };
        let mut still_held: Vec<Held> = staying.into_iter().filter_map(held).collect();
        still_held.sort_by_key(|held| (Reverse(retention.bytes(held.package)), held.package));
        Self {
            total: Amount::of(registry, packages.iter().copied()),
            shipped_bytes: build
                .has_shipped_sizes()
                .then(|| packages.iter().map(|&package| build.shipped_bytes(package)).sum())
                .flatten(),
            shader_bytes: shaders::known(build)
                .filter(|shaders| shaders.has_ties())
                .map(|shaders| shaders.of_packages(packages.iter().copied())[1]),
            always_cooked: packages.iter().copied().filter(is_always_cooked).collect(),
            packages,
            still_held,
            uncertain,
        }
    }
}
