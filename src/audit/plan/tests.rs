//! Plans for small cooks, whose prices are worked out by hand, and for random ones.

use super::*;
use crate::fixture::media::{streaming_texture, texture};
use crate::fixture::{self, Cook, HARD, KB, SOFT};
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
    cook
}

fn with_plugins(packaging: &str) -> Cook {
    let mut cook = with_map(packaging);
    for (package, kilobytes) in [
        ("/NNEDenoiser/Model", 900),
        ("/HairStrands/M_Hair", 30),
        ("/DeformerGraph/DG_Skin", 20),
        ("/Water/M_Lake", 70),
        ("/Landmass/M_Brush", 60),
        ("/Paper2D/M_Sprite", 80),
        ("/OpenXR/SM_Controller", 40),
        ("/Niagara/M_Default", 500),
        ("/MyFeature/T_Own", 400),
        ("/Engine/EngineMaterials/DefaultMaterial", 300),
    ] {
        cook.add(package, "Material", kilobytes * KB);
    }
    cook.edges("M_Hair", HARD, "DG_Skin DefaultMaterial").edges("M_Lake", HARD, "M_Brush");
    cook.edges("Menu", SOFT, "M_Lake").edges(
        "Menu",
        HARD,
        "/Script/Paper2D /Script/HeadMountedDisplay",
    );
    cook
}

#[test]
fn only_engine_plugins_whose_content_and_code_the_game_never_refers_to_are_disabled() {
    let plan = plan(&with_plugins(""));
    assert_eq!(prices(&plan), ["plugin:NNEDenoiser 900", "plugin:DeformerGraph+HairStrands 50"]);
    let entries = format!("{{\"Plugins\": [{}]}}", plan.steps[1].lines.as_ref().unwrap().text);
    let plugins = crate::format::descriptor::Descriptor::parse(entries.as_bytes()).unwrap().plugins;
    let plugins = Vec::from_iter(plugins.iter().map(|one| (one.name.as_str(), one.enabled)));
    assert_eq!(plugins, [("DeformerGraph", false), ("HairStrands", false)]);
    assert!(plan.steps[0].risk.contains("path tracer. The .uproject does not ask for it"));
}

#[test]
fn a_plugin_that_the_settings_name_stays_unless_the_line_is_the_engines_default() {
    let always = "+DirectoriesToAlwaysCook=(Path=/NNEDenoiser)\n+DirectoriesToAlwaysCook=(Path=/HairStrands)";
    let plan = plan(&with_plugins(always));
    assert_eq!(prices(&plan), ["plugin:NNEDenoiser 900"]);
    assert!(plan.steps[0].how.contains("Also delete its DirectoriesToAlwaysCook lines"));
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
    let mut cook = with_map("+DirectoriesToAlwaysCook=(Path=/Game/StarterContent/Audio)");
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
    assert!(plan.notes[0].contains("keep 641 KB in the build: StarterMap."), "{:?}", plan.notes);
}

#[test]
fn textures_are_merged_then_compressed_then_capped_and_each_step_prices_what_is_left() {
    let mut cook = with_map("");
    cook.add_cooked("/Game/Art/T_Wall", "Texture2D", streaming_texture(4096, 1));
    cook.add_cooked("/Game/Art/T_WallCopy", "Texture2D", streaming_texture(4096, 1));
    cook.add_cooked("/Game/Art/T_Plain", "Texture2D", texture(&["PF_B8G8R8A8"], 2048, 2, 1024, 2));
    cook.add_cooked("/Game/Art/T_Sky", "Texture2D", streaming_texture(2048, 3))
        .tag("LODGroup", "TEXTUREGROUP_Skybox");
    cook.add_cooked("/Game/Art/T_Sprite", "Texture2D", texture(&["PF_B8G8R8A8"], 512, 1, 512, 4))
        .tag("Filter", "TF_Nearest");
    cook.edges("Menu", HARD, "T_Wall");
    let plan = plan(&cook);
    let copy = (cook.file_bytes("T_WallCopy", &["uasset", "uexp", "ubulk"]) + 512) >> 10;
    // T_Plain has mips of 16 and 4 MB, of which a quarter stays. T_Wall's first two take 8 and 2 MB.
    let (compressed, to_2048, to_1024) = (15 << 10, 8 << 10, (4 + 2) << 10);
    assert_eq!(
        prices(&plan),
        [
            format!("identical:same-data {copy}"),
            format!("texture_format:colour {compressed}"),
            format!("texture_cap:2048:/Game/Art {to_2048}"),
            format!("texture_cap:1024:/Game/Art {to_1024}"),
        ]
    );
    assert!(plan.saved().exact().is_some());
}

#[test]
fn without_its_mips_a_texture_is_priced_at_the_size_that_its_bytes_allow() {
    let mut cook = with_map("");
    // Both were imported at 4096. BC1 with mips takes 10,923 KB there, and a quarter at 2048.
    cook.add("/Game/A/T_Full", "Texture2D", 10_924 * KB).tag("Dimensions", "4096x4096");
    cook.add("/Game/B/T_Capped", "Texture2D", 2_732 * KB).tag("Dimensions", "4096x4096");
    cook.add("/Game/B/T_Untagged", "Texture2D", 9_000 * KB);
    let plan = plan(&cook);
    assert_eq!(
        prices(&plan),
        [
            "texture_cap:2048:/Game/A 8192",
            "texture_cap:1024:/Game/B 2048",
            "texture_cap:1024:/Game/A 2048"
        ]
    );
    assert!(plan.taken().all(|step| step.saved.is_partial()));
    assert!(
        plan.not_checked
            .iter()
            .any(|one| one.reason.starts_with("Of 3 textures, 1 could not be priced"))
    );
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
        "/Water",
        "/PCG",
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
        let by_harm = [
            "plugin",
            "engine_content",
            "unwanted",
            "identical",
            "duplicated",
            "shader_format",
            "texture_format",
            "texture_cap",
        ];
        assert!(
            plan.steps
                .is_sorted_by_key(|step| by_harm.iter().position(|key| *key == step.kind.key))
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
fn a_cap_is_split_by_folder_unless_no_few_folders_hold_most_of_it() {
    let ids = |folders: usize| {
        let mut cook = with_map("");
        for folder in 0..folders {
            cook.add(&format!("/Game/World/Area{folder}/T_{folder}"), "Texture2D", 2_732 * KB)
                .tag("Dimensions", "2048x2048");
        }
        Vec::from_iter(plan(&cook).steps.into_iter().map(|step| step.id))
    };
    assert_eq!(
        ids(2),
        ["texture_cap:1024:/Game/World/Area0", "texture_cap:1024:/Game/World/Area1"]
    );
    assert_eq!((ids(11).len(), ids(11)[0].as_str()), (9, "texture_cap:1024:others"));
    assert_eq!(ids(30), ["texture_cap:1024:/Game/World"]);
}
