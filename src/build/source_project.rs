//! The uncooked project above a build: its content folders and its plugins.

use rayon::prelude::*;

use crate::discover::GAME_INI;
use crate::discover::folders::project_file;
use crate::manage::SettingsFile;
use crate::mount::{self, FileSystem, MountEngine, MountOptions, path};
use crate::name::fold;
use crate::problem::Problem;
use crate::{BuildInfo, Progress, Result};

#[derive(Debug, Default)]
pub(crate) struct SourceProject {
    /// Each root, such as `/Game/`, with its folder of uncooked content.
    pub content_folders: Vec<(String, String)>,
    /// The project's own files, with its plugins found; `None` if there is no project.
    pub files: Option<MountEngine>,
}

impl SourceProject {
    pub fn above(files: &FileSystem, info: &BuildInfo, progress: &Progress) -> Result<Self> {
        // A staged or cooked folder can hold descriptors too, beside content that is cooked.
        let saved = mount::ancestors(&info.folder)
            .find(|above| path::file_name(above).eq_ignore_ascii_case("Saved"));
        let mut folders = Vec::new();
        for above in mount::ancestors(saved.unwrap_or(&info.folder)) {
            let entries = files.list(above).unwrap_or_default();
            let plugins =
                entries.iter().filter(|entry| path::has_extension(&entry.name, "uplugin"));
            folders.extend(plugins.map(|plugin| {
                (format!("/{}/", path::stem(&plugin.name)), mount::join(above, "Content"))
            }));
            if project_file(&entries).is_some()
                || files.has_file(&mount::join(above, GAME_INI)) && folders.is_empty()
            {
                let mut project = MountEngine::before_mounting(
                    files,
                    Some(above),
                    "Game",
                    &info.platform,
                    &MountOptions::default(),
                );
                project.load_plugins(false, progress)?;
                let project_plugins = project
                    .plugins()
                    .iter()
                    .filter_map(|plugin| Some((plugin, plugin.folder.strip_prefix("Game/")?)));
                folders.extend(project_plugins.map(|(plugin, folder)| {
                    (format!("/{}/", plugin.name), mount::join(above, &format!("{folder}/Content")))
                }));
                folders.push(("/Game/".to_owned(), mount::join(above, "Content")));
                return Ok(Self { content_folders: folders, files: Some(project) });
            }
        }
        Ok(Self { content_folders: folders, files: None })
    }

    /// The project's own `Content`.
    pub fn game_content(&self) -> Option<&str> {
        self.content_folders
            .iter()
            .find(|(root, _)| root == "/Game/")
            .map(|(_, folder)| folder.as_str())
    }

    /// The files under `Source` that name assets. One that cannot be read is added to `problems`.
    pub fn code(
        &self,
        files: &FileSystem,
        problems: &mut Vec<Problem>,
        progress: &Progress,
    ) -> Result<Vec<SettingsFile>> {
        let source =
            self.game_content().map(|content| mount::join(path::folder(content), "Source"));
        let Some(source) = source.filter(|source| files.has_folder(source)) else {
            return Ok(Vec::new());
        };
        let (mut paths, mut errors) = files.walk(&source, |_| true, progress)?;
        paths.retain(|file| fold::is_any(path::extension(file), &["cpp", "h"]));
        paths.sort_unstable();
        let read = |file: &String| {
            progress.advance(0)?;
            Ok(files.read_text(file).map(|code| SettingsFile::of_code(files.describe(file), &code)))
        };
        let all: Vec<_> = paths.par_iter().map(read).collect::<Result<_>>()?;
        let code = all
            .into_iter()
            .filter_map(|file| file.map_err(|error| errors.push(error)).ok()?)
            .collect();
        problems.extend(errors.iter().map(|error| Problem::of(error).after("Passed over: ")));
        Ok(code)
    }

    /// Where the editor would have saved a package.
    pub fn paths_of(&self, package: &str) -> impl Iterator<Item = String> {
        self.content_folders.iter().filter_map(move |(root, folder)| {
            Some(format!("{folder}/{}.uasset", fold::strip_prefix(package, root)?))
        })
    }

    /// Whether the project has a plugin of this name, and does not enable it.
    pub fn disables(&self, plugin: &str) -> bool {
        let mut plugins = self.files.iter().flat_map(MountEngine::plugins);
        plugins.any(|known| known.name.eq_ignore_ascii_case(plugin) && !known.enabled)
    }
}
