//! Tagged properties: the values that the editor saves in an export, each with its name and type.

use super::tables::Tables;
use crate::format::{Cursor, Result};
use crate::name::{Name, ObjectPath};

/// Deeper structs are passed over. The ones that are read nest three deep.
const MAX_DEPTH: usize = 4;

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

impl<'a> Tables<'a> {
    /// The properties of the export at `offset`. Of structs, only those in `structs` are read:
    /// others may have a layout of their own.
    pub(super) fn properties(&self, offset: usize, structs: &[&str]) -> Result<Properties> {
        let mut cursor = self.cursor("properties", offset)?;
        self.tags().start_export(&mut cursor)?;
        self.property_list(&mut cursor, structs, 0)
    }

    fn text(&self, name: Name) -> Result<String> {
        self.expansion_limit.spend(self.names.bytes_of(name))?;
        Ok(self.names.get(name).into_owned())
    }

    fn property_list(
        &self,
        cursor: &mut Cursor<'a>,
        structs: &[&str],
        depth: usize,
    ) -> Result<Properties> {
        let mut found = Properties::default();
        while let Some(tag) = self.tags().next(cursor)? {
            let value = &mut cursor.part(tag.size)?;
            let property = match (tag.value_type.kind, tag.items[0].kind) {
                ("BoolProperty", _) => Property::Bool(tag.is_true),
                ("IntProperty", _) => Property::Int(value.i32()?),
                ("NameProperty" | "EnumProperty" | "ByteProperty", _) if tag.size == 8 => {
                    Property::Name(self.text(self.tags().name(value)?)?)
                }
                ("StrProperty", _) => {
                    self.expansion_limit.spend(tag.size)?;
                    Property::Name(value.string()?.decode().into_owned())
                }
                ("SoftObjectProperty" | "SoftClassProperty", _) => {
                    Property::SoftPath(self.soft_reference(value)?)
                }
                ("ArrayProperty", "StructProperty") if depth < MAX_DEPTH => {
                    let count = value.count(0)?;
                    match self.tags().item_type(value, &tag)?.name {
                        "SoftObjectPath" => {
                            Property::Packages(self.soft_packages_in(value, count)?)
                        }
                        name if structs.contains(&name) => {
                            let items =
                                (0..count).map(|_| self.property_list(value, structs, depth + 1));
                            Property::Structs(items.collect::<Result<_>>()?)
                        }
                        _ => continue,
                    }
                }
                ("StructProperty", _)
                    if structs.contains(&tag.value_type.name) && depth < MAX_DEPTH =>
                {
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
            found.0.push((self.text(tag.name)?, property));
        }
        Ok(found)
    }

    /// The packages that the next `count` soft references lead into.
    fn soft_packages_in(&self, cursor: &mut Cursor<'a>, count: usize) -> Result<Vec<String>> {
        let mut packages = Vec::new();
        for _ in 0..count {
            packages.push(ObjectPath::parse(&self.soft_reference(cursor)?).package.to_owned());
        }
        packages.retain(|package| package.starts_with('/'));
        Ok(packages)
    }

    /// A path that is written in place, or is a place in the header's list of them.
    fn soft_reference(&self, cursor: &mut Cursor<'a>) -> Result<String> {
        if self.summary.soft_paths.count == 0 {
            return self.soft_path(cursor);
        }
        let listed = self.soft_paths.get_or_init(|| self.listed_soft_paths());
        let path = listed.as_ref().map_err(Clone::clone)?.get(cursor.u32()? as usize);
        let path = path.ok_or_else(|| cursor.error("a soft path is not in the list"))?;
        self.expansion_limit.spend(path.len()).map(|()| path.clone())
    }

    pub(super) fn listed_soft_paths(&self) -> Result<Vec<String>> {
        let list = self.summary.soft_paths;
        let mut cursor =
            self.cursor("soft object paths", if list.count == 0 { 0 } else { list.offset })?;
        (0..list.count).map(|_| self.soft_path(&mut cursor)).collect()
    }

    fn soft_path(&self, cursor: &mut Cursor<'a>) -> Result<String> {
        let path = self.tags().soft_path(cursor)?;
        self.expansion_limit.spend(path.len()).map(|()| path.into_owned())
    }
}
