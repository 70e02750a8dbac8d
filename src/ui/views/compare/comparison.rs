//! One comparison, worked out in three steps so that a slow one never holds up a quick one: the
//! package lists, then the patch, and on demand the changed blocks.

use std::sync::Arc;

use crate::audit::{self, Diff, Patch};
use crate::ui::kit::task::{Task, Workers};
use crate::{Build, Error, Progress, Result};

/// Work that is cancelled when nobody waits for it any more.
pub(super) struct Running<T> {
    pub progress: Progress,
    task: Task<Result<T>>,
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

#[derive(Default)]
pub(super) enum Step<T> {
    /// Not yet started, or cancelled.
    #[default]
    Idle,
    Running(Running<T>),
    Done(T),
    Failed(String),
}

impl<T: Send + 'static> Step<T> {
    pub fn start(
        workers: &Workers,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let progress = Progress::default();
        let watched = progress.clone();
        Self::Running(Running { progress, task: workers.start(move || work(&watched)) })
    }

    /// Returns whether the answer has just arrived.
    pub fn poll(&mut self) -> bool {
        let Self::Running(running) = self else { return false };
        *self = match running.task.poll() {
            None => return false,
            Some(Ok(answer)) => Self::Done(answer),
            Some(Err(Error::Cancelled)) => Self::Idle,
            Some(Err(error)) => Self::Failed(error.to_string()),
        };
        matches!(self, Self::Done(_))
    }

    pub fn progress(&self) -> Option<&Progress> {
        if let Self::Running(running) = self { Some(&running.progress) } else { None }
    }
}

pub(super) struct Comparison {
    builds: [Arc<Build>; 2],
    diff: Arc<Diff>,
    /// Shown until the patch is known.
    unpriced: Diff,
    pub patch: Step<Patch>,
    pub blocks: Step<u64>,
}

impl Comparison {
    /// Takes the first step.
    pub fn of(old: Arc<Build>, new: Arc<Build>) -> Self {
        let diff = Arc::new(Diff::of(&old, &new));
        let unpriced = diff.unpriced();
        Self { builds: [old, new], diff, unpriced, patch: Step::Idle, blocks: Step::Idle }
    }

    pub fn start_patch(&mut self, workers: &Workers) {
        let ([old, new], diff) = (self.builds.clone(), self.diff.clone());
        self.patch = Step::start(workers, move |watch| Patch::from_diff(&diff, &old, &new, watch));
    }

    pub fn start_blocks(&mut self, workers: &Workers) {
        let [old, new] = self.builds.clone();
        self.blocks =
            Step::start(workers, move |watch| audit::changed_block_bytes(&old, &new, watch));
    }

    /// Takes the answers that are ready. Returns whether [`Self::lists`] has changed.
    pub fn poll(&mut self) -> bool {
        self.blocks.poll();
        self.patch.poll()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.patch.progress().or(self.blocks.progress())
    }

    pub fn patch(&self) -> Option<&Patch> {
        if let Step::Done(patch) = &self.patch { Some(patch) } else { None }
    }

    pub fn lists(&self) -> &Diff {
        self.patch().map_or(&self.unpriced, |patch| &patch.listed)
    }
}
