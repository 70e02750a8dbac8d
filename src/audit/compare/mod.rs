//! Compares two builds.

pub(crate) mod diff;
pub(super) mod lists;
pub(super) mod patch;
pub(super) mod removals;
pub(super) mod subtotals;
#[cfg(test)]
mod tests;
