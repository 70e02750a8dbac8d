//! What is inside cooked packages: their parts, and their textures, sounds and meshes.
//!
//! ```
//! let project = cookscope::sample::project()?;
//! let build = project.open(project.find_build("Windows")?, &Default::default(), &Default::default())?;
//! let package = build.registry().find("/Game/Maps/Harbor").expect("the sample has this map");
//!
//! let inside = build.inspect(package)?;
//! let exports: u64 = inside.exports.iter().map(|export| export.bytes).sum();
//! assert_eq!(inside.header_bytes + exports + inside.tail_bytes + inside.bulk_bytes, inside.bytes);
//! # Ok::<(), cookscope::Error>(())
//! ```

pub(crate) mod changes;
pub(super) mod columns;
mod copies;
pub(crate) mod figures;
mod inside;
mod package;
pub(crate) mod parts;
mod pass;
pub(crate) mod pictures;
mod reader;
mod sources;
mod summary;
pub(crate) mod tags;
#[cfg(test)]
mod tests;

pub(crate) use figures::{has_pixel_class, main_texture};
pub(crate) use reader::imports;

pub(crate) use changes::{ChangedPart, changes};
pub(crate) use inside::{PASS, has_bytes, inspect, known, read, restore, summary, warnings};
pub use package::{Export, Mesh, Nanite, PackageContents};
pub(crate) use parts::Part;
pub(crate) use pass::Contents;
pub(crate) use pass::Differences;
pub(crate) use sources::Sources;
pub(crate) use summary::{PackageSummary, TextureSummary};

pub use crate::format::contents::{
    Lod, Mip, PixelFormat, Place, Saving as CapSaving, Sound, Texture,
};
