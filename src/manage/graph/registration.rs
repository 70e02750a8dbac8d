//! Decides which assets are primary assets, and which of those are registered.

use foldhash::HashMap;

use super::labels::Label;
use crate::manage::settings::Settings;
use crate::manage::settings::scan::{is_in_scan, is_scanned};
use crate::name::{PackageName, PrimaryAssetId};
use crate::registry::{ClassTree, PackageId, Primaries, PrimaryIndex, Registry};

/// How a primary asset takes part in management. Only registered ones do.
#[derive(Clone, Debug)]
pub(crate) struct Registration {
    /// `None` for a label that is not in the registry.
    pub package: Option<PackageId>,
    /// Packages that count as its own too.
    pub parts: Vec<PackageId>,
}

impl Registration {
    fn new(package: PackageId) -> Self {
        Self { package: Some(package), parts: Vec::new() }
    }
}

/// Registers `maps` wherever they lie. Each also gets its World Partition cells, even in a registry
/// that is shown as stored, since the point is to learn what the map costs.
pub(crate) fn register_maps(
    registry: &Registry,
    primaries: &Primaries,
    maps: &[PackageId],
    registered: &mut [Option<Registration>],
) {
    for (map, primary) in maps.iter().filter_map(|&map| Some((map, primaries.of_package(map)?))) {
        registered[primary.index()].get_or_insert(Registration::new(map));
    }
    for cell in registry.packages().take(if maps.is_empty() { 0 } else { usize::MAX }) {
        let map = PackageName(&registry.name(cell)).generator().and_then(|map| registry.find(map));
        if let Some(map) =
            map.and_then(|map| registered[primaries.of_package(map)?.index()].as_mut())
        {
            map.parts.push(cell);
        }
    }
}

/// Gives an id to each asset without one that a type's scan finds, as the editor does. The first
/// type that finds it wins.
pub(crate) fn guess_ids(registry: &Registry, primaries: &mut Primaries, settings: &Settings) {
    let types = || {
        settings
            .types
            .iter()
            .flat_map(|known| known.scans().map(move |scan| (known, scan)))
            .filter(|(_, scan)| settings.guesses_ids && !scan.base_class.is_empty())
    };
    let mut tree = ClassTree::new(registry);
    let mut learned_classes = foldhash::HashSet::default();
    for (package, primary) in primaries.carriers() {
        let (asset_type, class) = (
            primaries.id(primary).asset_type(),
            registry.main_asset(package).map(|asset| asset.class_index()),
        );
        if tree.generated(package).is_some()
            || learned_classes.insert((asset_type.to_owned(), class))
        {
            types()
                .filter(|(known, _)| known.name.eq_ignore_ascii_case(asset_type))
                .for_each(|(_, scan)| tree.learn(package, &scan.base_class));
        }
    }
    for (known, scan) in types() {
        let base = &scan.base_class;
        let fitting: Vec<bool> = registry
            .class_names()
            .iter()
            .map(|class| class != "ObjectRedirector" && tree.derives(class, base))
            .collect();
        let fits = |&package: &PackageId| match scan.blueprints {
            true => tree.generated(package).is_some_and(|class| tree.derives(class, base)),
            false => registry.main_asset(package).is_some_and(|asset| fitting[asset.class_index()]),
        };
        for package in registry.packages().filter(fits) {
            let name = registry.name(package);
            if primaries.of_package(package).is_none()
                && is_in_scan(settings, scan, &name)
                && registry.owning_package(package).is_none()
            {
                let asset_name = if known.name.eq_ignore_ascii_case(PrimaryAssetId::MAP) {
                    &name
                } else {
                    PackageName(&name).short_name()
                };
                primaries.insert(PrimaryAssetId::new(&known.name, asset_name), Some(package));
            }
        }
    }
}

/// What the settings register, by primary asset. An id in the tags is trusted for its class, since
/// the editor writes one only where the class fits.
pub(crate) fn register(
    registry: &Registry,
    primaries: &Primaries,
    settings: &Settings,
    labels: &HashMap<PrimaryIndex, Label>,
    problems: &mut Vec<String>,
) -> Vec<Option<Registration>> {
    let mut registered: Vec<Option<Registration>> = vec![None; primaries.len()];
    let mut repeated = Vec::new();
    for (package, primary) in primaries.carriers() {
        let (id, name) = (primaries.id(primary), registry.name(package));
        if settings
            .asset_type(id.asset_type())
            .is_some_and(|known| is_scanned(settings, known, &name))
        {
            let first =
                registered[primary.index()].get_or_insert(Registration::new(package)).package;
            let other = first.filter(|&first| first != package).map(|first| registry.name(first));
            repeated.extend(other.map(|other| format!("{id}: {other} and {name}")));
        }
    }
    problems.extend(repeated.first().map(|first| {
        let more = match repeated.len() - 1 {
            0 => String::new(),
            more => format!(". {more} more packages repeat an id"),
        };
        format!("Two packages have the primary asset id {first}. Only the first is counted; rename one{more}")
    }));
    for (&primary, label) in labels {
        let package = primaries.package(primary);
        if label.has_edited_members
            || package.is_none() && settings.asset_type(PrimaryAssetId::LABEL).is_some()
        {
            registered[primary.index()].get_or_insert(Registration { package, parts: Vec::new() });
        }
    }
    registered
}
