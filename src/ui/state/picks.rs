//! The baseline and the budget that the user has picked.

use std::path::PathBuf;

use crate::audit::Platforms;

/// It goes by name, and so outlasts a reload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    /// One of the open project's builds.
    Build(String),
    /// Another project, or a snapshot.
    Path(PathBuf),
}

/// What the user has picked for the open project.
#[derive(Debug, Default)]
pub(crate) struct Picks {
    pub baseline: Option<Choice>,
    pub budget: Option<PathBuf>,
    /// A folder of snapshots.
    pub history: Option<PathBuf>,
    /// Counts up each time that the budget and the history are to be read again.
    pub checks: usize,
}

impl Picks {
    /// One of the project's builds was picked by its name, so it may be for another platform.
    pub fn platforms(&self) -> Platforms {
        if matches!(self.baseline, Some(Choice::Build(_))) {
            Platforms::Any
        } else {
            Platforms::Same
        }
    }
}
