//! Questions about a build. Each returns plain data, for the window and the command line alike.

mod column;
pub(crate) mod details;
mod effect;
pub(crate) mod facets;
mod filter;
pub(crate) mod graph;
mod lookup;
mod node;
mod query;
mod references;
pub(crate) mod rehearsal;
pub(crate) mod rule_list;
mod sort;
mod summary;
mod table;
#[cfg(test)]
mod tests;

pub use column::{Cell, Column, Missing};
pub(crate) use column::{Cells, Shape};
pub use effect::{Agreement, Amount, Change, Effect, Moved};
pub(crate) use filter::SYNTAX as FILTER_SYNTAX;
pub use lookup::find;
pub(crate) use lookup::{by_full_name, find_exactly};
pub use node::{Node, SearchableName};
pub use query::{Query, Source};
pub(crate) use references::Kinds;
pub use references::{Reference, ReferenceKind, Side, references};
pub use summary::{EdgeCounts, Summary};
pub use table::Table;
