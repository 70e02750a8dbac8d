//! The commands that look at a build's files, and need no registry.

use std::path::{Path, PathBuf};

use clap::Args;

use super::opened::any_build;
use super::{Failure, Opener, Target, terminal};
use crate::Error;
use crate::mount::{Extracted, MountEngine, Overwrite};
use crate::problem::{self, Problem};
use crate::report::{FilesAnswer, MountsAnswer, number};

/// How many causes for which files were not extracted are named.
const MAX_NAMED: usize = 20;

#[derive(Debug, Args)]
pub(super) struct Ls {
    #[command(flatten)]
    pub target: Target,
    /// Only paths that hold this text, or that match it if it has * or ?
    pub pattern: Option<String>,
    /// Also list the copies that are overridden or deleted
    #[arg(long)]
    pub all: bool,
}

#[derive(Debug, Args)]
pub(super) struct Extract {
    #[command(flatten)]
    pub target: Target,
    /// Only paths that hold this text, or that match it if it has * or ?
    pub pattern: Option<String>,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Replace files that are there already
    #[arg(long)]
    pub overwrite: bool,
}

fn mount(path: &Path, opener: &Opener<'_>) -> Result<MountEngine, Failure> {
    let (_, engine) = opener.with_build(path, any_build, |project, info, options, progress| {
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
            return Err(Error::refused(&info.path, cause));
        }
        Ok(engine)
    })?;
    engine.warnings().iter().for_each(|warning| terminal::say("warning", warning));
    if engine.mounts().is_empty() {
        return Err("none of this build's containers could be mounted".into());
    }
    Ok(engine)
}

pub(super) fn list(Ls { target, pattern, all }: &Ls, opener: &Opener<'_>) -> Result<(), Failure> {
    let listing = mount(&target.path, opener)?.listing();
    let files = listing.matching(pattern.as_deref().unwrap_or_default());
    if let Some(pattern) = pattern.as_ref().filter(|_| files.is_empty()) {
        terminal::say("warning", &format!("No path matches {pattern}."));
    }
    opener.print(FilesAnswer { files: &files, all: *all })
}

pub(super) fn cat(path: &Path, file: &str, opener: &Opener<'_>) -> Result<(), Failure> {
    let mut engine = mount(path, opener)?;
    engine.assume_roots(|_, _| None);
    terminal::print(|out| {
        engine.open(file)?.copy_to(out).map_err(|error| match error {
            Error::Write { source, .. } => Failure::Output(source),
            other => other.into(),
        })
    })
}

pub(super) fn mounts(path: &Path, opener: &Opener<'_>) -> Result<(), Failure> {
    opener.print(MountsAnswer::of(&mount(path, opener)?))
}

pub(super) fn extract(
    Extract { target, pattern, out, overwrite }: &Extract,
    opener: &Opener<'_>,
) -> Result<(), Failure> {
    let listing = mount(&target.path, opener)?.listing();
    let files = listing.matching(pattern.as_deref().unwrap_or_default());
    if let Some(pattern) = pattern.as_ref().filter(|_| files.is_empty()) {
        return Err(Failure::Message(format!("no path matches {pattern}; `ls` lists them")));
    }
    let overwrite = if *overwrite { Overwrite::Replace } else { Overwrite::Never };
    opener.prepare_to_write(out)?;
    let inputs = opener.input_files();
    let done = terminal::with_progress(|progress| {
        Extracted::write(&files, out, overwrite, &inputs, progress)
    })?;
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
        .map(|path| Problem::new("file", path.display(), "there already; --overwrite replaces it"));
    let problems: Vec<Problem> = done.failures.iter().map(Problem::of).chain(kept).collect();
    problem::summarize(&problems)
        .iter()
        .take(MAX_NAMED)
        .for_each(|line| terminal::say("warning", line));
    match done.failures.len() + done.kept.len() {
        0 => Ok(()),
        count => Err(Failure::Message(format!("{} not extracted", number::counted(count, "file")))),
    }
}
