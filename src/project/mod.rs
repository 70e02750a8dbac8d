//! Finds the builds under a path, and opens one.

mod build;
mod discover;
mod layout;
mod settings_files;
#[cfg(test)]
mod tests;
mod warning;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

pub use build::{Build, BuildInfo, OpenOptions};
pub use layout::BuildKind;
use layout::Layout;
pub use warning::{Warning, WarningKind};

use crate::format::FormatError;
use crate::format::registry::Version;
use crate::mount::{self, FileSystem, FolderSource};
use crate::name::fold;
use crate::{Error, Progress, Result};

/// The builds found under one path. There is always at least one.
#[derive(Clone, Debug)]
pub struct Project {
    name: String,
    files: FileSystem,
    builds: Vec<BuildInfo>,
    warnings: Vec<String>,
}

impl Project {
    /// Lists the builds in a project, plugin, cooked or release folder. `path` may also be a
    /// `.uproject` or `.uplugin` file, or one registry, which is then the only build.
    pub fn discover(path: impl AsRef<Path>, progress: &Progress) -> Result<Self> {
        let given = path.as_ref();
        let unreadable = |source| Error::Read { path: given.display().to_string(), source };
        let mut is_folder = given.metadata().map_err(unreadable)?.is_dir();
        let mut path = absolute(given).map_err(unreadable)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let has_any = |extensions: &[&str]| {
            extensions.iter().any(|extension| discover::has_extension(&name, extension))
        };
        if !is_folder && has_any(&["pak", "utoc", "ucas"]) {
            let source = FormatError::refused(
                "containers cannot be opened; open the project or the cooked folder that it was made from",
            );
            return Err(Error::Format { path: given.display().to_string(), source });
        }
        if !is_folder && has_any(&["uproject", "uplugin"]) {
            is_folder = path.pop();
        }

        // The file system starts at the project, so that its settings can be read through it.
        let folder = if is_folder { &path } else { path.parent().unwrap_or(&path) };
        let root = project_root(folder);
        let files = FileSystem::new(FolderSource::new(root));
        let inside =
            path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
        let inside = inside.collect::<Vec<_>>().join("/");
        if is_folder {
            return Self::search(files, &inside, progress);
        }
        Ok(Self::new(files, vec![inside], Vec::new()))
    }

    /// Lists the builds under `start` in any file system.
    pub(crate) fn search(files: FileSystem, start: &str, progress: &Progress) -> Result<Self> {
        let found = discover::search(&files, start, progress)?;
        if found.registries.is_empty() {
            return Err(Error::NoBuild { path: files.describe(start) });
        }
        Ok(Self::new(files, found.registries.into_values().collect(), found.warnings))
    }

    fn new(files: FileSystem, registries: Vec<String>, warnings: Vec<String>) -> Self {
        let mut builds: Vec<_> =
            registries.into_iter().map(|path| describe(&files, path)).collect();
        builds.sort_by_cached_key(|(layout, info)| {
            (
                info.registry_version.is_none(),
                info.kind == BuildKind::Dlc,
                !info.is_development,
                layout.order(),
            )
        });
        let mut builds: Vec<BuildInfo> = builds.into_iter().map(|(_, info)| info).collect();
        let mut uses: HashMap<String, usize> = HashMap::new();
        for build in &mut builds {
            let uses = uses
                .entry(build.id.to_ascii_lowercase())
                .and_modify(|uses| *uses += 1)
                .or_insert(1);
            if *uses > 1 {
                build.id = format!("{}#{uses}", build.id);
            }
        }
        Self { name: project_name(&files, &builds[0]), files, builds, warnings }
    }

    /// The name of its `.uproject` or `.uplugin`, or else of its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its builds, the most useful first: development registries before runtime ones, the game
    /// before its DLC, the latest cook before releases.
    pub fn builds(&self) -> &[BuildInfo] {
        &self.builds
    }

    /// The build with this id, or the first for this platform. The start of a platform's name is
    /// enough where only one begins so.
    pub fn find_build(&self, name: &str) -> Result<&BuildInfo> {
        let first =
            |matches: &dyn Fn(&BuildInfo) -> bool| self.builds.iter().find(|build| matches(build));
        let by_platform = first(&|build| build.platform.eq_ignore_ascii_case(name));
        if let Some(build) = first(&|build| build.id.eq_ignore_ascii_case(name)).or(by_platform) {
            return Ok(build);
        }
        let ids = |builds: &[&BuildInfo]| builds.iter().map(|build| build.id.clone()).collect();
        let all: Vec<&BuildInfo> = self.builds.iter().collect();
        let near: Vec<&BuildInfo> = all
            .iter()
            .copied()
            .filter(|build| fold::strip_prefix(&build.platform, name).is_some())
            .collect();
        let (what, name) = ("platform", name.to_owned());
        match near[..] {
            [] => Err(Error::NotFound { what, name, suggestions: ids(&all) }),
            [best, ..] if near.iter().all(|build| build.platform == best.platform) => Ok(best),
            _ => Err(Error::Ambiguous { what, name, matches: ids(&near) }),
        }
    }

    /// Reads one of [`Self::builds`].
    pub fn open(
        &self,
        build: &BuildInfo,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Build> {
        let registry = build::read_registry(&self.files, build, options, progress)?;
        Build::assemble(&self.files, build, registry, &self.warnings, options, progress)
    }

    /// An opened build under other options. The settings are read again, the registry is not.
    pub fn reconfigure(
        &self,
        build: &Build,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Build> {
        Build::assemble(
            &self.files,
            build.info(),
            build.shared_registry(),
            &self.warnings,
            options,
            progress,
        )
    }
}

/// Links are kept as the user sees them, since a cook folder is often a link to another disk.
fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    if path.components().any(|part| part == Component::ParentDir) {
        path.canonicalize()
    } else {
        Ok(path)
    }
}

/// The nearest folder above with a project file and settings, else with either, else the one that
/// holds the cook.
fn project_root(folder: &Path) -> &Path {
    let at = |above: &Path| FileSystem::new(FolderSource::new(above));
    let has_project = |above: &Path| {
        at(above).list("").is_ok_and(|entries| discover::project_file(&entries).is_some())
    };
    let has_settings = |above: &Path| at(above).has_file(settings_files::GAME_INI);
    let is_marker = |above: &&Path| {
        above
            .file_name()
            .is_some_and(|name| fold::is_any(&name.to_string_lossy(), &["Saved", "Releases"]))
    };
    (folder.ancestors().find(|above| has_settings(above) && has_project(above)))
        .or_else(|| folder.ancestors().find(|above| has_project(above) || has_settings(above)))
        .or_else(|| folder.ancestors().find(is_marker)?.parent())
        .or_else(|| folder.parent().filter(|_| folder.ends_with("Metadata")))
        .unwrap_or(folder)
}

fn describe(files: &FileSystem, path: String) -> (Layout, BuildInfo) {
    let layout = Layout::of(&files.describe(discover::build_folder(&path)));
    let header = files.read_start(&path, Version::HEADER_BYTES).unwrap_or_default();
    let version = Version::identify(&header).ok();
    let by_name = path.rsplit('/').next().is_some_and(|name| fold::contains(name, "Development"));
    let info = BuildInfo {
        id: layout.id(),
        platform: layout.platform.clone(),
        kind: layout.kind,
        variant: layout.variant.clone(),
        registry_path: files.describe(&path),
        is_development: version
            .and_then(|version| version.is_filtered(&header))
            .map_or(by_name, |filtered| !filtered),
        registry_version: version.map(|version| version.0),
        modified: files.info(&path).ok().and_then(|file| file.modified),
        path,
    };
    (layout, info)
}

fn project_name(files: &FileSystem, build: &BuildInfo) -> String {
    let named_by = |extension: &str| {
        let mut entries = mount::ancestors(&build.path)
            .skip(1)
            .flat_map(|above| files.list(above).unwrap_or_default());
        let file = entries.find(|entry| discover::has_extension(&entry.name, extension))?;
        Some(file.name[..file.name.len() - extension.len() - 1].to_owned())
    };
    let by_folder = || {
        let root = files.describe("");
        root.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(&root).to_owned()
    };
    named_by("uproject").or_else(|| named_by("uplugin")).unwrap_or_else(by_folder)
}
