//! Reads what stored packages say of themselves, whatever the form of their headers.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::Registry;
use crate::format::iostore::{self, ChunkKind};
use crate::format::package::{self, Dependency, Header, HeaderAsset, zen, zen_ue4};
use crate::mount::{ContainerKind, File, Mount, MountEngine};
use crate::{Error, FormatError, Result};

/// Most headers end within this, and then take one read.
const FIRST_READ: u64 = 16 << 10;
/// The largest header that is read. That of a huge map has some tens of MB.
pub(crate) const MAX_HEADER_BYTES: usize = 512 << 20;

/// The class of an asset whose header does not tell.
pub(crate) const UNKNOWN_CLASS: &str = "Unknown";

/// IoStore packages name their class by a hash that only `global.ucas` spells out, and mods ship
/// without that file. These are known anyway.
const COMMON_CLASSES: &[(&str, &str)] = &[
    (
        "Engine",
        "AnimBlueprintGeneratedClass AnimComposite AnimMontage AnimSequence BlendSpace BlendSpace1D \
        BlueprintGeneratedClass CompositeDataTable CurveFloat CurveLinearColor CurveTable CurveVector DataTable Font FontFace \
        MapBuildDataRegistry Material MaterialFunction MaterialInstanceConstant MaterialParameterCollection ParticleSystem \
        PhysicsAsset PoseAsset PrimaryAssetLabel SkeletalMesh Skeleton SoundAttenuation SoundClass SoundCue SoundWave StaticMesh \
        StringTable Texture2D Texture2DArray TextureCube TextureRenderTarget2D UserDefinedEnum UserDefinedStruct VolumeTexture World \
        BodySetup CurveLinearColorAtlas Level LightMapTexture2D LightMapVirtualTexture2D ShadowMapTexture2D TextureCubeArray \
        TextureLightProfile VirtualTexture2D",
    ),
    ("CoreUObject", "ObjectRedirector UserDefinedStruct"),
    ("EnhancedInput", "InputAction InputMappingContext"),
    ("LevelSequence", "LevelSequence"),
    ("MetasoundEngine", "MetaSoundSource"),
    ("Niagara", "NiagaraSystem"),
    ("PhysicsCore", "PhysicalMaterial"),
    ("UMG", "WidgetBlueprintGeneratedClass"),
];

type SizeReader = fn(&[u8]) -> Result<usize, FormatError>;

pub(crate) struct ParsedHeader {
    pub header: Header,
    /// Only an IoStore chunk states its package's name.
    pub name: Option<String>,
    /// Other packages that the header names, to spell out the ids in a container header.
    pub named_packages: Vec<String>,
    /// False where only the container header has its imports.
    pub lists_imports: bool,
    pub size: usize,
}

#[derive(Debug)]
pub(crate) struct Headers {
    engine: MountEngine,
    classes: OnceLock<HashMap<u64, String>>,
    /// What [`Self::container_imports`] gives.
    listed_imports: OnceLock<ContainerImports>,
}

/// By package id, the ids of its hard dependencies.
#[derive(Debug, Default)]
pub(crate) struct ContainerImports {
    lists: HashMap<u64, [u32; 2]>,
    /// The lists are ranges of these.
    ids: Vec<u64>,
}

impl ContainerImports {
    pub fn of(&self, package: u64) -> Option<&[u64]> {
        let &[start, end] = self.lists.get(&package)?;
        self.ids.get(start as usize..end as usize)
    }
}

pub(crate) fn size_reader(file: &File<'_>) -> SizeReader {
    match file.chunk() {
        None => package::header_size,
        Some(_) if file.is_ue4_package_chunk() => zen_ue4::header_size,
        Some(_) => zen::header_size,
    }
}

fn header_bytes(file: &File<'_>, size_of: SizeReader) -> Result<Vec<u8>> {
    let start = file.read_range(0..FIRST_READ)?;
    match size_of(&start).map_err(file.refused())? {
        size if size <= start.len() => Ok(start),
        size if size <= MAX_HEADER_BYTES => file.read_start(size as u64),
        size => Err(file.refused()(FormatError::refused(format!(
            "its header has {size} bytes, and the limit is {MAX_HEADER_BYTES}"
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

impl Headers {
    pub fn new(engine: &MountEngine) -> Self {
        let (classes, listed_imports) = Default::default();
        Self { engine: engine.clone(), classes, listed_imports }
    }

    pub fn engine(&self) -> &MountEngine {
        &self.engine
    }

    /// Each package's are those of the best container header that lists it.
    pub fn container_imports(&self, problems: &mut Vec<Error>) -> ContainerImports {
        let (mut lists, mut ids) = (Vec::new(), Vec::new());
        for chunk in self
            .engine
            .mounts()
            .iter()
            .rev()
            .flat_map(|mount| chunks(mount, ChunkKind::ContainerHeader))
        {
            match chunk
                .read_start(u64::MAX)
                .and_then(|bytes| iostore::package_imports(&bytes).map_err(chunk.refused()))
            {
                Ok(listed) => lists.extend(listed.into_iter().map(|(package, imports)| {
                    let start = ids.len() as u32;
                    ids.extend(imports);
                    (package, [start, ids.len() as u32])
                })),
                Err(error) => problems.push(error),
            }
        }
        ContainerImports { lists: lists.into_iter().collect(), ids }
    }

    /// The packages that a cooked header imports, if that can be told. One that is known only by
    /// its id, and that `registry` lacks, has a name under [`Registry::UNNAMED`].
    pub fn imports(
        &self,
        file: &File<'_>,
        parsed: ParsedHeader,
        registry: &Registry,
    ) -> Option<Vec<String>> {
        if parsed.lists_imports {
            let Header { dependencies, is_cooked, .. } = parsed.header;
            return is_cooked.then(|| dependencies.into_iter().map(|to| to.package).collect());
        }
        let listed = self.listed_imports.get_or_init(|| self.container_imports(&mut Vec::new()));
        let ids = listed.of(file.chunk()?.0.owner())?;
        let name = |id: &u64| match registry.stored_ids().find(*id) {
            Some(package) => registry.name(package).into_owned(),
            None => Registry::unnamed(*id),
        };
        Some(ids.iter().map(name).collect())
    }

    /// The name of a native class, or [`UNKNOWN_CLASS`].
    pub fn class_name(&self, index: u64) -> &str {
        let classes = self.classes.get_or_init(|| {
            let common = COMMON_CLASSES.iter().flat_map(|(module, names)| {
                names.split_whitespace().map(move |name| {
                    (zen::script_index(&format!("/Script/{module}.{name}")), name.to_owned())
                })
            });
            let first = |mount, kind| chunks(mount, kind).next()?.read_start(u64::MAX).ok();
            let global = self.engine.mounts().iter().filter_map(|mount| {
                let objects = first(mount, ChunkKind::ScriptObjects)?;
                match first(mount, ChunkKind::ScriptNames) {
                    Some(names) => iostore::ue4_script_names(&objects, &names).ok(),
                    None => iostore::script_names(&objects).ok(),
                }
            });
            common.chain(global.flatten()).collect()
        });
        classes.get(&index).map_or(UNKNOWN_CLASS, String::as_str)
    }

    /// The header in `file`.
    pub fn read(&self, file: &File<'_>) -> Result<ParsedHeader> {
        let mut parsed = self.parse(file, &header_bytes(file, size_reader(file))?)?;
        let ParsedHeader { header, name, .. } = &mut parsed;
        // A chunk does not say which of its exports are assets.
        if let Some(short_name) =
            name.as_deref().map(|name| crate::name::PackageName(name).short_name())
        {
            let is_named = |asset: &HeaderAsset| {
                [&asset.name, asset.name.strip_suffix("_C").unwrap_or(&asset.name)]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(short_name))
            };
            if header.assets.iter().any(is_named) {
                header.assets.retain(is_named);
            }
        }
        Ok(parsed)
    }

    /// `bytes` start with the header of `file`. Each top-level export of a chunk counts as an asset.
    pub fn parse(&self, file: &File<'_>, bytes: &[u8]) -> Result<ParsedHeader> {
        let size = size_reader(file)(bytes).map_err(file.refused())?;
        let Some((id, _)) = file.chunk() else {
            let header = package::read(bytes).map_err(file.refused())?;
            return Ok(ParsedHeader {
                header,
                name: None,
                named_packages: Vec::new(),
                lists_imports: true,
                size,
            });
        };
        let read = if file.is_ue4_package_chunk() { zen_ue4::read } else { zen::read };
        let zen::ZenHeader { package, exports, imports, named_packages } =
            read(bytes, id.owner()).map_err(file.refused())?;
        let assets = exports
            .into_iter()
            .filter(|(name, _)| !name.starts_with("Default__"))
            .map(|(name, class)| HeaderAsset {
                name,
                class: self.class_name(class).to_owned(),
                tags: Vec::new(),
            })
            .collect();
        let lists_imports = imports.is_some();
        let dependencies = imports
            .into_iter()
            .flatten()
            .map(|package| Dependency { package, hard: true, in_game: true })
            .collect();
        Ok(ParsedHeader {
            header: Header { assets, dependencies, is_cooked: true },
            name: Some(package),
            named_packages,
            lists_imports,
            size,
        })
    }
}
