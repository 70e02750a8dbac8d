//! Finds the files that hold a build's settings.

use std::path::Path;

use super::source_project::SourceProject;
use crate::discover::GAME_INI;
use crate::discover::folders::project_file;
use crate::discover::layout::settings_platform;
use crate::manage::{FileKind, SettingsFile};
use crate::mount::{self, FileSystem, MountEngine, MountOptions, path};
use crate::name::fold;
use crate::problem::Problem;
use crate::{BuildInfo, Error, Progress, Result};

const COOKED_LIST: &str = "Metadata/CookedIniVersion.txt";
/// The starts of the names, after `Default`, of files that have no part in the running game or are read apart.
const NOT_OTHER_FILES: &[&str] =
    &["Game.", "Engine.", "Editor", "Crypto", "Encryption", "PakFileRules"];

/// The folder of a build's `Config`: in the project above it, or else in its own containers.
pub(super) struct ConfigFolder<'a> {
    files: &'a FileSystem,
    info: &'a BuildInfo,
    /// The files of the project, by their paths in the game.
    project: MountEngine,
    /// Files that are there but were not read.
    pub problems: Vec<Problem>,
    /// Whether one of those could change the rules.
    pub lacks_rules: bool,
}

impl<'a> ConfigFolder<'a> {
    pub fn of(files: &'a FileSystem, info: &'a BuildInfo, mounts: &MountEngine) -> Self {
        let above = || mount::ancestors(&info.folder);
        let has_game_ini = |above: &&str| files.has_file(&mount::join(above, GAME_INI));
        let has_config = |above: &&str| files.has_folder(&mount::join(above, "Config"));
        // A plugin can have a DefaultGame.ini of its own, so the project file decides first.
        let is_project =
            |above: &&str| files.list(above).is_ok_and(|entries| project_file(&entries).is_some());
        let folder = (above().filter(has_game_ini).find(is_project))
            .or_else(|| above().filter(has_config).find(is_project))
            .or_else(|| above().find(has_game_ini));
        let project = match folder {
            Some(_) => MountEngine::before_mounting(
                files,
                folder,
                "Game",
                &info.platform,
                &MountOptions::default(),
            ),
            None => mounts.clone(),
        };
        Self { files, info, project, problems: Vec::new(), lacks_rules: false }
    }

    /// The files for a build, lowest first. `replacement` stands in for `DefaultGame.ini`.
    /// `plugins` are the files in which its plugins were found.
    pub fn settings(
        &mut self,
        plugins: &MountEngine,
        replacement: Option<&Path>,
        progress: &Progress,
    ) -> Result<Vec<SettingsFile>> {
        let main = match replacement {
            Some(path) => Some(self::replacement(path)?),
            None => self.read(GAME_INI, FileKind::Main)?,
        };
        let has_main = main.is_some();
        let mut found = Vec::from_iter(
            main.map(Ok).or_else(|| self.cooked_list(FileKind::CookedList)).transpose()?,
        );
        for (family, kind) in [("Game", FileKind::Later), ("Engine", FileKind::Engine)] {
            for path in self.layers(family).into_iter().filter(|path| path != GAME_INI) {
                found.extend(self.read(&path, kind.clone())?);
            }
        }
        if self.info.is_bare_registry {
            return Ok(found);
        }
        // Only the cook's list has the engine's own settings.
        if let Some(list) = has_main.then(|| self.cooked_list(FileKind::ListOfNames)).flatten() {
            found.extend(list.map_err(|error| self.note(&error, &FileKind::ListOfNames)).ok());
        }
        for plugin in plugins.plugins().iter().filter(|plugin| plugin.enabled) {
            let plugin_ini = format!("Default{}.ini", plugin.name);
            for (name, kind) in [
                ("Game.ini", FileKind::Later),
                ("Engine.ini", FileKind::Engine),
                (&plugin_ini, FileKind::Other),
            ] {
                let file =
                    text_in(plugins, &format!("{}/Config/{name}", plugin.folder), kind.clone());
                found.extend(
                    file.and_then(|file| file.map_err(|error| self.note(&error, &kind)).ok()),
                );
            }
        }
        let config = mount::join(self.project.project(), "Config");
        for path in self.project.files_in(&config, "ini", false, progress)? {
            let family = fold::strip_prefix(path::file_name(&path), "Default");
            if family.is_some_and(|family| {
                NOT_OTHER_FILES.iter().all(|start| fold::strip_prefix(family, start).is_none())
            }) {
                found.extend(self.read_if_sound(&format!("Config/{}", path::file_name(&path))));
            }
        }
        Ok(found)
    }

    /// The project's files of one family, such as `Game`, lowest first.
    pub fn layers(&self, family: &str) -> [String; 3] {
        let platform = settings_platform(&self.info.platform);
        [
            format!("Config/Default{family}.ini"),
            format!("Config/{platform}/{platform}{family}.ini"),
            format!("Platforms/{platform}/Config/{platform}{family}.ini"),
        ]
    }

    /// `DefaultGame.ini`. What is wrong with it is told when the settings are applied.
    pub fn main(&self) -> Option<SettingsFile> {
        text_in(&self.project, &mount::join(self.project.project(), GAME_INI), FileKind::Main)?.ok()
    }

    /// A file that no rule of the Asset Manager comes from. If it cannot be read, that is noted.
    pub fn read_if_sound(&mut self, path: &str) -> Option<SettingsFile> {
        self.read(path, FileKind::Other)
            .map_err(|error| self.note(&error, &FileKind::Other))
            .ok()?
    }

    /// A game may encrypt just its ini files, so a missing key is noted and is no error.
    fn read(&mut self, path: &str, kind: FileKind) -> Result<Option<SettingsFile>> {
        match text_in(&self.project, &mount::join(self.project.project(), path), kind.clone())
            .transpose()
        {
            Err(error @ Error::Key { .. }) => {
                self.note(&error, &kind);
                Ok(None)
            }
            read => read,
        }
    }

    fn note(&mut self, error: &Error, kind: &FileKind) {
        self.lacks_rules |= kind.has_rules();
        self.problems.push(match error {
            Error::Key { path, tried } => {
                let why = if *tried == 0 { "no key was given" } else { "the key is wrong" };
                let cause = format!("its settings are encrypted and {why}, so the engine's defaults stand in for them");
                Problem::new("container", path, cause)
            }
            _ => Problem::of(error).after("Passed over: "),
        });
    }

    fn cooked_list(&self, kind: FileKind) -> Option<Result<SettingsFile>> {
        let lists =
            mount::ancestors(&self.info.folder).map(|above| mount::join(above, COOKED_LIST));
        let list = lists.into_iter().find(|list| self.files.has_file(list))?;
        Some(read(self.files, &list, kind))
    }
}

/// The files in which a build's plugins were found: the project's where that is at hand.
pub(super) fn plugin_files<'a>(
    project: &'a SourceProject,
    mounts: &'a MountEngine,
) -> &'a MountEngine {
    project.files.as_ref().filter(|files| !files.plugins().is_empty()).unwrap_or(mounts)
}

/// A file that stands in for `DefaultGame.ini`.
pub(super) fn replacement(path: &Path) -> Result<SettingsFile> {
    let (around, name) = FileSystem::around(path);
    read(&around, &name, FileKind::Main)
}

fn text_in(files: &MountEngine, path: &str, kind: FileKind) -> Option<Result<SettingsFile>> {
    let file = files.find(path)?;
    Some(file.read_text().map(|text| SettingsFile { path: file.describe(), text, kind }))
}

fn read(files: &FileSystem, path: &str, kind: FileKind) -> Result<SettingsFile> {
    Ok(SettingsFile { path: files.describe(path), text: files.read_text(path)?, kind })
}
