//! Finds the files that hold a build's settings.

use std::path::Path;

use super::discover::project_file;
use super::layout::settings_platform;
use crate::Result;
use crate::manage::SettingsFile;
use crate::mount::{self, FileSystem};

pub(super) const GAME_INI: &str = "Config/DefaultGame.ini";
const COOKED_LIST: &str = "Metadata/CookedIniVersion.txt";

/// The files for the build in `folder`, lowest first. `replacement` stands in for `DefaultGame.ini`.
pub(super) fn find(
    files: &FileSystem,
    folder: &str,
    platform: &str,
    replacement: Option<&Path>,
) -> Result<Vec<SettingsFile>> {
    let read = |files: &FileSystem, path: &str, is_cooked_list| -> Result<SettingsFile> {
        Ok(SettingsFile {
            path: files.describe(path),
            text: files.read_text(path)?,
            is_cooked_list,
        })
    };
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

    let mut found = Vec::new();
    if let Some(path) = replacement {
        let (around, name) = FileSystem::around(path);
        found.push(read(&around, &name, false)?);
    } else if let Some(project) = project {
        found.push(read(files, &mount::join(project, GAME_INI), false)?);
    } else if let Some(cook) = above_with(COOKED_LIST) {
        found.push(read(files, &mount::join(cook, COOKED_LIST), true)?);
    }
    if let Some(project) = project {
        let platform = settings_platform(platform);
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
        for path in
            others.map(|path| mount::join(project, &path)).filter(|path| files.has_file(path))
        {
            found.push(read(files, &path, false)?);
        }
    }
    Ok(found)
}
