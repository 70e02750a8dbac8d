//! Builds that are read from containers and package headers, and those that are measured by them.

mod ordinary_files;
mod settings;
mod staging;

use crate::audit::{self, Column, ReferenceKind, Side};
use crate::fixture::projects::{discover, ids, open};
use crate::fixture::{
    self, Cook, Files, HARD, cell, cooked, header, keyed, on_disk, pak, runtime_registry,
};
use crate::format::iostore::write::TocWriter;
use crate::registry::Origin;
use crate::{Build, Cause, Error, OpenOptions, Progress};

const STAGED: &str = "Saved/StagedBuilds/Windows/Game";

fn first(files: Files) -> (tempfile::TempDir, Build) {
    let folder = on_disk(files);
    let project = discover(folder.path());
    let build = fixture::first_build(&project);
    (folder, build)
}

fn dependencies(build: &Build, asset: &str) -> String {
    let found = audit::references(build, audit::find(build, asset).unwrap(), Side::Dependencies, 1);
    let found =
        found.iter().filter(|to| !to.node.is_native(build) && to.kind != ReferenceKind::Manage);
    let mut lines: Vec<_> = found
        .map(|to| {
            format!(
                "{} {}",
                if to.editor_only { "editor" } else { to.kind.as_str() },
                to.node.full_name(build)
            )
        })
        .collect();
    lines.sort();
    lines.join(", ")
}

fn warning(build: &Build, kind: Cause) -> String {
    build
        .warnings()
        .iter()
        .filter(|warning| warning.cause() == kind)
        .map(ToString::to_string)
        .collect()
}

/// A cook of two packages of 100 and 200 bytes, and these paks staged from it.
fn staged(paks: &[(&str, &[(&str, usize)])]) -> Files {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/A", "DataAsset", 100).add("/Game/B", "Font", 200).edges("A", HARD, "B");
    let paks = paks.iter().map(|(name, files)| {
        pak(
            &format!("{STAGED}/Content/Paks/{name}"),
            &files.iter().map(|&(path, size)| (path, vec![0; size])).collect::<Vec<_>>(),
        )
    });
    cook.files("Windows").into_iter().chain(paks).collect()
}

const BOTH: &[(&str, usize)] = &[
    ("Game/Content/Maps/A.umap", 100),
    ("Game/Content/B.uasset", 150),
    ("Game/Content/B.m.ubulk", 50),
];

#[test]
fn shipped_size_counts_every_copy_with_its_record() {
    let (_folder, build) = first(staged(&[
        ("pakchunk0.pak", BOTH),
        ("pakchunk1.pak", &BOTH[1..]),
        ("pakchunk0_P.pak", &BOTH[..1]),
    ]));
    assert_eq!(["A", "B"].map(|asset| cell(&build, asset, keyed("shipped_bytes"))), ["306", "612"]);
    assert_eq!(build.warnings(), []);
}

#[test]
fn a_patch_alone_does_not_pass_for_the_shipped_size_of_the_whole() {
    let (_folder, build) = first(staged(&[("A_P.pak", &BOTH[1..])]));
    assert_eq!(
        crate::report::shipped_caveat(&audit::Summary::of(&build)).unwrap(),
        "with 1 of 2 packages"
    );
    let saved = |name| audit::Saving::of(&build, &[build.registry().find(name).unwrap()]).unwrap();
    assert_eq!(
        ["/Game/Maps/A", "/Game/B"].map(|name| saved(name).shipped_bytes),
        [None, Some(306)]
    );
}

#[test]
fn containers_of_another_platform_or_of_dlc_are_not_the_cooks() {
    let mut files = staged(&[]);
    files.extend([
        pak("Saved/StagedBuilds/Linux/Game/Content/Paks/A.pak", &[("Game/Content/B.uasset", "x")]),
        pak(
            &format!("{STAGED}/Plugins/Dlc/Content/Paks/Windows/Dlc.pak"),
            &[("Game/Content/B.uasset", "x")],
        ),
        pak("Packaged/Windows/Game/Content/Paks/A.pak", &[("Game/Content/B.uasset", "x")]),
    ]);
    let (folder, build) = first(files);
    assert_eq!(ids(&discover(folder.path())), "Windows Linux@staged Windows@packaged Windows+Dlc");
    assert_eq!(cell(&build, "B", keyed("shipped_bytes")), "");
}

#[test]
fn a_stale_stage_is_reported_and_a_patch_alone_is_not() {
    let (_folder, build) = first(staged(&[(
        "A.pak",
        &[("Game/Content/B.uasset", 199), ("Game/Content/Old.uasset", 1)],
    )]));
    let said = warning(&build, Cause::Stale);
    for part in [
        "1 package cooked but in no container (/Game/Maps/A)",
        "1 package of another size than was cooked (/Game/B)",
        "1 package shipped but not in this cook (/Game/Old)",
    ] {
        assert!(said.contains(part), "{said}");
    }
    let (_folder, patch) = first(staged(&[("A_P.pak", &BOTH[2..])]));
    assert_eq!(
        fixture::warnings(&patch),
        ["This build has only patch containers, and lacks those that they patch."]
    );
}

#[test]
fn a_registry_given_by_name_takes_nothing_from_the_containers() {
    let folder = on_disk(staged(&[("A.pak", BOTH)]));
    let project = discover(
        folder.path().join("Saved/Cooked/Windows/Game/Metadata/DevelopmentAssetRegistry.bin"),
    );
    assert_eq!(
        cell(&open(&project, "Windows", &OpenOptions::default()), "B", keyed("shipped_bytes")),
        ""
    );
}

fn packaged() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        (
            "Game/Content/Maps/A.umap",
            cooked("/Game/Maps/A", "World", &["hard /Game/B", "hard /Odd/C", "soft /Game/Gone"]),
        ),
        ("Game/Content/B.uasset", cooked("/Game/B", "Font", &[])),
        ("Game/Content/B.uexp", vec![0; 5000]),
        ("Engine/Plugins/Folder/Content/C.uasset", cooked("/Odd/C", "Material", &[])),
        (
            "Game/Config/DefaultGame.ini",
            Cook::new("+PrimaryAssetRules=(PrimaryAssetId=Map:/Game/Maps/A,Rules=(Priority=7))")
                .ini
                .into(),
        ),
        (
            "Game/AssetRegistry.bin",
            runtime_registry(&[
                ("/Game/Maps/A", "World"),
                ("/Game/B", "Font"),
                ("/Odd/C", "Material"),
                ("/Game/NotInstalled", "Font"),
            ]),
        ),
    ]
}

#[test]
fn a_packaged_game_gets_its_registry_and_settings_from_its_pak_and_the_rest_from_headers() {
    let files = packaged();
    let folder = on_disk(vec![pak("Windows/Renamed/Content/Paks/A.pak", &files)]);
    for start in [
        "",
        "Windows/Renamed",
        "Windows/Renamed/Content/Paks",
        "Windows/Renamed/Content/Paks/A.pak",
    ] {
        let build = open(&discover(folder.path().join(start)), "Windows", &OpenOptions::default());
        assert_eq!(
            cell(&build, "B", keyed("exclusive_disk_bytes")),
            (files[1].1.len() + 5000).to_string()
        );
        assert_eq!(
            cell(&build, "A", Column::DiskBytes),
            files[..4].iter().map(|file| file.1.len()).sum::<usize>().to_string()
        );
        assert_eq!(
            (dependencies(&build, "A"), cell(&build, "C", keyed("total_usage"))),
            ("hard /Game/B, hard /Odd/C".to_owned(), "7".to_owned())
        );
        assert_eq!(cell(&build, "NotInstalled", Column::DiskBytes), "");
        assert_eq!(
            [build.registry().size_origin(), build.registry().reference_origin()],
            [Some(Origin::Derived); 2]
        );
        assert!(warning(&build, Cause::Derived).contains("soft references"));
    }
}

#[test]
fn a_loose_cook_and_a_mod_without_a_registry_are_read_from_their_headers() {
    let loose =
        packaged().into_iter().map(|(path, bytes)| (format!("Saved/Cooked/Windows/{path}"), bytes));
    let (_folder, build) = first(loose.collect());
    assert_eq!(
        (dependencies(&build, "A"), cell(&build, "B", keyed("shipped_bytes"))),
        ("hard /Game/B, hard /Odd/C".to_owned(), String::new())
    );

    let files = [
        ("Game/Mods/Hats/Content/Hat.uasset", cooked("/Hats/Hat", "StaticMesh", &["hard /Game/B"])),
        ("Game/Mods/Hats/Content/Bad.uasset", vec![1; 9]),
    ];
    let (_folder, build) = first(vec![pak("Hats_P.pak", &files)]);
    assert_eq!(
        (
            cell(&build, "/Hats/Hat", Column::CLASS),
            dependencies(&build, "Hat"),
            build.registry().version()
        ),
        ("StaticMesh".to_owned(), "hard /Game/B".to_owned(), None)
    );
    assert!(
        cell(&build, "Bad", Column::DiskBytes) == "9"
            && warning(&build, Cause::Unreadable).contains("Bad.uasset in")
    );
}

#[test]
fn iostore_imports_come_from_the_best_container_header() {
    let store = |stem: &str, imports: &[&str]| {
        TocWriter::new(3, "None")
            .package("/Game/A", b"a", imports)
            .package("/Game/B", b"b", &[])
            .package("/Game/C", b"c", &[])
            .finish(stem, "../../../Game/Content/")
    };
    let (_folder, build) = first(
        [store("Base", &["/Game/B"]), store("Base_P", &["/Game/C", "/Game/Elsewhere"])].concat(),
    );
    assert_eq!(
        (dependencies(&build, "A"), cell(&build, "A", keyed("shipped_bytes"))),
        ("hard /Game/C".to_owned(), "32".to_owned())
    );
    assert!(warning(&build, Cause::Import).contains("only a hash"));
}

#[test]
fn the_audit_follows_the_mounts_and_keeps_what_the_cook_recorded() {
    let mut cook = fixture::shooter();
    cook.bundle("Menu", "T_Logo").edges("Menu", fixture::EDITOR_ONLY, "T_Water").edges(
        "Menu",
        fixture::SOFT,
        "T_Water",
    );
    let mut files = cook.files("Windows");
    files.push(pak(
        "Intermediate/Hats.pak",
        &[(
            "Game/Mods/Hats/Content/Hat.uasset",
            cooked("/Hats/Hat", "StaticMesh", &["hard /Game/Art/M_Stone"]),
        )],
    ));
    let (folder, before) = first(files);
    let mut mounts = before.mounts().clone();
    mounts.mount(folder.path().join("Intermediate/Hats.pak"), None, None).unwrap();
    let after = discover(folder.path())
        .remount(before.info(), mounts, &OpenOptions::default(), &Progress::default())
        .unwrap();

    assert_eq!(dependencies(&after, "Hat"), "hard /Game/Art/M_Stone");
    assert!(
        warning(&after, Cause::Derived).contains("1 package outside the cook")
            && warning(&after, Cause::Stale).is_empty()
    );
    for package in before.registry().packages().map(|package| before.registry().name(package)) {
        for column in Column::built_in().chain([Column::of_tag("Dimensions")]) {
            assert_eq!(
                cell(&after, &package, column.clone()),
                cell(&before, &package, column),
                "{package}"
            );
        }
        assert_eq!(dependencies(&after, &package), dependencies(&before, &package));
    }
}

#[test]
fn a_locked_game_asks_for_its_key_and_a_locked_stage_only_warns() {
    let sealed = fixture::sealed_pak(&format!("{STAGED}/Content/Paks/A.pak"), &packaged());
    let (folder, cook) = first([staged(&[]), vec![sealed]].concat());
    assert!(warning(&cook, Cause::Unreadable).contains("key"));
    let project = discover(folder.path());
    let mut options = OpenOptions::default();
    assert!(matches!(
        project.open(project.find_build("Windows@staged").unwrap(), &options, &Progress::default()),
        Err(Error::Key { tried: 0, .. })
    ));
    options.mounting.keys.push(fixture::KEY.into());
    assert_eq!(cell(&open(&project, "Windows@staged", &options), "B", Column::CLASS), "Font");
}

#[test]
fn an_uncooked_project_opens_as_editor_with_its_plugins_tags_bundles_and_actors() {
    let source =
        |file: &str, package: &str, class: &str, references: &[&str], tags: &[(&str, &str)]| {
            (file.to_owned(), header(package, class, references, tags, false))
        };
    let map_tags = [
        ("PrimaryAssetType", "Map"),
        ("PrimaryAssetName", "/Game/Maps/A"),
        ("AssetBundleData", r#"(Bundles=((BundleName="Menu",BundleAssets=("/Off/C.C"))))"#),
    ];
    let files = vec![
        source(
            "Content/Maps/A.umap",
            "/Game/Maps/A",
            "World",
            &["hard /Game/B", "soft /Off/C", "editor /Engine/Icon"],
            &map_tags,
        ),
        source("Content/B.uasset", "/Game/B", "Texture2D", &[], &[("Dimensions", "4x4")]),
        source(
            "Content/__ExternalActors__/Maps/A/0/XY/Z.uasset",
            "/Game/__ExternalActors__/Maps/A/0/XY/Z",
            "Actor",
            &[],
            &[],
        ),
        source("Plugins/P/Content/C.uasset", "/Off/C", "Font", &[], &[]),
        (
            "Plugins/P/Off.uplugin".to_owned(),
            br#"{"CanContainContent": true, "EnabledByDefault": false}"#.to_vec(),
        ),
        ("My.uproject".to_owned(), b"{}".to_vec()),
    ];
    let all_bytes: usize = files[..4].iter().map(|file| file.1.len()).sum();
    let (folder, build) = first(files);
    assert_eq!(
        (build.info().id.as_str(), build.registry().size_origin()),
        ("Editor", Some(Origin::Source))
    );
    assert_eq!(
        dependencies(&build, "A"),
        "editor /Engine/Icon, hard /Game/B, soft /Game/__ExternalActors__/Maps/A/0/XY/Z, soft /Off/C"
    );
    assert_eq!(
        [cell(&build, "A", Column::DiskBytes), cell(&build, "B", Column::of_tag("Dimensions"))],
        [all_bytes.to_string(), "4x4".to_owned()]
    );
    assert_eq!(
        build.registry().bundles(build.registry().find("/Game/Maps/A").unwrap())[0].paths,
        ["/Off/C.C"]
    );
    assert!(warning(&build, Cause::Derived).contains("source sizes"));

    for (start, package) in [("Plugins/P", "/Off/C"), ("Content/Maps", "/Game/Maps/A")] {
        let part = open(&discover(folder.path().join(start)), "Editor", &OpenOptions::default());
        assert_eq!(
            part.registry()
                .packages()
                .map(|package| part.registry().name(package))
                .collect::<Vec<_>>(),
            [package]
        );
    }
}
