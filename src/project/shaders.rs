//! An opened build's shaders, which are read when they are first needed.

use super::Build;
use crate::shader::{ShaderPatch, Shaders, Sources};
use crate::{Progress, Result};

impl Build {
    /// What its shaders take, and which packages use them. The first call reads the libraries' tables,
    /// and where nothing else ties them to packages, the materials. A file that cannot be read costs
    /// a [caveat](Shaders::caveats).
    ///
    /// ```
    /// let project = cookscope::sample::project()?;
    /// let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
    /// let shaders = build.shaders(&Default::default())?;
    /// let shares: u64 = shaders.packages().iter().map(|package| package.share_bytes).sum();
    /// assert!(0 < shares && shares < shaders.total_bytes());
    /// # Ok::<(), cookscope::Error>(())
    /// ```
    pub fn shaders(&self, progress: &Progress) -> Result<&Shaders> {
        self.content.shaders.run(progress, || self.read_shaders(progress))
    }

    /// The same, or `None` if reading them has been cancelled.
    pub(crate) fn shaders_unless_stopped(&self) -> Option<&Shaders> {
        self.content.shaders.run_once(|progress| self.read_shaders(progress))
    }

    /// Whether [`Self::shaders_unless_stopped`] would answer at once.
    pub(crate) fn has_settled_shaders(&self) -> bool {
        self.content.shaders.is_settled()
    }

    fn read_shaders(&self, progress: &Progress) -> Result<Shaders> {
        let mut shaders = Shaders::read(&self.shader_sources(progress)?, progress)?;
        self.local_paths.shorten_all(shaders.caveats_mut());
        Ok(shaders)
    }

    fn shader_sources(&self, progress: &Progress) -> Result<Sources<'_>> {
        Sources::new(self.mounts(), self.content.loose_cook.as_ref(), self.registry(), progress)
    }
}

impl ShaderPatch {
    /// `None` if either build has no library that can be read.
    pub(crate) fn of(old: &Build, new: &Build, progress: &Progress) -> Result<Option<Self>> {
        Self::between(&old.shader_sources(progress)?, &new.shader_sources(progress)?, progress)
    }
}
