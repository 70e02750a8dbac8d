//! The Audit view's buttons: adding and removing rows, choosing columns, exporting.

use egui::Ui;
use lucide_icons::Icon;

use super::Listing;
use super::picker::{Choice, Picker};
use crate::audit::table::facets::Facet;
use crate::audit::{Column, GroupBy, Query, Source};
use crate::report::{column_title, counted, grouped, number};
use crate::ui::kit::widgets::{self, dropdown};
use crate::ui::kit::{Job, palette};
use crate::ui::state::{Action, Command, ViewContext, command_button, command_item, node_menu};

/// Below this width the buttons wrap, instead of standing at both ends.
const ONE_LINE_WIDTH: f32 = 1240.0;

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
        value,
        name: facet.name.clone(),
        note: count + &size.unwrap_or_default(),
        colour,
        checked: None,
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
        let button = dropdown(ui, Icon::Plus, "Add Primary Asset Type")
            .on_hover_text("Audit from the top down: maps, weapons, labels");
        let types = || {
            session
                .types
                .iter()
                .map(|facet| choice(facet, Source::Type(facet.name.clone()), None, false))
                .collect()
        };
        shared.actions.extend(self.picker.show(&button, "Search types", types).map(Action::Add));

        let button = dropdown(ui, Icon::Plus, "Add Asset Class")
            .on_hover_text("Audit from the bottom up: textures, meshes, sounds");
        let class = |facet: &Facet| {
            choice(facet, Source::Class(facet.name.clone()), Some(palette.class(&facet.name)), true)
        };
        shared.actions.extend(
            self.picker
                .show(&button, "Search classes", || session.classes.iter().map(class).collect())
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
        shared.actions.extend(self.picker.show(&button, "Search chunks", chunks).map(Action::Add));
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
            let tags = tags.answer().map_or(&[][..], Vec::as_slice);
            let built_in = Column::built_in().skip(1).map(|column| (column, String::new()));
            let of_rows = tags.iter().map(|(tag, rows)| {
                (Column::of_tag(tag), format!("tag of {}", counted(*rows, "row")))
            });
            let is_stray = |column: &&Column| {
                column.tag().is_some_and(|tag| !tags.iter().any(|(known, _)| known == tag))
            };
            let stray = shown
                .iter()
                .filter(is_stray)
                .map(|column| (column.clone(), "tag of no row".to_owned()));
            let choice = |(column, note): (Column, String)| Choice {
                name: column_title(&shared.session.build, &column, shared.prefs.unit),
                note,
                colour: None,
                checked: Some(shown.contains(&column)),
                value: column,
            };
            built_in.chain(stray).chain(of_rows).map(choice).collect()
        };
        let button = dropdown(ui, Icon::Columns3, "Columns")
            .on_hover_text("Show or hide columns, and add registry tags as columns");
        if let Some(column) = picker.show(&button, "Search columns and tags", choices) {
            shared.prefs.show_column(&column, !shown.contains(&column));
        }
    }
}
