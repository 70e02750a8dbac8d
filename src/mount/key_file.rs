//! Reads keys from a file on disk.

use std::path::Path;

use super::{FileSystem, Key, MAX_TEXT_BYTES};
use crate::format::key_file;
use crate::{Progress, Result};

impl Key {
    /// The main and the secondary keys in a cook's `Crypto.json` or a project's `DefaultCrypto.ini`.
    /// An error never quotes the file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let (files, inside) = FileSystem::around(path.as_ref());
        let file = files.open(&inside)?;
        key_file::keys(&file.read_all(MAX_TEXT_BYTES, &Progress::default())?)
            .map_err(file.refused())
    }

    /// What a user typed: a key, or the path of a file with keys. Other text may be a mistyped key,
    /// so the error does not repeat it.
    pub(crate) fn from_text_or_file(text: &str) -> Result<Vec<Self>> {
        let path = Path::new(text.trim().trim_matches('"'));
        match text.parse() {
            Err(_) if path.is_file() => Self::from_file(path),
            parsed => parsed.map(|key| vec![key]),
        }
    }
}
