//! Hands an opened build to the loader.

use std::sync::Arc;

use super::Build;
use crate::loader::{AssetManager, Estimate, SharedMounts, StreamableManager};
use crate::registry::{LoadSizes, PackageId, Registry};

/// How many packages are looked for to learn whether a build has loose ones.
const PROBES: usize = 64;

impl Build {
    /// Its registry, to be kept apart from the build.
    pub fn shared_registry(&self) -> Arc<Registry> {
        self.content.registry.clone()
    }

    /// A copy of its mounts for a [`StreamableManager`] to read. Changing it leaves the build as it is.
    pub fn shared_mounts(&self) -> SharedMounts {
        SharedMounts::new(self.mounts().clone())
    }

    /// An asset manager with the build's redirects, and every primary asset whose package it lists.
    pub fn asset_manager(&self, streamable: StreamableManager) -> AssetManager {
        let manager = AssetManager::new(streamable, self.shared_registry());
        manager.adopt(self.management());
        manager
    }

    /// A package's own bytes and those of all that it reaches over the game's hard references,
    /// without bulk data where the files are known. `None` without references, or without its size.
    pub fn load_bytes(&self, package: PackageId) -> Option<u64> {
        self.load_sizes().total(package)
    }

    pub(crate) fn load_sizes(&self) -> &LoadSizes {
        &self.content.load_sizes
    }

    /// Stands in for its package data.
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate { registry: self.shared_registry(), sizes: self.content.load_sizes.clone() }
    }

    /// Whether the bytes of any of its packages can be read.
    pub(crate) fn has_package_data(&self) -> bool {
        let registry = self.registry();
        let is_readable = |package: PackageId| {
            self.mounts().find_package(&registry.name(package)).is_some_and(|file| file.has_data())
        };
        let shipped = registry.packages().filter(|&package| self.shipped_bytes(package).is_some());
        let spread = registry.packages().step_by(registry.packages().len() / PROBES + 1);
        shipped.take(PROBES).chain(spread).any(is_readable)
    }
}
