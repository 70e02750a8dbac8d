//! Gives a parser any part of a large file, so that the whole never has to be in memory.

use std::io;
use std::ops::Range;

use bytes::Bytes;
use memmap2::MmapMut;
use rayon::prelude::*;

use super::{FormatError, Result};

/// A larger part is read by several threads, this much at a time.
const STEP: usize = 4 << 20;

/// Callers keep every range within [`Self::size`].
pub(crate) trait ByteSource: Sync {
    fn size(&self) -> usize;

    /// Copies the bytes that start at `offset`.
    fn fill(&self, offset: usize, buffer: &mut [u8]) -> Result<()>;

    /// A part that may be kept.
    fn part(&self, range: Range<usize>) -> Result<Bytes> {
        if range.len() <= STEP {
            return self.copy(range).map(Bytes::from);
        }
        let mut memory =
            zeroed(range.len()).map_err(|error| FormatError::refused(error.to_string()))?;
        self.fill_in_steps(range.start, &mut memory).map(|()| Bytes::from_owner(memory))
    }

    /// A part that may be changed.
    fn copy(&self, range: Range<usize>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; range.len()];
        self.fill_in_steps(range.start, &mut bytes).map(|()| bytes)
    }

    fn fill_in_steps(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        let steps = buffer.par_chunks_mut(STEP).enumerate();
        steps.try_for_each(|(step, part)| self.fill(offset + step * STEP, part))
    }
}

/// Its parts are copies, so the whole can be freed while they are kept.
impl ByteSource for &[u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn fill(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        buffer.copy_from_slice(&self[offset..][..buffer.len()]);
        Ok(())
    }
}

/// Its parts share its memory.
impl ByteSource for Bytes {
    fn size(&self) -> usize {
        self.len()
    }

    fn fill(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        (&self[..]).fill(offset, buffer)
    }

    fn part(&self, range: Range<usize>) -> Result<Bytes> {
        Ok(self.slice(range))
    }
}

/// Memory that belongs to no file. Where it comes in huge pages, a large read is about twice as fast.
pub(crate) fn zeroed(size: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(size)?;
    // This is only advice, and a system without huge pages declines it.
    #[cfg(target_os = "linux")]
    if size > STEP {
        let _ = memory.advise(memmap2::Advice::HugePage);
    }
    Ok(memory)
}
