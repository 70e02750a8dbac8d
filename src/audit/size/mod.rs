//! Where the bytes of a build go: the whole download as a tree, and its packages in a few totals.

mod app_share;
pub(super) mod build_size;
pub(crate) mod categories;
pub(crate) mod download;
pub(crate) mod download_file;
pub(crate) mod overview;
pub(crate) mod parts;
mod shares;
pub(super) mod summary;
mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod tree;

pub(crate) use parts::SizeParts;
pub(crate) use tally::read;
