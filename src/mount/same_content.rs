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

    /// A key for each file, which is the same for the same content. The containers' own hashes serve
    /// if they can tell; otherwise each file is decoded once.
    pub(crate) fn content_keys(files: &[&File<'_>], progress: &Progress) -> Result<Vec<Vec<u8>>> {
        let stored = |file: &&File<'_>| {
            file.entry().map_or(Ok(None), |(mount, file)| mount.container.stored_hash(file))
        };
        let hashes: Option<Vec<_>> = files.iter().map(stored).collect::<Result<_>>()?;
        if let Some(hashes @ [first, ..]) = hashes.as_deref() {
            let are_equal = hashes.iter().all(|hash| hash.digest == first.digest);
            let are_comparable = first.scope != HashScope::EncodedBytes
                && hashes.iter().all(|hash| hash.scope == first.scope);
            if are_equal || are_comparable {
                return Ok(hashes.iter().map(|hash| hash.digest.to_vec()).collect());
            }
        }
        files.iter().map(|file| Ok(file.content_hash(progress)?.as_bytes().to_vec())).collect()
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
