//! Where the user is in the Size Map.

use std::sync::Arc;

use crate::Build;
use crate::audit::{GroupBy, Measure, Node};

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

    /// All packages by class, drawn by one size.
    pub fn of_packages(measure: Measure) -> Self {
        Self { by: GroupBy::Class, measure, ..Self::default() }
    }

    /// All that these nodes load, nested by reference.
    pub fn loaded_by(build: &Build, nodes: &[Node]) -> Self {
        let names = nodes.iter().map(|node| node.full_name(build).into_owned());
        Self {
            subject: MapSubject::LoadedBy(names.collect()),
            by: GroupBy::Owner,
            measure: Measure::FullyStreamed,
            zoom: Arc::default(),
        }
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
}
