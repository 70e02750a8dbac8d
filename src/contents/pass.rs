//! Reads every package of a build once, and keeps a summary of each.

use std::hash::Hash;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::copies::{self, Candidate, Copies, Fingerprinter};
use super::files::PackageFiles;
use super::{PackageSummary, Sources, read};
use crate::mount::with_read_ahead;
use crate::problem::{self, Problem};
use crate::registry::{PackageId, Registry};
use crate::{FormatError, Progress, Result};

/// How many packages are read before their results are packed, which bounds what waits in memory.
const BATCH: usize = 1 << 14;

/// Why the inside of a package is not known.
// Snapshots store a reason by its position, so new ones go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Unread {
    /// It has no cooked form in this build.
    NotCooked,
    /// Its bytes are not at hand, as with a registry alone or a `.utoc` without its `.ucas`.
    NoFiles,
    /// It is damaged, encrypted or of an unknown layout. A [warning](Contents::warnings) says which.
    Failed,
    /// The snapshot was made by a release that did not keep this.
    NotInSnapshot,
}

/// What all the packages of a build hold. Snapshots store this type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Contents {
    packages: Vec<std::result::Result<PackageSummary, Unread>>,
    copies: Vec<Copies>,
    warnings: Vec<String>,
}

impl Contents {
    /// That of a build whose cooked packages are all unread for one `reason`.
    pub fn unread(registry: &Registry, reason: Unread) -> Self {
        let why = |package| Err(if registry.ships(package) { reason } else { Unread::NotCooked });
        Self {
            packages: registry.packages().map(why).collect(),
            copies: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// It fails only if it is cancelled.
    pub fn read(sources: &Sources, registry: &Registry, progress: &Progress) -> Result<Self> {
        let mut contents = Self::unread(registry, Unread::NoFiles);
        let listed = sources.listed(progress)?;
        if listed.is_empty() {
            return Ok(contents);
        }
        let cooked: Vec<PackageId> =
            registry.packages().filter(|&package| registry.ships(package)).collect();
        progress.begin("Looking inside packages", cooked.len() as u64)?;
        let (mut candidates, mut problems) = (Vec::new(), Vec::new());
        for batch in cooked.chunks(BATCH) {
            let read_one = |&package: &PackageId| {
                progress.advance(1)?;
                let name = registry.name(package);
                Ok(listed
                    .find(&name)
                    .map(|files| with_read_ahead(|| summarize(files, package, &name))))
            };
            let results: Vec<_> = batch.par_iter().map(read_one).collect::<Result<_>>()?;
            for (package, result) in batch.iter().zip(results) {
                contents.packages[package.index()] = match result {
                    None => continue,
                    Some(Ok((summary, candidate))) => {
                        candidates.extend(candidate);
                        Ok(summary)
                    }
                    Some(Err(error)) => {
                        problems.push(Problem::of(&error).after("Not looked into: "));
                        Err(Unread::Failed)
                    }
                };
            }
        }
        contents.copies = copies::find(candidates, &mut problems, progress)?;
        contents.warnings = problem::summarize(&problems);
        Ok(contents)
    }

    /// Refuses a snapshot's section that does not fit its registry.
    pub fn checked(self, registry: &Registry) -> std::result::Result<Self, FormatError> {
        let count = registry.packages().len();
        let is_group = |copies: &Copies| {
            copies.packages().len() > 1 && copies.packages().all(|package| package.index() < count)
        };
        let fits = self.packages.len() == count && self.copies.iter().all(is_group);
        let cause = "the snapshot is damaged (its contents do not fit its packages)";
        fits.then_some(self).ok_or_else(|| FormatError::refused(cause))
    }

    pub fn of(&self, package: PackageId) -> std::result::Result<&PackageSummary, Unread> {
        let entry = self.packages.get(package.index()).ok_or(Unread::NotCooked)?;
        entry.as_ref().map_err(|reason| *reason)
    }

    /// The packages that hold the same data, those that repeat the most bytes first.
    pub fn copies(&self) -> &[Copies] {
        &self.copies
    }

    /// One for each reason for which packages could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn summarize<'a>(
    mut files: PackageFiles<'a>,
    package: PackageId,
    name: &str,
) -> Result<(PackageSummary, Option<Candidate<'a>>)> {
    let mut fingerprinter = Fingerprinter::default();
    let contents = read::contents(&mut files, name, &mut |data| data.hash(&mut fingerprinter))?;
    Ok((PackageSummary::of(&contents), fingerprinter.into_candidate(package, &contents, &files)?))
}
