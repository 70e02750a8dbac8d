//! The hashes that a container keeps of its files, and the files on disk that it is made of.

use super::{Body, Container};
use crate::Result;
use crate::format::Cursor;
use crate::format::pak::Record;
use crate::mount::disk::Handle;

/// What a [`StoredHash`] was made from. Only hashes of one scope can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mount) enum HashScope {
    /// The decoded content. The algorithm has changed between engines, so the TOC version is kept.
    Content { toc_version: u8 },
    /// A pak entry that is neither compressed nor encrypted.
    PlainBytes,
    /// A pak entry as it lies on disk. The same content has another hash under other settings.
    EncodedBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mount) struct StoredHash {
    pub digest: [u8; 20],
    pub scope: HashScope,
}

impl Container {
    /// `None` if none is set. It needs no key and no `.ucas`.
    pub fn stored_hash(&self, file: usize) -> Result<Option<StoredHash>> {
        let hash = match &self.body {
            Body::IoStore(store) => StoredHash {
                digest: store.toc.hash(file),
                scope: HashScope::Content { toc_version: store.toc.version },
            },
            // Newer indexes leave the hash out, but the record before the data always has it.
            Body::Pak(pak) => {
                let (entry, version) = (&pak.entries[file], pak.footer.version);
                let bytes =
                    pak.file.reader().part("data", entry.offset, entry.record_bytes(version))?;
                let record = Record::read(&mut Cursor::new(&bytes, "data"), version)
                    .map_err(pak.file.refused())?;
                if record.entry.size != entry.size {
                    return Ok(None);
                }
                let is_plain = entry.method == 0 && !entry.encrypted;
                let scope = if is_plain { HashScope::PlainBytes } else { HashScope::EncodedBytes };
                StoredHash { digest: record.hash, scope }
            }
            Body::Folder(_) => return Ok(None),
        };
        Ok(Some(hash).filter(|hash| hash.digest != [0; 20]))
    }

    /// Its `.pak`, or its `.utoc` and each `.ucas` that is there.
    pub fn disk_files(&self) -> Vec<&Handle> {
        match &self.body {
            Body::Pak(pak) => vec![&pak.file],
            Body::IoStore(store) => {
                [&store.file].into_iter().chain(store.parts.iter().flatten()).collect()
            }
            Body::Folder(_) => Vec::new(),
        }
    }
}
