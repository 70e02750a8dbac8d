//! A synthetic memory report of the sample, as if taken in one map after another was left.

use std::collections::BTreeSet;

use super::library::Library;
use crate::format::memreport::write::ReportDraft;
use crate::name::PackageName;
use crate::registry::edge;

const MAP: &str = "/Game/Maps/Harbor";
/// What is in memory besides: the player's hero, and a texture that an earlier map has left behind.
const OTHERS: [&str; 2] = [super::blueprints::HERO, "/Game/Developers/Scratch/T_Placeholder_2K"];

/// `size_of` gives a package's cooked bytes.
pub(super) fn file(library: &Library, size_of: impl Fn(&str) -> u64) -> (String, Vec<u8>) {
    let is_start = |&id: &usize| {
        library.assets[id].package == MAP || OTHERS.contains(&&*library.assets[id].package)
    };
    let (mut loaded, mut pending) =
        (BTreeSet::new(), Vec::from_iter((0..library.assets.len()).filter(is_start)));
    while let Some(id) = pending.pop() {
        if loaded.insert(id) {
            let hard = library.assets[id]
                .references
                .iter()
                .filter(|(_, flags)| flags & edge::HARD != 0 && flags & edge::GAME != 0);
            pending.extend(hard.map(|&(to, _)| to));
        }
    }
    let mut draft = ReportDraft { map: MAP.to_owned(), ..ReportDraft::default() };
    for (id, asset) in loaded.into_iter().map(|id| (id, &library.assets[id])) {
        let (path, size) = (
            format!("{}.{}", asset.package, PackageName(&asset.package).short_name()),
            size_of(&asset.package).div_ceil(1024),
        );
        match asset.class.rsplit('.').next().unwrap_or_default() {
            // Streaming has left out the largest mip of every other texture.
            "Texture2D" => {
                draft.textures.push((path, if id % 2 == 0 { size } else { size.div_ceil(4) }, size))
            }
            class @ ("StaticMesh" | "SkeletalMesh" | "SoundWave") => {
                draft.objects.push((class.to_owned(), path, size))
            }
            _ => {}
        }
    }
    ("Saved/Profiling/MemReports/Harbor.memreport".to_owned(), draft.text().into())
}
