//! A second implementation, by sets and fixed points and with no thought for speed, against the
//! real one on random projects with cycles.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

type Set = BTreeSet<usize>;

#[derive(Clone, Copy, Default)]
struct Written {
    priority: Option<u32>,
    chunk: Option<i32>,
    flat: bool,
    cook_rule: Option<CookRule>,
}

struct Primary {
    package: usize,
    is_map: bool,
    seeds: Set,
    rules: Written,
}

struct Project {
    /// Each package's references, with whether the game keeps them.
    references: Vec<BTreeMap<usize, bool>>,
    primaries: Vec<Primary>,
    parents: BTreeMap<i32, i32>,
}

impl Written {
    fn random(dice: &mut fastrand::Rng) -> Self {
        let cook_rule = dice.choice(CookRule::ALL).filter(|_| dice.u8(..3) == 0);
        Self {
            priority: dice.bool().then(|| dice.u32(..4)),
            chunk: dice.bool().then(|| dice.i32(0..6)),
            flat: dice.u8(..5) == 0,
            cook_rule,
        }
    }

    fn text(self) -> String {
        let (priority, cook_rule) =
            (self.priority.map_or(-1, i64::from), self.cook_rule.map_or("Unknown", CookRule::name));
        format!(
            "Priority={priority},ChunkId={},bApplyRecursively={},CookRule={cook_rule}",
            self.chunk.unwrap_or(-1),
            !self.flat
        )
    }
}

/// Every fourth package from the fourth on is the engine's.
fn is_engines(package: usize) -> bool {
    package % 4 == 3
}

fn random_project(dice: &mut fastrand::Rng, version: u32) -> (Project, Cook) {
    let count = dice.usize(4..26);
    let types = ["Map", "A", "B"].map(|name| (name, Written::random(dice)));
    let parents: BTreeMap<i32, i32> = (2..6)
        .map(|chunk| (chunk, dice.i32(-1..chunk)))
        .filter(|&(_, parent)| parent > 0)
        .collect();
    let mut cook = Cook::new(&types.map(|(name, rules)| asset_type(name, &rules.text())).concat());
    cook.version = Version(version);
    let kinds: Vec<_> = (0..count)
        .map(|package| dice.choice(types).filter(|_| !is_engines(package) && dice.u8(..5) < 2))
        .collect();
    let name = |package: usize| {
        format!(
            "{}/P{package}x",
            kinds[package].map_or(
                if is_engines(package) { "/Engine".to_owned() } else { "/Game".to_owned() },
                |kind| format!("/Game/{}", kind.0)
            )
        )
    };

    let mut project =
        Project { references: vec![BTreeMap::new(); count], primaries: Vec::new(), parents };
    for (package, kind) in kinds.iter().enumerate() {
        cook.add(&name(package), "Data", 1).edges(&name(package), HARD, "/Script/Engine");
        for target in (0..dice.usize(..4))
            .map(|_| dice.usize(..count))
            .filter(|&target| target != package)
            .collect::<Set>()
        {
            let flags = dice.choice([HARD, SOFT, EDITOR_ONLY]).unwrap();
            cook.edges(&name(package), flags, &name(target));
            project.references[package].insert(target, flags != EDITOR_ONLY);
        }
        let Some((asset_type, of_type)) = *kind else { continue };
        let members: Set = (0..dice.usize(..3)).map(|_| dice.usize(..count)).collect();
        cook.id(asset_type, &format!("P{package}x")).last().bundles.push((
            "Game".to_owned(),
            members.iter().map(|&member| format!("{}.P{member}x", name(member))).collect(),
        ));
        let of_asset = if dice.bool() { Written::random(dice) } else { Written::default() };
        cook.ini.push_str(&format!(
            "+PrimaryAssetRules=(PrimaryAssetId={asset_type}:P{package}x,Rules=({}))\n",
            of_asset.text()
        ));
        let rules = Written {
            priority: of_asset.priority.or(of_type.priority).or(Some(1)),
            chunk: of_asset.chunk.or(of_type.chunk),
            flat: of_asset.flat || of_type.flat,
            cook_rule: of_asset.cook_rule.or(of_type.cook_rule),
        };
        project.primaries.push(Primary {
            package,
            is_map: asset_type == "Map",
            seeds: &members | &Set::from([package]),
            rules,
        });
    }
    cook.ini.push_str("[/Script/UnrealEd.ProjectPackagingSettings]\nbGenerateChunks=True\n");
    let parents = project.parents.iter().map(|(chunk, parent)| {
        format!("+DependencyArray=(ChunkID={chunk},ParentChunkID={parent})\n")
    });
    cook.file(
        "Config/DefaultEngine.ini",
        format!("[/Script/UnrealEd.ChunkDependencyInfo]\n{}", String::from_iter(parents)),
    );
    (project, cook)
}

fn until_stable(mut set: Set, grow: impl Fn(&Set) -> Set) -> Set {
    loop {
        let grown = &set | &grow(&set);
        if grown == set {
            return set;
        }
        set = grown;
    }
}

impl Project {
    /// By primary asset.
    fn claims(&self, follows_editor_only: bool) -> Vec<Set> {
        let mut claims: Vec<Set> =
            self.primaries.iter().map(|primary| primary.seeds.clone()).collect();
        let mut taken = Set::new();
        for priority in (0..4).rev() {
            let pass: Vec<usize> = (0..claims.len())
                .filter(|&at| {
                    !self.primaries[at].rules.flat
                        && self.primaries[at].rules.priority == Some(priority)
                })
                .collect();
            let all_seeds: Set =
                pass.iter().flat_map(|&at| self.primaries[at].seeds.clone()).collect();
            let targets = |walked: &Set| -> Set {
                let edges = walked.iter().flat_map(|&package| &self.references[package]);
                edges
                    .filter(|&(target, &in_game)| {
                        (in_game || follows_editor_only) && !taken.contains(target)
                    })
                    .map(|(&target, _)| target)
                    .collect()
            };
            for &at in &pass {
                let walked = until_stable(&self.primaries[at].seeds - &taken, |walked| {
                    &targets(walked) - &all_seeds
                });
                let met = if self.primaries[at].is_map { targets(&walked) } else { Set::new() };
                claims[at].extend(&walked | &met);
            }
            taken.extend(pass.iter().flat_map(|&at| claims[at].clone()));
        }
        claims
    }

    /// What a development cook holds: what no NeverCook cuts off from a forced seed or a source.
    fn development_cook(&self, rules: &[Option<CookRule>]) -> Set {
        use CookRule::*;
        let all: Set = (0..rules.len()).collect();
        let reach = |from: &Set, within: &Set| {
            until_stable(from & within, |reached| {
                let edges = reached.iter().flat_map(|&package| &self.references[package]);
                &edges.filter(|edge| *edge.1).map(|edge| *edge.0).collect::<Set>() & within
            })
        };
        let allowed: Set = all.iter().copied().filter(|&at| rules[at] != Some(NeverCook)).collect();
        let forced: Set = (self.primaries.iter().flat_map(|primary| primary.seeds.clone()))
            .filter(|&seed| !matches!(rules[seed], None | Some(NeverCook | ProductionNeverCook)))
            .collect();
        let rest = &all - &reach(&forced, &allowed);
        let leads = |from: usize, to: usize| reach(&Set::from([from]), &rest).contains(&to);
        let sources = (rest.iter().copied())
            .filter(|&at| rest.iter().all(|&other| !leads(other, at) || leads(at, other)));
        reach(&(&forced | &sources.collect()), &allowed)
    }

    fn with_ancestors(&self, managers: Set, claims: &[Set]) -> Set {
        until_stable(managers, |known| {
            (0..claims.len())
                .filter(|&parent| {
                    known
                        .iter()
                        .any(|&child| claims[parent].contains(&self.primaries[child].package))
                })
                .collect()
        })
    }

    fn chunks(&self, package: usize, candidates: &Set) -> Vec<i32> {
        let asked: BTreeSet<i32> = candidates
            .iter()
            .filter_map(|&at| self.primaries[at].rules.chunk)
            .chain(is_engines(package).then_some(0))
            .collect();
        let parent =
            |&chunk: &i32| (chunk != 0).then(|| self.parents.get(&chunk).copied().unwrap_or(0));
        let kept: Vec<i32> = asked
            .iter()
            .copied()
            .filter(|chunk| {
                !std::iter::successors(parent(chunk), parent).any(|above| asked.contains(&above))
            })
            .collect();
        if kept.is_empty() { vec![0] } else { kept }
    }

    fn cook_rule(&self, package: usize, candidates: &Set, is_old: bool) -> Option<CookRule> {
        use CookRule::*;
        let saying = || {
            candidates
                .iter()
                .map(|&at| &self.primaries[at])
                .filter_map(|primary| Some((primary, primary.rules.cook_rule?)))
        };
        if is_old {
            return saying()
                .max_by_key(|(primary, rule)| (primary.rules.priority, std::cmp::Reverse(*rule)))
                .map(|(_, rule)| rule);
        }
        let decide = |including: &[CookRule], excluding: &[CookRule]| {
            let best = |rules: &[CookRule], must_name: bool| {
                saying()
                    .filter(|(primary, rule)| {
                        rules.contains(rule) && (!must_name || primary.seeds.contains(&package))
                    })
                    .map(|(primary, _)| primary.rules.priority)
                    .max()
            };
            let (include, exclude) = (best(including, false), best(excluding, true));
            include.or(exclude).map(|_| include > exclude)
        };
        let development = decide(
            &[
                AlwaysCook,
                DevelopmentAlwaysProductionNeverCook,
                DevelopmentAlwaysProductionUnknownCook,
            ],
            &[NeverCook],
        );
        match (
            development,
            decide(
                &[AlwaysCook],
                &[NeverCook, ProductionNeverCook, DevelopmentAlwaysProductionNeverCook],
            ),
        ) {
            (Some(false), _) => Some(NeverCook),
            (None, Some(false)) => Some(ProductionNeverCook),
            (Some(true), Some(false)) => Some(DevelopmentAlwaysProductionNeverCook),
            (Some(true), None) => Some(DevelopmentAlwaysProductionUnknownCook),
            (Some(true), Some(true)) => Some(AlwaysCook),
            (None, _) => None,
        }
    }
}

#[test]
fn managers_usage_chunks_and_cook_rules_agree_with_a_naive_implementation() {
    let (mut shared, mut duplicated, mut ruled, mut excluded) = (0, 0, 0, 0);
    for seed in 0..1200 {
        let version = [16, 17, 21, 22][seed as usize % 4];
        let (project, cook) = random_project(&mut fastrand::Rng::with_seed(seed), version);
        let build = cook.open(Mode::Computed);
        let (management, claims) = (build.management(), project.claims(version > 17));
        let rule_claims = if version >= 22 { project.claims(false) } else { claims.clone() };
        // Where both kinds of claim are tracked, a manager has the packages of either.
        let claims: Vec<Set> =
            claims.iter().zip(&rule_claims).map(|(all, in_game)| all | in_game).collect();
        let managers_in = |claims: &[Set], package: usize| -> Set {
            (0..claims.len()).filter(|&at| claims[at].contains(&package)).collect()
        };
        let rules: Vec<_> = (0..project.references.len())
            .map(|package| {
                let candidates =
                    project.with_ancestors(managers_in(&rule_claims, package), &claims);
                project.cook_rule(package, &candidates, version < 17)
            })
            .collect();
        let cooked = project.development_cook(&rules);
        excluded += rules.len() - cooked.len();
        for (package, id) in build.registry().packages().enumerate() {
            let managers = managers_in(&claims, package);
            let expected = (
                managers.iter().map(|&at| project.primaries[at].package).collect::<Set>(),
                Some(
                    managers
                        .iter()
                        .map(|&at| u64::from(project.primaries[at].rules.priority.unwrap()))
                        .sum(),
                ),
                match cooked.contains(&package) {
                    true => {
                        project.chunks(package, &project.with_ancestors(managers.clone(), &claims))
                    }
                    false => Vec::new(),
                },
                rules[package],
            );
            let found = management
                .managers(id)
                .map(|manager| management.package(manager).unwrap().index())
                .collect();
            assert_eq!(
                (
                    found,
                    management.total_usage(id),
                    management.chunks(id).to_vec(),
                    management.cook_rule(id)
                ),
                expected,
                "seed {seed}, package {package}"
            );

            let explanation = management.explain(id);
            let counting: BTreeSet<i32> = explanation
                .chunks
                .iter()
                .filter(|reason| reason.overruled.is_none())
                .map(|reason| reason.rule)
                .collect();
            assert!(
                counting.iter().eq(&expected.2)
                    || counting.is_empty()
                        && expected.2 == [0]
                        && explanation.chunk_notes.len() == 1,
                "seed {seed}, package {package}"
            );
            assert_eq!(
                explanation.cook_rules.iter().any(|reason| reason.overruled.is_none()),
                expected.3.is_some(),
                "seed {seed}, package {package}"
            );
            (shared, duplicated, ruled) = (
                shared + usize::from(managers.len() > 1),
                duplicated + usize::from(expected.2.len() > 1),
                ruled + usize::from(expected.3.is_some()),
            );
        }
    }
    assert!(
        shared.min(duplicated).min(ruled).min(excluded) > 300,
        "{shared} {duplicated} {ruled} {excluded}"
    );
}
