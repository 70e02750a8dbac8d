//! References between packages: who refers to what, why a package ships, and what a cut saves.

pub(crate) mod graph;
pub(super) mod references;
pub(super) mod saving;
pub(super) mod why;
