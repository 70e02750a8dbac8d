//! What leaves a build with a package.

use super::cooked::why_no_size;
use super::definition::{Figure, Need};
use crate::project::Value;

pub(crate) static RETAINED: Figure = Figure {
    key: "retained_bytes",
    title: "Retained",
    help: "What leaves the build with this package: its own bytes, and all that only it leads to. An \
         upper bound, since code, settings and cook rules can keep a package too.",
    search_name: Some("retained"),
    width: 98.0,
    is_shown_at_first: true,
    needs: &[Need::References, Need::Sizes],
    of_package: |build, package| {
        Value::known_or(build.retained_bytes(package), || why_no_size(build, package))
    },
    ..Figure::USUAL
};
