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

mod copies;
pub(crate) mod engine_content;
mod folders;
mod ledger;
mod options;
pub(crate) mod plugins;
mod shader_formats;
mod step;
#[cfg(test)]
mod tests;
mod textures;
mod unwanted;

use ledger::{Ledger, Proposal};
pub use options::{PlanMeasure, PlanOptions, Target};
pub(crate) use plugins::disabling_lines;
pub use step::{Lines, Step, StepKind, StepPackage};

use crate::registry::Origin;
use crate::{Build, Cause, Caveat, Error, Progress, Result, Value};

/// A step that saves less than both of these is not worth a person's time: a part of the build, and a size.
const MIN_SHARE: u64 = 1000;
const MIN_BYTES: u64 = 1 << 20;

/// What proposes the steps of each kind, with the least harm first.
const PROPOSERS: [fn(&mut Ledger<'_>) -> Vec<Proposal>; 9] = [
    plugins::propose,
    engine_content::propose,
    unwanted::propose,
    copies::identical,
    copies::duplicated,
    shader_formats::propose,
    textures::compress,
    |ledger| textures::cap(ledger, 2048),
    |ledger| textures::cap(ledger, 1024),
];

/// A kind of step that could not be looked for, or not everywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unchecked {
    /// Which kind.
    pub kind: StepKind,
    /// What was lacking, and what would supply it.
    pub reason: String,
}

/// Steps that make a build smaller. No byte is saved twice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Which size it counts.
    pub measure: PlanMeasure,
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
        let measure = options.measure.unwrap_or_else(|| PlanMeasure::usual(build));
        let total = total(build, measure)?;
        let (total_bytes, total_cause) = (total.counted(), total.cause());
        let target_bytes = options.target.map(|target| target.bytes_of(total_bytes));
        let min_bytes = (total_bytes / MIN_SHARE).clamp(1, MIN_BYTES);
        let mut ledger = Ledger::new(build, measure, min_bytes, &options.keep, progress)?;

        progress.begin("Planning", PROPOSERS.len() as u64)?;
        let (mut steps, mut saved) = (Vec::new(), Value::Known(0));
        let is_reached =
            |saved: Value| target_bytes.is_some_and(|target| saved.counted() >= target);
        for propose in PROPOSERS {
            if is_reached(saved) {
                break;
            }
            progress.advance(1)?;
            let mut pending = propose(&mut ledger);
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

fn total(build: &Build, measure: PlanMeasure) -> Result<Value> {
    let refused =
        |cause: &str| Error::Refused { path: build.info().path.clone(), cause: cause.to_owned() };
    if build.registry().size_origin() == Some(Origin::Source) {
        return Err(refused("A plan needs a cooked build. Cook the project, and open it again."));
    }
    let total = match measure {
        PlanMeasure::Cooked => build.cooked_total(),
        PlanMeasure::Shipped => build.shipped_total(),
    };
    match total {
        Value::Unknown(cause) => Err(refused(cause.explanation())),
        total => Ok(total),
    }
}

/// A sentence about the packages that the measure has no size for, if there are any.
fn uncounted(build: &Build, measure: PlanMeasure) -> Option<Caveat> {
    let registry = build.registry();
    let lacks_size = |&package: &_| match measure {
        PlanMeasure::Cooked => registry.size(package).is_none(),
        PlanMeasure::Shipped => build.shipped_bytes(package).is_none(),
    };
    let count =
        registry.packages().filter(lacks_size).filter(|&one| !build.takes_no_room(one)).count();
    let (size, packages) = (measure.as_str(), crate::size_text::counted(count, "package"));
    (count > 0).then(|| { Caveat::new(Cause::NotShipped, format!(
            "The {size} size of {packages} is not known, and is in neither the total nor any step."
        ))
    })
}
