//! Every file that a player downloads for a build, with sizes that add up exactly.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::app_share;
use super::download_file::DownloadFile;
use super::shares::Shares;
use crate::build::inventory;
use crate::caveat::Input;
use crate::discover::Storage;
use crate::discover::staged_folder::StagedFolder;
use crate::mount::{Archive, ArchiveFolder, FileSystem, path};
use crate::problem::{self, Problem};
use crate::{Build, BuildKind, Cause, Caveat, Progress, Result, Value, mount};

#[derive(Clone, Debug)]
pub(crate) struct Download {
    /// Sorted by path.
    pub files: Vec<DownloadFile>,
    /// Whether it is an apk, obb, aab or ipa, and not a folder or a plain zip.
    pub is_app_package: bool,
    /// Why files may be missing from it, or too small.
    pub caveats: Vec<Caveat>,
}

fn of_folder(files: &FileSystem, folder: &StagedFolder, progress: &Progress) -> Result<Download> {
    let (mut paths, mut errors) = (Vec::new(), Vec::new());
    for entry in &folder.entries {
        let path = mount::join(&folder.top, &entry.name);
        if entry.is_folder {
            let (found, unread) = files.walk_with_hidden(&path, progress)?;
            paths.extend(found);
            errors.extend(unread);
        } else {
            paths.push(path);
        }
    }
    progress.begin("Measuring files", paths.len() as u64)?;
    let top = path::as_folder(&folder.top).len();
    let measure = |path: &String| {
        files.find(path).map(|file| DownloadFile {
            path: path[top..].to_owned(),
            shown: file.name(),
            size: file.size,
            bytes: Value::Known(file.size),
            is_installed: !mount::is_never_installed(&path[top..]),
            file: Some(file),
        })
    };
    let measured: Vec<_> = (paths.par_iter())
        .map(|path| progress.advance(1).map(|()| measure(path)))
        .collect::<Result<_>>()?;
    let measured = measured.into_iter().filter_map(|file| file.map_err(|e| errors.push(e)).ok());
    let files = measured.collect();
    let unread = errors.iter().map(|error| Problem::of(error).after("Not counted: "));
    let mut caveats = problem::caveats(&Vec::from_iter(unread), &[Input::LooseFiles]);
    caveats.extend(
        folder
            .doubt
            .iter()
            .map(|doubt| Caveat::new(Cause::Other, doubt).limiting(&[Input::LooseFiles])),
    );
    Ok(Download { files, is_app_package: false, caveats })
}

/// Gives the files of a folder in a zip what they take there. `members` are all the zip's, if there is one.
fn take_sizes_in_zip(download: &mut Download, members: Vec<DownloadFile>) {
    let (members, indexes): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|one| one.file.is_some());
    let sizes: HashMap<&str, Value> =
        members.iter().map(|one| (one.shown.as_str(), one.bytes)).collect();
    for file in &mut download.files {
        file.bytes = sizes.get(file.shown.as_str()).copied().unwrap_or(file.bytes);
    }
    // A zip that holds other things too is no build's own.
    if members.len() == download.files.len() {
        download
            .files
            .extend(indexes.into_iter().map(|index| DownloadFile { is_installed: false, ..index }));
    }
}

/// `around` has the app's archives, and none that the app itself lies in.
fn of_app(around: &[(&str, Arc<ArchiveFolder>)], progress: &Progress) -> Result<Download> {
    let mut files = of_archives(around, progress)?;
    app_share::leave_out_what_no_player_gets(&mut files);
    Ok(Download { files, is_app_package: true, caveats: Vec::new() })
}

/// The members of these archives, at any depth, and an entry for the index of each.
fn of_archives(
    around: &[(&str, Arc<ArchiveFolder>)],
    progress: &Progress,
) -> Result<Vec<DownloadFile>> {
    let archives: Vec<&Archive> = around.iter().flat_map(|(_, folder)| &folder.archives).collect();
    let is_inner = |inner: &Archive| {
        inner.file.is_in_archive()
            && archives
                .iter()
                .any(|outer| outer.entries().any(|entry| entry.file.is_same(&inner.file)))
    };
    // Each is an archive, its path, and its share of the download.
    let mut pending: Vec<(&Archive, String, Value)> = Vec::new();
    for &archive in archives.iter().filter(|archive| !is_inner(archive)) {
        let name = path::file_name(&archive.file.name()).to_owned();
        pending.push((archive, name, Value::Known(archive.file.size)));
    }
    let mut files = Vec::new();
    while let Some((archive, path, share)) = pending.pop() {
        let mut shares = Shares::new(share.counted(), archive.file.size);
        for entry in archive.entries() {
            progress.advance(0)?;
            let (path, bytes) =
                (mount::join(&path, entry.path), share.map(|_| shares.take(entry.stored_size)));
            let (shown, size) = (entry.file.name(), entry.file.size);
            match archives.iter().find(|inner| inner.file.is_same(&entry.file)) {
                Some(inner) => {
                    pending.push((
                        inner,
                        path,
                        bytes.estimated(entry.file.is_compressed().then_some(Cause::Scaled)),
                    ));
                }
                None => files.push(DownloadFile {
                    path,
                    shown,
                    size,
                    bytes,
                    is_installed: true,
                    file: Some(entry.file),
                }),
            }
        }
        let size = shares.whole - shares.taken;
        let (shown, bytes) = (archive.file.name(), share.map(|_| shares.take(size)));
        files.push(DownloadFile { path, shown, size, bytes, is_installed: true, file: None });
    }
    Ok(files)
}

/// The files of its archive, or of its staged or packaged folder. `None` if it has neither.
pub(crate) fn download(build: &Build, progress: &Progress) -> Result<Option<Download>> {
    let (files, info) = (&build.files, build.info());
    if info.kind == BuildKind::Editor
        || matches!(info.storage, Storage::Nowhere | Storage::Snapshot { .. })
    {
        return Ok(None);
    }
    progress.begin("Listing files", 0)?;
    let around: Vec<_> = mount::ancestors(&info.folder)
        .filter_map(|above| Some((above, files.archive_folder(above)?)))
        .collect();
    let app = around.iter().rposition(|(archive, _)| path::is_app_package(archive));
    let mut download = match app {
        Some(outermost) => of_app(&around[..=outermost], progress)?,
        None => {
            let Some(folder) = StagedFolder::of(files, info, progress) else { return Ok(None) };
            let mut download = of_folder(files, &folder, progress)?;
            take_sizes_in_zip(&mut download, of_archives(&around, progress)?);
            download
        }
    };
    download.files.sort_by(|a, b| a.path.cmp(&b.path));
    let fault = |file: &DownloadFile| {
        let handle = file
            .file
            .as_ref()
            .filter(|_| file.is_installed && !path::is_package_part(&file.path))?;
        Some((file.path.clone(), inventory::fault_of_file(handle)?))
    };
    let faults: Vec<_> = download.files.par_iter().filter_map(fault).collect();
    download.caveats.extend(inventory::caveats_about_files(&faults, "file", &[Input::LooseFiles]));
    build.local_paths.shorten_all(&mut download.caveats);
    Ok(Some(download))
}
