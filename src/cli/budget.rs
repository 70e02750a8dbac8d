//! The commands that a build server runs: `check` and `report`, and `budget`, which starts them off.

use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::baseline::{Baseline, Blocks, FindBuild};
use super::opened::{Pick, any_build};
use super::{Failure, Opener, Target, history, terminal};
use crate::audit::{Budget, Status};
use crate::report::{Format, Report, VerdictsAnswer};
use crate::{Project, audit, quantity, report, save};

#[derive(Debug, Subcommand)]
pub(super) enum Budgeting {
    /// Write a first budget from a build, with some room to grow
    Budget {
        #[command(flatten)]
        target: Target,
        /// How far above today's sizes the limits are
        #[arg(long, value_name = "PERCENT", default_value = "10%", value_parser = percentage)]
        headroom: f64,
        /// Also limit by how much the total may grow. `check` then needs a baseline
        #[arg(long, value_name = "PERCENT", value_parser = percentage)]
        growth: Option<f64>,
        /// The file to write, which must be new. Without it, the budget is printed
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Check a build against a budget, and exit with 1 unless every limit is known to hold
    Check {
        #[command(flatten)]
        target: Target,
        /// A TOML file of limits
        #[arg(long, value_name = "FILE")]
        budget: PathBuf,
        /// Also write the verdicts as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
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
        /// Write Markdown for a pull request: about 20 lines, with the rest folded away
        #[arg(long)]
        summary: bool,
        /// Include a chart of the size over the snapshots in this folder
        #[arg(long, value_name = "DIR")]
        history: Option<PathBuf>,
        /// Include the verdicts of this budget
        #[arg(long, value_name = "FILE")]
        budget: Option<PathBuf>,
        #[command(flatten)]
        baseline: Baseline,
        #[command(flatten)]
        blocks: Blocks,
    },
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    quantity::percentage(text)
        .filter(|&percent| percent <= 1000.0)
        .ok_or("give a share up to 1000%, such as 10%")
}

pub(super) fn run(command: &Budgeting, opener: &Opener<'_>) -> Result<(), Failure> {
    let format = opener.shared.format();
    match command {
        Budgeting::Budget { target, headroom, growth, out: file } => {
            let build = &opener.open_picked(&target.path, Project::find_build_to_check)?.1;
            let text = terminal::with_progress(|progress| {
                audit::first_budget(build, *headroom, *growth, progress)
            })?;
            let Some(file) = file else {
                return Ok(terminal::print(|out| out.write_all(text.as_bytes()))?);
            };
            opener.prepare_to_write(file)?;
            save::save_one_of_many(file, false, |out| out.write_all(text.as_bytes()))?;
            terminal::say("note", &format!("wrote {}", file.display()));
        }
        Budgeting::Check { target, budget: budget_file, junit, baseline } => {
            let budget = terminal::print_warnings(Budget::load(budget_file)?);
            let build = &opener.open_picked(&target.path, Project::find_build_to_check)?.1;
            let old =
                baseline.open(&target.path, build, Project::find_baseline_to_check, opener)?;
            let verdicts = baseline.check(&budget, build, old.as_ref())?;
            if let [first, rest @ ..] = &terminal::with_progress(|progress| {
                audit::links::source_packages::saved_since_the_cook(build, progress)
            })?[..]
            {
                let more = if rest.is_empty() {
                    String::new()
                } else {
                    format!(" and {} more", rest.len())
                };
                terminal::say(
                    "warning",
                    &format!(
                        "This build is older than the project's content: {first}{more} changed after it. Cook again to check that."
                    ),
                );
            }
            opener.expect_unchanged()?;
            if let Some(file) = junit {
                opener
                    .prepare_to_write(file)
                    .and_then(|()| save::refuse_input(file, [budget_file]))?;
                save::save(file, |out| report::write_junit(out, build, &verdicts))?;
            }
            if format == Format::Csv {
                terminal::say(
                    "note",
                    &format!("checked {} ({})", build.info().id, build.info().kind_label()),
                );
            }
            // A closed pipe must not turn a breach into a success.
            let written = opener.print(VerdictsAnswer { build, verdicts: &verdicts });
            verdicts
                .iter()
                .all(|verdict| verdict.status == Status::Passed)
                .then_some(())
                .ok_or(Failure::Breach)?;
            written?;
        }
        Budgeting::Report {
            target,
            out: file,
            charts,
            summary,
            history,
            budget: budget_file,
            baseline,
            blocks,
        } => {
            let budget = budget_file.as_ref().map(Budget::load).transpose()?;
            let budget = budget.map(terminal::print_warnings);
            // A verdict is about the same build as that of `check`.
            let (pick, find): (Pick, FindBuild) = match budget {
                Some(_) => (Project::find_build_to_check, Project::find_baseline_to_check),
                None => (any_build, Project::find_build),
            };
            let (project, build) = opener.open_picked(&target.path, pick)?;
            let old = baseline.open(&target.path, &build, find, opener)?;
            let verdicts = budget
                .as_ref()
                .map(|budget| baseline.check(budget, &build, old.as_ref()))
                .transpose()?;
            let patch = old.as_ref().map(|old| blocks.patch(old, &build)).transpose()?;
            let mut report = terminal::with_progress(|progress| {
                Report::of(
                    project.name(),
                    &build,
                    old.as_ref().zip(patch.as_ref()),
                    verdicts.as_deref(),
                    progress,
                )
            })?;
            let mut inputs = Vec::from_iter(budget_file.clone());
            if let Some(folder) = history {
                let history =
                    history::read(std::slice::from_ref(folder), Some(&build.info().platform))?;
                report = report.with_history(&history, budget.as_ref());
                inputs.extend(
                    std::fs::read_dir(folder)
                        .into_iter()
                        .flatten()
                        .flatten()
                        .map(|entry| entry.path())
                        .filter(|file| crate::snapshot::is_snapshot_file(file)),
                );
            }
            for path in file.iter().chain(charts) {
                opener.prepare_to_write(path).and_then(|()| save::refuse_input(path, &inputs))?;
            }
            match file {
                Some(file) => report
                    .save(file, charts.as_deref(), *summary)
                    .map(|()| terminal::say("note", &format!("wrote {}", file.display())))?,
                None => {
                    charts.as_ref().map_or(Ok(()), |folder| report.save_charts(folder))?;
                    let write =
                        if *summary { Report::write_summary } else { Report::write_markdown };
                    terminal::print(|out| {
                        write(&report, out, charts.as_deref().and_then(Path::to_str))
                    })?;
                }
            }
        }
    }
    Ok(())
}
