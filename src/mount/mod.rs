//! The game's file system, through which every byte of a build is read: paks, IoStore containers
//! and folders laid over each other in the engine's order, with its root paths and plugins.
//!
//! A file's path is that which the game uses, such as `../../../MyGame/Config/DefaultGame.ini`.
//! The leading `../` may be left out, and letter case does not matter.
//!
//! ```
//! use cookscope::{OpenOptions, Progress};
//!
//! // For your own game: `MountEngine::start("D:/Packaged/Windows/MyGame", "Windows", …)`.
//! let project = cookscope::sample::project()?;
//! let staged = project.find_build("Windows@staged")?;
//! let mut mounts = project.mount(staged, &OpenOptions::default(), &Progress::default())?;
//!
//! let registry = "Saltmarsh/AssetRegistry.bin";
//! let holder = |mounts: &cookscope::mount::MountEngine| {
//!     mounts.open(registry).map(|file| file.mount().map(|mount| mount.name().to_owned()))
//! };
//! assert_eq!(holder(&mounts)?.as_deref(), Some("pakchunk0-Windows_0_P.pak"));
//! mounts.unmount("pakchunk0-Windows_0_P.pak")?;
//! assert_eq!(holder(&mounts)?.as_deref(), Some("pakchunk0-Windows.pak"));
//! # Ok::<(), cookscope::Error>(())
//! ```

mod accounts;
mod assumed_roots;
mod console;
mod container;
pub(crate) mod disk;
mod engine;
mod event;
mod extract;
mod faults;
mod file;
mod file_class;
mod install;
mod key_file;
mod listing;
mod lookup;
mod loose;
mod mounted;
mod options;
mod order;
pub(crate) mod package_files;
mod packages;
pub(crate) mod path;
mod plugin;
mod plugin_discovery;
mod roots;
mod same_content;
mod shared_index;
mod startup;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

pub use container::{ByteSplit, ContainerKind, Encryption};
pub(crate) use container::{pair_of, toc_of};
pub(crate) use disk::{
    Archive, ArchiveEntry, ArchiveFolder, DirEntry, FileSystem, GaveUp, Handle, MAX_TEXT_BYTES,
    MemorySource, ancestors, join, unpack, with_read_ahead,
};
pub use engine::MountEngine;
pub use event::MountEvent;
#[cfg(feature = "download")]
pub(crate) use extract::is_plain_name;
pub(crate) use extract::{Extracted, Overwrite};
pub(crate) use faults::ANY_CONTAINER;
pub use file::File;
pub(crate) use file_class::{FileClass, in_game, is_never_installed};
pub(crate) use listing::matcher;
pub use listing::{ListedFile, Listing};
pub(crate) use lookup::{UNNAMED, stored_id};
pub use mounted::Mount;
pub use options::MountOptions;
pub use order::MountPolicy;
pub(crate) use package_files::PackageFiles;
pub(crate) use packages::{StoredPackage, StoredPackages};
pub use plugin::Plugin;
pub use roots::RootPaths;

pub use crate::format::crypto::Key;
