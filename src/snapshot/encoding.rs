//! Turns a snapshot's structs into bytes and back, and limits their growth. This is the only use of bincode.

use std::io::Read;

use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::FormatError;

/// For the file, and for each section once that is unpacked.
pub(super) const MAX_BYTES: usize = u32::MAX as usize;
/// How many times its packed size a section may have. Real ones have less than 30.
const MAX_GROWTH: usize = 200;
/// How far the start of a section may run ahead of that. It has 8 zeros for each name.
const HEAD_START: u64 = 96 << 20;
/// How much is unpacked between two looks at the growth.
const STEP: usize = 1 << 20;

pub(super) fn encode(value: &impl Serialize) -> std::io::Result<Vec<u8>> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).map_err(std::io::Error::other)
}

/// Also returns what follows the value.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), FormatError> {
    fn within<T: DeserializeOwned, const LIMIT: usize>(
        bytes: &[u8],
    ) -> Result<(T, usize), DecodeError> {
        bincode::serde::decode_from_slice(bytes, bincode::config::standard().with_limit::<LIMIT>())
    }
    // A stated length is allocated before it is read, so the limit, which has to be a constant, follows
    // the size. It counts a number as 8 bytes where the file may have 1.
    let decoded = match bytes.len() {
        ..=0xF_FFFF => within::<T, { 1 << 23 }>(bytes),
        0x10_0000..=0xFF_FFFF => within::<T, { 1 << 27 }>(bytes),
        _ => within::<T, MAX_BYTES>(bytes),
    };
    let (value, length) = decoded
        .map_err(|error| FormatError::refused(format!("the snapshot is damaged ({error})")))?;
    Ok((value, &bytes[length..]))
}

pub(super) fn unpack_limit(packed: &[u8]) -> usize {
    packed.len().saturating_mul(MAX_GROWTH).clamp(16 << 20, MAX_BYTES)
}

/// Lets a file that would pass the limit be refused long before it has.
fn is_on_course(packed: u64, unpacked: u64) -> bool {
    unpacked <= HEAD_START + packed * MAX_GROWTH as u64
}

pub(super) fn too_packed() -> FormatError {
    FormatError::refused(format!(
        "it unpacks to more than the limit of {MAX_GROWTH} times its size"
    ))
}

/// Unpacks the one zlib stream of a file of version 1, or of a section of version 2.
pub(super) fn unpack(packed: &[u8]) -> Result<Vec<u8>, FormatError> {
    let (mut unpacker, mut body) = (flate2::bufread::ZlibDecoder::new(packed), Vec::new());
    while body.len() < unpack_limit(packed)
        && is_on_course(unpacker.total_in(), unpacker.total_out())
    {
        match unpacker.by_ref().take(STEP as u64).read_to_end(&mut body) {
            Ok(..STEP) if body.len() < unpack_limit(packed) => return Ok(body),
            Ok(_) => {}
            Err(error) => {
                return Err(FormatError::refused(format!("the snapshot is damaged ({error})")));
            }
        }
    }
    Err(too_packed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_that_unpacks_out_of_proportion_is_refused_long_before_its_end() {
        // Pieces that end in a full flush can be repeated, which makes 4 GB of zeros quickly.
        let (mut packer, mut piece) =
            (flate2::Compress::new(flate2::Compression::best(), false), Vec::with_capacity(STEP));
        packer.compress_vec(&vec![0; STEP], &mut piece, flate2::FlushCompress::Full).unwrap();
        let bomb = [&[0x78, 0x9C], &piece.repeat(4000)[..]].concat();
        let peak = allocation_counter::measure(|| {
            assert!(unpack(&bomb).unwrap_err().to_string().contains("200 times"))
        })
        .bytes_max;
        assert!(peak < 256 << 20, "{peak} bytes");
    }
}
