//! Writes a build's findings.

use std::io::{self, Write};

use serde_json::json;

use super::{
    Answer, Document, amount_text, counted, grid, plain, size_or_dash, write_json, write_rows,
};
use crate::Build;
use crate::audit::checks::check::{Evidence, Finder};
use crate::audit::{Amount, Finding, Findings};

const MAX_EVIDENCE: usize = 10;

pub(crate) fn finding_amount(finding: &Finding) -> String {
    let count = finding.evidence.len();
    if finding.finder.cases_overlap {
        format!("up to {}, in {}", size_or_dash(finding.bytes), counted(count, "asset"))
    } else {
        amount_text(Amount { packages: count, bytes: finding.bytes })
    }
}

pub(crate) fn not_checked_text((finder, reason): &(&Finder, String)) -> String {
    format!("{}. {reason}", finder.title)
}

/// Findings. JSON and CSV have all the evidence.
pub(crate) struct FindingsAnswer<'a> {
    pub build: &'a Build,
    pub findings: &'a Findings,
}

impl Answer for FindingsAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let Self { build, findings } = *self;
        let Findings { found: findings, not_checked: checks } = findings;
        if findings.is_empty() {
            document.text("No findings.");
        }
        for finding in findings {
            document.heading(2, format!("{}: {}", finding.finder.title, finding_amount(finding)));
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
            document.heading(2, "Not checked");
        }
        checks.iter().for_each(|check| document.text(not_checked_text(check)));
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { build, findings, .. } = *self;
        let name = |evidence: &Evidence| build.registry().name(evidence.package);

        let all = findings.found.iter().flat_map(|finding| {
            finding.evidence.iter().map(|evidence| (finding.finder.key, evidence))
        });
        let rows = all.map(|(kind, evidence)| {
            grid::cells([kind, &name(evidence), &plain(evidence.bytes), &evidence.note])
        });
        write_rows(out, "kind,package,bytes,note", rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { build, findings, .. } = *self;
        let name = |evidence: &Evidence| build.registry().name(evidence.package);

        let entry = |Finding { finder, bytes, evidence }: &Finding| {
            let evidence: Vec<_> = evidence
                .iter()
                .map(|evidence| json!({ "package": name(evidence), "bytes": evidence.bytes, "note": evidence.note }))
                .collect();
            json!({ "kind": finder.key, "title": finder.title, "bytes": bytes, "fix": finder.advice, "evidence": evidence })
        };
        write_json(out, &findings.found.iter().map(entry).collect::<Vec<_>>())
    }
}
