//! Which releases of the engine can have made a build.

use crate::Build;
use crate::mount::ContainerKind;

/// Such as `(5, 1)`.
pub(crate) type Release = (u32, u32);

const EARLIEST: Release = (4, 0);
const LATEST: Release = (u32::MAX, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EngineVersion {
    oldest: Release,
    newest: Release,
}

fn parse(text: &str) -> Option<Release> {
    let mut numbers = text.split('.').map(|number| number.trim().parse().ok());
    Some((numbers.next()??, numbers.next()??))
}

impl EngineVersion {
    /// The files' formats bound it. The `.uproject` narrows that, unless it has moved on since.
    pub fn of(build: &Build) -> Self {
        let mut range = Self::of_registry(build).unwrap_or_else(|| Self::of_containers(build));
        let named = super::plugin_graph::project_descriptor(build)
            .and_then(|project| parse(project.engine_association.as_deref()?));
        if let Some(named) = named.filter(|named| (range.oldest..=range.newest).contains(named)) {
            range = Self { oldest: named, newest: named };
        }
        range
    }

    fn of_registry(build: &Build) -> Option<Self> {
        let releases =
            crate::format::registry::Version(build.registry().version()?).engine_releases();
        if let Some(oldest) = releases.strip_suffix('+') {
            return Some(Self { oldest: parse(oldest)?, newest: LATEST });
        }
        let (oldest, newest) = releases.split_once('-').unwrap_or((releases, releases));
        Some(Self { oldest: parse(oldest)?, newest: parse(newest)? })
    }

    fn of_containers(build: &Build) -> Self {
        let version =
            |kind| build.mounts().mounts().iter().find(|mount| mount.kind() == kind)?.version();
        let (oldest, newest) = match (version(ContainerKind::IoStore), version(ContainerKind::Pak))
        {
            (Some(..=3), _) => ((4, 25), (4, 27)),
            (Some(4..=5), _) => ((5, 0), (5, 3)),
            (Some(_), _) => ((5, 4), LATEST),
            (None, Some(..=10)) => (EARLIEST, (4, 26)),
            (None, Some(_)) => ((4, 26), LATEST),
            (None, None) => (EARLIEST, LATEST),
        };
        Self { oldest, newest }
    }

    /// Whether it is certain to be this release or a later one.
    pub fn is_at_least(self, release: Release) -> bool {
        self.oldest >= release
    }

    /// Whether it is certain to be an earlier one.
    pub fn is_before(self, release: Release) -> bool {
        self.newest < release
    }
}
