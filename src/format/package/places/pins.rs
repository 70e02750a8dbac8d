//! Reads the pins of a node in an editor's graph.

use std::borrow::Cow;

use super::hits::{HitReader, Step};
use crate::format::package::custom_versions::Change;
use crate::format::{Cursor, Result};

/// A pin is named by its node's index and its own GUID.
const PIN_ID_BYTES: usize = 20;
const MAP_CONTAINER: u8 = 3;

impl<'a> HitReader<'a> {
    pub(super) fn read_pins(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        self.path.push(Step::Word("Pins".into()));
        for _ in 0..cursor.count(4)? {
            let is_null = cursor.bool()?;
            if !is_null && self.attempt(|reader| reader.read_pin(cursor)).is_none() {
                break;
            }
        }
        Ok(())
    }

    fn read_pin(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        for _ in 0..2 {
            let (node, _guid) = (cursor.i32()?, cursor.take(16)?);
            if node != self.object {
                return Err(cursor.error("the pin is another node's"));
            }
        }
        let (name, hits) = (self.read_word(cursor)?, self.found.hits.len());
        self.read_text(cursor, 0)?;
        self.found.hits.truncate(hits);
        if self.objects.has(Change::PIN_SOURCE_INDEX) {
            let _source_index = cursor.i32()?;
        }
        let (_tooltip, _direction) = (cursor.string()?, cursor.u8()?);

        let is_class_pin = name == "Class";
        self.path.push(Step::Word(name));
        let category =
            self.below(Step::Word("Type".into()), |reader| reader.read_pin_type(cursor))?;
        self.path.push(Step::Word("Default".into()));
        let (default, _generated_default) = (cursor.string()?, cursor.string()?);
        self.add_spelled_paths(&default.decode(), matches!(&*category, "softobject" | "softclass"));
        let default_object = self.read_object(cursor)?;
        self.read_text(cursor, 0)?;

        for _linked_pins_and_then_sub_pins in 0..2 {
            for _ in 0..cursor.count(4)? {
                skip_link(cursor)?;
            }
        }
        for _parent_and_then_pass_through_pin in 0..2 {
            skip_link(cursor)?;
        }
        let _persistent_guid_and_flags = cursor.take(20)?;
        if is_class_pin && default_object != 0 {
            self.found.subject = default_object;
        }
        Ok(())
    }

    /// Returns its category, such as `object`.
    pub(super) fn read_pin_type(&mut self, cursor: &mut Cursor<'a>) -> Result<Cow<'a, str>> {
        let objects = self.objects;
        let flags = |change| usize::from(objects.has(change));
        let (category, _sub_category) = (self.read_word(cursor)?, self.read_word(cursor)?);
        self.read_object(cursor)?;
        let is_map = if objects.has(Change::PIN_CONTAINER_BYTE) {
            cursor.u8()? == MAP_CONTAINER
        } else {
            objects.has(Change::SET_AND_MAP_PINS) && cursor.bool()?
        };
        if is_map {
            let (_value_category, _value_sub_category) =
                (self.read_word(cursor)?, self.read_word(cursor)?);
            self.read_object(cursor)?;
            let _const_weak_and_wrapper = read_bools(cursor, 2 + flags(Change::PIN_WRAPPER_FLAG))?;
        }
        if !objects.has(Change::PIN_CONTAINER_BYTE) {
            let _set_and_array = read_bools(cursor, 1 + flags(Change::SET_AND_MAP_PINS))?;
        }
        let _reference_and_weak = read_bools(cursor, 2)?;
        self.read_object(cursor)?;
        let (_member_name, _member_guid) = (self.tags.name(cursor)?, cursor.take(16)?);
        let precision = if objects.is_editor { flags(Change::PIN_PRECISION_FLAG) } else { 0 };
        let _const_wrapper_and_precision =
            read_bools(cursor, 1 + flags(Change::PIN_WRAPPER_FLAG) + precision)?;
        Ok(category)
    }

    fn read_word(&self, cursor: &mut Cursor<'a>) -> Result<Cow<'a, str>> {
        if self.objects.has(Change::PIN_WORDS_AS_NAMES) {
            Ok(self.objects.names.get(self.tags.name(cursor)?))
        } else {
            Ok(cursor.string()?.decode())
        }
    }
}

/// Returns the last.
fn read_bools(cursor: &mut Cursor<'_>, count: usize) -> Result<bool> {
    (0..count).try_fold(false, |_, _| cursor.bool())
}

fn skip_link(cursor: &mut Cursor<'_>) -> Result<()> {
    let is_null = cursor.bool()?;
    cursor.take(if is_null { 0 } else { PIN_ID_BYTES }).map(drop)
}
