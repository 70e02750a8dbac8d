//! Every file that a player downloads for a build, with sizes that add up exactly.

use std::sync::Arc;

use rayon::prelude::*;

use super::Build;
use super::BuildKind;
use super::info::Storage;
use super::shares::Shares;
use super::staged_folder::StagedFolder;
use crate::mount::{self, Archive, ArchiveFolder, FileSystem, path};
use crate::problem::{self, Problem};
use crate::{Progress, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DownloadFile {
    /// From the top of the download, with `/`; a member follows its archive's path, as `Game.apk/assets/main.obb.png/Game/Content/Movies/A.mp4`.
    pub path: String,
    /// As `Handle::name()` gives it, so equal to `Mount::path()` for a mounted .pak or .utoc.
    pub shown: String,
    /// Its size when unpacked.
    pub size: u64,
    /// Its share of the download: its compressed size, scaled further inside a deflated nested archive.
    pub bytes: u64,
    /// Whether `bytes` was scaled because an archive around it is deflated.
    pub is_estimate: bool,
    /// Whether it is no file, but one archive's headers, directory, signing block and padding.
    /// `path` is then the archive's.
    pub is_archive_index: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Download {
    /// Sorted by path.
    pub files: Vec<DownloadFile>,
    /// Whether it is an apk, obb, aab or ipa, and not a folder or a plain zip.
    pub is_app_package: bool,
    /// Why files may be missing from it.
    pub problems: Vec<String>,
}

impl Build {
    /// The files of its archive, or of its staged or packaged folder. `None` if it has neither.
    pub(crate) fn download(&self, progress: &Progress) -> Result<Option<Download>> {
        let (files, info) = (&self.files, self.info());
        if info.kind == BuildKind::Editor
            || matches!(info.storage, Storage::Nowhere | Storage::Snapshot { .. })
        {
            return Ok(None);
        }
        progress.begin("Listing files", 0)?;
        let around: Vec<_> = mount::ancestors(&info.folder)
            .filter_map(|above| Some((above, files.archive_folder(above)?)))
            .collect();
        let mut download = match around.last() {
            Some(&(outermost, _)) => of_archives(outermost, &around, progress)?,
            None => match StagedFolder::of(files, info, progress) {
                Some(folder) => of_folder(files, &folder, progress)?,
                None => return Ok(None),
            },
        };
        download.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Some(download))
    }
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
            bytes: file.size,
            is_estimate: false,
            is_archive_index: false,
        })
    };
    let measured: Vec<_> = (paths.par_iter())
        .map(|path| progress.advance(1).map(|()| measure(path)))
        .collect::<Result<_>>()?;
    let measured = measured.into_iter().filter_map(|file| file.map_err(|e| errors.push(e)).ok());
    let files = measured.collect();
    let unread = errors.iter().map(|error| Problem::of(error).after("Not counted: "));
    let mut problems = problem::summarize(&Vec::from_iter(unread));
    problems.extend(folder.doubt.clone());
    Ok(Download { files, is_app_package: false, problems })
}

/// `around` has each archive that the build lies in, with its path.
fn of_archives(
    outermost: &str,
    around: &[(&str, Arc<ArchiveFolder>)],
    progress: &Progress,
) -> Result<Download> {
    let archives: Vec<&Archive> = around.iter().flat_map(|(_, folder)| &folder.archives).collect();
    // Each is an archive, its path, its share of the download, and whether that is an estimate.
    let mut pending: Vec<(&Archive, String, u64, bool)> = Vec::new();
    for &archive in archives.iter().filter(|archive| !archive.file.is_in_archive()) {
        let name = path::file_name(&archive.file.name()).to_owned();
        pending.push((archive, name, archive.file.size, false));
    }
    let mut files = Vec::new();
    while let Some((archive, path, bytes, is_estimate)) = pending.pop() {
        let mut shares = Shares::new(bytes, archive.file.size);
        for entry in archive.entries() {
            progress.advance(0)?;
            let (path, bytes) = (mount::join(&path, entry.path), shares.take(entry.stored_size));
            let (shown, size) = (entry.file.name(), entry.file.size);
            match archives.iter().find(|inner| inner.file.is_same(&entry.file)) {
                Some(inner) => {
                    pending.push((inner, path, bytes, is_estimate || entry.file.is_compressed()));
                }
                None => files.push(DownloadFile {
                    path,
                    shown,
                    size,
                    bytes,
                    is_estimate,
                    is_archive_index: false,
                }),
            }
        }
        let size = shares.whole - shares.taken;
        let (shown, bytes) = (archive.file.name(), shares.take(size));
        files.push(DownloadFile { path, shown, size, bytes, is_estimate, is_archive_index: true });
    }
    Ok(Download { files, is_app_package: path::is_app_package(outermost), problems: Vec::new() })
}
