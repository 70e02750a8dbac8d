//! Measures a build's containers.

use std::collections::BTreeMap;

use crate::mount::{ByteSplit, ContainerKind, Mount, MountEngine};

/// A package's bytes on disk in the containers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stored {
    /// Of every copy.
    pub shipped: u64,
    pub winning: u64,
}

/// The bytes of all containers together.
#[derive(Clone, Debug)]
pub(crate) struct ContainerTotals {
    pub split: ByteSplit,
    pub by_chunk: BTreeMap<i32, u64>,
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
        (!splits.is_empty())
            .then(|| Self { split: splits.iter().map(|(_, split)| *split).sum(), by_chunk })
    }
}
