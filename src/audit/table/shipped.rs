//! The bytes in the containers of a package, and of all that a primary asset manages.

use crate::audit::figure;
use crate::audit::figure::Figure;
use crate::caveat::Input;
use crate::{Cause, Value};

pub(crate) static SHIPPED: Figure = Figure {
    key: "managed_shipped_bytes",
    title: "Shipped",
    help: "What Disk counts, as it lies compressed in the build's containers: for a primary asset every \
           package that it manages, and for any other asset its own. Shaders have columns of their own.",
    search_name: Some("shipped"),
    is_shown_at_first: true,
    reads: &[Input::OwnCopies],
    only_grows: true,
    of_package: |build, package| (EXCLUSIVE_SHIPPED.of_package)(build, package),
    of_primary: Some(|build, primary| {
        let managed =
            Some(build.management().managed(primary)).filter(|managed| managed.len() > 0)?;
        let sum = figure::of_managed(build, "managed_shipped_bytes", primary, || {
            EXCLUSIVE_SHIPPED.reader(build).sum(managed)
        });
        Some(sum).filter(|sum| *sum != Value::Blank)
    }),
    ..Figure::USUAL
};

pub(crate) static EXCLUSIVE_SHIPPED: Figure = Figure {
    key: "shipped_bytes",
    title: "Exclusive Shipped",
    help: "The bytes of this package alone in the build's mounted containers, after compression. \
         Every copy counts: one in each chunk that holds it, and one that a patch overrides.",
    search_name: Some("exclusive_shipped"),
    width: 152.0,
    reads: &[Input::OwnCopies],
    only_grows: true,
    of_package: |build, package| {
        let why = || {
            if build.registry().is_cooked(package) { Cause::NotShipped } else { Cause::NotCooked }
        };
        Value::known_or(build.shipped_bytes(package), why)
    },
    ..Figure::USUAL
};
