//! `AssetRegistry.bin` and `DevelopmentAssetRegistry.bin`, versions 4 to 24.

mod assets;
mod nodes;
mod reader;
mod records;
mod stream;
mod tags;
#[cfg(test)]
pub(crate) mod tests;
mod version;
pub(crate) mod write;

use std::ops::Range;

use bytes::Bytes;

pub(crate) use assets::{AssetRow, Assets, BundleRow};
pub(crate) use nodes::{EdgeKind, NodeKey, Nodes, edge};
pub(crate) use records::Record;
use stream::Stream;
pub(crate) use tags::{TagRange, TagStore};
pub(crate) use version::Version;

use super::{ByteSource, ExpansionLimit, Result, name_batch};
use crate::name::NameTable;

/// A registry file as it is stored. Edge lists stay encoded until they are visited.
pub(crate) struct RegistryFile {
    pub version: Version,
    pub names: NameTable,
    pub tags: TagStore,
    pub assets: Assets,
    pub nodes: Nodes,
    pub records: Vec<Record>,
    /// Bytes after the last section that no known layout explains.
    pub trailing_bytes: usize,
}

/// Reads a whole registry. The tag store and the nodes keep [parts](ByteSource::part) of `file`.
pub(crate) fn read(file: &dyn ByteSource) -> Result<RegistryFile> {
    let (mut stream, filtered) = read_header(file)?;
    let (version, mut end) = (stream.version, file.size());
    let (names, tags, assets, rest) = if version >= Version::TAG_STORE {
        let (headers, text) = locate_names(&mut stream)?;
        let (tags, places) = TagStore::read(&mut stream)?;
        let (bulk, tables) = rayon::join(
            || {
                Ok((
                    name_batch::decode_owned(headers.as_chunks().0, file.copy(text)?),
                    places.read(file)?,
                ))
            },
            || Ok((read_assets(&mut stream, &tags, filtered)?, read_graph_and_records(stream))),
        );
        let (names, bulk) = bulk?;
        let tags = tags.with_bulk(bulk, places, names.len())?;
        let (assets, rest) = tables?;
        (names, tags, assets, rest)
    } else {
        end = stream.one(|reader| reader.size())?;
        let names = read_name_table(stream.clone(), end)?;
        stream.name_count = names.len();
        let (tags, assets) = tags::collect_inline(|inline| {
            assets::read(&mut stream, assets::Tags::Inline(inline), false)
        })?;
        (names, tags, assets, read_graph_and_records(stream))
    };

    let ((nodes, records, read_up_to), limit) = (rest?, ExpansionLimit::for_size(file.size()));
    let (of_assets, of_nodes) = rayon::join(
        || assets.check_expansion(&names, &tags, &limit),
        || nodes.check_expansion(&names, &limit),
    );
    of_assets.and(of_nodes)?;
    let trailing_bytes = end.saturating_sub(read_up_to);
    Ok(RegistryFile { version, names, tags, assets, nodes, records, trailing_bytes })
}

/// Passes over a registry and keeps little, to learn that it is not cut short or half written.
#[cfg(feature = "gui")]
pub(crate) fn expect_whole(file: &dyn ByteSource) -> Result<()> {
    let (mut stream, filtered) = read_header(file)?;
    if stream.version < Version::TAG_STORE {
        return read(file).map(drop);
    }
    locate_names(&mut stream)?;
    let (tags, _) = TagStore::read(&mut stream)?;
    read_assets(&mut stream, &tags, filtered)?;
    stream.section = "dependency graph";
    let graph_bytes = stream.one(|reader| reader.size())?;
    stream.skip(graph_bytes)?;
    records::read(&mut stream).map(drop)
}

/// Also returns whether editor-only data was left out, if the version says that.
fn read_header(file: &dyn ByteSource) -> Result<(Stream<'_>, Option<bool>)> {
    let version = Version::identify(&file.copy(0..file.size().min(Version::HEADER_BYTES))?)?;
    let mut stream = Stream::new(file, version);
    let _magic_and_version = stream.skip(version::MAGIC.len() + 4)?;
    let filtered = (version >= Version::FILTERED_FLAG).then(|| stream.one(|reader| reader.bool()));
    Ok((stream, filtered.transpose()?))
}

/// The headers of the name batch, and where its text is.
fn locate_names(stream: &mut Stream<'_>) -> Result<(Bytes, Range<usize>)> {
    stream.section = "name table";
    stream.name_count = stream.count(10)?;
    if stream.name_count == 0 {
        return Ok(Default::default());
    }
    let text_bytes = stream.u32()? as usize;
    let _hash_algorithm = stream.skip(8)?;
    let _hashes = stream.skip(8 * stream.name_count)?;
    let headers = stream.take(2 * stream.name_count)?;
    name_batch::expect_length(headers.as_chunks().0, text_bytes)
        .map_err(|cause| stream.error(cause))?;
    Ok((headers, stream.skip(text_bytes)?))
}

fn read_assets(stream: &mut Stream<'_>, tags: &TagStore, filtered: Option<bool>) -> Result<Assets> {
    let (may_have_outer, start) = (stream.version >= Version::NO_OBJECT_PATH, stream.offset());
    let first =
        assets::read(stream, assets::Tags::Stored(tags), may_have_outer && filtered != Some(true));
    if first.is_err() && may_have_outer && filtered.is_none() {
        // One version drops the outer path from runtime files without a flag that says so.
        stream.seek(start)?;
        return assets::read(stream, assets::Tags::Stored(tags), false).or(first);
    }
    first
}

/// Also returns the offset at which the records end.
fn read_graph_and_records(mut stream: Stream<'_>) -> Result<(Nodes, Vec<Record>, usize)> {
    stream.section = "dependency graph";
    if stream.version < Version::EDGE_FLAGS {
        let rest = stream.remaining();
        let nodes = Nodes::read(&mut stream, rest)?;
        let records = records::read(&mut stream)?;
        return Ok((nodes, records, stream.offset()));
    }
    // The graph states its size, so the records behind it can be read at the same time.
    let size = stream.one(|reader| reader.size())?;
    let mut behind = stream.clone();
    let graph_end = behind.skip(size)?.end;
    let (nodes, records) =
        rayon::join(|| Nodes::read(&mut stream, size), || records::read(&mut behind));
    let nodes = nodes?;
    if stream.offset() != graph_end {
        return Err(stream.error(format!("the graph should end at offset {graph_end}")));
    }
    Ok((nodes, records?, behind.offset()))
}

/// Older files list their names at the end.
fn read_name_table(mut stream: Stream<'_>, offset: usize) -> Result<NameTable> {
    stream.section = "name table";
    stream.seek(offset)?;
    let (mut names, count) = (NameTable::default(), stream.count(8)?);
    stream.each(count, |reader, _| {
        let (name, _hash) = (reader.string()?, reader.u32()?);
        names.push(&name.decode());
        Ok(())
    })?;
    Ok(names)
}
