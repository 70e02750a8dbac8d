//! The numbers that each package has. `docs/architecture.md` says how to add one.

pub(super) mod cooked;
mod definition;
pub(super) mod load;
pub(super) mod management;
pub(super) mod retained;
pub(super) mod shipped;

pub(crate) use definition::{AddsUp, Figure, Reader, Unit};

/// In the order of their columns.
pub(crate) static FIGURES: &[&Figure] = &[
    &cooked::DISK,
    &cooked::EXCLUSIVE_DISK,
    &shipped::SHIPPED,
    &retained::RETAINED,
    &load::LOAD,
    &management::TOTAL_USAGE,
    &management::MANAGED,
];
