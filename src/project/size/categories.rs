//! Names the top of the size tree, and says where in it a file or a package belongs.

use crate::mount::path;
use crate::name::fold;
use crate::registry::Registry;

pub(crate) const SHADERS: &str = "Shaders";
pub(crate) const INDEXES: &str = "Indexes and padding";
pub(super) const BINARIES: &str = "Binaries";
pub(super) const NOT_INSTALLED: &str = "Symbols, manifests and logs";
pub(super) const NOT_SENT: &str = "Symbols, and files for other devices";
pub(super) const UNREAD: &str = "Containers that are not mounted";

/// A category, with the extensions and the folders that put a file into it. The first that fits wins.
const CATEGORIES: &[(&str, &[&str], &[&str])] = &[
    (
        "Movies",
        &["mp4", "m4v", "mov", "webm", "wmv", "avi", "mkv", "bk2", "bik", "usm"],
        &["Movies"],
    ),
    ("Localization data", &["locres", "locmeta"], &["Localization", "Internationalization"]),
    (BINARIES, &["exe", "dll", "so", "dylib", "dex"], &["Binaries", "Frameworks", "MacOS"]),
    ("Registry and settings", &["ini", "uproject", "uplugin", "upluginmanifest"], &[]),
    ("Audio banks", &["bnk", "wem", "bank"], &[]),
    ("Slate images and fonts", &[], &["Slate", "SlateDebug"]),
];

/// Whether a loose file is there for the developer, and is not given to a player.
pub(in crate::project) fn is_never_installed(file: &str) -> bool {
    let name = path::file_name(file);
    let is_manifest =
        fold::strip_prefix(name, "Manifest_").is_some() && path::has_extension(name, "txt");
    // A game that has been run keeps its logs and saved games here.
    let is_saved =
        path::folder(file).split('/').take(2).any(|folder| folder.eq_ignore_ascii_case("Saved"));
    is_manifest
        || is_saved && !path::is_container(name) && !path::has_extension(name, "ucas")
        || fold::is_any(path::extension(name), &["pdb", "debug", "sym", "udebugsymbols"])
        || fold::contains(file, ".dSYM/")
}

/// The top part for a file that is no package, no shader and no container.
pub(super) fn of_file(file: &str) -> &'static str {
    let (name, folder) = (path::file_name(file), path::folder(file));
    let fits = |(_, extensions, folders): &&(&str, &[&str], &[&str])| {
        fold::is_any(path::extension(name), extensions)
            || folder.split('/').any(|part| fold::is_any(part, folders))
    };
    match CATEGORIES.iter().find(fits) {
        Some((category, ..)) => category,
        None if name.eq_ignore_ascii_case(Registry::FILE_NAME) => "Registry and settings",
        // An Apple app's program has no extension.
        None if path::has_extension(folder, "app") && !name.contains('.') => BINARIES,
        None => "Other files",
    }
}

/// The top part for the packages of a root, such as `Game`.
pub(super) fn of_root(root: &str) -> String {
    match root {
        _ if root.eq_ignore_ascii_case("Game") => "Game content".to_owned(),
        _ if root.eq_ignore_ascii_case("Engine") => "Engine content".to_owned(),
        _ if Registry::UNNAMED.trim_matches('/') == root => "Packages without names".to_owned(),
        plugin => format!("{plugin} plugin"),
    }
}

/// A downloaded file's path from the root of the game, without the archives and folders above that.
pub(crate) fn in_game<'a>(file: &'a str, project: &str) -> &'a str {
    let starts = [0].into_iter().chain(file.match_indices('/').map(|(at, _)| at + 1));
    let is_top = |rest: &&str| {
        rest.split_once('/').is_some_and(|(top, _)| fold::is_any(top, &[project, "Engine"]))
    };
    starts.map(|at| &file[at..]).find(is_top).unwrap_or(file)
}
