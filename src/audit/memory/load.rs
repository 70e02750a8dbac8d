//! What some assets load, and the references that answer for most of it.

use super::Memory;
use super::loads::{Loads, Weight};
use super::ranking::{HeavyReference, MAX_REFERENCES, Ranking, SharedReference, first_possible};
use crate::audit::links::places::{Edge, Places};
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// How many of the references that save nothing are explained.
const MAX_SHARED: usize = 5;

pub(crate) struct Load {
    pub assets: Vec<PackageId>,
    pub memory: Memory,
    /// The largest first. Their savings overlap, so they do not add up.
    pub references: Vec<HeavyReference>,
    /// The largest that could be soft.
    pub best: Option<HeavyReference>,
    /// First the references taken as soft whose targets still load, and then the assets' own.
    pub shared: Vec<SharedReference>,
    /// The references of this load that were taken as soft.
    pub soft: Vec<Edge>,
    /// The load with those left hard, if there are any.
    pub before: Option<super::MemoryUse>,
    pub places: Places,
}

impl Load {
    /// With the figures that it would have if `soft` were soft. Only the references that
    /// `shown` picks from the ranking are kept, and have their places read.
    pub fn of(
        build: &Build,
        assets: &[PackageId],
        soft: &[Edge],
        shown: impl FnOnce(&Ranking) -> Vec<HeavyReference>,
        progress: &Progress,
    ) -> Result<Self> {
        let hard = Loads::read(build, progress)?;
        let (mut soft, mut before) = (soft.to_vec(), None);
        if !soft.is_empty() {
            let ranking = Ranking::new(build, hard, assets);
            soft.retain(|&edge| ranking.saving(edge).is_some());
            before = (!soft.is_empty()).then(|| hard.memory_of(build, assets));
        }
        let loads = &hard.without(&soft);
        // On a large load, each side walks the whole graph several times.
        let (ranking, memory) = std::thread::scope(|scope| {
            let memory = scope.spawn(|| {
                let targets = assets.iter().flat_map(|&asset| loads.graph.loaded_with(asset));
                loads.prepare(build, Weight::FullyStreamed, targets);
                Memory::loaded_by(build, loads, assets, progress)
            });
            let ranking = Ranking::new(build, loads, assets);
            (ranking, memory.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (references, memory) = (shown(&ranking), memory?);

        let still_loaded = soft.iter().map(|&edge| SharedReference {
            edge,
            brings: loads.total(build, edge.1, Weight::FullyStreamed),
            other_path: ranking.other_path(edge),
        });
        let mut shared =
            Vec::from_iter(still_loaded.filter(|reference| !reference.other_path.is_empty()));
        shared.extend(ranking.shared(build, loads, MAX_SHARED));

        let edges = references
            .iter()
            .map(|reference| reference.edge)
            .chain(shared.iter().map(|reference| reference.edge));
        let mut places = Places::read(build, edges.chain(soft.iter().copied()), progress)?;
        let best = first_possible(
            build,
            &ranking.candidates(build, MAX_REFERENCES),
            &mut places,
            progress,
        )?;
        Ok(Self { assets: assets.to_vec(), memory, references, best, shared, soft, before, places })
    }
}
