//! One comparison, worked out in three steps so that a slow one never holds up a quick one: the
//! package lists, then the patch, and on demand the changed blocks.

use std::sync::Arc;

use crate::Build;
use crate::audit::{self, Diff, Patch};
use crate::ui::kit::{Job, Workers};

pub(super) struct Comparison {
    builds: [Arc<Build>; 2],
    diff: Arc<Diff>,
    /// Shown until the patch is known.
    unpriced: Diff,
    pub patch: Job<(), Patch>,
    pub blocks: Job<(), u64>,
}

impl Comparison {
    /// Takes the first step.
    pub fn of(old: Arc<Build>, new: Arc<Build>) -> Self {
        let diff = Arc::new(Diff::of(&old, &new));
        let unpriced = diff.unpriced();
        Self { builds: [old, new], diff, unpriced, patch: Job::default(), blocks: Job::default() }
    }

    pub fn start_patch(&mut self, workers: &Workers) {
        let ([old, new], diff) = (self.builds.clone(), self.diff.clone());
        self.patch.start(workers, (), move |(), watch| Patch::from_diff(&diff, &old, &new, watch));
    }

    pub fn start_blocks(&mut self, workers: &Workers) {
        let [old, new] = self.builds.clone();
        self.blocks
            .start(workers, (), move |(), watch| audit::changed_block_bytes(&old, &new, watch));
    }

    /// Takes the answers that are ready. Returns whether [`Self::lists`] has changed.
    pub fn poll(&mut self) -> bool {
        self.blocks.poll();
        self.patch.poll()
    }

    pub fn patch(&self) -> Option<&Patch> {
        self.patch.answer()
    }

    pub fn lists(&self) -> &Diff {
        self.patch().map_or(&self.unpriced, |patch| &patch.listed)
    }
}
