//! Draws the table's header and its visible rows.

use std::ops::Range;

use egui::{Id, RichText, Ui};
use egui_extras::TableRow;
use lucide_icons::Icon;

use super::arrangement::Arrangement;
use super::cursor::Cursor;
use super::groups::Heading;
use super::{Line, Listing, groups, thumbnail};
use crate::Build;
use crate::audit::{Cell, Cells, Column, Node, Shape, Source};
use crate::report::{Unit, cell_text, column_title, grouped, number};
use crate::ui::kit::grid::{self, Grid};
use crate::ui::kit::{Scroll, palette, widgets};
use crate::ui::state::{Action, Command, ViewContext, node_menu};

const MAX_REMEMBERED: usize = 1000;

/// What the table draws from.
pub(super) struct Rows<'a> {
    pub listing: &'a Listing,
    pub arrangement: &'a Arrangement,
    /// The columns whose pass was cancelled.
    pub stopped: &'a [Column],
}

impl Rows<'_> {
    /// Returns the lines that are visible.
    pub fn show(
        &self,
        ui: &mut Ui,
        shared: &mut ViewContext<'_>,
        scroll: &mut Scroll,
        cursor: &mut Cursor,
        unfolded: &mut Vec<String>,
    ) -> Range<usize> {
        let listing = self.listing;
        let is_moved =
            |cells: &Cells| self.arrangement.is_moved(&cells.column, &listing.query.sort);
        let mut columns = Vec::from_iter(&listing.content.columns);
        columns.sort_by_key(|(cells, _)| is_moved(cells));
        let keys = Vec::from_iter(columns.iter().map(|(cells, _)| cells.column.key().into_owned()));
        let width_of = |(cells, _): &&(Cells, u64)| {
            let chosen = shared.prefs.column_widths.get(&*cells.column.key()).copied();
            chosen.unwrap_or_else(|| cells.column.usual_width())
        };
        let mut widths = Vec::from_iter(columns.iter().map(width_of));
        let freed = columns.iter().filter(|(cells, _)| is_moved(cells)).map(width_of).sum();
        // What a column is lent is not saved, and stays while it is dragged.
        let lent = self.arrangement.extra_widths(freed);
        let extra_of = |(cells, _): &&(Cells, u64)| {
            lent.iter().find(|(column, _)| *column == cells.column).map_or(0.0, |loan| loan.1)
        };
        let extras = Vec::from_iter(columns.iter().map(extra_of));
        widths.iter_mut().zip(&extras).for_each(|(width, extra)| *width += extra);
        let (layout, rows) = (
            Id::unique((&keys, lent.map(|loan| loan.1.to_bits()))),
            listing.rows().len() + listing.groups.len(),
        );
        let grid = Grid { id: "audit", widths, layout, rows, scroll };
        let (visible, mut widths) =
            grid.show(ui, |mut row, line| match line.map(|line| listing.groups.line(line)) {
                None => {
                    for (cells, _) in &columns {
                        heading(&mut row, shared, listing, &cells.column);
                    }
                }
                Some(Line::Row(index)) => draw_row(row, shared, self, &columns, index, cursor),
                Some(Line::Heading(group, is_open)) => {
                    let heading = match listing.partition {
                        None => Heading::Unmanaged,
                        Some(_) if is_open => Heading::Unfolded,
                        Some(_) => Heading::Folded,
                    };
                    let is_clicked =
                        groups::draw_heading(row, &columns, group, heading, shared.prefs.unit);
                    if is_clicked && heading == Heading::Unmanaged {
                        shared.actions.push(Action::ListOnly(Source::Unmanaged));
                    } else if is_clicked {
                        unfolded.retain(|name| *name != group.name);
                        if !is_open {
                            unfolded.push(group.name.clone());
                        }
                    }
                }
            });
        widths.iter_mut().zip(&extras).for_each(|(width, extra)| *width -= extra);
        shared.prefs.column_widths.extend(keys.into_iter().zip(widths.into_iter().map(f32::round)));
        visible
    }
}

fn heading(
    row: &mut TableRow<'_, '_>,
    shared: &mut ViewContext<'_>,
    listing: &Listing,
    column: &Column,
) {
    let title = column_title(&shared.session.build, column, shared.prefs.unit);
    let descending = (listing.query.sort == *column).then_some(listing.table.descending);
    let response = grid::heading(row, &title, column.shape() != Shape::Text, descending);

    if response.clicked() {
        shared.actions.push(Action::SortBy(column.clone()));
    }
    widgets::context_menu(&response, false, |ui| {
        if widgets::button(ui, Icon::EyeOff, "Hide this column", *column != Column::NAME).clicked()
        {
            shared.prefs.show_column(column, false);
        }
    });
    response.on_hover_ui(|ui| {
        ui.label(widgets::foreign(&title).strong());
        ui.label(column.help());
        if *column == Column::CHUNKS {
            let predicted = shared.session.build.management().chunks_are_predicted();
            ui.label(if predicted {
                "These are predicted from the settings."
            } else {
                "These are the chunks that the cooker recorded."
            });
        }
        ui.label(RichText::new("Click to sort. Right-click to hide.").small().weak());
    });
}

fn draw_row(
    mut row: TableRow<'_, '_>,
    shared: &mut ViewContext<'_>,
    &Rows { listing, stopped, .. }: &Rows<'_>,
    columns: &[&(Cells, u64)],
    index: usize,
    cursor: &mut Cursor,
) {
    let (rows, build) = (listing.rows(), &shared.session.build);
    let node = rows[index];
    row.set_selected(shared.selection.contains(node));
    for (cells, largest) in columns {
        row.col(|ui| {
            if !ui.is_rect_visible(ui.max_rect()) {
                return;
            }
            if cells.column == Column::NAME {
                thumbnail::show(ui, shared, node);
            }
            if cells.is_ready(build, node) || stopped.contains(&cells.column) {
                draw_cell(ui, build, node, (cells, *largest), listing, shared.prefs.unit);
            } else {
                ui.with_layout(grid::aligned(true), |ui| ui.weak("…"));
            }
        });
    }
    let response = row.response();
    let modifiers = response.ctx.input(|input| input.modifiers);
    if response.clicked() {
        cursor.click(index, rows, modifiers, shared.selection);
        shared.actions.extend(
            (widgets::is_double_click(&response, node) && modifiers.is_none())
                .then(|| Command::ViewReferences.into()),
        );
        widgets::release_keyboard(&response.ctx);
    }
    node_menu::attach(&response, node, shared);
}

/// A Managers cell can list thousands of ids, so its text is kept from frame to frame.
fn cell_of<'a>(build: &'a Build, node: Node, cells: &Cells, listing: &Listing) -> Cell<'a> {
    let mut drawn = listing.managers.borrow_mut();
    if let Some(text) = drawn.get(&node).filter(|_| cells.column == Column::MANAGERS) {
        return Cell::Text(text.clone().into());
    }
    let cell = cells.get(build, node);
    if matches!(cell, Cell::Ids(_)) {
        if drawn.len() > MAX_REMEMBERED {
            drawn.clear();
        }
        drawn.insert(node, widgets::foreign(&cell.plain()).text().to_owned());
    }
    cell
}

fn draw_cell(
    ui: &mut Ui,
    build: &Build,
    node: Node,
    (cells, largest): (&Cells, u64),
    listing: &Listing,
    unit: Unit,
) {
    let (palette, cell) = (palette(ui), cell_of(build, node, cells, listing));
    let is_faint = matches!(cell, Cell::Unknown(_))
        || node.is_uncooked(build)
        || [Column::CLASS, Column::PATH].contains(&cells.column);
    let value = cells.value(build, node).unwrap_or_default();
    let whole = format!("{}{}", number::mark(value), cell_text(&cell, unit));
    let shown = if cells.column == Column::NAME {
        widgets::elided_in_middle(ui, &whole)
    } else {
        whole.as_str().into()
    };
    let text = widgets::foreign(&shown).color(if is_faint { palette.weak } else { palette.text });
    if let Some(number) = cell.number() {
        widgets::bar_behind(ui, number as f64 / largest.max(number).max(1) as f64);
    }
    let label = ui
        .with_layout(grid::aligned(cells.column.shape() != Shape::Text), |ui| {
            widgets::line(ui, text)
        })
        .inner;
    if let Some(status) = number::status_text(value) {
        return drop(label.on_hover_text(status));
    }
    match cell {
        Cell::Unknown(missing) => _ = label.on_hover_text(missing.explanation()),
        Cell::Bytes(bytes) => {
            _ = label.on_hover_ui(|ui| _ = ui.label(format!("{} bytes", grouped(bytes))))
        }
        _ if shown != whole => _ = label.on_hover_text(widgets::foreign(&whole)),
        _ => {}
    }
}
