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

mod copies;
mod files;
mod package;
mod parts;
mod pass;
mod read;
mod sources;
mod summary;

pub(crate) use copies::Copies;
pub use package::{Export, Mesh, PackageContents};
pub(crate) use parts::Part;
pub(crate) use pass::{Contents, Unread};
pub(crate) use sources::Sources;
pub(crate) use summary::{MeshSummary, PackageSummary, SoundSummary, TextureSummary};

pub use crate::format::contents::{Lod, Mip, PixelFormat, Place, Saving, Sound, Texture};
