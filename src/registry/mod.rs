//! The immutable asset database of one build: packages, their assets, and the graph between them.

mod adjacency;
mod asset;
mod classes;
mod components;
mod derive;
mod dominators;
mod fill;
mod graph;
mod headers;
pub(crate) mod implied;
mod live;
mod load;
mod load_sizes;
mod load_tree;
mod merge;
mod package_index;
mod primaries;
mod query;
mod retention;
mod shared_edges;
mod stored;
mod stored_ids;

use std::borrow::Cow;
use std::sync::OnceLock;

pub(crate) use adjacency::{Adjacency, Edges};
pub(crate) use asset::TagKey;
pub use asset::{Asset, Bundle};
pub(crate) use classes::ClassTree;
pub(crate) use components::Components;
pub(crate) use derive::{Completed, Derivation, Joined};
use foldhash::HashMap;
pub(crate) use graph::{Graph, ManageGraph};
pub(crate) use headers::{ContainerImports, Headers, MAX_HEADER_BYTES, UNKNOWN_CLASS, size_reader};
pub use implied::Implied;
pub(crate) use implied::Parts;
pub use live::LiveRegistry;
pub(crate) use load_sizes::{CookedImports, LoadSizes};
pub(crate) use load_tree::LoadTree;
pub use package_index::PackageId;
pub(crate) use primaries::Primaries;
pub use primaries::PrimaryIndex;
pub use query::AssetFilter;
use rayon::prelude::*;
pub(crate) use retention::Retention;
pub(crate) use shared_edges::{BATCH, Merged, SharedEdges, SharedPackage, bits};
pub(crate) use stored::StoredRegistry;
pub(crate) use stored_ids::StoredIds;

pub(crate) use crate::format::registry::edge;
use crate::format::registry::{AssetRow, BundleRow, TagStore, Version};
use crate::name::{Name, NameTable, PackageName, fold, rank};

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

/// Where a registry's sizes or references come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The cooker wrote them into the registry.
    Recorded,
    /// They were worked out from cooked packages, whose headers hold hard references only.
    Derived,
    /// They are those of uncooked packages, as the editor saved them.
    Source,
}

/// What an `AssetRegistry.bin` or `DevelopmentAssetRegistry.bin` says, or what stands in for one.
///
/// A method that takes a [`PackageId`] may panic on an id from another registry.
#[derive(Debug)]
pub struct Registry {
    /// For one made from package headers alone, that of a recent engine.
    pub(crate) version: Version,
    is_from_file: bool,
    size_origin: Origin,
    reference_origin: Origin,
    /// By package with assets, or empty: whether anything was taken from the package itself.
    derived: Vec<bool>,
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
    path_ranks: OnceLock<Vec<u32>>,
    stored_ids: OnceLock<StoredIds>,
    /// Whether the [implied references](Implied) were added. If not, it is as the file stores it.
    has_implied: bool,
    /// World Partition cells and maps whose references neither it nor any file at hand has, ascending.
    unread_cells: Vec<PackageId>,
    /// The maps whose cooked headers were read, ascending.
    read_maps: Vec<PackageId>,
}

impl Registry {
    /// The file's format version; `None` if it was made from package headers alone.
    pub fn version(&self) -> Option<u32> {
        self.is_from_file.then_some(self.version.0)
    }

    /// Where its sizes come from; `None` if it has none.
    pub fn size_origin(&self) -> Option<Origin> {
        self.has_sizes().then_some(self.size_origin)
    }

    /// Where its references come from; `None` if it has none.
    pub fn reference_origin(&self) -> Option<Origin> {
        self.has_graph().then_some(self.reference_origin)
    }

    /// Whether a package's size, references or assets were taken from its own files.
    pub fn is_derived(&self, package: PackageId) -> bool {
        self.derived.get(package.index()) == Some(&true)
    }

    /// Whether it has package sizes. A runtime registry on its own usually does not.
    pub fn has_sizes(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// Whether it has references. A runtime registry on its own usually does not.
    pub fn has_graph(&self) -> bool {
        self.graph.node_count > 0
    }

    /// Every package that holds an asset, cooked or not.
    pub fn packages(&self) -> impl ExactSizeIterator<Item = PackageId> + use<> {
        (0..self.main_asset.len() as u32).map(PackageId)
    }

    /// The same, for all cores.
    pub(crate) fn par_packages(&self) -> impl IndexedParallelIterator<Item = PackageId> + use<> {
        (0..self.main_asset.len() as u32).into_par_iter().map(PackageId)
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

    pub(crate) fn folder(&self, package: PackageId) -> &str {
        // The name's number suffix cannot affect the folder, so it is skipped.
        PackageName(self.names.entry(self.packages.names[package.index()].index as usize)).folder()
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

    /// The asset with this [`Asset::index`].
    pub(crate) fn asset_at(&self, index: u32) -> Asset<'_> {
        Asset { registry: self, index }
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

    /// The distinct first parts of its packages' names, such as `Game`.
    pub(crate) fn roots(&self) -> Vec<String> {
        let mut roots = std::collections::BTreeSet::new();
        for name in self.packages().map(|package| self.name(package)) {
            let root = name.split('/').nth(1).unwrap_or_default();
            if !roots.contains(root) {
                roots.insert(root.to_owned());
            }
        }
        roots.into_iter().collect()
    }

    /// Whether any package is in a chunk other than 0.
    pub(crate) fn is_chunked(&self) -> bool {
        self.chunk_lists.iter().flatten().any(|&chunk| chunk != 0)
    }

    /// Whether it says of any package which chunks it is in.
    pub(crate) fn has_chunks(&self) -> bool {
        self.chunk_lists.iter().any(|chunks| !chunks.is_empty())
    }

    pub(crate) fn is_as_stored(&self) -> bool {
        !self.has_implied
    }

    pub(crate) fn asset_count(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn class_names(&self) -> &[String] {
        &self.classes.names
    }

    /// The bundles of all a package's assets. A Blueprint and its class repeat the same ones.
    pub(crate) fn bundles(&self, package: PackageId) -> Vec<Bundle> {
        let mut seen = foldhash::HashSet::default();
        let all = self.assets(package).flat_map(Asset::bundles);
        all.filter(|bundle| seen.insert(bundle.clone())).collect()
    }

    pub(crate) fn tag_key(&self, key: &str) -> TagKey {
        TagKey(self.names.spellings(key))
    }

    /// A tag of a package's main asset, or else of another of its assets.
    pub(crate) fn tag(&self, package: PackageId, key: &TagKey) -> Option<Cow<'_, str>> {
        self.assets(package).find_map(|asset| asset.tag_among(&key.0))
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

    /// By package with assets: a number that orders as its long name does.
    pub(crate) fn path_ranks(&self) -> &[u32] {
        // Ranking inside the lock could deadlock: a waiting rayon worker takes on other jobs.
        if let Some(ranks) = self.path_ranks.get() {
            return ranks;
        }
        let ranks =
            rank::of_texts(&Vec::from_iter(self.packages().map(|package| self.name(package))));
        self.path_ranks.get_or_init(|| ranks)
    }
}
