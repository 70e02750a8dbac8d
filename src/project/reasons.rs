//! The reason why each package was cooked.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Build;
use crate::Progress;
use crate::manage::CookReason;
use crate::mount::path;
use crate::name::{PackageName, fold};
use crate::registry::PackageId;

/// A cook took all of `Content` if it took this many in a hundred of its packages.
const WHOLE_CONTENT_PERCENT: usize = 85;
/// An editor loads fewer than this many engine packages that nothing refers to. More show that the
/// cook was asked for all the engine's content.
const MAX_STARTUP_ROOTS: usize = 300;

/// What the files around a build say of its cook. Snapshots store this struct.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct CookEvidence {
    took_all_content: bool,
    /// The roots that are neither the project's nor those of its plugins, such as `Engine`.
    outside_roots: BTreeSet<String>,
}

/// By package with assets.
#[derive(Debug)]
pub(super) struct Reasons {
    /// That of a root itself.
    own: Vec<Option<CookReason>>,
    /// The first of all the roots that lead to it.
    best: Vec<Option<CookReason>>,
}

impl Build {
    /// Why a package was cooked: the first reason of any root that leads to it.
    pub fn reason(&self, package: PackageId) -> Option<CookReason> {
        *self.reasons().best.get(package.index())?
    }

    /// Why a root would be cooked if nothing referred to it.
    pub(crate) fn own_reason(&self, root: PackageId) -> Option<CookReason> {
        *self.reasons().own.get(root.index())?
    }

    /// Works the reasons out once, before many threads ask for them.
    pub(crate) fn prepare_reasons(&self) {
        self.reasons();
    }

    fn reasons(&self) -> &Reasons {
        // Working inside the lock could deadlock: a waiting rayon worker takes on other jobs.
        self.reasons.get().unwrap_or_else(|| {
            let reasons = self.find_reasons();
            self.reasons.get_or_init(|| reasons)
        })
    }

    fn find_reasons(&self) -> Reasons {
        let registry = self.registry();
        if !registry.has_graph() {
            return Reasons { own: Vec::new(), best: Vec::new() };
        }
        let (retention, management) = (self.retention(), self.management());
        let mut roots = Vec::from_iter(registry.packages().filter(|&one| retention.is_root(one)));
        let mut own = vec![None; registry.packages().len()];
        for root in &roots {
            let is_managed = management.registered_managers(*root).len() > 0;
            let by_settings = || Some(management.settings_naming(*root).first()?.reason);
            own[root.index()] = is_managed.then_some(CookReason::Manager).or_else(by_settings);
        }
        let unexplained =
            Vec::from_iter(roots.iter().copied().filter(|root| own[root.index()].is_none()));
        self.infer_reasons(&unexplained, &mut own);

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
        Reasons { own, best }
    }

    fn infer_reasons(&self, roots: &[PackageId], own: &mut [Option<CookReason>]) {
        let registry = self.registry();
        if roots.is_empty() || registry.is_as_stored() {
            return;
        }
        let evidence = self.cook_evidence();
        let is_outside = |root| self.is_outside_project(root);
        let referencers = registry.graph.references.backward();
        let unreferenced = roots.iter().filter(|root| referencers.targets(root.0).is_empty());
        let fits_a_startup =
            unreferenced.filter(|&&root| is_outside(root)).count() <= MAX_STARTUP_ROOTS;
        for &root in roots {
            own[root.index()] = if is_outside(root) {
                fits_a_startup.then_some(CookReason::Startup)
            } else if evidence.took_all_content
                && PackageName(&registry.name(root)).is_under("/Game")
            {
                Some(CookReason::WholeContent)
            } else {
                (self.class_of(root) == "World").then_some(CookReason::Map)
            };
        }
    }

    /// Whether a package is neither the project's nor that of one of its plugins.
    pub(crate) fn is_outside_project(&self, package: PackageId) -> bool {
        let name = self.registry().name(package);
        let name = PackageName(&name);
        !name.is_under("/Game")
            && (name.is_engines() || self.cook_evidence().outside_roots.contains(name.root()))
    }

    pub(super) fn cook_evidence(&self) -> &CookEvidence {
        let known = &self.content.cook_evidence;
        known.get().unwrap_or_else(|| {
            let evidence = CookEvidence {
                took_all_content: self.took_all_content(),
                outside_roots: self.outside_roots(),
            };
            known.get_or_init(|| evidence)
        })
    }

    fn outside_roots(&self) -> BTreeSet<String> {
        let project = &self.content.source_project;
        let is_outside = |root: &String| {
            let is_it = |name: &str| name.trim_matches('/').eq_ignore_ascii_case(root);
            let mut mounted = self.mounts().roots().iter();
            match mounted.find_map(|(name, folder)| folder.filter(|_| is_it(name))) {
                _ if is_it("Game")
                    || project.content_folders.iter().any(|(name, _)| is_it(name)) =>
                {
                    false
                }
                Some(folder) => folder.starts_with("Engine/"),
                None => project.files.is_some() && !self.info().is_dlc(),
            }
        };
        self.registry().roots().into_iter().filter(is_outside).collect()
    }

    fn took_all_content(&self) -> bool {
        let registry = self.registry();
        let Some(content) = self.content.source_project.game_content() else { return false };
        let Ok((files, _)) = self.files.walk(content, |_| true, &Progress::default()) else {
            return false;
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
        taken > 0
            && taken * 100 >= saved.len() * WHOLE_CONTENT_PERCENT
            && taken * 2 >= registry.packages().filter(is_games).count()
    }
}
