//! What several checks use to pick their cases and to name them.

use crate::Build;
use crate::audit::textures::model::is_texture_asset;
use crate::name::PackageName;
use crate::registry::PackageId;

pub(super) fn cooked(build: &Build) -> impl Iterator<Item = PackageId> {
    build.registry().packages().filter(|&package| build.registry().is_cooked(package))
}

pub(super) fn short_name(build: &Build, package: PackageId) -> String {
    PackageName(&build.registry().name(package)).short_name().to_owned()
}

/// Such as `BP_Door and 3 more`.
pub(super) fn named(build: &Build, packages: &[PackageId]) -> String {
    let first =
        packages.iter().map(|&package| short_name(build, package)).min().unwrap_or_default();
    if packages.len() > 1 { format!("{first} and {} more", packages.len() - 1) } else { first }
}

/// The project's texture assets. Light maps and landscapes have no settings of their own.
pub(super) fn own_textures(build: &Build) -> impl Iterator<Item = PackageId> {
    cooked(build)
        .filter(|&package| is_texture_asset(build, package) && !build.is_engine_content(package))
}
