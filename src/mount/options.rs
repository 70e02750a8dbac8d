//! The choices that a game's build and its command line make about mounting.

use std::path::PathBuf;

use super::{Key, MountPolicy};

/// How a [`MountEngine`](super::MountEngine) behaves. The default is a shipping game with no keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MountOptions {
    /// Each is tried on each encrypted container. They are never printed or saved.
    pub keys: Vec<Key>,
    /// The rules for patches and ties.
    pub policy: MountPolicy,
    /// Reads package files that are in no container, as `EXCLUDE_NONPAK_UE_EXTENSIONS=0` does.
    pub allow_loose_assets: bool,
    /// Refuses loose settings other than the user's, as `DISABLE_NONUFS_INI_WHEN_COOKED` does.
    pub refuse_loose_ini: bool,
    /// Puts permitted loose files before containers, as `-LookLooseFirst` does.
    pub loose_first: bool,
    /// The cooked folder of a game without containers, as `-Sandbox=`. Without it,
    /// `Saved/Cooked/<Platform>` is used if that is there.
    pub sandbox: Option<PathBuf>,
    /// More folders to mount at startup, as `-pakdir=`.
    pub extra_folders: Vec<PathBuf>,
    /// If not empty, the only names to mount at startup, without extension, as `-paklist=`.
    pub only: Vec<String>,
    /// A pattern for the names to mount at startup, as `-StartupPaksWildcard=`. One that matches
    /// nothing mounts everything.
    pub wildcard: Option<String>,
    /// Passes over containers with `optional` in their name, as `-SkipOptionalPakFiles` does.
    pub skip_optional: bool,
    /// Mounts no container at startup, as `-NoPak` does.
    pub no_containers: bool,
}
