//! Builds the management graph: which primary assets there are, and which packages each manages.

mod claims;
mod inferred_labels;
pub(super) mod labels;
pub(super) mod plan;
mod registration;
pub(super) mod walk;

pub(super) mod assumed;
