//! The disk size of a package, and of all that a primary asset manages.

use crate::audit::figure::Figure;
use crate::build::status::why_no_size;
use crate::caveat::Input;
use crate::registry::PrimaryIndex;
use crate::{Build, Cause, Value};

pub(crate) static DISK: Figure = Figure {
    key: "disk_bytes",
    title: "Disk",
    help: "For a primary asset, the disk size of every package that it manages. For any other \
         asset, its own size. A shared package counts in full for each of its managers, so the \
         column does not add up to the size of the build.",
    search_name: Some("size"),
    is_shown_at_first: true,
    reads: &[Input::OwnSize],
    only_grows: true,
    of_package: Build::cooked_size,
    of_primary: Some(managed_size),
    ..Figure::USUAL
};

pub(crate) static EXCLUSIVE_DISK: Figure = Figure {
    key: "exclusive_disk_bytes",
    title: "Exclusive Disk",
    help: "The disk size of this package alone, with its bulk data and before compression.",
    search_name: Some("exclusive"),
    width: 132.0,
    is_shown_at_first: true,
    reads: &[Input::OwnSize],
    only_grows: true,
    of_package: Build::cooked_size,
    ..Figure::USUAL
};

/// `None` for a primary asset that manages nothing, whose row has the size of its own package.
fn managed_size(build: &Build, primary: PrimaryIndex) -> Option<Value> {
    let (management, managed) = (build.management(), build.management().managed(primary));
    Some(match management.managed_bytes(primary) {
        _ if managed.len() == 0 => return None,
        None => Value::Unknown(
            management
                .package(primary)
                .map_or(Cause::Pruned, |package| why_no_size(build, package)),
        ),
        // The total is kept, so the packages are gone through only where it could be partial.
        Some(_) if build.cause(Input::Sizes).is_some() => EXCLUSIVE_DISK.reader(build).sum(managed),
        Some(bytes) => Value::Known(bytes),
    })
}
