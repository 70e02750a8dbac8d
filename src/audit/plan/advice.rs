//! Joins a plan to the findings that its steps mend.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{Plan, PlanOptions, Step};
use crate::audit::checks::kinds::CHECKS;
use crate::audit::{Finding, Findings};
use crate::{Build, Progress, Result};

/// A plan and the findings as one list, in which a case that a step mends shows only with that step.
#[derive(Debug)]
pub(crate) struct Advice {
    pub plan: Plan,
    /// By a step's id: the cases that it mends.
    pub mended: HashMap<String, Finding>,
    /// The cases that no step mends.
    pub rest: Findings,
}

impl Advice {
    pub fn of(build: &Build, options: &PlanOptions, progress: &Progress) -> Result<Self> {
        let (plan, mut rest) =
            (Plan::of(build, options, progress)?, Findings::of(build, progress)?);
        let mut mended = HashMap::default();
        for finding in &mut rest.found {
            let check = CHECKS.iter().find(|check| check.finder.as_ref() == Some(finding.finder));
            let is_its_fix = |step: &Step| {
                check.is_some_and(|check| check.fixes.iter().any(|fix| fix.kind == step.kind))
            };
            let mut settled = HashSet::default();
            for step in &plan.steps {
                let packages = HashSet::from_iter(step.packages.iter().map(|row| row.package));
                let cases = Vec::from_iter(
                    finding
                        .evidence
                        .iter()
                        .filter(|case| packages.contains(&case.package))
                        .cloned(),
                );
                if is_its_fix(step) && !cases.is_empty() {
                    settled.extend(packages);
                    mended.insert(step.id.clone(), Finding::new(finding.finder, cases));
                } else if !step.is_skipped {
                    settled.extend(
                        step.packages.iter().filter(|row| row.is_removed).map(|row| row.package),
                    );
                }
            }
            finding.evidence.retain(|case| !settled.contains(&case.package));
            *finding = Finding::new(finding.finder, std::mem::take(&mut finding.evidence));
        }
        rest.found.retain(|finding| !finding.evidence.is_empty());
        rest.found.sort_by_key(|finding| Reverse(finding.bytes));
        Ok(Self { plan, mended, rest })
    }
}
