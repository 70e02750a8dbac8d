//! What a store needs that cuts each container into blocks of 1 MiB, and sends those that a player lacks.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::RandomState;
use rayon::prelude::*;

use super::side::containers;
use super::total;
use crate::mount::{Handle, Mount};
use crate::{Build, Progress, Result};

const BLOCK_BYTES: u64 = 1 << 20;
/// How much one thread reads in order, so that the system's read-ahead works.
const RUN_BYTES: u64 = 32 * BLOCK_BYTES;

/// A block's hash and length. A cryptographic hash would be slower than the disk's cache. With this
/// one and its random seed, the odds of any false match between builds of 200 GB are about 1 in 10^8.
type BlockKey = (u64, u64);

/// Counts each distinct block once, unless any of the old build's containers has it.
pub(crate) fn changed_block_bytes(old: &Build, new: &Build, progress: &Progress) -> Result<u64> {
    let [before, mut after] =
        [old, new].map(|build| Vec::from_iter(containers(build).flat_map(Mount::disk_files)));
    after.retain(|file| !before.iter().any(|other| other.is_same(file)));
    if after.is_empty() {
        return Ok(0);
    }
    progress.begin("Comparing blocks", total(before.iter().chain(&after).map(|file| file.size)))?;
    let state = RandomState::default();
    let mut known: HashSet<BlockKey> = block_keys(&before, &state, progress)?.collect();
    let fresh = block_keys(&after, &state, progress)?.filter(|&key| known.insert(key));
    Ok(total(fresh.map(|(_, length)| length)))
}

fn block_keys(
    files: &[&Handle],
    state: &RandomState,
    progress: &Progress,
) -> Result<impl Iterator<Item = BlockKey> + use<>> {
    // A deflated member of an archive can only be read from its start, so it is one run.
    let run_bytes =
        |file: &Handle| if file.needs_unpacking() { file.size.max(1) } else { RUN_BYTES };
    let starts = |file: &Handle| (0..file.size).step_by(run_bytes(file) as usize);
    let runs: Vec<(&Handle, u64)> =
        files.iter().flat_map(|&file| starts(file).map(move |start| (file, start))).collect();
    let hash_run = |&(file, start): &(&Handle, u64)| {
        let (mut reader, end) = (file.reader(), file.size.min(start + run_bytes(file)));
        let hash_block = |offset: u64| {
            let length = BLOCK_BYTES.min(end - offset);
            let hash = state.hash_one(reader.part("data", offset, length)?);
            progress.advance(length).map(|()| (hash, length))
        };
        (start..end).step_by(BLOCK_BYTES as usize).map(hash_block).collect::<Result<Vec<_>>>()
    };
    // This can take minutes. In the shared pool it would hold up every other question of the window.
    let hash_all = || runs.par_iter().map(hash_run).collect::<Result<Vec<_>>>();
    let keys = match rayon::ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(hash_all),
        Err(_) => hash_all(),
    }?;
    files.iter().try_for_each(|file| file.expect_unchanged())?;
    Ok(keys.into_iter().flatten())
}
