//! Adds to a patch the programs, movies and other files that lie outside the containers.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Patch, PatchCause, PatchItem};
use crate::audit::size::download::{Download, download};
use crate::audit::size::download_file::DownloadFile;
use crate::caveat::{self, Input};
use crate::mount::{FileClass, Handle, in_game};
use crate::{Build, Cause, Caveat, Error, Progress, Result};

const PIECE_BYTES: u64 = 1 << 20;

/// By their paths in the game, in lower case. Packages and shaders have causes of their own.
fn loose_files<'a>(
    build: &Build,
    download: &'a Download,
) -> HashMap<String, (&'a DownloadFile, &'a Handle)> {
    let entry = |file: &'a DownloadFile| {
        let class = FileClass::of_path(&file.path);
        let is_counted_elsewhere = matches!(class, FileClass::Container | FileClass::Package)
            || class.holds_shaders() && !build.mounts().has_containers();
        let handle = file.file.as_ref().filter(|_| file.is_installed && !is_counted_elsewhere)?;
        // An app's own name has its version.
        let in_app = file.path.split_once('/').filter(|_| download.is_app_package);
        let inside = in_app.map_or(&*file.path, |(_, member)| member);
        Some((in_game(inside, build.mounts().project()).to_ascii_lowercase(), (file, handle)))
    };
    download.files.iter().filter_map(entry).collect()
}

fn have_same_content(a: &Handle, b: &Handle, progress: &Progress) -> Result<bool> {
    if a.size != b.size || a.is_same(b) {
        return Ok(a.size == b.size);
    }
    let (mut first, mut second) = (a.reader(), b.reader());
    for offset in (0..a.size).step_by(PIECE_BYTES as usize) {
        progress.advance(0)?;
        let length = PIECE_BYTES.min(a.size - offset);
        if first.part("data", offset, length)? != second.part("data", offset, length)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// It fails only if it is cancelled.
pub(super) fn compare(
    patch: &mut Patch,
    old: &Build,
    new: &Build,
    progress: &Progress,
) -> Result<()> {
    let (before, after) = match (download(old, progress)?, download(new, progress)?) {
        (Some(before), Some(after)) if old.info().is_dlc() == new.info().is_dlc() => {
            (before, after)
        }
        (None, None) => return Ok(()),
        // A patch from the registries says already that it leaves out all other files.
        _ if patch.basis == super::PatchBasis::Registries => return Ok(()),
        _ => {
            let message = "Programs and movies are not counted, since only one side is a staged or packaged game.";
            patch.caveats.push(Caveat::new(Cause::NotStaged, message));
            return Ok(());
        }
    };
    patch.has_loose_files = true;
    let (old_files, new_files) = (loose_files(old, &before), loose_files(new, &after));
    progress.begin("Comparing programs and movies", new_files.len() as u64)?;
    let is_unchanged = |(name, &(file, handle)): (&String, &(_, &Handle))| {
        progress.advance(1)?;
        match old_files.get(name).map(|(_, earlier)| have_same_content(earlier, handle, progress)) {
            Some(Err(Error::Cancelled)) => Err(Error::Cancelled),
            same => Ok((file, same.unwrap_or(Ok(false)).ok())),
        }
    };
    let compared: Vec<(&DownloadFile, Option<bool>)> =
        new_files.par_iter().map(is_unchanged).collect::<Result<_>>()?;
    for (file, _) in compared.iter().filter(|(_, same)| *same == Some(false)) {
        patch.items.push(PatchItem::new(file.path.clone(), PatchCause::LooseFiles, file.size));
    }
    let unread = compared.iter().any(|(_, same)| same.is_none()).then_some(Cause::Unreadable);
    let lacking = |build: &Build, download: &Download| {
        build.cause(Input::LooseFiles).or(caveat::cause_of(&download.caveats, Input::LooseFiles))
    };
    if let Some(cause) = unread.or(lacking(new, &after)) {
        patch.lacks(
            cause,
            "Some programs or movies of the new build are not there whole, and are not counted."
                .to_owned(),
        );
    }
    if let Some(cause) = lacking(old, &before) {
        let message = "Some programs or movies of the old build are not there whole, so those of the new build may count although they are the same.";
        if patch.items.iter().any(|item| item.cause == PatchCause::LooseFiles) {
            patch.whole = patch.whole.estimated(Some(cause));
            patch.caveats.push(Caveat::new(cause, message));
        }
    }
    Ok(())
}
