//! Adds up a build's packages: as a whole, in groups, and as a tree.

pub(super) mod build_size;
pub(super) mod group;
pub(super) mod measure;
pub(crate) mod overview;
pub(crate) mod size_tree;
pub(super) mod summary;
