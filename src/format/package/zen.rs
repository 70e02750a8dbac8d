//! The header of a package in an Unreal Engine 5 IoStore container.

use std::ops::Range;

use super::custom_versions::CustomVersions;
use super::summary::since;
use super::{BulkEntry, ExportClass, ExportEntry, Layout};
use crate::FormatError;
use crate::format::iostore::package_id;
use crate::format::name_batch::Batch;
use crate::format::{Cursor, ExpansionLimit, Result};
use crate::name::{Name, NameTable};

pub(super) const EXPORT_BYTES: usize = 72;
const NULL_OBJECT: u64 = u64::MAX;
const SCRIPT_OBJECT: u64 = 1 << 62;
const BULK_ENTRY_BYTES: usize = 32;
/// The command of a bundle entry that reads an export. The other creates it.
const SERIALIZE: u32 = 1;

#[derive(Debug)]
pub(crate) struct ZenHeader {
    pub package: String,
    /// The top-level exports, each with the index of its class.
    pub exports: Vec<(String, u64)>,
    /// `None` before 5.3, when only the container header lists imports.
    pub imports: Option<Vec<String>>,
    /// In Unreal Engine 4, the names in the header that are packages. They spell out the ids in the
    /// container header, even of packages that lie outside the container.
    pub named_packages: Vec<String>,
}

/// The index by which packages refer to a native object such as `/Script/Engine.World`.
pub(crate) fn script_index(path: &str) -> u64 {
    package_id(&path.replace(['.', ':'], "/")) & (SCRIPT_OBJECT - 1) | SCRIPT_OBJECT
}

pub(super) fn read_mapped_name(cursor: &mut Cursor<'_>, names: &NameTable) -> Result<Name> {
    let name = Name { index: cursor.u32()? & ((1 << 30) - 1), number: cursor.u32()? };
    if name.index as usize >= names.len() {
        return Err(cursor.error(format!(
            "name {} is not among the {} names",
            name.index,
            names.len()
        )));
    }
    Ok(name)
}

pub(in crate::format) fn mapped_name(
    cursor: &mut Cursor<'_>,
    names: &NameTable,
    expansion_limit: &ExpansionLimit,
) -> Result<String> {
    let name = read_mapped_name(cursor, names)?;
    expansion_limit.spend(names.bytes_of(name))?;
    Ok(names.get(name).into_owned())
}

/// How many bytes of a package chunk its header takes.
pub(crate) fn header_size(start: &[u8]) -> Result<usize> {
    let mut cursor = Cursor::new(start, "package header");
    cursor.bool()?;
    cursor.count(0)
}

/// The start of a header, up to the end of its names.
pub(super) struct Summary<'a> {
    /// It stands after the names.
    cursor: Cursor<'a>,
    package: String,
    pub names: NameTable,
    expansion_limit: ExpansionLimit,
    header_size: u32,
    package_flags: u32,
    /// The file versions that its layout allows, the likeliest first.
    pub versions: Vec<u32>,
    pub custom_versions: CustomVersions,
    export_hashes_offset: usize,
    pub import_map_offset: usize,
    pub export_map: Range<usize>,
    bundle_entries_offset: usize,
    /// From 5.3: where the exports' ranges in the list of dependencies start, and where that list does.
    pub dependency_offsets: Option<[usize; 2]>,
    /// From 5.3.
    imports_offset: Option<usize>,
}

/// Nothing in a header tells its layout, so each is tried until the name fits the chunk's `id`.
pub(super) fn summary(bytes: &[u8], id: u64) -> Result<Summary<'_>> {
    let layouts = [(true, true), (true, false), (false, false)];
    let mut fitting = layouts
        .into_iter()
        .filter_map(|(lists_imports, has_cells)| summary_as(bytes, lists_imports, has_cells).ok());
    fitting.find(|summary| package_id(&summary.package) == id).ok_or_else(no_known_layout)
}

pub(super) fn no_known_layout() -> FormatError {
    FormatError::refused("no known package layout fits it")
}

fn summary_as(bytes: &[u8], lists_imports: bool, has_cells: bool) -> Result<Summary<'_>> {
    let mut cursor = Cursor::new(bytes, "package header");
    let (has_versions, header_size) = (cursor.bool()?, cursor.u32()?);
    let mut name_field = cursor.clone();
    let _name = cursor.take(8)?;
    let (package_flags, _original_header_size) = (cursor.u32()?, cursor.u32()?);
    let (export_hashes_offset, import_map_offset) =
        (cursor.u32()? as usize, cursor.u32()? as usize);
    let (export_map, after_exports) = (cursor.count(0)?, cursor.count(0)?);
    let graph_or_dependency_ranges = cursor.u32()? as usize;
    let (mut dependency_offsets, mut imports_offset) = (None, None);
    if lists_imports {
        dependency_offsets = Some([graph_or_dependency_ranges, cursor.u32()? as usize]);
        imports_offset = Some(cursor.count(0)?);
    }
    let mut versions = match (lists_imports, has_cells) {
        (true, true) => vec![since::CELLS],
        (true, false) => vec![since::TYPE_TREES, since::DATA_RESOURCES],
        (false, _) => vec![since::SOFT_PATH_LIST],
    };
    let mut custom_versions = CustomVersions::default();
    if has_versions {
        let (_zen, _ue4, ue5, _licensee) =
            (cursor.u32()?, cursor.u32()?, cursor.u32()?, cursor.u32()?);
        versions = vec![ue5];
        for _ in 0..cursor.count(20)? {
            custom_versions.read_entry(&mut cursor, 16)?;
        }
    }
    // Cells are listed between the exports and their bundles.
    let first_cells = has_cells
        .then(|| cursor.array::<8>())
        .transpose()?
        .map(|offsets| u64::from_le_bytes(offsets) as u32 as usize);
    let names = Batch::locate(&mut cursor)?.decode();
    let expansion_limit = ExpansionLimit::for_size(bytes.len());
    let package = mapped_name(&mut name_field, &names, &expansion_limit)?;
    let end =
        first_cells.filter(|&at| at >= export_map).unwrap_or(after_exports).min(after_exports);
    Ok(Summary {
        cursor,
        package,
        names,
        expansion_limit,
        header_size,
        package_flags,
        export_hashes_offset,
        versions,
        custom_versions,
        import_map_offset,
        dependency_offsets,
        export_map: export_map..end,
        bundle_entries_offset: after_exports,
        imports_offset,
    })
}

/// `id` is that of the chunk, which the package's name must hash to.
pub(crate) fn read(bytes: &[u8], id: u64) -> Result<ZenHeader> {
    let Summary { mut cursor, package, names, expansion_limit, export_map, imports_offset, .. } =
        summary(bytes, id)?;
    let exports = top_level_exports(&mut cursor, export_map, &names, &expansion_limit)?;
    let mut imports = None;
    if let Some(offset) = imports_offset {
        let imports = imports.insert(Vec::new());
        cursor.seek(offset)?;
        let imported = Batch::locate(&mut cursor)?.decode();
        for index in 0..imported.len() as u32 {
            imports.push(imported.get(Name { index, number: cursor.u32()? }).into_owned());
        }
    }
    Ok(ZenHeader { package, exports, imports, named_packages: Vec::new() })
}

/// Where the parts of the package in the chunk `id` lie.
pub(crate) fn layout(bytes: &[u8], id: u64) -> Result<Layout> {
    let summary = summary(bytes, id)?;
    let (mut cursor, header_bytes) = (summary.cursor, u64::from(summary.header_size));
    let bulk_table = bulk_table(&mut cursor, summary.export_hashes_offset)?;
    let mut exports =
        all_exports(&mut cursor, summary.export_map, &summary.names, &summary.expansion_limit)?;
    if summary.imports_offset.is_some() {
        for export in &mut exports {
            export.start = header_bytes.saturating_add(export.listed_offset);
        }
    } else {
        cursor.seek(summary.bundle_entries_offset)?;
        place_in_bundle_order(&mut cursor, &mut exports, header_bytes)?;
    }
    let has_unversioned_properties =
        summary.package_flags & super::summary::UNVERSIONED_PROPERTIES != 0;
    Layout {
        header_bytes,
        has_unversioned_properties,
        names: summary.names,
        exports,
        bulk_start: 0,
        bulk_table,
    }
    .checked()
}

/// The table between the names and `end`. Before 5.2 there is no room for one.
fn bulk_table(cursor: &mut Cursor<'_>, end: usize) -> Result<Vec<BulkEntry>> {
    cursor.section = "bulk data table";
    let Some(room) = end.checked_sub(cursor.offset() + 8) else { return Ok(Vec::new()) };
    let mut bytes = cursor.size()?;
    // Up to 5.3 the table's size comes first. Later that is the size of some padding.
    if bytes % BULK_ENTRY_BYTES != 0 || room.abs_diff(bytes) >= 8 {
        let _padding = cursor.take(bytes)?;
        bytes = cursor.size()?;
    }
    let entries = cursor.elements::<BULK_ENTRY_BYTES>(bytes / BULK_ENTRY_BYTES)?;
    if cursor.offset() > end {
        return Err(cursor.error("it runs into the next table"));
    }
    let read = |entry: &[u8; BULK_ENTRY_BYTES]| {
        let mut cursor = Cursor::new(entry, "bulk data table");
        let (offset, _duplicate_offset, bytes) = (cursor.i64()?, cursor.i64()?, cursor.i64()?);
        Ok(BulkEntry { offset, bytes, flags: cursor.u32()?, file_number: cursor.u8()? })
    };
    entries.iter().map(read).collect()
}

/// Every export in the map at `range`, not yet placed.
pub(super) fn all_exports(
    cursor: &mut Cursor<'_>,
    range: Range<usize>,
    names: &NameTable,
    expansion_limit: &ExpansionLimit,
) -> Result<Vec<ExportEntry>> {
    cursor.section = "export table";
    let (mut exports, mut classes) = (Vec::new(), Vec::new());
    for at in 0..range.len() / EXPORT_BYTES {
        cursor.seek(range.start + at * EXPORT_BYTES)?;
        let (listed_offset, bytes) = (cursor.u64()?, cursor.u64()?);
        let name = mapped_name(cursor, names, expansion_limit)?;
        let (_outer, class) = (cursor.u64()?, cursor.u64()?);
        classes.push(class);
        let class = match class >> 62 == SCRIPT_OBJECT >> 62 {
            true => ExportClass::Script(class),
            false => ExportClass::Imported,
        };
        exports.push(ExportEntry { name, class, start: 0, bytes, listed_offset });
    }
    for (at, class) in classes.into_iter().enumerate() {
        if let Some(own) = usize::try_from(class).ok().and_then(|class| exports.get(class)) {
            expansion_limit.spend(own.name.len())?;
            exports[at].class = ExportClass::Named(own.name.clone());
        }
    }
    Ok(exports)
}

/// Before 5.3 the exports lie in the order in which the bundle entries at `cursor` read them.
pub(super) fn place_in_bundle_order(
    cursor: &mut Cursor<'_>,
    exports: &mut [ExportEntry],
    header_bytes: u64,
) -> Result<()> {
    cursor.section = "export bundles";
    let mut next = header_bytes;
    for _ in 0..2 * exports.len() {
        let (index, command) = (cursor.u32()?, cursor.u32()?);
        let export = exports.get_mut(index as usize);
        let export = export.ok_or_else(|| cursor.error(format!("there is no export {index}")))?;
        if command == SERIALIZE {
            export.start = next;
            next = next.saturating_add(export.bytes);
        }
    }
    Ok(())
}

/// The name and the class of each export in the map at `range` that lies in no other.
pub(super) fn top_level_exports(
    cursor: &mut Cursor<'_>,
    range: Range<usize>,
    names: &NameTable,
    expansion_limit: &ExpansionLimit,
) -> Result<Vec<(String, u64)>> {
    let mut exports = Vec::new();
    for start in range.step_by(EXPORT_BYTES) {
        cursor.seek(start)?;
        let (_offset, _size) = (cursor.u64()?, cursor.u64()?);
        let mut name = cursor.clone();
        let (_name, outer, class) = (cursor.u64()?, cursor.u64()?, cursor.u64()?);
        if outer == NULL_OBJECT {
            exports.push((mapped_name(&mut name, names, expansion_limit)?, class));
        }
    }
    Ok(exports)
}
