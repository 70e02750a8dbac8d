//! Files held in memory as a source.

use std::collections::BTreeMap;
use std::io;

use bytes::Bytes;

use super::{Entry, FileInfo, Source};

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

    fn content(&self, path: &str) -> io::Result<&Bytes> {
        let found = self.files.get(&path.to_ascii_lowercase());
        found.map(|(_, bytes)| bytes).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Source for MemorySource {
    fn describe(&self, path: &str) -> String {
        format!("{}/{path}", self.label)
    }

    fn info(&self, path: &str) -> io::Result<FileInfo> {
        Ok(FileInfo { size: self.content(path)?.len() as u64, modified: None })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let prefix = super::join(&folder.to_ascii_lowercase(), "");
        let inside =
            self.files.range(prefix.clone()..).take_while(|(key, _)| key.starts_with(&prefix));
        let entries = inside.map(|(_, (path, _))| {
            let rest = &path[prefix.len()..];
            let folder = rest.split_once('/').map(|(name, _)| name);
            Entry {
                name: folder.unwrap_or(rest).to_owned(),
                is_folder: folder.is_some(),
                link_target: None,
            }
        });
        let mut entries: Vec<Entry> = entries.collect();
        entries.dedup_by(|a, b| a.name.eq_ignore_ascii_case(&b.name));
        Ok(entries)
    }

    fn read_at(&self, path: &str, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let content = self.content(path)?;
        let rest = usize::try_from(offset).ok().and_then(|offset| content.get(offset..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
    }

    fn map(&self, path: &str) -> Option<Bytes> {
        self.content(path).ok().cloned()
    }
}
