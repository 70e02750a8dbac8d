//! Loads assets on worker threads, and keeps them for as long as something holds them.

use std::any::{Any, type_name};
use std::sync::Arc;
use std::{fmt, thread};

use super::requests::{PendingCallback, Phase, State};
use super::workers::LoaderCore;
use super::{
    Decoded, Handle, Holdings, LoadOptions, Loaded, Package, PackageSource, Residency,
    SoftObjectPath,
};
use crate::{Error, Progress, Result};

/// Unreal's `FStreamableManager`. Clones share one state, and any thread may use them. Dropping the
/// last one cancels what is still loading.
#[derive(Clone)]
pub struct StreamableManager(Arc<Running>);

struct Running(Arc<LoaderCore>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.with(State::shut_down);
    }
}

impl StreamableManager {
    /// Starts `threads` workers, and at least one. Each asset is its [`Package`].
    pub fn new(source: impl PackageSource, threads: usize) -> Self {
        Self::with_decoder(source, threads, |package| Ok(Box::new(package)))
    }

    /// Each asset is what `decoder` makes of its package, on a worker. Its imports may come later.
    pub fn with_decoder(
        source: impl PackageSource,
        threads: usize,
        decoder: impl Fn(Package) -> Decoded + Send + Sync + 'static,
    ) -> Self {
        let shared = Arc::new(LoaderCore::new(Box::new(source), Box::new(decoder)));
        for _ in 0..threads.max(1) {
            let shared = shared.clone();
            thread::spawn(move || shared.run_worker());
        }
        Self(Arc::new(Running(shared)))
    }

    pub(super) fn shared(&self) -> &Arc<LoaderCore> {
        &self.0.0
    }

    /// Loads assets with their hard dependencies. Null and repeated paths are dropped. It fails, and
    /// calls nothing back, if none is left or one has no root.
    pub fn request<P: Into<SoftObjectPath>>(
        &self,
        paths: impl IntoIterator<Item = P>,
        options: LoadOptions,
    ) -> Result<Handle> {
        Ok(self.begin(options.of_some(paths.into_iter().map(Into::into))?))
    }

    pub(super) fn begin(&self, LoadOptions { record, is_stalled }: LoadOptions) -> Handle {
        let id = self.shared().with(|state| {
            let id = state.add(record);
            if !is_stalled {
                state.start(id);
            }
            id
        });
        Handle { shared: self.shared().clone(), id }
    }

    /// A request with a high priority, and a wait for it.
    pub fn request_sync<P: Into<SoftObjectPath>>(
        &self,
        paths: impl IntoIterator<Item = P>,
    ) -> Result<Handle> {
        let options = LoadOptions::new().priority(LoadOptions::HIGH_PRIORITY);
        self.request(paths, options).inspect(|handle| _ = handle.wait())
    }

    /// Loads one asset and waits for it. It fails if that is missing, damaged or not a `T`.
    pub fn load_sync<T: Any + Send + Sync>(
        &self,
        path: impl Into<SoftObjectPath>,
    ) -> Result<Loaded<T>> {
        let handle = self.request_sync([path])?;
        handle.assets().pop().flatten().ok_or_else(|| {
            let (path, status) = handle.statuses().remove(0);
            let cause = match status {
                super::AssetStatus::Loaded => format!("it is not a {}", type_name::<T>()),
                status => format!("it {status}"),
            };
            Error::Refused { path: path.to_string(), cause }
        })
    }

    /// One handle for several of this manager's, which it keeps alive. It completes when none is
    /// loading, and is cancelled when all are. It is never stalled itself.
    pub fn combine(&self, children: &[Handle], options: LoadOptions) -> Result<Handle> {
        if children.is_empty()
            || children.iter().any(|child| !Arc::ptr_eq(&child.shared, self.shared()))
        {
            let cause = "it must have one or more handles of this manager".to_owned();
            return Err(Error::Refused { path: "the combined handle".to_owned(), cause });
        }
        Ok(self.combine_any(children, options))
    }

    /// With no children, it is complete at once.
    pub(super) fn combine_any(&self, children: &[Handle], mut options: LoadOptions) -> Handle {
        let mut seen = foldhash::HashSet::default();
        options
            .record
            .children
            .extend(children.iter().map(|child| child.id).filter(|&id| seen.insert(id)));
        self.begin(LoadOptions { is_stalled: false, ..options })
    }

    /// The asset at a path, while it and its dependencies are in memory.
    pub fn resolve(&self, path: &SoftObjectPath) -> Option<Loaded> {
        self.shared().with(|state| {
            state.graph.resolve(state.graph.find(path.package())?, path).ok().cloned()
        })
    }

    /// The active handles that asked for a path's package, the oldest first.
    pub fn active_handles(&self, path: &SoftObjectPath) -> Vec<Handle> {
        self.shared().with(|state| {
            let asks = |asset: &super::requests::RequestedAsset| {
                asset.path.package().eq_ignore_ascii_case(path.package())
            };
            let records = state.records.iter();
            let mut ids: Vec<_> = records
                .filter(|(_, record)| record.is_active() && record.assets.iter().any(asks))
                .map(|(&id, _)| id)
                .collect();
            ids.sort_unstable();
            ids.into_iter().map(|id| Handle::add_owner(self.shared(), state, id)).collect()
        })
    }

    /// Releases the managed handles that asked for a path, and no others.
    pub fn unload(&self, path: &SoftObjectPath) {
        let handles = self.active_handles(path);
        handles
            .iter()
            .filter(|handle| handle.with(|record| record.is_managed))
            .for_each(Handle::release);
    }

    /// Runs the callbacks that are due, in order, and then [collects garbage](Self::collect_garbage).
    /// One that becomes due meanwhile waits for the next tick. Call it once a frame.
    pub fn tick(&self) {
        let end =
            self.shared().with(|state| state.dispatched + state.pending_callbacks.len() as u64);
        while let Some(call) = self.shared().with(|state| self.next_call(state, end)) {
            call();
        }
        self.collect_garbage();
    }

    /// They are taken one by one, since a callback may cancel a later one.
    fn next_call(&self, state: &mut State, end: u64) -> Option<Box<dyn FnOnce()>> {
        let pending_callbacks = if state.dispatched < end {
            state.pending_callbacks.pop_front()?
        } else {
            return None;
        };
        state.dispatched += 1;
        match pending_callbacks {
            PendingCallback::Update(id, update, progress) => {
                let record = state.record(id);
                record.queued_updates -= 1;
                let is_wanted = record.phase != Phase::Cancelled;
                state.release_if_unused(id);
                Some(Box::new(move || _ = is_wanted.then(|| update(progress))))
            }
            PendingCallback::End(id) => {
                let (handle, record) =
                    (Handle::add_owner(self.shared(), state, id), state.record(id));
                record.is_end_queued = false;
                let [complete, cancel] =
                    [&mut record.on_complete, &mut record.on_cancel].map(std::mem::take);
                let (called, unused) = if record.phase == Phase::Complete {
                    (complete, cancel)
                } else {
                    (cancel, complete)
                };
                Some(Box::new(move || {
                    called.into_iter().for_each(|callback| callback(&handle));
                    handle.shared.with(|state| state.release_if_unused(id));
                    drop(unused);
                }))
            }
        }
    }

    /// Frees the packages that no handle and no [`Loaded`] holds, and returns how many they were.
    /// Until then, a request for one completes at once.
    pub fn collect_garbage(&self) -> usize {
        // A freed object may have held others.
        let rounds = std::iter::repeat_with(|| self.shared().with(State::collect_garbage));
        rounds.take_while(|&freed| freed > 0).sum()
    }

    /// Blocks until no package is queued or being read.
    pub fn flush(&self) {
        self.shared().with(State::drop_unwanted_reads);
        self.shared().wait(None, |state| state.graph.unread == 0);
    }

    /// The bytes of the packages in memory, as far as their sizes are known.
    pub fn resident_bytes(&self) -> u64 {
        self.shared().with(|state| {
            state
                .graph
                .resident()
                .filter_map(|(_, identity)| identity.size)
                .fold(0, u64::saturating_add)
        })
    }

    /// The active handles, what is in memory, and what holds it. It has an entry for each pair of a
    /// package and a handle that holds it.
    pub fn residency(&self) -> Residency {
        self.shared().with(Holdings::of).residency()
    }

    /// Ends all its loads for good, as dropping its last clone does.
    pub(crate) fn shut_down(&self) {
        self.shared().with(State::shut_down);
    }

    pub(crate) fn holdings(&self, progress: &Progress) -> Result<Holdings> {
        progress.advance(0)?;
        self.shared().with(Holdings::of).counted(progress)
    }
}

impl fmt::Debug for StreamableManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StreamableManager({} bytes resident)", self.resident_bytes())
    }
}
