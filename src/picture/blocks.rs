//! One block of each compressed format, through the crate that decodes it.

use super::Rgba;
use super::pixels::{grey, normal, tone_mapped_half};

/// 4x4 pixels, row by row.
pub(super) type Block = [Rgba; 16];

fn through_bcdec(bytes: &[u8], decode: fn(&[u8], &mut [u8], usize)) -> Block {
    let mut block = Block::default();
    decode(bytes, block.as_flattened_mut(), 4 * size_of::<Rgba>());
    block
}

pub(super) fn bc1(bytes: &[u8]) -> Block {
    through_bcdec(bytes, bcdec_rs::bc1)
}

pub(super) fn bc2(bytes: &[u8]) -> Block {
    through_bcdec(bytes, bcdec_rs::bc2)
}

pub(super) fn bc3(bytes: &[u8]) -> Block {
    through_bcdec(bytes, bcdec_rs::bc3)
}

pub(super) fn bc7(bytes: &[u8]) -> Block {
    through_bcdec(bytes, bcdec_rs::bc7)
}

fn bc4_channel(bytes: &[u8]) -> [u8; 16] {
    let mut values = [0; 16];
    bcdec_rs::bc4(bytes, &mut values, 4, false);
    values
}

pub(super) fn bc4(bytes: &[u8]) -> Block {
    bc4_channel(bytes).map(grey)
}

/// The engine uses two-channel formats for normal maps.
fn normals(bytes: &[u8], channel: fn(&[u8]) -> [u8; 16]) -> Block {
    let (x, y) = (channel(&bytes[..8]), channel(&bytes[8..]));
    std::array::from_fn(|at| normal(x[at], y[at]))
}

pub(super) fn bc5(bytes: &[u8]) -> Block {
    normals(bytes, bc4_channel)
}

/// The engine writes the unsigned kind.
pub(super) fn bc6h(bytes: &[u8]) -> Block {
    let mut halves = [[0; 3]; 16];
    bcdec_rs::bc6h_half(bytes, halves.as_flattened_mut(), 4 * 3, false);
    halves.map(|pixel| {
        let [red, green, blue] = pixel.map(tone_mapped_half);
        [red, green, blue, u8::MAX]
    })
}

/// `texture2ddecoder` packs a pixel into a number.
fn unpacked(pixel: u32) -> Rgba {
    let [blue, green, red, alpha] = pixel.to_le_bytes();
    [red, green, blue, alpha]
}

fn through_texture2ddecoder(bytes: &[u8], decode: fn(&[u8], &mut [u32])) -> Block {
    let mut block = [0; 16];
    decode(bytes, &mut block);
    block.map(unpacked)
}

pub(super) fn etc2_rgb(bytes: &[u8]) -> Block {
    through_texture2ddecoder(bytes, texture2ddecoder::decode_etc2_rgb_block)
}

pub(super) fn etc2_rgba(bytes: &[u8]) -> Block {
    through_texture2ddecoder(bytes, texture2ddecoder::decode_etc2_rgba8_block)
}

/// The crate's own R11 decoder reads the indices in the wrong byte order. An ETC2 alpha block has the
/// same layout and gives the top 8 bits, to within 2 where the multiplier is 0.
fn eac_channel(bytes: &[u8]) -> [u8; 16] {
    through_texture2ddecoder(bytes, texture2ddecoder::decode_etc2_a8_block).map(|pixel| pixel[3])
}

pub(super) fn eac_r11(bytes: &[u8]) -> Block {
    eac_channel(bytes).map(grey)
}

pub(super) fn eac_rg11(bytes: &[u8]) -> Block {
    normals(bytes, eac_channel)
}

pub(super) fn astc(bytes: &[u8], side: usize, finish: fn(Rgba) -> Rgba, out: &mut [Rgba]) {
    let mut block = [0; 12 * 12];
    texture2ddecoder::decode_astc_block(bytes, side, side, &mut block);
    out.iter_mut().zip(block).for_each(|(to, from)| *to = finish(unpacked(from)));
}
