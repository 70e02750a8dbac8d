//! The maps and Blueprints of a project that load the most, and the loads that have grown.

use std::cmp::Reverse;

use foldhash::HashSet;
use rayon::prelude::*;

use super::loads::{Loads, Weight};
use super::ranking::{HeavyReference, Ranking, first_possible};
use super::softness::is_blueprint;
use super::{MemoryUse, OwnMemory};
use crate::audit::links::places::Places;
use crate::name::PackageName;
use crate::registry::{LoadTree, PackageId};
use crate::{Build, Progress, Result};

/// How many references of an asset are looked into to find one that could be soft.
const MAX_CANDIDATES: usize = 8;
/// How many new references of a load are measured, from those that bring the most.
const MAX_NEW_REFERENCES: usize = 32;
/// A load that grows by less is not reported.
const MIN_GROWTH_BYTES: u64 = 256 << 10;
/// How many of the loads that grew the most are searched for new references.
const MAX_GROWN_LOADS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HeavyAsset {
    pub package: PackageId,
    pub memory: MemoryUse,
    /// Its heaviest references that may be made soft, for all that the registry tells.
    pub candidates: Vec<HeavyReference>,
}

/// The project's own maps and Blueprints, by their fully streamed memory.
pub(crate) fn by_load(build: &Build, loads: &Loads) -> Vec<PackageId> {
    let registry = build.registry();
    let is_listed = |&package: &PackageId| {
        let is_map = || {
            build.class_of(package) == "World"
                && !PackageName(&registry.name(package)).is_generated()
        };
        (is_blueprint(build, package) || is_map())
            && !build.takes_no_room(package)
            && !build.is_engine_content(package)
    };
    let mut assets = Vec::from_iter(registry.packages().filter(is_listed));
    loads.prepare(build, Weight::FullyStreamed, assets.iter().copied());
    assets.sort_by_cached_key(|&package| {
        (
            Reverse(loads.total(build, package, Weight::FullyStreamed).number()),
            registry.name(package),
        )
    });
    assets
}

impl HeavyAsset {
    pub fn of_each(
        build: &Build,
        loads: &Loads,
        assets: &[PackageId],
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        let of = |&package: &PackageId| {
            progress.advance(0)?;
            let ranking = Ranking::new(build, loads, &[package]);
            Ok(Self {
                package,
                memory: loads.memory_of(build, &[package]),
                candidates: ranking.candidates(build, MAX_CANDIDATES),
            })
        };
        // The first fills the tables that the others share.
        let (first, rest) = assets.split_at(assets.len().min(1));
        let mut all: Vec<Self> = first.iter().map(of).collect::<Result<_>>()?;
        all.extend(rest.par_iter().map(of).collect::<Result<Vec<_>>>()?);
        Ok(all)
    }
}

/// The assets that load the most, each with the heaviest reference that could be soft.
pub(crate) struct HeaviestAssets {
    pub assets: Vec<(HeavyAsset, Option<HeavyReference>)>,
    pub places: Places,
}

impl HeaviestAssets {
    pub fn of(build: &Build, limit: usize, progress: &Progress) -> Result<Self> {
        let loads = Loads::read(build, progress)?;
        let mut packages = by_load(build, loads);
        packages.truncate(limit);
        let heavy = HeavyAsset::of_each(build, loads, &packages, progress)?;
        let firsts = heavy.iter().filter_map(|asset| Some(asset.candidates.first()?.edge));
        let (mut places, mut assets) = (Places::read(build, firsts, progress)?, Vec::new());
        for asset in heavy {
            let best = first_possible(build, &asset.candidates, &mut places, progress)?;
            assets.push((asset, best));
        }
        Ok(Self { assets, places })
    }
}

/// The references by which an asset loads what it did not load in `old`, each with the memory of
/// the new packages that it brings and that `counts`. The largest come first.
pub(crate) fn new_references(
    build: &Build,
    old: &Build,
    asset: PackageId,
    counts: impl Fn(PackageId) -> bool,
    progress: &Progress,
) -> Result<Vec<HeavyReference>> {
    let in_old = |package| old.registry().find(&build.registry().name(package));
    let Some(old_asset) = in_old(asset).filter(|&package| old.registry().ships(package)) else {
        return Ok(Vec::new());
    };
    let (loads, own) = (Loads::read(build, progress)?, OwnMemory::new(build));
    let (tree, old_load) = (
        LoadTree::new(&loads.graph, &[asset]),
        HashSet::from_iter(Loads::read(old, progress)?.graph.closure(&[old_asset])),
    );
    let is_new = Vec::from_iter(
        tree.packages
            .iter()
            .map(|&package| in_old(package).is_none_or(|before| !old_load.contains(&before))),
    );

    let mut edges = Vec::new();
    for from in (0..is_new.len()).filter(|&from| !is_new[from]) {
        edges.extend(tree.targets(from).filter(|&to| is_new[to]).map(|to| (from, to)));
    }
    loads.prepare(build, Weight::FullyStreamed, edges.iter().map(|&(_, to)| tree.packages[to]));
    edges.sort_by_cached_key(|&(_, to)| {
        Reverse(loads.total(build, tree.packages[to], Weight::FullyStreamed).number())
    });

    let mut references = Vec::new();
    for (from, to) in edges.into_iter().take(MAX_NEW_REFERENCES) {
        let (mut memory, mut seen, mut pending) =
            (MemoryUse::default(), HashSet::from_iter([to]), vec![to]);
        while let Some(member) = pending.pop() {
            if counts(tree.packages[member]) {
                memory.add(own.of(tree.packages[member]));
            }
            pending.extend(tree.targets(member).filter(|&next| is_new[next] && seen.insert(next)));
        }
        if memory.bytes() > 0 {
            references
                .push(HeavyReference { edge: (tree.packages[from], tree.packages[to]), memory });
        }
    }
    references.sort_by_key(|reference| reference.memory.rank());
    Ok(references)
}

/// A new reference by which a map or a Blueprint loads more than in the baseline.
pub(crate) struct GrownLoad {
    pub asset: PackageId,
    /// Of its fully streamed memory.
    pub growth: u64,
    pub reference: HeavyReference,
}

impl GrownLoad {
    /// One for each reference, with the asset that grew the most by it. Only exact loads are compared.
    pub fn all(build: &Build, old: &Build, progress: &Progress) -> Result<Vec<Self>> {
        if !build.registry().has_graph() || !old.registry().has_graph() {
            return Ok(Vec::new());
        }
        let (loads, old_loads) = (Loads::read(build, progress)?, Loads::read(old, progress)?);
        let pairs = by_load(build, loads)
            .into_iter()
            .filter_map(|asset| Some((asset, old.registry().find(&build.registry().name(asset))?)));
        let pairs = Vec::from_iter(pairs);
        old_loads.prepare(old, Weight::FullyStreamed, pairs.iter().map(|pair| pair.1));
        let growth = |(asset, before)| {
            let now = loads.total(build, asset, Weight::FullyStreamed).exact()?;
            Some((
                asset,
                now.checked_sub(old_loads.total(old, before, Weight::FullyStreamed).exact()?)?,
            ))
        };
        let mut grown = Vec::from_iter(
            pairs.into_iter().filter_map(growth).filter(|&(_, growth)| growth >= MIN_GROWTH_BYTES),
        );
        grown.sort_by_key(|&(_, growth)| Reverse(growth));

        let mut all: Vec<Self> = Vec::new();
        for (asset, growth) in grown.into_iter().take(MAX_GROWN_LOADS) {
            let largest = new_references(build, old, asset, |_| true, progress)?.into_iter().next();
            if let Some(reference) = largest.filter(|new| {
                new.memory.bytes() >= MIN_GROWTH_BYTES
                    && all.iter().all(|known| known.reference.edge != new.edge)
            }) {
                all.push(Self { asset, growth, reference });
            }
        }
        Ok(all)
    }
}
