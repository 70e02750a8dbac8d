//! Where the user is in the Size Map.

use std::sync::Arc;

use crate::Build;
use crate::audit::totals::size_tree;
use crate::audit::{GroupBy, Measure};
use crate::registry::PackageId;

/// What the map shows. It goes by names, so it fits any build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MapPlace {
    /// Whether it shows the size tree of the whole build, in place of the packages by `by` and `measure`.
    pub is_whole_build: bool,
    pub by: GroupBy,
    pub measure: Measure,
    pub zoom: Arc<[String]>,
}

impl MapPlace {
    /// The size tree, zoomed in along these names.
    pub fn in_whole_build(zoom: impl IntoIterator<Item = String>) -> Self {
        Self { is_whole_build: true, zoom: zoom.into_iter().collect(), ..Self::default() }
    }

    /// By owner, zoomed in on a package. With none, it stays as it is.
    pub fn around(&self, build: &Build, package: Option<PackageId>) -> Self {
        match package.filter(|&package| build.retained_bytes(package).is_some()) {
            Some(package) => Self {
                is_whole_build: false,
                by: GroupBy::Owner,
                measure: self.measure,
                zoom: size_tree::owner_names(build, package).into(),
            },
            None => self.clone(),
        }
    }
}
