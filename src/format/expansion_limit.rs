//! Limits how much text a file's names and paths may expand to, in proportion to its size.
//!
//! The formats store a name or a folder once and refer to it many times. Without a bound, a small
//! file could fill the memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{FormatError, Result};

/// How many times its own size a file's names and paths may take once expanded. Real files stay
/// below 3.
const MAX_RATIO: usize = 64;
/// The limit for the smallest files.
const MIN_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct ExpansionLimit {
    left: AtomicUsize,
}

impl ExpansionLimit {
    pub fn for_size(bytes: usize) -> Self {
        Self { left: AtomicUsize::new(bytes.saturating_mul(MAX_RATIO).saturating_add(MIN_BYTES)) }
    }

    /// Charges a string against the limit. An empty one costs a little too, since it still takes
    /// time.
    #[inline]
    pub fn spend(&self, bytes: usize) -> Result<()> {
        let spent = self.left.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes + 1));
        spent.map(drop).map_err(|_| exceeded())
    }
}

#[cold]
fn exceeded() -> FormatError {
    FormatError::refused(format!(
        "its names and tags repeat to more than the limit of {MAX_RATIO} times its size, which no \
         engine writes; cook or stage it again"
    ))
}
