//! Keeps the folders above a project, which usually hold a user's name, out of messages.

use std::path::PathBuf;

use crate::discover::{GAME_INI, folders};
use crate::mount::{self, FileSystem, path};
use crate::{BuildInfo, Caveat, OpenOptions};

/// The folders from which a build's files are named, as they are shown. The longest comes first.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocalPaths(Vec<String>);

impl LocalPaths {
    /// `searched` is the folder in which the build was looked for.
    pub(super) fn of(
        files: &FileSystem,
        info: &BuildInfo,
        searched: &str,
        options: &OpenOptions,
    ) -> Self {
        let above = || mount::ancestors(&info.folder);
        let is_project = |folder: &&str| {
            files.has_file(&mount::join(folder, GAME_INI))
                || files.list(folder).is_ok_and(|entries| folders::project_file(&entries).is_some())
        };
        let saved = above().find(|folder| path::file_name(folder).eq_ignore_ascii_case("Saved"));
        // A staged game has a project file too, so the search starts above it.
        let start = saved.map_or(&*info.folder, path::folder);
        let project = mount::ancestors(start).find(is_project).or(saved.map(path::folder));
        // A packaged game shares its folder with the engine and the manifests.
        let beside = project
            .is_none_or(|project| project == info.folder)
            .then(|| path::folder(&info.folder));
        let has_engine =
            |folder: &&str| project.is_none() || files.has_folder(&mount::join(folder, "Engine"));
        let own = beside.filter(has_engine).or(project);
        let outermost_archive =
            above().filter(|folder| files.archive_folder(folder).is_some()).last();
        let tops = [own, Some(searched), outermost_archive.map(path::folder)].into_iter().flatten();
        let mut shown = Vec::from_iter(tops.map(|folder| files.describe_place(folder)));

        let given = options.ini.iter().chain(&options.extra_containers);
        shown.extend(given.map(|file| {
            let (files, inside) = FileSystem::around(file);
            files.describe_place(path::folder(&inside))
        }));
        Self::new(shown)
    }

    /// For folders that a user named. They may be shown as they were given, or in full.
    pub fn of_folders(folders: &[PathBuf]) -> Self {
        let in_full = folders.iter().map(|folder| {
            let (files, inside) = FileSystem::around(folder);
            files.describe_place(&inside)
        });
        Self::new(
            in_full.chain(folders.iter().map(|folder| folder.display().to_string())).collect(),
        )
    }

    fn new(mut shown: Vec<String>) -> Self {
        // A folder at the top of a disk tells nothing of a user, and could be taken for `/Game`.
        shown.retain(|folder| folder.trim_matches(['/', '\\']).contains(['/', '\\']));
        shown.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
        Self(shown)
    }

    /// A text in which each path starts below the project.
    pub fn shorten(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for folder in &self.0 {
            let folder = folder.trim_end_matches(['/', '\\']);
            for separator in ['/', '\\'] {
                text = text.replace(&format!("{folder}{separator}"), "");
            }
        }
        for folder in &self.0 {
            text = text.replace(folder, path::file_name(folder));
        }
        text
    }

    pub fn shorten_all(&self, caveats: &mut [Caveat]) {
        for caveat in caveats {
            caveat.reword(|message| self.shorten(message));
        }
    }
}
