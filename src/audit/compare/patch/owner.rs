//! Says what a file in a container belongs to: a package, the shaders, or nothing but itself.

use super::PatchPart;
use crate::Build;
use crate::format::iostore::ChunkKind;
use crate::mount::{File, FileClass, path};
use crate::registry::Registry;

/// Stands for all of IoStore's groups of shaders, which have no names.
const SHADER_GROUPS: &str = "Shader code";

pub(super) struct Owners<'a> {
    build: &'a Build,
}

impl<'a> Owners<'a> {
    pub fn of(build: &'a Build) -> Self {
        Self { build }
    }

    /// The part that a file counts towards, and its package's long name or else its own path.
    pub fn owner(&self, file: &File<'_>) -> (PatchPart, String) {
        let path = file.path().map(|path| path::from_root(&path).into_owned());
        let by_path = || self.package_at(path.as_deref()?);
        match file.chunk() {
            Some((id, ChunkKind::Package | ChunkKind::Bulk)) => {
                let name = self.package_with_id(id.owner()).or_else(by_path);
                (
                    PatchPart::Packages,
                    name.unwrap_or_else(|| format!("{}{:016x}", Registry::UNNAMED, id.owner())),
                )
            }
            Some((_, ChunkKind::Shaders)) => {
                (PatchPart::Shaders, path.unwrap_or_else(|| SHADER_GROUPS.to_owned()))
            }
            Some((_, kind)) if path.is_none() => {
                let container = file.mount().map_or("", |mount| mount.name());
                (PatchPart::OtherFiles, format!("{} of {container}", kind.label()))
            }
            _ => match (by_path(), path.unwrap_or_default()) {
                (Some(package), _) => (PatchPart::Packages, package),
                (None, path) if file.class() == FileClass::ShaderLibrary => {
                    (PatchPart::Shaders, path)
                }
                (None, path) => (PatchPart::OtherFiles, path),
            },
        }
    }

    /// A chunk may have no path, but its id is the hash of its package's name.
    fn package_with_id(&self, id: u64) -> Option<String> {
        let registry = self.build.registry();
        Some(registry.name(registry.stored_ids().find(id)?).into_owned())
    }

    /// Spelled as the registry does, so that all the files of a package give one name.
    fn package_at(&self, file: &str) -> Option<String> {
        let registry = self.build.registry();
        let roots = self.build.mounts().roots();
        let name = path::is_package_part(file).then(|| roots.package_name(file))??;
        Some(registry.find(&name).map_or(name, |package| registry.name(package).into_owned()))
    }
}
