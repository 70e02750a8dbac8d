//! Writes the tag store, with every value as a string.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::encoder::Encoder;
use crate::format::registry::Version;
use crate::format::registry::reader::NUMBERED;
use crate::format::registry::tags::{ALIGNMENT, CLOSING, OPENING, kind};
use crate::format::write_le::{WriteLe, utf16_bytes};
use crate::name::Name;

#[derive(Default)]
pub(super) struct TagWriter {
    narrow: Pool,
    wide: Pool,
    /// Plain, then numbered: how many pairs there are, and their bytes.
    pairs: [(usize, Vec<u8>); 2],
}

/// Distinct strings, each with its NUL.
#[derive(Default)]
struct Pool {
    text: Vec<u8>,
    /// In characters.
    offsets: Vec<u8>,
    /// Half of the hash of each, and its index.
    known: HashTable<(u32, u32)>,
    hasher: RandomState,
}

impl Pool {
    fn len(&self) -> usize {
        self.offsets.len() / 4
    }

    /// `unit` is the bytes of one character.
    fn index(&mut self, bytes: &[u8], unit: usize) -> u32 {
        let (hash, next) = (self.hasher.hash_one(bytes) as u32, self.len() as u32);
        let is_same = |&(other, index): &(u32, u32)| {
            let start = || u32::from_le_bytes(self.offsets.as_chunks().0[index as usize]) as usize;
            let after = || self.text[start() * unit..].strip_prefix(bytes);
            other == hash && after().is_some_and(|after| after.starts_with(&[0, 0][..unit]))
        };
        // The table uses both ends of a hash.
        let doubled = |half: u32| u64::from(half) << 32 | u64::from(half);
        let entry = self.known.entry(doubled(hash), is_same, |known| doubled(known.0));
        let index = entry.or_insert((hash, next)).get().1;
        if index == next {
            self.offsets.count(self.text.len() / unit);
            self.text.raw(bytes).zeros(unit);
        }
        index
    }
}

impl TagWriter {
    pub fn value(&mut self, text: &str) -> u32 {
        match text.is_ascii() {
            true => self.narrow.index(text.as_bytes(), 1) << kind::BITS | kind::NARROW,
            false => self.wide.index(&utf16_bytes(text), 2) << kind::BITS | kind::WIDE,
        }
    }

    /// Adds one asset's keys with their [values](Self::value).
    pub fn write_handle(&mut self, out: &mut Encoder<'_>, pairs: &[(Name, u32)]) {
        let pairs = &pairs[..pairs.len().min(u16::MAX.into())];
        let plain = pairs.iter().all(|(key, _)| key.number == 0);
        let (count, bytes) = &mut self.pairs[usize::from(!plain)];
        out.u64(*count as u64 | (pairs.len() as u64) << 32 | u64::from(plain) << 63);
        *count += pairs.len();
        for &(key, value) in pairs {
            match key.number {
                0 => bytes.u64(u64::from(key.index) | u64::from(value) << 32),
                number => bytes.u32(key.index | NUMBERED).u32(number).u32(value),
            };
        }
    }

    /// Appends the store to the parts of a file.
    pub fn write_store(self, version: Version, file: &mut Vec<Vec<u8>>) {
        let Self { narrow, wide, pairs: [plain, numbered] } = self;
        let mut counts = Vec::new();
        counts.u32(OPENING).zeros(5 * 4).count(narrow.len()).count(wide.len());
        counts.count(narrow.text.len()).count(wide.text.len() / 2);
        counts.count(plain.0).count(numbered.0).count(0);
        let pools = [narrow.offsets, wide.offsets, narrow.text, wide.text];
        for part in [counts].into_iter().chain(pools).chain([plain.1, numbered.1]) {
            if version >= Version::ALIGNED_TAG_STORE {
                let length: usize = file.iter().map(Vec::len).sum();
                file.push(vec![0; length.next_multiple_of(ALIGNMENT) - length]);
            }
            file.push(part);
        }
        file.push(CLOSING.to_le_bytes().to_vec());
    }
}
