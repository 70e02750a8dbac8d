//! The evidence that several checks need. Each function is a [`Need`](super::check::Need).

use super::evidence::settings::is_engine_ini;
use crate::audit::contents;
use crate::audit::contents::{has_pixel_class, main_texture};
use crate::caveat::Input;
use crate::registry::{Origin, PackageId};
use crate::{Build, Cause};

pub(super) const ONLY_REGISTRY: &str =
    ", so only the registry's tags and sizes were used for those";

pub(super) fn graph(build: &Build) -> Option<String> {
    (!build.registry().has_graph()).then(|| Cause::Graph.explanation().to_owned())
}

pub(super) fn finished_cook(build: &Build) -> Option<String> {
    let cause = build.cause(Input::Packages)?;
    Some(format!("A use may be among the packages that this build lacks. {}", cause.explanation()))
}

/// That nothing refers to a package can be told only from all of a finished cook's references.
pub(super) fn all_references(build: &Build) -> Option<String> {
    finished_cook(build)
        .or_else(|| build.cause(Input::References).map(|cause| cause.explanation().to_owned()))
}

/// The settings name the maps, the game mode and the game instance, to which no asset need refer.
pub(super) fn start_settings(build: &Build) -> Option<String> {
    let files = build.management().settings_files();
    let has_them = files.iter().any(|file| file.kind.is_cooks_list() || is_engine_ini(&file.path));
    (!has_them).then(|| {
        "Config/DefaultEngine.ini was not read. It names the first map, the game mode and other content that no asset \
         refers to. Open the project with its Config folder."
            .to_owned()
    })
}

pub(super) fn whole_game(build: &Build) -> Option<String> {
    let reason = "A DLC or a mod must keep the plugins and the shader formats of its base game. Plan the base game for this.";
    build.info().is_dlc().then(|| reason.to_owned())
}

pub(super) fn sizes(build: &Build) -> Option<String> {
    (!build.registry().has_sizes()).then(|| Cause::Sizes.explanation().to_owned())
}

pub(super) fn chunks(build: &Build) -> Option<String> {
    let has_none = build
        .registry()
        .cooked_packages()
        .all(|package| build.management().chunks(package).is_empty());
    has_none.then(|| {
        "The build records no chunks. Open a cook or a staged build that has them.".to_owned()
    })
}

pub(super) fn cook(build: &Build) -> Option<String> {
    (build.registry().size_origin() == Some(Origin::Source))
        .then(|| "The project has not been cooked. Cook it, and open it again.".to_owned())
}

/// `instead` says what the check does with those that were not read.
pub(super) fn texture_contents(build: &Build, instead: &str) -> Option<String> {
    let textures = own(build).filter(|&package| has_pixel_class(build, package));
    unread(textures.map(|package| main_texture(build, package).err()), "texture", instead)
}

pub(super) fn media_contents(build: &Build) -> Option<String> {
    let is_media = |&package: &PackageId| {
        has_pixel_class(build, package)
            || ["SoundWave", "StaticMesh"].contains(&build.class_of(package))
    };
    let media = own(build).filter(is_media);
    unread(media.map(|package| contents::summary(build, package).err()), "asset", ONLY_REGISTRY)
}

fn own(build: &Build) -> impl Iterator<Item = PackageId> {
    build
        .registry()
        .cooked_packages()
        .filter(|&package| !build.is_engine_content(package) && !build.takes_no_room(package))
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
    let how_many = if unread == all {
        format!("No {what} was looked into")
    } else {
        format!("Of {all} {what}s, {unread} could not be looked into")
    };
    Some(format!("{how_many}{instead}. {}", first?.explanation()))
}
