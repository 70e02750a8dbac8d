//! Stands in for package data with what a registry says of it.

use std::sync::Arc;

use super::{Package, PackageAsset, PackageSource};
use crate::Result;
use crate::registry::{LoadSizes, Registry};

/// Gives each cooked package with its hard references and its size, and no bytes.
pub(crate) struct Estimate {
    pub registry: Arc<Registry>,
    pub sizes: Arc<LoadSizes>,
}

impl PackageSource for Estimate {
    fn read(&self, name: &str) -> Result<Option<Package>> {
        let registry = &*self.registry;
        let found = registry.find(name).filter(|&package| registry.is_loadable(package));
        Ok(found.map(|id| {
            let assets = registry.assets(id).map(|asset| PackageAsset {
                name: asset.name().into_owned(),
                class: asset.class().to_owned(),
            });
            let mut package = Package {
                name: registry.name(id).into_owned(),
                assets: assets.collect(),
                size: self.sizes.of_package(id),
                ..Package::default()
            };
            package
                .set_imports(registry.imports(id).map(|import| registry.name(import).into_owned()));
            package
        }))
    }
}
