//! What a plan is asked for.

use std::str::FromStr;

use crate::audit::budget::{percentage, size_with_unit};
use crate::{Build, FormatError};

/// What a [`Plan`](super::Plan) is to save, and what it must leave alone.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlanOptions {
    /// The plan stops once it has saved this. Without one it lists every step.
    pub target: Option<Target>,
    /// With `None`, shipped where that is known, and otherwise cooked.
    pub measure: Option<PlanMeasure>,
    /// Assets, folders, plugins or patterns that no step may touch.
    pub keep: Vec<String>,
    /// The [ids](super::Step::id) of steps to leave out. The rest are priced without them.
    pub skip: Vec<String>,
}

/// Which size a plan counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlanMeasure {
    /// The packages, before compression.
    Cooked,
    /// All that the containers take.
    Shipped,
}

impl PlanMeasure {
    /// `cooked` or `shipped`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Cooked => "cooked",
            Self::Shipped => "shipped",
        }
    }

    /// Shipped, unless the containers lack most of the cook, as a patch or one chunk alone does.
    pub(crate) fn usual(build: &Build) -> Self {
        let registry = build.registry();
        let is_stored = |&package: &_| build.shipped_bytes(package).is_some();
        let stored = || registry.total_size(registry.packages().filter(is_stored));
        let half = || registry.total_size(registry.packages()).map(|all| all / 2);
        match build.shipped_total().number().is_some() && stored() >= half() {
            true => Self::Shipped,
            false => Self::Cooked,
        }
    }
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
