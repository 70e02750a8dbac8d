//! The lock around the loader's state, and the threads that read and decode.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::graph::ReadResult;
use super::package::Identity;
use super::requests::{Deferred, State};
use super::{AssetStatus, Decoded, Loaded, Package, PackageSource};
use crate::mount::stored_id;
use crate::name::NameTable;

pub(super) type Decoder = dyn Fn(Package) -> Decoded + Send + Sync;

pub(super) struct LoaderCore {
    pub source: Box<dyn PackageSource>,
    decoder: Box<Decoder>,
    state: Mutex<State>,
    /// Signalled when there is something to read.
    work: Condvar,
    /// Signalled when a handle ends or the queue runs dry.
    progress_made: Condvar,
}

impl LoaderCore {
    pub fn new(source: Box<dyn PackageSource>, decoder: Box<Decoder>) -> Self {
        Self {
            source,
            decoder,
            state: Mutex::default(),
            work: Condvar::new(),
            progress_made: Condvar::new(),
        }
    }

    pub fn with<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let had_queue = state.graph.has_queue();
        let outcome = change(&mut state);
        self.unlock(state, had_queue);
        outcome
    }

    fn unlock(&self, mut state: MutexGuard<'_, State>, had_queue: bool) {
        let Deferred { to_drop, wakers, should_notify } = std::mem::take(&mut state.deferred);
        let has_work = state.is_shut_down || !had_queue && state.graph.has_queue();
        drop(state);
        if has_work {
            self.work.notify_all();
        }
        if should_notify {
            self.progress_made.notify_all();
        }
        wakers.into_iter().for_each(std::task::Waker::wake);
        drop(to_drop);
    }

    /// Returns whether `is_over` came to hold in time.
    pub fn wait(&self, timeout: Option<Duration>, is_over: impl Fn(&State) -> bool) -> bool {
        let (mut state, keep_waiting) = (self.state.lock(), |state: &mut State| !is_over(state));
        match timeout {
            Some(timeout) => {
                _ = self.progress_made.wait_while_for(&mut state, keep_waiting, timeout)
            }
            None => self.progress_made.wait_while(&mut state, keep_waiting),
        }
        is_over(&state)
    }

    /// The main loop of a worker thread.
    pub fn run_worker(&self) {
        let mut done = None;
        loop {
            let mut state = self.state.lock();
            if done.is_none() {
                let is_idle = |state: &mut State| !state.graph.has_queue() && !state.is_shut_down;
                self.work.wait_while(&mut state, is_idle);
            }
            if state.is_shut_down {
                return;
            }
            let had_queue = state.graph.has_queue();
            if let Some((slot, result)) = done.take() {
                state.finish_read(slot, result);
            }
            let next = state.next_read();
            self.unlock(state, had_queue);
            done = next.map(|(slot, name)| (slot, self.read(&name)));
        }
    }

    fn read(&self, name: &Arc<str>) -> ReadResult {
        let failed = |why| ReadResult {
            outcome: Err(why),
            imports: Vec::new(),
            import_names: NameTable::default(),
            redirect: None,
        };
        // A worker that died would leave every wait for this package hanging.
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| {
            let package =
                self.source.read(name).map_err(|error| AssetStatus::Failed(error.to_string()));
            self.decode(package?.ok_or(AssetStatus::Missing)?, name)
        }));
        let panicked = |_| Err(AssetStatus::Failed(format!("reading or decoding {name} panicked")));
        attempt.unwrap_or_else(panicked).unwrap_or_else(failed)
    }

    fn decode(&self, package: Package, asked_for: &Arc<str>) -> Result<ReadResult, AssetStatus> {
        let Package { name, assets, size, container, .. } = &package;
        let identity = Arc::new(Identity {
            name: if **asked_for == **name { asked_for.clone() } else { name.as_str().into() },
            assets: assets.clone(),
            size: *size,
            container: container.clone(),
        });
        let needed = package.imports.iter().chain(&package.redirect);
        let imports: Vec<u64> = needed.clone().map(|name| stored_id(name)).collect();
        let mut import_names =
            NameTable::with_capacity(imports.len(), needed.clone().map(String::len).sum());
        needed.for_each(|name| import_names.push(name));
        let redirect = package.redirect.as_deref().map(stored_id);
        // A program's decoder knows nothing of redirectors, and nothing resolves to one.
        let decoded =
            if redirect.is_some() { Ok(Box::new(()) as _) } else { (self.decoder)(package) };
        let object = decoded.map_err(|error| {
            AssetStatus::Failed(format!("{} cannot be decoded: {error}", identity.name))
        })?;
        Ok(ReadResult {
            outcome: Ok(Loaded { object: object.into(), identity }),
            imports,
            import_names,
            redirect,
        })
    }
}
