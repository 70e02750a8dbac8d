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

#[cfg(feature = "gui")]
pub(crate) mod advice;
mod options;
#[cfg(test)]
mod tests;

pub use options::{PlanOptions, Target};

use super::Measure;
use super::checks::check::{Check, Fix};
use super::checks::evidence::installed_files::InstalledFiles;
use super::checks::kinds::CHECKS;
use super::checks::ledger::{Ledger, Spared};
pub use super::checks::step::{Lines, Step, StepFile, StepKind, StepPackage, Unchecked};
use crate::registry::Origin;
use crate::size_text::size;
use crate::{Build, Cause, Caveat, Error, Progress, Result, Value};

/// No more than so many large things that the plan spares are named.
const MAX_SPARED: usize = 6;
/// Some libraries come with small symbol files, whatever the settings.
const MIN_SYMBOL_BYTES: u64 = 16 << 20;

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
    /// and for an entry of [`PlanOptions::keep`] or [`PlanOptions::only`] that names nothing.
    pub fn of(build: &Build, options: &PlanOptions, progress: &Progress) -> Result<Self> {
        let measure = options.measure.unwrap_or_else(|| Measure::usual(build));
        let total = total(build, measure, progress)?;
        let (total_bytes, total_cause) = (total.counted(), total.cause());
        let target_bytes = options.target.map(|target| target.bytes_of(total_bytes));
        let fixes = fixes_of_kinds(&options.only)?;
        let mut ledger = Ledger::new(build, measure, total_bytes, &options.keep, progress)?;

        let (mut steps, mut saved) = (Vec::new(), Value::Known(0));
        let needed =
            |saved: Value| target_bytes.map(|target| target.saturating_sub(saved.counted()));
        for (check, fix) in fixes {
            if needed(saved) == Some(0) {
                break;
            }
            progress.begin("Planning", 0)?;
            if !fix.measures.contains(&measure) {
                if !options.only.is_empty() {
                    let (this, other) = (measure.word(), fix.measures[0].word());
                    ledger.could_not_check(
                        fix.kind,
                        format!("It does not change the {this} size. Plan by the {other} size."),
                    );
                }
                continue;
            }
            if let Some(obstacle) = check.obstacle(build) {
                ledger.could_not_check(fix.kind, obstacle);
                continue;
            }
            let mut pending = (fix.propose)(&mut ledger)?;
            while needed(saved) != Some(0) {
                let Some(mut proposal) = ledger.largest(&mut pending) else { break };
                if let Some(needed) = needed(saved) {
                    ledger.trim(&mut proposal, needed);
                }
                let is_skipped = options.skip.contains(&proposal.step.id);
                let step = ledger.settle(proposal, is_skipped)?;
                if !is_skipped {
                    saved += step.saved;
                }
                steps.push(Step { cumulative: saved, ..step });
            }
        }
        let Ledger { not_checked, mut notes, mut spared, package_measure, .. } = ledger;
        spared.sort_by_key(|one| std::cmp::Reverse(one.bytes));
        for Spared { name, bytes, reason } in spared.into_iter().take(MAX_SPARED) {
            notes.push(format!("The plan spares {name}, of {}. {reason}", size(bytes)));
        }
        notes.extend(about_measure(build, measure, progress)?);
        let caveats = Vec::from_iter(uncounted(build, package_measure));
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

    /// Every kind of step, in the order in which a plan takes them.
    pub fn kinds() -> Vec<StepKind> {
        let mut kinds = Vec::from_iter(all_fixes().into_iter().map(|(_, fix)| fix.kind));
        kinds.dedup();
        kinds
    }

    /// The steps that are not skipped.
    pub fn taken(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| !step.is_skipped)
    }

    /// What they save together.
    pub fn saved_bytes(&self) -> u64 {
        self.saved().counted()
    }

    /// What they save together, with its status.
    pub fn saved(&self) -> Value {
        self.steps.last().map_or(Value::Known(0), |step| step.cumulative)
    }

    /// Whether that is at least the target. A plan without a target has reached it.
    pub fn is_reached(&self) -> bool {
        self.saved_bytes() >= self.target_bytes.unwrap_or(0)
    }
}

fn all_fixes() -> Vec<(&'static Check, &'static Fix)> {
    let mut fixes = Vec::from_iter(
        CHECKS.iter().flat_map(|&check| check.fixes.iter().map(move |fix| (check, fix))),
    );
    fixes.sort_by_key(|(_, fix)| fix.order);
    fixes
}

/// All of them if `keys` is empty.
fn fixes_of_kinds(keys: &[String]) -> Result<Vec<(&'static Check, &'static Fix)>> {
    let mut fixes = all_fixes();
    if let Some(key) = keys.iter().find(|key| fixes.iter().all(|(_, fix)| fix.kind.key() != *key)) {
        let known = Plan::kinds().into_iter().map(|kind| kind.key().to_owned());
        let suggestions = crate::name::nearest(key, known, String::clone);
        return Err(Error::NotFound { what: "kind of step", name: key.clone(), suggestions });
    }
    fixes.retain(|(_, fix)| keys.is_empty() || keys.iter().any(|key| key == fix.kind.key()));
    Ok(fixes)
}

/// What a reader could take the measure for, and what it leaves out.
fn about_measure(build: &Build, measure: Measure, progress: &Progress) -> Result<Option<String>> {
    if measure == Measure::Cooked {
        let note = "The disk size is before compression, so it is not what a player downloads. For steps on \
                    compression, shaders and programs, plan a staged build by its install size.";
        return Ok(Some(note.to_owned()));
    }
    let installed = InstalledFiles::read(build, progress)?;
    Ok(match (measure, installed.symbol_bytes) {
        (Measure::Shipped, _) if installed.configuration().is_some() => Some(
            "The shipped size has no programs. For steps on those too, plan by the install size."
                .to_owned(),
        ),
        (Measure::Install, bytes @ MIN_SYMBOL_BYTES..) => Some(format!(
            "Debug symbols of {} were staged. They are not in the install size, so leave them out of what you upload.",
            size(bytes)
        )),
        _ => None,
    })
}

fn total(build: &Build, measure: Measure, progress: &Progress) -> Result<Value> {
    let refused = |cause: &str| Error::refused(&build.info().path, cause);
    if build.registry().size_origin() == Some(Origin::Source) {
        return Err(refused("A plan needs a cooked build. Cook the project, and open it again."));
    }
    let total = match measure {
        Measure::Cooked => build.cooked_total(),
        Measure::Shipped => build.shipped_total(),
        Measure::Install => super::size::read(build, progress)?.install,
        _ => return Err(refused("A plan counts the cooked, the shipped or the install size.")),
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
    let (size, packages) = (measure.word(), crate::size_text::counted(count, "package"));
    (count > 0).then(|| { Caveat::new(Cause::NotShipped, format!(
            "The {size} size of {packages} is not known, and is in neither the total nor any step."
        ))
    })
}
