//! Files that real builds have: fonts, optional segments, Unreal Engine 4's IoStore, encrypted settings.

use crate::audit::Column;
use crate::audit::table::facets;
use crate::fixture::{Cook, cell, cooked, keyed, warnings};
use crate::format::iostore::package_id;
use crate::format::iostore::write::TocWriter;
use crate::format::package::{write, zen};
use crate::format::pak::write::{Encryption, PakWriter};
use crate::format::pak::{self};
use crate::format::write_le::WriteLe;
use crate::mount::MountOptions;
use crate::{Build, Cause, OpenOptions, fixture};

const PAKS: &str = "Game/Content/Paks";

fn without_derivation(build: &Build) -> Vec<String> {
    let others = build.warnings().iter().filter(|warning| warning.cause() != Cause::Derived);
    others.map(ToString::to_string).collect()
}

fn empty_pak(name: &str) -> (String, Vec<u8>) {
    fixture::pak::<&[u8]>(&format!("{PAKS}/{name}.pak"), &[])
}

#[test]
fn a_font_file_is_part_of_its_package_and_an_optional_segment_is_not() {
    let header = cooked("/Game/Face", "FontFace", &[]);
    let size = header.len() + 30 + 5000;
    let files = [
        ("Face.uasset", header),
        ("Face.uexp", vec![0; 30]),
        ("Face.ufont", vec![0; 5000]),
        ("Face.o.uasset", vec![0; 700]),
    ];
    let build = fixture::opened(
        files
            .map(|(name, bytes)| (format!("Saved/StagedBuilds/Windows/Game/Content/{name}"), bytes))
            .into(),
    );
    assert_eq!(cell(&build, "Face", keyed("exclusive_disk_bytes")), size.to_string());
}

#[test]
fn a_container_of_optional_segments_ranks_with_its_own_and_needs_no_pak() {
    let store = |name: &str| {
        TocWriter::new(8, "None")
            .chunk(1, 9, "", &[0; 50])
            .finish(&format!("{PAKS}/{name}"), "../../../")
    };
    let build = fixture::opened(
        [store("global"), store("A_0_P"), store("A_0_P.o"), vec![empty_pak("A_0_P")]].concat(),
    );
    let orders = build
        .mounts()
        .mounts()
        .iter()
        .filter(|mount| !mount.is_global())
        .map(|mount| mount.order());
    assert_eq!((orders.collect::<Vec<_>>(), build.mounts().warnings()), (vec![103; 3], vec![]));
}

#[test]
fn a_container_whose_pak_is_there_but_unreadable_is_not_said_to_lack_it() {
    let stem = "Hats/Content/Paks/Windows/Hats";
    let store = TocWriter::new(8, "None").chunk(1, 9, "", &[0; 50]).finish(stem, "../../../");
    let build = fixture::opened([store, vec![(format!("{stem}.pak"), vec![7; 900])]].concat());
    assert!(matches!(&build.mounts().warnings()[..], [only] if only.starts_with("Not mounted")));
}

#[test]
fn an_iostore_package_of_unreal_engine_4_has_its_class_and_names_imports_outside_its_container() {
    let mut writer = TocWriter::new(3, "None");
    let imports = ["/Game/Base/M_Stone"];
    writer.package(
        "/Game/Wall",
        &write::zen_ue4("/Game/Wall", "/Script/Game.WallData", &imports),
        &imports,
    );
    let (header, mut objects) = (writer.header(), Vec::new());
    objects.count(1).u64(0).u64(zen::script_index("/Script/Game.WallData")).zeros(16);
    writer.chunk(1, 10, "", &header).chunk(0, 7, "", &objects).chunk(0, 8, "", b"\0\x08WallData");
    writer.chunk(5, 11, "", &[0; 160]).chunk(6, 12, "", &[0; 800]);
    let build = fixture::opened(writer.finish("A", "../../../Game/Content/"));
    assert_eq!(cell(&build, "Wall", Column::CLASS), "WallData");
    let wall = build.registry().find("/Game/Wall").unwrap();
    assert_eq!(
        Vec::from_iter(build.registry().imports(wall).map(|import| build.registry().name(import))),
        imports
    );
    assert_eq!(build.content.container_totals().map(|totals| totals.split).unwrap().shaders, 960);
}

#[test]
fn the_short_entries_of_some_ue4_container_headers_are_told_from_the_data() {
    let (ids, mut entries, mut header) =
        (["/Game/A", "/Game/B"].map(package_id), Vec::new(), Vec::new());
    entries.u64(900).count(1).count(24).u64(700).count(0).count(0).u64(ids[1]);
    header.zeros(20).count(2).u64(ids[0]).u64(ids[1]).count(entries.len()).raw(&entries);
    assert_eq!(
        crate::format::iostore::package_imports(&header).unwrap(),
        [(ids[0], vec![ids[1]]), (ids[1], vec![])]
    );
}

#[test]
fn a_compression_method_without_a_decoder_is_not_called_damage() {
    let read = |method: &str| {
        let mut writer = PakWriter::new(pak::Version::new(11), "Zlib");
        let mut bytes = writer.add("Game/A.txt", &[b'a'; 5000]).finish("../../../");
        let slot = bytes.len() - 5 * 32;
        bytes[slot..slot + method.len()].copy_from_slice(method.as_bytes());
        let build = fixture::opened(vec![("A.pak".to_owned(), bytes)]);
        build.mounts().open("Game/A.txt").unwrap().read().map_err(|error| error.to_string())
    };
    assert_eq!(["XB1Zlib", "XboxOneGDKZlib"].map(|method| read(method).unwrap().len()), [5000; 2]);
    assert!(read("Brotli").unwrap_err().ends_with("\"Brotli\", which cookscope cannot decode"));
}

#[test]
fn a_game_that_encrypts_only_its_ini_files_opens_with_one_warning() {
    let mut settings = PakWriter::new(pak::Version::new(11), "Zlib");
    settings.encryption =
        Some(Encryption { key: fixture::KEY.into(), counter_mode: false, index: false });
    let rules = "[/Script/Engine.AssetManagerSettings]\n+PrimaryAssetRules=(PrimaryAssetId=Map:/Game/Maps/A,Rules=(Priority=8))";
    for name in ["DefaultGame", "DefaultEngine", "DefaultInput", "DefaultPakFileRules"] {
        settings.add(
            &format!("Game/Config/{name}.ini"),
            if name == "DefaultGame" { rules } else { "[A]\n" }.repeat(20).as_bytes(),
        );
    }
    let files = vec![
        (format!("{PAKS}/A.pak"), settings.finish("../../../")),
        fixture::pak(
            &format!("{PAKS}/B.pak"),
            &[("Game/Content/Maps/A.umap", cooked("/Game/Maps/A", "World", &[]))],
        ),
    ];
    let locked = fixture::opened(files.clone());
    assert!(
        matches!(&without_derivation(&locked)[..], [only] if only.contains("settings are encrypted and no key"))
    );
    let mounting = MountOptions { keys: vec![fixture::KEY.into()], ..MountOptions::default() };
    let unlocked = fixture::open_files(files, &OpenOptions { mounting, ..OpenOptions::default() });
    assert_eq!(
        [&locked, &unlocked].map(|build| cell(build, "A", keyed("total_usage"))),
        ["1", "8"]
    );
}

#[test]
fn many_files_with_one_fault_give_one_warning_with_a_count() {
    let pointers = (0..30).map(|at| {
        (format!("Content/T_{at}.uasset"), b"version https://git-lfs.github.com/spec/v1".to_vec())
    });
    let sound =
        ("Content/A.uasset".to_owned(), fixture::header("/Game/A", "Material", &[], &[], false));
    let build = fixture::opened(
        pointers.chain([sound, ("Game.uproject".to_owned(), b"{}".to_vec())]).collect(),
    );
    assert!(
        matches!(&without_derivation(&build)[..], [only] if only.contains("T_0.uasset and 29 more files: this is a Git LFS")),
        "{:?}",
        warnings(&build)
    );
    let size = |name| build.registry().size(build.registry().find(name).unwrap());
    assert_eq!(size("/Game/T_0"), None, "a pointer's own size is not the package's");
    assert!(size("/Game/A").is_some());
}

#[test]
fn the_class_totals_add_up_to_the_build() {
    let mut cook: Cook = fixture::shooter();
    let script = crate::format::registry::write::AssetDraft {
        name: "Arena_C".into(),
        class: "/Script/Engine.BlueprintGeneratedClass".into(),
        ..cook.draft.assets[0].clone()
    };
    cook.draft.assets.push(script);
    let classes = facets::main_classes(&cook.open_with(&OpenOptions::default()));
    assert_eq!(
        classes.iter().filter_map(|class| class.cooked.bytes).sum::<u64>(),
        2152 * fixture::KB as u64
    );
}
