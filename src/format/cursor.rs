//! A little-endian byte cursor that never panics and checks each count before it is used.

use std::borrow::Cow;

use super::{FormatError, Result, text};

#[derive(Clone, Debug)]
pub(crate) struct Cursor<'a> {
    file: &'a [u8],
    rest: &'a [u8],
    /// Where `file` lies in a larger one, for errors.
    base: u64,
    /// Names the part being read, for errors.
    pub section: &'static str,
}

/// An engine string before decoding, without its final NUL.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RawString<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u8]),
}

impl<'a> RawString<'a> {
    pub fn decode(self) -> Cow<'a, str> {
        match self {
            Self::Latin1(bytes) => text::latin1(bytes),
            Self::Utf16(bytes) => text::utf16(bytes, u16::from_le_bytes).into(),
        }
    }
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8], section: &'static str) -> Self {
        Self::at(file, section, 0)
    }

    /// For `part`, which was read from offset `base` of a file.
    pub fn at(part: &'a [u8], section: &'static str, base: u64) -> Self {
        Self { file: part, rest: part, base, section }
    }

    pub fn offset(&self) -> usize {
        self.file.len() - self.rest.len()
    }

    /// The offset in the whole file, where it reads only a part.
    pub fn file_offset(&self) -> u64 {
        self.base.saturating_add(self.offset() as u64)
    }

    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    #[cold]
    pub fn error(&self, cause: impl Into<String>) -> FormatError {
        FormatError::damaged(self.section, self.file_offset(), cause.into())
    }

    #[cold]
    fn cut_short(&self, wanted: usize) -> FormatError {
        FormatError::cut_short(self.section, self.file_offset(), wanted, self.remaining())
    }

    pub fn seek(&mut self, offset: usize) -> Result<()> {
        let length = self.file.len();
        self.rest = self.file.get(offset..).ok_or_else(|| {
            self.error(format!("the file is cut short (it points to byte {offset} of {length})"))
        })?;
        Ok(())
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let (head, rest) =
            self.rest.split_at_checked(length).ok_or_else(|| self.cut_short(length))?;
        self.rest = rest;
        Ok(head)
    }

    /// Takes `length` bytes, and returns a cursor that cannot leave them.
    #[inline]
    pub fn part(&mut self, length: usize) -> Result<Self> {
        let base = self.file_offset();
        Ok(Self::at(self.take(length)?, self.section, base))
    }

    /// Takes `count` elements of `N` bytes each.
    #[inline]
    pub fn elements<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]]> {
        Ok(self.take(count.saturating_mul(N))?.as_chunks().0)
    }

    /// Takes a count and that many elements of `N` bytes each.
    #[inline]
    pub fn list<const N: usize>(&mut self) -> Result<&'a [[u8; N]]> {
        let count = self.count(N)?;
        self.elements(count)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (head, rest) = self.rest.split_first_chunk().ok_or_else(|| self.cut_short(N))?;
        self.rest = rest;
        Ok(*head)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    #[inline]
    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    #[inline]
    pub fn i64(&mut self) -> Result<i64> {
        self.array().map(i64::from_le_bytes)
    }

    /// Reads a 64-bit offset or length.
    pub fn size(&mut self) -> Result<usize> {
        let size = self.i64()?;
        usize::try_from(size).map_err(|_| self.error(format!("{size} is not a valid size")))
    }

    #[inline]
    pub fn bool(&mut self) -> Result<bool> {
        match self.u32()? {
            0 => Ok(false),
            1 => Ok(true),
            other => Err(self.error(format!("{other} is neither true nor false"))),
        }
    }

    /// Reads a count of elements that take at least `min_bytes` each, and that must fit the file.
    #[inline]
    pub fn count(&mut self, min_bytes: usize) -> Result<usize> {
        let count = self.i32()?;
        let count =
            usize::try_from(count).map_err(|_| self.error(format!("a count is {count}")))?;
        let needed = count.saturating_mul(min_bytes);
        if needed > self.remaining() {
            return Err(self.cut_short(needed));
        }
        Ok(count)
    }

    #[inline]
    pub fn string(&mut self) -> Result<RawString<'a>> {
        let length = self.i32()?;
        let units = length.unsigned_abs() as usize;
        let kept = units.saturating_sub(1);
        Ok(if length < 0 {
            RawString::Utf16(self.elements::<2>(units)?[..kept].as_flattened())
        } else {
            RawString::Latin1(&self.take(units)?[..kept])
        })
    }

    /// Skips to the next multiple of `boundary`, counted from the start of the file.
    pub fn align(&mut self, boundary: usize) -> Result<()> {
        self.take(self.offset().next_multiple_of(boundary) - self.offset()).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_latin1_or_utf16_by_the_sign_of_their_length() {
        let bytes = b"\0\0\0\0\x03\0\0\0\xe9t\0\xfe\xff\xff\xff\x2d\x4e\0\0";
        let mut cursor = Cursor::new(bytes, "test");
        let read: Vec<_> = (0..3).map(|_| cursor.string().unwrap().decode()).collect();
        assert_eq!(read, ["", "ét", "中"]);
    }

    #[test]
    fn a_count_larger_than_the_file_is_refused_with_its_offset() {
        let error = Cursor::new(b"\xff\xff\xff\x7fabc", "asset table").count(4).unwrap_err();
        assert_eq!(error.offset(), Some(4));
        assert!(error.to_string().contains("asset table"));
    }
}
