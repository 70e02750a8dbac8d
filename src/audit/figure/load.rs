//! What loading a package brings into memory.

use super::cooked::why_no_size;
use super::definition::{Figure, Need, Slow};
use crate::project::Value;

pub(crate) static LOAD: Figure = Figure {
    key: "load_bytes",
    title: "Load",
    help: "An estimate of the memory that loading this package takes: its own bytes, and those of all \
         that it reaches over hard references. Streamed bulk data is left out where the files are \
         known. Resident and Fully Streamed each have one meaning, so prefer those.",
    search_name: Some("load"),
    is_only_for_programs: true,
    needs: &[Need::References, Need::Sizes],
    of_package: |build, package| {
        Value::known_or(build.load_bytes(package), || why_no_size(build, package))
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
