//! A batch of names, as newer registries and IoStore packages store them.

use crate::format::cursor::RawString;
use crate::format::{Cursor, Result};
use crate::name::NameTable;

/// Set in a batch entry's header when its text is UTF-16.
pub(super) const WIDE: u16 = 1 << 15;

/// A name batch whose extent is checked and whose text is not yet decoded.
#[derive(Default)]
pub(super) struct Batch<'a> {
    headers: &'a [[u8; 2]],
    text: &'a [u8],
}

/// Whether an entry is UTF-16, and its length in bytes.
fn entry(header: &[u8; 2]) -> (bool, usize) {
    let header = u16::from_be_bytes(*header);
    let wide = header & WIDE != 0;
    (wide, usize::from(header & !WIDE) << u8::from(wide))
}

/// Names as Unreal Engine 4's IoStore stores them: each header is followed by its own text.
pub(super) fn read_interleaved(bytes: &[u8]) -> Result<NameTable> {
    let (mut cursor, mut names) = (Cursor::new(bytes, "name table"), NameTable::default());
    while cursor.remaining() > 0 {
        let (wide, length) = entry(&cursor.array()?);
        if wide {
            cursor.align(2)?;
        }
        let text = cursor.take(length)?;
        names.push(&if wide { RawString::Utf16(text) } else { RawString::Latin1(text) }.decode());
    }
    Ok(names)
}

/// Says what is wrong if the entries do not have `text_bytes` in all.
pub(super) fn expect_length(
    headers: &[[u8; 2]],
    text_bytes: usize,
) -> std::result::Result<(), String> {
    match headers.iter().map(|header| entry(header).1).sum::<usize>() {
        listed if listed == text_bytes => Ok(()),
        listed => Err(format!("the names add up to {listed} bytes, not {text_bytes}")),
    }
}

/// Decodes a batch of the [right length](expect_length). Most need no conversion, and keep `text`.
pub(super) fn decode_owned(headers: &[[u8; 2]], text: Vec<u8>) -> NameTable {
    if !text.is_ascii() || headers.iter().any(|header| entry(header).0) {
        return Batch { headers, text: &text }.decode();
    }
    let mut end = 0;
    let ends = headers.iter().map(|header| {
        end += entry(header).1;
        end
    });
    NameTable::from_parts(String::from_utf8(text).expect("ASCII is UTF-8"), ends.collect())
}

impl<'a> Batch<'a> {
    pub fn locate(cursor: &mut Cursor<'a>) -> Result<Self> {
        cursor.section = "name table";
        let count = cursor.count(10)?;
        if count == 0 {
            return Ok(Self::default());
        }
        let text_bytes = cursor.u32()? as usize;
        let _hash_algorithm = cursor.u64()?;
        let _hashes = cursor.elements::<8>(count)?;
        let headers = cursor.elements(count)?;
        expect_length(headers, text_bytes).map_err(|cause| cursor.error(cause))?;
        Ok(Self { headers, text: cursor.take(text_bytes)? })
    }

    pub fn len(&self) -> usize {
        self.headers.len()
    }

    pub fn decode(&self) -> NameTable {
        let mut text = String::with_capacity(self.text.len());
        let mut ends = Vec::with_capacity(self.len());
        let all_ascii = self.text.is_ascii();
        // Names that need no conversion are copied in runs, which in most files is one run.
        let (mut run_start, mut at) = (0, 0);
        for (wide, length) in self.headers.iter().map(entry) {
            let bytes = &self.text[at..at + length];
            if wide || !(all_ascii || bytes.is_ascii()) {
                text.push_str(&RawString::Latin1(&self.text[run_start..at]).decode());
                text.push_str(
                    &if wide { RawString::Utf16(bytes) } else { RawString::Latin1(bytes) }.decode(),
                );
                run_start = at + length;
            }
            at += length;
            ends.push(text.len() + at - run_start);
        }
        text.push_str(&RawString::Latin1(&self.text[run_start..]).decode());
        NameTable::from_parts(text, ends)
    }
}
