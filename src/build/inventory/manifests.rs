//! Sets a staged build against the manifests that staging wrote beside it.

use rayon::prelude::*;

use super::{Holdings, Inventory, counted_with_example};
use crate::caveat::Input;
use crate::discover::{folders, staged_folder};
use crate::format::manifest::{self, ManifestKind};
use crate::format::text;
use crate::mount::{self, ANY_CONTAINER, FileClass, path};
use crate::name::fold;
use crate::problem::{self, Problem};
use crate::{Cause, Caveat, Error, Progress, Result};

/// The manifest of a game of 2 million packages has about 500 MB.
const MAX_MANIFEST_BYTES: u64 = 1 << 30;
/// An Apple app keeps the game this many folders below the manifests.
const MAX_FOLDERS_ABOVE: usize = 4;

/// A manifest's folder, and the paths that it lists.
struct Manifest<'a> {
    folder: &'a str,
    kind: ManifestKind,
    paths: Vec<String>,
}

pub(super) fn compare(
    holdings: &Holdings<'_>,
    inventory: &mut Inventory,
    progress: &Progress,
) -> Result<()> {
    let Holdings { files, info, registry, mounted, .. } = holdings;
    let Some(own) = staged_folder::own_folder(files, info) else { return Ok(()) };
    let mounts = mounted.mounts;
    let is_packed = info.containers > 0;
    let mut absent = Vec::new();
    for Manifest { folder, kind, mut paths } in read(holdings, own, inventory, progress)? {
        if is_packed && kind == ManifestKind::Game {
            // The rest went into the containers, where the registry and the indexes account for it.
            let known = mounts.container_names();
            paths.retain(|file| {
                path::is_container(file)
                    && !known.contains(&path::file_name(file).to_ascii_lowercase())
            });
        }
        let is_absent = |file: &String| {
            !mount::is_never_installed(file) && !files.has_file(&mount::join(folder, file))
        };
        absent.extend(paths.into_par_iter().filter(is_absent).collect::<Vec<_>>());
    }
    // The mounts have said already that it is missing.
    absent.retain(|file| !mounts.is_pak_of_iostore(file));
    let Some(first) = absent.first() else { return Ok(()) };

    let mut limits = vec![Input::LooseFiles];
    for file in &absent {
        let name = mounts.roots().package_name(mount::in_game(file, mounts.project()));
        let package = name.filter(|_| path::is_package_part(file)).map(|name| registry.find(&name));
        let more: &[Input] = match package {
            Some(Some(package)) if registry.ships(package) => {
                inventory.faults.insert(package, Cause::Absent);
                &[]
            }
            _ if path::is_package_part(file) => &[Input::Packages],

            _ if path::is_container(file) => ANY_CONTAINER,
            _ if FileClass::of_path(file).holds_shaders() => {
                &[Input::ShaderFiles, Input::ShaderUsers]
            }
            _ => &[],
        };
        limits.extend(more.iter().filter(|input| !limits.contains(input)).collect::<Vec<_>>());
    }
    let listed = counted_with_example(absent.len(), "file", "that this build lacks", first);
    let message = format!("The staging manifests list {listed}.");
    inventory.caveats.push(Caveat::new(Cause::Absent, message).limiting(&limits));
    Ok(())
}

/// The manifests nearest above the build's own folder, unless they are another game's or a DLC's.
fn read<'a>(
    holdings: &Holdings<'_>,
    own: &'a str,
    inventory: &mut Inventory,
    progress: &Progress,
) -> Result<Vec<Manifest<'a>>> {
    let files = holdings.files;
    let listed = |folder| {
        let entries = files.list(folder).unwrap_or_default().into_iter();
        let found = Vec::from_iter(
            entries.filter_map(|entry| Some((ManifestKind::of(&entry.name)?, entry.name))),
        );
        (!found.is_empty()).then_some((folder, found))
    };
    let staged = folders::platform_folder(own).and_then(listed);
    let Some((folder, found)) =
        staged.or_else(|| mount::ancestors(own).skip(1).take(MAX_FOLDERS_ABOVE).find_map(listed))
    else {
        return Ok(Vec::new());
    };
    let mut manifests = Vec::new();
    for (kind, name) in found {
        let text = files.open(&mount::join(folder, &name)).and_then(|file| {
            text::decode_file(&file.read_all(MAX_MANIFEST_BYTES, progress)?).map_err(file.refused())
        });
        match text {
            Ok(text) => {
                manifests.push(Manifest { folder, kind, paths: manifest::paths(&text).collect() })
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => inventory
                .caveats
                .extend(problem::caveats([&Problem::of(&error).after("Passed over: ")], &[])),
        }
    }
    let inside = path::as_folder(&own[path::as_folder(folder).len().min(own.len())..]);
    if holdings.info.is_dlc() {
        for manifest in &mut manifests {
            manifest.paths.retain(|file| fold::strip_prefix(file, &inside).is_some());
        }
        return Ok(manifests);
    }
    // Staging a DLC replaces the game's manifests with its own.
    let is_of_game = |file: &String| {
        fold::strip_prefix(file, &inside).is_some_and(|rest| {
            ["Plugins/", "Mods/"].iter().all(|top| fold::strip_prefix(rest, top).is_none())
        })
    };
    if !manifests.iter().flat_map(|manifest| &manifest.paths).any(is_of_game) {
        manifests.clear();
    }
    Ok(manifests)
}
