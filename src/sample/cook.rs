//! Cooks the sample for a platform: sizes, manage edges and chunks, written as registries.

use std::sync::Arc;

use super::body::{Body, Supplies, TextureBody, mesh_bytes};
use super::library::{Asset, Library, Payload};
use super::pictures::Format;
use super::shaders::{self, Compiled};
use super::{DLC, GAME_INI, NAME};
use crate::format::contents::write::CookedFiles;
use crate::format::package::{Dependency, HeaderAsset};
use crate::format::registry::write::{AssetDraft, Draft, EdgeDraft, NodeDraft, RecordDraft};
use crate::format::registry::{Version, edge};
use crate::format::shader::write::map_hash;
use crate::manage::{FileKind, Inputs, Management, Mode, SettingsFile};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId};
use crate::registry::{PackageId, PrimaryIndex, Registry};
use crate::{Error, Progress, Result};

/// What Unreal Engine 5.4 writes.
const VERSION: Version = Version(17);

pub(super) struct Platform {
    pub name: &'static str,
    largest_texture: usize,
    uses_astc: bool,
    geometry_percent: u64,
    sound_percent: u64,
    pub shader_percent: u32,
    pub shader_format: &'static str,
}

pub(super) const PLATFORMS: [Platform; 2] = [
    Platform {
        name: "Windows",
        largest_texture: 8192,
        uses_astc: false,
        geometry_percent: 100,
        sound_percent: 100,
        shader_percent: 100,
        shader_format: "PCD3D_SM6",
    },
    Platform {
        name: "Android_ASTC",
        largest_texture: 256,
        uses_astc: true,
        geometry_percent: 55,
        sound_percent: 60,
        shader_percent: 40,
        shader_format: "GLSL_ES3_1_ANDROID",
    },
];

impl Platform {
    fn body(&self, payload: Payload) -> Option<Body> {
        let geometry = |bytes: u64| bytes * self.geometry_percent / 100;
        Some(match payload {
            Payload::Fixed(bytes) => Body::Opaque(bytes),
            Payload::Texture(texture) => Body::Texture(TextureBody {
                side: texture.side.min(self.largest_texture),
                format: match texture.format {
                    Format::Bc1 | Format::Bc3 if self.uses_astc => Format::Astc6x6,
                    Format::Bc5 | Format::Bc7 if self.uses_astc => Format::Astc4x4,
                    format => format,
                },
                ..texture
            }),
            Payload::StaticMesh { triangles } => {
                Body::StaticMesh { triangles, bytes: geometry(mesh_bytes(triangles)) }
            }
            Payload::Geometry(bytes) => Body::Opaque(geometry(bytes)),
            Payload::Sound { milliseconds } => {
                Body::Sound { milliseconds, bytes: milliseconds * 2 * self.sound_percent / 100 }
            }
            Payload::Uncooked => return None,
        })
    }
}

/// One cooked package. Its bytes are made anew when they are needed, which keeps the memory low.
pub(super) struct Package {
    pub name: String,
    pub asset: HeaderAsset,
    dependencies: Vec<Dependency>,
    body: Body,
    /// It differs where the bytes do.
    pub hash: [u8; 16],
    pub chunks: Vec<i32>,
    pub shaders: Vec<Compiled>,
}

impl Package {
    /// Returns its size too.
    fn new(library: &Library, asset: &Asset, body: Body, platform: &Platform) -> (Self, usize) {
        let dependency = |&(target, flags): &(usize, u8)| Dependency {
            package: library.assets[target].package.clone(),
            hard: flags & edge::HARD != 0,
            in_game: flags & edge::GAME != 0,
        };
        let mut package = Self {
            name: asset.package.clone(),
            asset: HeaderAsset {
                name: PackageName(&asset.package).short_name().to_owned(),
                class: asset.class.clone(),
                tags: Vec::new(),
            },
            dependencies: asset.references.iter().map(dependency).collect(),
            body,
            hash: [0; 16],
            chunks: Vec::new(),
            shaders: shaders::compile(asset, platform.shader_percent),
        };
        // A header states the size of each part, and no change in the sample keeps those.
        let CookedFiles { header, exports, streamed, .. } = package.files(None);
        package.hash.copy_from_slice(&blake3::hash(&header).as_bytes()[..16]);
        (package, header.len() + exports.len() + streamed.len())
    }

    pub fn files(&self, supplies: Option<Supplies<'_>>) -> CookedFiles {
        let export = self.body.write(&self.hash, supplies);
        let mut files = export.finish(&self.name, &self.asset, &self.dependencies);
        if supplies.is_some() && !self.shaders.is_empty() {
            files.exports[..20].copy_from_slice(&map_hash(&shaders::map_of(&self.shaders)));
        }
        files
    }
}

pub(super) struct Cooked {
    pub development: Vec<u8>,
    pub runtime: Vec<u8>,
    /// What `runtime` was written from.
    runtime_draft: Draft,
    pub packages: Vec<Package>,
}

impl Cooked {
    pub fn size_of(&self, name: &str) -> u64 {
        let files = self
            .packages
            .iter()
            .find(|package| package.name == name)
            .map(|package| package.files(None));
        files.map_or(0, |files| {
            (files.header.len() + files.exports.len() + files.streamed.len()) as u64
        })
    }

    /// What the cook says about its shaders, by path.
    pub fn shader_files(&self, folder: &str, platform: &Platform) -> [(String, Vec<u8>); 2] {
        let materials = self.packages.iter().filter(|package| !package.shaders.is_empty());
        shaders::side_files(
            folder,
            platform.shader_format,
            &Vec::from_iter(materials.map(|package| (&*package.name, &*package.shaders))),
        )
    }

    /// The runtime registry of a game that is packaged without chunks.
    pub fn runtime_in_one_chunk(&self) -> Vec<u8> {
        let assets = self
            .runtime_draft
            .assets
            .iter()
            .map(|asset| AssetDraft { chunks: vec![0], ..asset.clone() });
        Draft { assets: assets.collect(), ..Draft::default() }.encode(VERSION, true)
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
        let body = platform.body(asset.payload).filter(|_| is_own(asset));
        let cooked = body.map(|body| Package::new(library, asset, body, platform));
        draft.records.push(RecordDraft {
            package: asset.package.clone(),
            disk_size: cooked.as_ref().map_or(-1, |(_, size)| *size as i64),
            cooked_hash: cooked.as_ref().map(|(package, _)| package.hash),
        });
        packages.extend(cooked.map(|(package, _)| package));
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
        runtime_draft: runtime,
        packages,
    })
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
    let registry = Registry::load(&&draft.encode(VERSION, false)[..]);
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
    let mut managed =
        Vec::from_iter(graph.listed.forward.iter().chain(graph.shared.edges_to(|_| true)));
    managed.sort_unstable();
    draft.edges.extend(managed.into_iter().map(|(from, to, flags)| EdgeDraft {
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
