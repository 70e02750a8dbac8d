//! Finds the builds under a path, and opens one.

mod selection;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use crate::build::content::{Content, MAX_REGISTRY_BYTES};
use crate::build::{Surroundings, mounting};
use crate::discover::{Storage, archives, catalogue, cook_folders, folders, found_build, search};
use crate::mount::{self, FileSystem, MountEngine, path};
use crate::name::fold;
use crate::problem::{self, Problem};
use crate::{
    Build, BuildInfo, BuildKind, Cause, Caveat, Error, OpenOptions, Progress, Result, snapshot,
};

/// The builds found under one path. There is always at least one.
#[derive(Clone, Debug)]
pub struct Project {
    name: String,
    pub(crate) files: FileSystem,
    /// The folder that was searched, or that of the one file.
    pub folder: String,
    builds: Vec<BuildInfo>,
    empty_cooks: Vec<cook_folders::EmptyCook>,
    pub(crate) warnings: Vec<Caveat>,
}

impl Project {
    /// Lists the builds in a project, plugin, cooked, release, staged or packaged folder. `path` may
    /// also be a `.uproject` or `.uplugin`, or one registry, container or snapshot, which is then the only build.
    /// A `.zip`, `.obb`, `.apk`, `.aab` or `.ipa` is searched like a folder, and `path` may lead into one.
    pub fn discover(path: impl AsRef<Path>, progress: &Progress) -> Result<Self> {
        let given = path.as_ref();
        let (files, inside) = FileSystem::around(given);
        let is_folder = match given.metadata() {
            Ok(metadata) => metadata.is_dir(),
            Err(_) if archives::enter_above(&files, &inside, progress)? => {
                files.has_folder(&inside) || files.open(&inside).map(|_| false)?
            }
            Err(source) => return Err(Error::Read { path: given.display().to_string(), source }),
        };
        if is_folder {
            Self::search(files, &inside, progress)
        } else {
            Self::of_file(files, inside, progress)
        }
    }

    pub(crate) fn of_file(files: FileSystem, inside: String, progress: &Progress) -> Result<Self> {
        let folder = path::folder(&inside).to_owned();
        let container = |file: &str| {
            catalogue::of_containers(
                &files,
                path::folder(file),
                false,
                mount::pair_of(&files, file),
            )
        };
        let only = match path::extension(&inside).to_ascii_lowercase().as_str() {
            _ if snapshot::is_snapshot(&files, &inside) => {
                let (name, only) = snapshot::describe(&files, inside, progress)?;
                return Ok(Self {
                    name,
                    files,
                    folder,
                    builds: vec![only],
                    empty_cooks: Vec::new(),
                    warnings: Vec::new(),
                });
            }
            "uproject" | "uplugin" => return Self::search(files, path::folder(&inside), progress),
            "pak" | "utoc" => container(&inside),
            "ucas" => container(&mount::toc_of(&files, &inside)),
            _ if archives::is_archive(&files, &inside) => {
                let (builds, warnings) = archives::of_file(&files, &inside, progress)?;
                let warnings = warnings.into_iter().map(|text| Caveat::new(Cause::Other, text));
                return Ok(Self::new(files, folder, builds, warnings.collect()));
            }
            _ => catalogue::of_registry(&files, inside, false),
        };
        Ok(Self::new(files, folder, vec![only], Vec::new()))
    }

    /// Lists the builds under `start` in any file system.
    pub(crate) fn search(files: FileSystem, start: &str, progress: &Progress) -> Result<Self> {
        let mut found = search::search(&files, start, progress)?;
        let mut builds = catalogue::builds(&files, start, &mut found);
        archives::add(&files, &mut found, &mut builds, progress)?;
        let empty_cooks = cook_folders::EmptyCook::all(&files, &found, &builds);
        let started = empty_cooks.iter().filter(|cook| cook.is_in_progress);
        let started = Vec::from_iter(started.map(cook_folders::EmptyCook::message));
        let in_zen_store = found
            .zen_folders
            .iter()
            .map(|folder| Error::refused(files.describe(folder), cook_folders::ONLY_IN_ZEN_STORE));
        let (mut in_zen_store, warnings) = (in_zen_store.collect::<Vec<_>>(), found.warnings);
        if builds.is_empty() {
            let warnings = [warnings, started].concat();
            let path = files.describe(start);
            return Err(in_zen_store.pop().unwrap_or_else(|| {
                if warnings.is_empty() {
                    Error::NoBuild { path }
                } else {
                    Error::refused(path, format!("no build was found. {}", warnings.join(". ")))
                }
            }));
        }
        let of_search = warnings.into_iter().map(|message| Caveat::new(Cause::Other, message));
        let of_cooks = problem::summarize(&Vec::from_iter(in_zen_store.iter().map(Problem::of)))
            .into_iter()
            .chain(started)
            .map(|message| Caveat::new(Cause::UnlistedCook, message));
        Ok(Self {
            empty_cooks,
            ..Self::new(files, start.to_owned(), builds, of_search.chain(of_cooks).collect())
        })
    }

    fn new(
        files: FileSystem,
        folder: String,
        builds: Vec<found_build::FoundBuild>,
        warnings: Vec<Caveat>,
    ) -> Self {
        let builds = catalogue::ranked(builds);
        Self {
            name: project_name(&files, &builds[0]),
            files,
            folder,
            builds,
            empty_cooks: Vec::new(),
            warnings,
        }
    }

    /// The name of its `.uproject` or `.uplugin`, or else of its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn game_of(&self, build: &BuildInfo) -> Option<String> {
        match (build.kind, build.variant.as_deref()) {
            (BuildKind::Snapshot, Some(kind)) if snapshot::KINDS_OF_A_GAME.contains(&kind) => {
                Some(self.name.clone())
            }
            (BuildKind::Cook | BuildKind::Staged | BuildKind::Packaged, _)
                if !build.is_bare_registry =>
            {
                Some(project_name(&self.files, build))
            }
            _ => None,
        }
    }

    /// Its builds, the most useful first: development registries before runtime ones, the game
    /// before its DLC, the latest cook before releases, and uncooked content last.
    pub fn builds(&self) -> &[BuildInfo] {
        &self.builds
    }

    /// The files on disk that it and its builds have opened so far, but for the parts of packages.
    pub(crate) fn opened_files(&self) -> Vec<std::path::PathBuf> {
        self.files.opened_files()
    }

    /// An error if writing to `path` would replace a file that it has read, or a package, container or archive.
    pub(crate) fn refuse_as_output(&self, path: &Path) -> Result<()> {
        let name = path.to_string_lossy();
        let is_game_data =
            path::is_package_part(&name) || path::is_container(&name) || path::is_archive(&name);
        let inputs = self.opened_files().into_iter().chain(is_game_data.then(|| path.to_owned()));
        crate::save::refuse_input(path, inputs)
    }

    /// Mounts the files of one of [`Self::builds`], and reads no registry.
    pub fn mount(
        &self,
        build: &BuildInfo,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<MountEngine> {
        mounting::mount(&self.files, &*self.unpacked(build, progress)?, options, progress)
    }

    /// What is known of a build once its app package is unpacked, if the search left that for later.
    fn unpacked<'a>(
        &self,
        build: &'a BuildInfo,
        progress: &Progress,
    ) -> Result<Cow<'a, BuildInfo>> {
        match &build.packed_app {
            Some(app) => archives::unpack_listed(&self.files, build, app, progress).map(Cow::Owned),
            None => Ok(Cow::Borrowed(build)),
        }
    }

    /// An error if a build's registry file is cut short or half written. It takes little memory.
    #[cfg(feature = "gui")]
    pub(crate) fn expect_whole(&self, build: &BuildInfo, progress: &Progress) -> Result<()> {
        let is_file = build.packed_app.is_none() && build.kind != BuildKind::Snapshot;
        let Some(path) = build.registry.as_ref().filter(|_| is_file) else { return Ok(()) };
        let file = self.files.open(path)?;
        progress.begin("Checking the registry", 0)?;
        let check = crate::format::registry::expect_whole;
        file.parse_in_parts(MAX_REGISTRY_BYTES, true, progress, check)
    }

    /// Reads one of [`Self::builds`].
    pub fn open(
        &self,
        build: &BuildInfo,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Build> {
        self.remount(build, self.mount(build, options, progress)?, options, progress)
    }

    /// Reads a build as these mounts have it: a changed copy of [`Build::mounts`], for example.
    pub fn remount(
        &self,
        build: &BuildInfo,
        mounts: MountEngine,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Build> {
        let build = &*self.unpacked(build, progress)?;
        let assemble =
            |content: Content| self.assemble(build, Arc::new(content), options, progress);
        match &build.storage {
            Storage::Snapshot { file, .. } => {
                snapshot::open(&self.files, file, mounts, assemble, progress)
            }
            _ => assemble(Content::read(&self.files, build, mounts, options, progress)?),
        }
    }

    fn assemble(
        &self,
        build: &BuildInfo,
        content: Arc<Content>,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Build> {
        let Self { files, folder, .. } = self;
        let warnings = &[self.passed_over_for(&build.id), self.warnings.clone()].concat();
        let around = Surroundings { files, folder, game: self.game_of(build), warnings };
        Build::assemble(around, build, content, options, progress)
    }

    /// An opened build under other options for its settings. Its registry and mounts are kept.
    pub fn reconfigure(
        &self,
        build: &Build,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Build> {
        self.assemble(build.info(), build.content.clone(), options, progress)
    }
}

fn project_name(files: &FileSystem, build: &BuildInfo) -> String {
    let above = || mount::ancestors(&build.folder);
    let named_by = |extension: &str| {
        let mut entries = above().flat_map(|above| files.list(above).unwrap_or_default());
        entries
            .find(|entry| path::has_extension(&entry.name, extension))
            .map(|file| path::stem(&file.name).to_owned())
    };
    let by_folder = || {
        let marker =
            above().find(|above| fold::is_any(path::file_name(above), &["Saved", "Releases"]));
        let shown = files.describe(marker.map_or(&build.folder, path::folder));
        let name = path::file_name(shown.trim_end_matches(['/', '\\']));
        if path::is_archive(name) { path::stem(name) } else { name }.to_owned()
    };
    // A cook and a staged build name a folder after the game.
    let in_platform = folders::platform_folder(&build.folder)
        .filter(|&platform| platform == path::folder(&build.folder));
    let by_cook =
        in_platform.map(|_| path::file_name(&build.folder)).filter(|&name| name != "Engine");
    named_by("uproject")
        .or_else(|| named_by("uplugin"))
        .or(by_cook.map(str::to_owned))
        .unwrap_or_else(by_folder)
}
