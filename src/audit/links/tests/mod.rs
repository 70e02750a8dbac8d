//! References, and the graph that is drawn of them.

mod implied;
mod places;
mod reasons;
mod retention;
mod uncooked;

use super::graph::Item;
use crate::Build;
use crate::audit::links::graph::{Content, Graph, Group, Request};
use crate::audit::*;
use crate::fixture::builds::*;
use crate::fixture::{Cook, EDITOR_ONLY, HARD, SOFT, short_names};
use crate::format::registry::write::AssetDraft;
use crate::manage::Mode;
use crate::registry::PackageId;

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
        soft: Vec::new(),
        bins_by_folder: false,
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
        Content::More { hidden, title, .. } => {
            format!("{}+{}", title.as_deref().unwrap_or_default(), hidden.len())
        }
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
        use crate::format::registry::write::EdgeDraft;
        use crate::format::registry::write::NodeDraft::Package;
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

    request
        .expanded
        .insert(Group { side: Side::Referencers, parent: None, management: false, bin: None }, 2);
    assert_eq!(
        column(&build, &Graph::new(&build, &request), -1),
        "M10000 M9999 M9998 M9997 M9996 +9995"
    );
}

fn names(build: &Build, packages: &[PackageId]) -> String {
    short_names(build, packages.iter().copied().map(Node::Package))
}

#[test]
fn dependencies_are_ranked_by_what_they_bring_and_an_edge_tells_what_only_it_keeps() {
    let mut cook = Cook::new("");
    for (name, size) in
        [("Top", 1), ("Light", 2), ("Mid", 40), ("A", 8), ("B", 16), ("Far", 900), ("Both", 100)]
    {
        cook.add(&format!("/Game/{name}"), "DataAsset", size);
    }
    cook.edges("Top", HARD, "Light Mid A B").edges("Light", HARD, "Far Both");
    cook.edges("A", HARD, "Both").edges("B", HARD, "Both");
    let build = &cook.open(Mode::Auto);
    crate::audit::contents::read(build, &crate::Progress::default()).unwrap();
    let graph = Graph::new(build, &Request { breadth: 1, ..request(build, "Top", Kinds::ALL, 1) });
    let loads = graph.items.iter().map(|item| match item.content {
        Content::Node { loads, .. } | Content::More { loads, .. } => loads.unwrap().counted(),
    });
    assert_eq!(Vec::from_iter(loads), [1067, 1002, 164]);
    assert_eq!(graph.links[0].keeps, Some(crate::Value::Known(902)));
}

#[test]
fn the_many_packages_of_a_map_stand_in_bins_by_class_or_by_folder() {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Cave", "World", 1);
    for number in 0..30 {
        let (folder, class) =
            (["Art", "Audio"][number % 2], ["Material", "Texture2D", "SoundWave"][number % 3]);
        cook.add(&format!("/Game/{folder}/P{number}"), class, number as i64 + 1);
        cook.edges("Map:/Game/Maps/Cave", 0, &format!("P{number}"));
    }
    let build = &cook.open(Mode::Auto);
    let bins = |bins_by_folder| {
        let request =
            Request { bins_by_folder, ..request(build, "Map:/Game/Maps/Cave", Kinds::ALL, 1) };
        let bin = |item: Item| match item.content {
            Content::More { title: Some(title), hidden, .. } => {
                Some(format!("{} {title}", hidden.len()))
            }
            _ => None,
        };
        Vec::from_iter(Graph::new(build, &request).items.into_iter().filter_map(bin))
    };
    assert_eq!(bins(false), ["10 SoundWave", "10 Texture2D", "10 Material"]);
    assert_eq!(bins(true), ["15 /Game/Audio", "15 /Game/Art"]);
}
