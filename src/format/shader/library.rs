//! The tables of a shader library: a `.ushaderbytecode`, a `.metalmap` or an IoStore chunk.
//! The code that follows them is never read.

use std::ops::Range;

use super::{HASH_WIDTHS, ShaderHash, padded_hash};
use crate::FormatError;
use crate::format::iostore::ChunkId;
use crate::format::{Cursor, Result, text};

const SECTION: &str = "shader tables";
/// For the tables as stored and as decoded together. Those of a million shaders take about 100 MB.
const MAX_TABLE_BYTES: u64 = 1 << 30;
/// Maps may share their indices, but all of them together must stay in proportion to the file.
const MAX_USES_OF_AN_INDEX: usize = 64;
/// An offset `u64`, a stored size `u32`, a size `u32` and a stage `u8`.
const SHADER_ENTRY_BYTES: usize = 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// Up to Unreal Engine 4.24. It has no maps.
    Version1,
    Version2,
    /// A header of its own, and then the tables of version 2.
    Metal,
    /// Its shaders are in groups, each of which is a chunk of its own.
    IoStore,
}

/// One way to read a file, under which its tables would fit into it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    kind: Kind,
    hash_width: usize,
    first_table: u64,
    /// Where the tables end and the code starts.
    pub table_bytes: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shader {
    pub stage: u8,
    /// Its stored size. In IoStore, its part of the group's, in proportion to its decoded size.
    pub bytes: u32,
    /// In IoStore, its group.
    pub group: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Library {
    pub hash_width: usize,
    pub map_hashes: Vec<ShaderHash>,
    pub shader_hashes: Vec<ShaderHash>,
    pub shaders: Vec<Shader>,
    /// Each with its stored size. It is `None` for a library that holds its own code.
    pub groups: Option<Vec<(ChunkId, u32)>>,
    maps: Vec<Range<u32>>,
    indices: Vec<u32>,
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

impl Kind {
    /// The pairs of tables that list the same things.
    fn twin_tables(self) -> &'static [[usize; 2]] {
        match self {
            Self::Version1 => &[],
            Self::Version2 | Self::Metal => &[[0, 2], [1, 3]],
            Self::IoStore => &[[0, 3], [1, 4], [2, 5]],
        }
    }

    /// The length of an element of each table.
    fn tables(self, hash: usize) -> Vec<usize> {
        match self {
            Self::Version1 => vec![hash + SHADER_ENTRY_BYTES],
            Self::Version2 | Self::Metal => vec![hash, hash, 16, SHADER_ENTRY_BYTES, 16, 4],
            Self::IoStore => vec![hash, hash, 12, 8, 8, 16, 4],
        }
    }
}

impl Layout {
    /// The layouts that fit a file of `size` bytes which begins with `start`, the likeliest first.
    /// `count_at` reads a `u32` of it.
    pub fn candidates(
        start: &[u8],
        size: u64,
        is_metal: bool,
        count_at: &dyn Fn(u64) -> Option<u32>,
    ) -> Result<Vec<Self>> {
        text::refuse_lfs_pointer(start)?;
        let mut cursor = Cursor::new(start, "header");
        let kinds: &[Kind] = if is_metal {
            let (_format, _metallibs, _shaders_per_metallib) =
                (cursor.string()?, cursor.u32()?, cursor.u32()?);
            &[Kind::Metal]
        } else {
            match cursor.u32()? {
                1 => &[Kind::IoStore, Kind::Version1],
                2 => &[Kind::Version2],
                version => {
                    return Err(FormatError::refused(format!(
                        "shader library version {version} is not among those that this cookscope reads (1 and 2)"
                    )));
                }
            }
        };
        let first_table = cursor.offset() as u64;
        let fitting = |(kind, hash_width): (Kind, usize)| {
            let (mut end, mut decoded, mut counts) = (first_table, 0, Vec::new());
            for element in kind.tables(hash_width) {
                let count = u64::from(count_at(end)?);
                end = Some(end + 4 + count * element as u64).filter(|&end| end <= size)?;
                decoded += count
                    * if element == hash_width { size_of::<ShaderHash>() } else { element } as u64;
                counts.push(count);
            }
            let agrees = kind.twin_tables().iter().all(|&[a, b]| counts[a] == counts[b]);
            let code_length_bytes = if kind == Kind::Metal { 4 } else { 0 };
            let table_bytes = end + code_length_bytes;
            let fits =
                if kind == Kind::IoStore { table_bytes == size } else { table_bytes <= size };
            (fits && agrees && table_bytes + decoded <= MAX_TABLE_BYTES).then_some(Self {
                kind,
                hash_width,
                first_table,
                table_bytes,
            })
        };
        let all = kinds.iter().flat_map(|&kind| HASH_WIDTHS.map(|width| (kind, width)));
        let layouts: Vec<Self> = all.filter_map(fitting).collect();
        if layouts.is_empty() {
            let cause = format!(
                "they do not fit into the file, or pass the limit of {MAX_TABLE_BYTES} bytes"
            );
            return Err(FormatError::damaged(SECTION, first_table, cause));
        }
        Ok(layouts)
    }

    /// Reads the first [`Self::table_bytes`] of a file of `size` bytes.
    pub fn read(self, tables: &[u8], size: u64) -> Result<Library> {
        let mut cursor = Cursor::new(tables, SECTION);
        cursor.seek(self.first_table as usize)?;
        let mut lists = Vec::new();
        for element in self.kind.tables(self.hash_width) {
            let count = cursor.count(element)?;
            lists.push(cursor.take(count * element)?.chunks_exact(element));
        }
        let hashes = |table: usize| {
            lists[table].clone().map(|entry| padded_hash(&entry[..self.hash_width])).collect()
        };
        let ranges = |table: usize| {
            lists[table]
                .clone()
                .map(|map| word(map, 0)..word(map, 0).saturating_add(word(map, 4)))
                .collect()
        };
        let indices = |table: usize| lists[table].clone().map(|index| word(index, 0)).collect();
        let shader = |entry: &[u8]| Shader { stage: entry[16], bytes: word(entry, 8), group: 0 };
        let library = match self.kind {
            Kind::Version1 => Library {
                shader_hashes: hashes(0),
                shaders: lists[0].clone().map(|entry| shader(&entry[self.hash_width..])).collect(),
                ..Library::default()
            },
            Kind::Version2 | Kind::Metal => Library {
                map_hashes: hashes(0),
                shader_hashes: hashes(1),
                maps: ranges(2),
                shaders: lists[3].clone().map(shader).collect(),
                indices: indices(5),
                ..Library::default()
            },
            Kind::IoStore => {
                let sizes: Vec<_> =
                    lists[5].clone().map(|group| (word(group, 8), word(group, 12))).collect();
                let ids = lists[2].clone().map(|id| ChunkId(std::array::from_fn(|at| id[at])));
                let entries = lists[4]
                    .clone()
                    .map(|entry| u64::from(word(entry, 0)) | u64::from(word(entry, 4)) << 32);
                let shaders = grouped_shaders(entries, &sizes).filter(|_| ids.len() == sizes.len());
                Library {
                    map_hashes: hashes(0),
                    shader_hashes: hashes(1),
                    maps: ranges(3),
                    shaders: shaders
                        .ok_or_else(|| cursor.error("a shader lies outside its group"))?,
                    groups: Some(ids.zip(&sizes).map(|(id, &(_, stored))| (id, stored)).collect()),
                    indices: indices(6),
                    ..Library::default()
                }
            }
        };
        library
            .check(size.saturating_sub(self.table_bytes))
            .map_err(|cause| cursor.error(cause))?;
        Ok(Library { hash_width: self.hash_width, ..library })
    }
}

/// An entry has the stage in bits 0-3, the group in 4-33 and the offset in the decoded group in 34-63.
/// `groups` has the decoded and the stored size of each.
fn grouped_shaders(
    entries: impl Iterator<Item = u64>,
    groups: &[(u32, u32)],
) -> Option<Vec<Shader>> {
    let (mut shaders, mut places) = (Vec::new(), Vec::new());
    for (number, entry) in (0_u32..).zip(entries) {
        let (group, offset) = ((entry >> 4) as u32 & 0x3FFF_FFFF, (entry >> 34) as u32);
        groups.get(group as usize).filter(|(size, _)| offset <= *size)?;
        shaders.push(Shader { stage: entry as u8 & 0xF, bytes: 0, group });
        places.push((group, offset, number));
    }
    places.sort_unstable();
    for members in places.chunk_by(|a, b| a.0 == b.0) {
        let (size, stored) = groups[members[0].0 as usize];
        let scaled = |&(_, offset, _): &(u32, u32, u32)| {
            (u64::from(offset) * u64::from(stored) / u64::from(size.max(1))) as u32
        };
        let mut start = 0;
        for (member, end) in members.iter().zip(members[1..].iter().map(scaled).chain([stored])) {
            shaders[member.2 as usize].bytes = end - std::mem::replace(&mut start, end);
        }
    }
    Some(shaders)
}

impl Library {
    /// Checks every index that the other methods rely on. `rest` is the length of what follows the tables.
    fn check(&self, rest: u64) -> std::result::Result<(), &'static str> {
        let uses: usize = self.maps.iter().map(|map| map.len()).sum();
        if self.maps.len() != self.map_hashes.len()
            || self.shaders.len() != self.shader_hashes.len()
        {
            Err("their lengths differ")
        } else if self.maps.iter().any(|map| map.end as usize > self.indices.len())
            || self.indices.iter().any(|&index| index as usize >= self.shaders.len())
            || uses > MAX_USES_OF_AN_INDEX * self.indices.len()
        {
            Err("a shader map lists shaders that are not there")
        } else if self.groups.is_none() && self.code_bytes() != rest {
            Err("the shaders' sizes do not add up to the rest of the file")
        } else {
            Ok(())
        }
    }

    /// The numbers of a map's shaders.
    pub fn shaders_of(&self, map: usize) -> &[u32] {
        &self.indices[self.maps[map].start as usize..self.maps[map].end as usize]
    }

    /// The stored size of all its shaders, or of all its groups.
    pub fn code_bytes(&self) -> u64 {
        match &self.groups {
            Some(groups) => groups.iter().map(|&(_, bytes)| u64::from(bytes)).sum(),
            None => self.shaders.iter().map(|shader| u64::from(shader.bytes)).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_count_in_a_huge_library_is_refused_before_its_tables_are_read() {
        let fits = |counts: [u32; 6]| {
            let tables = Kind::Version2.tables(HASH_WIDTHS[0]);
            let (mut at, mut places) = (4, Vec::new());
            for (count, element) in counts.into_iter().zip(tables) {
                places.push((at, count));
                at += 4 + u64::from(count) * element as u64;
            }
            let count_at = |at| places.iter().find(|place| place.0 == at).map(|place| place.1);
            Layout::candidates(&2_u32.to_le_bytes(), 8 << 30, false, &count_at).is_ok()
        };
        assert!(fits([10, 1_000_000, 10, 1_000_000, 0, 2_000_000]));
        assert!(!fits([10, 9_000_000, 10, 1_000_000, 0, 2_000_000]));
        assert!(!fits([10, 1_000_000, 10, 1_000_000, 0, 200_000_000]));
    }
}
