//! One opened build: its registry, its settings applied, and its warnings.

use std::path::PathBuf;
use std::sync::Arc;

use super::content::Content;
use super::{BuildInfo, Warning, WarningKind, settings_files, warning};
use crate::format::registry::Version;
use crate::manage::{Edits, FileKind, GameHooks, Inputs, Management, Mode};
use crate::mount::{
    ByteSplit, ContainerKind, FileSystem, Handle, Mount, MountEngine, MountOptions,
};
use crate::registry::{Origin, PackageId, Registry};
use crate::{Progress, Result};

/// The engine's plugins with content that most cooks have. A registry does not say whose a root is.
const ENGINE_ROOTS: &str = "Engine ACLPlugin AppleARKit ARUtilities AudioWidgets Bridge CameraCalibrationCore ControlRig \
ControlRigSpline DatasmithContent DeformerGraph HairStrands Interchange InterchangeAssets Landmass MediaCompositing MediaPlate \
MeshModelingToolset MovieRenderPipeline Niagara NNEDenoiser OculusVR OpenXR Paper2D PCG SpeedTreeImporter SunPosition Water";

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
        let mut inputs = match &content.snapshot {
            Some((kept, _)) => kept.clone(),
            None => Inputs {
                files: settings_files::find(files, info, &content.mounts, options.ini.as_deref())?,
                label_assets: content.label_assets.clone(),
                ..Inputs::default()
            },
        };
        if let Some(ini) = options.ini.as_deref().filter(|_| content.snapshot.is_some()) {
            inputs.files.retain(|file| file.kind == FileKind::Later);
            inputs.files.insert(0, settings_files::replacement(ini)?);
        }
        inputs.hooks = options.hooks.clone();
        inputs.all_maps |= options.all_maps;
        let settings_files = inputs.files.iter().map(|file| file.path.clone()).collect::<Vec<_>>();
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
        Some((*self.content.stored.get(package.index())?)?.shipped)
    }

    /// The same for just the copy that the game reads.
    pub(crate) fn winning_bytes(&self, package: PackageId) -> Option<u64> {
        Some((*self.content.stored.get(package.index())?)?.winning)
    }

    pub(crate) fn has_shipped_sizes(&self) -> bool {
        self.mounts().has_containers() || matches!(self.content.snapshot, Some((_, Some(_))))
    }

    /// Where the bytes of all its containers go; `None` if it has none.
    pub fn byte_split(&self) -> Option<ByteSplit> {
        let containers =
            self.mounts().mounts().iter().filter(|mount| mount.kind() != ContainerKind::Folder);
        let kept = self.content.snapshot.as_ref().and_then(|(_, split)| *split);
        self.mounts().has_containers().then(|| containers.map(Mount::byte_split).sum()).or(kept)
    }

    /// A package's own cooked bytes, and those of each package that no root reaches without it.
    /// `None` without references, or without its size.
    pub fn retained_bytes(&self, package: PackageId) -> Option<u64> {
        let registry = self.registry();
        registry
            .size(package)
            .filter(|_| registry.has_graph() && registry.ships(package))
            .map(|_| registry.retention().bytes(package))
    }

    /// Whether a package comes with the engine or one of its plugins, as far as its root tells.
    pub(crate) fn is_engine_content(&self, package: PackageId) -> bool {
        let name = self.registry().name(package);
        let root = name.split('/').nth(1).unwrap_or_default();
        let is_there = |(own, folder): (&str, Option<&str>)| {
            own.trim_matches('/').eq_ignore_ascii_case(root)
                && folder.is_some_and(|folder| folder.starts_with("Engine/"))
        };
        root != "Game"
            && (ENGINE_ROOTS.split(' ').any(|known| known == root)
                || self.mounts().roots().iter().any(is_there))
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
