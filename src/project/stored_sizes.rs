//! Measures a build's containers, and compares them with its registry.

use std::collections::BTreeMap;

use super::staging_rules::LeftOut;
use crate::mount::{ByteSplit, ContainerKind, Mount, MountEngine, StoredPackage, StoredPackages};
use crate::registry::{PackageId, Registry};

/// A package's bytes on disk in the containers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stored {
    /// Of every copy.
    pub shipped: u64,
    pub winning: u64,
}

/// The bytes of all containers together.
#[derive(Clone, Debug)]
pub(super) struct ContainerTotals {
    pub split: ByteSplit,
    /// By chunk. It is `None` in a snapshot of version 1, which does not say whether its containers
    /// were all there, and so counts for its packages alone.
    pub by_chunk: Option<BTreeMap<i32, u64>>,
}

impl ContainerTotals {
    pub fn of(mounts: &MountEngine) -> Option<Self> {
        let containers =
            mounts.mounts().iter().filter(|mount| mount.kind() != ContainerKind::Folder);
        let splits: Vec<(&Mount, ByteSplit)> =
            containers.map(|mount| (mount, mount.byte_split())).collect();
        let mut by_chunk = BTreeMap::new();
        // What has no number is installed with the game, as chunk 0 is.
        splits.iter().for_each(|(mount, split)| {
            *by_chunk.entry(mount.chunk().unwrap_or(0)).or_default() += split.total()
        });
        (!splits.is_empty()).then(|| Self {
            split: splits.iter().map(|(_, split)| *split).sum(),
            by_chunk: Some(by_chunk),
        })
    }
}

/// Where the cooker's record and the containers differ.
#[derive(Debug, Default)]
pub(super) struct Disagreement {
    pub absent: Vec<PackageId>,
    pub resized: Vec<PackageId>,
    pub unlisted: Vec<String>,
}

impl Disagreement {
    /// `matched` has the stored package for each of the registry's. Patches alone hold only a few.
    pub fn of(
        registry: &Registry,
        stored: &StoredPackages,
        matched: &[Option<&StoredPackage>],
        left_out: &LeftOut,
        has_base: bool,
    ) -> Self {
        let (mut found, mut listed) = (Self::default(), foldhash::HashSet::default());
        for (package, copy) in
            registry.packages().zip(matched).filter(|&(package, _)| registry.is_cooked(package))
        {
            listed.extend(copy.map(|copy| copy.id));
            match (registry.size(package), copy.and_then(|copy| Some((copy, stored.header(copy)?))))
            {
                (Some(1..), None) if has_base && !left_out.contains_key(&package) => {
                    found.absent.push(package)
                }
                // IoStore rewrites headers, so only a pak's sizes can be compared. Some engines
                // record a font face without its font file.
                (Some(size), Some((copy, header)))
                    if header.chunk().is_none()
                        && ![copy.size, copy.size - copy.font_size].contains(&size)
                        && has_base =>
                {
                    found.resized.push(package)
                }
                _ => {}
            }
        }
        let unlisted = stored
            .all
            .iter()
            .filter(|package| !listed.contains(&package.id) && stored.header(package).is_some());
        found.unlisted = unlisted
            .map(|package| {
                stored.name(package).map_or_else(|| format!("{:016x}", package.id), str::to_owned)
            })
            .collect();
        found
    }
}
