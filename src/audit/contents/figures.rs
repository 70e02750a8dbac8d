//! The numbers that come from inside a package: of its textures, its mesh and its sound.

use super::inside::summary as summary_of;
use super::{PASS, TextureSummary, tags};
use crate::audit::figure::{Figure, Unit};
use crate::caveat::Input;
use crate::registry::PackageId;
use crate::{Build, Cause, Value};

/// The classes that have pixels when they are cooked. Render targets and media textures have none.
const PIXEL_CLASSES: [&str; 12] = [
    "Texture2D",
    "TextureCube",
    "Texture2DArray",
    "TextureCubeArray",
    "VolumeTexture",
    "TextureLightProfile",
    "CurveLinearColorAtlas",
    "LightMapTexture2D",
    "LightMapVirtualTexture2D",
    "ShadowMapTexture2D",
    "VirtualTexture2D",
    "MapBuildDataRegistry",
];

pub(crate) static TEXTURE: Figure = Figure {
    key: "texture_bytes",
    title: "Texture",
    help: "The pixels in this package: every mip of every texture in every format, before compression by \
           a container. A map's light maps are in its _BuiltData package.",
    search_name: Some("texture"),
    width: 92.0,
    reads: &[Input::OwnFiles],
    only_grows: true,
    of_package: texture_bytes,
    pass: Some(&PASS),
    ..Figure::USUAL
};

pub(crate) static MIPS: Figure = Figure {
    key: "mips",
    title: "Mips",
    help: "How many mips the package's largest texture has, as cooked. Blank for a virtual texture.",
    search_name: Some("mips"),
    unit: Unit::Count,
    width: 54.0,
    reads: &[Input::OwnFiles],
    of_package: |build, package| match main_texture(build, package) {
        Ok(Some(texture)) if !texture.is_virtual() => Value::Known(texture.mips().len() as u64),
        Ok(_) => Value::Blank,
        Err(why) => Value::Unknown(why),
    },
    pass: Some(&PASS),
    ..Figure::USUAL
};

pub(crate) static TRIANGLES: Figure = Figure {
    key: "triangles",
    title: "Triangles",
    help: "The triangles of a mesh's finest LOD, from the cooked mesh or else from the registry. A Nanite \
           mesh has those that the registry gives, and where no registry does, those of its fallback.",
    search_name: Some("triangles"),
    unit: Unit::Count,
    reads: &[Input::OwnFiles],
    of_package: |build, package| {
        if !["StaticMesh", "SkeletalMesh"].contains(&build.class_of(package)) {
            return Value::Blank;
        }
        let summary = summary_of(build, package);
        let read = summary.ok().and_then(|summary| summary.mesh()?.triangles);
        let triangles = tags::nanite_triangles(build, package)
            .or(read.map(u64::from))
            .or_else(|| tags::tagged_triangles(build, package));
        Value::known_or(triangles, || summary.err().unwrap_or(Cause::Unreadable))
    },
    pass: Some(&PASS),
    ..Figure::USUAL
};

pub(crate) static DURATION: Figure = Figure {
    key: "duration_ms",
    title: "Duration",
    help: "The length of a sound wave, from its audio or else from the registry. JSON and CSV have it in \
           milliseconds.",
    search_name: Some("duration"),
    unit: Unit::Milliseconds,
    reads: &[Input::OwnFiles],
    of_package: |build, package| {
        if build.class_of(package) != "SoundWave" {
            return Value::Blank;
        }
        let summary = summary_of(build, package);
        let read = summary.ok().and_then(|summary| summary.sound()?.milliseconds);
        let length = read.or_else(|| tags::tagged_milliseconds(build, package));
        Value::known_or(length, || summary.err().unwrap_or(Cause::Unreadable))
    },
    pass: Some(&PASS),
    ..Figure::USUAL
};

/// Whether a package's class is one that has pixels, whether or not they can be read.
pub(crate) fn has_pixel_class(build: &Build, package: PackageId) -> bool {
    PIXEL_CLASSES.contains(&build.class_of(package))
}

/// A package's largest texture, `None` if it has none, or why that is not known.
pub(crate) fn main_texture(
    build: &Build,
    package: PackageId,
) -> Result<Option<&TextureSummary>, Cause> {
    match summary_of(build, package) {
        Ok(summary) if summary.textures().is_empty() && summary.unknown_textures() > 0 => {
            Err(Cause::Unreadable)
        }
        Ok(summary) => Ok(summary.main_texture()),
        Err(why) if has_pixel_class(build, package) => Err(why),
        Err(_) => Ok(None),
    }
}

fn texture_bytes(build: &Build, package: PackageId) -> Value {
    match summary_of(build, package) {
        Ok(summary) => {
            let known = summary.textures().iter().map(|texture| Value::Known(texture.bytes()));
            let unknown =
                (summary.unknown_textures() > 0).then_some(Value::Unknown(Cause::Unreadable));
            known.chain(unknown).sum()
        }
        Err(why) if has_pixel_class(build, package) => Value::Unknown(why),
        Err(_) => Value::Blank,
    }
}
