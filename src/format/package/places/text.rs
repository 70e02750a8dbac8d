//! Reads a localised text, which may refer to a string table.

use super::hits::HitReader;
use crate::format::package::custom_versions::Change;
use crate::format::{Cursor, Result};

/// How a text was made.
mod history {
    pub const NONE: u8 = u8::MAX;
    pub const BASE: u8 = 0;
    pub const NAMED_FORMAT: u8 = 1;
    pub const ORDERED_FORMAT: u8 = 2;
    pub const ARGUMENT_FORMAT: u8 = 3;
    pub const NUMBER: u8 = 4;
    pub const PERCENT: u8 = 5;
    pub const TRANSFORM: u8 = 10;
    pub const STRING_TABLE: u8 = 11;
}

/// What an argument of a format is.
mod argument {
    pub const INT: u8 = 0;
    pub const UNSIGNED_INT: u8 = 1;
    pub const FLOAT: u8 = 2;
    pub const DOUBLE: u8 = 3;
    pub const TEXT: u8 = 4;
    pub const GENDER: u8 = 5;
}

impl<'a> HitReader<'a> {
    /// `depth` is how many other texts it lies in.
    pub(super) fn read_text(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> Result<()> {
        self.count_step(cursor, depth)?;
        let _flags = cursor.u32()?;
        match cursor.u8()? {
            history::NONE => {
                if self.objects.has(Change::INVARIANT_TEXT) && cursor.bool()? {
                    let _invariant_text = cursor.string()?;
                }
            }
            history::BASE => {
                let (_namespace, _key, _source) =
                    (cursor.string()?, cursor.string()?, cursor.string()?);
                if self.objects.is_editor && self.objects.has(Change::TEXT_NOTES) {
                    let _notes = cursor.string()?;
                }
            }
            format @ (history::NAMED_FORMAT
            | history::ORDERED_FORMAT
            | history::ARGUMENT_FORMAT) => {
                self.read_text(cursor, depth + 1)?;
                let has_short_ints = format == history::ARGUMENT_FORMAT
                    && !self.objects.has(Change::WIDE_TEXT_ARGUMENTS);
                for _ in 0..cursor.count(2)? {
                    if format != history::ORDERED_FORMAT {
                        let _argument_name = cursor.string()?;
                    }
                    self.read_argument(cursor, has_short_ints, depth)?;
                }
            }
            history::NUMBER | history::PERCENT => {
                self.read_argument(cursor, false, depth)?;
                if cursor.bool()? {
                    let _options = cursor
                        .take(if self.objects.has(Change::NUMBER_SIGN_OPTION) { 25 } else { 21 })?;
                }
                let _culture = cursor.string()?;
            }
            history::TRANSFORM => {
                self.read_text(cursor, depth + 1)?;
                let _letter_case = cursor.u8()?;
            }
            history::STRING_TABLE => {
                let (table, _key) = (self.tags.name(cursor)?, cursor.string()?);
                self.add_spelled_paths(&self.objects.names.get(table), false);
            }
            _ => return Err(cursor.error("a text is of an unknown kind")),
        }
        Ok(())
    }

    fn read_argument(
        &mut self,
        cursor: &mut Cursor<'a>,
        has_short_ints: bool,
        depth: usize,
    ) -> Result<()> {
        let bytes = match cursor.u8()? {
            argument::TEXT => return self.read_text(cursor, depth + 1),
            argument::INT if has_short_ints => 4,
            argument::INT | argument::UNSIGNED_INT | argument::DOUBLE => 8,
            argument::FLOAT => 4,
            argument::GENDER => 1,
            _ => return Err(cursor.error("an argument is of an unknown kind")),
        };
        cursor.take(bytes).map(drop)
    }
}
