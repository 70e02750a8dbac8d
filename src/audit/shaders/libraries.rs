//! Reads the tables of a build's shader libraries.

use rayon::prelude::*;

use super::files::file_name;
use crate::format::shader::LibraryName;
use crate::format::shader::library::{Layout, Library};
use crate::mount::{File, path};
use crate::{Error, Progress, Result};

/// A header is a version, or in a Metal map the name of a format and two counts.
const HEADER_BYTES: u64 = 256;

/// A library whose tables were read.
pub(crate) struct OpenLibrary<'a> {
    pub file: File<'a>,
    pub file_name: String,
    pub name: LibraryName,
    pub tables: Library,
    pub tables_hash: blake3::Hash,
    size: u64,
    pub stored_size: u64,
}

impl<'a> OpenLibrary<'a> {
    pub fn read(file: &File<'a>) -> Result<Self> {
        let (file_name, size) = (file_name(file), file.size());
        let count_at =
            |at: u64| Some(u32::from_le_bytes(file.read_range(at..at + 4).ok()?.try_into().ok()?));
        let is_metal = path::has_extension(&file_name, "metalmap");
        let layouts =
            Layout::candidates(&file.read_start(HEADER_BYTES)?, size, is_metal, &count_at)
                .map_err(file.refused())?;
        let mut first_error = None;
        for layout in layouts {
            let bytes = file.read_start(layout.table_bytes)?;
            match rayon::join(|| layout.read(&bytes, size), || blake3::hash(&bytes)) {
                (Ok(tables), tables_hash) => {
                    let name = LibraryName::of(&file_name);
                    return Ok(Self {
                        file: file.clone(),
                        file_name,
                        name,
                        tables,
                        tables_hash,
                        size,
                        stored_size: file.stored_size(),
                    });
                }
                (Err(error), _) => first_error = first_error.or(Some(error)),
            }
        }
        Err(file.refused()(first_error.expect("there is a layout, or finding them has failed")))
    }

    /// What some of its bytes take in a pak that compresses it.
    pub fn scaled(&self, bytes: u32) -> u64 {
        if self.stored_size == self.size || self.tables.groups.is_some() {
            bytes.into()
        } else {
            (u128::from(bytes) * u128::from(self.stored_size) / u128::from(self.size.max(1))) as u64
        }
    }

    /// The part of its file that is no code.
    pub fn index_bytes(&self) -> u64 {
        match self.tables.groups {
            Some(_) => self.stored_size,
            None => {
                self.stored_size
                    - self
                        .tables
                        .shaders
                        .iter()
                        .map(|shader| self.scaled(shader.bytes))
                        .sum::<u64>()
            }
        }
    }
}

/// The libraries of a build, in the order of their names.
pub(super) struct Libraries<'a> {
    pub open: Vec<OpenLibrary<'a>>,
    pub unread: Vec<(File<'a>, Error)>,
}

impl<'a> Libraries<'a> {
    pub fn read(files: &[File<'a>], progress: &Progress) -> Result<Self> {
        progress.begin("Reading shader libraries", files.len() as u64)?;
        let read = |file| progress.advance(1).map(|()| OpenLibrary::read(file));
        let results: Vec<_> = files.par_iter().map(read).collect::<Result<_>>()?;
        let (mut open, mut unread) = (Vec::new(), Vec::new());
        for (file, result) in files.iter().zip(results) {
            match result {
                Ok(library) => open.push(library),
                Err(error) => unread.push((file.clone(), error)),
            }
        }
        open.sort_by_cached_key(|library| library.file_name.to_ascii_lowercase());
        Ok(Self { open, unread })
    }
}
