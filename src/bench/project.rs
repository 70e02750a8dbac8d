//! A synthetic open-world project of any size: districts of like shape, which all draw on the first.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::registry::write::{AssetDraft, NodeDraft, RecordDraft, Writer};
use crate::format::registry::{Version, edge};
use crate::name::{PackageName, PrimaryAssetId};
use crate::{Result, save};

const DISTRICT: u32 = 2500;
const REGISTRY: &str = "Saved/Cooked/Windows/Large/Metadata/DevelopmentAssetRegistry.bin";
const INI: &str = r#"[/Script/Engine.AssetManagerSettings]
+PrimaryAssetTypesToScan=(PrimaryAssetType="Item",AssetBaseClass=/Script/Engine.ItemData,Directories=((Path="/Game")),Rules=(Priority=2))
+PrimaryAssetTypesToScan=(PrimaryAssetType="Map",AssetBaseClass=/Script/Engine.World,Directories=((Path="/Game")))
"#;

/// The packages of one class in a district.
struct Layer {
    class: &'static str,
    prefix: &'static str,
    /// They lie between the end of the layer before and this.
    end: u32,
    usual_bytes: u64,
    /// How many references each has into each layer.
    references: [u32; 7],
}

const fn layer(
    class: &'static str,
    prefix: &'static str,
    end: u32,
    usual_bytes: u64,
    references: [u32; 7],
) -> Layer {
    Layer { class, prefix, end, usual_bytes, references }
}

const MAPS: usize = 0;
const ITEMS: usize = 1;
const BLUEPRINTS: usize = 2;
const LAYERS: [Layer; 7] = [
    layer("World", "L", 2, 6_000_000, [0, 0, 80, 300, 20, 0, 40]),
    layer("ItemData", "DA", 92, 3_000, [0, 0, 0, 3, 1, 3, 3]),
    layer("Blueprint", "BP", 352, 50_000, [0, 0, 6, 14, 4, 4, 10]),
    layer("StaticMesh", "SM", 902, 250_000, [0, 0, 0, 0, 9, 0, 0]),
    layer("MaterialInstanceConstant", "MI", 1402, 15_000, [0, 0, 0, 0, 0, 15, 0]),
    layer("Texture2D", "T", 2250, 1_000_000, [0; 7]),
    layer("SoundWave", "A", DISTRICT, 120_000, [0; 7]),
];
const WORDS: [&str; 12] = [
    "Harbor", "Crate", "Rusted", "Lantern", "Cliff", "Timber", "Awning", "Barrel", "Mossy", "Gate",
    "Signal", "Ferry",
];

/// What a correct reader must find. The file is `facts.json`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Facts {
    pub registry: String,
    pub packages: usize,
    pub references: usize,
    pub manage_edges: usize,
    pub largest: Largest,
}

/// The item that manages the most bytes.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Largest {
    pub package: String,
    pub disk_bytes: u64,
}

struct Package {
    name: String,
    layer: usize,
    size: u64,
    references: Vec<(u32, u8)>,
}

impl Package {
    fn new(number: u32, dice: &mut fastrand::Rng) -> Self {
        let (district, layer) =
            (number / DISTRICT, LAYERS.partition_point(|range| range.end <= number % DISTRICT));
        let Layer { class, prefix, usual_bytes, references, .. } = LAYERS[layer];
        let mut targets = BTreeSet::new();
        for (to, count) in references.into_iter().enumerate() {
            let span = to.checked_sub(1).map_or(0, |before| LAYERS[before].end)..LAYERS[to].end;
            let home =
                |dice: &mut fastrand::Rng| if dice.u8(..8) == 0 { 0 } else { district * DISTRICT };
            targets.extend((0..count).map(|_| home(dice) + dice.u32(span.clone())));
        }
        targets.remove(&number);
        let flags = |dice: &mut fastrand::Rng| {
            edge::GAME | edge::BUILD | if dice.u8(..6) == 0 { 0 } else { edge::HARD }
        };
        let [set, kind, look] = [(); 3].map(|()| WORDS[dice.usize(..WORDS.len())]);
        Self {
            name: format!(
                "/Game/World/District{district:04}/{class}/{set}/{prefix}_{kind}{look}_{:05x}{number:x}v",
                dice.u32(..1 << 20)
            ),
            layer,
            size: 400 + (usual_bytes as f64 * dice.f64() * (4.0 * dice.f64() - 1.0).exp2()) as u64,
            references: targets.into_iter().map(|to| (to, flags(dice))).collect(),
        }
    }

    fn id(&self) -> Option<PrimaryAssetId> {
        match self.layer {
            MAPS => Some(PrimaryAssetId::new(PrimaryAssetId::MAP, &self.name)),
            ITEMS => Some(PrimaryAssetId::new("Item", PackageName(&self.name).short_name())),
            _ => None,
        }
    }

    fn asset(&self, chunk: i32, dice: &mut fastrand::Rng) -> AssetDraft {
        let class = LAYERS[self.layer].class;
        let mut tags: Vec<_> = (0..14)
            .map(|tag| (format!("Setting{tag}"), dice.u32(..4 << tag).to_string()))
            .collect();
        if class == "Texture2D" {
            let known = [
                ("Dimensions", "4096x4096"),
                ("LODGroup", "TEXTUREGROUP_World"),
                ("CompressionSettings", "TC_Default"),
            ];
            tags.splice(
                ..known.len(),
                known.map(|(key, value)| (key.to_owned(), value.to_owned())),
            );
        }
        let source = format!(
            "[{{\"RelativeFilename\": \"../../Source{}.fbx\", \"Timestamp\": \"{}\"}}]",
            self.name,
            dice.u32(..)
        );
        tags.push(("AssetImportData".to_owned(), source));
        if let Some(id) = self.id() {
            tags.extend(
                [("PrimaryAssetType", id.asset_type()), ("PrimaryAssetName", id.name())]
                    .map(|(key, value)| (key.to_owned(), value.to_owned())),
            );
        }
        AssetDraft {
            package: self.name.clone(),
            name: PackageName(&self.name).short_name().to_owned(),
            class: format!("/Script/Engine.{class}"),
            tags,
            bundles: Vec::new(),
            chunks: vec![chunk],
        }
    }
}

/// What each item manages, and then each map of what the items leave. This does not use `manage/`, so
/// that it can be checked against it.
fn managed(packages: &[Package]) -> Vec<(u32, BTreeSet<u32>)> {
    let (mut managed, mut taken) = (Vec::new(), vec![false; packages.len()]);
    for layer in [ITEMS, MAPS] {
        for root in
            (0..packages.len() as u32).filter(|&number| packages[number as usize].layer == layer)
        {
            let (mut reached, mut open) = (BTreeSet::from([root]), vec![root]);
            while let Some(from) = open.pop() {
                let targets = packages[from as usize].references.iter().map(|edge| edge.0);
                open.extend(targets.filter(|&to| !taken[to as usize] && reached.insert(to)));
            }
            managed.push((root, reached));
        }
        managed
            .iter()
            .flat_map(|entry| &entry.1)
            .for_each(|&package| taken[package as usize] = true);
    }
    managed
}

/// Writes a project with a version 17 development registry of `count` packages, in whole districts.
pub fn write_project(folder: &Path, count: u32) -> Result<()> {
    let (dice, mut writer) = (&mut fastrand::Rng::with_seed(1), Writer::new(Version(17), false));
    let packages: Vec<_> =
        (0..count.next_multiple_of(DISTRICT)).map(|number| Package::new(number, dice)).collect();
    for (number, package) in (0..).zip(&packages) {
        let asset = package.asset((number / DISTRICT % 40).cast_signed(), dice);
        writer.asset(&asset);
        if package.layer == BLUEPRINTS {
            let class = "/Script/Engine.BlueprintGeneratedClass".to_owned();
            writer.asset(&AssetDraft { name: format!("{}_C", asset.name), class, ..asset });
        }
        writer.node(
            &NodeDraft::Package(package.name.clone()),
            &[package.references.clone(), Vec::new(), Vec::new()],
        );
        let cooked_hash = Some(dice.u128(..).to_le_bytes());
        writer.record(&RecordDraft {
            package: package.name.clone(),
            disk_size: package.size.cast_signed(),
            cooked_hash,
        });
    }
    let (mut largest, mut manage_edges) = (Largest::default(), 0);
    for (root, reached) in managed(&packages) {
        let (primary, disk_bytes) = (
            &packages[root as usize],
            reached.iter().map(|&number| packages[number as usize].size).sum(),
        );
        if primary.layer == ITEMS && disk_bytes > largest.disk_bytes {
            largest = Largest { package: primary.name.clone(), disk_bytes };
        }
        manage_edges += reached.len();
        let edges = reached.into_iter().map(|to| (to, if to == root { edge::DIRECT } else { 0 }));
        if let Some(id) = primary.id() {
            writer.node(&NodeDraft::Id(id), &[Vec::new(), Vec::new(), edges.collect()]);
        }
    }
    let references = packages.iter().map(|package| package.references.len()).sum();
    let facts = Facts {
        registry: REGISTRY.to_owned(),
        packages: packages.len(),
        references,
        manage_edges,
        largest,
    };
    for (file, bytes) in [
        (REGISTRY, writer.finish()),
        ("Config/DefaultGame.ini", INI.into()),
        ("Large.uproject", "{}".into()),
    ] {
        save::save(&folder.join(file), |out| out.write_all(&bytes))?;
    }
    save::save(&folder.join("facts.json"), |out| Ok(serde_json::to_writer_pretty(out, &facts)?))
}
