//! How to open a build.

use std::path::PathBuf;
use std::sync::Arc;

use crate::format::memreport::MemReport;
use crate::manage::{Edits, GameHooks, Mode};
use crate::mount::MountOptions;

/// How to open a build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenOptions {
    /// A file to use in place of the project's `Config/DefaultGame.ini`.
    pub ini: Option<PathBuf>,
    /// Where the management graph comes from.
    pub management: Mode,
    /// Treats every map as a primary asset, wherever it lies. Management is then computed.
    pub all_maps: bool,
    /// Edits to lay over the project's rules. Management is then computed, and chunks predicted.
    pub what_if: Option<Edits>,
    /// What the game's own Asset Manager does beyond its settings.
    pub hooks: GameHooks,
    /// Keeps the whole of a registry that is compressed in an archive, instead of copying its tags
    /// out and freeing the rest. That opens faster and holds more memory. Any other registry is read
    /// in parts. No file is ever mapped, so a cook can replace it while the build is open.
    pub map_files: bool,
    /// Keys, and the rules for mounting.
    pub mounting: MountOptions,
    /// Containers to mount after the build's own, as a game mounts what it has downloaded.
    pub extra_containers: Vec<PathBuf>,
    pub(crate) reports: Reports,
}

/// The memory reports that are set beside a build.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reports {
    pub latest: Option<Arc<MemReport>>,
    /// One to compare that with.
    pub earlier: Option<Arc<MemReport>>,
}
