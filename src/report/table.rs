//! Writes an audit table.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::number::{self, Unit};
use super::{Format, grid};
use crate::Build;
use crate::audit::{Cell, Cells, Column, Group, Node, Shape};
use crate::registry::Origin;

/// A column's title. Sizes of uncooked files are not called Disk.
pub(crate) fn column_name(build: &Build, column: &Column) -> String {
    let is_source =
        build.registry().size_origin() == Some(Origin::Source) && column.shape() == Shape::Bytes;
    if is_source { column.title().replace("Disk", "Source") } else { column.title().to_owned() }
}

/// A column's heading, with the unit of a size.
pub(crate) fn column_title(build: &Build, column: &Column, unit: Unit) -> String {
    match column.shape() {
        Shape::Bytes => format!("{} {}", column_name(build, column), unit.symbol()),
        _ => column_name(build, column),
    }
}

/// A cell as people see it, in the window and in a terminal.
pub(crate) fn cell_text(cell: &Cell<'_>, unit: Unit) -> String {
    match cell {
        Cell::Unknown(_) => "—".to_owned(),
        Cell::Bytes(bytes) => unit.format(*bytes),
        Cell::Count(count) => number::grouped(*count),
        Cell::CookRule(rule) => rule.label().to_owned(),
        other => other.plain().into_owned(),
    }
}

/// Writes these columns of some [rows](crate::audit::Table::rows). JSON is an array of objects.
pub fn write_table(
    out: &mut dyn Write,
    build: &Build,
    rows: &[Node],
    columns: &[Column],
    format: Format,
) -> io::Result<()> {
    let cells: Vec<Cells> = columns.iter().map(|column| Cells::new(build, column)).collect();
    cells.iter().for_each(|cells| cells.prepare(build, rows));
    let lines = |heading: &dyn Fn(&Column) -> String, text: fn(&Cell<'_>) -> String| {
        let cells = &cells;
        let body = rows
            .iter()
            .map(move |&row| cells.iter().map(|cells| text(&cells.get(build, row))).collect());
        std::iter::once(columns.iter().map(heading).collect::<Vec<_>>()).chain(body)
    };
    match format {
        Format::Table => {
            let right: Vec<bool> =
                columns.iter().map(|column| column.shape() != Shape::Text).collect();
            let lines = lines(&|column| column_title(build, column, Unit::Kilobytes), |cell| {
                cell_text(cell, Unit::Kilobytes)
            });
            grid::write(out, &right, lines)
        }
        Format::Csv => super::write_csv(
            out,
            lines(&|column| column.key().into_owned(), |cell| cell.plain().into_owned()),
        ),
        Format::Json => {
            let keys: Vec<_> = columns.iter().map(Column::key).collect();
            super::write_json_lines(
                out,
                rows.iter().map(|&row| JsonRow { build, row, keys: &keys, cells: &cells }),
            )
        }
    }
}

/// Writes the subtotals of some groups.
pub fn write_groups(out: &mut dyn Write, groups: &[Group], format: Format) -> io::Result<()> {
    let lines = |heading, size: fn(Option<u64>) -> String| {
        let line = move |own: &Group| {
            vec![
                own.name.clone(),
                own.total.packages.to_string(),
                size(own.total.bytes),
                size(own.shipped_bytes),
            ]
        };
        [grid::cells(heading)].into_iter().chain(groups.iter().map(line))
    };
    match format {
        Format::Table => {
            let size = |bytes: Option<u64>| {
                bytes.map_or("—".to_owned(), |bytes| Unit::Kilobytes.format(bytes))
            };
            grid::write(
                out,
                &[false, true, true, true],
                lines(["Group", "Packages", "Exclusive Disk KB", "Shipped KB"], size),
            )
        }
        Format::Csv => super::write_csv(
            out,
            lines(["name", "packages", "bytes", "shipped_bytes"], number::plain),
        ),
        Format::Json => super::write_json_lines(out, groups.iter()),
    }
}

struct JsonRow<'a> {
    build: &'a Build,
    row: Node,
    keys: &'a [Cow<'a, str>],
    cells: &'a [Cells],
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let values =
            self.cells.iter().map(|cells| JsonCell(&cells.column, cells.get(self.build, self.row)));
        to.collect_map(self.keys.iter().zip(values))
    }
}

struct JsonCell<'a>(&'a Column, Cell<'a>);

impl Serialize for JsonCell<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.1 {
            // A list stays a list, so that programs can always loop over it.
            Cell::Unknown(_) if *self.0 == Column::Managers => to.collect_seq([""; 0]),
            Cell::Blank | Cell::Unknown(_) => to.serialize_none(),
            Cell::Text(text) => text.serialize(to),
            Cell::Bytes(number) | Cell::Count(number) => number.serialize(to),
            Cell::CookRule(rule) => rule.serialize(to),
            Cell::Chunks(chunks) => chunks.serialize(to),
            Cell::Ids(ids) => ids.serialize(to),
        }
    }
}
