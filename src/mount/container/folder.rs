//! A folder of loose files, listed once so that it can be mounted like a container.

use rayon::prelude::*;

use super::index::Index;
use crate::mount::disk::{FileSystem, Handle, join};
use crate::mount::path;
use crate::name::NameTable;
use crate::{Error, Progress, Result};

#[derive(Debug)]
pub(super) struct Folder {
    files: FileSystem,
    path: String,
    pub sizes: Vec<u64>,
}

pub(super) fn scan(
    files: &FileSystem,
    folder: &str,
    progress: &Progress,
) -> Result<(Index, Folder, Vec<Error>)> {
    progress.begin("Listing files", 0)?;
    let (found, mut problems) = files.walk(folder, |_| true, progress)?;
    let measure =
        |file: &String| progress.advance(0).map(|()| files.open(file).map(|file| file.size));
    let measured: Vec<_> = found.par_iter().map(measure).collect::<Result<_>>()?;

    let (mut paths, mut sizes, prefix) =
        (NameTable::default(), Vec::new(), path::as_folder(folder).len());
    for (file, size) in found.iter().zip(measured) {
        match size {
            Ok(size) => {
                paths.push(&file[prefix..]);
                sizes.push(size);
            }
            Err(error) => problems.push(error),
        }
    }
    let index = Index { path: files.describe(folder), mount_point: path::ROOT.to_owned(), paths };
    Ok((index, Folder { files: files.clone(), path: folder.to_owned(), sizes }, problems))
}

impl Folder {
    pub fn open(&self, file: &str) -> Result<Handle> {
        self.files.open(&join(&self.path, file))
    }
}
