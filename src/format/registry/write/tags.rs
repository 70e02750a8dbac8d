//! Writes the tag store, with every value as a string.

use foldhash::HashMap;

use super::encoder::Encoder;
use crate::format::put::{Put, utf16_bytes};
use crate::format::registry::Version;
use crate::format::registry::tags::{ALIGNMENT, CLOSING, OPENING, kind};
use crate::name::Name;

#[derive(Default)]
pub(super) struct TagWriter {
    values: HashMap<String, u32>,
    /// Narrow, then wide.
    offsets: [Vec<u8>; 2],
    pools: [Vec<u8>; 2],
    /// Plain, then numbered.
    pairs: [Vec<(Name, u32)>; 2],
}

impl TagWriter {
    fn value(&mut self, text: &str) -> u32 {
        *self.values.entry(text.to_owned()).or_insert_with(|| {
            let (kind, bytes, unit) = match text.is_ascii() {
                true => (kind::NARROW, text.as_bytes().to_vec(), 1),
                false => (kind::WIDE, utf16_bytes(text), 2),
            };
            let (offsets, pool) =
                (&mut self.offsets[kind as usize], &mut self.pools[kind as usize]);
            let index = offsets.len() as u32 / 4;
            offsets.extend(((pool.len() / unit) as u32).to_le_bytes());
            pool.extend(bytes.into_iter().chain(std::iter::repeat_n(0, unit)));
            index << kind::BITS | kind
        })
    }

    pub fn write_handle(&mut self, out: &mut Encoder<'_>, tags: &[(String, String)]) {
        let pairs: Vec<_> =
            tags.iter().map(|(key, value)| (out.names.intern(key), self.value(value))).collect();
        let plain = pairs.iter().all(|(key, _)| key.number == 0);
        let list = &mut self.pairs[usize::from(!plain)];
        out.u64(list.len() as u64 | (pairs.len() as u64) << 32 | u64::from(plain) << 63);
        list.extend(pairs);
    }

    pub fn write_store(&self, out: &mut Encoder<'_>) {
        let align = |out: &mut Encoder<'_>| {
            if out.version >= Version::ALIGNED_TAG_STORE {
                out.bytes.resize(out.bytes.len().next_multiple_of(ALIGNMENT), 0);
            }
        };
        let Self { offsets, pools, pairs, .. } = self;
        align(out);
        out.u32(OPENING).zeros(5 * 4);
        out.count(offsets[0].len() / 4).count(offsets[1].len() / 4);
        out.count(pools[0].len()).count(pools[1].len() / 2);
        out.count(pairs[0].len()).count(pairs[1].len()).count(0);
        for section in offsets.iter().chain(pools) {
            align(out);
            out.raw(section);
        }
        for list in pairs {
            align(out);
            for &(key, value) in list {
                out.interned(key).u32(value);
            }
        }
        out.u32(CLOSING);
    }
}
