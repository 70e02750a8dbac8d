//! Cooks the sample for a platform: sizes, manage edges and chunks, written as registries.

use std::sync::Arc;

use super::library::{Asset, Library, Payload};
use super::shaders::{self, Compiled};
use super::{DLC, GAME_INI, NAME};
use crate::format::package::{self, Dependency, HeaderAsset};
use crate::format::registry::write::{AssetDraft, Draft, EdgeDraft, NodeDraft, RecordDraft};
use crate::format::registry::{Version, edge};
use crate::manage::{FileKind, Inputs, Management, Mode, SettingsFile};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId};
use crate::registry::{PackageId, PrimaryIndex, Registry};
use crate::{Error, Progress, Result};

/// What Unreal Engine 5.4 writes.
const VERSION: Version = Version(17);

/// Large files come in these steps, so that few distinct blocks have to be compressed.
const STEP: u64 = 4096;

pub(super) struct Platform {
    pub name: &'static str,
    largest_texture: u64,
    geometry_percent: u64,
    sound_percent: u64,
    pub shader_percent: u32,
    pub shader_format: &'static str,
}

pub(super) const PLATFORMS: [Platform; 2] = [
    Platform {
        name: "Windows",
        largest_texture: 8192,
        geometry_percent: 100,
        sound_percent: 100,
        shader_percent: 100,
        shader_format: "PCD3D_SM6",
    },
    Platform {
        name: "Android_ASTC",
        largest_texture: 256,
        geometry_percent: 55,
        sound_percent: 60,
        shader_percent: 40,
        shader_format: "GLSL_ES3_1_ANDROID",
    },
];

impl Platform {
    fn size(&self, payload: Payload) -> Option<u64> {
        Some(match payload {
            Payload::Fixed(bytes) => bytes,
            // Mipmaps add a third.
            Payload::Texture { side, bits_per_pixel } => {
                side.min(self.largest_texture).pow(2) * bits_per_pixel / 8 * 4 / 3
            }
            Payload::Geometry(bytes) => bytes * self.geometry_percent / 100,
            Payload::Sound(bytes) => bytes * self.sound_percent / 100,
            Payload::Uncooked => return None,
        })
    }
}

/// One cooked package.
pub(super) struct Package {
    pub name: String,
    pub class: String,
    pub header: Vec<u8>,
    /// The bytes after the header.
    pub payload: u64,
    /// The part of them that is in a file of its own.
    pub bulk: u64,
    pub chunks: Vec<i32>,
    pub shaders: Vec<Compiled>,
}

pub(super) struct Cooked {
    pub development: Vec<u8>,
    pub runtime: Vec<u8>,
    pub packages: Vec<Package>,
}

impl Cooked {
    /// What the cook says about its shaders, by path.
    pub fn shader_files(&self, folder: &str, platform: &Platform) -> [(String, Vec<u8>); 2] {
        let materials = self.packages.iter().filter(|package| !package.shaders.is_empty());
        shaders::side_files(
            folder,
            platform.shader_format,
            &Vec::from_iter(materials.map(|package| (&*package.name, &*package.shaders))),
        )
    }

    /// Its two registries, by path.
    pub fn files(&self, folder: &str) -> [(String, Vec<u8>); 2] {
        [
            (format!("{folder}/Metadata/DevelopmentAssetRegistry.bin"), self.development.clone()),
            (format!("{folder}/AssetRegistry.bin"), self.runtime.clone()),
        ]
    }
}

/// Cooks the game, or its DLC. That lists the game's packages that it needs, as not cooked.
pub(super) fn cook(library: &Library, platform: &Platform, is_dlc: bool) -> Result<Cooked> {
    let dlc_root = format!("/{DLC}/");
    let is_own = |asset: &Asset| asset.package.starts_with(&dlc_root) == is_dlc;
    let mut listed: Vec<bool> = library.assets.iter().map(is_own).collect();
    let mut unvisited: Vec<usize> = (0..listed.len()).filter(|&asset| listed[asset]).collect();
    while let Some(asset) = unvisited.pop() {
        let targets = library.assets[asset].references.iter().map(|reference| reference.0);
        unvisited.extend(targets.filter(|&target| !std::mem::replace(&mut listed[target], true)));
    }

    let (mut draft, mut packages) = (Draft::default(), Vec::new());
    for (asset, _) in library.assets.iter().zip(listed).filter(|(_, listed)| *listed) {
        add_asset(&mut draft, library, asset);
        let is_streamed = is_streamed(asset);
        let in_steps =
            |size: u64| if is_streamed || size < STEP { size } else { size - size % STEP };
        let payload = platform.size(asset.payload).filter(|_| is_own(asset)).map(in_steps);
        let package = payload.map(|payload| Package {
            name: asset.package.clone(),
            class: asset.class.clone(),
            header: header(library, asset),
            payload,
            bulk: if is_streamed { payload - payload % STEP } else { 0 },
            chunks: Vec::new(),
            shaders: shaders::compile(asset, platform.shader_percent),
        });
        let disk_size = package
            .as_ref()
            .map_or(-1, |package| (package.header.len() as u64 + package.payload).cast_signed());
        draft.records.push(RecordDraft {
            package: asset.package.clone(),
            disk_size,
            cooked_hash: package.as_ref().and_then(|package| {
                let hash = blake3::Hasher::new()
                    .update(&package.header)
                    .update(&package.payload.to_le_bytes())
                    .finalize();
                hash.as_bytes().first_chunk().copied()
            }),
        });
        packages.extend(package);
    }
    add_management(&mut draft)?;

    let chunks: foldhash::HashMap<_, _> =
        draft.assets.iter().map(|asset| (&asset.package, &asset.chunks)).collect();
    packages.iter_mut().for_each(|package| package.chunks.clone_from(chunks[&package.name]));
    let cooked = draft.assets.iter().filter(|asset| !asset.chunks.is_empty());
    let runtime = Draft { assets: cooked.cloned().collect(), ..Draft::default() };
    Ok(Cooked {
        development: draft.encode(VERSION, false),
        runtime: runtime.encode(VERSION, true),
        packages,
    })
}

fn header(library: &Library, asset: &Asset) -> Vec<u8> {
    let main_asset = HeaderAsset {
        name: PackageName(&asset.package).short_name().to_owned(),
        class: asset.class.clone(),
        tags: Vec::new(),
    };
    let dependency = |&(target, flags): &(usize, u8)| Dependency {
        package: library.assets[target].package.clone(),
        hard: flags & edge::HARD != 0,
        in_game: flags & edge::GAME != 0,
    };
    package::write::header(
        &asset.package,
        &main_asset,
        &asset.references.iter().map(dependency).collect::<Vec<_>>(),
        true,
    )
}

fn is_streamed(asset: &Asset) -> bool {
    let is_ui = asset.tags.iter().any(|(_, value)| value == "TEXTUREGROUP_UI");
    matches!(asset.payload, Payload::Texture { .. } | Payload::Sound(_)) && !is_ui
}

fn is_blueprint(asset: &Asset) -> bool {
    asset.class.ends_with("Blueprint")
}

fn add_asset(draft: &mut Draft, library: &Library, asset: &Asset) {
    let name = PackageName(&asset.package).short_name();
    let object_path = |&member: &usize| {
        let member = &library.assets[member];
        format!(
            "{}.{}{}",
            member.package,
            PackageName(&member.package).short_name(),
            if is_blueprint(member) { "_C" } else { "" }
        )
    };
    let row = AssetDraft {
        package: asset.package.clone(),
        name: name.to_owned(),
        class: asset.class.clone(),
        tags: asset.tags.clone(),
        bundles: asset
            .bundles
            .iter()
            .map(|(bundle, members)| (bundle.clone(), members.iter().map(object_path).collect()))
            .collect(),
        chunks: Vec::new(),
    };
    let class = format!("{}GeneratedClass", asset.class.replace("UMGEditor", "UMG"));
    let class_row =
        is_blueprint(asset).then(|| AssetDraft { name: format!("{name}_C"), class, ..row.clone() });
    draft.assets.extend([row].into_iter().chain(class_row));

    let packages = asset
        .references
        .iter()
        .map(|&(target, flags)| (library.assets[target].package.as_str(), flags));
    let module = (ObjectPath::parse(&asset.class).package, edge::HARD | edge::GAME | edge::BUILD);
    let packages = packages
        .chain([module])
        .map(|(package, flags)| (NodeDraft::Package(package.to_owned()), flags));
    let tag = |tag: &String| {
        (NodeDraft::Searchable(["/Script/GameplayTags", "GameplayTag", tag].map(str::to_owned)), 0)
    };
    let targets = packages.chain(asset.gameplay_tags.iter().map(tag));
    draft.edges.extend(targets.map(|(to, flags)| EdgeDraft {
        from: NodeDraft::Package(asset.package.clone()),
        to,
        flags,
    }));

    // A label's chunk is read back from this edge when management is worked out.
    draft.edges.extend(
        asset
            .chunk
            .map(|chunk| chunk_edge(chunk, PrimaryAssetId::new(PrimaryAssetId::LABEL, name))),
    );
}

fn chunk_edge(chunk: i32, id: PrimaryAssetId) -> EdgeDraft {
    EdgeDraft {
        from: NodeDraft::Id(PrimaryAssetId::for_chunk(chunk)),
        to: NodeDraft::Id(id),
        flags: edge::DIRECT,
    }
}

/// Does what the cooker does: applies the settings, and records the edges and chunks that result.
fn add_management(draft: &mut Draft) -> Result<()> {
    let registry = Registry::load(&draft.encode(VERSION, false).into(), true);
    let registry =
        Arc::new(registry.map_err(|source| Error::Format { path: NAME.to_owned(), source })?);
    let files = vec![SettingsFile {
        path: NAME.to_owned(),
        text: GAME_INI.to_owned(),
        kind: FileKind::Main,
    }];
    let management = Management::new(
        registry.clone(),
        Inputs { files, ..Inputs::default() },
        Mode::Computed,
        None,
        &Progress::default(),
    )?;

    let id = |primary| NodeDraft::Id(management.id(PrimaryIndex(primary)).clone());
    let package = |package| NodeDraft::Package(registry.name(PackageId(package)).into_owned());
    let graph = &management.graph;
    draft.edges.retain(|edge| !matches!(edge.from, NodeDraft::Id(_)));
    draft.edges.extend(graph.packages.forward.iter().map(|(from, to, flags)| EdgeDraft {
        from: id(from),
        to: package(to),
        flags,
    }));
    draft.edges.extend(graph.children.forward.iter().map(|(from, to, flags)| EdgeDraft {
        from: id(from),
        to: id(to),
        flags,
    }));
    draft.edges.extend(
        graph
            .chunks
            .iter()
            .map(|&(chunk, primary)| chunk_edge(chunk, management.id(primary).clone())),
    );
    for asset in &mut draft.assets {
        asset.chunks = registry
            .find(&asset.package)
            .map(|package| management.chunks(package).to_vec())
            .unwrap_or_default();
    }
    Ok(())
}
