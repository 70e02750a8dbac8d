//! The folders of a listing, each with the sizes of all that is below it.

use super::{ListedFile, Listing};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sizes {
    /// Files that the game can read.
    pub files: usize,
    /// The content of those.
    pub size: u64,
    /// On disk, every copy counted.
    pub shipped: u64,
}

impl Sizes {
    pub fn of(file: ListedFile<'_>) -> Self {
        let winner = file.winner();
        Self {
            files: winner.iter().len(),
            size: winner.map_or(0, |file| file.size()),
            shipped: file.copies().map(|copy| copy.disk_bytes()).sum(),
        }
    }

    fn add(&mut self, other: Self) {
        *self = Self {
            files: self.files + other.files,
            size: self.size.saturating_add(other.size),
            shipped: self.shipped + other.shipped,
        };
    }
}

#[derive(Debug, Default)]
pub(crate) struct Folder {
    /// From the root, ending in `/`. The root's own is empty.
    pub path: String,
    pub folders: Vec<usize>,
    /// Places in the listing.
    pub files: Vec<usize>,

    pub sizes: Sizes,
}

/// The first folder is the root. Only files whose label `keep` accepts are in it.
pub(crate) fn folders(listing: &Listing, keep: impl Fn(&str) -> bool) -> Vec<Folder> {
    let (mut folders, mut open) = (vec![Folder::default()], vec![0]);
    for (at, file) in listing.files().enumerate() {
        let label = file.label();
        if !keep(&label) {
            continue;
        }
        // The listing is sorted, so a folder that is left is never entered again.
        open.retain(|&folder| {
            crate::name::fold::strip_prefix(&label, &folders[folder].path).is_some()
        });
        let mut parent = open[open.len() - 1];
        let known = folders[parent].path.len();
        for (slash, _) in label[known..].match_indices('/') {
            let new = folders.len();
            folders.push(Folder { path: label[..=known + slash].to_owned(), ..Folder::default() });
            folders[parent].folders.push(new);
            open.push(new);
            parent = new;
        }
        folders[parent].files.push(at);
        let sizes = Sizes::of(file);
        for &folder in &open {
            folders[folder].sizes.add(sizes);
        }
    }
    folders
}
