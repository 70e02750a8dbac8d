//! The header of a package in an Unreal Engine 4 IoStore container.

use foldhash::HashSet;

use super::Layout;
use super::zen::{
    ZenHeader, all_exports, mapped_name, no_known_layout, place_in_bundle_order, top_level_exports,
};
use crate::format::iostore::package_id;
use crate::format::{Cursor, ExpansionLimit, Result, name_batch};
use crate::name::NameTable;

pub(crate) const SUMMARY_BYTES: usize = 64;

struct Summary {
    package_flags: u32,
    names_offset: usize,
    names_size: usize,
    export_map_offset: usize,
    export_bundles_offset: usize,
    graph_offset: usize,
    graph_size: usize,
}

fn summary(bytes: &[u8]) -> Result<Summary> {
    let mut cursor = Cursor::new(bytes, "package header");
    let (_name, _source_name) = (cursor.u64()?, cursor.u64()?);
    let (package_flags, _cooked_header_size) = (cursor.u32()?, cursor.u32()?);
    let names_offset = cursor.u32()? as usize;
    if names_offset != SUMMARY_BYTES {
        return Err(no_known_layout());
    }
    let names_size = cursor.count(0)?;
    let (_hashes_offset, _hashes_size, _import_map_offset) =
        (cursor.u32()?, cursor.u32()?, cursor.u32()?);
    Ok(Summary {
        package_flags,
        names_offset,
        names_size,
        export_map_offset: cursor.count(0)?,
        export_bundles_offset: cursor.count(0)?,
        graph_offset: cursor.count(0)?,
        graph_size: cursor.count(0)?,
    })
}

/// How many bytes of a package chunk its header takes.
pub(crate) fn header_size(start: &[u8]) -> Result<usize> {
    summary(start).map(|summary| summary.graph_offset + summary.graph_size)
}

/// `id` is that of the chunk, which the package's name must hash to.
pub(crate) fn read(bytes: &[u8], id: u64) -> Result<ZenHeader> {
    let summary = summary(bytes)?;
    let mut cursor = Cursor::new(bytes, "package header");
    let mut name_field = cursor.clone();
    cursor.seek(summary.names_offset)?;
    let names = name_batch::read_interleaved(cursor.take(summary.names_size)?)?;
    let expansion_limit = ExpansionLimit::for_size(bytes.len());
    let package = mapped_name(&mut name_field, &names, &expansion_limit)?;
    if package_id(&package) != id {
        return Err(no_known_layout());
    }
    let export_map = summary.export_map_offset..summary.export_bundles_offset;
    let exports = top_level_exports(&mut cursor, export_map, &names, &expansion_limit)?;

    cursor.seek(summary.graph_offset)?;
    let mut imported = HashSet::default();
    for _ in 0..cursor.count(12)? {
        imported.insert(cursor.u64()?);
        let _arcs = cursor.list::<8>()?;
    }
    let named_packages = packages_among(&names, &imported);
    Ok(ZenHeader { package, exports, imports: None, named_packages })
}

/// Where the parts of a package lie.
pub(crate) fn layout(bytes: &[u8]) -> Result<Layout> {
    let summary = summary(bytes)?;
    let mut cursor = Cursor::new(bytes, "package header");
    cursor.seek(summary.names_offset)?;
    let names = name_batch::read_interleaved(cursor.take(summary.names_size)?)?;
    let export_map = summary.export_map_offset..summary.export_bundles_offset;
    let mut exports =
        all_exports(&mut cursor, export_map, &names, &ExpansionLimit::for_size(bytes.len()))?;
    let header_bytes = (summary.graph_offset + summary.graph_size) as u64;
    // Each export has two bundle entries of 8 bytes, which end where the graph starts.
    cursor.seek(summary.graph_offset.saturating_sub(16 * exports.len()))?;
    place_in_bundle_order(&mut cursor, &mut exports, header_bytes)?;
    let has_unversioned_properties =
        summary.package_flags & super::summary::UNVERSIONED_PROPERTIES != 0;
    Layout {
        header_bytes,
        has_unversioned_properties,
        names,
        exports,
        bulk_start: 0,
        bulk_table: Vec::new(),
    }
    .checked()
}

fn packages_among(names: &NameTable, ids: &HashSet<u64>) -> Vec<String> {
    let all = (0..names.len()).map(|index| names.entry(index));
    all.filter(|name| name.starts_with('/') && ids.contains(&package_id(name)))
        .map(str::to_owned)
        .collect()
}
