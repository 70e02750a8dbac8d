//! Loads assets at run time, as a game does: soft references, a streamable manager with handles,
//! the asset manager with bundles, and object libraries.
//!
//! Worker threads read, decrypt and decompress a package and its hard dependencies, and a decoder
//! turns the bytes into an object. Callbacks run, and memory is freed, when the program ticks.
//!
//! ```
//! use cookscope::loader::{LoadOptions, Package, SoftPtr, StreamableManager};
//! use cookscope::{OpenOptions, Progress};
//!
//! let project = cookscope::sample::project()?;
//! let build = project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())?;
//! let manager = StreamableManager::new(build.shared_mounts(), 2);
//!
//! let harpoon = SoftPtr::<Package>::new("/Game/Weapons/Harpoon/BP_Harpoon");
//! assert!(harpoon.get(&manager).is_none());
//! let handle = manager.request([&harpoon], LoadOptions::new())?;
//! handle.wait();
//! assert!(!harpoon.get(&manager).unwrap().imports.is_empty());
//!
//! drop(handle);
//! manager.tick();
//! assert_eq!(manager.resident_bytes(), 0);
//! # Ok::<(), cookscope::Error>(())
//! ```
#![doc = include_str!("engine_names.md")]

pub(crate) mod assets;
#[cfg(feature = "download")]
pub mod download;
mod estimate;
mod graph;
mod handle;
mod holding_totals;
mod holdings;
mod library;
mod mounted;
mod package;
mod path;
mod request;
mod requests;
mod residency;
mod streamable;

#[cfg(test)]
mod tests;
mod workers;

pub use assets::{
    AssetData, AssetManager, BundleChange, BundleData, BundleQuery, ChunkInstaller, StartupHooks,
};
pub(crate) use estimate::Estimate;
pub use handle::{AssetStatus, Finished, Handle, LoadProgress, LoadState};
pub(crate) use holdings::{HeldPackage, Holdings};
pub use library::ObjectLibrary;
pub use mounted::SharedMounts;
pub use package::{Decoded, Loaded, Object, Package, PackageAsset, PackageSource};
pub use path::{SoftObjectPath, SoftPtr};
pub use request::LoadOptions;
pub(crate) use residency::total;
pub use residency::{ActiveHandle, Holder, Residency, ResidentPackage};
pub use streamable::StreamableManager;
