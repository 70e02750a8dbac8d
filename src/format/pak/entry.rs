//! A file's entry: as a full record, and in the packed form of newer indexes.

use super::Version;
use crate::format::crypto::{Iv, padded};
use crate::format::{Cursor, Result};

pub(super) const ENCRYPTED: u8 = 1;
pub(super) const DELETED: u8 = 2;
/// In the packed form, this block size means that the real one follows.
pub(super) const EXPLICIT_BLOCK_SIZE: u32 = 63;

/// What the index says of a file. Its blocks are listed in the [`Record`] at `offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PakEntry {
    pub offset: u64,
    pub stored_size: u64,
    pub size: u64,
    pub block_count: u32,
    /// A slot of the footer's methods.
    pub method: u8,
    pub encrypted: bool,
    pub deleted: bool,
    pub iv: Option<Iv>,
}

/// An entry in full, as it stands before its data and in older indexes.
#[derive(Debug)]
pub(crate) struct Record<'a> {
    pub entry: PakEntry,
    /// The SHA-1 of the stored bytes.
    pub hash: [u8; 20],
    blocks: &'a [[u8; 16]],
    pub block_size: u32,
}

impl<'a> Record<'a> {
    pub fn read(cursor: &mut Cursor<'a>, version: Version) -> Result<Self> {
        let (offset, stored_size, size) = (cursor.u64()?, cursor.u64()?, cursor.u64()?);
        let method = match version.number {
            _ if version.narrow_method => cursor.u8()?,
            Version::METHOD_NAMES.. => u8::try_from(cursor.u32()?).unwrap_or(u8::MAX),
            // The higher flags are only hints to the compressor.
            _ => Some(cursor.u32()? & 0b111)
                .filter(|&flags| flags != 0)
                .map_or(0, |flags| flags.trailing_zeros() as u8 + 1),
        };
        if version.number < Version::NO_TIMESTAMP {
            cursor.u64()?;
        }
        let hash = cursor.array()?;
        let (mut blocks, mut flags, mut block_size) = (&[][..], 0, 0);
        if version.number >= Version::BLOCKS {
            if method != 0 {
                blocks = cursor.list()?;
            }
            (flags, block_size) = (cursor.u8()?, cursor.u32()?);
        }
        let (encrypted, deleted) = (flags & ENCRYPTED != 0, flags & DELETED != 0);
        let entry = PakEntry {
            offset,
            stored_size,
            size,
            block_count: blocks.len() as u32,
            method,
            encrypted,
            deleted,
            iv: None,
        };
        Ok(Self { entry, hash, blocks, block_size })
    }

    /// Where each compressed block starts and ends, as stored.
    pub fn blocks(&self) -> impl Iterator<Item = (u64, u64)> {
        self.blocks
            .iter()
            .map(|block| u128::from_le_bytes(*block))
            .map(|block| (block as u64, (block >> 64) as u64))
    }
}

impl PakEntry {
    pub(super) const DELETED: Self = Self {
        offset: 0,
        stored_size: 0,
        size: 0,
        block_count: 0,
        method: 0,
        encrypted: false,
        deleted: true,
        iv: None,
    };

    #[inline]
    pub(super) fn read_packed(cursor: &mut Cursor<'_>, counter_mode: bool) -> Result<Self> {
        let bits = cursor.u32()?;
        let number = |cursor: &mut Cursor<'_>, narrow_bit: u32| {
            if bits >> narrow_bit & 1 == 1 { cursor.u32().map(u64::from) } else { cursor.u64() }
        };
        if bits & EXPLICIT_BLOCK_SIZE == EXPLICIT_BLOCK_SIZE {
            cursor.u32()?;
        }
        let (block_count, encrypted, method) =
            (bits >> 6 & 0xFFFF, bits >> 22 & 1 == 1, (bits >> 23 & 63) as u8);
        let (offset, size) = (number(cursor, 31)?, number(cursor, 30)?);
        let iv = (encrypted && counter_mode).then(|| cursor.array()).transpose()?;
        let stored_size = if method == 0 { size } else { number(cursor, 29)? };
        Ok(Self { offset, stored_size, size, block_count, method, encrypted, deleted: false, iv })
    }

    /// The length of the record before its data.
    pub fn record_bytes(&self, version: Version) -> u64 {
        let method = if version.narrow_method { 1 } else { 4 };
        let rest = match version.number {
            ..Version::NO_TIMESTAMP => 8,
            Version::NO_TIMESTAMP => 0,
            _ if self.method == 0 => 5,
            _ => 9 + 16 * u64::from(self.block_count),
        };
        44 + method + rest
    }

    /// What it takes in the pak, record and padding included.
    pub fn disk_bytes(&self, version: Version) -> u64 {
        let data = if self.encrypted { padded(self.stored_size) } else { self.stored_size };
        if self.deleted { 0 } else { data.saturating_add(self.record_bytes(version)) }
    }
}
