//! The `_P` containers that a build already has.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::side::containers;
use super::{Owners, PatchPart, total};
use crate::Build;
use crate::mount::{Mount, path};

/// The patch that the engine wrote. It may have been made against another release than the old build.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RealPatch {
    /// The file name of each `.pak` and `.utoc`, sorted.
    pub containers: Vec<String>,
    /// All that they take on disk. A missing `.ucas` counts up to the end of its last block.
    pub disk_bytes: u64,
    /// The stored size of their files, to be set against [`Patch::whole`](super::Patch::whole).
    /// The rest is indexes, records and padding.
    pub content_bytes: u64,
    /// What they hold, the largest first.
    pub items: Vec<RealItem>,
    part_bytes: [u64; 3],
}

/// One package or other file in a [`RealPatch`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RealItem {
    /// A package's long name, a file's path, or a few words for chunks without one.
    pub name: String,
    /// What it is.
    pub part: PatchPart,
    /// Its stored size, every copy counted.
    pub bytes: u64,
}

impl RealPatch {
    /// `changed` has the paths of the containers in which some file differs from the old build's.
    pub(super) fn of(
        old: &Build,
        new: &Build,
        changed: &HashSet<String>,
        owners: &Owners<'_>,
    ) -> Option<Self> {
        let is_released = |mount: &&Mount| {
            let is_twin = |other: &Mount| {
                other.name().eq_ignore_ascii_case(mount.name())
                    && other.byte_split() == mount.byte_split()
            };
            !changed.contains(mount.path()) && containers(old).any(is_twin)
        };
        // A `.pak` and its `.utoc` ship together, and the engine writes a pair even if it is empty.
        let mut pairs: BTreeMap<&str, Vec<&Mount>> = BTreeMap::new();
        for mount in containers(new).filter(|mount| mount.is_patch()) {
            pairs.entry(path::container_stem(mount.path())).or_default().push(mount);
        }
        let is_empty = |mount: &&Mount| mount.files().next().is_none();
        let (released, fresh): (Vec<_>, Vec<_>) =
            pairs.into_values().partition(|pair| pair.iter().all(is_released));
        if fresh.is_empty() {
            return None;
        }
        let empty = released.into_iter().filter(|pair| pair.iter().all(is_empty));
        let mounts: Vec<&Mount> = fresh.into_iter().chain(empty).flatten().collect();

        let mut sizes: BTreeMap<(PatchPart, String), u64> = BTreeMap::new();
        for file in mounts.iter().flat_map(|mount| mount.files()) {
            let bytes = sizes.entry(owners.owner(&file)).or_default();
            *bytes = bytes.saturating_add(file.stored_size());
        }
        let mut items: Vec<RealItem> =
            sizes.into_iter().map(|((part, name), bytes)| RealItem { name, part, bytes }).collect();
        items.sort_by_key(|item| Reverse(item.bytes));
        let part_bytes = PatchPart::ALL.map(|part| {
            total(items.iter().filter(|item| item.part == part).map(|item| item.bytes))
        });
        let mut names: Vec<String> = mounts.iter().map(|mount| mount.name().to_owned()).collect();
        names.sort();
        Some(Self {
            containers: names,
            disk_bytes: total(mounts.iter().map(|mount| mount.byte_split().total())),
            content_bytes: total(part_bytes),
            items,
            part_bytes,
        })
    }

    /// The stored size of one part of its content.
    pub fn bytes_of(&self, part: PatchPart) -> u64 {
        self.part_bytes[part as usize]
    }
}
