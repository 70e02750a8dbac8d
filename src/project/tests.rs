//! Tests of finding builds and their settings on disk.

use crate::audit::Column;
use crate::fixture::projects::*;
use crate::fixture::{self, cell, keyed, on_disk};
use crate::format::registry::Version;
use crate::{Cause, Error, OpenOptions, Progress, Project};

#[test]
fn every_build_is_listed_once_with_the_most_useful_first() {
    let folder = studio();
    for start in ["", "Game.uproject", "Config/.."] {
        let project = discover(folder.path().join(start));
        assert_eq!(
            ids(&project),
            "Windows Android_ASTC Windows@1.10 Windows@1.9 Android_ETC2 Windows+Maps"
        );
        assert_eq!(project.name(), "Game");
        assert!(project.builds()[0].is_development);
    }
}

#[test]
fn a_folder_or_file_inside_a_project_gives_its_own_builds_and_the_projects_settings() {
    let folder = studio();
    for (start, expected) in [
        ("Saved/Cooked/Windows", "Windows"),
        ("Saved/Cooked/Windows/Game/Metadata", "Windows"),
        ("Releases", "Windows@1.10 Windows@1.9"),
        ("Plugins/Maps", "Windows+Maps"),
        (&format!("Releases/1.9/Windows/{DEVELOPMENT}"), "Windows@1.9"),
    ] {
        let project = discover(folder.path().join(start));
        assert_eq!(ids(&project), expected);
        assert_eq!(
            cell(
                &open(&project, "Windows", &OpenOptions::default()),
                "T_Rifle",
                keyed("total_usage")
            ),
            "5",
            "{start}"
        );
    }
}

#[test]
fn the_first_build_names_a_cook_that_it_stands_in_for() {
    let folder = studio();
    let passed_over = |index: usize| {
        let project = discover(folder.path());
        let build = open(&project, &project.builds()[index].id, &OpenOptions::default());
        let warnings = build.warnings().iter().filter(|one| one.cause() == Cause::PassedOver);
        Vec::from_iter(warnings.map(ToString::to_string))
    };
    assert_eq!(passed_over(0), [""; 0]);
    std::fs::write(folder.path().join("Saved/Cooked/Windows/Game").join(DEVELOPMENT), "").unwrap();
    let [warning] = &passed_over(0)[..] else { panic!("one warning is expected") };
    assert!(warning.starts_with("The build Windows is passed over, since Saved"), "{warning}");
    assert_eq!(passed_over(1), [""; 0], "a later build was asked for by name");
}

#[test]
fn a_runtime_registry_given_by_name_is_shown_alone_and_says_what_it_lacks() {
    let folder = studio();
    let build = open(
        &discover(folder.path().join("Saved/Cooked/Windows/Game/AssetRegistry.bin")),
        "Windows",
        &OpenOptions::default(),
    );
    let warning = &build.warnings()[0];
    assert_eq!(warning.cause(), Cause::Sizes);
    assert!(
        warning.to_string().contains("no sizes and no references")
            && warning.to_string().contains(DEVELOPMENT)
    );
    assert_eq!(
        [Column::DiskBytes, keyed("total_usage")].map(|column| cell(&build, "Arena", column)),
        ["", ""]
    );
}

#[test]
fn a_renamed_registry_is_known_by_its_content() {
    let mut old = fixture::shooter();
    old.version = Version(6);
    for (name, bytes, is_development) in [
        ("a.bin", fixture::shooter().bytes(), true),
        ("b.bin", old.bytes(), true),
        ("Development.bin", runtime_registry(), false),
    ] {
        let folder = on_disk(vec![(name.to_owned(), bytes)]);
        let build = open(&discover(folder.path().join(name)), "Unknown", &OpenOptions::default());
        assert_eq!(build.info().is_development, is_development, "{name}");
    }
}

#[test]
fn settings_that_are_not_text_are_refused_rather_than_taken_as_empty() {
    for (bytes, cause) in [
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "LFS"),
        (fixture::shooter().bytes(), "not a text file"),
    ] {
        let mut files = fixture::shooter().files("Windows");
        files[1].1 = bytes;
        let project = fixture::in_memory(files);
        let message = project
            .open(&project.builds()[0], &OpenOptions::default(), &Progress::default())
            .unwrap_err()
            .to_string();
        assert!(message.contains("DefaultGame.ini") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_platform_is_found_by_id_name_or_unique_start() {
    let folder = studio();
    let project = discover(folder.path());
    for (name, id) in [
        ("windows@1.9", "Windows@1.9"),
        ("WINDOWS", "Windows"),
        ("win", "Windows"),
        ("android_e", "Android_ETC2"),
    ] {
        assert_eq!(project.find_build(name).unwrap().id, id);
    }
    assert!(matches!(project.find_build("Android"), Err(Error::Ambiguous { .. })));
    assert!(project.find_build("PS5").unwrap_err().to_string().contains("Android_ASTC"));
}

#[test]
fn the_platforms_ini_lies_over_the_projects_or_its_replacement() {
    let rule = |id: &str, priority| {
        fixture::Cook::new(&format!(
            "+PrimaryAssetRules=(PrimaryAssetId={id},Rules=(Priority={priority}))"
        ))
        .ini
        .into_bytes()
    };
    let mut files =
        [fixture::shooter().files("WindowsNoEditor"), fixture::shooter().files("Android_ASTC")]
            .concat();
    files.extend([
        ("config/android/androidgame.ini".to_owned(), rule("Weapon:Rifle", 40)),
        ("Other.ini".to_owned(), rule("Map:/Game/Maps/Menu", 9)),
    ]);
    files.iter_mut().for_each(|file| file.0 = file.0.replace("Config/", "config/"));
    let folder = on_disk(files);
    let usage = |platform, ini: Option<&str>| {
        let build = open(
            &discover(folder.path()),
            platform,
            &OpenOptions { ini: ini.map(|ini| folder.path().join(ini)), ..OpenOptions::default() },
        );
        ["T_Rifle", "T_Logo"].map(|asset| cell(&build, asset, keyed("total_usage")))
    };
    assert_eq!(usage("Windows", None), ["5", "1"]);
    assert_eq!(usage("Android", None), ["40", "1"]);
    assert_eq!(usage("Android", Some("Other.ini")), ["40", "9"]);
}

#[test]
fn without_project_settings_the_cooks_own_list_is_used_or_the_guess_is_reported() {
    let registry = fixture::shooter().files("Windows").split_off(2);
    let folder = on_disk(registry.clone());
    let bare = open(&discover(folder.path()), "Windows", &OpenOptions::default());
    assert_eq!(cell(&bare, "T_Rifle", keyed("total_usage")), "1");
    assert!(bare.warnings()[0].to_string().ends_with("Weapon"));

    let list = "Windows.Game:/Script/Engine.AssetManagerSettings:PrimaryAssetTypesToScan:0=(PrimaryAssetType=Weapon,Rules=(Priority=8))";
    let folder = on_disk(
        [
            registry,
            vec![(
                "Saved/Cooked/Windows/Game/Metadata/CookedIniVersion.txt".to_owned(),
                list.into(),
            )],
        ]
        .concat(),
    );
    assert_eq!(
        cell(
            &open(&discover(folder.path()), "Windows", &OpenOptions::default()),
            "T_Rifle",
            keyed("total_usage")
        ),
        "8"
    );
}

#[test]
fn an_uncooked_project_says_where_a_cook_would_be() {
    let folder = on_disk(vec![("Game.uproject".to_owned(), Vec::new())]);
    let error = Project::discover(folder.path(), &Progress::default()).unwrap_err();
    assert!(matches!(error, Error::NoBuild { .. }) && error.to_string().contains("Saved/Cooked"));
}

#[test]
fn a_cancelled_open_stops() {
    let (project, progress) =
        (fixture::in_memory(fixture::shooter().files("Windows")), Progress::default());
    progress.cancel();
    assert!(matches!(
        project.open(&project.builds()[0], &OpenOptions::default(), &progress),
        Err(Error::Cancelled)
    ));
}

#[test]
fn an_open_build_does_not_depend_on_its_file() {
    let folder = on_disk(fixture::shooter().files("Windows"));
    let build = open(&discover(folder.path()), "Windows", &OpenOptions::default());
    std::fs::write(&build.info().path, "").unwrap();
    assert_eq!(cell(&build, "T_Logo", Column::of_tag("Dimensions")), "2048x128");
}

#[cfg(unix)]
#[test]
fn a_linked_cook_folder_is_followed_and_a_loop_is_not() {
    let mut files = fixture::shooter().files("Windows");
    let elsewhere = on_disk(files.split_off(2));
    let folder = on_disk(files);
    std::os::unix::fs::symlink(elsewhere.path().join("Saved"), folder.path().join("Saved"))
        .unwrap();
    std::os::unix::fs::symlink(elsewhere.path(), elsewhere.path().join("Saved/Cooked/Loop"))
        .unwrap();
    assert_eq!(ids(&discover(folder.path())), "Windows");
}
