//! Files held in memory as a source.

use std::collections::BTreeMap;
use std::io;

use bytes::Bytes;

use super::{DirEntry, Handle, Source};

#[derive(Debug)]
pub(crate) struct MemorySource {
    label: String,
    /// By lower-case path: the path as spelt, and the content.
    files: BTreeMap<String, (String, Bytes)>,
}

impl MemorySource {
    /// `label` stands in for the root folder's path in messages.
    pub fn new(label: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files = files
            .into_iter()
            .map(|(path, bytes)| (path.to_ascii_lowercase(), (path, bytes.into())));
        Self { label: label.to_owned(), files: files.collect() }
    }
}

impl Source for MemorySource {
    fn describe(&self, path: &str) -> String {
        format!("{}/{path}", self.label)
    }

    fn open(&self, path: &str) -> io::Result<Handle> {
        let (path, bytes) =
            self.files.get(&path.to_ascii_lowercase()).ok_or(io::ErrorKind::NotFound)?;
        Ok(Handle::in_memory(self.describe(path), bytes.clone()))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<DirEntry>> {
        let prefix = super::join(&folder.to_ascii_lowercase(), "");
        let inside =
            self.files.range(prefix.clone()..).take_while(|(key, _)| key.starts_with(&prefix));
        let entries = inside.map(|(_, (path, _))| {
            let rest = &path[prefix.len()..];
            let folder = rest.split_once('/').map(|(name, _)| name);
            DirEntry {
                name: folder.unwrap_or(rest).to_owned(),
                is_folder: folder.is_some(),
                link_target: None,
            }
        });
        let mut entries: Vec<DirEntry> = entries.collect();
        entries.dedup_by(|a, b| a.name.eq_ignore_ascii_case(&b.name));
        Ok(entries)
    }
}
