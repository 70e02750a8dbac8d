//! What every column is made of: its definition, the pass over the files that it needs, and its status.
//!
//! Each subject defines its own figures, and `table/column.rs` lists them.

pub(crate) mod cell;
pub(super) mod definition;
mod measure;
mod memo;
mod reader;

pub(crate) use definition::{Batch, Figure, Pass, TextColumn, Unit};
pub use measure::Measure;
pub(crate) use memo::{of_each_package, of_managed};
pub(crate) use reader::Reader;
