//! The chunks of tiles that a virtual texture has in place of mips.

use super::texture::Form;
use super::{ExportBytes, Payload};
use crate::format::{Cursor, Result};

/// The engine's own limit.
const MAX_LAYERS: usize = 8;

/// Reads all that follows a texture's flag that it is virtual.
pub(super) fn chunks(
    export: &ExportBytes<'_>,
    cursor: &mut Cursor<'_>,
    form: Form,
) -> Result<Vec<Payload>> {
    let is_ue5 = form == Form::Ue5;
    let (_is_cooked, layers) = (cursor.bool()?, cursor.count(4)?);
    if !(1..=MAX_LAYERS).contains(&layers) {
        return Err(cursor.error(format!("it has {layers} layers")));
    }
    let _blocks_tile_size_and_border = cursor.take(16)?;
    if is_ue5 {
        let _tile_offset_per_layer = cursor.list::<4>()?;
    }
    let _mips_width_and_height = cursor.take(12)?;
    if is_ue5 {
        let (_chunk_per_mip, _offset_per_mip) = (cursor.list::<4>()?, cursor.list::<4>()?);
        for _ in 0..cursor.count(20)? {
            let _sides_and_last_address = cursor.take(12)?;
            let (_addresses, _offsets) = (cursor.list::<4>()?, cursor.list::<4>()?);
        }
    }
    let (_tile_per_chunk, _tile_per_mip, _tile_offsets) =
        (cursor.list::<4>()?, cursor.list::<4>()?, cursor.list::<4>()?);
    for _ in 0..layers {
        let _format = cursor.string()?;
    }
    let _fallback_colours = cursor.take(if is_ue5 { 16 * layers } else { 0 })?;

    // A layer's codec and its offset take 5 bytes, and before 4.27 they took 3.
    let mut attempt = cursor.clone();
    let read = chunk_list(export, &mut attempt, is_ue5, 5 * layers);
    if read.is_err() && !is_ue5 {
        return chunk_list(export, cursor, is_ue5, 3 * layers);
    }
    *cursor = attempt;
    read
}

fn chunk_list(
    export: &ExportBytes<'_>,
    cursor: &mut Cursor<'_>,
    has_hashes: bool,
    codec_bytes: usize,
) -> Result<Vec<Payload>> {
    let count = cursor.count(12)?;
    let read = |_| {
        let _hash = cursor.take(if has_hashes { 20 } else { 0 })?;
        let (bytes, _codec_header_bytes) = (cursor.u32()?, cursor.u32()?);
        let _codecs = cursor.take(codec_bytes)?;
        let payload = export.payload(cursor)?;
        if payload.bytes != u64::from(bytes) {
            return Err(cursor.error("a chunk has two sizes"));
        }
        Ok(payload)
    };
    (0..count).map(read).collect()
}
