//! One opened build: its registry, its settings applied, and its warnings.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::{BuildKind, Warning, WarningKind, discover, settings_files, warning};
use crate::format::registry::Version;
use crate::manage::{Management, Mode, Settings};
use crate::mount::FileSystem;
use crate::registry::Registry;
use crate::{Error, Progress, Result};

/// The largest registry that is read. A game of 500,000 packages has one of about 350 MB.
const LARGEST_REGISTRY: u64 = u32::MAX as u64;

/// A build that was found but not yet opened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildInfo {
    /// Its name within the project: `Windows`, `Windows@1.0` for a release, `Windows+Maps` for DLC.
    pub id: String,
    /// The cooked platform, such as `Android_ASTC`. `Unknown` if no folder tells.
    pub platform: String,
    /// What sort of output it is.
    pub kind: BuildKind,
    /// The release's version or the plugin's name.
    pub variant: Option<String>,
    /// Where its registry is, as shown to a user.
    pub registry_path: String,
    /// Whether it is a development registry. An older file does not say, so its name decides, or
    /// once it is open its content.
    pub is_development: bool,
    /// The registry's format version; `None` if it cannot be read.
    pub registry_version: Option<u32>,
    /// When the registry was written.
    pub modified: Option<SystemTime>,
    /// The registry's path in the project's file system.
    pub(super) path: String,
}

impl BuildInfo {
    /// Its kind in a word or two, such as `release 1.0`.
    pub(crate) fn kind_label(&self) -> String {
        let kind = match self.kind {
            BuildKind::Cook => "cook",
            BuildKind::Release => "release",
            BuildKind::Staged => "staged build",
            BuildKind::Loose => "registry file",
            BuildKind::EditorCook => "editor cook",
            BuildKind::Dlc => "plugin",
        };
        self.variant.as_ref().map_or_else(|| kind.to_owned(), |variant| format!("{kind} {variant}"))
    }

    /// Such as `development registry v17, UE 5.2-5.5`.
    pub(crate) fn registry_label(&self) -> String {
        let sort = if self.is_development { "development" } else { "runtime" };
        match self.registry_version.map(|version| (version, Version(version).engine_releases())) {
            Some((version, "")) => format!("{sort} registry v{version}"),
            Some((version, releases)) => format!("{sort} registry v{version}, UE {releases}"),
            None => "unreadable registry".to_owned(),
        }
    }

    pub(crate) fn description(&self) -> String {
        format!("{}, {}", self.kind_label(), self.registry_label())
    }
}

/// How to open a build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenOptions {
    /// A file to use in place of the project's `Config/DefaultGame.ini`.
    pub ini: Option<PathBuf>,
    /// Where the management graph comes from.
    pub management: Mode,
    /// Treats every map as a primary asset, wherever it lies. Management is then computed.
    pub all_maps: bool,
    /// Maps the registry into memory instead of reading it. That is faster, but a cook that
    /// rewrites the file while the build is open can fail, or end this process.
    pub map_files: bool,
}

/// An opened build. It is immutable, and can be shared between threads.
#[derive(Debug)]
pub struct Build {
    info: BuildInfo,
    registry: Arc<Registry>,
    management: Management,
    settings_files: Vec<String>,
    warnings: Vec<Warning>,
}

pub(super) fn read_registry(
    files: &FileSystem,
    info: &BuildInfo,
    options: &OpenOptions,
    progress: &Progress,
) -> Result<Arc<Registry>> {
    let refused = |source| Error::Format { path: info.registry_path.clone(), source };
    // The header comes first, so that a huge file of another kind is refused without being read.
    Version::identify(&files.read_start(&info.path, Version::HEADER_BYTES)?).map_err(refused)?;
    progress.begin("Reading the registry", files.info(&info.path)?.size)?;
    let bytes = files.read(&info.path, LARGEST_REGISTRY, options.map_files, progress)?;
    progress.begin("Indexing packages", 0)?;
    Registry::load(&bytes, options.map_files).map(Arc::new).map_err(refused)
}

impl Build {
    pub(super) fn assemble(
        files: &FileSystem,
        info: &BuildInfo,
        registry: Arc<Registry>,
        search_warnings: &[String],
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("Applying the settings", 0)?;
        let folder = discover::build_folder(&info.path);
        let sources = settings_files::find(files, folder, &info.platform, options.ini.as_deref())?;
        let (settings, problems) = Settings::read(&sources);
        let management = Management::new(
            registry.clone(),
            &settings,
            options.management,
            options.all_maps,
            progress,
        )?;

        let mut info = info.clone();
        info.is_development |= registry.version < Version::FILTERED_FLAG && registry.has_sizes();
        let mut warnings = warning::about_registry(&info, &registry);
        warnings.extend(warning::about_management(
            &registry,
            &management,
            &settings,
            !sources.is_empty(),
        ));
        warnings.extend(
            problems.into_iter().map(|problem| Warning::new(WarningKind::Settings, problem)),
        );
        warnings.extend(
            search_warnings.iter().map(|message| Warning::new(WarningKind::Files, message.clone())),
        );
        let settings_files = sources.into_iter().map(|file| file.path).collect();
        Ok(Self { info, registry, management, settings_files, warnings })
    }

    /// Which build this is.
    pub fn info(&self) -> &BuildInfo {
        &self.info
    }

    /// Its packages, assets and references.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub(super) fn shared_registry(&self) -> Arc<Registry> {
        self.registry.clone()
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
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
