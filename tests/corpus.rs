//! What the corpus's own conformance run does not look at: tags, bundles, discovery and warnings
//! of engine-written files. Expected values come from a separate reader. These tests show as
//! ignored where the corpus is absent.

use std::path::PathBuf;

use cookscope::audit::{self, Column, Query, Source, Table};
use cookscope::manage::{CookRule, Edits, Mode, RuleSource};
use cookscope::name::PrimaryAssetId;
use cookscope::registry::Asset;
use cookscope::{Build, Cause, OpenOptions, Progress, Project};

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

/// Every real settings file.
fn settings_files() -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![corpus("ini")]);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            files.extend(
                path.extension().is_some_and(|extension| extension == "ini").then(|| path.clone()),
            );
            folders.extend(path.is_dir().then_some(path));
        }
    }
    files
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
    let is_false = |warning: &&cookscope::Caveat| {
        [Cause::Other, Cause::Unreadable, Cause::CutShort].contains(&warning.cause())
            || ["line is ignored", "Two packages"]
                .iter()
                .any(|words| warning.to_string().contains(words))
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
    for ini in settings_files() {
        let mut options = OpenOptions::default();
        (options.ini, options.management) = (Some(ini), Mode::Computed);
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

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn label_assets_of_old_and_new_engines_give_their_rules_and_the_recorded_members() {
    for (case, label, priority, chunk) in [
        ("softrefchunk-labels", "Chunk_A", 1, 1),
        ("dlcmobile-labels", "ChunkB", 100, 100),
        ("patchtest-iostore-b", "chunk1002", 0, 1002),
    ] {
        let mut options = OpenOptions::default();
        options.management = Mode::Computed;
        let [recorded, computed] =
            [OpenOptions::default(), options].map(|options| open(case, &options));
        let (management, id) =
            (computed.management(), PrimaryAssetId::new("PrimaryAssetLabel", label));
        let label = management.find(&id).unwrap();
        let rules = management.rules(label);
        assert_eq!(
            (rules.priority, rules.chunk, rules.cook_rule),
            (priority, Some(chunk), Some(CookRule::AlwaysCook)),
            "{case}"
        );
        assert!(
            matches!(management.rule_sources(label).chunk, RuleSource::Label { .. })
                && management.managed(label).eq(recorded.management().managed(label))
        );
    }
    // Saved by 5.4, whose tags have another layout.
    let lyra = Project::discover(corpus("ini/lyra-pluginfied"), &Progress::default()).unwrap();
    let lyra = lyra.open(&lyra.builds()[0], &OpenOptions::default(), &Progress::default()).unwrap();
    let label = PrimaryAssetId::new("PrimaryAssetLabel", "DefaultGame_Label");
    let rules = lyra.management().rules(lyra.management().find(&label).unwrap());
    assert_eq!((rules.priority, rules.chunk), (10, Some(0)));
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn exported_lines_appended_to_each_real_settings_file_give_the_what_ifs_result() {
    let folder = tempfile::tempdir().unwrap();
    let mut edits = Edits::default();
    (edits.asset_type("Map").priority, edits.asset_type("PrimaryAssetLabel").recursive) =
        (Some(Some(6)), Some(false));
    edits.asset(&PrimaryAssetId::new("Map", "/Game/Maps/Main")).chunk = Some(Some(3));
    edits.save(folder.path().join("saved.json")).unwrap();
    let rows = |options: &OpenOptions| {
        let build = open("toontanks", options);
        let table = Table::new(&build, &Query::new([Source::All])).unwrap();
        let cells = |column: Column| {
            column.read(&build, &Progress::default()).unwrap();
            format!("{:?}", Vec::from_iter(table.cells(&build, &column)))
        };
        let text = Vec::from_iter(Column::built_in().map(cells));
        let lines = build.management().ini_lines().iter().map(|lines| lines.text.as_str());
        (text, Vec::from_iter(lines).join("\n"))
    };
    let mut changed = 0;
    for ini in settings_files() {
        let mut options = OpenOptions::default();
        (options.ini, options.management) = (Some(ini.clone()), Mode::Computed);
        let before = rows(&options).0;
        options.what_if =
            Some(Edits::load(folder.path().join("saved.json")).map(|(edits, _)| edits).unwrap());
        let (after, lines) = rows(&options);

        let mut bytes = std::fs::read(&ini).unwrap();
        let lines = format!("\r\n{lines}");
        bytes.extend(if bytes.starts_with(&[0xFF, 0xFE]) {
            lines.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else {
            lines.into_bytes()
        });
        (options.ini, options.what_if) = (Some(folder.path().join("DefaultGame.ini")), None);
        std::fs::write(folder.path().join("DefaultGame.ini"), bytes).unwrap();
        assert!(rows(&options).0 == after, "{ini:?}");
        changed += usize::from(before != after);
    }
    assert!(changed > 5);
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn containers_without_packages_do_not_hide_the_loose_cook() {
    let folder =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpus/field/loose-cook-beside-containers");
    let project = Project::discover(folder, &Progress::default()).unwrap();
    let build =
        project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default()).unwrap();
    let map = build.registry().find("/Game/NotewatchContent/Maps/TitleScreen").unwrap();
    // These are the sizes of its .umap and its .uexp.
    assert_eq!(build.registry().size(map), Some(24_043 + 12_577));
    assert_eq!(cookscope::audit::why(&build, map, 0).chain.last().unwrap().package, map);
}
