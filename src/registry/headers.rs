//! Reads what stored packages say of themselves, whatever the form of their headers.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::format::iostore::{self, ChunkKind};
use crate::format::package::{self, Dependency, Header, HeaderAsset, zen};
use crate::mount::{ContainerKind, File, Mount, MountEngine};
use crate::{Error, FormatError, Result};

/// Most headers end within this, and then take one read.
const FIRST_READ: u64 = 16 << 10;
/// The largest header that is read. That of a huge map has some tens of MB.
const LARGEST_HEADER: usize = 512 << 20;

/// The class of an asset whose header does not tell.
pub(super) const UNKNOWN_CLASS: &str = "Unknown";

/// IoStore packages name their class by a hash that only `global.ucas` spells out, and mods ship
/// without that file. These are known anyway.
const COMMON_CLASSES: &[(&str, &str)] = &[
    (
        "Engine",
        "AnimBlueprintGeneratedClass AnimComposite AnimMontage AnimSequence BlendSpace BlendSpace1D \
        BlueprintGeneratedClass CompositeDataTable CurveFloat CurveLinearColor CurveTable CurveVector DataTable Font FontFace \
        MapBuildDataRegistry Material MaterialFunction MaterialInstanceConstant MaterialParameterCollection ParticleSystem \
        PhysicsAsset PoseAsset PrimaryAssetLabel SkeletalMesh Skeleton SoundAttenuation SoundClass SoundCue SoundWave StaticMesh \
        StringTable Texture2D Texture2DArray TextureCube TextureRenderTarget2D UserDefinedEnum UserDefinedStruct VolumeTexture World",
    ),
    ("CoreUObject", "ObjectRedirector UserDefinedStruct"),
    ("EnhancedInput", "InputAction InputMappingContext"),
    ("LevelSequence", "LevelSequence"),
    ("MetasoundEngine", "MetaSoundSource"),
    ("Niagara", "NiagaraSystem"),
    ("PhysicsCore", "PhysicalMaterial"),
    ("UMG", "WidgetBlueprintGeneratedClass"),
];

pub(crate) struct Headers<'a> {
    engine: &'a MountEngine,
    classes: OnceLock<HashMap<u64, String>>,
}

fn header_bytes(
    file: &File<'_>,
    size_of: fn(&[u8]) -> std::result::Result<usize, FormatError>,
) -> Result<Vec<u8>> {
    let start = file.read_range(0..FIRST_READ)?;
    match size_of(&start).map_err(file.refused())? {
        size if size <= start.len() => Ok(start),
        size if size <= LARGEST_HEADER => file.read_range(0..size as u64),
        size => Err(file.refused()(FormatError::refused(format!(
            "its header has {size} bytes, and the limit is {LARGEST_HEADER}"
        )))),
    }
}

fn chunks(mount: &Mount, wanted: ChunkKind) -> impl Iterator<Item = File<'_>> {
    let files = (mount.kind() == ContainerKind::IoStore && mount.disk_bytes().is_some())
        .then(|| mount.files());
    files
        .into_iter()
        .flatten()
        .filter(move |file| file.chunk().is_some_and(|(_, kind)| kind == wanted))
}

impl<'a> Headers<'a> {
    pub fn new(engine: &'a MountEngine) -> Self {
        Self { engine, classes: OnceLock::new() }
    }

    /// By package id, the ids of its hard dependencies, from the best container header that lists it.
    pub fn container_imports(&self, problems: &mut Vec<Error>) -> HashMap<u64, Vec<u64>> {
        let mut imports = HashMap::default();
        for chunk in self
            .engine
            .mounts()
            .iter()
            .rev()
            .flat_map(|mount| chunks(mount, ChunkKind::ContainerHeader))
        {
            match chunk
                .read()
                .and_then(|bytes| iostore::package_imports(&bytes).map_err(chunk.refused()))
            {
                Ok(listed) => imports.extend(listed),
                Err(error) => problems.push(error),
            }
        }
        imports
    }

    fn class_name(&self, index: u64) -> &str {
        let classes = self.classes.get_or_init(|| {
            let common = COMMON_CLASSES.iter().flat_map(|(module, names)| {
                names.split_whitespace().map(move |name| {
                    (zen::script_index(&format!("/Script/{module}.{name}")), name.to_owned())
                })
            });
            let global = self
                .engine
                .mounts()
                .iter()
                .flat_map(|mount| chunks(mount, ChunkKind::ScriptObjects));
            common
                .chain(
                    global
                        .filter_map(|chunk| iostore::script_names(&chunk.read().ok()?).ok())
                        .flatten(),
                )
                .collect()
        });
        classes.get(&index).map_or(UNKNOWN_CLASS, String::as_str)
    }

    /// The header in `file`, and for an IoStore chunk the package's name. `None` for a chunk of
    /// Unreal Engine 4, of which only the container header is understood.
    pub fn read(&self, file: &File<'_>) -> Result<Option<(Header, Option<String>)>> {
        let Some((id, _)) = file.chunk() else {
            return Ok(Some((
                package::read(&header_bytes(file, package::header_size)?)
                    .map_err(file.refused())?,
                None,
            )));
        };
        if id.kind(true) == ChunkKind::Package {
            return Ok(None);
        }
        let header = zen::read(&header_bytes(file, zen::header_size)?, id.owner())
            .map_err(file.refused())?;
        let own = crate::name::PackageName(&header.package).short_name();
        let is_asset = |name: &str| {
            [name, name.strip_suffix("_C").unwrap_or(name)]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(own))
        };
        let any_named = header.exports.iter().any(|(name, _)| is_asset(name));
        let assets = header.exports.iter().filter(|(name, _)| {
            if any_named { is_asset(name) } else { !name.starts_with("Default__") }
        });
        let assets = assets
            .map(|(name, class)| HeaderAsset {
                name: name.clone(),
                class: self.class_name(*class).to_owned(),
                tags: Vec::new(),
            })
            .collect();
        let dependencies = header
            .imports
            .into_iter()
            .map(|package| Dependency { package, hard: true, in_game: true })
            .collect();
        Ok(Some((Header { assets, dependencies, is_cooked: true }, Some(header.package))))
    }
}
