//! Finds the folder that was staged or packaged for a build, and tells its files from its neighbours'.

use super::folders::{self, platform_folder};
use super::layout::{is_platform, platform_in_manifests};
use super::{Storage, app_folder};
use crate::mount::{self, Archive, DirEntry, FileSystem, path};
use crate::name::fold;
use crate::{BuildInfo, BuildKind, Progress};

/// Folders in which a game may have been unpacked among anything else.
const PERSONAL_FOLDERS: &[&str] = &["", "Downloads", "Desktop", "Documents", "tmp", "Temp"];
/// What only a project or a plugin under development has.
const SOURCE_FOLDERS: &[&str] = &["Source", "Intermediate", "DerivedDataCache"];

pub(crate) struct StagedFolder {
    pub top: String,
    /// The entries of `top` that belong to the build.
    pub entries: Vec<DirEntry>,
    /// Why some of the others might belong to it too.
    pub doubt: Option<String>,
}

impl StagedFolder {
    pub fn of(files: &FileSystem, info: &BuildInfo, progress: &Progress) -> Option<Self> {
        let is_dlc = info.kind == BuildKind::Dlc;
        let own = own_folder(files, info)?;
        let staged = platform_folder(own);
        let entries = files.list(own).ok()?;
        if staged.is_none() && is_under_development(files, own, &entries) {
            return None;
        }
        if is_dlc || own.is_empty() || staged == Some(own) || files.archive_folder(own).is_some() {
            return Some(Self { top: own.to_owned(), entries, doubt: None });
        }
        // On Apple's platforms the game and the engine lie inside the app's bundle.
        let bundle = mount::ancestors(own).take(4).find(|above| path::has_extension(above, "app"));
        let in_staged = || mount::ancestors(own).find(|above| Some(path::folder(above)) == staged);
        Self::around(files, in_staged().or(bundle).unwrap_or(own), progress)
    }

    /// The folder that holds the game's folder `own`.
    fn around(files: &FileSystem, own: &str, progress: &Progress) -> Option<Self> {
        let (top, game) = (path::folder(own), path::file_name(own));
        let mut entries = files.list(top).ok()?;
        let is_game = |entry: &DirEntry| entry.name.eq_ignore_ascii_case(game);
        let is_companion = |entry: &DirEntry| {
            entry.is_folder && entry.name.eq_ignore_ascii_case("Engine")
                || is_launcher(entry, game)
                || platform_in_manifests(std::slice::from_ref(entry)).is_some()
        };
        let is_own = |entry: &DirEntry| is_game(entry) || is_companion(entry);
        let has_companions = entries.iter().any(is_companion);
        let is_packaged = has_companions
            || is_platform(path::file_name(top).trim_end_matches(".zip"))
            || is_staging_folder(top);
        let is_other_game = |entry: &DirEntry| {
            entry.is_folder && !is_own(entry) && has_game(files, &mount::join(top, &entry.name))
        };
        let is_only_for_it = is_packaged
            && !fold::is_any(path::file_name(top), PERSONAL_FOLDERS)
            && folders::project_file(&entries).is_none()
            && !entries.iter().any(is_other_game);
        let doubt = (!is_only_for_it && has_companions && !entries.iter().all(is_own)).then(|| {
            format!(
                "{} holds more than this game, so only {game}, Engine, the launcher and the manifests are counted",
                files.describe(top)
            )
        });
        entries.retain(|entry| {
            is_own(entry) || is_only_for_it && !holds_other_build(files, top, entry, progress)
        });
        Some(Self { top: top.to_owned(), entries, doubt })
    }
}

/// The folder of the game or the plugin itself, if the build was staged or packaged.
pub(crate) fn own_folder<'a>(files: &FileSystem, info: &'a BuildInfo) -> Option<&'a str> {
    let own = match &info.storage {
        Storage::Game { folder, .. } => folder,
        Storage::Containers(containers) if info.kind == BuildKind::Dlc => {
            plugin_folder(containers.first()?)?
        }
        Storage::Cooked { .. } if is_staged_loose(files, &info.folder) => &info.folder,
        _ => return None,
    };
    platform_folder(own).is_none_or(is_staging_folder).then_some(own)
}

/// Where a cook under `Saved/Cooked` is staged, whether or not it was.
pub(crate) fn beside_cook(info: &BuildInfo) -> Option<String> {
    let cooked = platform_folder(&info.folder)
        .filter(|_| matches!(info.kind, BuildKind::Cook | BuildKind::EditorCook))?;
    let saved = path::folder(path::folder(cooked));
    Some(mount::join(saved, &format!("StagedBuilds/{}", path::file_name(cooked))))
}

/// The folder whose `Content/Paks` holds a container.
fn plugin_folder(container: &str) -> Option<&str> {
    let paks = mount::ancestors(container)
        .find(|above| fold::strip_suffix(above, "Content/Paks").is_some())?;
    Some(path::folder(path::folder(paks)))
}

fn is_staging_folder(folder: &str) -> bool {
    path::file_name(path::folder(folder)).eq_ignore_ascii_case("StagedBuilds")
}

/// Whether loose cooked files were staged without containers, and are not just a cook.
fn is_staged_loose(files: &FileSystem, folder: &str) -> bool {
    platform_folder(folder).is_some_and(is_staging_folder)
        || files.has_folder(&mount::join(folder, "Binaries"))
        || platform_in_manifests(&files.list(path::folder(folder)).unwrap_or_default()).is_some()
}

/// Someone may put containers into the `Content/Paks` of a project, whose other files do not ship.
fn is_under_development(files: &FileSystem, folder: &str, entries: &[DirEntry]) -> bool {
    let has_sources = entries.iter().any(|entry| fold::is_any(&entry.name, SOURCE_FOLDERS));
    match folders::project_file(entries) {
        Some(_) => has_sources || !files.has_folder(&mount::join(path::folder(folder), "Engine")),
        None => has_sources && folders::has_plugin_file(entries),
    }
}

/// `Game.exe`, `GameServer.sh` or `Game-Arm64.exe` for a game called `Game`.
fn is_launcher(entry: &DirEntry, game: &str) -> bool {
    !entry.is_folder
        && fold::is_any(path::extension(&entry.name), &["exe", "sh"])
        && fold::strip_prefix(path::stem(&entry.name), game).is_some_and(|rest| {
            rest.starts_with('-') || fold::is_any(rest, &["", "Game", "Client", "Server"])
        })
}

fn has_game(files: &FileSystem, folder: &str) -> bool {
    files.has_folder(&mount::join(folder, "Content/Paks"))
        || files.has_file(&mount::join(folder, crate::registry::Registry::FILE_NAME))
}

/// Whether it is a folder or an archive with a whole game in it, such as a zip of this one.
fn holds_other_build(files: &FileSystem, top: &str, entry: &DirEntry, progress: &Progress) -> bool {
    let path = mount::join(top, &entry.name);
    if entry.is_folder {
        let inner = files.list(&path).unwrap_or_default();
        let has_engine = inner.iter().any(|inner| inner.name.eq_ignore_ascii_case("Engine"));
        return (has_engine || is_platform(&entry.name))
            && inner.iter().any(|inner| has_game(files, &mount::join(&path, &inner.name)));
    }
    let archive = || Archive::open(files.find(&path)?, progress);
    path::is_archive(&path) && archive().is_ok_and(|archive| app_folder::shows_game(&archive))
}
