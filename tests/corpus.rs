//! What the corpus's own conformance run does not look at: tags, bundles, discovery and warnings
//! of engine-written files. Expected values come from a separate reader. These tests show as
//! ignored where the corpus is absent.

use std::path::PathBuf;

use cookscope::audit::{self, Column, Query, Source, Table};
use cookscope::registry::Asset;
use cookscope::{Build, OpenOptions, Progress, Project, WarningKind};

fn corpus(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(path)
}

fn project(case: &str) -> Project {
    Project::discover(corpus("cooks").join(case), &Progress::default()).unwrap()
}

fn open(case: &str, options: &OpenOptions) -> Build {
    let project = project(case);
    project.open(&project.builds()[0], options, &Progress::default()).unwrap()
}

fn asset<'a>(build: &'a Build, name: &str) -> Asset<'a> {
    build.registry().main_asset(audit::find(build, name).unwrap().package(build).unwrap()).unwrap()
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn tags_are_decoded_from_old_and_new_files() {
    for (case, name, key, value) in [
        ("patchsystem-a", "T_ML_Aluminum01", "Dimensions", "512x512"),
        (
            "toontanks",
            "DefaultAlphaTexture",
            "Cook_Diff_10_Tex2D_Source",
            "A0D795F945C667D5015A3D929AB04F51",
        ),
        (
            "subwaysim2-large",
            "ActorComponentMacros",
            "ParentClass",
            "/Script/CoreUObject.Class'/Script/Engine.ActorComponent'",
        ),
        ("subwaysim2-large", "icon-circle", "SourceFormat", "TSF BGRA8"),
    ] {
        let build = open(case, &OpenOptions::default());
        assert_eq!(asset(&build, name).tags().find(|tag| tag.0 == key).unwrap().1, value, "{case}");
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn bundles_are_read_from_a_tag_and_from_the_asset_row() {
    for (case, label, member) in [
        ("patchsystem-a", "Chunk_GameScene", "/Game/Scenes/Game/M_Cursor_Decal.M_Cursor_Decal"),
        ("softrefchunk-labels", "Chunk_C", "/Game/C/C.C_C"),
    ] {
        let bundles = asset(&open(case, &OpenOptions::default()), label).bundles();
        assert_eq!(bundles[0].name, "Directory");
        assert!(bundles[0].paths.iter().any(|path| path == member), "{bundles:?}");
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn releases_plugins_and_mods_are_told_apart() {
    for (case, expected) in [
        (
            "pingpong-server",
            "Windows@1.0 WindowsServer@1.0 WindowsServer+PlatformSkinGold WindowsServer+PlatformSkinPurple Editor",
        ),
        ("patchtest-iostore-b", "Windows@0.0.2 Windows@0.0.1 Windows@containers Editor"),
        ("squad-osi-chunks", "Windows+OSI_Test LinuxServer+OSI_Test"),
        ("pakerrordemo-v4", "WindowsNoEditor@1.0 WindowsNoEditor+TestModule Editor"),
    ] {
        assert_eq!(
            project(case)
                .builds()
                .iter()
                .map(|build| build.id.as_str())
                .collect::<Vec<_>>()
                .join(" "),
            expected
        );
    }
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn no_real_file_gives_a_false_warning() {
    let mut opened = 0;
    let is_false = |warning: &&cookscope::Warning| {
        warning.kind() == WarningKind::Files || warning.to_string().contains("line is ignored")
    };
    let everything = project("");
    for info in everything
        .builds()
        .iter()
        .filter(|info| info.registry_version.is_some() || !info.has_registry_file)
    {
        let build = everything.open(info, &OpenOptions::default(), &Progress::default()).unwrap();
        assert_eq!(build.warnings().iter().find(is_false), None);
        opened += 1;
    }
    for case in std::fs::read_dir(corpus("ini")).unwrap() {
        let case = case.unwrap().path();
        let ini = [case.join("Config/DefaultGame.ini"), case.join("DefaultGame.ini")]
            .into_iter()
            .find(|ini| ini.exists());
        let mut options = OpenOptions::default();
        options.ini = Some(ini.unwrap());
        assert_eq!(open("toontanks", &options).warnings().iter().find(is_false), None);
        opened += 1;
    }
    assert!(opened > 45);
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn treating_every_map_as_primary_agrees_with_a_cook_that_registered_its_map() {
    let mut options = OpenOptions::default();
    options.all_maps = true;
    let sizes = [OpenOptions::default(), options].map(|options| {
        let build = open("toontanks", &options);
        let maps =
            Table::new(&build, &Query::new([Source::Named(["/Game/Maps/Main".to_owned()].into())]))
                .unwrap();
        maps.cells(&build, &Column::DiskBytes).next().unwrap().number().unwrap()
    });
    assert_eq!(sizes[0], sizes[1]);
}
