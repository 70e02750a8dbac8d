//! A container in its place: with an order and a mount point.

use std::sync::Arc;

use super::container::Container;
use super::{ByteSplit, ContainerKind, Encryption, order, path};
use crate::format::compression::NONE;
use crate::name::fold;

/// A mounted pak, IoStore container or folder.
#[derive(Clone, Debug)]
pub struct Mount {
    pub(super) container: Arc<Container>,
    pub(super) order: i32,
    /// Counts up with each mount, for ties.
    pub(super) sequence: u64,
    pub(super) is_manual: bool,
    mount_point: String,
    /// The mount point from the root: empty, or ending in `/`.
    pub(super) prefix: String,
}

impl Mount {
    pub(super) fn new(
        container: Container,
        order: i32,
        mount_point: Option<&str>,
        is_manual: bool,
    ) -> Self {
        let mount_point = path::as_folder(mount_point.unwrap_or(&container.mount_point));
        let prefix = path::from_root(&mount_point).into_owned();
        Self { container: Arc::new(container), order, sequence: 0, is_manual, mount_point, prefix }
    }

    /// Where it is, as shown to a user.
    pub fn path(&self) -> &str {
        &self.container.path
    }

    /// The last part of its path.
    pub fn name(&self) -> &str {
        path::file_name(self.path())
    }

    /// What sort of container it is.
    pub fn kind(&self) -> ContainerKind {
        self.container.kind()
    }

    /// The pak or TOC version; `None` for a folder.
    pub fn version(&self) -> Option<u32> {
        self.container.version()
    }

    /// Its base order and patch bonus. The higher wins.
    pub fn order(&self) -> i32 {
        self.order
    }

    /// The folder that its files appear in.
    pub fn mount_point(&self) -> &str {
        &self.mount_point
    }

    /// Its chunk number, from its footer or its name.
    pub fn chunk(&self) -> Option<i32> {
        self.container.chunk_number().or_else(|| order::chunk_number(self.path()))
    }

    /// Whether its name ends in `_P`.
    pub fn is_patch(&self) -> bool {
        self.kind() != ContainerKind::Folder && order::patch_number(self.path()).is_some()
    }

    /// How its index or any of its files is encrypted.
    pub fn encryption(&self) -> Option<Encryption> {
        self.container.encryption()
    }

    /// The compression methods that its files use, sorted.
    pub fn methods(&self) -> Vec<&str> {
        let mut methods = Vec::new();
        for method in (0..self.container.len()).map(|file| self.container.file_info(file).method) {
            methods.extend((method != NONE && !methods.contains(&method)).then_some(method));
        }
        methods.sort_unstable();
        methods
    }

    /// The size of its files on disk; `None` if a `.ucas` is missing.
    pub fn disk_bytes(&self) -> Option<u64> {
        self.container.disk_bytes()
    }

    /// Where its bytes go. The parts add up to [`Self::disk_bytes`]. A `.ucas` that is missing or cut
    /// short counts up to the end of its last block.
    pub fn byte_split(&self) -> ByteSplit {
        self.container.byte_split()
    }

    pub(crate) fn index_file(&self) -> Option<&super::Handle> {
        self.container.index_file()
    }

    /// Its `.pak`, or its `.utoc` and each `.ucas` that is there.
    pub(crate) fn disk_files(&self) -> Vec<&super::Handle> {
        self.container.disk_files()
    }

    pub(crate) fn is_manual(&self) -> bool {
        self.is_manual
    }

    /// Whether it is a `.o.utoc`, which holds editor data for the container of its name.
    pub(super) fn is_optional_segment(&self) -> bool {
        fold::strip_suffix(self.path(), ".o.utoc").is_some()
    }

    pub(crate) fn is_global(&self) -> bool {
        self.name().eq_ignore_ascii_case("global.utoc")
    }

    /// Such as `pak v11`.
    pub(crate) fn format_label(&self) -> String {
        match (self.kind(), self.version()) {
            (ContainerKind::Pak, Some(version)) => format!("pak v{version}"),
            (_, Some(version)) => format!("IoStore v{version}"),
            (_, None) => "folder".to_owned(),
        }
    }

    pub(crate) fn compression_label(&self) -> String {
        Some(self.methods().join("+"))
            .filter(|methods| !methods.is_empty())
            .unwrap_or_else(|| "none".to_owned())
    }

    pub(crate) fn encryption_label(&self) -> &'static str {
        match self.encryption() {
            None => "none",
            Some(Encryption::Ecb) => "AES-256 ECB",
            Some(Encryption::Ctr) => "AES-256 CTR",
        }
    }

    /// Whether the two are the `.pak` and the `.utoc` of one name, or are the same.
    pub(super) fn is_paired_with(&self, other: &Self) -> bool {
        let are_files =
            self.kind() != ContainerKind::Folder && other.kind() != ContainerKind::Folder;
        self.path() == other.path()
            || are_files && path::stem(self.path()).eq_ignore_ascii_case(path::stem(other.path()))
    }
}
