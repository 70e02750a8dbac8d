//! The Audit view: a table of packages, and the tools that fill and search it.

mod arrangement;
mod column_menu;
mod cursor;
mod groups;
mod listing;
mod not_cooked;
mod picker;
mod rankings;
mod search;
mod table;
mod thumbnail;
mod toolbar;

use std::ops::Range;

use egui::Ui;
use groups::Line;
use listing::{Listing, Question};
use lucide_icons::Icon;

use super::View;
use crate::audit::table::shipped::SHIPPED;
use crate::audit::{Column, Measure, Node, Source};
use crate::report::{counted, grouped};
use crate::ui::kit::{Job, Scroll, widgets};
use crate::ui::state::{Action, Command, ViewContext, command_button};

#[derive(Default)]
pub(super) struct AuditView {
    loading: Job<Question, Listing>,
    unfolded: Vec<String>,
    /// Stays on screen while the next one is made, and while the search has a mistake.
    listing: Option<Listing>,
    preparing: Job<(Vec<Node>, Vec<Column>), ()>,
    /// The columns whose pass the user has cancelled. They stay unknown until they are shown anew.
    stopped: Vec<Column>,
    rankings: rankings::Rankings,
    arrangement: arrangement::Arrangement,
    not_cooked: not_cooked::NotCooked,
    search: search::Search,
    toolbar: toolbar::Toolbar,
    scroll: Scroll,
    cursor: cursor::Cursor,
}

impl AuditView {
    /// Works out the cells of the visible lines that are not ready.
    fn prepare(&mut self, shared: &ViewContext<'_>, lines: Range<usize>) {
        let (Some(listing), build) = (&self.listing, &shared.session.build) else { return };
        if let Some(Err(_)) = self.preparing.take() {
            let waiting = self.preparing.question().into_iter().flat_map(|(_, columns)| columns);
            self.stopped.extend(waiting.filter(|column| !column.is_read(build)).cloned());
            self.preparing = Job::default();
        }
        let all = listing.content.columns.iter().map(|(cells, _)| cells);
        let mut waiting =
            Vec::from_iter(all.filter(|cells| !self.stopped.contains(&cells.column)).cloned());
        let mut due = Vec::new();
        for line in lines {
            if let Line::Row(index) = listing.groups.line(line)
                && waiting.iter().any(|cells| !cells.is_ready(build, listing.rows()[index]))
            {
                due.push(listing.rows()[index]);
            }
        }
        waiting.retain(|cells| due.iter().any(|&row| !cells.is_ready(build, row)));
        let question = (due, Vec::from_iter(waiting.iter().map(|cells| cells.column.clone())));
        if !waiting.is_empty() && self.preparing.is_due(&question) {
            let build = build.clone();
            self.preparing.start(shared.workers, question, move |(due, _), progress| {
                waiting.iter().try_for_each(|cells| cells.prepare(&build, due, progress))
            });
        }
    }
}

impl View for AuditView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        let mut columns = shared.prefs.shown_columns();
        // A group adds up its packages' own bytes, so that is the shipped size to show beside it.
        let own = Column::of_figure(Measure::Shipped.figure());
        if shared.place.group_by.is_some() && !columns.contains(&own) {
            let shipped =
                columns.iter_mut().filter(|column| **column == Column::of_figure(&SHIPPED));
            shipped.for_each(|column| *column = own.clone());
        }
        self.stopped
            .retain(|column| columns.contains(column) && !column.is_read(&shared.session.build));
        let read_columns =
            columns.iter().filter(|column| column.is_read(&shared.session.build)).count();
        let key = (
            shared.place.query.clone(),
            columns,
            shared.place.group_by.map(|by| (by, self.unfolded.clone())),
            read_columns,
        );
        match self.loading.take() {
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
        if self.loading.is_due(&key) {
            let (build, focus) = (shared.session.build.clone(), shared.selection.focus());
            let kept = self.listing.as_ref().and_then(|old| old.content_for(&key));
            let ranking = self.rankings.of(&key.0.sort);
            let partition = self.listing.as_ref().and_then(|old| old.partition.clone());
            self.loading.start(shared.workers, key, move |question, progress| {
                Listing::new(&build, question, kept, ranking, partition, focus, progress)
            });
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

        if listing.table.rows().is_empty()
            && !listing.has_other_matches
            && self.not_cooked.show_as_result(ui)
        {
            return;
        }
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
        let rows_view =
            table::Rows { listing, arrangement: &self.arrangement, stopped: &self.stopped };
        let visible =
            rows_view.show(ui, shared, &mut self.scroll, &mut self.cursor, &mut self.unfolded);
        self.prepare(shared, visible);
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
