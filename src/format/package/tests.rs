//! Headers of old engines, laid out field by field from the format's description.

use super::summary::{COOKED, MAGIC};
use super::*;
use crate::format::write_le::WriteLe;

const NAMES: [&str; 6] =
    ["/Script/Engine", "Package", "Class", "ParticleSystem", "/Game/M_Dust", "P_Dust"];

/// An editor package of a version before 459, with one export and one other package imported.
fn old_editor_package(legacy: i32, version: u32) -> Vec<u8> {
    let since = |first: u32, bytes: usize| if version >= first { bytes } else { 0 };
    let [mut names, mut imports, mut export] = [const { Vec::new() }; 3];
    NAMES.iter().for_each(|name| _ = names.string(name));
    for (class, outer, name) in [(1, 0, 0), (2, -1_i32, 3), (1, 0, 4)] {
        imports.u64(0).u64(class).u32(outer as u32).u64(name);
    }
    export.u32(-2_i32 as u32).zeros(8).u64(5).zeros(44 + since(365, 4));
    let summary = |start: usize| {
        let (imports_at, export_at) = (start + names.len(), start + names.len() + imports.len());
        let mut out = Vec::new();
        out.u32(MAGIC).u32(legacy as u32).u32(864).u32(version).u32(0).count(1);
        if legacy == -2 {
            out.zeros(8)
        } else {
            out.zeros(20).string("Custom")
        };
        out.count(export_at + export.len()).string("None").u32(0).count(NAMES.len()).count(start);
        out.count(1).count(export_at).count(3).count(imports_at).count(export_at + export.len());
        out.zeros(since(384, 8) + 4 + 16).count(1).zeros(8);
        out.zeros(if version >= 336 { 14 + since(444, 14) } else { 4 });
        out.zeros(16 + 4 + 4 + 8 + since(224, 4) + since(278, 4));
        out
    };
    [summary(summary(0).len()), names, imports, export].concat()
}

fn outline(bytes: &[u8]) -> (Vec<String>, Vec<String>) {
    let header = read(bytes).unwrap();
    let assets = header.assets.iter().map(|asset| format!("{} {}", asset.class, asset.name));
    (assets.collect(), header.dependencies.into_iter().map(|to| to.package).collect())
}

#[test]
fn editor_packages_read_back_to_version_214() {
    for (legacy, version) in [(-2, 214), (-2, 300), (-3, 340), (-3, 370), (-3, 397), (-5, 451)] {
        let (assets, imports) = outline(&old_editor_package(legacy, version));
        assert_eq!(assets, ["ParticleSystem P_Dust"], "{version}");
        assert_eq!(imports, ["/Script/Engine", "/Game/M_Dust"], "{version}");
    }
    let refusal = read(&old_editor_package(-2, 213)).unwrap_err().to_string();
    assert!(refusal.contains("version 213") && !refusal.contains("damaged"), "{refusal}");
}

/// A texture as 4.15 cooks it: it states no version, and its depends offset is 0.
fn cooked_by_4_15() -> Vec<u8> {
    let [mut names, mut imports, mut export] = [const { Vec::new() }; 3];
    ["/Script/Engine", "Package", "Class", "Texture2D", "T_Rock"]
        .iter()
        .for_each(|name| _ = names.string(name).zeros(4));
    imports.u64(0).u64(1).u32(0).u64(0).u64(0).u64(2).u32(u32::MAX).u64(3);
    export.u32(-2_i32 as u32).zeros(12).u64(4).zeros(48).u32(1).zeros(20);
    let summary = |start: usize| {
        let (imports_at, export_at) = (start + names.len(), start + names.len() + imports.len());
        let mut out = Vec::new();
        out.u32(MAGIC)
            .u32(-7_i32 as u32)
            .zeros(16)
            .count(export_at + export.len())
            .string("None")
            .u32(COOKED);
        out.count(5).count(start).zeros(8).count(1).count(export_at).count(2).count(imports_at);
        out.zeros(4 + 8 + 4 + 4 + 16 + 4 + 28 + 16 + 4 + 8 + 4 + 4 + 8);
        out
    };
    [summary(summary(0).len()), names, imports, export].concat()
}

#[test]
fn a_depends_offset_of_0_bounds_nothing() {
    assert_eq!(outline(&cooked_by_4_15()).0, ["Texture2D T_Rock"]);
}

#[test]
fn a_whole_header_in_an_unknown_layout_is_not_called_damaged_but_a_cut_one_is() {
    let mut bytes = cooked_by_4_15();
    let cut = read(&bytes[..bytes.len() - 30]).unwrap_err().to_string();
    assert!(cut.contains("damaged") && cut.contains("cut short"), "{cut}");
    let is_asset_at = bytes.len() - 24;
    bytes[is_asset_at] = 7;
    let altered = read(&bytes).unwrap_err().to_string();
    assert!(altered.contains("no layout") && !altered.contains("damaged"), "{altered}");
}
