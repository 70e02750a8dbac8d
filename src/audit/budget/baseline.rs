//! Whether an earlier build can serve as the baseline of a check.

use rayon::prelude::*;

use crate::Build;
use crate::audit::Measure;
use crate::discover::layout::is_same_platform;
use crate::mount::{Handle, Mount};
use crate::name::PackageName;
use crate::registry::PackageId;

/// Why growth from `old` to `new` would say nothing. `any_platform` is set where a user picked the
/// baseline's platform.
pub(super) fn why_unsuitable(
    old: &Build,
    new: &Build,
    measure: Measure,
    any_platform: bool,
) -> Option<String> {
    let (before, after) = (old.info(), new.info());
    let origins = [old, new].map(|build| build.registry().size_origin());
    let is_other_dlc = before.kind == after.kind
        && after.kind == crate::BuildKind::Dlc
        && before.variant != after.variant;
    Some(match () {
        _ if is_same_build(old, new, measure) => "the baseline is this build itself".to_owned(),
        _ if !any_platform && !is_same_platform(&before.platform, &after.platform) => {
            format!(
                "the baseline is for {}; to compare with another platform, name it",
                before.platform
            )
        }
        _ if before.is_dlc() != after.is_dlc() => {
            "one of the two builds is a DLC and the other a whole game".to_owned()
        }
        _ if !after.is_dlc() && is_other_game(old, new) => {
            format!(
                "the baseline is of another game{}",
                old.game.as_ref().map(|name| format!(", {name}")).unwrap_or_default()
            )
        }
        _ if !any_platform && is_other_dlc => format!("the baseline is another DLC, {}", before.id),
        _ if measure == Measure::Cooked && origins[0] != origins[1] && !origins.contains(&None) => {
            "the two builds measure disk sizes in different ways".to_owned()
        }
        _ => return None,
    })
}

/// Whether both take their sizes from the same files, and nothing is laid over the new one.
fn is_same_build(old: &Build, new: &Build, measure: Measure) -> bool {
    let files = |build: &Build| -> Vec<Handle> {
        // A snapshot has all its sizes, and a registry the cooked ones.
        let size_source = build
            .content
            .own_file
            .as_ref()
            .filter(|_| measure == Measure::Cooked || !build.mounts().has_containers());
        let counted = build
            .mounts()
            .mounts()
            .iter()
            .filter(|mount| size_source.is_none() || mount.is_manual());
        counted.filter_map(Mount::index_file).chain(size_source).cloned().collect()
    };
    let [before, after] = [old, new].map(files);
    let is_same_folder =
        || same_file::is_same_file(&old.info().path, &new.info().path).unwrap_or(false);
    new.management().what_if() == old.management().what_if()
        && before.len() == after.len()
        && before.iter().zip(&after).all(|(a, b)| a.is_same(b))
        && (!before.is_empty() || is_same_folder())
}

/// Names decide, unless the content says otherwise: a project can be renamed, and two can have one name.
fn is_other_game(old: &Build, new: &Build) -> bool {
    /// Fewer packages than this say nothing.
    const ENOUGH: usize = 20;
    let is_own = |build: &Build, package| {
        build.registry().ships(package)
            && PackageName(&build.registry().name(package)).is_under("/Game")
    };
    let [before, after] = [old, new]
        .map(|build| build.registry().par_packages().filter(|&one| is_own(build, one)).count());
    let is_in_both = |&one: &PackageId| {
        is_own(old, one) && new.registry().find(&old.registry().name(one)).is_some()
    };
    let shared = old.registry().par_packages().filter(is_in_both).count();
    match old.game.as_ref().zip(new.game.as_ref()) {
        Some((a, b)) if !a.eq_ignore_ascii_case(b) => {
            shared < ENOUGH || shared * 10 < before.max(after) * 9
        }
        _ => before.min(after) >= ENOUGH && shared * 10 < before.min(after),
    }
}
