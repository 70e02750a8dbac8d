//! Tests of tables, search, lookup and the reference graph, on cooks small enough to check by hand.

mod budget;
mod damage;
mod diff;
mod figures;
mod findings;
mod gate;
mod implied;
mod inside;
mod memory;
mod patch;
mod properties;
mod reasons;
mod remedies;
mod retention;
mod size;

use super::links::graph::{Content, Graph, Group, Request};
use super::*;
use crate::fixture::{self, Cook, EDITOR_ONLY, HARD, SOFT, cell, names_of, short_names};
use crate::format::registry::write::AssetDraft;
use crate::manage::Mode;
use crate::registry::Total;
use crate::{Build, Error};

fn shooter() -> Build {
    fixture::shooter().open(Mode::Auto)
}

/// A runtime registry alone.
fn sizeless() -> Build {
    let registry = fixture::runtime_registry(&[("/Game/Rock", "StaticMesh")]);
    let files = vec![("Saved/Cooked/Windows/Game/AssetRegistry.bin".into(), registry)];
    fixture::open_files(files, &Default::default())
}

fn named(names: &[&str]) -> std::sync::Arc<[String]> {
    names.iter().map(|name| (*name).to_owned()).collect()
}

fn search(build: &Build, filter: &str) -> String {
    names_of(
        build,
        &Query { filter: filter.to_owned(), sort: Column::Name, ..Query::new([Source::All]) },
    )
}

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
            &Query { sort: Column::Tag(tag.into()), ..Query::new([Source::Class(class.into())]) },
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
            &Query { sort: Column::Chunks, ..Query::new([Source::All]) }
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
        [Column::Class, Column::Tag("ModuleName".into())].map(|column| cell(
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
    assert_eq!(cell(&build, "A", Column::ExclusiveDiskBytes), "64");
}

#[test]
fn an_asset_is_found_as_people_paste_it() {
    let build = shooter();
    let found = |text| find(&build, text).unwrap().full_name(&build);
    for text in [
        "arena",
        "/game/maps/arena",
        "/Game/Maps/Arena.Arena:PersistentLevel",
        "/Script/Engine.World'/Game/Maps/Arena.Arena'",
        "Arena_C",
    ] {
        assert_eq!(found(text), "/Game/Maps/Arena", "{text}");
    }
    assert_eq!(["map:/game/maps/ARENA", "Map:Arena"].map(found), ["Map:/Game/Maps/Arena"; 2]);
    assert_eq!(found("PackageChunk:Chunk_2"), "PackageChunk:Chunk_2");
}

#[test]
fn a_miss_suggests_and_a_shared_short_name_lists_both() {
    let build = fixture::shooter().add("/Game/Old/Menu", "World", 1).open(Mode::Auto);
    assert!(
        find(&build, "/Game/Art/T_Stnoe")
            .unwrap_err()
            .to_string()
            .contains("Did you mean /Game/Art/T_Stone")
    );
    assert!(
        matches!(find(&build, "Menu"), Err(Error::Ambiguous { matches, .. }) if matches == ["/Game/Maps/Menu", "/Game/Old/Menu"])
    );
}

#[test]
fn a_selection_counts_shared_packages_once() {
    let build = shooter();
    let maps = ["Arena", "Docks", "T_Stone"].map(|name| find(&build, name).unwrap());
    assert_eq!(details::footprint(&build, &maps), Total { count: 7, bytes: Some(1090 * 1024) });
}

#[test]
fn deeper_references_are_listed_once_and_cycles_end() {
    let mut cook = Cook::new("");
    cook.add("/Game/A", "Mesh", 1)
        .add("/Game/B", "Mesh", 2)
        .add("/Game/C", "Mesh", 3)
        .add("/Game/D", "Mesh", 4);
    let build = cook
        .edges("A", HARD, "B C")
        .edges("B", SOFT, "D A")
        .edges("C", EDITOR_ONLY, "D")
        .open(Mode::Auto);
    let found = references(&build, find(&build, "A").unwrap(), Side::Dependencies, 99);
    assert_eq!(short_names(&build, found.iter().map(|reference| reference.node)), "C B D");
    assert_eq!((found[2].depth, found[2].editor_only, found[2].via), (2, true, found[0].node));
}

fn request(build: &Build, centre: &str, kinds: Kinds, depth: usize) -> Request {
    Request {
        centre: vec![find(build, centre).unwrap()],
        kinds,
        depths: [depth; 2],
        breadth: 10,
        expanded: Default::default(),
        with_chain: false,
    }
}

/// One column of a graph, from the top.
fn column(build: &Build, graph: &Graph, column: i32) -> String {
    let mut items: Vec<_> = graph.items.iter().filter(|item| item.column == column).collect();
    items.sort_by(|a, b| a.row.total_cmp(&b.row));
    assert!(items.windows(2).all(|pair| pair[1].row - pair[0].row > 0.99), "nodes overlap");
    let print = |content: &Content| match content {
        Content::Node { node, cyclic, .. } => {
            format!("{}{}", node.short_name(build), if *cyclic { "*" } else { "" })
        }
        Content::More { hidden, .. } => format!("+{}", hidden.len()),
    };
    items.iter().map(|item| print(&item.content)).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_switch_adds_its_own_references() {
    let build = shooter();
    let none = Kinds {
        hard: false,
        soft: false,
        editor_only: false,
        management: false,
        names: false,
        native: false,
    };
    let shown = |centre, kinds, side| {
        column(&build, &Graph::new(&build, &request(&build, centre, kinds, 1)), side)
    };
    assert_eq!(shown("Arena", Kinds { hard: true, ..none }, 1), "SM_Wall");
    assert_eq!(
        shown("Arena", Kinds { hard: true, editor_only: true, ..none }, 1),
        "SM_Wall T_Editor"
    );
    assert_eq!(shown("Arena", Kinds { hard: true, native: true, ..none }, 1), "SM_Wall Engine");
    assert_eq!(shown("Docks", Kinds { soft: true, ..none }, 1), "T_Water");
    assert_eq!(shown("T_Stone", Kinds { management: true, ..none }, -1), "Docks Arena");
}

#[test]
fn a_cycle_shows_each_node_once_a_side_and_is_marked() {
    let mut cook = Cook::new("");
    cook.add("/Game/A", "Mesh", 1)
        .add("/Game/B", "Mesh", 2)
        .add("/Game/C", "Mesh", 3)
        .add("/Game/D", "Mesh", 4);
    let build =
        cook.edges("A", HARD, "A B D").edges("B", HARD, "C").edges("C", HARD, "A").open(Mode::Auto);
    let graph = Graph::new(&build, &request(&build, "A", Kinds::ALL, 8));
    assert_eq!(
        [-3, -2, -1, 0, 1, 2, 3].map(|at| column(&build, &graph, at)),
        ["", "B*", "C*", "A", "D B*", "C*", ""]
    );
    assert_eq!(graph.links.iter().filter(|link| link.secondary).count(), 2);
}

#[test]
fn a_crowded_side_keeps_its_first_column_together_and_limits_managers_apart() {
    let mut cook = Cook::new("");
    cook.add("/Game/T", "Texture2D", 1);
    for n in 1..=8 {
        cook.add(&format!("/Game/M{n}"), "Material", n).add(
            &format!("/Game/Maps/L{n}"),
            "World",
            100 * n,
        );
        cook.edges(&format!("M{n}"), HARD, "T").edges(&format!("L{n}"), HARD, &format!("M{n}"));
        for mesh in ["A", "B", "C"].map(|letter| format!("S{n}{letter}")) {
            cook.add(&format!("/Game/{mesh}"), "Mesh", 1).edges(&mesh, HARD, &format!("M{n}"));
        }
    }
    let build = cook.open(Mode::Auto);
    let graph = Graph::new(&build, &request(&build, "T", Kinds::ALL, 2));
    assert_eq!(column(&build, &graph, -1), "M8 M7 M6 M5 M4 M3 M2 M1 L8 L7 L6 +5");
    assert!(column(&build, &graph, -2).starts_with("L8 S8A S8B S8C L7 S7A"));
    assert!(graph.items.iter().filter(|item| item.column == -1).all(|item| item.row.abs() <= 5.5));
}

#[test]
fn ten_thousand_referencers_fold_into_one_node_that_expands() {
    let mut cook = Cook::new("");
    cook.add("/Game/T", "Texture2D", 1);
    for size in 1..=10_000 {
        cook.add(&format!("/Game/M{size}"), "Material", size);
    }
    let to_texture = |asset: &AssetDraft| {
        use crate::format::registry::write::{EdgeDraft, NodeDraft::Package};
        EdgeDraft {
            from: Package(asset.package.clone()),
            to: Package("/Game/T".into()),
            flags: HARD,
        }
    };
    cook.draft.edges = cook.draft.assets[1..].iter().map(to_texture).collect();
    let build = cook.open(Mode::Auto);

    let mut request = Request { breadth: 3, ..request(&build, "T", Kinds::ALL, 2) };
    let graph = Graph::new(&build, &request);
    assert_eq!(column(&build, &graph, -1), "M10000 M9999 M9998 +9997");
    assert!(
        matches!(graph.items[4].content, Content::More { total, .. } if total.bytes == Some(9997 * 9998 / 2))
    );
    assert_eq!(graph.nodes().count(), 10_001);

    request.expanded.insert(Group { side: Side::Referencers, parent: None, management: false }, 2);
    assert_eq!(
        column(&build, &Graph::new(&build, &request), -1),
        "M10000 M9999 M9998 M9997 M9996 +9995"
    );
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
        build
            .load_bytes(find(&build, asset).unwrap().package(&build).unwrap())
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
        let table =
            Table::new(&at_once, &Query { sort: Column::LoadBytes, ..Query::new([Source::All]) })
                .unwrap();
        let expected =
            table.rows().iter().map(|row| singly.load_bytes(row.package(&singly).unwrap()));
        assert!(
            table.cells(&at_once, &Column::LoadBytes).map(|cell| cell.number()).eq(expected),
            "seed {seed}"
        );
    }
}

#[test]
fn a_ranking_or_a_limit_gives_the_order_that_a_plain_sort_does() {
    let build = fixture::shooter().open(Mode::Auto);
    for (sort, reverse) in Column::built_in()
        .chain([Column::Tag("Dimensions".into())])
        .flat_map(|column| [(column.clone(), false), (column, true)])
    {
        let query = Query {
            sort: sort.clone(),
            reverse,
            filter: "-Rifle".into(),
            ..Query::new([Source::All])
        };
        let (plain, ranking) = (Table::new(&build, &query).unwrap(), Ranking::new(&build, sort));
        let ranked =
            Table::unsorted(&build, &query).unwrap().sorted(&build, &query, Some(&ranking));
        assert_eq!(ranked.rows(), plain.rows(), "{query:?}");
        for limit in [0, 1, 4] {
            let first = Table::new(&build, &Query { limit: Some(limit), ..query.clone() }).unwrap();
            assert_eq!(first.rows(), &plain.rows()[..limit], "{query:?}");
        }
    }
}

#[test]
fn managers_sort_by_their_first_id_and_then_by_the_next_with_ties_by_path() {
    let query = Query { sort: Column::Managers, ..Query::new([Source::Class("Texture2D".into())]) };
    assert_eq!(
        fixture::names_of(&fixture::shooter().open(Mode::Auto), &query),
        "T_Stone T_Noise T_Water T_Logo T_Rifle T_Unused"
    );
}
