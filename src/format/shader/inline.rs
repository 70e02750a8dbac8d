//! Finds the shader code that a material holds itself, in a game that uses no library.
//!
//! A map is its hash, a count, that many shader hashes, the count again, and the shaders. It is found
//! by the repeated count, and confirmed because its hash is the SHA-1 of the shaders' hashes.

use sha1::{Digest, Sha1};

use super::{HASH_WIDTHS, ShaderHash, padded_hash};
use crate::format::{Cursor, Result};

const HASH_BYTES: usize = HASH_WIDTHS[0];
/// The largest real maps have a few thousand.
const MAX_SHADERS: usize = 1 << 16;
/// From Unreal Engine 5.5 a shader starts with this length of its header.
const HEADER_BYTES: u64 = 12;

/// The hash and the stored size of each shader in these exports.
pub(crate) fn find(exports: &[u8]) -> Vec<(ShaderHash, u64)> {
    let (mut found, mut at) = (Vec::new(), HASH_BYTES);
    // Other data can repeat a count by chance, so the hashing that this may cause is limited.
    let mut hashing_limit = 16 * exports.len();
    while let Some(stated) = exports.get(at..).and_then(<[u8]>::first_chunk::<4>) {
        let count = u32::from_le_bytes(*stated) as usize;
        let (first, again) = (at + 4, at + 4 + count.min(MAX_SHADERS) * HASH_BYTES);
        if (1..=MAX_SHADERS).contains(&count)
            && exports.get(again..again + 4) == Some(stated)
            && may_be_a_hash(&exports[at - HASH_BYTES..at])
        {
            let Some(left) = hashing_limit.checked_sub(again - first) else { break };
            let (hashes, rest) = (&exports[first..again], &exports[again + 4..]);
            hashing_limit = left;
            if Sha1::digest(hashes)[..] == exports[at - HASH_BYTES..at]
                && let Some(sizes) = code_sizes(rest, count)
            {
                found.extend(hashes.chunks(HASH_BYTES).map(padded_hash).zip(sizes));
                at = again;
            }
        }
        at += 1;
    }
    found
}

/// Tables of small numbers repeat counts often, and unlike a hash they are full of zeros.
fn may_be_a_hash(bytes: &[u8]) -> bool {
    bytes.iter().filter(|&&byte| byte == 0).count() < 6
}

fn code_sizes(shaders: &[u8], count: usize) -> Option<Vec<u64>> {
    let all = |one: fn(&mut Cursor<'_>) -> Result<usize>| {
        let mut cursor = Cursor::new(shaders, "inline shaders");
        (0..count)
            .map(|_| one(&mut cursor).ok().map(|size| size as u64))
            .collect::<Option<Vec<_>>>()
    };
    if shaders.starts_with(&HEADER_BYTES.to_le_bytes()) {
        all(with_header).or_else(|| all(with_header_and_symbols))
    } else {
        all(without_header)
    }
}

/// Up to Unreal Engine 5.4.
fn without_header(cursor: &mut Cursor<'_>) -> Result<usize> {
    let (code, _decoded_size, _stage) = (cursor.list::<1>()?, cursor.i32()?, cursor.u8()?);
    Ok(code.len())
}

fn buffer<'a>(cursor: &mut Cursor<'a>) -> Result<&'a [u8]> {
    let length = cursor.size()?;
    cursor.take(length)
}

/// Unreal Engine 5.5.
fn with_header(cursor: &mut Cursor<'_>) -> Result<usize> {
    if buffer(cursor)?.len() as u64 != HEADER_BYTES {
        return Err(cursor.error("this is not the header of a shader"));
    }
    Ok(buffer(cursor)?.len())
}

/// From Unreal Engine 5.6.
fn with_header_and_symbols(cursor: &mut Cursor<'_>) -> Result<usize> {
    let (size, _symbols) = (with_header(cursor)?, buffer(cursor)?);
    Ok(size)
}
