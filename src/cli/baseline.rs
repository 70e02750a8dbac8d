//! The arguments that name an earlier build, and say how to compare with it.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Failure, Opener, terminal};
use crate::audit::{Budget, Patch, Platforms, Verdict};
use crate::{Build, BuildInfo, Project};

#[derive(Debug, Args)]
pub(super) struct Blocks {
    /// Do not look for changed blocks, which reads every byte of both builds' containers
    #[arg(long)]
    no_blocks: bool,
}

impl Blocks {
    pub fn patch(&self, old: &Build, new: &Build) -> crate::Result<Patch> {
        terminal::with_progress(|progress| {
            let patch = Patch::of(old, new, progress)?;
            if self.no_blocks { Ok(patch) } else { patch.with_blocks(old, new, progress) }
        })
    }
}

#[derive(Debug, Args)]
pub(super) struct OldPlatform {
    /// The earlier build's platform or id, where it is not that of the later one
    #[arg(long = "old-platform", value_name = "NAME")]
    name: Option<String>,
}

#[derive(Debug, Args)]
pub(super) struct Baseline {
    /// An earlier build or snapshot to compare with. With --old-platform alone, it is in PATH
    #[arg(long, value_name = "PATH")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    old_platform: OldPlatform,
}

/// Finds the earlier build by the name that a user gave.
pub(super) type FindBuild = for<'a> fn(&'a Project, &str) -> crate::Result<&'a BuildInfo>;

impl OldPlatform {
    pub fn open(
        &self,
        path: &Path,
        new: &Build,
        find: FindBuild,
        opener: &Opener<'_>,
    ) -> Result<Build, Failure> {
        let old = opener.open_earlier(path, |project| {
            self.name
                .as_deref()
                .map_or(Ok(project.counterpart(new.info())), |name| find(project, name))
        })?;
        let [from, to] =
            [&old, new].map(|build| format!("{} ({})", build.info().id, build.info().kind_label()));
        terminal::say("note", &format!("comparing {from} with {to}"));
        Ok(old)
    }
}

impl Baseline {
    pub fn open(
        &self,
        build_path: &Path,
        new: &Build,
        find: FindBuild,
        opener: &Opener<'_>,
    ) -> Result<Option<Build>, Failure> {
        let path = self.baseline.as_deref().or(self.old_platform.name.as_ref().map(|_| build_path));
        path.map(|path| self.old_platform.open(path, new, find, opener)).transpose()
    }

    /// The baseline may be of another platform only if that was named.
    pub fn check(
        &self,
        budget: &Budget,
        build: &Build,
        old: Option<&Build>,
    ) -> crate::Result<Vec<Verdict>> {
        let platforms =
            if self.old_platform.name.is_some() { Platforms::Any } else { Platforms::Same };
        terminal::with_progress(|progress| budget.check(build, old, platforms, progress))
    }
}
