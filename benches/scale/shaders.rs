//! Attributing a million shaders to their materials.

use std::path::{Path, PathBuf};
use std::process::Command;

use cookscope::bench;

use crate::timing::{compare, md5sum, process};
use crate::{Result, Subject, apart};

const MATERIALS: u64 = 50_000;
const PROGRAM: &str = env!("CARGO_BIN_EXE_cookscope");

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("shaders")
}

/// Writes the cook, and checks the answer on it.
pub fn prepare() -> Result {
    let (shaders, code_bytes) = bench::write_shader_cook(&folder(), MATERIALS)?;
    let output =
        Command::new(PROGRAM).arg("shaders").arg(folder()).args(["--format", "json"]).output()?;
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    assert_eq!(answer["attributed_bytes"], code_bytes);
    assert_eq!(answer["packages"].as_array().map(Vec::len), Some(MATERIALS as usize));
    println!("\nShaders: {shaders} in {MATERIALS} maps");
    Ok(())
}

pub fn run(yardstick: &Subject) -> Result {
    apart(["--prepare-shaders".to_owned()])?;
    let folder = &folder().display().to_string();
    compare(vec![
        md5sum(&yardstick.registry),
        process("opening the cook", &[PROGRAM, "audit", folder, "--limit", "1"]),
        process("opening it and attributing its shaders", &[PROGRAM, "shaders", folder]),
    ]);
    Ok(())
}
