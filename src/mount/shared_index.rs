//! One index over all mounts, so that a lookup costs the same with 500 containers as with five.

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::fast::RandomState;

use super::Mount;
use crate::format::iostore::ChunkId;
use crate::name::fold;

/// With fewer mounts, asking each in turn is as fast.
const MIN_MOUNTS: usize = 6;

/// It describes one list of mounts, and is replaced when that changes.
#[derive(Debug, Default)]
pub(super) struct SharedIndex {
    hasher: RandomState,
    paths: LazyTable,
    chunks: LazyTable,
}

/// It is made once the lookups without it have cost about as much as making it. A game's start,
/// which mounts and looks up by turns, therefore never pays for it.
#[derive(Debug, Default)]
struct LazyTable {
    mounts_asked: AtomicUsize,
    file_count: OnceLock<usize>,
    entries: OnceLock<Vec<Entry>>,
}

/// A hash, the place of a mount, and one of its files.
type Entry = (u64, u32, u32);

impl LazyTable {
    /// The entries with a hash, by mount and then by file. `None` while there is no table.
    fn find(
        &self,
        mounts: &[Mount],
        hash: impl FnOnce() -> u64,
        hashes_of: impl Fn(&Mount) -> Vec<(u64, u32)>,
    ) -> Option<impl Iterator<Item = (usize, usize)>> {
        let entries = match self.entries.get() {
            Some(entries) => entries,
            None if mounts.len() < MIN_MOUNTS => return None,
            None => {
                let count = || mounts.iter().map(|mount| mount.container.len()).sum();
                let due = *self.file_count.get_or_init(count);
                // One caller makes it, and the others go on without it meanwhile.
                let asked = self.mounts_asked.fetch_add(mounts.len(), Relaxed);
                if !(asked..asked + mounts.len()).contains(&due) {
                    return None;
                }
                let mut entries = Vec::with_capacity(due);
                for (place, mount) in (0..).zip(mounts) {
                    entries.extend(
                        hashes_of(mount).into_iter().map(|(hash, file)| (hash, place, file)),
                    );
                }
                entries.sort_unstable();
                self.entries.get_or_init(|| entries)
            }
        };
        let hash = hash();
        let from_first = &entries[entries.partition_point(|entry| entry.0 < hash)..];
        let same = from_first.iter().take_while(move |entry| entry.0 == hash);
        Some(same.map(|&(_, mount, file)| (mount as usize, file as usize)))
    }
}

impl SharedIndex {
    /// Each mount that has a path from the root, with its first file of that path, in the order of
    /// `mounts`. `None` if each mount has to be asked.
    pub fn copies<'a>(&self, mounts: &'a [Mount], path: &str) -> Option<Vec<(&'a Mount, usize)>> {
        let hashes_of = |mount: &Mount| {
            let mut full_path = mount.prefix.clone();
            let hashed = |file: usize| {
                let path = Some(mount.container.file_path(file)).filter(|path| !path.is_empty())?;
                full_path.replace_range(mount.prefix.len().., path);
                Some((fold::hash_one(&self.hasher, &full_path), file as u32))
            };
            (0..mount.container.len()).filter_map(hashed).collect()
        };
        let found = self.paths.find(mounts, || fold::hash_one(&self.hasher, path), hashes_of)?;
        let has_path = |&(mount, file): &(&Mount, usize)| {
            fold::strip_prefix(path, &mount.prefix)
                .is_some_and(|rest| rest.eq_ignore_ascii_case(mount.container.file_path(file)))
        };
        let mut copies =
            Vec::from_iter(found.map(|(at, file)| (&mounts[at], file)).filter(has_path));
        copies.dedup_by_key(|(mount, _)| mount.sequence);
        Some(copies)
    }

    /// The first mount that has a chunk, with its place there. `None` if each has to be asked.
    pub fn chunk<'a>(
        &self,
        mounts: &'a [Mount],
        id: ChunkId,
    ) -> Option<Option<(&'a Mount, usize)>> {
        let hashes_of = |mount: &Mount| {
            let hashed =
                |file| Some((self.hasher.hash_one(mount.container.chunk(file)?.0), file as u32));
            (0..mount.container.len()).map_while(hashed).collect()
        };
        let found = self.chunks.find(mounts, || self.hasher.hash_one(id), hashes_of)?;
        let has_id = |&(mount, file): &(&Mount, usize)| {
            mount.container.chunk(file).is_some_and(|(other, _)| other == id)
        };
        Some(found.map(|(at, file)| (&mounts[at], file)).find(has_id))
    }
}
