//! Which changes would not break a texture, as far as its settings, its name and its users tell.

use crate::Build;
use crate::audit::contents::tags;
use crate::name::{PackageName, fold};
use crate::registry::{PackageId, TagKey};

/// Textures in these groups hold data, so any change shows as a fault.
const DATA_GROUPS: [&str; 8] = [
    "8BitData",
    "16BitData",
    "Bokeh",
    "ColorLookupTable",
    "IESLightProfile",
    "RenderTarget",
    "Terrain_Heightmap",
    "Terrain_Weightmap",
];
/// The same for these compression settings.
const DATA_SETTINGS: [&str; 6] = [
    "VectorDisplacementmap",
    "Displacementmap",
    "DistanceFieldFont",
    "Half Float",
    "Single Float",
    "HDR High Precision",
];
/// Parts of a name, between underscores, by which artists mark a texture that is no colour.
const DATA_WORDS: [&str; 19] = [
    "N",
    "NRM",
    "Normal",
    "Normals",
    "M",
    "Mask",
    "Masks",
    "ORM",
    "ORD",
    "RMA",
    "ARM",
    "DP",
    "Disp",
    "Displacement",
    "H",
    "Height",
    "LUT",
    "VAT",
    "Flow",
];

const COLOUR_WORDS: [&str; 3] = ["BaseColor", "Albedo", "Diffuse"];

const IS_PIXEL_ART: &str = "It is pixel art, or a sprite or a font cuts it up by the pixel.";
const HOLDS_DATA: &str = "It holds data and not a picture, so any change could show as a fault.";
const FILLS_SCREEN: &str = "It is for the interface or the sky, where a cap shows at once. If it is never drawn this large, make its source smaller.";

/// What makes an uncompressed texture a compressed one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FormatChange {
    ToBc7,
    ToHdrCompressed,
    /// Its setting compresses it, once its sides are multiples of 4.
    Resize,
    ResizeToBc7,
}

/// Each error is a sentence on why the change is not proposed.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    pub format: Result<FormatChange, &'static str>,
    pub cap: Result<(), &'static str>,
}

pub(super) struct TextureTags {
    filter: TagKey,
    srgb: TagKey,
}

impl TextureTags {
    pub fn of(build: &Build) -> Self {
        Self { filter: build.registry().tag_key("Filter"), srgb: build.registry().tag_key("SRGB") }
    }

    /// `None` if the registry has no tags for it, so that it could be anything.
    pub fn leeway(
        &self,
        build: &Build,
        package: PackageId,
        has_whole_blocks: bool,
    ) -> Option<Leeway> {
        let registry = build.registry();
        let setting = tags::texture_compression(build, package)?;
        let group = tags::texture_group(build, package).unwrap_or_default();
        let cuts_by_pixel =
            |user| ["Paper", "Font"].iter().any(|start| build.class_of(user).starts_with(start));
        let is_unfiltered =
            registry.tag(package, &self.filter).is_some_and(|filter| filter.ends_with("Nearest"));
        if group == "2D Pixels" || is_unfiltered || registry.needed_by(package).any(cuts_by_pixel) {
            return Some(Leeway { format: Err(IS_PIXEL_ART), cap: Err(IS_PIXEL_ART) });
        }
        if fold::is_any(&group, &DATA_GROUPS) || fold::is_any(&setting, &DATA_SETTINGS) {
            return Some(Leeway { format: Err(HOLDS_DATA), cap: Err(HOLDS_DATA) });
        }

        let (name, class) = (registry.name(package), build.class_of(package));
        let name = PackageName(&name).short_name();
        let is_named_as_data = name.split('_').skip(1).any(|part| fold::is_any(part, &DATA_WORDS));
        let is_linear = registry
            .tag(package, &self.srgb)
            .is_some_and(|srgb| srgb.eq_ignore_ascii_case("False"));
        let is_named_as_colour = COLOUR_WORDS.iter().any(|word| fold::contains(name, word));
        let is_colour =
            is_named_as_colour || !is_named_as_data && !is_linear && !group.contains("NormalMap");
        // The importer gives every EXR file the HDR setting, be it a sky or a displacement map.
        let is_sky = class == "TextureCube"
            || group == "Skybox"
            || ["Sky", "HDR"].iter().any(|word| fold::contains(name, word));
        let format = match (&*setting, has_whole_blocks) {
            ("UserInterface2D", true) if is_colour => Ok(FormatChange::ToBc7),
            ("UserInterface2D", false) if is_colour => Ok(FormatChange::ResizeToBc7),
            ("HDR", true) if is_sky && !is_named_as_data => Ok(FormatChange::ToHdrCompressed),
            ("Default" | "Normalmap" | "Masks" | "BC7", false) => Ok(FormatChange::Resize),
            ("UserInterface2D" | "HDR", _) => Err(
                "Its name or its settings suggest that it holds data, which compression could spoil.",
            ),
            _ => Err("Something that the registry does not show keeps it uncompressed."),
        };
        let cap = if fold::is_any(&group, &["UI", "Skybox"]) || setting == "UserInterface2D" {
            Err(FILLS_SCREEN)
        } else if !["Texture2D", "TextureCube"].contains(&class) {
            Err("It is an array or a volume, whose layers may hold data.")
        } else {
            Ok(())
        };
        Some(Leeway { format, cap })
    }
}
