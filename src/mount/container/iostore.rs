//! A mounted `.utoc` with whichever of its `.ucas` files are there.

use std::io;
use std::ops::Range;

use super::blocks::{Block, Checksum, Reading, Sink};
use super::index::{Facts, Index};
use super::keys::{Keyring, Lock};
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
    lock: Lock,
}

pub(super) fn open(files: &FileSystem, toc_path: &str, keys: &Keyring) -> Result<(Index, IoStore)> {
    let file = files.open(toc_path)?;
    Toc::identify(&file.read_start(256)?).map_err(file.refused())?;
    let toc =
        Toc::read(&file.read_all(MAX_TOC_BYTES, &Progress::default())?).map_err(file.refused())?;

    let lock = Lock::new(keys);
    let read_directory = |key: Option<&Key>| {
        let mut bytes = toc.directory.to_vec();
        key.inspect(|key| Cipher::new(toc.iv(toc.block_count()), 0).decrypt(key, &mut bytes));
        Directory::read(&bytes, toc.directory_offset, toc.chunk_count())
    };
    // Noise is no sound tree, so the directory is the test for a key.
    let is_sealed = toc.encrypted && !toc.directory.is_empty();
    let key = is_sealed
        .then(|| lock.key(|| file.name(), |key| read_directory(Some(key)).is_ok()))
        .transpose()?;
    let Directory { mount_point, paths } = read_directory(key.as_ref()).map_err(file.refused())?;

    let part = |number: usize| {
        let suffix = if number == 0 { String::new() } else { format!("_s{number}") };
        let path = format!("{}{suffix}.ucas", path::stem(toc_path));
        files.open(&path).map_err(|_| files.describe(&path))
    };
    // A container without blocks needs no data file.
    let parts = (0..toc.partitions)
        .map(part)
        .filter(|part| part.is_ok() || toc.block_count() > 0)
        .collect();
    Ok((Index { path: file.name(), mount_point, paths }, IoStore { toc, file, parts, lock }))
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

    pub fn facts(&self, chunk: usize) -> Facts<'_> {
        let mut facts = Facts {
            size: self.toc.range(chunk).1,
            stored_size: 0,
            disk_bytes: 0,
            method: NONE,
            encrypted: self.toc.encrypted,
        };
        for block in self.toc.block_span(chunk).map(|block| self.toc.block(block)) {
            facts.stored_size += u64::from(block.stored_size);
            facts.disk_bytes += padded(block.stored_size.into());
            if block.method != 0 {
                facts.method = &self.toc.methods[usize::from(block.method)];
            }
        }
        facts
    }

    pub fn read(
        &self,
        chunk: usize,
        range: Range<u64>,
        name: &dyn Fn() -> String,
        sink: Sink<'_>,
    ) -> Result<()> {
        let is_whole = range == (0..self.toc.range(chunk).1);
        let mut reading = self.plan(chunk, range, name)?;
        reading.key = self
            .toc
            .encrypted
            .then(|| self.lock.key(|| self.file.name(), |key| self.opens_chunks(key)))
            .transpose()?;
        if is_whole {
            reading.run_checked(self.toc.hash(chunk), self.checksums(), sink)
        } else {
            reading.run(sink)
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
    ) -> Result<Reading<'a>> {
        let (toc, offset) = (&self.toc, self.toc.range(chunk).0);
        let (start, end) =
            if range.is_empty() { (0, 0) } else { (offset + range.start, offset + range.end) };
        let first = start / toc.block_size;
        let block = |number: u64| {
            let block = toc.block(number as usize);
            let holder = self.parts[block.partition].as_ref().map_err(|missing| Error::Read {
                path: name(),
                source: io::Error::new(
                    io::ErrorKind::NotFound,
                    format!("its data is in {missing}, which is missing"),
                ),
            })?;
            Ok(Block {
                holder,
                offset: block.offset,
                stored_size: block.stored_size.into(),
                size: block.size.into(),
                method: &toc.methods[usize::from(block.method)],
                cipher: toc.encrypted.then(|| Cipher::new(toc.iv(number as usize), 0)),
            })
        };
        let blocks = (first..end.div_ceil(toc.block_size)).map(block).collect::<Result<_>>()?;
        Ok(Reading {
            blocks,
            wanted: start - first * toc.block_size..end - first * toc.block_size,
            key: None,
            name,
        })
    }

    /// For a container with no directory: whether its smallest chunk then matches its hash.
    fn opens_chunks(&self, key: &Key) -> bool {
        let sizes = (0..self.toc.chunk_count()).map(|chunk| (self.toc.range(chunk).1, chunk));
        sizes.filter(|&(size, _)| size > 0).min().is_none_or(|(size, chunk)| {
            let reading = self
                .plan(chunk, 0..size, &String::new)
                .map(|reading| Reading { key: Some(key.clone()), ..reading });
            reading
                .and_then(|reading| {
                    reading.run_checked(self.toc.hash(chunk), self.checksums(), &mut |_| Ok(()))
                })
                .is_ok()
        })
    }
}
