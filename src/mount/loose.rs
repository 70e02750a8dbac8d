//! Files outside every container: where they lie, and which of them the game may read.

use std::path::Path;

use super::disk::{DirEntry, FileSystem, join};
use super::{File, MountEngine, path};
use crate::name::fold;
use crate::{Error, Progress, Result};

/// Refused outside containers once any is mounted.
const ONLY_IN_CONTAINERS: &[&str] =
    &["uasset", "umap", "ubulk", "uexp", "uptnl", "ushaderbytecode", "metalmap"];
/// Refused outside the sandbox, where they would be uncooked.
const ONLY_IN_SANDBOX: &[&str] = &["uasset", "umap"];

impl MountEngine {
    /// Where a path from the root lies on disk. No path leads out of the root.
    pub(super) fn real_path(&self, file: &str) -> Option<(&FileSystem, String)> {
        let install = self.install.as_ref().filter(|_| stays_inside(file))?;
        let folder = install.folder.as_deref()?;
        let game_path =
            if install.game_path.is_empty() { &self.project } else { &install.game_path };
        let inside = fold::strip_prefix(file, game_path).and_then(|rest| rest.strip_prefix('/'));
        let beside = || {
            (!folder.is_empty() && !game_path.contains('/'))
                .then(|| join(path::folder(folder), file))
        };
        Some((
            &install.files,
            inside.map(|rest| join(folder, rest)).or_else(beside)?.trim_end_matches('/').to_owned(),
        ))
    }

    fn sandbox_path(&self, file: &str) -> Option<(&FileSystem, String)> {
        let (files, folder) =
            self.install.as_ref()?.sandbox.as_ref().filter(|_| stays_inside(file))?;
        Some((files, join(folder, file).trim_end_matches('/').to_owned()))
    }

    /// The cooked folder that it reads from, if it is in sandbox mode.
    pub fn sandbox(&self) -> Option<String> {
        self.sandbox_path("").map(|(files, folder)| files.describe(&folder))
    }

    /// An error if the file is there but may not be read.
    pub(super) fn find_loose(&self, file: &str) -> Result<Option<File<'_>>> {
        let open = |location: Option<(&FileSystem, String)>| {
            location.and_then(|(files, path)| files.open(&path).ok())
        };
        let sandboxed = open(self.sandbox_path(file));
        let is_cooked = sandboxed.is_some();
        let Some(handle) = sandboxed.or_else(|| open(self.real_path(file))) else {
            return Ok(None);
        };
        let extension = path::extension(file);
        let is_user_settings = path::file_name(file).eq_ignore_ascii_case("GameUserSettings.ini");
        let cause = if self.has_containers()
            && !self.options.allow_loose_assets
            && fold::is_any(extension, ONLY_IN_CONTAINERS)
        {
            format!(
                "a game with containers reads no loose .{extension} file, unless loose assets are allowed"
            )
        } else if self.has_containers()
            && self.options.refuse_loose_ini
            && extension.eq_ignore_ascii_case("ini")
            && !is_user_settings
        {
            "this game reads no loose settings but GameUserSettings.ini".to_owned()
        } else if !is_cooked
            && self.sandbox_path("").is_some()
            && fold::is_any(extension, ONLY_IN_SANDBOX)
        {
            "it is not in the sandbox, so it is not cooked".to_owned()
        } else {
            return Ok(Some(File::loose(file, handle)));
        };
        Err(Error::Refused { path: handle.name(), cause })
    }

    pub(super) fn loose_entries(&self, folder: &str) -> Vec<DirEntry> {
        let places = [self.sandbox_path(folder), self.real_path(folder)];
        places
            .into_iter()
            .flatten()
            .flat_map(|(files, path)| files.list(&path).unwrap_or_default())
            .collect()
    }

    /// The files directly in a folder on disk that has this path from the root, if the game may read them.
    pub(crate) fn loose_files_in(
        &self,
        folder: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<File<'_>> {
        let entries = self.loose_entries(&path::as_folder(folder)).into_iter();
        let wanted = entries.filter(|entry| !entry.is_folder && is_wanted(&entry.name));
        wanted.filter_map(|entry| self.find_loose(&join(folder, &entry.name)).ok()?).collect()
    }

    /// Lists the loose files of a game without containers, so that a [`Listing`](super::Listing)
    /// has them: those of its sandbox, or else of its own and the engine's folder.
    pub fn list_loose_files(&mut self, progress: &Progress) -> Result<()> {
        if let Some((files, folder)) = self.sandbox_path("") {
            return self.add_folder(&files.clone(), &folder, path::ROOT, false, progress);
        }
        [self.project_game_path(), "Engine".to_owned()]
            .iter()
            .try_for_each(|top| self.list_loose_folder(top, progress))
    }

    pub(crate) fn project_game_path(&self) -> String {
        self.install
            .as_ref()
            .map(|install| &install.game_path)
            .filter(|game_path| !game_path.is_empty())
            .unwrap_or(&self.project)
            .clone()
    }

    /// Mounts the folder on disk that has this path from the root.
    pub(crate) fn list_loose_folder(&mut self, game_path: &str, progress: &Progress) -> Result<()> {
        let game_path = path::as_folder(game_path);
        let Some((files, folder)) = self.real_path(&game_path) else { return Ok(()) };
        self.add_folder(
            &files.clone(),
            &folder,
            &format!("{}{game_path}", path::ROOT),
            false,
            progress,
        )
    }

    /// Says that `folder` on disk has the path `game_path` from the root.
    pub(crate) fn set_loose_folder(&mut self, folder: &str, game_path: &str) {
        if let Some(install) = &mut self.install {
            (install.folder, install.game_path) = (Some(folder.to_owned()), game_path.to_owned());
        }
    }

    /// Whether [`Self::list_loose_files`] would find anything new.
    pub(crate) fn has_unlisted_files(&self) -> bool {
        self.mounts.is_empty()
            && self.unmounted.is_empty()
            && self.locked.is_empty()
            && !self.loose_entries(&path::as_folder(&self.project_game_path())).is_empty()
    }

    /// Finds a file that a user names: by its path in the game, in the install folder, or on any
    /// disk.
    pub(super) fn locate(&self, given: &Path) -> (FileSystem, String) {
        let text = given.to_string_lossy().replace('\\', "/");
        let in_game = text
            .strip_prefix(path::ROOT)
            .and_then(|file| self.real_path(file))
            .filter(|(files, file)| files.has_file(file));
        let in_install = || {
            let files = &self.install.as_ref()?.files;
            Some((
                files,
                text.strip_prefix(&files.describe("")).filter(|_| given.is_relative())?.to_owned(),
            ))
        };
        in_game
            .or_else(in_install)
            .map_or_else(|| FileSystem::around(given), |(files, file)| (files.clone(), file))
    }

    /// A container's path from the root; for one outside, just its name.
    pub(super) fn game_path_of(&self, shown: &str) -> String {
        let within = |top: String| {
            let (files, folder) = self.real_path(&top)?;
            let rest = shown
                .strip_prefix(files.describe(&folder).trim_end_matches(['/', '\\']))?
                .strip_prefix(['/', '\\'])?;
            Some(format!("{top}{}", rest.replace('\\', "/")))
        };
        [format!("{}/", self.project), "Engine/".to_owned()]
            .into_iter()
            .find_map(within)
            .unwrap_or_else(|| path::file_name(shown).to_owned())
    }
}

fn stays_inside(file: &str) -> bool {
    !file.split('/').any(|part| part == ".." || part.contains(':'))
}
