//! The folder that downloads are kept in, laid out as the engine's `PakCache`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use sha1::{Digest, Sha1};

use super::manifest::{self, Manifest, ManifestFile, PARTIAL};
use crate::mount::{FileSystem, MAX_TEXT_BYTES};
use crate::name::fold;
use crate::{Error, Progress, Result, save};

const LOCAL: &str = "LocalManifest.txt";
const BUILD: &str = "CachedBuildManifest.txt";
/// The only files that are deleted without being listed.
const ENDINGS: &[&str] = &[".pak", ".utoc", ".ucas", PARTIAL];

#[derive(Debug)]
pub(super) struct Cache {
    folder: PathBuf,
    /// Those that are here, whole or in part.
    local: Mutex<Vec<ManifestFile>>,
    embedded: Option<(PathBuf, Manifest)>,
}

fn read_manifest(path: &Path) -> Result<Manifest> {
    let (files, inside) = FileSystem::around(path);
    let file = files.open(&inside)?;
    Manifest::parse(&file.read_all(MAX_TEXT_BYTES, &Progress::default())?).map_err(file.refused())
}

pub(super) fn size_of(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.len())
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    |source| Error::Write { path: path.display().to_string(), source }
}

pub(super) fn delete(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(cannot_write(path)(error)),
        _ => Ok(()),
    }
}

/// Whether a file has the listed size, and the listed hash if there is one.
pub(super) fn is_valid(path: &Path, listed: &ManifestFile) -> bool {
    let digest = || -> io::Result<Vec<u8>> {
        let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha1::new(), vec![0; 1 << 16]);
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..count]);
        }
        Ok(hasher.finalize().to_vec())
    };
    size_of(path) == Some(listed.size)
        && listed.sha1().is_none_or(|hash| digest().is_ok_and(|actual| actual == hash))
}

impl Cache {
    /// Deletes the containers that its manifest does not list, or that are larger than it says.
    pub fn open(download_folder: &Path, embedded: Option<&Path>) -> Result<Self> {
        let folder = download_folder.join("PakCache");
        fs::create_dir_all(&folder).map_err(cannot_write(&folder))?;
        let embedded = embedded.map(|folder| {
            Ok::<_, Error>((
                folder.to_owned(),
                read_manifest(&folder.join("EmbeddedManifest.txt"))?,
            ))
        });
        // Without a valid local manifest no cached file can be trusted, and all of them can be
        // downloaded again.
        let local = read_manifest(&folder.join(LOCAL)).unwrap_or_default().files;
        let cache = Self { folder, local: Mutex::new(local), embedded: embedded.transpose()? };

        for entry in fs::read_dir(&cache.folder).map_err(cannot_write(&cache.folder))?.flatten() {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            let listed = cache
                .local
                .lock()
                .iter()
                .find(|file| file.name == name.strip_suffix(PARTIAL).unwrap_or(&name))
                .cloned();
            match listed {
                Some(file) if size_of(&path) > Some(file.size) => delete(&path)?,
                // The engine keeps a partial download under the file's final name.
                Some(file) if size_of(&path) < Some(file.size) => {
                    fs::rename(&path, cache.partial_path(&file)).map_err(cannot_write(&path))?
                }
                None if path.is_file()
                    && ENDINGS.iter().any(|ending| fold::strip_suffix(&name, ending).is_some()) =>
                {
                    delete(&path)?
                }
                _ => {}
            }
        }
        Ok(cache)
    }

    pub fn complete_path(&self, file: &ManifestFile) -> PathBuf {
        self.folder.join(&file.name)
    }

    pub fn partial_path(&self, file: &ManifestFile) -> PathBuf {
        self.folder.join(format!("{}{PARTIAL}", file.name))
    }

    fn lists(&self, file: &ManifestFile) -> bool {
        self.local.lock().iter().any(|cached| cached.is_same(file))
    }

    /// The paths of its full-size copies, the one embedded in the game first.
    pub fn copies(&self, file: &ManifestFile) -> impl Iterator<Item = PathBuf> {
        let embedded = self
            .embedded
            .iter()
            .filter(|(_, listed)| listed.files.iter().any(|cached| cached.is_same(file)));
        let places = embedded
            .map(|(folder, _)| folder.join(&file.name))
            .chain(self.lists(file).then(|| self.complete_path(file)));
        places.filter(|path| size_of(path) == Some(file.size))
    }

    /// How much of it is here.
    pub fn bytes(&self, file: &ManifestFile) -> u64 {
        match self.copies(file).next() {
            Some(_) => file.size,
            None => size_of(&self.partial_path(file)).filter(|_| self.lists(file)).unwrap_or(0),
        }
    }

    /// Lists a file that is about to be fetched, in place of any other version of it.
    pub fn add_to_manifest(&self, file: &ManifestFile) -> Result<()> {
        if !self.lists(file) {
            self.remove(|cached| cached.name.eq_ignore_ascii_case(&file.name))?;
            [self.complete_path(file), self.partial_path(file)]
                .iter()
                .try_for_each(|path| delete(path))?;
            let mut local = self.local.lock();
            local.push(file.clone());
            self.write_list(&local)?;
        }
        Ok(())
    }

    pub fn listed(&self) -> Vec<ManifestFile> {
        self.local.lock().clone()
    }

    /// Returns how many it removed.
    pub fn remove(&self, is_unwanted: impl Fn(&ManifestFile) -> bool) -> Result<usize> {
        let mut local = self.local.lock();
        let (gone, kept): (Vec<_>, Vec<_>) = local.iter().cloned().partition(is_unwanted);
        if !gone.is_empty() {
            gone.iter()
                .flat_map(|file| [self.complete_path(file), self.partial_path(file)])
                .try_for_each(|path| delete(&path))?;
            *local = kept;
            self.write_list(&local)?;
        }
        Ok(gone.len())
    }

    fn write_list(&self, files: &[ManifestFile]) -> Result<()> {
        save::save(&self.folder.join(LOCAL), |out| {
            out.write_all(manifest::local_text(files).as_bytes())
        })
    }

    pub fn build_manifest(&self) -> Result<Manifest> {
        read_manifest(&self.folder.join(BUILD))
    }

    pub fn keep_build_manifest(&self, bytes: &[u8]) -> Result<()> {
        save::save(&self.folder.join(BUILD), |out| out.write_all(bytes))
    }
}
