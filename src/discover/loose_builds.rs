//! Builds that are only folders of packages: uncooked content, and cooks that have no registry.

use super::Storage;
use super::folders::{self, is_inside, platform_folder};
use super::found_build::{FoundBuild, entry};
use super::layout::Layout;
use super::search::Found;
use crate::BuildKind;
use crate::format::package;
use crate::mount::{self, FileSystem, GaveUp, path};
use crate::name::fold;

/// How many folders are searched for a package in a folder that may be anything.
const MAX_FOLDERS: usize = 500;

/// Adds those that `builds` do not account for.
pub(super) fn add(
    files: &FileSystem,
    start: &str,
    found: &mut Found,
    builds: &mut Vec<FoundBuild>,
) {
    // A cook that stopped early may have nothing but the engine's content, so that comes last.
    found.content_owners.sort_by_key(|folder| is_engine(folder));
    let is_beside_engine =
        |folder: &str| files.has_folder(&mount::join(path::folder(folder), "Engine"));
    let is_likely = |folder: &&String| {
        platform_folder(folder).is_some()
            || found.projects.contains(folder)
            || !is_engine(folder) && is_beside_engine(folder)
    };
    for folder in found.content_owners.iter().filter(is_likely) {
        builds.extend(of_cooked_folder(files, folder, builds));
    }
    for folder in &found.projects {
        if builds.iter().all(|(_, build)| build.folder != *folder) {
            builds.extend(of_content(files, folder).unwrap_or_default());
        }
    }
    if builds.is_empty() {
        for folder in &found.content_owners {
            builds.extend(of_cooked_folder(files, folder, builds));
        }
    }
    if builds.is_empty() {
        match of_content(files, start) {
            Ok(build) => builds.extend(build),
            Err(GaveUp) => found.warnings.push(format!(
                "The search for packages stopped at its limit of {MAX_FOLDERS} folders"
            )),
        }
    }
}

fn is_engine(folder: &str) -> bool {
    path::file_name(folder).eq_ignore_ascii_case("Engine")
}

fn is_cooked(files: &FileSystem, package: &str) -> bool {
    let start = files.open(package).and_then(|file| file.read_start(64 << 10));
    start.is_ok_and(|start| package::is_cooked(&start))
}

/// The build of a folder whose `Content` is cooked, unless it is a part of another.
fn of_cooked_folder(files: &FileSystem, folder: &str, others: &[FoundBuild]) -> Option<FoundBuild> {
    let platform = platform_folder(folder);
    let holds_it = |other: &str| match platform {
        Some(platform) => is_inside(other, platform),
        None => {
            is_inside(folder, other)
                || is_engine(folder) && path::folder(other) == path::folder(folder)
        }
    };
    if others.iter().any(|(_, other)| holds_it(&other.folder)) {
        return None;
    }
    files
        .first_package(&mount::join(folder, "Content"))
        .filter(|package| is_cooked(files, package))?;
    let layout = Layout::of_folder(files, folder);
    let storage = if is_engine(folder) {
        Storage::Content { folder: folder.to_owned(), place: "Engine".to_owned() }
    } else {
        Storage::Cooked { place: layout.place.clone() }
    };
    Some(entry(layout, files, folder, storage))
}

/// A project, a plugin, or any folder of packages, if it holds one.
fn of_content(files: &FileSystem, folder: &str) -> Result<Option<FoundBuild>, GaveUp> {
    let Ok(entries) = files.list(folder) else { return Ok(None) };
    let is_project = folders::project_file(&entries).is_some();
    let has_content = folders::has_content(&entries);
    let content = if has_content { mount::join(folder, "Content") } else { folder.to_owned() };
    let sample = match is_project {
        true => ["Content", "Plugins"]
            .iter()
            .find_map(|top| files.first_package(&mount::join(folder, top))),
        false if has_content => files.first_package(&content),
        false => files.first_package_within(&content, MAX_FOLDERS)?,
    };
    let Some(sample) = sample else { return Ok(None) };
    let storage = if is_project {
        Storage::Project
    } else {
        Storage::Content { place: place_in_game(files, &content), folder: content }
    };
    let layout = if is_cooked(files, &sample) {
        Layout { kind: BuildKind::Loose, variant: None, ..Layout::of(&files.describe(folder)) }
    } else {
        Layout::editor()
    };
    Ok(Some(entry(layout, files, folder, storage)))
}

/// The path in the game that gives the packages in a folder their real names.
fn place_in_game(files: &FileSystem, folder: &str) -> String {
    let is_content = |above: &&str| path::file_name(above).eq_ignore_ascii_case("Content");
    let Some(content) = mount::ancestors(folder).find(is_content) else {
        return "Game/Content".to_owned();
    };
    let owner = path::folder(content);
    let beside = files.list(owner).unwrap_or_default();
    let described = beside.iter().find(|entry| path::has_extension(&entry.name, "uplugin"));
    // A cook has no `.uplugin`, but it keeps each plugin below a folder for plugins.
    let is_cooked_plugin = platform_folder(owner).is_some_and(|platform| {
        owner[platform.len()..].split('/').any(|part| fold::is_any(part, &["Plugins", "Mods"]))
    });
    let top = match described {
        Some(descriptor) => format!("Game/Plugins/{}", path::stem(&descriptor.name)),
        None if is_cooked_plugin => format!("Game/Plugins/{}", path::file_name(owner)),
        None if is_engine(owner) && folders::project_file(&beside).is_none() => "Engine".to_owned(),
        None => "Game".to_owned(),
    };
    format!("{top}/Content{}", &folder[content.len()..])
}
