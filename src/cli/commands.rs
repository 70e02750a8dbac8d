//! Hands each command to the function that runs it.

use clap::CommandFactory;

use super::args::Command;
use super::options::CommonOptions;
use super::{Arguments, Failure, Opener, audit, bytes, files, load, rules, terminal};
use crate::report::InfoAnswer;
use crate::sample;

pub(super) fn run(command: &Command, shared: &CommonOptions) -> Result<(), Failure> {
    let opener = Opener::new(shared);
    let outcome = answer(command, &opener);
    opener.expect_unchanged()?;
    // The program ends now, and the system takes its memory back faster.
    std::mem::forget(opener);
    outcome
}

fn answer(command: &Command, opener: &Opener<'_>) -> Result<(), Failure> {
    let shared = opener.shared;

    match command {
        Command::Completions { shell } => {
            // The crate panics if it cannot write, as into a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "cookscope", &mut script);
            terminal::print(|out| out.write_all(&script))?;
        }
        Command::Info(target) => {
            let (project, build) = opener.open(&target.path)?;
            opener.print(InfoAnswer::of(&project, &build))?;
        }
        Command::Audit(arguments) => audit::run(arguments, opener)?,
        Command::Refs(arguments) => audit::refs(arguments, opener)?,
        Command::Rules { target, as_ini: true } => rules::as_ini(&target.path, opener)?,
        Command::Rules { target, as_ini: false } => rules::list(&target.path, opener)?,
        Command::Explain { target, asset } => rules::explain(&target.path, asset, opener)?,
        Command::Size { target, depth } => bytes::size(&target.path, *depth, opener)?,
        Command::Shaders { path, asset } => bytes::shaders(path, asset.as_deref(), opener)?,
        Command::Inspect(arguments) => super::inspect::run(arguments, opener)?,
        Command::Memory(arguments) => super::memory::run(arguments, opener)?,
        Command::Memreport(arguments) => super::memreport::run(arguments, opener)?,
        Command::Links(command) => super::links::run(command, opener)?,
        Command::Findings(target) => super::plan::findings(target, opener)?,
        Command::Compare(command) => super::compare::run(command, opener)?,
        Command::Remedy(command) => super::plan::run(command, opener)?,
        Command::Budgeting(command) => super::budget::run(command, opener)?,
        Command::History(arguments) => super::history::run(arguments, opener)?,
        Command::Load(arguments) => {
            load::run(&opener.open(&arguments.path)?.1, arguments, shared.format())?
        }
        Command::Ls(arguments) => files::list(arguments, opener)?,
        Command::Cat { target, file } => files::cat(&target.path, file, opener)?,
        Command::Mounts(target) => files::mounts(&target.path, opener)?,
        Command::Extract(arguments) => files::extract(arguments, opener)?,
        Command::Sample { dir } => {
            sample::write(dir)?;
            terminal::say(
                "note",
                &format!("wrote the synthetic sample project to {}", dir.display()),
            );
        }
    }
    Ok(())
}
