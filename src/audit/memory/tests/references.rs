//! The references that answer for a load, and their places.

use std::collections::BTreeSet;

use crate::audit::links::places::{Edge, Places};
use crate::audit::memory::heaviest::{GrownLoad, HeaviestAssets};
use crate::audit::memory::load::Load;
use crate::audit::memory::loads::Loads;
use crate::audit::memory::ranking::Ranking;
use crate::audit::memory::softness::Softness;
use crate::audit::size::tree::SizeTree;
use crate::audit::{Budget, Column, Measure, Status};
use crate::fixture::{self, Cook, HARD, SOFT, package};
use crate::format::package::write_editor::{EditorPackage, Stored};
use crate::manage::Mode;
use crate::report::loads::load_text;
use crate::{Build, Progress, Value};

const MB: i64 = 1 << 20;
const BLUEPRINT: &str = "/Script/Engine.Blueprint";

#[test]
fn the_ranking_equals_brute_force() {
    const COUNT: usize = 14;
    let (progress, mut ranked) = (&Progress::default(), 0);
    for seed in 0..150 {
        let (mut random, mut cook) = (fastrand::Rng::with_seed(seed), Cook::new(""));
        // Each size is one bit, so a sum tells exactly which packages are in it.
        for number in 0..COUNT {
            cook.add(&format!("/Game/P{number}"), "DataAsset", 1 << number);
        }
        let pairs =
            (0..random.usize(10..32)).map(|_| (random.usize(..COUNT), random.usize(..COUNT)));
        let mut hard = BTreeSet::from_iter(pairs.filter(|(from, to)| from != to));
        hard.retain(|(from, to)| {
            let flags = if random.u8(..6) == 0 { SOFT } else { HARD };
            cook.edges(&format!("P{from}"), flags, &format!("P{to}"));
            flags == HARD
        });
        let roots = &[0, 1][..random.usize(1..=2)];
        let load_without = |left_out: &[(usize, usize)]| {
            let mut load = roots.iter().fold(0_u64, |load, root| load | 1 << root);
            for _ in 0..COUNT {
                for (from, to) in hard.iter().filter(|edge| !left_out.contains(edge)) {
                    load |= (load >> from & 1) << to;
                }
            }
            load
        };

        let build = &cook.open(Mode::Auto);
        let id = |number| package(build, &format!("P{number}"));
        let ticked = Vec::from_iter(hard.iter().copied().filter(|_| random.u8(..12) == 0));
        let whole = load_without(&ticked);
        let saving = |&edge: &(usize, usize)| {
            let saved = whole - load_without(&[&ticked[..], &[edge]].concat());
            (saved > 0).then(|| {
                (Value::Known(saved), saved.count_ones() as usize, (id(edge.0), id(edge.1)))
            })
        };
        let mut expected = Vec::from_iter(hard.iter().filter_map(saving));
        expected.sort_by_key(|(saved, ..)| std::cmp::Reverse(saved.counted()));

        let assets = Vec::from_iter(roots.iter().copied().map(id));
        let soft = Vec::from_iter(ticked.iter().map(|&(from, to)| (id(from), id(to))));
        let all = |ranking: &Ranking| ranking.heaviest(usize::MAX, |_| true);
        let load = Load::of(build, &assets, &soft, all, progress).unwrap();
        let found = load
            .references
            .iter()
            .map(|one| (one.memory.fully_streamed, one.memory.packages, one.edge));
        assert_eq!(Vec::from_iter(found), expected, "seed {seed}");
        assert_eq!(load.memory.total.fully_streamed, Value::Known(whole), "seed {seed}");
        ranked += expected.len();

        for shared in &load.shared {
            let steps = Vec::from_iter(shared.other_path.windows(2).map(|pair| (pair[0], pair[1])));
            let is_real = |step: &Edge| hard.iter().any(|&(from, to)| (id(from), id(to)) == *step);
            assert!(
                steps
                    .iter()
                    .all(|step| is_real(step) && *step != shared.edge && !soft.contains(step))
            );
            assert!(
                assets.contains(&shared.other_path[0])
                    && shared.other_path.ends_with(&[shared.edge.1])
            );
        }
        let loads = Loads::read(build, progress).unwrap().without(&soft);
        let tree = Ranking::new(build, &loads, &assets).tree;
        let map = SizeTree::of_load(build, &tree, Measure::Cooked, progress).unwrap();
        assert_eq!(map.branches[0].bytes(), whole, "seed {seed}");
        if roots.len() == 1 {
            let column: Column = "loaded_packages".parse().unwrap();
            assert_eq!(
                fixture::cell(build, "P0", column),
                load_without(&[]).count_ones().to_string()
            );
        }
    }
    assert!(ranked > 300, "{ranked}");
}

/// A map places a kill box, whose parent is a trap. With `casts`, the box also casts to a hero.
fn game(casts: bool) -> Cook {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Cave", "World", MB).add("/Game/BP_Box", "Blueprint", MB);
    cook.add("/Game/BP_Trap", "Blueprint", 20 * MB).add("/Game/BP_Hero", "Blueprint", MB);
    cook.add("/Game/SK_Hero", "SkeletalMesh", 2 * MB).add("/Game/T_Hero", "Texture2D", 5 * MB);
    cook.edges("Cave", HARD, "BP_Box").edges("BP_Box", HARD, "BP_Trap");
    cook.edges("BP_Hero", HARD, "SK_Hero").edges("SK_Hero", HARD, "T_Hero");
    let mut file = EditorPackage::new();
    let members = [
        ("ParentClass", Stored::Object("/Game/BP_Trap.BP_Trap_C")),
        ("GeneratedClass", Stored::Object("")),
    ];
    let asset = file.export(BLUEPRINT, 0, "BP_Box", &members, &[]);
    if casts {
        cook.edges("BP_Box", HARD, "BP_Hero");
        let graph = file.export("/Script/Engine.EdGraph", asset, "EventGraph", &[], &[]);
        file.node(
            "K2Node_DynamicCast",
            graph,
            &[("TargetType", Stored::Object("/Game/BP_Hero.BP_Hero_C"))],
            &[],
        );
    }
    cook.file("Content/BP_Box.uasset", file.finish("/Game/BP_Box", BLUEPRINT, Vec::new()));
    cook
}

fn edge(build: &Build, from: &str, to: &str) -> Edge {
    (package(build, from), package(build, to))
}

fn load_of(build: &Build, asset: &str, soft: &[Edge]) -> Load {
    let all = |ranking: &Ranking| ranking.heaviest(usize::MAX, |_| true);
    Load::of(build, &[package(build, asset)], soft, all, &Progress::default()).unwrap()
}

#[test]
fn the_best_reference_is_the_cast_and_not_the_larger_parent() {
    let build = &game(true).open(Mode::Auto);
    let load = load_of(build, "BP_Box", &[]);
    assert_eq!(
        load_text(build, &load),
        "BP_Box loads 29.0 MB. 8.0 MB of that comes from \"Cast To BP_Hero\" in EventGraph."
    );
    let softness = load.references.iter().map(|reference| reference.softness(build, &load.places));
    assert_eq!(
        Vec::from_iter(softness),
        [Softness::ParentClass, Softness::Possible, Softness::Possible, Softness::EngineProperty]
    );

    let heaviest = HeaviestAssets::of(build, 2, &Progress::default()).unwrap();
    let listed = heaviest.assets.iter().map(|(asset, best)| (asset.package, best.unwrap().edge));
    let [placed, cast] = [edge(build, "Cave", "BP_Box"), edge(build, "BP_Box", "BP_Hero")];
    assert_eq!(Vec::from_iter(listed), [(placed.0, placed), (cast.0, cast)]);
}

#[test]
fn a_game_mode_cannot_be_soft_and_an_unread_blueprint_may_be_a_parent() {
    let mut cook = game(true);
    cook.add("/Game/BP_Mode", "Blueprint", MB)
        .tag("NativeParentClass", "/Script/Engine.GameModeBase");
    cook.edges("Cave", HARD, "BP_Mode").edges("BP_Mode", HARD, "BP_Hero");
    let mut file = EditorPackage::new();
    file.export(
        BLUEPRINT,
        0,
        "Default__BP_Mode_C",
        &[("DefaultPawnClass", Stored::Object("/Game/BP_Hero.BP_Hero_C"))],
        &[],
    );
    cook.file("Content/BP_Mode.uasset", file.finish("/Game/BP_Mode", BLUEPRINT, Vec::new()));
    let build = &cook.open(Mode::Auto);
    let softness = |from, to| Softness::of(build, edge(build, from, to), [].iter());
    assert_eq!(softness("Cave", "BP_Mode"), Softness::GameMode);
    assert_eq!(softness("BP_Mode", "BP_Hero").is_possible(), None);
    let load = load_of(build, "BP_Mode", &[]);
    assert_eq!(load.references[0].softness(build, &load.places), Softness::ClassOfGameMode);
}

#[test]
fn a_reference_that_saves_nothing_shows_the_other_path() {
    let mut cook = game(true);
    cook.edges("BP_Trap", HARD, "BP_Hero");
    let build = &cook.open(Mode::Auto);
    let cast = edge(build, "BP_Box", "BP_Hero");
    let load = load_of(build, "BP_Box", &[cast]);
    assert_eq!(load.before, Some(load.memory.total));
    assert_eq!(load.shared[0].edge, cast);
    assert_eq!(load.shared[0].other_path, [cast.0, package(build, "BP_Trap"), cast.1]);
}

#[test]
fn a_damaged_package_costs_one_warning_and_gives_no_place() {
    let mut cook = game(true);
    let bytes = &mut cook.other_files.last_mut().unwrap().1;
    bytes.truncate(bytes.len() - 30);
    let build = &cook.open(Mode::Auto);
    let edges = [edge(build, "BP_Box", "BP_Hero"), edge(build, "BP_Box", "BP_Trap")];
    let places = Places::read(build, edges, &Progress::default()).unwrap();
    assert!(edges.iter().all(|&edge| places.of(edge).is_empty()));
    let [warning] = Vec::from_iter(places.warnings())[..] else {
        panic!("one warning is expected")
    };
    assert!(warning.contains("BP_Box.uasset"), "{warning}");
}

#[test]
fn a_load_that_grew_names_the_new_reference_and_its_place() {
    let [old, new] = &[false, true].map(|casts| game(casts).open(Mode::Auto));
    let (cast, progress) = (edge(new, "BP_Box", "BP_Hero"), &Progress::default());
    let grown = GrownLoad::all(new, old, progress).unwrap();
    assert_eq!(
        Vec::from_iter(grown.iter().map(|load| (load.reference.edge, load.growth))),
        [(cast, 8 << 20)]
    );
    assert!(GrownLoad::all(old, new, progress).unwrap().is_empty());

    let budget = Budget::parse("[[memory]]\nassets = 'Map'\nfully_streamed = '25 MB'").unwrap();
    let verdict = budget.checked(new, Some(old)).remove(0);
    let named = verdict.references.unwrap();
    assert_eq!(
        (verdict.status, named.are_new, named.references[0].edge),
        (Status::Failed, true, cast)
    );
    assert_eq!(named.places.of(cast)[0].title.as_deref(), Some("Cast To BP_Hero"));
    assert!(!budget.checked(new, None).remove(0).references.unwrap().are_new);
}
