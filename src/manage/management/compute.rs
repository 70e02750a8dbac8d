//! Builds a [`Management`]: takes the cooker's graph, or computes one.

use std::sync::{Arc, OnceLock};

use super::{Cache, Management, Mode, Source};
use crate::manage::cook::chunks::{ChunkTree, PredictedChunks};
use crate::manage::graph::assumed::Base;
use crate::manage::graph::plan::{Inputs, Plan};
use crate::manage::graph::walk;
use crate::manage::settings::scan;
use crate::manage::what_if::edits::Edits;
use crate::name::PrimaryAssetId;
use crate::registry::ManageGraph;
use crate::registry::Registry;
use crate::{Progress, Result};

impl Management {
    /// With a what-if, or with every map treated as a primary asset, the graph is computed whatever
    /// `mode` says.
    pub(crate) fn new(
        registry: Arc<Registry>,
        inputs: Inputs,
        mode: Mode,
        what_if: Option<&Edits>,
        progress: &Progress,
    ) -> Result<Self> {
        let mode = if what_if.is_some() { Mode::Computed } else { mode };
        let source = match mode {
            _ if !registry.has_graph() => Source::Unavailable,
            _ if inputs.all_maps => Source::Computed,
            Mode::Auto if registry.graph.recorded.edge_count() > 0 => Source::Recorded,
            Mode::Recorded => Source::Recorded,
            Mode::Auto | Mode::Computed => Source::Computed,
        };
        let (mut plan, mut primaries) =
            Plan::new(&registry, &inputs, what_if, source != Source::Recorded);
        let measures_maps =
            mode != Mode::Recorded && source != Source::Unavailable && !registry.is_as_stored();
        let (own_ids, own_maps) = (primaries.len(), Vec::from_iter(scan::own_maps(&registry)));
        for &map in own_maps.iter().filter(|_| measures_maps) {
            if primaries.of_package(map).is_none() {
                primaries.insert(
                    PrimaryAssetId::new(PrimaryAssetId::MAP, &registry.name(map)),
                    Some(map),
                );
            }
        }
        plan.registered.resize(primaries.len(), None);
        let rules: Vec<_> =
            primaries.indices().map(|primary| plan.rules(&registry, &primaries, primary)).collect();

        let (mut graph, mut predicted_chunks) = (registry.graph.recorded.clone(), None);
        let tree = ChunkTree { parents: plan.settings.chunk_parents.clone() };
        if source == Source::Computed {
            graph = Arc::new(walk::compute(&registry, &primaries, &plan, &rules, &tree, progress)?);
        }
        let wants_prediction = mode == Mode::Computed || mode == Mode::Auto && inputs.lacks_chunks;
        if wants_prediction && source != Source::Unavailable {
            let chunking = plan.settings.is_chunking(&registry);
            predicted_chunks =
                Some(PredictedChunks::new(&registry, &graph, &rules, &tree, chunking));
        }
        let is_idle = |&map: &_| {
            primaries.of_package(map).is_none_or(|primary| graph.managed(primary.0).len() == 0)
        };
        let idle_maps = Vec::from_iter(own_maps.into_iter().filter(is_idle));
        let base = Base {
            registry: &registry,
            primaries: &primaries,
            graph: &graph,
            rules: &rules,
            idle_maps: &idle_maps,
        };
        let assumed =
            if measures_maps { base.missing_edges(progress)? } else { ManageGraph::default() };
        let mut management = Self {
            assumed,
            idle_maps,
            own_ids,
            registry,
            source,
            primaries,
            graph,
            rules,
            predicted_chunks,
            inputs,
            plan,
            what_if: what_if.cloned(),
            baseline: OnceLock::new(),
            cache: Cache::default(),
        };
        if what_if.is_some() && source == Source::Computed {
            management.baseline(progress)?;
        }
        if management.chunks_are_predicted() {
            let excluded = management.excluded_by_cook_rules();
            management.predicted_chunks.iter_mut().for_each(|chunks| chunks.remove(&excluded));
        }
        Ok(management)
    }

    /// Management as computed from the project, with chunks predicted and without any what-if.
    pub(crate) fn baseline(&self, progress: &Progress) -> Result<&Self> {
        if self.what_if.is_none()
            && (self.source == Source::Computed && self.chunks_are_predicted()
                || self.source == Source::Unavailable)
        {
            return Ok(self);
        }
        // Computing inside the lock could deadlock: a waiting rayon worker takes on other jobs.
        if let Some(baseline) = self.baseline.get() {
            return Ok(baseline);
        }
        let baseline =
            Self::new(self.registry.clone(), self.inputs.clone(), Mode::Computed, None, progress)?;
        Ok(self.baseline.get_or_init(|| Box::new(baseline)))
    }

    /// The baseline, if this is a what-if.
    pub(crate) fn before_what_if(&self) -> Option<&Self> {
        self.what_if.as_ref().and(self.baseline.get()).map(Box::as_ref)
    }
}
