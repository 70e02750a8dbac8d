//! Reports beside a build, and budgets on them.

use std::sync::Arc;

use super::{LoadedBy, MemReport, join};
use crate::audit::{Budget, Status};
use crate::build::options::Reports;
use crate::format::memreport::tests::EDITOR;
use crate::format::memreport::write::ReportDraft;
use crate::manage::Mode;
use crate::{OpenOptions, Progress, fixture};

fn text(map: &str, stone: u64) -> String {
    let textures = [("Art/T_Stone", stone), ("Art/T_Water", 30), ("Art/T_Logo", 20), ("Gone", 10)];
    ReportDraft {
        map: map.to_owned(),
        textures: textures.map(|(name, size)| (format!("/Game/{name}.T"), size, 500)).into(),
        objects: vec![("StaticMesh".to_owned(), "/Game/Art/SM_Wall.SM_Wall".to_owned(), 5)],
    }
    .text()
}

fn report(text: &str) -> Arc<MemReport> {
    Arc::new(MemReport::parse(text.as_bytes()).unwrap())
}

#[test]
fn a_package_is_loaded_by_the_map_by_startup_or_by_something_else() {
    let mut cook = fixture::shooter();
    cook.add("/Game/BP_Mode", "Blueprint", 1).edges("BP_Mode", fixture::HARD, "T_Logo");
    cook.file(
        "Config/DefaultEngine.ini",
        "[/Script/EngineSettings.GameMapsSettings]\nGlobalDefaultGameMode=/Game/BP_Mode.BP_Mode_C",
    );
    let build = &cook.open(Mode::Auto);
    let loaded_by = |map| {
        let joined = join(build, &report(&text(map, 40)), &Progress::default()).unwrap();
        Vec::from_iter(joined.packages.iter().map(|package| package.loaded_by))
    };
    use LoadedBy::{Map, NotInBuild, Other, Startup};
    assert_eq!(loaded_by("/Game/Maps/Docks"), [Map, Other, Startup, NotInBuild, Other].map(Some));
    assert_eq!(
        loaded_by("/Game/Maps/Elsewhere"),
        [None, None, Some(Startup), Some(NotInBuild), None]
    );
}

#[test]
fn the_column_has_what_the_report_lists_and_never_a_zero_for_the_rest() {
    let cells = |latest| {
        let build = fixture::shooter().open_with(&OpenOptions {
            reports: Reports { latest, earlier: None },
            ..Default::default()
        });
        ["T_Stone", "M_Stone"]
            .map(|asset| fixture::cell(&build, asset, "measured_bytes".parse().unwrap()))
    };
    assert_eq!(cells(Some(report(&text("/Game/Maps/Docks", 40)))), ["40960", ""]);
    assert_eq!(cells(None), ["", ""]);
}

#[test]
fn only_a_whole_report_of_a_game_passes_a_budget() {
    let whole = text("/Game/Maps/Docks", 40);
    let status = |limit: &str, latest: Option<&str>, earlier: Option<&str>| {
        let reports = Reports { latest: latest.map(report), earlier: earlier.map(report) };
        Budget::parse(&format!("[measured]\n{limit}")).unwrap().check_measured(&reports)[0].status
    };
    let cut = &whole[..whole.find("Total size").unwrap()];
    for (limit, report, expected) in [
        ("textures = '100 KB'", Some(&*whole), Status::Passed),
        ("textures = '99 KB'", Some(&whole), Status::Failed),
        ("classes.staticmesh = '4 KB'", Some(&whole), Status::Failed),
        ("classes.SoundWave = '1 GB'", Some(&whole), Status::Unknown),
        ("process = '1 GB'", Some(cut), Status::Unknown),
        ("textures = '99 KB'", Some(cut), Status::Failed),
        ("process = '1 GB'", Some(EDITOR), Status::Unknown),
        ("process = '1 MB'", Some(EDITOR), Status::Unknown),
        (
            "process = '1 GB'",
            Some("Process Physical Memory: 1.00 MB used, 2.00 MB peak"),
            Status::Unknown,
        ),
        ("process = '1 GB'", None, Status::Unknown),
    ] {
        assert_eq!(status(limit, report, None), expected, "{limit}");
    }
    let (grown, limit) = (text("/Game/Maps/Docks", 60), "textures.growth = '10%'");
    assert_eq!(status(limit, Some(&grown), Some(&whole)), Status::Failed);
    assert_eq!(status(limit, Some(&whole), Some(&grown)), Status::Passed);
    assert_eq!(status(limit, Some(&whole), None), Status::Unknown);
    assert_eq!(
        report(&grown).changes(&report(&whole))[0],
        ("/Game/Art/T_Stone", [40 << 10, 60 << 10])
    );
}
