//! A registry as plain data, for snapshots. These structs are part of that stored format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Adjacency, Graph, ManageGraph, Origin, PackageId, PrimaryIndex, Registry};
use crate::FormatError;
use crate::format::registry::Version;
use crate::format::registry::write::Writer;
use crate::format::{ByteSource, Result};
use crate::name::PrimaryAssetId;

/// Editor data that nothing shows, and that makes up much of a development registry.
const LEFT_OUT_TAGS: &[&str] = &["FiBData", "FiB", "ActorMetaData"];
const ORIGINS: [Origin; 3] = [Origin::Recorded, Origin::Derived, Origin::Source];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredRegistry {
    version: u32,
    is_from_file: bool,
    /// Of sizes and of references, as places in [`ORIGINS`].
    origins: [u8; 2],
    /// The [assets](Registry::stored_assets), up to snapshot version 2. Later they have a section.
    assets: Vec<u8>,
    /// The packages that only the graph names, in the order of their ids.
    other_packages: Vec<String>,
    /// Every id, in the order of their indices.
    primary_ids: Vec<(String, String)>,
    sizes: Vec<i64>,
    cooked_hashes: Vec<[u8; 16]>,
    derived: Vec<bool>,
    node_count: u64,
    searchable_names: Vec<String>,
    /// References, searchable names, managed packages and managed ids.
    edges: [Rows; 4],
    chunks: Vec<(i32, u32)>,
}

/// Each target is stored as the step from the one before it, which is small and compresses well.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Rows {
    lengths: Vec<u32>,
    steps: Vec<u32>,
    flags: Vec<u8>,
}

fn broken(what: &str) -> FormatError {
    FormatError::refused(format!("its {what} do not fit its packages"))
}

impl Rows {
    fn of(edges: &Adjacency, sources: usize) -> Self {
        let mut rows = Self { flags: edges.all_flags().to_vec(), ..Self::default() };
        for targets in (0..sources as u32).map(|source| edges.targets(source)) {
            rows.lengths.push(targets.len() as u32);
            rows.steps.extend(
                targets
                    .iter()
                    .zip([0].iter().chain(targets))
                    .map(|(target, before)| target - before),
            );
        }
        rows
    }

    fn restore(self, sources: usize, targets: usize) -> Result<super::Edges> {
        let Self { mut lengths, mut steps, flags } = self;
        lengths.truncate(sources);
        let mut rest = &mut steps[..];
        for &length in &lengths {
            let row = rest.split_off_mut(..length as usize).ok_or_else(|| broken("edges"))?;
            let mut target = 0_u32;
            for step in row {
                target = target.saturating_add(*step);
                *step = target;
            }
            if length > 0 && target as usize >= targets {
                return Err(broken("edges"));
            }
        }
        Ok(Adjacency::from_rows(&lengths, steps, flags).ok_or_else(|| broken("edges"))?.into())
    }
}

impl StoredRegistry {
    /// The assets of a snapshot that has no section for them.
    pub fn load_assets(&mut self) -> Result<Registry> {
        let assets: &dyn ByteSource = &&std::mem::take(&mut self.assets)[..];
        Registry::load(assets)
    }
}

impl Registry {
    /// A registry file with the assets alone, as consecutive parts.
    pub(crate) fn stored_assets(&self) -> Vec<Vec<u8>> {
        let mut writer = Writer::new(super::merge::MERGED_VERSION, false);
        self.copy_assets(&mut writer, LEFT_OUT_TAGS, || true);
        writer.finish_in_parts()
    }

    /// All but the [assets](Self::stored_assets).
    pub(crate) fn to_stored(&self) -> StoredRegistry {
        let (graph, packages, ids) = (&self.graph, self.package_limit(), self.primaries.len());
        let others = (self.main_asset.len()..packages)
            .map(|at| self.name(PackageId(at as u32)).into_owned());
        let id = |primary| self.primaries.id(primary);
        StoredRegistry {
            version: self.version.0,
            is_from_file: self.is_from_file,
            origins: [self.size_origin, self.reference_origin]
                .map(|origin| ORIGINS.iter().take_while(|&&other| other != origin).count() as u8),
            assets: Vec::new(),
            other_packages: others.collect(),
            primary_ids: self
                .primaries
                .indices()
                .map(|at| (id(at).asset_type().to_owned(), id(at).name().to_owned()))
                .collect(),
            sizes: self.sizes.clone(),
            cooked_hashes: self.cooked_hashes.clone(),
            derived: self.derived.clone(),
            node_count: graph.node_count as u64,
            searchable_names: graph.searchable_names.clone(),
            edges: [
                Rows::of(&graph.references.forward, packages),
                Rows::of(&graph.name_references.forward, packages),
                Rows::of(&graph.recorded.listed.forward, ids),
                Rows::of(&graph.recorded.children.forward, ids),
            ],
            chunks: graph
                .recorded
                .chunks
                .iter()
                .map(|&(chunk, primary)| (chunk, primary.0))
                .collect(),
        }
    }

    /// `registry` was loaded from the [assets](Self::stored_assets).
    pub(crate) fn from_stored(mut registry: Self, stored: StoredRegistry) -> Result<Self> {
        for name in &stored.other_packages {
            registry.find(name).map_or(Ok(()), |_| Err(broken("names")))?;
            registry.add_package(name);
        }
        for (at, (asset_type, name)) in stored.primary_ids.iter().enumerate() {
            if registry.primaries.insert(PrimaryAssetId::new(asset_type, name), None).index() != at
            {
                return Err(broken("primary asset ids"));
            }
        }
        let (packages, ids) = (registry.package_limit(), registry.primaries.len());
        let [Some(&size_origin), Some(&reference_origin)] =
            stored.origins.map(|at| ORIGINS.get(usize::from(at)))
        else {
            return Err(broken("origins"));
        };
        if stored.chunks.iter().any(|&(_, primary)| primary as usize >= ids) {
            return Err(broken("chunks"));
        }
        let [references, names, managed, children] = stored.edges;
        let recorded = ManageGraph {
            listed: managed.restore(ids, packages)?,
            shared: Default::default(),
            children: children.restore(ids, ids)?,
            chunks: stored
                .chunks
                .into_iter()
                .map(|(chunk, primary)| (chunk, PrimaryIndex(primary)))
                .collect(),
        };
        let graph = Graph {
            node_count: stored.node_count as usize,
            references: references.restore(packages, packages)?,
            name_references: names.restore(packages, stored.searchable_names.len())?,
            searchable_names: stored.searchable_names,
            recorded: Arc::new(recorded),
            unplaced_edges: 0,
        };
        Ok(Self {
            version: Version(stored.version),
            is_from_file: stored.is_from_file,
            size_origin,
            reference_origin,
            sizes: stored
                .sizes
                .into_iter()
                .map(|size| size.min(super::load::MAX_PACKAGE_BYTES))
                .collect(),
            cooked_hashes: stored.cooked_hashes,
            derived: stored.derived,
            graph,
            ..registry
        })
    }
}
