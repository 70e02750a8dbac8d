//! The audit table: its columns, and the search and sort that give its rows.

pub(super) mod cell;
pub(super) mod cells;
pub(super) mod column;
pub(crate) mod facets;
pub(super) mod filter;
pub(super) mod query;
pub(super) mod rows;
pub(super) mod sort;
mod text_columns;
mod texture_columns;
