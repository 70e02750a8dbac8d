//! Tells what a file of a game holds. Sizes, shaders and patches all go by this one answer.

use super::path;
use crate::format::iostore::{ChunkId, ChunkKind};
use crate::name::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileClass {
    /// A header, exports, bulk data or a font face.
    Package,
    ShaderLibrary,
    /// Some shaders of a library in IoStore, which are stored as one chunk.
    ShaderGroup,
    GlobalShaderCache,
    /// Metal's compiled code.
    NativeShaderCode,
    PipelineCache,
    /// A `.pak`, a `.utoc` or a `.ucas`.
    Container,
    /// IoStore's list of the packages in a container.
    ContainerHeader,
    Movie,
    Localization,
    Program,
    /// A registry, an ini file or a descriptor.
    Settings,
    AudioBank,
    Slate,
    Other,
}

/// A class, with the extensions and the folders that put a file into it. The first that fits wins.
const BY_EXTENSION_OR_FOLDER: &[(FileClass, &[&str], &[&str])] = &[
    (
        FileClass::Movie,
        &["mp4", "m4v", "mov", "webm", "wmv", "avi", "mkv", "bk2", "bik", "usm"],
        &["Movies"],
    ),
    (FileClass::Localization, &["locres", "locmeta"], &["Localization", "Internationalization"]),
    (
        FileClass::Program,
        &["exe", "dll", "so", "dylib", "dex"],
        &["Binaries", "Frameworks", "MacOS"],
    ),
    (FileClass::Settings, &["ini", "uproject", "uplugin", "upluginmanifest"], &[]),
    (FileClass::AudioBank, &["bnk", "wem", "bank"], &[]),
    (FileClass::Slate, &[], &["Slate", "SlateDebug"]),
];

impl FileClass {
    /// The class of a file in a container. An IoStore chunk may have an empty path.
    pub fn of_stored(file: &str, chunk: Option<(ChunkId, ChunkKind)>) -> Self {
        match chunk {
            Some((_, ChunkKind::Package | ChunkKind::Bulk)) => Self::Package,
            Some((id, ChunkKind::Shaders)) if id.is_shader_library() => Self::ShaderLibrary,
            Some((_, ChunkKind::Shaders)) => Self::ShaderGroup,
            Some((_, ChunkKind::ContainerHeader)) => Self::ContainerHeader,
            _ => Self::of_path(file),
        }
    }

    pub fn of_path(file: &str) -> Self {
        if path::is_package_part(file) {
            return Self::Package;
        }
        let (name, folder) = (path::file_name(file), path::folder(file));
        if let Some(class) = Self::of_name(name) {
            return class;
        }
        for &(class, extensions, folders) in BY_EXTENSION_OR_FOLDER {
            if fold::is_any(path::extension(name), extensions)
                || folder.split('/').any(|part| fold::is_any(part, folders))
            {
                return class;
            }
        }
        if name.eq_ignore_ascii_case("AssetRegistry.bin") {
            Self::Settings
        } else if path::has_extension(folder, "app") && !name.contains('.') {
            // An Apple app's program has no extension.
            Self::Program
        } else {
            Self::Other
        }
    }

    /// The classes that hold in any folder.
    fn of_name(name: &str) -> Option<Self> {
        let extension = path::extension(name);
        let is = |extensions: &[&str]| fold::is_any(extension, extensions);
        if is(&["ushaderbytecode", "metalmap"]) {
            Some(Self::ShaderLibrary)
        } else if is(&["metallib"]) {
            Some(Self::NativeShaderCode)
        } else if is(&["upipelinecache"])
            || fold::strip_prefix(extension, "ushaderpipeline").is_some()
        {
            Some(Self::PipelineCache)
        } else if is(&["bin"]) && fold::strip_prefix(name, "GlobalShaderCache").is_some() {
            Some(Self::GlobalShaderCache)
        } else if path::is_container(name) || is(&["ucas"]) {
            Some(Self::Container)
        } else {
            None
        }
    }

    pub fn holds_shaders(self) -> bool {
        matches!(
            self,
            Self::ShaderLibrary
                | Self::ShaderGroup
                | Self::GlobalShaderCache
                | Self::NativeShaderCode
                | Self::PipelineCache
        )
    }
}

/// Whether a loose file is there for the developer, and is not given to a player.
pub(crate) fn is_never_installed(file: &str) -> bool {
    let name = path::file_name(file);
    let is_manifest =
        fold::strip_prefix(name, "Manifest_").is_some() && path::has_extension(name, "txt");
    // A game that has been run keeps its logs and saved games here.
    let is_saved =
        path::folder(file).split('/').take(2).any(|folder| folder.eq_ignore_ascii_case("Saved"));
    is_manifest
        || is_saved && !path::is_container(name) && !path::has_extension(name, "ucas")
        || fold::is_any(path::extension(name), &["pdb", "debug", "sym", "udebugsymbols"])
        || fold::contains(file, ".dSYM/")
}

/// A downloaded file's path from the root of the game, without the archives and folders above that.
pub(crate) fn in_game<'a>(file: &'a str, project: &str) -> &'a str {
    let starts = [0].into_iter().chain(file.match_indices('/').map(|(at, _)| at + 1));
    let is_top = |rest: &&str| {
        rest.split_once('/').is_some_and(|(top, _)| fold::is_any(top, &[project, "Engine"]))
    };
    starts.map(|at| &file[at..]).find(is_top).unwrap_or(file)
}
