//! The paths at which packages are staged, which is what a pak rule is matched against.

use super::source_project::SourceProject;
use crate::BuildInfo;
use crate::discover::{Storage, folders};
use crate::mount::{MountEngine, path};
use crate::name::{PackageName, fold};

/// The folders below `Engine/Plugins` that have held the same plugin in every version seen.
const ENGINE_PLUGIN_FOLDERS: [(&str, &str); 14] = [
    ("ACLPlugin", "Animation/ACLPlugin"),
    ("AudioWidgets", "Runtime/AudioWidgets"),
    ("Bridge", "Bridge"),
    ("DeformerGraph", "Animation/DeformerGraph"),
    ("Interchange", "Interchange/Runtime"),
    ("InterchangeAssets", "Interchange/Assets"),
    ("MediaCompositing", "Media/MediaCompositing"),
    ("MediaPlate", "Media/MediaPlate"),
    ("Niagara", "FX/Niagara"),
    ("NNEDenoiser", "NNE/NNEDenoiser"),
    ("OculusVR", "Runtime/Oculus/OculusVR"),
    ("OpenXR", "Runtime/OpenXR"),
    ("Paper2D", "2D/Paper2D"),
    ("SpeedTreeImporter", "Editor/SpeedTreeImporter"),
];

/// Where the `Content` of a root is staged.
pub(crate) enum StagedFolder {
    /// From the root of the game, as the build's own files show it.
    Seen(String),
    /// The same as other builds have it.
    Usual(String),
    /// Only the last names are known, such as `Water/Content`.
    EndsWith(String),
}

impl StagedFolder {
    /// An end of the path that holds whatever the engine's version.
    pub fn certain_end(&self) -> &str {
        match self {
            Self::Seen(folder) | Self::EndsWith(folder) => folder,
            Self::Usual(folder) => {
                let is_named_apart = fold::contains(folder, "/Interchange/");
                let names = if is_named_apart { 3 } else { 2 };
                folder
                    .rmatch_indices('/')
                    .nth(names - 1)
                    .map_or(folder, |(at, _)| &folder[at + 1..])
            }
        }
    }
}

pub(crate) struct StagedPaths<'a> {
    /// The folder beside `Engine`, if its name is known.
    project: Option<&'a str>,
    mounts: &'a MountEngine,
    source: &'a SourceProject,
}

impl<'a> StagedPaths<'a> {
    pub fn of(info: &'a BuildInfo, mounts: &'a MountEngine, source: &'a SourceProject) -> Self {
        let below_platform = folders::platform_folder(&info.folder)
            .and_then(|platform| info.folder[platform.len()..].split('/').nth(1));
        let in_containers = mounts.has_containers().then(|| mounts.project());
        let of_descriptor = || {
            let (file, _) = source.files.as_ref()?.project_file.as_ref()?;
            Some(path::stem(path::file_name(file)))
        };
        let is_staged = matches!(info.storage, Storage::Game { .. } | Storage::Cooked { .. });
        let project = in_containers.or(below_platform).or_else(of_descriptor);
        Self { project: project.or(is_staged.then(|| mounts.project())), mounts, source }
    }

    /// `root` is such as `Game`.
    pub fn content_folder(&self, root: &str) -> StagedFolder {
        let in_project = |folder: &str| match self.project {
            Some(project) => StagedFolder::Seen(format!("{project}/{folder}")),
            None => StagedFolder::EndsWith(folder.to_owned()),
        };
        for engine in [self.mounts].into_iter().chain(&self.source.files) {
            let mut roots = engine.roots().iter();
            let found = roots.find(|(name, _)| name.trim_matches('/').eq_ignore_ascii_case(root));
            if let Some(folder) = found.and_then(|(_, folder)| folder) {
                let folder = folder.trim_end_matches('/');
                return match fold::strip_prefix(folder, &format!("{}/", engine.project())) {
                    Some(rest) => in_project(rest),
                    None => StagedFolder::Seen(folder.to_owned()),
                };
            }
        }
        match ENGINE_PLUGIN_FOLDERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(root)) {
            Some((_, folder)) => StagedFolder::Usual(format!("Engine/Plugins/{folder}/Content")),
            None => StagedFolder::EndsWith(format!("{root}/Content")),
        }
    }
}

/// `/Maps/Harbor` for `/Game/Maps/Harbor`.
pub(crate) fn below_root(package: &str) -> &str {
    package.get(PackageName(package).root().len() + 1..).unwrap_or_default()
}
