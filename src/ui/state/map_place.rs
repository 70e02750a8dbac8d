//! Where the user is in the Size Map.

use std::sync::Arc;

use crate::Build;
use crate::audit::totals::size_tree;
use crate::audit::{GroupBy, Measure};
use crate::registry::PackageId;

/// What the map shows. It goes by names, so it fits any build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MapPlace {
    pub by: GroupBy,
    pub measure: Measure,
    pub zoom: Arc<[String]>,
}

impl MapPlace {
    /// By owner, zoomed in on a package. With none, it stays as it is.
    pub fn around(&self, build: &Build, package: Option<PackageId>) -> Self {
        match package.filter(|&package| build.retained_bytes(package).is_some()) {
            Some(package) => Self {
                by: GroupBy::Owner,
                measure: self.measure,
                zoom: size_tree::owner_names(build, package).into(),
            },
            None => self.clone(),
        }
    }
}
