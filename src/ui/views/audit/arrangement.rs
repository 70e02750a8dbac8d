//! Moves the columns that have nothing to show to the right, and gives their room to long names.

use crate::Build;
use crate::audit::{Cell, Cells, Column, Query, Table};
use crate::ui::kit::task::Latest;
use crate::ui::state::context::ViewContext;

/// A longer table is not read through for this.
const MAX_ROWS: usize = 20_000;
/// About what a character of a name takes, and what the cell needs beside the name.
const CHARACTER_WIDTH: f32 = 7.4;
const NAME_MARGIN: f32 = 44.0;
const MAX_NAME_WIDTH: f32 = 420.0;

/// It does not follow the search, so that the columns stay where they are while one is typed.
#[derive(Default)]
pub(super) struct Arrangement {
    asking: Latest<(Query, Vec<Column>), (Vec<Column>, usize)>,
    empty: Vec<Column>,
    longest_name: usize,
}

fn survey(build: &Build, query: &Query, columns: Vec<Column>) -> (Vec<Column>, usize) {
    let Ok(table) = Table::unsorted(build, query) else { return Default::default() };
    let rows = &table.rows()[..table.rows().len().min(MAX_ROWS)];
    let is_empty = |column: &Column| {
        if column.pass().is_some() || column.figure().is_some_and(|figure| figure.slow.is_some()) {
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
    (columns.into_iter().filter(is_empty).collect(), longest_name.unwrap_or(0))
}

impl Arrangement {
    pub fn update(&mut self, shared: &ViewContext<'_>, shown: &Query) {
        let query =
            Query { include_uncooked: shown.include_uncooked, ..Query::new(shown.sources.clone()) };
        let surveyed =
            self.asking.update(shared.workers, (query, shared.prefs.shown_columns()), |question| {
                let (build, (query, columns)) = (shared.session.build.clone(), question.clone());
                move || survey(&build, &query, columns)
            });
        if let Some(answer) = surveyed {
            (self.empty, self.longest_name) = answer;
        }
    }

    /// The column that the rows are sorted by stays in its place.
    pub fn is_moved(&self, column: &Column, sort: &Column) -> bool {
        column != sort && self.empty.contains(column)
    }

    /// How much wider than `width` the names are drawn, where moved columns have `freed` so much.
    pub fn extra_for_names(&self, width: f32, freed: f32) -> f32 {
        let needed = (self.longest_name as f32 * CHARACTER_WIDTH + NAME_MARGIN).min(MAX_NAME_WIDTH);
        (needed - width).clamp(0.0, freed).round()
    }
}
