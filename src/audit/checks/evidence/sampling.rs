//! Estimates how well some bytes compress, from a bounded number of their blocks.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;

use super::engine_version::EngineVersion;
use crate::audit::contents::Sources;
use crate::format::contents::{BulkFile, Place};
use crate::mount::File;
use crate::name::fold;
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// The engine compresses each block of this size by itself.
const BLOCK_BYTES: u64 = 64 << 10;
/// With a quarter of these, the estimate for a whole build spreads clearly wider.
const BUILD_BLOCKS: u64 = 256;
const STEP_BLOCKS: u64 = 48;
const ZLIB_LEVEL: u32 = 6;
/// Kraken's size as a share of Zlib's: the median of 34 real containers. Phones use Mermaid, which
/// packs about as Zlib does.
const KRAKEN_TO_ZLIB: f64 = 0.88;

/// The method that a project's engine packs with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Zlib,
    Kraken,
    Mermaid,
}

impl Method {
    pub fn of(build: &Build) -> Self {
        if !EngineVersion::of(build).is_at_least((4, 27)) {
            Self::Zlib
        } else if ["Android", "IOS", "TVOS"]
            .iter()
            .any(|phone| fold::contains(&build.info().platform, phone))
        {
            Self::Mermaid
        } else {
            Self::Kraken
        }
    }
}

/// Both are shares of the bytes that were to be sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    /// What could be read.
    pub read: f64,
    /// What that takes once it is compressed.
    pub packed: f64,
}

/// One block to compress: a place in a list, how far into that entry it lies, and the share of all
/// the bytes that it stands for.
struct Pick {
    entry: usize,
    fraction: f64,
    weight: f64,
}

/// `count` picks, evenly spaced over the bytes of all entries.
fn evenly(sizes: &[u64], count: u64) -> Vec<Pick> {
    let total: u128 = sizes.iter().map(|&size| u128::from(size)).sum();
    let (mut picks, mut start) = (Vec::new(), 0);
    let place = |number: usize| total * (2 * number as u128 + 1) / (2 * u128::from(count));
    for (entry, &size) in sizes.iter().enumerate() {
        let end = start + u128::from(size);
        while (picks.len() as u64) < count && place(picks.len()) < end {
            let fraction = (place(picks.len()) - start) as f64 / size as f64;
            picks.push(Pick { entry, fraction, weight: 1.0 / count as f64 });
        }
        start = end;
    }
    picks
}

/// Every block of every entry.
fn every_block(sizes: &[u64]) -> Vec<Pick> {
    let (total, mut picks) = (sizes.iter().sum::<u64>() as f64, Vec::new());
    for (entry, &size) in sizes.iter().enumerate() {
        for start in (0..size).step_by(BLOCK_BYTES as usize) {
            let length = BLOCK_BYTES.min(size - start);
            picks.push(Pick {
                entry,
                fraction: (start as f64 + 0.5) / size as f64,
                weight: length as f64 / total,
            });
        }
    }
    picks
}

/// The share of its size that Zlib leaves of the block at `offset`.
fn packed_share(file: &File<'_>, offset: u64) -> Option<f64> {
    let start = offset - offset % BLOCK_BYTES;
    let block =
        file.read_range(start..start + BLOCK_BYTES).ok().filter(|block| !block.is_empty())?;
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(ZLIB_LEVEL));
    encoder.write_all(&block).ok()?;
    Some(encoder.finish().ok()?.len().min(block.len()) as f64 / block.len() as f64)
}

fn sum(
    picks: &[Pick],
    method: Method,
    progress: &Progress,
    share_of: impl Fn(&Pick) -> Option<f64> + Sync,
) -> Result<Sample> {
    let shares = picks
        .par_iter()
        .map(|pick| progress.advance(0).map(|()| share_of(pick)))
        .collect::<Result<Vec<_>>>()?;
    let mut sample = Sample::default();
    for (pick, share) in picks.iter().zip(shares) {
        if let Some(share) = share {
            sample.read += pick.weight;
            sample.packed +=
                pick.weight * share * if method == Method::Kraken { KRAKEN_TO_ZLIB } else { 1.0 };
        }
    }
    Ok(sample)
}

/// Samples the files of a build's containers.
pub(crate) fn of_files(files: &[File<'_>], method: Method, progress: &Progress) -> Result<Sample> {
    let sizes = Vec::from_iter(files.iter().map(File::size));
    let blocks = sizes.iter().map(|size| size.div_ceil(BLOCK_BYTES)).fold(0, u64::saturating_add);
    let picks =
        if blocks <= BUILD_BLOCKS { every_block(&sizes) } else { evenly(&sizes, BUILD_BLOCKS) };
    sum(&picks, method, progress, |pick| {
        packed_share(&files[pick.entry], (sizes[pick.entry] as f64 * pick.fraction) as u64)
    })
}

/// Samples the cooked files of some packages, each in proportion to the bytes that are given for it.
pub(crate) fn of_packages(
    build: &Build,
    packages: &[(PackageId, u64)],
    progress: &Progress,
) -> Result<Sample> {
    let sources = Sources::of(build, progress)?;
    let picks = evenly(&Vec::from_iter(packages.iter().map(|(_, bytes)| *bytes)), STEP_BLOCKS);
    sum(&picks, Method::of(build), progress, |pick| {
        let package = packages[pick.entry].0;
        let (files, _) = sources.find(&build.registry().name(package))?;
        let mut parts = vec![files.exports_file().clone()];
        parts.extend(
            [Place::Streamed, Place::Optional]
                .into_iter()
                .filter_map(|place| files.bulk(BulkFile { place, number: 0 })),
        );
        let total: u64 = parts.iter().map(File::size).sum();
        // A header says nothing of how the absent rest of its package compresses.
        if total + files.header.size() < build.registry().size(package)? / 2 {
            return None;
        }
        let mut offset = (total as f64 * pick.fraction) as u64;
        for part in &parts {
            if offset < part.size() {
                return packed_share(part, offset);
            }
            offset -= part.size();
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picks_are_bounded_and_fall_on_each_entry_in_proportion_to_its_bytes() {
        let mut random = fastrand::Rng::with_seed(23);
        for _ in 0..200 {
            let mut sizes = Vec::from_iter(
                (0..random.usize(..40)).map(|_| random.u64(..1 << 36) >> random.u32(..37)),
            );
            sizes.push(1);
            let (picks, total) = (evenly(&sizes, BUILD_BLOCKS), sizes.iter().sum::<u64>() as f64);
            assert_eq!(picks.len() as u64, BUILD_BLOCKS);
            assert!(picks.iter().all(|pick| (0.0..1.0).contains(&pick.fraction)));
            for (entry, &size) in sizes.iter().enumerate() {
                let count = picks.iter().filter(|pick| pick.entry == entry).count() as f64;
                assert!((count - size as f64 / total * BUILD_BLOCKS as f64).abs() <= 1.0);
            }
        }
    }
}
