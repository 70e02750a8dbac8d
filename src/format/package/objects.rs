//! The objects of a package and how they refer to one another, whatever the form of its header.

use std::borrow::Cow;
use std::ops::Range;

use super::custom_versions::{Change, CustomVersions};
use super::summary::UNVERSIONED_PROPERTIES;
use super::tables::{Import, Tables, under_any_version};
use super::tags::TagReader;
use crate::format::{Cursor, Result};
use crate::name::{Name, NameTable};

/// How many outers of an object are followed. Real ones have about ten.
pub(super) const MAX_NESTING: usize = 64;

/// An object in another package.
#[derive(Clone, Copy, Default)]
pub(crate) struct ImportedObject {
    /// IoStore keeps only a hash of it.
    pub name: Option<Name>,
    pub package: Option<Name>,
}

/// An object in this package.
pub(crate) struct ExportedObject {
    pub name: Name,
    /// These four are object indices: negative for an import, positive for an export, 0 for none.
    pub class: i32,
    pub parent: i32,
    pub template: i32,
    pub outer: i32,
    /// Where its data lies, counted from the start of the header.
    pub data: Range<u64>,
    /// Its part of [`Objects::dependencies`].
    pub dependencies: Range<usize>,
}

pub(crate) struct Objects {
    pub(crate) names: NameTable,
    /// The file versions that it may have, the likeliest first. There is always one.
    pub(super) versions: Vec<u32>,
    pub(super) custom_versions: CustomVersions,
    pub(super) is_editor: bool,
    /// Whether its values are stored with their names and types.
    pub(super) is_tagged: bool,
    pub(crate) imports: Vec<ImportedObject>,
    pub(crate) exports: Vec<ExportedObject>,
    /// The indices of the objects that the header says each export needs.
    pub(super) dependencies: Vec<i32>,
    /// The packages that an editor's header lists as soft references.
    pub(crate) soft_packages: Vec<String>,
    /// If there are any, a soft reference is stored as a place in this list.
    pub(super) soft_paths: Vec<String>,
}

/// Reads the first index and the four counts by which a cook gives an export's dependencies.
pub(super) fn read_dependency_range(cursor: &mut Cursor<'_>) -> Result<Range<usize>> {
    let (first, mut count) = (cursor.i32()?, 0_usize);
    for _ in 0..4 {
        count = count.saturating_add(cursor.u32()? as usize);
    }
    Ok(usize::try_from(first).map_or(0..0, |first| first..first.saturating_add(count)))
}

/// Reads the list that the exports of a cook share. Each has its own part, so all parts fit the file.
pub(super) fn read_dependencies(
    cursor: &mut Cursor<'_>,
    exports: &[ExportedObject],
) -> Result<Vec<i32>> {
    let count =
        exports.iter().fold(0_usize, |sum, export| sum.saturating_add(export.dependencies.len()));
    Ok(cursor.elements::<4>(count)?.iter().copied().map(i32::from_le_bytes).collect())
}

/// The package that holds an import: the first that it or an outer names, or else its outermost object.
fn package_of<'a>(imports: &'a [Import], mut import: &'a Import) -> Option<Name> {
    for _ in 0..MAX_NESTING {
        if import.package.is_some() || import.outer == 0 {
            return import.package.or(Some(import.name));
        }
        import = imports.get(usize::try_from(!import.outer).ok()?)?;
    }
    None
}

impl Objects {
    /// Reads an editor or cooked header. `bytes` must hold at least the whole header.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        under_any_version(bytes, Self::of_tables)
    }

    fn of_tables(tables: Tables<'_>) -> Result<Self> {
        let (summary, imports) = (tables.summary, tables.imports()?);
        let exports = tables.exports()?.into_iter().map(|export| ExportedObject {
            name: export.name,
            class: export.class,
            parent: export.parent,
            template: export.template,
            outer: export.outer,
            data: export.offset..export.offset.saturating_add(export.bytes),
            dependencies: export.preloads,
        });
        let (mut exports, mut dependencies) = (Vec::from_iter(exports), Vec::new());
        if tables.is_editor() {
            let mut cursor = tables.cursor("dependency lists", summary.depends_offset)?;
            for export in &mut exports {
                let first = dependencies.len();
                dependencies.extend(cursor.list::<4>()?.iter().copied().map(i32::from_le_bytes));
                export.dependencies = first..dependencies.len();
            }
        } else if let Ok(offset @ 1..) = usize::try_from(summary.preload_offset) {
            dependencies =
                read_dependencies(&mut tables.cursor("dependency lists", offset)?, &exports)?;
        }
        let imported = |import: &Import| ImportedObject {
            name: Some(import.name),
            package: package_of(&imports, import),
        };
        Ok(Self {
            versions: vec![summary.version],
            custom_versions: summary.custom_versions,
            is_editor: tables.is_editor(),
            is_tagged: summary.flags & UNVERSIONED_PROPERTIES == 0,
            imports: imports.iter().map(imported).collect(),
            exports,
            dependencies,
            soft_packages: tables.soft_packages()?,
            soft_paths: tables.listed_soft_paths()?,
            names: tables.names,
        })
    }

    /// How much of the package holds values that can be read, counted from the start of its header.
    pub fn values_end(&self) -> u64 {
        if self.is_tagged {
            self.exports.iter().map(|export| export.data.end).max().unwrap_or(0)
        } else {
            0
        }
    }

    pub(super) fn tags(&self, version: u32) -> TagReader<'_> {
        TagReader { names: &self.names, version }
    }

    /// Whether it is laid out as after a change. A cook that lists no versions is taken to be.
    pub(super) fn has(&self, change: Change) -> bool {
        self.custom_versions.lists(change) || !self.is_editor && !self.custom_versions.are_listed
    }

    pub(super) fn export(&self, object: i32) -> Option<&ExportedObject> {
        self.exports.get(usize::try_from(object).ok()?.checked_sub(1)?)
    }

    /// Whether an index is 0, or that of one of its objects.
    pub(super) fn is_valid(&self, object: i32) -> bool {
        object.unsigned_abs() as usize
            <= if object < 0 { self.imports.len() } else { self.exports.len() }
    }

    fn name(&self, object: i32) -> Option<Name> {
        match usize::try_from(!object) {
            Ok(import) => self.imports.get(import)?.name,
            Err(_) => Some(self.export(object)?.name),
        }
    }

    pub(super) fn full_name(&self, object: i32) -> Option<Cow<'_, str>> {
        Some(self.names.get(self.name(object)?))
    }

    /// An object's name without its number. It is empty if it is unknown.
    pub(super) fn stem(&self, object: i32) -> &str {
        self.name(object).map_or("", |name| self.names.entry(name.index as usize))
    }

    /// The name of an export's class. It is empty for an import, and if it is unknown.
    pub(super) fn class(&self, object: i32) -> &str {
        self.export(object).map_or("", |export| self.stem(export.class))
    }

    pub(super) fn outer(&self, object: i32) -> i32 {
        self.export(object).map_or(0, |export| export.outer)
    }

    /// An export, and then each export that it lies in.
    pub(super) fn with_outers(&self, object: i32) -> impl Iterator<Item = i32> + Clone {
        let all = std::iter::successors(Some(object), |&inner| Some(self.outer(inner)));
        all.take_while(|&object| object > 0).take(MAX_NESTING)
    }
}
