//! A count of packages with their bytes.

use serde::Serialize;

use crate::registry::{PackageId, Registry};

/// Some packages, and their cooked bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Amount {
    /// How many.
    pub packages: usize,
    /// The sum of the sizes that are known; `None` if the build has no sizes.
    pub bytes: Option<u64>,
}

impl Amount {
    pub(crate) fn of(registry: &Registry, packages: impl IntoIterator<Item = PackageId>) -> Self {
        let total: crate::registry::Total =
            packages.into_iter().map(|package| registry.size(package)).collect();
        Self {
            packages: total.count,
            bytes: total.bytes.or((total.count == 0 && registry.has_sizes()).then_some(0)),
        }
    }
}
