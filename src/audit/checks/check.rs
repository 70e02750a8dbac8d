//! What a check is made of.

use super::{Ledger, Proposal, StepKind};
use crate::audit::Measure;
use crate::registry::PackageId;
use crate::{Build, Result};

/// Says what a build lacks of some evidence and what would supply that, if it lacks any.
pub(crate) type Need = fn(&Build) -> Option<String>;

/// One thing that can be wrong with a build: how to find its cases, and how to fix them.
pub(crate) struct Check {
    /// Without any of these it finds and proposes nothing, and is listed as not checked.
    pub needs: &'static [Need],
    /// Without any of these it goes on with what there is, and `findings` says so.
    pub wants: &'static [Need],
    /// `None` if its cases show only as steps of the plan.
    pub finder: Option<Finder>,
    pub fixes: &'static [Fix],
}

impl Check {
    /// For a definition to start from.
    pub const EMPTY: Self = Self { needs: &[], wants: &[], finder: None, fixes: &[] };

    /// Why it cannot run on this build.
    pub fn obstacle(&self, build: &Build) -> Option<String> {
        self.needs.iter().find_map(|need| need(build))
    }
}

/// Finds the cases that `findings` lists.
#[derive(Debug)]
pub(crate) struct Finder {
    /// Its `kind` in JSON and CSV.
    pub key: &'static str,
    pub title: &'static str,
    /// What to do about it.
    pub advice: &'static str,
    pub find: fn(&Build) -> Vec<Evidence>,
    /// Whether its cases share their bytes, so that only the largest is at stake.
    pub cases_overlap: bool,
}

impl PartialEq for Finder {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

/// One case that a check has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Evidence {
    pub package: PackageId,
    /// The bytes at stake; `None` if they are unknown.
    pub bytes: Option<u64>,
    /// What is wrong with it.
    pub note: String,
}

/// Proposes steps, each priced against what the earlier ones have left.
pub(crate) struct Fix {
    pub kind: StepKind,
    /// From 0 to 100. A plan takes the lowest first: settings before content, and loss of quality last.
    pub order: u8,
    /// The sizes that its steps change.
    pub measures: &'static [Measure],
    pub propose: fn(&mut Ledger<'_>) -> Result<Vec<Proposal>>,
}

impl Fix {
    pub const ANY_SIZE: &[Measure] = &[Measure::Cooked, Measure::Shipped, Measure::Install];
    pub const PACKED_SIZES: &[Measure] = &[Measure::Shipped, Measure::Install];
    pub const INSTALL_SIZE: &[Measure] = &[Measure::Install];
}
