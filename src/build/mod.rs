//! One opened build: its mounts, registry, management and inventory. Questions about it are in `audit/`.

pub(crate) mod cache;
pub(crate) mod content;
pub(crate) mod inventory;
mod loading;
pub(crate) mod local_paths;
mod map_headers;
pub(crate) mod mounting;
pub(crate) mod options;
pub(crate) mod package_check;
mod settings_files;
pub(crate) mod shipped;
mod source_assets;
mod source_project;
pub(crate) mod staged_paths;
pub(crate) mod staging_rules;
pub(crate) mod status;
pub(crate) mod stored_sizes;
#[cfg(test)]
mod tests;
mod warning;

use std::sync::{Arc, OnceLock};

use cache::Cache;
use content::Content;
use local_paths::LocalPaths;
use options::OpenOptions;
use settings_files::ConfigFolder;
use status::StatusCache;
pub(crate) use status::shipped_cause;

use crate::caveat::Input;
use crate::format::registry::Version;
use crate::manage::{FileKind, Management};
use crate::mount::{FileSystem, MountEngine};
use crate::name::PackageName;
use crate::registry::{Origin, PackageId, Registry, Retention};
use crate::{BuildInfo, BuildKind, Cause, Caveat, Progress, Result, problem};

/// An opened build. It is immutable, and can be shared between threads.
#[derive(Debug)]
pub struct Build {
    info: BuildInfo,
    /// The name of its project, if that is more than the name of some folder.
    pub(crate) game: Option<String>,
    pub(crate) files: FileSystem,
    pub(crate) content: Arc<Content>,
    management: Management,
    settings_files: Vec<String>,
    warnings: Vec<Caveat>,
    /// Those of the warnings that cannot be worked out again without its files.
    pub(crate) file_caveats: Vec<Caveat>,
    pub(crate) local_paths: LocalPaths,
    pub(crate) reports: options::Reports,
    status: StatusCache,
    retention: OnceLock<Retention>,
    /// What has been worked out under these settings. What follows from the files alone is in the content's cache.
    pub(crate) cache: Cache,
}

/// The project in which a build was found.
pub(crate) struct Surroundings<'a> {
    pub files: &'a FileSystem,
    /// The folder that was searched.
    pub folder: &'a str,
    pub game: Option<String>,
    pub warnings: &'a [Caveat],
}

/// The mounted roots whose folders lie below `Engine`.
struct EngineRoots(Vec<String>);

impl EngineRoots {
    fn of(mounts: &MountEngine) -> Self {
        let is_engines =
            |folder: Option<&str>| folder.is_some_and(|one| one.starts_with("Engine/"));
        let roots = mounts.roots().iter().filter(|(_, folder)| is_engines(*folder));
        Self(roots.map(|(root, _)| root.trim_matches('/').to_owned()).collect())
    }

    fn contains(&self, root: &str) -> bool {
        self.0.iter().any(|known| known.eq_ignore_ascii_case(root))
    }
}

impl Build {
    pub(crate) fn assemble(
        project: Surroundings<'_>,
        info: &BuildInfo,
        content: Arc<Content>,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("Applying the settings", 0)?;
        let registry = &content.registry;
        let files = project.files;
        let local_paths = LocalPaths::of(files, info, project.folder, options);
        let (mut inputs, mut file_caveats) =
            (content.inputs.clone(), content.inventory.caveats.clone());
        if info.kind != BuildKind::Snapshot {
            let mut config = ConfigFolder::of(files, info, &content.mounts);
            let plugins = settings_files::plugin_files(&content.source_project, &content.mounts);
            inputs.files.splice(..0, config.settings(plugins, options.ini.as_deref(), progress)?);
            let limits: &[Input] = if config.lacks_rules { &[Input::Rules] } else { &[] };
            for message in problem::summarize(&config.problems) {
                file_caveats.push(Caveat::new(Cause::Settings, message).limiting(limits));
            }
        } else if let Some(ini) = options.ini.as_deref() {
            inputs.files.retain(|file| file.kind != FileKind::Main);
            for list in inputs.files.iter_mut().filter(|file| file.kind == FileKind::CookedList) {
                list.kind = FileKind::ListOfNames;
            }
            inputs.files.insert(0, settings_files::replacement(ini)?);
        }
        inputs.hooks = options.hooks.clone();
        inputs.all_maps |= options.all_maps;
        // Containers without chunk numbers in their names show that the build is not split.
        let has_containers = content.stored.iter().any(Option::is_some);
        inputs.lacks_chunks = !registry.is_as_stored() && !registry.has_chunks() && !has_containers;
        let with_rules = inputs.files.iter().filter(|file| file.kind.has_rules());
        let settings_files: Vec<String> = with_rules.map(|file| file.path.clone()).collect();
        for file in &mut inputs.files {
            // A snapshot names them alike, whichever system has made it.
            file.path = local_paths.shorten(&file.path).replace('\\', "/");
        }
        let management = Management::new(
            registry.clone(),
            inputs,
            options.management,
            options.what_if.as_ref().filter(|edits| !edits.is_about_textures_alone()),
            progress,
        )?;

        let mut info = info.clone();
        info.is_development |= info.has_registry_file
            && registry.version < Version::FILTERED_FLAG
            && registry.size_origin() == Some(Origin::Recorded);
        let mut warnings = warning::about_registry(&info, registry);
        local_paths.shorten_all(&mut file_caveats);
        warnings.extend(file_caveats.iter().cloned());
        warnings.extend(warning::about_management(&management, !settings_files.is_empty()));
        warnings.extend(
            management.problems().iter().map(|message| Caveat::new(Cause::Settings, message)),
        );
        warnings.extend_from_slice(project.warnings);
        local_paths.shorten_all(&mut warnings);
        let mut said = foldhash::HashSet::default();
        warnings.retain(|warning| said.insert(warning.to_string()));
        Ok(Self {
            game: project.game,
            info,
            files: files.clone(),
            content,
            management,
            settings_files,
            warnings,
            file_caveats,
            local_paths,
            reports: options.reports.clone(),
            status: StatusCache::default(),
            retention: OnceLock::new(),
            cache: Cache::default(),
        })
    }

    /// Which build this is.
    pub fn info(&self) -> &BuildInfo {
        &self.info
    }

    /// Its packages, assets and references.
    pub fn registry(&self) -> &Registry {
        &self.content.registry
    }

    /// Its containers and files. To change them, see [`Project::remount`](crate::project::Project::remount).
    pub fn mounts(&self) -> &MountEngine {
        &self.content.mounts
    }

    pub(crate) fn is_snapshot(&self) -> bool {
        self.info.kind == BuildKind::Snapshot
    }

    /// Its roots, those that its settings name included, and what each package keeps in it.
    pub(crate) fn retention(&self) -> &Retention {
        self.retention
            .get_or_init(|| Retention::new(self.registry(), &self.management.named_packages()))
    }

    /// Whether a package comes with the engine or one of its plugins, as far as its root tells.
    pub(crate) fn is_engine_content(&self, package: PackageId) -> bool {
        let folder = PackageName(self.registry().folder(package));
        let mounted = self.content.cache.get_or_make(|| EngineRoots::of(self.mounts()));
        let root = folder.root();
        root != "Game" && (folder.is_engines() || mounted.contains(root))
    }

    /// The class of a package's main asset, or an empty text.
    pub(crate) fn class_of(&self, package: PackageId) -> &str {
        self.registry().main_asset(package).map_or("", |asset| asset.class())
    }

    /// The registries that were read, as shown to a user.
    pub fn registry_files(&self) -> &[String] {
        &self.content.registry_files
    }

    /// Its primary assets and what they manage.
    pub fn management(&self) -> &Management {
        &self.management
    }

    /// The settings files that were laid over the engine's defaults, lowest first.
    pub fn settings_files(&self) -> &[String] {
        &self.settings_files
    }

    /// What limits its figures.
    pub fn warnings(&self) -> &[Caveat] {
        &self.warnings
    }
}
