//! Work that reads a build's files, and so is done once, on demand, and can be watched and cancelled.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::{Progress, Result};

#[derive(Debug)]
pub(super) struct Pass<T> {
    result: OnceLock<T>,
    /// Held by whoever does the work, so that others wait for it.
    turn: Mutex<()>,
    running: Mutex<Option<Progress>>,
    has_stopped: AtomicBool,
}

impl<T> Pass<T> {
    /// With the result, if it is known already.
    pub fn new(result: Option<T>) -> Self {
        Self {
            result: result.map(OnceLock::from).unwrap_or_default(),
            turn: Mutex::default(),
            running: Mutex::default(),
            has_stopped: false.into(),
        }
    }

    /// The result. If the work fails or is cancelled, the next call tries again.
    pub fn run(&self, progress: &Progress, work: impl FnOnce() -> Result<T>) -> Result<&T> {
        self.run_unless(false, progress, work)?.ok_or(crate::Error::Cancelled)
    }

    /// The result for those who did not ask for the work by name, such as a cell of a table. It is
    /// `None` once the work has stopped, so that Cancel does not lead to a new start.
    pub fn run_once(&self, work: impl FnOnce(&Progress) -> Result<T>) -> Option<&T> {
        self.result.get().or_else(|| {
            let progress = Progress::default();
            self.run_unless(true, &progress, || work(&progress)).ok()?
        })
    }

    fn run_unless(
        &self,
        stays_stopped: bool,
        progress: &Progress,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<&T>> {
        let _turn = self.turn.lock();
        if self.result.get().is_none() && !(stays_stopped && self.has_stopped.load(Relaxed)) {
            *self.running.lock() = Some(progress.clone());
            let result = work();
            *self.running.lock() = None;
            let result = result.inspect_err(|_| self.has_stopped.store(true, Relaxed))?;
            self.result.get_or_init(|| result);
        }
        Ok(self.result.get())
    }

    /// The result, if the work has been done.
    pub fn get(&self) -> Option<&T> {
        self.result.get()
    }

    /// Whether [`Self::run_once`] would answer at once.
    pub fn is_settled(&self) -> bool {
        self.result.get().is_some() || self.has_stopped.load(Relaxed)
    }

    pub fn progress(&self) -> Option<Progress> {
        self.running.lock().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelled_work_starts_again_only_when_it_is_asked_for() {
        let pass = Pass::new(None);
        let cancelled = |progress: &Progress| {
            pass.progress().unwrap().cancel();
            progress.advance(0).map(|()| 1)
        };
        assert_eq!((pass.run_once(cancelled), pass.is_settled()), (None, true));
        assert_eq!(pass.run_once(|_| Ok(2)), None);
        assert_eq!(pass.run(&Progress::default(), || Ok(3)).unwrap(), &3);
        assert_eq!(pass.run_once(|_| Ok(4)), Some(&3));
    }
}
