//! Which build a folder is: leftovers, unfinished cooks, installs and mods; and which one a check takes.

mod archives;

use crate::audit::{Column, Findings};
use crate::fixture::projects::*;
use crate::fixture::{Files, cell, in_memory, warnings};
use crate::mount::{FileSystem, MemorySource, path};
use crate::{Build, OpenOptions, Progress, Project, Result, fixture};

fn file(path: &str, content: impl AsRef<[u8]>) -> (String, Vec<u8>) {
    (path.to_owned(), content.as_ref().to_vec())
}

fn registry_in(folder: &str) -> (String, Vec<u8>) {
    file(&format!("{folder}/{DEVELOPMENT}"), fixture::shooter().bytes())
}

fn cooked(path: &str) -> (String, Vec<u8>) {
    file(path, fixture::cooked(path::stem(path), "Material", &[]))
}

fn uncooked_project() -> Files {
    vec![
        file("Game.uproject", "{}"),
        file("Content/A.uasset", fixture::header("/Game/A", "Material", &[], &[], false)),
    ]
}

fn game_pak(path: &str) -> (String, Vec<u8>) {
    fixture::pak(path, &[("Game/Content/A.uasset", cooked("A").1)])
}

fn search(files: Files, start: &str) -> Result<Project> {
    Project::search(
        FileSystem::new(MemorySource::new("memory", files)),
        start,
        &Progress::default(),
    )
}

fn open(project: &Project, id: &str) -> Build {
    fixture::open(project, id, &OpenOptions::default())
}

fn packages(build: &Build) -> Vec<String> {
    let mut names: Vec<String> = build
        .registry()
        .packages()
        .map(|package| build.registry().name(package).into_owned())
        .collect();
    names.sort();
    names
}

#[test]
fn a_registry_is_a_leftover_only_beside_a_platform_with_cooked_files() {
    let mut files = ["Windows", "HTML5", "WindowsNoEditor"]
        .map(|platform| registry_in(&format!("Saved/Cooked/{platform}/Game")))
        .to_vec();
    assert!(in_memory(files.clone()).builds().iter().all(|build| !build.is_leftover));

    files.extend([
        cooked("Saved/Cooked/HTML5/Engine/Content/A.uasset"),
        game_pak("Saved/StagedBuilds/WindowsNoEditor/Game/Content/Paks/A.pak"),
    ]);
    let project = in_memory(files);
    assert_eq!(ids(&project), "WindowsNoEditor HTML5 WindowsNoEditor@staged Windows");
    assert_eq!(
        Vec::from_iter(project.builds().iter().map(|build| build.is_leftover)),
        [false, false, false, true]
    );
    assert!(
        warnings(&open(&project, "Windows"))[0].starts_with("Windows was probably never cooked")
    );
}

#[test]
fn a_cook_without_a_registry_is_one_build_with_real_names() {
    let cook = [
        "Game/Content/Maps/A",
        "Game/Plugins/Fx/Content/B",
        "Engine/Content/C",
        "Engine/Plugins/2D/Paper2D/Content/D",
    ];
    let files = [
        uncooked_project(),
        cook.map(|path| cooked(&format!("Saved/Cooked/Linux/{path}.uasset"))).into(),
    ]
    .concat();
    assert_eq!(ids(&in_memory(files.clone())), "Linux Editor");
    for start in ["", "Saved/Cooked", "Saved/Cooked/Linux", "Saved/Cooked/Linux/Game"] {
        let build = open(&search(files.clone(), start).unwrap(), "Linux");
        assert_eq!(
            packages(&build),
            ["/Engine/C", "/Fx/B", "/Game/Maps/A", "/Paper2D/D"],
            "{start}"
        );
        assert!(warnings(&build)[0].contains("probably stopped early"));
    }
    for (inside, name) in [
        ("Engine/Content", "/Engine/C"),
        ("Game/Plugins/Fx/Content", "/Fx/B"),
        ("Game/Content/Maps", "/Game/Maps/A"),
    ] {
        assert_eq!(
            packages(&open(
                &search(files.clone(), &format!("Saved/Cooked/Linux/{inside}")).unwrap(),
                "Linux"
            )),
            [name]
        );
    }
}

#[test]
fn the_packages_stand_in_for_a_registry_that_is_too_old_but_not_for_a_damaged_one() {
    let (path, intact) = ("Saved/Cooked/Windows/Game/AssetRegistry.bin", runtime_registry());
    let with = |registry: &[u8]| {
        vec![file(path, registry), cooked("Saved/Cooked/Windows/Game/Content/A.uasset")]
    };
    let outcome = |project: Project| {
        project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())
    };
    let version_1 = [&intact[..16], &1_u32.to_le_bytes(), &intact[20..]].concat();
    for old in [version_1, b"\x89\0\0\0\x22\0\0\0/Engine/EngineFonts/Roboto.Roboto\0".to_vec()] {
        let build = outcome(in_memory(with(&old))).unwrap();
        assert_eq!(packages(&build), ["/Game/A"]);
        assert!(
            warnings(&build)[0].contains("4.1")
                && warnings(&build)[0].ends_with("The packages stand in for it")
        );
        let files = FileSystem::new(MemorySource::new("memory", with(&old)));
        assert!(
            outcome(Project::of_file(files, path.to_owned(), &Progress::default()).unwrap())
                .is_err()
        );
    }
    for damaged in [&intact[..intact.len() / 2], &[0; 500], &[]] {
        assert!(outcome(in_memory(with(damaged))).is_err());
    }
}

#[test]
fn a_zen_store_cook_says_so_and_shows_no_host() {
    let marker =
        file("Saved/Cooked/Windows/ue.projectstore", r#"{"zenserver": {"hostname": "build-box"}}"#);
    let files = [uncooked_project(), vec![marker]].concat();
    let refusal = search(files.clone(), "Saved/Cooked/Windows").unwrap_err().to_string();
    let beside = warnings(&open(&in_memory(files.clone()), "Editor")).join(" ");
    let more = vec![
        registry_in("Saved/Cooked/Windows/Game"),
        registry_in("Saved/Cooked/Linux/Game"),
        cooked("Saved/Cooked/Linux/Game/Content/A.uasset"),
    ];
    let with_registry = warnings(&open(&in_memory([files, more].concat()), "Windows")).join(" ");
    for text in [refusal, beside, with_registry] {
        assert!(
            text.contains("Zen server")
                && !text.contains("build-box")
                && !text.contains("never cooked"),
            "{text}"
        );
    }
}

#[test]
fn a_game_is_told_from_a_mod_by_its_files_and_not_by_the_folders_above_it() {
    let installed_dlc = vec![
        game_pak("Game/Content/Paks/Game-Linux.pak"),
        game_pak("Game/Plugins/Maps/Content/Paks/Maps.pak"),
    ];
    for (files, expected) in [
        (
            vec![game_pak("XboxGames/Title/Content/Game/Content/Paks/pakchunk0-WinGDK.pak")],
            "WinGDK@packaged",
        ),
        (vec![game_pak("Mods/Title/Game/Content/Paks/Game-Windows.pak")], "Windows@packaged"),
        (vec![game_pak("Windows/Plugins/Game/Content/Paks/Game.pak")], "Windows@packaged"),
        (
            vec![
                game_pak("Linux/Tests/Mods/Game/Content/Paks/Game.pak"),
                file("Linux/Tests/Mods/Engine/Binaries/A", ""),
            ],
            "Linux@packaged",
        ),
        (vec![game_pak("Downloads/Hats/Content/Paks/LinuxServer/Hats.pak")], "LinuxServer+Hats"),
        (
            vec![game_pak("Hats/Content/Paks/Hats-Windows.pak"), file("Hats/Hats.uplugin", "{}")],
            "Windows+Hats",
        ),
        (installed_dlc, "Linux@packaged Unknown+Maps"),
    ] {
        assert_eq!(ids(&in_memory(files)), expected);
    }
}

#[test]
fn a_loose_games_platform_is_in_its_staging_manifest() {
    let game = |folder: &str, manifest: &str| {
        let files = vec![
            file(&format!("{folder}/Game/AssetRegistry.bin"), runtime_registry()),
            file(&format!("{folder}/{manifest}"), ""),
        ];
        ids(&in_memory(files))
    };
    assert_eq!(game("Jam", "Manifest_NonUFSFiles_Win64.txt"), "Windows");
    assert_eq!(game("Mac/Downloads/Jam", "manifest_ufsfiles_Linux.txt"), "Linux");
    assert_eq!(game("WindowsServer", "Manifest_UFSFiles_Win64.txt"), "WindowsServer");
    assert_eq!(game("Jam", "Manifest_NonUFSFiles.txt"), "Unknown");
}

#[test]
fn crash_folders_hide_no_build_and_a_search_that_stops_says_so() {
    let many = |folder: &str| {
        Vec::from_iter((0..600).map(|at| file(&format!("{folder}/{at}/Log.txt"), "")))
    };
    let packaged = vec![game_pak("Packaged/Nightly/Windows/Game/Content/Paks/Game-Windows.pak")];
    let project = in_memory([uncooked_project(), many("Saved/Crashes"), packaged.clone()].concat());
    assert_eq!(ids(&project), "Windows@packaged Editor");
    assert!(
        warnings(&open(&project, "Editor"))
            .last()
            .unwrap()
            .contains("limit of 500 folders, in memory/Saved/Crashes")
    );

    let refusal = search([vec![file("Game.uproject", "{}")], many("Art"), packaged].concat(), "")
        .unwrap_err()
        .to_string();
    assert!(
        refusal.contains("no build was found") && refusal.contains("limit of 500 folders"),
        "{refusal}"
    );
}

#[test]
fn an_engine_plugins_packages_are_found_in_a_cook_under_their_own_root() {
    let mut cook = fixture::shooter();
    cook.add("/InterchangeAssets/M_Base", "Material", 5).add("/Game/Start", "Material", 5);
    cook.other_files = vec![
        cooked("Saved/Cooked/Windows/Engine/Plugins/Interchange/Assets/Content/M_Base.uasset"),
        cooked("Saved/Cooked/Windows/Game/Content/Start.uasset"),
    ];
    assert!(
        cook.open_with(&OpenOptions::default())
            .mounts()
            .find_package("/InterchangeAssets/M_Base")
            .is_some()
    );
}

#[test]
fn a_check_takes_no_other_kind_of_build_for_the_one_that_is_missing() {
    let others = [
        "Releases/1.0/Windows",
        "Plugins/Maps/Saved/Cooked/Windows/Game/Plugins/Maps",
        "Saved/EditorCooked/Windows/Game",
    ];
    let files = [uncooked_project(), others.map(registry_in).into()].concat();
    let picked = |files: &Files, start: &str, name: Option<&str>| {
        search(files.clone(), start)
            .unwrap()
            .find_build_to_check(name)
            .map(|build| build.id.clone())
            .ok()
    };
    for (start, name) in
        [("", None), ("", Some("Windows")), ("", Some("Win")), ("Releases", None), ("Saved", None)]
    {
        assert_eq!(picked(&files, start, name), None, "{start} {name:?}");
    }
    for (own_path, id) in
        [("Releases/1.0", "Windows@1.0"), ("Plugins/Maps", "Windows+Maps"), ("Content", "Editor")]
    {
        assert_eq!(
            [picked(&files, own_path, None), picked(&files, "", Some(id))],
            [Some(id.to_owned()), Some(id.to_owned())]
        );
    }

    let mut files = [
        files,
        ["WindowsServer", "WindowsClient"]
            .map(|platform| registry_in(&format!("Saved/Cooked/{platform}/Game")))
            .into(),
    ]
    .concat();
    assert_eq!(
        [picked(&files, "", Some("Windows")), picked(&files, "", Some("WindowsS"))],
        [None, None]
    );
    assert_eq!(picked(&files, "", Some("windowsserver")).unwrap(), "WindowsServer");
    files.push(registry_in("Saved/Cooked/WindowsNoEditor/Game"));
    assert_eq!(picked(&files, "", Some("Windows")).unwrap(), "WindowsNoEditor");
    files.push(file(&format!("Saved/Cooked/Linux/Game/{DEVELOPMENT}"), ""));
    assert_eq!(picked(&files, "", None).unwrap(), "Linux");
}

#[test]
fn with_no_recorded_chunks_the_containers_names_or_the_prediction_give_them() {
    let twice = in_memory(vec![
        game_pak("Paks/pakchunk1-Windows.pak"),
        game_pak("Paks/pakchunk22_s1-Windows.pak"),
    ]);
    let build = open(&twice, "Windows");
    assert_eq!(cell(&build, "A", Column::CHUNKS), "1+22");
    assert_eq!(Findings::so_far(&build).found[0].finder.key, "duplicated");

    let label = fixture::label_asset("/Game/Label", &[("ChunkId", 3)], false, &["/Game/A"]);
    let chunking = file(
        "Config/DefaultGame.ini",
        "[/Script/UnrealEd.ProjectPackagingSettings]\nbGenerateChunks=True",
    );
    let project = in_memory([uncooked_project(), vec![label, chunking]].concat());
    assert_eq!(cell(&open(&project, "Editor"), "A", Column::CHUNKS), "3");
}
