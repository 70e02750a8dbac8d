//! The patch between two builds of 1 GiB, with its changed blocks, against only reading both.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::commands::{PROGRAM, output};
use crate::timing::{case, compare, process, seconds};

const MIB: u64 = 1 << 20;
const PAKS: u64 = 4;
const FILES_PER_PAK: u64 = 1024;
const FILE_BYTES: u64 = MIB / 4;
/// Every 64th file changes. It starts a few KB after a block does, so it lies within that block.
const CHANGE_EVERY: u64 = 64;
const BUILDS: [&str; 2] = ["Old", "New"];

fn pak(folder: &Path, build: &str, chunk: u64) -> PathBuf {
    folder.join(build).join(format!("pakchunk{chunk}-Windows.pak"))
}

pub fn prepare(folder: &Path) -> Result {
    for (build, chunk) in BUILDS.into_iter().flat_map(|build| (0..PAKS).map(move |at| (build, at)))
    {
        let seed = |file: u64| {
            let is_changed = build == "New" && file.is_multiple_of(CHANGE_EVERY);
            2 * (chunk * FILES_PER_PAK + file) + u64::from(is_changed)
        };
        let seeds: Vec<u64> = (0..FILES_PER_PAK).map(seed).collect();
        let (path, name) = (pak(folder, build, chunk), format!("Chunk{chunk}"));
        cookscope::bench::write_noise(&path, &name, &seeds, FILE_BYTES as usize)?;
    }
    Ok(())
}

/// The yardstick: one thread reads every byte into one buffer, and does nothing with it.
fn read_all(folder: &Path) {
    let mut buffer = vec![0; MIB as usize];
    for (build, chunk) in BUILDS.into_iter().flat_map(|build| (0..PAKS).map(move |at| (build, at)))
    {
        let mut file = std::fs::File::open(pak(folder, build, chunk)).unwrap();
        while file.read(&mut buffer).unwrap() > 0 {}
    }
}

pub fn run() -> Result {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    crate::apart([format!("--prepare-patch={}", folder.path().display())])?;
    let [old, new] = BUILDS.map(|build| folder.path().join(build).display().to_string());
    let line = [PROGRAM, "diff", &old, &new, "--format", "json"];

    let answer: serde_json::Value = serde_json::from_str(&output(&line)?)?;
    let changed = PAKS * FILES_PER_PAK / CHANGE_EVERY;
    assert_eq!(answer["patch"]["whole_bytes"], changed * FILE_BYTES);
    // A version 11 index has no hashes of files, so it stays the same.
    assert_eq!(answer["patch"]["block_bytes"], changed * MIB);

    println!("\nThe patch between two builds of {} MiB", PAKS * FILES_PER_PAK * FILE_BYTES / MIB);
    compare(vec![
        case("reading both builds", || seconds(|| read_all(folder.path()))),
        process("diff, with changed blocks", &line),
        process("diff --no-blocks", &[&line[..], &["--no-blocks"]].concat()),
    ]);
    Ok(())
}
