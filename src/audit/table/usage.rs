//! The counts that come from the management graph.

use crate::audit::figure::{Figure, Unit};
use crate::caveat::Input;
use crate::{Cause, Value};

pub(crate) static TOTAL_USAGE: Figure = Figure {
    key: "total_usage",
    title: "Total Usage",
    help: "The sum of the priorities of the primary assets that manage this package. With default \
         priorities, how many of them use it. 0 does not mean unused. A label whose asset is not \
         found counts as 0, its default priority.",
    search_name: Some("usage"),
    unit: Unit::Count,
    width: 82.0,
    is_shown_at_first: true,
    reads: &[Input::Packages, Input::References, Input::Rules],
    only_grows: true,
    of_package: |build, package| {
        Value::known_or(build.management().total_usage(package), || Cause::Pruned)
    },
    ..Figure::USUAL
};

pub(crate) static MANAGED: Figure = Figure {
    key: "managed_packages",
    title: "Managed",
    help: "How many packages a primary asset manages, its own and uncooked ones included.",
    search_name: Some("managed"),
    unit: Unit::Count,
    width: 74.0,
    reads: &[],
    only_grows: true,
    of_primary: Some(|build, primary| {
        let count =
            build.registry().has_graph().then(|| build.management().managed(primary).len() as u64);
        Some(Value::known_or(count, || Cause::Graph))
    }),
    ..Figure::USUAL
};
