//! Looking into 100,000 packages of a compressed container.

use std::path::{Path, PathBuf};

use cookscope::{Build, Project, bench};

use crate::timing::{case, compare, process, seconds};
use crate::{Result, apart};

const PACKAGES: usize = 100_000;
const PROGRAM: &str = env!("CARGO_BIN_EXE_cookscope");

fn pak() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("media/Game/Content/Paks/Game-Windows.pak")
}

pub fn prepare() -> Result {
    Ok(if pak().exists() { Ok(()) } else { bench::write_media(&pak(), PACKAGES) }?)
}

fn open() -> Build {
    let progress = &Default::default();
    let project = Project::discover(pak(), progress).unwrap();
    project.open(&project.builds()[0], &Default::default(), progress).unwrap()
}

pub fn run() -> Result {
    apart(["--prepare-inside".to_owned()])?;
    let megabytes = std::fs::metadata(pak())?.len() / 1_000_000;
    println!("\nInside: {PACKAGES} packages in a Zlib pak of {megabytes} MB");
    let path = &pak().display().to_string();
    compare(vec![
        process("opening it", &[PROGRAM, "audit", path, "--limit", "1"]),
        process(
            "opening it and looking inside",
            &[PROGRAM, "audit", path, "--limit", "1", "--sort", "mips"],
        ),
    ]);
    assert_eq!(bench::look_inside(&open())?, PACKAGES * 7 / 10);
    let timed = |work: fn(&Build) -> cookscope::Result<usize>| {
        move || {
            let build = open();
            seconds(|| work(&build).unwrap())
        }
    };
    compare(vec![
        case("only reading the headers and exports", timed(bench::read_headers_and_exports)),
        case("looking inside", timed(bench::look_inside)),
    ]);
    Ok(())
}
