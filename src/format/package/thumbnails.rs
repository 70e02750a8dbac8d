//! The thumbnails that the editor saves in an uncooked package's header.

use super::summary::{self, COOKED};
use crate::format::{Cursor, Result};

/// Two empty strings and an offset.
const MIN_ENTRY_BYTES: usize = 12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Thumbnail<'a> {
    /// Otherwise it is a PNG.
    pub is_jpeg: bool,
    pub image: &'a [u8],
}

/// The thumbnail of the object called `asset`, or else the first. Empty ones, which are common, do not count.
pub(crate) fn find<'a>(header: &'a [u8], asset: &str) -> Result<Option<Thumbnail<'a>>> {
    let summaries = summary::candidates(header)?;
    let is_saved =
        |summary: &&summary::Summary| summary.flags & COOKED == 0 && summary.thumbnail_offset != 0;
    let Some(summary) = summaries.first().filter(is_saved) else { return Ok(None) };
    let mut table = Cursor::new(header, "thumbnails");
    let seek = |cursor: &mut Cursor<'_>, offset: i32| {
        let offset =
            usize::try_from(offset).map_err(|_| cursor.error(format!("an offset is {offset}")))?;
        cursor.seek(offset)
    };
    seek(&mut table, summary.thumbnail_offset)?;
    let mut first = None;
    for _ in 0..table.count(MIN_ENTRY_BYTES)? {
        let (_class, object, offset) = (table.string()?, table.string()?, table.i32()?);
        let mut cursor = table.clone();
        seek(&mut cursor, offset)?;
        let (_width, height, image) = (cursor.i32()?, cursor.i32()?, cursor.list::<1>()?);
        let thumbnail = Thumbnail { is_jpeg: height < 0, image: image.as_flattened() };
        if !image.is_empty() {
            if object.decode().eq_ignore_ascii_case(asset) {
                return Ok(Some(thumbnail));
            }
            first.get_or_insert(thumbnail);
        }
    }
    Ok(first)
}

/// Adds thumbnails, each with its object's name, to an uncooked header from [`write::header`](super::write::header).
#[cfg(test)]
pub(crate) fn append(header: &mut Vec<u8>, thumbnails: &[(&str, Thumbnail<'_>)]) {
    use crate::format::write_le::WriteLe;

    let mut table = Vec::new();
    table.count(thumbnails.len());
    for (object, thumbnail) in thumbnails {
        table.string("Object").string(object).count(header.len());
        header.u32(2).u32(if thumbnail.is_jpeg { 2_u32.wrapping_neg() } else { 2 });
        header.count(thumbnail.image.len()).raw(thumbnail.image);
    }
    let table_at = header.len();
    header.raw(&table);
    // Each field is the one place in the summary at which the reader sees the new value.
    type Field = fn(&summary::Summary) -> usize;
    let fields: [(Field, usize); 2] = [
        (|summary| summary.thumbnail_offset as usize, table_at),
        (|summary| summary.header_size, header.len()),
    ];
    for (field, value) in fields {
        let changed = (0..table_at).map(|at| {
            let mut changed = header.clone();
            changed[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
            changed
        });
        let is_set = |changed: &Vec<u8>| {
            summary::candidates(changed).is_ok_and(|read| read.first().map(field) == Some(value))
        };
        *header = changed.into_iter().find(is_set).expect("the summary has the field");
    }
}
