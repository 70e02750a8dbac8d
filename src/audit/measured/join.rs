//! Sets each package of a memory report beside the build's estimates, and says what loaded it.

use foldhash::HashSet;
use serde::Serialize;

use super::MemReport;
use crate::audit::links::reasons;
use crate::audit::memory::loads::{Loads, first_unknown_import};
use crate::audit::memory::{MemoryUse, OwnMemory};
use crate::manage::CookReason;
use crate::name::fold;
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// The project's settings that name what a game loads before any map.
const STARTUP_SETTINGS: [&str; 2] = ["GlobalDefaultGameMode", "GameInstanceClass"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LoadedBy {
    NotInBuild,
    Map,
    Startup,
    /// Code or a soft reference, or else it is left from an earlier map.
    Other,
}

impl LoadedBy {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotInBuild => "not_in_build",
            Self::Map => "map",
            Self::Startup => "startup",
            Self::Other => "other",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JoinedPackage {
    /// With the memory of the package alone, as worked out from its files.
    pub estimate: Option<(PackageId, MemoryUse)>,
    /// `None` where the maps of the report, or what they load, are not known.
    pub loaded_by: Option<LoadedBy>,
}

pub(crate) struct Joined {
    /// One for each package of the report, in its order.
    pub packages: Vec<JoinedPackage>,
    /// Why `loaded_by` is unknown or unsure.
    pub doubt: Option<String>,
}

fn startup_roots(build: &Build, progress: &Progress) -> Result<Vec<PackageId>> {
    let (reasons, management) = (reasons::read(build, progress)?, build.management());
    let mut roots = management.named_packages();
    roots.retain(|&root| {
        let lines = management.settings_naming(root);
        lines.iter().any(|line| {
            line.reason == CookReason::EngineSetting || fold::is_any(&line.key, &STARTUP_SETTINGS)
        })
    });
    roots.extend(
        build
            .registry()
            .packages()
            .filter(|&root| reasons.of_root(root) == Some(CookReason::Startup)),
    );
    Ok(roots)
}

pub(crate) fn join(build: &Build, report: &MemReport, progress: &Progress) -> Result<Joined> {
    let (registry, loads) = (build.registry(), Loads::read(build, progress)?);
    let find = |name: &str| {
        registry
            .find(name)
            .filter(|&package| registry.is_cooked(package) && registry.ships(package))
    };
    let maps = Vec::from_iter(report.maps.iter().filter_map(|map| find(map)));
    let [by_maps, by_startup] = [&maps, &startup_roots(build, progress)?]
        .map(|roots| HashSet::from_iter(loads.graph.closure(roots)));

    let obstacle = if !registry.has_graph() {
        Some("The build has no references")
    } else if report.maps.is_empty() {
        Some("The report names no map")
    } else {
        maps.is_empty().then_some("This build lacks the maps of the report")
    };
    let own = OwnMemory::new(build);
    let joined = |name: &str| {
        let package = find(name);
        let loaded_by = match package {
            None => Some(LoadedBy::NotInBuild),
            Some(package) if by_maps.contains(&package) => Some(LoadedBy::Map),
            Some(package) if by_startup.contains(&package) => Some(LoadedBy::Startup),
            Some(_) => obstacle.is_none().then_some(LoadedBy::Other),
        };
        JoinedPackage { estimate: package.map(|package| (package, own.of(package))), loaded_by }
    };
    let unread = || {
        first_unknown_import(build, by_maps.iter().copied()).map(|_| {
            "Some of what the map loads could not be read, so it may load more of these.".to_owned()
        })
    };
    Ok(Joined {
        packages: report.packages.iter().map(|package| joined(&package.name)).collect(),
        doubt: obstacle
            .map(|why| format!("{why}, so what loaded its packages is unknown."))
            .or_else(unread),
    })
}
