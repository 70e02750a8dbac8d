//! Decides which primary assets are registered, and which rules each one has.

use super::{PartialRules, Rules, Settings};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId, fold};
use crate::registry::{PackageId, Primaries, PrimaryIndex, Registry};

/// The maps of a build. World Partition cells are parts of their map, not maps of their own.
pub(super) fn maps(registry: &Registry) -> impl Iterator<Item = PackageId> {
    let world = registry.class_names().iter().position(|class| class.eq_ignore_ascii_case("World"));
    registry.packages().filter(move |&package| {
        registry.main_asset(package).map(|asset| asset.class_index()) == world
            && !PackageName(&registry.name(package)).is_generated()
    })
}

/// How a primary asset takes part in management. Only registered ones do.
#[derive(Clone, Debug)]
pub(super) struct Registration {
    pub package: PackageId,
    /// Packages that count as its own too.
    pub parts: Vec<PackageId>,
}

impl Registration {
    fn new(package: PackageId) -> Self {
        Self { package, parts: Vec::new() }
    }
}

/// Registers `maps` wherever they lie. Each also gets its World Partition cells, to which no
/// reference leads, since the point is to learn what the map costs.
pub(super) fn register_maps(
    registry: &Registry,
    primaries: &Primaries,
    maps: &[PackageId],
    registered: &mut [Option<Registration>],
) {
    for (map, primary) in maps.iter().filter_map(|&map| Some((map, primaries.of_package(map)?))) {
        registered[primary.index()].get_or_insert(Registration::new(map));
    }
    for cell in registry.packages() {
        let map = PackageName(&registry.name(cell)).generator().and_then(|map| registry.find(map));
        if let Some(map) =
            map.and_then(|map| registered[primaries.of_package(map)?.index()].as_mut())
        {
            map.parts.push(cell);
        }
    }
}

/// What the settings register, by primary asset.
///
/// Tags are trusted for the class, since the cooker writes an id only where the class fits.
pub(super) fn register(
    registry: &Registry,
    primaries: &Primaries,
    settings: &Settings,
) -> Vec<Option<Registration>> {
    let mut registered = vec![None; primaries.len()];
    for (package, primary) in primaries.carriers() {
        let name = registry.name(package);
        let scanned =
            settings.asset_type(primaries.id(primary).asset_type()).is_some_and(|known| {
                known.directories.iter().any(|directory| PackageName(&name).is_under(directory))
                    || known.specific_assets.iter().any(|asset| asset.eq_ignore_ascii_case(&name))
            });
        let excluded =
            |directory: &String| !directory.is_empty() && fold::contains(&name, directory);
        // Generated packages appear during the cook, after the scan.
        if scanned
            && !settings.excluded_directories.iter().any(excluded)
            && !PackageName(&name).is_generated()
        {
            registered[primary.index()].get_or_insert(Registration::new(package));
        }
    }
    registered
}

/// The packages that a primary asset names itself: its own and those in its bundles. Ascending.
pub(super) fn seeds(registry: &Registry, package: PackageId, parts: &[PackageId]) -> Vec<u32> {
    let bundles = registry.bundles(package);
    let paths =
        bundles.iter().flat_map(|bundle| &bundle.paths).map(|path| ObjectPath::parse(path).package);
    let members =
        paths.filter(|name| !PackageName(name).is_native()).filter_map(|name| registry.find(name));
    let mut seeds: Vec<u32> =
        members.chain([package]).chain(parts.iter().copied()).map(|seed| seed.0).collect();
    seeds.sort_unstable();
    seeds.dedup();
    seeds
}

/// The rules of a primary asset that is not a label. One override applies, and the last one wins.
pub(super) fn rules(
    registry: &Registry,
    primaries: &Primaries,
    settings: &Settings,
    primary: PrimaryIndex,
) -> Rules {
    let id = primaries.id(primary);
    let in_directory = |directory: &str| {
        let path = |package| {
            format!(
                "{}.{}",
                registry.name(package),
                registry.main_asset(package).map(|a| a.name()).unwrap_or_default()
            )
        };
        directory.is_empty()
            || primaries
                .package(primary)
                .is_some_and(|package| fold::contains(&path(package), directory))
    };
    let custom = settings
        .custom_rules
        .iter()
        .rfind(|rule| id.is_a(&rule.asset_type) && in_directory(&rule.directory));
    let slot = custom.map(|rule| rule.rules).or_else(|| settings.asset_rules.get(id).copied());
    slot.unwrap_or_default().over(type_rules(settings, id))
}

pub(super) fn type_rules(settings: &Settings, id: &PrimaryAssetId) -> PartialRules {
    settings.asset_type(id.asset_type()).map(|known| known.rules).unwrap_or_default()
}
