//! Packages that staging leaves out on purpose.

use crate::audit::{Budget, Status, Summary};
use crate::fixture::{Cook, cell, keyed, warnings};
use crate::{Build, fixture};

const BLOOM: &str = "/Engine/EngineMaterials/DefaultBloomKernel";

/// A cook of three packages, of which the pak holds those named.
fn staged(platform: &str, in_pak: &[&str], rules: &str) -> Build {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Start", "DataAsset", 10).add("/Game/Debug/T_Grid", "Texture2D", 10).add(
        BLOOM,
        "Texture2D",
        10,
    );
    cook.edges("Start", fixture::HARD, "/Script/Engine")
        .file("Config/DefaultPakFileRules.ini", rules);
    let paths = [
        "Game/Content/Maps/Start.umap",
        "Game/Content/Debug/T_Grid.uasset",
        "Engine/Content/EngineMaterials/DefaultBloomKernel.uasset",
    ];
    let files: Vec<_> = paths
        .into_iter()
        .filter(|path| in_pak.iter().any(|name| path.contains(name)))
        .map(|path| (path, [0; 10]))
        .collect();
    if !files.is_empty() {
        cook.other_files.push(fixture::pak(
            &format!("Saved/StagedBuilds/{platform}/Game/Content/Paks/A.pak"),
            &files,
        ));
    }
    fixture::opened(cook.files(platform))
}

fn rule_for<'a>(build: &'a Build, name: &str) -> Option<&'a str> {
    build.left_out_by(build.registry().find(name).unwrap())
}

#[test]
fn the_engines_mobile_default_raises_no_alarm_on_phones_alone() {
    let build = staged("Android_ASTC", &["Start", "T_Grid"], "");
    assert_eq!(rule_for(&build, BLOOM), Some("the engine's default for mobile platforms"));
    assert_eq!(
        (cell(&build, BLOOM, keyed("shipped_bytes")).as_str(), warnings(&build)),
        ("0", vec![])
    );
    assert_eq!(crate::report::shipped_caveat(&Summary::of(&build)), None);

    let cleared = "[ExcludeContentForMobile]\n!Files=ClearArray";
    for build in
        [staged("Windows", &["Start", "T_Grid"], ""), staged("IOS", &["Start", "T_Grid"], cleared)]
    {
        assert!(
            rule_for(&build, BLOOM).is_none() && warnings(&build)[0].contains("in no container")
        );
    }
}

#[test]
fn a_projects_rule_is_named_unless_the_containers_show_that_it_did_not_apply() {
    let rules =
        "[NoDebug]\nbExcludeFromPaks=true\nTargets=Shipping\n+Files=\".../Content/Debug/...\"";
    let build = staged("Windows", &["Start", "Bloom"], rules);
    assert_eq!(
        rule_for(&build, "/Game/Debug/T_Grid"),
        Some("[NoDebug] in DefaultPakFileRules.ini")
    );
    let status = |text: &str| Budget::parse(text).unwrap().checked(&build, None)[0].status;
    assert_eq!(status("measure = 'shipped'\ntotal = '1 MB'"), Status::Passed);
    assert_eq!(status("required = ['T_Grid']"), Status::Failed);

    for in_pak in [&["Start", "Bloom", "T_Grid"][..], &[]] {
        assert_eq!(rule_for(&staged("Windows", in_pak, rules), "/Game/Debug/T_Grid"), None);
    }
}
