//! Turns the files that a search found into builds, and gives each build its containers.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::discover::{self, Found};
use super::info::Storage;
use super::layout::Layout;
use super::{BuildInfo, BuildKind};
use crate::format::package;
use crate::format::registry::Version;
use crate::mount::{self, FileSystem, path};
use crate::name::fold;

/// How many folders are searched for a package, when nothing else was found.
const MOST_FOLDERS: usize = 500;

pub(super) type Entry = (Layout, BuildInfo);

/// The builds under `start`, in no order.
pub(super) fn builds(files: &FileSystem, start: &str, found: Found) -> Vec<Entry> {
    let mut builds: Vec<Entry> =
        found.registries.into_values().map(|registry| of_registry(files, registry, true)).collect();
    for ((folder, is_installed), containers) in groups(start, found.containers) {
        let (layout, own) = of_containers(files, &folder, is_installed, containers);
        let mut is_claimed = false;
        for (_, build) in
            builds.iter_mut().filter(|(_, build)| build.has_registry_file && build.containers == 0)
        {
            let was_staged_from = (build.kind, own.kind) == (BuildKind::Cook, BuildKind::Staged)
                || (build.kind, own.kind, &build.variant)
                    == (BuildKind::Dlc, BuildKind::Dlc, &own.variant);
            if build.folder == folder
                || was_staged_from
                    && build.platform.eq_ignore_ascii_case(&own.platform)
                    && is_same_project(&build.folder, &folder)
            {
                is_claimed |= build.folder == folder || own.kind == BuildKind::Dlc;
                (build.containers, build.storage) = (own.containers, own.storage.clone());
                if let Storage::Game { with_dlc, .. } = &mut build.storage {
                    *with_dlc = build.folder == folder;
                }
            }
        }
        builds.extend((!is_claimed).then_some((layout, own)));
    }
    let is_cooked = |folder: &String| builds.iter().any(|(_, build)| build.folder == *folder);
    let uncooked: Vec<Entry> = found
        .projects
        .iter()
        .filter(|folder| !is_cooked(folder))
        .filter_map(|folder| of_content(files, folder))
        .collect();
    builds.extend(uncooked);
    if builds.is_empty() {
        builds.extend(of_content(files, start));
    }
    builds
}

/// A plugin can be cooked in its own folder and staged in the project's, or the other way round.
fn is_same_project(cooked: &str, staged: &str) -> bool {
    let owner = |folder: &str| {
        mount::ancestors(folder)
            .find(|above| path::file_name(above).eq_ignore_ascii_case("Saved"))
            .map(|saved| path::as_folder(path::folder(saved)))
    };
    let holds = |outer: &str, inner: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| {
            rest.is_empty()
                || fold::is_any(rest.split('/').next().unwrap_or(rest), &["Plugins", "Mods"])
        })
    };
    let is_dlc = Layout::of(cooked).kind == BuildKind::Dlc;
    owner(cooked)
        .zip(owner(staged))
        .is_some_and(|(a, b)| a == b || is_dlc && (holds(&a, &b) || holds(&b, &a)))
}

/// Containers by the folder that they belong to, and whether that is a game's or a plugin's own.
fn groups(start: &str, containers: Vec<String>) -> BTreeMap<(String, bool), Vec<String>> {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    let named = |folder: &str, names: &[&str]| fold::is_any(path::file_name(folder), names);
    for file in containers {
        let above =
            || mount::ancestors(&file).skip(1).take_while(|folder| folder.len() >= start.len());
        let paks = above().find(|folder| named(folder, &["Paks"]));
        let owner = paks
            .map(path::folder)
            .filter(|folder| named(folder, &["Content", "Saved"]))
            .map(path::folder);
        let owner = owner
            .map(|folder| if named(folder, &["Saved"]) { path::folder(folder) } else { folder });
        // Chunk installs keep each chunk in a folder of its own.
        let own = above()
            .find(|folder| fold::strip_prefix(path::file_name(folder), "pakchunk").is_none());
        let key = owner.map_or_else(
            || (paks.or(own).unwrap_or(start).to_owned(), false),
            |owner| (owner.to_owned(), true),
        );
        groups.entry(key).or_default().push(file);
    }
    if groups.len() > 1 {
        groups.retain(|(folder, is_installed), _| !(*is_installed && named(folder, &["Engine"])));
        // A global container on its own serves the folders below it.
        let globals: Vec<_> = groups
            .extract_if(.., |_, files| files.iter().all(|file| named(file, &["global.utoc"])))
            .collect();
        for ((folder, _), files) in &mut groups {
            let above =
                globals.iter().find(|((above, _), _)| folder.starts_with(&path::as_folder(above)));
            files.extend(
                above
                    .filter(|_| files.iter().any(|file| path::has_extension(file, "utoc")))
                    .into_iter()
                    .flat_map(|(_, global)| global.clone()),
            );
        }
    }
    groups
}

fn entry(layout: Layout, files: &FileSystem, folder: &str, storage: Storage) -> Entry {
    let info = BuildInfo {
        id: layout.id(),
        platform: layout.platform.clone(),
        kind: layout.kind,
        variant: layout.variant.clone(),
        path: files.describe(folder),
        has_registry_file: false,
        is_development: false,
        registry_version: None,
        containers: 0,
        modified: None,
        registry: None,
        folder: folder.to_owned(),
        storage,
    };
    (layout, info)
}

/// A registry that was named by itself is shown without the files around it.
pub(super) fn of_registry(files: &FileSystem, registry: String, with_files: bool) -> Entry {
    let folder = discover::build_folder(&registry);
    let layout = Layout::of(&files.describe(folder));
    let has_content =
        with_files && files.list(folder).is_ok_and(|entries| discover::has_content(&entries));
    let storage = if has_content {
        Storage::Cooked { place: layout.place.clone() }
    } else {
        Storage::Nowhere
    };
    let (layout, info) = entry(layout, files, folder, storage);

    let file = files.open(&registry).ok();
    let header = file
        .as_ref()
        .and_then(|file| file.read_start(Version::HEADER_BYTES).ok())
        .unwrap_or_default();
    let version = Version::identify(&header).ok();
    let by_name = fold::contains(path::file_name(&registry), "Development");
    let info = BuildInfo {
        path: files.describe(&registry),
        has_registry_file: true,
        is_development: version
            .and_then(|version| version.is_filtered(&header))
            .map_or(by_name, |filtered| !filtered),
        registry_version: version.map(|version| version.0),
        modified: file.and_then(|file| file.modified),
        registry: Some(registry),
        ..info
    };
    (layout, info)
}

pub(super) fn of_containers(
    files: &FileSystem,
    folder: &str,
    is_installed: bool,
    containers: Vec<String>,
) -> Entry {
    let layout = Layout::of_containers(&files.describe(folder), is_installed, &containers);
    let (count, modified) = (
        containers.len(),
        containers.iter().filter_map(|file| files.open(file).ok()?.modified).max(),
    );
    let is_game = is_installed && layout.kind != BuildKind::Dlc;
    let storage = if is_game {
        Storage::Game { folder: folder.to_owned(), with_dlc: true }
    } else {
        Storage::Containers(containers)
    };
    let (layout, info) = entry(layout, files, folder, storage);
    (layout, BuildInfo { containers: count, modified, ..info })
}

/// A project, a plugin, or any folder of packages, if it holds one.
fn of_content(files: &FileSystem, folder: &str) -> Option<Entry> {
    let entries = files.list(folder).ok()?;
    let is_project = discover::project_file(&entries).is_some();
    let content = if discover::has_content(&entries) {
        mount::join(folder, "Content")
    } else {
        folder.to_owned()
    };
    let sample = if is_project {
        first_package(files, &mount::join(folder, "Content"))
            .or_else(|| first_package(files, &mount::join(folder, "Plugins")))
    } else {
        first_package(files, &content)
    }?;

    // Below a Content folder packages keep their real names.
    let top = mount::ancestors(&content)
        .find(|above| path::file_name(above).eq_ignore_ascii_case("Content"));
    let beside = top.and_then(|top| files.list(path::folder(top)).ok()).unwrap_or_default();
    let plugin = beside
        .iter()
        .find(|entry| path::has_extension(&entry.name, "uplugin"))
        .map(|entry| format!("Plugins/{}/", path::stem(&entry.name)));
    let place = format!(
        "Game/{}Content{}",
        plugin.unwrap_or_default(),
        top.map_or("", |top| &content[top.len()..])
    );
    let storage =
        if is_project { Storage::Project } else { Storage::Content { folder: content, place } };

    let start = files.open(&sample).and_then(|file| file.read_start(64 << 10)).unwrap_or_default();
    let layout = match package::is_cooked(&start) {
        true => {
            Layout { kind: BuildKind::Loose, variant: None, ..Layout::of(&files.describe(folder)) }
        }
        false => Layout::editor(),
    };
    Some(entry(layout, files, folder, storage))
}

fn first_package(files: &FileSystem, folder: &str) -> Option<String> {
    let mut queue = VecDeque::from([folder.to_owned()]);
    for _ in 0..MOST_FOLDERS {
        let folder = queue.pop_front()?;
        for entry in files
            .list(&folder)
            .unwrap_or_default()
            .into_iter()
            .filter(|entry| !entry.name.starts_with('.'))
        {
            let inside = mount::join(&folder, &entry.name);
            if entry.is_folder {
                queue.push_front(inside);
            } else if path::is_package_header(&entry.name) {
                return Some(inside);
            }
        }
    }
    None
}

/// Puts the most useful first, and makes the ids distinct.
pub(super) fn ranked(mut builds: Vec<Entry>) -> Vec<BuildInfo> {
    builds.sort_by_cached_key(|(layout, info)| {
        let last_resorts = [BuildKind::Editor, BuildKind::Containers, BuildKind::Dlc]
            .map(|kind| info.kind == kind);
        (info.is_unreadable(), last_resorts, !info.is_development, layout.order())
    });
    let mut uses: HashMap<String, usize> = HashMap::new();
    let distinct = |(_, mut build): Entry| {
        let uses =
            uses.entry(build.id.to_ascii_lowercase()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            build.id = format!("{}#{uses}", build.id);
        }
        build
    };
    builds.into_iter().map(distinct).collect()
}
