//! The immutable asset database of one build: packages, their assets, and the graph between them.

mod adjacency;
mod asset;
mod graph;
mod load;
mod package_index;
mod primaries;

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;
use rayon::prelude::*;

pub(crate) use adjacency::{Adjacency, Edges};
pub(crate) use asset::TagKey;
pub use asset::{Asset, Bundle};
pub(crate) use graph::{Graph, ManageGraph};
pub use package_index::PackageId;
pub(crate) use primaries::Primaries;
pub use primaries::PrimaryIndex;

pub(crate) use crate::format::registry::edge;
use crate::format::registry::{AssetRow, BundleRow, TagStore, Version};
use crate::name::{Name, NameTable, fold};

const NO_ASSET: u32 = u32::MAX;
const NO_SIZE: i64 = i64::MIN;

/// A number of packages, and the sum of those of their sizes that are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Total {
    pub count: usize,
    pub bytes: Option<u64>,
}

impl Total {
    pub fn add(&mut self, size: Option<u64>) {
        self.count += 1;
        self.bytes = [self.bytes, size].into_iter().flatten().reduce(u64::saturating_add);
    }
}

impl FromIterator<Option<u64>> for Total {
    fn from_iter<I: IntoIterator<Item = Option<u64>>>(sizes: I) -> Self {
        let mut total = Self::default();
        sizes.into_iter().for_each(|size| total.add(size));
        total
    }
}

/// What one `AssetRegistry.bin` or `DevelopmentAssetRegistry.bin` says.
///
/// A method that takes a [`PackageId`] may panic on an id from another registry.
#[derive(Debug)]
pub struct Registry {
    pub(crate) version: Version,
    pub(crate) trailing_bytes: usize,
    names: NameTable,
    tags: TagStore,
    rows: Vec<AssetRow>,
    classes: asset::Classes,
    chunk_lists: Vec<Vec<i32>>,
    bundles: Vec<BundleRow>,
    /// The tag in which older files keep bundles.
    bundle_tag: Vec<Name>,
    /// Packages with assets come first, then those that only the graph names.
    packages: package_index::PackageIndex,
    /// By package with assets.
    main_asset: Vec<u32>,
    /// By asset: the next one in its package.
    next_asset: Vec<u32>,
    /// By package, or empty if the file has no records. -1 is "not cooked".
    sizes: Vec<i64>,
    cooked_hashes: Vec<[u8; 16]>,
    pub(crate) primaries: Primaries,
    pub(crate) graph: Graph,
    path_order: OnceLock<Vec<PackageId>>,
}

impl Registry {
    /// The file's format version.
    pub fn version(&self) -> u32 {
        self.version.0
    }

    /// Whether it records package sizes. A runtime registry usually does not.
    pub fn has_sizes(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// Whether it records references. A runtime registry usually does not.
    pub fn has_graph(&self) -> bool {
        self.graph.node_count > 0
    }

    /// Every package that holds an asset, cooked or not.
    pub fn packages(&self) -> impl ExactSizeIterator<Item = PackageId> + use<> {
        (0..self.main_asset.len() as u32).map(PackageId)
    }

    /// One more than the highest id, counting packages that only the graph names.
    pub(crate) fn package_limit(&self) -> usize {
        self.packages.names.len()
    }

    /// The package with this long name, in any letter case. It may be one that is only referred
    /// to, such as `/Script/Engine`, and holds no asset.
    pub fn find(&self, name: &str) -> Option<PackageId> {
        self.packages.find(&self.names, name)
    }

    /// A package's long name, such as `/Game/Maps/Harbor`.
    pub fn name(&self, package: PackageId) -> Cow<'_, str> {
        self.names.get(self.packages.names[package.index()])
    }

    /// A package's assets, the main one first.
    pub fn assets(&self, package: PackageId) -> impl Iterator<Item = Asset<'_>> {
        let next =
            |&asset: &u32| Some(self.next_asset[asset as usize]).filter(|&next| next != NO_ASSET);
        let indices = std::iter::successors(self.main_asset.get(package.index()).copied(), next);
        indices.map(|index| Asset { registry: self, index })
    }

    /// The asset that stands for a package: for a Blueprint, the Blueprint and not its class.
    pub fn main_asset(&self, package: PackageId) -> Option<Asset<'_>> {
        Some(Asset { registry: self, index: *self.main_asset.get(package.index())? })
    }

    /// False for a package that the cooker met but did not write.
    pub fn is_cooked(&self, package: PackageId) -> bool {
        self.sizes.get(package.index()) != Some(&-1)
    }

    /// A package's own cooked bytes; `None` if it was not cooked or no size is recorded.
    #[inline]
    pub fn size(&self, package: PackageId) -> Option<u64> {
        u64::try_from(*self.sizes.get(package.index())?).ok()
    }

    /// The sum of the known sizes; `None` if none is known.
    pub(crate) fn total_size(&self, packages: impl IntoIterator<Item = PackageId>) -> Option<u64> {
        packages.into_iter().filter_map(|package| self.size(package)).reduce(u64::saturating_add)
    }

    /// The MD5 that the cooker recorded for a package.
    pub fn cooked_hash(&self, package: PackageId) -> Option<[u8; 16]> {
        self.cooked_hashes.get(package.index()).copied().filter(|hash| *hash != [0; 16])
    }

    /// The chunks that the cooker put a package in, ascending.
    pub fn chunks(&self, package: PackageId) -> &[i32] {
        self.main_asset(package).map_or(&[], |asset| &self.chunk_lists[asset.row().chunks as usize])
    }

    /// Whether any package is in a chunk other than 0.
    pub(crate) fn is_chunked(&self) -> bool {
        self.chunk_lists.iter().flatten().any(|&chunk| chunk != 0)
    }

    pub(crate) fn asset_count(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn class_names(&self) -> &[String] {
        &self.classes.names
    }

    /// The bundles of all a package's assets. A Blueprint and its class repeat the same ones.
    pub(crate) fn bundles(&self, package: PackageId) -> Vec<Bundle> {
        let mut bundles = Vec::new();
        for asset in self.assets(package) {
            let known = bundles.len();
            for bundle in asset.bundles() {
                if !bundles[..known].contains(&bundle) {
                    bundles.push(bundle);
                }
            }
        }
        bundles
    }

    pub(crate) fn tag_key(&self, key: &str) -> TagKey {
        TagKey(self.names.spellings(key))
    }

    /// A tag of a package's main asset, or else of another of its assets.
    pub(crate) fn tag(&self, package: PackageId, key: &TagKey) -> Option<Cow<'_, str>> {
        self.assets(package).find_map(|asset| asset.tag(&key.0))
    }

    /// Each tag key with the number of these packages that have it, sorted by key.
    pub(crate) fn tag_counts(
        &self,
        packages: impl Iterator<Item = PackageId>,
    ) -> Vec<(String, usize)> {
        let mut counts: HashMap<Name, (usize, Option<PackageId>)> = HashMap::default();
        for package in packages {
            for (key, _) in self.assets(package).flat_map(|asset| self.tags.pairs(asset.row().tags))
            {
                let (count, last) = counts.entry(key).or_default();
                *count += usize::from(last.replace(package) != Some(package));
            }
        }
        let mut counts: Vec<_> = counts
            .into_iter()
            .map(|(key, (count, _))| (self.names.get(key).into_owned(), count))
            .collect();
        counts.sort_by(|a, b| fold::cmp(&a.0, &b.0).then_with(|| a.cmp(b)));
        counts.dedup_by(|later, kept| {
            let same = later.0.eq_ignore_ascii_case(&kept.0);
            kept.1 += if same { later.1 } else { 0 };
            same
        });
        counts
    }

    /// Sorts packages by long name.
    pub(crate) fn sort_by_path(&self, packages: &mut [PackageId]) {
        let mut named: Vec<_> =
            packages.iter().map(|&package| (self.name(package), package)).collect();
        named.par_sort_unstable_by(|a, b| fold::cmp(&a.0, &b.0));
        for (slot, (_, package)) in packages.iter_mut().zip(named) {
            *slot = package;
        }
    }

    /// Every package, those without assets too, sorted by long name once and then remembered.
    pub(crate) fn path_order(&self) -> &[PackageId] {
        // Sorting inside the lock could deadlock: a waiting rayon worker takes on other jobs.
        if let Some(order) = self.path_order.get() {
            return order;
        }
        let mut order: Vec<_> = (0..self.package_limit() as u32).map(PackageId).collect();
        self.sort_by_path(&mut order);
        self.path_order.get_or_init(|| order)
    }
}
