//! Aligns columns of text for a terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::text;

/// The most characters of one cell that are shown. JSON and CSV show all.
const MAX_CELL_LENGTH: usize = 200;

/// `right` says for each column whether it is aligned to the right.
pub(super) fn write(out: &mut dyn Write, right: &[bool], rows: &[Vec<String>]) -> io::Result<()> {
    let rows: Vec<Vec<_>> = rows
        .iter()
        .map(|row| row.iter().map(|cell| text::shortened(cell, MAX_CELL_LENGTH)).collect())
        .collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..right.len()).map(width).collect();
    for row in &rows {
        let mut line = String::new();
        for ((cell, width), &right) in row.iter().zip(&widths).zip(right) {
            let padding = " ".repeat(width - cell.width());
            line.extend(if right { [&*padding, cell, "  "] } else { [&**cell, &padding, "  "] });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

pub(super) fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).into()
}
