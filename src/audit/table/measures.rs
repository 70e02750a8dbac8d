//! Ties each measure to the figure that gives a package's part of it.

use super::{disk, shipped};
use crate::audit::figure::{Figure, Reader};
use crate::audit::{Measure, contents, memory, shaders};
use crate::{Build, Progress, Result};

impl Measure {
    pub(crate) fn figure(self) -> &'static Figure {
        match self {
            Self::Cooked => &disk::EXCLUSIVE_DISK,
            Self::Shipped | Self::Install => &shipped::EXCLUSIVE_SHIPPED,
            Self::Shaders => &shaders::figures::SHADER_SHARE,
            Self::Resident => &memory::figures::EXCLUSIVE_RESIDENT,
            Self::FullyStreamed => &memory::figures::EXCLUSIVE_FULLY_STREAMED,
            Self::Measured => &crate::audit::measured::MEASURED,
            Self::Textures => &contents::figures::TEXTURE,
        }
    }

    /// A reader of what is known so far. It reads no file.
    pub(crate) fn reader(self, build: &Build) -> Reader<'_> {
        self.figure().reader(build)
    }

    /// A reader for which the measure's pass has run.
    pub(crate) fn read<'a>(self, build: &'a Build, progress: &Progress) -> Result<Reader<'a>> {
        let reader = self.reader(build);
        reader.prepare(build.registry().packages(), progress)?;
        Ok(reader)
    }

    /// Whether it needs no pass, and so is summed for every group.
    pub(crate) fn is_always_read(self) -> bool {
        self.figure().pass.is_none()
    }

    pub(crate) fn is_known(self, build: &Build) -> bool {
        self.reader(build).lacking.is_none()
    }
}
