//! What a build's shaders take, and which packages they belong to. Only tables are read, never code.
//!
//! A *unit* is what is stored as one piece: a shader of a library file, or a group of shaders in
//! IoStore. Its *users* are the packages whose shader maps hold it. The units that have the same
//! users form a *pool*, and every figure is a sum of pools.

mod caveats;
pub(super) mod figures;
mod files;
mod libraries;
mod pass;
mod patch;
mod pools;
mod purposes;
pub(crate) mod read;
mod search;
mod sizes;
#[cfg(test)]
mod tests;
mod ties;
mod unattributed;
mod users;

pub(crate) use figures::FIGURES;
pub(crate) use pass::known;
pub(crate) use pass::restore;
pub(crate) use pass::total;
pub(crate) use patch::ShaderPatch;
pub(crate) use purposes::Purposes;
pub(crate) use search::may_have_shaders;
pub use sizes::PackageShaders;
pub use sizes::ShaderLibrary;
pub use sizes::Shaders;
pub(crate) use sizes::{Portion, StoredShaders};
pub use unattributed::Unattributed;
