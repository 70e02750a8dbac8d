//! Finds textures that are uncompressed, oversized or always in memory.

use super::{Evidence, cooked, is_engines};
use crate::Build;
use crate::contents::{Contents, TextureSummary};
use crate::registry::{Origin, PackageId};

const MIN_UNCOMPRESSED_BYTES: u64 = 256 << 10;
const MIN_RESIDENT_BYTES: u64 = 1 << 20;
/// Where only the registry tells, a texture must be larger, since its header counts too.
const MIN_GUESSED_BYTES: u64 = 2 << 20;
const MAX_PIXELS: u64 = 4096 * 4096;
/// The best block formats take 1 byte, and mipmaps add a third.
const MAX_BYTES_PER_PIXEL: u64 = 3;

/// The project's texture assets. Light maps and landscapes have no settings of their own.
fn texture_assets(build: &Build) -> impl Iterator<Item = PackageId> {
    cooked(build).filter(|&package| {
        ["Texture2D", "TextureCube", "Texture2DArray", "VolumeTexture"]
            .contains(&build.class_of(package))
            && !is_engines(build, package)
    })
}

/// Such as `2048x2048 B8G8R8A8`.
fn describe(texture: &TextureSummary) -> String {
    let (width, height) = texture.size();
    format!("{width}x{height} {}", texture.format())
}

fn setting(build: &Build, package: PackageId) -> String {
    build.texture_compression(package).map(|setting| format!(" ({setting})")).unwrap_or_default()
}

pub(super) fn oversized(build: &Build, contents: Option<&Contents>) -> Vec<Evidence> {
    let evidence = |package: PackageId| {
        let summary = contents.and_then(|contents| contents.of(package).ok());
        let note = match summary.and_then(|summary| summary.main_texture()) {
            Some(texture) => from_pixels(build, package, texture),
            None => from_registry(build, package),
        };
        Some(Evidence { package, bytes: build.registry().size(package), note: note? })
    };
    texture_assets(build).filter_map(evidence).collect()
}

fn from_pixels(build: &Build, package: PackageId, texture: &TextureSummary) -> Option<String> {
    let ((width, height), format) = (texture.size(), texture.format());
    // One byte a pixel is what the best block formats take too.
    if !format.is_compressed()
        && format.block_bytes() > 1
        && texture.bytes() >= MIN_UNCOMPRESSED_BYTES
    {
        return Some(format!("{} is uncompressed{}", describe(texture), setting(build, package)));
    }
    (u64::from(width) * u64::from(height) > MAX_PIXELS)
        .then(|| format!("{} is larger than 4096x4096", describe(texture)))
}

fn from_registry(build: &Build, package: PackageId) -> Option<String> {
    let registry = build.registry();
    let size = registry.size(package).filter(|&size| size >= MIN_GUESSED_BYTES)?;
    let (width, height) =
        build.source_dimensions(package).filter(|_| build.class_of(package) == "Texture2D")?;
    let pixels = u64::from(width) * u64::from(height);
    if size / pixels >= MAX_BYTES_PER_PIXEL && registry.size_origin() != Some(Origin::Source) {
        let density = size as f64 / pixels as f64;
        return Some(format!(
            "{width}x{height} at {density:.1} bytes a pixel{}",
            setting(build, package)
        ));
    }
    // The tag gives the source's size, which the cook may have scaled down.
    (pixels > MAX_PIXELS && size >= pixels / 2)
        .then(|| format!("{width}x{height} is larger than 4096x4096"))
}

pub(super) fn never_streaming(build: &Build, contents: Option<&Contents>) -> Vec<Evidence> {
    let evidence = |package: PackageId| {
        let texture = contents?.of(package).ok()?.main_texture()?;
        // The engine streams no cube map, whatever its settings.
        let is_always_loaded =
            texture.resident_bytes == texture.bytes() && !texture.is_virtual() && !texture.is_cube;
        let why =
            if texture.mips().len() == 1 { "has no mips" } else { "keeps all its mips inline" };
        let group = build.texture_group(package).map(|group| format!(" (group {group})"));
        (is_always_loaded && texture.resident_bytes >= MIN_RESIDENT_BYTES).then(|| Evidence {
            package,
            bytes: Some(texture.resident_bytes),
            note: format!("{} {why}{}", describe(texture), group.unwrap_or_default()),
        })
    };
    texture_assets(build).filter_map(evidence).collect()
}
