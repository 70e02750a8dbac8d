//! Names the top of the size tree, and says where in it a file or a package belongs.

use crate::mount::FileClass;
use crate::registry::Registry;

pub(crate) const SHADERS: &str = "Shaders";
pub(crate) const INDEXES: &str = "Indexes and padding";

pub(super) const NOT_INSTALLED: &str = "Symbols, manifests and logs";
pub(super) const NOT_SENT: &str = "Symbols, and files for other devices";
pub(super) const UNREAD: &str = "Containers that are not mounted";

/// The top part for a file that is no package, no shader and no container.
pub(super) fn of_file(file: &str) -> &'static str {
    match FileClass::of_path(file) {
        FileClass::Movie => "Movies",
        FileClass::Localization => "Localization data",
        FileClass::Program => "Binaries",
        FileClass::Settings => "Registry and settings",
        FileClass::AudioBank => "Audio banks",
        FileClass::Slate => "Slate images and fonts",
        _ => "Other files",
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
