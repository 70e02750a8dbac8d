//! Joins registries into one.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use foldhash::{HashSet, HashSetExt};

use super::{Asset, NO_SIZE, PackageId, PrimaryIndex, Registry, edge};
use crate::format::Result;
use crate::format::registry::Version;
use crate::format::registry::write::{
    AssetCopier, AssetDraft, GraphDraft, NodeDraft, RecordDraft, SourceAsset, Writer,
};
use crate::name::{Name, PrimaryAssetId, fold};

/// The oldest version that keeps all that a registry can hold.
pub(super) const MERGED_VERSION: Version = Version(17);

/// An asset's package and name, in any letter case.
struct AssetKey<'a>([Cow<'a, str>; 2]);

impl PartialEq for AssetKey<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }
}

impl Eq for AssetKey<'_> {}

impl Hash for AssetKey<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|text| fold::hash(text, hasher));
    }
}

/// For each asset, in the order of the parts and their packages: whether no later one has its path.
fn latest_assets(parts: &[&Registry], extra: &[AssetDraft]) -> Vec<bool> {
    let count = parts.iter().map(|part| part.asset_count()).sum::<usize>() + extra.len();
    let mut later = HashSet::with_capacity(count);
    let key =
        |asset: &AssetDraft| AssetKey([asset.package.clone().into(), asset.name.clone().into()]);
    let mut is_latest = Vec::from_iter(extra.iter().rev().map(|asset| later.insert(key(asset))));
    for part in parts.iter().rev() {
        let assets = Vec::from_iter(part.packages().flat_map(|package| part.assets(package)));
        let keys =
            assets.into_iter().rev().map(|asset| AssetKey([asset.package_name(), asset.name()]));
        is_latest.extend(keys.map(|key| later.insert(key)));
    }
    is_latest.reverse();
    is_latest
}

impl Registry {
    /// An asset of a later part replaces one with the same object path. Nothing is removed.
    pub(super) fn merged(parts: &[&Self], extra: Vec<AssetDraft>) -> Result<Self> {
        let newest = parts.iter().map(|part| part.version).fold(MERGED_VERSION, Ord::max);
        let (mut writer, mut graph) = (Writer::new(newest, false), GraphDraft::default());
        let mut is_latest = latest_assets(parts, &extra).into_iter();
        let mut is_kept = || is_latest.next() == Some(true);
        for part in parts {
            part.copy_assets(&mut writer, &[], &mut is_kept);
            part.copy_records(&mut writer);
            part.copy_graph(&mut graph);
        }
        extra.into_iter().filter(|_| is_kept()).for_each(|asset| writer.asset(&asset));
        graph.write(&mut writer);

        let mut merged = Self::load(&&writer.finish()[..])?;
        // The part with the references decides how management is computed.
        let leading = parts.iter().find(|part| part.has_graph()).or(parts.first());
        (merged.version, merged.is_from_file) =
            leading.map_or((newest, false), |part| (part.version, part.is_from_file));
        Ok(merged)
    }

    /// Writes its assets package by package. `is_kept` is asked once for each.
    pub(super) fn copy_assets(
        &self,
        writer: &mut Writer,
        left_out_tags: &[&str],
        mut is_kept: impl FnMut() -> bool,
    ) {
        // The copy has bundles as such, and not in a tag.
        let bundle_tag = Some("AssetBundleData").filter(|_| !self.bundle_tag.is_empty());
        let left_out_tags = [left_out_tags, bundle_tag.as_slice()].concat();
        let mut copier = AssetCopier::new(writer, &self.names, &self.tags, &left_out_tags);
        let bundles = |asset: Asset<'_>| {
            asset.bundles().into_iter().map(|bundle| (bundle.name, bundle.paths)).collect()
        };
        for package in self.packages() {
            for asset in self.assets(package).filter(|_| is_kept()) {
                copier.copy(&SourceAsset {
                    package: self.packages.names[package.index()],
                    name: asset.row().name,
                    class: asset.class(),
                    tags: asset.row().tags,
                    bundles: bundles(asset),
                    chunks: self.chunks(package),
                });
            }
        }
    }

    fn copy_records(&self, writer: &mut Writer) {
        let sizes = self.packages().zip(&self.sizes).filter(|&(_, &size)| size != NO_SIZE);
        for (package, &disk_size) in sizes {
            let (name, cooked_hash) = (self.name(package).into_owned(), self.cooked_hash(package));
            writer.record(&RecordDraft { package: name, disk_size, cooked_hash });
        }
    }

    fn copy_graph(&self, draft: &mut GraphDraft) {
        let (graph, mut nodes) = (&self.graph, vec![None; self.package_limit()]);
        let mut package = |draft: &mut GraphDraft, package: u32| {
            let name = || self.name(PackageId(package)).into_owned();
            *nodes[package as usize].get_or_insert_with(|| draft.node(NodeDraft::Package(name())))
        };
        for (from, to, flags) in graph.references.forward.iter() {
            let (from, to) = (package(draft, from), package(draft, to));
            let flags = flags & !(edge::IMPLIED_BY | edge::NOT_STORED);
            // A reference that is hard in the editor and soft in the game is stored as two edges.
            if flags & (edge::HARD | edge::GAME | edge::HARD_IN_GAME) == edge::HARD | edge::GAME {
                draft.edge(from, to, flags & !edge::HARD);
                draft.edge(from, to, flags & !edge::GAME);
            } else {
                draft.edge(from, to, flags);
            }
        }
        for (from, to, _) in graph.name_references.forward.iter() {
            let name = &graph.searchable_names[to as usize];
            let (object, value) = name.split_once("::").unwrap_or((name, ""));
            let (owner, object) = object.rsplit_once('.').unwrap_or((object, ""));
            let from = package(draft, from);
            let to = draft.node(NodeDraft::Searchable([owner, object, value].map(str::to_owned)));
            draft.edge(from, to, 0);
        }
        let mut nodes = vec![None; self.primaries.len()];
        let mut id = |draft: &mut GraphDraft, primary: u32| {
            let id = || self.primaries.id(PrimaryIndex(primary)).clone();
            *nodes[primary as usize].get_or_insert_with(|| draft.node(NodeDraft::Id(id())))
        };
        for (from, to, flags) in graph.recorded.listed.forward.iter() {
            let (from, to) = (id(draft, from), package(draft, to));
            draft.edge(from, to, flags);
        }
        for (from, to, flags) in graph.recorded.children.forward.iter() {
            let (from, to) = (id(draft, from), id(draft, to));
            draft.edge(from, to, flags);
        }
        for &(chunk, primary) in &graph.recorded.chunks {
            let from = draft.node(NodeDraft::Id(PrimaryAssetId::for_chunk(chunk)));
            let to = id(draft, primary.0);
            draft.edge(from, to, edge::DIRECT);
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
        Registry::load(&&cook.bytes()[..]).unwrap()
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
