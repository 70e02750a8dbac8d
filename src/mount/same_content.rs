//! Tells whether two files have the same content, and reads as little as it can to do so.

use super::File;
use super::container::HashScope;
use crate::{Progress, Result};

impl File<'_> {
    /// Sizes decide first, then the containers' own hashes. Only if neither can are both decoded,
    /// which fails without the key or the `.ucas`.
    pub(crate) fn has_same_content(&self, other: &File<'_>, progress: &Progress) -> Result<bool> {
        if self.size() != other.size() || self.size() == 0 {
            return Ok(self.size() == other.size());
        }
        if let Some(((mount, file), (other_mount, other_file))) = self.entry().zip(other.entry()) {
            let hashes = mount.container.stored_hash(file)?;
            if let Some((own, others)) = hashes.zip(other_mount.container.stored_hash(other_file)?)
            {
                if own.digest == others.digest {
                    return Ok(true);
                }
                if own.scope == others.scope && own.scope != HashScope::EncodedBytes {
                    return Ok(false);
                }
            }
        }
        Ok(self.content_hash(progress)? == other.content_hash(progress)?)
    }

    fn content_hash(&self, progress: &Progress) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        self.stream(0..self.size(), &mut |piece| {
            hasher.update(piece);
            progress.advance(0)
        })?;
        Ok(hasher.finalize())
    }
}
