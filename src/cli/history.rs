//! The command that lists a build's size over time.

use std::path::PathBuf;

use clap::Args;

use super::options::one_of;
use super::{Failure, Opener, terminal};
use crate::audit::Budget;
use crate::history::stack::StackBy;
use crate::history::{History, Presence};
use crate::report::HistoryAnswer;
use crate::{report, save};

#[derive(Debug, Args)]
pub(super) struct HistoryArguments {
    /// Snapshots, in their order, or a folder of them, which are sorted by date
    #[arg(value_name = "SNAPSHOT|FOLDER", required = true)]
    paths: Vec<PathBuf>,
    /// Give this asset's size in each build, and the first that has it. This opens every snapshot
    #[arg(long, value_name = "ASSET")]
    asset: Option<String>,
    /// Also write a chart, as .svg or .png
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// What the chart's columns are split by
    #[arg(long, value_parser = one_of(&StackBy::ALL, StackBy::key), default_value = "class", ignore_case = true, requires = "chart")]
    by: StackBy,
    /// Draw this budget's limit on the total into the chart
    #[arg(long, value_name = "FILE", requires = "chart")]
    budget: Option<PathBuf>,
}

/// Reads a history, and warns of each file that is skipped.
pub(super) fn read(paths: &[PathBuf], platform: Option<&str>) -> crate::Result<History> {
    let history = terminal::with_progress(|progress| History::of(paths, platform, progress))?;
    history.skipped.iter().for_each(|why| terminal::say("warning", &format!("skipped {why}")));
    let first = &history.builds[0];
    if let Some(other) = history
        .builds
        .iter()
        .find(|one| !crate::discover::layout::is_same_platform(&one.platform, &first.platform))
    {
        terminal::say(
            "warning",
            &format!(
                "these are builds for {} and for {}; --platform keeps to one",
                first.platform, other.platform
            ),
        );
    }
    Ok(history)
}

pub(super) fn run(arguments: &HistoryArguments, opener: &Opener<'_>) -> Result<(), Failure> {
    let budget =
        arguments.budget.as_ref().map(Budget::load).transpose()?.map(terminal::print_warnings);
    let history = read(&arguments.paths, opener.shared.platform.as_deref())?;
    let of_asset =
        |asset: &String| terminal::with_progress(|progress| history.of_asset(asset, progress));
    let asset = arguments.asset.as_ref().map(of_asset).transpose()?;
    for presence in asset.iter().flat_map(|asset| &asset.builds) {
        if let Presence::Unknown(why) = presence {
            terminal::say("warning", why);
        }
    }
    if let Some(file) = &arguments.chart {
        opener.prepare_to_write(file)?;
        save::refuse_input(
            file,
            history.builds.iter().map(|build| &build.path).chain(&arguments.budget),
        )?;
        report::save_history_chart(file, &history, asset.as_ref(), arguments.by, budget.as_ref())?;
        terminal::say("note", &format!("wrote {}", file.display()));
    }
    opener.print(HistoryAnswer { history: &history, asset: asset.as_ref() })
}
