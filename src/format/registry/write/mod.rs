//! Writes a registry in any version that can be read. The sample, the tests and merging use it.

mod encoder;
mod tags;

use foldhash::HashMap;

use encoder::{Encoder, Names};
use tags::TagWriter;

use super::nodes::{PACKAGE_CODE_BITS, manage_code_bits};
use super::{Version, edge, records, version};
use crate::format::put::Put;
use crate::name::{ObjectPath, PackageName, PrimaryAssetId};

/// Everything that a registry holds, spelt out.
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
type Lists = [Vec<(u32, u8)>; 3];

impl Draft {
    /// `filtered` marks the file as a runtime registry, in versions that can say so.
    pub fn encode(&self, version: Version, filtered: bool) -> Vec<u8> {
        let mut names = Names::default();
        let mut tags = TagWriter::default();
        let mut body = Encoder::new(version, &mut names);
        body.count(self.assets.len());
        for asset in &self.assets {
            write_asset(&mut body, &mut tags, asset, filtered);
        }
        self.write_graph(&mut body);
        body.count(self.records.len());
        for record in &self.records {
            write_record(&mut body, record);
        }
        let body = body.bytes;

        let mut file = Encoder::new(version, &mut names);
        file.raw(&version::MAGIC).u32(version.0);
        if version < Version::TAG_STORE {
            let table_offset = file.bytes.len() + 8 + body.len();
            file.u64(table_offset as u64).raw(&body).name_table();
            return file.bytes;
        }
        if version >= Version::FILTERED_FLAG {
            file.u32(filtered.into());
        }
        file.name_batch();
        tags.write_store(&mut file);
        file.raw(&body);
        file.bytes
    }

    fn write_graph(&self, out: &mut Encoder<'_>) {
        let mut nodes: Vec<(&NodeDraft, Lists)> = Vec::new();
        let mut indices = HashMap::default();
        for edge in &self.edges {
            let [from, to] = [&edge.from, &edge.to].map(|node| {
                *indices.entry(node).or_insert_with(|| {
                    nodes.push((node, Lists::default()));
                    nodes.len() - 1
                })
            });
            let list = match (&edge.from, &edge.to) {
                (NodeDraft::Id(_), _) => 2,
                (_, NodeDraft::Searchable(_)) => 1,
                _ => 0,
            };
            nodes[from].1[list].push((to as u32, edge.flags));
        }
        let mut section = Encoder::new(out.version, out.names);
        section.count(nodes.len());
        for (node, lists) in &nodes {
            match node {
                NodeDraft::Package(name) => section.raw(&[0b0001]).name(name),
                NodeDraft::Id(id) => section.raw(&[0b0110]).name(id.asset_type()).name(id.name()),
                NodeDraft::Searchable(parts) => {
                    let present = || {
                        parts
                            .iter()
                            .zip([0b0001, 0b0100, 0b1000])
                            .filter(|(part, _)| !part.is_empty())
                    };
                    section.raw(&[present().map(|(_, bit)| bit).sum()]);
                    present().fold(&mut section, |section, (part, _)| section.name(part))
                }
            };
            write_lists(&mut section, lists);
        }
        let section = section.bytes;
        if out.version >= Version::EDGE_FLAGS {
            out.u64(section.len() as u64);
        }
        out.raw(&section);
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
        tags.write_handle(out, &asset.tags);
        write_bundles(out, &asset.bundles);
    } else {
        let bundles = (!asset.bundles.is_empty())
            .then(|| ("AssetBundleData".to_owned(), bundle_tag(&asset.bundles)));
        out.count(asset.tags.len() + bundles.iter().len());
        for (key, value) in asset.tags.iter().chain(&bundles) {
            out.name(key).string(value);
        }
    }
    out.count(asset.chunks.len());
    for chunk in &asset.chunks {
        out.raw(&chunk.to_le_bytes());
    }
    out.u32(0);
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
