//! The checks that lacked their data, and what would supply it.

use super::{FindingKind, cooked, is_engines};
use crate::audit::figure::contents::{has_pixel_class, main_texture};
use crate::format::registry::Version;
use crate::registry::{Origin, PackageId};
use crate::{Build, Cause};

/// A check that could not be made, or not for every package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotChecked {
    /// Which check.
    pub kind: FindingKind,
    /// What it lacked and what would supply that, for a user.
    pub reason: String,
}

/// Why the build cannot tell which references lead to packages that were not cooked.
pub(super) fn about_references(build: &Build) -> Option<&'static str> {
    let registry = build.registry();
    let is_recorded =
        [registry.reference_origin(), registry.size_origin()] == [Some(Origin::Recorded); 2];
    match () {
        _ if build.info().is_dlc() => {
            Some("A DLC leaves the game's packages out. Check the cook of the whole game.")
        }
        _ if !is_recorded => Some("It needs the cook's Metadata/DevelopmentAssetRegistry.bin."),
        _ if registry.version < Version::EDGE_FLAGS => {
            Some("Before Unreal Engine 4.26 a registry does not mark editor-only references.")
        }
        _ => None,
    }
}

/// How many of some packages were not looked into, and why the first was not.
fn unread(
    reasons: impl Iterator<Item = Option<Cause>>,
    what: &str,
    instead: &str,
) -> Option<String> {
    let (mut all, mut unread, mut first) = (0, 0, None);
    for reason in reasons {
        (all, unread, first) = (all + 1, unread + usize::from(reason.is_some()), first.or(reason));
    }
    let how_many = match unread == all {
        true => format!("No {what} was looked into"),
        false => format!("Of {all} {what}s, {unread} could not be looked into"),
    };
    Some(format!("{how_many}{instead}. {}", first?.explanation()))
}

/// The checks of [`findings`](super::findings) that lacked their data, in the order of their kinds.
pub fn not_checked(build: &Build) -> Vec<NotChecked> {
    use FindingKind::*;
    let kinds = [
        Duplicated,
        CrossChunk,
        NotCooked,
        Unwanted,
        Identical,
        Textures,
        HeavyReferences,
        NeverStreams,
    ];
    let check = |kind| Some(NotChecked { kind, reason: why_not_checked(build, kind)? });
    kinds.into_iter().filter_map(check).collect()
}

pub(in crate::audit) fn why_not_checked(build: &Build, kind: FindingKind) -> Option<String> {
    let registry = build.registry();
    let is_own = |&one: &PackageId| !is_engines(build, one) && !build.takes_no_room(one);
    let textures = || {
        let textures = cooked(build).filter(|&package| has_pixel_class(build, package));
        textures.filter(is_own).map(|package| main_texture(build, package).err())
    };
    let is_media = |&package: &PackageId| {
        has_pixel_class(build, package)
            || ["SoundWave", "StaticMesh"].contains(&build.class_of(package))
    };
    let media = cooked(build).filter(is_media).filter(is_own);
    let media = media.map(|package| build.package_summary(package).err());
    let lacking = |lacks: bool, missing: Cause| lacks.then(|| missing.explanation().to_owned());
    let no_graph = || lacking(!registry.has_graph(), Cause::Graph);
    let no_chunks = || {
        let has_none = cooked(build).all(|package| build.management().chunks(package).is_empty());
        has_none.then(|| {
            "The build records no chunks. Open a cook or a staged build that has them.".to_owned()
        })
    };
    let uncooked = (registry.size_origin() == Some(Origin::Source))
        .then(|| "The project has not been cooked. Cook it, and open it again.".to_owned());
    let only_registry = ", so only the registry's tags and sizes were used for those";
    match kind {
        FindingKind::Duplicated => no_chunks(),
        FindingKind::CrossChunk => no_graph().or_else(no_chunks),
        FindingKind::NotCooked => about_references(build).map(str::to_owned),
        FindingKind::Unwanted => uncooked,
        FindingKind::Identical => uncooked.or_else(|| unread(media, "asset", only_registry)),
        FindingKind::Textures => uncooked.or_else(|| unread(textures(), "texture", only_registry)),
        FindingKind::HeavyReferences => no_graph().or(lacking(!registry.has_sizes(), Cause::Sizes)),
        FindingKind::NeverStreams => uncooked.or_else(|| unread(textures(), "texture", "")),
    }
}
