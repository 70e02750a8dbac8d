//! Accounts for every byte that a player downloads.

pub(crate) mod categories;
mod measure;
mod parts;

pub use parts::Coverage;
pub(crate) use parts::{Part, SizeParts};

use super::Build;
use crate::{Error, Progress, Result};

impl Build {
    /// It reads the shaders, and lists the build's files.
    pub(crate) fn size_parts(&self, progress: &Progress) -> Result<&SizeParts> {
        let shaders = self.shaders(progress)?;
        self.content.size.run(progress, || measure::measure(self, shaders, progress))
    }

    /// The same, or `None` if that has been cancelled.
    pub(crate) fn size_parts_unless_stopped(&self) -> Option<&SizeParts> {
        let shaders = self.shaders_unless_stopped();
        self.content
            .size
            .run_once(|progress| measure::measure(self, shaders.ok_or(Error::Cancelled)?, progress))
    }

    /// The progress of any pass over its files that is running.
    pub(crate) fn running_pass(&self) -> Option<Progress> {
        let content = &self.content;
        content
            .shaders
            .progress()
            .or_else(|| content.size.progress())
            .or_else(|| content.contents.progress())
            .or_else(|| content.source_passes.progress())
    }
}
