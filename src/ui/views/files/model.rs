//! What the Files view draws, worked out in the background.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use super::Extraction;
use crate::mount::tree::{self, Folder, Sizes};
use crate::mount::{self, ByteSplit, ListedFile, Listing, Mount, MountEngine};
use crate::name::fold;
use crate::report::{counted, number};

pub(super) struct Container {
    pub mount: Mount,
    pub is_mounted: bool,
    pub files: usize,
    pub compression: String,
    pub split: ByteSplit,
}

pub(super) struct Model {
    pub listing: Arc<Listing>,
    pub containers: Vec<Container>,
    /// Of all that is mounted.
    pub split: ByteSplit,
}

impl Model {
    pub fn new(engine: &MountEngine) -> Self {
        let mut mounts: Vec<_> = engine.mounts().iter().map(|mount| (mount, true)).collect();
        // An unmounted container stays about where it was, so that its tick can be found again.
        for mount in engine.unmounted() {
            let at = mounts.iter().position(|(other, _)| {
                (other.order(), other.path()) < (mount.order(), mount.path())
            });
            mounts.insert(at.unwrap_or(mounts.len()), (mount, false));
        }
        let describe = |&(mount, is_mounted): &(&Mount, bool)| Container {
            mount: mount.clone(),
            is_mounted,
            files: mount.files().count(),
            compression: mount.compression_label(),
            split: mount.byte_split(),
        };
        let containers: Vec<Container> = mounts.par_iter().map(describe).collect();
        let split = containers
            .iter()
            .filter(|container| container.is_mounted)
            .map(|container| container.split)
            .sum();
        Self { listing: Arc::new(engine.listing()), containers, split }
    }
}

/// A place in [`Tree::folders`] or in the listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Folder(usize),
    File(usize),
}

pub(super) struct Tree {
    /// Of everything, or of one container alone.
    pub listing: Arc<Listing>,
    /// Of everything, to say what overrides a file of one container.
    unfiltered: Arc<Listing>,
    /// In each, the largest come first.
    pub folders: Vec<Folder>,
    pub is_search: bool,
}

impl Tree {
    pub fn new(model: &Model, search: &str, container: Option<&str>) -> Self {
        let only = model.containers.iter().find(|one| Some(one.mount.path()) == container);
        let listing = only.map_or_else(
            || model.listing.clone(),
            |only| Arc::new(Listing::of(vec![only.mount.clone()])),
        );
        let mut folders = tree::folders(&listing, mount::matcher(search));
        let shipped: Vec<u64> = folders.iter().map(|folder| folder.sizes.shipped).collect();
        folders.par_iter_mut().for_each(|folder| {
            folder.folders.sort_by_key(|&inner| Reverse(shipped[inner]));
            folder.files.sort_by_cached_key(|&file| Reverse(Sizes::of(listing.get(file)).shipped));
        });
        Self { listing, unfiltered: model.listing.clone(), folders, is_search: !search.is_empty() }
    }

    pub fn path(&self, item: Item) -> String {
        match item {
            Item::Folder(folder) => self.folders[folder].path.clone(),
            Item::File(file) => self.listing.get(file).label(),
        }
    }

    pub fn sizes(&self, item: Item) -> Sizes {
        match item {
            Item::Folder(folder) => self.folders[folder].sizes,
            Item::File(file) => Sizes::of(self.listing.get(file)),
        }
    }

    /// A file with its copies in every mounted container.
    pub fn everywhere(&self, file: usize) -> ListedFile<'_> {
        let listed = self.listing.get(file);
        Some(&self.unfiltered)
            .filter(|unfiltered| !Arc::ptr_eq(unfiltered, &self.listing))
            .and_then(|unfiltered| Some(unfiltered.get(unfiltered.position(listed)?)))
            .unwrap_or(listed)
    }

    pub fn find(&self, path: &str) -> Option<Item> {
        let mut folder = 0;
        while let Some(&inner) = self.folders[folder]
            .folders
            .iter()
            .find(|&&inner| fold::strip_prefix(path, &self.folders[inner].path).is_some())
        {
            folder = inner;
        }
        let is_it = |&&file: &&usize| {
            self.listing.get(file).parts_from_root().is_none_or(|[_, rest]| path.ends_with(rest))
                && self.path(Item::File(file)) == path
        };
        if self.folders[folder].path.len() == path.len() {
            Some(Item::Folder(folder))
        } else {
            self.folders[folder].files.iter().find(is_it).map(|&file| Item::File(file))
        }
    }

    /// With no item, all that is in the tree.
    pub fn extraction(&self, item: Option<Item>) -> Extraction {
        let (mut files, mut open) = (Vec::new(), vec![item.unwrap_or(Item::Folder(0))]);
        while let Some(item) = open.pop() {
            match item {
                Item::File(file) => files.push(file),
                Item::Folder(folder) => {
                    files.extend(&self.folders[folder].files);
                    open.extend(self.folders[folder].folders.iter().copied().map(Item::Folder));
                }
            }
        }
        let (sizes, from) = (
            self.sizes(item.unwrap_or(Item::Folder(0))),
            item.map_or_else(|| "all that is shown".to_owned(), |item| self.path(item)),
        );
        Extraction {
            listing: self.listing.clone(),
            files: files.into(),
            description: format!(
                "{}, {}: {from}",
                counted(sizes.files, "file"),
                number::size(sizes.size)
            ),
        }
    }
}
