//! Writes why a package is in its chunks and has its cook rule.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use super::{Answer, Format, chunk_list, grid, text};
use crate::Build;
use crate::manage::{CookRule, Explanation, Reason};
use crate::registry::PackageId;

#[derive(Serialize)]
struct ExplanationAnswer<'a> {
    package: Cow<'a, str>,
    chunks: &'a [i32],
    cook_rule: Option<CookRule>,
    reasons: Explanation,
    #[serde(skip)]
    chunks_are_predicted: bool,
}

/// Writes why a package is in its chunks and has its cook rule.
pub fn write_explanation(
    out: &mut dyn Write,
    build: &Build,
    package: PackageId,
    format: Format,
) -> io::Result<()> {
    let management = build.management();
    let answer = ExplanationAnswer {
        package: build.registry().name(package),
        chunks: management.chunks(package),
        cook_rule: management.cook_rule(package),
        reasons: management.explain(package),
        chunks_are_predicted: management.chunks_are_predicted(),
    };
    answer.write(out, format)
}

/// A rule, whose it is, where it was written, and why it does not count.
type Row = [String; 4];

fn row<T>(rule: String, who: String, reason: &Reason<T>) -> Row {
    [rule, who, reason.source.to_string(), reason.overruled.clone().unwrap_or_default()]
}

fn write_row(out: &mut dyn Write, [rule, who, source, overruled]: Row) -> io::Result<()> {
    let overruled =
        if overruled.is_empty() { overruled } else { format!("; does not count: {overruled}") };
    let claim = format!("{rule} from {who}{overruled}");
    writeln!(out, "  {}\n      {}", text::printable(&claim), text::printable(&source))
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
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let how = if self.chunks_are_predicted { "predicted" } else { "recorded" };
        let chunks =
            if self.chunks.is_empty() { "none".to_owned() } else { chunk_list(self.chunks) };
        writeln!(out, "{}\n\nChunks, {how}: {chunks}", text::printable(&self.package))?;
        self.reasons.chunk_notes.iter().try_for_each(|note| writeln!(out, "  {note}."))?;
        self.chunk_rows().try_for_each(|row| write_row(out, row))?;
        let rule =
            self.cook_rule.map_or("none, so it is cooked if something needs it", CookRule::name);
        writeln!(out, "\nCook rule: {rule}")?;
        self.cook_rule_rows().try_for_each(|row| write_row(out, row))
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let heading = grid::cells(["rule", "manager", "source", "overruled"]);
        let rows = self.chunk_rows().chain(self.cook_rule_rows()).map(Vec::from);
        super::write_csv(out, [heading].into_iter().chain(rows))
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        super::write_json(out, self)
    }
}
