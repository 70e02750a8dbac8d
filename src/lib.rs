//! Audits Unreal Engine builds without the engine.
//!
//! A [`Project`] lists the builds under a path. Opening one gives a [`Build`], and the [`audit`]
//! module answers questions about it.
//!
//! ```
//! use cookscope::audit::{self, Side};
//! use cookscope::{OpenOptions, Progress};
//!
//! // For your own game: `Project::discover("D:/MyGame", &progress)?`.
//! let project = cookscope::sample::project()?;
//! let progress = Progress::default();
//! let build = project.open(project.find_build("Windows")?, &OpenOptions::default(), &progress)?;
//!
//! let texture = audit::find(&build, "T_Harbor_Crane_D")?;
//! let users = audit::references(&build, texture, Side::Referencers, 1);
//! assert!(users.iter().any(|user| user.node.full_name(&build) == "Map:/Game/Maps/Harbor"));
//! # Ok::<(), cookscope::Error>(())
//! ```

// Some private helpers serve only the window. The default build still finds unused code.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

pub mod audit;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
mod build;
mod caveat;
#[doc(hidden)]
pub mod cli;
mod contain;
mod discover;
mod error;
#[cfg(any(test, fuzzing))]
#[cfg_attr(fuzzing, allow(dead_code))]
mod fixture;
mod format;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
pub mod loader;
pub mod manage;
pub mod mount;
pub mod name;
pub mod picture;
mod problem;
mod progress;
mod project;
pub mod registry;
mod report;
pub mod sample;
mod save;

mod history;
mod quantity;
mod size_text;
mod snapshot;
#[cfg(feature = "gui")]
mod ui;
mod value;

pub use build::Build;
pub use build::options::OpenOptions;
pub use caveat::{Cause, Caveat};
pub use discover::info::BuildInfo;
pub use discover::layout::BuildKind;
pub use error::{Error, Result};
pub use format::FormatError;
pub use progress::Progress;
pub use project::Project;
pub use value::Value;
