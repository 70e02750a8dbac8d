//! Downloads chunks from a server laid out for Unreal's ChunkDownloader, and mounts them. It needs
//! the `download` feature.
//!
//! 1. When the downloader opens, it deletes any container in `PakCache` that the cache's own manifest does not list.
//! 2. It fetches the manifest `<base>/<build id>/BuildManifest-<Platform>.txt`. It refuses one that is larger than 16 MiB,
//!    or that lists anything but plain file names.
//! 3. It downloads files with higher priorities first. An interrupted download resumes where it stopped. By default, it
//!    gives up after five attempts that make no progress, whereas the engine retries for ever.
//! 4. It keeps a file as `NAME.part` in `PakCache` until it has checked the size, and the hash if the manifest gives a
//!    `SHA1:` version. It repeats that check before each mount.
//! 5. It mounts all of a chunk's containers or none. The one that is listed first gets the highest order.
//!
//! ```no_run
//! use cookscope::loader::SharedMounts;
//! use cookscope::loader::download::{ChunkDownloader, DownloadOptions};
//! use cookscope::mount::MountEngine;
//!
//! let engine = MountEngine::start("Windows/MyGame", "Windows", &Default::default(), &Default::default())?;
//! let options = DownloadOptions::new("Downloads", "Windows", vec!["https://cdn.example.com/game".into()]);
//! let downloader = ChunkDownloader::new(SharedMounts::new(engine), &options)?;
//! downloader.update_build("Release1")?;
//! downloader.mount(&[1001]).wait()?;
//! # Ok::<(), cookscope::Error>(())
//! ```

mod cache;
mod fetch;
mod jobs;
mod manifest;
mod options;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::{fmt, thread};

use cache::Cache;
use jobs::{Done, Jobs};
pub use manifest::{Manifest, ManifestFile};
pub use options::DownloadOptions;
use parking_lot::{Condvar, Mutex};

use super::{ChunkInstaller, SharedMounts};
use crate::{Error, Result};

/// How much of a chunk is here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChunkStatus {
    /// The manifest does not list it.
    Unknown,
    /// None of it.
    Remote,
    /// Some of it.
    Partial,
    /// It is queued or on its way.
    Downloading,
    /// All of its files.
    Cached,
    /// All of it, and the game can read it.
    Mounted,
}

/// Unreal's `FChunkDownloader`. Clones share one state. Dropping the last one stops all downloads,
/// and keeps their parts for the next time.
#[derive(Clone)]
pub struct ChunkDownloader(Arc<Running>);

struct Running(Arc<Jobs>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.shut_down();
    }
}

impl ChunkDownloader {
    /// Opens the cache and clears out what is not its own. It knows no chunk until it has a build.
    pub fn new(mounts: SharedMounts, options: &DownloadOptions) -> Result<Self> {
        let cache = Cache::open(&options.folder, options.embedded.as_deref())?;
        let jobs = Arc::new(Jobs::new(cache, fetch::Client::new(options), mounts));
        for _ in 0..options.parallel.max(1) {
            let jobs = jobs.clone();
            thread::spawn(move || jobs.run_worker());
        }
        Ok(Self(Arc::new(Running(jobs))))
    }

    fn jobs(&self) -> &Arc<Jobs> {
        &self.0.0
    }

    /// Fetches a build's manifest, and blocks until it is in use. Files with the same name and version
    /// are kept. The others are cancelled, unmounted and deleted. A failure changes nothing.
    pub fn update_build(&self, build_id: &str) -> Result<Manifest> {
        let (manifest, bytes) = self.jobs().client.manifest(build_id)?;
        self.jobs().cache.keep_build_manifest(&bytes)?;
        self.jobs().adopt(&manifest).map(|()| manifest)
    }

    /// Uses the manifest that was fetched last, with no server.
    pub fn load_cached_build(&self) -> Result<Manifest> {
        let manifest = self.jobs().cache.build_manifest()?;
        self.jobs().adopt(&manifest).map(|()| manifest)
    }

    /// How much of a chunk is here.
    pub fn status(&self, chunk: i32) -> ChunkStatus {
        let (state, cache) = (self.jobs().state(), &self.jobs().cache);
        match state.chunks.get(&chunk) {
            None => ChunkStatus::Unknown,
            Some(chunk) if chunk.mounted.is_some() => ChunkStatus::Mounted,
            Some(chunk) if chunk.files.iter().all(|file| cache.copies(file).next().is_some()) => {
                ChunkStatus::Cached
            }
            Some(chunk) if chunk.job.is_some() => ChunkStatus::Downloading,
            Some(chunk) if chunk.files.iter().any(|file| cache.bytes(file) > 0) => {
                ChunkStatus::Partial
            }
            Some(_) => ChunkStatus::Remote,
        }
    }

    /// Brings chunks into the cache. Higher priorities go first.
    pub fn download(&self, chunks: &[i32], priority: i32) -> Transfer {
        self.transfer(chunks, priority, false)
    }

    /// Downloads what is missing, ahead of all else, checks every file, and mounts the chunks. It
    /// registers no root and adds no registry.
    pub fn mount(&self, chunks: &[i32]) -> Transfer {
        self.transfer(chunks, i32::MAX, true)
    }

    fn transfer(&self, chunks: &[i32], priority: i32, mounts: bool) -> Transfer {
        let outcome = Arc::new((
            Mutex::new(Outcome { left: chunks.len(), ..Outcome::default() }),
            Condvar::new(),
        ));
        for &chunk in chunks {
            let (outcome, jobs) = (outcome.clone(), Arc::downgrade(self.jobs()));
            let done = move |result: Result<()>| {
                let mut progress = outcome.0.lock();
                (progress.left, progress.failure) =
                    (progress.left - 1, progress.failure.take().or(result.err()));
                jobs.upgrade().inspect(|jobs| progress.queue_callbacks(jobs));
                outcome.1.notify_all();
            };
            self.jobs().add(chunk, priority, mounts, Box::new(done));
        }
        Transfer { jobs: self.jobs().clone(), chunks: chunks.to_vec(), outcome }
    }

    /// Runs the callbacks of the transfers that have ended.
    pub fn tick(&self) {
        let pending_callbacks = std::mem::take(&mut self.jobs().state().pending_callbacks);
        pending_callbacks.into_iter().for_each(|callback| callback());
    }

    /// Deletes the cached files that fail their SHA-1, and returns how many they were. Like
    /// [`Self::flush_cache`], it leaves the files of chunks that are mounted or on their way.
    pub fn validate_cache(&self) -> Result<usize> {
        let cache = &self.jobs().cache;
        let is_damaged = |file: &ManifestFile| {
            cache.complete_path(file).exists() && !cache::is_valid(&cache.complete_path(file), file)
        };
        let damaged: Vec<ManifestFile> = cache.listed().into_iter().filter(is_damaged).collect();
        self.remove_unused(|file| damaged.contains(file))
    }

    /// Deletes the cached files, and returns how many they were.
    pub fn flush_cache(&self) -> Result<usize> {
        self.remove_unused(|_| true)
    }

    fn remove_unused(&self, is_unwanted: impl Fn(&ManifestFile) -> bool) -> Result<usize> {
        let state = self.jobs().state();
        let in_use = || {
            state
                .chunks
                .values()
                .filter(|chunk| chunk.job.is_some() || chunk.mounted.is_some())
                .flat_map(|chunk| &chunk.files)
        };
        self.jobs()
            .cache
            .remove(|file| is_unwanted(file) && !in_use().any(|used| used.is_same(file)))
    }
}

impl ChunkInstaller for ChunkDownloader {
    fn offers(&self, chunk: i32) -> bool {
        self.jobs().state().chunks.contains_key(&chunk)
    }

    fn install(&self, chunk: i32, priority: i32, done: Done) {
        self.jobs().add(chunk, priority, true, done);
    }
}

impl fmt::Debug for ChunkDownloader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ChunkDownloader({:?})", self.jobs().state().build_id)
    }
}

#[derive(Default)]
struct Outcome {
    left: usize,
    failure: Option<Error>,
    callbacks: Vec<Box<dyn FnOnce(bool) + Send>>,
}

impl Outcome {
    fn queue_callbacks(&mut self, jobs: &Jobs) {
        if self.left == 0 {
            let succeeded = self.failure.is_none();
            jobs.state().pending_callbacks.extend(
                self.callbacks.drain(..).map(|callback| Box::new(move || callback(succeeded)) as _),
            );
        }
    }
}

/// Some chunks on their way. They go on if it is dropped.
pub struct Transfer {
    jobs: Arc<Jobs>,
    chunks: Vec<i32>,
    outcome: Arc<(Mutex<Outcome>, Condvar)>,
}

impl Transfer {
    /// Blocks until every chunk is done, and gives the first failure.
    pub fn wait(self) -> Result<()> {
        let mut outcome = self.outcome.0.lock();
        self.outcome.1.wait_while(&mut outcome, |outcome| outcome.left > 0);
        outcome.failure.take().map_or(Ok(()), Err)
    }

    /// Calls back in the first [`ChunkDownloader::tick`] after the end, with whether all went well.
    pub fn on_complete(&self, callback: impl FnOnce(bool) + Send + 'static) {
        let mut outcome = self.outcome.0.lock();
        outcome.callbacks.push(Box::new(callback));
        outcome.queue_callbacks(&self.jobs);
    }

    /// The bytes that are here, and those of all its files.
    pub fn progress(&self) -> (u64, u64) {
        let state = self.jobs.state();
        let files = self
            .chunks
            .iter()
            .filter_map(|chunk| state.chunks.get(chunk))
            .flat_map(|chunk| &chunk.files);
        files.fold((0, 0), |(here, all), file| {
            (here.saturating_add(self.jobs.cache.bytes(file)), all.saturating_add(file.size))
        })
    }
}

impl fmt::Debug for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Transfer({:?})", self.chunks)
    }
}
