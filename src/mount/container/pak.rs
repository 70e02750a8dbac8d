//! A mounted `.pak`.

use std::ops::Range;

use sha1::{Digest, Sha1};

use super::blocks::{self, Block, BlockReader, Checksum, PLAIN_STEP, Sink};
use super::index::{FileInfo, Index};
use super::keys::{KeyFinder, Keyring};
use crate::format::Cursor;
use crate::format::compression::NONE;
use crate::format::crypto::{Cipher, Key};
use crate::format::pak::{Files, Footer, IndexPart, PakEntry, PrimaryIndex, Record, Version};
use crate::mount::disk::Handle;
use crate::{FormatError, Result};

/// The largest part of an index that is read. That of 500,000 files has about 30 MB.
const MAX_INDEX_BYTES: u64 = 1 << 30;
/// How many files are looked at to test a key, where the index cannot.
const PROBES: usize = 64;
/// Which of the footer's IVs each part of the index uses.
const PRIMARY_IV: usize = 0;
const DIRECTORY_IV: usize = 2;

#[derive(Debug)]
pub(super) struct Pak {
    pub file: Handle,
    pub footer: Footer,
    pub entries: Vec<PakEntry>,
    pub index_parts: Vec<IndexPart>,
    pub has_encryption: bool,
    key_finder: KeyFinder,
}

pub(super) fn open(file: Handle, keys: &Keyring) -> Result<(Index, Pak)> {
    let tail_bytes = file.size.min(Footer::TAIL_BYTES);
    let tail = file.reader().part("footer", file.size - tail_bytes, tail_bytes)?;
    let footer = Footer::read(&tail, file.size).map_err(file.refused())?;
    let mut pak = Pak {
        file,
        footer,
        entries: Vec::new(),
        index_parts: Vec::new(),
        has_encryption: false,
        key_finder: KeyFinder::new(keys),
    };

    let primary = pak.index_part(pak.footer.index, PRIMARY_IV)?;
    let index = PrimaryIndex::read(&primary, &pak.footer).map_err(pak.file.refused())?;
    let directory = index.directory.map(|part| pak.index_part(part, DIRECTORY_IV)).transpose()?;
    let Files { paths, entries, .. } =
        index.files(directory.as_deref()).map_err(pak.file.refused())?;

    pak.index_parts = [Some(pak.footer.index), index.path_hashes, index.directory]
        .into_iter()
        .flatten()
        .collect();
    pak.has_encryption = pak.footer.index_encrypted || entries.iter().any(|entry| entry.encrypted);
    // Sizes are summed and shown before any data is read, so they must be possible.
    let is_possible = |entry: &PakEntry| {
        entry.offset.saturating_add(entry.stored_size) <= pak.file.size && entry.size < 1 << 50
    };
    if let Some(at) = entries.iter().position(|entry| !entry.deleted && !is_possible(entry)) {
        let cause = format!("{} lies beyond the end of the file", paths.entry(at));
        return Err(pak.file.refused()(FormatError::damaged(
            "index",
            pak.footer.index.offset,
            cause,
        )));
    }
    pak.entries = entries;
    Ok((Index { path: pak.file.name(), mount_point: index.mount_point, paths }, pak))
}

impl Pak {
    /// A part of the index, decrypted. Its hash is the test for a key.
    fn index_part(&self, part: IndexPart, iv: usize) -> Result<Vec<u8>> {
        let damaged =
            |cause: String| self.file.refused()(FormatError::damaged("index", part.offset, cause));
        if part.size > MAX_INDEX_BYTES {
            return Err(damaged(format!(
                "it has {} bytes, and the limit is {MAX_INDEX_BYTES}",
                part.size
            )));
        }
        let mut bytes = self.file.reader().part("index", part.offset, part.size)?;
        let matches_hash = |bytes: &[u8]| Sha1::digest(bytes)[..] == part.hash;
        if self.footer.index_encrypted {
            let cipher = Cipher::new(self.footer.ivs.map(|ivs| ivs[iv]), 0);
            let fits = |key: &Key| {
                let mut copy = bytes.clone();
                cipher.decrypt(key, &mut copy);
                matches_hash(&copy)
            };
            cipher.decrypt(&self.key_finder.key(|| self.file.name(), fits)?, &mut bytes);
        }
        // Some modding tools leave the hash unset.
        if part.hash != [0; 20] && !matches_hash(&bytes) {
            return Err(damaged("it does not match its hash".to_owned()));
        }
        Ok(bytes)
    }

    fn method(&self, entry: &PakEntry) -> &str {
        self.footer
            .methods
            .get(usize::from(entry.method))
            .filter(|name| !name.is_empty())
            .map_or("unnamed", String::as_str)
    }

    pub fn file_info(&self, file: usize) -> FileInfo<'_> {
        let entry = &self.entries[file];
        let PakEntry { size, stored_size, encrypted, .. } = *entry;
        FileInfo {
            size,
            stored_size,
            disk_bytes: entry.disk_bytes(self.footer.version),
            method: self.method(entry),
            encrypted,
        }
    }

    pub fn read(
        &self,
        file: usize,
        range: Range<u64>,
        name: &dyn Fn() -> String,
        sink: Sink<'_>,
    ) -> Result<()> {
        let entry = &self.entries[file];
        let key = entry
            .encrypted
            .then(|| self.key_finder.key(|| self.file.name(), |key| self.decrypts_files(key)))
            .transpose()?;
        let is_full_read = range == (0..entry.size);
        let (block_reader, hash) = self.plan(entry, range, key, name)?;
        if is_full_read {
            block_reader.run_checked(
                hash,
                [Checksum::Stored(entry.stored_size), Checksum::Sha1],
                sink,
            )
        } else {
            block_reader.run(sink)
        }
    }

    /// The blocks that hold a range, from the record that stands before the data, and its hash.
    fn plan<'a>(
        &'a self,
        entry: &PakEntry,
        range: Range<u64>,
        key: Option<Key>,
        name: &'a dyn Fn() -> String,
    ) -> Result<(BlockReader<'a>, [u8; 20])> {
        let version = self.footer.version;
        let mut block_reader = BlockReader { blocks: Vec::new(), wanted: 0..0, key, name };
        let bytes = self
            .file
            .reader()
            .part("data", entry.offset, entry.record_bytes(version))
            .map_err(|error| blocks::with_file_name(error, name))?;
        let record = Record::read(&mut Cursor::new(&bytes, "data"), version).ok();
        let Some(record) = record.filter(|record| {
            (record.entry.size, record.entry.method) == (entry.size, entry.method)
        }) else {
            return Err(
                block_reader.damaged(entry.offset, "its record differs from the index".to_owned())
            );
        };

        let (start, method) = (entry.offset + bytes.len() as u64, self.method(entry));
        let step = match entry.block_count {
            _ if entry.method == 0 => PLAIN_STEP,
            0 | 1 => entry.size.max(1),
            _ => u64::from(record.block_size).max(1),
        };
        let base = if version.number >= Version::RELATIVE_BLOCKS { entry.offset } else { 0 };
        let listed: Vec<_> = record.blocks().collect();
        let first = range.start / step;
        for number in first..range.end.div_ceil(step) {
            let size = step.min(entry.size - number * step);
            let (offset, stored_size) = match listed.get(number as usize) {
                _ if entry.method == 0 && entry.size <= entry.stored_size => {
                    (start + number * step, size)
                }
                Some(&(from, to)) => (base.saturating_add(from), to.saturating_sub(from)),
                None if version.number < Version::BLOCKS && entry.method != 0 => {
                    (start, entry.stored_size)
                }
                None => {
                    return Err(
                        block_reader.damaged(entry.offset, "it has too few blocks".to_owned())
                    );
                }
            };
            let cipher =
                entry.encrypted.then(|| Cipher::new(entry.iv, offset.saturating_sub(start)));
            block_reader.blocks.push(Block {
                data_file: &self.file,
                offset,
                stored_size,
                size,
                method,
                cipher,
            });
        }
        block_reader.wanted = if range.is_empty() {
            0..0
        } else {
            range.start - first * step..range.end - first * step
        };
        Ok((block_reader, record.hash))
    }

    /// If the index is not encrypted, no stored hash can verify a key. A key is accepted if a block
    /// then decompresses, or if the start of a file looks like data and not like random bytes.
    fn decrypts_files(&self, key: &Key) -> bool {
        let mut probes = self
            .entries
            .iter()
            .filter(|entry| entry.encrypted && entry.size >= 16)
            .take(PROBES)
            .peekable();
        probes.peek().is_none()
            || probes.any(|entry| {
                let mut start = Vec::new();
                let planned =
                    self.plan(entry, 0..entry.size.min(48), Some(key.clone()), &String::new);
                let read = planned.and_then(|(block_reader, _)| {
                    block_reader.run(&mut |bytes| {
                        start.extend(bytes);
                        Ok(())
                    })
                });
                let zeros = start.iter().filter(|&&byte| byte == 0).count();
                read.is_ok()
                    && (self.method(entry) != NONE
                        || zeros > start.len() / 5
                        || start[3..].is_ascii() && start.len() >= 32)
            })
    }
}
