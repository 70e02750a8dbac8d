//! `ShaderStableInfo-*.shk`, in which a cook says what each shader is for.

use super::{HASH_WIDTHS, ShaderHash, padded_hash};
use crate::FormatError;
use crate::format::{Cursor, Result, text};

pub(super) const MAGIC: &[u8; 8] = b"STBLSHDR";
pub(super) const VERSION: u32 = 1;
/// A count of path parts, nine names and two hashes.
const MIN_ROW_BYTES: usize = 12;

/// One use of a shader. The names are indices into [`StableKeys::names`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub package: u32,
    pub shader_type: u32,
    pub quality: u32,
    pub vertex_factory: u32,
    /// An index into [`StableKeys::hashes`].
    pub shader: u32,
}

#[derive(Debug, Default)]
pub(crate) struct StableKeys {
    pub names: Vec<String>,
    pub hashes: Vec<ShaderHash>,
    pub rows: Vec<Row>,
}

pub(crate) fn read(file: &[u8]) -> Result<StableKeys> {
    text::refuse_lfs_pointer(file)?;
    let mut cursor = Cursor::new(file, "stable keys");
    if cursor.array()? != *MAGIC || cursor.u32()? != VERSION {
        return Err(FormatError::refused("not a file of stable shader keys of version 1"));
    }
    let [usual, short] = HASH_WIDTHS;
    read_rows(cursor.clone(), usual).or_else(|error| read_rows(cursor, short).map_err(|_| error))
}

fn read_rows(mut cursor: Cursor<'_>, hash_width: usize) -> Result<StableKeys> {
    let row_count = cursor.size()?;
    let hash_count = cursor.count(hash_width)?;
    let hashes =
        cursor.take(hash_count * hash_width)?.chunks(hash_width).map(padded_hash).collect();
    if row_count > cursor.remaining() / MIN_ROW_BYTES {
        return Err(cursor.error(format!("{row_count} rows do not fit into the file")));
    }
    let mut keys = StableKeys { hashes, ..StableKeys::default() };
    for _ in 0..row_count {
        // The path is the class, the package and the object.
        let parts = cursor.u8()?;
        let mut name = || read_name(&mut cursor, &mut keys.names);
        let path = (0..parts).map(|_| name()).collect::<Result<Vec<_>>>()?;
        let (shader_type, _shader_class, _domain, _feature_level) =
            (name()?, name()?, name()?, name()?);
        let (quality, _stage, _platform, vertex_factory, _permutation) =
            (name()?, name()?, name()?, name()?, name()?);
        let (_pipeline, shader) = (read_index(&mut cursor)?, read_index(&mut cursor)?);
        if shader as usize >= hash_count {
            return Err(cursor.error("a row names a hash that is not there"));
        }
        keys.rows.extend(path.get(1).map(|&package| Row {
            package,
            shader_type,
            quality,
            vertex_factory,
            shader,
        }));
    }
    if cursor.remaining() > 0 { Err(cursor.error("bytes follow the last row")) } else { Ok(keys) }
}

/// Seven bits in each byte, the lowest first. The top bit says that another byte follows.
fn read_index(cursor: &mut Cursor<'_>) -> Result<u32> {
    let mut index = 0;
    for shift in (0..u32::BITS).step_by(7) {
        let byte = cursor.u8()?;
        index |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Ok(index);
        }
    }
    Err(cursor.error("an index is too long"))
}

/// A name is its number among the earlier ones, from 1, or else 0 and its text.
fn read_name(cursor: &mut Cursor<'_>, names: &mut Vec<String>) -> Result<u32> {
    match read_index(cursor)? {
        0 => {
            names.push(cursor.string()?.decode().into_owned());
            Ok(names.len() as u32 - 1)
        }
        number if number as usize <= names.len() => Ok(number - 1),
        _ => Err(cursor.error("a row has a name that is not there")),
    }
}
