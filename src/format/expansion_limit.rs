//! Keeps what a file spells out in proportion to the file.
//!
//! The formats store a name or a folder once and refer to it many times. Without a bound, a small
//! file could fill the memory.

use std::cell::Cell;

use super::{FormatError, Result};

/// How many times its own size a file may spell out. Real ones stay below 3.
const GROWTH: usize = 64;
/// What any file may spell out, however small it is.
const MIN_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct ExpansionLimit {
    left: Cell<usize>,
}

impl ExpansionLimit {
    pub fn for_size(bytes: usize) -> Self {
        Self { left: Cell::new(bytes.saturating_mul(GROWTH).saturating_add(MIN_BYTES)) }
    }

    /// Counts a text. An empty one counts a little too, since it still takes time.
    #[inline]
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.left.set(self.left.get().checked_sub(bytes + 1).ok_or_else(exceeded)?);
        Ok(())
    }
}

#[cold]
fn exceeded() -> FormatError {
    FormatError::refused(format!(
        "its names and tags repeat to more than the limit of {GROWTH} times its size, which no \
         engine writes; cook or stage it again"
    ))
}
