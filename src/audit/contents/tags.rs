//! What the registry's tags say of textures, sounds and meshes, in the editor's words.

use std::borrow::Cow;

use crate::Build;
use crate::name::fold;
use crate::registry::{PackageId, Registry, TagKey};

/// The names that the editor shows otherwise than by dropping their prefix.
const EDITOR_WORDS: [(&str, &str); 8] = [
    ("TC_EditorIcon", "UserInterface2D"),
    ("TC_HDR_Compressed", "HDRCompressed"),
    ("TC_HalfFloat", "Half Float"),
    ("TC_SingleFloat", "Single Float"),
    ("TC_HDR_F32", "HDR High Precision"),
    ("TC_LQ", "Low Quality"),
    ("TEXTUREGROUP_Pixels2D", "2D Pixels"),
    ("TEXTUREGROUP_HierarchicalLOD", "Hierarchical LOD"),
];

/// The keys of those tags in one registry.
#[derive(Debug)]
pub(crate) struct MediaTags {
    group: TagKey,
    compression: TagKey,
    dimensions: TagKey,
    triangles: TagKey,
    nanite_triangles: TagKey,
    duration: TagKey,
}

impl MediaTags {
    fn of(registry: &Registry) -> Self {
        let [group, compression, dimensions, triangles, nanite_triangles, duration] = [
            "LODGroup",
            "CompressionSettings",
            "Dimensions",
            "Triangles",
            "NaniteTriangles",
            "Duration",
        ]
        .map(|name| registry.tag_key(name));
        Self { group, compression, dimensions, triangles, nanite_triangles, duration }
    }
}

/// `None` unless the value has this prefix. A mesh has a tag `LODGroup` too, with another meaning.
fn editor_word(value: &str, prefix: &str) -> Option<Cow<'static, str>> {
    let value = value.rsplit("::").next()?;
    let rest = fold::strip_prefix(value, prefix)?;
    let known = EDITOR_WORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
    Some(known.map_or_else(|| rest.to_owned().into(), |&(_, word)| word.into()))
}

fn media_tag(
    build: &Build,
    package: PackageId,
    key: fn(&MediaTags) -> &TagKey,
) -> Option<Cow<'_, str>> {
    let tags = build.content.cache.get_or_make(|| MediaTags::of(build.registry()));
    build.registry().tag(package, key(tags))
}

/// Such as `World` or `UI`. A map's built data counts as `Lightmap`.
pub(crate) fn texture_group(build: &Build, package: PackageId) -> Option<Cow<'static, str>> {
    if build.class_of(package) == "MapBuildDataRegistry" {
        return Some("Lightmap".into());
    }
    editor_word(&media_tag(build, package, |tags| &tags.group)?, "TEXTUREGROUP_")
}

/// Such as `Normalmap` or `UserInterface2D`.
pub(crate) fn texture_compression(build: &Build, package: PackageId) -> Option<Cow<'static, str>> {
    editor_word(&media_tag(build, package, |tags| &tags.compression)?, "TC_")
}

/// The width and height of a texture's source. The cook may have scaled it down.
pub(crate) fn source_dimensions(build: &Build, package: PackageId) -> Option<(u32, u32)> {
    let tag = media_tag(build, package, |tags| &tags.dimensions)?;
    let (width, height) = tag.split_once('x')?;
    Some((width.parse().ok()?, height.parse().ok()?)).filter(|&(w, h)| w > 0 && h > 0)
}

pub(crate) fn tagged_triangles(build: &Build, package: PackageId) -> Option<u64> {
    media_tag(build, package, |tags| &tags.triangles)?.parse().ok()
}

/// `None` for a mesh that does not use Nanite, and where no tag tells.
pub(crate) fn nanite_triangles(build: &Build, package: PackageId) -> Option<u64> {
    media_tag(build, package, |tags| &tags.nanite_triangles)?
        .parse()
        .ok()
        .filter(|&count| count > 0)
}

pub(crate) fn tagged_milliseconds(build: &Build, package: PackageId) -> Option<u64> {
    // A looping sound has 10,000 seconds here, in place of its length.
    let seconds: f64 = media_tag(build, package, |tags| &tags.duration)?.parse().ok()?;
    (0.0..10_000.0).contains(&seconds).then(|| (seconds * 1000.0).round() as u64)
}
