//! Where a game lies on disk, which is where its loose files are looked for.

use super::disk::FileSystem;

/// Where a game is installed.
#[derive(Clone, Debug)]
pub(super) struct Install {
    pub files: FileSystem,
    /// The folder on disk, usually the project's. `None` for containers outside any installed game.
    pub folder: Option<String>,
    /// The path of `folder` from the root. It is empty for the project's folder, because the
    /// project's name may still be corrected from its containers.
    pub game_path: String,
    pub platform: String,
    pub sandbox: Option<(FileSystem, String)>,
}
