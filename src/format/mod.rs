//! Turns bytes into plain data, and back. No policy lives here.

mod allowance;
pub(crate) mod compression;
pub(crate) mod crypto;
mod cursor;
pub(crate) mod descriptor;
mod error;
pub(crate) mod ini;
pub(crate) mod iostore;
pub(crate) mod key_file;
mod name_batch;
pub(crate) mod package;
pub(crate) mod pak;
pub(crate) mod pak_file_rules;
pub(crate) mod put;
pub(crate) mod registry;
pub(crate) mod text;

use allowance::Allowance;
pub(crate) use cursor::Cursor;
pub use error::FormatError;

pub(crate) type Result<T> = std::result::Result<T, FormatError>;
