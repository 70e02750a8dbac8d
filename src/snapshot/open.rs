//! Opens a snapshot as a build.

use std::sync::Arc;

use super::list::SECTIONS;
use super::stored::Core;
use super::{MAX_BYTES, Sections, after_version, version_1, version_3};
use crate::build::cache::Cache;
use crate::build::content::Content;
use crate::build::inventory::Inventory;
use crate::build::stored_sizes::{ContainerTotals, Stored};
use crate::manage::{Inputs, StoredGameFeatures, StoredInputs};
use crate::mount::{ByteSplit, FileSystem, Handle, MountEngine};
use crate::registry::{LoadSizes, PackageId, Parts, Registry, StoredRegistry};
use crate::{Build, FormatError, Progress, Result};

/// `assemble` applies the settings to what the file holds.
pub(crate) fn open(
    files: &FileSystem,
    file: &str,
    mounts: MountEngine,
    assemble: impl FnOnce(Content) -> Result<Build>,
    progress: &Progress,
) -> Result<Build> {
    let file = files.open(file)?;
    progress.begin("Reading the snapshot", file.size)?;
    let bytes = file.read_all(MAX_BYTES as u64, progress)?;
    let (version, rest) = after_version(&bytes).map_err(file.refused())?;
    if version == 1 {
        let core = version_1::core(rest).map_err(file.refused())?;
        return assemble(content(core, version, &file, mounts).map_err(file.refused())?);
    }
    let sections = Sections::all(version, rest).map_err(file.refused())?;
    let build = assemble(
        core(&sections)
            .and_then(|core| content(core, version, &file, mounts))
            .map_err(file.refused())?,
    )?;
    for restore in SECTIONS.iter().filter_map(|section| section.restore) {
        restore(&sections, &build).map_err(file.refused())?;
    }
    Ok(build)
}

fn core(sections: &Sections<'_>) -> Result<Core, FormatError> {
    let load_assets =
        || sections.pieces("assets")?.map(|assets| Registry::load(&assets)).transpose();
    let (assets, registry) = rayon::join(load_assets, || sections.read("registry"));
    let mut registry: StoredRegistry = registry?;
    Ok(Core {
        assets: assets?.map_or_else(|| registry.load_assets(), Ok)?,
        registry,
        inputs: Inputs {
            game_features: sections.read::<StoredGameFeatures>("game_features")?.into(),
            ..sections.read::<StoredInputs>("inputs")?.into()
        },
        shipped: sections.read("shipped")?,
        without_bulk: sections.read("without_bulk")?,
        containers: sections.read("containers")?,
        left_out: sections.read("left_out")?,
        notes: if sections.version() <= version_3::VERSION {
            sections.read::<version_3::Notes>("notes")?.into()
        } else {
            sections.read("notes")?
        },
    })
}

fn content(
    core: Core,
    version: u32,
    file: &Handle,
    mounts: MountEngine,
) -> Result<Content, FormatError> {
    let Core {
        assets,
        registry,
        inputs,
        shipped,
        mut without_bulk,
        containers,
        left_out,
        mut notes,
    } = core;
    let mut registry = Registry::from_stored(assets, registry)?;
    if !notes.is_as_stored {
        let read_maps =
            notes.read_maps.iter().map(|&map| PackageId(map)).filter(|&map| registry.ships(map));
        let read_maps = read_maps.map(|map| (map, Vec::new())).collect();
        registry.add_implied_references(&Parts::of(&registry), read_maps);
    }
    if version <= version_3::VERSION {
        version_3::clear_unsplit_sizes(&mut without_bulk, &shipped, &registry);
    }
    if matches!(containers, Some((_, None))) {
        notes.caveats.push(version_1::without_container_totals());
    }
    let registry = Arc::new(registry);
    let faults = notes.faults.into_iter().map(|(package, cause)| (PackageId(package), cause));
    let totals = containers.map(|([packages, shaders, other, indexes, padding], by_chunk)| {
        ContainerTotals {
            split: ByteSplit { packages, shaders, other, indexes, padding },
            by_chunk: by_chunk.unwrap_or_default(),
        }
    });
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
        container_totals: totals.into(),
        registry_files: vec![file.name()],
        own_file: Some(file.clone()),
        inputs,
        source_project: Default::default(),
        inventory: Inventory {
            caveats: notes.caveats,
            faults: faults.collect(),
            ..Inventory::default()
        },
        loose_cook: None,
        cache: Cache::default(),
    })
}
