//! Packs a section in pieces, so that all cores can work on it and any part can be read alone.
//!
//! Each piece is its length as a `u32`, its packed length as a `u32`, and a zlib stream.

use std::io::{self, Write};

use flate2::{Compression, Decompress, FlushDecompress, Status};
use rayon::prelude::*;

use super::encoding::{too_packed, unpack_limit};
use crate::FormatError;
use crate::format::ByteSource;

const MAX_PIECE_BYTES: usize = 256 << 10;
/// Level 3 takes a third longer, for a file that is a few percent smaller.
const LEVEL: u32 = 2;

fn pack_piece(piece: &[u8], level: Compression) -> io::Result<Vec<u8>> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), level);
    packer.write_all(piece)?;
    let packed = packer.finish()?;
    let [length, packed_length] = [piece.len(), packed.len()].map(|n| (n as u32).to_le_bytes());
    Ok([&length[..], &packed_length, &packed].concat())
}

/// Packs the parts of one section, and frees each when it is done. Where the section would pack
/// better than the reader allows, a piece is stored as it is.
pub(super) fn pack(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<Vec<u8>> {
    let (mut section, mut length) = (Vec::new(), 0);
    for part in parts {
        let pieces = Vec::from_iter(part.as_ref().chunks(MAX_PIECE_BYTES));
        // A few at a time, so that the packed bytes are not in memory twice.
        for batch in pieces.chunks(64) {
            let packed: io::Result<Vec<_>> =
                batch.par_iter().map(|piece| pack_piece(piece, Compression::new(LEVEL))).collect();
            for (piece, packed) in batch.iter().zip(packed?) {
                length += piece.len();
                if length < unpack_limit(&section) {
                    section.extend(packed)
                } else {
                    section.extend(pack_piece(piece, Compression::none())?)
                }
            }
        }
    }
    Ok(section)
}

/// A section that is unpacked as it is read.
pub(super) struct Pieces<'a> {
    /// Each with the offset at which it ends once it is unpacked.
    pieces: Vec<(usize, &'a [u8])>,
}

fn damaged() -> FormatError {
    FormatError::refused("the snapshot is damaged (a piece of it does not unpack)")
}

impl<'a> Pieces<'a> {
    pub fn new(section: &'a [u8]) -> Result<Self, FormatError> {
        let (mut rest, mut pieces, mut end) = (section, Vec::new(), 0);
        while !rest.is_empty() {
            let (lengths, after) = rest.split_first_chunk::<8>().ok_or_else(damaged)?;
            let lengths = u64::from_le_bytes(*lengths);
            let (length, packed_length) = (lengths as u32 as usize, (lengths >> 32) as usize);
            let piece = after.split_at_checked(packed_length);
            let (packed, after) =
                piece.filter(|_| (1..=MAX_PIECE_BYTES).contains(&length)).ok_or_else(damaged)?;
            (rest, end) = (after, end + length);
            if end >= unpack_limit(section) {
                return Err(too_packed());
            }
            pieces.push((end, packed));
        }
        Ok(Self { pieces })
    }
}

fn unpack_exactly(packed: &[u8], buffer: &mut [u8]) -> Result<(), FormatError> {
    let mut unpacker = Decompress::new(true);
    match unpacker.decompress(packed, buffer, FlushDecompress::Finish) {
        Ok(Status::StreamEnd) if unpacker.total_out() == buffer.len() as u64 => Ok(()),
        _ => Err(damaged()),
    }
}

impl ByteSource for Pieces<'_> {
    fn size(&self) -> usize {
        self.pieces.last().map_or(0, |&(end, _)| end)
    }

    fn fill(&self, mut offset: usize, mut buffer: &mut [u8]) -> Result<(), FormatError> {
        while !buffer.is_empty() {
            let at = self.pieces.partition_point(|&(end, _)| end <= offset);
            let start = at.checked_sub(1).map_or(0, |before| self.pieces[before].0);
            let (end, packed) = self.pieces[at];
            let (wanted, rest) = buffer.split_at_mut(buffer.len().min(end - offset));
            if wanted.len() == end - start {
                unpack_exactly(packed, wanted)?;
            } else {
                let mut whole = vec![0; end - start];
                unpack_exactly(packed, &mut whole)?;
                wanted.copy_from_slice(&whole[offset - start..][..wanted.len()]);
            }
            (offset, buffer) = (end, rest);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_of_a_section_reads_back() {
        let mut random = fastrand::Rng::with_seed(7);
        let parts = [0, 5, 2 * MAX_PIECE_BYTES + 9, 0, MAX_PIECE_BYTES, 1]
            .map(|length| Vec::from_iter((0..length).map(|_| random.u8(..4))));
        let (whole, packed) = (parts.concat(), pack(&parts).unwrap());
        let pieces = Pieces::new(&packed).unwrap();
        assert_eq!(pieces.copy(0..pieces.size()).unwrap(), whole);
        for _ in 0..40 {
            let start = random.usize(..=whole.len());
            let range = start..random.usize(start..=whole.len());
            assert_eq!(pieces.copy(range.clone()).unwrap(), whole[range]);
        }
    }

    #[test]
    fn a_section_out_of_proportion_is_refused_before_any_of_it_is_unpacked() {
        let bomb = pack([vec![0; MAX_PIECE_BYTES]]).unwrap().repeat(16_000);
        assert!(Pieces::new(&bomb).err().unwrap().to_string().contains("200 times"));
    }

    #[test]
    fn a_section_that_packs_too_well_is_still_one_that_the_reader_takes() {
        let zeros = vec![0; 40 << 20];
        let packed = pack([&zeros]).unwrap();
        assert!(packed.len() < zeros.len() / 50);
        assert!(Pieces::new(&packed).unwrap().copy(0..zeros.len()).unwrap() == zeros);
    }

    #[test]
    fn a_piece_of_another_length_than_it_states_is_refused() {
        for stated in [2, 4] {
            let mut packed = pack([b"abc"]).unwrap();
            packed[0] = stated;
            assert!(Pieces::new(&packed).unwrap().copy(0..2).is_err());
        }
    }
}
