//! Encodes the registry's primitives and collects its names.

use foldhash::HashMap;

use crate::format::name_batch::WIDE;
use crate::format::put::{Put, utf16_bytes};
use crate::format::registry::Version;
use crate::format::registry::reader::NUMBERED;
use crate::name::{Name, split_number};

#[derive(Default)]
pub(super) struct Names {
    texts: Vec<String>,
    indices: HashMap<String, u32>,
}

impl Names {
    pub fn intern(&mut self, name: &str) -> Name {
        let (text, number) = split_number(name);
        let index = *self.indices.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            self.texts.len() as u32 - 1
        });
        Name { index, number }
    }
}

pub(super) struct Encoder<'a> {
    pub bytes: Vec<u8>,
    pub version: Version,
    pub names: &'a mut Names,
}

impl Put for Encoder<'_> {
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }
}

impl<'a> Encoder<'a> {
    pub fn new(version: Version, names: &'a mut Names) -> Self {
        Self { bytes: Vec::new(), version, names }
    }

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

    /// Hashes are left zero: the engine computes them again when it does not know the algorithm.
    pub fn name_batch(&mut self) {
        let (mut headers, mut text) = (Vec::new(), Vec::new());
        for name in &self.names.texts {
            let (bytes, header) = match name.is_ascii() {
                true => (name.clone().into_bytes(), name.len() as u16),
                false => (utf16_bytes(name), name.encode_utf16().count() as u16 | WIDE),
            };
            headers.extend(header.to_be_bytes());
            text.extend(bytes);
        }
        let count = self.names.texts.len();
        self.count(count);
        if count > 0 {
            self.count(text.len()).u64(0).zeros(8 * count).raw(&headers).raw(&text);
        }
    }

    pub fn name_table(&mut self) {
        let texts = std::mem::take(&mut self.names.texts);
        self.count(texts.len());
        for text in &texts {
            self.string(text).zeros(4);
        }
    }
}
