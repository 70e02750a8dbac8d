//! What a place that holds files must offer.

use std::fmt::Debug;
use std::io;
use std::path::PathBuf;

use super::Handle;

#[derive(Clone, Debug)]
pub(crate) struct DirEntry {
    pub name: String,
    pub is_folder: bool,
    /// For a link to a folder, where it really is. Searches use it to avoid loops.
    pub link_target: Option<PathBuf>,
}

/// A missing file or folder is [`io::ErrorKind::NotFound`].
pub(crate) trait Source: Debug + Send + Sync {
    /// The path as a user knows it.
    fn describe(&self, path: &str) -> String;

    fn open(&self, path: &str) -> io::Result<Handle>;

    /// The entries directly in a folder, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<DirEntry>>;
}
