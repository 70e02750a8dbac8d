//! Lays out the files of an app package as the game sees them on the device.

use super::app_files::{AppFiles, ObbName};
use crate::mount::{self, Archive, ArchiveEntry, ArchiveFolder, FileSystem, path};
use crate::name::fold;
use crate::{Progress, Result};

/// For an app with nothing but asset packs. Mounting takes the real name from the containers.
const ANY_PROJECT: &str = "Game";

/// A member's path below `assets/` in an apk, or below `<pack>/assets/` in an aab.
fn asset_path(member: &str) -> Option<&str> {
    let in_pack = || member.split_once('/')?.1.strip_prefix("assets/");
    member.strip_prefix("assets/").or_else(in_pack)
}

/// The obbs inside an apk or an aab, lowest first.
pub(super) fn inner_obbs(app: &Archive) -> Vec<ArchiveEntry<'_>> {
    let mut obbs: Vec<_> =
        app.entries().filter(|entry| asset_path(entry.path).is_some_and(path::is_obb)).collect();
    obbs.sort_by_cached_key(|entry| ObbName::of(entry.path).layer);
    obbs
}

/// Whether a file's path marks it as one of the engine's containers. Other software has `.pak` files too.
pub(super) fn is_game_container(file: &str) -> bool {
    let name = path::file_name(file);
    let is_chunk = fold::strip_prefix(name, "pakchunk").is_some() || name == "global.ucas";
    path::has_extension(file, "utoc")
        || fold::is_any(path::extension(file), &["pak", "ucas"])
            && (is_chunk || fold::contains(file, "Content/Paks/"))
}

/// Whether an archive's directory shows containers, or obbs that should hold them.
pub(super) fn shows_game(archive: &Archive) -> bool {
    archive.entries().any(|entry| is_game_container(entry.path)) || !inner_obbs(archive).is_empty()
}

/// The game's files. `archive` is that of [`AppFiles::file`].
pub(super) fn lay_out(
    files: &FileSystem,
    app: &AppFiles,
    archive: Archive,
    progress: &Progress,
) -> Result<ArchiveFolder> {
    let mut folder = ArchiveFolder::default();
    if app.is_ios() {
        folder.merge(archive);
        return Ok(folder);
    }
    let (apk, mut opened_obb) =
        if path::is_obb(&app.file) { (None, Some(archive)) } else { (Some(archive), None) };
    let inner = Vec::from_iter(apk.iter().flat_map(inner_obbs).map(|entry| entry.file));
    mount::unpack(&inner, progress)?;
    for obb in inner {
        folder.merge(Archive::open(obb, progress)?);
    }
    for obb in &app.obbs {
        folder.merge(match opened_obb.take_if(|_| *obb == app.file) {
            Some(archive) => archive,
            None => Archive::open(files.open(obb)?, progress)?,
        });
    }
    if let Some(apk) = apk {
        add_assets(&mut folder, &apk);
        folder.archives.insert(0, apk);
    }
    Ok(folder)
}

/// Adds the game's files that lie outside the obbs. An asset pack's containers go to `Content/Paks`,
/// so that all packs are mounted, as on a device that has fetched them.
fn add_assets(folder: &mut ArchiveFolder, app: &Archive) {
    let assets = || app.entries().filter_map(|entry| Some((asset_path(entry.path)?, entry)));
    let content_owner = |asset| {
        let (top, rest) = str::split_once(asset, '/')?;
        fold::strip_prefix(rest, "Content/").map(|_| top)
    };
    let owners: foldhash::HashSet<&str> =
        assets().filter_map(|(asset, _)| content_owner(asset)).collect();
    let (in_tree, others): (Vec<_>, Vec<_>) = assets()
        .partition(|(asset, _)| asset.split_once('/').is_some_and(|(top, _)| owners.contains(top)));
    for (asset, entry) in in_tree {
        folder.insert(asset, entry.file);
    }

    let tops = folder.list("");
    let has = |inner: &str| {
        let mut games = tops.iter().filter(|top| !top.name.eq_ignore_ascii_case("Engine"));
        games.find(|top| !folder.list(&mount::join(&top.name, inner)).is_empty())
    };
    let game = has("Content/Paks").or_else(|| has("Content")).map_or(ANY_PROJECT, |top| &top.name);
    let paks = format!("{game}/Content/Paks");
    for (_, entry) in others.into_iter().filter(|(asset, _)| is_game_container(asset)) {
        let plain = mount::join(&paks, path::file_name(entry.path));
        let is_taken = folder.file(&plain).is_some();
        folder.insert(&if is_taken { mount::join(&paks, entry.path) } else { plain }, entry.file);
    }
}
