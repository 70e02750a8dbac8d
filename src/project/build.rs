//! One opened build: its registry, its settings applied, and its warnings.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use parking_lot::RwLock;

use super::content::Content;
use super::local_paths::LocalPaths;
use super::media_tags::MediaTags;
use super::memory::MemoryCache;
use super::settings_files::{self, ConfigFolder};
use super::status::StatusCache;
use super::{BuildInfo, BuildKind, OpenOptions, Project, warning};
use crate::caveat::Input;
use crate::format::registry::Version;
use crate::manage::{FileKind, Management};
use crate::mount::{FileSystem, Handle, Mount, MountEngine};
use crate::name::PackageName;
use crate::registry::{Origin, PackageId, PrimaryIndex, Registry, Retention};
use crate::{Cause, Caveat, Progress, Result, Value, problem};

/// An opened build. It is immutable, and can be shared between threads.
#[derive(Debug)]
pub struct Build {
    info: BuildInfo,
    /// The name of its project, if that is more than the name of some folder.
    pub(crate) game: Option<String>,
    pub(super) files: FileSystem,
    pub(super) content: Arc<Content>,
    management: Management,
    settings_files: Vec<String>,
    warnings: Vec<Caveat>,
    /// Those of the warnings that cannot be worked out again without its files.
    pub(super) file_caveats: Vec<Caveat>,
    pub(crate) local_paths: LocalPaths,
    pub(super) status: StatusCache,
    pub(super) memory: MemoryCache,
    retention: OnceLock<Retention>,
    pub(super) reasons: OnceLock<super::reasons::Reasons>,

    pub(super) media_tags: OnceLock<MediaTags>,
    /// By the key of a figure.
    of_primaries: RwLock<HashMap<(&'static str, PrimaryIndex), Value>>,
    of_packages: RwLock<HashMap<&'static str, Arc<[Value]>>>,
}

impl Build {
    pub(super) fn assemble(
        project: &Project,
        info: &BuildInfo,
        content: Arc<Content>,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("Applying the settings", 0)?;
        let registry = &content.registry;
        let files = &project.files;
        let local_paths = LocalPaths::of(files, info, &project.folder, options);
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
            file.path = local_paths.shorten(&file.path);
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
        warnings.extend_from_slice(&project.warnings);
        local_paths.shorten_all(&mut warnings);
        let mut said = foldhash::HashSet::default();
        warnings.retain(|warning| said.insert(warning.to_string()));
        Ok(Self {
            game: project.game_of(&info),
            info,
            files: files.clone(),
            content,
            management,
            settings_files,
            warnings,
            file_caveats,
            local_paths,
            status: StatusCache::default(),
            memory: MemoryCache::default(),
            retention: OnceLock::new(),
            reasons: OnceLock::new(),
            media_tags: OnceLock::new(),
            of_primaries: RwLock::default(),
            of_packages: RwLock::default(),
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

    /// Its containers and files. To change them, see [`Project::remount`](super::Project::remount).
    pub fn mounts(&self) -> &MountEngine {
        &self.content.mounts
    }

    /// A figure over all that a primary asset manages. It is worked out once for each `key`.
    pub(crate) fn of_managed(
        &self,
        key: &'static str,
        primary: PrimaryIndex,
        compute: impl FnOnce() -> Value,
    ) -> Value {
        let known = self.of_primaries.read().get(&(key, primary)).copied();
        known.unwrap_or_else(|| {
            let value = compute();
            self.of_primaries.write().insert((key, primary), value);
            value
        })
    }

    /// A value for each package, for callers that would ask for each many times. It is worked out once for each `key`.
    pub(crate) fn of_each_package(
        &self,
        key: &'static str,
        compute: impl Fn(PackageId) -> Value,
    ) -> Arc<[Value]> {
        let known = self.of_packages.read().get(key).cloned();
        known.unwrap_or_else(|| {
            let values: Arc<[Value]> = self.registry().packages().map(compute).collect();
            self.of_packages.write().insert(key, values.clone());
            values
        })
    }

    pub(crate) fn is_snapshot(&self) -> bool {
        self.info.kind == BuildKind::Snapshot
    }

    /// A figure's values by package, if it is a snapshot that holds them.
    pub(crate) fn stored_figure(&self, key: &str) -> Option<&[Value]> {
        self.content.stored_figures.get(key).map(Vec::as_slice)
    }

    /// Its roots, those that its settings name included, and what each package keeps in it.
    pub(crate) fn retention(&self) -> &Retention {
        self.retention
            .get_or_init(|| Retention::new(self.registry(), &self.management.named_packages()))
    }

    /// A package's own cooked bytes, and those of each package that no root reaches without it.
    /// `None` without references, or without its size.
    pub fn retained_bytes(&self, package: PackageId) -> Option<u64> {
        let registry = self.registry();
        registry
            .size(package)
            .filter(|_| registry.has_graph() && registry.ships(package))
            .map(|_| self.retention().bytes(package))
    }

    /// Whether a package comes with the engine or one of its plugins, as far as its root tells.
    pub(crate) fn is_engine_content(&self, package: PackageId) -> bool {
        let name = self.registry().name(package);
        let root = name.split('/').nth(1).unwrap_or_default();
        let is_there = |(mounted_root, folder): (&str, Option<&str>)| {
            mounted_root.trim_matches('/').eq_ignore_ascii_case(root)
                && folder.is_some_and(|folder| folder.starts_with("Engine/"))
        };
        root != "Game"
            && (PackageName(&name).is_engines() || self.mounts().roots().iter().any(is_there))
    }

    /// Whether the `.uproject` enables a plugin by name; `None` if none was read.
    pub(crate) fn project_enables_plugin(&self, plugin: &str) -> Option<bool> {
        let mut engines = self.content.source_project.files.iter().chain([self.mounts()]);
        let listed = engines.find_map(|engine| engine.listed_plugins.as_ref())?;
        Some(listed.iter().any(|name| name.eq_ignore_ascii_case(plugin)))
    }

    /// The registries that were read, as shown to a user.
    pub fn registry_files(&self) -> &[String] {
        &self.content.registry_files
    }

    /// Its registry or snapshot and its containers, as they were when it was opened.
    pub(crate) fn source_files(&self) -> Vec<Handle> {
        let containers = self.mounts().mounts().iter().filter_map(Mount::index_file);
        self.content.own_file.iter().chain(containers).cloned().collect()
    }

    /// Its own registry file or its snapshot, as it was when it was opened.
    pub(crate) fn registry_file(&self) -> Option<&Handle> {
        self.content.own_file.as_ref()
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
