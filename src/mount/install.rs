//! Where a game lies on disk, which is where its loose files are looked for.

use super::disk::FileSystem;

/// Where a game is installed.
#[derive(Clone, Debug)]
pub(super) struct Home {
    pub files: FileSystem,
    /// A folder on disk, and its path from the root: as a rule the project's. `None` for containers
    /// that lie anywhere.
    pub folder: Option<String>,
    /// Empty for the project's own folder, whose name may yet be learnt from its containers.
    pub place: String,
    pub platform: String,
    pub sandbox: Option<(FileSystem, String)>,
}
