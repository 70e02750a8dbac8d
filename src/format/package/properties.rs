//! Tagged properties: the values that the editor saves in an export, each with its name and type.

use super::summary::since;
use super::tables::Tables;
use crate::format::{Cursor, Result};
use crate::name::ObjectPath;

/// Deeper structs are passed over. The ones that are read nest two deep.
const DEEPEST: usize = 4;

/// Flags of a tag from [`since::TYPE_TREES`] on.
const HAS_INDEX: u8 = 1;
const HAS_GUID: u8 = 2;
const HAS_EXTENSION: u8 = 4;
const IS_TRUE: u8 = 16;
/// In a control or extension byte: more bytes follow.
const HAS_OVERRIDES: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Bool(bool),
    Int(i32),
    /// A name or an enum's value.
    Name(String),
    Struct(Properties),
    /// The packages of an array of soft references.
    Packages(Vec<String>),
}

/// By name. A value that equals its default is not stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Properties(Vec<(String, Property)>);

impl Properties {
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

struct Tag {
    kind: String,
    /// A struct's name, or the type of an array's items.
    inner: String,
    size: usize,
    is_true: bool,
}

impl Tables<'_> {
    /// The properties of the export at `offset`. Of structs, only those in `structs` are read:
    /// others may have a layout of their own.
    pub(super) fn properties(&self, offset: usize, structs: &[&str]) -> Result<Properties> {
        let mut cursor = self.cursor("properties", offset)?;
        if self.summary.version >= since::PROPERTY_EXTENSIONS && cursor.u8()? & HAS_OVERRIDES != 0 {
            cursor.u8()?;
        }
        self.property_list(&mut cursor, structs, 0)
    }

    fn text(&self, cursor: &mut Cursor<'_>) -> Result<String> {
        Ok(self.names.get(self.name(cursor)?).into_owned())
    }

    fn property_list(
        &self,
        cursor: &mut Cursor<'_>,
        structs: &[&str],
        depth: usize,
    ) -> Result<Properties> {
        let mut found = Properties::default();
        loop {
            let name = self.text(cursor)?;
            if name == "None" {
                return Ok(found);
            }
            let Tag { kind, inner, size, is_true } = if self.summary.version >= since::TYPE_TREES {
                self.tree_tag(cursor)?
            } else {
                self.flat_tag(cursor)?
            };
            let (start, bytes) = (cursor.offset() as u64, cursor.take(size)?);
            let value = &mut Cursor::at(bytes, "properties", start);
            let property = match (kind.as_str(), inner.as_str()) {
                ("BoolProperty", _) => Property::Bool(is_true),
                ("IntProperty", _) => Property::Int(value.i32()?),
                ("NameProperty" | "EnumProperty" | "ByteProperty", _) if size == 8 => {
                    Property::Name(self.text(value)?)
                }
                ("StructProperty", name) if structs.contains(&name) && depth < DEEPEST => {
                    Property::Struct(self.property_list(value, structs, depth + 1)?)
                }
                (
                    "ArrayProperty",
                    "SoftObjectProperty"
                    | "SoftClassProperty"
                    | "AssetObjectProperty"
                    | "AssetClassProperty",
                ) => Property::Packages(self.soft_array(value)?),
                _ => continue,
            };
            found.0.push((name, property));
        }
    }

    fn flat_tag(&self, cursor: &mut Cursor<'_>) -> Result<Tag> {
        let (kind, size, _index) = (self.text(cursor)?, cursor.count(0)?, cursor.u32()?);
        let mut tag = Tag { kind, inner: String::new(), size, is_true: false };
        match tag.kind.as_str() {
            "BoolProperty" => tag.is_true = cursor.u8()? != 0,
            "StructProperty" => {
                tag.inner = self.text(cursor).and_then(|name| cursor.take(16).map(|_| name))?
            }
            "ByteProperty" | "EnumProperty" | "ArrayProperty" | "SetProperty"
            | "OptionalProperty" => tag.inner = self.text(cursor)?,
            "MapProperty" => _ = cursor.take(16)?,
            _ => {}
        }
        if self.summary.version >= since::PROPERTY_GUIDS && cursor.u8()? != 0 {
            cursor.take(16)?;
        }
        if self.summary.version >= since::PROPERTY_EXTENSIONS {
            skip_extension(cursor)?;
        }
        Ok(tag)
    }

    fn tree_tag(&self, cursor: &mut Cursor<'_>) -> Result<Tag> {
        let (mut nodes, mut waiting) = (Vec::new(), 1);
        while waiting > 0 {
            let name = self.name(cursor)?;
            nodes.extend((nodes.len() < 2).then(|| self.names.get(name).into_owned()));
            waiting += cursor.count(12)?;
            waiting -= 1;
        }
        let (size, flags) = (cursor.count(0)?, cursor.u8()?);
        cursor.take(
            if flags & HAS_INDEX != 0 { 4 } else { 0 } + if flags & HAS_GUID != 0 { 16 } else { 0 },
        )?;
        if flags & HAS_EXTENSION != 0 {
            skip_extension(cursor)?;
        }
        let mut nodes = nodes.into_iter();
        Ok(Tag {
            kind: nodes.next().unwrap_or_default(),
            inner: nodes.next().unwrap_or_default(),
            size,
            is_true: flags & IS_TRUE != 0,
        })
    }

    fn soft_array(&self, cursor: &mut Cursor<'_>) -> Result<Vec<String>> {
        let list = self.summary.soft_paths;
        let mut listed =
            self.cursor("soft object paths", if list.count == 0 { 0 } else { list.offset })?;
        let listed: Vec<String> =
            (0..list.count).map(|_| self.soft_path(&mut listed)).collect::<Result<_>>()?;
        let mut packages = Vec::new();
        for _ in 0..cursor.count(4)? {
            let package = match &listed[..] {
                [] => self.soft_path(cursor)?,
                listed => listed
                    .get(cursor.u32()? as usize)
                    .cloned()
                    .ok_or_else(|| cursor.error("a soft path is not in the list"))?,
            };
            self.allowance.spend(package.len())?;
            packages.push(package);
        }
        packages.retain(|package| package.starts_with('/'));
        Ok(packages)
    }

    /// The package that it leads into.
    fn soft_path(&self, cursor: &mut Cursor<'_>) -> Result<String> {
        let version = self.summary.version;
        let path =
            if version >= since::SOFT_PACKAGE_NAMES { self.text(cursor)? } else { String::new() };
        cursor.take(if version >= since::SPLIT_SOFT_PATHS { 8 } else { 0 })?;
        let rest = cursor.string()?.decode();
        self.allowance.spend(rest.len())?;
        Ok(ObjectPath::parse(if path.is_empty() { &rest } else { &path }).package.to_owned())
    }
}

fn skip_extension(cursor: &mut Cursor<'_>) -> Result<()> {
    let flags = cursor.u8()?;
    cursor.take(if flags & HAS_OVERRIDES != 0 { 5 } else { 0 }).map(drop)
}
