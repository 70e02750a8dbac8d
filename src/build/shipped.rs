//! What an opened build takes in its containers.

use super::Build;
use crate::registry::PackageId;

impl Build {
    /// A package's bytes on disk in the mounted containers, compressed, every copy counted.
    /// `None` if it is in none of them, unless staging [left it out](Self::left_out_by).
    pub fn shipped_bytes(&self, package: PackageId) -> Option<u64> {
        Some((*self.content.stored.get(package.index())?)?.shipped)
    }

    /// The same for just the copy that the game reads.
    pub(crate) fn winning_bytes(&self, package: PackageId) -> Option<u64> {
        Some((*self.content.stored.get(package.index())?)?.winning)
    }

    /// For a cooked package that staging leaves out of the containers: the rule, in a few words.
    pub fn left_out_by(&self, package: PackageId) -> Option<&str> {
        self.content.left_out.get(&package).map(String::as_str)
    }

    /// Whether a package is uncooked, empty or left out by staging, so that no size is missing for it.
    pub(crate) fn takes_no_room(&self, package: PackageId) -> bool {
        let registry = self.registry();
        !registry.ships(package)
            || registry.size(package) == Some(0)
            || self.left_out_by(package).is_some()
    }

    pub(crate) fn has_shipped_sizes(&self) -> bool {
        self.mounts().has_containers() || self.content.container_totals().is_some()
    }
}
