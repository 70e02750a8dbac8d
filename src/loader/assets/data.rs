//! What a registry knows of an asset, kept apart from any borrow.

use std::fmt;
use std::sync::Arc;

use crate::loader::SoftObjectPath;
use crate::name::{PrimaryAssetId, fold};
use crate::registry::{Asset, Registry};

/// Unreal's `FAssetData`: an asset's class, tags and bundles, known without loading it.
#[derive(Clone)]
pub struct AssetData {
    registry: Arc<Registry>,
    index: u32,
}

impl AssetData {
    /// `asset` is one of `registry`'s.
    pub(crate) fn new(registry: &Arc<Registry>, asset: Asset<'_>) -> Self {
        Self { registry: registry.clone(), index: asset.index() }
    }

    /// Its row in the registry.
    pub fn asset(&self) -> Asset<'_> {
        self.registry.asset_at(self.index)
    }

    /// The path to load it by. For a Blueprint that is its class, `…_C`.
    pub fn path(&self) -> SoftObjectPath {
        let (asset, path) = (self.asset(), SoftObjectPath::from(self.asset()));
        let is_blueprint = fold::strip_suffix(asset.class(), "Blueprint").is_some();
        if is_blueprint { SoftObjectPath::new(&format!("{path}_C")) } else { path }
    }

    /// The id in its tags.
    pub(super) fn tagged_id(&self) -> Option<PrimaryAssetId> {
        let package = self.registry.find(&self.asset().package_name())?;
        let primaries = &self.registry.primaries;
        primaries.of_package(package).map(|primary| primaries.id(primary).clone())
    }

    pub(super) fn bundles(&self) -> super::BundleData {
        let package = self.registry.find(&self.asset().package_name());
        let mut data = super::BundleData::default();
        for bundle in package.into_iter().flat_map(|package| self.registry.bundles(package)) {
            data.add(&bundle.name, &bundle.paths);
        }
        data
    }
}

impl From<&AssetData> for SoftObjectPath {
    fn from(data: &AssetData) -> Self {
        data.path()
    }
}

impl fmt::Debug for AssetData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssetData({})", self.path())
    }
}
