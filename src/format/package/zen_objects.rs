//! The objects of a package in an Unreal Engine 5 IoStore container.

use foldhash::HashMap;

use super::objects::{self, ExportedObject, ImportedObject, Objects};
use super::zen::{self, EXPORT_BYTES};
use crate::format::{Cursor, Result};
use crate::name::{Name, NameTable};

/// What the top two bits of an object's index say that it is.
const EXPORT: u64 = 0;
const NATIVE_OBJECT: u64 = 1;
const PACKAGE_IMPORT: u64 = 2;

/// The names that a header leaves to its container and to `global.ucas`.
pub(crate) struct OutsideNames<'a> {
    /// The packages that it imports, in order.
    pub packages: &'a [String],
    /// The name of the native object with this index.
    pub native: &'a dyn Fn(u64) -> Option<&'a str>,
}

/// Turns the 64-bit indices of IoStore into the imports that other headers have.
struct ImportTable<'a> {
    outside: &'a OutsideNames<'a>,
    names: NameTable,
    /// Where the names of the imported packages start in `names`.
    first_package: usize,
    imports: Vec<ImportedObject>,
    by_index: HashMap<u64, i32>,
}

impl ImportTable<'_> {
    fn add(&mut self, index: u64) -> i32 {
        let numbered = |index: usize| Name { index: index as u32, number: 0 };
        let (mut import, package) = (ImportedObject::default(), (index << 2 >> 34) as usize);
        if index >> 62 == PACKAGE_IMPORT && package < self.outside.packages.len() {
            import.package = Some(numbered(self.first_package + package));
        } else if index >> 62 == NATIVE_OBJECT
            && let Some(name) = (self.outside.native)(index)
        {
            import.name = Some(numbered(self.names.len()));
            self.names.push(name);
        }
        self.imports.push(import);
        let object = !(self.imports.len() as i32 - 1);
        self.by_index.insert(index, object);
        object
    }

    fn read_object(&mut self, cursor: &mut Cursor<'_>) -> Result<i32> {
        let index = cursor.u64()?;
        Ok(match index >> 62 {
            EXPORT => i32::try_from(index + 1).unwrap_or(0),
            NATIVE_OBJECT | PACKAGE_IMPORT => {
                self.by_index.get(&index).copied().unwrap_or_else(|| self.add(index))
            }
            _ => 0,
        })
    }
}

impl Objects {
    /// Reads the header of the chunk `id`.
    pub fn read_zen<'a>(bytes: &[u8], id: u64, outside: &'a OutsideNames<'a>) -> Result<Self> {
        let (summary, layout) = (zen::summary(bytes, id)?, zen::layout(bytes, id)?);
        let mut table = ImportTable {
            outside,
            first_package: summary.names.len(),
            names: summary.names,
            imports: Vec::new(),
            by_index: HashMap::default(),
        };
        outside.packages.iter().for_each(|package| table.names.push(package));

        let mut cursor = Cursor::new(bytes, "import table");
        cursor.seek(summary.import_map_offset)?;
        while cursor.offset() + 8 <= summary.export_map.start {
            table.add(cursor.u64()?);
        }

        cursor.section = "export table";
        let mut exports = Vec::new();
        for (at, entry) in layout.exports.iter().enumerate() {
            cursor.seek(summary.export_map.start + at * EXPORT_BYTES)?;
            let (_offset, _size) = (cursor.u64()?, cursor.u64()?);
            exports.push(ExportedObject {
                name: zen::read_mapped_name(&mut cursor, &table.names)?,
                outer: table.read_object(&mut cursor)?,
                class: table.read_object(&mut cursor)?,
                parent: table.read_object(&mut cursor)?,
                template: table.read_object(&mut cursor)?,
                data: entry.start..entry.start + entry.bytes,
                dependencies: 0..0,
            });
        }

        cursor.section = "dependency lists";
        let mut dependencies = Vec::new();
        if let Some([ranges, list]) = summary.dependency_offsets {
            cursor.seek(ranges)?;
            for export in &mut exports {
                export.dependencies = objects::read_dependency_range(&mut cursor)?;
            }
            cursor.seek(list)?;
            dependencies = objects::read_dependencies(&mut cursor, &exports)?;
        }
        Ok(Self {
            names: table.names,
            versions: summary.versions,
            custom_versions: summary.custom_versions,
            is_editor: false,
            is_tagged: !layout.has_unversioned_properties,
            imports: table.imports,
            exports,
            dependencies,
            soft_packages: Vec::new(),
            soft_paths: Vec::new(),
        })
    }
}
