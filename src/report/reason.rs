//! Words why a root was cooked, and what to change so that a package leaves the build.

use super::counted;
use crate::Build;
use crate::audit::checks::kinds::{engine_content, plugins};
use crate::audit::links::reasons;
use crate::audit::links::reasons::CookEvidence;
use crate::audit::{Why, short_name};
use crate::caveat::Input;
use crate::manage::CookReason;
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
        Some(CookReason::Startup) if !build.management().has_cooks_list() => {
            "the editor loaded it while starting, or the engine's own settings name it (inferred)"
        }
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

/// What to change so that the last package of a chain leaves the build. `None` unless the chain starts
/// at a root, or if staging leaves the package out already.
pub(crate) fn remedy_text(build: &Build, why: &Why, shown: Shown) -> Option<String> {
    let (root, package) = (why.chain.first()?.package, why.chain.last()?.package);
    if !build.retention().is_root(root) || build.left_out_by(package).is_some() {
        return None;
    }
    let evidence = build.content.cache.get::<CookEvidence>();
    let root_name = build.registry().name(root);
    // The evidence is read only where a root has no recorded reason.
    let is_outside = evidence.unwrap_or(&CookEvidence::default()).is_outside_project(&root_name);
    if is_outside
        && !matches!(why.reason, Some(CookReason::Manager | CookReason::Setting | CookReason::Code))
    {
        return Some(remedy_in_engine(build, why, root, package));
    }
    let (by_root, root_name) = (remedy_for_root(build, why, root, shown), short_name(build, root));
    // Nothing but the cook's own choice asks for it, so the game may well not use it.
    let is_unasked = why.reason.is_none() || why.reason >= Some(CookReason::WholeContent);
    let is_roots_alone = is_below(build, package, root)
        && build.registry().needed_by(root).all(|from| is_below(build, from, root));
    Some(match remedy_by_reference(build, why) {
        Some(by_reference) if is_unasked => {
            format!("If the game does not use {root_name}, {by_root}. Otherwise {by_reference}.")
        }
        None if is_unasked => format!("If the game does not use {root_name}, {by_root}."),
        Some(by_reference) => format!("To leave it out, {by_reference}."),
        None if is_roots_alone => format!("To leave it out, {by_root}."),
        None => format!(
            "To leave it out, {by_root}. Other packages lead to it too, and have to go as well."
        ),
    })
}

/// For what the engine asks for by itself. It crashes without much of that, so only what `plan` would
/// propose is advised.
fn remedy_in_engine(build: &Build, why: &Why, root: PackageId, package: PackageId) -> String {
    let [root_name, own_name] = [root, package].map(|one| build.registry().name(one));
    let plugin = PackageName(&root_name).root();
    let by_plugin = plugins::way_to_drop(plugin).filter(|_| plugin != "Game");
    match (engine_content::step_for(&own_name), by_plugin, why.settings.first()) {
        (Some(title), ..) => format!(
            "To leave it out, exclude it in DefaultPakFileRules.ini, as the plan's step “{title}” does."
        ),
        (_, Some(way), _) if PackageName(&own_name).root() == plugin => {
            format!("To leave it out, {way}.")
        }
        (_, Some(way), _) => format!(
            "To leave {} out, {way}. The engine may still need this package.",
            short_name(build, root)
        ),
        (.., Some(line)) if !line.names_folder() => {
            format!(
                "The engine needs some asset there. To replace it, set {} to a smaller one in the project's Config, and test the game.",
                line.key
            )
        }
        _ => "There is nothing safe to change: the engine may load it by itself.".to_owned(),
    }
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
    if build.class_of(to) == "MapBuildDataRegistry" {
        return Some(format!(
            "do without the baked lighting of {}, by Force No Precomputed Lighting in its World Settings. Lower lightmap resolutions make it smaller",
            short_name(build, from)
        ));
    }
    let shown_from = build.registry().owning_package(from).unwrap_or(from);
    let mut text = format!(
        "remove the reference from {} to {}",
        short_name(build, shown_from),
        short_name(build, to)
    );
    let others = build
        .registry()
        .needed_by(to)
        .filter(|&other| other != from && !is_below(build, other, to));
    if let count @ 1.. = others.count() {
        text += &format!(", and likewise from {}", counted(count, "other package"));
    }
    if reasons::known(build).is_some_and(|reasons| reasons.of_root(to).is_some()) {
        text += &format!(
            ". {} is a root as well, so the cook also has to stop asking for it",
            short_name(build, to)
        );
    } else if !is_below(build, end, to) {
        text += ". Other packages lead to it too, and have to go as well";
    }
    Some(text)
}

fn remedy_for_root(build: &Build, why: &Why, root: PackageId, shown: Shown) -> String {
    let (name, management) = (short_name(build, root), build.management());
    let lists_maps = !management.settings().maps_to_cook.is_empty();
    let by_line = why.settings.first().map(|line| match line.reason {
        CookReason::Code => {
            format!("remove its path from {}, line {}", shown(&line.file), line.line)
        }
        _ if line.names_folder() => {
            format!("move {name} out of the folder that {} names", line.key)
        }
        _ => format!("change {} in the project's settings", line.key),
    });
    let by_manager = why.managers.first().map(|&manager| {
        if management.package(manager) == Some(root) {
            format!("give {} the cook rule NeverCook", management.id(manager))
        } else {
            format!("take {name} out of what {} manages", management.id(manager))
        }
    });
    let recorded = by_line.into_iter().chain(by_manager).reduce(|a, b| format!("{a}, and {b}"));
    recorded.unwrap_or_else(|| match why.reason {
Some(CookReason::WholeContent) if lists_maps => format!("turn off \"Cook everything in the project content directory\" (bCookAll), or delete {name}"),
Some(CookReason::WholeContent) => "list the game's maps in MapsToCook, so that the cook takes only what they use".to_owned(),
Some(CookReason::Map) if lists_maps => "take it off the cook's command line or the launch profile, since MapsToCook does not list it".to_owned(),
Some(CookReason::Map) => "list only the maps that the game needs in MapsToCook".to_owned(),
_ if build.cause(Input::References).is_some() => "find what asks for it. A soft reference may, which only the cook's development registry would show".to_owned(),
_ => "find what asks for it: code, the cook's command line, or a cook of all of Content".to_owned(),
})
}
