//! The members of one or more archives, shown as one folder.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::{Archive, DirEntry, Handle};

#[derive(Debug, Default)]
pub(crate) struct ArchiveFolder {
    /// The archives that its files come from, and any around those.
    pub archives: Vec<Archive>,
    /// By lower-case path: the path as spelt, and the file.
    files: BTreeMap<String, (String, Handle)>,
}

impl ArchiveFolder {
    /// Shows a file at `path`, in place of any that was there.
    pub fn insert(&mut self, path: &str, file: Handle) {
        self.files.insert(path.to_ascii_lowercase(), (path.to_owned(), file));
    }

    /// Lays an archive's members over the files so far.
    pub fn merge(&mut self, archive: Archive) {
        // macOS keeps each file's attributes there, under a name with the same extension.
        for entry in archive.entries().filter(|entry| !entry.path.starts_with("__MACOSX/")) {
            self.insert(entry.path, entry.file);
        }
        self.archives.push(archive);
    }

    pub fn file(&self, path: &str) -> Option<&Handle> {
        self.files.get(&path.to_ascii_lowercase()).map(|(_, file)| file)
    }

    /// The entries directly in a folder.
    pub fn list(&self, folder: &str) -> Vec<DirEntry> {
        let prefix = super::join(&folder.trim_end_matches('/').to_ascii_lowercase(), "");
        let (mut entries, mut from) = (Vec::new(), Bound::Included(prefix.clone()));
        while let Some((key, (path, _))) = (self.files.range((from, Bound::Unbounded)).next())
            .filter(|(key, _)| key.starts_with(&prefix))
        {
            let rest = &path[prefix.len()..];
            let inner = rest.split_once('/').map(|(name, _)| name);
            from = match inner {
                // `0` follows `/`, so this skips all that the inner folder holds.
                Some(name) => Bound::Included(format!("{}0", &key[..prefix.len() + name.len()])),
                None => Bound::Excluded(key.clone()),
            };
            let name = inner.unwrap_or(rest).to_owned();
            entries.push(DirEntry { name, is_folder: inner.is_some(), link_target: None });
        }
        entries
    }
}
