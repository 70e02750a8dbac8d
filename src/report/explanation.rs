//! Writes why a package is in its chunks and has its cook rule.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Document, chunk_list, write_json, write_rows};
use crate::Build;
use crate::manage::{CookRule, Explanation, Reason};
use crate::registry::PackageId;

#[derive(Serialize)]
pub(crate) struct ExplanationAnswer<'a> {
    package: Cow<'a, str>,
    chunks: &'a [i32],
    cook_rule: Option<CookRule>,
    reasons: Explanation,
    #[serde(skip)]
    chunks_are_predicted: bool,
}

impl<'a> ExplanationAnswer<'a> {
    pub fn of(build: &'a Build, package: PackageId) -> Self {
        let management = build.management();
        Self {
            package: build.registry().name(package),
            chunks: management.chunks(package),
            cook_rule: management.cook_rule(package),
            reasons: management.explain(package),
            chunks_are_predicted: management.chunks_are_predicted(),
        }
    }
}

/// A rule, whose it is, where it was written, and why it does not count.
type Row = [String; 4];

fn row<T>(rule: String, who: String, reason: &Reason<T>) -> Row {
    [rule, who, reason.source.to_string(), reason.overruled.clone().unwrap_or_default()]
}

fn lines([rule, who, source, overruled]: Row) -> [String; 2] {
    let overruled =
        if overruled.is_empty() { overruled } else { format!("; does not count: {overruled}") };
    [format!("  {rule} from {who}{overruled}"), format!("      {source}")]
}

impl ExplanationAnswer<'_> {
    fn chunk_rows(&self) -> impl Iterator<Item = Row> {
        self.reasons
            .chunks
            .iter()
            .map(|reason| row(format!("chunk {}", reason.rule), reason.who(), reason))
    }

    fn cook_rule_rows(&self) -> impl Iterator<Item = Row> {
        self.reasons.cook_rules.iter().map(|reason| {
            let who = format!("{} (priority {})", reason.who(), reason.priority);
            row(reason.rule.name().to_owned(), who, reason)
        })
    }
}

impl Answer for ExplanationAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let how = if self.chunks_are_predicted { "predicted" } else { "recorded" };
        let chunks =
            if self.chunks.is_empty() { "none".to_owned() } else { chunk_list(self.chunks) };
        document.heading(2, &*self.package);
        document.heading(3, format!("Chunks, {how}: {chunks}"));
        document.texts(self.reasons.chunk_notes.iter().map(|note| format!("  {note}.")));
        document.texts(self.chunk_rows().flat_map(lines));
        let rule =
            self.cook_rule.map_or("none, so it is cooked if something needs it", CookRule::name);
        document.heading(3, format!("Cook rule: {rule}"));
        document.texts(self.cook_rule_rows().flat_map(lines));
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let heading = "rule,manager,source,overruled";
        let rows = self.chunk_rows().chain(self.cook_rule_rows()).map(Vec::from);
        write_rows(out, heading, rows)
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, self)
    }
}
