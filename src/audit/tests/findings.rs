//! Each finding, beside a near miss that must not raise it.

use super::*;
use crate::fixture::KB;

const MB: i64 = 1024 * KB;

fn found(cook: &Cook, kind: FindingKind) -> Vec<String> {
    let build = cook.open(Mode::Auto);
    let line = |item: Evidence| {
        let size = item.bytes.map_or("?".to_owned(), |bytes| (bytes / 1024).to_string());
        format!("{} {size}: {}", Node::Package(item.package).short_name(&build), item.note)
    };
    findings(&build)
        .into_iter()
        .filter(|finding| finding.kind == kind)
        .flat_map(|finding| finding.evidence)
        .map(line)
        .collect()
}

#[test]
fn copies_in_several_chunks_are_all_that_is_wrong_with_the_shooter() {
    assert_eq!(findings(&shooter()).len(), 1);
    assert_eq!(
        found(&fixture::shooter(), FindingKind::Duplicated),
        ["T_Stone 400: 2 copies: chunk 1+2", "M_Stone 10: 2 copies: chunk 1+2"]
    );
}

#[test]
fn only_a_hard_reference_needs_the_other_chunk() {
    let mut cook = fixture::shooter();
    cook.edges("Arena", HARD, "T_Water T_Logo").edges("Menu", SOFT, "SM_Wall");
    assert_eq!(
        found(&cook, FindingKind::CrossChunk),
        ["T_Water 200: in chunk 2, but loaded by Arena in chunk 1"]
    );
}

#[test]
fn references_to_uncooked_packages_count_unless_only_the_editor_has_them() {
    let mut cook = fixture::shooter();
    cook.edges("Menu", HARD, "/Game/Gone").edges("Docks", EDITOR_ONLY, "/Game/Preview");
    assert_eq!(found(&cook, FindingKind::NotCooked), ["Gone ?: hard reference from Menu"]);
}

#[test]
fn developers_editor_and_never_cooked_content_is_unwanted() {
    let mut cook = fixture::shooter();
    cook.ini += "[/Script/UnrealEd.ProjectPackagingSettings]\n+DirectoriesToNeverCook=(Path=\"/Game/Test\")\n";
    cook.add("/Game/Developers/Shared/T_Try", "Texture2D", 9 * KB).add(
        "/Game/Test/T_Grid",
        "Texture2D",
        8 * KB,
    );
    cook.add("/Game/Testing/T_Fine", "Texture2D", KB).add(
        "/Engine/EditorMeshes/SM_Big",
        "StaticMesh",
        70 * KB,
    );
    cook.add("/Engine/EditorResources/S_Actor", "Texture2D", KB).edges(
        "Menu",
        HARD,
        "T_Try SM_Big S_Actor",
    );
    assert_eq!(
        found(&cook, FindingKind::Unwanted),
        [
            "SM_Big 70: it is editor content; used by Menu",
            "T_Try 9: it is in a Developers folder; used by Menu",
            "T_Grid 8: it is in DirectoriesToNeverCook"
        ]
    );
}

#[test]
fn imports_of_one_file_are_identical_unless_they_cook_differently() {
    let mut cook = fixture::shooter();
    let source =
        format!(r#"[{{ "RelativeFilename" : "a.png", "FileMD5" : "{}" }}]"#, "5e".repeat(16));
    for (name, size) in [("T_A", 500), ("T_B", 500), ("T_Small", 100)] {
        cook.add(&format!("/Game/{name}"), "Texture2D", size * KB).tag("AssetImportData", &source);
    }
    for name in ["SM_Left", "SM_Right"] {
        cook.add(&format!("/Game/{name}"), "StaticMesh", 90 * KB).tag("AssetImportData", &source);
    }
    assert_eq!(
        found(&cook, FindingKind::Identical),
        ["T_B 500: imported from the same file as /Game/T_A"]
    );
    cook.draft
        .records
        .iter_mut()
        .rev()
        .take(2)
        .for_each(|record| record.cooked_hash = Some([7; 16]));
    assert_eq!(
        found(&cook, FindingKind::Identical)[1],
        "SM_Right 90: the same cooked hash as /Game/SM_Left"
    );
}

#[test]
fn textures_are_judged_by_their_cooked_bytes() {
    let mut cook = fixture::shooter();
    for (name, size, sides) in [
        ("Raw", 4, "1024x1024"),
        ("Huge", 43, "8192x8192"),
        ("Scaled", 3, "8192x8192"),
        ("Usual", 22, "4096x4096"),
    ] {
        cook.add(&format!("/Game/{name}"), "Texture2D", size * MB).tag("Dimensions", sides);
    }
    assert_eq!(
        found(&cook, FindingKind::Textures),
        [
            "Huge 44032: 8192x8192 is larger than 4096x4096",
            "Raw 4096: 1024x1024 at 4.0 bytes a pixel"
        ]
    );
    let kinds: Vec<_> =
        findings(&cook.open(Mode::Auto)).iter().map(|finding| finding.kind).collect();
    assert_eq!(kinds, [FindingKind::Textures, FindingKind::Duplicated]);
}

#[test]
fn a_heavy_chain_is_named_once_by_its_first_reference() {
    let mut cook = fixture::shooter();
    cook.add("/Game/BP_Boss", "Blueprint", KB).add("/Game/SK_Boss", "SkeletalMesh", 8 * MB);
    cook.add("/Game/Intro", "SoundWave", 8 * MB).edges("BP_Boss", HARD, "SK_Boss");
    cook.edges("Menu", HARD, "BP_Boss").edges("Menu", SOFT, "Intro");
    assert_eq!(
        found(&cook, FindingKind::HeavyReferences),
        ["BP_Boss 8193: only Menu refers to it"]
    );
}
