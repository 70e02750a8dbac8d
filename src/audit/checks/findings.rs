//! What the checks find in a build.

use std::cmp::Reverse;

use super::kinds::CHECKS;
use super::{Evidence, Finder};
use crate::audit::{Node, contents};
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// All the cases of one check.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    pub finder: &'static Finder,
    /// The sum over the evidence, or the largest case if they overlap.
    pub bytes: Option<u64>,
    /// The largest first. There is always some.
    pub evidence: Vec<Evidence>,
}

impl Finding {
    pub(in crate::audit) fn new(finder: &'static Finder, evidence: Vec<Evidence>) -> Self {
        let bytes = evidence.iter().filter_map(|item| item.bytes).reduce(if finder.cases_overlap {
            u64::max
        } else {
            u64::saturating_add
        });
        Self { finder, bytes, evidence }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Findings {
    /// By the bytes at stake.
    pub found: Vec<Finding>,
    /// The checks that could not be made, or not for every package, each with what it lacked.
    pub not_checked: Vec<(&'static Finder, String)>,
}

impl Findings {
    /// The first call looks into every package.
    pub fn of(build: &Build, progress: &Progress) -> Result<Self> {
        contents::read(build, progress)?;
        Ok(Self::so_far(build))
    }

    /// What can be found without reading any file.
    pub fn so_far(build: &Build) -> Self {
        let mut findings = Self::default();
        for check in CHECKS {
            let Some(finder) = &check.finder else { continue };
            if let Some(obstacle) = check.obstacle(build) {
                findings.not_checked.push((finder, obstacle));
                continue;
            }
            if let Some(lack) = check.wants.iter().find_map(|want| want(build)) {
                findings.not_checked.push((finder, lack));
            }
            let mut evidence = (finder.find)(build);
            evidence.sort_by_cached_key(|item| {
                (Reverse(item.bytes), build.registry().name(item.package).to_ascii_lowercase())
            });
            if !evidence.is_empty() {
                findings.found.push(Finding::new(finder, evidence));
            }
        }
        findings.found.sort_by_key(|finding| Reverse(finding.bytes));
        findings
    }
}

/// The table rows that stand for some packages. One that is missing has none, so its referencers do.
pub(crate) fn rows_for(build: &Build, packages: &[PackageId]) -> Vec<Node> {
    let registry = build.registry();
    let rows = |&package: &PackageId| {
        if registry.ships(package) { vec![package] } else { registry.needed_by(package).collect() }
    };
    packages.iter().flat_map(rows).map(Node::Package).collect()
}
