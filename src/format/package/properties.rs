//! Tagged properties: the values that the editor saves in an export, each with its name and type.

use super::summary::since;
use super::tables::Tables;
use crate::format::{Cursor, Result};
use crate::name::ObjectPath;

/// Deeper structs are passed over. The ones that are read nest three deep.
const MAX_DEPTH: usize = 4;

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
    /// A name, a string or an enum's value.
    Name(String),
    /// An object path that a soft reference holds.
    SoftPath(String),
    Struct(Properties),
    Structs(Vec<Properties>),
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

    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Property::Name(text) | Property::SoftPath(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.get(name) == Some(&Property::Bool(true))
    }

    pub fn packages(&self, name: &str) -> &[String] {
        if let Some(Property::Packages(packages)) = self.get(name) { packages } else { &[] }
    }

    pub fn structs(&self, name: &str) -> &[Properties] {
        if let Some(Property::Structs(items)) = self.get(name) { items } else { &[] }
    }
}

struct Tag {
    kind: String,
    /// A struct's name, or the type of an array's items.
    inner: String,
    /// For an array of structs, their name. Only newer tags have it.
    item_struct: String,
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
            let Tag { kind, inner, item_struct, size, is_true } =
                if self.summary.version >= since::TYPE_TREES {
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
                ("StrProperty", _) => {
                    self.expansion_limit.spend(size)?;
                    Property::Name(value.string()?.decode().into_owned())
                }
                ("SoftObjectProperty" | "SoftClassProperty", _) => {
                    Property::SoftPath(self.soft_reference(value)?)
                }
                ("ArrayProperty", "StructProperty") if depth < MAX_DEPTH => {
                    match self.struct_array(value, item_struct, structs, depth)? {
                        Some(items) => items,
                        None => continue,
                    }
                }
                ("StructProperty", name) if structs.contains(&name) && depth < MAX_DEPTH => {
                    Property::Struct(self.property_list(value, structs, depth + 1)?)
                }
                (
                    "ArrayProperty",
                    "SoftObjectProperty"
                    | "SoftClassProperty"
                    | "AssetObjectProperty"
                    | "AssetClassProperty",
                ) => {
                    let count = value.count(4)?;
                    Property::Packages(self.soft_packages_in(value, count)?)
                }
                _ => continue,
            };
            found.0.push((name, property));
        }
    }

    /// `None` for structs that are not among those to read.
    fn struct_array(
        &self,
        cursor: &mut Cursor<'_>,
        mut item_struct: String,
        structs: &[&str],
        depth: usize,
    ) -> Result<Option<Property>> {
        let count = cursor.count(0)?;
        // Older arrays name their struct in a tag of its own, before the items.
        if (since::STRUCT_ARRAY_TAG..since::TYPE_TREES).contains(&self.summary.version) {
            let _array_name = self.name(cursor)?;
            item_struct = self.flat_tag(cursor)?.inner;
        }
        if item_struct == "SoftObjectPath" {
            return Ok(Some(Property::Packages(self.soft_packages_in(cursor, count)?)));
        }
        if !structs.contains(&item_struct.as_str()) {
            return Ok(None);
        }
        let items = (0..count).map(|_| self.property_list(cursor, structs, depth + 1));
        Ok(Some(Property::Structs(items.collect::<Result<_>>()?)))
    }

    fn flat_tag(&self, cursor: &mut Cursor<'_>) -> Result<Tag> {
        let (kind, size, _index) = (self.text(cursor)?, cursor.count(0)?, cursor.u32()?);
        let mut tag =
            Tag { kind, inner: String::new(), item_struct: String::new(), size, is_true: false };
        match tag.kind.as_str() {
            "BoolProperty" => tag.is_true = cursor.u8()? != 0,
            "StructProperty" => {
                tag.inner =
                    self.text(cursor).and_then(|name| cursor.take(16).map(|_struct_guid| name))?
            }
            "ByteProperty" | "EnumProperty" | "ArrayProperty" | "SetProperty"
            | "OptionalProperty" => tag.inner = self.text(cursor)?,
            "MapProperty" => {
                let _key_and_value_types = cursor.take(16)?;
            }
            _ => {}
        }
        if self.summary.version >= since::PROPERTY_GUIDS && cursor.u8()? != 0 {
            let _property_guid = cursor.take(16)?;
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
            nodes.extend((nodes.len() < 3).then(|| self.names.get(name).into_owned()));
            waiting += cursor.count(12)?;
            waiting -= 1;
        }
        let (size, flags) = (cursor.count(0)?, cursor.u8()?);
        let _array_index = cursor.take(if flags & HAS_INDEX != 0 { 4 } else { 0 })?;
        let _property_guid = cursor.take(if flags & HAS_GUID != 0 { 16 } else { 0 })?;
        if flags & HAS_EXTENSION != 0 {
            skip_extension(cursor)?;
        }
        let mut nodes = nodes.into_iter();
        Ok(Tag {
            kind: nodes.next().unwrap_or_default(),
            inner: nodes.next().unwrap_or_default(),
            item_struct: nodes.next().unwrap_or_default(),
            size,
            is_true: flags & IS_TRUE != 0,
        })
    }

    /// The packages that the next `count` soft references lead into.
    fn soft_packages_in(&self, cursor: &mut Cursor<'_>, count: usize) -> Result<Vec<String>> {
        let mut packages = Vec::new();
        for _ in 0..count {
            packages.push(ObjectPath::parse(&self.soft_reference(cursor)?).package.to_owned());
        }
        packages.retain(|package| package.starts_with('/'));
        Ok(packages)
    }

    /// A path that is written in place, or is a place in the header's list of them.
    fn soft_reference(&self, cursor: &mut Cursor<'_>) -> Result<String> {
        let list = self.summary.soft_paths;
        if list.count == 0 {
            return self.soft_path(cursor);
        }
        let listed = self.soft_paths.get_or_init(|| {
            let mut cursor = self.cursor("soft object paths", list.offset)?;
            (0..list.count).map(|_| self.soft_path(&mut cursor)).collect()
        });
        let path = listed.as_ref().map_err(Clone::clone)?.get(cursor.u32()? as usize);
        let path = path.ok_or_else(|| cursor.error("a soft path is not in the list"))?;
        self.expansion_limit.spend(path.len()).map(|()| path.clone())
    }

    fn soft_path(&self, cursor: &mut Cursor<'_>) -> Result<String> {
        let version = self.summary.version;
        let mut path =
            if version >= since::SOFT_PACKAGE_NAMES { self.text(cursor)? } else { String::new() };
        if version >= since::SPLIT_SOFT_PATHS {
            path = format!("{path}.{}", self.text(cursor)?);
        }
        let rest = cursor.string()?.decode();
        self.expansion_limit.spend(rest.len())?;
        Ok(if path.is_empty() { rest.into_owned() } else { path })
    }
}

fn skip_extension(cursor: &mut Cursor<'_>) -> Result<()> {
    let flags = cursor.u8()?;
    let _override_operation = cursor.take(if flags & HAS_OVERRIDES != 0 { 5 } else { 0 })?;
    Ok(())
}
