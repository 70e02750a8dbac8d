//! What every kind of container says of itself and of its files.

use crate::format::compression::NONE;
use crate::name::NameTable;

/// The part of an index that paks, IoStore containers and folders have in common.
pub(super) struct Index {
    /// The container's path, as shown to a user.
    pub path: String,
    pub mount_point: String,
    pub paths: NameTable,
}

/// What an index says of one file.
#[derive(Clone, Copy, Debug)]
pub(in crate::mount) struct FileInfo<'a> {
    pub size: u64,
    pub stored_size: u64,
    pub disk_bytes: u64,
    pub method: &'a str,
    pub encrypted: bool,
}

impl FileInfo<'_> {
    pub fn plain(size: u64) -> Self {
        Self { size, stored_size: size, disk_bytes: size, method: NONE, encrypted: false }
    }
}
