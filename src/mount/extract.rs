//! Writes mounted files into a folder, and never outside it.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{File, ListedFile, path};
use crate::name::fold;
use crate::{Error, Progress, Result, save};

/// Names that Windows takes for devices, with any extension.
const DEVICES: &[&str] = &["CON", "PRN", "AUX", "NUL", "COM", "LPT"];

/// What to do where a file is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overwrite {
    /// Keep it, and list it in [`Extracted::kept`].
    Never,
    /// Replace it, once its new content is whole.
    Replace,
}

/// What an extraction did.
#[derive(Debug, Default)]
pub(crate) struct Extracted {
    /// How many files were written.
    pub files: usize,
    pub bytes: u64,
    /// Files that were there already, and were left alone.
    pub kept: Vec<PathBuf>,
    /// An error for each file that is damaged, has an unsafe path, or could not be written.
    pub failures: Vec<Error>,
}

impl Extracted {
    /// Writes the winning copy of each file below `folder`, at its path from the root of the game.
    /// Nameless chunks go into `Nameless chunks`. One bad file does not stop the others.
    /// It replaces none of `inputs`.
    pub(crate) fn write(
        files: &[ListedFile<'_>],
        folder: &Path,
        overwrite: Overwrite,
        inputs: &[PathBuf],
        progress: &Progress,
    ) -> Result<Self> {
        // Only an input with the same file name can be the target. A hard link is the exception,
        // but saving by rename leaves its content alone.
        let mut by_name = foldhash::HashMap::<_, Vec<&PathBuf>>::default();
        inputs.iter().for_each(|input| {
            by_name.entry(input.file_name().map(OsStr::to_ascii_lowercase)).or_default().push(input)
        });
        let refuse_input = |target: &Path, file: &File<'_>| {
            let same_named = by_name
                .get(&target.file_name().map(OsStr::to_ascii_lowercase))
                .into_iter()
                .flatten();
            save::refuse_input(
                target,
                same_named.map(|input| input.as_path()).chain([Path::new(&file.describe())]),
            )
        };
        std::fs::create_dir_all(folder)
            .map_err(|source| Error::Write { path: folder.display().to_string(), source })?;
        let winners: Vec<(String, File<'_>)> =
            files.iter().filter_map(|file| Some((file.label(), file.winner()?))).collect();
        progress.begin(
            "Extracting",
            winners.iter().fold(0, |sum: u64, (_, file)| sum.saturating_add(file.size())),
        )?;
        let outcomes: Vec<_> = winners
            .par_iter()
            .map(|(name, file)| write_one(name, file, folder, overwrite, &refuse_input, progress))
            .collect();

        let mut done = Self::default();
        for (outcome, (_, file)) in outcomes.into_iter().zip(&winners) {
            match outcome {
                Ok(None) => (done.files, done.bytes) = (done.files + 1, done.bytes + file.size()),
                Ok(Some(kept)) => done.kept.push(kept),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => done.failures.push(error),
            }
        }
        Ok(done)
    }
}

/// Whether a part of a path means the same, and no more than a name, on every system.
pub(crate) fn is_plain_name(part: &str) -> bool {
    let stem = path::split_package(part).0.trim_end();
    let is_device = match stem.strip_suffix(|c: char| c.is_ascii_digit()) {
        Some(numbered) => fold::is_any(numbered, &DEVICES[4..]),
        None => fold::is_any(stem, &DEVICES[..4]),
    };
    !is_device
        && !part.ends_with(['.', ' '])
        && !part.contains(|c: char| c.is_control() || r#"<>:"|?*"#.contains(c))
}

/// Returns the path of a file that was kept instead.
fn write_one(
    name: &str,
    file: &File<'_>,
    folder: &Path,
    overwrite: Overwrite,
    refuse_input: &dyn Fn(&Path, &File<'_>) -> Result<()>,
    progress: &Progress,
) -> Result<Option<PathBuf>> {
    progress.advance(0)?;
    let refused = |cause: String| Error::Refused { path: file.describe(), cause };
    // A mount point may be a whole Windows path, whose drive is no folder.
    let name =
        name.split_once(":/").filter(|(drive, _)| drive.len() == 1).map_or(name, |(_, rest)| rest);
    let mut target = folder.to_owned();
    for part in name.split(['/', '\\']).filter(|part| !part.is_empty()) {
        if !is_plain_name(part) {
            return Err(refused(format!(
                "not extracted, because \"{part}\" is not safe in a path"
            )));
        }
        target.push(part);
        if target.is_symlink() {
            return Err(refused(format!("not extracted, because {} is a link", target.display())));
        }
    }
    if target.exists() && (overwrite == Overwrite::Never || target == folder) {
        return progress.advance(file.size()).map(|()| Some(target));
    }
    refuse_input(&target, file)?;
    let mut damage = None;
    let fill = |out: &mut dyn io::Write| {
        let mut sink = |piece: &[u8]| {
            out.write_all(piece)
                .map_err(|source| Error::Write { path: target.display().to_string(), source })?;
            progress.advance(piece.len() as u64)
        };
        file.stream(0..file.size(), &mut sink)
            .map_err(|error| io::Error::other(damage.insert(error).to_string()))
    };
    let saved = save::save_one_of_many(&target, overwrite == Overwrite::Replace, fill);
    damage.map_or(saved, Err).map(|()| None)
}
