//! Hands each command to the function that runs it.

use std::io::{self, BufWriter, Write};

use clap::CommandFactory;

use super::args::{Arguments, Command};
use super::opened::Opener;
use super::options::CommonOptions;
use super::{Failure, audit, bytes, files, load, rules, terminal};
use crate::report::Answer;
use crate::report::info::InfoAnswer;
use crate::sample;

pub(super) fn run(command: &Command, shared: &CommonOptions) -> Result<(), Failure> {
    let opener = Opener::new(shared);
    let outcome = answer(command, &opener);
    opener.expect_unchanged()?;
    outcome
}

fn answer(command: &Command, opener: &Opener<'_>) -> Result<(), Failure> {
    let shared = opener.shared;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match command {
        Command::Completions { shell } => {
            // The crate panics if it cannot write, as into a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "cookscope", &mut script);
            out.write_all(&script)?;
        }
        Command::Info(target) => {
            let (project, build) = opener.open(&target.path)?;
            InfoAnswer::of(&project, &build).write(&mut out, shared.format())?;
        }
        Command::Audit(arguments) => audit::run(&mut out, arguments, opener)?,
        Command::Refs(arguments) => audit::refs(&mut out, arguments, opener)?,
        Command::Rules { target, as_ini: true } => rules::as_ini(&mut out, &target.path, opener)?,
        Command::Rules { target, as_ini: false } => rules::list(&mut out, &target.path, opener)?,
        Command::Explain { target, asset } => {
            rules::explain(&mut out, &target.path, asset, opener)?
        }
        Command::Size { target, depth } => bytes::size(&mut out, &target.path, *depth, opener)?,
        Command::Shaders { path, asset } => {
            bytes::shaders(&mut out, path, asset.as_deref(), opener)?
        }
        Command::Inspect(arguments) => super::inspect::run(&mut out, arguments, opener)?,
        Command::Memory { target, assets } => {
            super::inspect::memory(&mut out, &target.path, assets, opener)?
        }
        Command::Links(command) => super::links::run(&mut out, command, opener)?,
        Command::Findings(target) => super::plan::findings(&mut out, target, opener)?,
        Command::Compare(command) => super::compare::run(&mut out, command, opener)?,
        Command::Remedy(command) => super::plan::run(&mut out, command, opener)?,
        Command::Budgeting(command) => super::budget::run(&mut out, command, opener)?,
        Command::History(arguments) => super::history::run(&mut out, arguments, opener)?,
        Command::Load(arguments) => {
            load::run(&mut out, &opener.open(&arguments.path)?.1, arguments, shared.format())?
        }
        Command::Ls(arguments) => files::list(&mut out, arguments, opener)?,
        Command::Cat { target, file } => files::cat(&mut out, &target.path, file, opener)?,
        Command::Mounts(target) => files::mounts(&mut out, &target.path, opener)?,
        Command::Extract(arguments) => files::extract(arguments, opener)?,
        Command::Sample { dir } => {
            sample::write(dir)?;
            terminal::say(
                "note",
                &format!("wrote the synthetic sample project to {}", dir.display()),
            );
        }
    }
    Ok(out.flush()?)
}
