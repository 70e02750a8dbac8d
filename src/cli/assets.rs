//! Finds the packages that the arguments of a command name.

use super::Failure;
use crate::audit::names;
use crate::registry::PackageId;
use crate::{Build, audit};

pub(super) fn package(build: &Build, asset: &str) -> Result<PackageId, Failure> {
    let package = audit::find(build, asset)?.package(build);
    package.ok_or_else(|| Failure::Message(format!("{asset} has no package in this build")))
}

/// Each may be an asset, a folder, a plugin or a pattern.
pub(super) fn packages(build: &Build, texts: &[String]) -> crate::Result<Vec<PackageId>> {
    let named = texts.iter().map(|text| names::packages_named(build, text));
    Ok(named.collect::<crate::Result<Vec<_>>>()?.concat())
}
