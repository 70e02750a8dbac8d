//! The Audit view: a table of packages, and the tools that fill and search it.

mod arrangement;
mod cursor;
mod groups;
mod not_cooked;
mod picker;
mod rankings;
mod search;
mod table;
mod thumbnail;
mod toolbar;

use std::cell::RefCell;
use std::sync::Arc;

use egui::Ui;
use foldhash::HashMap;
use lucide_icons::Icon;

use super::View;
use crate::audit::figure::shipped::SHIPPED;
use crate::audit::{
    Cells, Column, Group, GroupBy, Measure, Node, Partition, Query, Ranking, Source, Table,
};
use crate::report::number::{counted, grouped};
use crate::ui::kit::scroll::Scroll;
use crate::ui::kit::task::Latest;
use crate::ui::kit::widgets;
use crate::ui::state::action::{Action, Command};
use crate::ui::state::command_widgets::command_button;
use crate::ui::state::context::ViewContext;
use crate::{Build, Result};
use groups::{Groups, Line};

/// A costly column is worked out for this many rows at first, and for the others as they are shown.
const FIRST_ROWS: usize = 64;

/// The rows, the columns, any grouping with the names of the unfolded groups, and how many of the
/// columns that read the build's files have their values.
type Question = (Query, Vec<Column>, Option<(GroupBy, Vec<String>)>, usize);

/// What a table keeps when only its order or its grouping changes.
#[derive(Clone)]
struct Content {
    unsorted: Arc<Table>,
    /// Each with its largest value, for the bars.
    columns: Vec<(Cells, u64)>,
    settled_columns: usize,
    /// Over a list of the primary assets: the subtotals of all that they do not account for.
    unmanaged: Option<Group>,
}

/// A table that is ready to draw.
struct Listing {
    query: Query,
    table: Arc<Table>,
    groups: Groups,
    /// Kept while the grouping stays, through every sort, search and unfolding.
    partition: Option<(GroupBy, Arc<Partition>)>,
    /// Where it is grouped, the rows of the unfolded groups.
    unfolded: Option<Vec<Node>>,
    content: Content,
    /// Where the selection's focus was when it was made.
    focus_row: Option<usize>,
    /// The Managers cells that were drawn lately. One can list thousands of ids.
    managers: RefCell<HashMap<Node, String>>,
}

impl Listing {
    fn rows(&self) -> &[Node] {
        self.unfolded.as_deref().unwrap_or(self.table.rows())
    }

    /// Its content, if that is what this question needs.
    fn content_for(&self, (query, columns, _, settled_columns): &Question) -> Option<Content> {
        let resorted =
            Query { sort: query.sort.clone(), reverse: query.reverse, ..self.query.clone() };
        let has_columns = self.content.columns.iter().map(|(cells, _)| &cells.column).eq(columns);
        (resorted == *query && has_columns && *settled_columns == self.content.settled_columns)
            .then(|| self.content.clone())
    }

    fn new(
        build: &Build,
        (query, columns, grouping, settled_columns): Question,
        kept: Option<Content>,
        ranking: Option<Arc<Ranking>>,
        partition: Option<(GroupBy, Arc<Partition>)>,
        focus: Option<Node>,
    ) -> Result<Self> {
        let unsorted = match &kept {
            Some(kept) => kept.unsorted.clone(),
            None => Arc::new(Table::unsorted(build, &query)?),
        };
        let table = Table::clone(&unsorted).sorted(build, &query, ranking.as_deref());
        let prepare = |column: &Column| {
            let cells = Cells::new(build, column);
            // One read works out a whole-build figure here, rather than while drawing.
            if column.pass().is_none_or(|pass| pass.is_settled(build)) {
                cells.prepare(build, &table.rows()[..table.rows().len().min(FIRST_ROWS)]);
                let _ = table.rows().first().map(|&row| cells.get(build, row));
            }
            let largest = cells.largest(build, unsorted.rows());
            (cells, largest)
        };
        let kept = kept.map(|mut kept| {
            // A slow figure is known for more rows after a sort by it, so its bars get a new scale.
            let is_slow = query.sort.figure().is_some_and(|figure| figure.slow.is_some());
            let sorted = kept.columns.iter_mut().find(|(cells, _)| cells.column == query.sort);
            if let Some(column) = sorted.filter(|_| is_slow) {
                *column = prepare(&query.sort);
            }
            kept
        });
        let content = kept.unwrap_or_else(|| Content {
            columns: columns.iter().map(prepare).collect(),
            unsorted: unsorted.clone(),
            settled_columns,
            unmanaged: groups::unmanaged(build, &query),
        });
        let partition = grouping.as_ref().map(|&(by, _)| {
            let kept = partition.filter(|kept| kept.0 == by);
            kept.unwrap_or_else(|| (by, Arc::new(Partition::of_all(build, by))))
        });
        let (groups, unfolded) = grouping
            .zip(partition.as_ref())
            .map(|((_, unfolded), (_, partition))| {
                let is_shown =
                    |measure: &Measure| columns.contains(&Column::of_figure(measure.figure()));
                let shown = Vec::from_iter(Measure::all().filter(is_shown));
                Groups::new(partition.groups(build, table.rows(), &shown), &unfolded)
            })
            .unzip();
        let mut listing = Self {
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

#[derive(Default)]
pub(super) struct AuditView {
    loading: Latest<Question, Result<Listing>>,
    unfolded: Vec<String>,
    /// Stays on screen while the next one is made, and while the search has a mistake.
    listing: Option<Listing>,
    preparing: Latest<(Vec<Node>, Vec<Column>), ()>,
    rankings: rankings::Rankings,
    arrangement: arrangement::Arrangement,
    not_cooked: not_cooked::NotCooked,
    search: search::Search,
    toolbar: toolbar::Toolbar,
    scroll: Scroll,
    cursor: cursor::Cursor,
}

impl View for AuditView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        let mut columns = shared.prefs.shown_columns();
        // A group adds up its packages' own bytes, so that is the shipped size to show beside it.
        if shared.place.group_by.is_some() && !columns.contains(&Column::ShippedBytes) {
            let shipped =
                columns.iter_mut().filter(|column| **column == Column::of_figure(&SHIPPED));
            shipped.for_each(|column| *column = Column::ShippedBytes);
        }
        let passes = columns.iter().filter_map(Column::pass);
        let settled_columns = passes.filter(|pass| pass.is_settled(&shared.session.build)).count();
        let key = (
            shared.place.query.clone(),
            columns,
            shared.place.group_by.map(|by| (by, self.unfolded.clone())),
            settled_columns,
        );
        let arrived = self.loading.update(shared.workers, key, |key| {
            let (build, question, focus) =
                (shared.session.build.clone(), key.clone(), shared.selection.focus());
            let kept = self.listing.as_ref().and_then(|old| old.content_for(key));
            let ranking = self.rankings.of(&key.0.sort);
            let partition = self.listing.as_ref().and_then(|old| old.partition.clone());
            move || Listing::new(&build, question, kept, ranking, partition, focus)
        });
        match arrived {
            Some(Ok(listing)) => {
                let old = self.listing.as_ref().map(|old| &old.query);
                let only_removed = matches!(listing.query.sources.split_last(), Some((Source::Without(_), rest)) if old.is_some_and(|old| old.sources == rest));
                let resorted = old.is_some_and(|old| {
                    (&old.sort, old.reverse) != (&listing.query.sort, listing.query.reverse)
                });
                if old != Some(&listing.query) && !only_removed {
                    self.scroll.restart(
                        listing
                            .focus_row
                            .filter(|_| !resorted)
                            .map(|row| listing.groups.line_of(row)),
                    );
                }
                self.cursor = cursor::Cursor::at(listing.focus_row);
                (self.listing, self.search.mistake) = (Some(listing), None);
            }
            Some(Err(error)) => self.search.mistake = Some(error.to_string()),
            None => {}
        }
        if let Some(listing) = &self.listing {
            self.rankings.update(shared, listing);
            self.arrangement.update(shared, &listing.query);
        }
        self.not_cooked.update(shared);
    }

    fn status(&self) -> String {
        match self
            .listing
            .as_ref()
            .map(|listing| (listing.table.rows().len(), listing.table.unfiltered))
        {
            Some((shown, all)) if shown < all => {
                format!("{} of {}", grouped(shown as u64), counted(all, "row"))
            }
            Some((shown, _)) => counted(shown, "row"),
            None => String::new(),
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        self.toolbar.show(ui, shared, self.listing.as_ref());
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let entered = self.search.show(ui, shared, self.listing.as_ref());
        let Some(listing) = &self.listing else {
            return;
        };
        self.not_cooked.show(ui);
        let rows = listing.rows();
        if listing.table.rows().is_empty() {
            return explain_emptiness(ui, shared, listing);
        }
        if entered && !rows.is_empty() {
            self.cursor.click(0, rows, egui::Modifiers::NONE, shared.selection);
            self.scroll.reveal(listing.groups.line_of(0));
        } else if shared.has_keyboard
            && !rows.is_empty()
            && let Some(row) = self.cursor.handle_keys(ui, rows, &self.scroll, shared)
        {
            self.scroll.reveal(listing.groups.line_of(row));
        }
        let (visible, build) = (
            table::show(
                ui,
                shared,
                (listing, &self.arrangement),
                &mut self.scroll,
                &mut self.cursor,
                &mut self.unfolded,
            ),
            &shared.session.build,
        );
        let columns = || listing.content.columns.iter().map(|(cells, _)| cells);
        let due: Vec<Node> = visible
            .filter_map(|line| {
                if let Line::Row(row) = listing.groups.line(line) { Some(rows[row]) } else { None }
            })
            .filter(|&row| columns().any(|cells| !cells.is_ready(build, row)))
            .collect();
        if !due.is_empty() {
            let is_waiting = |cells: &&Cells| due.iter().any(|&row| !cells.is_ready(build, row));
            let waiting =
                Vec::from_iter(columns().filter(is_waiting).map(|cells| cells.column.clone()));
            self.preparing.update(shared.workers, (due, waiting), |(due, _)| {
                let (build, due, columns) =
                    (build.clone(), due.clone(), Vec::from_iter(columns().cloned()));
                move || columns.iter().for_each(|cells| cells.prepare(&build, &due))
            });
        }
    }

    fn focus_search(&mut self) -> bool {
        self.search.wants_focus = true;
        true
    }
}

fn explain_emptiness(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    Listing { query, table, .. }: &Listing,
) {
    if query.sources.is_empty() {
        let hint = "Add a primary asset type to audit from the top down, or an asset class to audit from the bottom up.";
        widgets::empty_state(ui, "The table is empty", hint, |ui| {
            command_button(ui, Command::AddAll, true, shared.actions)
        });
    } else if table.hidden_uncooked() > 0 {
        let reason = format!(
            "Not cooked for this build: {}. Labels and other editor-only assets never are.",
            counted(table.hidden_uncooked(), "row")
        );
        widgets::empty_state(ui, "Nothing here was cooked", &reason, |ui| {
            shared.place.query.include_uncooked |=
                widgets::button(ui, Icon::Eye, "Show them anyway", true).clicked();
        });
    } else if table.unfiltered > 0 {
        let reason =
            format!("The search matches none of the table's {}.", counted(table.unfiltered, "row"));
        widgets::empty_state(ui, "No match", &reason, |ui| {
            if query.sources != [Source::All]
                && widgets::button(ui, Icon::Search, "Search the whole build", true).clicked()
            {
                shared.actions.push(Action::Add(Source::All));
            }
            if widgets::button(ui, Icon::X, "Clear the search", true).clicked() {
                shared.place.query.filter.clear();
            }
        });
    } else {
        let reason = table
            .unmatched()
            .first()
            .map_or("This build has no package among those that were added.", String::as_str);
        widgets::empty_state(ui, "No rows", reason, |ui| {
            command_button(ui, Command::AddAll, true, shared.actions)
        });
    }
}
