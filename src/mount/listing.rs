//! Every mounted path once, with the copy that wins and those that it overrides.

use rayon::prelude::*;
use wildmatch::WildMatch;

use super::lookup::{self, FileCopy};
use super::{File, Mount, MountEngine, path};
use crate::format::iostore::ChunkKind;
use crate::name::{NameTable, fold};

/// The folder in which nameless chunks are shown. It sorts after every real one.
const NAMELESS: &str = "\u{10ffff}";

/// All that is mounted at one moment, sorted by path, with nameless chunks last.
#[derive(Clone, Debug)]
pub struct Listing {
    mounts: Vec<Mount>,
    /// Mount and file: by path, and within a path the best first.
    copies: Vec<(u32, u32)>,
    /// Where each path's copies start, and one entry more.
    starts: Vec<u32>,
}

/// One path of a [`Listing`].
#[derive(Clone, Copy, Debug)]
pub struct ListedFile<'a> {
    mounts: &'a [Mount],
    copies: &'a [(u32, u32)],
}

impl MountEngine {
    /// Lists all that is mounted now.
    pub fn listing(&self) -> Listing {
        Listing::of(self.search_order().cloned().collect())
    }
}

impl Listing {
    /// `mounts` are in the order in which they are searched.
    pub(crate) fn of(mounts: Vec<Mount>) -> Self {
        let texts: Vec<_> = mounts.par_iter().map(|mount| sort_keys(&mounts, mount)).collect();
        let mut keys = Vec::with_capacity(texts.iter().map(NameTable::len).sum());
        for (mount, texts) in (0..).zip(&texts) {
            keys.extend((0..texts.len()).map(|file| (texts.entry(file), (mount, file as u32))));
        }
        // The sort is stable, which keeps the copies of a path in the order of their mounts.
        keys.par_sort_by(|a, b| a.0.cmp(b.0));
        let mut starts = vec![0];
        for same in keys.chunk_by(|a, b| a.0 == b.0) {
            starts.push(starts[starts.len() - 1] + same.len() as u32);
        }
        Self { copies: keys.iter().map(|key| key.1).collect(), starts, mounts }
    }

    /// The paths that hold `pattern`, or that match it whole if it has `*` or `?`, in any case.
    pub fn matching(&self, pattern: &str) -> Vec<ListedFile<'_>> {
        let matches = matcher(pattern);
        self.files().filter(|file| pattern.is_empty() || matches(&file.label())).collect()
    }

    /// Every path, those that a delete record hides included.
    pub fn files(&self) -> impl ExactSizeIterator<Item = ListedFile<'_>> {
        (0..self.len()).map(|at| self.get(at))
    }

    /// The place of a file of another listing, by its path.
    pub(crate) fn position(&self, file: ListedFile<'_>) -> Option<usize> {
        let key = |file: ListedFile<'_>| {
            file.parts_from_root().map(|parts| parts.concat().to_ascii_lowercase())
        };
        let wanted = key(file)?;
        let places = &self.starts[..self.len()];
        let key_at = |start: &u32| key(self.get(places.partition_point(|other| other < start)));
        places
            .binary_search_by(|start| {
                key_at(start).map_or(std::cmp::Ordering::Greater, |key| key.cmp(&wanted))
            })
            .ok()
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn get(&self, at: usize) -> ListedFile<'_> {
        ListedFile {
            mounts: &self.mounts,
            copies: &self.copies[self.starts[at] as usize..self.starts[at + 1] as usize],
        }
    }
}

/// By file: its path from the root in lower case, so that sorting compares plain bytes.
fn sort_keys(mounts: &[Mount], mount: &Mount) -> NameTable {
    let (mut text, mut ends) = (String::new(), Vec::with_capacity(mount.container.len()));
    for file in 0..mount.container.len() {
        if let Some((mount, file)) = named_copy(mounts, (mount, file)) {
            text.extend([&mount.prefix, mount.container.file_path(file)]);
        } else {
            let id = mount.container.chunk(file).map(|(id, _)| hex::encode(id.0));
            text.extend([NAMELESS, &id.unwrap_or_default()]);
        }
        ends.push(text.len());
    }
    text.make_ascii_lowercase();
    NameTable::from_parts(text, ends)
}

/// See [`Listing::matching`].
pub(crate) fn matcher(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let pattern =
        if pattern.starts_with('.') && !pattern.starts_with("..") || pattern.starts_with('/') {
            pattern.to_owned()
        } else {
            path::from_root(pattern).into_owned()
        };
    let wild = pattern.contains(['*', '?']).then(|| WildMatch::new_case_insensitive(&pattern));
    move |label| {
        wild.as_ref().map_or_else(
            || fold::contains(label, &pattern),
            |wild| wild.matches(label) || wild.matches(path::file_name(label)),
        )
    }
}

/// The copy that gives a file its path: itself, or a chunk with the same id in another container.
fn named_copy<'a>(mounts: &'a [Mount], (mount, file): FileCopy<'a>) -> Option<FileCopy<'a>> {
    let is_named = |&(mount, file): &FileCopy<'_>| !mount.container.file_path(file).is_empty();
    Some((mount, file)).filter(is_named).or_else(|| {
        let (id, _) = mount
            .container
            .chunk(file)
            .filter(|(_, kind)| matches!(kind, ChunkKind::Package | ChunkKind::Bulk))?;
        mounts
            .iter()
            .filter_map(|other| Some((other, other.container.find_chunk(id)?)))
            .find(is_named)
    })
}

impl<'a> ListedFile<'a> {
    fn entries(self) -> impl Iterator<Item = FileCopy<'a>> {
        self.copies.iter().map(move |&(mount, file)| (&self.mounts[mount as usize], file as usize))
    }

    fn named(self) -> Option<FileCopy<'a>> {
        self.entries().find(|(mount, file)| !mount.container.file_path(*file).is_empty())
    }

    /// Its path with the mount point; `None` for a nameless chunk.
    pub fn path(self) -> Option<String> {
        self.path_parts().map(|parts| parts.concat())
    }

    /// The mount point, and the path below it.
    pub(crate) fn path_parts(self) -> Option<[&'a str; 2]> {
        self.named().map(|(mount, file)| [mount.mount_point(), mount.container.file_path(file)])
    }

    /// Its path from the root of the game, in two parts.
    pub(crate) fn parts_from_root(self) -> Option<[&'a str; 2]> {
        self.named().map(|(mount, file)| [mount.prefix.as_str(), mount.container.file_path(file)])
    }

    /// Its path from the root, or for a nameless chunk what it holds and its id.
    pub(crate) fn label(self) -> String {
        self.parts_from_root().map(|parts| parts.concat()).unwrap_or_else(|| {
            let chunk = self.copies().find_map(|file| file.chunk());
            chunk
                .map(|(id, kind)| format!("Nameless chunks/{} {}", kind.label(), hex::encode(id.0)))
                .unwrap_or_default()
        })
    }

    /// The copy that the game reads; `None` if a delete record hides them all.
    pub fn winner(self) -> Option<File<'a>> {
        self.entries()
            .nth(lookup::winner(self.entries())?)
            .map(|(mount, file)| File::packed(mount, file))
    }

    /// Every stored copy, the best-ranked first.
    pub fn copies(self) -> impl Iterator<Item = File<'a>> {
        self.entries()
            .filter(|(mount, file)| !mount.container.is_delete_record(*file))
            .map(|(mount, file)| File::packed(mount, file))
    }

    /// The copies that ship but are never read.
    pub fn overridden(self) -> impl Iterator<Item = File<'a>> {
        let winner = lookup::winner(self.entries());
        let others = self.entries().enumerate().filter(move |(at, (mount, file))| {
            Some(*at) != winner && !mount.container.is_delete_record(*file)
        });
        others.map(|(_, (mount, file))| File::packed(mount, file))
    }

    /// The paks that hold a delete record for it.
    pub fn deleted_by(self) -> impl Iterator<Item = &'a Mount> {
        self.entries()
            .filter(|(mount, file)| mount.container.is_delete_record(*file))
            .map(|(mount, _)| mount)
    }
}
