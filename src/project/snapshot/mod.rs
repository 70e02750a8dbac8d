//! One small file that opens like the build that it was made from.
//!
//! A snapshot is [`MAGIC`], a `u32` version, and [named sections](sections). Change the struct of a
//! section only with a new version and a migration: the files in `tests/fixtures` must always open.

mod contents;
mod encoding;
mod head;
mod pieces;
mod sections;
mod version_1;
mod version_3;
mod write;

use std::sync::Arc;

use contents::{Containers, Contents};
use encoding::MAX_BYTES;
use sections::{MAGIC, Sections, VERSION, damaged};
#[cfg(test)]
pub(crate) use version_1::unseal as unseal_version_1;
use write::FIGURE_PREFIX;
#[cfg(any(test, fuzzing))]
pub(crate) use write::seal;
pub(crate) use write::{Finish, PACK};

use super::content::Content;
use super::info::Storage;
use super::inventory::Inventory;
use super::layout::Layout;
use super::pass::Pass;
use super::stored_sizes::{ContainerTotals, Stored};
use super::{BuildInfo, BuildKind, Headline};
use crate::manage::{Inputs, StoredGameFeatures, StoredInputs};
use crate::mount::{ByteSplit, FileSystem, MountEngine, path};
use crate::registry::{LoadSizes, PackageId, Parts, Registry, StoredRegistry};
use crate::shader::Shaders;
use crate::{FormatError, Progress, Result};

pub(crate) const EXTENSION: &str = "cookscope";
/// From version 2 on, the head nearly always ends within the first of these, and well within the second.
const USUAL_HEAD_BYTES: usize = 16 << 10;
const MAX_HEAD_BYTES: usize = 1 << 20;
/// A figure that no release knows is kept in memory too, so their number is limited.
const MAX_FIGURES: usize = 64;

impl Contents {
    fn read(file: &[u8]) -> std::result::Result<Self, FormatError> {
        let sections = match after_version(file)? {
            (1, rest) => return version_1::contents(rest),
            (version, rest) => Sections::all(version, rest)?,
        };
        let load_assets =
            || sections.pieces("assets")?.map(|assets| Registry::load(&assets)).transpose();
        let (assets, registry) = rayon::join(load_assets, || sections.read("registry"));
        let mut registry: StoredRegistry = registry?;
        let figures =
            sections.names().filter_map(|name| Some((name.strip_prefix(FIGURE_PREFIX)?, name)));
        let figures =
            figures.take(MAX_FIGURES).map(|(key, name)| Ok((key.to_owned(), sections.read(name)?)));
        let (notes, shaders, size) = if sections.version() <= version_3::VERSION {
            let notes = sections.read::<version_3::Notes>("notes")?.into();
            let shaders = sections.read_if_there("shaders")?.map(version_3::shaders);
            let size = sections
                .read_if_there::<version_3::SizeParts>("size")?
                .map(|size| size.migrate(&notes));
            (notes, shaders, size)
        } else {
            (
                sections.read("notes")?,
                sections.read_if_there("shaders")?,
                sections.read_if_there("size")?,
            )
        };
        Ok(Self {
            figures: figures.collect::<std::result::Result<_, FormatError>>()?,
            assets: assets?.map_or_else(|| registry.load_assets(), Ok)?,
            registry,
            shaders,
            size,
            differences: sections.read_if_there("differences")?.unwrap_or_default(),
            evidence: sections.read_if_there("evidence")?.unwrap_or_default(),
            // A later release may know more pixel formats. Its other sections still serve.
            inside: sections.read_if_there("contents").unwrap_or_default(),
            inputs: Inputs {
                game_features: sections.read::<StoredGameFeatures>("game_features")?.into(),
                ..sections.read::<StoredInputs>("inputs")?.into()
            },
            shipped: sections.read("shipped")?,
            without_bulk: sections.read("without_bulk")?,
            containers: sections.read("containers")?,
            left_out: sections.read("left_out")?,
            notes,
        })
    }
}

/// A file's version, if it is one that is read, and all that follows it.
fn after_version(bytes: &[u8]) -> std::result::Result<(u32, &[u8]), FormatError> {
    crate::format::text::refuse_lfs_pointer(bytes)?;
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or_else(|| FormatError::refused("it is not a cookscope snapshot"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    match u32::from_le_bytes(*version) {
        version @ 1..=VERSION => Ok((version, rest)),
        version => Err(FormatError::refused(format!(
            "it has snapshot version {version}, and this cookscope reads versions 1 to {VERSION}"
        ))),
    }
}

pub(super) fn is_snapshot(files: &FileSystem, file: &str) -> bool {
    path::has_extension(file, EXTENSION)
        || files
            .open(file)
            .and_then(|file| file.read_start(MAGIC.len()))
            .is_ok_and(|start| start == MAGIC)
}

pub(crate) fn is_snapshot_file(path: &std::path::Path) -> bool {
    let (files, file) = FileSystem::around(path);
    is_snapshot(&files, &file)
}

/// The project's name, and its one build.
pub(super) fn describe(
    files: &FileSystem,
    file: String,
    progress: &Progress,
) -> Result<(String, BuildInfo)> {
    let handle = files.open(&file)?;
    let mut start = handle.read_start(USUAL_HEAD_BYTES)?;
    if after_version(&start)
        .is_ok_and(|(version, rest)| version > 1 && Sections::first(version, rest).is_err())
    {
        start = handle.read_start(MAX_HEAD_BYTES)?;
    }
    let (head, headline) = match after_version(&start).map_err(handle.refused())? {
        (1, _) => {
            let bytes = handle.read_all(MAX_BYTES as u64, progress)?;
            after_version(&bytes)
                .and_then(|(_, rest)| Ok((version_1::head(rest)?.0, Headline::default())))
        }
        (version, rest) => Sections::first(version, rest)
            .and_then(|first| head::read(version, &first.unpacked("head")?)),
    }
    .map_err(handle.refused())?;
    let modified = head.modified();
    let layout = Layout {
        platform: head.platform,
        kind: BuildKind::Snapshot,
        variant: Some(head.kind),
        place: String::new(),
    };
    let storage = Storage::Snapshot { file: file.clone(), of_dlc: head.is_dlc };
    let info = BuildInfo {
        id: head.id,
        has_registry_file: head.registry_version.is_some(),
        is_development: head.is_development,
        registry_version: head.registry_version,
        modified,
        headline: Box::new(headline),
        ..BuildInfo::new(&layout, handle.name(), path::folder(&file), storage)
    };
    Ok((head.project, info))
}

/// The build of the snapshot at `path`, from its head alone. A file that is cut short is refused.
pub(crate) fn read_head(path: &std::path::Path, progress: &Progress) -> Result<BuildInfo> {
    let (files, file) = FileSystem::around(path);
    let (handle, ending) = (files.open(&file)?, sections::ending());
    let (_, mut info) = describe(&files, file, progress)?;
    let (version, _) =
        after_version(&handle.read_start(MAGIC.len() + 4)?).map_err(handle.refused())?;
    if version == 1 {
        return Ok(info);
    }
    let length = ending.len() as u64;
    if handle.reader().part("end", handle.size.saturating_sub(length), length)? != ending {
        return Err(handle.refused()(damaged()));
    }
    if version <= version_3::VERSION {
        let framed = sections::framed(&handle, "notes")?;
        let notes = Sections::first(version, &framed)
            .and_then(|only| only.read::<version_3::Notes>("notes"));
        version_3::add_status(&mut info.headline, &notes.map_err(handle.refused())?.into());
    }
    Ok(info)
}

pub(super) fn read(
    files: &FileSystem,
    file: &str,
    mounts: MountEngine,
    progress: &Progress,
) -> Result<Content> {
    let file = files.open(file)?;
    progress.begin("Reading the snapshot", file.size)?;
    let bytes = file.read_all(MAX_BYTES as u64, progress)?;
    let (version, _) = after_version(&bytes).map_err(file.refused())?;
    let Contents {
        assets,
        registry,
        inputs,
        shipped,
        mut without_bulk,
        differences,
        evidence,
        containers,
        left_out,
        notes,
        figures,
        shaders,
        size,
        inside,
    } = Contents::read(&bytes).map_err(file.refused())?;
    drop(bytes);
    let mut registry = Registry::from_stored(assets, registry).map_err(file.refused())?;
    if !notes.is_as_stored {
        let read_maps =
            notes.read_maps.iter().map(|&map| PackageId(map)).filter(|&map| registry.ships(map));
        let read_maps = read_maps.map(|map| (map, Vec::new())).collect();
        registry.add_implied_references(&Parts::of(&registry), read_maps);
    }
    if version <= version_3::VERSION {
        version_3::clear_unsplit_sizes(&mut without_bulk, &shipped, &registry);
    }
    let registry = Arc::new(registry);
    let shaders = shaders
        .map(|stored| Shaders::from_stored(stored, &registry))
        .transpose()
        .map_err(file.refused())?;
    let size = size.map(|size| size.checked(&registry)).transpose().map_err(file.refused())?;
    let mut inside =
        inside.map(|inside| inside.checked(&registry)).transpose().map_err(file.refused())?;
    if let Some(inside) = &mut inside {
        inside.against_registry = differences.restore(&registry);
    }
    let faults = notes.faults.into_iter().map(|(package, cause)| (PackageId(package), cause));
    let totals =
        |([packages, shaders, other, indexes, padding], by_chunk): Containers| ContainerTotals {
            split: ByteSplit { packages, shaders, other, indexes, padding },
            by_chunk,
        };
    let left_out = left_out.into_iter().map(|(package, rule)| (PackageId(package), rule));
    Ok(Content {
        load_sizes: Arc::new(LoadSizes::new(registry.clone(), without_bulk)),
        left_out: left_out.filter(|(package, _)| registry.ships(*package)).collect(),
        registry,
        mounts,
        stored: shipped
            .into_iter()
            .map(|sizes| sizes.map(|(shipped, winning)| Stored { shipped, winning }))
            .collect(),
        container_totals: containers.map(totals).into(),
        registry_files: vec![file.name()],
        own_file: Some(file),
        inputs,
        source_project: Default::default(),
        source_passes: Default::default(),
        inventory: Inventory { caveats: notes.caveats, faults: faults.collect() },
        stored_figures: figures,
        cook_evidence: evidence.into(),
        loose_cook: None,
        package_sources: Default::default(),
        contents: Pass::new(inside),

        shaders: Pass::new(shaders),
        size: Pass::new(size),
    })
}
