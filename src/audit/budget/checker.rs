//! Applies the limits of a budget to one build, and finds what broke them.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;
use wildmatch::WildMatch;

use super::file::Limit;
use super::reading::{Reading, doubt_about_all};
use super::scope::Member;
use super::{BreachCause, BreachReferences, Platforms, Scope, Status, Verdict, baseline, names};
use crate::audit::links::places::Places;
use crate::audit::links::reasons;
use crate::audit::memory::heaviest::new_references;
use crate::audit::memory::loads::Loads;
use crate::audit::memory::ranking::Ranking;
use crate::audit::{self, Link, Measure, Shaders, shaders};
use crate::caveat::Input;
use crate::name::{self, PackageName, PrimaryAssetId};
use crate::registry::{Origin, PackageId};
use crate::{Build, Cause, Progress, Result, Value};

const MAX_CAUSES: usize = 3;
/// How many broken limits on memory get their references, which means reading packages.
const MAX_LOADS_EXPLAINED: usize = 20;

pub(super) fn verdict(rule: String, status: Status, note: impl Into<String>) -> Verdict {
    Verdict {
        rule,
        is_growth: false,
        status,
        bytes: None,
        limit_bytes: None,
        warning_bytes: None,
        note: Some(note.into()).filter(|note| !note.is_empty()),
        causes: Vec::new(),
        references: None,
    }
}

pub(super) fn hint(wanted: &str, known: impl Iterator<Item = String>) -> String {
    suggestion(name::nearest(
        wanted,
        std::collections::BTreeSet::from_iter(
            known.filter(|name| !name.eq_ignore_ascii_case(wanted)),
        ),
        String::clone,
    ))
}

fn suggestion(near: Vec<String>) -> String {
    if near.is_empty() { String::new() } else { format!(". Did you mean {}?", near.join(", ")) }
}

/// A pass, unless there is a doubt.
fn passed_unless(rule: String, doubt: Option<String>, note: &str) -> Verdict {
    match doubt {
        Some(doubt) => verdict(rule, Status::Unknown, doubt),
        None => verdict(rule, Status::Passed, note),
    }
}

pub(super) struct Checker<'a> {
    build: &'a Build,
    doubt_about_all: Option<String>,
    /// Or else why there is none to measure growth by.
    baseline: Result<&'a Build, String>,
    measure: Measure,
    progress: &'a Progress,
    /// Why each package ships that was a cause before. Limits that share content share causes.
    chains: RefCell<HashMap<PackageId, Vec<Link>>>,
    loads_explained: Cell<usize>,
}

impl<'a> Checker<'a> {
    pub fn new(
        build: &'a Build,
        baseline: Option<&'a Build>,
        platforms: Platforms,
        measure: Measure,
        progress: &'a Progress,
    ) -> Self {
        let usable = |old: &'a Build| match baseline::why_unsuitable(
            old,
            build,
            measure,
            platforms == Platforms::Any,
        ) {
            Some(doubt) => Err(doubt),
            None if !measure.is_known(old) => Err(no_sizes("baseline", measure)),
            None => doubt_about_all(old)
                .map_or(Ok(old), |doubt| Err(format!("in the baseline: {doubt}"))),
        };
        let baseline = baseline.ok_or_else(|| "it needs a baseline".to_owned()).and_then(usable);
        Self {
            build,
            doubt_about_all: doubt_about_all(build),
            baseline,
            measure,
            progress,
            chains: RefCell::default(),
            loads_explained: Cell::new(0),
        }
    }

    fn old_build(&self) -> Option<&'a Build> {
        self.baseline.as_ref().ok().copied()
    }

    /// Why the build may have a package that an entry names, although none was found.
    fn doubt_about_names(&self, entry: &str) -> Option<String> {
        let registry = self.build.registry();
        let lacks_tags =
            registry.version().is_none() && registry.size_origin() != Some(Origin::Source);
        let why = if self.build.cause(Input::Names).is_some() {
            Some("the containers do not name all their packages")
        } else {
            (lacks_tags && names::needs_tags(entry))
                .then_some("the build has no registry to tell primary assets by")
        };
        self.doubt_about_all.clone().or(why.map(str::to_owned))
    }

    fn causes(&self, packages: impl Iterator<Item = Member>) -> Result<Vec<BreachCause>> {
        reasons::read(self.build, self.progress)?;
        let mut largest = Vec::new();
        for key in packages.map(|(package, size)| (Reverse(size.number()), package)) {
            if largest.get(MAX_CAUSES - 1).is_none_or(|last| key < *last) {
                largest.insert(largest.partition_point(|other| *other < key), key);
                largest.truncate(MAX_CAUSES);
            }
        }
        let is_new = |link: &Link| {
            let name = self.build.registry().name(link.package);
            self.old_build().is_some_and(|old| {
                old.registry().find(&name).is_none_or(|package| !old.registry().ships(package))
            })
        };
        let cause = |(Reverse(bytes), package)| {
            let search = || audit::why(self.build, package, 0).chain;
            let chain = self.chains.borrow_mut().entry(package).or_insert_with(search).clone();
            BreachCause { package, bytes, first_new: chain.iter().position(is_new), chain }
        };
        Ok(largest.into_iter().map(cause).collect())
    }

    /// The packages that grew the most, or else the largest.
    fn causes_of_size(&self, now: &Reading, before: Option<&Reading>) -> Result<Vec<BreachCause>> {
        let before = self.old_build().zip(before).map(|(old, before)| {
            (old.registry(), HashMap::from_iter(before.members.iter().copied()))
        });
        let old_bytes = |package| {
            let (old, members) = before.as_ref()?;
            members.get(&old.find(&self.build.registry().name(package))?)?.number()
        };
        let growth = |&(package, size): &Member| {
            let growth = size.number()?.checked_sub(old_bytes(package).unwrap_or(0));
            Some((package, Value::Known(growth.filter(|&growth| growth > 0)?)))
        };
        let grown = self.causes(now.members.iter().filter_map(growth))?;
        if grown.is_empty() { self.causes(now.members.iter().copied()) } else { Ok(grown) }
    }

    /// For a load: the references that the baseline lacks, or else the best to make soft.
    fn references(
        &self,
        scope: &Scope,
        now: &Reading,
        before: Option<&Reading>,
    ) -> Result<Option<Box<BreachReferences>>> {
        let Self { build, progress, .. } = *self;
        let Scope::Loaded { package, .. } = scope else { return Ok(None) };
        let Some(asset) = build
            .registry()
            .find(package)
            .filter(|_| self.loads_explained.get() < MAX_LOADS_EXPLAINED)
        else {
            return Ok(None);
        };
        self.loads_explained.set(self.loads_explained.get() + 1);
        let members = foldhash::HashSet::from_iter(now.members.iter().map(|&(package, _)| package));
        let counts = |package| now.is_abridged || members.contains(&package);
        // A baseline that was not read whole may have had the reference too.
        let mut references =
            match self.old_build().zip(before.filter(|before| before.doubt.is_none())) {
                Some((old, _)) => new_references(build, old, asset, counts, progress)?,
                None => Vec::new(),
            };
        let are_new = !references.is_empty();
        if !are_new {
            references = Ranking::counting(build, Loads::read(build, progress)?, &[asset], counts)
                .candidates(build, 2 * MAX_CAUSES);
        }
        references.truncate(2 * MAX_CAUSES);
        let places =
            Places::read(build, references.iter().map(|reference| reference.edge), progress)?;
        references
            .retain(|reference| are_new || reference.softness(build, &places).obstacle().is_none());
        references.truncate(MAX_CAUSES);
        Ok((!references.is_empty())
            .then(|| Box::new(BreachReferences { are_new, references, places })))
    }

    fn unmatched(&self, scope: &Scope) -> String {
        let registry = self.build.registry();
        let folders = || {
            registry
                .packages()
                .map(|package| PackageName(&registry.name(package)).folder().to_owned())
        };
        match scope {
            Scope::Primary(_) => "it manages no cooked package".to_owned(),
            Scope::Class(class) => format!(
                "no cooked package has this class{}",
                hint(class, registry.class_names().iter().cloned())
            ),
            Scope::Folder(folder) => {
                format!("no cooked package is in this folder{}", hint(folder, folders()))
            }
            Scope::Loaded { .. } => "it loads no such package".to_owned(),
            Scope::Chunk(None) => "it is not a chunk's number".to_owned(),
            Scope::Total | Scope::Install | Scope::Shaders | Scope::Chunk(_) => {
                "it has no cooked package".to_owned()
            }
        }
    }

    /// A verdict on a scope's size, and one on its growth, as far as `limit` has them.
    pub fn sizes(&self, name: String, scope: &Scope, limit: Limit) -> Result<Vec<Verdict>> {
        self.sizes_from(name, scope, limit, [None, None])
    }

    /// For each of many packages, its load in the build and in the baseline, where one pass can tell that.
    pub fn read_loads(&self, names: &[String]) -> Result<Vec<[Option<Reading>; 2]>> {
        let read = |build| Reading::of_loads(build, names, self.measure, MAX_CAUSES, self.progress);
        let mut before = self.old_build().map(read).transpose()?.unwrap_or_default().into_iter();
        Ok(read(self.build)?.into_iter().map(|now| [now, before.next().flatten()]).collect())
    }

    /// The same as [`Self::sizes`], with any readings of the build and of the baseline that were made ahead.
    pub fn sizes_from(
        &self,
        name: String,
        scope: &Scope,
        limit: Limit,
        [now, before]: [Option<Reading>; 2],
    ) -> Result<Vec<Verdict>> {
        self.progress.advance(0)?;
        let read = |build| Reading::of(build, scope, self.measure, self.progress);
        let mut now = now.map_or_else(|| read(self.build), Ok)?;
        now.doubt = self.doubt_about_all.clone().or(now.doubt);
        let Some(bytes) = now.value.number() else {
            let is_whole_build = matches!(scope, Scope::Install | Scope::Shaders);
            return Ok(vec![match now.doubt {
                _ if !is_whole_build && !self.measure.is_known(self.build) => {
                    verdict(name, Status::Unknown, no_sizes("build", self.measure))
                }
                Some(doubt) => verdict(name, Status::Unknown, doubt),
                None => verdict(name, Status::Unmatched, self.unmatched(scope)),
            }]);
        };
        let before = match &self.baseline {
            Ok(old) => Ok(before.map_or_else(|| read(old), Ok)?),
            Err(why) => Err(why),
        };
        let management = self.build.management();
        let is_assumed = matches!(scope, Scope::Primary(id) if management.find(id).is_some_and(|primary| management.is_assumed(primary)));
        let unregistered = (is_assumed || scope.unregistered_package(self.build).is_some())
            .then_some("it is not registered, so this is all that it would manage");
        let judge = |rule: String, found: i64, levels: [Option<u64>; 2]| -> Result<Verdict> {
            let [allowed, warn] = levels.map(|level| level.map(|bytes| bytes.min(i64::MAX as u64)));
            let is_past = |level: &u64| found > level.cast_signed();
            let status = match now.doubt {
                _ if allowed.as_ref().is_some_and(is_past) => Status::Failed,
                Some(_) => Status::Unknown,
                None => Status::Passed,
            };
            let note: Vec<&str> =
                [now.doubt.as_deref(), unregistered].into_iter().flatten().collect();
            let warning_bytes = warn.filter(|level| status == Status::Passed && is_past(level));
            let causes = if status == Status::Failed || warning_bytes.is_some() {
                match self.old_build().filter(|_| {
                    now.is_abridged || before.as_ref().is_ok_and(|before| before.is_abridged)
                }) {
                    // What grew the most need not be among the largest.
                    Some(old) => self.causes_of_size(&read(self.build)?, Some(&read(old)?))?,
                    None => self.causes_of_size(&now, before.as_ref().ok())?,
                }
            } else {
                Vec::new()
            };
            let references = if causes.is_empty() {
                None
            } else {
                self.references(scope, &now, before.as_ref().ok())?
            };
            Ok(Verdict {
                bytes: Some(found),
                limit_bytes: allowed,
                warning_bytes,
                causes,
                references,
                ..verdict(rule, status, note.join("; "))
            })
        };
        let mut verdicts = Vec::new();
        if limit.max.or(limit.warn).is_some() {
            verdicts.push(judge(name.clone(), bytes.cast_signed(), [limit.max, limit.warn])?);
        }
        if limit.growth.or(limit.warn_growth).is_some() {
            let rule = format!("growth of {name}");
            let is_cooked = |build: &Build| shaders::known(build).map(Shaders::is_cooked);
            let growth = match &before {
                Err(why) => verdict(rule, Status::Unknown, *why),
                Ok(Reading { doubt: Some(doubt), .. }) => {
                    verdict(rule, Status::Unknown, format!("in the baseline: {doubt}"))
                }
                Ok(_)
                    if matches!(scope, Scope::Shaders)
                        && self.old_build().map(is_cooked) != Some(is_cooked(self.build)) =>
                {
                    verdict(
                        rule,
                        Status::Unknown,
                        "one build has cooked shaders and the other shipped ones",
                    )
                }
                Ok(before) => {
                    let old = before.value.counted();
                    let allowed = [limit.growth, limit.warn_growth]
                        .map(|growth| Some(growth?.bytes_over(old)));
                    judge(rule, bytes.cast_signed().saturating_sub(old.cast_signed()), allowed)?
                }
            };
            verdicts.push(Verdict { is_growth: true, ..growth });
        }
        Ok(verdicts)
    }

    /// A pattern limits each primary asset that it matches, and a type alone all of that type.
    pub fn primary_assets(&self, pattern: &str, limit: Limit) -> Result<Vec<Verdict>> {
        let (registry, management) = (self.build.registry(), self.build.management());
        let matcher = WildMatch::new_case_insensitive(pattern.trim());
        let untagged_maps = management
            .idle_maps()
            .iter()
            .copied()
            .filter(|&map| management.primary_of(map).is_none());
        let untagged: Vec<PrimaryAssetId> = untagged_maps
            .map(|map| PrimaryAssetId::new(PrimaryAssetId::MAP, &registry.name(map)))
            .collect();
        let all =
            || management.primary_assets().map(|primary| management.id(primary)).chain(&untagged);
        // Every cook has a map of the engine's, which a limit on the game's maps is not about.
        let is_engine_content = |id: &PrimaryAssetId| {
            Scope::Primary(id.clone())
                .unregistered_package(self.build)
                .is_some_and(|package| self.build.is_engine_content(package))
        };
        let matches = |id: &&PrimaryAssetId| {
            (matcher.matches(id.asset_type())
                || names::spellings(id).iter().any(|name| matcher.matches(name)))
                && !is_engine_content(id)
        };
        let mut ids: Vec<&PrimaryAssetId> = all().filter(matches).collect();
        ids.sort_unstable();
        let mut verdicts = Vec::new();
        for &id in &ids {
            verdicts.extend(self.sizes(id.to_string(), &Scope::Primary(id.clone()), limit)?);
        }
        // What is left unmatched was not cooked, and so takes no bytes.
        if verdicts.iter().any(|verdict| verdict.status != Status::Unmatched) {
            verdicts.retain(|verdict| verdict.status != Status::Unmatched);
        }
        if ids.is_empty() {
            let known = all().flat_map(|id| [id.to_string(), id.asset_type().to_owned()]);
            verdicts.push(verdict(
                pattern.to_owned(),
                Status::Unmatched,
                format!("no primary asset matches{}", hint(pattern, known)),
            ));
        }
        Ok(verdicts)
    }

    /// `named` are the packages that the entry [names](names::matching).
    pub fn forbidden(&self, entry: &str, named: &[PackageId], with_hint: bool) -> Result<Verdict> {
        let rule = format!("forbidden {entry}");
        let cooked =
            named.iter().copied().filter(|&package| self.build.registry().is_cooked(package));
        let cooked: Vec<Member> = cooked
            .map(|package| (package, self.measure.reader(self.build).of_package(package)))
            .collect();
        if cooked.is_empty() {
            let near = if with_hint { names::near_misses(self.build, entry) } else { Vec::new() };
            let note = named
                .is_empty()
                .then(|| format!("it names nothing in this build{}", suggestion(near)));
            return Ok(passed_unless(
                rule,
                self.doubt_about_names(entry),
                &note.unwrap_or_default(),
            ));
        }
        let note = format!("{} cooked", cooked.len());
        Ok(Verdict {
            causes: self.causes(cooked.into_iter())?,
            ..verdict(rule, Status::Failed, note)
        })
    }

    pub fn required(&self, entry: &str, named: Vec<PackageId>) -> Verdict {
        let (registry, rule) = (self.build.registry(), format!("required {entry}"));
        let is_cooked = |&package: &PackageId| registry.is_cooked(package);
        let cooked: Vec<PackageId> = named.into_iter().filter(is_cooked).collect();
        let left_out: Option<Vec<&str>> =
            cooked.iter().map(|&package| self.build.left_out_by(package)).collect();
        match (left_out.as_deref(), self.doubt_about_names(entry)) {
            (None, _) => {
                // Where the files give the sizes, they also tell whether the package is there.
                let fault = |&package: &PackageId| {
                    self.build.cause_for(Input::OwnSize, package).or(self
                        .build
                        .cooked_size(package)
                        .cause()
                        .filter(|&cause| cause == Cause::NotShipped))
                };
                let faults: Option<Vec<Cause>> = cooked.iter().map(fault).collect();
                let doubt =
                    faults.and_then(|faults| Some(faults.first()?.explanation().to_owned()));
                passed_unless(rule, self.doubt_about_all.clone().or(doubt), "")
            }
            (Some([by, ..]), _) => {
                verdict(rule, Status::Failed, format!("cooked, but staging leaves it out, by {by}"))
            }
            (Some([]), Some(doubt)) => verdict(rule, Status::Unknown, doubt),
            (Some([]), None) => {
                let known = registry.par_packages().filter(is_cooked).map(|one| registry.name(one));
                let hint = suggestion(name::nearest_of_many(entry, known));
                verdict(rule, Status::Failed, format!("not cooked{hint}"))
            }
        }
    }
}

fn no_sizes(whose: &str, measure: Measure) -> String {
    format!("the {whose} has no {} sizes", measure.word())
}
