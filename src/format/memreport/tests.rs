//! Memory reports that the tests write.

use super::write::ReportDraft;
use super::{MemReport, TextureTotals};
use crate::format::write_le::utf16_bytes;

/// An editor's report of Unreal Engine 4, with a texture that is in two lists and in a table.
pub(crate) const EDITOR: &str = "CommandLine Options: -AUTH_PASSWORD=secret /Game/Secret
Platform Memory Stats for Windows
Process Physical Memory: 100.50 MB used, 120.00 MB peak
Levels:
->  /Game/Maps/UEDPIE_0_Cave
Listing spawned actors in persistent level:
2.500MB total, 1.000MB used, 7 render targets
Listing uncompressed textures.
MaxAllowedSize: Width x Height (Size in KB, Authored Bias), Current/InMem: Width x Height (Size in KB), Format, LODGroup, Name, Streaming, Usage Count
64x64 (16 KB, 0), 32x32 (4 KB), PF_B8G8R8A8, TEXTUREGROUP_UI, /Game/T_Logo.T_Logo, YES, 0
Total size: InMem= 0.00 MB  OnDisk= 0.02 MB  Count=1
Listing all textures.
MaxAllowedSize: Width x Height (Size in KB, Authored Bias), Current/InMem: Width x Height (Size in KB), Format, LODGroup, Name, Streaming, Usage Count
64x64 (16 KB, 0), 32x32 (4 KB), PF_B8G8R8A8, TEXTUREGROUP_UI, /game/t_logo.T_Logo, YES, 0
0x0 (30 KB, 0), 0x0 (30 KB), PF_DXT5, TEXTUREGROUP_Lightmap, /Game/Maps/Cave_BuiltData.Cave_BuiltData:HQ_1, NO, 0
0x0 (20 KB, 0), 0x0 (10 KB), PF_DXT5, TEXTUREGROUP_Lightmap, /Game/Maps/Cave_BuiltData.Cave_BuiltData:HQ_2, NO, 0
Total size: InMem= 0.04 MB  OnDisk= 0.06 MB  Count=3
Obj List: -alphasort
     Object   NumKB  MaxKB  ResExcKB  A  B  C  D  E
  Texture2D /Game/T_Logo.T_Logo   9.00  9.00  9.00  0 0 0 0 0
  SoundWave /Game/Old Sounds/S.S   9.00  0.50  2.00  0 0 0 0 0
     Class  Count  NumKB  MaxKB  ResExcKB  A  B  C  D  E
  SoundWave   1   9.00  0.50  2.00  0 0 0 0 0
2 Objects (Total: 0.001M)
";

fn parse(text: &str) -> MemReport {
    MemReport::parse(text.as_bytes()).unwrap()
}

#[test]
fn each_path_counts_once_and_sub_objects_add_to_their_package() {
    let report = parse(EDITOR);
    assert_eq!(
        (report.is_editor, report.is_cut_short, &report.maps[..]),
        (Some(true), false, &["/Game/Maps/Cave".to_owned()][..])
    );
    assert_eq!(
        [report.process_bytes, report.peak_bytes, report.render_target_bytes],
        [201 << 19, 120 << 20, 5 << 19].map(Some)
    );
    assert_eq!(
        report.textures,
        Some(TextureTotals { count: 3, bytes: 44 << 10, full_bytes: 66 << 10, is_whole: true })
    );
    let packages = report.packages.iter().map(|one| (&*one.name, one.bytes, one.full_bytes));
    assert_eq!(
        Vec::from_iter(packages),
        [
            ("/Game/Maps/Cave_BuiltData", 40 << 10, Some(50 << 10)),
            ("/Game/T_Logo", 4 << 10, Some(16 << 10)),
            ("/Game/Old Sounds/S", 2560, None)
        ]
    );
    assert_eq!(report.class("soundwave").map(|class| (class.count, class.bytes)), Some((1, 2560)));
    assert!(!format!("{report:?}").to_lowercase().contains("secret"));
}

#[test]
fn any_encoding_and_line_end_reads_alike() {
    let marked = format!("\u{FEFF}{EDITOR}");
    let forms = [
        EDITOR.replace('\n', "\r\n").into(),
        EDITOR.replace('\n', " \r").into(),
        EDITOR.trim_end().into(),
        utf16_bytes(&marked),
        marked.clone().into_bytes(),
    ];
    assert!(forms.iter().all(|bytes: &Vec<u8>| MemReport::parse(bytes).unwrap() == parse(EDITOR)));
}

#[test]
fn a_report_that_is_cut_anywhere_in_its_textures_never_has_a_whole_total() {
    let end = EDITOR.find("Total size: InMem= 0.04").unwrap();
    for length in EDITOR.find("Levels").unwrap()..end {
        let report = parse(&EDITOR[..length]);
        assert!(report.textures.is_none_or(|totals| !totals.is_whole), "{length}");
        assert!(
            report
                .packages
                .iter()
                .all(|one| one.name.ends_with("Logo") || one.name.ends_with("Data"))
        );
    }
    assert!(parse(&EDITOR.replace("0x0 (30 KB, 0)", "lost")).is_cut_short);
    assert!(parse(&EDITOR.replace("2 Objects (Total: 0.001M)", "")).is_cut_short);
}

#[test]
fn only_the_heading_of_a_game_makes_it_a_games_report() {
    let is_editor = |heading| {
        parse(&EDITOR.replace("UEDPIE_0_", "").replace("MaxAllowedSize", heading)).is_editor
    };
    assert_eq!(
        ["Cooked/OnDisk", "LogTemp: MaxAllowedSize", "Unheard"].map(is_editor),
        [Some(false), Some(true), None]
    );
}

#[test]
fn another_file_is_refused_without_being_quoted() {
    let error = MemReport::parse(b"CommandLine Options: secret\n").unwrap_err().to_string();
    assert!(error.contains("memreport -full") && !error.contains("secret"), "{error}");
}

#[test]
fn the_packages_add_up_to_the_distinct_rows_that_were_written() {
    for seed in 0..40 {
        let (mut random, mut draft) = (fastrand::Rng::with_seed(seed), ReportDraft::default());
        let mut expected = [0; 6];
        for object in 0..random.usize(1..30) {
            let (package, size) = (random.usize(..6), random.u64(..90_000));
            let path = format!("/Game/P{package}.P{package}:Part{object}");
            expected[package] += size << 10;
            let is_texture = random.bool();
            for _ in 0..random.usize(1..4) {
                draft.textures.extend(is_texture.then(|| (path.clone(), size, 2 * size)));
                draft.objects.push((
                    "Any".to_owned(),
                    path.clone(),
                    if is_texture { 7 } else { size },
                ));
            }
        }
        let (report, mut found) = (parse(&draft.text()), [0; 6]);
        for package in &report.packages {
            found[package.name["/Game/P".len()..].parse::<usize>().unwrap()] = package.bytes;
        }
        assert_eq!(
            (found, report.is_cut_short, report.is_editor),
            (expected, false, Some(false)),
            "seed {seed}"
        );
    }
}
