//! Turns the files that a search found into builds, and gives each build its containers.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::folders::{self, platform_folder};
use super::found_build::{FoundBuild, entry};
use super::layout::Layout;
use super::search::Found;
use super::{Storage, cook_folders, loose_builds};
use crate::discover::search;
use crate::format::registry::Version;
use crate::mount::{self, DirEntry, FileSystem, path};
use crate::name::fold;
use crate::{BuildInfo, BuildKind};

/// The builds under `start`, in no order. What could not be made a build is added to the warnings.
pub(crate) fn builds(files: &FileSystem, start: &str, found: &mut Found) -> Vec<FoundBuild> {
    let registries = std::mem::take(&mut found.registries).into_values();
    let mut builds: Vec<FoundBuild> =
        registries.map(|registry| of_registry(files, registry, true)).collect();
    let of_groups: Vec<_> = groups(start, std::mem::take(&mut found.containers))
        .into_par_iter()
        .map(|((folder, is_installed), containers)| {
            (of_containers(files, &folder, is_installed, containers), folder)
        })
        .collect();
    for ((layout, of_folder), folder) in of_groups {
        let mut is_claimed = false;
        for (_, build) in
            builds.iter_mut().filter(|(_, build)| build.has_registry_file && build.containers == 0)
        {
            let was_staged_from = (build.kind, of_folder.kind)
                == (BuildKind::Cook, BuildKind::Staged)
                || (build.kind, of_folder.kind, &build.variant)
                    == (BuildKind::Dlc, BuildKind::Dlc, &of_folder.variant);
            if build.folder == folder
                || was_staged_from
                    && build.platform.eq_ignore_ascii_case(&of_folder.platform)
                    && is_same_project(&build.folder, &folder)
            {
                is_claimed |= build.folder == folder || of_folder.kind == BuildKind::Dlc;
                (build.containers, build.storage) =
                    (of_folder.containers, of_folder.storage.clone());
                if let Storage::Game { with_dlc, .. } = &mut build.storage {
                    *with_dlc = build.folder == folder;
                }
            }
        }
        builds.extend((!is_claimed).then_some((layout, of_folder)));
    }
    loose_builds::add(files, start, found, &mut builds);
    cook_folders::mark_zen_store(files, found, &mut builds);
    cook_folders::mark_leftovers(files, &mut builds);
    let opened = files.list(start).unwrap_or_default();
    let all_kinds: Vec<BuildKind> = builds.iter().map(|(_, build)| build.kind).collect();
    for (_, build) in &mut builds {
        build.is_named_by_path = is_own_path(start, &opened, build, &all_kinds);
    }
    builds
}

/// Whether the folder `start`, which holds `entries`, is the own folder of a build that was found in
/// it. `all_kinds` are those of every build found.
fn is_own_path(
    start: &str,
    entries: &[DirEntry],
    build: &BuildInfo,
    all_kinds: &[BuildKind],
) -> bool {
    let is_below = |name: &str| {
        mount::ancestors(start).any(|above| path::file_name(above).eq_ignore_ascii_case(name))
    };
    let (is_project, is_plugin) =
        (folders::project_file(entries).is_some(), folders::has_plugin_file(entries));
    let is_alone = !is_project && all_kinds.iter().all(|&kind| kind == build.kind);
    match build.kind {
        BuildKind::Release => {
            mount::ancestors(start)
                .any(|above| path::file_name(path::folder(above)).eq_ignore_ascii_case("Releases"))
                && !is_project
        }
        BuildKind::Dlc => {
            is_plugin
                || !is_project && build.variant.as_deref().is_some_and(is_below)
                || is_alone && platform_folder(&build.folder).is_none()
        }
        BuildKind::Editor => !is_project && !is_plugin && build.folder == start,
        BuildKind::EditorCook => is_below("EditorCooked"),
        BuildKind::Containers => is_alone,
        _ => build.folder == start,
    }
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
        let outside_chunks = above()
            .find(|folder| fold::strip_prefix(path::file_name(folder), "pakchunk").is_none());
        let key = owner.map_or_else(
            || (paks.or(outside_chunks).unwrap_or(start).to_owned(), false),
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

/// A registry that was named by itself is shown without the files around it.
pub(crate) fn of_registry(files: &FileSystem, registry: String, with_files: bool) -> FoundBuild {
    let folder = search::build_folder(&registry);
    let layout = Layout::of_folder(files, folder);
    let has_content =
        with_files && files.list(folder).is_ok_and(|entries| folders::has_content(&entries));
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
    let version = Version::identify(&header);
    let has_packages =
        || has_content && files.first_package(&mount::join(folder, "Content")).is_some();
    if let Some(refusal) =
        version.as_ref().err().filter(|_| Version::is_unsupported(&header) && has_packages())
    {
        let unsupported_registry = Some(format!("{}: {refusal}", files.describe(&registry)));
        return (
            layout,
            BuildInfo {
                unsupported_registry,
                modified: file.and_then(|file| file.modified),
                ..info
            },
        );
    }
    let version = version.ok();
    let by_name = fold::contains(path::file_name(&registry), "Development");
    let info = BuildInfo {
        path: files.describe(&registry),
        has_registry_file: true,
        is_development: version
            .and_then(|version| version.is_filtered(&header))
            .map_or(by_name, |filtered| !filtered),
        registry_version: version.map(|version| version.0),
        modified: file.and_then(|file| file.modified),
        is_bare_registry: !with_files,
        registry: Some(registry),
        ..info
    };
    (layout, info)
}

pub(crate) fn of_containers(
    files: &FileSystem,
    folder: &str,
    is_installed: bool,
    containers: Vec<String>,
) -> FoundBuild {
    let layout = Layout::of_containers(files, folder, is_installed, &containers);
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

/// Puts the most useful first, and makes the ids distinct.
pub(crate) fn ranked(mut builds: Vec<FoundBuild>) -> Vec<BuildInfo> {
    builds.sort_by_cached_key(|(layout, info)| {
        let [editor, containers, dlc] = [BuildKind::Editor, BuildKind::Containers, BuildKind::Dlc]
            .map(|kind| info.kind == kind);
        let last_resorts = [editor, info.is_extra_archive, containers, dlc];
        (info.is_unreadable(), info.is_leftover, last_resorts, !info.is_development, layout.order())
    });
    let mut uses: HashMap<String, usize> = HashMap::new();
    let distinct = |(_, mut build): FoundBuild| {
        let uses =
            uses.entry(build.id.to_ascii_lowercase()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            build.id = format!("{}#{uses}", build.id);
        }
        build
    };
    builds.into_iter().map(distinct).collect()
}
