//! One index over all mounts, so that a lookup costs the same with 500 containers as with five.

use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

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
    table: OnceLock<Table>,
}

/// A hash, the place of a mount, and one of its files.
type Entry = (u64, u32, u32);

/// Entries in the order of their hashes. Unlike a hash map, it takes any number of copies of one path.
#[derive(Debug)]
struct Table {
    entries: Vec<Entry>,
    /// The range of hashes is cut into equal parts. This has the first entry of each, and one more.
    starts: Vec<usize>,
}

impl Table {
    fn part_of(hash: u64, parts: usize) -> usize {
        ((u128::from(hash) * parts as u128) >> u64::BITS) as usize
    }

    fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_unstable();
        let parts = entries.len() / 4 + 1;
        let mut starts = Vec::with_capacity(parts + 1);
        for (at, entry) in entries.iter().enumerate() {
            starts.resize(Self::part_of(entry.0, parts) + 1, at);
        }
        starts.resize(parts + 1, entries.len());
        Self { entries, starts }
    }

    fn find(&self, hash: u64) -> impl Iterator<Item = (usize, usize)> {
        let part = Self::part_of(hash, self.starts.len() - 1);
        let near = &self.entries[self.starts[part]..self.starts[part + 1]];
        let from_hash = near[near.partition_point(|entry| entry.0 < hash)..].iter();
        from_hash
            .take_while(move |entry| entry.0 == hash)
            .map(|&(_, mount, file)| (mount as usize, file as usize))
    }
}

impl LazyTable {
    /// The entries with a hash, by mount and then by file. `None` while there is no table.
    fn find(
        &self,
        mounts: &[Mount],
        hash: impl FnOnce() -> u64,
        hashes_of: impl Fn(&Mount) -> Vec<(u64, u32)>,
    ) -> Option<impl Iterator<Item = (usize, usize)>> {
        let table = match self.table.get() {
            Some(table) => table,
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
                self.table.get_or_init(|| Table::new(entries))
            }
        };
        Some(table.find(hash()))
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

    /// The chunks of one package are asked for together, so they are neighbours in the table.
    fn hash_of_chunk(&self, id: ChunkId) -> u64 {
        self.hasher.hash_one(id.owner()) & u64::MAX << 32 | self.hasher.hash_one(id) >> 32
    }

    /// The first mount that has a chunk, with its place there. `None` if each has to be asked.
    pub fn chunk<'a>(
        &self,
        mounts: &'a [Mount],
        id: ChunkId,
    ) -> Option<Option<(&'a Mount, usize)>> {
        let hashes_of = |mount: &Mount| {
            let hashed =
                |file| Some((self.hash_of_chunk(mount.container.chunk(file)?.0), file as u32));
            (0..mount.container.len()).map_while(hashed).collect()
        };
        let found = self.chunks.find(mounts, || self.hash_of_chunk(id), hashes_of)?;
        let has_id = |&(mount, file): &(&Mount, usize)| {
            mount.container.chunk(file).is_some_and(|(other, _)| other == id)
        };
        Some(found.map(|(at, file)| (&mounts[at], file)).find(has_id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::iostore::write::TocWriter;
    use crate::format::pak::Version;
    use crate::format::pak::write::PakWriter;
    use crate::mount::{MountEngine, MountOptions, path};

    /// Containers that hold, rename and delete the same few files, under two mount points.
    fn crowded(random: &mut fastrand::Rng, folder: &std::path::Path) -> MountEngine {
        let mut engine = MountEngine::new("Game", &MountOptions::default());
        for number in 0..2 * MIN_MOUNTS {
            let (point, below) = [("Game/", "Content/"), ("Game/Content/", "")][random.usize(..2)];
            let (mut pak, mut toc) =
                (PakWriter::new(Version::new(11), "None"), TocWriter::new(8, "None"));
            for _ in 0..6 {
                let file = random.u64(..20);
                let name = format!("{below}{}{file}.bin", ["a", "A"][random.usize(..2)]);
                toc.chunk(file, 2, if random.bool() { &name } else { "" }, b"x");
                _ = if random.u8(..4) == 0 { pak.delete(&name) } else { pak.add(&name, b"x") };
            }
            let (stem, point) = (format!("c{number}"), format!("{}{point}", path::ROOT));
            let files = match random.u8(..3) {
                0 => toc.finish(&stem, &point),
                _ => vec![(format!("{stem}.pak"), pak.finish(&point))],
            };
            files
                .iter()
                .for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
            engine.mount(folder.join(&files[0].0), Some(random.i32(0..3)), None).unwrap();
        }
        engine
    }

    #[test]
    fn the_index_finds_what_asking_each_mount_finds() {
        for seed in 0..30 {
            let folder = tempfile::tempdir().unwrap();
            let mut engine = crowded(&mut fastrand::Rng::with_seed(seed), folder.path());
            for _ in 0..2 {
                let place = |engine: &MountEngine, file: u64| {
                    let found = engine.find(&format!("game/content/a{file}.bin"));
                    found.and_then(|found| found.entry().map(|(mount, at)| (mount.sequence, at)))
                };
                let unindexed = |file| {
                    let mut fresh = engine.clone();
                    fresh.index = Default::default();
                    place(&fresh, file)
                };
                let expected = Vec::from_iter((0..21).map(unindexed));
                for _ in 0..10 {
                    assert_eq!(Vec::from_iter((0..21).map(|file| place(&engine, file))), expected);
                }
                assert!(
                    engine.index.paths.table.get().is_some()
                        && expected.iter().any(Option::is_some)
                );
                let first = engine.mounts()[0].path().to_owned();
                engine.unmount(first).unwrap();
            }
        }
    }
}
