//! Root paths, plugins, loose files, the sandbox, and the registry of a running game.

use super::*;
use crate::fixture::{cooked, runtime_registry};
use crate::registry::LiveRegistry;

const CONTENT: &str = r#"{"CanContainContent": true}"#;

fn loaded(game: &Game) -> String {
    let mut names: Vec<_> = game
        .engine
        .plugins()
        .iter()
        .filter(|plugin| plugin.loaded)
        .map(|plugin| plugin.name.as_str())
        .collect();
    names.sort_unstable();
    names.join(" ")
}

fn manifest(plugins: &[&str]) -> String {
    let entries: Vec<_> = plugins
        .iter()
        .map(|file| format!(r#"{{"File": "../../../{file}", "Descriptor": {CONTENT}}}"#))
        .collect();
    format!(r#"{{"Contents": [{}]}}"#, entries.join(","))
}

#[test]
fn the_default_roots_map_both_ways() {
    let game = start(vec![text("Game/Plugins/Folder/Named.uplugin", CONTENT)]);
    let roots = game.engine.roots();
    for (package, file, is_read_only) in [
        ("/Game/Maps/A", "Game/Content/Maps/A", false),
        ("/Engine/B", "Engine/Content/B", false),
        ("/Named/C", "Game/Plugins/Folder/Content/C", false),
        ("/Temp/D", "Game/Saved/D", true),
        ("/Config/E", "Game/Config/E", true),
    ] {
        assert_eq!(roots.file_path(package).unwrap(), format!("../../../{file}"));
        assert_eq!(roots.package_name(&format!("../../../{file}.m.ubulk")).unwrap(), package);
        assert_eq!(roots.is_read_only(package), is_read_only);
    }
    assert!(roots.file_path("/Script/Engine").is_none() && roots.is_read_only("/Script/Engine"));
    assert_eq!(
        (roots.file_path("/Gamer/A"), roots.package_name("Game/ContentOld/A.uasset")),
        (None, None)
    );
}

#[test]
fn a_mounted_pak_has_no_package_names_until_its_root_is_registered_and_later_roots_go_first() {
    let mut game = start(vec![
        pak("Late.pak", &[("Game/Plugins/Late/Content/A.umap", "a")]),
        text("Game/Content/Keep.txt", ""),
    ]);
    game.mount("Late.pak", None);
    assert!(
        game.read("Game/Plugins/Late/Content/A.umap").is_some()
            && game.engine.find_package("/Late/A").is_none()
    );
    game.engine.register_root("/Late/", "../../../Game/Plugins/Late/Content/");
    assert_eq!(game.engine.open("World'/Late/A.A'").unwrap().read().unwrap(), b"a");

    game.engine.register_root("Skins", "Game/Content/Skins");
    assert_eq!(
        game.engine.roots().package_name("Game/Content/Skins/B.uasset").unwrap(),
        "/Skins/B"
    );
    assert!(game.engine.unregister_root("/skins/") && !game.engine.unregister_root("/skins/"));
    assert_eq!(
        game.engine.roots().package_name("Game/Content/Skins/B.uasset").unwrap(),
        "/Game/Skins/B"
    );
}

#[test]
fn without_a_manifest_descriptors_are_searched_for_but_not_below_another() {
    let packed = pak(
        "Game/Content/Paks/A.pak",
        &[
            ("Game/Plugins/Deep/Down/Packed.uplugin", CONTENT),
            ("Game/Plugins/Deep/Down/In/Inner.uplugin", CONTENT),
        ],
    );
    let loose = [
        "Game/Plugins/L/Loose.uplugin",
        "Game/Plugins/L/In/Hidden.uplugin",
        "Game/Mods/M/Mod.uplugin",
        "Game/More/X/Extra.uplugin",
        "Game/Stray/Stray.uplugin",
    ];
    let project = text(
        "Game/Game.uproject",
        "\u{FEFF}{\"AdditionalPluginDirectories\": [\"More\",], // by hand\r\n}",
    );
    let game = start(
        [
            vec![packed, project, text("Game/Plugins/Bad/Bad.uplugin", "{")],
            loose.map(|file| text(file, CONTENT)).into(),
        ]
        .concat(),
    );
    assert_eq!(loaded(&game), "Extra Loose Mod Packed");
    assert!(game.warns("Bad.uplugin: not a valid descriptor"));
}

#[test]
fn a_manifest_is_the_whole_list_so_dlc_needs_its_own_or_the_mods_folder() {
    let base = pak(
        "Game/Content/Paks/A.pak",
        &[("Game/Plugins/Game.upluginmanifest", manifest(&["Game/Plugins/Base/Base.uplugin"]))],
    );
    let dlc = |folder: &str| {
        vec![
            base.clone(),
            text(&format!("{folder}/Dlc.uplugin"), CONTENT),
            signed(&format!("{folder}/Content/Paks/Windows/Dlc.pak")),
            signed(&format!("{folder}/Content/Paks/Linux/No.pak")),
        ]
    };
    let unseen = start(dlc("Game/Plugins/Dlc"));
    assert!(
        loaded(&unseen) == "Base" && unseen.names() == "A.pak" && unseen.warns("-DLCPakPluginFile")
    );

    let game_pak = pak(
        "Game/Content/Paks/B.pak",
        &[("Game/Plugins/Dlc.upluginmanifest", manifest(&["Game/Plugins/Dlc/Dlc.uplugin"]))],
    );
    for game in
        [start([dlc("Game/Plugins/Dlc"), vec![game_pak]].concat()), start(dlc("Game/Mods/Dlc"))]
    {
        assert_eq!(
            (loaded(&game), game.who(), game.engine.warnings().len()),
            ("Base Dlc".to_owned(), "Dlc.pak".to_owned(), 0)
        );
    }
}

#[test]
fn the_project_then_the_default_then_the_place_decide_whether_a_plugin_is_enabled() {
    let with = |fields: &str| format!(r#"{{"CanContainContent": true, {fields}}}"#);
    let mut game = start(vec![
        text(
            "Game/Game.uproject",
            r#"{"Plugins": [{"Name": "Asked", "Enabled": true}, {"Name": "Off", "Enabled": false}]}"#,
        ),
        text(
            "Engine/Plugins/A/Asked.uplugin",
            &with(r#""Plugins": [{"Name": "Needed", "Enabled": true}]"#),
        ),
        text("Engine/Plugins/B/Needed.uplugin", CONTENT),
        text("Engine/Plugins/C/Idle.uplugin", CONTENT),
        text("Engine/Plugins/D/Usual.uplugin", &with(r#""EnabledByDefault": true"#)),
        text("Engine/Plugins/E/Twice.uplugin", &with(r#""EnabledByDefault": true"#)),
        text("Game/Plugins/E/Twice.uplugin", CONTENT),
        text("Game/Plugins/F/Off.uplugin", CONTENT),
        text("Game/Plugins/G/Shy.uplugin", &with(r#""EnabledByDefault": false"#)),
        text("Game/Plugins/H/Feature.uplugin", &with(r#""ExplicitlyLoaded": true"#)),
        text("Game/Plugins/I/Code.uplugin", "{}"),
    ]);
    assert_eq!(loaded(&game), "Asked Code Needed Twice Usual");
    let folder = |game: &Game, root: &str| game.engine.roots().file_path(&format!("/{root}/"));
    assert_eq!(
        [folder(&game, "Twice"), folder(&game, "Code"), folder(&game, "Feature")],
        [Some("../../../Game/Plugins/E/Content/".to_owned()), None, None]
    );
    game.engine.load_plugin("feature", &Progress::default()).unwrap();
    assert!(folder(&game, "Feature").is_some());
}

#[test]
fn with_containers_loose_package_files_are_refused_unless_that_is_overridden() {
    let forbidden = ["uasset", "umap", "ubulk", "uexp", "uptnl", "ushaderbytecode"];
    let loose = forbidden
        .iter()
        .chain(&["ini", "txt"])
        .map(|ending| text(&format!("Game/Content/A.{ending}"), "loose"));
    let files: Files = loose
        .chain([
            signed("Game/Content/Paks/A.pak"),
            text("Game/Who.txt", "loose"),
            text("Game/GameUserSettings.ini", ""),
        ])
        .collect();
    let readable =
        |game: &Game, ending: &str| game.read(&format!("Game/Content/A.{ending}")).is_some();

    let game = start(files.clone());
    assert!(
        forbidden.iter().all(|ending| !readable(&game, ending))
            && readable(&game, "ini")
            && readable(&game, "txt")
    );
    assert!(
        game.engine
            .open("Game/Content/A.umap")
            .unwrap_err()
            .to_string()
            .contains("reads no loose .umap")
    );
    assert!(game.who() == "A.pak" && game.engine.find("Game/../Game/Who.txt").is_none());

    let game = start_with(
        files.clone(),
        &MountOptions { allow_loose_assets: true, ..MountOptions::default() },
    );
    assert!(forbidden.iter().all(|ending| readable(&game, ending)) && game.who() == "A.pak");
    let game = start_with(
        files,
        &MountOptions { loose_first: true, refuse_loose_ini: true, ..MountOptions::default() },
    );
    assert!(
        game.who() == "loose"
            && !readable(&game, "ini")
            && game.read("Game/GameUserSettings.ini").is_some()
    );
}

#[test]
fn the_sandbox_serves_cooked_files_and_falls_back_for_all_but_packages() {
    let files = |cooked: &str| {
        let inside = ["Game/Content/A.uasset", "Engine/Content/B.uasset"]
            .map(|file| text(&format!("{cooked}/{file}"), "cooked"));
        [
            inside.to_vec(),
            ["A.uasset", "C.uasset", "C.umap", "C.ubulk"]
                .map(|file| text(&format!("Game/Content/{file}"), "source"))
                .into(),
        ]
        .concat()
    };
    let elsewhere = fixture::on_disk(files("Cook"));
    let named =
        MountOptions { sandbox: Some(elsewhere.path().join("Cook")), ..MountOptions::default() };
    for mut game in [start(files("Game/Saved/Cooked/Windows")), start_with(files("Unused"), &named)]
    {
        let read = [
            "Game/Content/A.uasset",
            "Engine/Content/B.uasset",
            "Game/Content/C.uasset",
            "Game/Content/C.umap",
            "Game/Content/C.ubulk",
        ]
        .map(|file| game.read(file).unwrap_or_default());
        assert_eq!(read, ["cooked", "cooked", "", "", "source"]);
        game.engine.list_loose_files(&Progress::default()).unwrap();
        assert_eq!(game.engine.listing().files().len(), 2);
    }
    assert_eq!(
        start(
            [files("Game/Saved/Cooked/Windows"), vec![signed("Game/Content/Paks/A.pak")]].concat()
        )
        .engine
        .sandbox(),
        None
    );
}

fn classes(registry: &LiveRegistry) -> String {
    let registry = registry.current();
    let mut rows: Vec<_> = registry
        .packages()
        .map(|package| {
            format!("{}:{}", registry.name(package), registry.main_asset(package).unwrap().class())
        })
        .collect();
    rows.sort();
    rows.join(" ")
}

#[test]
fn a_patch_replaces_the_registry_and_those_of_startup_plugins_are_appended() {
    let mut game = start(vec![
        pak(
            "Game/Content/Paks/A.pak",
            &[(
                "Game/AssetRegistry.bin",
                runtime_registry(&[("/Game/Cut", "Font"), ("/Game/A", "Font")]),
            )],
        ),
        pak(
            "Game/Content/Paks/A_P.pak",
            &[(
                "Game/AssetRegistry.bin",
                runtime_registry(&[("/Game/A", "Font"), ("/Game/B", "Font")]),
            )],
        ),
        text("Game/Plugins/Dlc/Dlc.uplugin", CONTENT),
        pak(
            "Game/Plugins/Dlc/Content/Paks/Windows/Dlc.pak",
            &[(
                "Game/Plugins/Dlc/AssetRegistry.bin",
                runtime_registry(&[("/Dlc/C", "Font"), ("/Game/B", "Material")]),
            )],
        ),
    ]);
    assert_eq!(
        classes(&LiveRegistry::start(&mut game.engine).unwrap()),
        "/Dlc/C:Font /Game/A:Font /Game/B:Material"
    );
}

#[test]
fn a_later_mount_reaches_the_registry_by_a_background_scan_at_once_or_by_appending() {
    let late = [
        ("Game/Plugins/Late/Content/A.uasset", cooked("/Late/A", "Material", &[])),
        ("Game/Content/New/B.uasset", cooked("/Game/New/B", "Font", &[])),
        ("Game/Plugins/Late/AssetRegistry.bin", runtime_registry(&[("/Late/A", "World")])),
    ];
    let mut game = start(vec![
        pak(
            "Game/Content/Paks/A.pak",
            &[("Game/AssetRegistry.bin", runtime_registry(&[("/Game/A", "Font")]))],
        ),
        pak("Late.pak", &late),
    ]);
    let registry = LiveRegistry::start(&mut game.engine).unwrap();
    game.mount("Late.pak", None);
    assert!(registry.wait_for_scans().is_empty() && classes(&registry) == "/Game/A:Font");

    game.engine.register_root("/Late/", "Game/Plugins/Late/Content");
    assert!(registry.wait_for_scans().is_empty() && !registry.is_scanning());
    assert_eq!(classes(&registry), "/Game/A:Font /Late/A:Material");
    registry.scan_now(&game.engine, "/Game/New", &Progress::default()).unwrap();
    registry.append(&game.engine, "Game/Plugins/Late/AssetRegistry.bin").unwrap();
    game.engine.unmount("Late.pak").unwrap();
    assert_eq!(classes(&registry), "/Game/A:Font /Game/New/B:Font /Late/A:World");
}
