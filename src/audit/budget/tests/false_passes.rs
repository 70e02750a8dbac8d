//! The ways in which a budget must not pass by mistake.

use crate::audit::*;
use crate::fixture::builds::*;
use crate::fixture::{Cook, Files, HARD, KB, SOFT, WINDOWS_REGISTRY, cell, opened as open};
use crate::format::iostore::write::TocWriter;
use crate::manage::Mode;
use crate::{Build, OpenOptions, Progress, fixture};

const PAKS: &str = "Saved/StagedBuilds/Windows/Game/Content/Paks";

fn verdict(text: &str, build: &Build, baseline: Option<&Build>) -> Verdict {
    Budget::parse(text).unwrap().checked(build, baseline).remove(0)
}

fn status(text: &str, build: &Build) -> Status {
    verdict(text, build, None).status
}

/// A cook of one package of 1,000 bytes, staged in a pak together with shaders. Returns the pak's size too.
fn staged(shader_bytes: usize) -> (Cook, i64) {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Start", "World", 1000).edges("Start", HARD, "/Script/Engine");
    let files = [
        ("Game/Content/Maps/Start.umap", vec![0; 1000]),
        ("Game/Content/ShaderArchive-Game.ushaderbytecode", vec![0; shader_bytes]),
    ];
    cook.other_files.push(fixture::pak(&format!("{PAKS}/pakchunk0-Windows.pak"), &files));
    let size = cook.other_files[0].1.len() as i64;
    (cook, size)
}

#[test]
fn a_shipped_total_and_a_chunk_are_all_that_their_containers_take() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..20 {
        let (mut cook, first) = staged(random.usize(..100_000));
        let second = fixture::pak(
            &format!("{PAKS}/pakchunk7-Windows.pak"),
            &[("Game/Content/Movies/A.mp4", vec![1; random.usize(..9000)])],
        );
        let second_size = second.1.len() as i64;
        cook.other_files.push(second);
        let build = cook.open(Mode::Auto);
        for build in [fixture::through_snapshot(&build), build] {
            for (key, size) in
                [("total", first + second_size), ("chunks.0", first), ("chunks.7", second_size)]
            {
                let at = |limit: i64| {
                    status(&format!("measure = 'shipped'\n{key} = '{limit} B'"), &build)
                };
                assert_eq!([at(size), at(size - 1)], [Status::Passed, Status::Failed], "{key}");
            }
        }
    }
}

#[test]
fn growth_counts_shaders_and_is_unknown_against_a_version_1_snapshot() {
    let (old, new) = (staged(100).0.open(Mode::Auto), staged(9100).0.open(Mode::Auto));
    let budget = "measure = 'shipped'\ntotal = { growth = '1 KB' }";
    let grown = verdict(budget, &new, Some(&fixture::through_snapshot(&old)));
    assert_eq!((grown.status, grown.bytes), (Status::Failed, Some(9000)));

    let frozen = include_bytes!("../../../../tests/fixtures/snapshot-v1-staged.cookscope");
    let released = fixture::open_by_name(
        vec![("A".to_owned(), frozen.to_vec())],
        "A",
        &OpenOptions::default(),
    );
    let grown = verdict(budget, &new, Some(&released));
    assert_eq!((grown.status, grown.bytes), (Status::Unknown, None));
    for snapshot in [fixture::through_snapshot(&released), released] {
        assert_eq!(status("measure = 'shipped'\ntotal = '1 GB'", &snapshot), Status::Unknown);
        assert_eq!(
            status("measure = 'shipped'\nclasses.World = '1 GB'", &snapshot),
            Status::Passed
        );
    }
}

/// A packaged game with one pak of packages, and whatever else is given.
fn packaged(more: Files) -> Build {
    let map = fixture::cooked("/Game/Maps/Start", "World", &[]);
    open(
        [
            vec![fixture::pak(
                "Game/Content/Paks/pakchunk0-Windows.pak",
                &[("Game/Content/Maps/Start.umap", map)],
            )],
            more,
        ]
        .concat(),
    )
}

#[test]
fn a_container_that_is_damaged_locked_cut_or_missing_leaves_a_limit_unknown_unless_it_fails() {
    let second = "Game/Content/Paks/pakchunk1-Windows";
    let store = || TocWriter::new(8, "None").chunk(1, 9, "", &[0; 500]).finish(second, "../../../");
    let with_store = |change: fn(&mut Files)| {
        let mut files =
            [store(), vec![fixture::pak::<&[u8]>(&format!("{second}.pak"), &[])]].concat();
        change(&mut files);
        files
    };
    let listed = fixture::runtime_registry(&[
        ("/Game/Maps/Start", "World"),
        ("/Game/InAnotherChunk", "Texture2D"),
    ]);
    let faults = [
        vec![(format!("{second}.pak"), vec![7; 900])],
        vec![fixture::sealed_pak(
            &format!("{second}.pak"),
            &[("Game/Content/B.uasset", vec![0; 9])],
        )],
        with_store(|files| files.retain(|(path, _)| !path.ends_with(".ucas"))),
        with_store(|files| {
            files
                .iter_mut()
                .filter(|(path, _)| path.ends_with(".ucas"))
                .for_each(|file| file.1.truncate(99))
        }),
        vec![fixture::pak(&format!("{second}.pak"), &[("Game/AssetRegistry.bin", listed)])],
    ];
    let limits = [
        "total = '1 GB'",
        "measure = 'shipped'\ntotal = '1 GB'",
        "forbidden = ['/Game/Secret']",
        "required = ['Start']",
    ];
    assert_eq!(limits.map(|limit| status(limit, &packaged(Vec::new()))), [Status::Passed; 4]);
    for (at, files) in faults.into_iter().enumerate() {
        let build = packaged(files);
        for build in [fixture::through_snapshot(&build), build] {
            assert_eq!(
                limits.map(|limit| status(limit, &build)),
                [Status::Unknown; 4],
                "fault {at}"
            );
            assert_eq!(status("required = ['/Game/Maybe']", &build), Status::Unknown, "fault {at}");
            assert_eq!(status("total = '9 B'", &build), Status::Failed, "fault {at}");
        }
    }
}

#[test]
fn a_cooks_own_record_needs_no_container() {
    let (mut cook, _) = staged(0);
    let build = cook.file(&format!("{PAKS}/pakchunk1-Windows.pak"), [7; 900]).open(Mode::Auto);
    assert_eq!(status("total = '1 GB'", &build), Status::Passed);
    assert_eq!(status("measure = 'shipped'\ntotal = '1 GB'", &build), Status::Unknown);
}

#[test]
fn an_empty_or_unfinished_cook_passes_nothing() {
    let empty = Cook::new("").add("/Game/Maps/Start", "World", -1).open(Mode::Auto);
    let in_progress = fixture::shooter()
        .file(
            "Saved/Cooked/Windows/Game/Metadata/CookedSettings.txt",
            "[CookSettings]\nCookInProgress=true",
        )
        .open(Mode::Auto);
    let without_registry = open(vec![(
        "Saved/Cooked/Windows/Game/Content/A.uasset".to_owned(),
        fixture::cooked("/Game/A", "Material", &[]),
    )]);
    for build in [empty, in_progress, without_registry] {
        for limit in ["total = '1 GB'", "forbidden = ['/Game/Developers']"] {
            assert_eq!(status(limit, &build), Status::Unknown, "{limit}");
        }
    }
}

#[test]
fn a_map_that_is_not_registered_is_held_to_all_that_it_would_manage() {
    let mut cook = fixture::shooter();
    cook.add("/Game/Levels/Open", "World", 7 * KB).add(
        "/Game/Levels/T_Sky",
        "Texture2D",
        2000 * KB,
    );
    cook.edges("Open", HARD, "T_Sky T_Rifle M_Stone").edges("Open", SOFT, "Menu");
    let worst = verdict("primary_assets.Map = '1 MB'", &cook.open(Mode::Auto), None);
    // The rifle's priority takes its texture, and another map counts without its content.
    let expected = (7 + 2000 + 10 + 400 + 30 + 20) * KB;
    assert_eq!(
        (&*worst.rule, worst.status, worst.bytes),
        ("Map:/Game/Levels/Open", Status::Failed, Some(expected))
    );
    let all_maps = cook.open_with(&OpenOptions { all_maps: true, ..OpenOptions::default() });
    assert_eq!(cell(&all_maps, "Open", Column::DiskBytes), expected.to_string());
}

#[test]
fn a_primary_asset_whose_references_are_not_all_known_cannot_pass() {
    let mut cook = fixture::shooter();
    cook.add("/Game/Levels/Open", "World", KB).add(
        "/Game/Levels/Open/_Generated_/Cell",
        "World",
        KB,
    );
    let by_name =
        fixture::open_by_name(cook.files("Windows"), WINDOWS_REGISTRY, &OpenOptions::default());
    for build in [cook.open(Mode::Auto), by_name] {
        assert_eq!(status("primary_assets.'Map:Open' = '1 GB'", &build), Status::Unknown);
        assert_eq!(status("primary_assets.'Map:Menu' = '1 GB'", &build), Status::Passed);
    }
    assert_eq!(status("primary_assets.Map = '1 GB'", &packaged(Vec::new())), Status::Unknown);
}

#[test]
fn growth_is_unknown_against_the_build_itself_another_platform_or_its_base_game() {
    let budget = Budget::parse("total = { growth = '1 MB' }").unwrap();
    let mut cook = fixture::shooter();
    for folder in [
        "Releases/1.0/WindowsNoEditor",
        "Saved/Cooked/Android/Game",
        "Saved/Cooked/Windows/Game/Plugins/Maps",
    ] {
        cook.file(&format!("{folder}/Metadata/DevelopmentAssetRegistry.bin"), cook.bytes());
    }
    let project = fixture::in_memory(cook.files("Windows"));
    let open = |id| fixture::open(&project, id, &OpenOptions::default());
    let against = |new, old| budget.checked(&open(new), Some(&open(old)))[0].status;
    assert_eq!(against("Windows", "WindowsNoEditor@1.0"), Status::Passed);
    for (new, old) in [("Windows", "Windows"), ("Windows", "Android"), ("Windows+Maps", "Windows")]
    {
        assert_eq!(against(new, old), Status::Unknown, "{new} against {old}");
    }
    assert_eq!(
        budget
            .check(&open("Windows"), Some(&open("Android")), Platforms::Any, &Progress::default())
            .unwrap()[0]
            .status,
        Status::Passed
    );
}

#[test]
fn a_forbidden_entry_takes_any_name_that_the_commands_do() {
    let build = shooter();
    let of = |entry: &str| verdict(&format!("forbidden = [{entry:?}]"), &build, None);
    for entry in [
        "Map:Docks",
        "map:/game/maps/docks",
        "Map:Do*",
        "Weapon:Rifle",
        "PackageChunk:Chunk_2",
        "Rifle_C",
        " T_Water ",
        "/Game/Art/",
        "/Game/Art/T_Water.uasset",
        "/Game/Art/T_*.uasset",
        "*/Weapons",
        "/Game/*/T_Rifle",
        "Texture2D'/Game/Art/T_Water.T_Water' ",
    ] {
        assert_eq!(of(entry).status, Status::Failed, "{entry}");
    }
    assert_eq!((of("T_Editor").status, of("T_Editor").note), (Status::Passed, None));
    for entry in ["/Game/Developers", "Map:Nowhere", "/Game/Ar", "*Placeholder*"] {
        assert_eq!(of(entry).status, Status::Passed);
        let hint = if entry == "/Game/Ar" { ". Did you mean /Game/Art?" } else { "" };
        assert_eq!(of(entry).note.unwrap(), format!("it names nothing in this build{hint}"));
    }
}

#[test]
fn a_forbidden_entry_that_could_never_match_is_refused_with_its_line() {
    for entry in [
        "",
        "Game/Maps",
        "Game/Dev*",
        "Content/Developers",
        "/Content/Developers",
        r"\Game\Maps",
        "D:/Game/Content/A",
        "/Game//Maps",
        "/Game/A, /Game/B",
        "Map:",
        "Map:Game/Maps/A",
        "/Game/*.psd",
        "/Script/Engine",
        "“/Game/A”",
    ] {
        let error = Budget::parse(&format!("total = '1 MB'\nforbidden = ['{entry}']"))
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("line 2") && error.contains("could never match"),
            "{entry}: {error}"
        );
    }
}

#[test]
fn a_decimal_comma_is_refused_and_grouped_thousands_are_not() {
    for size in ["0,750 GB", "1,5 GB", "1,500 GB", "0,750 MB"] {
        let error = Budget::parse(&format!("total = '{size}'")).unwrap_err().to_string();
        assert!(error.contains(size) && error.contains("with a point"), "{error}");
    }
    assert_eq!(verdict("total = '2,152 KB'", &shooter(), None).limit_bytes, Some(2152 * KB as u64));
}

#[test]
fn a_check_takes_no_older_build_in_place_of_a_cook_that_died() {
    let (cook, _) = staged(10);
    let with = |left_behind: &str, content: &str| {
        let mut files = cook.files("Windows");
        files.retain(|(path, _)| !path.contains("/Cooked/"));
        files.push((format!("Saved/Cooked/Windows/Game/{left_behind}"), content.into()));
        fixture::in_memory(files)
    };
    for project in [
        with("Metadata/CookedSettings.txt", "[CookSettings]\nCookInProgress=True"),
        with("Note.txt", ""),
    ] {
        for name in [None, Some("Windows"), Some("Win")] {
            let refusal = project.find_build_to_check(name).unwrap_err().to_string();
            assert!(refusal.contains("The cook for Windows"), "{refusal}");
        }
        assert!(project.find_build_to_check(Some("Windows@staged")).is_ok());
    }
    let unreadable = with("Metadata/DevelopmentAssetRegistry.bin", "half");
    assert_eq!(unreadable.find_build_to_check(Some("Win")).unwrap().id, "Windows");
}

#[test]
fn another_games_snapshot_is_no_baseline() {
    let game = |name: &str, folder: &str| {
        let mut cook = Cook::new("");
        (0..30).for_each(|number| _ = cook.add(&format!("/Game/{folder}/P{number}"), "Font", 10));
        let mut files = cook.files("Windows");
        files[0].0 = format!("{name}.uproject");
        open(files)
    };
    let old = fixture::through_snapshot(&game("Game", "A"));
    let growth = |new: Build| verdict("total = { growth = '1 MB' }", &new, Some(&old)).status;
    assert_eq!([game("Game", "A"), game("Renamed", "A")].map(growth), [Status::Passed; 2]);
    assert_eq!([game("Other", "B"), game("Game", "B")].map(growth), [Status::Unknown; 2]);
}

#[test]
fn forbidden_takes_the_content_browsers_paths_and_a_plugins_name() {
    let mut cook = Cook::new("");
    cook.add("/Game/Developers/T_Debug", "Texture2D", 1).add("/Paper2D/M_Sprite", "Material", 1);
    let build = cook.open(Mode::Auto);
    let forbidden = |entry: &str| verdict(&format!("forbidden = ['{entry}']"), &build, None);
    for entry in [
        "/All/Game/Developers",
        "/All/EngineData/Plugins/Paper2D",
        "/All/Plugins/Paper2D/*",
        "paper2d",
    ] {
        assert_eq!(forbidden(entry).status, Status::Failed, "{entry}");
    }
    for (entry, meant) in [
        ("/Game/Developer/*", "/Game/Developers?"),
        ("T_Debgu", "T_Debug?"),
        ("/Game/Music", "this build"),
    ] {
        let note = forbidden(entry).note.unwrap();
        assert!(note.ends_with(meant), "{note}");
    }
}

#[test]
fn a_game_without_its_first_chunk_is_not_whole_even_if_no_manifest_says_so() {
    let mut files = fixture::game::game(0, 0, fixture::game::Layout::StagedPaks);
    files.retain(|(path, _)| !path.contains("Manifest_"));
    assert_eq!(status("total = '1 GB'", &open(files.clone())), Status::Passed);
    files.retain(|(path, _)| !path.contains("pakchunk0"));
    assert_eq!(status("total = '1 GB'", &open(files)), Status::Unknown);
}
