//! The commands that look at a build's files, and need no registry.

use std::io::Write;
use std::path::Path;

use super::args::{Extract, Ls, Shared};
use super::commands::with_build;
use super::{Failure, terminal};
use crate::Error;
use crate::mount::{Extracted, MountEngine, Overwrite};
use crate::report::{self, number};

/// How many files that were not extracted are named.
const MOST_NAMED: usize = 20;

fn mount(path: &Path, shared: &Shared) -> Result<MountEngine, Failure> {
    let (_, engine) = with_build(path, shared, |project, info, options, progress| {
        let mut engine = project.mount(info, options, progress)?;
        if engine.has_unlisted_files() {
            engine.list_loose_files(progress)?;
        }
        if let Some(path) =
            engine.locked().into_iter().next().filter(|_| engine.mounts().is_empty())
        {
            return Err(Error::Key { path, tried: options.mounting.keys.len() });
        }
        if engine.mounts().is_empty() && engine.warnings().is_empty() {
            let cause = "this build has no containers and no cooked files; stage it, or pick another with --platform".to_owned();
            return Err(Error::Refused { path: info.path.clone(), cause });
        }
        Ok(engine)
    })?;
    engine.warnings().iter().for_each(|warning| terminal::say("warning", warning));
    if engine.mounts().is_empty() {
        return Err("none of this build's containers could be mounted".into());
    }
    Ok(engine)
}

pub(super) fn list(
    out: &mut dyn Write,
    Ls { target, pattern, all }: &Ls,
    shared: &Shared,
) -> Result<(), Failure> {
    let listing = mount(&target.path, shared)?.listing();
    let files = listing.matching(pattern.as_deref().unwrap_or_default());
    if let Some(pattern) = pattern.as_ref().filter(|_| files.is_empty()) {
        terminal::say("warning", &format!("No path matches {pattern}."));
    }
    Ok(report::write_files(out, &files, *all, shared.format())?)
}

pub(super) fn cat(
    out: &mut dyn Write,
    path: &Path,
    file: &str,
    shared: &Shared,
) -> Result<(), Failure> {
    let mut engine = mount(path, shared)?;
    engine.assume_roots(|guess, _| guess.to_owned());
    engine.open(file)?.copy_to(out).map_err(|error| match error {
        Error::Write { source, .. } => Failure::Output(source),
        other => other.into(),
    })
}

pub(super) fn mounts(out: &mut dyn Write, path: &Path, shared: &Shared) -> Result<(), Failure> {
    Ok(report::write_mounts(out, &mount(path, shared)?, shared.format())?)
}

pub(super) fn extract(
    Extract { target, pattern, out, overwrite }: &Extract,
    shared: &Shared,
) -> Result<(), Failure> {
    let listing = mount(&target.path, shared)?.listing();
    let files = listing.matching(pattern.as_deref().unwrap_or_default());
    if let Some(pattern) = pattern.as_ref().filter(|_| files.is_empty()) {
        return Err(Failure::Message(format!("no path matches {pattern}; `ls` lists them")));
    }
    let overwrite = if *overwrite { Overwrite::Replace } else { Overwrite::Never };
    let done =
        terminal::with_progress(|progress| Extracted::write(&files, out, overwrite, progress))?;
    terminal::say(
        "note",
        &format!(
            "wrote {} ({}) to {}",
            number::counted(done.files, "file"),
            number::size(done.bytes),
            out.display()
        ),
    );
    let kept = done
        .kept
        .iter()
        .map(|path| format!("{} is there already; --overwrite replaces it", path.display()));
    done.failures
        .iter()
        .map(Error::to_string)
        .chain(kept)
        .take(MOST_NAMED)
        .for_each(|line| terminal::say("warning", &line));
    match done.failures.len() + done.kept.len() {
        0 => Ok(()),
        count => Err(Failure::Message(format!("{} not extracted", number::counted(count, "file")))),
    }
}
