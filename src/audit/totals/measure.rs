//! A size that adds up over packages: what subtotals, the Size Map and budgets count.

use std::fmt;

use crate::Build;
use crate::audit::figure::{
    AddsUp, FIGURES, Figure, Reader, contents, cooked, memory, shaders, shipped,
};
use crate::registry::PackageId;

/// A figure that [adds up](Figure::adds_up). A budget names it, as in `measure = "shipped"`.
#[derive(Clone, Copy)]
pub(crate) struct Measure(&'static Figure);

impl Measure {
    /// As cooked, before compression.
    pub const COOKED: Self = Self(&cooked::EXCLUSIVE_DISK);
    /// In the containers, every copy counted.
    pub const SHIPPED: Self = Self(&shipped::EXCLUSIVE_SHIPPED);
    /// Each package's share of the shader libraries.
    pub const SHADERS: Self = Self(&shaders::SHADER_SHARE);

    /// These two are the memory of each package alone.
    pub const RESIDENT: Self = Self(&memory::EXCLUSIVE_RESIDENT);
    pub const FULLY_STREAMED: Self = Self(&memory::EXCLUSIVE_FULLY_STREAMED);
    pub const TEXTURES: Self = Self(&contents::TEXTURE);

    pub fn all() -> impl Iterator<Item = Self> {
        FIGURES.iter().filter(|figure| figure.adds_up.is_some()).map(|figure| Self(figure))
    }

    pub fn figure(self) -> &'static Figure {
        self.0
    }

    fn adds_up(self) -> &'static AddsUp {
        self.0.adds_up.as_ref().expect("a measure is made only from a figure that adds up")
    }

    pub fn name(self) -> &'static str {
        self.adds_up().name
    }

    pub fn title(self) -> &'static str {
        self.adds_up().title
    }

    /// Whether it is cheap enough to be summed for every group, asked for or not.
    pub fn is_always_read(self) -> bool {
        self.0.slow.is_none()
    }

    /// It has worked out every package's value, if that is slow.
    pub fn reader(self, build: &Build) -> Reader<'_> {
        let reader = self.0.reader(build);
        reader.prepare(build.registry().packages());
        reader
    }

    /// Into how many equal parts a package's value divides, so that each chunk gets one.
    pub fn copies(self, build: &Build, package: PackageId) -> u64 {
        if self.adds_up().covers_all_copies {
            build.registry().chunks(package).len().max(1) as u64
        } else {
            1
        }
    }

    pub fn is_known(self, build: &Build) -> bool {
        self.0.reader(build).lacking.is_none()
    }
}

impl Default for Measure {
    fn default() -> Self {
        Self::COOKED
    }
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Measure {}

impl fmt::Debug for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
