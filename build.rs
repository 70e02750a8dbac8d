//! Turns on the tests that read the corpus of engine-written files, where that lies beside us.

use std::path::Path;

fn main() {
    let marker = "../shared/corpus/cooks/diffs.json";
    println!("cargo::rerun-if-changed=build.rs");
    if Path::new(marker).exists() {
        println!("cargo::rerun-if-changed={marker}");
        println!("cargo::rustc-cfg=has_corpus");
    }
}
