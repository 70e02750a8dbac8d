//! The commands that explain, compare and check builds.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::opened::Opener;
use super::options::Target;
use super::{Failure, terminal};
use crate::audit::{self, Budget, Diff, Patch, Saving, Status, Verdict, Why};
use crate::registry::PackageId;
use crate::report::{self, Format, Report};
use crate::{Build, BuildInfo, Project, save};

#[derive(Debug, Subcommand)]
pub(super) enum Insight {
    /// Say why an asset ships: the shortest chain of references from a root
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
        /// Packages, object paths, Type:Name or unique short names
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
    /// Check a build against a budget, and exit with 1 unless every limit is known to hold
    Check {
        #[command(flatten)]
        target: Target,
        /// A TOML file of limits
        #[arg(long, value_name = "FILE")]
        budget: PathBuf,
        #[command(flatten)]
        baseline: Baseline,
    },
    /// Write a report with charts, as one HTML file or as Markdown
    Report {
        #[command(flatten)]
        target: Target,
        /// The file to write: Markdown if it ends in .md, else HTML. Without it, Markdown is printed
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Also write the charts into this folder, as SVG and PNG
        #[arg(long, value_name = "DIR")]
        charts: Option<PathBuf>,
        /// Include the verdicts of this budget
        #[arg(long, value_name = "FILE")]
        budget: Option<PathBuf>,
        #[command(flatten)]
        baseline: Baseline,
        #[command(flatten)]
        blocks: Blocks,
    },
}

#[derive(Debug, Args)]
pub(super) struct Blocks {
    /// Do not look for changed blocks, which reads every byte of both builds' containers
    #[arg(long)]
    no_blocks: bool,
}

impl Blocks {
    fn patch(&self, diff: &Diff, old: &Build, new: &Build) -> crate::Result<Patch> {
        terminal::with_progress(|progress| {
            let patch = Patch::from_diff(diff, old, new, progress)?;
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
type FindBuild = for<'a> fn(&'a Project, &str) -> crate::Result<&'a BuildInfo>;

impl OldPlatform {
    fn open(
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
    fn open(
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
    fn check(&self, budget: &Budget, build: &Build, old: Option<&Build>) -> Vec<Verdict> {
        match old {
            Some(old) if self.old_platform.name.is_some() => {
                budget.check_across_platforms(build, old)
            }
            _ => budget.check(build, old),
        }
    }
}

pub(super) fn package(build: &Build, asset: &str) -> Result<PackageId, Failure> {
    let package = audit::find(build, asset)?.package(build);
    package.ok_or_else(|| Failure::Message(format!("{asset} has no package in this build")))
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
            let to = package(build, asset)?;
            let why = match from {
                Some(from) if build.registry().ships(to) => Why {
                    chain: audit::path(build, package(build, from)?, to).unwrap_or_default(),
                    ..Why::default()
                },
                _ => audit::why(build, to, *others),
            };
            report::write_why(out, build, to, &why, format)?;
        }
        Insight::Cut { target, assets, from } => {
            let build = &opener.open(&target.path)?.1;
            let packages =
                assets.iter().map(|asset| package(build, asset)).collect::<Result<Vec<_>, _>>()?;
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
            report::write_findings(out, build, &audit::findings(build), format)?;
            // JSON and CSV have only findings, so that a program can count them.
            for check in audit::not_checked(build).iter().filter(|_| format != Format::Table) {
                terminal::say("note", &format!("not checked: {}", report::not_checked_text(check)));
            }
        }
        Insight::Diff { old, new, inside, old_platform, blocks } => {
            let new = &opener.open(new)?.1;
            let old = &old_platform.open(old, new, Project::find_build, opener)?;
            if let Some(asset) = inside {
                let parts = new.changes_inside(old, &new.registry().name(package(new, asset)?))?;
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
            build.save_labelled_snapshot(
                project.name(),
                label.as_deref().or(build.info().label()),
                file,
            )?;
            terminal::say("note", &format!("wrote {}", file.display()));
        }
        Insight::Check { target, budget, baseline } => {
            let budget = terminal::print_warnings(Budget::load_with_warnings(budget)?);
            let build = &opener.open_picked(&target.path, Project::find_build_to_check)?.1;
            let old =
                baseline.open(&target.path, build, Project::find_baseline_to_check, opener)?;
            let verdicts = baseline.check(&budget, build, old.as_ref());
            opener.expect_unchanged()?;
            if format == Format::Csv {
                terminal::say(
                    "note",
                    &format!("checked {} ({})", build.info().id, build.info().kind_label()),
                );
            }
            // A closed pipe must not turn a breach into a success.
            let written =
                report::write_verdicts(out, build, &verdicts, format).and_then(|()| out.flush());
            verdicts
                .iter()
                .all(|verdict| verdict.status == Status::Passed)
                .then_some(())
                .ok_or(Failure::Breach)?;
            written?;
        }
        Insight::Report { target, out: file, charts, budget: budget_file, baseline, blocks } => {
            let budget = budget_file.as_ref().map(Budget::load_with_warnings).transpose()?;
            let budget = budget.map(terminal::print_warnings);
            let (project, build) = opener.open(&target.path)?;
            let old = baseline.open(&target.path, &build, Project::find_build, opener)?;
            let verdicts = budget.map(|budget| baseline.check(&budget, &build, old.as_ref()));
            let patch = old
                .as_ref()
                .map(|old| blocks.patch(&Diff::of(old, &build), old, &build))
                .transpose()?;
            let report = Report::with_verdicts(
                project.name(),
                &build,
                old.as_ref(),
                patch,
                verdicts.as_deref(),
            );
            for path in file.iter().chain(charts) {
                opener
                    .prepare_to_write(path)
                    .and_then(|()| save::refuse_input(path, budget_file))?;
            }
            match file {
                Some(file) => report
                    .save(file, charts.as_deref())
                    .map(|()| terminal::say("note", &format!("wrote {}", file.display())))?,
                None => {
                    charts.as_ref().map_or(Ok(()), |folder| report.save_charts(folder))?;
                    report.write_markdown(out, charts.as_deref().and_then(Path::to_str))?;
                }
            }
        }
    }
    Ok(())
}
