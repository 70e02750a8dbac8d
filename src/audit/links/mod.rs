//! References between packages: who refers to what, why a package ships, and what a cut saves.

mod external_actors;
pub(crate) mod graph;
pub(crate) mod places;
pub(crate) mod reasons;
pub(super) mod references;
pub(crate) mod retained;
pub(super) mod saving;
pub(crate) mod source_packages;
#[cfg(test)]
mod tests;
pub(crate) mod uncooked;
pub(crate) mod why;
