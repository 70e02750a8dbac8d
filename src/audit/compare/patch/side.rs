//! How much of one build of a comparison is at hand.

use crate::Build;
use crate::mount::{ContainerKind, Mount};

pub(super) struct Side<'a> {
    pub build: &'a Build,
    /// `old` or `new`.
    pub name: &'static str,
    /// Whether it has a container that is no patch.
    pub has_base: bool,
    /// Why it may have other files than its mounted indexes list, in a few words each.
    pub index_gaps: Vec<String>,
    /// Why the content of some listed files cannot be read.
    pub data_gaps: Vec<String>,
}

/// A build's paks and IoStore containers, without its folders.
pub(super) fn containers(build: &Build) -> impl Iterator<Item = &Mount> {
    build.mounts().mounts().iter().filter(|mount| mount.kind() != ContainerKind::Folder)
}

impl<'a> Side<'a> {
    pub fn of(build: &'a Build, name: &'static str) -> Self {
        let data_gaps = build.mounts().data_gaps();
        let mut index_gaps = build.gaps().containers.clone();
        index_gaps.retain(|gap| !data_gaps.contains(gap));
        let has_base = containers(build).any(|mount| !mount.is_patch() && !mount.is_global());
        Self { build, name, has_base, index_gaps, data_gaps }
    }

    pub fn has_containers(&self) -> bool {
        containers(self.build).any(|mount| !mount.is_global())
    }

    /// Whether a file that it does not list, and that another build has in `mount`, is surely not in it.
    pub fn covers(&self, mount: &Mount) -> bool {
        let is_namesake = |own: &Mount| own.name().eq_ignore_ascii_case(mount.name());
        self.has_base && self.index_gaps.is_empty()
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
            _ if !self.data_gaps.is_empty() => "has a .ucas that is missing or cut short",
            mounts if mounts.locked_count() > 0 => "has a container whose key is missing",
            mounts if mounts.has_unread_files() => "has a container that could not be read",
            _ => return None,
        };
        Some(format!("the {} build {lack}", self.name))
    }
}
