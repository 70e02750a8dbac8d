//! What assets would manage if the settings registered them. It is kept apart from the graph that
//! follows the settings, which alone decides chunks and cook rules.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::claims::{self, Claim, Search};
use super::walk::{self, ClaimState, Walker};
use crate::manage::Rules;
use crate::name::PrimaryAssetId;
use crate::registry::{
    BATCH, Implied, ManageGraph, PackageId, Primaries, PrimaryIndex, Registry, edge,
};
use crate::{Progress, Result};

/// The graph that follows the settings, and what it was made from.
pub(crate) struct Base<'a> {
    pub registry: &'a Registry,
    pub primaries: &'a Primaries,
    pub graph: &'a ManageGraph,
    /// By primary asset.
    pub rules: &'a [Rules],
    /// The project's maps that manage nothing in the graph.
    pub idle_maps: &'a [PackageId],
}

impl Base<'_> {
    /// The edges that the graph lacks: all those of the idle maps, and those to what only the cooked
    /// header of a registered map imports.
    pub fn missing_edges(&self, progress: &Progress) -> Result<ManageGraph> {
        let idle = self.idle_maps.iter().filter_map(|&map| {
            let primary = self.primaries.of_package(map)?;
            Some(self.walker(primary, self.rules[primary.index()], map))
        });
        let mut walkers = Vec::from_iter(idle.chain(self.importing_maps()));
        walkers.sort_by_key(|walker| (Reverse(walker.rules.priority), walker.primary));
        if walkers.is_empty() {
            return Ok(ManageGraph::default());
        }
        let mut batches = vec![Vec::new(); self.primaries.len().div_ceil(BATCH as usize)];
        for pass in walkers.chunk_by(|a, b| a.rules.priority == b.rules.priority) {
            progress.advance(0)?;
            let states = self.claim_states(pass[0].rules.priority);
            let walk = |search: &mut Search, batch: &[Walker]| {
                let mut claims = self.claims(batch, &states, search);
                for walker in batch {
                    if self.graph.managed(walker.primary.0).len() > 0 {
                        let is_known = |claim: &&mut Claim| {
                            self.graph.flags(walker.primary.0, claim.package).is_some()
                        };
                        claims
                            .iter_mut()
                            .filter(is_known)
                            .for_each(|claim| claim.managers &= !walker.bit());
                    }
                }
                (batch[0].batch(), claims)
            };
            let by_batch = pass.par_chunk_by(|a, b| a.batch() == b.batch());
            let claimed: Vec<_> = by_batch.map_init(|| Search::new(states.len()), walk).collect();
            claimed.into_iter().for_each(|(batch, claims)| batches[batch].extend(claims));
        }
        let (listed, shared) = claims::into_edges(batches);
        Ok(ManageGraph { listed: listed.into(), shared, ..ManageGraph::default() })
    }

    /// What any one package would manage under these rules, ascending.
    pub fn would_manage(&self, package: PackageId, rules: Rules) -> Vec<PackageId> {
        let states = self.claim_states(rules.priority);
        let walker = self.walker(PrimaryIndex(0), rules, package);
        let claims = self.claims(&[walker], &states, &mut Search::new(states.len()));
        let mut packages = Vec::from_iter(claims.iter().map(|claim| PackageId(claim.package)));
        packages.sort_unstable();
        packages.dedup();
        packages
    }

    fn walker(&self, primary: PrimaryIndex, rules: Rules, package: PackageId) -> Walker {
        Walker {
            primary,
            package: Some(package),
            seeds: self.seeds(package).collect(),
            rules,
            is_map: true,
        }
    }

    fn seeds(&self, package: PackageId) -> impl Iterator<Item = u32> {
        let parts = self.registry.parts(package).filter(|part| part.1 != Implied::ExternalActor);
        parts.map(|part| part.0.0).chain([package.0])
    }

    /// Registered maps, each of which starts from the imports that it does not manage yet.
    fn importing_maps(&self) -> impl Iterator<Item = Walker> {
        self.primaries.indices().filter_map(|primary| {
            let (map, rules) = (self.primaries.package(primary)?, self.rules[primary.index()]);
            let is_map = self.primaries.id(primary).is_a(PrimaryAssetId::MAP);
            if !is_map || !rules.recursive || self.graph.managed(primary.0).len() == 0 {
                return None;
            }
            let is_missing = |&to: &PackageId| {
                self.registry.implied(map, to) == Some(Implied::CookedImport)
                    && self.graph.flags(primary.0, to.0).is_none()
            };
            let seeds = Vec::from_iter(self.registry.needs(map).filter(is_missing).map(|to| to.0));
            (!seeds.is_empty()).then_some(Walker { primary, package: None, seeds, rules, is_map })
        })
    }

    /// What each package is to a map of this priority.
    fn claim_states(&self, priority: u32) -> Vec<ClaimState> {
        let mut states = walk::first_claim_states(self.registry);
        let mut mark = |package: u32, state| {
            let old = &mut states[package as usize];
            *old = if *old == ClaimState::Closed { *old } else { state };
        };
        for (primary, rules) in
            self.primaries.indices().zip(self.rules).filter(|(_, rules)| rules.recursive)
        {
            let mut managed = self.graph.managed(primary.0).peekable();
            if rules.priority > priority {
                managed.for_each(|package| mark(package, ClaimState::Closed));
            } else if rules.priority == priority && managed.peek().is_some() {
                let direct = self
                    .graph
                    .listed
                    .forward
                    .edges(primary.0)
                    .filter(|edge| edge.1 & edge::DIRECT != 0);
                let own = self.primaries.package(primary).map(|package| package.0);
                direct.map(|edge| edge.0).chain(own).for_each(|seed| mark(seed, ClaimState::Seed));
            }
        }
        self.idle_maps
            .iter()
            .flat_map(|&map| self.seeds(map))
            .for_each(|seed| mark(seed, ClaimState::Seed));
        states
    }

    /// `walkers` are of one pass and one batch.
    fn claims(&self, walkers: &[Walker], states: &[ClaimState], search: &mut Search) -> Vec<Claim> {
        let references = &self.registry.graph.references.forward;
        let mut claims = walk::walk(references, walkers, (edge::GAME, 0), states, search);
        for walker in walkers.iter().filter(|walker| walker.package.is_some()) {
            let seeds = walker.seeds.iter();
            claims.extend(seeds.map(|&package| Claim {
                package,
                flags: edge::DIRECT,
                managers: walker.bit(),
            }));
        }
        claims
    }
}
