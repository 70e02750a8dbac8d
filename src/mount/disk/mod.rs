//! The files that really exist, on disk or in memory: containers, registries and loose files.
//!
//! Paths are relative, use `/`, and ignore case, as the engine's do. An archive is a file, until it
//! is [shown as a folder](FileSystem::show_as_folder): then paths also lead through it.

mod archive;
mod archive_folder;
mod folder;
mod handle;
mod in_parts;
mod member;
mod memory;
mod read_ahead;
mod source;
mod stream;
mod unpack;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub(crate) use archive::{Archive, ArchiveEntry};
pub(crate) use archive_folder::ArchiveFolder;
use folder::FolderSource;
pub(super) use handle::within_limit;
pub(crate) use handle::{Handle, Reader};
pub(crate) use memory::MemorySource;
use parking_lot::{Mutex, RwLock};
use rayon::prelude::*;
pub(crate) use read_ahead::with_read_ahead;
pub(crate) use source::{DirEntry, Source};
pub(crate) use unpack::unpack;

use crate::format::text;
use crate::name::fold;
use crate::{Error, Progress, Result};

/// The largest settings file or descriptor that is read. Real ones stay below 2 MiB.
pub(crate) const MAX_TEXT_BYTES: u64 = 16 << 20;
/// How many folders deep a walk goes.
const MAX_DEPTH: usize = 64;
/// How many folders of content are searched for a first package.
const MAX_SEARCHED_FOLDERS: usize = 50_000;

/// A search stopped at its limit.
#[derive(Debug)]
pub(crate) struct GaveUp;

#[derive(Clone, Debug)]
pub(crate) struct FileSystem {
    source: Arc<dyn Source>,
    /// Every file that was opened, but for the parts of packages, of which there can be millions.
    opened: Arc<Mutex<BTreeSet<PathBuf>>>,
    /// The archives that are shown as folders, by path.
    archives: Arc<RwLock<BTreeMap<String, Arc<ArchiveFolder>>>>,
}

/// `folder/name`, where an empty folder is the root.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// `path`, then each folder above it, ending with the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| super::path::folder(path)))
}

impl FileSystem {
    pub fn new(source: impl Source + 'static) -> Self {
        Self { source: Arc::new(source), opened: Arc::default(), archives: Arc::default() }
    }

    /// The whole disk that holds `path`, and the path within it.
    pub fn around(path: &Path) -> (Self, String) {
        let mut path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        // Otherwise links stay as the user sees them: a cook folder is often a link to another disk.
        if path.components().any(|part| part == Component::ParentDir) {
            path = path.canonicalize().unwrap_or(path);
        }
        let root = path.ancestors().last().unwrap_or(&path);
        let inside =
            path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
        (Self::new(FolderSource::new(root)), inside.collect::<Vec<_>>().join("/"))
    }

    /// From now on, here and in every clone, the paths below the file `path` lead into `folder`.
    pub fn show_as_folder(&self, path: &str, folder: ArchiveFolder) {
        let mut archives = self.archives.write();
        archives.insert(path.to_owned(), Arc::new(folder));
    }

    /// What is shown below exactly this path, if it is an archive's.
    pub fn archive_folder(&self, path: &str) -> Option<Arc<ArchiveFolder>> {
        self.archives.read().get(path).cloned()
    }

    /// The innermost archive that is at or above `folder`, and the length of its path.
    fn archive_around(&self, folder: &str) -> Option<(Arc<ArchiveFolder>, usize)> {
        let archives = self.archives.read();
        ancestors(folder).find_map(|above| Some((archives.get(above)?.clone(), above.len())))
    }

    /// Whether a path leads through an archive.
    pub fn is_in_archive(&self, path: &str) -> bool {
        self.archive_around(super::path::folder(path)).is_some()
    }

    fn open_anywhere(&self, path: &str) -> io::Result<Handle> {
        match self.archive_around(super::path::folder(path)) {
            Some((archive, end)) => {
                archive.file(&path[end + 1..]).cloned().ok_or(io::ErrorKind::NotFound.into())
            }
            None => self.source.open(path),
        }
    }

    fn list_anywhere(&self, folder: &str) -> io::Result<Vec<DirEntry>> {
        match self.archive_around(folder) {
            Some((archive, end)) => Ok(archive.list(folder[end..].trim_start_matches('/'))),
            None => self.source.list(folder),
        }
    }

    /// A file's name and size. Unlike [`Self::open`], this does not count it as read.
    pub fn find(&self, path: &str) -> Result<Handle> {
        self.open_anywhere(path).map_err(|error| {
            let source = if is_absent(&error) {
                io::Error::new(io::ErrorKind::NotFound, "no such file")
            } else {
                error
            };
            Error::Read { path: self.describe(path), source }
        })
    }

    pub fn open(&self, path: &str) -> Result<Handle> {
        let handle = self.find(path)?;
        if let Some(file) = handle.disk_path().filter(|_| !super::path::is_package_part(path)) {
            self.opened.lock().insert(file.to_owned());
        }
        Ok(handle)
    }

    /// If a container lies in an archive: its index, and the partitions that go with a `.utoc`.
    pub fn container_members(&self, container: &str) -> Vec<Handle> {
        if !self.is_in_archive(container) {
            return Vec::new();
        }
        let stem = super::path::stem(container);
        let partitions = (0..).map_while(|number| match number {
            _ if !super::path::has_extension(container, "utoc") => None,
            0 => self.find(&format!("{stem}.ucas")).ok(),
            _ => self.find(&format!("{stem}_s{number}.ucas")).ok(),
        });
        self.find(container).into_iter().chain(partitions).collect()
    }

    /// The files on disk that were opened through it or a clone, but for the parts of packages.
    pub fn opened_files(&self) -> Vec<PathBuf> {
        self.opened.lock().iter().cloned().collect()
    }

    /// Whether something is at `path`, readable or not.
    pub fn has_file(&self, path: &str) -> bool {
        !self.open_anywhere(path).is_err_and(|error| is_absent(&error))
    }

    /// Whether a folder is at `path`, with something in it.
    pub fn has_folder(&self, path: &str) -> bool {
        self.list_anywhere(path).is_ok_and(|entries| !entries.is_empty())
    }

    /// The path as a user knows it. Where archives are merged, a file is named by the one that holds it.
    pub fn describe(&self, path: &str) -> String {
        let member = self.is_in_archive(path).then(|| self.open_anywhere(path).ok()).flatten();
        member.map_or_else(|| self.describe_place(path), |member| member.name())
    }

    /// The same, but it always starts with the description of its folder.
    pub fn describe_place(&self, path: &str) -> String {
        match self.archive_around(super::path::folder(path)) {
            Some((_, end)) => format!("{}{}", self.describe_place(&path[..end]), &path[end..]),
            None => self.source.describe(path),
        }
    }

    /// What a folder holds, sorted by name. A missing folder holds nothing.
    pub fn list(&self, folder: &str) -> Result<Vec<DirEntry>> {
        let mut entries = match self.list_anywhere(folder) {
            Err(error) if is_absent(&error) => Vec::new(),
            listed => {
                listed.map_err(|source| Error::Read { path: self.describe(folder), source })?
            }
        };
        entries.sort_by(|a, b| fold::cmp(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
        Ok(entries)
    }

    /// Every file below `folder`, and an error for each folder that cannot be listed.
    /// `enter` sees a folder's entries, and says whether to go into those that are folders.
    pub fn walk(
        &self,
        folder: &str,
        enter: impl Fn(&[DirEntry]) -> bool + Sync,
        progress: &Progress,
    ) -> Result<(Vec<String>, Vec<Error>)> {
        self.walk_folders(folder, enter, false, progress)
    }

    /// The same, through every folder, even those whose names start with a dot.
    pub fn walk_with_hidden(
        &self,
        folder: &str,
        progress: &Progress,
    ) -> Result<(Vec<String>, Vec<Error>)> {
        self.walk_folders(folder, |_| true, true, progress)
    }

    fn walk_folders(
        &self,
        folder: &str,
        enter: impl Fn(&[DirEntry]) -> bool + Sync,
        with_hidden: bool,
        progress: &Progress,
    ) -> Result<(Vec<String>, Vec<Error>)> {
        let (mut level, mut links) = (vec![folder.to_owned()], HashSet::new());
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for _ in 0..MAX_DEPTH {
            let list = |folder: String| progress.advance(0).map(|()| (self.list(&folder), folder));
            for (entries, folder) in
                std::mem::take(&mut level).into_par_iter().map(list).collect::<Result<Vec<_>>>()?
            {
                let entries = entries.map_err(|error| problems.push(error)).unwrap_or_default();
                let goes_on = enter(&entries);
                for DirEntry { name, is_folder, link_target } in entries {
                    if !is_folder {
                        files.push(join(&folder, &name));
                    } else if goes_on
                        && (with_hidden || !name.starts_with('.'))
                        && link_target.is_none_or(|target| links.insert(target))
                    {
                        level.push(join(&folder, &name));
                    }
                }
            }
        }
        let too_deep = |folder: &String| Error::Read {
            path: self.describe(folder),
            source: io::Error::other(format!("it lies more than {MAX_DEPTH} folders deep")),
        };
        problems.extend(level.iter().map(too_deep));
        Ok((files, problems))
    }

    /// A `.uasset` or `.umap` in `folder` or below, if there is any.
    pub fn first_package(&self, folder: &str) -> Option<String> {
        self.first_package_within(folder, MAX_SEARCHED_FOLDERS).unwrap_or_default()
    }

    /// The same, or an error if `max_folders` were listed without finding one and more are left.
    pub fn first_package_within(
        &self,
        folder: &str,
        max_folders: usize,
    ) -> std::result::Result<Option<String>, GaveUp> {
        let mut open = vec![folder.to_owned()];
        for _ in 0..max_folders {
            let Some(folder) = open.pop() else { return Ok(None) };
            let entries = self.list(&folder).unwrap_or_default();
            for entry in entries.into_iter().filter(|entry| !entry.name.starts_with('.')) {
                if entry.is_folder {
                    open.push(join(&folder, &entry.name));
                } else if super::path::is_package_header(&entry.name) {
                    return Ok(Some(join(&folder, &entry.name)));
                }
            }
        }
        if open.is_empty() { Ok(None) } else { Err(GaveUp) }
    }

    /// A text file in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read_text(&self, path: &str) -> Result<String> {
        let file = self.open(path)?;
        text::decode_file(&file.read_all(MAX_TEXT_BYTES, &Progress::default())?)
            .map_err(file.refused())
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same two files, on disk and in memory.
    fn both_sources(folder: &Path) -> [FileSystem; 2] {
        let files = [("Config/DefaultGame.ini", "abcdef"), ("Game.uproject", "")];
        std::fs::create_dir(folder.join("Config")).unwrap();
        for (path, text) in files {
            std::fs::write(folder.join(path), text).unwrap();
        }
        let memory =
            MemorySource::new("memory", files.map(|(path, text)| (path.to_owned(), text.into())));
        [FileSystem::new(FolderSource::new(folder)), FileSystem::new(memory)]
    }

    #[test]
    fn paths_ignore_case_on_disk_and_in_memory() {
        let folder = tempfile::tempdir().unwrap();
        for files in both_sources(folder.path()) {
            assert_eq!(files.read_text("config/DEFAULTGAME.INI").unwrap(), "abcdef");
            assert_eq!(files.open("Config/DefaultGame.ini").unwrap().read_start(2).unwrap(), b"ab");
            let root: Vec<_> =
                files.list("").unwrap().into_iter().map(|e| (e.name, e.is_folder)).collect();
            assert_eq!(root, [("Config".to_owned(), true), ("Game.uproject".to_owned(), false)]);
            assert_eq!(files.list("CONFIG").unwrap()[0].name, "DefaultGame.ini");
            assert!(!files.has_file("Game.uproject/Inner"));
        }
    }

    #[test]
    fn a_missing_or_oversized_file_is_named() {
        let folder = tempfile::tempdir().unwrap();
        for files in both_sources(folder.path()) {
            assert!(files.read_text("Gone.ini").unwrap_err().to_string().contains("Gone.ini"));
            let error = files
                .open("Config/DefaultGame.ini")
                .unwrap()
                .read_all(5, &Progress::default())
                .unwrap_err()
                .to_string();
            assert!(error.contains("DefaultGame.ini") && error.contains("limit"), "{error}");
        }
    }
}
