//! The tag that stands before each stored value and gives its name, its type and its size.

use std::borrow::Cow;

use super::summary::since;
use crate::format::{Cursor, Result};
use crate::name::{Name, NameTable};

/// Flags of a tag from [`since::TYPE_TREES`] on.
const HAS_INDEX: u8 = 1;
const HAS_GUID: u8 = 2;
const HAS_EXTENSION: u8 = 4;
pub(super) const IS_TRUE: u8 = 16;
/// In a control or extension byte: more bytes follow.
const HAS_OVERRIDES: u8 = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct ValueType<'a> {
    /// Such as `ObjectProperty`.
    pub kind: &'a str,
    /// The name of its struct or enum. It is empty where the tag does not give one.
    pub name: &'a str,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tag<'a> {
    pub name: Name,
    /// Its place in an array of fixed length.
    pub index: u32,
    pub value_type: ValueType<'a>,
    /// The type of a container's items, or those of a map's keys and values.
    pub items: [ValueType<'a>; 2],
    pub size: usize,
    /// A bool's value is in its tag.
    pub is_true: bool,
}

/// Reads the tags of one package.
#[derive(Clone, Copy)]
pub(super) struct TagReader<'a> {
    pub names: &'a NameTable,
    pub version: u32,
}

impl<'a> TagReader<'a> {
    #[inline]
    pub fn name(&self, cursor: &mut Cursor<'_>) -> Result<Name> {
        let name = Name { index: cursor.u32()?, number: cursor.u32()? };
        if name.index as usize >= self.names.len() {
            return Err(cursor.error(format!(
                "name {} is not among the {} names",
                name.index,
                self.names.len()
            )));
        }
        Ok(name)
    }

    /// A name without its number.
    #[inline]
    pub fn stem(&self, name: Name) -> &'a str {
        self.names.entry(name.index as usize)
    }

    #[inline]
    pub fn read_stem(&self, cursor: &mut Cursor<'_>) -> Result<&'a str> {
        Ok(self.stem(self.name(cursor)?))
    }

    /// Skips what comes before the first tag of an export.
    pub fn start_export(&self, cursor: &mut Cursor<'_>) -> Result<()> {
        if self.version >= since::PROPERTY_EXTENSIONS && cursor.u8()? & HAS_OVERRIDES != 0 {
            let _override_operation = cursor.u8()?;
        }
        Ok(())
    }

    /// The next tag, or `None` where the list ends. The cursor is left before the value.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor<'_>) -> Result<Option<Tag<'a>>> {
        let mut tag = Tag { name: self.name(cursor)?, ..Tag::default() };
        if self.stem(tag.name) == "None" {
            return Ok(None);
        }
        if self.version >= since::TYPE_TREES {
            self.read_tree_tag(cursor, &mut tag)?;
        } else {
            self.read_flat_tag(cursor, &mut tag)?;
        }
        Ok(Some(tag))
    }

    /// The type of an array's items, at a cursor that stands after their count. Older arrays name
    /// their struct in a tag of its own there.
    pub fn item_type(&self, cursor: &mut Cursor<'_>, array: &Tag<'a>) -> Result<ValueType<'a>> {
        let has_own_tag = (since::STRUCT_ARRAY_TAG..since::TYPE_TREES).contains(&self.version);
        if has_own_tag && array.items[0].kind == "StructProperty" {
            return Ok(self.next(cursor)?.unwrap_or_default().value_type);
        }
        Ok(array.items[0])
    }

    /// A soft reference that is written in place, without the part below its asset.
    pub fn soft_path<'c: 'a>(&self, cursor: &mut Cursor<'c>) -> Result<Cow<'a, str>> {
        if self.version < since::SOFT_PACKAGE_NAMES {
            return Ok(cursor.string()?.decode());
        }
        let mut path = self.names.get(self.name(cursor)?);
        if self.version >= since::SPLIT_SOFT_PATHS {
            path = format!("{path}.{}", self.names.get(self.name(cursor)?)).into();
        }
        let _sub_path = cursor.string()?;
        Ok(path)
    }

    fn read_flat_tag(&self, cursor: &mut Cursor<'_>, tag: &mut Tag<'a>) -> Result<()> {
        tag.value_type.kind = self.read_stem(cursor)?;
        (tag.size, tag.index) = (cursor.count(0)?, cursor.u32()?);
        match tag.value_type.kind {
            "BoolProperty" => tag.is_true = cursor.u8()? != 0,
            "StructProperty" => {
                tag.value_type.name = self.read_stem(cursor)?;
                let _struct_guid =
                    cursor.take(if self.version >= since::STRUCT_GUIDS { 16 } else { 0 })?;
            }
            "ByteProperty" | "EnumProperty" => tag.value_type.name = self.read_stem(cursor)?,
            "ArrayProperty" | "OptionalProperty" if self.version >= since::ARRAY_ITEM_TYPE => {
                tag.items[0].kind = self.read_stem(cursor)?;
            }
            "SetProperty" if self.version >= since::SET_AND_MAP_TYPES => {
                tag.items[0].kind = self.read_stem(cursor)?
            }
            "MapProperty" if self.version >= since::SET_AND_MAP_TYPES => {
                for side in &mut tag.items {
                    side.kind = self.read_stem(cursor)?;
                }
            }
            _ => {}
        }
        if self.version >= since::PROPERTY_GUIDS && cursor.u8()? != 0 {
            let _property_guid = cursor.take(16)?;
        }
        if self.version >= since::PROPERTY_EXTENSIONS {
            skip_extension(cursor)?;
        }
        Ok(())
    }

    fn read_tree_tag(&self, cursor: &mut Cursor<'_>, tag: &mut Tag<'a>) -> Result<()> {
        tag.value_type.kind = self.read_stem(cursor)?;
        for child in 0..cursor.count(12)? {
            let child_type = self.read_subtree(cursor)?;
            match (tag.value_type.kind, child) {
                ("StructProperty" | "ByteProperty" | "EnumProperty", 0) => {
                    tag.value_type.name = child_type.kind
                }
                (_, 0 | 1) => tag.items[child] = child_type,
                _ => {}
            }
        }
        tag.size = cursor.count(0)?;
        let flags = cursor.u8()?;
        tag.is_true = flags & IS_TRUE != 0;
        if flags & HAS_INDEX != 0 {
            tag.index = cursor.u32()?;
        }
        let _property_guid = cursor.take(if flags & HAS_GUID != 0 { 16 } else { 0 })?;
        if flags & HAS_EXTENSION != 0 {
            skip_extension(cursor)?;
        }
        Ok(())
    }

    /// Reads a node of a type tree and all below it, and keeps the first two names.
    fn read_subtree(&self, cursor: &mut Cursor<'_>) -> Result<ValueType<'a>> {
        let mut found = ValueType { kind: self.read_stem(cursor)?, name: "" };
        let mut waiting = cursor.count(12)?;
        while waiting > 0 {
            let name = self.read_stem(cursor)?;
            if found.name.is_empty() {
                found.name = name;
            }
            waiting = waiting - 1 + cursor.count(12)?;
        }
        Ok(found)
    }
}

fn skip_extension(cursor: &mut Cursor<'_>) -> Result<()> {
    let flags = cursor.u8()?;
    let _override_operation = cursor.take(if flags & HAS_OVERRIDES != 0 { 5 } else { 0 })?;
    Ok(())
}
