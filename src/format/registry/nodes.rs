//! The dependency graph.

use memmap2::MmapMut;

use super::Version;
use super::reader::Reader;
use super::stream::Stream;
use crate::format::{Cursor, ExpansionLimit, Result, zeroed};
use crate::name::{Name, NameTable};

/// The flags of an edge, the same for every version. Those of repeated edges can be joined by `|`.
pub(crate) mod edge {
    /// A package edge that loads its target.
    pub const HARD: u8 = 1;
    /// A package edge that exists in the game, and not only in the editor.
    pub const GAME: u8 = 2;
    /// A package edge that is needed to cook its source.
    pub const BUILD: u8 = 4;
    /// One and the same reference is both hard and in the game.
    pub const HARD_IN_GAME: u8 = 8;
    /// The bits that number the reason for an implied package edge. No file has them.
    pub const IMPLIED_BY: u8 = 0x70;
    /// An implied edge where the file has none, not even an editor-only one.
    pub const NOT_STORED: u8 = 0x80;

    /// A manage edge to a package that the manager names itself.
    pub const DIRECT: u8 = 1;
    /// A manage edge that passes the manager's cook rule on.
    pub const COOK_RULE: u8 = 2;
}

/// The flags of a package edge that stands for references with these stored combinations.
const fn references(combinations: &[u8]) -> u8 {
    const BOTH: u8 = edge::HARD | edge::GAME;
    match combinations {
        [] => 0,
        [one, rest @ ..] => {
            *one | references(rest) | if *one & BOTH == BOTH { edge::HARD_IN_GAME } else { 0 }
        }
    }
}

/// Flags by stored code. Codes from 8 up stand for several references to one target.
const PACKAGE_CODES: &[u8] = &[
    references(&[0]),
    references(&[1]),
    references(&[2]),
    references(&[3]),
    references(&[4]),
    references(&[5]),
    references(&[6]),
    references(&[7]),
    references(&[1, 2]),
    references(&[1, 4]),
    references(&[1, 6]),
    references(&[2, 4]),
    references(&[2, 5]),
    references(&[3, 4]),
    references(&[3, 5]),
    references(&[3, 6]),
    references(&[5, 6]),
    references(&[1, 2, 4]),
    references(&[3, 5, 6]),
];
const DIRECT_AND_RULE: u8 = edge::DIRECT | edge::COOK_RULE;
/// Before edges said so, every manage edge passed the cook rule on.
const OLD_MANAGE_CODES: &[u8] = &[edge::COOK_RULE, DIRECT_AND_RULE];
const MANAGE_CODES: &[u8] = &[0, edge::DIRECT, edge::COOK_RULE, DIRECT_AND_RULE, DIRECT_AND_RULE];
pub(super) const PACKAGE_CODE_BITS: usize = 5;

pub(super) fn manage_code_bits(version: Version) -> usize {
    if version >= Version::COOK_RULE_EDGES { 3 } else { 1 }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EdgeKind {
    Package,
    SearchableName,
    Manage,
}

impl EdgeKind {
    /// Its bit in [`Node::kinds`].
    fn bit(self) -> u8 {
        match self {
            Self::Package => 1,
            Self::SearchableName => 2,
            Self::Manage => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct EdgeCounts {
    package: usize,
    searchable_name: usize,
    manage: usize,
}

impl EdgeCounts {
    fn of(&mut self, kind: EdgeKind) -> &mut usize {
        match kind {
            EdgeKind::Package => &mut self.package,
            EdgeKind::SearchableName => &mut self.searchable_name,
            EdgeKind::Manage => &mut self.manage,
        }
    }
}

/// What a node stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NodeKey {
    Package(Name),
    /// A primary asset id or a chunk.
    Id {
        asset_type: Name,
        name: Name,
    },
    /// A searchable name: its package, object and value.
    Searchable([Option<Name>; 3]),
}

const OTHER_KEY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// In [`Nodes::kept`].
    offset: u32,
    /// For errors.
    file_offset: u32,
    /// The entry of the name table that names it, if it is a package without a number, as most
    /// are. It spares two passes over the whole graph. Otherwise [`OTHER_KEY`].
    package_entry: u32,
    /// One bit for each [`EdgeKind`] of which it has edges.
    kinds: u8,
}

/// The nodes as they are stored, and where each lies.
#[derive(Debug)]
pub(crate) struct Nodes {
    kept: MmapMut,
    version: Version,
    name_count: usize,
    nodes: Vec<Node>,
    edge_counts: EdgeCounts,
}

#[derive(Clone, Copy)]
struct EdgeList<'a> {
    kind: EdgeKind,
    targets: &'a [[u8; 4]],
    /// Codes of `bits` each, packed. With no bits, every edge has code 0.
    packed: &'a [u8],
    bits: usize,
    flags_by_code: &'static [u8],
}

impl<'a> EdgeList<'a> {
    fn uniform(kind: EdgeKind, targets: &'a [[u8; 4]], flags: &'static [u8]) -> Self {
        Self { kind, targets, packed: &[], bits: 0, flags_by_code: flags }
    }

    #[inline]
    fn read(
        reader: &mut Reader<'a>,
        kind: EdgeKind,
        bits: usize,
        flags_by_code: &'static [u8],
    ) -> Result<Self> {
        let targets = reader.list()?;
        let packed = reader.take((bits * targets.len()).div_ceil(32) * 4)?;
        Ok(Self { kind, targets, packed, bits, flags_by_code })
    }

    #[inline]
    fn code(&self, position: usize) -> usize {
        let bit = position * self.bits;
        let byte = |at: usize| usize::from(self.packed.get(at).copied().unwrap_or(0));
        (byte(bit / 8) | byte(bit / 8 + 1) << 8) >> (bit % 8) & ((1 << self.bits) - 1)
    }
}

impl Nodes {
    /// Keeps each node but for its referencers, which are half of the graph. Real files get them
    /// wrong. The graph ends within `max_bytes`.
    pub(super) fn read(stream: &mut Stream<'_>, max_bytes: usize) -> Result<Self> {
        let count = stream.count(17)?;
        // Only the pages that are written take memory.
        let mut kept = zeroed(max_bytes).map_err(|error| stream.error(error.to_string()))?;
        let (mut nodes, mut edge_counts) = (Vec::with_capacity(count), EdgeCounts::default());
        let mut length = 0;
        stream.each(count, |reader, _| {
            let (start, mut counts, mut kinds) = (reader.clone(), edge_counts, 0);
            let package_entry = match read_key(reader)? {
                NodeKey::Package(Name { index, number: 0 }) => index,
                _ => OTHER_KEY,
            };
            let referencers = read_lists(reader, |list| {
                kinds |= if list.targets.is_empty() { 0 } else { list.kind.bit() };
                *counts.of(list.kind) += list.targets.len();
                Ok(())
            })?;
            let file_offset = u32::try_from(start.file_offset());
            let bytes = start.clone().take(reader.offset() - start.offset())?;
            reader.elements::<4>(referencers)?;
            let (Ok(file_offset), Some(room)) =
                (file_offset, kept.get_mut(length..length + bytes.len()))
            else {
                return Err(reader.error("the graph is too large"));
            };
            room.copy_from_slice(bytes);
            nodes.push(Node { offset: length as u32, file_offset, package_entry, kinds });
            (length, edge_counts) = (length + bytes.len(), counts);
            Ok(())
        })?;
        Ok(Self {
            kept,
            version: stream.version,
            name_count: stream.name_count,
            nodes,
            edge_counts,
        })
    }

    /// Charges the expanded names of all nodes against the limit.
    pub(super) fn check_expansion(
        &self,
        names: &NameTable,
        expansion_limit: &ExpansionLimit,
    ) -> Result<()> {
        let bytes_of = |node| -> Result<usize> {
            let parts = match self.key(node)? {
                NodeKey::Package(name) => [Some(name), None, None],
                NodeKey::Id { asset_type, name } => [Some(asset_type), Some(name), None],
                NodeKey::Searchable(parts) => parts,
            };
            Ok(parts.into_iter().flatten().map(|name| names.bytes_of(name)).sum())
        };
        expansion_limit.spend((0..self.len()).map(bytes_of).sum::<Result<_>>()?)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// How many edges of a kind are stored, repeats included.
    pub fn edge_count(&self, kind: EdgeKind) -> usize {
        let mut counts = self.edge_counts;
        *counts.of(kind)
    }

    pub fn has_edges(&self, node: usize, kind: EdgeKind) -> bool {
        self.nodes[node].kinds & kind.bit() != 0
    }

    #[inline]
    fn reader_at(&self, node: usize) -> Reader<'_> {
        let Node { offset, file_offset, .. } = self.nodes[node];
        let cursor =
            Cursor::at(&self.kept[offset as usize..], "dependency graph", file_offset.into());
        Reader::new(cursor, self.version, self.name_count)
    }

    #[inline]
    pub fn key(&self, node: usize) -> Result<NodeKey> {
        match self.nodes[node].package_entry {
            OTHER_KEY => read_key(&mut self.reader_at(node)),
            index => Ok(NodeKey::Package(Name { index, number: 0 })),
        }
    }

    /// Calls `visit` with the target node and the [`edge`] flags of each of a node's edges.
    #[inline]
    pub fn visit(
        &self,
        node: usize,
        kind: EdgeKind,
        mut visit: impl FnMut(usize, u8),
    ) -> Result<()> {
        if !self.has_edges(node, kind) {
            return Ok(());
        }
        let start = self.reader_at(node);
        let mut reader = start.clone();
        read_key(&mut reader)?;
        read_lists(&mut reader, |list| {
            if list.kind != kind {
                return Ok(());
            }
            for (position, target) in list.targets.iter().enumerate() {
                let (target, code) = (u32::from_le_bytes(*target) as usize, list.code(position));
                if target >= self.len() {
                    return Err(
                        start.error(format!("an edge leads to node {target} of {}", self.len()))
                    );
                }
                let flags = list.flags_by_code.get(code);
                visit(
                    target,
                    *flags.ok_or_else(|| {
                        start.error(format!("an edge has the unknown code {code}"))
                    })?,
                );
            }
            Ok(())
        })
        .map(drop)
    }
}

#[inline(always)]
fn read_key(reader: &mut Reader<'_>) -> Result<NodeKey> {
    let mask = reader.u8()?;
    if mask == 1 {
        return reader.name().map(NodeKey::Package);
    }
    if mask > 0b1111 {
        return Err(reader.error(format!("{mask:#x} is not a kind of node")));
    }
    let mut part = |bit: u8| (mask >> bit & 1 == 1).then(|| reader.name()).transpose();
    Ok(match (part(0)?, part(1)?, part(2)?, part(3)?) {
        (_, Some(asset_type), Some(name), _) => NodeKey::Id { asset_type, name },
        (package, _, object, value) => NodeKey::Searchable([package, object, value]),
    })
}

/// Passes over a node's lists, up to its referencers. Returns how many those are.
#[inline]
fn read_lists<'a>(
    reader: &mut Reader<'a>,
    mut visit: impl FnMut(EdgeList<'a>) -> Result<()>,
) -> Result<usize> {
    if reader.version >= Version::EDGE_FLAGS {
        let manage_bits = manage_code_bits(reader.version);
        let manage_codes = if manage_bits == 1 { OLD_MANAGE_CODES } else { MANAGE_CODES };
        visit(EdgeList::read(reader, EdgeKind::Package, PACKAGE_CODE_BITS, PACKAGE_CODES)?)?;
        visit(EdgeList::read(reader, EdgeKind::SearchableName, 0, &[0])?)?;
        visit(EdgeList::read(reader, EdgeKind::Manage, manage_bits, manage_codes)?)?;
        return reader.count(0);
    }
    const LISTS: [(EdgeKind, &[u8]); 5] = [
        (EdgeKind::Package, &[references(&[edge::HARD | edge::GAME])]),
        (EdgeKind::Package, &[edge::GAME]),
        (EdgeKind::SearchableName, &[0]),
        (EdgeKind::Manage, &[edge::COOK_RULE]),
        (EdgeKind::Manage, &[DIRECT_AND_RULE]),
    ];
    let lists = &LISTS[..if reader.version >= Version::DIRECT_MANAGE_EDGES { 5 } else { 4 }];
    let mut counts = [0; 5];
    for count in &mut counts[..lists.len()] {
        *count = reader.count(4)?;
    }
    let referencers = reader.count(0)?;
    for (&(kind, flags), count) in lists.iter().zip(counts) {
        visit(EdgeList::uniform(kind, reader.elements(count)?, flags))?;
    }
    Ok(referencers)
}
