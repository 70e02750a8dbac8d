//! The header of a package in an Unreal Engine 5 IoStore container.

use std::ops::Range;

use crate::format::iostore::package_id;
use crate::format::name_batch::Batch;
use crate::format::{Cursor, ExpansionLimit, FormatError, Result};
use crate::name::{Name, NameTable};

const EXPORT_BYTES: usize = 72;
const NULL_OBJECT: u64 = u64::MAX;
const SCRIPT_OBJECT: u64 = 1 << 62;

#[derive(Debug)]
pub(crate) struct ZenHeader {
    pub package: String,
    /// The top-level exports, each with the index of its class.
    pub exports: Vec<(String, u64)>,
    /// Empty before 5.3, when only the container header lists imports.
    pub imports: Vec<String>,
    /// In Unreal Engine 4, the names in the header that are packages. They spell out the ids in the
    /// container header, even of packages that lie outside the container.
    pub named_packages: Vec<String>,
}

/// The index by which packages refer to a native object such as `/Script/Engine.World`.
pub(crate) fn script_index(path: &str) -> u64 {
    package_id(&path.replace(['.', ':'], "/")) & (SCRIPT_OBJECT - 1) | SCRIPT_OBJECT
}

pub(in crate::format) fn mapped_name(
    cursor: &mut Cursor<'_>,
    names: &NameTable,
    expansion_limit: &ExpansionLimit,
) -> Result<String> {
    let name = Name { index: cursor.u32()? & ((1 << 30) - 1), number: cursor.u32()? };
    if name.index as usize >= names.len() {
        return Err(cursor.error(format!(
            "name {} is not among the {} names",
            name.index,
            names.len()
        )));
    }
    expansion_limit.spend(names.bytes_of(name))?;
    Ok(names.get(name).into_owned())
}

/// How many bytes of a package chunk its header takes.
pub(crate) fn header_size(start: &[u8]) -> Result<usize> {
    let mut cursor = Cursor::new(start, "package header");
    cursor.bool()?;
    cursor.count(0)
}

/// Nothing in a header tells its layout, so each is tried until the name fits the chunk's `id`.
pub(crate) fn read(bytes: &[u8], id: u64) -> Result<ZenHeader> {
    let layouts = [(true, true), (true, false), (false, false)];
    let mut fitting = layouts
        .into_iter()
        .filter_map(|(lists_imports, has_cells)| read_as(bytes, lists_imports, has_cells).ok());
    fitting.find(|header| package_id(&header.package) == id).ok_or_else(no_known_layout)
}

pub(super) fn no_known_layout() -> FormatError {
    FormatError::refused("no known package layout fits it")
}

fn read_as(bytes: &[u8], lists_imports: bool, has_cells: bool) -> Result<ZenHeader> {
    let mut cursor = Cursor::new(bytes, "package header");
    let (has_versions, _size) = (cursor.bool()?, cursor.u32()?);
    let mut name_field = cursor.clone();
    let _name = cursor.take(8)?;
    let (_package_flags, _original_header_size) = (cursor.u32()?, cursor.u32()?);
    let (_export_hashes_offset, _import_map_offset) = (cursor.i32()?, cursor.i32()?);
    let (export_map, after_exports, _graph) = (cursor.count(0)?, cursor.count(0)?, cursor.u32()?);
    let imports_at =
        lists_imports.then(|| cursor.u32().and_then(|_| cursor.count(0))).transpose()?;
    if has_versions {
        let _zen_ue4_ue5_and_licensee_versions = cursor.take(16)?;
        let _custom_versions = cursor.list::<20>()?;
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
    let exports = top_level_exports(&mut cursor, export_map..end, &names, &expansion_limit)?;
    let mut imports = Vec::new();
    if let Some(offset) = imports_at {
        cursor.seek(offset)?;
        let imported = Batch::locate(&mut cursor)?.decode();
        for index in 0..imported.len() as u32 {
            imports.push(imported.get(Name { index, number: cursor.u32()? }).into_owned());
        }
    }
    Ok(ZenHeader { package, exports, imports, named_packages: Vec::new() })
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
