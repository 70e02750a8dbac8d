//! What loading a package brings into memory.

use crate::caveat::Input;

use super::definition::{Figure, Slow};
use crate::Value;

pub(crate) static LOAD: Figure = Figure {
    key: "load_bytes",
    title: "Load",
    help: "An estimate of the memory that loading this package takes: its own bytes, and those of all \
         that it reaches over hard references. Streamed bulk data is left out where the files are \
         known. Resident and Fully Streamed each have one meaning, so prefer those.",
    search_name: Some("load"),
    is_only_for_programs: true,
    reads: &[Input::Packages, Input::References, Input::Sizes, Input::Cells, Input::Containers],
    of_package: |build, package| {
        Value::known_or(build.load_bytes(package), || build.why_no_size(package))
    },
    slow: Some(Slow {
        prepare: |build, packages| build.load_sizes().prepare(packages),
        is_ready: |build, package| {
            package.is_none_or(|package| build.load_sizes().is_ready(package))
        },
        pass: None,
    }),
    ..Figure::USUAL
};
