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

mod changes;
mod copies;
mod files;
mod package;
mod parts;
mod pass;
mod read;
mod sources;
mod summary;

pub(crate) use changes::{ChangedPart, changes};
pub use package::{Export, Mesh, Nanite, PackageContents};
pub(crate) use parts::Part;
pub(crate) use pass::{Contents, Differences, Unread};
pub(crate) use sources::Sources;
pub(crate) use summary::{PackageSummary, TextureSummary};

pub use crate::format::contents::{Lod, Mip, PixelFormat, Place, Saving, Sound, Texture};
