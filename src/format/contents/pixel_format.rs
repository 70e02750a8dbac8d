//! The pixel formats whose sizes are known. A texture in any other is unknown.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(PartialEq, Eq, Hash)]
struct Row {
    name: &'static str,
    label: &'static str,
    block: (u32, u32),
    block_bytes: u32,
}

const fn row(name: &'static str, label: &'static str, block: (u32, u32), block_bytes: u32) -> Row {
    Row { name, label, block, block_bytes }
}

static FORMATS: &[Row] = &[
    row("PF_DXT1", "BC1/DXT1", (4, 4), 8),
    row("PF_BC4", "BC4", (4, 4), 8),
    row("PF_ETC1", "ETC1", (4, 4), 8),
    row("PF_ETC2_RGB", "ETC2 RGB", (4, 4), 8),
    row("PF_ETC2_R11_EAC", "ETC2 R11", (4, 4), 8),
    row("PF_ATC_RGB", "ATC RGB", (4, 4), 8),
    row("PF_PVRTC4", "PVRTC4", (4, 4), 8),
    row("PF_DXT3", "BC2/DXT3", (4, 4), 16),
    row("PF_DXT5", "BC3/DXT5", (4, 4), 16),
    row("PF_BC5", "BC5", (4, 4), 16),
    row("PF_BC6H", "BC6H", (4, 4), 16),
    row("PF_BC7", "BC7", (4, 4), 16),
    row("PF_ETC2_RGBA", "ETC2 RGBA", (4, 4), 16),
    row("PF_ETC2_RG11_EAC", "ETC2 RG11", (4, 4), 16),
    row("PF_ATC_RGBA_I", "ATC RGBA I", (4, 4), 16),
    row("PF_ATC_RGBA_E", "ATC RGBA E", (4, 4), 16),
    row("PF_PVRTC2", "PVRTC2", (8, 4), 8),
    row("PF_ASTC_4x4", "ASTC 4x4", (4, 4), 16),
    row("PF_ASTC_6x6", "ASTC 6x6", (6, 6), 16),
    row("PF_ASTC_8x8", "ASTC 8x8", (8, 8), 16),
    row("PF_ASTC_10x10", "ASTC 10x10", (10, 10), 16),
    row("PF_ASTC_12x12", "ASTC 12x12", (12, 12), 16),
    row("PF_ASTC_4x4_HDR", "ASTC 4x4 HDR", (4, 4), 16),
    row("PF_ASTC_6x6_HDR", "ASTC 6x6 HDR", (6, 6), 16),
    row("PF_ASTC_8x8_HDR", "ASTC 8x8 HDR", (8, 8), 16),
    row("PF_ASTC_10x10_HDR", "ASTC 10x10 HDR", (10, 10), 16),
    row("PF_ASTC_12x12_HDR", "ASTC 12x12 HDR", (12, 12), 16),
    row("PF_ASTC_4x4_NORM_RG", "ASTC 4x4 RG", (4, 4), 16),
    row("PF_ASTC_6x6_NORM_RG", "ASTC 6x6 RG", (6, 6), 16),
    row("PF_ASTC_8x8_NORM_RG", "ASTC 8x8 RG", (8, 8), 16),
    row("PF_ASTC_10x10_NORM_RG", "ASTC 10x10 RG", (10, 10), 16),
    row("PF_ASTC_12x12_NORM_RG", "ASTC 12x12 RG", (12, 12), 16),
    row("PF_G8", "G8", (1, 1), 1),
    row("PF_A8", "A8", (1, 1), 1),
    row("PF_R8", "R8", (1, 1), 1),
    row("PF_G16", "G16", (1, 1), 2),
    row("PF_R16F", "R16F", (1, 1), 2),
    row("PF_V8U8", "V8U8", (1, 1), 2),
    row("PF_R8G8", "R8G8", (1, 1), 2),
    row("PF_R5G6B5_UNORM", "R5G6B5_UNORM", (1, 1), 2),
    row("PF_B5G5R5A1_UNORM", "B5G5R5A1_UNORM", (1, 1), 2),
    row("PF_B8G8R8A8", "B8G8R8A8", (1, 1), 4),
    row("PF_R8G8B8A8", "R8G8B8A8", (1, 1), 4),
    row("PF_G16R16", "G16R16", (1, 1), 4),
    row("PF_G16R16F", "G16R16F", (1, 1), 4),
    row("PF_R32_FLOAT", "R32_FLOAT", (1, 1), 4),
    row("PF_FloatRGBA", "FloatRGBA", (1, 1), 8),
    row("PF_A16B16G16R16", "A16B16G16R16", (1, 1), 8),
    row("PF_A32B32G32R32F", "A32B32G32R32F", (1, 1), 16),
];

/// How a cooked texture stores its pixels. It is displayed as its [label](Self::label).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PixelFormat(&'static Row);

impl PixelFormat {
    /// The format that the engine calls `name`, such as `PF_DXT1`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|format| format.name() == name)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(Self)
    }

    /// The engine's name, such as `PF_DXT1`.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The name that an artist knows, such as `BC1/DXT1`.
    pub fn label(self) -> &'static str {
        self.0.label
    }

    /// The width and height of a block, in pixels.
    pub fn block_size(self) -> (u32, u32) {
        self.0.block
    }

    /// The bytes of one block.
    pub fn block_bytes(self) -> u32 {
        self.0.block_bytes
    }

    /// Whether a block has more than one pixel.
    pub fn is_compressed(self) -> bool {
        self.0.block != (1, 1)
    }

    /// The bytes of one layer of a mip.
    pub fn bytes_of(self, width: u32, height: u32) -> u64 {
        let min_blocks = if self.0.name.starts_with("PF_PVRTC") { 2 } else { 1 };
        let blocks = |pixels: u32, block: u32| u64::from(pixels.div_ceil(block).max(min_blocks));
        (blocks(width, self.0.block.0) * blocks(height, self.0.block.1))
            .saturating_mul(self.0.block_bytes.into())
    }
}

impl Serialize for PixelFormat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for PixelFormat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::named(&name).ok_or_else(|| de::Error::custom("a pixel format is not known"))
    }
}

impl fmt::Debug for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label())
    }
}
