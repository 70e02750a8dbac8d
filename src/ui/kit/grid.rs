//! Lays out a table with egui_extras: columns that can be resized, and only the rows that are visible.

use std::ops::{Range, RangeInclusive};

use egui::style::ScrollStyle;
use egui::{
    Align, Label, Layout, Response, RichText, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo,
};
use egui_extras::{Column, TableBuilder, TableRow};
use lucide_icons::Icon;

use super::scroll::BAR_WIDTH;
use super::{Scroll, glyph, palette, widgets};

pub(crate) const HEADER_HEIGHT: f32 = 28.0;
pub(crate) const ROW_HEIGHT: f32 = 23.0;
const WIDTHS: RangeInclusive<f32> = 36.0..=2000.0;

pub(crate) struct Grid<'a> {
    pub id: &'a str,
    /// The columns start with these widths, and get them again whenever `layout` changes.
    pub widths: Vec<f32>,
    pub layout: egui::Id,
    pub rows: usize,
    pub scroll: &'a mut Scroll,
}

impl Grid<'_> {
    /// Fills the rest of `ui`. `draw` gets the header as `None`, and then each visible row. Returns
    /// those rows, and the widths as the user has dragged them.
    pub fn show(
        self,
        ui: &mut Ui,
        mut draw: impl FnMut(TableRow<'_, '_>, Option<usize>),
    ) -> (Range<usize>, Vec<f32>) {
        let space = ui.available_rect_before_wrap();
        ui.allocate_rect(space, Sense::hover());
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(self.id).max_rect(space));
        ui.painter().rect_filled(
            space.with_max_y(space.top() + HEADER_HEIGHT),
            0,
            palette(ui).panel,
        );
        let margins = column_margin(ui) * self.widths.len() as f32;
        let is_wide = self.widths.iter().sum::<f32>() + margins > space.width() - BAR_WIDTH;
        let bottom = space.bottom() - if is_wide { BAR_WIDTH } else { 0.0 };
        let body = space.with_min_y(space.top() + HEADER_HEIGHT + 1.0).with_max_y(bottom);
        let visible = self.scroll.update(ui, body, ROW_HEIGHT, self.rows);

        let ui = &mut ui
            .new_child(UiBuilder::new().max_rect(space.with_max_x(space.right() - BAR_WIDTH)));
        ui.shrink_clip_rect(ui.max_rect());
        let mut style = egui::Style::clone(ui.style());
        style.spacing.interact_size.y = ROW_HEIGHT - 4.0;
        // The bar below is made to look like our own at the right.
        ui.spacing_mut().scroll = ScrollStyle {
            bar_width: 6.0,
            bar_inner_margin: 3.0,
            bar_outer_margin: 3.0,
            foreground_color: true,
            ..ScrollStyle::solid()
        };
        ui.visuals_mut().widgets.inactive.fg_stroke.color = palette(ui).weak.gamma_multiply(0.5);
        let mut dragged = Vec::new();
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            // The last row is cut off, and must not make the scroll area taller.
            let mut inner = ui.new_child(UiBuilder::new().style(style));
            inner.set_clip_rect(ui.clip_rect().with_max_y(body.bottom()));
            let table = self.builder(&mut inner).header(HEADER_HEIGHT, |row| draw(row, None));
            table.body(|mut body| {
                dragged = body.widths().to_vec();
                for index in visible.clone() {
                    body.row(ROW_HEIGHT, |row| draw(row, Some(index)));
                }
            });
            ui.allocate_space(egui::vec2(inner.min_rect().width(), 0.0));
        });
        (visible, dragged)
    }

    fn builder<'ui>(&self, ui: &'ui mut Ui) -> TableBuilder<'ui> {
        let slot = ui.scope_id().with("layout");
        let last_layout = ui.data_mut(|data| {
            data.get_temp_mut_or_default::<Option<egui::Id>>(slot).replace(self.layout)
        });
        let mut table = TableBuilder::new(ui)
            .vscroll(false)
            .striped(false)
            .resizable(true)
            .sense(Sense::CLICK)
            .cell_layout(aligned(false));
        // egui_extras remembers widths by position, so it must forget them when the columns change.
        if last_layout != Some(self.layout) {
            table.reset();
        }
        for width in &self.widths {
            table = table.column(
                Column::initial(width.clamp(*WIDTHS.start(), *WIDTHS.end()))
                    .range(WIDTHS)
                    .clip(true),
            );
        }
        table
    }
}

/// Numbers stand at the right of their cells, and text at the left.
pub(crate) fn aligned(is_number: bool) -> Layout {
    if is_number {
        Layout::right_to_left(Align::Center)
    } else {
        Layout::left_to_right(Align::Center)
    }
}

/// Adds a cell to the header. `descending` is set for the column that the rows are sorted by.
pub(crate) fn heading(
    row: &mut TableRow<'_, '_>,
    title: &str,
    is_number: bool,
    descending: Option<bool>,
) -> Response {
    let (_, response) = row.col(|ui| {
        ui.with_layout(aligned(is_number), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let colour = if descending.is_some() { palette(ui).accent } else { palette(ui).weak };
            ui.add(
                Label::new(widgets::foreign(title).color(colour))
                    .truncate()
                    .show_tooltip_when_elided(false),
            );
            if let Some(descending) = descending {
                let arrow = if descending { Icon::ArrowDown } else { Icon::ArrowUp };
                ui.label(RichText::new(glyph(arrow)).small().color(colour));
            }
        });
    });
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sort by {title}")));
    response
}

/// What a column takes beyond its width: the margins of its cells, and the line at its right.
pub(super) fn column_margin(ui: &Ui) -> f32 {
    ui.visuals().table.cell_margin.sum().x + 1.0
}
