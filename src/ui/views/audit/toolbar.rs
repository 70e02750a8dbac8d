//! The Audit view's buttons: adding and removing rows, choosing columns, exporting.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use lucide_icons::Icon;

use super::Listing;
use super::picker::{Choice, Picker};
use crate::audit::table::facets::Facet;
use crate::audit::{Column, GroupBy, Query, Source};
use crate::report::{column_title, grouped, number};
use crate::ui::kit::widgets::{self, dropdown};
use crate::ui::kit::{Job, palette};
use crate::ui::state::{Action, Command, ViewContext, command_button, command_item, node_menu};

/// Below this width the buttons wrap, instead of standing at both ends.
const ONE_LINE_WIDTH: f32 = 1240.0;

const TYPE_KEYS: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::T);
const CLASS_KEYS: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::K);
const SORT_KEYS: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::R);

fn with_keys(button: egui::Response, tooltip: &str, keys: KeyboardShortcut) -> egui::Response {
    let text = format!("{tooltip} ({})", button.ctx.format_shortcut(&keys));
    button.on_hover_text(text)
}

#[derive(Default)]
pub(super) struct Toolbar {
    picker: Picker,
    /// The tags of the table's rows, with how many rows have each.
    tags: Job<Query, Vec<(String, usize)>>,
}

fn choice(
    facet: &Facet,
    value: Source,
    colour: Option<egui::Color32>,
    with_size: bool,
) -> Choice<Source> {
    let count = match (facet.cooked.count, facet.uncooked) {
        (0, uncooked @ 1..) => format!("{} not cooked", grouped(uncooked as u64)),
        (cooked, _) => grouped(cooked as u64),
    };
    let size = facet
        .cooked
        .bytes
        .filter(|_| with_size)
        .map(|bytes| format!("  ·  {}", number::size(bytes)));
    Choice {
        name: facet.name.clone(),
        note: count + &size.unwrap_or_default(),
        colour,
        ..Choice::of(value)
    }
}

fn grouping(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let button =
        dropdown(ui, Icon::ListTree, shared.place.group_by.map_or("Group", GroupBy::title));
    widgets::popup(
        &button.accessible_name("Group").on_hover_text("Group the rows, with subtotals"),
        |ui| {
            for by in [None].into_iter().chain(GroupBy::every().map(Some)) {
                if by == Some(GroupBy::OF_TEXTURES[0]) {
                    ui.separator();
                }
                let label = by.map_or("No groups".to_owned(), |by| format!("By {}", by.title()));
                if ui
                    .radio_value(&mut shared.place.group_by, by, label)
                    .on_hover_text(by.map_or("One list.", GroupBy::help))
                    .clicked()
                {
                    ui.close();
                }
            }
        },
    );
}

impl Toolbar {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>, listing: Option<&Listing>) {
        let fits = ui.available_width() >= ONE_LINE_WIDTH;
        ui.horizontal_wrapped(|ui| {
            self.adders(ui, shared);
            command_button(
                ui,
                Command::AddManaged,
                node_menu::selection_manages(shared),
                shared.actions,
            );
            command_button(ui, Command::AddAll, true, shared.actions);
            ui.add_space(8.0);
            command_button(
                ui,
                Command::RemoveRows,
                shared.selection.focus().is_some(),
                shared.actions,
            );
            command_button(
                ui,
                Command::Clear,
                !shared.place.query.sources.is_empty(),
                shared.actions,
            );
            let mut outputs = |ui: &mut Ui| {
                widgets::popup(&dropdown(ui, Icon::Download, "Export"), |ui| {
                    let has_rows = listing.is_some_and(|listing| !listing.table.rows().is_empty());
                    command_item(ui, Command::ExportCsv, has_rows, shared.actions);
                    command_item(ui, Command::ExportJson, has_rows, shared.actions);
                    command_item(
                        ui,
                        Command::ExportForEditor,
                        shared.selection.focus().is_some(),
                        shared.actions,
                    );
                });
                self.columns(ui, shared, listing);
                self.sorting(ui, shared);
                grouping(ui, shared);
            };
            if fits {
                widgets::at_right(ui, outputs);
            } else {
                outputs(ui);
            }
        });
    }

    fn adders(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let (session, palette) = (shared.session, palette(ui));
        let button = with_keys(
            dropdown(ui, Icon::Plus, "Add Primary Asset Type"),
            "Audit from the top down: maps, weapons, labels",
            TYPE_KEYS,
        );
        let types = || {
            session
                .types
                .iter()
                .map(|facet| choice(facet, Source::Type(facet.name.clone()), None, false))
                .collect()
        };
        shared.actions.extend(
            self.picker.show(&button, Some(TYPE_KEYS), "Search types", types).map(Action::Add),
        );

        let button = with_keys(
            dropdown(ui, Icon::Plus, "Add Asset Class"),
            "Audit from the bottom up: textures, meshes, sounds",
            CLASS_KEYS,
        );
        let class = |facet: &Facet| {
            choice(facet, Source::Class(facet.name.clone()), Some(palette.class(&facet.name)), true)
        };
        shared.actions.extend(
            self.picker
                .show(&button, Some(CLASS_KEYS), "Search classes", || {
                    session.classes.iter().map(class).collect()
                })
                .map(Action::Add),
        );

        let button =
            dropdown(ui, Icon::Plus, "Add Chunk").on_hover_text("List the packages in a chunk");
        let chunks = || {
            session
                .chunks
                .iter()
                .map(|(chunk, facet)| choice(facet, Source::Chunk(*chunk), None, true))
                .collect()
        };
        shared
            .actions
            .extend(self.picker.show(&button, None, "Search chunks", chunks).map(Action::Add));
    }

    /// It does for the keyboard what a click on a heading does.
    fn sorting(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let button = with_keys(
            widgets::icon_button(ui, Icon::ArrowDownWideNarrow, "Sort"),
            "Sort by a column",
            SORT_KEYS,
        );
        let choice = |column: Column| Choice {
            name: column_title(&shared.session.build, &column, shared.prefs.unit),
            ..Choice::of(column)
        };
        let picked = self.picker.show(&button, Some(SORT_KEYS), "Sort by", || {
            shared.prefs.shown_columns().into_iter().map(choice).collect()
        });
        shared.actions.extend(picked.map(Action::SortBy));
    }

    fn columns(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>, listing: Option<&Listing>) {
        let Self { picker, tags } = self;
        let shown = shared.prefs.shown_columns();
        let choices = || {
            if let Some(listing) = listing {
                let table = listing.table.clone();
                shared.ask(tags, listing.query.clone(), move |build, _, _| {
                    Ok(build
                        .registry()
                        .tag_counts(table.rows().iter().filter_map(|row| row.package(build))))
                });
            }
            super::column_menu::choices(shared, tags.answer().map_or(&[], Vec::as_slice))
        };
        let button = dropdown(ui, Icon::Columns3, "Columns")
            .on_hover_text("Show or hide columns, and add registry tags as columns");
        if let Some(column) = picker.show(&button, None, "Search columns and tags", choices) {
            shared.prefs.show_column(&column, !shown.contains(&column));
        }
    }
}
