//! One file that was found. It is opened anew for each read, so a cook can always replace it.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::time::SystemTime;

use bytes::Bytes;

use crate::{Error, FormatError, Progress, Result};

/// How much is read between two looks at the Cancel button.
const READ_STEP: usize = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Handle {
    place: Place,
    pub size: u64,
    pub modified: Option<SystemTime>,
}

#[derive(Clone, Debug)]
enum Place {
    Disk(PathBuf),
    Memory(String, Bytes),
}

/// A file that is open for a few reads.
pub(crate) struct Reader<'a> {
    handle: &'a Handle,
    file: Option<File>,
}

impl Handle {
    pub(super) fn on_disk(path: PathBuf, metadata: &Metadata) -> Self {
        Self { place: Place::Disk(path), size: metadata.len(), modified: metadata.modified().ok() }
    }

    pub(super) fn in_memory(name: String, bytes: Bytes) -> Self {
        Self { size: bytes.len() as u64, place: Place::Memory(name, bytes), modified: None }
    }

    /// The path as a user knows it.
    pub fn name(&self) -> String {
        match &self.place {
            Place::Disk(path) => path.display().to_string(),
            Place::Memory(name, _) => name.clone(),
        }
    }

    /// Whether it is gone, or has another size or date than when it was found.
    pub fn has_changed(&self) -> bool {
        let Place::Disk(path) = &self.place else { return false };
        !path
            .metadata()
            .is_ok_and(|now| (now.len(), now.modified().ok()) == (self.size, self.modified))
    }

    /// Puts this file's name on what is wrong with its content.
    pub fn refused(&self) -> impl Fn(FormatError) -> Error {
        |source| Error::Format { path: self.name(), source }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { handle: self, file: None }
    }

    /// Up to `length` bytes from the start.
    pub fn read_start(&self, length: usize) -> Result<Vec<u8>> {
        self.reader().part("header", 0, self.size.min(length as u64))
    }

    /// The whole file, if it has at most `limit` bytes. With `may_map`, the result can be a memory
    /// map, which is faster but holds on to the file for as long as it lives.
    pub fn read_all(&self, limit: u64, may_map: bool, progress: &Progress) -> Result<Bytes> {
        let size = super::super::file::within_limit(self.size, limit, || self.name())?;
        match &self.place {
            Place::Memory(_, bytes) => return Ok(bytes.clone()),
            Place::Disk(path) => {
                if let Some(mapped) = may_map.then(|| map(path)).flatten() {
                    return Ok(mapped);
                }
            }
        }
        let (mut bytes, mut reader) = (vec![0; size], self.reader());
        for (index, part) in bytes.chunks_mut(READ_STEP).enumerate() {
            reader.fill((index * READ_STEP) as u64, part)?;
            progress.advance(part.len() as u64)?;
        }
        Ok(bytes.into())
    }
}

#[expect(unsafe_code, reason = "there is no safe way to map a file")]
fn map(path: &PathBuf) -> Option<Bytes> {
    let file = File::open(path).ok()?;
    // SAFETY: sound while no other process changes the file. Only callers that finish within
    // moments ask for a map; anything long-lived reads a copy.
    unsafe { memmap2::Mmap::map(&file) }.ok().map(Bytes::from_owner)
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

    fn fill(&mut self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let mut attempt = || match (&self.handle.place, &mut self.file) {
            (Place::Memory(_, bytes), _) => {
                bytes.get(offset as usize..).unwrap_or_default().read_exact(buffer)
            }
            (Place::Disk(path), slot) => {
                let file = match slot {
                    Some(file) => file,
                    None => slot.insert(File::open(path)?),
                };
                file.seek(io::SeekFrom::Start(offset))?;
                file.read_exact(buffer)
            }
        };
        attempt().map_err(|error| Error::Read {
            path: self.handle.name(),
            source: match error.kind() {
                io::ErrorKind::UnexpectedEof => {
                    io::Error::other("it shrank while being read; is a cook running?")
                }
                _ => error,
            },
        })
    }
}
