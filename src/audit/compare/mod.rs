//! Compares two builds.

pub(super) mod diff;
pub(super) mod subtotals;
