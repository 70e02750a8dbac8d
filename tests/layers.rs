//! A folder of `src/` imports only from the folders before it.

use std::fs;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;

/// The order of the table in `docs/contributing/architecture.md`. The files directly in `src/` serve all of them.
const LAYERS: [&str; 20] = [
    "name", "format", "picture", "mount", "registry", "manage", "loader", "discover", "build",
    "audit", "snapshot", "project", "history", "sample", "report", "ui", "cli", "fuzz", "bench",
    "bin",
];

/// What the crate's root exports from a folder.
const EXPORTS: [(&str, &str); 5] = [
    ("Build", "build"),
    ("BuildInfo", "discover"),
    ("BuildKind", "discover"),
    ("OpenOptions", "build"),
    ("Project", "project"),
];

/// The same for the folders of `src/ui/`.
const WINDOW_LAYERS: [&str; 4] = ["kit", "state", "views", "shell"];

fn layer(name: &str) -> Option<usize> {
    let folder = EXPORTS.iter().find(|export| export.0 == name).map_or(name, |export| export.1);
    LAYERS.iter().position(|layer| *layer == folder)
}

/// The layers after `folder` that a source file names. Its comments, its tests and its
/// public exports may name any.
fn later_layers(folder: &str, source: &str) -> Vec<&'static str> {
    let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = product
        .lines()
        .filter(|line| {
            !line.trim_start().starts_with("//") && !line.trim_start().starts_with("pub use")
        })
        .collect();
    let paths = Regex::new(r"(?-u)crate::(\w+|\{[^;]*\})").unwrap();
    let first_names = Regex::new(r"(?-u)(?:^|^\{|,)\s*(\w+)").unwrap();
    let mut later = Vec::new();
    for path in paths.captures_iter(code.as_bytes()) {
        for name in first_names.captures_iter(&path[1]) {
            let imported = layer(str::from_utf8(&name[1]).unwrap());
            later.extend(imported.filter(|_| imported > layer(folder)).map(|at| LAYERS[at]));
        }
    }
    later
}

/// The source files below a folder, without those that hold only tests.
fn product_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .filter(|path| path.file_stem().unwrap() != "tests")
        .flat_map(|path| if path.is_dir() { product_files(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

#[test]
fn no_folder_imports_from_a_later_layer() {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    for folder in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        if name == "fixture" {
            continue; // Only tests use it.
        }
        assert!(layer(name).is_some(), "src/{name} needs a place in LAYERS");
        for file in product_files(&folder) {
            let later = later_layers(name, &fs::read_to_string(&file).unwrap().replace('\r', ""));
            assert!(later.is_empty(), "{} imports from {later:?}", file.display());
        }
    }
}

/// Views are private to `ui/views/`, so the compiler keeps the shell from naming one.
#[test]
fn the_window_has_four_layers_and_no_view_imports_another() {
    let ui = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui");
    let folders = fs::read_dir(ui.join("views")).unwrap().map(|entry| entry.unwrap().path());
    let views: Vec<PathBuf> = folders.filter(|path| path.is_dir()).collect();
    assert!(views.len() > 1);
    for (at, layer) in WINDOW_LAYERS.into_iter().enumerate() {
        for file in product_files(&ui.join(layer)) {
            let mut forbidden: Vec<String> =
                WINDOW_LAYERS[at + 1..].iter().map(|later| format!("ui::{later}")).collect();
            // These two forms would hide an import from this test.
            forbidden.extend(["crate::ui::{", "super::super"].map(str::to_owned));
            if layer == "kit" {
                forbidden
                    .extend(["crate::audit", "crate::registry", "crate::Build"].map(str::to_owned));
            }
            for other in views.iter().filter(|view| layer == "views" && !file.starts_with(view)) {
                let name = other.file_name().unwrap().to_str().unwrap();
                forbidden.extend([format!("views::{name}"), format!("super::{name}::")]);
            }
            let source = fs::read_to_string(&file).unwrap();
            let found = forbidden.iter().find(|path| source.contains(path.as_str()));
            assert_eq!(found, None, "in {}", file.display());
        }
    }
}

#[test]
fn every_way_of_writing_an_import_is_seen() {
    assert_eq!(later_layers("mount", "use crate::audit::Table;"), ["audit"]);
    assert_eq!(
        later_layers("mount", "use crate::{\n    Build,\n    Result, ui,\n};"),
        ["build", "ui"]
    );
    assert_eq!(later_layers("mount", "let text = crate::report::text(1);"), ["report"]);
    assert_eq!(later_layers("mount", "use crate::{Error, format};\n/// [`crate::Build`]"), [""; 0]);
}
