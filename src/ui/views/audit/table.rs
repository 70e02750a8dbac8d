//! Draws the table's header and its visible rows.

use std::ops::{Range, RangeInclusive};

use egui::style::ScrollStyle;
use egui::{
    Align, Id, Label, Layout, RichText, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo,
};
use egui_extras::{TableBuilder, TableRow};
use lucide_icons::Icon;

use super::Listing;
use super::arrangement::Arrangement;
use super::cursor::Cursor;
use super::groups::{self, Heading, Line};
use super::thumbnail;
use crate::Build;
use crate::audit::{Cell, Cells, Column, Node, Shape, Source};
use crate::report::number::{self, Unit, grouped};
use crate::report::{cell_text, column_title};
use crate::ui::kit::scroll::{BAR_WIDTH, Scroll};
use crate::ui::kit::theme::palette;
use crate::ui::kit::widgets::{self, glyph};
use crate::ui::state::action::{Action, Command};
use crate::ui::state::context::ViewContext;
use crate::ui::state::node_menu;

const HEADER_HEIGHT: f32 = 28.0;
const ROW_HEIGHT: f32 = 23.0;
const MAX_REMEMBERED: usize = 1000;
const WIDTHS: RangeInclusive<f32> = 36.0..=2000.0;

/// Returns the lines that are visible.
pub(super) fn show(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    (listing, arrangement): (&Listing, &Arrangement),
    scroll: &mut Scroll,
    cursor: &mut Cursor,
    unfolded: &mut Vec<String>,
) -> Range<usize> {
    let space = ui.available_rect_before_wrap();
    ui.painter().rect_filled(space.with_max_y(space.top() + HEADER_HEIGHT), 0, palette(ui).panel);
    let body =
        space.with_min_y(space.top() + HEADER_HEIGHT + 1.0).with_max_y(space.bottom() - BAR_WIDTH);
    let visible = scroll.update(ui, body, ROW_HEIGHT, listing.rows().len() + listing.groups.len());

    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(space.with_max_x(space.right() - BAR_WIDTH)));
    ui.set_clip_rect(ui.max_rect());
    let style = ui.style().clone();
    // The bar below is made to look like our own at the right.
    ui.spacing_mut().scroll = ScrollStyle {
        bar_width: 6.0,
        bar_inner_margin: 3.0,
        bar_outer_margin: 3.0,
        foreground_color: true,
        ..ScrollStyle::solid()
    };
    ui.visuals_mut().widgets.inactive.fg_stroke.color = palette(&ui).weak.gamma_multiply(0.5);
    ScrollArea::horizontal().auto_shrink(false).show(&mut ui, |ui| {
        // The last row is cut off, and must not make the scroll area taller.
        let mut inner = ui.new_child(UiBuilder::new().style(style));
        inner.set_clip_rect(ui.clip_rect().with_max_y(body.bottom()));
        grid(&mut inner, shared, (listing, arrangement), visible.clone(), cursor, unfolded);
        ui.allocate_space(egui::vec2(inner.min_rect().width(), 0.0));
    });
    visible
}

fn grid(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    (listing, arrangement): (&Listing, &Arrangement),
    visible: Range<usize>,
    cursor: &mut Cursor,
    unfolded: &mut Vec<String>,
) {
    let is_moved = |cells: &Cells| arrangement.is_moved(&cells.column, &listing.query.sort);
    let mut columns = Vec::from_iter(&listing.content.columns);
    columns.sort_by_key(|(cells, _)| is_moved(cells));
    let keys = Vec::from_iter(columns.iter().map(|(cells, _)| cells.column.key().into_owned()));
    let width_of = |(cells, _): &&(Cells, u64)| {
        let chosen = shared.prefs.column_widths.get(&*cells.column.key()).copied();
        chosen.unwrap_or_else(|| cells.column.usual_width())
    };
    let mut widths = Vec::from_iter(columns.iter().map(width_of));
    let freed = columns.iter().filter(|(cells, _)| is_moved(cells)).map(width_of).sum();
    // The first column has the names. What it is lent is not saved, and stays while it is dragged.
    let extra = arrangement.extra_for_names(Column::Name.usual_width(), freed);
    widths[0] += extra;
    let layout = (keys.clone(), extra);
    let last_layout = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(Id::unique("audit columns")), layout.clone())
    });
    let mut table =
        TableBuilder::new(ui).id_salt("audit").vscroll(false).striped(false).resizable(true);
    table = table.sense(Sense::CLICK).cell_layout(Layout::left_to_right(Align::Center));
    // egui_extras remembers widths by position. Ours go by column, and win when the set changes.
    if last_layout != layout {
        table.reset();
    }
    for width in widths {
        table = table.column(
            egui_extras::Column::initial(width.clamp(*WIDTHS.start(), *WIDTHS.end()))
                .range(WIDTHS)
                .clip(true),
        );
    }
    let table = table.header(HEADER_HEIGHT, |mut row| {
        columns.iter().for_each(|(cells, _)| heading(&mut row, shared, listing, &cells.column))
    });
    table.body(|mut body| {
        let lent = [extra].into_iter().chain(std::iter::repeat(0.0));
        let widths = body.widths().iter().zip(lent).map(|(width, lent)| (width - lent).round());
        shared.prefs.column_widths.extend(keys.into_iter().zip(widths));
        for line in visible {
            body.row(ROW_HEIGHT, |row| match listing.groups.line(line) {
                Line::Row(index) => draw_row(row, shared, listing, &columns, index, cursor),
                Line::Heading(group, is_open) => {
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
                        unfolded.extend((!is_open).then(|| group.name.clone()));
                        shared.actions.push(Action::Show(crate::ui::state::place::ViewId::AUDIT));
                    }
                }
            });
        }
    });
}

fn heading(
    row: &mut TableRow<'_, '_>,
    shared: &mut ViewContext<'_>,
    listing: &Listing,
    column: &Column,
) {
    let title = column_title(&shared.session.build, column, shared.prefs.unit);
    let sorted = listing.query.sort == *column;
    let (_, response) = row.col(|ui| {
        let palette = palette(ui);
        let layout = if column.shape() == Shape::Text {
            Layout::left_to_right
        } else {
            Layout::right_to_left
        };
        ui.with_layout(layout(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let text =
                widgets::foreign(&title).color(if sorted { palette.accent } else { palette.weak });
            ui.add(Label::new(text).truncate().show_tooltip_when_elided(false));
            if sorted {
                ui.label(
                    RichText::new(glyph(if listing.table.descending {
                        Icon::ArrowDown
                    } else {
                        Icon::ArrowUp
                    }))
                    .small()
                    .color(palette.accent),
                );
            }
        });
    });
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sort by {title}")));
    if response.clicked() {
        shared.actions.push(Action::SortBy(column.clone()));
    }
    widgets::context_menu(&response, |ui| {
        if widgets::button(ui, Icon::EyeOff, "Hide this column", *column != Column::Name).clicked()
        {
            shared.prefs.show_column(column, false);
        }
    });
    response.on_hover_ui(|ui| {
        ui.label(widgets::foreign(&title).strong());
        ui.label(column.help());
        if *column == Column::Chunks {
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
    listing: &Listing,
    columns: &[&(Cells, u64)],
    index: usize,
    cursor: &mut Cursor,
) {
    let (rows, build) = (listing.rows(), &shared.session.build);
    let node = rows[index];
    row.set_selected(shared.selection.contains(node));
    for (cells, largest) in columns {
        row.col(|ui| {
            if cells.column == Column::Name && ui.is_rect_visible(ui.max_rect()) {
                thumbnail::show(ui, shared, node);
            }
            draw_cell(ui, build, node, (cells, *largest), listing, shared.prefs.unit)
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
    if let Some(text) = drawn.get(&node).filter(|_| cells.column == Column::Managers) {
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
    if !ui.is_rect_visible(ui.max_rect()) {
        return;
    }
    if !cells.is_ready(build, node) {
        return drop(ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak("…")));
    }
    let (palette, cell) = (palette(ui), cell_of(build, node, cells, listing));
    let is_faint = matches!(cell, Cell::Unknown(_))
        || node.is_uncooked(build)
        || matches!(cells.column, Column::Class | Column::Path);
    let value = cells.value(build, node).unwrap_or_default();
    let whole = format!("{}{}", number::mark(value), cell_text(&cell, unit));
    let shown = if cells.column == Column::Name {
        widgets::elided_in_middle(ui, &whole)
    } else {
        whole.as_str().into()
    };
    let text = widgets::foreign(&shown).color(if is_faint { palette.weak } else { palette.text });
    if let Some(number) = cell.number() {
        widgets::bar_under(ui, number as f64 / largest.max(number).max(1) as f64);
    }
    let layout = if cells.column.shape() == Shape::Text {
        Layout::left_to_right
    } else {
        Layout::right_to_left
    };
    let label = ui.with_layout(layout(Align::Center), |ui| widgets::line(ui, text)).inner;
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
