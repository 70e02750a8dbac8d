//! Searches a folder for registries, containers, archives and projects, without entering the huge folders that never hold one.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::PathBuf;

use super::folders::{has_content, has_plugin_file, platform_folder, project_file};
use crate::mount::{self, DirEntry, FileSystem, path};
use crate::name::fold;
use crate::problem::{self, Problem};
use crate::registry::Registry;
use crate::{Progress, Result};

pub(crate) const DEVELOPMENT_REGISTRY: &str = "DevelopmentAssetRegistry.bin";

/// A plugin's own cook lies about 10 deep.
const MAX_DEPTH: usize = 20;

/// How likely a folder is to hold a build. Each sort has a limit of its own, so that the likely
/// places are searched whatever fills the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// Where cooks go, and anywhere outside a project.
    Usual,
    /// A project's other folders, in which people keep packaged games.
    Elsewhere,
    /// What the engine piles up in `Saved`, such as crash reports.
    Clutter,
}

const MAX_USUAL_FOLDERS: usize = 50_000;
const MAX_OTHER_FOLDERS: usize = 500;

impl Likelihood {
    fn max_folders(self) -> usize {
        if self == Self::Usual { MAX_USUAL_FOLDERS } else { MAX_OTHER_FOLDERS }
    }
}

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
const CLUTTER_IN_SAVED: &[&str] =
    &["Crashes", "Autosaves", "Backup", "Logs", "Screenshots", "ShaderDebugInfo", "MaterialStats"];
/// What a cook leaves in place of its packages when they go to the Zen server.
pub(super) const ZEN_MARKER: &str = "ue.projectstore";

#[derive(Debug, Default)]
pub(crate) struct Found {
    /// By build folder: its best registry.
    pub registries: BTreeMap<String, String>,
    pub containers: Vec<String>,
    /// Zip files and app packages, by their names alone.
    pub archives: Vec<String>,
    /// Folders with a `.uproject`, and the first one if it has a `.uplugin`.
    pub projects: Vec<String>,
    /// Every folder that has a `Content` folder, the upper ones first.
    pub content_owners: Vec<String>,
    /// Folders with a [`ZEN_MARKER`].
    pub zen_folders: Vec<String>,
    /// Each platform's folder in `Saved/Cooked`.
    pub cook_folders: Vec<String>,
    pub warnings: Vec<String>,
}

/// The folder of the build that a registry describes: its own, or the one above `Metadata`.
pub(super) fn build_folder(registry: &str) -> &str {
    let mut above = mount::ancestors(registry).skip(1);
    let folder = above.next().unwrap_or_default();
    let in_metadata =
        folder.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case("Metadata"));
    if in_metadata { above.next().unwrap_or_default() } else { folder }
}

pub(crate) fn search(files: &FileSystem, start: &str, progress: &Progress) -> Result<Found> {
    progress.begin("Looking for builds", 0)?;
    let mut search = Search {
        files,
        found: Found::default(),
        queues: BTreeMap::new(),
        links: HashSet::new(),
        too_deep: None,
    };
    search.enqueue(Likelihood::Usual, start.to_owned(), 0);
    let mut unread = Vec::new();
    for likelihood in [Likelihood::Usual, Likelihood::Elsewhere, Likelihood::Clutter] {
        for _ in 0..likelihood.max_folders() {
            let Some((folder, depth)) = search.next(likelihood) else { break };
            progress.advance(1)?;
            match files.list(&folder) {
                Ok(entries) => search.visit(&folder, entries, depth, likelihood),
                Err(error) if depth == 0 => return Err(error),
                Err(error) if likelihood == Likelihood::Usual => {
                    unread.push(Problem::of(&error).then("; builds in it are not listed"))
                }
                Err(_) => {}
            }
        }
        if let Some((next, _)) = search.next(likelihood) {
            search.found.warnings.push(format!(
                "The search for builds stopped at its limit of {} folders, in {}. If a build is missing from the list, open its own folder",
                likelihood.max_folders(),
                files.describe(path::folder(&next))
            ));
        }
    }
    let Search { mut found, too_deep, .. } = search;
    found.warnings.extend(too_deep.map(|folder| {
        format!(
            "The search for builds stopped at its limit of {MAX_DEPTH} folders deep, in {}. If a build is missing from the list, open its own folder",
            files.describe(&folder)
        )
    }));
    found.warnings.extend(problem::summarize(&unread));
    Ok(found)
}

struct Search<'a> {
    files: &'a FileSystem,
    found: Found,
    /// Folders that are still to be listed, with their depths.
    queues: BTreeMap<Likelihood, VecDeque<(String, usize)>>,
    links: HashSet<PathBuf>,
    /// The first folder whose subfolders lie too deep.
    too_deep: Option<String>,
}

impl Search<'_> {
    fn enqueue(&mut self, likelihood: Likelihood, folder: String, depth: usize) {
        self.queues.entry(likelihood).or_default().push_back((folder, depth));
    }

    fn next(&mut self, likelihood: Likelihood) -> Option<(String, usize)> {
        self.queues.get_mut(&likelihood)?.pop_front()
    }

    fn visit(
        &mut self,
        folder: &str,
        entries: Vec<DirEntry>,
        depth: usize,
        likelihood: Likelihood,
    ) {
        let is_project = project_file(&entries).is_some() || has_plugin_file(&entries);
        if is_project && (depth == 0 || project_file(&entries).is_some()) {
            self.found.projects.push(folder.to_owned());
        }
        if has_content(&entries) {
            self.found.content_owners.push(folder.to_owned());
            self.enqueue(likelihood, mount::join(folder, "Content/Paks"), depth + 1);
            for game in if is_project { Vec::new() } else { self.games_in_content(folder) } {
                self.enqueue(likelihood, game, depth + 2);
            }
        }
        let (own_name, parent) = (path::file_name(folder), path::file_name(path::folder(folder)));
        if parent.eq_ignore_ascii_case("Cooked") && super::layout::is_platform(own_name) {
            self.found.cook_folders.push(folder.to_owned());
        }
        // Here a folder is a release, plugin or project, and may be called anything.
        let named_by_user = fold::is_any(own_name, &["Releases", "Plugins", "Mods"])
            || fold::is_any(parent, USUAL_IN_SAVED);
        let is_saved = own_name.eq_ignore_ascii_case("Saved");
        for DirEntry { name, is_folder, link_target } in entries {
            let path = mount::join(folder, &name);
            if !is_folder {
                self.found.note_file(&name, path);
                continue;
            }
            let skipped =
                name.starts_with('.') || fold::is_any(&name, NEVER_ENTERED) && !named_by_user;
            if skipped || link_target.is_some_and(|target| !self.links.insert(target)) {
                continue;
            }
            if depth >= MAX_DEPTH {
                self.too_deep.get_or_insert_with(|| folder.to_owned());
                continue;
            }
            let by_name = match &name {
                name if is_saved && fold::is_any(name, CLUTTER_IN_SAVED) => Likelihood::Clutter,
                name if is_saved && !fold::is_any(name, USUAL_IN_SAVED) => Likelihood::Elsewhere,
                name if is_project && !fold::is_any(name, USUAL_IN_PROJECT) => {
                    Likelihood::Elsewhere
                }
                // Its plugins are many, and none of them is a build.
                name if name.eq_ignore_ascii_case("Engine") => {
                    self.visit_engine(&path, depth + 1, likelihood);
                    continue;
                }
                _ => Likelihood::Usual,
            };
            self.enqueue(likelihood.max(by_name), path, depth + 1);
        }
    }

    /// Looks into a game's `Engine` folder for its content and its containers alone.
    fn visit_engine(&mut self, folder: &str, depth: usize, likelihood: Likelihood) {
        let entries = self.files.list(folder).unwrap_or_default();
        let is_engines =
            |entry: &DirEntry| fold::is_any(&entry.name, &["Content", "Binaries", "Plugins"]);
        if project_file(&entries).is_some() || !entries.iter().any(is_engines) {
            // Someone's own folder has that name.
            self.enqueue(likelihood.max(Likelihood::Elsewhere), folder.to_owned(), depth);
        } else if has_content(&entries) {
            self.found.content_owners.push(folder.to_owned());
            self.enqueue(likelihood, mount::join(folder, "Content/Paks"), depth + 1);
        }
    }

    /// A store installs a whole game, with its `Engine`, inside a folder called `Content`.
    fn games_in_content(&self, folder: &str) -> Vec<String> {
        if platform_folder(folder).is_some() {
            return Vec::new();
        }
        let content = mount::join(folder, "Content");
        let entries = self.files.list(&content).unwrap_or_default().into_iter();
        let inner =
            entries.filter(|entry| entry.is_folder).map(|entry| mount::join(&content, &entry.name));
        let is_game = |game: &String| {
            self.files.has_folder(&mount::join(game, "Content/Paks"))
                || self.files.has_file(&mount::join(game, Registry::FILE_NAME))
        };
        inner.filter(is_game).collect()
    }
}

impl Found {
    fn note_file(&mut self, name: &str, path: String) {
        let folder = || build_folder(&path).to_owned();
        if name.eq_ignore_ascii_case(DEVELOPMENT_REGISTRY) {
            self.registries.insert(folder(), path);
        } else if name.eq_ignore_ascii_case(Registry::FILE_NAME) {
            self.registries.entry(folder()).or_insert(path);
        } else if name.eq_ignore_ascii_case(ZEN_MARKER) {
            self.zen_folders.push(path::folder(&path).to_owned());
        } else if path::is_container(name) {
            self.containers.push(path);
        } else if path::is_archive(name) && !name.starts_with('.') {
            self.archives.push(path);
        }
    }
}
