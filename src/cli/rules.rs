//! The commands about the Asset Manager's rules: `rules` and `explain`.

use std::io::Write;
use std::path::Path;

use super::opened::Opener;
use super::{Failure, terminal};
use crate::audit::{self, Effect};
use crate::report;
use crate::report::Answer;
use crate::report::explanation::ExplanationAnswer;
use crate::report::rules::RulesAnswer;

pub(super) fn list(out: &mut dyn Write, path: &Path, opener: &Opener<'_>) -> Result<(), Failure> {
    let (_, build) = opener.open(path)?;
    let effect = terminal::with_progress(|progress| Effect::of(&build, progress))?;
    Ok(terminal::with_progress(|progress| RulesAnswer::of(&build, &effect, progress))?
        .write(out, opener.shared.format())?)
}

pub(super) fn as_ini(out: &mut dyn Write, path: &Path, opener: &Opener<'_>) -> Result<(), Failure> {
    if opener.shared.what_if.is_none() {
        return Err("--as-ini needs a --what-if FILE to write".into());
    }
    Ok(report::write_ini_lines(out, opener.open(path)?.1.management())?)
}

pub(super) fn explain(
    out: &mut dyn Write,
    path: &Path,
    asset: &str,
    opener: &Opener<'_>,
) -> Result<(), Failure> {
    let (_, build) = opener.open(path)?;
    let node = audit::find(&build, asset)?;
    let why_not = match node.package(&build) {
        _ if !build.registry().has_graph() => "this build has no references",
        None => "it has no package in this build",
        Some(package) => {
            return Ok(ExplanationAnswer::of(&build, package).write(out, opener.shared.format())?);
        }
    };
    Err(Failure::Message(format!("cannot explain {}: {why_not}", node.full_name(&build))))
}
