//! The command `memreport`, which reads memory that was measured on a device.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::failure::Failure;
use super::opened::Opener;
use super::terminal;
use crate::audit::measured::{self, MemReport};
use crate::audit::{Budget, Status};
use crate::build::options::Reports;
use crate::report::measured::MeasuredAnswer;

#[derive(Debug, Args)]
pub(super) struct Memreport {
    /// A .memreport, which the console command `memreport -full` writes
    file: PathBuf,
    /// Set it beside the estimates of this project or build, and say what loaded each package
    #[arg(long, value_name = "PATH")]
    build: Option<PathBuf>,
    /// An earlier report to compare with
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,
    /// Check the [measured] table of this budget, and exit with 1 unless all its limits are known to hold
    #[arg(long, value_name = "FILE")]
    budget: Option<PathBuf>,
}

pub(super) fn read(path: &Path) -> crate::Result<Arc<MemReport>> {
    Ok(Arc::new(terminal::print_warnings(measured::load(path)?)))
}

pub(super) fn run(arguments: &Memreport, opener: &Opener<'_>) -> Result<(), Failure> {
    let (report, earlier) =
        (read(&arguments.file)?, arguments.old.as_deref().map(read).transpose()?);
    let reports = Reports { latest: Some(report.clone()), earlier };
    let check = |file: &PathBuf| {
        let verdicts = terminal::print_warnings(Budget::load(file)?).check_measured(&reports);
        if verdicts.is_empty() {
            return Err(Failure::Message(format!(
                "{} has no [measured] table, so no report could fail it",
                file.display()
            )));
        }
        Ok(verdicts)
    };
    let verdicts = arguments.budget.as_ref().map(check).transpose()?;
    let join = |path: &PathBuf| -> Result<_, Failure> {
        let build = &opener.open(path)?.1;
        super::inspect::read_contents(build)?;
        Ok(terminal::with_progress(|progress| measured::join(build, &report, progress))?)
    };
    let joined = arguments.build.as_ref().map(join).transpose()?;
    let written = opener.print(MeasuredAnswer {
        report: &report,
        old: reports.earlier.as_deref(),
        joined: joined.as_ref(),
        verdicts: verdicts.as_deref(),
    });
    // A closed pipe must not turn a breach into a success.
    if verdicts.iter().flatten().any(|verdict| verdict.status != Status::Passed) {
        Err(Failure::Breach)
    } else {
        written
    }
}
