//! The files or chunks of one package, and the reading of its bytes by position.

use std::ops::Range;

use super::engine::MountEngine;
use crate::format::contents::{BulkFile, Payload, Place};
use crate::mount::File;
use crate::{Error, FormatError, Result};

/// The usual size of a container's blocks. Reads end at a multiple, so that none is decoded twice.
const BLOCK_BYTES: u64 = 64 << 10;
/// The most that is held in memory at once: one export, or one mip.
pub(crate) const MAX_READ_BYTES: u64 = 512 << 20;

pub(crate) struct PackageFiles<'a> {
    engine: &'a MountEngine,
    pub header: File<'a>,
    /// The `.uexp`, which continues the header's file.
    exports: Option<File<'a>>,
    /// The inline bytes that were read last, and where they start.
    window: Vec<u8>,
    window_start: u64,
}

impl<'a> PackageFiles<'a> {
    /// The files of a package, if its bytes are at hand.
    pub fn find(engine: &'a MountEngine, package: &str) -> Option<Self> {
        let header = engine.find_package(package).filter(File::has_data)?;
        let exports =
            if header.chunk().is_none() { engine.find_beside(&header, "uexp") } else { None };
        Some(Self { engine, header, exports, window: Vec::new(), window_start: 0 })
    }

    /// The file that holds the exports, which may be the header's own.
    pub fn exports_file(&self) -> &File<'a> {
        self.exports.as_ref().unwrap_or(&self.header)
    }

    /// The header, the exports and the tail.
    pub fn inline_bytes(&self) -> u64 {
        self.header.size().saturating_add(self.exports.as_ref().map_or(0, File::size))
    }

    /// Whether the header's file ends at `header_bytes`, and nothing continues it.
    pub fn lacks_exports(&self, header_bytes: u64) -> bool {
        self.exports.is_none()
            && self.header.chunk().is_none()
            && self.header.size() == header_bytes
    }

    /// Whether Git LFS has left a pointer in place of its header or its exports.
    pub fn has_lfs_pointer(&self) -> bool {
        [&self.header].into_iter().chain(&self.exports).any(File::is_lfs_pointer)
    }

    /// A bulk file, if it is there.
    pub fn bulk(&self, file: BulkFile) -> Option<File<'a>> {
        let (kind, extension) = match file.place {
            Place::Inline => return None,
            Place::Streamed => (0, "ubulk"),
            Place::Optional => (1, "uptnl"),
            Place::Mapped => (2, "m.ubulk"),
        };
        let engine = self.engine;
        match (self.header.chunk(), file.number) {
            (Some((id, _)), number) => engine.find_chunk(id.bulk_data(kind, number)),
            (None, 0) => engine.find_beside(&self.header, extension),
            (None, number) => engine.find_beside(&self.header, &format!("{number:03}.{extension}")),
        }
    }

    /// A font face's `.ufont`, which is in a pak even if the package is in IoStore.
    pub fn font(&self) -> Option<File<'a>> {
        self.engine.find_beside(&self.header, "ufont")
    }

    pub fn refused(&self, cause: impl Into<String>) -> Error {
        self.header.refused()(FormatError::refused(cause))
    }

    /// The inline bytes in `range`, or as many as there are. What was read last is not read again.
    pub fn inline(&mut self, range: Range<u64>) -> Result<&[u8]> {
        let end = range.end.min(self.inline_bytes());
        let start = range.start.min(end);
        self.check_length(end - start)?;
        let window_end = self.window_start + self.window.len() as u64;
        if start < self.window_start || end > window_end {
            let mut window = std::mem::take(&mut self.window);
            if (self.window_start..window_end).contains(&start) {
                window.drain(..(start - self.window_start) as usize);
            } else {
                window.clear();
            }
            let file_start = if end > self.header.size() { self.header.size() } else { 0 };
            let file_end = if file_start == 0 { self.header.size() } else { self.inline_bytes() };
            let block_end = file_start + (end - file_start).next_multiple_of(BLOCK_BYTES);
            let wanted = start + window.len() as u64..block_end.min(file_end);
            self.stream_inline(wanted, &mut |piece| {
                window.extend_from_slice(piece);
                Ok(())
            })?;
            (self.window, self.window_start) = (window, start);
        }
        let from = (start - self.window_start) as usize;
        let bytes = self.window.get(from..from + (end - start) as usize);
        bytes.ok_or_else(|| self.refused("it is shorter than its container says"))
    }

    /// Frees what was read last.
    pub fn forget(&mut self) {
        self.window = Vec::new();
    }

    fn check_length(&self, bytes: u64) -> Result<()> {
        if bytes > MAX_READ_BYTES {
            let cause =
                format!("a part of it has {bytes} bytes, and the limit is {MAX_READ_BYTES}");
            return Err(self.refused(cause));
        }
        Ok(())
    }

    pub fn stream_inline(
        &self,
        range: Range<u64>,
        sink: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut file_start = 0;
        for file in [&self.header].into_iter().chain(&self.exports) {
            let [start, end] =
                [range.start, range.end].map(|at| at.saturating_sub(file_start).min(file.size()));
            if start < end {
                file.stream(start..end, sink)?;
            }
            file_start += file.size();
        }
        Ok(())
    }

    /// Gives `sink` a payload of any size, piece by piece.
    pub fn stream(
        &self,
        payload: &Payload,
        sink: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (range, file) = (payload.range(), self.bulk(payload.file));
        let size = match (&file, payload.file.place) {
            (Some(file), _) => file.size(),
            (None, Place::Inline) => self.inline_bytes(),
            (None, Place::Optional) => return Err(self.refused("its .uptnl is not in this build")),
            (None, _) => return Err(self.refused("its .ubulk is not in this build")),
        };
        match file {
            _ if range.end > size => Err(self.refused("its data lies beyond the end of its file")),
            Some(file) => file.stream(range, sink),
            None => self.stream_inline(range, sink),
        }
    }

    pub fn read(&self, payload: &Payload) -> Result<Vec<u8>> {
        self.check_length(payload.bytes)?;
        let mut bytes = Vec::new();
        self.stream(payload, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(bytes)
    }
}
