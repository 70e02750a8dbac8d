//! Tables, with their sources, searches and orders, on cooks small enough to check by hand.

mod damage;
mod figures;
mod lookup;

use crate::audit::*;
use crate::fixture::builds::*;
use crate::fixture::{Cook, cell, keyed, names_of};
use crate::format::registry::write::AssetDraft;
use crate::manage::Mode;
use crate::registry::Total;
use crate::{Build, Progress, fixture};

#[test]
fn sources_add_up_in_order_and_list_each_package_once() {
    let build = shooter();
    let rows = |sources: &[Source]| names_of(&build, &Query::new(sources.to_vec()));
    assert_eq!(rows(&[Source::Type("map".into())]), "Docks Arena Menu");
    assert_eq!(
        rows(&[Source::Chunk(1), Source::Class("/Script/Engine.Material".into())]),
        "Arena T_Stone SM_Wall M_Stone"
    );
    assert_eq!(
        rows(&[Source::ManagedBy(named(&["Weapon:Rifle", "/Game/Maps/Menu"]))]),
        "Menu T_Logo Rifle T_Rifle T_Noise"
    );
    let without = Source::Without(named(&["/Game/Maps/Docks", "/Game/Maps/Menu"]));
    assert_eq!(
        rows(&[Source::PrimaryAssets, without, Source::Named(named(&["Map:/Game/Maps/Menu"]))]),
        "Arena Menu Rifle"
    );
}

#[test]
fn a_source_that_matches_nothing_is_reported_with_near_names() {
    let table =
        Table::new(&shooter(), &Query::new([Source::Class("Texture".into()), Source::Chunk(9)]))
            .unwrap();
    assert_eq!(
        table.unmatched(),
        [
            "This build has no asset of class Texture. Did you mean Texture2D?",
            "This build has no chunk 9."
        ]
    );
}

#[test]
fn uncooked_packages_and_pruned_ids_are_listed_on_request_and_sort_by_what_is_known() {
    let mut cook = fixture::shooter();
    let build = cook.edges("Map:/Game/Maps/Gone", 0, "T_Unused").open(Mode::Auto);
    let mut query =
        Query::new([Source::Type("Map".into()), Source::Named(named(&["/Game/Art/T_Editor"]))]);
    assert_eq!(Table::new(&build, &query).unwrap().hidden_uncooked(), 2);
    query.include_uncooked = true;
    assert_eq!(names_of(&build, &query), "Docks Gone Arena Menu T_Editor");
    query.reverse = true;
    assert_eq!(names_of(&build, &query), "Menu Arena Gone Docks T_Editor");
    query.limit = Some(2);
    assert_eq!(names_of(&build, &query), "Menu Arena");
}

#[test]
fn tags_sort_as_numbers_and_dimensions_and_then_as_text() {
    let by_tag = |build: &Build, tag: &str, class: &str| {
        names_of(
            build,
            &Query { sort: Column::of_tag(tag), ..Query::new([Source::Class(class.into())]) },
        )
    };
    assert_eq!(
        by_tag(&shooter(), "dimensions", "Texture2D"),
        "T_Stone T_Water T_Logo T_Rifle T_Noise T_Unused"
    );

    let mut cook = Cook::new("");
    for (name, value) in
        [("A", "9"), ("B", "NaN"), ("C", "-2.5"), ("D", "10"), ("E", "apple"), ("F", "-10")]
    {
        cook.add(&format!("/Game/{name}"), "Mesh", 1).tag("Value", value);
    }
    assert_eq!(by_tag(&cook.open(Mode::Auto), "Value", "Mesh"), "D A C F E B");
}

#[test]
fn chunks_sort_by_number() {
    let mut cook = Cook::new("");
    cook.add("/Game/A", "Mesh", 1)
        .chunks(&[10])
        .add("/Game/B", "Mesh", 1)
        .chunks(&[2, 30])
        .add("/Game/C", "Mesh", 1)
        .chunks(&[2]);
    assert_eq!(
        names_of(
            &cook.open(Mode::Auto),
            &Query { sort: Column::CHUNKS, ..Query::new([Source::All]) }
        ),
        "C B A"
    );
}

#[test]
fn each_search_term_narrows_the_rows() {
    let build = shooter();
    for (filter, expected) in [
        ("STONE", "M_Stone T_Stone"),
        ("class:Texture2D size>100KB chunk:1 -Engine", "T_Stone"),
        ("class:texture size<=60KB", "T_Noise T_Rifle"),
        ("class:World,WeaponData -name:Menu", "Arena Docks Rifle"),
        ("path:/Game/Maps size>0.5MB", "Arena Docks"),
        ("exclusive>=400KB", "T_Stone T_Unused"),
        ("usage=0", "T_Unused"),
        ("managed>2 chunk>1", "Docks"),
        ("rule:Always", "Rifle T_Rifle"),
        ("manager:Menu -type:Map", "T_Logo T_Noise"),
        ("Weapon:Rif", "Rifle"),
        ("tag:Dimensions>512x512", "T_Stone T_Water"),
        ("tag:Triangles", "SM_Wall"),
        ("tag:Dimensions=64X64", "T_Noise"),
        ("Texture2D'/Game/Art/T_Logo.T_Logo'", "T_Logo"),
    ] {
        assert_eq!(search(&build, filter), expected, "{filter}");
    }
}

#[test]
fn an_unknown_size_is_neither_small_nor_not_large() {
    let build = shooter();
    for filter in ["T_Editor size<1KB", "T_Editor -size>1KB"] {
        assert_eq!(
            names_of(
                &build,
                &Query {
                    filter: filter.into(),
                    include_uncooked: true,
                    ..Query::new([Source::All])
                }
            ),
            ""
        );
    }
}

#[test]
fn a_search_that_cannot_be_understood_says_why() {
    let build = shooter();
    for (filter, cause) in [
        ("clas:World", "did you mean class"),
        ("size>big", "not a size"),
        ("size>", "missing"),
        ("name>3", "is text"),
    ] {
        let error = Table::new(&build, &Query { filter: filter.into(), ..Query::new([]) })
            .unwrap_err()
            .to_string();
        assert!(error.contains(filter) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_blueprint_is_one_row_shown_by_the_blueprint_and_sized_once() {
    let mut cook = Cook::new("");
    let class = AssetDraft {
        package: "/Game/BP_Door".into(),
        name: "BP_Door_C".into(),
        class: "/Script/Engine.BlueprintGeneratedClass".into(),
        ..Default::default()
    };
    cook.draft.assets.push(class);
    let build =
        cook.tag("ModuleName", "Door").add("/Game/BP_Door", "Blueprint", 70).open(Mode::Auto);
    let summary = Summary::of(&build);
    assert_eq!((summary.assets, summary.packages, summary.cooked.number()), (2, 1, Some(70)));
    assert_eq!(
        [Column::CLASS, Column::of_tag("ModuleName")].map(|column| cell(
            &build,
            "BP_Door_C",
            column
        )),
        ["Blueprint", "Door"]
    );
}

#[test]
fn a_size_written_back_after_staging_wins() {
    let build =
        Cook::new("").add("/Game/A", "Mesh", 70).tag("Stage_ChunkSize", "64").open(Mode::Auto);
    assert_eq!(cell(&build, "A", keyed("exclusive_disk_bytes")), "64");
}

#[test]
fn a_selection_counts_shared_packages_once() {
    let build = shooter();
    let maps = ["Arena", "Docks", "T_Stone"].map(|name| find(&build, name).unwrap());
    assert_eq!(details::footprint(&build, &maps), Total { count: 7, bytes: Some(1090 * 1024) });
}

#[test]
fn load_size_follows_hard_game_references_and_counts_a_cycle_once() {
    let mut cook = fixture::shooter();
    cook.add("/Game/Old", "ObjectRedirector", -1).edges("Old", fixture::HARD, "T_Logo");
    cook.edges("T_Stone", fixture::HARD, "SM_Wall").edges("Rifle", fixture::HARD, "Old T_Editor");
    cook.edges("T_Editor", fixture::HARD, "T_Unused").edges(
        "Menu",
        fixture::EDITOR_ONLY,
        "T_Unused",
    );
    let build = cook.open_with(&Default::default());
    let sizes = ["Arena", "Docks", "T_Stone", "Menu", "Rifle", "T_Editor"].map(|asset| {
        cell(&build, asset, keyed("fully_streamed_bytes"))
            .parse::<u64>()
            .ok()
            .map(|bytes| bytes / 1024)
    });
    assert_eq!(sizes, [Some(590), Some(790), Some(490), Some(130), Some(82), None]);
}

#[test]
fn load_sizes_of_many_rows_at_once_equal_those_of_one_at_a_time() {
    for seed in 0..40 {
        let (mut dice, mut cook) = (fastrand::Rng::with_seed(seed), fixture::Cook::new(""));
        let count = dice.usize(70..300);
        (0..count).for_each(|at| {
            _ = cook.add(&format!("/Game/P{at}x"), "Data", dice.i64(-1..30).min(dice.i64(0..99)))
        });
        for _ in 0..count * dice.usize(2..9) / 4 {
            let [from, to] = [(); 2].map(|()| format!("/Game/P{}x", dice.usize(..count)));
            cook.edges(&from, if dice.u8(..9) == 0 { fixture::SOFT } else { fixture::HARD }, &to);
        }
        let [at_once, singly] = [(); 2].map(|()| cook.open_with(&Default::default()));
        let (column, progress) = (keyed("fully_streamed_bytes"), &Progress::default());
        let table = Table::read(
            &at_once,
            &Query { sort: column.clone(), ..Query::new([Source::All]) },
            progress,
        )
        .unwrap();
        column.read(&singly, progress).unwrap();
        let expected =
            table.rows().iter().map(|&row| Cells::new(&singly, &column).get(&singly, row).number());
        assert!(
            table.cells(&at_once, &column).map(|cell| cell.number()).eq(expected),
            "seed {seed}"
        );
    }
}

#[test]
fn a_ranking_or_a_limit_gives_the_order_that_a_plain_sort_does() {
    let build = fixture::shooter().open(Mode::Auto);
    for (sort, reverse) in Column::built_in()
        .chain([Column::of_tag("Dimensions")])
        .flat_map(|column| [(column.clone(), false), (column, true)])
    {
        let query = Query {
            sort: sort.clone(),
            reverse,
            filter: "-Rifle".into(),
            ..Query::new([Source::All])
        };
        let (plain, ranking) = (
            Table::read(&build, &query, &Progress::default()).unwrap(),
            Ranking::new(&build, sort),
        );
        let ranked = Table::unsorted(&build, &query, &Progress::default())
            .unwrap()
            .sorted(&build, &query, Some(&ranking), &Progress::default())
            .unwrap();
        assert_eq!(ranked.rows(), plain.rows(), "{query:?}");
        for limit in [0, 1, 4] {
            let first = Table::new(&build, &Query { limit: Some(limit), ..query.clone() }).unwrap();
            assert_eq!(first.rows(), &plain.rows()[..limit], "{query:?}");
        }
    }
}

#[test]
fn managers_sort_by_their_first_id_and_then_by_the_next_with_ties_by_path() {
    let query = Query { sort: Column::MANAGERS, ..Query::new([Source::Class("Texture2D".into())]) };
    assert_eq!(
        fixture::names_of(&fixture::shooter().open(Mode::Auto), &query),
        "T_Stone T_Noise T_Water T_Logo T_Rifle T_Unused"
    );
}
