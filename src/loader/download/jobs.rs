//! The chunks of the current build, and the threads that fetch and mount them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::cache::Cache;
use super::fetch::{Client, Stop};
use super::{Manifest, ManifestFile};
use crate::loader::SharedMounts;
use crate::mount::path;
use crate::{Error, Result};

pub(super) type Done = Box<dyn FnOnce(Result<()>) + Send>;

#[derive(Default)]
pub(super) struct Chunk {
    pub files: Vec<ManifestFile>,
    /// `None` while it is not mounted.
    pub mounted: Option<Vec<PathBuf>>,
    pub job: Option<Job>,
}

#[derive(Default)]
pub(super) struct Job {
    rank: (i32, Reverse<u64>),
    is_running: bool,
    mounts: bool,
    stop: Arc<Stop>,
    waiters: Vec<Done>,
}

#[derive(Default)]
pub(super) struct State {
    pub build_id: String,
    pub chunks: BTreeMap<i32, Chunk>,
    /// Callbacks for the next tick.
    pub pending_callbacks: Vec<Box<dyn FnOnce() + Send>>,
    tickets: u64,
    /// While the build changes, no job starts.
    is_paused: bool,
    is_shut_down: bool,
}

pub(super) struct Jobs {
    pub cache: Cache,
    pub client: Client,
    mounts: SharedMounts,
    state: Mutex<State>,
    changed: Condvar,
}

/// An error cannot be cloned, so each waiter gets a new one with the same message.
fn notify_waiters(waiters: Vec<Done>, chunk: i32, outcome: &Result<()>) {
    let copy = |error: &Error| match error {
        Error::Cancelled => Error::Cancelled,
        Error::Download { path, cause } => {
            Error::Download { path: path.clone(), cause: cause.clone() }
        }
        other => Error::Refused { path: format!("chunk {chunk}"), cause: other.to_string() },
    };
    waiters.into_iter().for_each(|done| done(outcome.as_ref().copied().map_err(copy)));
}

impl Jobs {
    pub fn new(cache: Cache, client: Client, mounts: SharedMounts) -> Self {
        Self { cache, client, mounts, state: Mutex::default(), changed: Condvar::new() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    fn wait_while<'a>(
        &self,
        mut state: MutexGuard<'a, State>,
        holds: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        self.changed.wait_while(&mut state, holds);
        state
    }

    pub fn add(&self, chunk: i32, priority: i32, mounts: bool, done: Done) {
        let mut state = self.state();
        state.tickets += 1;
        let rank = (priority, Reverse(state.tickets));
        let outcome = match state.chunks.get_mut(&chunk) {
            None => Err(Error::NotFound {
                what: "chunk in the manifest",
                name: chunk.to_string(),
                suggestions: Vec::new(),
            }),
            Some(Chunk { mounted: Some(_), .. }) => Ok(()),
            Some(Chunk { job, .. }) => {
                let job = job.get_or_insert_with(|| Job { rank, ..Job::default() });
                (job.rank, job.mounts) = (job.rank.max(rank), job.mounts || mounts);
                job.waiters.push(done);
                self.changed.notify_all();
                return;
            }
        };
        drop(state);
        done(outcome);
    }

    /// The main loop of a worker thread.
    pub fn run_worker(&self) {
        let next = |state: &State| {
            let jobs =
                state.chunks.iter().filter_map(|(&id, chunk)| Some((chunk.job.as_ref()?, id)));
            jobs.filter(|(job, _)| !job.is_running && !state.is_paused)
                .max_by_key(|(job, _)| job.rank)
                .map(|(_, id)| id)
        };
        loop {
            let mut state =
                self.wait_while(self.state(), |state| next(state).is_none() && !state.is_shut_down);
            let (Some(id), false) = (next(&state), state.is_shut_down) else { return };
            let (build_id, files) = (state.build_id.clone(), state.chunks[&id].files.clone());
            let job = state.job(id);
            job.is_running = true;
            let stop = job.stop.clone();
            drop(state);
            let fetched: Result<Vec<_>> = files
                .iter()
                .map(|file| self.client.file(&build_id, file, &self.cache, &stop))
                .collect();

            let (mut state, mut mounted) = (self.state(), None);
            let mut outcome = stop.pause(std::time::Duration::ZERO).and(fetched);
            if let Some(paths) = outcome.as_ref().ok().filter(|_| state.job(id).mounts) {
                // A listener of the mounts may ask for a chunk's status.
                drop(state);
                outcome = self.mount(paths).inspect(|paths| mounted = Some(paths.clone()));
                state = self.state();
            }
            let waiters = std::mem::take(&mut state.job(id).waiters);
            state.chunks.entry(id).and_modify(|chunk| (chunk.mounted, chunk.job) = (mounted, None));
            drop(state);
            self.changed.notify_all();
            notify_waiters(waiters, id, &outcome.map(drop));
        }
    }

    /// Mounts all of a chunk's containers or none, the first listed highest. A pak brings its `.utoc`.
    fn mount(&self, files: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let is_container = |file: &PathBuf| {
            let name = file.to_string_lossy();
            path::has_extension(&name, "pak")
                || path::has_extension(&name, "utoc")
                    && !files.contains(&file.with_extension("pak"))
        };
        let containers =
            files.iter().zip((1..=files.len() as i32).rev()).filter(|(file, _)| is_container(file));
        self.mounts.edit(|engine| {
            let mut mounted: Vec<PathBuf> = Vec::new();
            for (file, priority) in containers {
                if let Err(error) = engine.mount(file, Some(priority), None) {
                    mounted.iter().for_each(|earlier| drop(engine.unmount(earlier)));
                    return Err(error);
                }
                mounted.push(file.clone());
            }
            Ok(mounted)
        })
    }

    /// Stops the jobs of some chunks, and returns once none of them runs.
    fn cancel(&self, ids: &[i32]) {
        let is_running = |state: &mut State| {
            ids.iter().filter_map(|id| state.chunks.get(id)?.job.as_ref()).any(|job| job.is_running)
        };
        let state = self.state();
        ids.iter()
            .filter_map(|id| state.chunks.get(id)?.job.as_ref())
            .for_each(|job| job.stop.raise());
        drop(self.wait_while(state, is_running));
    }

    /// Takes a new manifest. A chunk whose files change is cancelled and unmounted first.
    pub fn adopt(&self, manifest: &Manifest) -> Result<()> {
        let mut listed: BTreeMap<i32, Vec<ManifestFile>> = BTreeMap::new();
        manifest
            .files
            .iter()
            .for_each(|file| listed.entry(file.chunk).or_default().push(file.clone()));
        let is_kept = |id: &i32, old: &[ManifestFile]| {
            listed.get(id).is_some_and(|new| {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| new.is_same(old))
            })
        };
        let mut state = self.wait_while(self.state(), |state| state.is_paused);
        state.is_paused = true;
        let changed: Vec<i32> = state
            .chunks
            .iter()
            .filter(|(id, old)| !is_kept(id, &old.files))
            .map(|(&id, _)| id)
            .collect();
        drop(state);
        self.cancel(&changed);

        let mut state = self.state();
        let gone: Vec<_> = changed.iter().filter_map(|id| state.chunks.remove_entry(id)).collect();
        listed
            .into_iter()
            .for_each(|(id, files)| state.chunks.entry(id).or_default().files = files);
        state.build_id = manifest.build_id.clone().unwrap_or_default();
        drop(state);
        let mounted = gone.iter().flat_map(|(_, chunk)| chunk.mounted.iter().flatten());
        self.mounts.edit(|engine| mounted.for_each(|file| drop(engine.unmount(file))));
        let removed =
            self.cache.remove(|cached| !manifest.files.iter().any(|file| file.is_same(cached)));
        self.state().is_paused = false;
        self.changed.notify_all();
        for (id, chunk) in gone {
            notify_waiters(chunk.job.unwrap_or_default().waiters, id, &Err(Error::Cancelled));
        }
        removed.map(drop)
    }

    /// Running jobs end by themselves, soon after.
    pub fn shut_down(&self) {
        let (mut state, mut unstarted) = (self.state(), Vec::new());
        state.is_shut_down = true;
        for (&id, chunk) in &mut state.chunks {
            chunk.job.iter().for_each(|job| job.stop.raise());
            unstarted.extend(chunk.job.take_if(|job| !job.is_running).map(|job| (id, job.waiters)));
        }
        let unticked = std::mem::take(&mut state.pending_callbacks);
        drop(state);
        drop(unticked);
        self.changed.notify_all();
        unstarted
            .into_iter()
            .for_each(|(id, waiters)| notify_waiters(waiters, id, &Err(Error::Cancelled)));
    }
}

impl State {
    fn job(&mut self, chunk: i32) -> &mut Job {
        self.chunks
            .get_mut(&chunk)
            .and_then(|chunk| chunk.job.as_mut())
            .expect("only its worker removes a running job")
    }
}
