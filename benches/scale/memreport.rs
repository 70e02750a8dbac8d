//! Reading a memory report of 100,000 rows.

use std::path::Path;

use crate::timing::{compare, md5sum, process};
use crate::{Result, Subject};

const ROWS: usize = 100_000;

pub fn run(yardstick: &Subject) -> Result {
    let file = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("Large.memreport");
    std::fs::write(file, cookscope::bench::memory_report(ROWS))?;
    println!("\nMemreport: {ROWS} rows, {} MB", std::fs::metadata(file)?.len() / 1_000_000);
    let line = [env!("CARGO_BIN_EXE_cookscope"), "memreport", &file.display().to_string()];
    compare(vec![md5sum(&yardstick.registry), process("memreport", &line)]);
    Ok(())
}
