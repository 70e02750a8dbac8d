//! Hands an opened build to the loader.

use std::sync::Arc;

use super::Build;
use crate::loader::{AssetManager, SharedMounts, StreamableManager};
use crate::registry::Registry;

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
}
