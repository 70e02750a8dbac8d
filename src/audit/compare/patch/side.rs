//! How much of one build of a comparison is at hand.

use crate::caveat::Input;
use crate::mount::{ContainerKind, Mount};
use crate::{Build, Caveat};

pub(super) struct Side<'a> {
    pub build: &'a Build,
    /// `old` or `new`.
    pub name: &'static str,
    /// Whether it has a container that is no patch.
    pub has_base: bool,
}

/// A build's paks and IoStore containers, without its folders.
pub(super) fn containers(build: &Build) -> impl Iterator<Item = &Mount> {
    build.mounts().mounts().iter().filter(|mount| mount.kind() != ContainerKind::Folder)
}

impl<'a> Side<'a> {
    pub fn of(build: &'a Build, name: &'static str) -> Self {
        let has_base = containers(build).any(|mount| !mount.is_patch() && !mount.is_global());
        Self { build, name, has_base }
    }

    pub fn caveats_on(&self, input: Input) -> Vec<&'a Caveat> {
        self.build.warnings().iter().filter(|caveat| caveat.limits(input)).collect()
    }

    pub fn has_containers(&self) -> bool {
        containers(self.build).any(|mount| !mount.is_global())
    }

    /// Whether a file that it does not list, and that another build has in `mount`, is surely not in it.
    pub fn covers(&self, mount: &Mount) -> bool {
        let is_namesake = |own: &Mount| own.name().eq_ignore_ascii_case(mount.name());
        self.has_base && self.build.cause(Input::Containers).is_none()
            || !mount.is_patch() && containers(self.build).any(is_namesake)
    }

    /// Why none of its files can be compared, as the end of a sentence.
    pub fn lack_of_containers(&self) -> Option<String> {
        let lack = match self.build {
            _ if self.has_containers() => return None,
            build if build.is_snapshot() => "is a snapshot",
            build if build.mounts().locked_count() > 0 => "is encrypted, and its key is missing",
            _ => "has no containers",
        };
        Some(format!("the {} build {lack}", self.name))
    }

    /// Why not all of its bytes can be read, as the end of a sentence.
    pub fn block_obstacle(&self) -> Option<String> {
        let lack = match self.build.mounts() {
            _ if !self.has_containers() => return self.lack_of_containers(),
            _ if !self.has_base => "has only patch containers",
            _ if self.build.cause(Input::ContainerData).is_some() => {
                "has a .ucas that is missing or cut short"
            }
            mounts if mounts.locked_count() > 0 => "has a container whose key is missing",
            mounts if mounts.has_unread_files() => "has a container that could not be read",
            _ => return None,
        };
        Some(format!("the {} build {lack}", self.name))
    }
}
