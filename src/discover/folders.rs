//! Tells what a folder is, from its name and from what it holds.

use crate::mount::path::{self, has_extension};
use crate::mount::{self, DirEntry};
use crate::name::fold;

pub(crate) const GAME_INI: &str = "Config/DefaultGame.ini";

pub(super) fn has_content(entries: &[DirEntry]) -> bool {
    entries.iter().any(|entry| entry.is_folder && entry.name.eq_ignore_ascii_case("Content"))
}

pub(crate) fn project_file(entries: &[DirEntry]) -> Option<&DirEntry> {
    entries.iter().find(|entry| !entry.is_folder && has_extension(&entry.name, "uproject"))
}

pub(super) fn has_plugin_file(entries: &[DirEntry]) -> bool {
    entries.iter().any(|entry| !entry.is_folder && has_extension(&entry.name, "uplugin"))
}

/// The folder at or above `folder` that the engine made for one platform's cook or staged build.
pub(crate) fn platform_folder(folder: &str) -> Option<&str> {
    let is_output = |name: &str| fold::is_any(name, &["Cooked", "StagedBuilds", "EditorCooked"]);
    mount::ancestors(folder).find(|above| is_output(path::file_name(path::folder(above))))
}

pub(super) fn is_inside(folder: &str, outer: &str) -> bool {
    mount::ancestors(folder).any(|above| above == outer)
}
