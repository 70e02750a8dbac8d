//! The commands about the Asset Manager's rules: `rules` and `explain`.

use std::path::Path;

use super::{Failure, Opener, terminal};
use crate::audit::{self, Effect};
use crate::report;
use crate::report::{ExplanationAnswer, RulesAnswer};

pub(super) fn list(path: &Path, opener: &Opener<'_>) -> Result<(), Failure> {
    let (_, build) = opener.open(path)?;
    let effect = terminal::with_progress(|progress| Effect::of(&build, progress))?;
    opener.print(terminal::with_progress(|progress| RulesAnswer::of(&build, &effect, progress))?)
}

pub(super) fn as_ini(path: &Path, opener: &Opener<'_>) -> Result<(), Failure> {
    if opener.shared.what_if.is_none() {
        return Err("--as-ini needs a --what-if FILE to write".into());
    }
    let (_, build) = opener.open(path)?;
    Ok(terminal::print(|out| report::write_ini_lines(out, build.management()))?)
}

pub(super) fn explain(path: &Path, asset: &str, opener: &Opener<'_>) -> Result<(), Failure> {
    let (_, build) = opener.open(path)?;
    let node = audit::find(&build, asset)?;
    let why_not = match node.package(&build) {
        _ if !build.registry().has_graph() => "this build has no references",
        None => "it has no package in this build",
        Some(package) => {
            return opener.print(ExplanationAnswer::of(&build, package));
        }
    };
    Err(Failure::Message(format!("cannot explain {}: {why_not}", node.full_name(&build))))
}
