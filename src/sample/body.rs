//! What follows a cooked package's header in the sample: a texture, a sound, a mesh or filler.

use super::filler::Filler;
use super::pictures::{Format, Look, Painter};
use crate::audit::{PixelFormat, Place};
use crate::format::contents::write::{ExportWriter, TextureData};

pub(super) const SAMPLE_RATE: u32 = 22_050;
/// Large runs of filler come in these steps, so that few distinct blocks have to be compressed.
const STEP: u64 = 4096;
/// The mark with which a `.uexp` ends.
const TAIL_BYTES: u64 = 4;
/// The largest mip that a streaming texture keeps inline.
const MAX_INLINE_SIDE: usize = 64;
const SOUND_CHUNK_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TextureBody {
    pub look: Look,
    pub format: Format,
    pub side: usize,
    pub has_mips: bool,
    pub streams: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Body {
    /// A `.uexp` of about this many bytes.
    Opaque(u64),
    Texture(TextureBody),
    Sound {
        milliseconds: u64,
        bytes: u64,
    },
    /// What its LODs leave of `bytes` is bulk data.
    StaticMesh {
        triangles: u64,
        bytes: u64,
    },
}

/// What fills a body. Without it the body is zeros, which is enough to measure it.
#[derive(Clone, Copy)]
pub(super) struct Supplies<'a> {
    pub painter: &'a Painter,
    pub filler: &'a Filler,
}

pub(super) fn mesh_bytes(triangles: u64) -> u64 {
    1_000 + triangles * 58
}

/// The vertices and triangles of each.
pub(super) fn mesh_lods(triangles: u64) -> Vec<(u32, u32)> {
    let levels = 0..=triangles.ilog10().saturating_sub(2);
    levels.map(|level| (triangles >> level) as u32).map(|count| (count * 2 / 3, count)).collect()
}

fn in_steps(bytes: u64) -> u64 {
    if bytes < STEP { bytes } else { bytes - bytes % STEP }
}

impl Body {
    /// `signature` goes into its data, so that no two packages hold the same by accident.
    pub fn write(self, signature: &[u8], supplies: Option<Supplies<'_>>) -> ExportWriter {
        let filler = |class: &str, bytes: u64| match supplies {
            Some(supplies) => supplies.filler.bytes(class, bytes as usize),
            None => vec![0; bytes as usize],
        };
        match self {
            Self::Opaque(bytes) => ExportWriter::opaque(filler("", in_steps(bytes) - TAIL_BYTES)),
            Self::Texture(texture) => texture.write(supplies.map(|supplies| supplies.painter)),
            Self::Sound { milliseconds, bytes } => {
                let mut audio = filler("SoundWave", in_steps(bytes));
                audio.iter_mut().rev().zip(signature).for_each(|(byte, mark)| *byte = *mark);
                let frames = (milliseconds * u64::from(SAMPLE_RATE) / 1000) as u32;
                ExportWriter::sound(
                    1,
                    SAMPLE_RATE,
                    frames,
                    &Vec::from_iter(audio.chunks(SOUND_CHUNK_BYTES)),
                )
            }
            Self::StaticMesh { triangles, bytes } => {
                let mut left = bytes;
                let mesh = ExportWriter::static_mesh(&mesh_lods(triangles), &mut |buffer| {
                    buffer.iter_mut().zip(signature).for_each(|(byte, mark)| *byte = *mark);
                    left = left.saturating_sub(buffer.len() as u64);
                });
                match in_steps(left) {
                    0 => mesh,
                    left => mesh.with_bulk_data(&filler("Texture2D", left)),
                }
            }
        }
    }
}

impl TextureBody {
    fn write(self, painter: Option<&Painter>) -> ExportWriter {
        let format =
            PixelFormat::named(self.format.name()).expect("the sample's formats are listed");
        let count = if self.has_mips { self.side.ilog2() as usize + 1 } else { 1 };
        let blank = |level| {
            vec![0; format.bytes_of(self.side as u32 >> level, self.side as u32 >> level) as usize]
        };
        let mips = match painter {
            Some(painter) => painter.mips(&self.look, self.format, self.side, count),
            None => (0..count).map(blank).collect(),
        };
        let place = |level: usize| {
            if self.streams && self.side >> level > MAX_INLINE_SIDE {
                Place::Streamed
            } else {
                Place::Inline
            }
        };
        ExportWriter::texture(&[TextureData {
            format,
            width: self.side as u32,
            height: self.side as u32,
            layers: 1,
            is_cube: false,
            mips: mips.iter().enumerate().map(|(level, mip)| (place(level), &mip[..])).collect(),
        }])
    }
}
