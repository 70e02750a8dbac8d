//! Hands a large file to a parser part by part.

use std::sync::OnceLock;

use super::handle::{Handle, Location, within_limit};
use crate::format::ByteSource;
use crate::{Error, FormatError, Progress, Result};

struct FileInParts<'a> {
    handle: &'a Handle,
    size: usize,
    progress: &'a Progress,
    /// A parser can pass on only what is wrong with bytes, so a failed read or a Cancel waits here.
    failure: OnceLock<Error>,
}

impl ByteSource for FileInParts<'_> {
    fn size(&self) -> usize {
        self.size
    }

    fn fill(&self, offset: usize, buffer: &mut [u8]) -> std::result::Result<(), FormatError> {
        let read = self.handle.reader().fill(offset as u64, buffer);
        read.and_then(|()| self.progress.advance(buffer.len() as u64))
            .map_err(|error| FormatError::refused(self.failure.get_or_init(|| error).to_string()))
    }
}

impl Handle {
    /// Parses a file of at most `limit` bytes. It fails if the file changes before `parse` is done.
    ///
    /// A compressed member of an archive can only be read whole. `keep_whole` lets the parts that
    /// the parser keeps share that copy.
    pub fn parse_in_parts<T>(
        &self,
        limit: u64,
        keep_whole: bool,
        progress: &Progress,
        parse: impl FnOnce(&dyn ByteSource) -> std::result::Result<T, FormatError>,
    ) -> Result<T> {
        if self.needs_unpacking() || matches!(self.location, Location::Memory(..)) {
            let whole = self.read_all(limit, progress)?;
            let parsed = if keep_whole { parse(&whole) } else { parse(&&whole[..]) };
            return parsed.map_err(self.refused());
        }
        let size = within_limit(self.size, limit, || self.name())?;
        let source = FileInParts { handle: self, size, progress, failure: OnceLock::new() };
        let parsed = parse(&source);
        source.failure.into_inner().map_or_else(|| self.expect_unchanged(), Err)?;
        parsed.map_err(self.refused())
    }
}
