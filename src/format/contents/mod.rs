//! What the exports of a cooked package hold: textures, sounds and meshes.
//!
//! No property is decoded, since most cooks cannot be without the game's classes. Each reader finds
//! its data by a pattern instead, and accepts it only if every size in it fits the others.

mod bulk;
mod mesh;
mod mip_chain;
mod pixel_format;
pub(crate) mod sound;
#[cfg(test)]
mod tests;
pub(crate) mod texture;
mod virtual_texture;
pub(crate) mod write;

pub use bulk::Place;
pub(crate) use bulk::{BulkFile, ExportBytes, Payload};
pub use mesh::Lod;
pub(crate) use mesh::lods;
pub(crate) use mip_chain::MipChain;
pub use mip_chain::{Mip, Saving};
pub use pixel_format::PixelFormat;
pub use sound::Sound;
pub use texture::Texture;
