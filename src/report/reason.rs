//! Words why a root was cooked, and what to change so that a package leaves the build.

use super::number::counted;
use crate::Build;
use crate::audit::{Node, Why};
use crate::manage::{CookReason, SettingLine};
use crate::name::PackageName;
use crate::registry::PackageId;

/// Gives the part of a file's path to show.
type Shown = fn(&str) -> &str;

/// Why a chain's root was cooked.
pub(crate) fn reason_text(build: &Build, why: &Why, shown: Shown) -> String {
    let and_more = |first: String, count: usize| {
        if count > 1 { format!("{first} and {} more", count - 1) } else { first }
    };
    let named = why.settings.first().map(|setting| {
        let whose = if setting.reason == CookReason::EngineSetting {
            "the engine's own setting "
        } else {
            ""
        };
        let first = format!(
            "named by {whose}{} in {}, line {}",
            setting.what(),
            shown(&setting.file),
            setting.line
        );
        and_more(first, why.settings.len())
    });
    let managed = why.managers.first().map(|&first| {
        and_more(format!("managed by {}", build.management().id(first)), why.managers.len())
    });
    let inferred = match why.reason {
        Some(CookReason::WholeContent) => "the cook took all of Content (inferred)",
        Some(CookReason::Map) => "a map of the project, so the cook was asked for it (inferred)",
        Some(CookReason::Startup) => {
            "the editor loaded it while starting, and the cooker takes what is loaded (inferred)"
        }
        _ => "reason not recorded",
    };
    named
        .into_iter()
        .chain(managed)
        .reduce(|a, b| format!("{a}; {b}"))
        .unwrap_or_else(|| inferred.to_owned())
}

/// What to change so that the last package of a chain leaves the build. `None` unless it starts at a root.
pub(crate) fn remedy_text(build: &Build, why: &Why, shown: Shown) -> Option<String> {
    let (root, package) = (why.chain.first()?.package, why.chain.last()?.package);
    let retention = build.retention();
    if !retention.is_root(root) {
        return None;
    }
    let mut owners = std::iter::successors(Some(package), |&one| retention.owner(one));
    let root_is_enough = owners.any(|owner| owner == root)
        && build.registry().needed_by(root).all(|from| is_below(build, from, root));
    let by_root = remedy_for_root(build, why, root, shown);
    Some(match (remedy_by_reference(build, why), root_is_enough) {
        (Some(by_reference), true) if why.reason > Some(CookReason::EngineSetting) => {
            format!(
                "To leave it out, {by_reference}. If the game does not use {}, {by_root}.",
                name(build, root)
            )
        }
        (Some(by_reference), _) => format!("To leave it out, {by_reference}."),
        (None, true) => format!("To leave it out, {by_root}."),
        (None, false) => format!(
            "To leave it out, {by_root}. Other packages lead to it too, and have to go as well."
        ),
    })
}

fn name(build: &Build, package: PackageId) -> String {
    Node::Package(package).short_name(build).into_owned()
}

/// Whether a package leaves the build with `owner`.
fn is_below(build: &Build, package: PackageId, owner: PackageId) -> bool {
    std::iter::successors(Some(package), |&one| build.retention().owner(one))
        .any(|one| one == owner)
}

/// The last reference of the chain that the project can edit.
fn remedy_by_reference(build: &Build, why: &Why) -> Option<String> {
    let is_editable = |pair: &&[crate::audit::Link]| {
        !build.is_engine_content(pair[0].package)
            && !pair[1].implied.is_some_and(|implied| implied.is_part())
    };
    let pair = why.chain.windows(2).rfind(is_editable)?;
    let (from, to, end) = (pair[0].package, pair[1].package, why.chain.last()?.package);
    let shown_from = build.registry().owning_package(from).unwrap_or(from);
    let mut text =
        format!("remove the reference from {} to {}", name(build, shown_from), name(build, to));
    let others = build
        .registry()
        .needed_by(to)
        .filter(|&other| other != from && !is_below(build, other, to));
    if let count @ 1.. = others.count() {
        text += &format!(", and likewise from {}", counted(count, "other package"));
    }
    if build.own_reason(to).is_some() {
        text += &format!(
            ". {} is a root as well, so the cook also has to stop asking for it",
            name(build, to)
        );
    } else if !is_below(build, end, to) {
        text += ". Other packages lead to it too, and have to go as well";
    }
    Some(text)
}

fn remedy_for_root(build: &Build, why: &Why, root: PackageId, shown: Shown) -> String {
    let (name, long_name) = (name(build, root), build.registry().name(root));
    let plugin =
        Some(PackageName(&long_name).root()).filter(|root| !["Engine", "Game"].contains(root));
    let without_plugin =
        plugin.map(|plugin| format!("disable the {plugin} plugin, if the project does not use it"));
    let lists_maps = !build.management().settings().maps_to_cook.is_empty();
    match (why.reason, why.settings.first(), why.managers.first()) {
        (Some(CookReason::Manager), _, Some(&manager)) => {
            let management = build.management();
            if management.package(manager) == Some(root) {
                format!("give {} the cook rule NeverCook, or move it out of the folders that the Asset Manager scans", management.id(manager))
            } else {
                format!("take {name} out of what {} manages", management.id(manager))
            }
        }
        (Some(CookReason::EngineSetting), Some(SettingLine { key, .. }), _) => without_plugin.unwrap_or_else(|| {
            match why.settings[0].names_folder() {
                true => format!("move {name} out of the folder that {key} names, or clear that setting in the project's Config"),
                false => format!("set {key} to a smaller asset of the same kind in the project's Config, and test the game"),
            }
        }),
        (Some(CookReason::Code), Some(line), _) => format!("remove its path from {}, line {}", shown(&line.file), line.line),
        (_, Some(line), _) if line.names_folder() => format!("move {name} out of its folder, or narrow {}", line.key),
        (_, Some(line), _) => format!("change {} in the project's settings", line.key),
        (Some(CookReason::WholeContent), ..) if lists_maps => {
            format!("turn off \"Cook everything in the project content directory\" (bCookAll), or delete {name}")
        }
        (Some(CookReason::WholeContent), ..) => {
            "list the game's maps in MapsToCook, so that the cook takes only what they use".to_owned()
        }
        (Some(CookReason::Map), ..) if lists_maps => {
            format!("take {name} off the cook's command line or the launch profile, since MapsToCook does not list it")
        }
        (Some(CookReason::Map), ..) => "list only the maps that the game needs in MapsToCook".to_owned(),
        (Some(CookReason::Startup), ..) => without_plugin.unwrap_or_else(|| {
            format!("add the folder of {name} to DirectoriesToNeverCook, and test the game, since the engine may load it too")
        }),
        _ => format!("find what asks for {name}: code, the cook's command line, or a cook of all of Content"),
    }
}
