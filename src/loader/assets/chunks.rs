//! Holds a load back until the chunks that it needs are installed.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::AssetManager;
use crate::loader::{Handle, LoadOptions, SoftObjectPath};
use crate::{Error, Result};

/// Something that can fetch and mount a chunk, such as the `download` feature's downloader.
pub trait ChunkInstaller: Send + Sync + 'static {
    /// Whether there is such a chunk to fetch.
    fn offers(&self, chunk: i32) -> bool;

    /// Fetches and mounts it in the background, and then calls `done` on any thread.
    fn install(&self, chunk: i32, priority: i32, done: Box<dyn FnOnce(Result<()>) + Send>);
}

impl AssetManager {
    /// Like `bShouldAcquireMissingChunksOnLoad`: from now on, a load of something that is not mounted
    /// stalls while one of the chunks that hold it is installed.
    pub fn set_installer(&self, installer: impl ChunkInstaller) {
        self.known().installer = Some(Arc::new(installer));
    }

    /// Like [`StreamableManager::request`](crate::loader::StreamableManager::request), with path
    /// redirects and missing chunks seen to. It also fails if a path is only in chunks that the
    /// installer does not offer.
    pub fn request<P: Into<SoftObjectPath>>(
        &self,
        paths: impl IntoIterator<Item = P>,
        options: LoadOptions,
    ) -> Result<Handle> {
        let paths: Vec<SoftObjectPath> =
            paths.into_iter().map(|path| self.redirected_path(&path.into())).collect();
        self.request_with_chunks(options.of_some(paths.iter().cloned())?, &paths)
    }

    /// The request fails if a path in `required` is neither mounted nor installable.
    pub(super) fn request_with_chunks(
        &self,
        mut options: LoadOptions,
        required: &[SoftObjectPath],
    ) -> Result<Handle> {
        let installer = self.known().installer.clone();
        let Some(installer) = installer else { return Ok(self.streamable().begin(options)) };
        let chunks = self.missing_chunks(&*installer, &options, required)?;
        let priority = options.record.priority;
        options.record.starts_after_download = !options.is_stalled;
        options.is_stalled |= !chunks.is_empty();
        options.record.needs_chunks = !chunks.is_empty();
        let (handle, left) =
            (self.streamable().begin(options), Arc::new(AtomicUsize::new(chunks.len())));
        for chunk in chunks {
            let (handle, left) = (handle.clone(), left.clone());
            let done = move |outcome: Result<()>| {
                let failure =
                    outcome.err().map(|error| format!("Chunk {chunk} was not installed: {error}"));
                handle.with(|record| record.warnings.extend(failure));
                // After a failure it starts all the same, and ends with its assets missing.
                if left.fetch_sub(1, SeqCst) == 1 {
                    let starts_after_download = handle.with(|record| {
                        record.needs_chunks = false;
                        record.starts_after_download
                    });
                    if starts_after_download {
                        handle.start();
                    }
                }
            };
            installer.install(chunk, priority, Box::new(done));
        }
        Ok(handle)
    }

    /// Hard dependencies count too, where the registry lists them.
    fn missing_chunks(
        &self,
        installer: &dyn ChunkInstaller,
        options: &LoadOptions,
        required: &[SoftObjectPath],
    ) -> Result<BTreeSet<i32>> {
        let (registry, source) = (self.registry(), &self.streamable().shared().source);
        let mut open: Vec<_> = options
            .record
            .assets
            .iter()
            .filter_map(|asset| registry.find(asset.path.package()))
            .collect();
        let (mut seen, mut chunks) = (foldhash::HashSet::default(), BTreeSet::new());
        while let Some(package) = open.pop() {
            if !seen.insert(package) {
                continue;
            }
            open.extend(registry.imports(package));
            let (name, holders) = (registry.name(package), registry.chunks(package));
            if holders.is_empty()
                || holders.iter().any(|chunk| chunks.contains(chunk))
                || source.has(&name)
            {
                continue;
            }
            match holders.iter().find(|&&chunk| installer.offers(chunk)) {
                Some(&chunk) => _ = chunks.insert(chunk),
                None if required.iter().any(|path| path.package().eq_ignore_ascii_case(&name)) => {
                    let cause = format!(
                        "it is not mounted, and none of its chunks {holders:?} can be installed"
                    );
                    return Err(Error::Refused { path: name.into_owned(), cause });
                }
                None => {}
            }
        }
        Ok(chunks)
    }
}
