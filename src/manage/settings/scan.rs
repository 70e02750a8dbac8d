//! Matches packages against the settings: scanned folders, exclusions, bundles and custom rules.

use super::redirects::Redirects;
use super::{AssetType, CustomRule, Scan, Settings};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId, fold};
use crate::registry::{PackageId, Registry};

/// The maps of a build. World Partition cells and localized copies are parts of their map, not maps of their own.
pub(crate) fn maps(registry: &Registry) -> impl Iterator<Item = PackageId> {
    let world = registry.class_names().iter().position(|class| class.eq_ignore_ascii_case("World"));
    registry.packages().filter(move |&package| {
        registry.main_asset(package).map(|asset| asset.class_index()) == world
            && !PackageName(&registry.name(package)).is_generated()
            && registry.owning_package(package).is_none()
    })
}

/// The cooked maps of the project and its plugins.
pub(crate) fn own_maps(registry: &Registry) -> impl Iterator<Item = PackageId> {
    maps(registry)
        .filter(|&map| registry.is_cooked(map) && !PackageName(&registry.name(map)).is_engines())
}

/// Whether the settings or a Game Feature look for a type where this package lies.
pub(crate) fn is_scanned(settings: &Settings, known: &AssetType, package: &str) -> bool {
    known.scans().any(|scan| is_in_scan(settings, scan, package))
}

pub(crate) fn is_in_scan(settings: &Settings, scan: &Scan, package: &str) -> bool {
    let is_named = |asset: &String| ObjectPath::parse(asset).package.eq_ignore_ascii_case(package);
    let is_inside = |directory: &String| PackageName(package).is_under(directory);
    (scan.directories.iter().any(is_inside) || scan.specific_assets.iter().any(is_named))
        && !is_excluded(settings, package)
        // Generated packages appear during the cook, after the scan.
        && !PackageName(package).is_generated()
}

pub(crate) fn is_excluded(settings: &Settings, package: &str) -> bool {
    let mut excluded = settings.excluded_directories.iter();
    excluded.any(|directory| !directory.is_empty() && fold::contains(package, directory))
}

/// The packages in a primary asset's bundles.
pub(crate) fn bundle_members(
    registry: &Registry,
    package: PackageId,
    redirects: &Redirects,
) -> Vec<PackageId> {
    let bundles = registry.bundles(package);
    let names = bundles
        .iter()
        .flat_map(|bundle| &bundle.paths)
        .map(|path| redirects.package(ObjectPath::parse(path).package));
    names
        .filter(|name| !PackageName(name).is_native())
        .filter_map(|name| registry.find(name))
        .collect()
}

/// The last custom rule that matches, which discards any rule for the asset itself.
pub(crate) fn custom_rule_for<'a>(
    registry: &Registry,
    settings: &'a Settings,
    id: &PrimaryAssetId,
    package: Option<PackageId>,
) -> Option<&'a CustomRule> {
    let path = |package| {
        format!(
            "{}.{}",
            registry.name(package),
            registry.main_asset(package).map(|asset| asset.name()).unwrap_or_default()
        )
    };
    let matches = |directory: &str| {
        directory.is_empty()
            || package.is_some_and(|package| fold::contains(&path(package), directory))
    };
    settings.custom_rules.iter().rfind(|rule| id.is_a(&rule.asset_type) && matches(&rule.directory))
}
