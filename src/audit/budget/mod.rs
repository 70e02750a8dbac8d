//! Checks a build against a budget, and finds what broke it.

mod file;

use std::cmp::Reverse;

use serde::Serialize;
use wildmatch::WildMatch;

pub use file::Budget;
use file::{Growth, Limit};

use super::{Link, Measure, Node};
use crate::Build;
use crate::name::{self, ObjectPath, PackageName, PrimaryAssetId};
use crate::registry::PackageId;

const MOST_CAUSES: usize = 3;

/// How one line of a budget came out. Only [`Passed`](Self::Passed) is a success.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The build breaks it.
    Failed,
    /// It needs sizes or a baseline that are not there.
    Unknown,
    /// It matches nothing in the build, so it could never fail.
    Unmatched,
    /// The build keeps it.
    Passed,
}

/// A package behind a breach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// Which one.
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
#[non_exhaustive]
pub struct Verdict {
    /// What was limited, such as `chunk 1` or `growth of class Texture2D`.
    pub rule: String,
    /// How it came out.
    pub status: Status,
    /// The size or the growth that was found.
    pub bytes: Option<i64>,
    /// The most that is allowed.
    pub limit_bytes: Option<u64>,
    /// Why, where no size tells.
    pub note: Option<String>,
    /// For a breach, the packages that grew the most, or else the largest.
    pub causes: Vec<Cause>,
}

#[derive(Clone)]
enum Scope {
    Total,
    Chunk(Option<i32>),
    Primary(PrimaryAssetId),
    Class(String),
    Folder(String),
}

impl Scope {
    /// The cooked packages, with what each counts for.
    fn members(&self, build: &Build, measure: Measure) -> Vec<(PackageId, Option<u64>)> {
        let (registry, management) = (build.registry(), build.management());
        let candidates: Vec<PackageId> = match self {
            Self::Primary(id) => {
                management.find(id).into_iter().flat_map(|own| management.managed(own)).collect()
            }
            _ => registry.packages().collect(),
        };
        let holds = |&package: &PackageId| match self {
            _ if !registry.ships(package) => false,
            Self::Total | Self::Primary(_) => true,
            Self::Chunk(chunk) => {
                chunk.is_some_and(|chunk| management.chunks(package).contains(&chunk))
            }
            Self::Class(class) => {
                registry.assets(package).any(|asset| asset.class().eq_ignore_ascii_case(class))
            }
            Self::Folder(folder) => PackageName(&registry.name(package)).is_under(folder),
        };
        let size = if matches!(self, Self::Chunk(_)) { Measure::per_chunk } else { Measure::of };
        candidates
            .into_iter()
            .filter(holds)
            .map(|package| (package, size(measure, build, package)))
            .collect()
    }
}

fn verdict(rule: String, status: Status, note: impl Into<String>) -> Verdict {
    Verdict {
        rule,
        status,
        bytes: None,
        limit_bytes: None,
        note: Some(note.into()).filter(|note| !note.is_empty()),
        causes: Vec::new(),
    }
}

fn hint(wanted: &str, known: impl Iterator<Item = String>) -> String {
    let near = name::nearest(wanted, std::collections::BTreeSet::from_iter(known), String::clone);
    if near.is_empty() { String::new() } else { format!(". Did you mean {}?", near.join(", ")) }
}

struct Checker<'a> {
    build: &'a Build,
    baseline: Option<&'a Build>,
    measure: Measure,
}

impl Checker<'_> {
    fn causes(&self, mut packages: Vec<(PackageId, Option<u64>)>) -> Vec<Cause> {
        packages.sort_by_key(|&(package, bytes)| (Reverse(bytes), package));
        let is_new = |link: &Link| {
            let name = self.build.registry().name(link.package);
            self.baseline.is_some_and(|old| {
                old.registry().find(&name).is_none_or(|own| !old.registry().ships(own))
            })
        };
        let cause = |(package, bytes)| {
            let chain = super::why(self.build, package, 0).chain;
            Cause { package, bytes, first_new: chain.iter().position(is_new), chain }
        };
        packages.into_iter().take(MOST_CAUSES).map(cause).collect()
    }

    fn unmatched(&self, scope: &Scope) -> String {
        let registry = self.build.registry();
        let folders =
            || registry.packages().map(|own| PackageName(&registry.name(own)).folder().to_owned());
        match scope {
            Scope::Primary(_) if !registry.has_graph() => "the build has no references, so what it manages is unknown".to_owned(),
            Scope::Primary(_) => "it manages no cooked package; for a map outside /Game/Maps, treat every map as a primary asset".to_owned(),
            Scope::Class(class) => format!("no cooked package has this class{}", hint(class, registry.class_names().iter().cloned())),
            Scope::Folder(folder) => format!("no cooked package is in this folder{}", hint(folder, folders())),
            Scope::Chunk(None) => "it is not a chunk's number".to_owned(),
            Scope::Total | Scope::Chunk(_) => "it has no cooked package".to_owned(),
        }
    }

    fn sizes(&self, name: String, scope: &Scope, limit: Limit) -> Vec<Verdict> {
        let members = scope.members(self.build, self.measure);
        let lacks = |which| {
            format!(
                "the {which} has no {} sizes",
                if self.measure == Measure::Cooked { "cooked" } else { "shipped" }
            )
        };
        let sum = |members: &[(PackageId, Option<u64>)]| {
            members.iter().filter_map(|own| own.1).reduce(u64::saturating_add)
        };
        let Some(bytes) = sum(&members) else {
            let is_unmatched = members.is_empty() && self.measure.is_known(self.build);
            return vec![if is_unmatched {
                verdict(name, Status::Unmatched, self.unmatched(scope))
            } else {
                verdict(name, Status::Unknown, lacks("build"))
            }];
        };
        let old = self
            .baseline
            .filter(|old| self.measure.is_known(old))
            .map(|old| (old, scope.members(old, self.measure)));
        let causes = || {
            let before: foldhash::HashMap<_, _> = old
                .iter()
                .flat_map(|(old, all)| {
                    all.iter().map(|&(own, bytes)| {
                        (old.registry().name(own).to_ascii_lowercase(), bytes.unwrap_or(0))
                    })
                })
                .collect();
            let grown = members.iter().filter_map(|&(own, bytes)| {
                let before = before.get(&self.build.registry().name(own).to_ascii_lowercase());
                Some((
                    own,
                    Some(
                        bytes?
                            .checked_sub(before.copied().unwrap_or(0))
                            .filter(|&growth| growth > 0)?,
                    ),
                ))
            });
            self.causes(
                Some(grown.collect::<Vec<_>>())
                    .filter(|grown| !grown.is_empty())
                    .unwrap_or_else(|| members.clone()),
            )
        };
        let sizeless = members
            .iter()
            .filter(|(package, bytes)| {
                bytes.is_none() && self.build.registry().size(*package) != Some(0)
            })
            .count();
        let judge = |rule: String, found: i64, most: u64| {
            let status = match found > most.cast_signed() {
                true => Status::Failed,
                false if sizeless > 0 && self.measure == Measure::Shipped => Status::Unknown,
                false => Status::Passed,
            };
            let note = if sizeless > 0 {
                format!("{sizeless} of its packages have no size")
            } else {
                String::new()
            };
            let causes = if status == Status::Failed { causes() } else { Vec::new() };
            Verdict {
                bytes: Some(found),
                limit_bytes: Some(most),
                causes,
                ..verdict(rule, status, note)
            }
        };
        let growth = limit.growth.map(|growth| {
            let rule = format!("growth of {name}");
            let Some((_, old)) = &old else {
                return verdict(
                    rule,
                    Status::Unknown,
                    self.baseline.map_or("it needs a baseline".to_owned(), |_| lacks("baseline")),
                );
            };
            let before = sum(old).unwrap_or(0);
            let most = match growth {
                Growth::Bytes(bytes) => bytes,
                Growth::Percent(percent) => (before as f64 * percent / 100.0) as u64,
            };
            judge(rule, bytes.cast_signed() - before.cast_signed(), most.min(i64::MAX as u64))
        });
        limit
            .max
            .map(|most| judge(name.clone(), bytes.cast_signed(), most.min(i64::MAX as u64)))
            .into_iter()
            .chain(growth)
            .collect()
    }

    /// A pattern limits each primary asset that it matches, and a type alone all of that type.
    fn primary_assets(&self, pattern: &str, limit: Limit) -> Vec<Verdict> {
        let (management, matcher) =
            (self.build.management(), WildMatch::new_case_insensitive(pattern.trim()));
        let all = || management.primary_assets().map(|own| management.id(own));
        let matches = |id: &&PrimaryAssetId| {
            let short = format!("{}:{}", id.asset_type(), PackageName(id.name()).short_name());
            [id.as_str(), &short, id.asset_type()].iter().any(|name| matcher.matches(name))
        };
        let mut ids: Vec<&PrimaryAssetId> = all().filter(matches).collect();
        ids.sort_unstable();
        let mut verdicts: Vec<Verdict> = ids
            .iter()
            .flat_map(|&id| self.sizes(id.to_string(), &Scope::Primary(id.clone()), limit))
            .collect();
        if verdicts.iter().any(|own| own.status != Status::Unmatched) {
            verdicts.retain(|own| own.status != Status::Unmatched);
        }
        let note = || {
            format!(
                "no primary asset matches{}",
                hint(pattern, all().flat_map(|id| [id.to_string(), id.asset_type().to_owned()]))
            )
        };
        verdicts
            .extend(ids.is_empty().then(|| verdict(pattern.to_owned(), Status::Unmatched, note())));
        verdicts
    }

    /// A package, an object path, a folder, a short name, or a pattern with `*` and `?`.
    fn matching(&self, pattern: &str) -> Vec<PackageId> {
        let (registry, pattern) = (self.build.registry(), pattern.trim());
        let (plain, matcher) =
            (ObjectPath::parse(pattern).package, WildMatch::new_case_insensitive(pattern));
        let is_pattern = pattern.contains(['*', '?']);
        let matches = |&package: &PackageId| {
            let name = registry.name(package);
            let own = if pattern.contains('/') { &name } else { PackageName(&name).short_name() };
            let id = Node::Package(package)
                .primary(self.build)
                .map(|own| self.build.management().id(own).as_str());
            match is_pattern {
                true => matcher.matches(own),
                false if pattern.contains(':') && !pattern.starts_with('/') => {
                    id.is_some_and(|id| id.eq_ignore_ascii_case(pattern))
                }
                false => own.eq_ignore_ascii_case(plain) || PackageName(own).is_under(plain),
            }
        };
        registry.packages().filter(|&package| registry.is_cooked(package)).filter(matches).collect()
    }

    fn forbidden(&self, pattern: &str) -> Verdict {
        let (found, rule) = (self.matching(pattern), format!("forbidden {pattern}"));
        if found.is_empty() {
            return verdict(rule, Status::Passed, "");
        }
        let note = format!("{} cooked", found.len());
        let sized = found.into_iter().map(|own| (own, self.measure.of(self.build, own))).collect();
        Verdict { causes: self.causes(sized), ..verdict(rule, Status::Failed, note) }
    }

    fn required(&self, pattern: &str) -> Verdict {
        let (registry, rule) = (self.build.registry(), format!("required {pattern}"));
        let names = registry
            .packages()
            .filter(|&own| registry.is_cooked(own))
            .map(|own| registry.name(own).into_owned());
        match self.matching(pattern).is_empty() {
            true => verdict(rule, Status::Failed, format!("not cooked{}", hint(pattern, names))),
            false => verdict(rule, Status::Passed, ""),
        }
    }
}

impl Budget {
    /// A verdict for each limit, the worst first. The build passes if all of them pass.
    pub fn check(&self, build: &Build, baseline: Option<&Build>) -> Vec<Verdict> {
        let checker = Checker { build, baseline, measure: self.measure };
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
            .map(|limit| ("total".to_owned(), Scope::Total, limit))
            .into_iter()
            .chain(chunks)
            .chain(classes)
            .chain(folders);
        let mut verdicts: Vec<Verdict> =
            scopes.flat_map(|(name, scope, limit)| checker.sizes(name, &scope, limit)).collect();
        verdicts.extend(
            self.primary_assets
                .iter()
                .flat_map(|(pattern, &limit)| checker.primary_assets(pattern, limit)),
        );
        verdicts.extend(self.forbidden.iter().map(|pattern| checker.forbidden(pattern)));
        verdicts.extend(self.required.iter().map(|pattern| checker.required(pattern)));
        verdicts.sort_by_key(|verdict| verdict.status);
        verdicts
    }
}
