//! A request as its owner sees it.

use std::any::Any;
use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use serde::Serialize;

use super::requests::{Id, Phase, Record, RequestedAsset, State};
use super::workers::LoaderCore;
use super::{Loaded, SoftObjectPath};

/// Where a handle stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LoadState {
    /// It waits to be started, or for a chunk to download.
    Stalled,
    /// Some assets are still to come.
    Loading,
    /// Every asset has loaded or failed, and is held.
    Complete,
    /// It completed, and has let go.
    Released,
    /// It was cancelled, and has let go.
    Cancelled,
}

/// What became of one requested asset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetStatus {
    /// It has not finished.
    Pending,
    /// It loaded. Some of its imports may not have: see [`Handle::warnings`].
    Loaded,
    /// No mounted file holds it.
    Missing,
    /// It could not be read or decoded. The message names the file and the cause.
    Failed(String),
}

/// How many of the requested paths have finished. Their dependencies do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadProgress {
    /// Loaded or failed. A stalled handle has nothing outstanding, so all of its paths count.
    pub finished: usize,
    /// With those of a combined handle's children.
    pub requested: usize,
}

impl LoadProgress {
    /// From 0 to 1.
    pub fn fraction(self) -> f32 {
        if self.requested == 0 { 1.0 } else { self.finished as f32 / self.requested as f32 }
    }
}

impl fmt::Display for AssetStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pending => f.write_str("has not finished loading"),
            Self::Loaded => f.write_str("is loaded"),
            Self::Missing => f.write_str("is missing"),
            Self::Failed(cause) => write!(f, "failed to load: {cause}"),
        }
    }
}

impl Record {
    pub(super) fn state(&self) -> LoadState {
        match self.phase {
            Phase::Stalled => LoadState::Stalled,
            Phase::Loading => LoadState::Loading,
            Phase::Complete if self.is_released => LoadState::Released,
            Phase::Complete => LoadState::Complete,
            Phase::Cancelled => LoadState::Cancelled,
        }
    }
}

/// Keeps the requested assets in memory. Dropping the last clone releases it.
///
/// It can be awaited on any executor, and then gives itself back once it is complete or cancelled.
/// Neither that nor [`Self::wait`] needs a tick.
pub struct Handle {
    pub(super) shared: Arc<LoaderCore>,
    pub(super) id: Id,
}

impl Handle {
    /// `state` is that of `shared`.
    pub(super) fn add_owner(shared: &Arc<LoaderCore>, state: &mut State, id: Id) -> Self {
        state.record(id).owners += 1;
        Self { shared: shared.clone(), id }
    }

    pub(super) fn with<T>(&self, inspect: impl FnOnce(&mut Record) -> T) -> T {
        self.shared.with(|state| inspect(state.record(self.id)))
    }

    /// Where it stands.
    pub fn state(&self) -> LoadState {
        self.with(|record| record.state())
    }

    /// Whether it is neither released nor cancelled.
    pub fn is_active(&self) -> bool {
        self.with(|record| record.is_active())
    }

    /// How far it has come.
    pub fn progress(&self) -> LoadProgress {
        self.shared.with(|state| state.progress(self.id))
    }

    /// Starts it if it is stalled, or else its stalled children. One that waits for a chunk starts
    /// when that has come.
    pub fn start(&self) {
        self.shared.with(|state| state.start_with_descendants(self.id));
    }

    pub(super) fn raise(&self, priority: i32) {
        self.shared.with(|state| state.raise(self.id, priority.into()));
    }

    /// Lets go of the assets. While it is loading, that waits until the load and its callback are done.
    pub fn release(&self) {
        self.shared.with(|state| {
            state.record(self.id).is_released = true;
            state.release_if_unused(self.id);
        });
    }

    /// Lets go at once, and drops the reads that have not begun. A complete callback that has not
    /// run never does. The children of a combined handle go on.
    pub fn cancel(&self) {
        self.shared.with(|state| state.cancel(self.id));
    }

    /// Blocks until it is complete or cancelled. Its reads go to the front of the queue, and it does
    /// not wait for others. It starts what was stalled, unless that waits for a chunk. A decoder
    /// must not call it.
    pub fn wait(&self) -> LoadState {
        self.wait_within(None);
        self.state()
    }

    /// Like [`Self::wait`]. Returns false if the time ran out.
    pub fn wait_for(&self, timeout: Duration) -> bool {
        self.wait_within(Some(timeout))
    }

    fn wait_within(&self, timeout: Option<Duration>) -> bool {
        self.shared.with(|state| state.prioritize(self.id));
        self.shared.wait(timeout, |state| !state.records[&self.id].is_running())
    }

    /// Adds a callback, like [`LoadOptions::on_complete`](super::LoadOptions::on_complete).
    /// Returns false, and drops it, if the handle is no longer loading.
    #[must_use]
    pub fn on_complete(&self, callback: impl FnOnce(&Self) + Send + 'static) -> bool {
        self.bind(|record| record.on_complete.push(Box::new(callback)))
    }

    /// The same for [`LoadOptions::on_cancel`](super::LoadOptions::on_cancel).
    #[must_use]
    pub fn on_cancel(&self, callback: impl FnOnce(&Self) + Send + 'static) -> bool {
        self.bind(|record| record.on_cancel.push(Box::new(callback)))
    }

    /// The same for [`LoadOptions::on_update`](super::LoadOptions::on_update).
    #[must_use]
    pub fn on_update(&self, callback: impl Fn(LoadProgress) + Send + Sync + 'static) -> bool {
        self.bind(|record| record.on_update.push(Arc::new(callback)))
    }

    fn bind(&self, add: impl FnOnce(&mut Record)) -> bool {
        let mut add = Some(add);
        self.with(|record| add.take_if(|_| record.is_running()).map(|add| add(record)).is_some())
    }

    fn each_asset<T>(&self, inspect: impl Fn(&State, &RequestedAsset) -> T) -> Vec<T> {
        self.shared.with(|state| {
            let ids = state.with_descendants(self.id);
            let assets = ids.iter().flat_map(|id| &state.records[id].assets);
            assets.map(|asset| inspect(state, asset)).collect()
        })
    }

    /// The requested paths, in order, and what became of each.
    pub fn statuses(&self) -> Vec<(SoftObjectPath, AssetStatus)> {
        self.each_asset(|_, asset| (asset.path.clone(), asset.status.clone()))
    }

    /// The requested assets, in order. `None` stands for one that failed, is not a `T`, or was let
    /// go. The list is empty until the handle is complete.
    pub fn assets<T: Any + Send + Sync>(&self) -> Vec<Option<Loaded<T>>> {
        self.objects().into_iter().map(|object| object?.downcast()).collect()
    }

    pub(super) fn objects(&self) -> Vec<Option<Loaded>> {
        if self.with(|record| record.phase != Phase::Complete) {
            return Vec::new();
        }
        self.each_asset(|state, asset| state.graph.resolve(asset.slot?, &asset.path).ok().cloned())
    }

    /// A sentence for each asset that it skipped or could not load, and, while it holds them, for
    /// each import of theirs that is missing or damaged.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_with(|by, import| {
            Some(format!("{by} imports {import}, which {}", AssetStatus::Missing))
        })
    }

    /// The same, with `missing_import` to word each import that has no file, or to leave it out.
    /// That runs under the loader's lock.
    pub(crate) fn warnings_with(
        &self,
        mut missing_import: impl FnMut(&str, &str) -> Option<String>,
    ) -> Vec<String> {
        self.shared.with(|state| {
            let (mut warnings, mut roots) = (Vec::new(), Vec::new());
            for record in state.with_descendants(self.id).iter().map(|id| &state.records[id]) {
                let has_failed = |asset: &&RequestedAsset| {
                    !matches!(asset.status, AssetStatus::Pending | AssetStatus::Loaded)
                };
                let failed = record.assets.iter().filter(has_failed);
                warnings.extend(record.warnings.iter().cloned());
                warnings.extend(failed.map(|asset| format!("{} {}", asset.path, asset.status)));
                roots.extend(record.slots().filter(|_| state.graph.may_have_failures));
            }
            state.graph.walk(roots, |graph, slot, by| {
                warnings.extend(by.zip(graph.failure(slot)).and_then(|(by, why)| match why {
                    AssetStatus::Missing => missing_import(graph.name(by), graph.name(slot)),
                    why => Some(format!(
                        "{} imports {}, which {why}",
                        graph.name(by),
                        graph.name(slot)
                    )),
                }));
                true
            });
            let mut seen = foldhash::HashSet::default();
            warnings.retain(|warning| seen.insert(warning.clone()));
            warnings
        })
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        self.shared.with(|state| Self::add_owner(&self.shared, state, self.id))
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.shared.with(|state| state.remove_owner(self.id));
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shared, &other.shared) && self.id == other.id
    }
}

impl Eq for Handle {}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, state) = self.with(|record| (record.name.clone(), record.state()));
        write!(f, "Handle({name}, {state:?})")
    }
}

/// The future of a [`Handle`].
#[derive(Debug)]
#[must_use]
pub struct Finished(Handle);

impl IntoFuture for Handle {
    type Output = Self;
    type IntoFuture = Finished;

    fn into_future(self) -> Finished {
        Finished(self)
    }
}

impl Future for Finished {
    type Output = Handle;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Handle> {
        let mut waker = Some(context.waker().clone());
        let is_running = self.0.with(|record| {
            let is_new = |new: &mut _| !record.wakers.iter().any(|known| known.will_wake(new));
            let new = if record.is_running() { waker.take_if(is_new) } else { None };
            record.wakers.extend(new);
            record.is_running()
        });
        if is_running { Poll::Pending } else { Poll::Ready(self.0.clone()) }
    }
}
