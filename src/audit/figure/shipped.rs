//! The bytes of a package in the containers.

use super::definition::{AddsUp, Figure, Need};
use crate::project::{Missing, Value};

pub(crate) static SHIPPED: Figure = Figure {
    key: "shipped_bytes",
    title: "Shipped",
    help: "The bytes of this package alone in the build's mounted containers, after compression. \
         Every copy counts: one in each chunk that holds it, and one that a patch overrides.",
    is_shown_at_first: true,
    needs: &[Need::Containers],
    of_package: |build, package| {
        let why = || {
            if build.registry().is_cooked(package) {
                Missing::NotShipped
            } else {
                Missing::NotCooked
            }
        };
        Value::known_or(build.shipped_bytes(package), why)
    },
    adds_up: Some(AddsUp { name: "shipped", title: "Shipped", covers_all_copies: true }),
    ..Figure::USUAL
};
