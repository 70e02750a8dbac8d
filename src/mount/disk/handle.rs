//! One file that was found. It is opened anew for each read, so a cook can always replace it.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use rayon::prelude::*;

use super::member::Member;
use super::stream::OpenFile;
use crate::format::zeroed;
use crate::problem::{self, Problem};
use crate::{Error, FormatError, Progress, Result};

/// How much is read between two looks at the Cancel button.
const READ_STEP: usize = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Handle {
    pub(super) location: Location,
    pub size: u64,
    pub modified: Option<SystemTime>,
}

#[derive(Clone, Debug)]
pub(super) enum Location {
    Disk(PathBuf),
    Memory(String, Bytes),
    Archive(Arc<Member>),
}

/// A file that is open for a few reads.
pub(crate) struct Reader<'a> {
    handle: &'a Handle,
    file: OpenFile,
}

impl Handle {
    pub(super) fn on_disk(path: PathBuf, metadata: &Metadata) -> Self {
        Self {
            location: Location::Disk(path),
            size: metadata.len(),
            modified: metadata.modified().ok(),
        }
    }

    pub(super) fn in_memory(name: String, bytes: Bytes) -> Self {
        Self { size: bytes.len() as u64, location: Location::Memory(name, bytes), modified: None }
    }

    /// A member has the date of its archive, which changes whenever the member does.
    pub(super) fn in_archive(member: Arc<Member>) -> Self {
        let (size, modified) = (member.size, member.archive.modified);
        Self { location: Location::Archive(member), size, modified }
    }

    pub(super) fn member(&self) -> Option<&Member> {
        if let Location::Archive(member) = &self.location { Some(member) } else { None }
    }

    pub fn is_in_archive(&self) -> bool {
        self.member().is_some()
    }

    /// Whether it is a member of an archive, and not stored as it is.
    pub fn is_compressed(&self) -> bool {
        self.member().is_some_and(Member::is_compressed)
    }

    /// Whether each read must inflate it from its start, until it is [unpacked](super::unpack()).
    pub fn needs_unpacking(&self) -> bool {
        self.member()
            .is_some_and(|member| member.is_compressed() && member.unpacked.get().is_none())
    }

    /// The path as a user knows it.
    pub fn name(&self) -> String {
        match &self.location {
            Location::Disk(path) => path.display().to_string(),
            Location::Memory(name, _) => name.clone(),
            Location::Archive(member) => format!("{}/{}", member.archive.name(), member.path),
        }
    }

    /// Where it is, unless that is in memory or in an archive.
    pub(super) fn disk_path(&self) -> Option<&Path> {
        if let Location::Disk(path) = &self.location { Some(path) } else { None }
    }

    /// Whether it is gone, or has another size or date than when it was found.
    pub fn has_changed(&self) -> bool {
        let path = match &self.location {
            Location::Disk(path) => path,
            Location::Memory(..) => return false,
            Location::Archive(member) => return member.archive.has_changed(),
        };
        !path
            .metadata()
            .is_ok_and(|now| (now.len(), now.modified().ok()) == (self.size, self.modified))
    }

    /// Puts this file's name on what is wrong with its content.
    pub fn refused(&self) -> impl Fn(FormatError) -> Error {
        |source| Error::Format { path: self.name(), source }
    }

    pub fn is_lfs_pointer(&self) -> bool {
        crate::format::text::is_lfs_pointer(self.size, || self.read_start(self.size as usize).ok())
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { handle: self, file: OpenFile::default() }
    }

    /// Up to `length` bytes from the start.
    pub fn read_start(&self, length: usize) -> Result<Vec<u8>> {
        self.reader().part("header", 0, self.size.min(length as u64))
    }

    /// The whole file, if it has at most `limit` bytes. It is a copy, so nothing that happens to the
    /// file afterwards can change it. It fails if the file changes before the copy is made.
    pub fn read_all(&self, limit: u64, progress: &Progress) -> Result<Bytes> {
        let size = within_limit(self.size, limit, || self.name())?;
        if let Location::Memory(_, bytes) = &self.location {
            return Ok(bytes.clone());
        }
        let mut buffer =
            zeroed(size).map_err(|source| Error::Read { path: self.name(), source })?;
        let read = |(index, part): (usize, &mut [u8])| {
            self.reader().fill((index * READ_STEP) as u64, part)?;
            progress.advance(part.len() as u64)
        };
        if self.needs_unpacking() {
            let mut reader = self.reader();
            for (index, part) in buffer.chunks_mut(READ_STEP).enumerate() {
                reader.fill((index * READ_STEP) as u64, part)?;
                progress.advance(part.len() as u64)?;
            }
        } else {
            buffer.par_chunks_mut(READ_STEP).enumerate().try_for_each(read)?;
        }
        self.expect_unchanged().map(|()| Bytes::from_owner(buffer))
    }

    /// Reads a text file that a user wrote. With what `parse` makes of it comes a warning, if some of
    /// its bytes could not be decoded.
    pub fn parse_document<T>(
        &self,
        limit: u64,
        parse: impl FnOnce(&[u8]) -> std::result::Result<T, FormatError>,
    ) -> Result<(T, Vec<String>)> {
        let bytes = self.read_all(limit, &Progress::default())?;
        let parsed = parse(&bytes).map_err(self.refused())?;
        Ok((parsed, problem::summarize(&Problem::of_encoding(self.name(), &bytes))))
    }

    /// Whether both are one file, by any name, and found it with the same size and date.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.size, self.modified) == (other.size, other.modified)
            && match (&self.location, &other.location) {
                (Location::Disk(a), Location::Disk(b)) => {
                    a == b || same_file::is_same_file(a, b).unwrap_or(false)
                }
                (Location::Memory(a, first), Location::Memory(b, second)) => {
                    a == b && first.as_ptr() == second.as_ptr()
                }
                (Location::Archive(a), Location::Archive(b)) => {
                    a.header_start == b.header_start && a.archive.is_same(&b.archive)
                }
                _ => false,
            }
    }

    /// An error if it [has changed](Self::has_changed).
    pub fn expect_unchanged(&self) -> Result<()> {
        if self.has_changed() { Err(self.changed()) } else { Ok(()) }
    }

    fn changed(&self) -> Error {
        let cause = "it changed while it was in use. If a cook or a copy is running, wait for it and try again";
        Error::Read { path: self.name(), source: io::Error::other(cause) }
    }
}

impl Reader<'_> {
    /// `length` bytes at `offset`, which another part of the file said were there.
    pub fn part(&mut self, section: &'static str, offset: u64, length: u64) -> Result<Vec<u8>> {
        let size = self.handle.size;
        let fitting =
            usize::try_from(length).ok().filter(|_| offset.saturating_add(length) <= size);
        let Some(length) = fitting else {
            let cause =
                format!("the file is cut short ({length} bytes needed, and it ends at {size})");
            return Err(self.handle.refused()(FormatError::damaged(section, offset, cause)));
        };
        let mut bytes = vec![0; length];
        self.fill(offset, &mut bytes).map(|()| bytes)
    }

    pub(super) fn fill(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.file.read_at(self.handle, offset, buffer).map_err(|source| match source.kind() {
            io::ErrorKind::UnexpectedEof => self.handle.changed(),
            _ => Error::Read { path: self.handle.name(), source },
        })
    }
}

/// Checks a size against a limit before it is allocated.
pub(in crate::mount) fn within_limit(
    size: u64,
    limit: u64,
    name: impl FnOnce() -> String,
) -> Result<usize> {
    usize::try_from(size).ok().filter(|_| size <= limit).ok_or_else(|| {
        let cause = format!("it has {size} bytes, and the limit for such a file is {limit}");
        Error::Read { path: name(), source: io::Error::new(io::ErrorKind::FileTooLarge, cause) }
    })
}
