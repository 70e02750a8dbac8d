//! Encodes the registry's primitives and collects its names.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::format::name_batch::WIDE;
use crate::format::registry::Version;
use crate::format::registry::reader::NUMBERED;
use crate::format::write_le::WriteLe;
use crate::name::{Name, NameTable, split_number};

#[derive(Default)]
pub(super) struct Names {
    texts: NameTable,
    indices: HashTable<u32>,
    hasher: RandomState,
}

/// The format has no room for more, and the engine stops at 1,024.
fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(usize::from(!WIDE))]
}

impl Names {
    pub fn intern(&mut self, name: &str) -> Name {
        let (text, number) = split_number(name);
        Name { index: self.index(shortened(text)), number }
    }

    /// Adds a text without asking whether it is there already. A table may list one twice.
    pub fn append(&mut self, text: &str) -> u32 {
        self.texts.push(shortened(text));
        self.texts.len() as u32 - 1
    }

    /// Numbers distinct texts in the order in which they first come.
    fn index(&mut self, text: &str) -> u32 {
        let Self { texts, indices, hasher } = self;
        let (next, known) = (texts.len() as u32, |&index: &u32| texts.entry(index as usize));
        let entry = indices.entry(
            hasher.hash_one(text),
            |index| known(index) == text,
            |index| hasher.hash_one(known(index)),
        );
        let index = *entry.or_insert(next).get();
        if index == next {
            texts.push(text);
        }
        index
    }

    /// Appends them as a name batch to the parts of a file.
    pub fn write_batch(self, file: &mut Vec<Vec<u8>>) {
        let (count, mut start) = (self.texts.len(), Vec::new());
        if count == 0 || !self.iter().all(str::is_ascii) {
            start.name_batch(self.iter());
            return file.push(start);
        }
        // The text needs no conversion, so it is not copied.
        let headers = self.iter().flat_map(|name| (name.len() as u16).to_be_bytes()).collect();
        let (hashes, text) = (vec![0; 8 * count], self.texts.into_text().into_bytes());
        start.count(count).count(text.len()).u64(0);
        file.extend([start, hashes, headers, text]);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.texts.len()).map(|index| self.texts.entry(index))
    }
}

pub(super) struct Encoder<'a> {
    pub bytes: &'a mut Vec<u8>,
    pub version: Version,
    pub names: &'a mut Names,
}

impl WriteLe for Encoder<'_> {
    fn buffer(&mut self) -> &mut Vec<u8> {
        self.bytes
    }
}

impl Encoder<'_> {
    pub fn name(&mut self, text: &str) -> &mut Self {
        let name = self.names.intern(text);
        self.interned(name)
    }

    pub fn interned(&mut self, name: Name) -> &mut Self {
        match name.number {
            number if self.version < Version::TAG_STORE => self.u32(name.index).u32(number),
            0 => self.u32(name.index),
            number => self.u32(name.index | NUMBERED).u32(number),
        }
    }

    /// Targets, then `bits` of each edge's masked flags, packed into words.
    pub fn edges(&mut self, edges: &[(u32, u8)], bits: usize, mask: u8) -> &mut Self {
        let mut packed = vec![0_u8; (bits * edges.len()).div_ceil(32) * 4];
        self.count(edges.len());
        for (position, &(target, flags)) in edges.iter().enumerate() {
            self.u32(target);
            for bit in 0..bits {
                let at = position * bits + bit;
                packed[at / 8] |= ((flags & mask) >> bit & 1) << (at % 8);
            }
        }
        self.raw(&packed)
    }

    pub fn name_table(&mut self) {
        self.bytes.count(self.names.texts.len());
        for text in self.names.iter() {
            self.bytes.string(text).zeros(4);
        }
    }
}
