//! The guide's script for a nightly job, run on the sample.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

#[test]
fn the_nightly_script_fails_a_build_that_grew_and_keeps_the_baseline_that_passed() {
    let folder = tempfile::Builder::new().prefix("nightly job ").tempdir().unwrap();
    let (program, file) =
        (Path::new(env!("CARGO_BIN_EXE_cookscope")), |name| folder.path().join(name));
    cookscope::sample::write(file("Saltmarsh")).unwrap();
    fs::write(file("budget.toml"), "total = { warn = '100 MB', max = '200 MB' }").unwrap();
    let night = |label: &str, build: &str| {
        let path =
            format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut script = Command::new("bash");
        script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/nightly.sh")).env("PATH", path);
        script.args(["Saltmarsh", "budget.toml", "the history", "out", label, "--platform", build]);
        script.current_dir(folder.path()).output().unwrap().status.code()
    };
    let read = |name| fs::read_to_string(file(name)).unwrap();

    assert_eq!(night("CL 1", "Windows@1.0"), Some(0));
    assert!(read("out/summary.md").starts_with("### The budget holds, with 1 warning"));
    assert_eq!(night("CL/2", "Windows"), Some(1));
    let summary = read("out/summary.md");
    let unfolded = summary.split("<details>").next().unwrap();
    assert!(
        unfolded.lines().count() <= 20 && unfolded.contains("| +21.4 MB | Refinery"),
        "{unfolded}"
    );
    assert!(read("out/budget.xml").contains("failures=\"1\""));
    assert!(read("out/report.html").contains("History of 2 builds"));
    let [baseline, first] =
        ["the history/Windows/accepted/baseline.cookscope", "the history/Windows/CL_1.cookscope"]
            .map(|name| fs::read(file(name)).unwrap());
    assert!(baseline == first);
    assert_eq!(night("CL 3", "NoSuchPlatform"), Some(2));
    assert!(
        read("out/summary.md").contains("could not be checked") && !file("out/budget.xml").exists()
    );

    // A cook that is still running is no first baseline.
    fs::remove_dir_all(file("the history")).unwrap();
    let marker = file("Saltmarsh/Saved/Cooked/Windows/Saltmarsh/Metadata/CookedSettings.txt");
    fs::write(marker, "[CookSettings]\nCookInProgress=True\n").unwrap();
    assert_eq!(night("CL 4", "Windows"), Some(1));
    assert!(
        file("the history/Windows/CL_4.cookscope").exists()
            && !file("the history/Windows/accepted").exists()
    );
}
