//! Messages and progress on standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::ProgressBar;

use crate::Progress;
use crate::report::text;

/// Also how long work may take before any progress is shown.
const TICK: Duration = Duration::from_millis(150);

pub(super) fn say(level: &str, message: &str) {
    // If standard error is closed there is nowhere left to complain to.
    let _ = writeln!(io::stderr(), "{level}: {}", text::printable(message));
}

/// Runs `work`, showing its progress if standard error is a terminal.
pub(super) fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let spinner = ProgressBar::new_spinner();
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let percent = progress.fraction().map(|done| format!(" {:.0}%", done * 100.0));
                spinner.set_message(format!("{}{}", progress.stage(), percent.unwrap_or_default()));
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        work(progress)
    })
}

/// Prints the warnings that came with a file, and passes on what was read from it.
pub(super) fn print_warnings<T>((content, warnings): (T, Vec<String>)) -> T {
    warnings.iter().for_each(|warning| say("warning", warning));
    content
}

/// Writes to the standard output through a buffer.
pub(super) fn print<E: From<io::Error>>(
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}
