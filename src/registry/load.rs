//! Builds a [`Registry`] from a registry file.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::asset::Classes;
use super::graph::PlacedNodes;
use super::package_index::PackageIndex;
use super::{NO_ASSET, NO_SIZE, Origin, PackageId, Primaries, Registry};
use crate::format::registry::{self as file, AssetRow, Assets, RegistryFile, TagStore};
use crate::format::{ByteSource, Result};
use crate::mount::File;
use crate::name::{NameTable, PackageName, PrimaryAssetId, fold};

/// The largest size that is believed: a petabyte. It keeps sums of real sizes far from overflow.
pub(super) const MAX_PACKAGE_BYTES: i64 = 1 << 50;

impl Registry {
    /// The name of the registry that a game ships with.
    pub(crate) const FILE_NAME: &str = "AssetRegistry.bin";

    /// The folder of packages of which only the id is known.
    pub(crate) const UNNAMED: &str = crate::mount::UNNAMED;

    /// The name of a package of which only the id is known.
    pub(crate) fn unnamed(id: u64) -> String {
        format!("{}{id:016x}", Self::UNNAMED)
    }

    /// Reads a registry that the game has mounted.
    pub(crate) fn read(file: &File<'_>) -> crate::Result<Self> {
        file::Version::identify(&file.read_range(0..file::Version::HEADER_BYTES as u64)?)
            .map_err(file.refused())?;
        Self::load(&&file.read_start(u64::MAX)?[..]).map_err(file.refused())
    }

    /// Reads a registry. It keeps its tags as [parts](ByteSource::part) of `bytes`.
    pub(crate) fn load(bytes: &dyn ByteSource) -> Result<Self> {
        let RegistryFile { version, names, tags, assets, nodes, records, trailing_bytes } =
            file::read(bytes)?;
        let Assets { rows, classes, chunk_lists, bundles } = assets;
        let classes = Classes::new(&classes, &names);

        let ((mut packages, owners), tagged) = rayon::join(
            || PackageIndex::of(&names, &Vec::from_iter(rows.iter().map(|row| row.package))),
            || TaggedFacts::scan(&rows, &tags, &names),
        );
        let (main_asset, next_asset) = link_assets(&owners, packages.names.len(), |asset| {
            main_asset_rank(&rows[asset], classes.of(&rows[asset]), &names)
        });

        let mut primaries = Primaries::default();
        let mut ids = tagged.ids;
        ids.sort_by_key(|(asset, _)| {
            (owners[*asset], main_asset[owners[*asset].index()] as usize != *asset)
        });
        ids.dedup_by_key(|(asset, _)| owners[*asset]);
        for (asset, id) in ids {
            primaries.insert(id, Some(owners[asset]));
        }

        let placed = PlacedNodes::new(&nodes, &names, &mut packages, &mut primaries)?;
        // The records go first, so that their memory is free for the edges.
        let count = if records.is_empty() { 0 } else { packages.names.len() };
        let (mut sizes, mut cooked_hashes) = (vec![NO_SIZE; count], vec![[0; 16]; count]);
        // Old cooks also keep records under object paths, which name no package.
        for record in records.into_iter().filter(|record| record.disk_size <= MAX_PACKAGE_BYTES) {
            if let Some(package) = packages.find_name(&names, record.package) {
                sizes[package.index()] = record.disk_size.max(-1);
                cooked_hashes[package.index()] = record.cooked_hash;
            }
        }
        let graph = placed.into_graph()?;
        for (asset, size) in tagged.staged_sizes {
            if let Some(slot) = sizes.get_mut(owners[asset].index()).filter(|slot| **slot != -1) {
                *slot = size;
            }
        }

        let chunk_lists = chunk_lists.into_iter().map(sorted_set).collect();
        let mut registry = Self {
            version,
            is_from_file: true,
            size_origin: Origin::Recorded,
            reference_origin: Origin::Recorded,
            derived: Vec::new(),
            trailing_bytes,
            bundle_tag: if version < file::Version::TAG_STORE {
                names.spellings("AssetBundleData")
            } else {
                Vec::new()
            },
            names,
            tags,
            rows,
            classes,
            chunk_lists,
            bundles,
            packages,
            main_asset,
            next_asset,
            sizes,
            cooked_hashes,
            primaries,
            graph,
            path_ranks: OnceLock::new(),
            stored_ids: OnceLock::new(),
            has_implied: false,
            unread_cells: Vec::new(),
            read_maps: Vec::new(),
        };
        registry.unite_chunks();
        Ok(registry)
    }

    /// Puts packages into chunks, in place of any that they were in.
    pub(crate) fn set_chunks(&mut self, chunks: Vec<(PackageId, Vec<i32>)>) {
        let mut places = foldhash::HashMap::default();
        for (package, chunks) in chunks {
            let list = places.entry(sorted_set(chunks)).or_insert_with_key(|chunks| {
                self.chunk_lists.push(chunks.clone());
                self.chunk_lists.len() as u32 - 1
            });
            self.rows[self.main_asset[package.index()] as usize].chunks = *list;
        }
    }

    /// Gives a package's main asset the chunks of all its assets. They agree in all known files.
    fn unite_chunks(&mut self) {
        for package in self.packages() {
            let lists = || self.assets(package).map(|asset| asset.row().chunks as usize);
            let main = self.main_asset[package.index()] as usize;
            if lists().any(|list| list != self.rows[main].chunks as usize) {
                let united = lists().flat_map(|list| &self.chunk_lists[list]).copied().collect();
                self.rows[main].chunks = self.chunk_lists.len() as u32;
                self.chunk_lists.push(sorted_set(united));
            }
        }
    }
}

fn sorted_set(mut chunks: Vec<i32>) -> Vec<i32> {
    chunks.sort_unstable();
    chunks.dedup();
    chunks
}

/// How well an asset stands for its package; higher is better.
fn main_asset_rank(row: &AssetRow, class: &str, names: &NameTable) -> (bool, bool, bool) {
    let package = names.get(row.package);
    (
        !class.eq_ignore_ascii_case("ObjectRedirector"),
        names.get(row.name).eq_ignore_ascii_case(PackageName(&package).short_name()),
        fold::strip_suffix(class, "GeneratedClass").is_none(),
    )
}

/// Chains each package's assets, the best-ranked first: the head by package, the next by asset.
fn link_assets<R: Ord>(
    owners: &[PackageId],
    packages: usize,
    rank: impl Fn(usize) -> R,
) -> (Vec<u32>, Vec<u32>) {
    let (mut heads, mut next) = (vec![NO_ASSET; packages], vec![NO_ASSET; owners.len()]);
    for (asset, owner) in owners.iter().enumerate() {
        let head = &mut heads[owner.index()];
        if *head == NO_ASSET || rank(asset) > rank(*head as usize) {
            next[asset] = std::mem::replace(head, asset as u32);
        } else {
            next[asset] = std::mem::replace(&mut next[*head as usize], asset as u32);
        }
    }
    (heads, next)
}

/// The few tags that every view needs, by asset index.
struct TaggedFacts {
    ids: Vec<(usize, PrimaryAssetId)>,
    staged_sizes: Vec<(usize, i64)>,
}

impl TaggedFacts {
    fn scan(rows: &[AssetRow], tags: &TagStore, names: &NameTable) -> Self {
        let [type_keys, name_keys, size_keys] =
            ["PrimaryAssetType", "PrimaryAssetName", "Stage_ChunkSize"]
                .map(|key| names.spellings(key));
        let value = |row: &AssetRow, keys: &[_]| {
            let keys = Some(keys).filter(|keys| !keys.is_empty())?;
            tags.find(row.tags, keys, names).filter(|text| !text.is_empty() && text != "None")
        };
        let id = |(asset, row)| {
            Some((asset, PrimaryAssetId::new(&value(row, &type_keys)?, &value(row, &name_keys)?)))
        };
        let size = |(asset, row)| {
            let size = value(row, &size_keys)?.parse().ok()?;
            (0..=MAX_PACKAGE_BYTES).contains(&size).then_some((asset, size))
        };
        Self {
            ids: rows.par_iter().enumerate().filter_map(id).collect(),
            staged_sizes: rows.iter().enumerate().filter_map(size).collect(),
        }
    }
}
