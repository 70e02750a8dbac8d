//! Says why a package is in its chunks and has its cook rule.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::HashSet;
use serde::Serialize;

use super::{Management, Source};
use crate::manage::cook::chunks::ChunkTree;
use crate::manage::rules::source::RuleSource;
use crate::manage::rules::{CookRule, CookTarget};
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::{PackageId, PrimaryIndex, edge};

/// Why a package is in its chunks and has its cook rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Each primary asset that asks for a chunk, those that count first.
    pub chunks: Vec<Reason<i32>>,
    /// What else decides its chunks, in sentences.
    pub chunk_notes: Vec<String>,
    /// Each primary asset that has a cook rule for it, those that count first.
    pub cook_rules: Vec<Reason<CookRule>>,
}

/// A chunk or a cook rule that one primary asset asks for on a package.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reason<T> {
    /// The chunk or the cook rule.
    pub rule: T,
    /// Whose rule it is.
    pub manager: PrimaryAssetId,
    /// For an ancestor, the package's own manager that inherits the rule.
    pub through: Option<PrimaryAssetId>,
    /// The manager's priority.
    pub priority: u32,
    /// Where the rule was written.
    pub source: RuleSource,
    /// Why it does not count; `None` if it does.
    pub overruled: Option<String>,
}

impl<T> Reason<T> {
    /// Such as `PrimaryAssetLabel:Coast, through Map:/Game/Maps/Harbor`.
    pub(crate) fn who(&self) -> String {
        self.through.as_ref().map_or_else(
            || self.manager.to_string(),
            |through| format!("{}, through {through}", self.manager),
        )
    }
}

/// A manager of the package or an ancestor of one.
struct Candidate {
    primary: PrimaryIndex,
    through: Option<PrimaryIndex>,
    /// The flags of its manage edge to the package, or 0 for an ancestor.
    flags: u8,
}

impl Management {
    /// Which managers give a package its chunks and its cook rule, by which rules.
    pub fn explain(&self, package: PackageId) -> Explanation {
        if self.source == Source::Unavailable {
            return Explanation::default();
        }
        let (mut chunks, chunk_notes) = self.chunk_reasons(package);
        let mut cook_rules = self.cook_rule_reasons(package);
        chunks.sort_by(|a, b| {
            (a.overruled.is_some(), a.rule, &a.through, &a.manager).cmp(&(
                b.overruled.is_some(),
                b.rule,
                &b.through,
                &b.manager,
            ))
        });
        cook_rules.sort_by_cached_key(|reason| {
            (reason.overruled.is_some(), Reverse(reason.priority), reason.manager.clone())
        });
        Explanation { chunks, chunk_notes, cook_rules }
    }

    /// A package's managers and their ancestors, each once and by the shortest path. Only manage
    /// edges with all the flags in `needed` are followed.
    fn candidates(&self, package: PackageId, needed: u8) -> Vec<Candidate> {
        let with_flags = |manager| Some((manager, self.graph.flags(manager, package.0)?));
        let managers = self.graph.managers(package.0).filter_map(with_flags);
        let managers = managers.filter(|(_, flags)| flags & needed == needed);
        let mut pending: VecDeque<_> = managers
            .map(|(manager, flags)| Candidate {
                primary: PrimaryIndex(manager),
                through: None,
                flags,
            })
            .collect();
        let (mut seen, mut found): (HashSet<_>, Vec<_>) =
            (pending.iter().map(|candidate| candidate.primary).collect(), Vec::new());
        while let Some(candidate) = pending.pop_front() {
            let parents = self
                .graph
                .children
                .backward()
                .targets(candidate.primary.0)
                .iter()
                .copied()
                .map(PrimaryIndex);
            let through = candidate.through.or(Some(candidate.primary));
            pending.extend(
                parents.filter(|&parent| seen.insert(parent)).map(|primary| Candidate {
                    primary,
                    through,
                    flags: 0,
                }),
            );
            found.push(candidate);
        }
        found
    }

    fn reason<T>(
        &self,
        candidate: &Candidate,
        rule: T,
        source: RuleSource,
        overruled: Option<String>,
    ) -> Reason<T> {
        let (manager, through) = (
            self.id(candidate.primary).clone(),
            candidate.through.map(|through| self.id(through).clone()),
        );
        Reason {
            rule,
            manager,
            through,
            priority: self.rules(candidate.primary).priority,
            source,
            overruled,
        }
    }

    fn chunk_reasons(&self, package: PackageId) -> (Vec<Reason<i32>>, Vec<String>) {
        let chunk_requests: Vec<(Candidate, i32)> = self
            .candidates(package, 0)
            .into_iter()
            .filter_map(|candidate| {
                self.rules(candidate.primary).chunk.map(|chunk| (candidate, chunk))
            })
            .collect();
        let settings = &self.plan.settings;
        let override_note = if !self.registry.is_cooked(package) {
            Some("It is not cooked, so it is in no chunk")
        } else if self.chunks_are_predicted() && self.chunks(package).is_empty() {
            Some("A cook rule excludes it, or all that leads to it, so it is in no chunk")
        } else if !settings.is_chunking(&self.registry) {
            Some("Chunks are not generated (bGenerateChunks is off), so everything is in chunk 0")
        } else {
            PackageName(&self.registry.name(package))
                .is_under("/Engine")
                .then_some("Engine content is always in chunk 0")
        };
        let tree = ChunkTree { parents: settings.chunk_parents.clone() };
        let mut kept: Vec<i32> = chunk_requests.iter().map(|&(_, chunk)| chunk).collect();
        tree.reduce(&mut kept);
        let overruled = |chunk: i32| {
            let absorbs = |&&other: &&i32| {
                let mut pair = vec![other, chunk];
                tree.reduce(&mut pair);
                pair == [other]
            };
            let holder = || {
                kept.iter()
                    .find(absorbs)
                    .map(|holder| format!("chunk {holder} is installed before it and holds a copy"))
            };
            override_note
                .map(|note| note[..1].to_lowercase() + &note[1..])
                .or_else(|| holder().filter(|_| !kept.contains(&chunk)))
        };
        let reasons = chunk_requests
            .iter()
            .map(|(candidate, chunk)| {
                self.reason(
                    candidate,
                    *chunk,
                    self.rule_sources(candidate.primary).chunk,
                    overruled(*chunk),
                )
            })
            .collect();

        let mut notes: Vec<String> = override_note
            .or(kept.is_empty().then_some("No manager asks for a chunk, so it falls to chunk 0"))
            .map(str::to_owned)
            .into_iter()
            .collect();
        let (by_rules, actual) = (
            if kept.is_empty() || override_note.is_some() { &[0] } else { &kept[..] },
            self.chunks(package),
        );
        if !actual.is_empty() && actual != by_rules {
            notes.push("The cooker recorded other chunks than these rules give. The engine may load it at startup, its chunk may be set by hand, or the rules may have changed since".to_owned());
        }
        (reasons, notes)
    }

    fn cook_rule_reasons(&self, package: PackageId) -> Vec<Reason<CookRule>> {
        let candidates = self.candidates(package, edge::COOK_RULE).into_iter();
        let candidate_rules: Vec<(Candidate, CookRule)> = candidates
            .filter_map(|candidate| {
                self.rules(candidate.primary).cook_rule.map(|rule| (candidate, rule))
            })
            .collect();
        let (outcome, priority) = (self.cook_rule(package), |candidate: &Candidate| {
            self.rules(candidate.primary).priority
        });
        // A candidate's verdict for one cook target. An exclusion counts only over a direct edge.
        let verdict = |(candidate, rule): &(Candidate, CookRule), target| {
            rule.decides(target).filter(|&cooks| cooks || candidate.flags & edge::DIRECT != 0)
        };
        let targets = [CookTarget::Development, CookTarget::Production];
        let strongest = targets.map(|target| {
            candidate_rules
                .iter()
                .filter_map(|entry| Some((priority(&entry.0), !verdict(entry, target)?)))
                .max()
        });
        let highest = candidate_rules.iter().map(|entry| priority(&entry.0)).max();

        let overruled = |entry: &(Candidate, CookRule)| {
            let claims_by_target = targets
                .map(|target| verdict(entry, target).map(|cooks| (priority(&entry.0), !cooks)));
            let wins = match self.has_new_cook_rules() {
                true => claims_by_target
                    .iter()
                    .zip(&strongest)
                    .any(|(claim, best)| claim.is_some() && claim == best),
                false => Some(priority(&entry.0)) == highest && Some(entry.1) == outcome,
            };
            let why = match claims_by_target {
                _ if wins => return None,
                [None, None] if self.has_new_cook_rules() => {
                    "an exclusion reaches only the packages that its asset names itself"
                }
                _ if Some(priority(&entry.0)) == highest => {
                    "at equal priority the stricter rule is taken"
                }
                _ => "a higher priority decides",
            };
            Some(why.to_owned())
        };
        candidate_rules
            .iter()
            .map(|entry| {
                self.reason(
                    &entry.0,
                    entry.1,
                    self.rule_sources(entry.0.primary).cook_rule,
                    overruled(entry),
                )
            })
            .collect()
    }
}
