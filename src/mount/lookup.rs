//! Finds the copy of a file that the game would read.

use std::collections::BTreeMap;

use super::{ContainerKind, File, Mount, MountEngine, path};
use crate::format::iostore::{ChunkId, ChunkKind, package_id};
use crate::format::pak::Version;
use crate::name::{self, ObjectPath, fold};
use crate::{Error, Progress, Result};

/// The root of a package of which only the id is known. Its short name is that id in hex.
pub(crate) const UNNAMED: &str = "/Unnamed/";

/// The id under which containers know a package, named or not.
pub(crate) fn stored_id(name: &str) -> u64 {
    name.strip_prefix(UNNAMED)
        .and_then(|id| u64::from_str_radix(id, 16).ok())
        .unwrap_or_else(|| package_id(name))
}

/// One container's entry for a path.
pub(super) type FileCopy<'a> = (&'a Mount, usize);

/// The place of the winner among a path's copies, which are given best first.
pub(super) fn winner<'a>(copies: impl Iterator<Item = FileCopy<'a>>) -> Option<usize> {
    let mut deleters: Vec<&Mount> = Vec::new();
    let hides = |deleter: &Mount, mount: &Mount| {
        let is_per_chunk = deleter.version() >= Some(Version::UTF8_NAMES);
        mount.kind() == ContainerKind::Pak
            && deleter.order > mount.order
            && (!is_per_chunk || deleter.chunk() == mount.chunk())
    };
    copies.into_iter().position(|(mount, file)| {
        let is_record = mount.container.is_delete_record(file);
        deleters.extend(is_record.then_some(mount));
        !is_record && !deleters.iter().any(|deleter| hides(deleter, mount))
    })
}

impl MountEngine {
    /// The mounts as they are searched. The game takes packages from IoStore alone if it has that.
    pub(super) fn search_order(&self) -> impl Iterator<Item = &Mount> {
        let kinds = [ContainerKind::IoStore, ContainerKind::Pak, ContainerKind::Folder];
        kinds
            .into_iter()
            .flat_map(|kind| self.mounts.iter().filter(move |mount| mount.kind() == kind))
    }

    pub(crate) fn find_chunk(&self, id: ChunkId) -> Option<File<'_>> {
        let ask_each =
            || self.mounts.iter().find_map(|mount| Some((mount, mount.container.find_chunk(id)?)));
        let (mount, index) = self.index.chunk(&self.mounts, id).unwrap_or_else(ask_each)?;
        Some(File::packed(mount, index))
    }

    /// `file` is a path from the root.
    fn find_mounted(&self, file: &str) -> Option<File<'_>> {
        let place_in =
            |mount: &Mount| mount.container.find(fold::strip_prefix(file, &mount.prefix)?);
        let ask_each =
            || self.mounts.iter().filter_map(|mount| Some((mount, place_in(mount)?))).collect();
        let mut copies: Vec<FileCopy<'_>> =
            self.index.copies(&self.mounts, file).unwrap_or_else(ask_each);
        // This is the search order.
        copies.sort_by_key(|(mount, _)| mount.kind());
        let (mount, index) = copies[winner(copies.iter().copied())?];
        // A chunk is replaced by its id, whether or not the newer container gives it a name.
        mount
            .container
            .chunk(index)
            .map_or(Some(File::packed(mount, index)), |(id, _)| self.find_chunk(id))
    }

    /// The winning copy of a file, if there is one that the game may read.
    pub fn find(&self, file: &str) -> Option<File<'_>> {
        let file = path::from_root(file);
        let loose = || self.find_loose(&file).ok().flatten();
        if self.options.loose_first {
            loose().or_else(|| self.find_mounted(&file))
        } else {
            self.find_mounted(&file).or_else(loose)
        }
    }

    /// The file with a package's header: its `.uasset`, its `.umap` or its IoStore chunk.
    pub fn find_package(&self, package: &str) -> Option<File<'_>> {
        let find = |file: String| {
            if self.has_every_package_listed() {
                self.find_mounted(&path::from_root(&file))
            } else {
                self.find(&file)
            }
        };
        self.find_package_chunk(stored_id(package)).or_else(|| {
            self.roots.files_of(package).find_map(|stem| {
                ["uasset", "umap"].iter().find_map(|ending| find([&stem, ".", ending].concat()))
            })
        })
    }

    /// A copy that has listed its loose files, so that it looks for no package on disk. That pays if
    /// many are looked for.
    pub(crate) fn with_packages_listed(&self, progress: &Progress) -> Result<Self> {
        let mut engine = self.clone();
        if engine.has_unlisted_files() {
            engine.list_loose_files(progress)?;
        }
        engine.is_listed = true;
        Ok(engine)
    }

    fn has_every_package_listed(&self) -> bool {
        self.is_listed && !self.options.loose_first && !self.options.allow_loose_assets
    }

    /// False if [`Self::find_package`] can find nothing.
    pub(crate) fn may_have_packages(&self) -> bool {
        let is_header = |path: &str| fold::is_any(path::extension(path), &["uasset", "umap"]);
        let has_some = |mount: &Mount| {
            mount.kind() == ContainerKind::IoStore
                || (0..mount.container.len()).any(|file| is_header(mount.container.file_path(file)))
        };
        !self.has_every_package_listed() || self.mounts.iter().any(has_some)
    }

    /// The file of a package that has `extension`, given the file with its `header`.
    pub(crate) fn find_beside(&self, header: &File<'_>, extension: &str) -> Option<File<'_>> {
        let path = header.path()?;
        let file = format!("{}.{extension}", path::split_package(&path).0);
        // To look for an absent file on disk is slow, and what is mounted has all been listed.
        match header.mount() {
            Some(_) if !self.options.loose_first => self.find_mounted(&path::from_root(&file)),
            _ => self.find(&file),
        }
    }

    fn find_package_chunk(&self, id: u64) -> Option<File<'_>> {
        let is_header =
            |file: &File<'_>| file.chunk().is_some_and(|(_, kind)| kind == ChunkKind::Package);
        ChunkId::of_package(id).into_iter().find_map(|id| self.find_chunk(id).filter(is_header))
    }

    /// Like [`Self::find`], but says why a file cannot be had. It also takes a package name, a
    /// chunk id in hex, or the end of a path if only one file ends so.
    pub fn open(&self, name: &str) -> Result<File<'_>> {
        let name = name.trim().trim_matches('"');
        let by_id = || self.find_chunk(ChunkId(hex::decode(name).ok()?.try_into().ok()?));
        if let Some(file) = self
            .find(name)
            .or_else(|| self.find_package(ObjectPath::parse(name).package))
            .or_else(by_id)
        {
            return Ok(file);
        }
        let wanted = path::from_root(name);
        self.find_loose(&wanted)?;
        let has_suffix = |path: &String| {
            fold::strip_suffix(path, &wanted).is_some_and(|rest| rest.ends_with('/'))
        };
        let mut matches: Vec<String> = self
            .mounted_paths()
            .filter(has_suffix)
            .filter(|path| self.find(path).is_some())
            .collect();
        matches.sort_by(|a, b| fold::cmp(a, b));
        matches.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        let (what, name) = ("file", name.to_owned());
        match &matches[..] {
            [] => {
                let suggestions =
                    name::nearest(path::file_name(&name), self.mounted_paths(), |path| {
                        path::file_name(path).to_owned()
                    });
                Err(Error::NotFound { what, name, suggestions })
            }
            [only] => self.open(only),
            _ => {
                Err(Error::Ambiguous { what, name, matches: matches.into_iter().take(5).collect() })
            }
        }
    }

    fn mounted_paths(&self) -> impl Iterator<Item = String> {
        self.mounts.iter().flat_map(Mount::files).filter_map(|file| file.path())
    }

    /// The paths, from the root, of the readable mounted files whose own name is `wanted`.
    pub(crate) fn mounted_files(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let mut found = Vec::new();
        for mount in &self.mounts {
            let paths = (0..mount.container.len()).map(|file| mount.container.file_path(file));
            found.extend(
                paths.filter(|path| wanted(path)).map(|path| format!("{}{path}", mount.prefix)),
            );
        }
        found.sort_by(|a, b| fold::cmp(a, b));
        found.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        found.retain(|path| self.find_mounted(path).is_some());
        found
    }

    /// The names in one folder, from all mounts and the disk, sorted. A folder's name ends in `/`.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let folder = path::as_folder(&path::from_root(folder));
        let mut names = BTreeMap::new();
        let mut note = |name: &str| {
            if name.ends_with('/') || self.find(&format!("{folder}{name}")).is_some() {
                names.entry(name.to_ascii_lowercase()).or_insert_with(|| name.to_owned());
            }
        };
        for path in self.mounted_paths() {
            fold::strip_prefix(&path::from_root(&path), &folder)
                .and_then(|rest| rest.split_inclusive('/').next())
                .map(&mut note);
        }
        for entry in self.loose_entries(&folder) {
            note(&if entry.is_folder { path::as_folder(&entry.name) } else { entry.name });
        }
        names.into_values().collect()
    }
}
