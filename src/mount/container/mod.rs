//! One pak, IoStore container or folder: its index, and the way to each file's bytes.

mod blocks;
mod folder;
mod hashes;
mod index;
mod iostore;
mod keys;
mod pair;
mod pak;
mod split;

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::Serialize;

pub(super) use blocks::{Sink, read_plain};
pub(super) use hashes::HashScope;
pub(super) use index::FileInfo;
use index::Index;
pub(super) use keys::Keyring;
pub(crate) use pair::{pair_of, toc_of};
pub use split::ByteSplit;
pub(super) use split::Holds;

use super::disk::{FileSystem, Handle};
use super::path;
use crate::format::iostore::{ChunkId, ChunkKind};
use crate::name::{NameTable, fold};
use crate::{Error, Progress, Result};

/// What holds a mount's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ContainerKind {
    /// A `.utoc` with its `.ucas` files.
    IoStore,
    /// A `.pak`.
    Pak,
    /// Loose files.
    Folder,
}

/// The mode in which a container uses AES-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Encryption {
    /// Electronic codebook.
    Ecb,
    /// Counter mode, from Unreal Engine 6.0.
    Ctr,
}

#[derive(Debug)]
pub(super) struct Container {
    /// As shown to a user.
    pub path: String,
    /// As stored.
    pub mount_point: String,
    /// By file, below the mount point. A nameless chunk's is empty.
    paths: NameTable,
    body: Body,
    by_path: OnceLock<(RandomState, HashTable<u32>)>,
    by_id: OnceLock<HashMap<ChunkId, u32>>,
}

#[derive(Debug)]
enum Body {
    Pak(pak::Pak),
    IoStore(iostore::IoStore),
    Folder(folder::Folder),
}

impl Container {
    fn new(Index { path, mount_point, paths }: Index, body: Body) -> Self {
        Self { path, mount_point, paths, body, by_path: OnceLock::new(), by_id: OnceLock::new() }
    }

    /// Reads the index of a `.utoc`, or else of a pak, and nothing more.
    pub fn open(files: &FileSystem, file: &str, keys: &Keyring) -> Result<Self> {
        if path::has_extension(file, "utoc") {
            let (index, store) = iostore::open(files, file, keys)?;
            Ok(Self::new(index, Body::IoStore(store)))
        } else {
            let (index, pak) = pak::open(files.open(file)?, keys)?;
            Ok(Self::new(index, Body::Pak(pak)))
        }
    }

    /// Lists a folder's files. Also returns what could not be listed.
    pub fn scan(
        files: &FileSystem,
        folder: &str,
        progress: &Progress,
    ) -> Result<(Self, Vec<Error>)> {
        let (index, folder, problems) = folder::scan(files, folder, progress)?;
        Ok((Self::new(index, Body::Folder(folder)), problems))
    }

    pub fn kind(&self) -> ContainerKind {
        match self.body {
            Body::Pak(_) => ContainerKind::Pak,
            Body::IoStore(_) => ContainerKind::IoStore,
            Body::Folder(_) => ContainerKind::Folder,
        }
    }

    /// The file that holds its index.
    pub fn index_file(&self) -> Option<&Handle> {
        match &self.body {
            Body::Pak(pak) => Some(&pak.file),
            Body::IoStore(store) => Some(&store.file),
            Body::Folder(_) => None,
        }
    }

    pub fn version(&self) -> Option<u32> {
        match &self.body {
            Body::Pak(pak) => Some(pak.footer.version.number),
            Body::IoStore(store) => Some(store.toc.version.into()),
            Body::Folder(_) => None,
        }
    }

    /// The chunk number that a pak states in its footer.
    pub fn chunk_number(&self) -> Option<i32> {
        if let Body::Pak(pak) = &self.body { pak.footer.chunk_number } else { None }
    }

    pub fn encryption(&self) -> Option<Encryption> {
        let (encrypted, is_counter_mode) = match &self.body {
            Body::Pak(pak) => (pak.has_encryption, pak.footer.ivs.is_some()),
            Body::IoStore(store) => (store.toc.encrypted, store.toc.uses_counter_mode()),
            Body::Folder(_) => return None,
        };
        encrypted.then_some(if is_counter_mode { Encryption::Ctr } else { Encryption::Ecb })
    }

    /// The `.ucas` files that should be there and are not.
    pub fn missing_parts(&self) -> Vec<&str> {
        if let Body::IoStore(store) = &self.body {
            store.missing_parts().collect()
        } else {
            Vec::new()
        }
    }

    /// The `.ucas` files that are shorter than the `.utoc` says.
    pub fn short_parts(&self) -> Vec<String> {
        if let Body::IoStore(store) = &self.body { store.short_parts() } else { Vec::new() }
    }

    /// Those of the missing `.ucas` files that are Git LFS pointers.
    pub fn pointer_parts(&self) -> &[String] {
        if let Body::IoStore(store) = &self.body { &store.pointers } else { &[] }
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn file_path(&self, file: usize) -> &str {
        self.paths.entry(file)
    }

    pub fn is_delete_record(&self, file: usize) -> bool {
        matches!(&self.body, Body::Pak(pak) if pak.entries[file].deleted)
    }

    pub fn chunk(&self, file: usize) -> Option<(ChunkId, ChunkKind)> {
        let Body::IoStore(store) = &self.body else { return None };
        let id = store.toc.id(file);
        Some((id, id.kind(store.toc.is_ue4())))
    }

    pub fn file_info(&self, file: usize) -> FileInfo<'_> {
        match &self.body {
            Body::Pak(pak) => pak.file_info(file),
            Body::IoStore(store) => store.file_info(file),
            Body::Folder(folder) => FileInfo::plain(folder.sizes[file]),
        }
    }

    /// `path` is below the mount point.
    pub fn find(&self, path: &str) -> Option<usize> {
        let (state, table) = self.by_path.get_or_init(|| {
            let (state, mut table) = (RandomState::default(), HashTable::with_capacity(self.len()));
            let text = |file: &u32| self.file_path(*file as usize);
            for file in (0..self.len() as u32).filter(|file| !text(file).is_empty()) {
                let same = |other: &u32| text(other).eq_ignore_ascii_case(text(&file));
                table
                    .entry(fold::hash_one(&state, text(&file)), same, |other| {
                        fold::hash_one(&state, text(other))
                    })
                    .or_insert(file);
            }
            (state, table)
        });
        let found = table.find(fold::hash_one(state, path), |&file| {
            self.file_path(file as usize).eq_ignore_ascii_case(path)
        });
        found.map(|&file| file as usize)
    }

    pub fn find_chunk(&self, id: ChunkId) -> Option<usize> {
        let Body::IoStore(store) = &self.body else { return None };
        let ids = || (0..self.len()).rev().map(|file| (store.toc.id(file), file as u32)).collect();
        self.by_id.get_or_init(ids).get(&id).map(|&file| file as usize)
    }

    /// A file's path and this container's, for messages.
    pub fn describe(&self, file: usize) -> String {
        match (self.file_path(file), self.chunk(file)) {
            ("", Some((id, _))) => format!("chunk {} in {}", hex::encode(id.0), self.path),
            (path, None) if self.kind() == ContainerKind::Folder => format!("{}/{path}", self.path),
            (path, _) => format!("{path} in {}", self.path),
        }
    }

    /// Decodes a range, which must lie within the file. A whole file is checked against its hash.
    pub fn read(&self, file: usize, range: Range<u64>, sink: Sink<'_>) -> Result<()> {
        let name = || self.describe(file);
        match &self.body {
            Body::Pak(pak) => pak.read(file, range, &name, sink),
            Body::IoStore(store) => store.read(file, range, &name, sink),
            Body::Folder(folder) => {
                blocks::read_plain(&folder.open(self.file_path(file))?, range, sink)
            }
        }
    }
}
