//! What leaves a build with a package.

use crate::caveat::Input;

use super::definition::Figure;
use crate::Value;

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
        Value::known_or(build.retained_bytes(package), || build.why_no_size(package))
    },
    ..Figure::USUAL
};
