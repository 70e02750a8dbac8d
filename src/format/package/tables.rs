//! The tables of a `.uasset` or `.umap`: names, imports, exports, soft references and registry data.

use std::cell::OnceCell;
use std::ops::Range;

use super::summary::{self, COOKED, Summary, Table, UNVERSIONED_PROPERTIES, since};
use super::tags::TagReader;
use super::{
    BulkEntry, Dependency, ExportClass, ExportEntry, Header, HeaderAsset, Layout, Properties,
    objects,
};
use crate::FormatError;
use crate::format::{Cursor, ExpansionLimit, Result};
use crate::name::{Name, NameTable, ObjectPath};

/// The engine's own limit.
const MAX_NAME_LENGTH: usize = 4 * 1024;

pub(super) struct Import {
    pub outer: i32,
    pub name: Name,
    /// The package that holds it, if that is not its outermost object.
    pub package: Option<Name>,
}

pub(super) struct Export {
    /// These four are object indices: negative for an import, positive for an export.
    pub class: i32,
    pub parent: i32,
    pub template: i32,
    pub outer: i32,
    pub name: Name,
    pub bytes: u64,
    pub offset: u64,
    is_asset: bool,
    /// Its part of a cook's list of the objects that exports need.
    pub preloads: Range<usize>,
}

pub(super) struct Tables<'a> {
    bytes: &'a [u8],
    pub summary: &'a Summary,
    pub names: NameTable,
    pub expansion_limit: ExpansionLimit,
    /// The list that soft references in properties point into, read when the first one is.
    pub soft_paths: OnceCell<Result<Vec<String>>>,
}

/// Reads an editor or cooked header. `bytes` must hold at least the whole header.
pub(crate) fn read(bytes: &[u8]) -> Result<Header> {
    under_any_version(bytes, |tables| tables.header())
}

/// Where the parts of a package lie. `bytes` must hold at least the whole header.
pub(crate) fn layout(bytes: &[u8]) -> Result<Layout> {
    under_any_version(bytes, |tables| tables.into_layout())
}

/// The names that a header holds, without their numbers.
pub(crate) fn names(bytes: &[u8]) -> Result<NameTable> {
    under_any_version(bytes, |tables| Ok(tables.names))
}

/// The first result of `read` that fits.
pub(super) fn under_any_version<T>(
    bytes: &[u8],
    read: impl Fn(Tables<'_>) -> Result<T>,
) -> Result<T> {
    let mut outcome = Err(no_known_layout());
    for summary in summary::candidates(bytes)? {
        outcome = Tables::new(bytes, &summary).and_then(&read);
        if outcome.is_ok() {
            break;
        }
        // If the version was guessed and the header is complete, a table that does not fit points
        // to a wrong guess and not to damage.
        if summary.guessed && summary.header_size <= bytes.len() {
            outcome = Err(no_known_layout());
        }
    }
    outcome
}

fn no_known_layout() -> FormatError {
    FormatError::refused("it states no version, and no layout that cookscope knows fits it")
}

/// The properties of the asset in a whole uncooked file. Only the structs in `structs` are read.
pub(crate) fn asset_properties(bytes: &[u8], structs: &[&str]) -> Result<Properties> {
    let summary =
        summary::candidates(bytes)?.into_iter().find(|summary| summary.flags & COOKED == 0);
    let summary = summary
        .ok_or_else(|| FormatError::refused("it is cooked, so its properties cannot be read"))?;
    let tables = Tables::new(bytes, &summary)?;
    let (_, offset) = tables
        .exported_assets(&tables.imports()?)?
        .into_iter()
        .next()
        .ok_or_else(|| FormatError::refused("it holds no asset"))?;
    tables.properties(offset, structs)
}

impl<'a> Tables<'a> {
    fn new(bytes: &'a [u8], summary: &'a Summary) -> Result<Self> {
        let mut tables = Self {
            bytes,
            summary,
            expansion_limit: ExpansionLimit::for_size(bytes.len()),
            soft_paths: OnceCell::new(),
            names: NameTable::with_capacity(
                summary.names.count.min(bytes.len() / 8),
                bytes.len().min(1 << 16) / 2,
            ),
        };
        let mut cursor = tables.cursor("name table", summary.names.offset)?;
        for _ in 0..summary.names.count {
            let name = cursor.string()?.decode();
            if name.len() > MAX_NAME_LENGTH {
                return Err(cursor.error("a name is too long"));
            }
            tables.names.push(&name);
            let _hashes = cursor.take(tables.bytes_since(since::NAME_HASHES, 4))?;
        }
        Ok(tables)
    }

    pub fn is_editor(&self) -> bool {
        self.summary.flags & COOKED == 0
    }

    fn bytes_since(&self, first: u32, bytes: usize) -> usize {
        if self.summary.version >= first { bytes } else { 0 }
    }

    pub fn cursor(&self, section: &'static str, offset: usize) -> Result<Cursor<'a>> {
        let mut cursor = Cursor::new(self.bytes, section);
        cursor.seek(offset).map(|()| cursor)
    }

    pub fn tags(&self) -> TagReader<'_> {
        TagReader { names: &self.names, version: self.summary.version }
    }

    fn name(&self, cursor: &mut Cursor<'_>) -> Result<Name> {
        let name = self.tags().name(cursor)?;
        self.expansion_limit.spend(self.names.bytes_of(name)).map(|()| name)
    }

    fn header(&self) -> Result<Header> {
        let imports = self.imports()?;
        let soft = self.soft_packages()?;
        let (mut assets, [imports_in_game, soft_in_game]) = self.registry_data()?;
        if assets.is_empty() {
            assets = self.exported_assets(&imports)?.into_iter().map(|(asset, _)| asset).collect();
        }
        let in_game =
            |bits: &[u8], at: usize| bits.get(at / 8).is_none_or(|byte| byte >> (at % 8) & 1 == 1);

        // A package is needed in the game if any object imported from it is.
        let mut used = vec![false; imports.len()];
        for at in (0..imports.len()).filter(|&at| in_game(imports_in_game, at)) {
            let mut next = Some(at);
            while let Some(at) = next.filter(|&at| used.get(at) == Some(&false)) {
                used[at] = true;
                next = usize::try_from(!imports[at].outer).ok();
            }
        }
        let packages = imports
            .iter()
            .zip(used)
            .filter(|(import, _)| import.outer == 0)
            .map(|(import, used)| (self.names.get(import.name).into_owned(), true, used));
        let soft = soft
            .into_iter()
            .enumerate()
            .map(|(at, package)| (package, false, in_game(soft_in_game, at)));
        let dependencies = packages
            .chain(soft)
            .filter(|(package, ..)| package.starts_with('/'))
            .map(|(package, hard, in_game)| Dependency { package, hard, in_game });
        Ok(Header { assets, dependencies: dependencies.collect(), is_cooked: !self.is_editor() })
    }

    pub fn imports(&self) -> Result<Vec<Import>> {
        let Summary { imports: Table { count, offset }, exports, .. } = *self.summary;
        let plain = 28 + self.bytes_since(since::OPTIONAL_IMPORTS, 4);
        // The newest cooked files keep the package name too, with no version to say so.
        let room = exports.offset.checked_sub(offset);
        let names_package = if self.is_editor() {
            self.summary.version >= since::IMPORT_PACKAGE_NAME
        } else {
            room == count.checked_mul(plain + 8)
        };
        let width = plain + if names_package { 8 } else { 0 };
        let mut cursor = self.cursor("import table", offset)?;
        if self.summary.guessed && count > 0 && room != count.checked_mul(width) {
            return Err(cursor.error("the imports do not end where the exports start"));
        }
        let read = |_| {
            let _class_package_and_name = cursor.take(16)?;
            let (outer, name) = (cursor.i32()?, self.name(&mut cursor)?);
            let mut rest = cursor.part(width - 28)?;
            let package = if names_package { self.tags().name(&mut rest).ok() } else { None };
            Ok(Import {
                outer,
                name,
                package: package.filter(|&name| self.tags().stem(name).starts_with('/')),
            })
        };
        (0..count).map(read).collect()
    }

    pub fn exports(&self) -> Result<Vec<Export>> {
        let Summary { exports: Table { count, offset }, version, flags, .. } = *self.summary;
        let mut cursor = self.cursor("export table", offset)?;
        let mut exports = Vec::new();
        let size = |cursor: &mut Cursor<'_>| match version >= since::WIDE_EXPORT_SIZES {
            true => cursor.u64(),
            false => cursor.u32().map(u64::from),
        };
        for _ in 0..count {
            let (class, parent) = (cursor.i32()?, cursor.i32()?);
            let template = if version >= since::TEMPLATE { cursor.i32()? } else { 0 };
            let (outer, name) = (cursor.i32()?, self.name(&mut cursor)?);
            let guid = 16 - self.bytes_since(since::NO_EXPORT_GUID, 16);
            let (_flags, bytes, offset) = (cursor.u32()?, size(&mut cursor)?, size(&mut cursor)?);
            let _filter_and_package_flags =
                cursor.take(16 + guid + self.bytes_since(since::INHERITED_INSTANCE, 4))?;
            let _not_always_loaded =
                cursor.take(self.bytes_since(since::NOT_ALWAYS_LOADED_FLAG, 4))?;
            let is_asset = version < since::IS_ASSET_FLAG || cursor.bool()?;
            let properties = if flags & UNVERSIONED_PROPERTIES == 0 {
                self.bytes_since(since::PROPERTY_OFFSETS, 16)
            } else {
                0
            };
            let _generates_public_hash =
                cursor.take(self.bytes_since(since::OPTIONAL_IMPORTS, 4))?;
            let preloads = if version >= since::PRELOAD {
                objects::read_dependency_range(&mut cursor)?
            } else {
                0..0
            };
            let _property_start_and_end = cursor.take(properties)?;
            exports.push(Export {
                class,
                parent,
                template,
                outer,
                name,
                bytes,
                offset,
                is_asset,
                preloads,
            });
        }
        let Summary { guessed, depends_offset, header_size, .. } = *self.summary;
        let table_end = if depends_offset == 0 { header_size } else { depends_offset };
        if guessed && count > 0 && cursor.offset() > table_end {
            return Err(cursor.error("the exports run past their table"));
        }
        Ok(exports)
    }

    fn into_layout(self) -> Result<Layout> {
        let (imports, exports) = (self.imports()?, self.exports()?);
        let entry = |export: &Export| {
            let class = match usize::try_from(export.class) {
                Ok(0) => None,
                Ok(number) => exports.get(number - 1).map(|class| class.name),
                Err(_) => imports.get(!export.class as usize).map(|class| class.name),
            };
            self.expansion_limit.spend(class.map_or(0, |class| self.names.bytes_of(class)))?;
            let text = |name| self.names.get(name).into_owned();
            Ok(ExportEntry {
                name: text(export.name),
                class: class.map_or(ExportClass::Imported, |class| ExportClass::Named(text(class))),
                start: export.offset,
                bytes: export.bytes,
                listed_offset: export.offset,
            })
        };
        let layout = Layout {
            header_bytes: self.summary.header_size as u64,
            exports: exports.iter().map(entry).collect::<Result<_>>()?,
            bulk_start: self.summary.bulk_start,
            bulk_table: self.bulk_table()?,
            has_unversioned_properties: self.summary.flags & UNVERSIONED_PROPERTIES != 0,
            names: self.names,
        };
        layout.checked()
    }

    fn bulk_table(&self) -> Result<Vec<BulkEntry>> {
        let Ok(offset @ 1..) = usize::try_from(self.summary.bulk_table_offset) else {
            return Ok(Vec::new());
        };
        let mut cursor = self.cursor("bulk data table", offset)?;
        let has_file_numbers = match cursor.u32()? {
            1 => false,
            2 => true,
            version => return Err(cursor.error(format!("its version is {version}"))),
        };
        let count = cursor.count(44)?;
        let read = |_| {
            let _resource_flags = cursor.u32()?;
            let file_number = if has_file_numbers { cursor.u8()? } else { 0 };
            let (offset, _duplicate_offset, bytes) = (cursor.i64()?, cursor.i64()?, cursor.i64()?);
            let (_raw_bytes, _owner, flags) = (cursor.i64()?, cursor.i32()?, cursor.u32()?);
            Ok(BulkEntry { flags, file_number, offset, bytes })
        };
        (0..count).map(read).collect()
    }

    /// The top-level exports that call themselves assets, each with the offset of its data.
    fn exported_assets(&self, imports: &[Import]) -> Result<Vec<(HeaderAsset, usize)>> {
        let mut assets = Vec::new();
        for export in self.exports()?.into_iter().filter(|export| export.outer == 0) {
            if let Some(class) = usize::try_from(!export.class).ok().and_then(|at| imports.get(at))
            {
                self.expansion_limit.spend(self.names.bytes_of(class.name))?;
                let asset = HeaderAsset {
                    name: self.names.get(export.name).into_owned(),
                    class: self.names.get(class.name).into_owned(),
                    tags: Vec::new(),
                };
                assets.push((export.is_asset, asset, export.offset as usize));
            }
        }
        // In older cooks a Blueprint's class is all that is left of it, and is not marked as an asset.
        let any_marked = assets.iter().any(|(is_asset, ..)| *is_asset);
        let wanted = |(is_asset, asset, _): &(bool, HeaderAsset, usize)| {
            if any_marked {
                *is_asset
            } else {
                !asset.name.starts_with("Default__") && asset.class != "MetaData"
            }
        };
        Ok(assets.into_iter().filter(wanted).map(|(_, asset, offset)| (asset, offset)).collect())
    }

    pub fn soft_packages(&self) -> Result<Vec<String>> {
        let Table { count, offset } = self.summary.soft_packages;
        let mut cursor = self.cursor("soft references", if count == 0 { 0 } else { offset })?;
        let read = |_| {
            let text = if self.summary.version >= since::SOFT_PACKAGE_NAMES {
                self.names.get(self.name(&mut cursor)?)
            } else {
                cursor.string()?.decode()
            };
            Ok(ObjectPath::parse(&text).package.to_owned())
        };
        (0..count).map(read).collect()
    }

    /// The assets with their tags, and one bit for each import and each soft reference that says
    /// whether the game uses it.
    fn registry_data(&self) -> Result<(Vec<HeaderAsset>, [&'a [u8]; 2])> {
        let (mut assets, mut in_game) = (Vec::new(), [&[][..]; 2]);
        if !self.is_editor() || self.summary.registry_offset == 0 {
            return Ok((assets, in_game));
        }
        let mut cursor = self.cursor("registry data", self.summary.registry_offset)?;
        let flags_offset =
            (self.summary.version >= since::DEPENDENCY_FLAGS).then(|| cursor.size()).transpose()?;
        let text = |cursor: &mut Cursor<'_>| cursor.string().map(|text| text.decode().into_owned());
        for _ in 0..cursor.count(12)? {
            let (path, class) = (text(&mut cursor)?, text(&mut cursor)?);
            let tags = (0..cursor.count(8)?)
                .map(|_| Ok((text(&mut cursor)?, text(&mut cursor)?)))
                .collect::<Result<_>>()?;
            // An external actor is listed by its whole path in the map.
            assets.push(HeaderAsset {
                name: path.rsplit(['.', ':']).next().unwrap_or(&path).to_owned(),
                class,
                tags,
            });
        }
        if let Some(offset) = flags_offset.filter(|&offset| offset > 0) {
            cursor.seek(offset)?;
            for bits in &mut in_game {
                let count = cursor.count(0)?;
                *bits = cursor.take(count.div_ceil(32) * 4)?;
            }
        }
        Ok((assets, in_game))
    }
}
