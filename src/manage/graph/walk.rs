//! Computes who manages what: one pass for each priority, highest first.

use std::cmp::Reverse;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::claims::{self, Claim, Search};
use super::plan::Plan;
use super::registration::Registration;
use crate::format::registry::Version;
use crate::manage::cook::chunks::ChunkTree;
use crate::manage::rules::Rules;
use crate::manage::settings::scan;
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::{
    Adjacency, BATCH, Implied, ManageGraph, PackageId, Primaries, PrimaryIndex, Registry,
    SharedEdges, edge,
};
use crate::{Progress, Result};

/// From this version on, every release walks Build references too.
const ALWAYS_WALKS_BUILD: Version = Version(18);
/// This version spans releases that do and releases that do not.
const MAY_WALK_BUILD: Version = Version(17);

/// A registered primary asset.
pub(super) struct Walker {
    pub primary: PrimaryIndex,
    pub package: Option<PackageId>,
    /// The packages that it names itself, ascending.
    pub seeds: Vec<u32>,
    pub rules: Rules,
    pub is_map: bool,
}

impl Walker {
    pub fn batch(&self) -> usize {
        (self.primary.0 / BATCH) as usize
    }

    pub fn bit(&self) -> u64 {
        1 << (self.primary.0 % BATCH)
    }
}

/// What a package is to the walkers of the current pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClaimState {
    Free,
    /// A seed of one of them.
    Seed,
    /// Native, or taken by an earlier pass.
    Closed,
}

/// `rules` go by primary asset.
pub(crate) fn compute(
    registry: &Registry,
    primaries: &Primaries,
    plan: &Plan,
    rules: &[Rules],
    tree: &ChunkTree,
    progress: &Progress,
) -> Result<ManageGraph> {
    let walker = |(index, registration): (usize, &Option<Registration>)| {
        let (primary, &Registration { package, ref parts }) =
            (PrimaryIndex(index as u32), registration.as_ref()?);
        let is_map = primaries.id(primary).is_a(PrimaryAssetId::MAP);
        let bundled = || {
            package.map(|package| scan::bundle_members(registry, package, &plan.settings.redirects))
        };
        let members = plan
            .labels
            .get(&primary)
            .and_then(|label| label.members.clone())
            .or_else(bundled)
            .unwrap_or_default();
        let mut seeds: Vec<u32> =
            members.iter().chain(&package).chain(parts).map(|seed| seed.0).collect();
        // World Partition cells are seeds of their map only. A localized copy is a seed wherever
        // its source is.
        let parts_of = |&seed: &u32| {
            let is_primary_package = package == Some(PackageId(seed));
            registry.parts(PackageId(seed)).filter_map(move |(part, reason)| {
                (reason == Implied::LocalizedCopy || reason == Implied::Cell && is_primary_package)
                    .then_some(part.0)
            })
        };
        seeds.extend(seeds.iter().flat_map(parts_of).collect::<Vec<_>>());
        seeds.sort_unstable();
        seeds.dedup();
        Some(Walker { primary, package, seeds, rules: rules[index], is_map })
    };
    let mut walkers: Vec<Walker> =
        plan.registered.par_iter().enumerate().filter_map(walker).collect();
    walkers.sort_by_key(|walker| (!walker.rules.recursive, Reverse(walker.rules.priority)));

    let followed =
        if walks_build_references(registry) { edge::GAME | edge::BUILD } else { edge::GAME };
    // Newer engines pass a cook rule on along game references only, and track that apart.
    let rounds: &[(u8, u8)] = match registry.version >= Version::COOK_RULE_EDGES {
        true => &[(followed, 0), (edge::GAME, edge::COOK_RULE)],
        false => &[(followed, edge::COOK_RULE)],
    };
    progress.begin("Working out what manages what", (walkers.len() * rounds.len()) as u64)?;
    let mut batches = vec![Vec::new(); primaries.len().div_ceil(BATCH as usize)];
    for walker in &walkers {
        let (flags, managers) = (edge::DIRECT | edge::COOK_RULE, walker.bit());
        let seeds = walker.seeds.iter().map(|&package| Claim { package, flags, managers });
        batches[walker.batch()].extend(seeds);
    }
    let recursive = &walkers[..walkers.partition_point(|walker| walker.rules.recursive)];
    for &round in rounds.iter().filter(|_| !recursive.is_empty()) {
        run_passes(registry, recursive, round, &mut batches, progress)?;
    }
    Ok(link_primaries(registry, claims::into_edges(batches), &walkers, rules, tree))
}

/// Older releases mark nearly every reference as Build, so there the flag says nothing.
fn walks_build_references(registry: &Registry) -> bool {
    let authored = |package| !PackageName(&registry.name(PackageId(package))).is_generated();
    let mut edges = registry.graph.references.forward.iter();
    registry.version >= ALWAYS_WALKS_BUILD
        || registry.version == MAY_WALK_BUILD
            && edges
                .any(|(from, to, flags)| flags & edge::BUILD == 0 && authored(from) && authored(to))
}

/// By package, before any pass.
pub(super) fn first_claim_states(registry: &Registry) -> Vec<ClaimState> {
    let mut states = vec![ClaimState::Free; registry.package_limit()];
    for (index, state) in (0..).zip(&mut states).skip(registry.packages().len()) {
        if PackageName(&registry.name(PackageId(index))).is_native() {
            *state = ClaimState::Closed;
        }
    }
    states
}

/// Adds what the walkers claim to their batches. They come in the order of their passes. A round
/// is the flag of the references to follow, and the flags that its claims get.
fn run_passes(
    registry: &Registry,
    walkers: &[Walker],
    round: (u8, u8),
    batches: &mut [Vec<Claim>],
    progress: &Progress,
) -> Result<()> {
    let mut claim_states = first_claim_states(registry);
    // They are reused, since there may be many passes.
    let spare_searches: Mutex<Vec<Search>> = Mutex::default();
    for pass in walkers.chunk_by(|a, b| a.rules.priority == b.rules.priority) {
        for &seed in pass.iter().flat_map(|walker| &walker.seeds) {
            if claim_states[seed as usize] == ClaimState::Free {
                claim_states[seed as usize] = ClaimState::Seed;
            }
        }
        let walk_batch = |batch: &[Walker]| {
            progress.advance(batch.len() as u64)?;
            let spare = spare_searches.lock().pop();
            let mut search = spare.unwrap_or_else(|| Search::new(claim_states.len()));
            let references = &registry.graph.references.forward;
            let claims = walk(references, batch, round, &claim_states, &mut search);
            spare_searches.lock().push(search);
            Ok((batch[0].batch(), claims))
        };
        let claimed: Result<Vec<_>> =
            pass.par_chunk_by(|a, b| a.batch() == b.batch()).map(walk_batch).collect();
        for (batch, claims) in claimed? {
            for claim in &claims {
                claim_states[claim.package as usize] = ClaimState::Closed;
            }
            batches[batch].extend(claims);
        }
    }
    Ok(())
}

/// `walkers` are of one pass and one batch.
pub(super) fn walk(
    references: &Adjacency,
    walkers: &[Walker],
    (followed, flags): (u8, u8),
    claim_states: &[ClaimState],
    search: &mut Search,
) -> Vec<Claim> {
    let (mut claims, mut maps) = (Vec::new(), 0);
    for walker in walkers.iter().filter(|walker| walker.rules.recursive) {
        maps |= if walker.is_map { walker.bit() } else { 0 };
        let is_open = |&&seed: &&u32| claim_states[seed as usize] != ClaimState::Closed;
        walker.seeds.iter().filter(is_open).for_each(|&seed| search.reach(seed, walker.bit()));
    }
    while let Some((package, managers)) = search.next() {
        for (target, _) in references.edges(package).filter(|(_, flags)| flags & followed != 0) {
            match claim_states[target as usize] {
                ClaimState::Free => search.reach(target, managers),
                // A map claims the sublevels and other primary assets that it uses, but not their content.
                ClaimState::Seed if managers & maps != 0 => {
                    claims.push(Claim { package: target, flags, managers: managers & maps })
                }
                ClaimState::Seed | ClaimState::Closed => {}
            }
        }
    }
    claims.extend(search.finish(flags));
    claims
}

/// A primary asset that manages another one's package is that asset's parent, and passes its chunk
/// on to it.
fn link_primaries(
    registry: &Registry,
    (packages, shared): (Adjacency, SharedEdges),
    walkers: &[Walker],
    rules: &[Rules],
    tree: &ChunkTree,
) -> ManageGraph {
    let mut owners = vec![None; registry.package_limit()];
    let (mut children, mut wanted) = (Vec::new(), vec![Vec::new(); rules.len()]);
    for walker in walkers {
        match walker.package {
            Some(package) => owners[package.index()] = Some(walker.primary),
            None => wanted[walker.primary.index()].extend(walker.rules.chunk),
        }
    }
    let shared_edges = shared.edges_to(|package| owners[package as usize].is_some());
    packages.iter().chain(shared_edges).for_each(|(manager, package, _)| {
        if let Some(owner) = owners[package as usize] {
            wanted[owner.index()].extend(rules[manager as usize].chunk);
            if owner.0 != manager {
                children.push((manager, owner.0, edge::DIRECT | edge::COOK_RULE));
            }
        }
    });
    let mut chunks = Vec::new();
    if registry.version >= Version::DIRECT_MANAGE_EDGES {
        for (primary, mut wanted) in (0..).map(PrimaryIndex).zip(wanted) {
            tree.reduce(&mut wanted);
            chunks.extend(wanted.into_iter().map(|chunk| (chunk, primary)));
        }
        chunks.sort_unstable();
    }
    ManageGraph {
        listed: packages.into(),
        shared,
        children: Adjacency::from_edges(children).into(),
        chunks,
    }
}
