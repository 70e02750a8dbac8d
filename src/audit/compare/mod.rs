//! Compares two builds.

pub(super) mod diff;
pub(super) mod patch;
pub(super) mod subtotals;
