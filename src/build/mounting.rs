//! Mounts the files that belong to a build.

use crate::discover::Storage;
use crate::mount::{self, FileSystem, MountEngine, MountOptions, path};
use crate::{BuildInfo, BuildKind, Error, OpenOptions, Progress, Result};

/// For files that do not say which project they belong to.
const ANY_PROJECT: &str = "Game";

/// A build with nothing but containers fails if none of them can be mounted.
pub(crate) fn mount(
    files: &FileSystem,
    info: &BuildInfo,
    options: &OpenOptions,
    progress: &Progress,
) -> Result<MountEngine> {
    let engine_in = |folder: Option<&str>| {
        let name = folder.map(path::file_name).filter(|name| !name.is_empty());
        MountEngine::before_mounting(
            files,
            folder,
            name.unwrap_or(ANY_PROJECT),
            &info.platform,
            &options.mounting,
        )
    };
    let (mut engine, mut failure) = (engine_in(None), None);
    match &info.storage {
        Storage::Nowhere | Storage::Snapshot { .. } => {}
        Storage::Game { folder, with_dlc } => {
            engine = engine_in(Some(folder));
            failure = engine.mount_startup_folders(progress)?;
            engine.load_plugins(*with_dlc, progress)?;
        }
        Storage::Containers(containers) => {
            failure =
                engine.mount_as_startup(files, containers, info.kind == BuildKind::Dlc, progress)?
        }
        Storage::Cooked { .. } => {
            engine = loose_cook(files, info, &options.mounting).unwrap_or(engine)
        }
        Storage::Project => {
            engine = engine_in(Some(&info.folder));
            engine.load_plugins(false, progress)?;
            // Disabled plugins are audited too: DLC and game features usually are.
            let plugins = engine
                .plugins()
                .iter()
                .filter(|plugin| plugin.has_content)
                .map(|plugin| plugin.folder.clone());
            for owner in
                [engine.project().to_owned()].into_iter().chain(plugins).collect::<Vec<_>>()
            {
                engine.list_loose_folder(&mount::join(&owner, "Content"), progress)?;
            }
        }
        Storage::Content { folder, place } => {
            engine.add_folder(files, folder, &format!("{}{place}", path::ROOT), false, progress)?
        }
    }
    if let Some(error) = failure.filter(|_| {
        !info.has_registry_file && engine.mounts().iter().all(|mount| mount.is_global())
    }) {
        return Err(error);
    }
    for container in &options.extra_containers {
        match engine.mount(container, None, None) {
            // It waits for its key, and the warnings say so.
            Ok(()) | Err(Error::Key { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(engine)
}

/// The loose cooked files in a build's folder, if it has any.
pub(super) fn loose_cook(
    files: &FileSystem,
    info: &BuildInfo,
    options: &MountOptions,
) -> Option<MountEngine> {
    let place = info.cooked_place.as_deref()?;
    let project = place.split('/').next().unwrap_or(ANY_PROJECT);
    let mut engine = MountEngine::before_mounting(files, None, project, &info.platform, options);
    engine.set_loose_folder(&info.folder, place);
    Some(engine)
}
