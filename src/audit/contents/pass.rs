//! Reads every package of a build once, and keeps a summary of each.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::iter::Either;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::copies::{self, Candidate, Copies, Fingerprinter};
use super::{PackageSummary, Sources, reader};
use crate::build::package_check;
use crate::mount::{PackageFiles, with_read_ahead};
use crate::problem::{Problem, Problems};
use crate::registry::{CookedImports, Headers, Origin, PackageId, Registry};
use crate::{Cause, FormatError, Progress, Result};

/// How many packages are read before their results are packed, which bounds what waits in memory.
const BATCH: usize = 1 << 14;
/// How many packages a thread reads while it keeps their container open.
const RUN: usize = 64;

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
    packages: Vec<Result<PackageSummary, Unread>>,
    copies: Vec<Copies>,
    warnings: Vec<String>,
    /// A snapshot has this in a section of its own.
    #[serde(skip)]
    pub against_registry: Differences,
}

/// Where the packages' files differ from what the registry says of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Differences {
    /// The packages whose files are not whole.
    pub faults: HashMap<PackageId, Cause>,
    pub imports: Arc<CookedImports>,
}

/// What was learnt of one package.
struct Inside<'a> {
    summary: Result<PackageSummary>,
    candidate: Option<Candidate<'a>>,
    fault: Option<Cause>,
    /// `None` if they are the registry's, or unknown.
    imports: Option<Vec<PackageId>>,
}

impl Contents {
    /// That of a build whose cooked packages are all unread for one `reason`.
    pub fn unread(registry: &Registry, reason: Unread) -> Self {
        let why = |package| Err(if registry.ships(package) { reason } else { Unread::NotCooked });
        Self {
            packages: registry.packages().map(why).collect(),
            copies: Vec::new(),
            warnings: Vec::new(),
            against_registry: Differences::default(),
        }
    }

    /// It fails only if it is cancelled. With `trusts_sizes`, files that are smaller than the
    /// registry says are at fault.
    pub fn read(
        sources: &Sources,
        registry: &Registry,
        trusts_sizes: bool,
        progress: &Progress,
    ) -> Result<Self> {
        let mut contents = Self::unread(registry, Unread::NoFiles);
        let listed = sources.listed(progress)?;
        if listed.is_empty() {
            return Ok(contents);
        }
        let cooked: Vec<PackageId> =
            registry.packages().filter(|&package| registry.ships(package)).collect();
        progress.begin("Looking inside packages", cooked.len() as u64)?;
        let (mut candidates, mut problems) = (Vec::new(), Problems::default());
        let (mut faults, mut imports, mut absent) =
            (HashMap::default(), CookedImports::default(), Vec::new());
        for batch in cooked.chunks(BATCH) {
            let find = |&package: &PackageId| match listed.find(&registry.name(package)) {
                Some((files, source)) => Either::Left((package, files, source)),
                None => Either::Right(package),
            };
            let (mut found, lacking): (Vec<_>, Vec<_>) = batch.par_iter().partition_map(find);
            progress.advance(lacking.len() as u64)?;
            absent.extend(lacking);
            found.sort_by_key(|(_, files, _)| files.header.reading_order());
            let read_run = |run: Vec<(PackageId, _, _)>| {
                let read_one = |(package, files, source)| {
                    progress.advance(1)?;
                    Ok((package, look_into(files, source, package, registry, trusts_sizes)))
                };
                with_read_ahead(|| run.into_iter().map(read_one).collect())
            };
            let runs: Vec<Vec<_>> =
                found.into_par_iter().chunks(RUN).map(read_run).collect::<Result<_>>()?;
            let mut results = Vec::from_iter(runs.into_iter().flatten());
            results.sort_by_cached_key(|&(package, _)| package);
            for (package, inside) in results {
                candidates.extend(inside.candidate);
                faults.extend(inside.fault.map(|cause| (package, cause)));
                imports.extend(inside.imports.map(|all| (package, all)));
                contents.packages[package.index()] = inside.summary.map_err(|error| {
                    problems.add(&Problem::of(&error).after("Not looked into: "));
                    Unread::Failed
                });
            }
        }
        // A registry that is kept without any of its files lacks nothing.
        if absent.len() < cooked.len() {
            faults.extend(absent.into_iter().map(|package| (package, Cause::Absent)));
        }
        contents.against_registry = Differences { faults, imports: Arc::new(imports) };
        contents.copies = copies::find(candidates, &mut problems, progress)?;
        contents.warnings = problems.messages().collect();
        Ok(contents)
    }

    /// Refuses a snapshot's section that does not fit its registry.
    pub fn checked(self, registry: &Registry) -> Result<Self, FormatError> {
        let count = registry.packages().len();
        let is_group = |copies: &Copies| {
            copies.packages().len() > 1 && copies.packages().all(|package| package.index() < count)
        };
        let fits = self.packages.len() == count && self.copies.iter().all(is_group);
        let cause = "the snapshot is damaged (its contents do not fit its packages)";
        fits.then_some(self).ok_or_else(|| FormatError::refused(cause))
    }

    pub fn of(&self, package: PackageId) -> Result<&PackageSummary, Unread> {
        let entry = self.packages.get(package.index()).ok_or(Unread::NotCooked)?;
        entry.as_ref().map_err(|reason| *reason)
    }

    /// The packages that hold the same data, those that repeat the most bytes first.
    pub fn copies(&self) -> &[Copies] {
        &self.copies
    }

    pub fn reword_warnings(&mut self, change: impl Fn(&str) -> String) {
        for warning in &mut self.warnings {
            *warning = change(warning);
        }
    }

    /// One for each reason for which packages could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn look_into<'a>(
    mut files: PackageFiles<'a>,
    source: &Headers,
    package: PackageId,
    registry: &Registry,
    trusts_sizes: bool,
) -> Inside<'a> {
    let imports = other_imports(&mut files, source, package, registry);
    let mut fingerprinter = Fingerprinter::default();
    let name = registry.name(package);
    let read =
        reader::contents(&mut files, source, &name, &mut |data| data.hash(&mut fingerprinter));
    let read = read.and_then(|contents| {
        Ok((fingerprinter.into_candidate(package, &contents, &files)?, contents))
    });
    match read {
        Ok((candidate, contents)) => {
            // IoStore rewrites headers, so only other files can have the size that was recorded.
            let recorded =
                registry.size(package).filter(|_| trusts_sizes && files.header.chunk().is_none());
            let stated = contents.bytes.saturating_add(contents.absent_bytes);
            let fault = match recorded {
                // The header has made up for a bulk file that is absent.
                Some(recorded) if stated == recorded => None,
                Some(recorded) if stated < recorded => {
                    let cause =
                        if contents.bulk_files.is_empty() { Cause::Absent } else { Cause::Stale };
                    contents.fault.or(Some(cause))
                }
                _ => contents.fault,
            };
            Inside { summary: Ok(PackageSummary::of(&contents)), candidate, fault, imports }
        }
        Err(error) => {
            let fault = package_check::fault(&mut files).or(Some(error.cause()));
            Inside { summary: Err(error), candidate: None, fault, imports }
        }
    }
}

/// What a package's header imports, if the registry says otherwise.
fn other_imports(
    files: &mut PackageFiles<'_>,
    source: &Headers,
    package: PackageId,
    registry: &Registry,
) -> Option<Vec<PackageId>> {
    if registry.reference_origin() != Some(Origin::Recorded) {
        return None;
    }
    let is_loaded = |&import: &PackageId| import != package && registry.is_loadable(import);
    let names = reader::imports(files, source, registry)?;
    let mut imports =
        Vec::from_iter(names.iter().filter_map(|name| registry.find(name)).filter(is_loaded));
    imports.sort_unstable();
    imports.dedup();
    // The modules of native code take no memory of the build's.
    let has_bytes = |import: &PackageId| registry.size(*import) != Some(0);
    let is_same = registry
        .imports(package)
        .filter(is_loaded)
        .filter(has_bytes)
        .eq(imports.iter().copied().filter(has_bytes));
    (!is_same).then_some(imports)
}
