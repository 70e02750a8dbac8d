//! References to bulk data: which file holds the bytes of a mip or a sound, and where.

use std::ops::Range;

use crate::format::package::{BulkEntry, ExportEntry, Layout};
use crate::format::{Cursor, Result};

/// The bits of a reference's flags.
pub(super) mod flag {
    pub const AT_END: u32 = 0x1;
    pub const IN_OWN_FILE: u32 = 0x100;
    pub const OPTIONAL: u32 = 0x800;
    pub const MAPPED: u32 = 0x1000;
    pub const WIDE_SIZES: u32 = 0x2000;
    pub const HAS_DUPLICATE: u32 = 0x4000;
    pub const HAS_SPARE_BYTES: u32 = 0x8000;
    pub const ABSOLUTE_OFFSET: u32 = 0x1_0000;
}

/// Where a package keeps some data, which decides when a game loads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Place {
    /// With the exports. It is loaded whenever the package is.
    Inline,
    /// In the `.ubulk`, or in an old cook at the end of the `.uasset`. It is loaded on demand.
    Streamed,
    /// In the `.uptnl`. It is loaded on demand, if it is installed.
    Optional,
    /// In the `.m.ubulk`, which is mapped into memory.
    Mapped,
}

impl Place {
    /// The word for it in JSON and CSV.
    pub fn key(self) -> &'static str {
        match self {
            Self::Inline => "inline",
            Self::Streamed => "streamed",
            Self::Optional => "optional",
            Self::Mapped => "mapped",
        }
    }

    /// The word for it in a table.
    pub fn label(self) -> &'static str {
        match self {
            Self::Inline => "Resident",
            Self::Streamed => "Streamed",
            Self::Optional => "Optional",
            Self::Mapped => "Mapped",
        }
    }
}

/// One file of a package. That of [`Place::Inline`] is the header with the exports after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BulkFile {
    pub place: Place,
    /// The n of `Name.00n.ubulk`, or 0.
    pub number: u8,
}

impl BulkFile {
    pub const INLINE: Self = Self { place: Place::Inline, number: 0 };

    pub fn of(entry: &BulkEntry) -> Self {
        let has = |flag: u32| entry.flags & flag != 0;
        let place = match () {
            () if !has(flag::IN_OWN_FILE) => return Self::INLINE,
            () if has(flag::OPTIONAL) => Place::Optional,
            () if has(flag::MAPPED) => Place::Mapped,
            () => Place::Streamed,
        };
        Self { place, number: entry.file_number }
    }
}

/// A run of bytes in one of a package's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Payload {
    pub file: BulkFile,
    /// That of its file, but streamed for what an old cook keeps at the end of the header's file.
    pub place: Place,
    pub offset: u64,
    pub bytes: u64,
}

impl Payload {
    pub fn inline(offset: u64, bytes: u64) -> Self {
        Self { file: BulkFile::INLINE, place: Place::Inline, offset, bytes }
    }

    /// The data of an entry that does not follow its reference. `None` if it has a negative number.
    pub fn of(entry: &BulkEntry) -> Option<Self> {
        let file = BulkFile::of(entry);
        let is_at_end = file == BulkFile::INLINE && entry.flags & flag::AT_END != 0;
        let place = if is_at_end { Place::Streamed } else { file.place };
        Some(Self {
            file,
            place,
            offset: entry.offset.try_into().ok()?,
            bytes: entry.bytes.try_into().ok()?,
        })
    }

    pub fn range(&self) -> Range<u64> {
        self.offset..self.offset.saturating_add(self.bytes)
    }

    /// The bytes of those among `payloads` that are in `place`.
    pub fn total(payloads: &[Self], place: Place) -> u64 {
        let there = payloads.iter().filter(|payload| payload.place == place);
        there.fold(0, |sum, payload| sum.saturating_add(payload.bytes))
    }
}

/// An export's data, with all that is needed to follow its references.
#[derive(Clone, Copy)]
pub(crate) struct ExportBytes<'a> {
    pub bytes: &'a [u8],
    pub entry: &'a ExportEntry,
    pub layout: &'a Layout,
    /// The length of a file of the package, if that file is there.
    pub file_size: &'a dyn Fn(BulkFile) -> Option<u64>,
}

impl<'a> ExportBytes<'a> {
    pub(super) fn cursor(&self, section: &'static str, offset: usize) -> Result<Cursor<'a>> {
        let mut cursor = Cursor::at(self.bytes, section, self.entry.start);
        cursor.seek(offset).map(|()| cursor)
    }

    /// The bytes of a payload that lies within this export.
    pub fn inline_bytes(&self, payload: &Payload) -> Option<&'a [u8]> {
        let start = payload.offset.checked_sub(self.entry.start)?;
        let rest = self.bytes.get(usize::try_from(start).ok()?..)?;
        rest.get(..usize::try_from(payload.bytes).ok()?)
            .filter(|_| payload.file == BulkFile::INLINE)
    }

    /// Reads a name, and gives its text without its number.
    pub(super) fn name(&self, cursor: &mut Cursor<'_>) -> Result<&'a str> {
        let (index, _number) = (cursor.u32()? as usize, cursor.u32()?);
        let names = &self.layout.names;
        (index < names.len())
            .then(|| names.entry(index))
            .ok_or_else(|| cursor.error("no such name"))
    }

    /// Reads a reference, and passes over the data if that follows it.
    pub(super) fn payload(&self, cursor: &mut Cursor<'_>) -> Result<Payload> {
        let entry = match &self.layout.bulk_table[..] {
            [] => self.entry_in_export(cursor)?,
            table => {
                let index = cursor.u32()? as usize;
                *table.get(index).ok_or_else(|| cursor.error("no such bulk data"))?
            }
        };
        let bytes = u64::try_from(entry.bytes).map_err(|_| cursor.error("a size is negative"))?;
        if entry.flags & (flag::AT_END | flag::IN_OWN_FILE) == 0 {
            let offset = self.entry.start + cursor.offset() as u64;
            let _data = cursor.take(usize::try_from(bytes).unwrap_or(usize::MAX))?;
            return Ok(Payload::inline(offset, bytes));
        }
        let fits = |payload: &Payload| {
            (self.file_size)(payload.file).is_none_or(|size| payload.range().end <= size)
        };
        Payload::of(&entry)
            .filter(fits)
            .ok_or_else(|| cursor.error("bulk data lies outside its file"))
    }

    /// Before 5.2 a reference describes the data itself.
    fn entry_in_export(&self, cursor: &mut Cursor<'_>) -> Result<BulkEntry> {
        let flags = cursor.u32()?;
        let size = |cursor: &mut Cursor<'_>| match flags & flag::WIDE_SIZES {
            0 => cursor.i32().map(i64::from),
            _ => cursor.i64(),
        };
        let (_elements, bytes, offset) = (size(cursor)?, size(cursor)?, cursor.i64()?);
        if flags & flag::HAS_SPARE_BYTES != 0 {
            let _spare = cursor.u16()?;
        }
        if flags & flag::HAS_DUPLICATE != 0 {
            let (_flags, _bytes, _offset) = (cursor.u32()?, size(cursor)?, cursor.i64()?);
        }
        let base = if flags & flag::ABSOLUTE_OFFSET == 0 { self.layout.bulk_start } else { 0 };
        Ok(BulkEntry { flags, file_number: 0, offset: offset.saturating_add(base), bytes })
    }
}
