//! Finds the files that hold a build's settings.

use std::path::Path;

use super::BuildInfo;
use super::discover::project_file;
use super::layout::settings_platform;
use crate::Result;
use crate::manage::{FileKind, SettingsFile};
use crate::mount::{self, FileSystem, MountEngine};

pub(super) const GAME_INI: &str = "Config/DefaultGame.ini";
const COOKED_LIST: &str = "Metadata/CookedIniVersion.txt";

/// The files for a build, lowest first. `replacement` stands in for `DefaultGame.ini`.
pub(super) fn find(
    files: &FileSystem,
    info: &BuildInfo,
    mounts: &MountEngine,
    replacement: Option<&Path>,
) -> Result<Vec<SettingsFile>> {
    let folder = info.folder.as_str();
    let above_with = |file: &str| {
        mount::ancestors(folder).find(|above| files.has_file(&mount::join(above, file)))
    };
    // A plugin can have a DefaultGame.ini of its own, so the project file decides first.
    let is_project =
        |above: &&str| files.list(above).is_ok_and(|entries| project_file(&entries).is_some());
    let project = mount::ancestors(folder)
        .filter(is_project)
        .find(|above| files.has_file(&mount::join(above, GAME_INI)));
    let project = project.or_else(|| above_with(GAME_INI));

    // A packaged game carries its settings in a pak.
    let packaged = |path: &str| {
        mounts.find(&mount::join(mounts.project(), path)).filter(|_| project.is_none())
    };
    let in_project = |path: &str, kind: FileKind| match (
        project.map(|project| mount::join(project, path)),
        packaged(path),
    ) {
        (Some(path), _) if files.has_file(&path) => Some(read(files, &path, kind)),
        (_, Some(file)) => {
            Some(file.read_text().map(|text| SettingsFile { path: file.describe(), text, kind }))
        }
        _ => None,
    };

    let replaced = replacement.map(self::replacement);
    let cooked_list = || {
        above_with(COOKED_LIST)
            .map(|cook| read(files, &mount::join(cook, COOKED_LIST), FileKind::CookedList))
    };
    let platform = settings_platform(&info.platform);
    let for_platform = |kind: &str| {
        [
            format!("Config/{platform}/{platform}{kind}.ini"),
            format!("Platforms/{platform}/Config/{platform}{kind}.ini"),
        ]
    };
    let others = for_platform("Game")
        .into_iter()
        .chain(["Config/DefaultEngine.ini".to_owned()])
        .chain(for_platform("Engine"));
    let first = replaced.or_else(|| in_project(GAME_INI, FileKind::Main)).or_else(cooked_list);
    first.into_iter().chain(others.filter_map(|path| in_project(&path, FileKind::Later))).collect()
}

/// A file that stands in for `DefaultGame.ini`.
pub(super) fn replacement(path: &Path) -> Result<SettingsFile> {
    let (around, name) = FileSystem::around(path);
    read(&around, &name, FileKind::Main)
}

fn read(files: &FileSystem, path: &str, kind: FileKind) -> Result<SettingsFile> {
    Ok(SettingsFile { path: files.describe(path), text: files.read_text(path)?, kind })
}
