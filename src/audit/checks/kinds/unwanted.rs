//! The project's content that ships although it is not meant to.
//!
//! Finding `unwanted`: NeverCook or Developers content, and editor utilities. Also engine editor content of 64 KB
//! or more that the project uses. At stake: The package.
//!
//! Step `unwanted`: Take out Developers, NeverCook and editor content, and Starter Content that nothing refers to.
//! Not for: What a map that stays needs.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::audit::checks::cases::{is_starter_content, named};
use crate::audit::checks::{
    Check, Edit, Evidence, Finder, Fix, Ledger, Proposal, SideEffect, Step, StepKind, folders,
    needs,
};
use crate::audit::short_name;
use crate::manage::CookRule;
use crate::name::fold;
use crate::registry::PackageId;
use crate::size_text::listed;
use crate::{Build, Result};

pub(super) static CHECK: Check = Check {
    needs: &[needs::cook],
    finder: Some(Finder {
        key: "unwanted",
        title: "Shipped, but not meant to",
        advice: "Replace it in the packages that refer to it, or move it to a proper folder if it is meant to ship.",
        find,
        cases_overlap: false,
    }),
    fixes: &[Fix { kind: STEP, order: 30, measures: Fix::ANY_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "unwanted", title: "Not meant to ship" };

/// Nearly every project refers to a few small editor assets, such as the standard macros.
const MIN_EDITOR_CONTENT_BYTES: u64 = 64 << 10;

/// Why a package is not meant to ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Unwanted {
    NeverCookRule,
    NeverCookFolder,
    Developers,
    EditorContent,
}

impl Unwanted {
    /// By the project's rules, its folder and its class.
    pub fn of(build: &Build, package: PackageId) -> Option<Self> {
        let (folder, management) = (build.registry().folder(package), build.management());
        let is_under = |top: &str| {
            fold::strip_prefix(folder, top.trim_end_matches('/'))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        Some(match () {
            _ if management.cook_rule(package) == Some(CookRule::NeverCook) => Self::NeverCookRule,
            _ if management.settings().never_cooked.iter().any(|top| is_under(top)) => {
                Self::NeverCookFolder
            }
            _ if is_under("/Game/Developers") => Self::Developers,
            _ if build.class_of(package).starts_with("EditorUtility") => Self::EditorContent,
            _ => return None,
        })
    }

    fn words(self) -> &'static str {
        match self {
            Self::NeverCookRule => "its cook rule is NeverCook",
            Self::NeverCookFolder => "it is in DirectoriesToNeverCook",
            Self::Developers => "it is in a Developers folder",
            Self::EditorContent => "it is editor content",
        }
    }
}

fn find(build: &Build) -> Vec<Evidence> {
    let registry = build.registry();
    let evidence = |package: PackageId| {
        let users = || {
            registry
                .needed_by(package)
                .filter(|&from| !build.is_engine_content(from))
                .collect::<Vec<_>>()
        };
        // The engine ships some of its editor content by itself.
        let of_engine = || {
            let is_under = |start| fold::strip_prefix(registry.folder(package), start).is_some();
            let is_pulled_in = (is_under("/Engine/Editor") || is_under("/Engine/VREditor"))
                && registry.size(package) >= Some(MIN_EDITOR_CONTENT_BYTES)
                && !users().is_empty();
            is_pulled_in.then_some(Unwanted::EditorContent)
        };
        let what = Unwanted::of(build, package).or_else(of_engine)?.words();
        let users = users();
        let note = if users.is_empty() {
            what.to_owned()
        } else {
            format!("{what}; used by {}", named(build, &users))
        };
        Some(Evidence { package, bytes: registry.size(package), note })
    };
    build.registry().cooked_packages().filter_map(evidence).collect()
}

/// More folders than this are better handed to the editor as a collection.
const MAX_LINES: usize = 12;
const MAX_NAMED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Category {
    Marked(Unwanted),
    Starter,
}

impl Category {
    fn of(ledger: &Ledger<'_>, package: PackageId) -> Option<Self> {
        let folder = ledger.build.registry().folder(package);
        Unwanted::of(ledger.build, package)
            .map(Self::Marked)
            .or_else(|| is_starter_content(folder).then_some(Self::Starter))
    }

    /// Its part of a step's id, and its name in a title.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Marked(Unwanted::NeverCookRule) => {
                ["never-cook-rule", "content whose cook rule is NeverCook"]
            }
            Self::Marked(Unwanted::NeverCookFolder) => {
                ["never-cook-folder", "content from DirectoriesToNeverCook"]
            }
            Self::Marked(Unwanted::Developers) => {
                ["developers", "content from the Developers folder"]
            }
            Self::Marked(Unwanted::EditorContent) => ["editor", "editor utilities"],
            Self::Starter => ["starter-content", "Starter Content"],
        }
    }
}

/// Those of `members` that a package which stays leads to.
fn still_used(ledger: &Ledger<'_>, members: &HashSet<PackageId>) -> HashSet<PackageId> {
    let is_held = |&package: &PackageId| ledger.users(package).any(|from| !members.contains(&from));
    let mut reached = vec![false; ledger.build.registry().packages().len()];
    let held = members.iter().copied().filter(is_held);
    ledger.reach(&mut reached, held, |to| members.contains(&to)).into_iter().collect()
}

fn short_names(ledger: &Ledger<'_>, packages: impl Iterator<Item = PackageId>) -> String {
    let mut names = Vec::from_iter(packages.map(|one| short_name(ledger.build, one)));
    names.sort_unstable();
    names.dedup();
    if names.len() > MAX_NAMED + 1 {
        let more = names.drain(MAX_NAMED..).len();
        names.push(format!("{more} more"));
    }
    listed(&Vec::from_iter(names.iter().map(String::as_str)))
}

fn proposal(
    ledger: &Ledger<'_>,
    category: Category,
    is_used: bool,
    packages: &[PackageId],
) -> Proposal {
    let [key, name] = category.words();
    let (key, title) = if is_used {
        (format!("{key}-in-use"), format!("Replace the {name} that the game refers to"))
    } else {
        (key.to_owned(), format!("Take out the unreferenced {name}"))
    };
    let rows = packages.iter().map(|&package| ledger.removal(package)).collect();
    let mut step = Step::new(STEP, &key, title, rows);
    let is_excluded =
        matches!(category, Category::Marked(Unwanted::NeverCookRule | Unwanted::NeverCookFolder));
    let folders =
        folders::covering(ledger, packages).filter(|all| all.len() <= MAX_LINES && !is_excluded);
    step.edits = folders.and_then(Edit::never_cooking).unwrap_or_default();
    let removal = match step.edits.first() {
        Some(_) => "Add this to Config/DefaultGame.ini.",
        None if is_excluded => {
            "The settings exclude it already, so this cook may be older than they are. Make a full cook."
        }
        None => {
            "Export this step as a collection, and in the editor delete its assets or move them to a folder that is never cooked."
        }
    };
    if is_used {
        let members = HashSet::from_iter(packages);
        let users = packages.iter().flat_map(|&package| ledger.users(package));
        let users = short_names(ledger, users.filter(|from| !members.contains(from)));
        step.how = format!("First replace or clear the references in {users}. {removal}");
        step.risk = "The game loads this content today. Look at everything that referred to it. \
                     What replaces it is not in the figure. If it is meant to ship, move it and leave this step out."
            .to_owned();
    } else {
        step.how = removal.to_owned();
        step.risk =
            "No other asset in the build refers to it. Check that no code loads it by its path."
                .to_owned();
    }
    if category == Category::Starter {
        step.how += " As a rule it ships because the project cooks everything: bCookAll is set, or no map is \
                     listed in MapsToCook. Listing the game's maps there leaves it out too.";
    }
    Proposal::new(step, SideEffect::Uncooks)
}

/// Why it cannot be told that nothing refers to a package.
fn doubt_about_references(ledger: &Ledger<'_>) -> Option<String> {
    let build = ledger.build;
    let of_cells =
        || build.cause(crate::caveat::Input::Cells).map(|cause| cause.explanation().to_owned());
    let doubt =
        needs::all_references(build).or_else(of_cells).or_else(|| needs::start_settings(build))?;
    Some(format!(
        "Whether the game uses its Starter Content or its developers' content is not known. {doubt}"
    ))
}

/// This kind of step removes no map, and the Starter Content's own maps keep most of it in a build.
fn note_maps(
    ledger: &mut Ledger<'_>,
    maps: &[PackageId],
    members: &HashSet<PackageId>,
    used: &HashSet<PackageId>,
) {
    let with_maps = members.iter().chain(maps).copied().collect();
    let used_anyway = still_used(ledger, &with_maps);
    let freed =
        || used.iter().chain(maps).copied().filter(|package| !used_anyway.contains(package));
    let bytes = freed().map(|package| ledger.left(package)).fold(0, u64::saturating_add);
    if bytes >= ledger.min_bytes {
        let names = short_names(ledger, freed().filter(|package| maps.contains(package)));
        ledger.notes.push(format!(
            "Sample or developer maps that no other asset refers to keep {} in the build: {names}. \
             If the game does not open them, list its maps in MapsToCook.",
            crate::size_text::size(bytes)
        ));
    }
}

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let own = ledger.remaining().filter(|&package| !ledger.is_engine_content(package));
    let mut found = Vec::from_iter(own.filter_map(|one| Some((one, Category::of(ledger, one)?))));
    let doubt = doubt_about_references(ledger);
    if let Some(doubt) = &doubt {
        let has_graph = ledger.build.registry().has_graph();
        if found.extract_if(.., |one| one.1 == Category::Starter || !has_graph).count() > 0 {
            ledger.could_not_check(STEP, doubt);
        }
    }
    let management = ledger.build.management();
    let is_idle_map = |package: PackageId| {
        ledger.build.class_of(package) == "World"
            && !ledger.is_kept(package)
            && management.settings_naming(package).is_empty()
    };
    let maps = Vec::from_iter(found.iter().map(|one| one.0).filter(|&one| is_idle_map(one)));
    found.retain(|&(package, _)| ledger.may_remove(package));
    let members = found.iter().map(|one| one.0).collect();
    let used = still_used(ledger, &members);
    if !maps.is_empty() {
        note_maps(ledger, &maps, &members, &used);
    }
    // What a map that stays needs cannot simply be replaced, and Starter Content is there to be used.
    let of_maps = ledger.build.registry().reach(maps, |_, to| members.contains(&to));
    let mut groups = BTreeMap::<_, Vec<PackageId>>::new();
    for (package, category) in found {
        let is_used = used.contains(&package);
        if !is_used || category != Category::Starter && !of_maps[package.index()] {
            groups.entry((category, is_used)).or_default().push(package);
        }
    }
    // Of the other kinds, the project itself has said that they must not ship.
    if let Some(doubt) = doubt
        && groups.remove(&(Category::Marked(Unwanted::Developers), false)).is_some()
    {
        ledger.could_not_check(STEP, doubt);
    }
    Ok(groups
        .iter()
        .map(|(&(category, is_used), all)| proposal(ledger, category, is_used, all))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::checks::tests::found;
    use crate::fixture::{self, *};

    #[test]
    fn developers_editor_and_never_cooked_content_is_unwanted() {
        let mut cook = fixture::shooter();
        cook.ini += "[/Script/UnrealEd.ProjectPackagingSettings]\n+DirectoriesToNeverCook=(Path=\"/Game/Test\")\n";
        cook.add("/Game/Developers/Shared/T_Try", "Texture2D", 9 * KB).add(
            "/Game/Test/T_Grid",
            "Texture2D",
            8 * KB,
        );
        cook.add("/Game/Testing/T_Fine", "Texture2D", KB).add(
            "/Engine/EditorMeshes/SM_Big",
            "StaticMesh",
            70 * KB,
        );
        cook.add("/Engine/EditorResources/S_Actor", "Texture2D", KB).edges(
            "Menu",
            HARD,
            "T_Try SM_Big S_Actor",
        );
        assert_eq!(
            found(&cook, &CHECK),
            [
                "SM_Big 70: it is editor content; used by Menu",
                "T_Try 9: it is in a Developers folder; used by Menu",
                "T_Grid 8: it is in DirectoriesToNeverCook"
            ]
        );
    }
}
