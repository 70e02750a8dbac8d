//! Writes a budget's verdicts as JUnit XML, which build servers show as tests.

use std::io::{self, Write};

use super::document::markup;
use super::verdicts::reference_cause_text;
use super::{chain_text, result_word, size_or_dash, verdict_text};
use crate::Build;
use crate::audit::{BreachCause, Status, Verdict};

/// A breach is a failure, and a limit that could not be checked is an error. A warning passes, with output.
pub fn write_junit(out: &mut dyn Write, build: &Build, verdicts: &[Verdict]) -> io::Result<()> {
    let count = |status| verdicts.iter().filter(|verdict| verdict.status == status).count();
    let (tests, failures) = (verdicts.len(), count(Status::Failed));
    let (errors, suite) = (
        tests - failures - count(Status::Passed),
        markup(&format!("cookscope {}", build.info().id)),
    );
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<testsuite name="{suite}" tests="{tests}" failures="{failures}" errors="{errors}">"#
    )?;
    for verdict in verdicts {
        let cause = |cause: &BreachCause| {
            let (name, chain) = (
                build.registry().name(cause.package),
                chain_text(build, &cause.chain, cause.first_new),
            );
            markup(&format!("{} {name}: {chain}", size_or_dash(cause.bytes)))
        };
        let reference = reference_cause_text(build, verdict).map(|text| markup(&text));
        let causes = Vec::from_iter(reference.into_iter().chain(verdict.causes.iter().map(cause)))
            .join("\n");
        let (word, message) = (result_word(verdict), markup(&verdict_text(verdict)));
        writeln!(out, r#"  <testcase classname="budget" name="{}">"#, markup(&verdict.rule))?;
        match verdict.status {
            Status::Passed => writeln!(
                out,
                "    <system-out>{}</system-out>",
                format!("{word}: {message}\n{causes}").trim_end()
            ),
            Status::Failed => writeln!(
                out,
                r#"    <failure type="{word}" message="{message}">{causes}</failure>"#
            ),
            _ => writeln!(out, r#"    <error type="{word}" message="{message}"/>"#),
        }?;
        writeln!(out, "  </testcase>")?;
    }
    writeln!(out, "</testsuite>")
}
