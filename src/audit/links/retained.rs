//! What leaves a build with a package.

use crate::audit::figure::Figure;
use crate::build::status::why_no_size;
use crate::caveat::Input;
use crate::registry::PackageId;
use crate::{Build, Value};

pub(crate) static RETAINED: Figure = Figure {
    key: "retained_bytes",
    title: "Retained",
    help: "What leaves the build with this package: its own bytes, and all that only it leads to. An \
         upper bound, since code, settings and cook rules can keep a package too.",
    search_name: Some("retained"),
    width: 98.0,
    is_shown_at_first: true,
    reads: &[Input::Packages, Input::References, Input::Sizes, Input::Cells],
    of_package: |build, package| {
        Value::known_or(retained_bytes(build, package), || why_no_size(build, package))
    },
    ..Figure::USUAL
};

/// A package's own cooked bytes, and those of each package that no root reaches without it.
/// `None` without references, or without its size.
pub(crate) fn retained_bytes(build: &Build, package: PackageId) -> Option<u64> {
    let registry = build.registry();
    registry
        .size(package)
        .filter(|_| registry.has_graph() && registry.ships(package))
        .map(|_| build.retention().bytes(package))
}
