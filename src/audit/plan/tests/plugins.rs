//! Which plugins a plan disables, and with which lines.

use super::*;
use crate::fixture::EDITOR_ONLY;
use crate::format::cook_metadata;

const METADATA: &str = "Saved/Cooked/Windows/Game/Metadata/CookMetadata.ucookmeta";

fn entries(step: &Step) -> Vec<String> {
    let project = format!("{{\"Plugins\": [{}]}}", lines(step));
    let plugins = crate::format::descriptor::Descriptor::parse(project.as_bytes()).unwrap().plugins;
    plugins
        .iter()
        .map(|one| format!("{}{}", if one.enabled { '+' } else { '-' }, one.name))
        .collect()
}

fn with_content(package: &str) -> Cook {
    let mut cook = with_map("");
    cook.add(package, "Material", 900 * KB);
    cook
}

#[test]
fn only_known_plugins_that_nothing_uses_are_disabled() {
    let plan = plan(&with_plugins(""));
    assert_eq!(prices(&plan), ["plugin:NNEDenoiser 900", "plugin:SpeedTreeImporter 50"]);
    assert!(says(&plan, "spares the content of the Water plugin, of 130 KB"));
    // Only the first has code in the game.
    assert_eq!([0, 1].map(|at| plan.steps[at].risk.contains("compiler")), [true, false]);

    let mut cook = with_plugins("");
    cook.file("Game.uproject", r#"{"Modules": [{"Name": "Game"}]}"#).edges(
        "Menu",
        EDITOR_ONLY,
        "/Script/SpeedTreeImporter",
    );
    let plan = super::plan(&cook);
    assert!(
        prices(&plan) == ["plugin:NNEDenoiser 900"] && !plan.steps[0].risk.contains("compiler")
    );
}

#[test]
fn a_plugin_stays_if_a_setting_the_project_file_or_the_build_rules_ask_for_it() {
    let always = "+DirectoriesToAlwaysCook=(Path=/NNEDenoiser)\n+DirectoriesToAlwaysCook=(Path=/SpeedTreeImporter)";
    let by_settings = plan(&with_plugins(always));
    assert_eq!(prices(&by_settings), ["plugin:NNEDenoiser 900"]);
    assert!(by_settings.steps[0].how.contains("Also delete its DirectoriesToAlwaysCook lines"));

    let sprites = with_content("/Paper2D/M_Sprite");
    assert_eq!(plan(&sprites).steps.len(), 1);
    for (path, text) in [
        ("Game.uproject", r#"{"Plugins": [{"Name": "Paper2D", "Enabled": true}]}"#),
        ("Source/Game/Game.Build.cs", r#"PublicDependencyModuleNames.Add("Paper2D");"#),
        ("Plugins/Own/Own.uplugin", r#"{"Plugins": [{"Name": "Paper2D", "Enabled": true}]}"#),
    ] {
        assert_eq!(plan(sprites.clone().file(path, text)).steps, [], "{path}");
    }
}

#[test]
fn a_step_disables_every_plugin_that_would_keep_its_own_enabled() {
    let mut cook = with_content("/ControlRig/M_Gizmo");
    assert!(
        plan(&cook).steps.is_empty()
            && lacks(&plan(&cook), "Which plugins keep ControlRig enabled")
    );

    let graph = |dependent| {
        cook_metadata::write(
            &[("ControlRig", &[3]), ("FullBodyIK", &[0]), (dependent, &[1]), ("Scripting", &[])],
            false,
        )
    };
    cook.file(METADATA, graph("IKRig"));
    assert_eq!(entries(&plan(&cook).steps[0]), ["-ControlRig", "-FullBodyIK", "-IKRig"]);
    let stranding = plan(cook.clone().edges("Menu", HARD, "/Script/Scripting"));
    assert_eq!(entries(&stranding.steps[0])[3], "+Scripting");

    let used = plan(cook.clone().edges("Menu", HARD, "/Script/IKRig"));
    assert!(used.steps.is_empty() && says(&used, "The IKRig plugin needs it, and Menu uses that."));
    let unknown = plan(cook.file(METADATA, graph("AnimationData")));
    assert!(unknown.steps.is_empty() && says(&unknown, "The AnimationData plugin needs it."));
}

#[test]
fn no_plugin_for_headsets_is_disabled_in_a_game_that_may_be_for_them() {
    let mut cook = with_content("/OpenXR/SM_Controller");
    cook.version = crate::format::registry::Version(8);
    assert_eq!(
        entries(&plan(&cook).steps[0]),
        ["-OpenXR", "-OpenXREyeTracker", "-OpenXRHandTracking"]
    );

    let half_done = plan(
        cook.clone()
            .file("Game.uproject", r#"{"Plugins": [{"Name": "OpenXR", "Enabled": false}]}"#),
    );
    assert_eq!(entries(&half_done.steps[0]), ["-OpenXREyeTracker", "-OpenXRHandTracking"]);
    assert!(half_done.steps[0].how.contains("disables OpenXR is there already"));

    cook.ini += "[/Script/EngineSettings.GeneralProjectSettings]\nbStartInVR=True";
    assert_eq!(plan(&cook).steps, []);
}

#[test]
fn a_plugin_is_not_disabled_for_a_hundredth_of_the_build_unless_that_is_a_megabyte() {
    let steps = |kilobytes, rest| {
        let mut cook = with_map("");
        cook.add("/Paper2D/M_Sprite", "Material", kilobytes * KB).add(
            "/Game/S_Music",
            "SoundWave",
            rest * KB,
        );
        plan(&cook).steps.len()
    };
    assert_eq!([steps(25, 2000), steps(25, 3000), steps(1024, 900_000)], [1, 0, 1]);
}
