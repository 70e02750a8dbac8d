//! The commands that explain and compare builds.

use std::io::Write;
use std::path::PathBuf;

use clap::Subcommand;

use super::baseline::{Blocks, OldPlatform};
use super::opened::Opener;
use super::options::Target;
use super::{Failure, terminal};
use crate::audit::links::uncooked::Uncooked;
use crate::audit::links::{reasons, uncooked};
use crate::audit::{self, Diff, Findings, Saving, Why, contents, names};
use crate::registry::PackageId;
use crate::report::{self, Format};
use crate::{Build, Error, Progress, Project, snapshot};

#[derive(Debug, Subcommand)]
pub(super) enum Insight {
    /// Say why an asset ships, by the shortest chain of references from a root, or why it is not cooked
    Why {
        #[command(flatten)]
        target: Target,
        /// A package, an object path, Type:Name or a unique short name, in any letter case
        asset: String,
        /// Also give up to N chains through its other referencers
        #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "from")]
        others: usize,
        /// Give the chain from this asset instead
        #[arg(long, value_name = "ASSET")]
        from: Option<String>,
    },
    /// Say what removing assets saves, or with --from what cutting one reference does
    Cut {
        #[command(flatten)]
        target: Target,
        /// Assets, folders, plugins or patterns
        #[arg(value_name = "ASSET", required = true)]
        assets: Vec<String>,
        /// Keep the asset, and cut only this one's reference to it
        #[arg(long, value_name = "ASSET")]
        from: Option<String>,
    },
    /// List what is probably wrong with a build, by the bytes at stake
    Findings(Target),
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

pub(super) fn package(build: &Build, asset: &str) -> Result<PackageId, Failure> {
    let package = audit::find(build, asset)?.package(build);
    package.ok_or_else(|| Failure::Message(format!("{asset} has no package in this build")))
}

/// Each may be an asset, a folder, a plugin or a pattern.
pub(super) fn packages(build: &Build, texts: &[String]) -> crate::Result<Vec<PackageId>> {
    let named = texts.iter().map(|text| names::packages_named(build, text));
    Ok(named.collect::<crate::Result<Vec<_>>>()?.concat())
}

/// Why an asset is not in the cook, if it is not. It may be one that only the project's `Content` has.
fn why_not_cooked(build: &Build, asset: &str) -> crate::Result<Option<Uncooked>> {
    let registry = build.registry();
    terminal::with_progress(|progress| {
        let name = match audit::find_exactly(build, asset).map(|node| node.package(build)) {
            Ok(package) => {
                package.filter(|&one| !registry.ships(one)).map(|one| registry.name(one))
            }
            Err(Error::NotFound { .. }) => uncooked::find(build, asset, progress)?.map(Into::into),
            Err(_) => None,
        };
        let name = name.filter(|name| !crate::name::PackageName(name).is_native());
        name.map(|name| Uncooked::of(build, &name, progress)).transpose()
    })
}

pub(super) fn run(
    out: &mut dyn Write,
    command: &Insight,
    opener: &Opener<'_>,
) -> Result<(), Failure> {
    let format = opener.shared.format();
    match command {
        Insight::Why { target, asset, others, from } => {
            let build = &opener.open(&target.path)?.1;
            audit::need_graph(build)?;
            if let Some(uncooked) = why_not_cooked(build, asset)? {
                let why = build
                    .registry()
                    .find(&uncooked.package)
                    .map(|package| audit::why(build, package, 0));
                return Ok(report::write_uncooked(
                    out,
                    build,
                    &uncooked,
                    &why.unwrap_or_default(),
                    format,
                )?);
            }
            let to = package(build, asset)?;
            terminal::with_progress(|progress| reasons::read(build, progress))?;
            let why = match from {
                Some(from) if build.registry().ships(to) => Why::of_chain(
                    build,
                    audit::path(build, package(build, from)?, to).unwrap_or_default(),
                ),
                _ => audit::why(build, to, *others),
            };
            report::write_why(out, build, to, &why, format)?;
        }
        Insight::Cut { target, assets, from } => {
            let build = &opener.open(&target.path)?.1;
            let packages = packages(build, assets)?;
            audit::need_graph(build)?;
            terminal::with_progress(|progress| build.shaders(progress))?;
            let saving = match (from, &packages[..]) {
                (None, _) => Saving::of(build, &packages)?,
                (Some(from), &[to]) => Saving::of_reference(build, package(build, from)?, to)?,
                _ => return Err("--from cuts one reference, so name one asset".into()),
            };
            report::write_saving(out, build, &saving, format)?;
        }
        Insight::Findings(target) => {
            let build = &opener.open(&target.path)?.1;
            super::inspect::read_contents(build)?;
            let findings = Findings::of(build, &Progress::default())?;
            report::write_findings(out, build, &findings, format)?;
            // JSON and CSV have only findings, so that a program can count them.
            for check in findings.not_checked.iter().filter(|_| format != Format::Table) {
                terminal::say("note", &format!("not checked: {}", report::not_checked_text(check)));
            }
        }
        Insight::Diff { old, new, inside, old_platform, blocks } => {
            let new = &opener.open(new)?.1;
            let old = &old_platform.open(old, new, Project::find_build, opener)?;
            if let Some(asset) = inside {
                let name = new.registry().name(package(new, asset)?);
                let parts = terminal::with_progress(|progress| {
                    contents::changes(old, new, &name, progress)
                })?;
                return Ok(report::write_changed_parts(out, &parts, format)?);
            }
            let diff = &Diff::of(old, new);
            // CSV has only the packages.
            if format == Format::Csv {
                report::write_diff(out, diff, format)?;
            } else {
                report::write_diff_and_patch(out, diff, &blocks.patch(diff, old, new)?, format)?;
            }
        }
        Insight::Snapshot { .. } if opener.shared.what_if.is_some() => {
            return Err("a snapshot keeps no what-if; give --what-if when you open it".into());
        }
        Insight::Snapshot { target, out: file, label } => {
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
