//! The tag store: checked when it is read, decoded one value at a time when asked.

use std::borrow::Cow;
use std::ops::Range;

use bytes::Bytes;
use rayon::prelude::*;

use super::Version;
use super::reader::{ClassPath, Reader};
use super::stream::Stream;
use crate::FormatError;
use crate::format::cursor::RawString;
use crate::format::{ByteSource, Result, text};
use crate::name::{Name, NameTable};

pub(super) const OPENING: u32 = 0x1234_5679;
/// Opens a store that keeps its texts after the export paths, and does not state their size.
const OLD_OPENING: u32 = 0x1234_5678;
pub(super) const CLOSING: u32 = 0x8765_4321;
pub(super) const ALIGNMENT: usize = 16;

/// The low three bits of a value say which list the other bits index.
pub(super) mod kind {
    pub const BITS: u32 = 3;
    pub const NARROW: u32 = 0;
    pub const WIDE: u32 = 1;
    pub const NAME: u32 = 2;
    pub const NUMBERED_NAME: u32 = 3;
    pub const PATH: u32 = 4;
    pub const NUMBERED_PATH: u32 = 5;
    pub const TEXT: u32 = 6;
}

/// The pairs of one asset.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TagRange {
    first: u32,
    count: u16,
    plain: bool,
}

/// A tag's value before decoding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TagValue(u32);

impl TagValue {
    /// Its [`kind`], and its index in the list of that kind.
    pub(super) fn split(self) -> (u32, usize) {
        (self.0 & ((1 << kind::BITS) - 1), (self.0 >> kind::BITS) as usize)
    }
}

#[derive(Debug)]
struct ExportPath {
    class: ClassPath,
    object: Name,
    package: Name,
}

/// NUL-terminated strings and their offsets, as stored.
#[derive(Debug, Default)]
struct Pool {
    offsets: Bytes,
    text: Bytes,
}

impl Pool {
    fn offsets(&self) -> &[[u8; 4]] {
        self.offsets.as_chunks().0
    }

    /// A string and its NUL: what lies before the next one.
    #[inline]
    fn entry(&self, index: usize, unit: usize) -> &[u8] {
        let place = |offset: &[u8; 4]| u32::from_le_bytes(*offset) as usize * unit;
        let start = place(&self.offsets()[index]);
        let next = self.offsets().get(index + 1).map(place).filter(|&next| next > start);
        &self.text[start..next.unwrap_or(self.text.len())]
    }

    fn is_valid(&self, unit: usize) -> bool {
        let furthest = self.offsets().iter().map(|offset| u32::from_le_bytes(*offset)).max();
        furthest.is_none_or(|offset| offset as usize <= self.text.len() / unit)
    }
}

#[derive(Debug, Default)]
pub(crate) struct TagStore {
    texts: NameTable,
    names: [Vec<Name>; 2],
    paths: [Vec<ExportPath>; 2],
    narrow: Pool,
    wide: Pool,
    /// Eight bytes a pair: the key's index, then the value.
    plain_pairs: Bytes,
    /// It is known before those are read.
    plain_pair_count: usize,
    numbered_pairs: Vec<(Name, TagValue)>,
}

/// Where a store's offsets, strings and plain pairs are in the file, and where the store ends.
pub(super) struct BulkPlaces([Range<usize>; 5], usize);

impl BulkPlaces {
    pub fn read(&self, file: &dyn ByteSource) -> Result<Vec<Bytes>> {
        self.0.iter().map(|range| file.part(range.clone())).collect()
    }
}

fn plain_pair(bytes: &[u8; 8]) -> (Name, TagValue) {
    let pair = u64::from_le_bytes(*bytes);
    (Name { index: pair as u32, number: 0 }, TagValue((pair >> 32) as u32))
}

impl TagStore {
    /// Reads all but the strings and the plain pairs, which are most of it. Until it has
    /// [those](Self::with_bulk), it serves only to [read ranges](Self::read_range).
    pub(super) fn read(stream: &mut Stream<'_>) -> Result<(Self, BulkPlaces)> {
        stream.section = "tag store";
        let text_first = match aligned(stream)?.u32()? {
            OPENING => true,
            OLD_OPENING => false,
            other => {
                return Err(stream.error(format!("{other:#x} is not the store's opening marker")));
            }
        };
        let mut counts = [0; 11];
        for count in &mut counts {
            *count = stream.count(1)?;
        }
        let [
            names,
            numbered_names,
            paths,
            numbered_paths,
            texts,
            narrow,
            wide,
            narrow_units,
            wide_units,
            pairs,
            numbered_pairs,
        ] = counts;

        let mut store = Self { plain_pair_count: pairs, ..Self::default() };
        if text_first {
            let _text_bytes = stream.u32()?;
            store.texts = read_texts(aligned(stream)?, texts)?;
        }
        for (list, count) in store.names.iter_mut().zip([names, numbered_names]) {
            *list = aligned(stream)?.collect(count, |r| r.name())?;
        }
        for (list, count) in store.paths.iter_mut().zip([paths, numbered_paths]) {
            *list = aligned(stream)?.collect(count, |r| {
                Ok(ExportPath { class: r.class()?, object: r.name()?, package: r.name()? })
            })?;
        }
        if !text_first {
            store.texts = read_texts(aligned(stream)?, texts)?;
        }
        let mut places: [Range<usize>; 5] = Default::default();
        let lengths = [(narrow, 4), (wide, 4), (narrow_units, 1), (wide_units, 2), (pairs, 8)];
        for (place, (count, width)) in places.iter_mut().zip(lengths) {
            *place = aligned(stream)?.skip(count.saturating_mul(width))?;
        }
        store.numbered_pairs =
            aligned(stream)?.collect(numbered_pairs, |r| Ok((r.name()?, TagValue(r.u32()?))))?;
        if stream.u32()? != CLOSING {
            return Err(stream.error("the store's closing marker is missing"));
        }
        Ok((store, BulkPlaces(places, stream.offset())))
    }

    /// `bulk` was read from `places`.
    pub(super) fn with_bulk(
        mut self,
        bulk: Vec<Bytes>,
        BulkPlaces(_, end): BulkPlaces,
        name_count: usize,
    ) -> Result<Self> {
        let Self { narrow, wide, plain_pairs, .. } = &mut self;
        let parts =
            [&mut narrow.offsets, &mut wide.offsets, &mut narrow.text, &mut wide.text, plain_pairs];
        parts.into_iter().zip(bulk).for_each(|(part, bytes)| *part = bytes);
        let cause = "a tag points outside the store that ends here";
        let damaged = || FormatError::damaged("tag store", end as u64, cause.to_owned());
        self.is_valid(name_count).then_some(self).ok_or_else(damaged)
    }

    /// Whether every index is in range, which decoding relies on.
    fn is_valid(&self, name_count: usize) -> bool {
        let lengths = [
            self.narrow.offsets().len(),
            self.wide.offsets().len(),
            self.names[0].len(),
            self.names[1].len(),
            self.paths[0].len(),
            self.paths[1].len(),
            self.texts.len(),
            0,
        ];
        let in_range = |(key, value): (Name, TagValue)| {
            let (kind, index) = value.split();
            (key.index as usize) < name_count && index < lengths[kind as usize]
        };
        self.narrow.is_valid(1)
            && self.wide.is_valid(2)
            && self
                .plain_pairs
                .as_chunks()
                .0
                .par_chunks(1 << 16)
                .all(|pairs| pairs.iter().map(plain_pair).all(in_range))
            && self.numbered_pairs.iter().copied().all(in_range)
    }

    /// Reads an asset's handle into the store.
    #[inline]
    pub(super) fn read_range(&self, reader: &mut Reader<'_>) -> Result<TagRange> {
        let handle = reader.u64()?;
        let range = TagRange {
            first: handle as u32,
            count: (handle >> 32) as u16,
            plain: handle >> 63 == 1,
        };
        let available = if range.plain { self.plain_pair_count } else { self.numbered_pairs.len() };
        match usize::from(range.count) {
            0 => Ok(TagRange::default()),
            count if range.first as usize + count <= available => Ok(range),
            _ => Err(reader.error("an asset's tags lie outside the tag store")),
        }
    }

    #[inline]
    pub fn pairs(&self, range: TagRange) -> impl Iterator<Item = (Name, TagValue)> {
        let span = range.first as usize..range.first as usize + usize::from(range.count);
        let (plain, numbered) = if range.plain { (span, 0..0) } else { (0..0, span) };
        let plain = self.plain_pairs.as_chunks().0[plain].iter().map(plain_pair);
        plain.chain(self.numbered_pairs[numbered].iter().copied())
    }

    /// The first value under any of `keys`, which ascend.
    pub fn find<'a>(
        &'a self,
        range: TagRange,
        keys: &[Name],
        names: &'a NameTable,
    ) -> Option<Cow<'a, str>> {
        let (_, value) = self.pairs(range).find(|(key, _)| keys.binary_search(key).is_ok())?;
        Some(self.decode(value, names))
    }

    /// About how long a value is, without decoding it.
    #[inline]
    pub(super) fn bytes_of(&self, value: TagValue, names: &NameTable) -> usize {
        let (kind, index) = value.split();
        match kind {
            kind::NARROW => self.narrow.entry(index, 1).len(),
            kind::WIDE => self.wide.entry(index, 2).len(),
            kind::NAME | kind::NUMBERED_NAME => {
                names.bytes_of(self.names[usize::from(kind != kind::NAME)][index])
            }
            kind::PATH | kind::NUMBERED_PATH => {
                let ExportPath { class, object, package } =
                    self.paths[usize::from(kind != kind::PATH)][index];
                [class.name, object, package]
                    .into_iter()
                    .chain(class.module)
                    .map(|name| names.bytes_of(name))
                    .sum()
            }
            _ => self.texts.entry(index).len(),
        }
    }

    pub fn decode<'a>(&'a self, value: TagValue, names: &'a NameTable) -> Cow<'a, str> {
        let (kind, index) = value.split();
        match kind {
            kind::NARROW => {
                let entry = self.narrow.entry(index, 1);
                text::latin1(&entry[..memchr::memchr(0, entry).unwrap_or(entry.len())])
            }
            kind::WIDE => {
                let units = self.wide.entry(index, 2).as_chunks::<2>().0;
                let length = units.iter().take_while(|unit| **unit != [0, 0]).count();
                RawString::Utf16(units[..length].as_flattened()).decode()
            }
            kind::NAME => names.get(self.names[0][index]),
            kind::NUMBERED_NAME => names.get(self.names[1][index]),
            kind::PATH => self.paths[0][index].print(names).into(),
            kind::NUMBERED_PATH => self.paths[1][index].print(names).into(),
            _ => self.texts.get(Name { index: index as u32, number: 0 }),
        }
    }
}

impl ExportPath {
    /// `Class'Package.Object'`, without the parts that are `None`.
    fn print(&self, names: &NameTable) -> String {
        let dotted = |parts: [Option<Name>; 2]| {
            let parts = parts.into_iter().flatten().map(|part| names.get(part));
            parts.filter(|part| part != "None").collect::<Vec<_>>().join(".")
        };
        let path = dotted([Some(self.package), Some(self.object)]);
        match dotted([self.class.module, Some(self.class.name)]) {
            class if !class.is_empty() => format!("{class}'{path}'"),
            _ if path.is_empty() => "None".to_owned(),
            _ => path,
        }
    }
}

fn aligned<'s, 'a>(stream: &'s mut Stream<'a>) -> Result<&'s mut Stream<'a>> {
    if stream.version >= Version::ALIGNED_TAG_STORE {
        stream.align(ALIGNMENT)?;
    }
    Ok(stream)
}

fn read_texts(stream: &mut Stream<'_>, count: usize) -> Result<NameTable> {
    let mut texts = NameTable::default();
    stream.each(count, |reader, _| {
        if reader.version >= Version::UTF8_TEXT {
            let text = String::from_utf8_lossy(reader.list::<1>()?.as_flattened());
            texts.push(text.trim_end_matches('\0'));
        } else {
            texts.push(&reader.string()?.decode());
        }
        Ok(())
    })?;
    Ok(texts)
}

/// Gathers the tags that older files keep inside each asset, so that both kinds read alike.
pub(super) struct InlineTags(TagStore);

pub(super) fn collect_inline<T>(
    read: impl FnOnce(&mut InlineTags) -> Result<T>,
) -> Result<(TagStore, T)> {
    let mut inline = InlineTags(TagStore::default());
    let result = read(&mut inline)?;
    Ok((inline.0, result))
}

impl InlineTags {
    /// If the asset is then read again, the pairs of the first try stay behind unused.
    pub fn read_range(&mut self, reader: &mut Reader<'_>) -> Result<TagRange> {
        let TagStore { texts, numbered_pairs, .. } = &mut self.0;
        let count = reader.count(12)?;
        let count =
            u16::try_from(count).map_err(|_| reader.error(format!("an asset has {count} tags")))?;
        let first = numbered_pairs.len() as u32;
        for _ in 0..count {
            numbered_pairs
                .push((reader.name()?, TagValue((texts.len() as u32) << kind::BITS | kind::TEXT)));
            texts.push(&reader.string()?.decode());
        }
        Ok(TagRange { first, count, plain: false })
    }
}
