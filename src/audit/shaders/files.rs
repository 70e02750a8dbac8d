//! Finds the files of a build that hold shaders or describe them.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::Unattributed;
use crate::format::iostore::ChunkId;
use crate::mount::{ContainerKind, File, FileClass, MountEngine, path};
use crate::name::fold;
use crate::registry::Registry;
use crate::{Progress, Result};

/// Where the shaders of a build are looked for.
pub(crate) struct Sources<'a> {
    pub mounts: Cow<'a, MountEngine>,
    /// The cook's loose files, which say more about the shaders than what ships does.
    pub cook: Option<&'a MountEngine>,
    /// It is `None` for a library that is read by itself.
    pub registry: Option<&'a Registry>,
}

impl<'a> Sources<'a> {
    /// Lists the loose files of a build that has no containers.
    pub fn new(
        mounts: &'a MountEngine,
        cook: Option<&'a MountEngine>,
        registry: &'a Registry,
        progress: &Progress,
    ) -> Result<Self> {
        // Containers that could not be read do not hide the cook's own libraries.
        let holds_files =
            mounts.has_unlisted_files() || mounts.mounts().iter().any(|mount| !mount.is_global());
        let mut mounts = Cow::Borrowed(cook.filter(|_| !holds_files).unwrap_or(mounts));
        if mounts.has_unlisted_files() {
            mounts.to_mut().list_loose_files(progress)?;
        }
        Ok(Self { mounts, cook, registry: Some(registry) })
    }
}

pub(super) fn file_name(file: &File<'_>) -> String {
    file.path_parts().map_or_else(
        || file.chunk_id().unwrap_or_default(),
        |[_, rest]| path::file_name(rest).to_owned(),
    )
}

fn is_asset_info(name: &str) -> bool {
    fold::strip_suffix(name, ".assetinfo.json").is_some()
}

#[derive(Default)]
pub(super) struct ShaderFiles<'a> {
    /// Those that the game reads.
    pub libraries: Vec<File<'a>>,
    /// The stored size of each IoStore group, over all its copies.
    pub groups: HashMap<ChunkId, u64>,
    /// The containers' headers, the best-ranked first.
    pub headers: Vec<File<'a>>,
    pub asset_infos: Vec<File<'a>>,
    pub stable_keys: Vec<File<'a>>,
    /// The names of the caches and the native code that are only Git LFS pointers.
    pub pointers: Vec<String>,
    /// The caches, the native code, and what a patch replaces.
    pub unattributed: Unattributed,
}

impl<'a> ShaderFiles<'a> {
    pub fn of(sources: &'a Sources<'_>, progress: &Progress) -> Result<Self> {
        let (engine, mut files, mut seen) = (&*sources.mounts, Self::default(), HashSet::default());
        let is_packed = engine.has_containers();
        for mount in engine
            .mounts()
            .iter()
            .filter(|mount| !is_packed || mount.kind() != ContainerKind::Folder)
        {
            progress.advance(0)?;
            for file in mount.files() {
                let class = file.class();
                match file.chunk() {
                    _ if class == FileClass::ContainerHeader => files.headers.push(file),
                    _ if !class.holds_shaders() => {
                        if file.path_parts().is_some_and(|[_, rest]| is_asset_info(rest))
                            && !never_ships(&file)
                        {
                            files.asset_infos.push(file);
                        }
                    }
                    _ if !is_packed && never_ships(&file) => {}
                    Some((id, _)) if class == FileClass::ShaderGroup => {
                        *files.groups.entry(id).or_default() += file.stored_size()
                    }
                    Some((id, _)) => files.add(file, seen.insert(id)),
                    None => {
                        let winner = file.path().and_then(|path| engine.find(&path)?.mount());
                        files.add(file, winner.is_some_and(|winner| std::ptr::eq(winner, mount)))
                    }
                }
            }
        }
        let content = |engine: &MountEngine| format!("{}/Content", engine.project_game_path());
        if is_packed {
            // Staging leaves Metal's code outside the containers.
            let native = engine.loose_files_in(&content(engine), |name| {
                FileClass::of_path(name) == FileClass::NativeShaderCode
            });
            native.into_iter().for_each(|file| files.add(file, true));
            files.asset_infos.extend(
                sources
                    .cook
                    .into_iter()
                    .flat_map(|cook| cook.loose_files_in(&content(cook), is_asset_info)),
            );
        }
        if let Some(cook) = sources.cook {
            let folder = format!("{}/Metadata/PipelineCaches", cook.project_game_path());
            files.stable_keys =
                cook.loose_files_in(&folder, |name| path::has_extension(name, "shk"));
        }
        Ok(files)
    }

    /// One loose library, with any asset info beside it.
    pub fn of_library(engine: &'a MountEngine, name: &str) -> Result<Self> {
        let folder = engine.project_game_path();
        let libraries = vec![engine.open(&format!("{folder}/{name}"))?];
        Ok(Self {
            libraries,
            asset_infos: engine.loose_files_in(&folder, is_asset_info),
            ..Self::default()
        })
    }

    fn add(&mut self, file: File<'a>, is_read_by_game: bool) {
        let part = match file.class() {
            _ if !is_read_by_game => &mut self.unattributed.replaced,
            FileClass::GlobalShaderCache => &mut self.unattributed.global_caches,
            FileClass::NativeShaderCode => &mut self.unattributed.native_code,
            FileClass::PipelineCache => &mut self.unattributed.pipeline_caches,
            _ => return self.libraries.push(file),
        };
        *part += file.stored_size();
        if file.is_lfs_pointer() {
            self.pointers.push(file_name(&file));
        }
    }
}

/// A cook keeps copies of its libraries for later cooks.
fn never_ships(file: &File<'_>) -> bool {
    let path = file.path().unwrap_or_default();
    ["/Metadata/", "/Saved/Shaders/"].iter().any(|folder| {
        fold::find(&path, folder).is_some_and(|at| !fold::contains(&path[..at], "/Content"))
    })
}
