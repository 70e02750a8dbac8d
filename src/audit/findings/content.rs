//! Findings about what packages hold.

use foldhash::HashMap;

use super::{Evidence, cooked, is_engines, named};
use crate::Build;
use crate::audit::Node;
use crate::manage::CookRule;
use crate::name::{PackageName, fold};
use crate::registry::{Origin, PackageId};

/// Smaller copies are not worth a person's time.
const MIN_COPY_BYTES: u64 = 16 << 10;
/// Two imports of one file differ by their names, which are in their headers.
const HEADER_SLACK: u64 = 1 << 10;
/// Nearly every project refers to a few small editor assets, such as the standard macros.
const MIN_EDITOR_CONTENT_BYTES: u64 = 64 << 10;
const MIN_TEXTURE_BYTES: u64 = 2 << 20;
const MAX_PIXELS: u64 = 4096 * 4096;
/// The best block formats take 1 byte, and mipmaps add a third.
const MAX_BYTES_PER_PIXEL: u64 = 3;

pub(super) fn unwanted(build: &Build) -> Vec<Evidence> {
    let (registry, management) = (build.registry(), build.management());
    let evidence = |package: PackageId| {
        let name = registry.name(package);
        let users = || {
            registry.needed_by(package).filter(|&from| !is_engines(build, from)).collect::<Vec<_>>()
        };
        let what = if management.cook_rule(package) == Some(CookRule::NeverCook) {
            "its cook rule is NeverCook"
        } else if management
            .settings()
            .never_cooked
            .iter()
            .any(|folder| PackageName(&name).is_under(folder))
        {
            "it is in DirectoriesToNeverCook"
        } else if PackageName(&name).is_under("/Game/Developers") {
            "it is in a Developers folder"
        } else if Node::Package(package).class(build).is_some_and(|class| class.starts_with("EditorUtility"))
            // The engine ships some of its editor content by itself.
            || ["/Engine/Editor", "/Engine/VREditor"].iter().any(|start| fold::strip_prefix(&name, start).is_some()) && registry.size(package) >= Some(MIN_EDITOR_CONTENT_BYTES) && !users().is_empty()
        {
            "it is editor content"
        } else {
            return None;
        };
        let users = users();
        let note = if users.is_empty() {
            what.to_owned()
        } else {
            format!("{what}; used by {}", named(build, &users))
        };
        Some(Evidence { package, bytes: registry.size(package), note })
    };
    cooked(build)
        .filter(|_| registry.size_origin() != Some(Origin::Source))
        .filter_map(evidence)
        .collect()
}

/// The same cooked hash, or else the same class and size from the same imported file.
pub(super) fn identical(build: &Build) -> Vec<Evidence> {
    let (registry, import_data) = (build.registry(), build.registry().tag_key("AssetImportData"));
    let mut alike: HashMap<_, Vec<(u64, PackageId)>> = HashMap::default();
    for (size, package) in cooked(build).filter_map(|package| {
        Some((registry.size(package).filter(|&size| size >= MIN_COPY_BYTES)?, package))
    }) {
        let source = || {
            let tag = registry.tag(package, &import_data)?;
            let hash = tag
                .split_once("FileMD5")?
                .1
                .split(|c: char| !c.is_ascii_hexdigit())
                .find(|part| !part.is_empty())?;
            // A model file holds many meshes and animations, which are not copies of each other.
            let class = Node::Package(package)
                .class(build)
                .filter(|class| class.starts_with("Texture") || *class == "SoundWave")?;
            Some((hex::decode(hash).ok()?.try_into().ok()?, Some(class)))
        };
        if let Some(key) = source().or(registry.cooked_hash(package).map(|hash| (hash, None))) {
            alike.entry(key).or_default().push((size, package));
        }
    }
    let mut found = Vec::new();
    for ((_, class), mut members) in alike.into_iter().filter(|(_, members)| members.len() > 1) {
        members.sort_by_cached_key(|&(size, package)| (size, registry.name(package)));
        for same in members.chunk_by(|a, b| b.0 - a.0 <= HEADER_SLACK) {
            let kept =
                same.iter().find(|(_, package)| is_engines(build, *package)).unwrap_or(&same[0]).1;
            let note = format!(
                "{} {}",
                if class.is_some() {
                    "imported from the same file as"
                } else {
                    "the same cooked hash as"
                },
                registry.name(kept)
            );
            let copies =
                same.iter().filter(|&&(_, package)| package != kept && !is_engines(build, package));
            found.extend(copies.map(|&(size, package)| Evidence {
                package,
                bytes: Some(size),
                note: note.clone(),
            }));
        }
    }
    found
}

pub(super) fn textures(build: &Build) -> Vec<Evidence> {
    let registry = build.registry();
    let [dimensions, compression] =
        ["Dimensions", "CompressionSettings"].map(|key| registry.tag_key(key));
    let evidence = |package: PackageId| {
        let size = registry.size(package).filter(|&size| {
            size >= MIN_TEXTURE_BYTES && Node::Package(package).class(build) == Some("Texture2D")
        })?;
        let sides = registry.tag(package, &dimensions).filter(|_| !is_engines(build, package))?;
        let pixels = (crate::audit::table::cell::tag_number(&sides)? as u64).max(1);
        let note = if size / pixels >= MAX_BYTES_PER_PIXEL
            && registry.size_origin() != Some(Origin::Source)
        {
            let setting = registry
                .tag(package, &compression)
                .map(|setting| format!(" ({setting})"))
                .unwrap_or_default();
            format!("{sides} at {:.1} bytes a pixel{setting}", size as f64 / pixels as f64)
        } else {
            // The tag gives the source's size, which the cook may have scaled down.
            (pixels > MAX_PIXELS && size >= pixels / 2)
                .then(|| format!("{sides} is larger than 4096x4096"))?
        };
        Some(Evidence { package, bytes: Some(size), note })
    };
    cooked(build).filter_map(evidence).collect()
}
