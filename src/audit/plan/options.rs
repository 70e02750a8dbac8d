//! What a plan is asked for.

use std::str::FromStr;

use crate::FormatError;
use crate::audit::Measure;
use crate::quantity::{percentage, size_with_unit};

/// What a [`Plan`](super::Plan) is to save, and what it must leave alone.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlanOptions {
    /// The plan stops once it has saved this. Without one it lists every step.
    pub target: Option<Target>,
    /// With `None`, shipped where that is known, and otherwise cooked.
    pub measure: Option<Measure>,
    /// Assets, folders, plugins or patterns that no step may touch.
    pub keep: Vec<String>,
    /// The [ids](super::Step::id) of steps to leave out. The rest are priced without them.
    pub skip: Vec<String>,
    /// The [kinds](super::StepKind::key) of step to look for. With none, all are.
    pub only: Vec<String>,
}

/// How much to save. It parses from text such as `20%` or `300 MB`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// So many bytes.
    Bytes(u64),
    /// So many hundredths of the build.
    Percent(f64),
}

impl Target {
    pub(super) fn bytes_of(self, total: u64) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Percent(percent) => (total as f64 * percent / 100.0).ceil() as u64,
        }
    }
}

impl FromStr for Target {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        let percent = percentage(text).filter(|&percent| percent <= 100.0).map(Self::Percent);
        percent.or_else(|| size_with_unit(text).ok().map(Self::Bytes)).ok_or_else(|| {
            let hint = if text.contains(',') { "; write decimals with a point" } else { "" };
            FormatError::refused(format!(
                "\"{}\" is neither a share up to 100%, such as 20%, nor a size, such as 300 MB{hint}",
                text.trim()
            ))
        })
    }
}
