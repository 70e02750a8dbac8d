//! The bytes of shaders that belong to no package.

use serde::{Deserialize, Serialize};

/// The shader bytes that belong to no package.
// Snapshots store this struct.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unattributed {
    /// The engine's own shaders, in the `Global` libraries.
    pub global_code: u64,
    /// Other shaders for which no package was found.
    pub untied_code: u64,
    /// The libraries' tables.
    pub indexes: u64,
    /// `GlobalShaderCache-*.bin`.
    pub global_caches: u64,
    /// Metal's `.metallib` files.
    pub native_code: u64,
    /// Pipeline state caches.
    pub pipeline_caches: u64,
    /// Libraries and caches that a patch overrides.
    pub replaced: u64,
    /// Libraries that could not be read, and code that no library which was read names.
    pub unread: u64,
}

impl Unattributed {
    /// Each part with its key and its name for people.
    pub(crate) fn parts(&self) -> [(&'static str, &'static str, u64); 8] {
        [
            ("global_code", "Global shaders", self.global_code),
            ("untied_code", "Shaders of no known package", self.untied_code),
            ("indexes", "Library indexes", self.indexes),
            ("global_caches", "Global shader caches", self.global_caches),
            ("native_code", "Metal code", self.native_code),
            ("pipeline_caches", "Pipeline caches", self.pipeline_caches),
            ("replaced", "Replaced by a patch", self.replaced),
            ("unread", "Shaders that could not be read", self.unread),
        ]
    }
}
