//! What to load, and how.

use std::sync::Arc;

use foldhash::HashSet;

use super::requests::{Record, RequestedAsset};
use super::{AssetStatus, Handle, LoadProgress, SoftObjectPath};
use crate::{Error, Result};

/// How to load: the priority, the callbacks, and who holds the handle. A callback runs in
/// [`StreamableManager::tick`](super::StreamableManager::tick), on the thread that calls it.
#[derive(Default)]
#[must_use]
pub struct LoadOptions {
    pub(super) record: Record,
    pub(super) is_stalled: bool,
}

impl LoadOptions {
    /// The priority of a synchronous load. The default is 0.
    pub const HIGH_PRIORITY: i32 = 100;

    /// Priority 0, and no callback.
    pub fn new() -> Self {
        Self::default()
    }

    /// What [`Residency`](super::Residency) calls the handle. The default is its first path.
    pub fn name(mut self, name: &str) -> Self {
        name.clone_into(&mut self.record.name);
        self
    }

    /// Higher priorities are read first, with their dependencies.
    pub fn priority(mut self, priority: i32) -> Self {
        self.record.priority = priority;
        self
    }

    /// The manager itself holds the handle until it is released.
    pub fn managed(mut self) -> Self {
        self.record.is_managed = true;
        self
    }

    /// Nothing is loaded or held until [`Handle::start`] or a wait.
    pub fn stalled(mut self) -> Self {
        self.is_stalled = true;
        self
    }

    /// Runs once when every asset has loaded or failed. The assets are held until it returns.
    pub fn on_complete(mut self, callback: impl FnOnce(&Handle) + Send + 'static) -> Self {
        self.record.on_complete.push(Box::new(callback));
        self
    }

    /// Runs in place of [`Self::on_complete`] if the handle is cancelled before that has run.
    pub fn on_cancel(mut self, callback: impl FnOnce(&Handle) + Send + 'static) -> Self {
        self.record.on_cancel.push(Box::new(callback));
        self
    }

    /// Runs for each asset that finishes, but for the last.
    pub fn on_update(mut self, callback: impl Fn(LoadProgress) + Send + Sync + 'static) -> Self {
        self.record.on_update.push(Arc::new(callback));
        self
    }

    /// Like [`Self::of`], and fails if no path is left.
    pub(super) fn of_some(self, paths: impl Iterator<Item = SoftObjectPath>) -> Result<Self> {
        Some(self.of(paths)?).filter(|options| !options.record.assets.is_empty()).ok_or_else(|| {
            Error::Refused { path: "the request".to_owned(), cause: "it names no asset".to_owned() }
        })
    }

    /// Drops null and repeated paths.
    pub(super) fn of(mut self, paths: impl Iterator<Item = SoftObjectPath>) -> Result<Self> {
        let mut seen = HashSet::with_capacity_and_hasher(paths.size_hint().0, Default::default());
        self.record.assets.reserve(paths.size_hint().0);
        for path in paths.filter(|path| !path.is_null() && seen.insert(path.clone())) {
            if !path.package().starts_with('/') {
                let cause =
                    "it has no root; give a whole path such as /Game/Folder/Asset".to_owned();
                return Err(Error::Refused { path: path.package().to_owned(), cause });
            }
            self.record.assets.push(RequestedAsset {
                path,
                slot: None,
                status: AssetStatus::Pending,
            });
        }
        if let Some(first) = self.record.assets.first().filter(|_| self.record.name.is_empty()) {
            self.record.name = first.path.to_string();
        }
        Ok(self)
    }
}

impl std::fmt::Debug for LoadOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LoadOptions({:?}, priority {})", self.record.name, self.record.priority)
    }
}
