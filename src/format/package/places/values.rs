//! Reads tagged values for the references in them.

use Shape::Bytes;

use super::hits::{HitReader, Step};
use crate::format::package::custom_versions::Change;
use crate::format::package::tags::{Tag, ValueType};
use crate::format::{Cursor, Result};
use crate::name::Name;

/// What the oldest instanced structs start with.
const INSTANCED_STRUCT_MARK: u32 = 0xABAB_ABAB;

/// How a value is stored.
#[derive(Clone, Copy)]
enum Shape {
    Object,
    SoftPath,
    Delegate,
    Delegates,
    Text,
    Tags,
    PinType,
    Font,
    InstancedStruct,
    /// These two hold no reference. They are read only to get past them in a map.
    String,
    Bytes(usize),
}

/// The sizes of the usual native structs, the likeliest first.
const NATIVE_STRUCT: &[Shape] =
    &[Bytes(16), Bytes(4), Bytes(8), Bytes(12), Bytes(24), Bytes(1), Bytes(32)];
const NAMED_STRUCT: &[Shape] =
    &[Shape::Tags, Bytes(16), Bytes(4), Bytes(8), Bytes(12), Bytes(24), Bytes(1), Bytes(32)];
const UNNAMED_STRUCT: &[Shape] = &[
    Shape::Tags,
    Shape::SoftPath,
    Bytes(16),
    Bytes(4),
    Bytes(8),
    Bytes(12),
    Bytes(24),
    Bytes(1),
    Bytes(32),
];

impl Shape {
    /// The shapes that a value of this type may have, in the order in which to try them.
    #[inline]
    fn all_of(value_type: ValueType<'_>) -> &'static [Self] {
        match value_type.kind {
            "ObjectProperty" | "ClassProperty" | "InterfaceProperty" | "WeakObjectProperty" => {
                &[Self::Object]
            }
            "StructProperty" => match value_type.name {
                "" => UNNAMED_STRUCT,
                "Vector" | "Rotator" | "Guid" | "Quat" | "Color" | "LinearColor" | "Vector2D"
                | "Vector4" | "IntPoint" | "Box" => NATIVE_STRUCT,
                "SoftObjectPath"
                | "SoftClassPath"
                | "StringAssetReference"
                | "StringClassReference" => &[Self::SoftPath],
                "EdGraphPinType" => &[Self::PinType, Self::Tags],
                "FontData" => &[Self::Font],
                "InstancedStruct" => &[Self::InstancedStruct],
                _ => NAMED_STRUCT,
            },
            "SoftObjectProperty"
            | "SoftClassProperty"
            | "AssetObjectProperty"
            | "AssetClassProperty" => &[Self::SoftPath],
            "DelegateProperty" => &[Self::Delegate],
            "MulticastDelegateProperty"
            | "MulticastInlineDelegateProperty"
            | "MulticastSparseDelegateProperty" => &[Self::Delegates],
            "TextProperty" => &[Self::Text],
            "StrProperty" => &[Self::String],
            "BoolProperty" | "Int8Property" => &[Bytes(1)],
            "ByteProperty" => &[Bytes(8), Bytes(1)],
            "Int16Property" | "UInt16Property" => &[Bytes(2)],
            "IntProperty" | "UInt32Property" | "FloatProperty" => &[Bytes(4)],
            "NameProperty" | "EnumProperty" | "Int64Property" | "UInt64Property"
            | "DoubleProperty" => &[Bytes(8)],
            "LazyObjectProperty" => &[Bytes(16)],
            _ => &[],
        }
    }

    fn may_refer(&self) -> bool {
        !matches!(self, Self::String | Self::Bytes(_))
    }
}

impl<'a> HitReader<'a> {
    /// Reads tags up to the end of their list. Returns the value of the one called `Name`, if any.
    pub(super) fn read_tags(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Name>> {
        let (first_hit, mut label, mut own_name) = (self.found.hits.len(), None, None);
        while let Some(tag) = self.tags.next(cursor)? {
            self.count_step(cursor, 0)?;
            let (mut value, name) = (cursor.part(tag.size)?, self.tags.stem(tag.name));
            if tag.value_type.kind == "NameProperty" {
                let text =
                    self.tags.name(&mut value).ok().filter(|&text| self.tags.stem(text) != "None");
                match name {
                    "VarName" | "ParameterName" | "InternalVariableName" | "VariableName" => {
                        label = text
                    }
                    "Name" => own_name = text,
                    "MemberName" | "CustomFunctionName" if self.path.len() <= 1 => {
                        self.found.member = text.or(self.found.member)
                    }
                    _ => {}
                }
                continue;
            }
            self.note(name, &tag, value.clone());
            let depth = self.path.len();
            self.path.push(Step::Member(tag.name));
            if tag.index > 0 {
                self.path.push(Step::Item(tag.index as usize));
            }
            let inner_name = self.read_tagged_value(&tag, name, value);
            self.path.truncate(depth);
            if name == "ParameterInfo" {
                label = inner_name.or(label);
            }
        }
        if label.is_some() {
            for hit in &mut self.found.hits[first_hit..] {
                hit.label = hit.label.or(label);
            }
        }
        Ok(own_name)
    }

    /// Keeps what a value says of its export.
    fn note(&mut self, name: &str, tag: &Tag<'_>, mut value: Cursor<'a>) {
        match (tag.value_type.kind, self.path.len(), name) {
            ("StrProperty", 0, "ActorLabel") => self.found.actor_label = value.string().ok(),
            ("ObjectProperty" | "ClassProperty", 0, "GeneratedClass") => {
                self.found.is_blueprint = true
            }
            (
                "ObjectProperty" | "ClassProperty",
                0,
                "TargetType" | "StructType" | "Enum" | "InputAction",
            )
            | ("ObjectProperty", 1, "MacroGraph") => {
                self.found.subject = value.i32().unwrap_or(0);
            }
            _ => {}
        }
    }

    /// Returns what [`Self::read_tags`] does, if the value is a list of tags.
    fn read_tagged_value(&mut self, tag: &Tag<'a>, name: &str, value: Cursor<'a>) -> Option<Name> {
        let referring =
            |value_type| Shape::all_of(value_type).iter().copied().filter(Shape::may_refer);
        match tag.value_type.kind {
            "StrProperty" if name == "DefaultValue" => {
                let text = self.read_whole(&value, |_, cursor| cursor.string())?;
                self.add_spelled_paths(&text.decode(), false);
            }
            "ArrayProperty" => {
                let mut items = value;
                let count = items.count(0).ok()?;
                let mut shapes = referring(self.tags.item_type(&mut items, tag).ok()?);
                shapes.find_map(|shape| {
                    self.read_whole(&items, |reader, cursor| {
                        reader.read_items(cursor, count, shape)
                    })
                });
            }
            "SetProperty" => {
                referring(tag.items[0]).find_map(|shape| {
                    self.read_whole(&value, |reader, cursor| {
                        reader.skip_removed_keys(cursor, shape)?;
                        let count = cursor.count(1)?;
                        reader.read_items(cursor, count, shape)
                    })
                });
            }
            "MapProperty" => {
                let [keys, values] = tag.items.map(Shape::all_of);
                let pairs =
                    keys.iter().flat_map(|&key| values.iter().map(move |&value| [key, value]));
                pairs.filter(|pair| pair.iter().any(Shape::may_refer)).find_map(|pair| {
                    self.read_whole(&value, |reader, cursor| reader.read_map(cursor, pair))
                });
            }
            "OptionalProperty" => {
                let mut item = value;
                if item.bool().ok()? {
                    return referring(tag.items[0]).find_map(|shape| {
                        self.read_whole(&item, |reader, cursor| reader.read_value(cursor, shape))
                    })?;
                }
            }
            _ => {
                return referring(tag.value_type).find_map(|shape| {
                    self.read_whole(&value, |reader, cursor| reader.read_value(cursor, shape))
                })?;
            }
        }
        None
    }

    /// Keeps the hits of `read` only if it ends exactly where `value` does.
    #[inline]
    fn read_whole<T>(
        &mut self,
        value: &Cursor<'a>,
        read: impl FnOnce(&mut Self, &mut Cursor<'a>) -> Result<T>,
    ) -> Option<T> {
        self.attempt(|reader| {
            let mut cursor = value.clone();
            let outcome = read(reader, &mut cursor)?;
            if cursor.remaining() == 0 {
                Ok(outcome)
            } else {
                Err(cursor.error("a value is shorter than its size"))
            }
        })
    }

    fn read_items(&mut self, cursor: &mut Cursor<'a>, count: usize, shape: Shape) -> Result<()> {
        for index in 0..count {
            self.below(Step::Item(index), |reader| reader.read_value(cursor, shape))?;
        }
        Ok(())
    }

    /// A set or a map starts with the keys of its default that it takes away.
    fn skip_removed_keys(&mut self, cursor: &mut Cursor<'a>, shape: Shape) -> Result<()> {
        let (count, hits) = (usize::try_from(cursor.i32()?).unwrap_or(0), self.found.hits.len());
        self.read_items(cursor, count, shape)?;
        self.found.hits.truncate(hits);
        Ok(())
    }

    fn read_map(&mut self, cursor: &mut Cursor<'a>, [key, value]: [Shape; 2]) -> Result<()> {
        self.skip_removed_keys(cursor, key)?;
        for index in 0..cursor.count(2)? {
            self.below(Step::Item(index), |reader| {
                reader.below(Step::Word("Key".into()), |reader| reader.read_value(cursor, key))?;
                reader.below(Step::Word("Value".into()), |reader| reader.read_value(cursor, value))
            })?;
        }
        Ok(())
    }

    fn read_value(&mut self, cursor: &mut Cursor<'a>, shape: Shape) -> Result<Option<Name>> {
        self.count_step(cursor, 0)?;
        match shape {
            Shape::Tags => return self.read_tags(cursor),
            Shape::Object => _ = self.read_object(cursor)?,
            Shape::SoftPath => self.read_soft_path(cursor)?,
            Shape::Delegate => {
                let (_object, _function) = (self.read_object(cursor)?, self.tags.name(cursor)?);
            }
            Shape::Delegates => {
                let count = cursor.count(12)?;
                self.read_items(cursor, count, Shape::Delegate)?;
            }
            Shape::Text => self.read_text(cursor, 0)?,
            Shape::PinType => _ = self.read_pin_type(cursor)?,
            Shape::Font if self.objects.has(Change::FONT_FACE_ASSETS) && cursor.bool()? => {
                self.below(Step::Word("FontFaceAsset".into()), |reader| {
                    reader.read_object(cursor)
                })?;
                let _file_and_hinting = cursor.take(cursor.remaining())?;
            }
            Shape::Font => _ = self.read_tags(cursor)?,
            Shape::InstancedStruct => self.read_instanced_struct(cursor)?,
            Shape::String => _ = cursor.string()?,
            Shape::Bytes(count) => _ = cursor.take(count)?,
        }
        Ok(None)
    }

    fn read_soft_path(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let target = if self.targets.of_soft_paths.is_empty() {
            self.targets.of_path(&self.tags.soft_path(cursor)?)
        } else {
            let listed = self.targets.of_soft_paths.get(cursor.u32()? as usize);
            *listed.ok_or_else(|| cursor.error("a soft path is not in the list"))?
        };
        // A cook's header lists no soft references.
        if let Some(target) =
            target.filter(|&target| !self.objects.is_editor || self.targets.is_listed(target))
        {
            self.add(target, true);
        }
        Ok(())
    }

    fn read_instanced_struct(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        if cursor.clone().u32()? == INSTANCED_STRUCT_MARK {
            let _mark_and_version = cursor.take(5)?;
        }
        self.read_object(cursor)?;
        let size = cursor.count(1)?;
        self.read_whole(&cursor.part(size)?, Self::read_tags);
        Ok(())
    }
}
