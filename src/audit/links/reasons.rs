//! The reason why each package was cooked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::audit::figure::Pass;
use crate::manage::CookReason;
use crate::mount::path;
use crate::name::{PackageName, fold};
use crate::registry::PackageId;
use crate::{Build, Error, Progress, Result};

/// A cook took all of `Content` if it took this many in a hundred of its packages.
const WHOLE_CONTENT_PERCENT: usize = 85;
/// An editor loads fewer than this many engine packages that nothing refers to. More show that the
/// cook was asked for all the engine's content.
const MAX_STARTUP_ROOTS: usize = 300;

/// What the files around a build say of its cook. Snapshots store this struct.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CookEvidence {
    took_all_content: bool,
    /// The roots that are neither the project's nor those of its plugins, such as `Engine`.
    outside_roots: BTreeSet<String>,
}

/// By package with assets.
#[derive(Debug)]
pub(crate) struct Reasons {
    /// That of a root itself.
    own: Vec<Option<CookReason>>,
    /// The first of all the roots that lead to it.
    best: Vec<Option<CookReason>>,
}

pub(crate) static PASS: Pass = Pass {
    run: |build, progress| read(build, progress).map(drop),
    has_run: |build| known(build).is_some(),
};

/// The first call may list the project's `Content`.
pub(crate) fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Reasons> {
    build.cache.get_or_read(progress, || find_reasons(build, progress))
}

pub(crate) fn known(build: &Build) -> Option<&Reasons> {
    build.cache.get()
}

impl Reasons {
    /// Why a package was cooked: the first reason of any root that leads to it.
    pub fn of(&self, package: PackageId) -> Option<CookReason> {
        *self.best.get(package.index())?
    }

    /// Why a root would be cooked if nothing referred to it.
    pub fn of_root(&self, root: PackageId) -> Option<CookReason> {
        *self.own.get(root.index())?
    }
}

impl CookEvidence {
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        build.content.cache.get_or_read(progress, || {
            Ok(Self {
                took_all_content: took_all_content(build, progress)?,
                outside_roots: outside_roots(build),
            })
        })
    }

    /// Whether a package is neither the project's nor that of one of its plugins.
    pub fn is_outside_project(&self, package: &str) -> bool {
        let name = PackageName(package);
        !name.is_under("/Game") && (name.is_engines() || self.outside_roots.contains(name.root()))
    }
}

pub(in crate::audit) fn reason_name(build: &Build, package: PackageId) -> &'static str {
    known(build).and_then(|reasons| reasons.of(package)).map_or("unknown", CookReason::as_str)
}

fn find_reasons(build: &Build, progress: &Progress) -> Result<Reasons> {
    let registry = build.registry();
    if !registry.has_graph() {
        return Ok(Reasons { own: Vec::new(), best: Vec::new() });
    }
    let (retention, management) = (build.retention(), build.management());
    let mut roots = Vec::from_iter(registry.packages().filter(|&one| retention.is_root(one)));
    let mut own = vec![None; registry.packages().len()];
    for root in &roots {
        let is_managed = management.registered_managers(*root).len() > 0;
        let by_settings = || Some(management.settings_naming(*root).first()?.reason);
        own[root.index()] = is_managed.then_some(CookReason::Manager).or_else(by_settings);
    }
    let unexplained =
        Vec::from_iter(roots.iter().copied().filter(|root| own[root.index()].is_none()));
    if !unexplained.is_empty() && !registry.is_as_stored() {
        infer_reasons(build, CookEvidence::read(build, progress)?, &unexplained, &mut own);
    }

    let mut best = vec![None; own.len()];
    roots.retain(|root| own[root.index()].is_some());
    for reason in CookReason::ALL.map(Some) {
        let mut open =
            Vec::from_iter(roots.iter().copied().filter(|root| own[root.index()] == reason));
        while let Some(package) = open.pop() {
            if best[package.index()].is_none() {
                best[package.index()] = reason;
                open.extend(registry.needs(package).filter(|to| best[to.index()].is_none()));
            }
        }
    }
    Ok(Reasons { own, best })
}

fn infer_reasons(
    build: &Build,
    evidence: &CookEvidence,
    roots: &[PackageId],
    own: &mut [Option<CookReason>],
) {
    let registry = build.registry();
    let is_outside = |root| evidence.is_outside_project(&registry.name(root));
    let referencers = registry.graph.references.backward();
    let unreferenced = roots.iter().filter(|root| referencers.targets(root.0).is_empty());
    let fits_a_startup =
        unreferenced.filter(|&&root| is_outside(root)).count() <= MAX_STARTUP_ROOTS;
    for &root in roots {
        own[root.index()] = if is_outside(root) {
            fits_a_startup.then_some(CookReason::Startup)
        } else if evidence.took_all_content && PackageName(&registry.name(root)).is_under("/Game") {
            Some(CookReason::WholeContent)
        } else {
            (build.class_of(root) == "World").then_some(CookReason::Map)
        };
    }
}

fn outside_roots(build: &Build) -> BTreeSet<String> {
    let project = &build.content.source_project;
    let is_outside = |root: &String| {
        let is_it = |name: &str| name.trim_matches('/').eq_ignore_ascii_case(root);
        let mut mounted = build.mounts().roots().iter();
        match mounted.find_map(|(name, folder)| folder.filter(|_| is_it(name))) {
            _ if is_it("Game") || project.content_folders.iter().any(|(name, _)| is_it(name)) => {
                false
            }
            Some(folder) => folder.starts_with("Engine/"),
            None => project.files.is_some() && !build.info().is_dlc(),
        }
    };
    build.registry().roots().into_iter().filter(is_outside).collect()
}

fn took_all_content(build: &Build, progress: &Progress) -> Result<bool> {
    let registry = build.registry();
    let Some(content) = build.content.source_project.game_content() else { return Ok(false) };
    progress.begin("Listing the project's Content", 0)?;
    let files = match build.files.walk(content, |_| true, progress) {
        Ok((files, _)) => files,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(_) => return Ok(false),
    };
    let package = |file: &String| {
        let (stem, _) =
            file[content.len()..].rsplit_once('.').filter(|_| path::is_package_header(file))?;
        fold::strip_prefix(stem, "/__External").is_none().then(|| format!("/Game{stem}"))
    };
    let saved = Vec::from_iter(files.iter().filter_map(package));
    let is_cooked =
        |name: &&String| registry.find(name).is_some_and(|package| registry.ships(package));
    let taken = saved.iter().filter(is_cooked).count();
    // A checkout with only a few of its assets says nothing about the cook.
    let is_games = |&package: &PackageId| {
        let name = registry.name(package);
        registry.ships(package)
            && PackageName(&name).is_under("/Game")
            && !PackageName(&name).is_generated()
    };
    Ok(taken > 0
        && taken * 100 >= saved.len() * WHOLE_CONTENT_PERCENT
        && taken * 2 >= registry.packages().filter(is_games).count())
}
