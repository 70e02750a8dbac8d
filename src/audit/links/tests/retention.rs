//! Retained sizes, chains and savings.

use super::names;
use crate::audit::links::reasons;
use crate::audit::links::retained::retained_bytes;
use crate::audit::size::tree::SizeTree;
use crate::audit::*;
use crate::fixture::builds::*;
use crate::fixture::{Cook, EDITOR_ONLY, HARD, KB, SOFT, keyed, names_of, package};
use crate::format::registry::write::{EdgeDraft, NodeDraft};
use crate::manage::Mode;
use crate::{Build, Progress, fixture};

fn name(number: usize) -> String {
    format!("/Game/P{number}")
}

fn link(cook: &mut Cook, from: usize, to: usize, flags: u8) {
    let [from, to] = [from, to].map(|number| NodeDraft::Package(name(number)));
    cook.draft.edges.push(EdgeDraft { from, to, flags });
}

fn chain(build: &Build, links: &[Link]) -> String {
    names(build, &links.iter().map(|link| link.package).collect::<Vec<_>>())
}

/// A random graph, with the definitions applied as they are worded.
struct Model {
    sizes: Vec<i64>,
    is_primary: Vec<bool>,
    /// Those of the game, between cooked packages.
    edges: Vec<(usize, usize)>,
}

impl Model {
    fn new(seed: u64) -> (Self, Build) {
        let (mut random, mut cook) = (fastrand::Rng::with_seed(seed), Cook::new(""));
        let count = random.usize(2..32);
        let sizes: Vec<i64> = (0..count)
            .map(|_| if random.u8(..10) == 0 { -1 } else { random.i64(0..999) })
            .collect();
        let is_primary: Vec<bool> = (0..count).map(|_| random.u8(..9) == 0).collect();
        for number in 0..count {
            cook.add(
                &name(number),
                if is_primary[number] { "World" } else { "Material" },
                sizes[number],
            );
        }
        let pairs =
            (0..random.usize(1..3 * count)).map(|_| (random.usize(..count), random.usize(..count)));
        let mut edges = Vec::new();
        for (from, to) in pairs.collect::<std::collections::BTreeSet<_>>() {
            let flags = [HARD, HARD, HARD, SOFT, EDITOR_ONLY][random.usize(..5)];
            link(&mut cook, from, to, flags);
            edges.extend(
                (flags != EDITOR_ONLY && sizes[from] >= 0 && sizes[to] >= 0).then_some((from, to)),
            );
        }
        (Self { sizes, is_primary, edges }, cook.open(Mode::Auto))
    }

    fn cooked(&self) -> impl Iterator<Item = usize> {
        (0..self.sizes.len()).filter(|&number| self.sizes[number] >= 0)
    }

    /// The steps to each package from the nearest start.
    fn distances(&self, starts: &[usize], removed: &[usize]) -> Vec<Option<usize>> {
        let mut steps = vec![None; self.sizes.len()];
        starts
            .iter()
            .filter(|number| !removed.contains(number))
            .for_each(|&number| steps[number] = Some(0));
        for step in 0..self.sizes.len() {
            for &(from, to) in &self.edges {
                if steps[from] == Some(step) && steps[to].is_none() && !removed.contains(&to) {
                    steps[to] = Some(step + 1);
                }
            }
        }
        steps
    }

    fn roots(&self) -> Vec<usize> {
        let reach: Vec<_> =
            (0..self.sizes.len()).map(|number| self.distances(&[number], &[])).collect();
        let is_source = |number: usize| {
            self.cooked()
                .all(|other| reach[other][number].is_none() || reach[number][other].is_some())
        };
        self.cooked().filter(|&number| self.is_primary[number] || is_source(number)).collect()
    }

    fn saved(&self, roots: &[usize], removed: &[usize]) -> u64 {
        let steps = self.distances(roots, removed);
        self.cooked()
            .filter(|&number| steps[number].is_none())
            .map(|number| self.sizes[number] as u64)
            .sum()
    }
}

#[test]
fn retained_sizes_savings_and_chains_match_brute_force() {
    let mut owners = 0;
    for seed in 0..400 {
        let (model, build) = Model::new(seed);
        let (roots, id) = (model.roots(), |number| build.registry().find(&name(number)).unwrap());
        let steps = model.distances(&roots, &[]);
        for (number, &steps) in steps.iter().enumerate() {
            let expected = (model.sizes[number] >= 0).then(|| model.saved(&roots, &[number]));
            assert_eq!(
                retained_bytes(&build, id(number)),
                expected,
                "seed {seed}, package {number}"
            );
            // The chain is the shortest from the roots that have the package's reason.
            let fits = |&root: &usize| {
                reasons::read(&build, &Progress::default()).unwrap().of_root(id(root))
                    == reasons::read(&build, &Progress::default()).unwrap().of(id(number))
            };
            let best = model.distances(&Vec::from_iter(roots.iter().copied().filter(fits)), &[]);
            let links = why(&build, id(number), 0).chain.len();
            assert_eq!(
                links.checked_sub(1),
                steps.and(best[number]),
                "seed {seed}, chain to {number}"
            );
            owners += usize::from(expected > Some(model.sizes[number] as u64));
        }
        let some: Vec<usize> = model.cooked().step_by(3).collect();
        if !some.is_empty() {
            let saving =
                Saving::of(&build, &some.iter().map(|&number| id(number)).collect::<Vec<_>>());
            assert_eq!(
                saving.unwrap().total.bytes,
                Some(model.saved(&roots, &some)),
                "seed {seed}"
            );
        }
    }
    assert!(owners > 500, "only {owners} packages retain another");
}

#[test]
fn a_chain_a_million_deep_retains_its_known_sums() {
    const DEPTH: usize = 1_000_000;
    let mut cook = Cook::new("");
    for number in 0..DEPTH {
        cook.add(&name(number), if number == 0 { "World" } else { "Material" }, number as i64 + 1);
    }
    (1..DEPTH).for_each(|number| link(&mut cook, number - 1, number, HARD));
    // The way back makes the dominator search walk the whole depth too.
    link(&mut cook, DEPTH - 1, 1, SOFT);
    let build = cook.open(Mode::Recorded);
    let (registry, triangle) = (build.registry(), |last: u64| last * (last + 1) / 2);
    assert_eq!(registry.packages().len(), DEPTH);
    for package in registry.packages() {
        let before = registry.size(package).unwrap() - 1;
        assert_eq!(
            retained_bytes(&build, package),
            Some(triangle(DEPTH as u64) - triangle(before))
        );
    }
    assert_eq!(why(&build, registry.find(&name(DEPTH - 1)).unwrap(), 0).chain.len(), DEPTH);
}

#[test]
fn a_package_retains_only_what_nothing_else_holds() {
    let build = shooter();
    let query = Query { sort: keyed("retained_bytes"), ..Query::new([Source::All]) };
    assert!(
        names_of(&build, &query).starts_with("T_Unused Docks M_Stone T_Stone T_Water Arena Menu")
    );
    let retained = |name| retained_bytes(&build, package(&build, name)).map(|bytes| bytes / 1024);
    assert_eq!(
        ["Arena", "Docks", "M_Stone", "T_Editor"].map(retained),
        [Some(150), Some(500), Some(410), None]
    );
    assert_eq!(search(&build, "retained>405KB"), "Docks M_Stone T_Unused");
}

#[test]
fn why_gives_the_shortest_chain_then_one_for_each_other_referencer() {
    let build = shooter();
    let answer = why(&build, package(&build, "M_Stone"), 5);
    assert_eq!(chain(&build, &answer.chain), "Docks M_Stone");
    assert_eq!(
        answer.others.iter().map(|links| chain(&build, links)).collect::<Vec<_>>(),
        ["Arena SM_Wall M_Stone"]
    );
    assert_eq!(build.management().id(answer.managers[0]).as_str(), "Map:/Game/Maps/Docks");
    assert_eq!(why(&build, package(&build, "T_Water"), 0).chain[1].kind, Some(ReferenceKind::Soft));
    let unused = why(&build, package(&build, "T_Unused"), 5);
    assert_eq!((unused.chain.len(), unused.managers.len(), unused.others.len()), (1, 0, 0));

    let between = |from, to| path(&build, package(&build, from), package(&build, to));
    assert_eq!(
        chain(&build, &between("Arena", "T_Noise").unwrap()),
        "Arena SM_Wall M_Stone T_Noise"
    );
    assert_eq!(between("T_Noise", "Arena"), None);
}

#[test]
fn a_missing_package_lists_who_refers_to_it_in_the_game() {
    let build = fixture::shooter().edges("Menu", SOFT, "T_Editor").open(Mode::Auto);
    let answer = why(&build, package(&build, "T_Editor"), 1);
    assert_eq!((answer.chain.len(), chain(&build, &answer.referencers).as_str()), (0, "Menu"));
}

#[test]
fn two_packages_together_save_what_they_share() {
    let build = shooter();
    let saving = Saving::of(&build, &["Arena", "Docks"].map(|name| package(&build, name))).unwrap();
    assert_eq!(names(&build, &saving.packages), "T_Stone Docks T_Water Arena SM_Wall M_Stone");
    assert_eq!((saving.total.bytes, saving.shipped_bytes), (Some(1060 * KB as u64), None));
    let held = Held { package: package(&build, "T_Noise"), by: vec![package(&build, "Menu")] };
    assert_eq!(saving.still_held, [held]);
}

#[test]
fn cutting_a_reference_names_what_drops_and_what_holds_the_rest() {
    let mut cook = fixture::shooter();
    cook.add("/Game/Weapons/T_Icon", "Texture2D", KB).edges("Rifle", SOFT, "T_Icon");
    let build = cook
        .edges("Weapon:Rifle", crate::format::registry::edge::DIRECT, "T_Icon")
        .open(Mode::Auto);
    let cut = |from, to| Saving::of_reference(&build, package(&build, from), package(&build, to));
    let wall = cut("Arena", "SM_Wall").unwrap();
    assert_eq!(names(&build, &wall.packages), "SM_Wall");
    assert_eq!(names(&build, &wall.still_held[0].by), "Docks");
    assert_eq!(cut("Docks", "M_Stone").unwrap().total.bytes, Some(0));
    assert_eq!(names(&build, &cut("Rifle", "T_Icon").unwrap().always_cooked), "T_Icon");
    assert!(
        cut("Menu", "T_Stone")
            .unwrap_err()
            .to_string()
            .contains("does not refer to /Game/Art/T_Stone")
    );
}

#[test]
fn every_grouping_adds_up_to_the_build() {
    let build = shooter();
    let rows = Table::new(&build, &Query::new([Source::All])).unwrap().rows().to_vec();
    let largest = GroupBy::ALL.map(|by| {
        let groups = group(&build, &rows, by, &Progress::default()).unwrap();
        assert_eq!(groups.iter().filter_map(|group| group.total.bytes).sum::<u64>(), 2152 * 1024);
        let copies = if by == GroupBy::Chunk { 410 } else { 0 };
        let tree =
            SizeTree::of_packages(&build, by, Measure::Cooked, None, &Progress::default()).unwrap();
        assert_eq!(tree.branches[0].bytes(), (2152 + copies) * 1024, "{by:?}");
        format!("{} {}", groups[0].name, groups[0].total.bytes.unwrap() / 1024)
    });
    assert_eq!(
        largest,
        [
            "/Game/Art 1640",
            "Texture2D 1670",
            "Chunk 0 1092",
            "Not managed 900",
            "/Game/Art/T_Unused 900",
            "manager 1252"
        ]
    );
}

#[test]
fn a_partition_of_the_whole_build_groups_any_of_its_rows() {
    let build = shooter();
    let query = Query { filter: "class:Texture2D".into(), ..Query::new([Source::All]) };
    let mut rows = Table::new(&build, &query).unwrap().rows().to_vec();
    rows.push(Node::Chunk(1));
    let by_folder = Partition::of_all(&build, GroupBy::Folder, &Progress::default())
        .unwrap()
        .groups(&build, &rows, &[]);
    assert_eq!(
        Vec::from_iter(by_folder.iter().map(|group| (group.name.as_str(), group.rows.len()))),
        [("/Game/Art", 4), ("/Game/Weapons", 1), ("/Engine/Art", 1), ("Unknown", 1)]
    );
    for by in GroupBy::ALL {
        assert_eq!(
            Partition::of_all(&build, by, &Progress::default()).unwrap().groups(&build, &rows, &[]),
            group(&build, &rows, by, &Progress::default()).unwrap()
        );
    }
}
