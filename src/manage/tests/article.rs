//! The cases in Epic's article on asset management.

use super::*;
use crate::fixture::{KB, keyed};

const CHUNKS_ON: &str = "[/Script/UnrealEd.ProjectPackagingSettings]\nbGenerateChunks=True\n";

/// Sanctuary (20) → Statue (300), Crate (50), Logo (7). Highrise (21) → Glass (200), Crate. Entry (1) → Logo.
fn shooter_game(ini: &str) -> Cook {
    let mut cook = Cook::new(&format!("{ini}\n{CHUNKS_ON}"));
    for (package, class, size) in [
        ("Maps/Sanctuary", "World", 20),
        ("Maps/Highrise", "World", 21),
        ("Maps/ShooterEntry", "World", 1),
        ("Statue", "Mesh", 300),
        ("Glass", "Mesh", 200),
        ("Shared/Crate", "Mesh", 50),
        ("Logo", "Texture2D", 7),
    ] {
        cook.add(&format!("/Game/{package}"), class, size);
    }
    cook.edges("Sanctuary", HARD, "Statue Crate Logo")
        .edges("Highrise", HARD, "Glass Crate")
        .edges("ShooterEntry", HARD, "Logo");
    cook
}

fn chunks(build: &Build) -> [String; 7] {
    ["Sanctuary", "Statue", "Highrise", "Glass", "Crate", "ShooterEntry", "Logo"]
        .map(|asset| cell(build, asset, Column::CHUNKS))
}

const EXPECTED_CHUNKS: [&str; 7] = ["1", "1", "2", "2", "1+2", "0", "0"];

#[test]
fn two_maps_go_into_their_chunks_by_overrides_wrapped_as_the_article_prints_them() {
    let rule = |map, chunk, cook_rule| {
        format!(
            "+PrimaryAssetRules=(PrimaryAssetId=\"Map:/Game/Maps/{map}\", \nRules=(Priority=-1,ChunkId={chunk},CookRule={cook_rule})) \n"
        )
    };
    let build = shooter_game(
        &[
            rule("Sanctuary", 1, "Unknown"),
            rule("Highrise", 2, "Unknown"),
            rule("ShooterEntry", 0, "AlwaysCook"),
        ]
        .concat(),
    )
    .open(Mode::Computed);
    assert_eq!((chunks(&build), build.warnings()), (EXPECTED_CHUNKS.map(str::to_owned), &[][..]));
}

#[test]
fn two_maps_go_into_their_chunks_by_label_assets_whose_rules_the_maps_inherit() {
    let mut cook = shooter_game("");
    let labels = [("Sanctuary", 1), ("Highrise", 2), ("ShooterEntry", 0)].map(|(map, chunk)| {
        cook.add(&format!("/Game/{map}Label"), "PrimaryAssetLabel", -1);
        fixture::label_asset(
            &format!("/Game/{map}Label"),
            &[("ChunkId", chunk)],
            false,
            &[&format!("/Game/Maps/{map}")],
        )
    });
    let build = open_files([cook.files("Windows"), labels.into()].concat(), &computed());
    assert_eq!(chunks(&build), EXPECTED_CHUNKS);
    assert_eq!(
        (managers(&build, "Highrise"), managers(&build, "Glass")),
        ("Highrise, HighriseLabel".to_owned(), "Highrise".to_owned())
    );

    let reason = &explain(&build, "Glass").chunks[0];
    assert_eq!(
        (reason.rule, reason.who()),
        (2, "PrimaryAssetLabel:HighriseLabel, through Map:/Game/Maps/Highrise".to_owned())
    );
    assert_eq!(
        reason.source,
        RuleSource::Label { file: "memory/Content/HighriseLabel.uasset".to_owned() }
    );
}

#[test]
fn shared_content_at_a_higher_priority_shrinks_both_maps() {
    let sizes = |ini: &str| {
        let build = shooter_game(ini).open(Mode::Computed);
        ["Sanctuary", "Highrise"].map(|map| cell(&build, map, Column::DiskBytes))
    };
    assert_eq!(sizes(""), ["377", "271"]);
    let shared = "+PrimaryAssetTypesToScan=(PrimaryAssetType=SharedAssets,AssetBaseClass=/Script/Engine.Mesh,Directories=((Path=/Game/Shared)),Rules=(Priority=2))";
    assert_eq!(sizes(shared), ["327", "221"]);
}

#[test]
fn five_types_are_scanned_by_specific_asset_folder_base_class_and_blueprint_parent() {
    let entry = |name: &str, class: &str, blueprints: &str, editor: &str, rest: &str| {
        format!(
            "\n \n+PrimaryAssetTypesToScan=(PrimaryAssetType=\"{name}\", \nAssetBaseClass=/Script/{class}, \nbHasBlueprintClasses={blueprints}, bIsEditorOnly={editor}, \n{rest}) \n\n"
        )
    };
    let mut cook = Cook::new(
        &[
            "!PrimaryAssetTypesToScan=ClearArray ".to_owned(),
            entry(
                "FortGameData",
                "FortniteGame.FortGameData",
                "False",
                "False",
                "SpecificAssets=(\"/Game/Balance/DefaultGameData.DefaultGameData\"), \
            \nRules=(Priority=1000,CookRule=AlwaysCook,ChunkId=0)",
            ),
            entry(
                "Weapon",
                "FortniteGame.FortWeaponItemDefinition",
                "False",
                "False",
                "Directories=((Path=\"/Game/Items/Weapons\"),(Path=\"/Game/Abilities/Player\")), \
            \nRules=(Priority=2,CookRule=AlwaysCook,ChunkId=0)",
            ),
            entry("Map", "Engine.World", "False", "True", "Directories=((Path=\"/Game/Maps\"))"),
            entry(
                "FortZoneTheme",
                "FortniteGame.FortZoneTheme",
                "True",
                "False",
                "Directories=((Path=\"/Game/World/ZoneThemes\")), \nRules=(Priority=0)",
            ),
            entry(
                "PrimaryAssetLabel",
                "Engine.PrimaryAssetLabel",
                "False",
                "False",
                "Directories=((Path=\"/Game/Labels\"))",
            ),
        ]
        .concat(),
    );
    cook.add("/Game/Balance/DefaultGameData", "FortGameData", KB).add(
        "/Game/Balance/OtherGameData",
        "FortGameData",
        KB,
    );
    cook.add("/Game/Items/Weapons/Axe", "FortWeaponItemDefinition", KB)
        .add("/Game/Items/Weapons/T_Axe", "Texture2D", KB)
        .add("/Game/Items/Lost", "FortWeaponItemDefinition", KB);
    // The tagged one shows that this native class derives from the base class.
    cook.add("/Game/Items/Weapons/Bow", "FortRangedWeapon", KB).id("Weapon", "Bow").add(
        "/Game/Abilities/Player/Sling",
        "FortRangedWeapon",
        KB,
    );
    cook.add("/Game/World/Base", "Blueprint", KB)
        .tag("ParentClass", "Class'/Script/FortniteGame.FortZoneTheme'");
    cook.add("/Game/World/ZoneThemes/Forest", "Blueprint", KB)
        .tag("ParentClass", "BlueprintGeneratedClass'/Game/World/Base.Base_C'");
    cook.add("/Game/World/ZoneThemes/Swamp", "Blueprint", KB)
        .tag("ParentClass", "/Game/Gone.Gone_C")
        .tag("NativeParentClass", "/Script/FortniteGame.FortZoneTheme");
    cook.add("/Game/World/ZoneThemes/Door", "Blueprint", KB)
        .tag("ParentClass", "/Script/Engine.Actor")
        .add("/Game/World/ZoneThemes/Instance", "FortZoneTheme", KB);
    cook.add("/Game/Maps/Zone", "World", KB).add("/Game/Labels/In", "PrimaryAssetLabel", KB).add(
        "/Game/Out",
        "PrimaryAssetLabel",
        KB,
    );
    let build =
        cook.edges("Axe", HARD, "T_Axe").edges("Forest", HARD, "T_Axe Base").open(Mode::Computed);

    let management = build.management();
    let describe =
        |primary| format!("{} {}", management.id(primary), management.rules(primary).priority);
    let mut registered: Vec<_> = management
        .primary_assets()
        .filter(|&primary| management.is_registered(primary))
        .map(describe)
        .collect();
    registered.sort();
    let expected = "FortGameData:DefaultGameData 1000, FortZoneTheme:Forest 0, FortZoneTheme:Swamp 0, Map:/Game/Maps/Zone 1, PrimaryAssetLabel:In 0, Weapon:Axe 2, Weapon:Bow 2, Weapon:Sling 2";
    assert_eq!((registered.join(", "), build.warnings()), (expected.to_owned(), &[][..]));
    assert_eq!(
        (managers(&build, "T_Axe"), cell(&build, "T_Axe", Column::COOK_RULE)),
        ("Weapon:Axe".to_owned(), "AlwaysCook".to_owned())
    );

    cook.ini.push_str("bShouldGuessTypeAndNameInEditor=False");
    assert_eq!(cell(&cook.open(Mode::Computed), "Axe", Column::PRIMARY_ID), "");
}

#[test]
fn never_cook_on_a_developers_folder_takes_it_out_with_what_only_it_needs() {
    for (version, rule, cooked_in) in [
        (16, CookRule::NeverCook, "neither"),
        (17, CookRule::NeverCook, "neither"),
        (17, CookRule::ProductionNeverCook, "development"),
    ] {
        let mut cook = shooter_game("");
        cook.version = Version(version);
        cook.add("/Game/Developers/Sam/Test", "Mesh", 900).add(
            "/Game/OnlyForTest",
            "Texture2D",
            80,
        );
        cook.edges("Highrise", HARD, "Test").edges("Test", HARD, "OnlyForTest Logo");
        let mut edits = Edits::default();
        edits
            .add_label(
                "Developers",
                Members { directory: Some("/Game/Developers".to_owned()), assets: Vec::new() },
            )
            .cook_rule = Some(Some(rule));
        let build = with_edits(&cook, &edits);

        assert_eq!(
            ["Test", "OnlyForTest", "Logo", "Highrise"].map(|asset| cell(
                &build,
                asset,
                keyed("cooked_in")
            )),
            [cooked_in, cooked_in, "both", "both"]
        );
        let effect = Effect::of(&build, &Progress::default()).unwrap();
        assert_eq!(
            (effect.production.before.bytes, effect.production.after.bytes),
            (Some(1579), Some(599))
        );
        assert_eq!(
            effect.chunks[&0].after.bytes,
            Some(if rule == CookRule::NeverCook { 599 } else { 1579 })
        );
    }
}
