//! Writes a build's findings, and the verdicts of a budget.

use std::io::{self, Write};

use serde_json::json;

use super::document::Document;
use super::number::{self, counted, plain, signed, size_or_dash};
use super::why::{chain_json, chain_text};
use super::{Answer, Format, amount_text, grid};
use crate::Build;
use crate::audit::checks::check::{Evidence, Finder};
use crate::audit::{Amount, BreachCause, Finding, Findings, Status, Verdict};

const MAX_EVIDENCE: usize = 10;
/// Of a budget's breaches, how many get their causes listed.
const MAX_EXPLAINED: usize = 20;

pub(crate) fn finding_amount(finding: &Finding) -> String {
    let count = finding.evidence.len();
    if finding.finder.lists_references {
        format!("{} behind {}", size_or_dash(finding.bytes), counted(count, "reference"))
    } else {
        amount_text(Amount { packages: count, bytes: finding.bytes })
    }
}

pub(super) fn describe(document: &mut Document, build: &Build, findings: &Findings, level: usize) {
    let Findings { found: findings, not_checked: checks } = findings;
    if findings.is_empty() {
        document.text("No findings.");
    }
    for finding in findings {
        document.heading(level, format!("{}: {}", finding.finder.title, finding_amount(finding)));
        document.text(finding.finder.advice);
        let row = |evidence: &Evidence| {
            [
                size_or_dash(evidence.bytes),
                build.registry().name(evidence.package).into_owned(),
                evidence.note.clone(),
            ]
        };
        document.table(
            [">At stake", "Package", "Evidence"],
            finding.evidence.iter().map(row),
            MAX_EVIDENCE,
        );
    }

    if !checks.is_empty() {
        document.heading(level, "Not checked");
    }
    checks.iter().for_each(|check| document.text(not_checked_text(check)));
}

pub(crate) fn not_checked_text((finder, reason): &(&Finder, String)) -> String {
    format!("{}. {reason}", finder.title)
}

/// Writes findings. JSON and CSV have all the evidence.
pub(crate) fn write_findings(
    out: &mut dyn Write,
    build: &Build,
    findings: &Findings,
    format: Format,
) -> io::Result<()> {
    FindingsAnswer { build, findings }.write(out, format)
}

struct FindingsAnswer<'a> {
    build: &'a Build,
    findings: &'a Findings,
}

impl Answer for FindingsAnswer<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = self.build;
        let findings = self.findings;

        let mut document = Document::default();
        describe(&mut document, build, findings, 2);
        document.write_text(out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = self.build;
        let findings = self.findings;
        let name = |evidence: &Evidence| build.registry().name(evidence.package);

        let all = findings.found.iter().flat_map(|finding| {
            finding.evidence.iter().map(|evidence| (finding.finder.key, evidence))
        });
        let rows = all.map(|(kind, evidence)| {
            grid::cells([kind, &name(evidence), &plain(evidence.bytes), &evidence.note])
        });
        super::write_csv(
            out,
            [grid::cells(["kind", "package", "bytes", "note"])].into_iter().chain(rows),
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = self.build;
        let findings = self.findings;
        let name = |evidence: &Evidence| build.registry().name(evidence.package);

        let entry = |Finding { finder, bytes, evidence }: &Finding| {
            let evidence: Vec<_> = evidence
                .iter()
                .map(|evidence| json!({ "package": name(evidence), "bytes": evidence.bytes, "note": evidence.note }))
                .collect();
            json!({ "kind": finder.key, "title": finder.title, "bytes": bytes, "fix": finder.advice, "evidence": evidence })
        };
        super::write_json(out, &findings.found.iter().map(entry).collect::<Vec<_>>())
    }
}

/// For people. JSON and CSV give a warning the status `passed`, and say so besides.
pub(crate) fn result_word(verdict: &Verdict) -> &'static str {
    if verdict.warning_bytes.is_some() { "warning" } else { status_word(verdict.status) }
}

fn status_word(status: Status) -> &'static str {
    match status {
        Status::Failed => "failed",
        Status::Unknown => "unknown",
        Status::Unmatched => "unmatched",
        Status::Passed => "passed",
    }
}

fn warning_text(verdict: &Verdict) -> Option<String> {
    Some(format!("past the warning level of {}", number::size(verdict.warning_bytes?)))
}

/// Such as `+2.0 MB of 1.0 MB allowed`.
pub(crate) fn verdict_text(verdict: &Verdict) -> String {
    let Verdict { is_growth, bytes, limit_bytes, note, .. } = verdict;
    let found =
        if *is_growth { signed(*bytes) } else { size_or_dash(bytes.map(i64::unsigned_abs)) };
    let allowed = limit_bytes.map(|limit| format!(" of {} allowed", number::size(limit)));
    let sizes =
        limit_bytes.map(drop).or(bytes.map(drop)).map(|()| found + &allowed.unwrap_or_default());
    sizes
        .into_iter()
        .chain(warning_text(verdict))
        .chain(note.clone())
        .collect::<Vec<_>>()
        .join("; ")
}

pub(crate) fn outcome_text(verdicts: &[Verdict]) -> String {
    let count = |status| verdicts.iter().filter(|verdict| verdict.status == status).count();
    let (all, unpassed) =
        (counted(verdicts.len(), "limit"), verdicts.len() - count(Status::Passed));
    let warnings = verdicts.iter().filter(|verdict| verdict.warning_bytes.is_some()).count();
    match unpassed {
        0 if warnings > 0 => {
            format!("The budget holds, with {}: {all} passed", counted(warnings, "warning"))
        }
        0 => format!("The budget holds: {all} passed"),
        _ if count(Status::Failed) == 0 => {
            format!("The budget fails: {} could not be checked", counted(unpassed, "limit"))
        }
        _ => format!("The budget fails on {unpassed} of {all}"),
    }
}

pub(super) fn describe_verdicts(
    document: &mut Document,
    build: &Build,
    verdicts: &[Verdict],
    level: usize,
) {
    document.text(format!("{}.", outcome_text(verdicts)));
    let row = |verdict: &Verdict| {
        [result_word(verdict).to_owned(), verdict.rule.clone(), verdict_text(verdict)]
    };
    let unpassed = verdicts.iter().filter(|verdict| verdict.needs_attention()).count();
    document.table(["Result", "Limit", "Found"], verdicts.iter().map(row), unpassed + 30);
    for verdict in verdicts.iter().filter(|verdict| !verdict.causes.is_empty()).take(MAX_EXPLAINED)
    {
        document.heading(level, format!("Behind {}", verdict.rule));
        let row = |cause: &BreachCause| {
            [
                size_or_dash(cause.bytes),
                build.registry().name(cause.package).into_owned(),
                chain_text(build, &cause.chain, cause.first_new),
            ]
        };
        document.table(
            [">Size", "Package", "Why it ships"],
            verdict.causes.iter().map(row),
            usize::MAX,
        );
    }
}

/// Writes how a build did against a budget.
pub fn write_verdicts(
    out: &mut dyn Write,
    build: &Build,
    verdicts: &[Verdict],
    format: Format,
) -> io::Result<()> {
    VerdictsAnswer { build, verdicts }.write(out, format)
}

struct VerdictsAnswer<'a> {
    build: &'a Build,
    verdicts: &'a [Verdict],
}

impl Answer for VerdictsAnswer<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = self.build;
        let verdicts = self.verdicts;

        let mut document = Document::default();
        document.text(format!("Build: {} ({}).", build.info().id, build.info().kind_label()));
        describe_verdicts(&mut document, build, verdicts, 2);
        document.write_text(out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let verdicts = self.verdicts;

        let row = |verdict: &Verdict| {
            grid::cells([
                &verdict.rule,
                status_word(verdict.status),
                &plain(verdict.bytes),
                &plain(verdict.limit_bytes),
                &Vec::from_iter(warning_text(verdict).into_iter().chain(verdict.note.clone()))
                    .join("; "),
            ])
        };
        super::write_csv(
            out,
            [grid::cells(["rule", "status", "bytes", "limit_bytes", "note"])]
                .into_iter()
                .chain(verdicts.iter().map(row)),
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = self.build;
        let verdicts = self.verdicts;

        let cause = |cause: &BreachCause| {
            json!({
                "package": build.registry().name(cause.package),
                "bytes": cause.bytes,
                "chain": chain_json(build, &cause.chain),
                "first_new": cause.first_new,
            })
        };
        let entry = |verdict: &Verdict| {
            json!({
                "rule": verdict.rule,
                "status": verdict.status,
                "bytes": verdict.bytes,
                "limit_bytes": verdict.limit_bytes,
                "warning_bytes": verdict.warning_bytes,
                "note": verdict.note,
                "causes": verdict.causes.iter().map(cause).collect::<Vec<_>>(),
            })
        };
        let passed = verdicts.iter().all(|verdict| verdict.status == Status::Passed);
        super::write_json(
            out,
            &json!({ "build": build.info().id, "platform": build.info().platform, "path": build.info().path, "passed": passed, "verdicts": verdicts.iter().map(entry).collect::<Vec<_>>() }),
        )
    }
}
