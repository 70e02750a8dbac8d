//! What-ifs, their file and their ini lines; label assets; hooks; explanations.

use super::*;
use crate::fixture::{KB, keyed};
use crate::name::PrimaryAssetId;
use crate::registry::{PackageId, Registry};

const FROZEN: &str = include_str!("../../../tests/fixtures/what-if-v1.json");

fn load(text: impl Into<Vec<u8>>) -> crate::Result<Edits> {
    Edits::load(
        fixture::on_disk(vec![("My What-if.json".to_owned(), text.into())])
            .path()
            .join("My What-if.json"),
    )
    .map(|(edits, _)| edits)
}

/// Every figure that rules decide, for every package.
fn figures(build: &Build) -> Vec<String> {
    let columns = [
        Column::PRIMARY_ID,
        Column::MANAGERS,
        Column::DiskBytes,
        keyed("total_usage"),
        Column::COOK_RULE,
        Column::CHUNKS,
    ];
    let names = build.registry().packages().map(|package| build.registry().name(package));
    names.map(|name| columns.clone().map(|column| cell(build, &name, column)).join(" | ")).collect()
}

fn ini_of(build: &Build) -> String {
    let mut text = Vec::new();
    crate::report::write_ini_lines(&mut text, build.management()).unwrap();
    String::from_utf8(text).unwrap()
}

fn problems(build: &Build) -> String {
    build.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

fn map(name: &str) -> PrimaryAssetId {
    PrimaryAssetId::new("Map", &format!("/Game/Maps/{name}"))
}

#[test]
fn the_frozen_version_1_file_opens_whole_and_is_saved_as_it_was() {
    let edits = load(FROZEN).unwrap();
    let folder = tempfile::tempdir().unwrap();
    edits.save(folder.path().join("again.json")).unwrap();
    assert_eq!(
        std::fs::read_to_string(folder.path().join("again.json")).unwrap(),
        FROZEN.replace('\r', "")
    );

    let build = with_edits(&fixture::shooter(), &edits);
    assert_eq!(problems(&build), "");
    assert_eq!(
        ["T_Stone", "T_Rifle", "SM_Wall", "Docks"].map(|asset| cell(&build, asset, Column::CHUNKS)),
        ["1+2+3", "1+3", "1", "2"]
    );
    assert_eq!(
        ["Rifle", "T_Logo"].map(|asset| cell(&build, asset, keyed("total_usage"))),
        ["1", "51"]
    );
}

#[test]
fn a_what_if_reads_however_it_is_saved_and_a_mistake_is_named() {
    let wide: Vec<u8> =
        format!("\u{FEFF}// mine\r\n{FROZEN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(load(wide).unwrap(), load(FROZEN).unwrap());
    for (from, to, cause) in [
        ("\"what_if_version\": 1", "\"what_if_version\": 3, \"new\": 0", "what-if version 3"),
        ("\"priority\": 50", "\"priorty\": 50", "unknown field `priorty`"),
        ("\"chunk\": 3", "\"chunk\": -3", "line 18"),
        ("\"AlwaysCook\"", "\"Sometimes\"", "not a cook rule"),
        ("Map:/Game", "/Game", "Type:Name"),
    ] {
        let message = load(FROZEN.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains("My What-if.json") && message.contains(cause), "{message}");
    }
}

#[test]
fn exported_lines_are_the_engines_form_and_appended_to_the_project_give_the_same_result() {
    let custom = "+CustomPrimaryAssetRules=(PrimaryAssetType=Map,FilterDirectory=(Path=/Game/Maps/D),Rules=(Priority=3))\n";
    let mut cook = fixture::shooter();
    cook.ini.push_str(
        &[
            &map_rule("Arena", "ChunkId=9"),
            &map_rule("Arena", "Priority=4"),
            custom,
            "[Other]\nKey=1",
        ]
        .concat(),
    );
    let mut edits = load(FROZEN).unwrap();
    edits.labels.clear();
    edits.asset(&map("Arena")).chunk = Some(Some(9));
    edits.asset_type("map").recursive = Some(true);
    let what_if = with_edits(&cook, &edits);
    let lines = ini_of(&what_if);
    for expected in [
        concat!(
            r#"+PrimaryAssetTypesToScan=(PrimaryAssetType="SharedArt",AssetBaseClass="/Script/Engine.Texture","#,
            r#"bHasBlueprintClasses=False,bIsEditorOnly=False,Directories=((Path="/Game/Art")),"#,
            r#"SpecificAssets=("/Game/Weapons/T_Rifle.T_Rifle"),"#,
            r#"Rules=(Priority=50,ChunkId=3,bApplyRecursively=False,CookRule=AlwaysCook))"#,
        ),
        concat!(
            r#"-PrimaryAssetTypesToScan=(PrimaryAssetType="Map",AssetBaseClass=/Script/Engine.World,"#,
            r#"bHasBlueprintClasses=False,bIsEditorOnly=True,Directories=((Path="/Game/Maps")),"#,
            r#"SpecificAssets=,"#,
            r#"Rules=(Priority=-1,ChunkId=-1,bApplyRecursively=True,CookRule=Unknown))"#,
        ),
        r#"-PrimaryAssetRules=(PrimaryAssetId="Map:/Game/Maps/Arena",Rules=(Priority=4))"#,
        r#"+PrimaryAssetRules=(PrimaryAssetId="Map:/Game/Maps/Arena",Rules=(Priority=4,ChunkId=9,bApplyRecursively=True,CookRule=Unknown))"#,
        concat!(
            r#".CustomPrimaryAssetRules=(PrimaryAssetType="Map",FilterDirectory=(Path="/Game/Maps/Docks."),FilterString="","#,
            r#"Rules=(Priority=3,ChunkId=2,bApplyRecursively=True,CookRule=ProductionNeverCook))"#,
        ),
    ] {
        assert!(lines.lines().any(|line| line == expected), "{expected}\n{lines}");
    }
    assert_ne!(figures(&cook.open(Mode::Computed)), figures(&what_if));
    cook.ini.push_str(&format!("\n{lines}"));
    assert_eq!(figures(&cook.open(Mode::Computed)), figures(&what_if));
}

#[test]
fn an_export_suits_the_engine_the_platform_and_whether_chunks_are_on() {
    let mut cook = Cook::new("");
    cook.version = Version(12);
    cook.add("/Game/Maps/A", "World", 1).add("/Game/Maps/B\"\n[X]", "World", 1).edges(
        "A",
        HARD,
        "/Script/Engine",
    );
    let mut edits = Edits::default();
    (edits.asset(&map("A")).chunk, edits.asset(&map("B\"\n[X]")).cook_rule) =
        (Some(Some(4)), Some(Some(CookRule::ProductionNeverCook)));
    let platform = (
        "Config/Windows/WindowsGame.ini".to_owned(),
        Cook::new(&map_rule("A", "Priority=8")).ini.into(),
    );
    let build = open_files(
        [cook.files("Windows"), vec![platform]].concat(),
        &OpenOptions { what_if: Some(edits), ..OpenOptions::default() },
    );
    let [main, windows] = build.management().ini_lines() else { panic!("{}", ini_of(&build)) };
    assert!(
        main.text.contains("B\\\" [X]\"")
            && main.text.contains("CookRule=DevelopmentCook")
            && main.text.ends_with("bGenerateChunks=True\nbGenerateNoChunks=False\n")
    );
    assert!(
        windows.file.ends_with("WindowsGame.ini") && windows.text.contains("Priority=8,ChunkId=4")
    );
    assert_eq!(cell(&build, "A", Column::CHUNKS), "4");
}

#[test]
fn label_edits_become_steps_in_the_editor() {
    let (cook, mut edits) = (two_maps_and_a_label(), load(FROZEN).unwrap());
    edits.asset(&PrimaryAssetId::new("PrimaryAssetLabel", "L")).recursive = Some(true);
    let steps = with_edits(&cook, &edits).management().label_steps();
    let new = "In /Game/Weapons, create a Data Asset of class PrimaryAssetLabel named Arena: set Chunk ID to 1; turn Label Assets in My Directory on; \
               set Explicit Assets (for Blueprints, Explicit Blueprints) to /Game/Maps/Arena.";
    assert_eq!(steps, [new, "Open /Game/L: turn Apply Recursively on."]);
}

#[test]
fn an_edit_that_matches_nothing_is_reported_and_the_rest_applies() {
    let mut edits = load(
        FROZEN
            .replace("Docks", "Dock")
            .replace("\"Weapon\"", "\"Wand\"")
            .replace("Engine.Texture", "Engine.Font")
            .replace("/Game/Maps/Arena", "/Game/Gone"),
    )
    .unwrap();
    edits.asset(&PrimaryAssetId::new("PrimaryAssetLabel", "Missing")).chunk = Some(Some(1));
    let build = with_edits(&fixture::shooter(), &edits);
    for words in [
        "Did you mean Map:/Game/Maps/Docks?",
        "no primary asset type Wand",
        "base class of SharedArt",
        "no package /Game/Gone",
        "no label Missing",
    ] {
        assert!(problems(&build).contains(words), "{words}: {}", problems(&build));
    }
    assert_eq!(cell(&build, "T_Rifle", Column::CHUNKS), "1");
}

#[test]
fn the_effect_is_measured_against_the_computed_baseline_and_not_the_cook() {
    // The settings give no chunks, so the baseline differs from the cook in the six packages outside chunk 0.
    let mut edits = Edits::default();
    (edits.asset(&map("Arena")).chunk, edits.asset(&map("Docks")).chunk) =
        (Some(Some(1)), Some(Some(2)));
    let build = with_edits(&fixture::shooter(), &edits);
    let effect = Effect::of(&build, &Progress::default()).unwrap();
    let sizes = effect.chunks.iter().map(|(&chunk, change)| {
        (chunk, [change.before, change.after].map(|side| side.bytes.unwrap() as i64 / KB))
    });
    assert_eq!(sizes.collect::<Vec<_>>(), [(0, [2152, 1092]), (1, [0, 560]), (2, [0, 910])]);
    assert_eq!(
        (
            effect.duplicated.before.packages,
            effect.duplicated.after.packages,
            effect.duplicated.after.bytes
        ),
        (0, 2, Some(410 * 1024))
    );
    assert_eq!(
        fixture::short_names(
            &build,
            effect.moved.iter().map(|moved| audit::Node::Package(moved.package))
        ),
        "T_Stone Docks T_Water Arena SM_Wall M_Stone"
    );
    let agreement = effect.agreement.unwrap();
    assert_eq!(
        (
            agreement.recorded_edges,
            agreement.missing_edges,
            agreement.extra_edges,
            agreement.packages_in_other_chunks
        ),
        (15, 0, 0, 6)
    );
}

#[test]
fn taking_always_cook_away_drops_what_only_that_rule_kept() {
    let mut edits = Edits::default();
    edits.asset_type("Weapon").cook_rule = Some(None);
    let build = with_edits(&fixture::shooter(), &edits);
    assert_eq!(
        ["Rifle", "T_Rifle", "T_Unused", "T_Editor"].map(|asset| cell(
            &build,
            asset,
            keyed("cooked_in")
        )),
        ["neither", "neither", "both", "neither"]
    );
}

#[test]
fn an_explanation_names_the_manager_the_rule_and_its_line_and_what_does_not_count() {
    let mut cook = two_maps_and_a_label();
    cook.file(
        "Config/DefaultEngine.ini",
        "[/Script/UnrealEd.ChunkDependencyInfo]\n+DependencyArray=(ChunkID=2,ParentChunkID=1)",
    );
    let mut edits = Edits::default();
    edits.asset(&map("A")).cook_rule = Some(Some(CookRule::NeverCook));
    edits.asset(&map("B")).cook_rule = Some(Some(CookRule::AlwaysCook));
    let build = with_edits(&cook, &edits);
    let line = |key, line| RuleSource::Setting {
        key,
        file: "memory/Config/DefaultGame.ini".to_owned(),
        line,
    };

    let Explanation { chunks, cook_rules, .. } = explain(&build, "Tree");
    let chunks: Vec<_> = chunks
        .into_iter()
        .map(|reason| (reason.rule, reason.who(), reason.source, reason.overruled.is_some()))
        .collect();
    let through = |manager: &str| format!("{manager}, through Map:/Game/Maps/B");
    assert_eq!(
        chunks,
        [
            (1, through("Map:/Game/Maps/A"), line("PrimaryAssetRules", 3), false),
            (2, through("PrimaryAssetLabel:L"), RuleSource::Inferred, true)
        ]
    );
    let cook_rules: Vec<_> = cook_rules
        .into_iter()
        .map(|reason| (reason.rule, reason.source, reason.overruled.is_some()))
        .collect();
    assert_eq!(
        cook_rules,
        [
            (CookRule::AlwaysCook, RuleSource::WhatIf, false),
            (CookRule::NeverCook, RuleSource::WhatIf, true)
        ]
    );
    assert_eq!(explain(&build, "Skin").cook_rules[0].source, line("PrimaryAssetTypesToScan", 2));

    assert!(explain(&cook.open(Mode::Computed), "Cube").chunk_notes[0].contains("Engine content"));
    assert!(explain(&cook.open(Mode::Recorded), "Icon").chunk_notes[0].contains("not cooked"));
    assert!(
        explain(&fixture::shooter().open(Mode::Recorded), "SM_Wall").chunk_notes[1]
            .contains("recorded other chunks")
    );
}

#[test]
fn a_label_asset_gives_its_rules_and_members_even_where_the_cook_pruned_it() {
    let mut cook = fixture::shooter();
    cook.add("/Dlc/Things/Known", "PrimaryAssetLabel", -1).add("/Dlc/Things/Hat", "Mesh", 1).add(
        "/Game/Broken",
        "PrimaryAssetLabel",
        -1,
    );
    cook.edges("PrimaryAssetLabel:Pruned", edge::DIRECT, "T_Logo").edges(
        "PrimaryAssetLabel:Lost",
        edge::DIRECT,
        "T_Unused",
    );
    cook.edges("PackageChunk:Chunk_6", edge::DIRECT, "PrimaryAssetLabel:Lost");
    cook.ini.push_str(
        &asset_type("PrimaryAssetLabel", "")
            .replace("(Path=/Game/PrimaryAssetLabel)", "(Path=/Game),(Path=/Dlc)"),
    );
    let files = vec![
        (
            "Plugins/Any/Content/Things/Known.uasset".to_owned(),
            fixture::label_asset(
                "/Dlc/Things/Known",
                &[("Priority", 30), ("ChunkId", 4)],
                true,
                &[],
            )
            .1,
        ),
        ("Plugins/Any/Dlc.uplugin".to_owned(), b"{}".to_vec()),
        fixture::label_asset(
            "/Game/Deep/Pruned",
            &[("Priority", 7), ("ChunkId", 5)],
            false,
            &["/Game/Art/T_Logo"],
        ),
        (
            "Content/Broken.uasset".to_owned(),
            b"version https://git-lfs.github.com/spec/v1".to_vec(),
        ),
    ];
    let mut files = [cook.files("Windows"), files].concat();
    files[0].1 = b"{}".to_vec();
    assert_eq!(
        cell(&open_files(files.clone(), &OpenOptions::default()), "T_Logo", keyed("total_usage")),
        "8"
    );
    let build = open_files(files, &computed());
    assert_eq!(
        ["Hat", "T_Logo", "T_Unused"].map(|asset| [keyed("total_usage"), Column::CHUNKS]
            .map(|column| cell(&build, asset, column))
            .join(" ")),
        ["30 4", "8 5", "0 6"]
    );
    assert!(
        problems(&build).contains("Broken.uasset: this is a Git LFS pointer"),
        "{}",
        problems(&build)
    );
}

#[test]
fn a_duplicate_id_is_reported_with_both_packages() {
    let mut cook = fixture::shooter();
    cook.add("/Game/Weapons/Old/Rifle", "WeaponData", 1)
        .id("Weapon", "Rifle")
        .add("/Game/Unscanned/Rifle", "WeaponData", 1)
        .id("Weapon", "Rifle");
    assert_eq!(
        problems(&cook.open(Mode::Auto)),
        "Two packages have the primary asset id Weapon:Rifle: /Game/Weapons/Rifle and /Game/Weapons/Old/Rifle. Only the first is counted; rename one\n"
    );
}

#[test]
fn redirects_lead_old_ids_types_and_paths_on() {
    let mut cook = fixture::shooter();
    cook.ini.push_str(
        "+PrimaryAssetIdRedirects=(Old=\"Gun:Musket\",New=\"Weapon:Rifle\")\n+PrimaryAssetTypeRedirects=(Old=Gun,New=Weapon)\n+PrimaryAssetTypeRedirects=(Old=Arm,New=Gun)\n\
         +AssetPathRedirects=(Old=/Game/A.A,New=/Game/B.B)\n+AssetPathRedirects=(Old=/Game/B.B,New=/Game/Art/T_Unused.T_Unused)\n+AssetPathRedirects=(Old=/Game/Loop,New=/Game/Loop)",
    );
    cook.add("/Game/Weapons/Axe", "WeaponData", 1)
        .id("Weapon", "Axe")
        .last()
        .bundles
        .push(("Game".to_owned(), vec!["/Game/A.A".to_owned()]));
    let build = cook.open(Mode::Computed);
    let found = ["Gun:Musket", "gun:Rifle", "Arm:Rifle", "/Game/A.A", "/Game/Loop"].map(|name| {
        audit::find(&build, name)
            .map(|node| node.short_name(&build).into_owned())
            .unwrap_or_default()
    });
    assert_eq!(
        (found, managers(&build, "T_Unused")),
        (["Rifle", "Rifle", "", "T_Unused", ""].map(str::to_owned), "Weapon:Axe".to_owned())
    );
}

struct Game;

impl Hooks for Game {
    fn scan(&self, _: &Registry, edits: &mut Edits) {
        edits
            .add_type(
                "Art",
                Scan {
                    base_class: "/Script/Engine.MaterialInterface".to_owned(),
                    directories: vec!["/Game".to_owned()],
                    ..Scan::default()
                },
            )
            .priority = Some(Some(9));
    }

    fn apply_labels(&self, _: &Registry, edits: &mut Edits) {
        edits.asset(&PrimaryAssetId::new("Art", "M_Stone")).chunk = Some(Some(8));
    }

    fn modify_cook(&self, registry: &Registry, target: CookTarget, requests: &mut CookRequests) {
        let unused: Option<PackageId> = registry.find("/Game/Art/T_Unused");
        requests.never.extend(unused.filter(|_| target == CookTarget::Production));
    }
}

#[test]
fn hooks_scan_label_and_change_the_cook_and_belong_to_the_baseline() {
    let mut edits = Edits::default();
    edits.asset_type("Art").priority = Some(Some(10));
    let build = fixture::shooter().open_with(&OpenOptions {
        hooks: GameHooks::new(Game),
        what_if: Some(edits),
        ..OpenOptions::default()
    });
    assert_eq!(
        [
            cell(&build, "T_Stone", keyed("total_usage")),
            cell(&build, "T_Stone", Column::CHUNKS),
            cell(&build, "T_Unused", keyed("cooked_in"))
        ],
        ["10", "8", "development"]
    );
    assert_eq!(explain(&build, "T_Stone").chunks[0].source, RuleSource::Hook);
    assert!(Effect::of(&build, &Progress::default()).unwrap().moved.is_empty());
}

#[test]
fn the_ini_lines_give_what_was_shown_with_every_map_as_a_primary_asset() {
    use crate::audit::{Column, Effect};
    use crate::fixture::{self, HARD, KB, cell};

    let mut cook = fixture::shooter();
    cook.add("/Game/Levels/Grass/Land", "World", KB)
        .add("/Game/Levels/Grass/Sub/Cave", "World", KB)
        .add("/Engine/Maps/Entry", "World", KB);
    cook.add("/Game/Levels/T_Grass", "Texture2D", 50 * KB).edges("Land", HARD, "T_Grass T_Unused");
    cook.add("/Game/BP_Mode", "Blueprint", KB).edges("BP_Mode", HARD, "T_Grass");
    let mut edits = Edits::default();
    edits.asset(&PrimaryAssetId::new("Map", "/Game/Levels/Grass/Land")).chunk = Some(Some(5));
    let preview = cook.open_with(&OpenOptions {
        all_maps: true,
        what_if: Some(edits),
        ..OpenOptions::default()
    });
    let [lines] = preview.management().ini_lines() else { panic!() };
    assert!(
        lines.text.contains(r#"Directories=((Path="/Game/Maps"),(Path="/Game/Levels/Grass"))"#),
        "{}",
        lines.text
    );

    cook.ini += &lines.text;
    let applied = cook.open(Mode::Computed);
    assert_eq!(cell(&applied, "T_Grass", Column::CHUNKS), "5");
    for name in cook.draft.assets.iter().map(|asset| &asset.package) {
        for column in [Column::CHUNKS, Column::MANAGERS, Column::DiskBytes] {
            assert_eq!(
                cell(&applied, name, column.clone()),
                cell(&preview, name, column),
                "{name}"
            );
        }
    }

    // BP_Mode stays in chunk 0, and loads the texture that has moved.
    let effect = Effect::of(&preview, &Default::default()).unwrap();
    let crossing =
        effect.new_cross_chunk.iter().map(|one| preview.registry().name(one.evidence.package));
    assert_eq!(Vec::from_iter(crossing), ["/Game/Levels/T_Grass"]);
    assert_eq!(
        [effect.cross_chunk.before.bytes, effect.cross_chunk.after.bytes],
        [Some(0), Some(50 * KB as u64)]
    );
}
