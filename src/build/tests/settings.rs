//! Which files settings are read from, and the slips in them that get a warning.

use crate::audit::Column;
use crate::fixture;
use crate::fixture::{Cook, cell, keyed, warnings};
use crate::format::package::write_properties;
use crate::manage::Mode;

const MANAGER: &str = "[/Script/Engine.AssetManagerSettings]";

#[test]
fn a_section_counts_only_in_the_files_that_the_engine_reads_it_from() {
    let mut cook = fixture::shooter();
    let rule = |priority| {
        format!(
            "{MANAGER}\n+PrimaryAssetRules=(PrimaryAssetId=Map:/Game/Maps/Menu,Rules=(Priority={priority}))"
        )
    };
    cook.file("Config/Windows/WindowsGame.ini", rule(4)).file("Config/DefaultEngine.ini", rule(77));
    cook.ini += "[/Script/EngineSettings.GameMapsSettings]\nGameDefaultMap=/Game/Maps/Menu\nTransitionMap=/Game/Maps/Docks";
    let build = cook.open(Mode::Auto);
    assert_eq!(cell(&build, "T_Logo", keyed("total_usage")), "4");
    assert_eq!(build.management().named_packages(), []);
    let [game, engine] = &warnings(&build)[..] else { panic!("{:?}", warnings(&build)) };
    assert!(
        game.starts_with("memory/Config/DefaultGame.ini")
            && game.ends_with("Move it to DefaultEngine.ini"),
        "{game}"
    );
    assert!(
        engine.starts_with("memory/Config/DefaultEngine.ini")
            && engine.ends_with("Move it to DefaultGame.ini"),
        "{engine}"
    );
}

#[test]
fn an_enabled_plugins_game_ini_is_part_of_the_settings() {
    let open = |descriptor: &str| {
        let rules = format!(
            "{MANAGER}\n+PrimaryAssetRules=(PrimaryAssetId=Weapon:Rifle,Rules=(Priority=9))"
        );
        fixture::shooter()
            .file("Plugins/Guns/Guns.uplugin", descriptor)
            .file("Plugins/Guns/Config/Game.ini", rules)
            .open(Mode::Auto)
    };
    assert_eq!(cell(&open("{}"), "T_Rifle", keyed("total_usage")), "9");
    assert_eq!(cell(&open(r#"{"EnabledByDefault": false}"#), "T_Rifle", keyed("total_usage")), "5");
}

#[test]
fn a_game_feature_scans_its_own_folders_under_the_projects_rules() {
    let mut cook = Cook::new(
        "+PrimaryAssetTypesToScan=(PrimaryAssetType=Map,AssetBaseClass=/Script/Engine.World,Rules=(Priority=6))",
    );
    cook.add("/Arena/Arena", "GameFeatureData", 1).id("GameFeatureData", "Arena");
    cook.add("/Arena/Maps/Pit", "World", 1).add("/Arena/Other/Test", "World", 1).add(
        "/Game/Shared/Gun",
        "DataTable",
        1,
    );
    cook.edges("Pit", fixture::HARD, "/Script/Engine")
        .file("Plugins/Arena/Arena.uplugin", r#"{"CanContainContent": true}"#);
    let types = [
        ["Map", "/Script/Engine.World", "/Maps"],
        ["Table", "/Script/Engine.DataTable", "/Game/Shared"],
    ];
    let build = cook
        .file(
            "Plugins/Arena/Content/Arena.uasset",
            write_properties::game_feature("/Arena/Arena", &types),
        )
        .open(Mode::Auto);
    assert_eq!(
        ["Pit", "Test", "Gun", "Arena"].map(|name| cell(&build, name, keyed("total_usage"))),
        ["6", "6", "1", "1"]
    );
    let is_assumed = |name| {
        build
            .management()
            .is_assumed(crate::audit::find(&build, name).unwrap().primary(&build).unwrap())
    };
    assert_eq!(["Pit", "Test"].map(is_assumed), [false, true]);
    assert_eq!(cell(&build, "Gun", Column::PRIMARY_ID), "Table:Gun");
}

#[test]
fn a_slip_in_an_entry_gets_one_warning_with_its_line_and_a_count() {
    let said = |lines: &str| {
        let mut cook = fixture::shooter();
        cook.ini += lines;
        warnings(&cook.open(Mode::Auto)).join("\n").replace("memory/Config/DefaultGame.ini, ", "")
    };
    let rule = |id: &str, rest: &str| format!("+PrimaryAssetRules=(PrimaryAssetId={id},{rest})\n");
    let misspelt = ["Map:/Game/Maps/Menu", "Map:/Game/Maps/Docks", "Weapon:Rifle"]
        .map(|id| rule(id, "Rules=(Priorty=3)"));
    assert_eq!(
        said(&misspelt.concat()),
        "line 3 and 2 more lines: PrimaryAssetRules: Priorty is not a field of Rules, so it has no effect. Did you mean Priority?"
    );
    assert!(
        said(&rule("Weapon:Rifle", "Rules=(Weight=3)")).contains("Weight is not a field of Rules")
    );
    assert!(said(&rule("Weapon:Rifle", "Rule=(Priority=3)")).ends_with("Did you mean Rules?"));
    assert!(
        said(&rule("“Weapon:Rifle”", "Rules=(Priority=3)"))
            .starts_with("line 3: PrimaryAssetRules: it has a curly quote")
    );
    assert_eq!(
        said(&rule("\"Weapon:Rifle\"", "rules=(priority=3,CHUNKID=1),AddedByANewerEngine=True")),
        ""
    );
}
