//! Reads one column's cells from a build.

use rayon::prelude::*;

use super::column::{Column, Definition};
use crate::audit::figure::{Reader, Unit};
use crate::audit::{Cell, Node};
use crate::registry::TagKey;
use crate::{Build, Cause, Progress, Result, Value};

const LARGE_TABLE: usize = 50_000;

/// A column that is ready to be read in one build.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub column: Column,

    tag: Option<TagKey>,
    /// Why no row has the figure.
    lacking: Option<Cause>,
}

impl Cells {
    pub fn new(build: &Build, column: &Column) -> Self {
        let tag = column.tag().map(|tag| build.registry().tag_key(tag));
        let lacking = column.figure().and_then(|figure| figure.reader(build).lacking);
        Self { column: column.clone(), tag, lacking }
    }

    /// These columns, prepared for these rows.
    pub fn read_all(
        build: &Build,
        columns: &[Column],
        rows: &[Node],
        progress: &Progress,
    ) -> Result<Vec<Self>> {
        let all = Vec::from_iter(columns.iter().map(|column| Self::new(build, column)));
        for cells in &all {
            cells.prepare(build, rows, progress)?;
        }
        // The first cell of a column can start work on the whole build, so those start side by side.
        if let Some(&row) = rows.get(LARGE_TABLE) {
            std::thread::scope(|scope| {
                for cells in &all {
                    scope.spawn(move || drop(cells.get(build, row)));
                }
            });
        }
        Ok(all)
    }

    /// Whether it is a tag that this build has never heard of.
    pub fn is_unknown_tag(&self) -> bool {
        self.tag.as_ref().is_some_and(TagKey::is_unknown)
    }

    /// `None` unless the column is a figure.
    pub(super) fn reader<'a>(&self, build: &'a Build) -> Option<Reader<'a>> {
        Some(Reader { figure: self.column.figure()?, build, lacking: self.lacking })
    }

    /// Runs the column's pass, and works out ahead what these rows need.
    pub fn prepare(&self, build: &Build, rows: &[Node], progress: &Progress) -> Result<()> {
        match self.reader(build) {
            Some(reader) => {
                reader.prepare(rows.iter().filter_map(|row| row.package(build)), progress)
            }
            None => self.column.read(build, progress),
        }
    }

    /// False where [`Self::get`] would take too long for the window to wait.
    pub fn is_ready(&self, build: &Build, row: Node) -> bool {
        match self.reader(build) {
            Some(reader) => reader.is_ready(row),
            None => self.column.is_read(build),
        }
    }

    /// The largest number among the rows that are ready, or 0.
    pub fn largest(&self, build: &Build, rows: &[Node]) -> u64 {
        let largest = self.reader(build).and_then(|reader| {
            let ready = rows.par_iter().filter(|&&row| reader.is_ready(row));
            ready.filter_map(|&row| reader.of_row(row).number()).max()
        });
        largest.unwrap_or(0)
    }

    /// A figure's value, which unlike its cell says whether it is only partly known.
    pub fn value(&self, build: &Build, row: Node) -> Option<Value> {
        self.reader(build).map(|reader| reader.of_row(row))
    }

    pub fn get<'a>(&self, build: &'a Build, row: Node) -> Cell<'a> {
        match self.column.0 {
            Definition::Text(_) if !self.column.is_read(build) => Cell::Unknown(Cause::NotRead),
            Definition::Text(text) => (text.cell)(build, row),
            Definition::Figure(figure) => {
                match (Reader { figure, build, lacking: self.lacking }).of_row(row) {
                    Value::Blank => Cell::Blank,
                    Value::Unknown(missing) => Cell::Unknown(missing),
                    Value::Known(number)
                    | Value::AtLeast(number, _)
                    | Value::Estimate(number, _) => match figure.unit {
                        Unit::Bytes => Cell::Bytes(number),
                        Unit::Count => Cell::Count(number),
                        Unit::Milliseconds => Cell::Milliseconds(number),
                    },
                }
            }
            Definition::Tag(_) => row
                .package(build)
                .zip(self.tag.as_ref())
                .and_then(|(package, key)| build.registry().tag(package, key))
                .map_or(Cell::Blank, Cell::Text),
        }
    }
}
