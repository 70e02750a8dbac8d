//! Works out a table that is ready to draw, and keeps what it can of the one before.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::groups::{self, Groups};
use crate::audit::{
    Cells, Column, Group, GroupBy, Measure, Node, Partition, Query, Ranking, Source, Table,
};
use crate::{Build, Progress, Result};

/// A costly column is worked out for this many rows at first, and for the others as they are shown.
const FIRST_ROWS: usize = 64;

/// The rows, the columns, any grouping with the names of the unfolded groups, and how many of the
/// columns that read the build's files have their values.
pub(super) type Question = (Query, Vec<Column>, Option<(GroupBy, Vec<String>)>, usize);

/// What a table keeps when only its order or its grouping changes.
#[derive(Clone)]
pub(super) struct Content {
    unsorted: Arc<Table>,
    /// Each with its largest value, for the bars.
    pub columns: Vec<(Cells, u64)>,
    read_columns: usize,
    /// Over a list of the primary assets: the subtotals of all that they do not account for.
    unmanaged: Option<Group>,
}

/// A table that is ready to draw.
pub(super) struct Listing {
    pub query: Query,
    pub table: Arc<Table>,
    pub groups: Groups,
    /// Kept while the grouping stays, through every sort, search and unfolding.
    pub partition: Option<(GroupBy, Arc<Partition>)>,
    /// Where it is grouped, the rows of the unfolded groups.
    unfolded: Option<Vec<Node>>,
    pub content: Content,
    /// Where the selection's focus was when it was made.
    pub focus_row: Option<usize>,
    /// Whether the search, which leaves no row here, matches cooked packages elsewhere in the build.
    pub has_other_matches: bool,
    /// The Managers cells that were drawn lately. One can list thousands of ids.
    pub managers: RefCell<HashMap<Node, String>>,
}

impl Listing {
    pub fn rows(&self) -> &[Node] {
        self.unfolded.as_deref().unwrap_or(self.table.rows())
    }

    /// Its content, if that is what this question needs.
    pub fn content_for(&self, (query, columns, _, read_columns): &Question) -> Option<Content> {
        let resorted =
            Query { sort: query.sort.clone(), reverse: query.reverse, ..self.query.clone() };
        let has_columns = self.content.columns.iter().map(|(cells, _)| &cells.column).eq(columns);
        (resorted == *query && has_columns && *read_columns == self.content.read_columns)
            .then(|| self.content.clone())
    }

    pub fn new(
        build: &Build,
        question: &Question,
        kept: Option<Content>,
        ranking: Option<Arc<Ranking>>,
        partition: Option<(GroupBy, Arc<Partition>)>,
        focus: Option<Node>,
        progress: &Progress,
    ) -> Result<Self> {
        let (query, columns, grouping, read_columns) = question.clone();
        let unsorted = match &kept {
            Some(kept) => kept.unsorted.clone(),
            None => Arc::new(Table::unsorted(build, &query, progress)?),
        };
        let table = Table::clone(&unsorted).sorted(build, &query, ranking.as_deref(), progress)?;
        let prepare = |column: &Column| {
            let cells = Cells::new(build, column);
            // One read works out a whole-build figure here, rather than while drawing.
            if column.is_read(build)
                && cells
                    .prepare(build, &table.rows()[..table.rows().len().min(FIRST_ROWS)], progress)
                    .is_ok()
            {
                let _ = table.rows().first().map(|&row| cells.get(build, row));
            }
            let largest = cells.largest(build, unsorted.rows());
            (cells, largest)
        };
        let kept = kept.map(|mut kept| {
            // A slow figure is known for more rows after a sort by it, so its bars get a new scale.
            let is_slow = query.sort.figure().is_some_and(|figure| figure.batch.is_some());
            let sorted = kept.columns.iter_mut().find(|(cells, _)| cells.column == query.sort);
            if let Some(column) = sorted.filter(|_| is_slow) {
                *column = prepare(&query.sort);
            }
            kept
        });
        let content = kept.unwrap_or_else(|| Content {
            columns: columns.iter().map(prepare).collect(),
            unsorted: unsorted.clone(),
            read_columns,
            unmanaged: groups::unmanaged(build, &query),
        });
        let partition = match (&grouping, partition) {
            (None, _) => None,
            (Some((by, _)), Some(kept)) if kept.0 == *by => Some(kept),
            (Some((by, _)), _) => Some((*by, Arc::new(Partition::of_all(build, *by, progress)?))),
        };
        let (groups, unfolded) = grouping
            .zip(partition.as_ref())
            .map(|((_, unfolded), (_, partition))| {
                let is_shown =
                    |measure: &Measure| columns.contains(&Column::of_figure(measure.figure()));
                let shown = Vec::from_iter(Measure::OF_COLUMNS.into_iter().filter(is_shown));
                Groups::new(partition.groups(build, table.rows(), &shown), &unfolded)
            })
            .unzip();
        let has_other_matches = table.rows().is_empty()
            && !query.filter.is_empty()
            && !Table::unsorted(
                build,
                &Query { sources: vec![Source::All], ..query.clone() },
                progress,
            )?
            .rows()
            .is_empty();
        let mut listing = Self {
            has_other_matches,
            query,
            table: Arc::new(table),
            groups: groups
                .unwrap_or_else(|| Groups::new(Vec::from_iter(content.unmanaged.clone()), &[]).0),
            partition,
            unfolded,
            content,
            focus_row: None,
            managers: RefCell::default(),
        };
        listing.focus_row =
            focus.and_then(|focus| listing.rows().iter().position(|&row| row == focus));
        Ok(listing)
    }
}
