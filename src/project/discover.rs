//! Searches a folder for registries, containers and projects, without entering the huge folders that never hold one.

use std::collections::{BTreeMap, HashSet, VecDeque};

use crate::mount::path::{self, has_extension};
use crate::mount::{self, Entry, FileSystem};
use crate::name::fold;
use crate::registry::Registry;
use crate::{Progress, Result};

pub(super) const DEVELOPMENT_REGISTRY: &str = "DevelopmentAssetRegistry.bin";

/// A plugin's own cook lies about 10 deep.
const DEEPEST: usize = 20;
/// How many folders are listed in the places where cooks go, and how many elsewhere in a project.
const MOST_FOLDERS: [usize; 2] = [50_000, 500];

const NEVER_ENTERED: &[&str] = &[
    "Content",
    "Intermediate",
    "DerivedDataCache",
    "Binaries",
    "Source",
    "Config",
    "Shaders",
    "Resources",
    "node_modules",
];
const USUAL_IN_PROJECT: &[&str] = &["Saved", "Releases", "Plugins", "Mods", "Metadata"];
const USUAL_IN_SAVED: &[&str] = &["Cooked", "StagedBuilds", "EditorCooked", "Paks"];

#[derive(Debug, Default)]
pub(super) struct Found {
    /// By build folder: its best registry.
    pub registries: BTreeMap<String, String>,
    pub containers: Vec<String>,
    /// Folders with a `.uproject`, and the first one if it has a `.uplugin`.
    pub projects: Vec<String>,
    pub warnings: Vec<String>,
}

pub(super) fn has_content(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.is_folder && entry.name.eq_ignore_ascii_case("Content"))
}

pub(super) fn project_file(entries: &[Entry]) -> Option<&Entry> {
    entries.iter().find(|entry| !entry.is_folder && has_extension(&entry.name, "uproject"))
}

/// The folder of the build that a registry describes: its own, or the one above `Metadata`.
pub(super) fn build_folder(registry: &str) -> &str {
    let mut above = mount::ancestors(registry).skip(1);
    let folder = above.next().unwrap_or_default();
    let in_metadata =
        folder.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case("Metadata"));
    if in_metadata { above.next().unwrap_or_default() } else { folder }
}

pub(super) fn search(files: &FileSystem, start: &str, progress: &Progress) -> Result<Found> {
    progress.begin("Looking for builds", 0)?;
    let mut found = Found::default();
    let mut queues = [VecDeque::from([(start.to_owned(), 0)]), VecDeque::new()];
    let mut links = HashSet::new();
    for tier in 0..queues.len() {
        for _ in 0..MOST_FOLDERS[tier] {
            let Some((folder, depth)) = queues[tier].pop_front() else { break };
            progress.advance(1)?;
            let entries = match files.list(&folder) {
                Ok(entries) => entries,
                Err(error) if depth == 0 => return Err(error),
                Err(error) => {
                    found.warnings.extend(
                        (tier == 0).then(|| format!("{error}; builds in it are not listed")),
                    );
                    continue;
                }
            };
            let is_project = project_file(&entries).is_some()
                || entries.iter().any(|entry| has_extension(&entry.name, "uplugin"));
            if is_project && (depth == 0 || project_file(&entries).is_some()) {
                found.projects.push(folder.clone());
            }
            if has_content(&entries) {
                queues[tier].push_back((mount::join(&folder, "Content/Paks"), depth + 1));
            }
            let mut names = folder.rsplit('/');
            let (own_name, parent) =
                (names.next().unwrap_or_default(), names.next().unwrap_or_default());
            // Here a folder is a release, plugin or project, and may be called anything.
            let named_by_user = fold::is_any(own_name, &["Releases", "Plugins", "Mods"])
                || fold::is_any(parent, USUAL_IN_SAVED);
            for entry in entries {
                let path = mount::join(&folder, &entry.name);
                if !entry.is_folder {
                    found.note_file(&entry.name, path);
                    continue;
                }
                let skipped = entry.name.starts_with('.')
                    || fold::is_any(&entry.name, NEVER_ENTERED) && !named_by_user;
                if skipped
                    || depth >= DEEPEST
                    || entry.link_target.is_some_and(|target| !links.insert(target))
                {
                    continue;
                }
                let unusual = is_project && !fold::is_any(&entry.name, USUAL_IN_PROJECT)
                    || own_name.eq_ignore_ascii_case("Saved")
                        && !fold::is_any(&entry.name, USUAL_IN_SAVED)
                    || entry.name.eq_ignore_ascii_case("Engine");
                queues[tier.max(unusual.into())].push_back((path, depth + 1));
            }
        }
    }
    if !queues[0].is_empty() {
        let (place, limit) = (files.describe(start), MOST_FOLDERS[0]);
        found.warnings.push(format!(
            "{place}: the search stopped after {limit} folders; open a folder closer to the build"
        ));
    }
    Ok(found)
}

impl Found {
    fn note_file(&mut self, name: &str, path: String) {
        let folder = || build_folder(&path).to_owned();
        if name.eq_ignore_ascii_case(DEVELOPMENT_REGISTRY) {
            self.registries.insert(folder(), path);
        } else if name.eq_ignore_ascii_case(Registry::FILE_NAME) {
            self.registries.entry(folder()).or_insert(path);
        } else if path::is_container(name) {
            self.containers.push(path);
        }
    }
}
