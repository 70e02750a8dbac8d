//! The command line.

mod args;
mod assets;
mod audit;
mod baseline;
mod budget;
mod bytes;
mod commands;
mod compare;
mod failure;
mod files;
mod help;
mod history;
mod inspect;
mod links;
mod load;
mod memory;
mod memreport;
mod opened;
mod options;
mod plan;
mod png;
mod rules;
mod terminal;

use std::io;
use std::process::ExitCode;

use args::Arguments;
use clap::FromArgMatches;
use failure::Failure;
use opened::Opener;
use options::Target;

/// The exit status for bad usage or unreadable input.
const TROUBLE: u8 = 2;

/// Runs the program with this process's arguments.
pub fn main() -> ExitCode {
    run(|message| terminal::say("error", message))
}

/// The same for the program that has no console on Windows, where an error needs a box to be seen.
#[cfg(feature = "gui")]
pub fn main_without_console() -> ExitCode {
    if cfg!(windows) { run(crate::ui::show_error) } else { main() }
}

fn run(complain: fn(&str)) -> ExitCode {
    let arguments = Arguments::from_arg_matches(&help::command().get_matches())
        .unwrap_or_else(|error| error.exit());
    let outcome = match (&arguments.command, &arguments.path) {
        (Some(_), Some(_)) => Err("the command comes first, as in `cookscope audit PATH`".into()),
        (Some(command), None) => commands::run(command, &arguments.shared),
        (None, _) => open_window(arguments),
    };
    complain(&match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Breach) => return ExitCode::FAILURE,
        Err(Failure::Library(error @ crate::Error::Key { .. })) => {
            format!("{error}. Give its key with --key or in COOKSCOPE_KEYS")
        }
        Err(failure) => failure.to_string(),
    });
    ExitCode::from(TROUBLE)
}

const WITHOUT_WINDOW: &str = "The commands work without one; see `cookscope --help`";

#[cfg(feature = "gui")]
fn open_window(Arguments { path, shared, .. }: Arguments) -> Result<(), Failure> {
    if let Some((path, Err(source))) = path.as_ref().map(|path| (path, path.metadata())) {
        return Err(crate::Error::Read { path: path.display().to_string(), source }.into());
    }
    let launch = crate::ui::Launch {
        path,
        options: crate::OpenOptions { what_if: shared.load_what_if()?, ..shared.open_options()? },
        platform: shared.platform,
    };
    crate::ui::run(launch).map_err(|error| {
        // The window library starts its message with a place in its own source.
        let text = error.to_string();
        let cause = text
            .split_once(".rs:")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map_or(&*text, |(_, cause)| cause);
        Failure::Message(format!(
            "cannot open a window: {}. {WITHOUT_WINDOW}",
            cause.trim_end_matches('.')
        ))
    })
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Arguments) -> Result<(), Failure> {
    Err(Failure::Message(format!("this cookscope was built without its window. {WITHOUT_WINDOW}")))
}
