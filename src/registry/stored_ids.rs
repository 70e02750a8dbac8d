//! The ids under which containers know a registry's packages.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{PackageId, Registry};
use crate::mount::stored_id;

#[derive(Debug)]
pub(crate) struct StoredIds {
    /// By package with assets.
    ids: Vec<u64>,
    packages: HashMap<u64, PackageId>,
}

impl StoredIds {
    pub fn of(&self, package: PackageId) -> u64 {
        self.ids[package.index()]
    }

    pub fn find(&self, id: u64) -> Option<PackageId> {
        self.packages.get(&id).copied()
    }
}

impl Registry {
    /// The first call works them out on all cores, so make it before a parallel loop.
    pub(crate) fn stored_ids(&self) -> &StoredIds {
        // Hashing inside the lock could deadlock: a waiting rayon worker takes on other jobs.
        if let Some(known) = self.stored_ids.get() {
            return known;
        }
        let ids: Vec<u64> =
            self.par_packages().map(|package| stored_id(&self.name(package))).collect();
        let packages = ids.iter().copied().zip(self.packages()).collect();
        self.stored_ids.get_or_init(|| StoredIds { ids, packages })
    }
}
