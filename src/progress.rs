//! Progress and cancellation, shared between long work and whoever waits for it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;

use crate::{Error, Result};

/// A handle to watch or cancel long work from another thread. Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stage: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
}

impl Progress {
    /// What the work is doing now, in words for a user. Empty before it starts.
    pub fn stage(&self) -> &'static str {
        *self.0.stage.lock()
    }

    /// How much of the current stage is done, from 0 to 1, if that can be measured.
    pub fn fraction(&self) -> Option<f32> {
        let total = self.0.total.load(Relaxed);
        (total > 0).then(|| (self.0.done.load(Relaxed) as f32 / total as f32).min(1.0))
    }

    /// Asks the work to stop. It then returns [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// A handle under which no work starts, so that a call gives only what is known already.
    pub(crate) fn cancelled() -> Self {
        let progress = Self::default();
        progress.cancel();
        progress
    }

    /// Starts a stage of `total` steps; 0 when they cannot be counted.
    pub(crate) fn begin(&self, stage: &'static str, total: u64) -> Result<()> {
        *self.0.stage.lock() = stage;
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
        self.advance(0)
    }

    pub(crate) fn advance(&self, steps: u64) -> Result<()> {
        self.0.done.fetch_add(steps, Relaxed);
        if self.0.cancelled.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        Ok(())
    }
}
