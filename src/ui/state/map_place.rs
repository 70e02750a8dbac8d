//! Where the user is in the Size Map.

use std::sync::Arc;

use crate::Build;
use crate::audit::links::retained::retained_bytes;
use crate::audit::memory::Memory;
use crate::audit::size::tree as size_tree;
use crate::audit::{GroupBy, Measure};
use crate::registry::PackageId;

/// Whose bytes the map draws.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum MapSubject {
    #[default]
    Packages,
    /// The size tree, with all that is no package.
    WholeBuild,
    /// The assets with these full names, and all that they reach by hard references.
    LoadedBy(Arc<[String]>),
    /// The parts of one package. It keeps the place from which it was entered.
    Inside(String, Box<MapPlace>),
}

/// What the map shows. It goes by names, so it fits any build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MapPlace {
    pub subject: MapSubject,
    /// These two matter only where it [shows packages](Self::shows_packages).
    pub by: GroupBy,
    pub measure: Measure,
    pub zoom: Arc<[String]>,
}

impl MapPlace {
    /// The size tree, zoomed in along these names.
    pub fn in_whole_build(zoom: impl IntoIterator<Item = String>) -> Self {
        Self {
            subject: MapSubject::WholeBuild,
            zoom: zoom.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn loaded_by(assets: Arc<[String]>, measure: Measure) -> Self {
        Self {
            subject: MapSubject::LoadedBy(assets),
            by: GroupBy::Class,
            measure,
            zoom: Arc::default(),
        }
    }

    /// Resident if anything is known of that, and else fully streamed.
    pub fn memory_measure(memory: &Memory) -> Option<Measure> {
        let resident = memory.total.resident.number().map(|_| Measure::Resident);
        resident.or(memory.total.fully_streamed.number().map(|_| Measure::FullyStreamed))
    }

    pub fn shows_packages(&self) -> bool {
        matches!(self.subject, MapSubject::Packages | MapSubject::LoadedBy(_))
    }

    /// This place, or from inside a package the place around it.
    pub fn outside(&self) -> &Self {
        if let MapSubject::Inside(_, outside) = &self.subject { outside } else { self }
    }

    pub fn inside(&self, package: &str) -> Self {
        let subject = MapSubject::Inside(package.to_owned(), Box::new(self.outside().clone()));
        Self { subject, zoom: Arc::default(), ..*self }
    }

    /// By owner, zoomed in on a package. With none, it stays as it is.
    pub fn around(&self, build: &Build, package: Option<PackageId>) -> Self {
        match package.filter(|&package| retained_bytes(build, package).is_some()) {
            Some(package) => Self {
                subject: MapSubject::Packages,
                by: GroupBy::Owner,
                measure: self.measure,
                zoom: size_tree::owner_names(build, package).into(),
            },
            None => self.clone(),
        }
    }
}
