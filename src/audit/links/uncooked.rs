//! Why a package of the project is not in the cook.

use std::collections::BTreeMap;

use super::source_packages::{source_packages, source_references};
use crate::manage::CookRule;
use crate::name::{ObjectPath, PackageName, fold};
use crate::registry::{PackageId, edge};
use crate::{Build, Error, Progress, Result};

/// The cooker writes no package for these, or only if the asset itself asks for it.
const EDITOR_CLASSES: [&str; 4] = [
    "PrimaryAssetLabel",
    "ObjectRedirector",
    "EditorUtilityBlueprint",
    "EditorUtilityWidgetBlueprint",
];
const MAX_MATCHES_SHOWN: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Absence {
    /// With the rule, in words.
    Excluded(String),
    /// With its class.
    EditorClass(String),
    /// An actor of a map that keeps each in a file of its own.
    PartOfMap,
    /// A cooked package refers to it in the game, so it should be there.
    Missing,
    /// The build is a DLC, which leaves out what the game itself has.
    OutsideDlc,
    EditorOnlyReferences,
    UncookedReferencers,
    Unreferenced,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Referencer {
    pub package: String,
    pub is_cooked: bool,
    /// False for a reference that only the editor has.
    pub is_in_game: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Uncooked {
    pub package: String,
    pub absence: Absence,
    /// From the registry and from `Content`, the cooked ones first.
    pub referencers: Vec<Referencer>,
    /// How many files in `Content` could not be read, and may refer to it too.
    pub unread: usize,
    /// Without the project's `Content`, only the registry has been asked.
    pub has_content: bool,
}

/// The uncooked packages in `Content` whose names hold every one of the words. External actors are left out.
pub(crate) fn search<'a>(
    build: &'a Build,
    words: &[&str],
    progress: &Progress,
) -> Result<Vec<&'a str>> {
    let uncooked = source_packages(build, progress)?.iter().filter(|source| !source.is_cooked);
    let fits = |name: &&str| {
        words.iter().all(|word| fold::contains(name, word))
            && PackageName(name).without_external_folder().is_none()
    };
    Ok(uncooked.map(|source| source.name.as_str()).filter(fits).collect())
}

/// The uncooked package in `Content` with this long or short name, if there is one.
pub(crate) fn find<'a>(
    build: &'a Build,
    text: &str,
    progress: &Progress,
) -> Result<Option<&'a str>> {
    let wanted = ObjectPath::parse(text.trim().trim_matches('"')).package;
    let mut found = search(build, &[wanted], progress)?;
    found.retain(|name| fold::is_any(wanted, &[name, PackageName(name).short_name()]));
    match found[..] {
        [] | [_] => Ok(found.pop()),
        _ => Err(Error::Ambiguous {
            what: "asset",
            name: text.to_owned(),
            matches: found.into_iter().take(MAX_MATCHES_SHOWN).map(str::to_owned).collect(),
        }),
    }
}

pub(crate) fn excluding_rule(
    build: &Build,
    name: PackageName<'_>,
    package: Option<PackageId>,
) -> Option<String> {
    let management = build.management();
    let folder = management.settings().never_cooked.iter().find(|folder| name.is_under(folder));
    let by_folder = folder.map(|folder| format!("DirectoriesToNeverCook has {folder}"));
    let by_rule = || {
        let is_never =
            package.is_some_and(|one| management.cook_rule(one) == Some(CookRule::NeverCook));
        is_never.then(|| "its cook rule is NeverCook".to_owned())
    };
    let by_plugin = || {
        build
            .content
            .source_project
            .disables(name.root())
            .then(|| format!("the plugin {} is disabled", name.root()))
    };
    by_folder.or_else(by_rule).or_else(by_plugin)
}

impl Uncooked {
    /// For a package that the build lacks. It fails only if it is cancelled.
    pub fn of(build: &Build, name: &str, progress: &Progress) -> Result<Self> {
        let (sources, references) =
            (source_packages(build, progress)?, source_references(build, progress)?);
        let (registry, mut found) = (build.registry(), BTreeMap::<String, Referencer>::new());
        let package = registry.find(name);
        let in_registry =
            package.into_iter().flat_map(|one| registry.graph.references.backward().edges(one.0));
        let in_registry = in_registry.map(|(from, flags)| Referencer {
            package: registry.name(PackageId(from)).into_owned(),
            is_cooked: registry.ships(PackageId(from)),
            is_in_game: flags & edge::GAME != 0,
        });
        let in_content =
            references.referencers.get(&name.to_ascii_lowercase()).into_iter().flatten();
        let in_content = in_content.map(|&(from, is_in_game)| Referencer {
            package: sources[from].name.clone(),
            is_cooked: sources[from].is_cooked,
            is_in_game,
        });
        // An older file does not mark editor-only references, so either side may tell that one is.
        for one in
            in_registry.chain(in_content).filter(|one| !one.package.eq_ignore_ascii_case(name))
        {
            let is_in_game = one.is_in_game;
            found.entry(one.package.to_ascii_lowercase()).or_insert(one).is_in_game &= is_in_game;
        }
        let mut referencers = Vec::from_iter(found.into_values());
        referencers.sort_by_key(|one| (!one.is_cooked, !one.is_in_game));

        let place = sources.iter().position(|source| source.name.eq_ignore_ascii_case(name));
        let class = place
            .and_then(|place| references.classes.get(&place))
            .map(|class| ObjectPath::parse(class).short_name());
        let class = class
            .or(package.map(|one| build.class_of(one)))
            .filter(|class| EDITOR_CLASSES.contains(class));
        let absence =
            match (excluding_rule(build, PackageName(name), package), class, referencers.first()) {
                (Some(rule), ..) => Absence::Excluded(rule),
                (_, Some(class), _) => Absence::EditorClass(class.to_owned()),
                _ if PackageName(name).without_external_folder().is_some() => Absence::PartOfMap,
                _ if build.info().is_dlc() => Absence::OutsideDlc,
                (.., Some(Referencer { is_cooked: true, is_in_game: true, .. })) => {
                    Absence::Missing
                }
                (.., Some(Referencer { is_cooked: true, .. })) => Absence::EditorOnlyReferences,
                (.., Some(_)) => Absence::UncookedReferencers,
                (.., None) => Absence::Unreferenced,
            };
        let package = place.map_or(name, |place| &sources[place].name).to_owned();
        Ok(Self {
            package,
            absence,
            referencers,
            unread: references.unread,
            has_content: !sources.is_empty(),
        })
    }
}
