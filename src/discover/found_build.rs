//! A build that a search has found, with what its folders say about it.

use super::Storage;
use super::layout::Layout;
use crate::BuildInfo;
use crate::mount::FileSystem;

pub(crate) type FoundBuild = (Layout, BuildInfo);

pub(super) fn entry(
    layout: Layout,
    files: &FileSystem,
    folder: &str,
    storage: Storage,
) -> FoundBuild {
    let info = BuildInfo::new(&layout, files.describe(folder), folder, storage);
    (layout, info)
}
