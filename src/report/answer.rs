//! The trait that every command's answer implements, and the one place that picks a format.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::{Document, text};

/// How to write an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]

pub(crate) enum Format {
    /// Aligned columns for people, with sizes in KB.
    #[default]
    Table,
    /// For programs. Sizes are in bytes, and an unknown value is `null`.
    Json,
    /// For spreadsheets. Sizes are in bytes, and an unknown value is empty.
    Csv,
}

/// What a command has found, in each [`Format`]. `tests/golden.rs` holds the outputs for the sample.
pub(crate) trait Answer {
    /// For people. Its headings start at level 2, and [a section](Document::section) lowers them.
    fn describe(&self, document: &mut Document);

    /// Only an answer of millions of lines has reason to write them without a document.
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut document = Document::default();
        self.describe(&mut document);
        document.write_text(out)
    }

    /// A heading and rows, through [`write_csv`].
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Programs rely on its keys. Spell them out in a type of the answer's own, so that a change to
    /// a working type cannot rename one.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;

    fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        match format {
            Format::Table => self.write_text(out),
            Format::Csv => self.write_csv(out),
            Format::Json => self.write_json(out),
        }
    }
}

pub(super) fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// An array with one item on each line, which keeps it small, and easy to search and compare.
pub(super) fn write_json_lines(
    out: &mut dyn Write,
    mut items: impl Iterator<Item = impl Serialize + Sync>,
) -> io::Result<()> {
    // All cores turn a round of items into text, a few at a time.
    const ROUND: usize = 2048;
    const FEW: usize = 64;
    let mut is_empty = true;
    loop {
        let round = Vec::from_iter(items.by_ref().take(ROUND));
        let texts = round.par_chunks(FEW).map(|items| {
            let mut text = Vec::new();
            for item in items {
                text.extend(b",\n  ");
                serde_json::to_writer(&mut text, item)?;
            }
            Ok(text)
        });
        for mut text in texts.collect::<io::Result<Vec<_>>>()? {
            text[0] = if std::mem::take(&mut is_empty) { b'[' } else { b',' };
            out.write_all(&text)?;
        }
        if round.len() < ROUND {
            return writeln!(out, "{}]", if is_empty { "[" } else { "\n" });
        }
    }
}

/// `heading` has the keys of the columns, with a comma between each two.
pub(super) fn write_rows(
    out: &mut dyn Write,
    heading: &str,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    write_csv(out, [heading.split(',').map(str::to_owned).collect()].into_iter().chain(rows))
}

/// Writes rows in which no field can act as a formula.
pub(super) fn write_csv(
    out: &mut dyn Write,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    // The crate's own conversion would hide the kind of error, and a closed pipe must be seen as one.
    let as_io = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        writer.write_record(row.iter().map(|field| text::for_spreadsheet(field))).map_err(as_io)?;
    }
    writer.flush()
}

/// CSV with a last column, `partial`, if any row has keys for it. `lines` start with the heading.
pub(super) fn write_csv_with_partial(
    out: &mut dyn Write,
    lines: impl Iterator<Item = Vec<String>>,
    partial: Vec<String>,
) -> io::Result<()> {
    if partial.iter().all(String::is_empty) {
        return write_csv(out, lines);
    }
    let last_cells = ["partial".to_owned()].into_iter().chain(partial);
    write_csv(
        out,
        lines.zip(last_cells).map(|(line, last)| line.into_iter().chain([last]).collect()),
    )
}
