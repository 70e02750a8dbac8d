//! Unreal's names: compared without regard to case, interned, and parsed into typed paths and ids.

pub(crate) mod fold;
mod path;
mod primary_id;
pub(crate) mod rank;
mod suggest;
mod table;

pub(crate) use path::{ObjectPath, PackageName};
pub use primary_id::PrimaryAssetId;
pub(crate) use suggest::{nearest, nearest_of_many};
pub(crate) use table::{Name, NameTable, split_number};
