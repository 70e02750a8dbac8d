//! One opened build: its registry, its settings applied, and its warnings.

use std::path::PathBuf;
use std::sync::Arc;

use super::content::Content;
use super::{BuildInfo, Warning, WarningKind, settings_files, warning};
use crate::format::registry::Version;
use crate::manage::{Edits, GameHooks, Inputs, Management, Mode};
use crate::mount::{FileSystem, MountEngine, MountOptions};
use crate::registry::{Origin, PackageId, Registry};
use crate::{Progress, Result};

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
    /// Edits to lay over the project's rules. Management is then computed, and chunks predicted.
    pub what_if: Option<Edits>,
    /// What the game's own Asset Manager does beyond its settings.
    pub hooks: GameHooks,
    /// Maps the registry into memory instead of reading it. That is faster, but a cook that
    /// rewrites the file while the build is open can fail, or end this process.
    pub map_files: bool,
    /// Keys, and the rules for mounting.
    pub mounting: MountOptions,
    /// Containers to mount after the build's own, as a game mounts what it has downloaded.
    pub extra_containers: Vec<PathBuf>,
}

/// An opened build. It is immutable, and can be shared between threads.
#[derive(Debug)]
pub struct Build {
    info: BuildInfo,
    pub(super) content: Arc<Content>,
    management: Management,
    settings_files: Vec<String>,
    warnings: Vec<Warning>,
}

impl Build {
    pub(super) fn assemble(
        files: &FileSystem,
        info: &BuildInfo,
        content: Arc<Content>,
        search_warnings: &[String],
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("Applying the settings", 0)?;
        let registry = &content.registry;
        let sources = settings_files::find(files, info, &content.mounts, options.ini.as_deref())?;
        let settings_files = sources.iter().map(|file| file.path.clone()).collect::<Vec<_>>();
        let inputs = Inputs {
            files: sources,
            label_assets: content.label_assets.clone(),
            hooks: options.hooks.clone(),
            all_maps: options.all_maps,
        };
        let management = Management::new(
            registry.clone(),
            inputs,
            options.management,
            options.what_if.as_ref(),
            progress,
        )?;

        let mut info = info.clone();
        info.is_development |= info.has_registry_file
            && registry.version < Version::FILTERED_FLAG
            && registry.size_origin() == Some(Origin::Recorded);
        let mut warnings = warning::about_registry(&info, registry);
        warnings.extend(content.warnings.iter().cloned());
        warnings.extend(warning::about_management(
            registry,
            &management,
            !settings_files.is_empty(),
        ));
        warnings.extend(
            management
                .problems()
                .iter()
                .map(|problem| Warning::new(WarningKind::Settings, problem.clone())),
        );
        warnings.extend(
            search_warnings.iter().map(|message| Warning::new(WarningKind::Files, message.clone())),
        );

        Ok(Self { info, content, management, settings_files, warnings })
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

    /// A package's bytes on disk in the mounted containers, compressed, every copy counted.
    /// `None` if it is in none of them.
    pub fn shipped_bytes(&self, package: PackageId) -> Option<u64> {
        *self.content.shipped.get(package.index())?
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
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
