//! Picks one of a project's builds by name: leniently to show it, and strictly to check it.

use super::Project;
use crate::discover::cook_folders::EmptyCook;
use crate::discover::layout::is_server_or_client;
use crate::mount::{self, path};
use crate::name::fold;
use crate::{BuildInfo, BuildKind, Cause, Caveat, Error, Result};

/// Whether it can be meant where no more than a platform is named. A release, a DLC or the editor's
/// content would otherwise stand in for a cook that failed.
fn stands_for_the_game(build: &BuildInfo) -> bool {
    use BuildKind::{Cook, Loose, Packaged, Snapshot, Staged};
    matches!(build.kind, Cook | Staged | Packaged | Loose | Snapshot) || build.is_named_by_path
}

fn is_windows(platform: &str) -> bool {
    fold::strip_prefix(platform, "Win").is_some()
}

/// Whether a check of `name` would have taken this cook, had it finished, and not the build that was `found`.
fn was_meant(cook: &EmptyCook, name: Option<&str>, found: Option<&BuildInfo>) -> bool {
    let is_same = found.is_some_and(|build| build.platform.eq_ignore_ascii_case(&cook.platform));
    let has_other_cook = found.is_some_and(|build| {
        build.kind == BuildKind::Cook && (name.is_some() || is_windows(&build.platform))
    });
    let fits = match name {
        Some(name) => fold::strip_prefix(&cook.platform, name).is_some(),
        None => cook.is_in_progress || is_windows(&cook.platform),
    };
    is_same || fits && !has_other_cook && !is_server_or_client(&cook.platform)
}

fn ids<'a>(builds: impl IntoIterator<Item = &'a BuildInfo>) -> Vec<String> {
    builds.into_iter().map(|build| build.id.clone()).collect()
}

impl Project {
    /// The build with this id, or the first for this platform. The start of a platform's name is
    /// enough where only one begins so.
    pub fn find_build(&self, name: &str) -> Result<&BuildInfo> {
        self.find_among(name, |_| true, |_| true)?.ok_or_else(|| self.no_platform(name))
    }

    /// A build that cannot be read is listed last, though it may be the one that was meant, as while
    /// a cook writes it. So the first build names those that it stands in for.
    pub(crate) fn passed_over_for(&self, shown_id: &str) -> Vec<Caveat> {
        let is_passed_over = |build: &&BuildInfo| {
            shown_id == self.builds[0].id && build.is_unreadable() && stands_for_the_game(build)
        };
        let caveat = |BuildInfo { id, path, .. }: &BuildInfo| {
            let message = format!("The build {id} is passed over, since {path} cannot be read.");
            Caveat::new(Cause::PassedOver, message)
        };
        self.builds[1..].iter().filter(is_passed_over).map(caveat).collect()
    }

    fn no_platform(&self, name: &str) -> Error {
        Error::NotFound { what: "platform", name: name.to_owned(), suggestions: ids(&self.builds) }
    }

    /// The build to hold against a budget. It is like [`Self::find_build`], or the first build where
    /// there is no name, but never takes another kind of build in place of one that is missing:
    /// a release, a DLC or uncooked content needs its id or its own path, and a server or client
    /// build more than the start of its name.
    pub fn find_build_to_check(&self, name: Option<&str>) -> Result<&BuildInfo> {
        let found = match name {
            Some(name) => self.find_among(name, stands_for_the_game, |build| {
                !is_server_or_client(&build.platform)
            })?,
            None => {
                // A cook that failed is listed late, but it is the one that was meant.
                let cooks = || {
                    self.builds
                        .iter()
                        .filter(|build| build.kind == BuildKind::Cook && !build.is_leftover)
                };
                let usual = cooks().min_by_key(|cook| {
                    (is_server_or_client(&cook.platform), !is_windows(&cook.platform))
                });
                let broken = cooks()
                    .find(|cook| cook.is_unreadable())
                    .or(usual.filter(|cook| cook.lacks_registry()));
                broken.or_else(|| self.builds.iter().find(|build| stands_for_the_game(build)))
            }
        };
        let is_by_id = |build: &BuildInfo| {
            name.is_some_and(|name| name.eq_ignore_ascii_case(&build.id))
                || build.is_named_by_path && build.kind != BuildKind::Cook
        };
        if let Some(build) = found.filter(|build| is_by_id(build)) {
            return Ok(build);
        }
        if let Some(cook) = self.empty_cooks.iter().find(|cook| was_meant(cook, name, found)) {
            let cause = format!(
                "{}. To check another build, give its id with --platform: {}",
                cook.message(),
                ids(&self.builds).join(", ")
            );
            return Err(Error::refused(&self.name, cause));
        }
        let found = found.map(|build| self.newest_attempt(build));
        found.ok_or_else(|| Error::refused(&self.name, format!(
                "there is no cooked or staged build{} to check. To check another, give its id with --platform: {}",
                name.map(|name| format!(" for {name}")).unwrap_or_default(),
                ids(&self.builds).join(", ")
            )))
    }

    /// The cook from which a build was staged, or else the latest of several such builds.
    fn newest_attempt<'a>(&'a self, build: &'a BuildInfo) -> &'a BuildInfo {
        let same_platform = || {
            self.builds.iter().filter(|other| {
                other.platform.eq_ignore_ascii_case(&build.platform) && !other.is_leftover
            })
        };
        let cook = same_platform()
            .find(|other| other.kind == BuildKind::Cook)
            .filter(|_| build.kind != BuildKind::Cook);
        // The obbs of an app are in the order of their versions already.
        let is_app = |build: &BuildInfo| mount::ancestors(&build.folder).any(path::is_app_package);
        let alike = same_platform().filter(|other| {
            other.kind == build.kind
                && other.variant == build.variant
                && other.is_extra_archive == build.is_extra_archive
        });
        let newest = alike
            .filter(|other| !is_app(other) && other.modified > build.modified)
            .max_by_key(|other| other.modified);
        cook.or(newest).unwrap_or(build)
    }

    /// The same for the baseline of a check, which is often a release.
    pub(crate) fn find_baseline_to_check(&self, name: &str) -> Result<&BuildInfo> {
        self.find_among(name, |_| true, |build| !is_server_or_client(&build.platform))?
            .ok_or_else(|| self.no_platform(name))
    }

    /// Any build by its id, one that passes `by_platform` by its platform, and one that passes
    /// `by_start` too by the start of that.
    fn find_among(
        &self,
        name: &str,
        by_platform: fn(&BuildInfo) -> bool,
        by_start: fn(&BuildInfo) -> bool,
    ) -> Result<Option<&BuildInfo>> {
        let candidates = || self.builds.iter().filter(|build| by_platform(build));
        let by_id = self.builds.iter().find(|build| build.id.eq_ignore_ascii_case(name));
        if let Some(build) =
            by_id.or_else(|| candidates().find(|build| build.platform.eq_ignore_ascii_case(name)))
        {
            return Ok(Some(build));
        }
        let starts_so = |build: &&BuildInfo| {
            by_start(build) && fold::strip_prefix(&build.platform, name).is_some()
        };
        let mut near: Vec<&BuildInfo> = candidates().filter(starts_so).collect();
        if near.iter().any(|build| !build.is_leftover) {
            near.retain(|build| !build.is_leftover);
        }
        match near[..] {
            [] => Ok(None),
            [best, ..] if near.iter().all(|build| build.platform == best.platform) => {
                Ok(Some(best))
            }
            _ => Err(Error::Ambiguous {
                what: "platform",
                name: name.to_owned(),
                matches: ids(near),
            }),
        }
    }

    /// The build to compare another project's with: that of the same id or platform, or else the first.
    pub(crate) fn counterpart(&self, other: &BuildInfo) -> &BuildInfo {
        self.find_build(&other.id)
            .or_else(|_| self.find_build(&other.platform))
            .unwrap_or(&self.builds[0])
    }
}
