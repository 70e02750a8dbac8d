//! What cutting a reference does, in words.

use std::sync::Arc;

use crate::audit::links::places::Places;
use crate::audit::links::reasons;
use crate::audit::{Saving, short_name};
use crate::registry::PackageId;
use crate::report::{
    UPPER_BOUND, holder_text, reference_text, saving_caveats, saving_text, size_or_dash,
    unloading_text,
};
use crate::{Build, Progress, Result};

const MAX_LISTED: usize = 7;

/// What cutting a reference does, in words, since it may outlast its build.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub reference: String,
    /// What it does to memory, if the reference is hard.
    pub unloading: Option<String>,
    pub outcome: Vec<String>,
    /// Each with a heading, its first lines, and its length.
    pub lists: [(&'static str, Vec<[String; 2]>, usize); 2],
    pub dropped: Arc<[String]>,
}

impl Cut {
    pub fn of(build: &Build, from: PackageId, to: PackageId, progress: &Progress) -> Result<Self> {
        reasons::read(build, progress)?;
        build.shaders(progress)?;
        let (saving, name) =
            (Saving::of_reference(build, from, to)?, |package| short_name(build, package));
        let dropped = saving
            .packages
            .iter()
            .take(MAX_LISTED)
            .map(|&package| [name(package), size_or_dash(build.registry().size(package))]);
        let held = saving
            .still_held
            .iter()
            .take(MAX_LISTED)
            .map(|held| [name(held.package), holder_text(build, held)]);
        Ok(Self {
            reference: reference_text(
                build,
                (from, to),
                &Places::read(build, [(from, to)], progress)?,
            ),
            unloading: unloading_text(build, (from, to), progress)?,
            outcome: [saving_text(&saving)]
                .into_iter()
                .chain(saving_caveats(build, &saving))
                .chain((!saving.packages.is_empty()).then(|| UPPER_BOUND.to_owned()))
                .collect(),
            lists: [
                ("Drops out", dropped.collect(), saving.packages.len()),
                ("Stays, held by", held.collect(), saving.still_held.len()),
            ],
            dropped: saving
                .packages
                .iter()
                .map(|&package| build.registry().name(package).into_owned())
                .collect(),
        })
    }
}
