//! Opening a stored obb, beside opening the same files in a folder.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::Result;
use crate::commands::{PROGRAM, output};
use crate::timing::{compare, process};

const PACKAGES: usize = 50_000;
/// With the packages, these take the obb past 4 GiB, where it needs Zip64.
const BULK_PAKS: usize = 16;
const BULK_PAK_BYTES: usize = 256 << 20;

const FOLDER: &str = "Android_ASTC";
const OBB: &str = "main.1.com.example.game.obb";

/// Writes the game into `top`, as a folder and as an obb.
pub fn prepare(top: &Path) -> Result {
    let mut obb = ZipWriter::new(BufWriter::new(File::create(top.join(OBB))?));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for chunk in 0..=BULK_PAKS {
        let member = format!("Game/Content/Paks/pakchunk{chunk}-{FOLDER}.pak");
        let pak = top.join(FOLDER).join(&member);
        match chunk {
            0 => cookscope::bench::write_packages(&pak, PACKAGES, 4096)?,
            _ => cookscope::bench::write_movie(&pak, chunk, BULK_PAK_BYTES)?,
        }
        obb.start_file(member, stored)?;
        io::copy(&mut File::open(pak)?, &mut obb)?;
    }
    // Otherwise the disk would still be busy with it while the runs are timed.
    Ok(obb.finish()?.into_inner()?.sync_all()?)
}

pub fn run() -> Result {
    let top = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    crate::apart([format!("--prepare-obb={}", top.path().display())])?;
    let [folder, obb] = [FOLDER, OBB].map(|name| top.path().join(name).display().to_string());

    let all_rows = |path: &str| output(&[PROGRAM, "audit", path, "--format", "csv"]);
    let rows = all_rows(&folder)?;
    assert_eq!(rows.lines().count(), 1 + PACKAGES);
    assert!(rows == all_rows(&obb)?, "the obb differs from its folder");

    let megabytes = std::fs::metadata(&obb)?.len() / 1_000_000;
    println!("\nOpening a stored obb of {megabytes} MB, which should take at most 1.2 x");
    let audit = |name, path| process(name, &[PROGRAM, "audit", path, "--limit", "10"]);
    compare(vec![audit("its folder", &folder), audit("the obb", &obb)]);
    Ok(())
}
