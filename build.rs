//! Gives the Windows programs their icon, and turns on the tests that read the corpus of
//! engine-written files where that lies beside us.

use std::path::Path;

fn main() {
    let marker = "../shared/corpus/cooks/diffs.json";
    println!("cargo::rerun-if-changed=build.rs");
    if Path::new(marker).exists() {
        println!("cargo::rerun-if-changed={marker}");
        println!("cargo::rustc-cfg=has_corpus");
    }
    #[cfg(feature = "gui")]
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        println!("cargo::rerun-if-changed=assets/icon.ico");
        // That takes a resource compiler, which a cross build may lack.
        if let Err(error) =
            winresource::WindowsResource::new().set_icon("assets/icon.ico").compile()
        {
            println!("cargo::warning=the program will have no icon in Explorer: {error}");
        }
    }
}
