//! Finds the project's label assets, which hold the rules that no registry records.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::discover::project_file;
use super::{BuildInfo, BuildKind};
use crate::manage::{LabelAsset, LabelAssets};
use crate::mount::{self, FileSystem, MountEngine, MountOptions, path};
use crate::name::PrimaryAssetId;
use crate::registry::Registry;
use crate::{Error, Progress, Result};

/// Lyra's label, which lists some thousands of assets, has half a megabyte.
const LARGEST_LABEL: u64 = 256 << 20;

/// The labels of `registry` whose uncooked files are found, and an error for each that cannot be read.
pub(super) fn read(
    files: &FileSystem,
    info: &BuildInfo,
    mounts: &MountEngine,
    registry: &Registry,
    progress: &Progress,
) -> Result<(LabelAssets, Vec<Error>)> {
    let primaries = &registry.primaries;
    let labels: Vec<_> = primaries
        .indices()
        .filter(|&primary| primaries.id(primary).is_a(PrimaryAssetId::LABEL))
        .collect();
    let (mut assets, mut problems) = (LabelAssets::default(), Vec::new());
    let folders = if labels.is_empty() || info.kind == BuildKind::Editor {
        Vec::new()
    } else {
        content_folders(files, info, progress)?
    };

    // The package of a label that was not cooked may be pruned from the registry, and only its name left.
    let by_name = LazyCell::new(|| -> HashMap<String, String> {
        let walk = |(root, folder): &(String, String)| {
            let found =
                files.walk(folder, |_| true, progress).map(|(found, _)| found).unwrap_or_default();
            found
                .into_iter()
                .map(|file| format!("{root}{}", path::stem(&file[folder.len() + 1..])))
                .collect::<Vec<_>>()
        };
        folders
            .iter()
            .flat_map(walk)
            .map(|package| (path::file_name(&package).to_ascii_lowercase(), package))
            .collect()
    });
    for label in labels {
        let id = primaries.id(label);
        let Some(package) = primaries
            .package(label)
            .map(|package| registry.name(package).into_owned())
            .or_else(|| by_name.get(&id.name().to_ascii_lowercase()).cloned())
        else {
            continue;
        };
        let in_project = folders.iter().filter_map(|(root, folder)| {
            Some(format!("{folder}/{}.uasset", crate::name::fold::strip_prefix(&package, root)?))
        });
        let bytes = match in_project.into_iter().find(|file| files.has_file(file)) {
            Some(file) => files.open(&file).and_then(|handle| {
                Ok((handle.read_all(LARGEST_LABEL, false, progress)?, handle.name()))
            }),
            None => {
                match mounts.find_package(&package).filter(|_| info.kind == BuildKind::Editor) {
                    Some(file) => {
                        file.read_start(LARGEST_LABEL).map(|bytes| (bytes.into(), file.describe()))
                    }
                    None => continue,
                }
            }
        };
        match bytes.and_then(|(bytes, file)| {
            LabelAsset::read(&bytes, &package, file.clone())
                .map_err(|source| Error::Format { path: file, source })
        }) {
            Ok(asset) => _ = assets.insert(id.clone(), asset),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => problems.push(error),
        }
    }
    Ok((assets, problems))
}

/// Each root of the project above a build, such as `/Game/`, with its folder of uncooked content.
fn content_folders(
    files: &FileSystem,
    info: &BuildInfo,
    progress: &Progress,
) -> Result<Vec<(String, String)>> {
    // A staged or cooked folder can hold descriptors too, beside content that is cooked.
    let saved = mount::ancestors(&info.folder)
        .find(|above| path::file_name(above).eq_ignore_ascii_case("Saved"));
    let mut folders = Vec::new();
    for above in mount::ancestors(saved.unwrap_or(&info.folder)) {
        let entries = files.list(above).unwrap_or_default();
        let plugins = entries.iter().filter(|entry| path::has_extension(&entry.name, "uplugin"));
        folders.extend(plugins.map(|plugin| {
            (format!("/{}/", path::stem(&plugin.name)), mount::join(above, "Content"))
        }));
        if project_file(&entries).is_some()
            || files.has_file(&mount::join(above, super::settings_files::GAME_INI))
                && folders.is_empty()
        {
            let mut project = MountEngine::at_home(
                files,
                Some(above),
                "Game",
                &info.platform,
                &MountOptions::default(),
            );
            project.load_plugins(false, progress)?;
            let own = project
                .plugins()
                .iter()
                .filter_map(|plugin| Some((plugin, plugin.folder.strip_prefix("Game/")?)));
            folders.extend(own.map(|(plugin, folder)| {
                (format!("/{}/", plugin.name), mount::join(above, &format!("{folder}/Content")))
            }));
            folders.push(("/Game/".to_owned(), mount::join(above, "Content")));
            break;
        }
    }
    Ok(folders)
}
