//! The table of contents. It alone gives every chunk's size, place and hash.

use bytes::Bytes;

use super::ChunkId;
use crate::FormatError;
use crate::format::compression::{MAX_BLOCK_BYTES, NONE};
use crate::format::crypto::{COUNTER_MODE, Iv};
use crate::format::{Cursor, Result, text};

pub(super) const MAGIC: &[u8; 16] = b"-==--==--==--==-";
pub(super) const HEADER_BYTES: usize = 144;
pub(super) const ENCRYPTED: u8 = 2;
pub(super) const SIGNED: u8 = 4;

pub(super) const DIRECTORY_INDEX: u8 = 2;
pub(super) const PARTITIONS: u8 = 3;
/// The first version of Unreal Engine 5.
pub(super) const PERFECT_HASH: u8 = 4;
pub(super) const HASH_OVERFLOW: u8 = 5;
pub(super) const SHORT_METADATA: u8 = 8;
const SOURCE_HASHES: u8 = 9;
pub(super) const CIPHER_CHOICE: u8 = 10;
const NEWEST: u8 = 10;
const MAX_PARTITIONS: usize = 10_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub partition: usize,
    /// Within its partition.
    pub offset: u64,
    pub stored_size: u32,
    pub size: u32,
    /// A slot of [`Toc::methods`].
    pub method: u8,
}

#[derive(Debug)]
pub(crate) struct Toc {
    pub version: u8,
    pub encrypted: bool,
    pub block_size: u64,
    pub partitions: usize,
    partition_size: u64,
    pub methods: Vec<String>,
    ids: Bytes,
    ranges: Bytes,
    blocks: Bytes,
    /// In counter mode: one for each block, and a last one for the directory.
    ivs: Bytes,
    /// Still encrypted, if the container is.
    pub directory: Bytes,
    pub directory_offset: u64,
    metadata: Bytes,
}

pub(super) fn metadata_bytes(version: u8) -> usize {
    if version >= SHORT_METADATA { 24 } else { 33 }
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

impl Toc {
    /// Refuses a file of another kind by its first bytes.
    pub fn identify(file: &[u8]) -> Result<()> {
        text::refuse_lfs_pointer(file)?;
        if !file.starts_with(MAGIC) {
            let cause = if file.is_empty() {
                "the file is empty; stage or copy it again"
            } else {
                "not an IoStore table of contents, or the game alters the format"
            };
            return Err(FormatError::refused(cause));
        }
        Ok(())
    }

    pub fn read(file: &Bytes) -> Result<Self> {
        Self::identify(file)?;
        let mut cursor = Cursor::new(file, "header");
        let header: [u8; HEADER_BYTES] = cursor.array()?;
        let (version, flags) = (header[16], header[80]);
        if !(1..=NEWEST).contains(&version) {
            return Err(FormatError::refused(format!(
                "TOC version {version} is not among the versions that this cookscope reads (1 to {NEWEST})"
            )));
        }
        let word = |at: usize, since: u8| {
            if version >= since { little_endian(&header[at..at + 4]) as usize } else { 0 }
        };
        let (chunks, block_count, block_size) = (word(24, 1), word(28, 1), word(44, 1) as u64);
        let partitions = word(52, PARTITIONS).max(1);
        if !(1..=MAX_BLOCK_BYTES).contains(&block_size)
            || word(32, 1) != 12
            || partitions > MAX_PARTITIONS
        {
            return Err(cursor.error(format!(
                "{partitions} partitions with blocks of {block_size} bytes cannot be right"
            )));
        }
        if word(100, SOURCE_HASHES) != 0 {
            return Err(FormatError::refused("it holds source hashes, whose layout is not known"));
        }

        cursor.section = "chunk table";
        let section = |cursor: &mut Cursor<'_>, count: usize, width: usize| {
            cursor.take(count.saturating_mul(width)).map(|part| file.slice_ref(part))
        };
        let (ids, ranges) = (section(&mut cursor, chunks, 12)?, section(&mut cursor, chunks, 10)?);
        section(&mut cursor, word(84, PERFECT_HASH) + word(96, HASH_OVERFLOW), 4)?;
        let blocks = section(&mut cursor, block_count, 12)?;
        let ivs = section(&mut cursor, word(104, CIPHER_CHOICE), 12)?;
        let names = section(&mut cursor, word(36, 1), word(40, 1))?;
        let methods = [NONE.to_owned()]
            .into_iter()
            .chain(names.chunks(word(40, 1).max(1)).take(255).map(text::nul_padded))
            .collect();
        if flags & SIGNED != 0 {
            let signature_bytes = cursor.count(2)?;
            let _signatures_and_block_hashes =
                cursor.take(2 * signature_bytes + 20 * block_count)?;
        }
        let directory_offset = cursor.offset() as u64;
        let directory = section(&mut cursor, word(48, DIRECTORY_INDEX), 1)?;
        let metadata = section(&mut cursor, chunks, metadata_bytes(version))?;
        let toc = Self {
            version,
            encrypted: flags & ENCRYPTED != 0,
            block_size,
            partitions,
            partition_size: Some(little_endian(&header[88..96]))
                .filter(|&size| size > 0 && version >= PARTITIONS)
                .unwrap_or(u64::MAX),
            methods,
            ids,
            ranges,
            blocks,
            ivs: if version >= CIPHER_CHOICE && header[81] == COUNTER_MODE {
                ivs
            } else {
                Bytes::new()
            },
            directory,
            directory_offset,
            metadata,
        };
        toc.check().map_err(|cause| {
            FormatError::damaged("chunk table", HEADER_BYTES as u64, cause.into())
        })?;
        Ok(toc)
    }

    /// Checks every index that the other methods rely on.
    fn check(&self) -> std::result::Result<(), &'static str> {
        let mut claimed = 0_usize;
        for span in (0..self.chunk_count()).map(|chunk| self.block_span(chunk)) {
            if span.end > self.block_count() {
                return Err("a chunk lies beyond the last block");
            }
            claimed = claimed.saturating_add(span.len());
        }
        // A few chunks may share blocks, but summing sizes must stay in proportion to the file.
        if claimed > 16 * (self.block_count() + self.chunk_count()) {
            return Err("chunks overlap");
        }
        let is_valid = |block: Block| {
            usize::from(block.method) < self.methods.len() && block.partition < self.partitions
        };
        (0..self.block_count())
            .all(|block| is_valid(self.block(block)))
            .then_some(())
            .ok_or("a block has an unknown method or partition")
    }

    pub fn is_ue4(&self) -> bool {
        self.version < PERFECT_HASH
    }

    pub fn uses_counter_mode(&self) -> bool {
        !self.ivs.is_empty()
    }

    pub fn chunk_count(&self) -> usize {
        self.ids.len() / 12
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len() / 12
    }

    pub fn id(&self, chunk: usize) -> ChunkId {
        ChunkId(self.ids.as_chunks().0[chunk])
    }

    /// A chunk's offset and length among the decoded blocks.
    pub fn range(&self, chunk: usize) -> (u64, u64) {
        let range = &self.ranges.as_chunks::<10>().0[chunk];
        (big_endian(&range[..5]), big_endian(&range[5..]))
    }

    pub fn block_span(&self, chunk: usize) -> std::ops::Range<usize> {
        match self.range(chunk) {
            (_, 0) => 0..0,
            (offset, length) => {
                (offset / self.block_size) as usize
                    ..(offset + length).div_ceil(self.block_size) as usize
            }
        }
    }

    pub fn block(&self, block: usize) -> Block {
        let bytes = &self.blocks.as_chunks::<12>().0[block];
        let offset = little_endian(&bytes[..5]);
        Block {
            partition: (offset / self.partition_size) as usize,
            offset: offset % self.partition_size,
            stored_size: little_endian(&bytes[5..8]) as u32,
            size: little_endian(&bytes[8..11]) as u32,
            method: bytes[11],
        }
    }

    /// The directory's comes after those of the blocks.
    pub fn iv(&self, block: usize) -> Option<Iv> {
        self.ivs.as_chunks().0.get(block).copied()
    }

    /// The start of the BLAKE3 of a chunk's content, or in older containers its SHA-1.
    pub fn hash(&self, chunk: usize) -> [u8; 20] {
        std::array::from_fn(|at| self.metadata[chunk * metadata_bytes(self.version) + at])
    }
}
