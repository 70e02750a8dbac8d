//! The audit table: its columns, and the search and sort that give its rows.

pub(super) mod cells;
pub(super) mod column;
pub(crate) mod disk;
pub(crate) mod facets;
pub(crate) mod filter;
pub(crate) mod group;
pub(super) mod measures;
pub(super) mod query;
pub(super) mod rows;
pub(crate) mod shipped;
pub(super) mod sort;
#[cfg(test)]
mod tests;
pub(super) mod text_columns;
pub(crate) mod usage;
