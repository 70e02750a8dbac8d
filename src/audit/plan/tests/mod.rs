//! Plans for small cooks, whose prices are worked out by hand, and for random ones.

mod cook_list;
mod handover;
mod packing;
mod plugins;
mod programs;
mod textures;

use super::*;
use crate::fixture::media::{streaming_texture, texture};
use crate::fixture::{self, Cook, HARD, KB, SOFT};
use crate::format::contents::write::ExportWriter;
use crate::format::package::HeaderAsset;
use crate::format::pak_file_rules::PakFileRules;
use crate::manage::Mode;

fn plan_with(build: &Build, change: impl FnOnce(&mut PlanOptions)) -> Plan {
    let mut options = PlanOptions::default();
    change(&mut options);
    Plan::of(build, &options, &Progress::default()).unwrap()
}

fn plan(cook: &Cook) -> Plan {
    plan_with(&cook.open(Mode::Auto), |_| {})
}

/// Each step's id and its saving in KB, rounded.
fn prices(plan: &Plan) -> Vec<String> {
    plan.taken().map(|step| format!("{} {}", step.id, (step.saved.counted() + 512) >> 10)).collect()
}

fn with_map(packaging: &str) -> Cook {
    let mut cook = Cook::new(&format!("[/Script/UnrealEd.ProjectPackagingSettings]\n{packaging}"));
    cook.add("/Game/Maps/Menu", "World", 100 * KB).edges("Menu", HARD, "/Script/Engine");
    cook.file(
        ENGINE_INI,
        "[/Script/EngineSettings.GameMapsSettings]\nGameDefaultMap=/Game/Maps/Menu.Menu\n",
    );
    cook
}

const ENGINE_INI: &str = "Config/DefaultEngine.ini";
const STAGED: &str = "Saved/StagedBuilds/Windows";

impl Cook {
    fn without(&mut self, path: &str) -> &mut Self {
        self.other_files.retain(|(known, _)| known != path);
        self
    }

    /// Gives the asset that was added last the tag that every texture has.
    fn setting(&mut self, setting: &str) -> &mut Self {
        self.tag("CompressionSettings", &format!("TC_{setting}"))
    }
}

fn only(cook: &Cook, measure: Measure, kind: &str) -> Plan {
    plan_with(&cook.open(Mode::Auto), |options| {
        (options.measure, options.only) = (Some(measure), vec![kind.to_owned()])
    })
}

fn lines(step: &Step) -> &str {
    &step.lines.as_ref().unwrap().text
}

fn lacks(plan: &Plan, words: &str) -> bool {
    plan.not_checked.iter().any(|one| one.reason.contains(words))
}

fn says(plan: &Plan, words: &str) -> bool {
    plan.notes.iter().any(|note| note.contains(words))
}

fn with_plugins(packaging: &str) -> Cook {
    let mut cook = with_map(packaging);
    for (package, kilobytes) in [
        ("/NNEDenoiser/Model", 900),
        ("/SpeedTreeImporter/T_Wind", 50),
        ("/Water/M_Lake", 130),
        ("/Paper2D/M_Sprite", 80),
        ("/OpenXR/SM_Controller", 40),
        ("/Niagara/M_Default", 500),
        ("/MyFeature/T_Own", 400),
        ("/Engine/EngineMaterials/DefaultMaterial", 300),
    ] {
        cook.add(package, "Material", kilobytes * KB);
    }
    cook.edges("Menu", HARD, "/Script/Paper2D /Script/HeadMountedDisplay");
    cook
}

#[test]
fn a_target_stops_the_plan_and_a_skipped_or_protected_step_gives_way_to_the_next() {
    let build = with_plugins("").open(Mode::Auto);
    let target = Some(Target::Bytes(40 << 10));
    assert_eq!(
        prices(&plan_with(&build, |options| options.target = target)),
        ["plugin:NNEDenoiser 900"]
    );
    let skipped = plan_with(&build, |options| {
        (options.target, options.skip) = (target, vec!["plugin:NNEDenoiser".into()])
    });
    assert_eq!(
        (skipped.steps.len(), skipped.saved_bytes(), skipped.is_reached()),
        (2, 50 << 10, true)
    );
    let kept = plan_with(&build, |options| {
        (options.target, options.keep) = (Some(Target::Percent(50.0)), vec!["nnedenoiser".into()])
    });
    assert_eq!(
        (kept.saved_bytes(), kept.target_bytes, kept.is_reached()),
        (50 << 10, Some(1250 << 10), false)
    );

    let misspelt = PlanOptions { keep: vec!["/Game/Mapz/".into()], ..PlanOptions::default() };
    let error = Plan::of(&build, &misspelt, &Progress::default()).unwrap_err();
    assert_eq!(error.to_string(), "/Game/Mapz/: it matches no cooked package");
}

#[test]
fn a_target_is_a_share_or_a_size_with_its_unit() {
    assert_eq!(
        [" 20 % ", "1.5GB"].map(|text| text.parse().ok()),
        [Some(Target::Percent(20.0)), Some(Target::Bytes(3 << 29))]
    );
    assert!(
        ["20", "120%", "-5%", "1,5 GB", "NaN%", ""]
            .iter()
            .all(|text| text.parse::<Target>().is_err())
    );
}

#[test]
fn optional_engine_content_is_left_out_by_a_rule_that_matches_just_its_files() {
    let mut cook = with_map("");
    cook.add("/Engine/EngineMaterials/DefaultBloomKernel", "Texture2D", 800 * KB);
    cook.add("/Engine/EngineMaterials/DefaultBloomKernelMask", "Texture2D", 900 * KB);
    let first = plan(&cook);
    assert_eq!(prices(&first), ["engine_content:BloomKernel 800"]);
    let lines = &first.steps[0].lines.as_ref().unwrap().text;
    let rules = PakFileRules::read(&[lines], "Windows", false).unwrap();
    let excludes =
        |name| rules.rule_for(&format!("Engine/Content/EngineMaterials/{name}")).is_some();
    assert_eq!(
        ["DefaultBloomKernel.ubulk", "DefaultBloomKernelMask.uasset"].map(excludes),
        [true, false]
    );

    let followed = cook.clone().file("Config/DefaultPakFileRules.ini", lines).clone();
    let on_phones = fixture::opened(cook.files("Android_ASTC"));
    let used = cook.edges("Menu", HARD, "DefaultBloomKernel");
    assert_eq!(
        [plan(&followed), plan_with(&on_phones, |_| {}), plan(used)].map(|plan| plan.steps.len()),
        [0; 3]
    );
}

#[test]
fn unwanted_content_leaves_but_no_map_and_nothing_that_a_map_or_a_setting_needs() {
    let mut cook = with_map(
        "+DirectoriesToAlwaysCook=(Path=/Game/StarterContent/Audio)\n+MapsToCook=(FilePath=/Game/Maps/Menu)",
    );
    for (package, class, kilobytes) in [
        ("Developers/Ann/T_Idle", "Texture2D", 10),
        ("Developers/Bob/M_Used", "Material", 20),
        ("Developers/Bob/T_Used", "Texture2D", 40),
        ("StarterContent/Props/SM_Idle", "StaticMesh", 80),
        ("StarterContent/Shapes/SM_Used", "StaticMesh", 160),
        ("StarterContent/Audio/S_Named", "SoundWave", 320),
        ("StarterContent/Maps/StarterMap", "World", 1),
        ("StarterContent/Maps/SM_OfMap", "StaticMesh", 640),
    ] {
        cook.add(&format!("/Game/{package}"), class, kilobytes * KB);
    }
    cook.edges("Menu", HARD, "M_Used SM_Used").edges("M_Used", HARD, "T_Used").edges(
        "StarterMap",
        HARD,
        "SM_OfMap SM_Used",
    );
    let plan = plan(&cook);
    assert_eq!(
        prices(&plan),
        ["unwanted:starter-content 80", "unwanted:developers-in-use 60", "unwanted:developers 10"]
    );
    assert!(
        plan.steps[0]
            .lines
            .as_ref()
            .unwrap()
            .text
            .ends_with("]\n+DirectoriesToNeverCook=(Path=\"/Game/StarterContent/Props\")")
    );
    assert!(plan.steps[1].how.starts_with("First replace or clear the references in Menu."));
    assert!(says(&plan, "keep 641 KB in the build: StarterMap."), "{:?}", plan.notes);

    let without_settings = self::plan(cook.without(ENGINE_INI));
    assert_eq!(prices(&without_settings), ["unwanted:developers-in-use 60"]);
    assert!(lacks(&without_settings, "DefaultEngine.ini was not read"));
}

#[test]
fn the_shipped_plan_of_the_sample_counts_shaders_and_the_copies_in_other_chunks() {
    let project = crate::sample::project().unwrap();
    let build = fixture::open(&project, "Windows", &Default::default());
    let plan = plan_with(&build, |_| {});
    assert_eq!(
        (plan.measure, Some(plan.total_bytes)),
        (Measure::Shipped, build.shipped_total().number())
    );
    let material = build.registry().find("/Game/Developers/Scratch/M_Placeholder").unwrap();
    let cut = crate::audit::Saving::of(&build, &[material]).unwrap();
    assert_eq!(plan.steps[0].shader_bytes, cut.shader_bytes);
    assert_eq!(
        plan.steps[0].saved.counted(),
        cut.shipped_bytes.unwrap() + cut.shader_bytes.unwrap()
    );
    let rows = Vec::from_iter(
        plan.taken().filter(|step| step.kind.key == "duplicated").flat_map(|step| &step.packages),
    );
    assert!(rows.len() > 500);
    for row in rows {
        let left = build.shipped_bytes(row.package).unwrap() - row.saved_bytes;
        assert!(Some(left) >= build.winning_bytes(row.package) && !row.is_removed);
    }
}

fn random_cook(random: &mut fastrand::Rng) -> Cook {
    const FOLDERS: [&str; 7] = [
        "/Game/A",
        "/Game/B/C",
        "/Game/Developers/D",
        "/Game/StarterContent",
        "/Paper2D",
        "/SpeedTreeImporter",
        "/Engine/E",
    ];
    let mut cook = with_map("");
    for number in 0..30 {
        let (folder, class) = (
            FOLDERS[random.usize(..7)],
            ["World", "Material", "Texture2D", "Texture2D"][random.usize(..4)],
        );
        cook.add(&format!("{folder}/P{number}"), class, random.i64(1..40_000) * KB);
        cook.tag(
            "Dimensions",
            ["512x512", "2048x2048", "8192x4096", "1001x999"][random.usize(..4)],
        );
        cook.tag(
            "CompressionSettings",
            ["TC_Default", "TC_EditorIcon", "TC_HDR"][random.usize(..3)],
        );
    }
    for _ in 0..12 {
        cook.edges(&format!("P{}", random.usize(..30)), HARD, &format!("P{}", random.usize(..30)));
    }
    cook
}

#[test]
fn in_any_plan_no_byte_is_saved_twice_and_nothing_that_must_stay_is_touched() {
    let (mut random, mut kinds) = (fastrand::Rng::with_seed(15), std::collections::BTreeSet::new());
    for _ in 0..60 {
        let build = random_cook(&mut random).open(Mode::Auto);
        let (registry, kept) = (build.registry(), format!("P{}", random.usize(..30)));
        let skip = plan_with(&build, |_| {})
            .steps
            .into_iter()
            .filter(|_| random.u8(..4) == 0)
            .map(|step| step.id)
            .collect();
        let plan =
            plan_with(&build, |options| (options.skip, options.keep) = (skip, vec![kept.clone()]));
        let (mut left, mut running) =
            (Vec::from_iter(registry.packages().map(|one| registry.size(one))), 0);
        let in_order = Plan::kinds();
        assert!(
            plan.steps.is_sorted_by_key(|step| in_order.iter().position(|kind| *kind == step.kind))
        );
        for step in plan.taken() {
            for row in &step.packages {
                let (name, before) = (
                    registry.name(row.package),
                    left[row.package.index()].expect("it is removed once"),
                );
                let after =
                    before.checked_sub(row.saved_bytes).expect("no more is saved than is left");
                assert_eq!(after == 0, row.is_removed);
                left[row.package.index()] = (!row.is_removed).then_some(after);
                assert!(!name.ends_with(&format!("/{kept}")) && !name.starts_with("/Engine"));
                assert!(!(name.starts_with("/Game") && build.class_of(row.package) == "World"));
            }
            running += step.saved.counted();
            assert_eq!(step.cumulative.counted(), running);
            kinds.insert(step.kind.key);
        }
        assert_eq!(plan.total_bytes - plan.saved_bytes(), left.into_iter().flatten().sum::<u64>());
    }
    assert_eq!(kinds.len(), 4, "{kinds:?}");
}

#[test]
fn the_kinds_come_in_the_order_in_which_an_expert_tries_them() {
    assert_eq!(
        Vec::from_iter(Plan::kinds().into_iter().map(StepKind::key)).join(" "),
        "shipping_config compression compression_level cook_list plugin plugin_binaries prerequisites crash_reporter \
         engine_content unwanted identical duplicated shader_model shader_format android_formats texture_rdo \
         texture_format texture_cap"
    );
    let misspelt = PlanOptions { only: vec!["texture_caps".into()], ..PlanOptions::default() };
    let error =
        Plan::of(&with_map("").open(Mode::Auto), &misspelt, &Progress::default()).unwrap_err();
    assert!(error.to_string().contains("Did you mean texture_cap"), "{error}");
}

#[test]
fn the_bloom_kernel_stays_for_a_package_that_turns_on_convolution_bloom_and_without_paks() {
    let with_kernel = |packaging| {
        let mut cook = with_map(packaging);
        cook.add("/Engine/EngineMaterials/DefaultBloomKernel", "Texture2D", 800 * KB);
        cook
    };
    let unread = plan(&with_kernel(""));
    assert!(
        unread.steps.len() == 1
            && lacks(&unread, "Convolution bloom was not looked for in 1 package")
    );

    let mut cook = with_kernel("");
    cook.add("/Game/BP_Water", "Blueprint", KB)
        .file("Content/BP_Water.uasset", uncooked_naming("/Game/BP_Water", "BM_FFT"));
    let used = plan(&cook);
    assert!(used.steps.is_empty() && says(&used, "BP_Water turns that on"), "{used:?}");

    let loose = plan(&with_kernel("UsePakFile=False"));
    assert!(loose.steps.is_empty() && says(&loose, "staged without paks"));
}

#[test]
fn a_package_that_only_a_cooked_header_imports_is_not_removed() {
    let mut cook = with_map("");
    cook.add("/Game/StarterContent/SM_Imported", "StaticMesh", 80 * KB).add(
        "/Game/StarterContent/SM_Idle",
        "StaticMesh",
        40 * KB,
    );
    cook.add_importing(
        "/Game/BP_Door",
        "Blueprint",
        ExportWriter::opaque(vec![1; 9]),
        &["/Game/StarterContent/SM_Imported"],
    );
    assert_eq!(prices(&only(&cook, Measure::Cooked, "unwanted")), ["unwanted:starter-content 40"]);
}

/// An editor's file whose name table has this name.
fn uncooked_naming(package: &str, name: &str) -> Vec<u8> {
    let asset = HeaderAsset {
        name: name.to_owned(),
        class: "/Script/Engine.Blueprint".to_owned(),
        tags: Vec::new(),
    };
    crate::format::package::write::header(package, &asset, &[], false)
}
