//! Reads a file's bytes from wherever they are: on disk, in memory or in an archive.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::handle::{Handle, Location};
use super::member::MemberReader;
use super::read_ahead;

/// What is kept open between reads of one file.
#[derive(Default)]
pub(super) struct OpenFile {
    on_disk: Option<File>,
    in_archive: Option<Box<MemberReader>>,
}

impl OpenFile {
    pub fn read_at(&mut self, handle: &Handle, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match &handle.location {
            Location::Memory(_, bytes) => {
                bytes.get(offset as usize..).unwrap_or_default().read_exact(buffer)
            }
            Location::Disk(path) => {
                if let Some(read) = read_ahead::read_at(path, offset, buffer) {
                    return read;
                }
                let file = match &mut self.on_disk {
                    Some(file) => file,
                    slot => slot.insert(File::open(path)?),
                };
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(buffer)
            }
            Location::Archive(member) => {
                if offset.saturating_add(buffer.len() as u64) > member.size {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                let reader = match &mut self.in_archive {
                    Some(reader) => reader,
                    slot => slot.insert(Box::new(member.open()?)),
                };
                reader.read_at(member, offset, buffer)
            }
        }
    }
}

/// A file behind the standard traits, for the zip and deflate readers.
pub(super) struct Stream {
    handle: Handle,
    open: OpenFile,
    position: u64,
}

impl Stream {
    pub fn new(handle: Handle) -> Self {
        Self { handle, open: OpenFile::default(), position: 0 }
    }

    pub fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.open.read_at(&self.handle, offset, buffer)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.handle.size.saturating_sub(self.position).min(buffer.len() as u64);
        if count > 0 {
            self.read_at(self.position, &mut buffer[..count as usize])?;
            self.position += count;
        }
        Ok(count as usize)
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.handle.size.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}
