//! Why a dialog asks for a path, with the dialog's words for each purpose.

use std::path::PathBuf;

use crate::ui::state::action::Action;
use crate::ui::state::picks::Choice;

/// What a path is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Baseline,
    Budget,
    Snapshot,
    Report,
    OpenWhatIf,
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
            Self::Budget => Action::CheckBudget(path),
            Self::Snapshot => Action::SaveSnapshot(path),
            Self::OpenWhatIf => Action::OpenWhatIf(path),
            Self::Report => Action::SaveReport(path, with_charts),
        }
    }
}
