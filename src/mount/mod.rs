//! The file system through which every byte of a build is read.
//!
//! Paths are relative, use `/`, and ignore case, as the engine's do.

mod folder;
mod memory;
mod source;

use std::io;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

pub(crate) use folder::FolderSource;
pub(crate) use memory::MemorySource;
pub(crate) use source::{Entry, FileInfo, Source};

use crate::format::text;
use crate::name::fold;
use crate::{Error, Progress, Result};

/// The largest settings file that is read. Real ones stay below 1 MiB.
const LARGEST_TEXT: u64 = 16 << 20;
/// How much is read between two looks at the Cancel button.
const READ_STEP: usize = 16 << 20;

/// Sources laid over each other. For each file, the first source that has it wins.
#[derive(Clone, Debug)]
pub(crate) struct FileSystem {
    sources: Vec<Arc<dyn Source>>,
}

/// `folder/name`, where an empty folder is the root.
pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// `path`, then each folder above it, ending with the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(parent, _)| parent))
    })
}

impl FileSystem {
    pub fn new(source: impl Source + 'static) -> Self {
        Self { sources: vec![Arc::new(source)] }
    }

    /// The folder that holds one file on disk, and that file's path in it.
    pub fn around(file: &Path) -> (Self, String) {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (Self::new(FolderSource::new(file.parent().unwrap_or(file))), name)
    }

    /// The source that supplies `path`, with what it knows of the file.
    fn find(&self, path: &str) -> Result<(&dyn Source, FileInfo)> {
        for source in &self.sources {
            match source.info(path) {
                Err(error) if is_absent(&error) => {}
                found => {
                    return Ok((source.as_ref(), found.map_err(failed(source.as_ref(), path))?));
                }
            }
        }
        let source = io::Error::new(io::ErrorKind::NotFound, "no such file");
        Err(Error::Read { path: self.describe(path), source })
    }

    /// Whether something is at `path`, readable or not.
    pub fn has_file(&self, path: &str) -> bool {
        self.sources.iter().any(|source| !source.info(path).is_err_and(|error| is_absent(&error)))
    }

    pub fn info(&self, path: &str) -> Result<FileInfo> {
        Ok(self.find(path)?.1)
    }

    /// The path as a user knows it.
    pub fn describe(&self, path: &str) -> String {
        let holder = self.sources.iter().find(|source| source.info(path).is_ok());
        holder
            .or(self.sources.first())
            .map_or_else(|| path.to_owned(), |source| source.describe(path))
    }

    /// What all sources hold in a folder, sorted by name.
    pub fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for source in &self.sources {
            match source.list(folder) {
                Err(error) if is_absent(&error) => {}
                listed => entries.extend(listed.map_err(failed(source.as_ref(), folder))?),
            }
        }
        entries.sort_by(|a, b| fold::cmp(&a.name, &b.name).then_with(|| a.name.cmp(&b.name)));
        entries.dedup_by(|a, b| a.name == b.name);
        Ok(entries)
    }

    /// Up to `length` bytes from the start of a file.
    pub fn read_start(&self, path: &str, length: usize) -> Result<Vec<u8>> {
        let (source, info) = self.find(path)?;
        let mut bytes = vec![0; info.size.min(length as u64) as usize];
        source.read_at(path, 0, &mut bytes).map_err(failed(source, path))?;
        Ok(bytes)
    }

    /// A whole file of at most `limit` bytes. With `may_map`, the result can be a memory map, which
    /// is faster but holds on to the file for as long as it lives.
    pub fn read(
        &self,
        path: &str,
        limit: u64,
        may_map: bool,
        progress: &Progress,
    ) -> Result<Bytes> {
        let (source, info) = self.find(path)?;
        let fail = failed(source, path);
        let Some(size) = usize::try_from(info.size).ok().filter(|_| info.size <= limit) else {
            let cause =
                format!("it has {} bytes, and the limit for such a file is {limit}", info.size);
            return Err(fail(io::Error::new(io::ErrorKind::FileTooLarge, cause)));
        };
        if let Some(mapped) = may_map.then(|| source.map(path)).flatten() {
            return Ok(mapped);
        }
        let mut bytes = vec![0; size];
        for (index, part) in bytes.chunks_mut(READ_STEP).enumerate() {
            source.read_at(path, (index * READ_STEP) as u64, part).map_err(&fail)?;
            progress.advance(part.len() as u64)?;
        }
        Ok(bytes.into())
    }

    /// A text file, decoded from whichever encoding it was saved in.
    pub fn read_text(&self, path: &str) -> Result<String> {
        let bytes = self.read(path, LARGEST_TEXT, false, &Progress::default())?;
        text::decode_file(&bytes)
            .map_err(|source| Error::Format { path: self.describe(path), source })
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn failed<'a>(source: &'a dyn Source, path: &'a str) -> impl Fn(io::Error) -> Error + 'a {
    move |error| Error::Read { path: source.describe(path), source: error }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same two files, on disk and in memory.
    fn both_sources(folder: &Path) -> [FileSystem; 2] {
        let files = [("Config/DefaultGame.ini", "abcdef"), ("Game.uproject", "")];
        std::fs::create_dir(folder.join("Config")).unwrap();
        for (path, text) in files {
            std::fs::write(folder.join(path), text).unwrap();
        }
        let memory =
            MemorySource::new("memory", files.map(|(path, text)| (path.to_owned(), text.into())));
        [FileSystem::new(FolderSource::new(folder)), FileSystem::new(memory)]
    }

    #[test]
    fn paths_ignore_case_on_disk_and_in_memory() {
        let folder = tempfile::tempdir().unwrap();
        for files in both_sources(folder.path()) {
            assert_eq!(files.read_text("config/DEFAULTGAME.INI").unwrap(), "abcdef");
            assert_eq!(files.read_start("Config/DefaultGame.ini", 2).unwrap(), b"ab");
            let root: Vec<_> =
                files.list("").unwrap().into_iter().map(|e| (e.name, e.is_folder)).collect();
            assert_eq!(root, [("Config".to_owned(), true), ("Game.uproject".to_owned(), false)]);
            assert_eq!(files.list("CONFIG").unwrap()[0].name, "DefaultGame.ini");
            assert!(!files.has_file("Game.uproject/Inner"));
        }
    }

    #[test]
    fn a_missing_or_oversized_file_is_named() {
        let folder = tempfile::tempdir().unwrap();
        for files in both_sources(folder.path()) {
            assert!(files.read_text("Gone.ini").unwrap_err().to_string().contains("Gone.ini"));
            let error = files
                .read("Config/DefaultGame.ini", 5, true, &Progress::default())
                .unwrap_err()
                .to_string();
            assert!(error.contains("DefaultGame.ini") && error.contains("limit"), "{error}");
        }
    }
}
