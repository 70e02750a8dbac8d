//! What a snapshot holds beside its head, in the form in which it is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::audit::contents::Differences;
use crate::manage::Inputs;
use crate::registry::{PackageId, Registry, StoredRegistry};
use crate::{Cause, Caveat};

/// What was noticed as the build was read, and cannot be worked out again without its files.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    /// Whether it was a registry given by name, which has no implied references.
    pub is_as_stored: bool,
    pub caveats: Vec<Caveat>,
    /// The packages whose files were not whole.
    pub faults: BTreeMap<u32, Cause>,
    /// The maps whose cooked headers were read.
    pub read_maps: Vec<u32>,
}

/// Where the packages' files differed from the registry, by package.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct StoredDifferences {
    faults: BTreeMap<u32, Cause>,
    imports: BTreeMap<u32, Vec<u32>>,
}

impl StoredDifferences {
    pub fn of(Differences { faults, imports }: &Differences) -> Self {
        let numbers = |all: &[PackageId]| all.iter().map(|import| import.0).collect();
        Self {
            faults: faults.iter().map(|(package, cause)| (package.0, *cause)).collect(),
            imports: imports.iter().map(|(package, all)| (package.0, numbers(all))).collect(),
        }
    }

    /// A snapshot may hold anything, so what is no package of `registry` is dropped.
    pub fn restore(self, registry: &Registry) -> Differences {
        let packages = |all: Vec<u32>| {
            all.into_iter()
                .filter(|&id| (id as usize) < registry.package_limit())
                .map(PackageId)
                .collect()
        };
        Differences {
            faults: self.faults.into_iter().map(|(id, cause)| (PackageId(id), cause)).collect(),
            imports: std::sync::Arc::new(
                self.imports.into_iter().map(|(id, all)| (PackageId(id), packages(all))).collect(),
            ),
        }
    }
}

/// The parts of a byte split, and the bytes of each chunk's containers.
pub(super) type Containers = ([u64; 5], Option<BTreeMap<i32, u64>>);

/// What a build is assembled from, out of a file of any version.
pub(super) struct Core {
    /// A registry that has nothing but its assets, and the rest of it.
    pub assets: Registry,
    pub registry: StoredRegistry,
    pub inputs: Inputs,
    /// By package, or empty: the bytes of all its copies, and of the winning one.
    pub shipped: Vec<Option<(u64, u64)>>,
    /// By package, or empty. Up to version 3 it has the whole size where the split was not known.
    pub without_bulk: Vec<Option<u64>>,
    pub containers: Option<Containers>,
    pub left_out: Vec<(u32, String)>,
    pub notes: Notes,
}
