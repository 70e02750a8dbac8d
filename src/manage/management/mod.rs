//! [`Management`], which answers questions about the primary assets of a build.

mod compute;
mod cook_set;
pub(super) mod explain;
mod label_steps;
mod managed;
mod named_packages;
mod rule_sources;
pub(super) mod stored;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::cook::chunks::PredictedChunks;
use super::cook::cook_rules;
use super::graph::plan::{Inputs, Plan};
use super::rules::{CookRule, Rules, SEPARATE_PRODUCTION_RULES};
use super::settings::{Settings, scan};
use super::what_if::edits::Edits;
use super::what_if::export::IniLines;
use crate::name::PrimaryAssetId;
use crate::registry::{ManageGraph, PackageId, Primaries, PrimaryIndex, Registry, Total};

/// Where the management graph should come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The cooker's manage edges if there are any, else computed ones. A map that the settings do
    /// not register counts as if they did.
    #[default]
    Auto,
    /// The cooker's manage edges, even if there are none.
    Recorded,
    /// Rebuilt from the settings. Chunks are then predicted too.
    Computed,
}

/// Where the management graph in use came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Source {
    /// The cooker wrote it into the registry.
    Recorded,
    /// It was rebuilt from the settings.
    Computed,
    /// The registry has no references, so management is unknown.
    Unavailable,
}

impl Source {
    /// `recorded`, `computed` or `unavailable`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Recorded => "recorded",
            Self::Computed => "computed",
            Self::Unavailable => "unavailable",
        }
    }
}

/// The primary assets of a build and what they manage.
#[derive(Debug)]
pub struct Management {
    registry: Arc<Registry>,
    source: Source,
    pub(crate) primaries: Primaries,
    /// As the cook recorded it or the settings give it. Chunks and cook rules follow this one alone.
    pub(crate) graph: Arc<ManageGraph>,
    /// The edges that it lacks because a map is not registered, or imports more than the registry says.
    assumed: ManageGraph,
    idle_maps: Vec<PackageId>,
    /// How many of the ids were not made up for such a map.
    own_ids: usize,
    /// By primary asset.
    rules: Vec<Rules>,
    predicted_chunks: Option<PredictedChunks>,
    inputs: Inputs,
    plan: Plan,
    what_if: Option<Edits>,
    baseline: OnceLock<Box<Self>>,
    cache: Cache,
}

/// Whole-build figures, each worked out when it is first needed.
#[derive(Debug, Default)]
struct Cache {
    registered_bytes: OnceLock<Vec<Option<u64>>>,
    assumed_bytes: OnceLock<Vec<Option<u64>>>,
    total_usage: OnceLock<Vec<u64>>,
    cook_rules: OnceLock<Vec<Option<CookRule>>>,
    chunk_totals: OnceLock<BTreeMap<i32, Total>>,
    development_cook_set: OnceLock<Vec<bool>>,
    production_cook_set: OnceLock<Vec<bool>>,
}

impl Management {
    /// Where the graph came from.
    pub fn source(&self) -> Source {
        self.source
    }

    /// The what-if that is laid over the project's rules.
    pub fn what_if(&self) -> Option<&Edits> {
        self.what_if.as_ref()
    }

    /// The ini lines that make the what-if's edits to types and assets. See also [`Self::label_steps`].
    pub fn ini_lines(&self) -> &[IniLines] {
        &self.plan.ini
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.plan.settings
    }

    /// Lines that were ignored, duplicate ids, and edits that do nothing.
    pub(crate) fn problems(&self) -> &[String] {
        &self.plan.problems
    }

    /// Says which edit does nothing, if any is so.
    pub(crate) fn idle_edit(&self) -> Option<&str> {
        self.plan.idle_edit.as_deref()
    }

    /// Whether the settings find a primary asset. Only then does it manage anything when computed.
    pub fn is_registered(&self, primary: PrimaryIndex) -> bool {
        self.plan.registered[primary.index()].is_some()
    }

    /// Whether this engine decides development and production apart, and so has all five cook rules.
    pub(crate) fn has_new_cook_rules(&self) -> bool {
        self.registry.version >= SEPARATE_PRODUCTION_RULES
    }

    /// Every primary asset, whether or not it manages anything.
    pub fn primary_assets(&self) -> impl Iterator<Item = PrimaryIndex> {
        // If an id's package was pruned from the registry, its management can be computed only if
        // it is a label.
        let known = |&primary: &PrimaryIndex| {
            self.source == Source::Recorded && !self.primaries.is_removed(primary)
                || self.package(primary).is_some()
                || self.is_registered(primary)
        };
        self.primaries.indices().filter(known)
    }

    /// The primary asset with this id, or else the one that the settings redirect it to.
    pub fn find(&self, id: &PrimaryAssetId) -> Option<PrimaryIndex> {
        self.primaries
            .find(id)
            .or_else(|| self.primaries.find(&self.plan.settings.redirects.id(id)?))
    }

    /// The name that the settings redirect a package to, or else its own.
    pub fn redirected<'a>(&'a self, package: &'a str) -> &'a str {
        self.plan.settings.redirects.package(package)
    }

    /// The primary asset that a package holds.
    pub fn primary_of(&self, package: PackageId) -> Option<PrimaryIndex> {
        self.primaries.of_package(package)
    }

    /// A primary asset's id.
    pub fn id(&self, primary: PrimaryIndex) -> &PrimaryAssetId {
        self.primaries.id(primary)
    }

    /// A primary asset's own package; `None` if the cook never met it and pruned it.
    pub fn package(&self, primary: PrimaryIndex) -> Option<PackageId> {
        self.primaries.package(primary)
    }

    /// A primary asset's rules. [`Self::rule_sources`] says where they come from.
    pub fn rules(&self, primary: PrimaryIndex) -> Rules {
        self.rules[primary.index()]
    }

    /// The cook rule that a package's managers give it, if they give one.
    pub fn cook_rule(&self, package: PackageId) -> Option<CookRule> {
        *self.all_cook_rules().get(package.index())?
    }

    fn all_cook_rules(&self) -> &[Option<CookRule>] {
        self.cache
            .cook_rules
            .get_or_init(|| cook_rules::compute(&self.registry, &self.graph, &self.rules))
    }

    /// A package's chunks: predicted under [`Mode::Computed`] or a what-if, otherwise the cooker's.
    /// Where it recorded none, they are those in the names of the containers, or else predicted.
    pub fn chunks(&self, package: PackageId) -> &[i32] {
        self.predicted_chunks
            .as_ref()
            .map_or_else(|| self.registry.chunks(package), |predicted| predicted.of(package))
    }

    /// What each chunk holds. A chunk that only a rule names holds nothing.
    pub(crate) fn chunk_totals(&self) -> &BTreeMap<i32, Total> {
        self.cache.chunk_totals.get_or_init(|| {
            let mut totals: BTreeMap<i32, Total> =
                self.graph.chunks.iter().map(|&(chunk, _)| (chunk, Total::default())).collect();
            for package in self.registry.packages() {
                for &chunk in self.chunks(package) {
                    totals.entry(chunk).or_default().add(self.registry.size(package));
                }
            }
            totals
        })
    }

    pub(crate) fn chunks_are_predicted(&self) -> bool {
        self.predicted_chunks.is_some()
    }

    /// Whether the settings look for a type in the place where a package lies.
    pub(crate) fn is_scanned_for(&self, asset_type: &str, package: PackageId) -> bool {
        let settings = &self.plan.settings;
        settings
            .asset_type(asset_type)
            .is_some_and(|known| scan::is_scanned(settings, known, &self.registry.name(package)))
    }
}
