//! The steps that merge, compress and cap textures.

use super::*;

#[test]
fn textures_are_merged_then_compressed_then_capped_and_each_step_prices_what_is_left() {
    let mut cook = with_map("");
    cook.add_cooked("/Game/Art/T_Wall", "Texture2D", streaming_texture(4096, 1)).setting("Default");
    cook.add_cooked("/Game/Art/T_WallCopy", "Texture2D", streaming_texture(4096, 1))
        .setting("Default");
    cook.add_cooked("/Game/Art/T_Plain", "Texture2D", texture(&["PF_B8G8R8A8"], 2048, 2, 1024, 2))
        .setting("EditorIcon");
    cook.add_cooked("/Game/Art/T_Sky", "Texture2D", streaming_texture(2048, 3))
        .setting("Default")
        .tag("LODGroup", "TEXTUREGROUP_Skybox");
    cook.add_cooked("/Game/Art/T_Sprite", "Texture2D", texture(&["PF_B8G8R8A8"], 512, 1, 512, 4))
        .setting("EditorIcon")
        .tag("Filter", "TF_Nearest");
    cook.edges("Menu", HARD, "T_Wall");
    let plan = plan(&cook);
    let copy = (cook.file_bytes("T_WallCopy", &["uasset", "uexp", "ubulk"]) + 512) >> 10;
    // T_Plain has mips of 16 and 4 MB, of which a quarter stays. T_Wall's first two take 8 and 2 MB.
    let (compressed, to_2048, to_1024) = (15 << 10, 8 << 10, 2 << 10);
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
    assert!(
        says(
            &plan,
            "spares the 2048x2048 texture /Game/Art/T_Plain, of 5.0 MB. It is for the interface"
        ),
        "{:?}",
        plan.notes
    );
}

#[test]
fn without_its_mips_a_texture_is_priced_at_the_size_that_its_bytes_allow() {
    let mut cook = with_map("");
    // Both were imported at 4096. BC1 with mips takes 10,923 KB there, and a quarter at 2048.
    cook.add("/Game/A/T_Full", "Texture2D", 10_924 * KB)
        .setting("Default")
        .tag("Dimensions", "4096x4096");
    cook.add("/Game/B/T_Capped", "Texture2D", 2_732 * KB)
        .setting("Default")
        .tag("Dimensions", "4096x4096");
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
fn a_cap_is_split_by_folder_unless_no_few_folders_hold_most_of_it() {
    let ids = |folders: usize| {
        let mut cook = with_map("");
        for folder in 0..folders {
            cook.add(&format!("/Game/World/Area{folder}/T_{folder}"), "Texture2D", 2_732 * KB)
                .setting("Default")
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

#[test]
fn the_last_step_keeps_no_texture_that_the_target_does_not_need() {
    let (mut random, mut trimmed) = (fastrand::Rng::with_seed(23), 0);
    for _ in 0..60 {
        let mut cook = with_map("");
        for number in 0..20 {
            let (sides, kilobytes) =
                [("2048x2048", 2_732), ("4096x4096", 10_924), ("8192x8192", 43_692)]
                    [random.usize(..3)];
            cook.add(
                &format!("/Game/{}/T{number}", ["A", "B"][random.usize(..2)]),
                "Texture2D",
                kilobytes * KB * random.i64(1..3),
            );
            cook.setting("Default").tag("Dimensions", sides);
        }
        let build = cook.open(Mode::Auto);
        let whole = plan_with(&build, |_| {});
        let target = random.u64(1..=whole.saved_bytes().max(1));
        let plan = plan_with(&build, |options| options.target = Some(Target::Bytes(target)));
        assert_eq!(plan.is_reached(), whole.saved_bytes() > 0);
        let Some(last) = plan.steps.last().filter(|step| step.texture_change.is_some()) else {
            continue;
        };
        assert_eq!(
            last.saved.counted(),
            last.packages.iter().map(|row| row.saved_bytes).sum::<u64>()
        );
        assert!(last.packages.iter().all(|row| plan.saved_bytes() - row.saved_bytes < target));
        trimmed +=
            usize::from(last.packages.len() < whole.steps[plan.steps.len() - 1].packages.len());
    }
    assert!(trimmed > 10, "{trimmed}");
}

#[test]
fn only_a_colour_texture_gets_another_compression_setting() {
    let mut cook = with_map("");
    for (name, setting, sides) in [
        ("T_Logo", "EditorIcon", "1024x1024"),
        ("T_Card", "EditorIcon", "1023x1023"),
        ("T_Rock_N", "Normalmap", "1023x1023"),
        ("T_Rock_ORM", "Masks", "1023x1023"),
        ("T_Wall_Mask", "EditorIcon", "1024x1024"),
        ("T_Cliff", "HDR", "512x1024"),
    ] {
        cook.add(&format!("/Game/{name}"), "Texture2D", 4097 * KB)
            .setting(setting)
            .tag("Dimensions", sides);
    }
    cook.add_cooked("/Game/T_Untagged", "Texture2D", texture(&["PF_B8G8R8A8"], 512, 1, 512, 4));
    let (build, plan) = (cook.open(Mode::Auto), only(&cook, Measure::Cooked, "texture_format"));
    let describe = |step: &Step| {
        let names = step.packages.iter().map(|row| crate::audit::short_name(&build, row.package));
        (Vec::from_iter(names).join(" "), step.how.contains("BC7"))
    };
    let steps = std::collections::BTreeMap::from_iter(plan.steps.iter().map(describe));
    assert_eq!(
        steps,
        [("T_Card".into(), true), ("T_Logo".into(), true), ("T_Rock_N T_Rock_ORM".into(), false)]
            .into()
    );
    assert!(lacks(&plan, "The settings of 1 texture are not known"));
}
