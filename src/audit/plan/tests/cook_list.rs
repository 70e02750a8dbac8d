//! Which maps a plan lists, and what then leaves.

use super::*;

fn script(text: &str) -> ExportWriter {
    ExportWriter::opaque([&[0x1F], text.as_bytes(), &[0; 4]].concat())
}

/// A menu with a button, five maps, and four packages that nothing refers to.
fn everything(button: ExportWriter, names: &[&str]) -> Cook {
    let mut cook = Cook::new("");
    cook.file(
        ENGINE_INI,
        "[/Script/EngineSettings.GameMapsSettings]\nGameDefaultMap=/Game/Maps/Menu.Menu\n",
    );
    for map in
        ["Maps/Menu", "Maps/Level_1", "Maps/Level_2", "Tests/Gym", "StarterContent/StarterMap"]
    {
        cook.add_cooked(&format!("/Game/{map}"), "World", script(""));
    }
    cook.add_importing("/Game/W_Button", "WidgetBlueprint", button, names)
        .edges("Menu", HARD, "W_Button");
    for (package, kilobytes) in [
        ("Art/SM_Level", 1),
        ("Art/SM_Gym", 2),
        ("A/SM_A", 4),
        ("B/SM_B", 8),
        ("B/SM_C", 16),
        ("D/SM_D", 32),
    ] {
        cook.add(&format!("/Game/{package}"), "StaticMesh", kilobytes * 100 * KB);
    }
    cook.add("/Engine/Sky/T_Gym", "Texture2D", 6400 * KB).add(
        "/Engine/EngineMaterials/DefaultMaterial",
        "Material",
        50 * KB,
    );
    cook.edges("Level_2", SOFT, "SM_Level").edges("Gym", HARD, "SM_Gym T_Gym DefaultMaterial");
    cook
}

/// The short names in the step's lines, and its saving in hundreds of KB.
fn listed(cook: &Cook) -> (String, u64) {
    let plan = only(cook, Measure::Cooked, "cook_list");
    let names = lines(&plan.steps[0])
        .lines()
        .filter_map(|line| line.strip_suffix("\")")?.rsplit('/').next());
    (Vec::from_iter(names).join(" "), plan.saved_bytes() / (100 << 10))
}

#[test]
fn what_no_reference_and_no_name_leads_to_leaves_and_every_such_map_is_named() {
    let cook = everything(script("Play"), &[]);
    assert_eq!(listed(&cook), ("Menu".to_owned(), 127));
    let risk = &only(&cook, Measure::Cooked, "cook_list").steps[0].risk;
    let maps = "/Game/Maps/Level_1, /Game/Maps/Level_2, /Game/Tests/Gym and /Game/StarterContent/StarterMap.";
    assert!(risk.starts_with(&format!("This takes 4 maps out of the game: {maps}")), "{risk}");
}

#[test]
fn a_map_is_reached_by_a_name_a_console_command_or_a_string_in_the_code() {
    let expected = ("Level_1 Level_2 Menu".to_owned(), 126);
    assert_eq!(listed(&everything(script(""), &["/Name/Level"])), expected);
    assert_eq!(listed(&everything(script("serverTravel Level_1?listen"), &[])), expected);
    assert_eq!(
        listed(everything(script(""), &[]).file("Source/A.cpp", "Open(TEXT(\"level7\"));")),
        expected
    );
}

#[test]
fn an_asset_that_only_code_or_the_user_asks_for_has_its_folder_cooked() {
    let mut cook = everything(script(""), &[]);
    cook.add("/Game/E/SM_E", "StaticMesh", KB).file("Source/A.cpp", "Load(\"/Game/B/SM_B.SM_B\");");
    assert_eq!(listed(&cook), ("Menu B".to_owned(), 127 - 8 - 16));
    let kept = plan_with(&cook.open(Mode::Auto), |options| {
        options.keep = vec!["SM_D".into(), "Gym".into()]
    });
    assert!(
        ["Path=\"/Game/D\"", "FilePath=\"/Game/Tests/Gym\""]
            .iter()
            .all(|part| lines(&kept.steps[0]).contains(part))
    );
}

#[test]
fn without_evidence_no_map_that_the_game_could_open_leaves() {
    let mut cook = everything(script(""), &[]);
    cook.add("/Game/BP_Unread", "Blueprint", KB).edges("Menu", HARD, "BP_Unread");
    assert_eq!(listed(&cook), ("Level_1 Level_2 Menu Gym".to_owned(), 60));

    let unread = only(
        cook.clone().without("Saved/Cooked/Windows/Game/Content/W_Button.uasset"),
        Measure::Cooked,
        "cook_list",
    );
    assert!(
        unread.steps.is_empty()
            && lacks(&unread, "the names in BP_Unread and 1 more were not read")
    );
    let no_settings = only(cook.without(ENGINE_INI), Measure::Cooked, "cook_list");
    assert!(no_settings.steps.is_empty() && lacks(&no_settings, "DefaultEngine.ini was not read"));
}

#[test]
fn a_project_that_lists_its_maps_or_has_few_strays_gets_no_list() {
    let mut listing = everything(script(""), &[]);
    listing.ini +=
        "[/Script/UnrealEd.ProjectPackagingSettings]\n+MapsToCook=(FilePath=/Game/Maps/Menu)";
    let mut tidy = everything(script(""), &[]);
    tidy.edges("Gym", HARD, "SM_A");
    assert_eq!(
        [listing, tidy].map(|cook| only(&cook, Measure::Cooked, "cook_list").steps.len()),
        [0, 0]
    );
}

#[test]
fn a_map_that_the_project_gives_a_chunk_or_registers_for_the_game_stays() {
    let with = |line: &str| {
        let mut cook = everything(script(""), &[]);
        cook.ini += line;
        listed(&cook).0
    };
    assert_eq!(
        with(
            "+PrimaryAssetRules=(PrimaryAssetId=\"Map:/Game/StarterContent/StarterMap\",Rules=(ChunkId=3))"
        ),
        "Menu StarterMap"
    );
    let for_the_game = "+PrimaryAssetTypesToScan=(PrimaryAssetType=Map,AssetBaseClass=/Script/Engine.World,bIsEditorOnly=False,Directories=((Path=/Game/Tests)))";
    assert_eq!(with(for_the_game), "Menu Gym");
}
