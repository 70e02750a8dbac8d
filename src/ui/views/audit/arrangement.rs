//! Moves the columns that tell no rows apart to the right, and gives their room to long names and paths.

use crate::audit::{Cell, Cells, Column, Query, Table};
use crate::ui::kit::Job;
use crate::ui::state::ViewContext;
use crate::{Build, Progress};

/// A longer table is not read through for this.
const MAX_ROWS: usize = 20_000;
/// About what a character of a name takes, and what the cell needs beside the name.
const CHARACTER_WIDTH: f32 = 7.4;
const NAME_MARGIN: f32 = 44.0;
/// Fewer rows are alike too easily.
const MIN_ROWS: usize = 3;
const MAX_NAME_WIDTH: f32 = 420.0;

/// It does not follow the search, so that the columns stay where they are while one is typed.
#[derive(Default)]
pub(super) struct Arrangement {
    asking: Job<(Query, Vec<Column>), Survey>,
}

struct Survey {
    idle: Vec<Column>,
    /// Of the names, and of the paths.
    longest: [usize; 2],
}

fn survey(
    build: &Build,
    (query, columns): &(Query, Vec<Column>),
    progress: &Progress,
) -> crate::Result<Survey> {
    let table = Table::unsorted(build, query, progress)?;
    let rows = &table.rows()[..table.rows().len().min(MAX_ROWS)];
    let is_whole = rows.len() == table.rows().len() && !rows.is_empty();
    let (mut idle, mut telling) = (Vec::new(), Vec::new());
    for column in columns
        .iter()
        .filter(|column| column.pass().is_none() && ![Column::NAME, Column::PATH].contains(column))
    {
        let cells = Cells::new(build, column);
        let values = Vec::from_iter(
            rows.iter().take(if is_whole { MAX_ROWS } else { 0 }).map(|&row| cells.get(build, row)),
        );
        let is_empty = values
            .iter()
            .all(|cell| matches!(cell, Cell::Blank | Cell::Unknown(_) | Cell::Chunks([])));
        // A column that the user has added stays, whatever it repeats.
        let is_dull = column.is_shown_at_first()
            && rows.len() >= MIN_ROWS
            && (values.iter().all(|cell| *cell == values[0]) || telling.contains(&values));
        if column.figure().is_some_and(|figure| figure.reader(build).lacking.is_some())
            || is_whole && (is_empty || is_dull)
        {
            idle.push(column.clone());
        } else {
            telling.push(values);
        }
    }
    idle.extend(
        build
            .reports
            .latest
            .is_none()
            .then(|| Column::of_figure(&crate::audit::measured::MEASURED)),
    );
    let longest = [Column::NAME, Column::PATH].map(|column| {
        let cells = Cells::new(build, &column);
        rows.iter().map(|&row| cells.get(build, row).plain().chars().count()).max().unwrap_or(0)
    });
    Ok(Survey { idle, longest })
}

impl Arrangement {
    pub fn update(&mut self, shared: &ViewContext<'_>, shown: &Query) {
        let query =
            Query { include_uncooked: shown.include_uncooked, ..Query::new(shown.sources.clone()) };
        shared.ask(&mut self.asking, (query, shared.prefs.shown_columns()), survey);
    }

    /// The column that the rows are sorted by stays in its place.
    pub fn is_moved(&self, column: &Column, sort: &Column) -> bool {
        column != sort && self.asking.answer().is_some_and(|survey| survey.idle.contains(column))
    }

    /// How much wider than usual the names and the paths are drawn, where moved columns have `freed` so much.
    pub fn extra_widths(&self, mut freed: f32) -> [(Column, f32); 2] {
        let [name, path] = self.asking.answer().map_or([0; 2], |survey| survey.longest);
        [(Column::NAME, name), (Column::PATH, path)].map(|(column, longest)| {
            let needed = (longest as f32 * CHARACTER_WIDTH + NAME_MARGIN).min(MAX_NAME_WIDTH);
            let extra = (needed - column.usual_width()).clamp(0.0, freed).floor();
            freed -= extra;
            (column, extra)
        })
    }
}
