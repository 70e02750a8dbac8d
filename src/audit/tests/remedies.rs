//! Texture what-ifs, packages that are not cooked, warning levels, a first budget, and the hand-off.

use crate::audit::names::packages_named;
use crate::audit::textures::effect::{Reductions, TextureEffect};
use crate::audit::uncooked::{self, Absence, Uncooked};
use crate::audit::{Budget, Status, first_budget};
use crate::fixture::media::{streaming_texture, texture};
use crate::fixture::{self, Cook, HARD, KB, SOFT};
use crate::format::pak_file_rules::PakFileRules;
use crate::manage::{Edits, Mode, Source, TextureEdit};
use crate::report::{self, Handoff};
use crate::{Build, OpenOptions, Progress};

fn effect(build: &Build, edits: &[TextureEdit]) -> TextureEffect {
    TextureEffect::of(build, edits, &Progress::default()).unwrap()
}

fn cap(assets: &[&str], side: u32) -> TextureEdit {
    let assets = assets.iter().map(|&name| name.to_owned()).collect();
    TextureEdit { assets, max_size: Some(side), ..TextureEdit::default() }
}

#[test]
fn a_texture_edit_lowers_the_build_and_each_map_that_loads_the_texture() {
    let mut cook = Cook::new("");
    cook.add_cooked("/Game/Art/T_Wall", "Texture2D", streaming_texture(1024, 1));
    cook.add_cooked("/Game/UI/T_Menu", "Texture2D", texture(&["PF_B8G8R8A8"], 256, 1, 256, 2));
    cook.tag("LODGroup", "TEXTUREGROUP_UI");
    cook.add("/Game/Arena", "World", KB).add("/Game/Menu", "World", KB).add(
        "/Game/Empty",
        "World",
        KB,
    );
    cook.edges("Arena", HARD, "T_Wall T_Menu")
        .edges("Menu", HARD, "T_Menu")
        .edges("Empty", SOFT, "T_Wall");
    let build = cook.open(Mode::Auto);
    let compress =
        TextureEdit { group: Some("ui".to_owned()), compress: true, ..TextureEdit::default() };
    let effect =
        effect(&build, &[cap(&["/Game/Art"], 512), cap(&["T_Wall", "T_Wal"], 256), compress]);
    // T_Wall loses streamed mips of 512 and 128 KB, and T_Menu 192 of its 256 KB, which are inline.
    let saved = |sizes: &Reductions| sizes.map(|size| size.saved.map(|bytes| bytes >> 10));
    let [both, menu] = [832, 192].map(|all| [Some(all), None, Some(192), Some(all)]);
    assert_eq!(saved(&effect.total), both);
    let maps = effect
        .maps
        .iter()
        .map(|(map, sizes)| (build.registry().name(*map).into_owned(), saved(sizes)));
    assert_eq!(
        Vec::from_iter(maps),
        [("/Game/Arena".to_owned(), both), ("/Game/Menu".to_owned(), menu)]
    );
    assert!(
        effect.estimated == 0
            && effect.caveats.len() == 1
            && effect.caveats[0].message().contains("T_Wal")
    );
}

#[test]
fn a_cap_saves_what_a_cook_of_the_smaller_texture_lacks() {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..20 {
        let format = ["PF_DXT1", "PF_BC5", "PF_ASTC_6x6", "PF_B8G8R8A8"][random.usize(..4)];
        let (side, limit, inline) =
            (1 << random.u32(2..9), 1 << random.u32(0..9), 1 << random.u32(0..7));
        let [large, small] = [side, u32::min(side, limit)].map(|side| {
            let mut cook = Cook::new("");
            cook.add_cooked("/Game/T", "Texture2D", texture(&[format], side, u32::MAX, inline, 1))
                .open(Mode::Auto)
        });
        let [before, after] = [&large, &small].map(|build| {
            build.inspect(build.registry().find("/Game/T").unwrap()).unwrap().textures.remove(0)
        });
        let [disk, _, resident, _] = effect(&large, &[cap(&[], limit)]).total;
        assert_eq!(disk.saved, Some(before.bytes() - after.bytes()));
        assert_eq!(resident.saved, Some(before.resident_bytes - after.resident_bytes));
    }
}

#[test]
fn the_frozen_version_2_what_if_opens_whole_and_texture_edits_alone_leave_management_recorded() {
    let frozen = include_str!("../../../tests/fixtures/what-if-v2.json");
    let (mut edits, folder) =
        (Edits::parse(frozen.as_bytes()).unwrap(), tempfile::tempdir().unwrap());
    let described = Vec::from_iter(edits.textures.iter().map(ToString::to_string));
    assert_eq!(described, ["cap /Game/Art and 1 more at 256", "compress all textures in group UI"]);
    edits.save(folder.path().join("A")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("A")).unwrap(), frozen.replace('\r', ""));

    let source = |edits: &Edits| {
        let options = OpenOptions { what_if: Some(edits.clone()), ..OpenOptions::default() };
        fixture::shooter().open_with(&options).management().source()
    };
    assert_eq!(source(&edits), Source::Computed);
    edits.assets.clear();
    assert_eq!(source(&edits), Source::Recorded);
}

#[test]
fn a_package_in_content_that_the_cook_lacks_has_its_reason() {
    let mut cook = Cook::new(
        "[/Script/UnrealEd.ProjectPackagingSettings]\n+DirectoriesToNeverCook=(Path=/Game/Old)",
    );
    cook.add("/Game/Menu", "World", KB).edges("Menu", HARD, "/Script/Engine");
    for (name, references) in [
        ("Menu", &["editor /Game/T_Icon", "soft /Game/T_Late", "hard /Game/Old/T_Old"][..]),
        ("M_Idle", &["hard /Game/T_OfIdle"]),
        ("T_OfIdle", &[]),
        ("T_Icon", &[]),
        ("T_Late", &[]),
        ("Old/T_Old", &[]),
    ] {
        let header = fixture::header(&format!("/Game/{name}"), "Material", references, &[], false);
        cook.file(&format!("Content/{name}.uasset"), header);
    }
    let (build, progress) =
        (cook.file("Content/Broken.uasset", "no package").open(Mode::Auto), &Progress::default());
    let reason = |text| {
        let found =
            Uncooked::of(&build, uncooked::find(&build, text, progress).unwrap()?, progress)
                .unwrap();
        assert_eq!(found.unread, 1);
        Some(found.absence)
    };
    assert_eq!(
        ["m_idle", "T_OfIdle", "/Game/T_Icon.T_Icon", "T_Late", "T_Old", "Menu", "Idle"]
            .map(reason),
        [
            Some(Absence::Unreferenced),
            Some(Absence::UncookedReferencers),
            Some(Absence::EditorOnlyReferences),
            Some(Absence::Missing),
            Some(Absence::Excluded("DirectoriesToNeverCook has /Game/Old".to_owned())),
            None,
            None,
        ]
    );
}

#[test]
fn past_a_warning_level_a_build_passes_and_junit_tells_the_three_results_apart() {
    let build = fixture::shooter().open(Mode::Auto);
    let text = "total = { warn = '2 MB', max = '3 MB' }\n[chunks]\n1 = { warn = '1 MB' }\n2 = { warn = '1 KB', max = '2 KB' }\n[classes]\n'<A&B>' = '1 MB'";
    let verdicts = Budget::parse(text).unwrap().check(&build, None);
    let results = Vec::from_iter(
        verdicts.iter().map(|one| (one.status, one.warning_bytes, one.causes.len())),
    );
    assert_eq!(
        results,
        [
            (Status::Failed, None, 3),
            (Status::Unmatched, None, 0),
            (Status::Passed, Some(2 << 20), 3),
            (Status::Passed, None, 0)
        ]
    );
    let mut xml = Vec::new();
    report::write_junit(&mut xml, &build, &verdicts).unwrap();
    let xml = String::from_utf8(xml).unwrap();
    assert!(
        xml.contains(r#"tests="4" failures="1" errors="1""#)
            && xml.contains(r#"name="class &lt;A&amp;B&gt;""#)
    );
    assert!(
        xml.contains(
            "<system-out>warning: 2.1 MB of 3.0 MB allowed; past the warning level of 2.0 MB"
        ),
        "{xml}"
    );
    assert!(Budget::parse("total = { warn = '2 MB', max = '1 MB' }").is_err());
}

#[test]
fn a_first_budget_passes_its_build_and_fails_one_that_has_outgrown_the_headroom() {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..10 {
        let bytes = random.i64(10 << 20..1 << 40);
        let [now, warned, failed] = [100, 108, 115].map(|percent| {
            Cook::new("")
                .add("/Game/It's \"A\"/T", "Texture2D", bytes * percent / 100)
                .open(Mode::Auto)
        });
        let budget = Budget::parse(&first_budget(&now, 10.0).unwrap()).unwrap();
        let results =
            |build| Vec::from_iter(budget.check(build, None).iter().map(report::result_word));
        assert_eq!(
            [&now, &warned, &failed].map(results),
            [["passed"; 3], ["warning"; 3], ["failed"; 3]]
        );
    }
}

#[test]
fn a_folder_is_handed_to_the_editor_as_a_collection_or_as_rules_for_just_its_files() {
    let build = fixture::shooter().add("/Feature/T_Own", "Texture2D", KB).open(Mode::Auto);
    let text = |form: Handoff, name| {
        form.bytes(&build, &packages_named(&build, name).unwrap())
            .map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let collection = text(Handoff::Collection, "/Game/Weapons").unwrap();
    let expected = "^FileVersion:2\nType:Static\nGuid:[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}\nParentGuid:[-0]{36}\n\n\
                    /Game/Weapons/Rifle.Rifle\n/Game/Weapons/T_Rifle.T_Rifle\n$";
    assert!(
        regex::bytes::Regex::new(expected).unwrap().is_match(collection.as_bytes()),
        "{collection}"
    );

    let rules =
        PakFileRules::read(&[&text(Handoff::PakRules, "/Game/Weapons").unwrap()], "Windows", false)
            .unwrap();
    let files = ["Game/Content/Weapons/T_Rifle.ubulk", "Game/Content/Weapons/Rifle2.uasset"];
    assert_eq!(files.map(|file| rules.rule_for(file).is_some()), [true, false]);
    assert_eq!(
        text(Handoff::Uproject, "feature").unwrap(),
        "{ \"Name\": \"Feature\", \"Enabled\": false }\n"
    );
    assert!(text(Handoff::Uproject, "T_Logo").is_err());
}
