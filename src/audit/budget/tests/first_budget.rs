//! Warning levels, and the first budget of a build.

use crate::audit::{Budget, Status, first_budget};
use crate::fixture::Cook;
use crate::manage::Mode;
use crate::{Progress, fixture, report};

#[test]
fn past_a_warning_level_a_build_passes_and_junit_tells_the_three_results_apart() {
    let build = fixture::shooter().open(Mode::Auto);
    let text = "total = { warn = '2 MB', max = '3 MB' }\n[chunks]\n1 = { warn = '1 MB' }\n2 = { warn = '1 KB', max = '2 KB' }\n[classes]\n'<A&B>' = '1 MB'";
    let verdicts = Budget::parse(text).unwrap().checked(&build, None);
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
        let budget =
            Budget::parse(&first_budget(&now, 10.0, None, &Progress::default()).unwrap()).unwrap();
        let results =
            |build| Vec::from_iter(budget.checked(build, None).iter().map(report::result_word));
        assert_eq!(
            [&now, &warned, &failed].map(results),
            [["passed"; 3], ["warning"; 3], ["failed"; 3]]
        );
    }
}

#[test]
fn a_first_budget_guards_the_maps_leaves_out_small_parts_and_says_what_is_unguarded() {
    let mut cook = Cook::new("");
    cook.add("/Game/Maps/Cave", "World", 13 << 10).add("/Game/Art/T", "Texture2D", 250 << 20);
    cook.edges("Cave", fixture::HARD, "T");
    let text = first_budget(&cook.open(Mode::Auto), 10.0, Some(2.0), &Progress::default()).unwrap();
    let limit = "{ warn = \"263 MB\", max = \"276 MB\"";
    for line in [
        format!("total = {limit}, growth = \"2%\""),
        format!("Map = {limit}"),
        format!("fully_streamed = {limit}"),
        "# - The shaders: ".to_owned(),
    ] {
        assert!(text.contains(&line), "{line} in {text}");
    }
    assert!(!text.contains("/Game/Maps") && !text.contains("World"), "{text}");
}
