//! An opened build's shaders, which are read when they are first needed.

use super::files::Sources;
use super::{ShaderPatch, Shaders};
use crate::audit::figure::Pass;
use crate::build::shipped_cause;
use crate::caveat::Input;
use crate::{Build, Progress, Result, Value};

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
        self.content.cache.get_or_read(progress, || {
            let mut shaders = Shaders::read(&sources(self, progress)?, progress)?;
            self.local_paths.shorten_all(shaders.caveats_mut());
            Ok(noted(self, shaders))
        })
    }
}

impl ShaderPatch {
    /// `None` if either build has no library that can be read.
    pub(crate) fn of(old: &Build, new: &Build, progress: &Progress) -> Result<Option<Self>> {
        Self::between(&sources(old, progress)?, &sources(new, progress)?, progress)
    }
}

pub(crate) static PASS: Pass = Pass {
    run: |build, progress| build.shaders(progress).map(drop),
    has_run: |build| known(build).is_some(),
};

pub(crate) fn known(build: &Build) -> Option<&Shaders> {
    build.content.cache.get()
}

/// Tells the build's inventory what limits its shaders.
fn noted(build: &Build, shaders: Shaders) -> Shaders {
    build.content.inventory.of_shaders.get_or_init(|| shaders.caveats().to_vec());
    shaders
}

/// Gives a snapshot the shaders that it has stored.
pub(crate) fn restore(build: &Build, shaders: Shaders) {
    build.content.cache.get_or_make(|| noted(build, shaders));
}

/// The bytes of all of a build's shader libraries and caches, with the status that the build gives them.
pub(crate) fn total(build: &Build, shaders: &Shaders) -> Value {
    let of_containers = if shaders.is_cooked() { None } else { shipped_cause(build) };
    shaders
        .total()
        .at_least(build.first_cause(&[Input::Packages, Input::ShaderFiles]).or(of_containers))
}

fn sources<'a>(build: &'a Build, progress: &Progress) -> Result<Sources<'a>> {
    Sources::new(build.mounts(), build.content.loose_cook.as_ref(), build.registry(), progress)
}
