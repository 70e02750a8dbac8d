//! The commands that compare builds, and that keep one to compare with later.

use std::path::PathBuf;

use clap::Subcommand;

use super::assets::package;
use super::baseline::{Blocks, OldPlatform};
use super::{Failure, Opener, Target, terminal};
use crate::audit::contents;
use crate::report::ChangedParts;
use crate::{Project, snapshot};

#[derive(Debug, Subcommand)]
pub(super) enum Compare {
    /// List the packages that differ between two builds, and work out the patch
    Diff {
        /// The earlier build or snapshot
        old: PathBuf,
        /// The later one
        new: PathBuf,
        /// List only which exports, mips and other parts of this package differ
        #[arg(long, value_name = "ASSET")]
        inside: Option<String>,
        #[command(flatten)]
        old_platform: OldPlatform,
        #[command(flatten)]
        blocks: Blocks,
    },
    /// Write one small file that opens and compares like the build
    Snapshot {
        #[command(flatten)]
        target: Target,
        /// The file to write, such as baseline.cookscope
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        /// What to call the build, such as a changelist or a version
        #[arg(long, value_name = "TEXT")]
        label: Option<String>,
    },
}

pub(super) fn run(command: &Compare, opener: &Opener<'_>) -> Result<(), Failure> {
    match command {
        Compare::Diff { old, new, inside, old_platform, blocks } => {
            let new = &opener.open(new)?.1;
            let old = &old_platform.open(old, new, Project::find_build, opener)?;
            if let Some(asset) = inside {
                let name = new.registry().name(package(new, asset)?);
                let parts = terminal::with_progress(|progress| {
                    contents::changes(old, new, &name, progress)
                })?;
                return opener.print(ChangedParts(&parts));
            }
            opener.print(blocks.patch(old, new)?)?;
        }
        Compare::Snapshot { .. } if opener.shared.what_if.is_some() => {
            return Err("a snapshot keeps no what-if; give --what-if when you open it".into());
        }
        Compare::Snapshot { target, out: file, label } => {
            let (project, build) = opener.open(&target.path)?;
            opener.prepare_to_write(file)?;
            super::inspect::read_contents(&build)?;
            let label = label.as_deref().or(build.info().label());
            terminal::with_progress(|progress| {
                snapshot::save(&build, project.name(), label, file, progress)
            })?;
            terminal::say("note", &format!("wrote {}", file.display()));
        }
    }
    Ok(())
}
