//! The engine's program that sends crash reports.
//!
//! Step `crash_reporter`: Leave out the crash reporter.

use crate::Result;
use crate::audit::checks::evidence::installed_files::has_part;
use crate::audit::checks::{Check, Edit, Fix, Ledger, Proposal, SideEffect, Step, StepKind};

pub(super) static CHECK: Check = Check {
    fixes: &[Fix { kind: STEP, order: 23, measures: Fix::INSTALL_SIZE, propose }],
    ..Check::EMPTY
};

const STEP: StepKind = StepKind { key: "crash_reporter", title: "The crash reporter" };

const PARTS: [&str; 2] = ["CrashReportClient.exe", "Engine/Programs/CrashReportClient"];

fn propose(ledger: &mut Ledger<'_>) -> Result<Vec<Proposal>> {
    let mut step = Step::new(STEP, "client", "Leave out the crash reporter".to_owned(), Vec::new());
    step.files = ledger.whole_files(STEP, |file| PARTS.iter().any(|part| has_part(file, part)))?;
    step.how = "Untick Include Crash Reporter under Project Settings > Packaging, or add this to Config/DefaultGame.ini.".to_owned();
    step.edits = Edit::packaging("IncludeCrashReporter=False");
    step.risk = "No crash report will reach you. Someone turned it on, so leave this step out if your team reads those reports.".to_owned();
    Ok(vec![Proposal::new(step, SideEffect::None)])
}
