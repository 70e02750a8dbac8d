//! The numbers that each package has. `docs/architecture.md` says how to add one.

pub(crate) mod contents;
pub(super) mod cooked;
mod definition;
pub(super) mod load;
pub(super) mod management;
pub(crate) mod memory;
pub(super) mod retained;
pub(super) mod shaders;
pub(crate) mod shipped;

pub(crate) use definition::{AddsUp, Figure, FilePass, Reader, Unit};

/// In the order of their columns.
pub(crate) static FIGURES: &[&Figure] = &[
    &cooked::DISK,
    &cooked::EXCLUSIVE_DISK,
    &shipped::SHIPPED,
    &shipped::EXCLUSIVE_SHIPPED,
    &shaders::SHADER,
    &shaders::EXCLUSIVE_SHADER,
    &shaders::SHADER_SHARE,
    &shaders::INLINE_SHADER,
    &retained::RETAINED,
    &memory::RESIDENT,
    &memory::FULLY_STREAMED,
    &memory::EXCLUSIVE_RESIDENT,
    &memory::EXCLUSIVE_FULLY_STREAMED,
    &load::LOAD,
    &contents::TEXTURE,
    &contents::MIPS,
    &contents::TRIANGLES,
    &contents::DURATION,
    &management::TOTAL_USAGE,
    &management::MANAGED,
];
