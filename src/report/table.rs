//! Writes an audit table.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Answer, Document, Unit, number, write_csv_with_partial, write_json_lines};
use crate::Build;
use crate::audit::{Cell, Cells, Column, Node, Shape};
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
        Shape::Bytes => unit.title(&column_name(build, column)),
        _ => column_name(build, column),
    }
}

/// A cell as people see it, in the window and in a terminal.
pub(crate) fn cell_text(cell: &Cell<'_>, unit: Unit) -> String {
    match cell {
        Cell::Unknown(_) => "—".to_owned(),
        Cell::Bytes(bytes) => unit.format(*bytes),
        Cell::Count(count) => number::grouped(*count),
        Cell::Milliseconds(time) => number::duration(*time),
        Cell::CookRule(rule) => rule.label().to_owned(),
        other => other.plain().into_owned(),
    }
}

/// The same for a row, with a mark before a figure that is only partly known.
fn shown_text(build: &Build, cells: &Cells, row: Node, unit: Unit) -> String {
    let mark = number::mark(cells.value(build, row).unwrap_or_default());
    format!("{mark}{}", cell_text(&cells.get(build, row), unit))
}

/// The keys of the figures in a row that are not exact.
fn partial_keys(build: &Build, cells: &[Cells], row: Node) -> Vec<Cow<'static, str>> {
    let is_partial =
        |cells: &&Cells| cells.value(build, row).is_some_and(|value| value.is_partial());
    cells.iter().filter(is_partial).map(|cells| cells.column.key()).collect()
}

/// These columns of some [rows](crate::audit::Table::rows). JSON is an array of objects.
pub(crate) struct TableAnswer<'a> {
    pub build: &'a Build,
    pub rows: &'a [Node],
    pub cells: Vec<Cells>,
}

impl TableAnswer<'_> {
    fn columns(&self) -> impl Iterator<Item = &Column> {
        self.cells.iter().map(|cells| &cells.column)
    }

    fn lines(
        &self,
        heading: impl Fn(&Column) -> String,
        text: impl Fn(&Cells, Node) -> String,
    ) -> impl Iterator<Item = Vec<String>> {
        let line = move |&row| self.cells.iter().map(|cells| text(cells, row)).collect();
        [self.columns().map(heading).collect()].into_iter().chain(self.rows.iter().map(line))
    }
}

impl Answer for TableAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let (build, unit) = (self.build, Unit::Kilobytes);
        let right: Vec<bool> = self.columns().map(|column| column.shape() != Shape::Text).collect();
        let lines = self.lines(
            |column| column_title(build, column, unit),
            |cells, row| shown_text(build, cells, row, unit),
        );
        document.grid(&right, lines)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.lines(
            |column| column.key().into_owned(),
            |cells, row| cells.get(self.build, row).plain().into_owned(),
        );
        let partial =
            self.rows.iter().map(|&row| partial_keys(self.build, &self.cells, row).join(" "));
        write_csv_with_partial(out, lines, partial.collect())
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let keys: Vec<_> = self.columns().map(Column::key).collect();
        let rows = self.rows.iter().map(|&row| JsonRow {
            build: self.build,
            row,
            keys: &keys,
            cells: &self.cells,
        });
        write_json_lines(out, rows)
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
        let mut map = to.serialize_map(None)?;
        self.keys
            .iter()
            .zip(values)
            .try_for_each(|(key, value)| map.serialize_entry(key, &value))?;
        if self
            .row
            .primary(self.build)
            .is_some_and(|primary| self.build.management().is_assumed(primary))
        {
            map.serialize_entry("computed", &true)?;
        }
        let partial = partial_keys(self.build, self.cells, self.row);
        if !partial.is_empty() {
            map.serialize_entry("partial", &partial)?;
        }
        map.end()
    }
}

struct JsonCell<'a>(&'a Column, Cell<'a>);

impl Serialize for JsonCell<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.1 {
            // A list stays a list, so that programs can always loop over it.
            Cell::Unknown(_) if *self.0 == Column::MANAGERS => to.collect_seq([""; 0]),
            Cell::Blank | Cell::Unknown(_) => to.serialize_none(),
            Cell::Text(text) => text.serialize(to),
            Cell::Bytes(number) | Cell::Count(number) | Cell::Milliseconds(number) => {
                number.serialize(to)
            }
            Cell::CookRule(rule) => rule.serialize(to),
            Cell::Chunks(chunks) => chunks.serialize(to),
            Cell::Ids(ids) => ids.serialize(to),
        }
    }
}
