//! Turns bytes into plain data, and back. No policy lives here.

mod cursor;
mod error;
pub(crate) mod ini;
pub(crate) mod registry;
pub(crate) mod text;

use cursor::Cursor;
pub use error::FormatError;

pub(crate) type Result<T> = std::result::Result<T, FormatError>;
