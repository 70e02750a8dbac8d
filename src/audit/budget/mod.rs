//! Checks a build against a budget.

mod baseline;
mod checker;
mod draft;
mod file;
mod files;
mod measured;
mod memory;
mod reading;
mod scope;
#[cfg(test)]
mod tests;

use checker::Checker;
pub(crate) use draft::first_budget;
pub(crate) use file::Budget;
use scope::Scope;
use serde::Serialize;

use super::{Link, Measure, names};
use crate::audit::links::places::Places;
use crate::audit::memory::ranking::HeavyReference;
use crate::name::ObjectPath;
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// How many names are compared in all to suggest what forbidden entries may have meant.
const MAX_NAMES_COMPARED: usize = 1_000_000;

/// How one line of a budget came out. Only [`Passed`](Self::Passed) is a success.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    /// The build breaks it.
    Failed,
    /// It needs sizes or a baseline that are not there, or the build was not read whole.
    Unknown,
    /// It matches nothing in the build, so it could never fail.
    Unmatched,
    /// The build keeps it.
    Passed,
}

/// A package behind a breach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BreachCause {
    pub package: PackageId,
    /// With a baseline, what it adds. Otherwise its size.
    pub bytes: Option<u64>,
    /// Why it ships, from a root.
    pub chain: Vec<Link>,
    /// The place in the chain of the first package that the baseline lacks.
    pub first_new: Option<usize>,
}

/// One limit of a budget, applied to one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    /// What was limited, such as `chunk 1` or `growth of class Texture2D`.
    pub rule: String,
    /// Whether it is about growth since the baseline, and not about a size.
    pub is_growth: bool,
    pub status: Status,
    /// The size or the growth that was found.
    pub bytes: Option<i64>,
    /// The most that is allowed.
    pub limit_bytes: Option<u64>,
    /// The warning level, if the build is past that and still passes.
    pub warning_bytes: Option<u64>,
    /// Why, where no size tells.
    pub note: Option<String>,
    /// For a breach or a warning, the packages that grew the most, or else the largest.
    pub causes: Vec<BreachCause>,
    /// For the first breaches of a memory limit.
    pub references: Option<Box<BreachReferences>>,
}

/// The references behind a load that is too large.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BreachReferences {
    /// Whether the baseline lacks them. Otherwise they are the best to make soft.
    pub are_new: bool,
    /// The largest first. There is always one.
    pub references: Vec<HeavyReference>,
    pub places: Places,
}

impl Verdict {
    /// False only for a pass without a warning.
    pub fn needs_attention(&self) -> bool {
        self.status != Status::Passed || self.warning_bytes.is_some()
    }
}

/// Which platforms a baseline may be for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Platforms {
    Same,
    /// The user has picked the baseline's platform.
    Any,
}

impl Budget {
    /// A verdict for each limit, the worst first. The build passes if all of them pass.
    /// Growth is unknown against the build itself. The check fails only if it is cancelled.
    pub(crate) fn check(
        &self,
        build: &Build,
        baseline: Option<&Build>,
        platforms: Platforms,
        progress: &Progress,
    ) -> Result<Vec<Verdict>> {
        // Packages count towards the install size as they ship.
        let (total, measure) = match self.measure {
            Measure::Install => (Scope::Install, Measure::Shipped),
            measure => (Scope::Total, measure),
        };
        let checker = Checker::new(build, baseline, platforms, measure, progress);
        let chunks = self.chunks.iter().map(|(key, &limit)| {
            (format!("chunk {key}"), Scope::Chunk(key.trim().parse().ok()), limit)
        });
        let classes = self.classes.iter().map(|(key, &limit)| {
            (
                format!("class {key}"),
                Scope::Class(ObjectPath::parse(key).short_name().to_owned()),
                limit,
            )
        });
        let folders = self.folders.iter().map(|(key, &limit)| {
            (format!("folder {key}"), Scope::Folder(key.trim().to_owned()), limit)
        });
        let scopes = self
            .total
            .map(|limit| ("total".to_owned(), total, limit))
            .into_iter()
            .chain(self.shaders.map(|limit| ("shaders".to_owned(), Scope::Shaders, limit)))
            .chain(chunks)
            .chain(classes)
            .chain(folders);
        let mut verdicts = Vec::new();
        for (name, scope, limit) in scopes {
            verdicts.extend(checker.sizes(name, &scope, limit)?);
        }
        for (pattern, &limit) in &self.primary_assets {
            verdicts.extend(checker.primary_assets(pattern, limit)?);
        }
        for measure in [Measure::Resident, Measure::FullyStreamed] {
            if self.memory.iter().any(|entry| entry.limit_on(measure).is_some()) {
                let checker = Checker::new(build, baseline, platforms, measure, progress);
                for entry in &self.memory {
                    verdicts.extend(entry.verdicts(build, &checker, measure)?);
                }
            }
        }
        verdicts.extend(self.check_measured(&build.reports));
        let forbidden = Vec::from_iter(self.forbidden.iter().map(|entry| entry.0.as_str()));
        let required = Vec::from_iter(self.required.iter().map(String::as_str));
        let mut named =
            names::matching_each(build, &[&forbidden[..], &required].concat()).into_iter();
        // Each hint takes a pass over all names, so a large build gets only a few.
        let mut hints_left = MAX_NAMES_COMPARED / build.registry().packages().len().max(1) + 1;
        for (entry, all) in forbidden.iter().zip(&mut named) {
            // The descriptor `Secret.uplugin` also stands for the packages of its plugin.
            let is_cooked = |&package: &PackageId| build.registry().is_cooked(package);
            if files::names_a_file(entry)
                && (entry.contains(['*', '?']) || !all.iter().any(is_cooked))
            {
                verdicts.push(files::forbidden(build, entry, progress)?);
                continue;
            }
            let with_hint = all.is_empty() && hints_left > 0;
            hints_left -= usize::from(with_hint);
            verdicts.push(checker.forbidden(entry, &all, with_hint)?);
        }
        verdicts
            .extend(required.iter().zip(named).map(|(entry, all)| checker.required(entry, all)));
        verdicts.sort_by_key(|verdict| (verdict.status, verdict.warning_bytes.is_none()));
        Ok(verdicts)
    }
}

#[cfg(any(test, fuzzing))]
impl Budget {
    /// A check against the same platform that nobody can cancel.
    pub(crate) fn checked(&self, build: &Build, baseline: Option<&Build>) -> Vec<Verdict> {
        self.check(build, baseline, Platforms::Same, &Progress::default()).unwrap()
    }
}
