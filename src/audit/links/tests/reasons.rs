//! Why each package was cooked, and what to change.

use crate::audit::links::reasons;
use crate::audit::{GroupBy, Node, Saving};
use crate::fixture::{self, Cook, HARD, cell, keyed, package};
use crate::manage::{CookReason, Mode};
use crate::registry::PackageId;
use crate::report::remedy_text;
use crate::snapshot::write::encoded_sections;
use crate::{Build, Progress, audit};

const LIST: &str = "Saved/Cooked/Windows/Game/Metadata/CookedIniVersion.txt";
const SECRET: &str =
    "C:/Users/Someone/Game/Config/DefaultEngine.ini:/Script/Online:Token:0=hunter2";

fn remedy(build: &Build, asset: &str) -> String {
    remedy_text(build, &audit::why(build, package(build, asset), 0), |file| {
        crate::mount::path::file_name(file)
    })
    .unwrap()
}

/// One root for each reason, and a texture that the default map and an unused mesh share.
fn project() -> Cook {
    let mut cook = Cook::new("");
    for (name, class) in [
        ("/Game/Maps/Start", "World"),
        ("/Game/Levels/Cave", "World"),
        ("/Game/BP_Mode", "Blueprint"),
        ("/Game/BP_Pawn", "Blueprint"),
        ("/Game/BP_Coded", "Blueprint"),
        ("/Game/SM_Unused", "StaticMesh"),
        ("/Game/T_Shared", "Texture2D"),
        ("/Engine/Bloom", "Texture2D"),
        ("/Engine/VREditor/Gizmo", "StaticMesh"),
        ("/NNEDenoiser/Model", "NNEModelData"),
    ] {
        cook.add(name, class, 100);
    }
    cook.edges("BP_Mode", HARD, "BP_Pawn").edges("BP_Pawn", HARD, "T_Shared").edges(
        "SM_Unused",
        HARD,
        "T_Shared",
    );
    cook.file(
        "Config/DefaultEngine.ini",
        "[/Script/EngineSettings.GameMapsSettings]\nGlobalDefaultGameMode=/Game/BP_Mode.BP_Mode_C",
    );
    cook.file(
        "Source/Game/Mode.cpp",
        "// \"/Game/SM_Unused\"\nFind(TEXT(\"/Game/BP_Coded\"), \"hunter2\");",
    );
    let lines = [
        "[UsedSettings]",
        "C:/Users/Someone/Engine.ini:/Script/Engine.Engine:DefaultBloomKernelTextureName:0=/Engine/Bloom.Bloom",
        "ConfigSystem.<Editor>.Game:/Script/UnrealEd.ProjectPackagingSettings:DirectoriesToAlwaysCook:0=(Path=\"/NNEDenoiser\")",
        "Engine:/Script/Engine.Engine:InternalOnlyPaths:0=/Engine/VREditor",
        "Engine:/Script/Engine.Engine:PreviewMeshName:0=/Engine/VREditor/Gizmo.Gizmo",
        "C:/Users/Someone/Game.ini:/Script/UnrealEd.ProjectPackagingSettings:bGenerateChunks:0=False",
        "Game:/Script/UnrealEd.ProjectPackagingSettings:MapsToCook:0=(FilePath=\"C:/Users/Someone/Game/Content/Maps/Start\")",
        SECRET,
    ];
    cook.file(LIST, lines.join("\r\n"));
    cook
}

#[test]
fn a_package_has_the_first_reason_of_the_roots_that_lead_to_it() {
    let build = project().open(Mode::Auto);
    for build in [fixture::through_snapshot(&build), build] {
        let assets =
            ["Start", "T_Shared", "Bloom", "Model", "BP_Coded", "Cave", "Gizmo", "SM_Unused"];
        assert_eq!(
            assets.map(|asset| cell(&build, asset, keyed("reason"))),
            [
                "manager",
                "setting",
                "engine_setting",
                "engine_setting",
                "code",
                "map",
                "startup",
                "unknown"
            ]
        );
        let why = audit::why(&build, package(&build, "T_Shared"), 1);
        assert_eq!(
            (why.chain.len(), why.others[0].len(), why.reason),
            (3, 2, Some(CookReason::Setting))
        );
        let code = &audit::why(&build, package(&build, "BP_Coded"), 0).settings[0];
        assert!(code.file.ends_with("Mode.cpp") && code.line == 2 && code.key.is_empty());
    }
}

#[test]
fn each_reason_has_its_remedy() {
    let build = project().open(Mode::Auto);
    for (asset, words) in [
        (
            "T_Shared",
            "remove the reference from BP_Pawn to T_Shared, and likewise from 1 other package",
        ),
        ("BP_Mode", "change GlobalDefaultGameMode"),
        ("Bloom", "set DefaultBloomKernelTextureName to a smaller one"),
        ("Gizmo", "nothing safe to change"),
        ("Model", "disable the NNEDenoiser plugin"),
        ("BP_Coded", "remove its path from Mode.cpp, line 2"),
        ("Cave", "MapsToCook"),
    ] {
        assert!(remedy(&build, asset).contains(words), "{}", remedy(&build, asset));
    }
}

#[test]
fn a_cook_of_nearly_all_of_content_explains_what_nothing_else_does() {
    let reason = |uncooked: usize| {
        let mut cook = project();
        let cooked = ["BP_Mode", "BP_Pawn", "BP_Coded", "SM_Unused", "T_Shared", "Levels/Cave"]
            .map(str::to_owned);
        let others = (0..uncooked).map(|number| format!("Uncooked{number}"));
        let actors = (0..9).map(|number| format!("__ExternalActors__/{number}"));
        cooked
            .into_iter()
            .chain(others)
            .chain(actors)
            .for_each(|name| _ = cook.file(&format!("Content/{name}.uasset"), ""));
        cell(&fixture::through_snapshot(&cook.open(Mode::Auto)), "SM_Unused", keyed("reason"))
    };
    assert_eq!([reason(1), reason(2)], ["whole_content", "unknown"]);
}

#[test]
fn a_cook_of_all_the_engines_content_is_no_startup() {
    let mut cook = project();
    (0..300).for_each(|number| _ = cook.add(&format!("/Engine/More{number}"), "Texture2D", 1));
    assert_eq!(cell(&cook.open(Mode::Auto), "Gizmo", keyed("reason")), "unknown");
}

#[test]
fn what_code_names_stays_when_its_user_is_cut() {
    let mut cook = project();
    cook.edges("SM_Unused", HARD, "BP_Coded");
    let build = cook.open(Mode::Auto);
    assert_eq!(Saving::of(&build, &[package(&build, "SM_Unused")]).unwrap().packages.len(), 1);
}

#[test]
fn a_snapshot_keeps_no_secret_and_no_home_folder_with_or_without_config() {
    for has_config in [true, false] {
        let mut files = project().files("Windows");
        files.retain(|(path, _)| has_config || !path.starts_with("Config"));
        let build = fixture::opened(files);
        let stored = String::from_utf8_lossy(&encoded_sections(&build, "Game").unwrap().concat())
            .into_owned();
        assert!(stored.contains("DefaultBloomKernelTextureName"));
        assert!(!stored.contains("hunter2") && !stored.contains("Someone"), "{stored}");
    }
}

#[test]
fn on_any_graph_the_chain_starts_at_a_root_of_the_packages_reason_and_the_groups_add_up() {
    let mut dice = fastrand::Rng::with_seed(21);
    for _ in 0..30 {
        let mut cook = project();
        let mut names = Vec::from_iter(
            "Start Cave BP_Mode BP_Coded SM_Unused Bloom Gizmo".split(' ').map(str::to_owned),
        );
        for number in 0..12 {
            cook.add(&format!("/Game/P{number}"), "Material", dice.i64(1..99));
            names.push(format!("P{number}"));
        }
        for _ in 0..dice.usize(5..25) {
            cook.edges(dice.choice(&names).unwrap(), HARD, dice.choice(&names).unwrap());
        }
        let build = cook.open(Mode::Auto);
        let registry = build.registry();
        for package in registry.packages() {
            let why = audit::why(&build, package, 0);
            let reaches = |&root: &PackageId| audit::path(&build, root, package).is_some();
            let best = registry
                .packages()
                .filter(reaches)
                .filter_map(|root| {
                    reasons::read(&build, &Progress::default()).unwrap().of_root(root)
                })
                .min();
            assert_eq!(
                [why.reason, reasons::read(&build, &Progress::default()).unwrap().of(package)],
                [best; 2]
            );
        }
        let groups = audit::group(
            &build,
            &Vec::from_iter(registry.packages().map(Node::Package)),
            GroupBy::Reason,
            &Progress::default(),
        )
        .unwrap();
        assert_eq!(
            groups.iter().map(|group| group.total.bytes).sum::<Option<u64>>(),
            build.cooked_total().exact()
        );
    }
}
