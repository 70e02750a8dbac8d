//! The Asset Manager: its settings, and which primary asset manages which package.

mod chunks;
mod config;
mod cook_rules;
mod inherit;
mod labels;
mod rules;
mod scan;
mod settings;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use chunks::{ChunkTree, PredictedChunks};
use rules::PartialRules;
pub use rules::{CookRule, Rules};
pub(crate) use settings::{Settings, SettingsFile};

use crate::name::PrimaryAssetId;
use crate::registry::{ManageGraph, PackageId, Primaries, PrimaryIndex, Registry, Total};
use crate::{Progress, Result};

/// Where the management graph should come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The cooker's manage edges if there are any, else computed ones.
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
    pub(crate) graph: Arc<ManageGraph>,
    /// By primary asset.
    rules: Vec<Rules>,
    predicted_chunks: Option<PredictedChunks>,
    cache: Cache,
}

/// Whole-build figures, each worked out when it is first needed.
#[derive(Debug, Default)]
struct Cache {
    managed_bytes: OnceLock<Vec<Option<u64>>>,
    total_usage: OnceLock<Vec<u64>>,
    cook_rules: OnceLock<Vec<Option<CookRule>>>,
    chunk_totals: OnceLock<BTreeMap<i32, Total>>,
}

impl Management {
    /// With `all_maps`, every map is registered wherever it lies, and the graph is computed.
    pub(crate) fn new(
        registry: Arc<Registry>,
        settings: &Settings,
        mode: Mode,
        all_maps: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let recorded = &registry.graph.recorded;
        let source = match mode {
            _ if !registry.has_graph() => Source::Unavailable,
            _ if all_maps => Source::Computed,
            Mode::Auto if recorded.edge_count() > 0 => Source::Recorded,
            Mode::Recorded => Source::Recorded,
            Mode::Auto | Mode::Computed => Source::Computed,
        };

        let mut primaries = registry.primaries.clone();
        let maps: Vec<PackageId> =
            if all_maps { scan::maps(&registry).collect() } else { Vec::new() };
        for &map in &maps {
            if primaries.of_package(map).is_none() {
                primaries.insert(
                    PrimaryAssetId::new(PrimaryAssetId::MAP, &registry.name(map)),
                    Some(map),
                );
            }
        }

        let evidence = labels::LabelEvidence::new(&registry);
        let rules: Vec<Rules> = (primaries.indices())
            .map(|primary| match primaries.id(primary) {
                id if id.is_a(PrimaryAssetId::LABEL) => {
                    evidence.rules(primary).over(scan::type_rules(settings, id))
                }
                _ => scan::rules(&registry, &primaries, settings, primary),
            })
            .collect();

        let (mut graph, mut predicted_chunks) = (recorded.clone(), None);
        if source == Source::Computed {
            let mut registered = scan::register(&registry, &primaries, settings);
            if all_maps {
                scan::register_maps(&registry, &primaries, &maps, &mut registered);
            }
            let tree = ChunkTree { parents: settings.chunk_parents.clone() };
            graph = Arc::new(walk::compute(
                &registry,
                &primaries,
                &registered,
                &rules,
                &tree,
                progress,
            )?);
            if mode == Mode::Computed {
                // A cooker switch turns chunks on without the setting, and the cook shows when it did.
                let chunking = settings.generate_chunks || registry.is_chunked();
                predicted_chunks =
                    Some(PredictedChunks::new(&registry, &graph, &rules, &tree, chunking));
            }
        }
        Ok(Self {
            registry,
            source,
            primaries,
            graph,
            rules,
            predicted_chunks,
            cache: Cache::default(),
        })
    }

    /// Where the graph came from.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Every primary asset, whether or not it manages anything.
    pub fn primary_assets(&self) -> impl Iterator<Item = PrimaryIndex> {
        // Only recorded edges can say anything about an id whose package was pruned.
        let known = |&primary: &PrimaryIndex| {
            self.source == Source::Recorded || self.package(primary).is_some()
        };
        self.primaries.indices().filter(known)
    }

    /// The primary asset with this id.
    pub fn find(&self, id: &PrimaryAssetId) -> Option<PrimaryIndex> {
        self.primaries.find(id)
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

    /// A primary asset's rules. A label's are inferred from the cook.
    pub fn rules(&self, primary: PrimaryIndex) -> Rules {
        self.rules[primary.index()]
    }

    /// The packages that a primary asset manages, its own and uncooked ones included.
    pub fn managed(&self, primary: PrimaryIndex) -> impl ExactSizeIterator<Item = PackageId> {
        self.graph.packages.forward.targets(primary.0).iter().copied().map(PackageId)
    }

    /// The sum of the known sizes of the packages that a primary asset manages.
    pub(crate) fn managed_bytes(&self, primary: PrimaryIndex) -> Option<u64> {
        let sum = |primary| self.registry.total_size(self.managed(primary));
        self.cache.managed_bytes.get_or_init(|| self.primaries.indices().map(sum).collect())
            [primary.index()]
    }

    /// The primary assets that manage a package.
    pub fn managers(&self, package: PackageId) -> impl ExactSizeIterator<Item = PrimaryIndex> {
        self.graph.packages.backward().targets(package.0).iter().copied().map(PrimaryIndex)
    }

    /// The sum of the priorities of a package's managers; `None` if management is unknown.
    pub fn total_usage(&self, package: PackageId) -> Option<u64> {
        let totals = self.cache.total_usage.get_or_init(|| {
            let mut totals = vec![0; self.registry.package_limit()];
            for primary in self.primaries.indices() {
                let weight = u64::from(self.rules(primary).priority);
                self.managed(primary).for_each(|package| totals[package.index()] += weight);
            }
            totals
        });
        (self.source != Source::Unavailable).then(|| totals[package.index()])
    }

    /// The cook rule that a package's managers give it, if they give one.
    pub fn cook_rule(&self, package: PackageId) -> Option<CookRule> {
        let rules = self
            .cache
            .cook_rules
            .get_or_init(|| cook_rules::compute(&self.registry, &self.graph, &self.rules));
        *rules.get(package.index())?
    }

    /// A package's chunks: predicted under [`Mode::Computed`], otherwise the cooker's.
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

    /// The cooked maps that manage nothing, which as a rule means that they are not registered.
    pub(crate) fn idle_maps(&self) -> impl Iterator<Item = PackageId> {
        scan::maps(&self.registry).filter(|&map| {
            self.registry.is_cooked(map)
                && self.primary_of(map).is_none_or(|primary| self.managed(primary).len() == 0)
        })
    }
}
