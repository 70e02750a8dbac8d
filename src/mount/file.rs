//! One file of the game, wherever it is stored.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use super::container::{self, FileInfo, Sink};
use super::disk::{Handle, within_limit};
use super::file_class::FileClass;
use super::{ContainerKind, Mount, path};
use crate::format::iostore::{ChunkId, ChunkKind};
use crate::format::text;
use crate::{Error, FormatError, Result};

/// The most that [`File::read`] holds in memory. [`File::copy_to`] has no limit.
const MAX_READ_BYTES: u64 = u32::MAX as u64;

/// How many times its stored size a large file may have, if it is to be parsed.
const MAX_COMPRESSION_RATIO: u64 = 200;
const ALWAYS_ALLOWED_BYTES: u64 = 4 << 20;

/// A file in a container, an IoStore chunk, or a loose file. Any number of threads may read it.
#[derive(Clone, Debug)]
pub struct File<'a>(FileLocation<'a>);

#[derive(Clone, Debug)]
enum FileLocation<'a> {
    Packed(&'a Mount, usize),
    /// With its path from the root.
    Loose(Arc<(String, Handle)>),
}

impl Mount {
    /// Its files and chunks, winning or not, without its delete records.
    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        (0..self.container.len())
            .filter(|&file| !self.container.is_delete_record(file))
            .map(|file| File::packed(self, file))
    }
}

impl<'a> File<'a> {
    pub(crate) fn class(&self) -> FileClass {
        let (path, chunk) = (self.path_parts().map_or("", |[_, rest]| rest), self.chunk());
        FileClass::of_stored(path, chunk)
    }

    pub(super) fn packed(mount: &'a Mount, file: usize) -> Self {
        Self(FileLocation::Packed(mount, file))
    }

    pub(super) fn loose(path: &str, handle: Handle) -> Self {
        Self(FileLocation::Loose(Arc::new((path.to_owned(), handle))))
    }

    /// The mount that holds it; `None` for a loose file outside every mount.
    pub fn mount(&self) -> Option<&'a Mount> {
        if let FileLocation::Packed(mount, _) = self.0 { Some(mount) } else { None }
    }

    /// The same, with its place among the mount's files.
    pub(super) fn entry(&self) -> Option<(&'a Mount, usize)> {
        if let FileLocation::Packed(mount, file) = self.0 { Some((mount, file)) } else { None }
    }

    /// Files sorted by this are read container by container, and roughly from start to end.
    pub(crate) fn reading_order(&self) -> impl Ord + Send + use<> {
        self.entry().map(|(mount, file)| (mount.sequence, file))
    }

    /// Its path with the mount point; `None` for a nameless chunk.
    pub fn path(&self) -> Option<String> {
        self.path_parts().map(|parts| parts.concat())
    }

    /// The mount point, and the path below it.
    pub(crate) fn path_parts(&self) -> Option<[&str; 2]> {
        match &self.0 {
            FileLocation::Packed(mount, file) => {
                Some([mount.mount_point(), mount.container.file_path(*file)])
                    .filter(|[_, path]| !path.is_empty())
            }
            FileLocation::Loose(loose) => Some([path::ROOT, &loose.0]),
        }
    }

    /// Its IoStore chunk id in hex. [`MountEngine::open`](super::MountEngine::open) takes that too.
    pub fn chunk_id(&self) -> Option<String> {
        self.chunk().map(|(id, _)| hex::encode(id.0))
    }

    pub(crate) fn is_ue4_package_chunk(&self) -> bool {
        self.chunk().is_some_and(|(id, kind)| kind == ChunkKind::Package && id.kind(true) == kind)
    }

    /// False for a chunk whose `.ucas` is missing.
    pub(crate) fn has_data(&self) -> bool {
        self.mount().is_none_or(|mount| mount.container.missing_parts().is_empty())
    }

    /// Whether it is a loose file that Git LFS has not fetched.
    pub(crate) fn is_lfs_pointer(&self) -> bool {
        self.is_loose() && text::is_lfs_pointer(self.size(), || self.read().ok())
    }

    /// Whether it lies outside every container.
    pub(crate) fn is_loose(&self) -> bool {
        self.mount().is_none_or(|mount| mount.kind() == ContainerKind::Folder)
    }

    pub(crate) fn chunk(&self) -> Option<(ChunkId, ChunkKind)> {
        if let FileLocation::Packed(mount, file) = self.0 {
            mount.container.chunk(file)
        } else {
            None
        }
    }

    /// Its path and its container, for messages.
    pub(crate) fn describe(&self) -> String {
        match &self.0 {
            FileLocation::Packed(mount, file) => mount.container.describe(*file),
            FileLocation::Loose(loose) => loose.1.name(),
        }
    }

    /// Puts this file's name on what is wrong with its content.
    pub(crate) fn refused(&self) -> impl Fn(FormatError) -> Error {
        |source| Error::Format { path: self.describe(), source }
    }

    fn file_info(&self) -> FileInfo<'a> {
        match &self.0 {
            FileLocation::Packed(mount, file) => mount.container.file_info(*file),
            FileLocation::Loose(loose) => FileInfo::plain(loose.1.size),
        }
    }

    /// The length of its content.
    pub fn size(&self) -> u64 {
        self.file_info().size
    }

    /// The length of its data after compression.
    pub fn stored_size(&self) -> u64 {
        self.file_info().stored_size
    }

    /// What it takes in its container: its stored size, its record and its cipher padding.
    pub fn disk_bytes(&self) -> u64 {
        self.file_info().disk_bytes
    }

    /// The name of its compression method, or `None` as text.
    pub fn method(&self) -> &'a str {
        self.file_info().method
    }

    /// Whether its data is encrypted.
    pub fn is_encrypted(&self) -> bool {
        self.file_info().encrypted
    }

    pub(crate) fn stream(&self, range: Range<u64>, sink: Sink<'_>) -> Result<()> {
        match &self.0 {
            FileLocation::Packed(mount, file) => mount.container.read(*file, range, sink),
            FileLocation::Loose(loose) => container::read_plain(&loose.1, range, sink),
        }
    }

    /// Its content, decrypted, decompressed and checked against its hash. At most 4 GiB.
    pub fn read(&self) -> Result<Vec<u8>> {
        self.read_range(0..u64::MAX)
    }

    /// The part of its content that lies in `range`. Only the blocks that hold it are read.
    pub fn read_range(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let end = range.end.min(self.size());
        let start = range.start.min(end);
        let mut bytes = self.buffer(end - start)?;
        self.append(start..end, &mut bytes).map(|()| bytes)
    }

    /// Up to `length` bytes from its start, for a parser. The user did not ask for this file by
    /// name, so it is refused if its compression ratio suggests a decompression bomb.
    pub(crate) fn read_start(&self, length: u64) -> Result<Vec<u8>> {
        let length = length.min(self.size());
        if length > ALWAYS_ALLOWED_BYTES
            && self.mount().is_some_and(|mount| mount.kind() != ContainerKind::Folder)
        {
            // Blocks can overlap, so a stored size is believed only up to that of the container.
            let stored = self
                .stored_size()
                .min(self.mount().and_then(Mount::disk_bytes).unwrap_or(u64::MAX));
            within_limit(
                length,
                stored.saturating_mul(MAX_COMPRESSION_RATIO).max(ALWAYS_ALLOWED_BYTES),
                || self.describe(),
            )?;
        }
        self.read_range(0..length)
    }

    /// Its content, and after that the content of `rest`.
    pub(crate) fn read_with(&self, rest: Option<&Self>) -> Result<Vec<u8>> {
        let mut bytes = self.buffer(self.size().saturating_add(rest.map_or(0, Self::size)))?;
        [self]
            .into_iter()
            .chain(rest)
            .try_for_each(|file| file.append(0..file.size(), &mut bytes))?;
        Ok(bytes)
    }

    /// An index can claim any size, so a large buffer grows only as real data arrives.
    fn buffer(&self, size: u64) -> Result<Vec<u8>> {
        Ok(Vec::with_capacity(within_limit(size, MAX_READ_BYTES, || self.describe())?.min(4 << 20)))
    }

    fn append(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<()> {
        self.stream(range, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })
    }

    /// Writes its content, of any size, block by block. Damage may only show at the end.
    /// A failure of `out` is an [`Error::Write`].
    pub fn copy_to(&self, out: &mut dyn Write) -> Result<()> {
        let failed =
            |source| Error::Write { path: format!("a copy of {}", self.describe()), source };
        self.stream(0..self.size(), &mut |piece| out.write_all(piece).map_err(failed))
    }

    /// The whole of a settings file or a descriptor.
    pub(crate) fn read_small(&self) -> Result<Vec<u8>> {
        within_limit(self.size(), super::MAX_TEXT_BYTES, || self.describe())?;
        self.read()
    }

    pub(crate) fn read_text(&self) -> Result<String> {
        text::decode_file(&self.read_small()?).map_err(self.refused())
    }
}
