//! A mounted `.utoc` with whichever of its `.ucas` files are there.

use std::io;
use std::ops::Range;

use super::blocks::{Block, BlockReader, Checksum, Sink};
use super::index::{FileInfo, Index};
use super::keys::{KeyFinder, Keyring};
use crate::format::compression::NONE;
use crate::format::crypto::{Cipher, Key, padded};
use crate::format::iostore::{Directory, Toc};
use crate::mount::disk::{FileSystem, Handle};
use crate::mount::path;
use crate::{Error, Progress, Result};

/// The largest `.utoc` that is read. That of a 100 GB container has about 100 MB.
const MAX_TOC_BYTES: u64 = 2 << 30;

#[derive(Debug)]
pub(super) struct IoStore {
    pub toc: Toc,
    pub file: Handle,
    /// Each partition, or the name of one that is missing.
    pub parts: Vec<std::result::Result<Handle, String>>,
    /// The missing ones in whose place there is a Git LFS pointer.
    pub pointers: Vec<String>,
    key_finder: KeyFinder,
}

pub(super) fn open(files: &FileSystem, toc_path: &str, keys: &Keyring) -> Result<(Index, IoStore)> {
    let file = files.open(toc_path)?;
    Toc::identify(&file.read_start(256)?).map_err(file.refused())?;
    let toc =
        Toc::read(&file.read_all(MAX_TOC_BYTES, &Progress::default())?).map_err(file.refused())?;

    let key_finder = KeyFinder::new(keys);
    let read_directory = |key: Option<&Key>| {
        let mut bytes = toc.directory.to_vec();
        key.inspect(|key| Cipher::new(toc.iv(toc.block_count()), 0).decrypt(key, &mut bytes));
        Directory::read(&bytes, toc.directory_offset, toc.chunk_count())
    };
    // A wrong key gives bytes that do not parse as a directory, so parsing it tests the key.
    let has_encrypted_directory = toc.encrypted && !toc.directory.is_empty();
    let key = has_encrypted_directory
        .then(|| key_finder.key(|| file.name(), |key| read_directory(Some(key)).is_ok()))
        .transpose()?;
    let Directory { mount_point, paths } = read_directory(key.as_ref()).map_err(file.refused())?;

    let mut pointers = Vec::new();
    let part = |number: usize| {
        let suffix = if number == 0 { String::new() } else { format!("_s{number}") };
        let path = format!("{}{suffix}.ucas", path::stem(toc_path));
        let part = files.open(&path).map_err(|_| files.describe(&path))?;
        if part.is_lfs_pointer() {
            pointers.push(part.name());
            return Err(part.name());
        }
        Ok(part)
    };
    // A container without blocks needs no data file.
    let parts = (0..toc.partitions)
        .map(part)
        .filter(|part| part.is_ok() || toc.block_count() > 0)
        .collect();
    Ok((
        Index { path: file.name(), mount_point, paths },
        IoStore { toc, file, parts, pointers, key_finder },
    ))
}

impl IoStore {
    pub fn missing_parts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| part.as_ref().err()).map(String::as_str)
    }

    /// The partitions that end before their last block does.
    pub fn short_parts(&self) -> Vec<String> {
        let mut ends = vec![0; self.parts.len()];
        for block in (0..self.toc.block_count()).map(|block| self.toc.block(block)) {
            let end = &mut ends[block.partition];
            *end = (block.offset + u64::from(block.stored_size)).max(*end);
        }
        let parts = self.parts.iter().zip(ends);
        parts
            .filter_map(|(part, end)| part.as_ref().ok().filter(|part| part.size < end))
            .map(Handle::name)
            .collect()
    }

    pub fn file_info(&self, chunk: usize) -> FileInfo<'_> {
        let mut file_info = FileInfo {
            size: self.toc.range(chunk).1,
            stored_size: 0,
            disk_bytes: 0,
            method: NONE,
            encrypted: self.toc.encrypted,
        };
        for block in self.toc.block_span(chunk).map(|block| self.toc.block(block)) {
            file_info.stored_size += u64::from(block.stored_size);
            file_info.disk_bytes += padded(block.stored_size.into());
            if block.method != 0 {
                file_info.method = &self.toc.methods[usize::from(block.method)];
            }
        }
        file_info
    }

    pub fn read(
        &self,
        chunk: usize,
        range: Range<u64>,
        name: &dyn Fn() -> String,
        sink: Sink<'_>,
    ) -> Result<()> {
        let is_full_read = range == (0..self.toc.range(chunk).1);
        let mut block_reader = self.plan(chunk, range, name)?;
        block_reader.key = self
            .toc
            .encrypted
            .then(|| self.key_finder.key(|| self.file.name(), |key| self.decrypts_chunks(key)))
            .transpose()?;
        if is_full_read {
            block_reader.run_checked(self.toc.hash(chunk), self.checksums(), sink)
        } else {
            block_reader.run(sink)
        }
    }

    fn checksums(&self) -> [Checksum; 2] {
        if self.toc.is_ue4() {
            [Checksum::Sha1, Checksum::Blake3]
        } else {
            [Checksum::Blake3, Checksum::Sha1]
        }
    }

    fn plan<'a>(
        &'a self,
        chunk: usize,
        range: Range<u64>,
        name: &'a dyn Fn() -> String,
    ) -> Result<BlockReader<'a>> {
        let (toc, offset) = (&self.toc, self.toc.range(chunk).0);
        let (start, end) =
            if range.is_empty() { (0, 0) } else { (offset + range.start, offset + range.end) };
        let first = start / toc.block_size;
        let block = |number: u64| {
            let block = toc.block(number as usize);
            let data_file =
                self.parts[block.partition].as_ref().map_err(|missing| Error::Read {
                    path: name(),
                    source: io::Error::new(
                        io::ErrorKind::NotFound,
                        format!("its data is in {missing}, which is missing"),
                    ),
                })?;
            Ok(Block {
                data_file,
                offset: block.offset,
                stored_size: block.stored_size.into(),
                size: block.size.into(),
                method: &toc.methods[usize::from(block.method)],
                cipher: toc.encrypted.then(|| Cipher::new(toc.iv(number as usize), 0)),
            })
        };
        let blocks = (first..end.div_ceil(toc.block_size)).map(block).collect::<Result<_>>()?;
        Ok(BlockReader {
            blocks,
            wanted: start - first * toc.block_size..end - first * toc.block_size,
            key: None,
            name,
        })
    }

    /// For a container with no directory: whether its smallest chunk then matches its hash.
    fn decrypts_chunks(&self, key: &Key) -> bool {
        let sizes = (0..self.toc.chunk_count()).map(|chunk| (self.toc.range(chunk).1, chunk));
        sizes.filter(|&(size, _)| size > 0).min().is_none_or(|(size, chunk)| {
            let block_reader = self
                .plan(chunk, 0..size, &String::new)
                .map(|block_reader| BlockReader { key: Some(key.clone()), ..block_reader });
            block_reader
                .and_then(|block_reader| {
                    block_reader.run_checked(
                        self.toc.hash(chunk),
                        self.checksums(),
                        &mut |_| Ok(()),
                    )
                })
                .is_ok()
        })
    }
}
