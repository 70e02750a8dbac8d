//! Reads what some classes store after their tags: rows, compiled variables and material slots.

use super::hits::{HitReader, Origin, Step};
use crate::format::package::custom_versions::Change;
use crate::format::package::summary::since;
use crate::format::{Cursor, Result};

/// The bytes that one material slot of a skeletal mesh has had in any version.
const SLOT_BYTES: [usize; 5] = [36, 40, 44, 48, 52];

/// How a compiled class, function or struct is laid out.
#[derive(Clone, Copy)]
struct TypeLayout {
    lists_children: bool,
    has_fields: bool,
    fields_have_flags: bool,
}

/// The layouts of a cook that states no version, the newest first.
const COOKED_LAYOUTS: [TypeLayout; 4] = [
    TypeLayout { lists_children: true, has_fields: true, fields_have_flags: false },
    TypeLayout { lists_children: true, has_fields: true, fields_have_flags: true },
    TypeLayout { lists_children: true, has_fields: false, fields_have_flags: false },
    TypeLayout { lists_children: false, has_fields: false, fields_have_flags: false },
];

impl<'a> HitReader<'a> {
    pub(super) fn read_tail(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let objects = self.objects;
        let class = objects.class(self.object);
        let word = |word: &'static str| Step::Word(word.into());
        match class {
            "Function" | "DelegateFunction" | "UserDefinedStruct" => self.read_type(cursor, false),
            "SkeletalMesh" => {
                self.below(word("Materials"), |reader| reader.read_material_slots(cursor))?
            }
            "SoundNodeWavePlayer" if cursor.remaining() >= 4 => {
                let _ = cursor.take(cursor.remaining() - 4)?;
                self.below(word("SoundWave"), |reader| reader.read_object(cursor))?;
            }
            "ObjectRedirector" => {
                _ = self.below(word("DestinationObject"), |reader| reader.read_object(cursor))?
            }
            "Material" | "MaterialInstanceConstant"
                if objects.has(Change::CACHED_EXPRESSIONS_IN_TAIL) && cursor.bool()? =>
            {
                self.attempt(|reader| {
                    reader.below(word("CachedExpressionData"), |reader| reader.read_tags(cursor))
                });
            }
            _ if class.ends_with("GeneratedClass") => self.read_type(cursor, true),
            _ if class.ends_with("DataTable") => self.read_rows(cursor)?,
            _ if objects.is_editor
                && objects.class(objects.outer(self.object)).ends_with("Graph")
                && objects.has(Change::PINS_IN_NODES) =>
            {
                self.read_pins(cursor)?
            }
            _ => {}
        }
        Ok(())
    }

    fn read_rows(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        self.origin = Origin::Row;
        for _ in 0..cursor.count(16)? {
            let row = self.tags.name(cursor)?;
            self.below(Step::Member(row), |reader| reader.read_tags(cursor))?;
        }
        Ok(())
    }

    /// The size of a slot is the one after which the skeleton starts: a count, a name, and no parent.
    fn read_material_slots(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let _strip_flags = cursor.take(2)?;
        let _bounds =
            cursor.take(if self.tags.version >= since::DOUBLE_VECTORS { 56 } else { 28 })?;
        let count = cursor.count(SLOT_BYTES[0])?;
        for slot_bytes in SLOT_BYTES {
            let read = |reader: &mut Self| {
                let mut cursor = cursor.clone();
                for index in 0..count {
                    let mut slot = cursor.part(slot_bytes)?;
                    reader.below(Step::Item(index), |reader| {
                        reader.below(Step::Word("MaterialInterface".into()), |reader| {
                            reader.read_object(&mut slot)
                        })
                    })?;
                    let _slot_name = reader.tags.name(&mut slot)?;
                }
                let (_bones, _root_bone, its_parent) =
                    (cursor.count(12)?, reader.tags.name(&mut cursor)?, cursor.i32()?);
                if its_parent == -1 {
                    Ok(())
                } else {
                    Err(cursor.error("no skeleton follows the slots"))
                }
            };
            if self.attempt(read).is_some() {
                break;
            }
        }
        Ok(())
    }

    fn read_type(&mut self, cursor: &Cursor<'a>, is_class: bool) {
        let stated = [TypeLayout {
            lists_children: self.objects.has(Change::CHILDREN_AS_LIST),
            has_fields: self.objects.has(Change::VARIABLES_AS_FIELDS),
            fields_have_flags: true,
        }];
        let layouts = if self.objects.is_editor { &stated[..] } else { &COOKED_LAYOUTS };
        layouts.iter().find_map(|&layout| {
            self.attempt(|reader| reader.read_type_as(&mut cursor.clone(), layout, is_class))
        });
    }

    fn read_type_as(
        &mut self,
        cursor: &mut Cursor<'a>,
        layout: TypeLayout,
        is_class: bool,
    ) -> Result<()> {
        if !layout.lists_children {
            let _next_field = self.skip_object(cursor)?;
        }
        let _parent = self.skip_object(cursor)?;
        for _ in 0..if layout.lists_children { cursor.count(4)? } else { 1 } {
            let _child = self.skip_object(cursor)?;
        }
        self.origin = Origin::Field;
        for _ in 0..if layout.has_fields { cursor.count(16)? } else { 0 } {
            self.read_field(cursor, layout, 0)?;
        }
        let (_bytecode_size_in_memory, _bytecode) = (cursor.count(0)?, cursor.list::<1>()?);
        if is_class {
            for _ in 0..cursor.count(12)? {
                let (_name, _function) = (self.tags.name(cursor)?, self.skip_object(cursor)?);
            }
            let (_flags, _within) = (cursor.u32()?, self.skip_object(cursor)?);
            let (_config_name, _generated_by) =
                (self.tags.name(cursor)?, self.skip_object(cursor)?);
            self.origin = Origin::Interface;
            for _ in 0..cursor.count(12)? {
                let (_interface, _offset_and_flag) = (self.read_object(cursor)?, cursor.take(8)?);
            }
        }
        Ok(())
    }

    /// A field inside another, such as the item of an array, keeps the outer one's name as its path.
    fn read_field(
        &mut self,
        cursor: &mut Cursor<'a>,
        layout: TypeLayout,
        depth: usize,
    ) -> Result<()> {
        self.count_step(cursor, depth)?;
        let kind = self.tags.read_stem(cursor)?.strip_suffix("Property");
        let kind = kind.ok_or_else(|| cursor.error("a field is of no known type"))?;
        let name = self.tags.name(cursor)?;
        let _object_flags = cursor.take(if layout.fields_have_flags { 4 } else { 0 })?;
        if self.objects.is_editor && cursor.bool()? {
            for _ in 0..cursor.count(12)? {
                let (_metadata_key, _value) = (self.tags.name(cursor)?, cursor.string()?);
            }
        }
        let _sizes_flags_and_replication_index = cursor.take(18)?;
        let (_notify_function, _condition) = (self.tags.name(cursor)?, cursor.u8()?);

        let (objects, fields, other_bytes) = match kind {
            "Class" | "SoftClass" => (2, 0, 0),
            "Object" | "Interface" | "Struct" | "Byte" | "SoftObject" | "WeakObject"
            | "LazyObject" => (1, 0, 0),
            "Enum" => (1, 1, 0),
            "Array" | "Set" | "Optional" => (0, 1, 0),
            "Map" => (0, 2, 0),
            "Bool" => (0, 0, 6),
            "FieldPath" => (0, 0, 8),
            _ => (usize::from(kind.ends_with("Delegate")), 0, 0),
        };
        if depth == 0 {
            self.path.push(Step::Member(name));
        }
        for _ in 0..objects {
            self.read_object(cursor)?;
        }
        for _ in 0..fields {
            self.read_field(cursor, layout, depth + 1)?;
        }
        if depth == 0 {
            self.path.pop();
        }
        cursor.take(other_bytes).map(drop)
    }
}
