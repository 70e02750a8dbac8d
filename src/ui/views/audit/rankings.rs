//! Ranks a large table's text columns in the background, so that a click on a heading sorts at once.

use std::sync::Arc;

use super::Listing;
use crate::audit::{Column, Ranking};
use crate::ui::kit::Job;
use crate::ui::state::ViewContext;

/// A smaller table sorts by any column within a frame or two.
const LARGE: usize = 100_000;

#[derive(Default)]
pub(super) struct Rankings {
    made: Vec<Arc<Ranking>>,
    making: Job<Column, Ranking>,
}

impl Rankings {
    pub fn of(&self, column: &Column) -> Option<Arc<Ranking>> {
        self.made.iter().find(|ranking| ranking.column == *column).cloned()
    }

    /// Keeps one for each column that is shown, and makes them one after another.
    pub fn update(&mut self, shared: &ViewContext<'_>, listing: &Listing) {
        if let Some(Ok(ranking)) = self.making.take() {
            self.made.push(Arc::new(ranking));
        }
        let shown = || listing.content.columns.iter().map(|(cells, _)| &cells.column);
        self.made.retain(|ranking| shown().any(|column| *column == ranking.column));
        if self.making.progress().is_none()
            && listing.table.unfiltered >= LARGE
            && let Some(due) =
                shown().find(|column| Ranking::is_worthwhile(column) && self.of(column).is_none())
        {
            let build = shared.session.build.clone();
            self.making.start(shared.workers, due.clone(), move |column, _| {
                Ok(Ranking::new(&build, column.clone()))
            });
        }
    }
}
