//! Turns bytes into plain data, and back. No policy lives here.

mod byte_source;
pub(crate) mod compression;
pub(crate) mod contents;
pub(crate) mod cook_metadata;
pub(crate) mod crypto;
mod cursor;
pub(crate) mod descriptor;
mod error;
mod expansion_limit;
pub(crate) mod ini;
pub(crate) mod iostore;
pub(crate) mod key_file;
pub(crate) mod manifest;
pub(crate) mod memreport;
mod name_batch;
pub(crate) mod package;
pub(crate) mod pak;
pub(crate) mod pak_file_rules;
pub(crate) mod registry;
pub(crate) mod shader;
pub(crate) mod source_code;
pub(crate) mod stated_length;
pub(crate) mod text;
pub(crate) mod write_le;

pub(crate) use byte_source::{ByteSource, zeroed};
pub(crate) use cursor::Cursor;
pub use error::FormatError;
use expansion_limit::ExpansionLimit;

pub(crate) type Result<T> = std::result::Result<T, FormatError>;
