//! The memory of a package with all that it loads, and of the package alone.

use super::contents::READS_CONTENTS;
use super::definition::{AddsUp, Figure, FilePass, Slow};
use crate::caveat::Input;
use crate::project::memory::MemoryKind::{FullyStreamed, Resident};

pub(crate) static RESIDENT: Figure = Figure {
    key: "resident_bytes",
    title: "Resident",
    help: "The least memory that loading this asset takes: the headers, exports and inline mips of its \
           package and of all that it reaches by hard references. It is worked out from files, and not \
           measured on a device.",
    search_name: Some("resident"),
    width: 98.0,
    reads: &[Input::Imports, Input::OwnSize],
    only_grows: true,
    of_package: |build, package| build.memory(package, Resident),
    slow: Some(Slow {
        prepare: |build, packages| build.prepare_memory(Resident, packages),
        is_ready: |build, package| package.is_none_or(|one| build.has_memory_ready(one, Resident)),
        pass: Some(FilePass::Contents),
    }),
    ..Figure::USUAL
};

pub(crate) static FULLY_STREAMED: Figure = Figure {
    key: "fully_streamed_bytes",
    title: "Fully Streamed",
    help: "Resident, with every streamed mip and all other bulk data too. Of several texture formats \
           one counts. It is worked out from files, and not measured on a device.",
    search_name: Some("streamed"),
    width: 134.0,
    reads: &[Input::Imports, Input::OwnSize],
    only_grows: true,
    of_package: |build, package| build.memory(package, FullyStreamed),
    slow: Some(Slow {
        prepare: |build, packages| build.prepare_memory(FullyStreamed, packages),
        is_ready: |build, package| {
            package.is_none_or(|one| build.has_memory_ready(one, FullyStreamed))
        },
        pass: Some(FilePass::Contents),
    }),
    ..Figure::USUAL
};

pub(crate) static EXCLUSIVE_RESIDENT: Figure = Figure {
    key: "exclusive_resident_bytes",
    title: "Exclusive Resident",
    help: "Resident for this package alone. The column adds up.",
    width: 156.0,
    reads: &[Input::OwnSize],
    only_grows: true,
    of_package: |build, package| build.own_memory(package, Resident),
    slow: READS_CONTENTS,
    adds_up: Some(AddsUp { name: "resident", title: "Resident", covers_all_copies: false }),
    ..Figure::USUAL
};

pub(crate) static EXCLUSIVE_FULLY_STREAMED: Figure = Figure {
    key: "exclusive_fully_streamed_bytes",
    title: "Exclusive Fully Streamed",
    help: "Fully Streamed for this package alone. The column adds up.",
    width: 192.0,
    reads: &[Input::OwnSize],
    only_grows: true,
    of_package: |build, package| build.own_memory(package, FullyStreamed),
    slow: READS_CONTENTS,
    adds_up: Some(AddsUp {
        name: "fully_streamed",
        title: "Fully Streamed",
        covers_all_copies: false,
    }),
    ..Figure::USUAL
};
