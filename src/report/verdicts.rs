//! Writes the verdicts of a budget.

use std::io::{self, Write};

use serde_json::json;

use super::loads::ReferenceJson;
use super::places::{memory_text, reference_text};
use super::why::chain_json;
use super::{
    Answer, Document, chain_text, grid, number, plain, signed, size_or_dash, write_json, write_rows,
};
use crate::Build;
use crate::audit::{BreachCause, Status, Verdict};
use crate::size_text::counted;

/// Of a budget's breaches, how many get their causes listed.
const MAX_EXPLAINED: usize = 20;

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
    let allowed = limit_bytes.map(|limit| {
        match bytes.and_then(|bytes| u64::try_from(bytes).ok()?.checked_sub(limit)) {
            Some(excess @ 1..) if number::size(limit + excess) == number::size(limit) => format!(
                ", which is {} over the {} allowed",
                number::size(excess),
                number::size(limit)
            ),
            _ => format!(" of {} allowed", number::size(limit)),
        }
    });
    let sizes =
        limit_bytes.map(drop).or(bytes.map(drop)).map(|()| found + &allowed.unwrap_or_default());
    sizes
        .into_iter()
        .chain(warning_text(verdict))
        .chain(note.clone())
        .collect::<Vec<_>>()
        .join("; ")
}

/// The reference behind a load that is too large, with its place.
pub(crate) fn reference_cause_text(build: &Build, verdict: &Verdict) -> Option<String> {
    let found = verdict.references.as_ref()?;
    let first = found.references.first()?;
    let (amount, reference) =
        (memory_text(&first.memory), reference_text(build, first.edge, &found.places));
    Some(if found.are_new {
        format!("{amount} by the new reference {reference}")
    } else {
        format!("{amount} by {reference}")
    })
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

/// The keys that a verdict has without its causes.
pub(super) fn verdict_json(verdict: &Verdict) -> serde_json::Value {
    json!({ "rule": verdict.rule, "status": verdict.status, "bytes": verdict.bytes, "limit_bytes": verdict.limit_bytes, "warning_bytes": verdict.warning_bytes, "note": verdict.note })
}

pub(super) fn describe_results(document: &mut Document, verdicts: &[Verdict]) {
    document.text(format!("{}.", outcome_text(verdicts)));
    let row = |verdict: &Verdict| {
        [result_word(verdict).to_owned(), verdict.rule.clone(), verdict_text(verdict)]
    };
    let unpassed = verdicts.iter().filter(|verdict| verdict.needs_attention()).count();
    document.table(["Result", "Limit", "Found"], verdicts.iter().map(row), unpassed + 30);
}

pub(super) fn describe_verdicts(document: &mut Document, build: &Build, verdicts: &[Verdict]) {
    describe_results(document, verdicts);
    for verdict in verdicts.iter().filter(|verdict| !verdict.causes.is_empty()).take(MAX_EXPLAINED)
    {
        document.heading(2, format!("Behind {}", verdict.rule));
        if let Some(found) = &verdict.references {
            let rows = found.references.iter().map(|one| {
                [memory_text(&one.memory), reference_text(build, one.edge, &found.places)]
            });
            document.table(
                if found.are_new {
                    [">Adds", "New reference"]
                } else {
                    [">Saves", "Best references to make soft"]
                },
                rows,
                usize::MAX,
            );
        }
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

/// How a build did against a budget.
pub(crate) struct VerdictsAnswer<'a> {
    pub build: &'a Build,
    pub verdicts: &'a [Verdict],
}

impl Answer for VerdictsAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let Self { build, verdicts, .. } = *self;

        document.text(format!("Build: {} ({}).", build.info().id, build.info().kind_label()));
        describe_verdicts(document, build, verdicts);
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
        write_rows(out, "rule,status,bytes,limit_bytes,note", verdicts.iter().map(row))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { build, verdicts, .. } = *self;

        let cause = |cause: &BreachCause| {
            json!({
                "package": build.registry().name(cause.package),
                "bytes": cause.bytes,
                "chain": chain_json(build, &cause.chain),
                "first_new": cause.first_new,
            })
        };
        let entry = |verdict: &Verdict| {
            let found = verdict.references.as_deref();
            let references = found.iter().flat_map(|found| {
                found.references.iter().map(|one| ReferenceJson::of(build, one, &found.places))
            });
            let mut entry = verdict_json(verdict);
            entry["causes"] = verdict.causes.iter().map(cause).collect();
            entry["references"] = json!(Vec::from_iter(references));
            entry["references_are_new"] = found.is_some_and(|found| found.are_new).into();
            entry
        };
        let passed = verdicts.iter().all(|verdict| verdict.status == Status::Passed);
        write_json(
            out,
            &json!({ "build": build.info().id, "platform": build.info().platform, "path": build.info().path, "passed": passed, "verdicts": verdicts.iter().map(entry).collect::<Vec<_>>() }),
        )
    }
}
