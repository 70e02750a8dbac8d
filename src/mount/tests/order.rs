//! Startup folders, orders, ties, delete records, manual mounts and the console.

use std::sync::mpsc;

use super::*;
use crate::format::iostore::write::TocWriter;
use crate::format::pak::Version;
use crate::format::pak::write::PakWriter;

fn article() -> MountOptions {
    MountOptions { policy: MountPolicy::Article, ..MountOptions::default() }
}

fn store(stem: &str, version: u8) -> Files {
    let mut files = TocWriter::new(version, "None")
        .package("/Game/A", stem.as_bytes(), &[])
        .finish(&format!("Game/Content/Paks/{stem}"), "../../../Game/Content/");
    files.push(signed(&format!("Game/Content/Paks/{stem}.pak")));
    files
}

fn global() -> Files {
    TocWriter::new(8, "None").finish("Game/Content/Paks/global", "")
}

#[test]
fn each_row_of_the_order_table_holds() {
    for (file, order) in [
        ("Game/Content/Paks/pakchunk0-Windows.pak", 3),
        ("Game/Content/Paks/Game-Windows.pak", 4),
        ("Game/Content/Paks/~mods/Game-Windows.pak", 3),
        ("Game/Content/Paks/Mod_P.pak", 103),
        ("Game/Content/Paks/Mod_0_P.pak", 103),
        ("Game/Content/Paks/07_Mod_P.pak", 103),
        ("Game/Content/Paks/Mod_v2_P.pak", 103),
        ("Game/Content/Paks/Mod_p.pak", 103),
        ("Game/Content/Paks/Game-Windows_0_P.pak", 104),
        ("Game/Saved/Paks/Fix_1_P.pak", 201),
        ("Game/Content/Paks/Mod_2_P.pak", 303),
        ("Game/Content/Paks/Mod_10_P.pak", 1103),
        ("Game/Plugins/Dlc/Content/Paks/Windows/Dlc_0_P.pak", 100),
        ("Engine/Content/Paks/Engine.pak", 2),
        ("Game/Saved/Paks/Saved.pak", 1),
        ("Game/Saved/Content/Paks/Saved.pak", 1),
    ] {
        let game = start(vec![
            signed(file),
            text("Game/Plugins/Dlc/Dlc.uplugin", r#"{"CanContainContent": true}"#),
        ]);
        assert_eq!(
            game.engine.mounts().iter().map(Mount::order).collect::<Vec<_>>(),
            [order],
            "{file}"
        );
    }
}

#[test]
fn only_the_startup_folders_are_mounted_and_the_highest_order_wins() {
    let files = [
        "Game/Saved/Paks/S.pak",
        "Engine/Content/Paks/E.pak",
        "Game/Content/Paks/Sub/C.pak",
        "Game/Content/Other/X.pak",
        "Game/Y.pak",
    ];
    let game = start(files.map(signed).into());
    assert_eq!((game.names(), game.who()), ("C.pak E.pak S.pak".to_owned(), "C.pak".to_owned()));
}

#[test]
fn the_two_policies_differ_on_numbered_patches_and_manual_priorities() {
    let patches =
        || ["Game/Content/Paks/Mod_2_P.pak", "Game/Content/Paks/Mod_10_P.pak"].map(signed).to_vec();
    assert_eq!(start(patches()).who(), "Mod_10_P.pak");
    assert_eq!(
        start_with(patches(), &article())
            .engine
            .mounts()
            .iter()
            .map(Mount::order)
            .collect::<Vec<_>>(),
        [1003, 1003]
    );

    let files = || {
        [
            "Game/Content/Paks/Game-Windows_0_P.pak",
            "Game/Saved/Paks/Fix_1_P.pak",
            "Downloads/New.pak",
        ]
        .map(signed)
        .to_vec()
    };
    for (options, at_startup, afterwards) in [
        (MountOptions::default(), "Fix_1_P.pak", "New.pak"),
        (article(), "Game-Windows_0_P.pak", "Game-Windows_0_P.pak"),
    ] {
        let mut game = start_with(files(), &options);
        assert_eq!(game.who(), at_startup);
        game.mount("Downloads/New.pak", Some(500));
        assert_eq!(game.who(), afterwards);
    }
}

#[test]
fn a_manual_priority_replaces_the_folders_in_the_engine_and_is_added_in_the_article() {
    for (file, priority, orders) in [
        ("Game/Content/A.pak", None, [3, 3]),
        ("Game/Content/A.pak", Some(10), [10, 13]),
        ("Game/Content/A_P.pak", Some(10), [110, 13]),
        ("Elsewhere/A.pak", None, [0, 0]),
    ] {
        let order = |options: MountOptions| {
            let mut game = start_with(vec![signed(file)], &options);
            game.mount(file, priority);
            game.engine.mounts()[0].order()
        };
        assert_eq!([MountOptions::default(), article()].map(order), orders, "{file}");
    }
}

#[test]
fn at_equal_order_the_first_pak_wins_but_the_last_iostore_container() {
    let files = || [global(), store("A_P", 8), store("B_P", 8)].concat();
    let game = start(files());
    assert_eq!(
        (game.who(), game.read("Game/Content/A.uasset").unwrap()),
        ("B_P.pak".to_owned(), "A_P".to_owned())
    );
    assert_eq!(
        (game.engine.mounts().last().map(Mount::order), game.engine.warnings().len()),
        (Some(0), 0)
    );
    assert_eq!(start_with(files(), &article()).who(), "A_P.pak");
}

#[test]
fn a_chunk_is_replaced_by_its_id_even_from_a_container_without_names() {
    let mut nameless = TocWriter::new(8, "None");
    nameless.package("/Game/A", b"patched", &[]).chunks[0].1.clear();
    let game = start(
        [global(), store("Base", 8), nameless.finish("Game/Content/Paks/Base_P", "")].concat(),
    );
    assert_eq!(game.read("Game/Content/A.uasset").unwrap(), "patched");
}

#[test]
fn where_the_engine_would_not_load_a_container_a_warning_says_so() {
    let game = start(
        [
            global(),
            store("Base", 8),
            vec![pak("Game/Content/Paks/Mod_P.pak", &[("Game/Content/A.uasset", "mod")])],
        ]
        .concat(),
    );
    assert!(
        game.read("Game/Content/A.uasset").unwrap() == "Base"
            && game.warns("Mod_P.pak: there is no .utoc")
    );
    assert!(start(store("Base", 8)).warns("no global.utoc"));
}

#[test]
fn the_files_of_one_package_can_come_from_different_containers() {
    let base = pak(
        "Game/Content/Paks/Base.pak",
        &[("Game/Content/A.uasset", "old"), ("Game/Content/A.uexp", "old")],
    );
    let game = start(vec![
        base,
        pak(
            "Game/Content/Paks/Base_P.pak",
            &[("GAME/content/a.UEXP", "new"), ("Game/Content/Sub/B.uasset", "")],
        ),
        text("Game/Content/Loose.txt", ""),
    ]);
    assert_eq!(
        ["uasset", "uexp"].map(|ending| game.read(&format!("Game/Content/A.{ending}")).unwrap()),
        ["old", "new"]
    );
    assert_eq!(
        game.engine.list("../../../Game/Content"),
        ["A.uasset", "a.UEXP", "Loose.txt", "Paks/", "Sub/"]
    );
    let listing = game.engine.listing();
    let overridden: Vec<_> =
        listing.files().flat_map(ListedFile::overridden).map(|file| file.describe()).collect();
    assert!(
        overridden.len() == 1
            && overridden[0].starts_with("Game/Content/A.uexp in")
            && overridden[0].ends_with("Base.pak")
    );
}

#[test]
fn a_delete_record_hides_only_lower_orders_and_in_newer_paks_only_its_own_chunk() {
    let deleting = |name: &str, version| {
        (
            format!("Game/Content/Paks/{name}"),
            PakWriter::new(Version::new(version), "None")
                .delete("Game/Who.txt")
                .finish("../../../"),
        )
    };
    for (version, deleter, holder, is_left) in [
        (6, "pakchunk1_P.pak", "pakchunk2.pak", false),
        (11, "pakchunk1_P.pak", "pakchunk2.pak", false),
        (11, "pakchunk2_P.pak", "pakchunk1_P.pak", true),
        (12, "pakchunk1_P.pak", "pakchunk2.pak", true),
        (12, "pakchunk12optional_P.pak", "pakchunk12_s1.pak", false),
        (15, "Fix_P.pak", "Base.pak", false),
    ] {
        let game =
            start(vec![deleting(deleter, version), signed(&format!("Game/Content/Paks/{holder}"))]);
        assert_eq!(game.read("Game/Who.txt").is_some(), is_left, "{version} {deleter} {holder}");
    }
    let mut stated = PakWriter::new(Version::new(14), "None");
    stated.chunk_number = 7;
    assert_eq!(
        start(vec![("Game/Content/Paks/pakchunk1.pak".to_owned(), stated.finish("/"))])
            .engine
            .mounts()[0]
            .chunk(),
        Some(7)
    );
}

#[test]
fn a_mount_can_replace_its_mount_point_and_is_announced_like_its_unmount() {
    let mut game = start(
        [global(), store("Base", 8), vec![pak("Downloads/New.pak", &[("B.txt", "b")])]].concat(),
    );
    let (sender, events) = mpsc::channel();
    game.engine.on_event(move |_, event| sender.send(event.clone()).unwrap());
    let new = game.root.path().join("Downloads").join("New.pak");
    game.engine.mount(&new, None, Some("../../../Game/Extra")).unwrap();
    assert_eq!((game.read("Game/Extra/B.txt"), game.read("B.txt")), (Some("b".to_owned()), None));
    assert!(
        game.engine.mount(&new, None, None).unwrap_err().to_string().contains("mounted already")
    );

    game.engine.unmount("../../../Game/Content/Paks/Base.pak").unwrap();
    assert_eq!(
        (game.names(), game.read("Game/Content/A.uasset")),
        ("global.utoc New.pak".to_owned(), None)
    );
    let base = |ending: &str| {
        MountEvent::Unmounted(
            game.root
                .path()
                .join("Game")
                .join("Content")
                .join("Paks")
                .join(ending)
                .display()
                .to_string(),
        )
    };
    assert_eq!(
        events.try_iter().collect::<Vec<_>>(),
        [MountEvent::Mounted(new.display().to_string()), base("Base.utoc"), base("Base.pak")]
    );
}

#[test]
fn the_console_mounts_at_order_0_unmounts_and_lists_the_best_first() {
    let mut game = start(
        ["Game/Content/Paks/Base.pak", "Game/My Mods/Mod.pak", "Game/My Mods/Fix_P.pak"]
            .map(signed)
            .into(),
    );
    let mut run =
        |line: &str| game.engine.run_console(line).unwrap_or_else(|error| error.to_string());
    assert_eq!(
        run(r#"mount "../../../Game/My Mods/Mod.pak" /Other/"#),
        "Mounted Mod.pak at order 0"
    );
    assert_eq!(run(r#"Mount "../../../Game/My Mods/Fix_P.pak""#), "Mounted Fix_P.pak at order 100");
    assert_eq!(
        run(" PakList "),
        "  100  Fix_P.pak  at ../../../\n    3  Base.pak  at ../../../\n    0  Mod.pak  at /Other/"
    );
    assert_eq!(run("Unmount fix_p.pak"), "Unmounted fix_p.pak");
    assert!(
        run("Unmount Bass.pak").contains("Did you mean Base.pak")
            && run("Mount").contains("Mount <container>")
            && run("Mont x").contains("try Mount")
    );
    assert_eq!(game.who(), "Base.pak");
}

#[test]
fn startup_options_choose_the_containers() {
    let files = || {
        [
            "Game/Content/Paks/pakchunk0.pak",
            "Game/Content/Paks/pakchunk1optional.pak",
            "Extra/More.pak",
        ]
        .map(signed)
        .to_vec()
    };
    let usual = MountOptions::default;
    for (options, expected) in [
        (MountOptions { skip_optional: true, ..usual() }, "pakchunk0.pak"),
        (
            MountOptions { only: vec!["PAKCHUNK1optional".to_owned()], ..usual() },
            "pakchunk1optional.pak",
        ),
        (MountOptions { wildcard: Some("*0.pak".to_owned()), ..usual() }, "pakchunk0.pak"),
        (
            MountOptions { wildcard: Some("none*".to_owned()), ..usual() },
            "pakchunk1optional.pak pakchunk0.pak",
        ),
        (MountOptions { no_containers: true, ..usual() }, ""),
    ] {
        assert_eq!(start_with(files(), &options).names(), expected);
    }
    let extra = fixture::on_disk(files());
    assert!(
        start_with(
            files(),
            &MountOptions { extra_folders: vec![extra.path().join("Extra")], ..usual() }
        )
        .names()
        .ends_with("More.pak")
    );
}
