//! The audit table: the rows that a query selects, in its order.

use rayon::prelude::*;

use super::filter::Filter;
use super::query::RowSet;
use crate::audit::table::sort;
use crate::audit::{Cell, Cells, Column, Node, Query, Ranking};
use crate::{Build, Error, Progress, Result};

/// The answer to a [`Query`].
///
/// ```
/// use cookscope::audit::{Column, Query, Source, Table};
/// use cookscope::{OpenOptions, Progress};
///
/// let project = cookscope::sample::project()?;
/// let build = project.open(&project.builds()[0], &OpenOptions::default(), &Progress::default())?;
///
/// let maps = Table::new(&build, &Query::new([Source::Type("Map".into())]))?;
/// let sizes: Vec<_> = maps.cells(&build, &Column::DiskBytes).map(|cell| cell.number()).collect();
/// assert!(sizes[0] > sizes[1]);
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    rows: Vec<Node>,
    /// How many rows there were before the search and the limit.
    pub(crate) unfiltered: usize,
    hidden_uncooked: usize,
    pub(crate) descending: bool,
    unmatched: Vec<String>,
}

impl Table {
    /// Runs a query without reading any file. It fails if the query's search cannot be understood, and if
    /// its search or its order needs files that have not been [read](Self::read).
    pub fn new(build: &Build, query: &Query) -> Result<Self> {
        Self::read(build, query, &Progress::cancelled()).map_err(|error| match error {
            Error::Cancelled => Error::refused(
                &build.info().path,
                "this query needs files that have not been read. Use Table::read",
            ),
            other => other,
        })
    }

    /// Runs a query, and first reads the files that its search and its order need.
    pub fn read(build: &Build, query: &Query, progress: &Progress) -> Result<Self> {
        Self::unsorted(build, query, progress)?.sorted(build, query, None, progress)
    }

    /// Its rows are in the order of their ids, in which columns are read fastest.
    pub(crate) fn unsorted(build: &Build, query: &Query, progress: &Progress) -> Result<Self> {
        let (registry, management) = (build.registry(), build.management());
        let filter = Filter::new(build, &query.filter)?;
        let RowSet { packages, pruned, mut unmatched, .. } = RowSet::new(build, &query.sources);

        let mut pruned: Vec<_> =
            management.primaries.indices().filter(|primary| pruned[primary.index()]).collect();
        pruned.sort_by_key(|&primary| management.id(primary));
        let listed = registry.packages().filter(|package| packages[package.index()]);
        let mut rows: Vec<Node> = listed.map(Node::Package).collect();
        rows.extend(pruned.into_iter().map(Node::Primary));

        let is_listed = |row: &Node| {
            query.include_uncooked
                || row.package(build).is_some_and(|package| registry.is_cooked(package))
        };
        let unfiltered = rows.iter().filter(|row| is_listed(row)).count();
        if !filter.is_empty() {
            for cells in filter.columns() {
                cells.prepare(build, &rows, progress)?;
            }
            rows = rows.into_par_iter().filter(|&row| filter.matches(build, row)).collect();
        }
        let matching = rows.len();
        rows.retain(is_listed);
        let hidden_uncooked = matching - rows.len();

        unmatched.extend(filter.columns().filter_map(unknown_tag));
        Ok(Self { rows, unfiltered, hidden_uncooked, descending: false, unmatched })
    }

    /// `ranking` is that of the query's column.
    pub(crate) fn sorted(
        mut self,
        build: &Build,
        query: &Query,
        ranking: Option<&Ranking>,
        progress: &Progress,
    ) -> Result<Self> {
        let sort_by = Cells::new(build, &query.sort);
        sort_by.prepare(build, &self.rows, progress)?;
        self.descending = sort::sort(build, &mut self.rows, &sort_by, query, ranking);
        self.unmatched.extend(unknown_tag(&sort_by));
        Ok(self)
    }

    /// Packages, and with [`Query::include_uncooked`] also ids whose package was pruned.
    pub fn rows(&self) -> &[Node] {
        &self.rows
    }

    /// One column's value in each row. They are unknown if the column needs files that have not been [read](Column::read).
    pub fn cells<'a>(&self, build: &'a Build, column: &Column) -> impl Iterator<Item = Cell<'a>> {
        let cells = Cells::new(build, column);
        // This fails only for a column that has not been read, whose cells then say so.
        let _ = cells.prepare(build, &self.rows, &Progress::cancelled());
        self.rows.iter().map(move |&row| cells.get(build, row))
    }

    /// How many more rows [`Query::include_uncooked`] would give.
    pub fn hidden_uncooked(&self) -> usize {
        self.hidden_uncooked
    }

    /// A sentence for each type, class, chunk or tag in the query that the build does not have.
    pub fn unmatched(&self) -> &[String] {
        &self.unmatched
    }
}

fn unknown_tag(cells: &Cells) -> Option<String> {
    cells.is_unknown_tag().then(|| format!("This build has no tag {}.", cells.column.title()))
}
