//! What one texture asset would take with a lower maximum size, or compressed.

use crate::audit::contents::{Contents, TextureSummary, tags};
use crate::audit::{Measure, PixelFormat};
use crate::name::fold;
use crate::registry::PackageId;
use crate::{Build, Cause, Value};

/// The classes that have a Maximum Texture Size. Light maps and landscapes have no such setting.
const CLASSES: [&str; 4] = ["Texture2D", "TextureCube", "Texture2DArray", "VolumeTexture"];
/// About what a texture's package takes beyond its pixels.
const HEADER_BYTES: u64 = 1 << 10;
/// The bytes of a pixel in the two formats that have a compressed counterpart.
pub(crate) const RGBA8: u32 = 4;
pub(crate) const RGBA16F: u32 = 8;

/// A change to a texture's settings. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TextureChange {
    pub max_size: Option<u32>,
    pub compress: bool,
}

impl TextureChange {
    /// Both changes together.
    pub fn and(self, other: Self) -> Self {
        Self {
            max_size: self.max_size.into_iter().chain(other.max_size).min(),
            compress: self.compress || other.compress,
        }
    }
}

/// The bytes that a change takes from a package.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct TextureSaving {
    /// It is exact where it follows from the mips, and then the other two are as well.
    pub cooked: Value,
    /// `None` unless its mips were read.
    pub resident: Option<u64>,
    /// Of several formats only the first counts here.
    pub fully_streamed: u64,
}

#[derive(Clone, Copy, Debug)]
enum Pixels<'a> {
    Read(&'a [TextureSummary]),
    /// From the registry's size and tags.
    Estimated,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureModel<'a> {
    pub package: PackageId,
    pub cooked_bytes: u64,
    /// The cooked width and height.
    pub size: (u32, u32),
    /// [`RGBA8`] or [`RGBA16F`], if it is stored so and this platform can compress that.
    pub uncompressed: Option<u32>,
    pixels: Pixels<'a>,
    /// Phones get a format that the project's settings pick, of one byte a pixel or less.
    is_mobile: bool,
}

pub(crate) fn is_texture_asset(build: &Build, package: PackageId) -> bool {
    CLASSES.contains(&build.class_of(package)) && !build.takes_no_room(package)
}

fn bytes_per_pixel(format: PixelFormat) -> Option<u32> {
    match format.name() {
        "PF_B8G8R8A8" | "PF_R8G8B8A8" => Some(RGBA8),
        "PF_FloatRGBA" => Some(RGBA16F),
        _ => None,
    }
}

/// The tag gives the size of the source, which a maximum size or a bias may have halved already.
/// So it is halved until the package holds at least the bytes that its compression setting needs.
fn estimate(
    build: &Build,
    package: PackageId,
    bytes: u64,
    is_mobile: bool,
) -> Option<((u32, u32), Option<u32>)> {
    let (mut width, mut height) = tags::source_dimensions(build, package)?;
    let has_whole_blocks = width % 4 == 0 && height % 4 == 0;
    let setting = tags::texture_compression(build, package);
    let (least, uncompressed) = match setting.as_deref().unwrap_or_default() {
        "UserInterface2D" | "VectorDisplacementmap" => (4.0, Some(RGBA8)),
        "HDR" => (8.0, Some(RGBA16F)),
        "Grayscale" | "Displacementmap" | "DistanceFieldFont" => (1.0, None),
        _ if !has_whole_blocks && bytes as f64 >= 4.0 * f64::from(width) * f64::from(height) => {
            (4.0, Some(RGBA8))
        }
        _ if is_mobile => (0.25, None),
        "Normalmap" | "BC7" | "HDRCompressed" => (1.0, None),
        _ => (0.5, None),
    };
    while width.max(height) > 1 && (bytes as f64) < least * f64::from(width) * f64::from(height) {
        (width, height) = ((width / 2).max(1), (height / 2).max(1));
    }
    Some(((width, height), uncompressed))
}

impl<'a> TextureModel<'a> {
    /// `None` for a texture of which neither the mips nor the size and tags are known.
    pub fn of(build: &Build, contents: Option<&'a Contents>, package: PackageId) -> Option<Self> {
        let cooked_bytes = build.registry().size(package)?;
        let platform = &build.info().platform;
        let is_mobile = ["Android", "IOS", "TVOS"].iter().any(|one| fold::contains(platform, one));
        let summary = contents.and_then(|contents| contents.of(package).ok());
        let (pixels, (size, uncompressed)) = match summary
            .zip(summary.and_then(|one| one.main_texture()))
        {
            Some((summary, main)) => {
                (Pixels::Read(summary.textures()), (main.size(), bytes_per_pixel(main.format())))
            }
            None if build.class_of(package) == "Texture2D" => {
                (Pixels::Estimated, estimate(build, package, cooked_bytes, is_mobile)?)
            }
            None => return None,
        };
        let uncompressed = uncompressed.filter(|&bytes| bytes == RGBA8 || !is_mobile);
        Some(Self { package, cooked_bytes, size, uncompressed, pixels, is_mobile })
    }

    pub fn has_whole_blocks(&self) -> bool {
        self.size.0.is_multiple_of(4) && self.size.1.is_multiple_of(4)
    }

    /// Its width and height after a change. Compression needs sides that are multiples of 4.
    pub fn size_after(&self, change: TextureChange) -> (u32, u32) {
        let (mut width, mut height) = self.size;
        if change.compress {
            (width, height) = (width.saturating_add(3) & !3, height.saturating_add(3) & !3);
        }
        while width.max(height) > change.max_size.unwrap_or(u32::MAX).max(1) {
            (width, height) = ((width / 2).max(1), (height / 2).max(1));
        }
        (width, height)
    }

    /// Whether the engine can make it smaller by dropping its largest mips.
    pub fn has_mips(&self) -> bool {
        match self.pixels {
            Pixels::Read(textures) => textures.iter().all(|texture| texture.mips().len() != 1),
            Pixels::Estimated => self.size.0.is_power_of_two() && self.size.1.is_power_of_two(),
        }
    }

    /// What a change takes from the texture by one measure. The what-if and the plan both go by this.
    pub fn saved(&self, build: &Build, measure: Measure, change: TextureChange) -> Value {
        let saving = self.saving(change);
        match measure {
            Measure::Cooked | Measure::Textures => saving.cooked,
            Measure::Resident => Value::known_or(saving.resident, || Cause::PackageFiles),
            Measure::FullyStreamed => saving.cooked.map(|_| saving.fully_streamed),
            Measure::Shaders => Value::Known(0),
            Measure::Measured => Value::Unknown(Cause::NotMeasured),
            Measure::Shipped | Measure::Install => {
                let (Some(all), Some(one)) =
                    (build.shipped_bytes(self.package), build.winning_bytes(self.package))
                else {
                    return Value::Unknown(Cause::NotShipped);
                };
                // Every copy shrinks as the one that the game reads does.
                let less = u128::from(all) * u128::from(one - self.shipped_after(one, change))
                    / u128::from(one.max(1));
                Value::Estimate(less as u64, Cause::Modelled)
            }
        }
    }

    fn saving(&self, change: TextureChange) -> TextureSaving {
        let compressed = self.uncompressed.filter(|_| change.compress);
        let Pixels::Read(textures) = self.pixels else {
            let (mut side, mut left) = (self.size.0.max(self.size.1), 1.0);
            while side > change.max_size.unwrap_or(u32::MAX).max(1) {
                (side, left) = (side / 2, left / 4.0);
            }
            let pixels = self.cooked_bytes.saturating_sub(HEADER_BYTES) as f64;
            let cooked = (pixels * (1.0 - left / f64::from(compressed.unwrap_or(1)))) as u64;
            let resident = (cooked == 0).then_some(0);
            let size = Value::Known(cooked).estimated((cooked > 0).then_some(Cause::Modelled));
            return TextureSaving { cooked: size, resident, fully_streamed: cooked };
        };
        let follows_from_mips = compressed.is_none() || self.has_whole_blocks() && !self.is_mobile;
        let cooked = Value::Known(0).estimated((!follows_from_mips).then_some(Cause::Modelled));
        let (mut sum, mut resident) = (TextureSaving { cooked, ..TextureSaving::default() }, 0_u64);
        for texture in textures {
            // BC7 and BC6H both take one byte a pixel.
            let format = compressed.and(bytes_per_pixel(texture.format()));
            let one = texture
                .saved_by(format.and_then(|_| PixelFormat::named("PF_BC7")), change.max_size);
            sum.cooked = (sum.cooked + one.bytes).map(|bytes| bytes.min(self.cooked_bytes));
            if texture.is_first_format {
                sum.fully_streamed = sum.fully_streamed.saturating_add(one.bytes.counted());
                resident = resident.saturating_add(one.resident_bytes);
            }
        }
        TextureSaving { resident: Some(resident), ..sum }
    }

    /// An estimate of what one copy that now takes `shipped` bytes in a container would take.
    ///
    /// Fewer mips compress about as well as all did. Block formats compress far worse than plain
    /// pixels, so they are counted as if they did not compress at all.
    fn shipped_after(&self, shipped: u64, change: TextureChange) -> u64 {
        let cooked_after = |change| self.cooked_bytes - self.saving(change).cooked.counted();
        let reformatted = cooked_after(TextureChange { max_size: None, ..change });
        let start =
            if reformatted < self.cooked_bytes { shipped.min(reformatted) } else { shipped };
        (u128::from(start) * u128::from(cooked_after(change)) / u128::from(reformatted.max(1)))
            as u64
    }
}
