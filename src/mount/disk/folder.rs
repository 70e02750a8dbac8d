//! A folder on disk as a source. It holds no file open between calls.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{DirEntry, Handle, Source};

#[derive(Debug)]
pub(crate) struct FolderSource {
    root: PathBuf,
}

impl FolderSource {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned() }
    }

    /// Finds the path on disk, also where the disk minds letter case and the spelling differs.
    fn locate(&self, path: &str) -> PathBuf {
        let parts = Vec::from_iter(path.split('/').filter(|part| !part.is_empty()));
        let start = |count: usize| {
            let mut start = self.root.clone();
            start.extend(&parts[..count]);
            start
        };
        // Mostly all is there as it is spelt, or all but the last name.
        let spelt_right = (1..=parts.len()).rev().find(|&count| start(count).exists()).unwrap_or(0);
        let mut found = start(spelt_right);
        for (at, part) in parts[spelt_right..].iter().enumerate() {
            let exact = found.join(part);
            found = if at > 0 && exact.exists() {
                exact
            } else {
                find_ignoring_case(&found, part).unwrap_or(exact)
            };
        }
        if found.as_os_str().is_empty() { ".".into() } else { found }
    }
}

/// Names are compared as [`Source::list`] shows them, so one that is not Unicode is found too.
fn find_ignoring_case(folder: &Path, name: &str) -> Option<PathBuf> {
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let names = fs::read_dir(listed).ok()?.flatten().map(|entry| entry.file_name());
    let found = names.filter(|other| other.to_string_lossy().eq_ignore_ascii_case(name)).min()?;
    Some(folder.join(found))
}

impl Source for FolderSource {
    fn describe(&self, path: &str) -> String {
        self.locate(path).display().to_string()
    }

    fn open(&self, path: &str) -> io::Result<Handle> {
        let path = self.locate(path);
        let metadata = fs::metadata(&path)?;
        if !metadata.is_file() {
            // Opening a pipe would wait for ever.
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(Handle::on_disk(path, &metadata))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<DirEntry>> {
        let folder = self.locate(folder);
        // A link back to a folder above would make the tree endless, so it is not shown as a folder.
        let is_not_a_loop = |target: &PathBuf| {
            target.is_dir() && !fs::canonicalize(&folder).is_ok_and(|here| here.starts_with(target))
        };
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let kind = entry.file_type()?;
            let link_target = kind.is_symlink().then(|| fs::canonicalize(entry.path()).ok());
            let link_target = link_target.flatten().filter(is_not_a_loop);
            let name = entry.file_name().to_string_lossy().into_owned();
            Ok(DirEntry { name, is_folder: kind.is_dir() || link_target.is_some(), link_target })
        };
        fs::read_dir(&folder)?.map(describe).collect()
    }
}
