//! Reads a registry from front to back through a small window.
//!
//! A third of a development registry is of no use to an audit. What passes through the window
//! costs no memory, and is parsed while it is still in the processor's cache.

use std::ops::Range;

use bytes::Bytes;

use super::Version;
use super::reader::Reader;
use crate::FormatError;
use crate::format::{ByteSource, Cursor, Result};

/// Tests and fuzzing use a tiny window, so that its end falls inside every kind of element.
const WINDOW_BYTES: usize = if cfg!(any(test, fuzzing)) { 61 } else { 1 << 20 };

#[derive(Clone)]
pub(super) struct Stream<'a> {
    source: &'a dyn ByteSource,
    /// Of the next byte. It is never past the end.
    offset: usize,
    pub version: Version,
    pub name_count: usize,
    /// Names the part being read, for errors.
    pub section: &'static str,
    window: Vec<u8>,
    window_offset: usize,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a dyn ByteSource, version: Version) -> Self {
        let (section, window) = ("header", Vec::new());
        Self { source, offset: 0, version, name_count: 0, section, window, window_offset: 0 }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn remaining(&self) -> usize {
        self.source.size() - self.offset
    }

    pub fn error(&self, cause: impl Into<String>) -> FormatError {
        FormatError::damaged(self.section, self.offset as u64, cause.into())
    }

    /// Reads `count` elements, each with its number. One that crosses the end of the window is
    /// read again from its start, so `element` must keep nothing before it has read all.
    #[inline]
    pub fn each(
        &mut self,
        count: usize,
        mut element: impl FnMut(&mut Reader<'_>, usize) -> Result<()>,
    ) -> Result<()> {
        let mut next = 0;
        loop {
            let at_hand = self.window.get(self.offset.wrapping_sub(self.window_offset)..);
            let at_hand = at_hand.unwrap_or_default();
            let cursor = Cursor::at(at_hand, self.section, self.offset as u64);
            let mut reader = Reader::new(cursor, self.version, self.name_count);
            let (mut left, mut outcome) = (at_hand.len(), Ok(()));
            while next < count && outcome.is_ok() {
                outcome = element(&mut reader, next);
                if outcome.is_ok() {
                    (next, left) = (next + 1, reader.remaining());
                }
            }
            self.offset += at_hand.len() - left;
            match outcome {
                Err(error) if error.is_cut_short() && left < self.remaining() => {
                    self.move_window(WINDOW_BYTES.max(left.saturating_mul(4)))?
                }
                outcome => return outcome,
            }
        }
    }

    fn move_window(&mut self, length: usize) -> Result<()> {
        self.window.resize(length.min(self.remaining()), 0);
        self.window_offset = self.offset;
        self.source.fill(self.offset, &mut self.window)
    }

    /// Reads `count` elements. Memory grows with what is really there, not with what is claimed.
    pub fn collect<T>(
        &mut self,
        count: usize,
        mut element: impl FnMut(&mut Reader<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        self.each(count, |reader, _| element(reader).map(|one| all.push(one))).map(|()| all)
    }

    pub fn one<T>(&mut self, element: impl FnMut(&mut Reader<'_>) -> Result<T>) -> Result<T> {
        Ok(self.collect(1, element)?.remove(0))
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.one(|reader| reader.u32())
    }

    /// Reads a count of elements that take at least `min_bytes` each, and that must fit the file.
    pub fn count(&mut self, min_bytes: usize) -> Result<usize> {
        let count = self.one(|reader| reader.count(0))?;
        self.expect(count.saturating_mul(min_bytes)).map(|()| count)
    }

    fn expect(&self, length: usize) -> Result<()> {
        match self.remaining() {
            left if left < length => {
                Err(FormatError::cut_short(self.section, self.offset as u64, length, left))
            }
            _ => Ok(()),
        }
    }

    /// Passes over some bytes without reading them, and says where they are.
    pub fn skip(&mut self, length: usize) -> Result<Range<usize>> {
        self.expect(length)?;
        self.offset += length;
        Ok(self.offset - length..self.offset)
    }

    pub fn take(&mut self, length: usize) -> Result<Bytes> {
        self.source.part(self.skip(length)?)
    }

    pub fn seek(&mut self, offset: usize) -> Result<()> {
        let length = self.source.size();
        if offset > length {
            return Err(self
                .error(format!("the file is cut short (it points to byte {offset} of {length})")));
        }
        self.offset = offset;
        Ok(())
    }

    /// Skips to the next multiple of `boundary`.
    pub fn align(&mut self, boundary: usize) -> Result<()> {
        self.skip(self.offset.next_multiple_of(boundary) - self.offset).map(drop)
    }
}
