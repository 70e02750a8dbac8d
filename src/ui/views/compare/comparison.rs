//! One comparison, worked out in three steps so that a slow one never holds up a quick one: the
//! package lists, then the patch, and on demand the changed blocks.

use std::sync::Arc;

use crate::audit::{self, Diff, Patch};
use crate::ui::kit::{Job, Workers};
use crate::{Build, BuildInfo};

pub(super) struct Comparison {
    builds: [Arc<Build>; 2],
    names: [String; 2],
    diff: Arc<Diff>,
    /// Shown until the patch is known.
    unpriced: Diff,
    pub patch: Job<(), Patch>,
    pub blocks: Job<(), u64>,
}

/// Where the two would have one name, each gets the first part of its path that differs.
fn side_names(old: &BuildInfo, new: &BuildInfo) -> [String; 2] {
    let kind = |info: &BuildInfo| format!("{} {}", info.platform, info.kind_label());
    let [before, after] = [old, new].map(|info| info.path.split(['/', '\\']));
    let apart = before
        .zip(after)
        .find(|(before, after)| before != after)
        .filter(|_| kind(old) == kind(new));
    [(old, apart.map(|parts| parts.0)), (new, apart.map(|parts| parts.1))].map(|(info, part)| {
        let more = Vec::from_iter(
            part.map(str::to_owned)
                .into_iter()
                .chain(info.modified.and_then(crate::report::number::date)),
        );
        if more.is_empty() { kind(info) } else { format!("{} ({})", kind(info), more.join(", ")) }
    })
}

impl Comparison {
    /// Takes the first step.
    pub fn of(old: Arc<Build>, new: Arc<Build>) -> Self {
        let diff = Arc::new(Diff::of(&old, &new));
        let unpriced = diff.unpriced();
        Self {
            names: side_names(old.info(), new.info()),
            builds: [old, new],
            diff,
            unpriced,
            patch: Job::default(),
            blocks: Job::default(),
        }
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

    pub fn names(&self) -> &[String; 2] {
        &self.names
    }

    pub fn patch(&self) -> Option<&Patch> {
        self.patch.answer()
    }

    pub fn lists(&self) -> &Diff {
        self.patch().map_or(&self.unpriced, |patch| &patch.listed)
    }
}
