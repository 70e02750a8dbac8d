//! Writes a cooked package of Unreal Engine 5.4 whose one export is a texture, a sound or a mesh.
//!
//! The export has the fields that lead to its data, and zeros in place of its properties.

use super::bulk::flag;
use super::mesh::POSITION_BYTES;
use super::mip_chain::halved;
use super::sound::CHUNK_IS_COOKED;
use super::texture::packed;
use super::{PixelFormat, Place};
use crate::format::package::write::{self, ExportData, FIXED_NAMES};
use crate::format::package::{BulkEntry, Dependency, HeaderAsset};
use crate::format::write_le::WriteLe;

const PROPERTY_BYTES: usize = 32;
/// The package's magic, with which a `.uexp` ends.
const TAIL: [u8; 4] = [0xC1, 0x83, 0x2A, 0x9E];

/// A texture in one format.
pub(crate) struct TextureData<'a> {
    pub format: PixelFormat,
    pub width: u32,
    pub height: u32,
    pub layers: u32,
    pub is_cube: bool,
    /// The largest first, each with all its layers.
    pub mips: Vec<(Place, &'a [u8])>,
}

/// An export, and the bulk data that it refers to.
#[derive(Default)]
pub(crate) struct ExportWriter {
    names: Vec<&'static str>,
    bytes: Vec<u8>,
    bulk_table: Vec<BulkEntry>,
    streamed: Vec<u8>,
    optional: Vec<u8>,
}

impl ExportWriter {
    /// An export of any other class: bytes that mean nothing.
    pub fn opaque(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    fn with_properties() -> Self {
        Self::opaque(vec![0; PROPERTY_BYTES])
    }

    /// A texture in each of `formats`.
    pub fn texture(formats: &[TextureData<'_>]) -> Self {
        let mut out = Self::with_properties();
        for texture in formats {
            out.name(texture.format.name());
            let skip_at = out.bytes.len();
            let packed = texture.layers | if texture.is_cube { packed::IS_CUBE } else { 0 };
            out.bytes.zeros(8 + 16).u32(texture.width).u32(texture.height).u32(packed);
            out.bytes.string(texture.format.name()).u32(0).count(texture.mips.len());
            for (level, (place, bytes)) in (0..).zip(&texture.mips) {
                out.bulk(*place, bytes);
                let [width, height] =
                    [texture.width, texture.height].map(|side| halved(side, level));
                out.bytes.u32(width).u32(height).u32(1);
            }
            let skip = (out.bytes.u32(0).len() - skip_at) as u64;
            out.bytes[skip_at..][..8].copy_from_slice(&skip.to_le_bytes());
        }
        out.name("None");
        out
    }

    /// A sound in Bink's format. Its header is inline, and each of `chunks` is streamed.
    pub fn sound(channels: u8, rate: u32, frames: u32, chunks: &[&[u8]]) -> Self {
        let (mut out, mut header) = (Self::with_properties(), Vec::new());
        header.raw(b"ABEU").raw(&[1, channels, 0, 0]).u32(rate).u32(frames).zeros(12);
        out.bytes.count(1 + chunks.len());
        out.name("BINKA");
        let streamed = chunks.iter().map(|&chunk| (Place::Streamed, chunk));
        for (place, chunk) in [(Place::Inline, &header[..])].into_iter().chain(streamed) {
            out.bytes.u32(CHUNK_IS_COOKED);
            out.bulk(place, chunk);
            out.bytes.count(chunk.len()).count(chunk.len());
        }
        out
    }

    /// A static mesh with the vertices and triangles of each of `lods`. `fill` is given each
    /// buffer. A vertex takes 24 bytes, and a triangle 6, or 12 above 65,536 vertices.
    pub fn static_mesh(lods: &[(u32, u32)], fill: &mut dyn FnMut(&mut [u8])) -> Self {
        let mut out = Self::with_properties();
        let mut buffer = |bytes: &mut Vec<u8>, item_bytes: u32, count: u32| {
            let start = bytes.u32(item_bytes).u32(count).len();
            fill(&mut bytes.zeros(item_bytes as usize * count as usize)[start..]);
        };
        for &(vertices, triangles) in lods {
            let (bytes, is_wide) = (&mut out.bytes, vertices > 1 << 16);
            buffer(bytes.u32(POSITION_BYTES).u32(vertices), POSITION_BYTES, vertices);
            buffer(bytes.zeros(2).u32(1).u32(vertices).zeros(8), 8, vertices);
            buffer(bytes, 4, vertices);
            buffer(
                bytes.zeros(10).u32(is_wide.into()),
                1,
                triangles * if is_wide { 12 } else { 6 },
            );
        }
        out
    }

    /// Adds streamed data that the export does not describe, as a mesh has for Nanite.
    pub fn with_bulk_data(mut self, bytes: &[u8]) -> Self {
        let end = self.bytes.len();
        self.bulk(Place::Streamed, bytes);
        self.bytes.truncate(end);
        self
    }

    fn name(&mut self, name: &'static str) {
        self.bytes.u64((FIXED_NAMES + self.names.len()) as u64);
        self.names.push(name);
    }

    fn bulk(&mut self, place: Place, data: &[u8]) {
        const APART: u32 = flag::AT_END | flag::IN_OWN_FILE | flag::ABSOLUTE_OFFSET;
        self.bytes.count(self.bulk_table.len());
        let (flags, file) = match place {
            Place::Inline => (0, &mut self.bytes),
            Place::Optional => (APART | flag::OPTIONAL, &mut self.optional),
            Place::Streamed | Place::Mapped => (APART, &mut self.streamed),
        };
        let (offset, bytes) = (file.len() as i64, data.len() as i64);
        self.bulk_table.push(BulkEntry { flags, file_number: 0, offset, bytes });
        file.raw(data);
    }

    fn data(&self) -> ExportData<'_> {
        ExportData { names: &self.names, bytes: self.bytes.len(), bulk_table: &self.bulk_table }
    }

    /// The package as loose files. A bulk file that is empty is not to be written.
    pub fn finish(
        mut self,
        package: &str,
        asset: &HeaderAsset,
        dependencies: &[Dependency],
    ) -> CookedFiles {
        let header = write::header_with(package, asset, dependencies, true, &self.data());
        self.bytes.raw(&TAIL);
        CookedFiles {
            header,
            exports: self.bytes,
            streamed: self.streamed,
            optional: self.optional,
        }
    }

    /// The package for IoStore, where the header and the exports are one chunk.
    #[cfg(any(test, fuzzing))]
    pub fn finish_zen(mut self, package: &str, class: &str) -> CookedFiles {
        let header = write::zen_with(package, class, &self.data());
        self.bytes.raw(&TAIL);
        CookedFiles {
            header,
            exports: self.bytes,
            streamed: self.streamed,
            optional: self.optional,
        }
    }
}

/// A package's `.uasset` or `.umap`, its `.uexp`, its `.ubulk` and its `.uptnl`.
pub(crate) struct CookedFiles {
    pub header: Vec<u8>,
    pub exports: Vec<u8>,
    pub streamed: Vec<u8>,
    pub optional: Vec<u8>,
}

impl CookedFiles {
    /// Those that are not empty, each with its extension.
    pub fn by_extension(self, header_extension: &str) -> impl Iterator<Item = (&str, Vec<u8>)> {
        let extensions = [header_extension, "uexp", "ubulk", "uptnl"];
        let files = [self.header, self.exports, self.streamed, self.optional];
        extensions.into_iter().zip(files).filter(|(_, bytes)| !bytes.is_empty())
    }
}
