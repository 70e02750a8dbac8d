//! Writes a registry in any version that can be read. The sample, snapshots and merging use it.

mod copy;
mod encoder;
mod tags;

use foldhash::HashMap;

pub(crate) use copy::{AssetCopier, SourceAsset};
use encoder::{Encoder, Names};
use tags::TagWriter;

use super::nodes::{PACKAGE_CODE_BITS, manage_code_bits};
use super::{Version, edge, records, version};
use crate::format::write_le::WriteLe;
use crate::name::{ObjectPath, PackageName, PrimaryAssetId};

/// Everything that a registry holds, with plain strings in place of name indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub assets: Vec<AssetDraft>,
    pub edges: Vec<EdgeDraft>,
    pub records: Vec<RecordDraft>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AssetDraft {
    pub package: String,
    pub name: String,
    /// Such as `/Script/Engine.World`.
    pub class: String,
    pub tags: Vec<(String, String)>,
    pub bundles: Vec<(String, Vec<String>)>,
    pub chunks: Vec<i32>,
}

#[derive(Clone, Debug)]
pub(crate) struct RecordDraft {
    pub package: String,
    pub disk_size: i64,
    pub cooked_hash: Option<[u8; 16]>,
}

/// Flags are those of [`edge`].
#[derive(Clone, Debug)]
pub(crate) struct EdgeDraft {
    pub from: NodeDraft,
    pub to: NodeDraft,
    pub flags: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NodeDraft {
    Package(String),
    Id(PrimaryAssetId),
    /// Package, object and value.
    Searchable([String; 3]),
}

/// A node's package, searchable-name and manage edges, as targets with flags.
pub(crate) type Lists = [Vec<(u32, u8)>; 3];

/// Writes a registry entry by entry, so that a large one never has to be in memory as a [`Draft`].
pub(crate) struct Writer {
    version: Version,
    filtered: bool,
    names: Names,
    tags: TagWriter,
    assets: Section,
    nodes: Section,
    records: Section,
}

#[derive(Default)]
struct Section {
    count: usize,
    bytes: Vec<u8>,
}

impl Section {
    fn add<'a>(&'a mut self, version: Version, names: &'a mut Names) -> Encoder<'a> {
        self.count += 1;
        Encoder { bytes: &mut self.bytes, version, names }
    }
}

impl Writer {
    /// `filtered` marks the file as a runtime registry, in versions that can say so.
    pub fn new(version: Version, filtered: bool) -> Self {
        let (names, tags, assets, nodes, records) = Default::default();
        Self { version, filtered, names, tags, assets, nodes, records }
    }

    pub fn asset(&mut self, asset: &AssetDraft) {
        let out = &mut self.assets.add(self.version, &mut self.names);
        write_asset(out, &mut self.tags, asset, self.filtered);
    }

    /// Targets are nodes, numbered in the order in which they are added.
    pub fn node(&mut self, node: &NodeDraft, lists: &Lists) {
        let out = &mut self.nodes.add(self.version, &mut self.names);
        match node {
            NodeDraft::Package(name) => out.raw(&[0b0001]).name(name),
            NodeDraft::Id(id) => out.raw(&[0b0110]).name(id.asset_type()).name(id.name()),
            NodeDraft::Searchable(parts) => {
                let present = || {
                    parts.iter().zip([0b0001, 0b0100, 0b1000]).filter(|(part, _)| !part.is_empty())
                };
                out.raw(&[present().map(|(_, bit)| bit).sum()]);
                present().fold(&mut *out, |out, (part, _)| out.name(part))
            }
        };
        write_lists(out, lists);
    }

    pub fn record(&mut self, record: &RecordDraft) {
        write_record(&mut self.records.add(self.version, &mut self.names), record);
    }

    pub fn finish(self) -> Vec<u8> {
        self.finish_in_parts().concat()
    }

    /// The file as consecutive parts, which spares a copy of it.
    pub fn finish_in_parts(self) -> Vec<Vec<u8>> {
        let Self { version, filtered, mut names, tags, assets, nodes, records } = self;
        let mut header = Vec::new();
        header.raw(&version::MAGIC).u32(version.0);
        if version >= Version::FILTERED_FLAG {
            header.u32(filtered.into());
        }
        let mut file = vec![header];
        if version >= Version::TAG_STORE {
            std::mem::take(&mut names).write_batch(&mut file);
            tags.write_store(version, &mut file);
        }
        let count = |section: &Section| (section.count as u32).to_le_bytes().to_vec();
        file.extend([count(&assets), assets.bytes]);
        if version >= Version::EDGE_FLAGS {
            file.push((4 + nodes.bytes.len() as u64).to_le_bytes().to_vec());
        }
        file.extend([count(&nodes), nodes.bytes, count(&records), records.bytes]);
        if version < Version::TAG_STORE {
            let table_offset = size_of::<u64>() + file.iter().map(Vec::len).sum::<usize>();
            file[0].u64(table_offset as u64);
            let mut table = Vec::new();
            Encoder { bytes: &mut table, version, names: &mut names }.name_table();
            file.push(table);
        }
        file
    }
}

impl Draft {
    /// See [`Writer::new`].
    pub fn encode(&self, version: Version, filtered: bool) -> Vec<u8> {
        let mut writer = Writer::new(version, filtered);
        self.assets.iter().for_each(|asset| writer.asset(asset));
        let mut graph = GraphDraft::default();
        for edge in &self.edges {
            let [from, to] = [&edge.from, &edge.to].map(|node| graph.node(node.clone()));
            graph.edge(from, to, edge.flags);
        }
        graph.write(&mut writer);
        self.records.iter().for_each(|record| writer.record(record));
        writer.finish()
    }
}

/// A graph that is being put together. Nodes are numbered in the order in which they first come.
#[derive(Default)]
pub(crate) struct GraphDraft {
    nodes: Vec<(NodeDraft, Lists)>,
    numbers: HashMap<NodeDraft, u32>,
}

impl GraphDraft {
    pub fn node(&mut self, node: NodeDraft) -> u32 {
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push((node.clone(), Lists::default()));
            self.nodes.len() as u32 - 1
        })
    }

    pub fn edge(&mut self, from: u32, to: u32, flags: u8) {
        let list = match (&self.nodes[from as usize].0, &self.nodes[to as usize].0) {
            (NodeDraft::Id(_), _) => 2,
            (_, NodeDraft::Searchable(_)) => 1,
            _ => 0,
        };
        self.nodes[from as usize].1[list].push((to, flags));
    }

    pub fn write(self, writer: &mut Writer) {
        self.nodes.into_iter().for_each(|(node, lists)| writer.node(&node, &lists));
    }
}

fn write_asset(out: &mut Encoder<'_>, tags: &mut TagWriter, asset: &AssetDraft, filtered: bool) {
    let version = out.version;
    if version < Version::NO_OBJECT_PATH {
        out.name(&format!("{}.{}", asset.package, asset.name));
    }
    out.name(PackageName(&asset.package).folder());
    let class = ObjectPath::parse(&asset.class);
    if version >= Version::CLASS_PATHS {
        out.name(class.package);
    }
    out.name(class.short_name()).name(&asset.package).name(&asset.name);
    if version >= Version::NO_OBJECT_PATH && !filtered {
        out.name("None");
    }
    if version >= Version::TAG_STORE {
        let pair = |(key, value): &(String, String)| (out.names.intern(key), tags.value(value));
        let pairs: Vec<_> = asset.tags.iter().map(pair).collect();
        tags.write_handle(out, &pairs);
        write_bundles(out, &asset.bundles);
    } else {
        let bundles = (!asset.bundles.is_empty())
            .then(|| ("AssetBundleData".to_owned(), bundle_tag(&asset.bundles)));
        out.count(asset.tags.len() + bundles.iter().len());
        for (key, value) in asset.tags.iter().chain(&bundles) {
            out.name(key).string(value);
        }
    }
    write_row_end(out, &asset.chunks);
}

fn write_row_end(out: &mut Encoder<'_>, chunks: &[i32]) {
    out.count(chunks.len());
    for chunk in chunks {
        out.raw(&chunk.to_le_bytes());
    }
    let package_flags = 0;
    out.u32(package_flags);
}

fn bundle_tag(bundles: &[(String, Vec<String>)]) -> String {
    let print = |(name, paths): &(String, Vec<String>)| {
        format!("(BundleName=\"{name}\",BundleAssets=({}))", paths.join(","))
    };
    format!("(Bundles=({}))", bundles.iter().map(print).collect::<Vec<_>>().join(","))
}

fn write_bundles(out: &mut Encoder<'_>, bundles: &[(String, Vec<String>)]) {
    out.count(bundles.len());
    for (name, paths) in bundles {
        out.name(name).count(paths.len());
        for path in paths {
            if out.version >= Version::NO_OBJECT_PATH {
                let path = ObjectPath::parse(path);
                out.name(path.package).name(path.asset);
            } else {
                out.name(path);
            }
            out.string("");
        }
    }
}

/// Referencer lists are written empty, since no reader can rely on them.
fn write_lists(out: &mut Encoder<'_>, [packages, names, manages]: &Lists) {
    if out.version >= Version::EDGE_FLAGS {
        let manage_bits = manage_code_bits(out.version);
        let manage_mask =
            if manage_bits == 1 { edge::DIRECT } else { edge::DIRECT | edge::COOK_RULE };
        out.edges(packages, PACKAGE_CODE_BITS, edge::HARD | edge::GAME | edge::BUILD);
        out.edges(names, 0, 0).edges(manages, manage_bits, manage_mask).count(0);
        return;
    }
    let targets = |list: &[(u32, u8)], mask: u8, flags: u8| -> Vec<u32> {
        list.iter().filter(|edge| edge.1 & mask == flags).map(|edge| edge.0).collect()
    };
    let mut lists = vec![
        targets(packages, edge::HARD, edge::HARD),
        targets(packages, edge::HARD, 0),
        targets(names, 0, 0),
    ];
    if out.version >= Version::DIRECT_MANAGE_EDGES {
        lists.extend([0, edge::DIRECT].map(|flags| targets(manages, edge::DIRECT, flags)));
    } else {
        lists.push(targets(manages, 0, 0));
    }
    for list in &lists {
        out.count(list.len());
    }
    out.count(0);
    for &target in lists.iter().flatten() {
        out.u32(target);
    }
}

fn write_record(out: &mut Encoder<'_>, record: &RecordDraft) {
    let version = out.version;
    out.name(&record.package)
        .raw(&record.disk_size.to_le_bytes())
        .zeros(records::source_identity_bytes(version));
    if version >= Version::COOKED_HASH {
        out.u32(record.cooked_hash.is_some().into())
            .raw(record.cooked_hash.as_slice().as_flattened());
    }
    if version >= Version::CHUNK_HASHES {
        out.count(0);
    }
    if version >= Version::PACKAGE_VERSIONS {
        out.zeros(records::file_version_bytes(version)).count(0);
    }
    if version >= Version::IMPORTED_CLASSES {
        out.count(0);
    }
    if version >= Version::EXTENSION {
        out.string("");
    }
}
