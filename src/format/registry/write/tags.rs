//! Writes the tag store, with every value as a string.

use super::encoder::{Encoder, Names};
use crate::format::registry::Version;
use crate::format::registry::tags::{ALIGNMENT, CLOSING, OPENING, kind};
use crate::format::write_le::{WriteLe, utf16_bytes};
use crate::name::Name;

#[derive(Default)]
pub(super) struct TagWriter {
    /// Narrow, then wide.
    values: [Names; 2],
    /// Plain, then numbered.
    pairs: [Vec<(Name, u32)>; 2],
}

/// The offsets of some strings, and the strings with their NULs.
fn pool(values: &Names, unit: usize) -> [Vec<u8>; 2] {
    let (mut offsets, mut pool) = (Vec::new(), Vec::new());
    for text in values.iter() {
        offsets.count(pool.len() / unit);
        if unit == 1 { pool.raw(text.as_bytes()) } else { pool.raw(&utf16_bytes(text)) }
            .zeros(unit);
    }
    [offsets, pool]
}

impl TagWriter {
    fn value(&mut self, text: &str) -> u32 {
        let kind = if text.is_ascii() { kind::NARROW } else { kind::WIDE };
        self.values[kind as usize].index(text) << kind::BITS | kind
    }

    pub fn write_handle(&mut self, out: &mut Encoder<'_>, tags: &[(String, String)]) {
        let pairs: Vec<_> = tags
            .iter()
            .take(u16::MAX.into())
            .map(|(key, value)| (out.names.intern(key), self.value(value)))
            .collect();
        let plain = pairs.iter().all(|(key, _)| key.number == 0);
        let list = &mut self.pairs[usize::from(!plain)];
        out.u64(list.len() as u64 | (pairs.len() as u64) << 32 | u64::from(plain) << 63);
        list.extend(pairs);
    }

    pub fn write_store(self, out: &mut Encoder<'_>) {
        let align = |out: &mut Encoder<'_>| {
            if out.version >= Version::ALIGNED_TAG_STORE {
                out.bytes.resize(out.bytes.len().next_multiple_of(ALIGNMENT), 0);
            }
        };
        let Self { values, pairs } = self;
        let ([narrow_offsets, narrow], [wide_offsets, wide]) =
            (pool(&values[0], 1), pool(&values[1], 2));
        let (offsets, pools) = ([narrow_offsets, wide_offsets], [narrow, wide]);
        align(out);
        out.u32(OPENING).zeros(5 * 4);
        out.count(offsets[0].len() / 4).count(offsets[1].len() / 4);
        out.count(pools[0].len()).count(pools[1].len() / 2);
        out.count(pairs[0].len()).count(pairs[1].len()).count(0);
        for section in offsets.iter().chain(&pools) {
            align(out);
            out.raw(section);
        }
        for list in pairs {
            align(out);
            for (key, value) in list {
                out.interned(key).u32(value);
            }
        }
        out.u32(CLOSING);
    }
}
