//! The memory of a package with all that it loads, and of the package alone.

use super::Loads;
use super::loads::{Weight, own_memory};
use crate::audit::Measure::{FullyStreamed, Resident};
use crate::audit::contents;
use crate::audit::figure::{Batch, Figure, Unit};
use crate::caveat::Input;
use crate::registry::PackageId;
use crate::{Build, Cause, Value};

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
    of_package: |build, package| with_all_that_loads(build, package, Weight::Resident),
    pass: Some(&contents::PASS),
    batch: Some(Batch {
        prepare: |build, packages| prepare(build, packages, Weight::Resident),
        is_ready: |build, package| is_ready(build, package, Weight::Resident),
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
    of_package: |build, package| with_all_that_loads(build, package, Weight::FullyStreamed),
    pass: Some(&contents::PASS),
    batch: Some(Batch {
        prepare: |build, packages| prepare(build, packages, Weight::FullyStreamed),
        is_ready: |build, package| is_ready(build, package, Weight::FullyStreamed),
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
    of_package: |build, package| own_memory(build, package, Resident),
    pass: Some(&contents::PASS),
    ..Figure::USUAL
};

pub(crate) static EXCLUSIVE_FULLY_STREAMED: Figure = Figure {
    key: "exclusive_fully_streamed_bytes",
    title: "Exclusive Fully Streamed",
    help: "Fully Streamed for this package alone. The column adds up.",
    width: 192.0,
    reads: &[Input::OwnSize],
    only_grows: true,
    of_package: |build, package| own_memory(build, package, FullyStreamed),
    pass: Some(&contents::PASS),
    ..Figure::USUAL
};

pub(crate) static LOADED_PACKAGES: Figure = Figure {
    key: "loaded_packages",
    title: "Loaded",
    help: "How many packages load with this asset: itself, and all that it reaches by hard references.",
    search_name: Some("loaded"),
    unit: Unit::Count,
    reads: &[Input::Imports],
    only_grows: true,
    of_package: |build, package| with_all_that_loads(build, package, Weight::Packages),
    pass: Some(&contents::PASS),
    batch: Some(Batch {
        prepare: |build, packages| prepare(build, packages, Weight::Packages),
        is_ready: |build, package| is_ready(build, package, Weight::Packages),
    }),
    ..Figure::USUAL
};

fn with_all_that_loads(build: &Build, package: PackageId, weight: Weight) -> Value {
    Loads::known(build)
        .map_or(Value::Unknown(Cause::NotRead), |loads| loads.total(build, package, weight))
}

fn prepare(build: &Build, packages: &mut dyn Iterator<Item = PackageId>, weight: Weight) {
    if let Some(loads) = Loads::known(build) {
        loads.prepare(build, weight, packages);
    }
}

fn is_ready(build: &Build, package: PackageId, weight: Weight) -> bool {
    Loads::known(build).is_some_and(|loads| loads.is_ready(build, package, weight))
}
