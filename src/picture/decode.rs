//! Decodes one layer of one mip, by the engine's name of its pixel format.

use super::{Picture, Rgba, blocks, pixels};
use crate::FormatError;
use crate::format::Result;

/// The most pixels that are decoded at once. They take 256 MiB.
pub(crate) const MAX_PIXELS: u64 = 8192 * 8192;

/// The footprints of ASTC that the engine uses.
const ASTC_SIDES: [usize; 5] = [4, 6, 8, 10, 12];

/// How the bytes of a format become pixels.
#[derive(Clone, Copy)]
enum Decoder {
    /// From this many bytes, one pixel.
    Pixel(usize, fn(&[u8]) -> Rgba),
    /// From this many bytes, 4x4 pixels.
    Block(usize, fn(&[u8]) -> blocks::Block),
    /// From 16 bytes, a square of this side. Each pixel then goes through the function.
    Astc(usize, fn(Rgba) -> Rgba),
}

impl Decoder {
    fn of(format: &str) -> Option<Self> {
        Some(match format.strip_prefix("PF_")? {
            "DXT1" => Self::Block(8, blocks::bc1),
            "DXT3" => Self::Block(16, blocks::bc2),
            "DXT5" => Self::Block(16, blocks::bc3),
            "BC4" => Self::Block(8, blocks::bc4),
            "BC5" => Self::Block(16, blocks::bc5),
            "BC6H" => Self::Block(16, blocks::bc6h),
            "BC7" => Self::Block(16, blocks::bc7),
            // ETC2 only gives a meaning to blocks that ETC1 forbids.
            "ETC1" | "ETC2_RGB" => Self::Block(8, blocks::etc2_rgb),
            "ETC2_RGBA" => Self::Block(16, blocks::etc2_rgba),
            "ETC2_R11_EAC" => Self::Block(8, blocks::eac_r11),
            "ETC2_RG11_EAC" => Self::Block(16, blocks::eac_rg11),
            "G8" | "A8" | "R8" => Self::Pixel(1, pixels::g8),
            "G16" => Self::Pixel(2, pixels::g16),
            "R16F" => Self::Pixel(2, pixels::r16f),
            "V8U8" => Self::Pixel(2, pixels::v8u8),
            "R8G8" => Self::Pixel(2, pixels::r8g8),
            "R5G6B5_UNORM" => Self::Pixel(2, pixels::r5g6b5),
            "B5G5R5A1_UNORM" => Self::Pixel(2, pixels::b5g5r5a1),
            "B8G8R8A8" => Self::Pixel(4, pixels::b8g8r8a8),
            "R8G8B8A8" => Self::Pixel(4, pixels::r8g8b8a8),
            "G16R16" => Self::Pixel(4, pixels::g16r16),
            "G16R16F" => Self::Pixel(4, pixels::g16r16f),
            "R32_FLOAT" => Self::Pixel(4, pixels::r32f),
            "FloatRGBA" => Self::Pixel(8, pixels::float_rgba),
            "A16B16G16R16" => Self::Pixel(8, pixels::a16b16g16r16),
            "A32B32G32R32F" => Self::Pixel(16, pixels::a32b32g32r32f),
            other => return Self::of_astc(other),
        })
    }

    fn of_astc(name: &str) -> Option<Self> {
        ASTC_SIDES.into_iter().find_map(|side| {
            let finish: fn(Rgba) -> Rgba =
                match name.strip_prefix(&format!("ASTC_{side}x{side}"))? {
                    "" => |pixel| pixel,
                    "_HDR" => pixels::clamped_linear,
                    "_NORM_RG" => |[x, y, ..]| pixels::normal(x, y),
                    _ => return None,
                };
            Some(Self::Astc(side, finish))
        })
    }

    /// The side of a block in pixels, and its bytes.
    fn block(self) -> (usize, usize) {
        match self {
            Self::Pixel(bytes, _) => (1, bytes),
            Self::Block(bytes, _) => (4, bytes),
            Self::Astc(side, _) => (side, 16),
        }
    }

    fn fill(self, bytes: &[u8], picture: &mut Picture) {
        let (width, (side, block_bytes)) = (picture.width, self.block());
        if let Self::Pixel(_, decode) = self {
            let stored = bytes.chunks_exact(block_bytes);
            return picture.pixels.iter_mut().zip(stored).for_each(|(to, from)| *to = decode(from));
        }
        let rows_of_blocks = bytes.chunks_exact(width.div_ceil(side) * block_bytes);
        let mut decoded = vec![Rgba::default(); side * side];
        for (band, row_of_blocks) in picture.pixels.chunks_mut(width * side).zip(rows_of_blocks) {
            for (at, block) in row_of_blocks.chunks_exact(block_bytes).enumerate() {
                match self {
                    Self::Block(_, decode) => decoded.copy_from_slice(&decode(block)),
                    Self::Astc(_, finish) => blocks::astc(block, side, finish, &mut decoded),
                    Self::Pixel(..) => {}
                }
                // The last blocks of a row or a column may reach over the edge.
                let (left, kept) = (at * side, side.min(width - at * side));
                for (to, from) in band.chunks_exact_mut(width).zip(decoded.chunks_exact(side)) {
                    to[left..left + kept].copy_from_slice(&from[..kept]);
                }
            }
        }
    }
}

/// Says why a picture of this format and size cannot be decoded, before its bytes are read.
pub(crate) fn check(format: &str, size: [u32; 2]) -> Result<()> {
    decoder_for(format, size).map(drop)
}

fn decoder_for(format: &str, [width, height]: [u32; 2]) -> Result<Decoder> {
    let decoder = Decoder::of(format).ok_or_else(|| {
        FormatError::refused(format!("cookscope cannot decode the pixel format {format}"))
    })?;
    match u64::from(width) * u64::from(height) {
        0 => Err(FormatError::refused(format!("a mip of {width}x{height} has no pixels"))),
        1..=MAX_PIXELS => Ok(decoder),
        _ => Err(FormatError::refused(format!(
            "a mip of {width}x{height} has more pixels than 8192x8192, the most that is decoded; \
             choose a smaller mip"
        ))),
    }
}

/// `format` is a name such as `PF_DXT1`. `bytes` are blocks, row by row from the top left.
pub(crate) fn decode(format: &str, size: [u32; 2], bytes: &[u8]) -> Result<Picture> {
    let decoder = decoder_for(format, size)?;
    let ([width, height], (side, block_bytes)) = (size.map(|side| side as usize), decoder.block());
    let needed = width.div_ceil(side) * height.div_ceil(side) * block_bytes;
    if bytes.len() != needed {
        return Err(FormatError::refused(format!(
            "a {format} mip of {width}x{height} takes {needed} bytes, and this one has {}",
            bytes.len()
        )));
    }
    let mut picture = Picture { width, height, pixels: vec![Rgba::default(); width * height] };
    crate::contain::panics(|| decoder.fill(bytes, &mut picture)).ok_or_else(|| {
        FormatError::refused(format!("its {width}x{height} mip holds blocks that are not {format}"))
    })?;
    Ok(picture)
}
