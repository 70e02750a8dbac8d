//! What the folders of a cook tell about it: that it went to the Zen server, was never made, or did not finish.

use foldhash::HashMap;

use super::folders::{is_inside, platform_folder};
use super::found_build::FoundBuild;
use super::search::{Found, ZEN_MARKER};
use crate::format::ini;
use crate::mount::{self, FileSystem, path};
use crate::{BuildInfo, BuildKind};

/// Marks the builds whose packages are in the Zen server, and keeps in `found` only the cooks that left no
/// build at all. The marker's content names hosts, so it is never read.
pub(super) fn mark_zen_store(files: &FileSystem, found: &mut Found, builds: &mut [FoundBuild]) {
    // Hundreds of plugins can share one folder.
    let mut known = HashMap::default();
    let mut has_marker = |folder: &str| {
        *known
            .entry(mount::join(folder, ZEN_MARKER))
            .or_insert_with_key(|file| files.has_file(file))
    };
    for (_, build) in builds.iter_mut().filter(|(_, build)| build.kind != BuildKind::Editor) {
        build.is_in_zen_store =
            has_marker(platform_folder(&build.folder).unwrap_or(path::folder(&build.folder)));
    }
    let holds_build =
        |folder: &str| builds.iter().any(|(_, build)| is_inside(&build.folder, folder));
    found.zen_folders.retain(|folder| !holds_build(folder));
}

/// Why a folder with a Zen marker has nothing to open.
pub(crate) const ONLY_IN_ZEN_STORE: &str = "this cook went to the Zen server, and left neither packages \
nor a registry here. Open a build that was staged with containers, or cook again with -SkipZenStore";

/// A registry with no cooked file beside it is normal. It is suspect only where another platform of
/// the same project has such files.
pub(super) fn mark_leftovers(files: &FileSystem, builds: &mut [FoundBuild]) {
    let is_cook = |build: &BuildInfo| matches!(build.kind, BuildKind::Cook | BuildKind::EditorCook);
    if builds.iter().filter(|(_, build)| is_cook(build)).count() < 2 {
        return;
    }
    let with_files: Vec<String> = builds
        .iter()
        .filter_map(|(_, build)| platform_folder(&build.folder).filter(|_| is_cook(build)))
        .filter(|platform| files.first_package(platform).is_some())
        .map(str::to_owned)
        .collect();
    for (_, build) in builds.iter_mut().filter(|(_, build)| is_cook(build)) {
        let Some(platform) = platform_folder(&build.folder) else { continue };
        let has_files = with_files.iter().any(|other| other == platform);
        let sibling_has_files =
            with_files.iter().any(|other| path::folder(other) == path::folder(platform));
        build.is_leftover =
            sibling_has_files && !has_files && build.containers == 0 && !build.is_in_zen_store;
    }
}

/// Whether the cooker noted that it had started, and not yet that it had ended.
pub(crate) fn is_in_progress(files: &FileSystem, folder: &str) -> bool {
    let text =
        files.read_text(&mount::join(folder, "Metadata/CookedSettings.txt")).unwrap_or_default();
    let lines = ini::parse(&text, &[("CookSettings", &["CookInProgress"])]);
    lines.iter().flatten().any(|line| line.value.text().eq_ignore_ascii_case("true"))
}

/// A platform's folder that a cook cleared, and then left without a package or a registry.
#[derive(Clone, Debug)]
pub(crate) struct EmptyCook {
    pub platform: String,
    /// Whether the cooker's note that it has started is there.
    pub is_in_progress: bool,
}

impl EmptyCook {
    pub fn all(files: &FileSystem, found: &Found, builds: &[FoundBuild]) -> Vec<Self> {
        let is_empty = |folder: &&String| {
            !builds.iter().any(|(_, build)| is_inside(&build.folder, folder))
                && !found.zen_folders.iter().any(|zen| is_inside(zen, folder))
        };
        let empty = |folder: &String| {
            let games = files.list(folder).unwrap_or_default();
            let is_marked =
                |game: &mount::DirEntry| is_in_progress(files, &mount::join(folder, &game.name));
            Self {
                platform: path::file_name(folder).to_owned(),
                is_in_progress: games.iter().any(is_marked),
            }
        };
        found.cook_folders.iter().filter(is_empty).map(empty).collect()
    }

    pub fn message(&self) -> String {
        let state = if self.is_in_progress {
            "is still running, or stopped before its end"
        } else {
            "did not finish, or its files were removed"
        };
        format!("The cook for {} {state}: its folder has no package and no registry", self.platform)
    }
}
