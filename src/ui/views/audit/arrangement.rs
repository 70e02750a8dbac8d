//! Moves the columns that have nothing to show to the right, and gives their room to long names.

use crate::audit::{Cell, Cells, Column, Query, Table};
use crate::ui::kit::Job;
use crate::ui::state::ViewContext;
use crate::{Build, Progress};

/// A longer table is not read through for this.
const MAX_ROWS: usize = 20_000;
/// About what a character of a name takes, and what the cell needs beside the name.
const CHARACTER_WIDTH: f32 = 7.4;
const NAME_MARGIN: f32 = 44.0;
const MAX_NAME_WIDTH: f32 = 420.0;

/// It does not follow the search, so that the columns stay where they are while one is typed.
#[derive(Default)]
pub(super) struct Arrangement {
    asking: Job<(Query, Vec<Column>), Survey>,
}

struct Survey {
    empty: Vec<Column>,
    longest_name: usize,
}

fn survey(
    build: &Build,
    (query, columns): &(Query, Vec<Column>),
    progress: &Progress,
) -> crate::Result<Survey> {
    let table = Table::unsorted(build, query, progress)?;
    let rows = &table.rows()[..table.rows().len().min(MAX_ROWS)];
    let is_empty = |column: &Column| {
        if column.pass().is_some() || column.figure().is_some_and(|figure| figure.batch.is_some()) {
            return false;
        }
        let cells = Cells::new(build, column);
        let has_nothing = |&row| {
            matches!(cells.get(build, row), Cell::Blank | Cell::Unknown(_) | Cell::Chunks([]))
        };
        column.figure().is_some_and(|figure| figure.reader(build).lacking.is_some())
            || rows.len() == table.rows().len() && !rows.is_empty() && rows.iter().all(has_nothing)
    };
    let longest_name = rows.iter().map(|row| row.short_name(build).chars().count()).max();
    Ok(Survey {
        empty: columns.iter().filter(|column| is_empty(column)).cloned().collect(),
        longest_name: longest_name.unwrap_or(0),
    })
}

impl Arrangement {
    pub fn update(&mut self, shared: &ViewContext<'_>, shown: &Query) {
        let query =
            Query { include_uncooked: shown.include_uncooked, ..Query::new(shown.sources.clone()) };
        shared.ask(&mut self.asking, (query, shared.prefs.shown_columns()), survey);
    }

    /// The column that the rows are sorted by stays in its place.
    pub fn is_moved(&self, column: &Column, sort: &Column) -> bool {
        column != sort && self.asking.answer().is_some_and(|survey| survey.empty.contains(column))
    }

    /// How much wider than `width` the names are drawn, where moved columns have `freed` so much.
    pub fn extra_for_names(&self, width: f32, freed: f32) -> f32 {
        let longest_name = self.asking.answer().map_or(0, |survey| survey.longest_name);
        let needed = (longest_name as f32 * CHARACTER_WIDTH + NAME_MARGIN).min(MAX_NAME_WIDTH);
        (needed - width).clamp(0.0, freed).round()
    }
}
