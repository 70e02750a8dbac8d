//! Answers as text, CSV, JSON, Markdown, HTML and charts.

mod build_report;
mod chart;
mod diff;
mod document;
mod files;
mod findings;
mod grid;
mod info;
mod load;
mod mounts;
pub(crate) mod number;
mod references;
mod rules;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod why;

use std::io::{self, Write};

use serde::Serialize;

pub use build_report::Report;
pub use diff::write_diff;
pub(crate) use diff::{addition_text, patch_text};
pub use files::write_files;
pub(crate) use findings::{finding_amount, outcome_text, status_word, verdict_text};
pub use findings::{write_findings, write_verdicts};
pub use info::write_info;
pub(crate) use info::{left_out_amount, shipped_caveat, shipped_explanation, shipped_size};
pub(crate) use load::{ESTIMATE_NOTE, amount_text, handle_name, holders_text, write_load};
pub use mounts::write_mounts;
pub use references::write_references;
pub(crate) use rules::{agreement_text, chunk_list, cross_chunk_text, difference};
pub use rules::{write_explanation, write_ini_lines, write_rules};
pub(crate) use table::{cell_text, column_name, column_title};
pub use table::{write_groups, write_table};
pub(crate) use why::{
    UPPER_BOUND, absence_text, chain_text, holder_text, left_out_text, reason_text, saving_caveats,
    saving_text,
};
pub use why::{write_saving, write_why};

/// How to write an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns for people, with sizes in KB.
    #[default]
    Table,
    /// For programs. Sizes are in bytes, and an unknown value is `null`.
    Json,
    /// For spreadsheets. Sizes are in bytes, and an unknown value is empty.
    Csv,
}

fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// An array with one item on each line, which keeps it small, and easy to search and compare.
fn write_json_lines(
    out: &mut dyn Write,
    items: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    let mut before = "[";
    for item in items {
        write!(out, "{}\n  ", std::mem::replace(&mut before, ","))?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    writeln!(out, "{}]", if before == "[" { before } else { "\n" })
}

/// Writes rows in which no field can act as a formula.
fn write_csv(out: &mut dyn Write, rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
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
