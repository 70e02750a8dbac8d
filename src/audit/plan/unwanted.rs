//! Proposes to take out the project's content that is not meant to ship.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::ledger::{Ledger, Proposal, SideEffect};
use super::plugins::listed;
use super::{Lines, Step, StepKind, folders};
use crate::Cause;
use crate::audit::Node;
use crate::audit::findings::content::Unwanted;
use crate::mount::ancestors;
use crate::name::fold;
use crate::registry::{Origin, PackageId};

const STARTER_FOLDERS: [&str; 2] = ["/Game/StarterContent", "/Game/MobileStarterContent"];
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
        let is_starter = || {
            fold::contains(folder, "StarterContent")
                && ancestors(folder).any(|above| fold::is_any(above, &STARTER_FOLDERS))
        };
        Unwanted::of(ledger.build, package)
            .map(Self::Marked)
            .or_else(|| is_starter().then_some(Self::Starter))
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
    let registry = ledger.build.registry();
    let is_held = |&package: &PackageId| {
        registry.needed_by(package).any(|from| ledger.stays(from) && !members.contains(&from))
    };
    let held = members.iter().copied().filter(is_held).collect();
    let reached = registry.reach(held, |_, to| members.contains(&to));
    members.iter().copied().filter(|package| reached[package.index()]).collect()
}

fn short_names(ledger: &Ledger<'_>, packages: impl Iterator<Item = PackageId>) -> String {
    let mut names = Vec::from_iter(
        packages.map(|one| Node::Package(one).short_name(ledger.build).into_owned()),
    );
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
    let ([key, name], registry) = (category.words(), ledger.build.registry());
    let (key, title) = match is_used {
        true => (format!("{key}-in-use"), format!("Replace the {name} that the game refers to")),
        false => (key.to_owned(), format!("Take out the unreferenced {name}")),
    };
    let rows = packages.iter().map(|&package| ledger.removal(package)).collect();
    let mut step = Step::new(StepKind::Unwanted, &key, title, rows);
    let is_excluded =
        matches!(category, Category::Marked(Unwanted::NeverCookRule | Unwanted::NeverCookFolder));
    let folders =
        folders::covering(ledger, packages).filter(|all| all.len() <= MAX_LINES && !is_excluded);
    step.lines = folders.map(|folders| Lines::never_cooking(folders.into_iter()));
    let removal = match step.lines {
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
        let users = packages.iter().flat_map(|&package| registry.needed_by(package));
        let users = short_names(
            ledger,
            users.filter(|from| ledger.stays(*from) && !members.contains(from)),
        );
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
    Proposal { step, effect: SideEffect::Uncooks }
}

/// Why it cannot be told that nothing refers to a package.
fn doubt_about_references(ledger: &Ledger<'_>) -> Option<&'static str> {
    let registry = ledger.build.registry();
    let [of_game, _] = registry.unread_cells();
    match registry.reference_origin() {
        None => Some(Cause::Graph.explanation()),
        Some(Origin::Derived) => Some(
            "Unused Starter Content was not looked for, since only hard references are known. \
             It needs the cook's Metadata/DevelopmentAssetRegistry.bin.",
        ),
        _ if of_game.cells().next().is_some() => Some(
            "Unused Starter Content was not looked for, since the references of some World Partition cells \
             are not known. It needs the cooked files of the cells.",
        ),
        _ => None,
    }
}

/// A map is never removed, and the Starter Content's own maps keep most of it in a build.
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
             A plan never removes a map. If the game does not open them, take them out of the cook.",
            crate::size_text::size(bytes)
        ));
    }
}

pub(super) fn propose(ledger: &mut Ledger<'_>) -> Vec<Proposal> {
    let own = ledger.remaining().filter(|&package| !ledger.is_engines(package));
    let mut found = Vec::from_iter(own.filter_map(|one| Some((one, Category::of(ledger, one)?))));
    if let Some(doubt) = doubt_about_references(ledger) {
        let has_graph = ledger.build.registry().has_graph();
        if found.extract_if(.., |one| one.1 == Category::Starter || !has_graph).count() > 0 {
            ledger.could_not_check(StepKind::Unwanted, doubt);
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
    groups
        .iter()
        .map(|(&(category, is_used), all)| proposal(ledger, category, is_used, all))
        .collect()
}
