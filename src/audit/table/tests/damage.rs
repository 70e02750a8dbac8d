//! No figure is sure of a damaged build. This holds every one of [`FIGURES`], so a new figure needs no test here.

use std::collections::BTreeMap;

use crate::audit::{BuildSize, Column, Measure, Node, shaders};
use crate::fixture::game::{Layout, game};
use crate::fixture::{self, Files};
use crate::mount::{FileSystem, MemorySource};
use crate::{Build, OpenOptions, Progress, Project, Value};

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393\nsize 12345\n";

/// Each figure of each row, its sum over all packages, and the build's totals.
type Figures = BTreeMap<(&'static str, String), Value>;

#[derive(Clone, Copy, Debug)]
enum Damage {
    Absent,
    CutShort,
    LfsPointer,
    /// The container is from an earlier cook, in which all was smaller or larger.
    Stale,
}

/// The build that a check would take. `None` if it is refused, which is no wrong answer.
fn checked_build(files: Files) -> Option<Build> {
    let files = FileSystem::new(MemorySource::new("memory", files));
    let project = Project::search(files, "", &Progress::default()).ok()?;
    project
        .open(
            project.find_build_to_check(None).ok()?,
            &OpenOptions::default(),
            &Progress::default(),
        )
        .ok()
}

/// What was measured comes from a report, and not from the game's files.
fn figures_from_files() -> impl Iterator<Item = &'static crate::audit::figure::Figure> {
    Column::built_in()
        .filter_map(|column| column.figure())
        .filter(|figure| figure.key != crate::audit::measured::MEASURED.key)
}

fn figures(build: &Build) -> Figures {
    let (registry, mut all) = (build.registry(), Figures::new());
    for figure in figures_from_files() {
        let reader = figure.reader(build);
        reader.prepare(registry.packages(), &Progress::default()).unwrap();
        for package in registry.packages() {
            all.insert(
                (figure.key, registry.name(package).into_owned()),
                reader.of_row(Node::Package(package)),
            );
        }
        if Measure::OF_COLUMNS.iter().any(|measure| measure.figure().key == figure.key) {
            all.insert((figure.key, "the sum".to_owned()), reader.sum(registry.packages()));
        }
    }
    let install = BuildSize::of(build, &Progress::default()).unwrap().install;
    let totals = [
        ("cooked", build.cooked_total()),
        ("shipped", build.shipped_total()),
        ("shaders", shaders::total(build, build.shaders(&Progress::default()).unwrap())),
        ("install", install),
    ];
    all.extend(totals.map(|(key, value)| ((key, "the total".to_owned()), value)));
    all
}

fn damaged(
    mut files: Files,
    at: usize,
    damage: Damage,
    earlier: &Files,
    dice: &mut fastrand::Rng,
) -> Option<Files> {
    let (path, bytes) = &mut files[at];
    match damage {
        Damage::Absent => drop(files.remove(at)),
        Damage::CutShort => bytes.truncate(dice.usize(bytes.len() / 2..bytes.len() - 8)),
        Damage::LfsPointer if bytes.len() < LFS_POINTER.len() => return None,
        Damage::LfsPointer => *bytes = LFS_POINTER.into(),
        Damage::Stale => {
            let has_cook = earlier.iter().any(|(path, _)| path.contains("/Cooked/"));
            let old = earlier
                .iter()
                .find(|file| has_cook && file.0 == *path && path.ends_with(".pak"))?;
            bytes.clone_from(&old.1);
        }
    }
    Some(files)
}

/// What a damaged build claims that the whole one contradicts.
fn false_claims(whole: &Figures, damaged: &Figures) -> Vec<String> {
    let is_false = |key, claim: Value| match (claim, whole.get(key).copied().unwrap_or_default()) {
        (Value::Known(claim), truth) => truth.number().is_some_and(|truth| truth != claim),
        (Value::AtLeast(bound, _), Value::Known(truth)) => bound > truth,
        (Value::Blank, Value::Known(1..)) => true,
        _ => false,
    };
    let wrong = damaged.iter().filter(|(key, claim)| is_false(*key, **claim));
    wrong.map(|(key, claim)| format!("{key:?} is {claim:?}, not {:?}", whole[key])).collect()
}

fn holds_under_damage(layout: Layout) {
    let (mut faults, mut noticed) = (Vec::new(), 0);
    for seed in 0..2 {
        let (files, earlier) = (game(seed, 1, layout), game(seed, 2 * seed as u32, layout));
        let (whole, mut dice) =
            (figures(&checked_build(files.clone()).unwrap()), fastrand::Rng::with_seed(seed));
        // These say what the build should hold. Nothing else vouches for them.
        let is_statement = |path: &str| !path.starts_with("Saved/") || path.contains("Manifest_");
        for at in (0..files.len()).filter(|&at| !is_statement(&files[at].0)) {
            for damage in [Damage::Absent, Damage::CutShort, Damage::LfsPointer, Damage::Stale] {
                let is_package = crate::mount::path::is_package_part(&files[at].0);
                let files_now = damaged(files.clone(), at, damage, &earlier, &mut dice);
                let Some(build) =
                    files_now.filter(|_| !is_package || dice.u8(..3) == 0).and_then(checked_build)
                else {
                    continue;
                };
                let (case, now) =
                    (format!("seed {seed}, {damage:?} {}", files[at].0), figures(&build));
                noticed += usize::from(now != whole);
                faults.extend(
                    false_claims(&whole, &now)
                        .into_iter()
                        .take(3)
                        .map(|claim| format!("{case}: {claim}")),
                );
                let stored = figures(&fixture::through_snapshot(&build));
                let differs = now.iter().find(|(key, value)| {
                    (stored[key].number(), stored[key].exact()) != (value.number(), value.exact())
                });
                faults.extend(differs.map(|(key, value)| {
                    format!("{case}: {key:?} is {value:?}, and {:?} in its snapshot", stored[key])
                }));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(noticed > 10, "only {noticed} kinds of damage changed a figure");
}

#[test]
fn a_whole_game_has_an_exact_value_of_every_figure() {
    let all = Layout::ALL.map(|layout| figures(&checked_build(game(0, 1, layout)).unwrap()));

    for figure in figures_from_files() {
        let mut values = all.iter().flatten().filter(|(key, _)| key.0 == figure.key);
        assert!(
            values.any(|(_, value)| value.exact().is_some()),
            "the game tests nothing of {}",
            figure.key
        );
    }
    let partial = all[1].iter().find(|(_, value)| value.cause().is_some());
    assert_eq!(partial, None, "a whole build raises no alarm");
}

#[test]
fn in_a_cook() {
    holds_under_damage(Layout::Cook);
}

#[test]
fn in_a_cook_with_its_paks() {
    holds_under_damage(Layout::CookAndPaks);
}

#[test]
fn in_staged_paks() {
    holds_under_damage(Layout::StagedPaks);
}

#[test]
fn in_staged_loose_files() {
    holds_under_damage(Layout::StagedLoose);
}
