//! Reads one column's cells from a build.

use rayon::prelude::*;

use super::cell::Cell;
use super::column::{Column, Definition};
use crate::audit::Node;
use crate::audit::figure::{FilePass, Reader, Unit};
use crate::registry::TagKey;
use crate::{Build, Cause, Value};

/// A column that is ready to be read in one build.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub column: Column,
    definition: Definition,
    tag: Option<TagKey>,
    /// Why no row has the figure.
    lacking: Option<Cause>,
}

impl Cells {
    pub fn new(build: &Build, column: &Column) -> Self {
        let tag = matches!(column, Column::Tag(_)).then(|| build.registry().tag_key(column.tag()));
        let lacking = column.figure().and_then(|figure| figure.reader(build).lacking);
        Self { column: column.clone(), definition: column.definition(), tag, lacking }
    }

    /// Whether it is a tag that this build has never heard of.
    pub fn is_unknown_tag(&self) -> bool {
        self.tag.as_ref().is_some_and(TagKey::is_unknown)
    }

    /// `None` unless the column is a figure.
    pub(super) fn reader<'a>(&self, build: &'a Build) -> Option<Reader<'a>> {
        if let Definition::Figure(figure) = self.definition {
            Some(figure.reader_again(build, self.lacking))
        } else {
            None
        }
    }

    /// Works out what these rows need all at once, where that is faster than one by one.
    pub fn prepare(&self, build: &Build, rows: &[Node]) {
        if self.is_text_from_contents() {
            build.contents_unless_stopped();
        }
        if self.column == Column::Reason {
            build.prepare_reasons();
        }
        self.reader(build)
            .inspect(|reader| reader.prepare(rows.iter().filter_map(|row| row.package(build))));
    }

    /// False where [`Self::get`] would take too long for the window to wait.
    pub fn is_ready(&self, build: &Build, row: Node) -> bool {
        match self.reader(build) {
            Some(reader) => reader.is_ready(row),
            None => !self.is_text_from_contents() || build.has_settled_contents(),
        }
    }

    fn is_text_from_contents(&self) -> bool {
        matches!(self.definition, Definition::Text(text) if text.pass == Some(FilePass::Contents))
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
        match self.definition {
            Definition::Text(text) => (text.cell)(build, row),
            Definition::Figure(figure) => {
                match figure.reader_again(build, self.lacking).of_row(row) {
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
            Definition::Tag => row
                .package(build)
                .zip(self.tag.as_ref())
                .and_then(|(package, key)| build.registry().tag(package, key))
                .map_or(Cell::Blank, Cell::Text),
        }
    }
}
