//! Computes who manages what: one pass for each priority, highest first.

use std::cmp::Reverse;
use std::sync::Mutex;

use rayon::prelude::*;

use super::plan::Plan;
use super::registration::Registration;
use crate::format::registry::Version;
use crate::manage::cook::chunks::ChunkTree;
use crate::manage::rules::Rules;
use crate::manage::settings::scan;
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::{
    Adjacency, Implied, ManageGraph, PackageId, Primaries, PrimaryIndex, Registry, edge,
};
use crate::{Progress, Result};

/// From this version on, every release walks Build references too.
const ALWAYS_WALKS_BUILD: Version = Version(18);
/// This version spans releases that do and releases that do not.
const MAY_WALK_BUILD: Version = Version(17);

/// A registered primary asset.
struct Walker {
    primary: PrimaryIndex,
    package: Option<PackageId>,
    /// The packages that it names itself, ascending.
    seeds: Vec<u32>,
    rules: Rules,
    is_map: bool,
}

/// What a package is to the walkers of the current pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ClaimState {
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
    let mut rows = vec![Vec::new(); primaries.len()];
    for &(followed, flags) in rounds.iter().filter(|_| !walkers.is_empty()) {
        for (walker, claims) in
            walkers.iter().zip(run_passes(registry, &walkers, followed, progress)?)
        {
            rows[walker.primary.index()].push((flags, claims));
        }
    }

    let mut seeds: Vec<&[u32]> = vec![&[]; primaries.len()];
    for walker in &walkers {
        seeds[walker.primary.index()] = &walker.seeds;
    }
    let total = rows.iter().flatten().map(|(_, claims)| claims.len()).sum();
    let (mut packages, mut row) = (Adjacency::with_capacity(rows.len(), total), Vec::new());
    for (rounds, seeds) in rows.into_iter().zip(seeds) {
        for (flags, claims) in rounds {
            let mut seeds = seeds.iter().peekable();
            let direct =
                |claim: u32| (claim, flags | seeds.next_if_eq(&&claim).map_or(0, |_| edge::DIRECT));
            row.extend(claims.into_iter().map(direct));
        }
        packages.push_row(&mut row);
    }
    Ok(link_primaries(registry, packages, &walkers, rules, tree))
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

/// For each walker, all that it claims, ascending. Walkers come in the order of their passes.
fn run_passes(
    registry: &Registry,
    walkers: &[Walker],
    followed: u8,
    progress: &Progress,
) -> Result<Vec<Vec<u32>>> {
    let mut claim_states = vec![ClaimState::Free; registry.package_limit()];
    for (index, claim_state) in (0..).zip(&mut claim_states).skip(registry.packages().len()) {
        if PackageName(&registry.name(PackageId(index))).is_native() {
            *claim_state = ClaimState::Closed;
        }
    }
    // One bit a package, all clear between walks. They are reused, since there may be many passes.
    let spare_marks: Mutex<Vec<Vec<u64>>> = Mutex::default();
    let (recursive, non_recursive) =
        walkers.split_at(walkers.partition_point(|walker| walker.rules.recursive));
    let mut claims: Vec<Vec<u32>> = Vec::with_capacity(walkers.len());
    for pass in recursive.chunk_by(|a, b| a.rules.priority == b.rules.priority) {
        for &seed in pass.iter().flat_map(|walker| &walker.seeds) {
            if claim_states[seed as usize] == ClaimState::Free {
                claim_states[seed as usize] = ClaimState::Seed;
            }
        }
        let claimed: Result<Vec<Vec<u32>>> = (pass.par_iter())
            .map(|walker| {
                progress.advance(1)?;
                let spare = spare_marks.lock().ok().and_then(|mut spare| spare.pop());
                let mut marks = spare.unwrap_or_else(|| vec![0; claim_states.len().div_ceil(64)]);
                let claims = walk(
                    &registry.graph.references.forward,
                    walker,
                    followed,
                    &claim_states,
                    &mut marks,
                );
                if let Ok(mut spare) = spare_marks.lock() {
                    spare.push(marks);
                }
                Ok(claims)
            })
            .collect();
        let claimed = claimed?;
        for &package in claimed.iter().flatten() {
            claim_states[package as usize] = ClaimState::Closed;
        }
        claims.extend(claimed);
    }
    claims.extend(non_recursive.iter().map(|walker| walker.seeds.clone()));
    Ok(claims)
}

fn walk(
    references: &Adjacency,
    walker: &Walker,
    followed: u8,
    claim_states: &[ClaimState],
    marks: &mut [u64],
) -> Vec<u32> {
    let mut is_new = |package: u32| {
        let (word, bit) = (&mut marks[package as usize / 64], 1 << (package % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    };
    let mut claims = walker.seeds.clone();
    claims.retain(|&seed| is_new(seed));
    let mut pending: Vec<u32> = claims
        .iter()
        .copied()
        .filter(|&seed| claim_states[seed as usize] != ClaimState::Closed)
        .collect();
    while let Some(package) = pending.pop() {
        for (target, flags) in references.edges(package) {
            let claim_state = claim_states[target as usize];
            // A map claims the sublevels and other primary assets that it uses, but not their content.
            let claimable =
                claim_state == ClaimState::Free || claim_state == ClaimState::Seed && walker.is_map;
            if flags & followed != 0 && claimable && is_new(target) {
                claims.push(target);
                if claim_state == ClaimState::Free {
                    pending.push(target);
                }
            }
        }
    }
    for &claim in &claims {
        marks[claim as usize / 64] = 0;
    }
    claims.sort_unstable();
    claims
}

/// A primary asset that manages another one's package is that asset's parent, and passes its chunk
/// on to it.
fn link_primaries(
    registry: &Registry,
    packages: Adjacency,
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
    packages.iter().for_each(|(manager, package, _)| {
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
        packages: packages.into(),
        children: Adjacency::from_edges(children).into(),
        chunks,
    }
}
