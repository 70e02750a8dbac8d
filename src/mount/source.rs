//! What a place that holds files must offer to be mounted.

use std::fmt::Debug;
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use bytes::Bytes;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FileInfo {
    pub size: u64,
    pub modified: Option<SystemTime>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: String,
    pub is_folder: bool,
    /// For a link to a folder, where it really is. Searches use it to avoid loops.
    pub link_target: Option<PathBuf>,
}

/// A missing file or folder is [`io::ErrorKind::NotFound`].
pub(crate) trait Source: Debug + Send + Sync {
    /// The path as a user knows it.
    fn describe(&self, path: &str) -> String;

    fn info(&self, path: &str) -> io::Result<FileInfo>;

    /// The entries directly in a folder, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    /// Fills `buffer` from `offset` on, or fails.
    fn read_at(&self, path: &str, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// The whole file without copying it, where that is possible.
    fn map(&self, path: &str) -> Option<Bytes>;
}
