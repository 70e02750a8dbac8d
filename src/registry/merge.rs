//! Joins registries into one, and fills in sizes and references that a file lacks.

use foldhash::HashMap;

use super::{Adjacency, NO_SIZE, PackageId, Registry, edge};
use crate::format::Result;
use crate::format::registry::Version;
use crate::format::registry::write::{AssetDraft, Draft, EdgeDraft, NodeDraft, RecordDraft};
use crate::name::{Name, PrimaryAssetId};

/// The oldest version that keeps all that a registry can hold.
pub(super) const MERGED_VERSION: Version = Version(17);

/// What was worked out for a package from its files.
#[derive(Debug)]
pub(super) struct Figures {
    pub package: String,
    pub size: Option<u64>,
    /// Packages with the flags of [`edge`].
    pub references: Option<Vec<(String, u8)>>,
}

impl Registry {
    /// An asset of a later part replaces one with the same object path. Nothing is removed.
    pub(super) fn merged(parts: &[&Self], extra: Vec<AssetDraft>) -> Result<Self> {
        let mut draft = Draft::default();
        parts.iter().for_each(|part| part.append_to(&mut draft));
        draft.assets.extend(extra);
        let key =
            |asset: &AssetDraft| format!("{}.{}", asset.package, asset.name).to_ascii_lowercase();
        let latest: HashMap<String, usize> =
            draft.assets.iter().enumerate().map(|(at, asset)| (key(asset), at)).collect();
        let mut at = 0..;
        draft.assets.retain(|asset| at.next() == latest.get(&key(asset)).copied());

        let newest = parts.iter().map(|part| part.version).fold(MERGED_VERSION, Ord::max);
        let mut merged = Self::load(&draft.encode(newest, false).into(), false)?;
        // The part with the references decides how management is computed.
        let leading = parts.iter().find(|part| part.has_graph()).or(parts.first());
        (merged.version, merged.is_from_file) =
            leading.map_or((newest, false), |part| (part.version, part.is_from_file));
        Ok(merged)
    }

    pub(super) fn asset_drafts(&self, package: PackageId) -> impl Iterator<Item = AssetDraft> {
        let is_kept =
            |key: &str| self.bundle_tag.is_empty() || !key.eq_ignore_ascii_case("AssetBundleData");
        self.assets(package).map(move |asset| AssetDraft {
            package: self.name(package).into_owned(),
            name: asset.name().into_owned(),
            class: asset.class().to_owned(),
            tags: asset
                .tags()
                .filter(|(key, _)| is_kept(key))
                .map(|(key, value)| (key.into_owned(), value.into_owned()))
                .collect(),
            bundles: asset
                .bundles()
                .into_iter()
                .map(|bundle| (bundle.name, bundle.paths))
                .collect(),
            chunks: self.chunks(package).to_vec(),
        })
    }

    fn append_to(&self, draft: &mut Draft) {
        let node = |package: u32| NodeDraft::Package(self.name(PackageId(package)).into_owned());
        for package in self.packages() {
            let name = self.name(package).into_owned();
            draft.assets.extend(self.asset_drafts(package));
            let size = self.sizes.get(package.index()).filter(|&&size| size != NO_SIZE);
            draft.records.extend(size.map(|&disk_size| RecordDraft {
                package: name,
                disk_size,
                cooked_hash: self.cooked_hash(package),
            }));
        }

        let mut add = |from: NodeDraft, to: NodeDraft, flags: u8| {
            draft.edges.push(EdgeDraft { from, to, flags })
        };
        let graph = &self.graph;
        for (from, to, flags) in graph.references.forward.iter() {
            let flags = flags & !(edge::IMPLIED_BY | edge::NOT_STORED);
            // A reference that is hard in the editor and soft in the game is stored as two edges.
            if flags & (edge::HARD | edge::GAME | edge::HARD_IN_GAME) == edge::HARD | edge::GAME {
                add(node(from), node(to), flags & !edge::HARD);
                add(node(from), node(to), flags & !edge::GAME);
            } else {
                add(node(from), node(to), flags);
            }
        }
        for (from, to, _) in graph.name_references.forward.iter() {
            let name = &graph.searchable_names[to as usize];
            let (object, value) = name.split_once("::").unwrap_or((name, ""));
            let (package, object) = object.rsplit_once('.').unwrap_or((object, ""));
            add(node(from), NodeDraft::Searchable([package, object, value].map(str::to_owned)), 0);
        }
        let id =
            |primary: u32| NodeDraft::Id(self.primaries.id(super::PrimaryIndex(primary)).clone());
        graph
            .recorded
            .packages
            .forward
            .iter()
            .for_each(|(from, to, flags)| add(id(from), node(to), flags));
        graph
            .recorded
            .children
            .forward
            .iter()
            .for_each(|(from, to, flags)| add(id(from), id(to), flags));
        for &(chunk, primary) in &graph.recorded.chunks {
            add(NodeDraft::Id(PrimaryAssetId::for_chunk(chunk)), id(primary.0), edge::DIRECT);
        }
    }

    /// Packages that it does not list are passed over.
    pub(super) fn fill(&mut self, figures: Vec<Figures>) {
        let (mut edges, mut has_references) = (Vec::new(), false);
        self.derived.resize(self.main_asset.len(), false);
        for Figures { package, size, references } in figures {
            let Some(package) =
                self.find(&package).filter(|package| package.index() < self.main_asset.len())
            else {
                continue;
            };
            self.derived[package.index()] = true;
            if let Some(size) = size {
                self.sizes.resize(self.sizes.len().max(self.main_asset.len()), NO_SIZE);
                self.sizes[package.index()] = size.min(i64::MAX as u64).cast_signed();
            }
            has_references |= references.is_some();
            for (target, flags) in references.into_iter().flatten() {
                let target = self.find(&target).unwrap_or_else(|| self.add_package(&target));
                edges.extend((target != package).then_some((package.0, target.0, flags)));
            }
        }
        if has_references {
            edges.extend(self.graph.references.forward.iter());
            self.graph.references = Adjacency::from_edges(edges).into();
            self.graph.node_count = self.graph.node_count.max(self.package_limit());
        }
    }

    /// A package that is only referred to.
    pub(super) fn add_package(&mut self, name: &str) -> PackageId {
        self.names.push(name);
        self.packages
            .intern_new(&self.names, Name { index: self.names.len() as u32 - 1, number: 0 })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::fixture::{Cook, HARD, SOFT};
    use crate::format::registry::write::{EdgeDraft, NodeDraft};

    /// A plugin's registry, whose packages refer to each other and to those of the other three.
    fn random_part(random: &mut fastrand::Rng, root: usize) -> Registry {
        let (mut cook, name) = (Cook::new(""), |root, number| format!("/Root{root}/P{number}"));
        for number in 0..6 {
            let class = ["Material", "Texture2D", "SoundWave"][random.usize(..3)];
            cook.add(&name(root, number), class, random.i64(-1..99)).chunks(&[random.i32(0..3)]);
        }
        let mut pick = |roots| name(random.usize(roots), random.usize(..6));
        let pairs: BTreeSet<_> = (0..10).map(|_| (pick(root..root + 1), pick(0..4))).collect();
        for (from, to) in pairs.into_iter().filter(|(from, to)| from != to) {
            let [from, to] = [from, to].map(NodeDraft::Package);
            let flags = if random.bool() { HARD } else { SOFT };
            cook.draft.edges.push(EdgeDraft { from, to, flags });
        }
        Registry::load(&cook.bytes().into(), false).unwrap()
    }

    /// Each package and each reference, by name.
    fn facts(registry: &Registry) -> BTreeSet<String> {
        let package = |id| {
            let class = registry.main_asset(id).map(|asset| asset.class().to_owned());
            format!(
                "{} {class:?} {:?} {:?}",
                registry.name(id),
                registry.size(id),
                registry.chunks(id)
            )
        };
        let references = registry.graph.references.forward.iter().map(|(from, to, flags)| {
            let [from, to] = [from, to].map(|id| registry.name(PackageId(id)));
            format!("{from} > {to} {flags}")
        });
        registry.packages().map(package).chain(references).collect()
    }

    #[test]
    fn registries_of_separate_roots_merge_to_their_union_in_any_order() {
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let parts: Vec<Registry> = (0..4).map(|root| random_part(&mut random, root)).collect();
            let union: BTreeSet<String> = parts.iter().flat_map(facts).collect();
            let mut order: Vec<&Registry> = parts.iter().collect();
            random.shuffle(&mut order);
            let merge = |parts: &[&Registry]| Registry::merged(parts, Vec::new()).unwrap();
            assert_eq!(facts(&merge(&order)), union, "seed {seed}");
            let in_halves = merge(&[&merge(&order[2..]), &merge(&order[..2])]);
            assert_eq!(facts(&in_halves), union, "seed {seed}, in two steps");
        }
    }
}
