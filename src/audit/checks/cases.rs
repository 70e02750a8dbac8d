//! What several checks use to pick their cases and to name them.

use crate::Build;
use crate::audit::short_name;
use crate::audit::textures::model::is_texture_asset;
use crate::mount::ancestors;
use crate::name::fold;
use crate::registry::PackageId;

/// Such as `BP_Door and 3 more`.
pub(super) fn named(build: &Build, packages: &[PackageId]) -> String {
    let first =
        packages.iter().map(|&package| short_name(build, package)).min().unwrap_or_default();
    if packages.len() > 1 { format!("{first} and {} more", packages.len() - 1) } else { first }
}

/// The project's texture assets. Light maps and landscapes have no settings of their own.
pub(super) fn own_textures(build: &Build) -> impl Iterator<Item = PackageId> {
    build
        .registry()
        .cooked_packages()
        .filter(|&package| is_texture_asset(build, package) && !build.is_engine_content(package))
}

/// Whether a folder holds some of the engine's Starter Content.
pub(super) fn is_starter_content(folder: &str) -> bool {
    const FOLDERS: [&str; 2] = ["/Game/StarterContent", "/Game/MobileStarterContent"];
    fold::contains(folder, "StarterContent")
        && ancestors(folder).any(|above| fold::is_any(above, &FOLDERS))
}
