//! Why a dialog asks for a path, with the dialog's words for each purpose.

use std::path::PathBuf;

use crate::ui::state::{Action, Choice};

/// What a path is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Baseline,
    Budget,
    Snapshot,
    Report,
    OpenWhatIf,
    History,
    MemoryReport,

    /// With the number of one step, or `None` for all.
    Plan(Option<usize>),
}

impl Purpose {
    /// The dialog's title, its button, and its small print.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Baseline => [
                "Compare with",
                "Compare",
                "A snapshot, a registry, or the folder of another project or build.",
            ],
            Self::Budget => [
                "Check a budget",
                "Check",
                "A TOML file with limits such as total = \"250 MB\". Growth is measured from the baseline.",
            ],
            Self::Snapshot => [
                "Save a snapshot",
                "Save",
                "One small file that opens and compares like this build. A file of that name is replaced.",
            ],
            Self::OpenWhatIf => [
                "Load a what-if",
                "Load",
                "It replaces the edits that are here. Undo brings them back.",
            ],
            Self::MemoryReport => [
                "Open a memory report",
                "Open",
                "A .memreport, which the console command `memreport -full` writes into Saved/Profiling/MemReports.",
            ],
            Self::History => [
                "Open a history",
                "Open",
                "A folder of snapshots, such as a nightly job leaves. Those of this build's platform are charted by date.",
            ],
            Self::Plan(step) => [
                if step.is_some() { "Export this step" } else { "Export the plan" },
                "Export",
                "A new or empty folder. It gets a page to read, a CSV, the lines to paste, and collections \
                 to copy into the project's Saved/Collections. No file of the project is changed.",
            ],
            Self::Report => [
                "Save a report",
                "Save",
                "HTML, or Markdown if the name ends in .md, with any baseline and budget. A file of that name is replaced.",
            ],
        }
    }

    pub fn action(self, path: PathBuf, with_charts: bool) -> Action {
        match self {
            Self::Baseline => Action::SetBaseline(Choice::Path(path)),
            Self::MemoryReport => Action::OpenReport(path),
            Self::History => Action::SetHistory(Some(path)),
            Self::Plan(step) => Action::SavePlan(path, step),
            Self::Budget => Action::CheckBudget(path),
            Self::Snapshot => Action::SaveSnapshot(path),
            Self::OpenWhatIf => Action::OpenWhatIf(path),
            Self::Report => Action::SaveReport(path, with_charts),
        }
    }
}
