//! Large textures that have no mips, or that keep all of them in memory.
//!
//! Finding `never_streams`: A project texture of 1 MB or more that has no mips, or keeps all of them inline. At
//! stake: Its resident memory.

use crate::Build;
use crate::audit::checks::cases::own_textures;
use crate::audit::checks::{Check, Evidence, Finder, needs};
use crate::audit::contents;
use crate::audit::contents::tags;
use crate::registry::PackageId;

pub(super) static CHECK: Check = Check {
    wants: &[needs::cook, |build| needs::texture_contents(build, "")],
    finder: Some(Finder {
        key: "never_streams",
        title: "Large textures that never stream",
        advice: "All of each is in memory while it is loaded. Give it mips and sides that are powers of two, and untick Never Stream. If it is for the interface, make it smaller.",
        find,
        cases_overlap: false,
    }),
    ..Check::EMPTY
};

const MIN_RESIDENT_BYTES: u64 = 1 << 20;

fn find(build: &Build) -> Vec<Evidence> {
    let evidence = |package: PackageId| {
        let texture = contents::known(build)?.of(package).ok()?.main_texture()?;
        // The engine streams no cube map, whatever its settings.
        let is_always_loaded =
            texture.resident_bytes == texture.bytes() && !texture.is_virtual() && !texture.is_cube;
        let why =
            if texture.mips().len() == 1 { "has no mips" } else { "keeps all its mips inline" };
        let group = tags::texture_group(build, package).map(|group| format!(" (group {group})"));
        (is_always_loaded && texture.resident_bytes >= MIN_RESIDENT_BYTES).then(|| Evidence {
            package,
            bytes: Some(texture.resident_bytes),
            note: format!("{} {why}{}", texture.description(), group.unwrap_or_default()),
        })
    };
    own_textures(build).filter_map(evidence).collect()
}
