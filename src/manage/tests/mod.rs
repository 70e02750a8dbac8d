//! Tests of the settings and of computed management. Expected values are worked out by hand.

mod article;
mod naive;
mod what_if;

use super::*;
use crate::audit::{self, Column, Effect, Side};
use crate::fixture::{self, Cook, EDITOR_ONLY, HARD, SOFT, cell, keyed, open_files};
use crate::format::registry::{Version, edge};
use crate::{Build, Cause, OpenOptions, Progress};

fn computed() -> OpenOptions {
    OpenOptions { management: Mode::Computed, ..OpenOptions::default() }
}

fn with_edits(cook: &Cook, edits: &Edits) -> Build {
    cook.open_with(&OpenOptions { what_if: Some(edits.clone()), ..OpenOptions::default() })
}

fn explain(build: &Build, asset: &str) -> Explanation {
    build.management().explain(audit::find(build, asset).unwrap().package(build).unwrap())
}

fn managers(build: &Build, asset: &str) -> String {
    cell(build, asset, Column::MANAGERS)
        .replace("Map:/Game/Maps/", "")
        .replace("PrimaryAssetLabel:", "")
}

/// A type scanned in the folder of its own name.
fn asset_type(name: &str, rules: &str) -> String {
    format!(
        "+PrimaryAssetTypesToScan=(PrimaryAssetType={name},Directories=((Path=/Game/{name})),Rules=({rules}))\n"
    )
}

fn map_rule(map: &str, rules: &str) -> String {
    format!("+PrimaryAssetRules=(PrimaryAssetId=\"Map:/Game/Maps/{map}\",Rules=({rules}))\n")
}

/// Core (priority 1000) → Hero → Skin. A → Hero, Rock, Cube, B. B → Rock, Tree. L lists B.
fn two_maps_and_a_label() -> Cook {
    let chunks = "[/Script/UnrealEd.ProjectPackagingSettings]\nbGenerateChunks=True";
    let mut cook = Cook::new(
        &[
            &asset_type("Core", "Priority=1000,ChunkId=0,CookRule=AlwaysCook"),
            &map_rule("A", "ChunkId=1"),
            chunks,
        ]
        .concat(),
    );
    cook.add("/Game/Core/Core", "Data", 1).id("Core", "Core").add("/Game/Hero", "Mesh", 10).add(
        "/Game/Skin",
        "Texture2D",
        30,
    );
    cook.add("/Game/Maps/A", "World", 100).add("/Game/Maps/B", "World", 200).add(
        "/Game/Icon",
        "Texture2D",
        -1,
    );
    cook.add("/Game/Rock", "Mesh", 20).add("/Game/Tree", "Mesh", 40).add("/Engine/Cube", "Mesh", 7);
    cook.add("/Game/L", "PrimaryAssetLabel", -1).bundle("Explicit", "B");
    cook.edges("Core", HARD, "Hero").edges("Hero", HARD, "Skin").edges("B", HARD, "Rock Tree");
    cook.edges("A", HARD, "Hero Rock Cube /Script/Engine").edges("A", SOFT, "B").edges(
        "A",
        EDITOR_ONLY,
        "Icon",
    );
    cook.edges("PackageChunk:Chunk_2", edge::DIRECT, "PrimaryAssetLabel:L");
    cook
}

#[test]
fn priorities_labels_and_parents_give_every_column() {
    let build = two_maps_and_a_label().open(Mode::Computed);
    for (asset, expected) in [
        ("Core", ["41", "Core:Core", "1000", "AlwaysCook", "0"]),
        ("Hero", ["10", "Core:Core", "1000", "AlwaysCook", "0"]),
        ("Skin", ["30", "Core:Core", "1000", "AlwaysCook", "0"]),
        ("A", ["327", "A", "1", "", "1"]),
        ("B", ["260", "A, B, L", "2", "", "1+2"]),
        ("Rock", ["20", "A, B", "2", "", "1+2"]),
        ("Tree", ["40", "B", "1", "", "1+2"]),
        ("Cube", ["7", "A", "1", "", "0"]),
        ("Icon", ["", "", "0", "", ""]),
    ] {
        let [disk, usage, rule, chunks] =
            [Column::DiskBytes, keyed("total_usage"), Column::COOK_RULE, Column::CHUNKS]
                .map(|c| cell(&build, asset, c));
        assert_eq!([disk, managers(&build, asset), usage, rule, chunks], expected, "{asset}");
    }
    let above =
        audit::references(&build, audit::find(&build, "Map:B").unwrap(), Side::Referencers, 1);
    let mut above: Vec<_> = above.iter().map(|parent| parent.node.short_name(&build)).collect();
    above.sort();
    assert_eq!(above, ["A", "Chunk 1", "Chunk 2", "L"]);
}

#[test]
fn computing_gives_what_a_cook_with_the_same_settings_recorded() {
    let [recorded, computed] =
        [Mode::Recorded, Mode::Computed].map(|mode| fixture::shooter().open(mode));
    assert_eq!(
        [&recorded, &computed].map(|build| build.management().source()),
        [Source::Recorded, Source::Computed]
    );
    for asset in ["T_Stone", "T_Noise", "T_Water", "T_Rifle", "T_Editor", "T_Unused"] {
        assert_eq!(managers(&computed, asset), managers(&recorded, asset), "{asset}");
    }
}

#[test]
fn only_an_explicit_computed_predicts_chunks() {
    let mut cook = two_maps_and_a_label();
    cook.draft.edges.pop();
    let auto = cook.open(Mode::Auto);
    assert_eq!(
        (auto.management().source(), cell(&auto, "A", Column::CHUNKS).as_str()),
        (Source::Computed, "0")
    );
    assert_eq!(cell(&cook.open(Mode::Computed), "A", Column::CHUNKS), "1");
}

#[test]
fn a_taken_seed_is_claimed_but_not_walked_and_only_maps_claim_other_seeds() {
    let mut cook = Cook::new(&[asset_type("High", "Priority=9"), asset_type("Low", "")].concat());
    cook.add("/Game/Shared", "Mesh", 1)
        .add("/Game/Deep", "Mesh", 1)
        .add("/Game/High/H", "Data", 1)
        .id("High", "H");
    cook.add("/Game/Low/X", "Data", 1)
        .id("Low", "X")
        .bundle("Game", "Shared")
        .add("/Game/Low/Y", "Data", 1)
        .id("Low", "Y");
    cook.edges("H", HARD, "Shared")
        .edges("Shared", HARD, "Deep")
        .edges("X", HARD, "Y")
        .edges("Y", HARD, "X");
    let build = cook.open(Mode::Computed);
    assert_eq!(
        ["Shared", "Deep", "Y"].map(|asset| managers(&build, asset)),
        ["High:H, Low:X", "High:H", "Low:Y"]
    );
}

#[test]
fn a_non_recursive_asset_takes_nothing_from_lower_priorities() {
    let mut cook = Cook::new(&asset_type("Flat", "Priority=9,bApplyRecursively=False"));
    cook.add("/Game/Rock", "Mesh", 1).add("/Game/Moss", "Mesh", 1).add("/Game/Maps/A", "World", 1);
    cook.add("/Game/Flat/F", "Data", 1).id("Flat", "F").bundle("Game", "Rock");
    cook.edges("A", HARD, "Rock").edges("Rock", HARD, "Moss");
    let build = cook.open(Mode::Computed);
    assert_eq!(["Rock", "Moss"].map(|asset| managers(&build, asset)), ["Flat:F, A", "A"]);
}

#[test]
fn build_references_are_walked_only_where_the_flag_means_something() {
    let claims_source = |version, game_flags| {
        let mut cook = Cook::new(&map_rule("A", "CookRule=AlwaysCook"));
        cook.version = Version(version);
        cook.add("/Game/Maps/A", "World", 1).add("/Game/Rock", "Mesh", 1).add(
            "/Game/Source",
            "Mesh",
            1,
        );
        let build = cook
            .edges("A", game_flags, "Rock")
            .edges("A", EDITOR_ONLY, "Source")
            .open(Mode::Computed);
        (
            managers(&build, "Source") == "A",
            cell(&build, "Source", Column::COOK_RULE) == "AlwaysCook",
        )
    };
    let plain = edge::HARD | edge::GAME;
    assert_eq!(claims_source(16, plain), (false, false));
    assert_eq!(claims_source(17, HARD), (false, false));
    assert_eq!(claims_source(17, plain), (true, true));
    assert_eq!(claims_source(22, plain), (true, false));
}

#[test]
fn exclusion_needs_a_direct_edge_only_in_newer_engines() {
    let rules = |version| {
        let mut cook = Cook::new(
            &[map_rule("A", "CookRule=NeverCook"), map_rule("B", "CookRule=DevelopmentCook")]
                .concat(),
        );
        cook.version = Version(version);
        cook.add("/Game/Maps/A", "World", 1).add("/Game/Maps/B", "World", 1).add(
            "/Game/Rock",
            "Mesh",
            1,
        );
        let build = cook.edges("A", HARD, "Rock").open(Mode::Computed);
        ["A", "B", "Rock"].map(|asset| cell(&build, asset, Column::COOK_RULE))
    };
    assert_eq!(rules(16), ["NeverCook", "ProductionNeverCook", "NeverCook"]);
    assert_eq!(rules(17), ["NeverCook", "ProductionNeverCook", ""]);
}

#[test]
fn cook_rules_pass_down_through_a_cycle_of_parents_and_combine() {
    let mut cook = Cook::new(
        &[map_rule("A", "CookRule=AlwaysCook"), map_rule("B", "CookRule=ProductionNeverCook")]
            .concat(),
    );
    cook.add("/Game/Maps/A", "World", 1).add("/Game/Maps/B", "World", 1).add(
        "/Game/Tree",
        "Mesh",
        1,
    );
    let build = cook.edges("A", SOFT, "B").edges("B", SOFT, "A Tree").open(Mode::Computed);
    assert_eq!(cell(&build, "Tree", Column::COOK_RULE), "AlwaysCook");
    assert_eq!(cell(&build, "B", Column::COOK_RULE), "DevelopmentAlwaysProductionNeverCook");
}

#[test]
fn a_custom_rule_replaces_the_per_asset_rule_and_exclusions_unregister() {
    let custom = "+CustomPrimaryAssetRules=(PrimaryAssetType=Map,FilterDirectory=(Path=/Game/Maps/A),Rules=(ChunkId=4))\n";
    let mut cook = Cook::new(
        &[
            &map_rule("A", "Priority=7"),
            &map_rule("B", "Priority=0"),
            custom,
            "+DirectoriesToExclude=(Path=/Old/)",
        ]
        .concat(),
    );
    cook.add("/Game/Maps/A", "World", 1).add("/Game/Maps/B", "World", 1).add(
        "/Game/Maps/Old/C",
        "World",
        1,
    );
    let build = cook.edges("C", HARD, "/Script/Engine").open(Mode::Computed);
    let rules =
        |id| build.management().rules(audit::find(&build, id).unwrap().primary(&build).unwrap());
    assert_eq!((rules("A").priority, rules("A").chunk, rules("B").priority), (1, Some(4), 0));
    assert!(
        !build
            .management()
            .is_registered(audit::find(&build, "C").unwrap().primary(&build).unwrap())
    );
}

#[test]
fn a_labels_chunk_and_recursion_are_inferred_from_its_edges() {
    let mut cook = Cook::new("");
    cook.add("/Game/Rock", "Mesh", 1).add("/Game/Moss", "Mesh", 1);
    cook.add("/Game/Inner", "PrimaryAssetLabel", 1).bundle("Directory", "Rock").add(
        "/Game/Outer",
        "PrimaryAssetLabel",
        1,
    );
    cook.edges("PrimaryAssetLabel:Inner", edge::DIRECT, "Inner Rock").edges(
        "PrimaryAssetLabel:Inner",
        0,
        "Moss",
    );
    cook.edges("PrimaryAssetLabel:Outer", edge::DIRECT, "Outer Inner");
    cook.edges(
        "PackageChunk:Chunk_1",
        edge::DIRECT,
        "PrimaryAssetLabel:Outer PrimaryAssetLabel:Inner",
    );
    cook.edges("PackageChunk:Chunk_2", edge::DIRECT, "PrimaryAssetLabel:Inner");
    let build = cook.open(Mode::Recorded);
    let rules = ["Inner", "Outer"].map(|label| {
        build.management().rules(audit::find(&build, label).unwrap().primary(&build).unwrap())
    });
    assert_eq!(
        rules.map(|rules| (rules.chunk, rules.recursive, rules.priority)),
        [(Some(2), true, 0), (Some(1), false, 0)]
    );
}

#[test]
fn maps_outside_the_scanned_folder_count_as_if_they_were_registered() {
    let mut cook = Cook::new("");
    cook.add("/Game/Levels/A", "World", 100).add("/Game/Rock", "Mesh", 20).add(
        "/Game/Tree",
        "Mesh",
        3,
    );
    cook.add("/Game/Levels/A/_Generated_/Cell", "World", 4000)
        .add("/Mod/Untagged", "World", 5)
        .last()
        .tags
        .clear();
    cook.edges("A", HARD, "Rock").edges("Cell", HARD, "Tree").edges("Untagged", HARD, "Rock");

    let usual = cook.open(Mode::Auto);
    assert_eq!(["A", "Untagged"].map(|map| cell(&usual, map, Column::DiskBytes)), ["4123", "25"]);
    assert_eq!(
        (cell(&usual, "Rock", keyed("total_usage")).as_str(), usual.warnings()),
        ("2", &[][..])
    );
    // The settings' own graph, which decides chunks and cook rules, stays as it is.
    assert_eq!((usual.management().assumed_count(), usual.management().graph.edge_count()), (2, 0));

    let plain = cook.open(Mode::Recorded);
    assert_eq!(cell(&plain, "A", Column::DiskBytes), "100");
    assert_eq!(plain.warnings()[0].cause(), Cause::UnmanagedMaps);
    assert!(plain.warnings()[0].to_string().contains("2 maps are outside /Game/Maps"));

    let all = cook.open_with(&OpenOptions { all_maps: true, ..OpenOptions::default() });
    assert_eq!(["A", "Untagged"].map(|map| cell(&all, map, Column::DiskBytes)), ["4123", "25"]);
    assert_eq!(all.warnings(), []);
}

#[test]
fn on_any_graph_an_unregistered_map_manages_what_it_would_if_it_were_registered() {
    let mut dice = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let (mut cook, mut names) = (Cook::new(""), Vec::new());
        for number in 0..20 {
            let (folder, class) =
                [("Maps", "World"), ("Levels", "World"), ("Art", "Mesh"), ("Art", "Mesh")]
                    [number % 4];
            names.push(format!("/Game/{folder}/P{number}"));
            cook.add(&names[number], class, dice.i64(1..999));
        }
        for _ in 0..dice.usize(5..40) {
            cook.edges(dice.choice(&names).unwrap(), HARD, dice.choice(&names).unwrap());
        }
        let [usual, all] = [false, true]
            .map(|all_maps| cook.open_with(&OpenOptions { all_maps, ..OpenOptions::default() }));
        let recorded = cook.open(Mode::Recorded);
        for map in names.iter().filter(|name| name.contains("Levels")) {
            assert_eq!(
                cell(&usual, map, Column::DiskBytes),
                cell(&all, map, Column::DiskBytes),
                "{map}"
            );
            let would = recorded.management().would_manage(recorded.registry().find(map).unwrap());
            assert_eq!(
                would.len().to_string(),
                cell(&all, map, keyed("managed_packages")),
                "{map}"
            );
        }
    }
}

fn settings(lines: &str) -> (Settings, Vec<String>) {
    Settings::read(&[SettingsFile {
        path: "Game.ini".into(),
        text: Cook::new(lines).ini,
        kind: FileKind::Main,
    }])
}

#[test]
fn the_editors_minus_lines_remove_the_engines_types() {
    let (defaults, _) = settings("");
    assert_eq!(defaults.asset_type("map").unwrap().scan.directories, ["/Game/Maps"]);
    let (settings, problems) = settings(
        "-PrimaryAssetTypesToScan=(PrimaryAssetType=\"Map\",AssetBaseClass=/Script/Engine.World,bHasBlueprintClasses=False,\
         bIsEditorOnly=True,Directories=((Path=\"/Game/Maps\")),SpecificAssets=,Rules=(Priority=-1,ChunkId=-1,CookRule=Unknown))",
    );
    assert_eq!((settings.types.len(), problems.len()), (1, 0));
    assert!(settings.asset_type("Map").is_none());
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_applies() {
    let (settings, problems) = settings(
        &[
            asset_type("A", "Priority=high"),
            asset_type("B", "CookRule=Sometimes"),
            asset_type("C", "Priority=3"),
        ]
        .concat(),
    );
    assert!(
        problems[0].starts_with("Game.ini, line 2") && problems[0].contains("high"),
        "{problems:?}"
    );
    assert!(
        problems[1].starts_with("Game.ini, line 3") && problems[1].contains("Sometimes"),
        "{problems:?}"
    );
    assert_eq!(settings.asset_type("C").unwrap().rules.priority, Some(3));
}
