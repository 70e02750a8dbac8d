//! A plan to make a build smaller: ranked steps, each priced after those before it.
//!
//! ```
//! use cookscope::audit::plan::{Plan, PlanOptions};
//!
//! let project = cookscope::sample::project()?;
//! let build = project.open(project.find_build("Windows")?, &Default::default(), &Default::default())?;
//! let mut options = PlanOptions::default();
//! options.target = Some("10%".parse()?);
//!
//! let plan = Plan::of(&build, &options, &Default::default())?;
//! assert!(plan.is_reached() && plan.saved_bytes() >= plan.total_bytes / 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod options;
#[cfg(test)]
mod tests;

pub use options::{PlanOptions, Target};

use super::Measure;
use super::checks::kinds::CHECKS;
use super::checks::ledger::Ledger;
pub use super::checks::step::{Lines, Step, StepKind, StepPackage, Unchecked};
use crate::registry::Origin;
use crate::{Build, Cause, Caveat, Error, Progress, Result, Value};

/// A step that saves less than both of these is not worth a person's time: a part of the build, and a size.
const MIN_SHARE: u64 = 1000;
const MIN_BYTES: u64 = 1 << 20;

/// Steps that make a build smaller. No byte is saved twice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Which size it counts.
    pub measure: Measure,
    /// The build's size before any step.
    pub total_bytes: u64,
    /// Why that is too low, if it is.
    total_cause: Option<Cause>,
    /// What was to be saved, if that was given.
    pub target_bytes: Option<u64>,
    /// In their order, with the [skipped](Step::is_skipped) ones in their places.
    pub steps: Vec<Step>,
    /// Of the kinds that the plan got to.
    pub not_checked: Vec<Unchecked>,
    /// What its figures leave out.
    pub caveats: Vec<Caveat>,
    /// Sentences about large savings that it leaves to a person.
    pub notes: Vec<String>,
}

impl Plan {
    /// The first call looks into every package. It fails for a build without the measure's sizes,
    /// and for an entry of [`PlanOptions::keep`] that names nothing.
    pub fn of(build: &Build, options: &PlanOptions, progress: &Progress) -> Result<Self> {
        let measure = options.measure.unwrap_or_else(|| Measure::usual(build));
        let total = total(build, measure)?;
        let (total_bytes, total_cause) = (total.counted(), total.cause());
        let target_bytes = options.target.map(|target| target.bytes_of(total_bytes));
        let min_bytes = (total_bytes / MIN_SHARE).clamp(1, MIN_BYTES);
        let mut ledger = Ledger::new(build, measure, min_bytes, &options.keep, progress)?;

        let mut fixes = Vec::from_iter(
            CHECKS.iter().flat_map(|check| check.fixes.iter().map(move |fix| (check, fix))),
        );
        fixes.sort_by_key(|(_, fix)| fix.harm);
        progress.begin("Planning", fixes.len() as u64)?;
        let (mut steps, mut saved) = (Vec::new(), Value::Known(0));
        let is_reached =
            |saved: Value| target_bytes.is_some_and(|target| saved.counted() >= target);
        for (check, fix) in fixes {
            if is_reached(saved) {
                break;
            }
            progress.advance(1)?;
            if let Some(obstacle) = check.obstacle(build) {
                ledger.could_not_check(fix.kind, obstacle);
                continue;
            }
            let mut pending = (fix.propose)(&mut ledger);
            while !is_reached(saved) {
                let Some(mut proposal) = ledger.largest(&mut pending) else { break };
                proposal.step.is_skipped = options.skip.contains(&proposal.step.id);
                if !proposal.step.is_skipped {
                    ledger.take(&proposal);
                    saved += proposal.step.saved;
                }
                steps.push(Step { cumulative: saved, ..proposal.step });
            }
        }
        let (not_checked, notes) = (ledger.not_checked, ledger.notes);
        let caveats = Vec::from_iter(uncounted(build, measure));
        Ok(Self {
            measure,
            total_bytes,
            total_cause,
            target_bytes,
            steps,
            not_checked,
            caveats,
            notes,
        })
    }

    /// [`Self::total_bytes`] with its status.
    pub fn total(&self) -> Value {
        Value::Known(self.total_bytes).at_least(self.total_cause)
    }

    /// The steps that are not skipped.
    pub fn taken(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| !step.is_skipped)
    }

    /// What they save together.
    pub fn saved_bytes(&self) -> u64 {
        self.saved().counted()
    }

    /// The same with its status.
    pub fn saved(&self) -> Value {
        self.steps.last().map_or(Value::Known(0), |step| step.cumulative)
    }

    /// Whether that is at least the target. A plan without a target has reached it.
    pub fn is_reached(&self) -> bool {
        self.saved_bytes() >= self.target_bytes.unwrap_or(0)
    }
}

fn total(build: &Build, measure: Measure) -> Result<Value> {
    let refused = |cause: &str| Error::refused(&build.info().path, cause);
    if build.registry().size_origin() == Some(Origin::Source) {
        return Err(refused("A plan needs a cooked build. Cook the project, and open it again."));
    }
    let total = match measure {
        Measure::Cooked => build.cooked_total(),
        Measure::Shipped => build.shipped_total(),
        _ => return Err(refused("A plan counts the cooked or the shipped size.")),
    };
    match total {
        Value::Unknown(cause) => Err(refused(cause.explanation())),
        total => Ok(total),
    }
}

/// A sentence about the packages that the measure has no size for, if there are any.
fn uncounted(build: &Build, measure: Measure) -> Option<Caveat> {
    let registry = build.registry();
    let sizes = measure.reader(build);
    let lacks_size = |&package: &_| sizes.of_package(package).number().is_none();
    let count =
        registry.packages().filter(lacks_size).filter(|&one| !build.takes_no_room(one)).count();
    let (size, packages) = (measure.name(), crate::size_text::counted(count, "package"));
    (count > 0).then(|| { Caveat::new(Cause::NotShipped, format!(
            "The {size} size of {packages} is not known, and is in neither the total nor any step."
        ))
    })
}
