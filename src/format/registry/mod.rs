//! `AssetRegistry.bin` and `DevelopmentAssetRegistry.bin`, versions 4 to 24.

mod assets;
mod nodes;
mod reader;
mod records;
mod tags;
#[cfg(test)]
pub(crate) mod tests;
mod version;
pub(crate) mod write;

use bytes::Bytes;

pub(crate) use assets::{AssetRow, Assets, BundleRow};
pub(crate) use nodes::{EdgeKind, NodeKey, Nodes, edge};
use reader::Reader;
pub(crate) use records::Record;
pub(crate) use tags::{TagRange, TagStore};
pub(crate) use version::Version;

use super::name_batch::Batch;
use super::{Cursor, ExpansionLimit, Result};
use crate::name::NameTable;

/// A registry file as it is stored. Edge lists are left in the file until they are visited.
pub(crate) struct RegistryFile<'a> {
    pub version: Version,
    pub names: NameTable,
    pub tags: TagStore,
    pub assets: Assets,
    pub nodes: Nodes<'a>,
    pub records: Vec<Record>,
    /// Bytes after the last section that no known layout explains.
    pub trailing_bytes: usize,
}

/// Reads a whole registry. The tag store keeps slices of `file`.
pub(crate) fn read(file: &Bytes) -> Result<RegistryFile<'_>> {
    let version = Version::identify(file)?;
    let mut cursor = Cursor::new(file, "header");
    let _magic_and_version = cursor.take(version::MAGIC.len() + 4)?;
    let filtered = (version >= Version::FILTERED_FLAG).then(|| cursor.bool()).transpose()?;

    let mut end = file.len();
    let (names, (tags, assets, reader)) = if version >= Version::TAG_STORE {
        let batch = Batch::locate(&mut cursor)?;
        let mut reader = Reader::new(cursor, version, batch.len());
        let (names, tables) = rayon::join(
            || batch.decode(),
            || {
                let tags = TagStore::read(&mut reader, file)?;
                let assets = read_assets(&mut reader, &tags, filtered)?;
                Ok((tags, assets, reader))
            },
        );
        (names, tables?)
    } else {
        end = cursor.size()?;
        let names = read_name_table(cursor.clone(), end)?;
        let mut reader = Reader::new(cursor, version, names.len());
        let (tags, assets) = tags::collect_inline(|inline| {
            assets::read(&mut reader, assets::Tags::Inline(inline), false)
        })?;
        (names, (tags, assets, reader))
    };

    let (rest, expansion_limit) = rayon::join(
        || read_graph_and_records(reader),
        || {
            let expansion_limit = ExpansionLimit::for_size(file.len());
            assets.check_expansion(&names, &tags, &expansion_limit).map(|()| expansion_limit)
        },
    );
    let (nodes, records, read_up_to) = rest?;
    nodes.check_expansion(&names, &expansion_limit?)?;
    let trailing_bytes = end.saturating_sub(read_up_to);
    Ok(RegistryFile { version, names, tags, assets, nodes, records, trailing_bytes })
}

fn read_assets(reader: &mut Reader<'_>, tags: &TagStore, filtered: Option<bool>) -> Result<Assets> {
    let may_have_outer = reader.version >= Version::NO_OBJECT_PATH;
    let start = reader.clone();
    let first =
        assets::read(reader, assets::Tags::Stored(tags), may_have_outer && filtered != Some(true));
    if first.is_err() && may_have_outer && filtered.is_none() {
        // One version drops the outer path from runtime files without a flag that says so.
        *reader = start;
        return assets::read(reader, assets::Tags::Stored(tags), false).or(first);
    }
    first
}

/// Also returns the offset at which the records end.
fn read_graph_and_records(mut reader: Reader<'_>) -> Result<(Nodes<'_>, Vec<Record>, usize)> {
    reader.section = "dependency graph";
    if reader.version < Version::EDGE_FLAGS {
        let nodes = Nodes::read(&mut reader)?;
        let records = records::read(&mut reader)?;
        return Ok((nodes, records, reader.offset()));
    }
    // The graph states its size, so the records behind it can be read at the same time.
    let size = reader.size()?;
    let mut behind = reader.clone();
    behind.take(size)?;
    let graph_end = behind.offset();
    let (nodes, records) = rayon::join(|| Nodes::read(&mut reader), || records::read(&mut behind));
    let nodes = nodes?;
    if reader.offset() != graph_end {
        return Err(reader.error(format!("the graph should end at offset {graph_end}")));
    }
    Ok((nodes, records?, behind.offset()))
}

/// Older files list their names at the end.
fn read_name_table(mut cursor: Cursor<'_>, offset: usize) -> Result<NameTable> {
    cursor.section = "name table";
    cursor.seek(offset)?;
    let mut names = NameTable::default();
    for _ in 0..cursor.count(8)? {
        names.push(&cursor.string()?.decode());
        let _hash = cursor.u32()?;
    }
    Ok(names)
}
