//! The steps on the files beside the containers.

use super::*;

pub(super) fn staged(program: &str) -> Cook {
    let mut cook = with_map("");
    cook.other_files.push(fixture::pak(
        &format!("{STAGED}/Game/Content/Paks/Game.pak"),
        &[("Game/Content/Maps/Menu.umap", vec![0; 100 << 10])],
    ));
    for (path, kilobytes) in [
        ("Game.exe", 1),
        (&format!("Game/Binaries/Win64/{program}"), 1000),
        ("Game/Binaries/Win64/openimagedenoise.DLL", 200),
        ("Game/Binaries/Win64/tbb12.dll", 10),
        ("Game/Plugins/Own/Binaries/Win64/tbb12.dll", 20),
        ("Engine/Binaries/ThirdParty/Vulkan/Win64/Layer.dll", 30),
        ("Engine/Binaries/Win64/CrashReportClient.exe", 90),
        ("Engine/Extras/Redist/en-us/UEPrereqSetup_x64.exe", 150),
    ] {
        cook.file(&format!("{STAGED}/{path}"), vec![0; kilobytes << 10]);
    }
    cook
}

fn of_programs(cook: &Cook, measure: Measure) -> Plan {
    let kinds = ["shipping_config", "plugin_binaries", "prerequisites", "crash_reporter"]
        .map(str::to_owned);
    plan_with(&cook.open(Mode::Auto), |options| {
        (options.measure, options.only) = (Some(measure), kinds.into())
    })
}

#[test]
fn an_install_plan_prices_the_programs_and_no_other_plan_does() {
    let plan = of_programs(&staged("Game.exe"), Measure::Install);
    let rest = [
        "plugin_binaries:OpenImageDenoise 210",
        "prerequisites:installer 150",
        "crash_reporter:client 90",
    ];
    assert_eq!(prices(&plan), [&["shipping_config:Shipping 550"], &rest[..]].concat());
    assert_eq!(
        Vec::from_iter(plan.steps.iter().map(|step| step.basis.is_some())),
        [true, false, false, false]
    );
    assert_eq!(prices(&of_programs(&staged("Game-Win64-Shipping.exe"), Measure::Install)), rest);

    let shipped = of_programs(&staged("Game.exe"), Measure::Shipped);
    assert!(shipped.steps.is_empty() && lacks(&shipped, "Plan by the install size"));
}

#[test]
fn a_program_that_the_manifest_lists_and_the_build_lacks_is_not_checked() {
    let mut cook = staged("Game.exe");
    cook.without(&format!("{STAGED}/Game/Binaries/Win64/Game.exe"));
    cook.file(
        &format!("{STAGED}/Manifest_NonUFSFiles_Win64.txt"),
        "Game/Binaries/Win64/Game.exe\t2024\n",
    );
    let plan = only(&cook, Measure::Install, "shipping_config");
    assert!(
        plan.steps.is_empty()
            && lacks(&plan, "lists Game/Binaries/Win64/Game.exe, which this build lacks")
    );
}
