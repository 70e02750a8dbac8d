//! A plain list with a heading and fixed columns, of which only the visible rows are drawn.

use std::hash::Hash;

use egui::{Align, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2, vec2};

use super::scroll::{BAR_WIDTH, Scroll};
use super::theme::{self, palette};
use super::widgets;

pub(crate) const HEADER_HEIGHT: f32 = 26.0;
pub(crate) const ROW_HEIGHT: f32 = 23.0;
const CELL_MARGIN: f32 = 8.0;
/// Columns are dropped from the right before a stretching one gets less than this.
const MIN_STRETCH: f32 = 150.0;

#[derive(Clone, Debug)]
pub(crate) struct Heading {
    title: String,
    help: &'static str,
    /// `None` shares what the others leave.
    width: Option<f32>,
    right: bool,
}

impl Heading {
    pub fn text(title: impl Into<String>, width: f32, help: &'static str) -> Self {
        Self { title: title.into(), help, width: Some(width), right: false }
    }

    pub fn number(title: impl Into<String>, width: f32, help: &'static str) -> Self {
        Self { right: true, ..Self::text(title, width, help) }
    }

    pub fn stretching(title: impl Into<String>, help: &'static str) -> Self {
        Self { width: None, ..Self::text(title, 0.0, help) }
    }
}

/// One row, whose cells are filled from left to right.
pub(crate) struct Row<'a> {
    ui: &'a mut Ui,
    cells: std::slice::Iter<'a, (egui::Rangef, bool)>,
    rect: Rect,
    pub response: Response,
}

impl Row<'_> {
    /// Call it before any cell.
    pub fn highlight(&mut self, selected: bool) {
        let palette = palette(self.ui);
        if selected || self.response.contains_pointer() {
            self.ui.painter().rect_filled(
                self.rect,
                0,
                if selected { palette.selected } else { palette.raised },
            );
        }
    }

    pub fn cell(&mut self, content: impl FnOnce(&mut Ui)) {
        let Some(&(span, right)) = self.cells.next() else { return };
        let rect = Rect::from_x_y_ranges(span, self.rect.y_range());
        let layout = if right { Layout::right_to_left } else { Layout::left_to_right };
        let salt = (self.response.id, self.cells.len());
        let mut ui = self.ui.new_child(
            UiBuilder::new()
                .id_salt(salt)
                .max_rect(rect.shrink2(vec2(CELL_MARGIN, 0.0)))
                .layout(layout(Align::Center)),
        );
        ui.set_clip_rect(rect.intersect(self.ui.clip_rect()));
        ui.spacing_mut().interact_size.y = ROW_HEIGHT - 4.0;
        content(&mut ui);
    }

    pub fn text(&mut self, text: impl Into<RichText>) {
        self.cell(|ui| drop(widgets::line(ui, text)));
    }

    /// A number over a thin bar that shows `share`, from 0 to 1.
    pub fn measure(&mut self, text: impl Into<RichText>, share: f64) {
        self.cell(|ui| {
            widgets::bar_under(ui, share);
            widgets::line(ui, text);
        });
    }
}

/// Fills the rest of `ui` with `count` rows.
pub(crate) fn show(
    ui: &mut Ui,
    id: impl Hash + std::fmt::Debug,
    headings: &[Heading],
    count: usize,
    scroll: &mut Scroll,
    mut draw: impl FnMut(&mut Row<'_>, usize),
) {
    let space = ui.available_rect_before_wrap();
    ui.allocate_rect(space, Sense::hover());
    let ui = &mut ui.new_child(UiBuilder::new().id_salt(id).max_rect(space));
    ui.set_clip_rect(space.intersect(ui.clip_rect()));
    let spans = spans(
        headings,
        space.left() + f32::from(theme::GUTTER) - CELL_MARGIN,
        space.right() - BAR_WIDTH,
    );
    let row = |ui: &mut Ui, index: usize, rect: Rect, draw: &mut dyn FnMut(&mut Row<'_>)| {
        let response = ui.interact(rect, ui.scope_id().with(index), Sense::CLICK);
        draw(&mut Row { ui, cells: spans.iter(), rect, response });
    };

    let (header, body) = space.split_top_bottom_at_y(space.top() + HEADER_HEIGHT);
    ui.painter().rect_filled(header, 0, palette(ui).panel);
    ui.painter().hline(header.x_range(), header.bottom(), (1.0, palette(ui).line));
    row(ui, usize::MAX, header, &mut |row| {
        for Heading { title, help, .. } in headings {
            row.cell(|ui| {
                let label = widgets::line(ui, RichText::new(title).weak());
                if !help.is_empty() {
                    label.on_hover_text(*help);
                }
            });
        }
    });
    ui.set_clip_rect(body.intersect(ui.clip_rect()));
    for (place, index) in scroll.update(ui, body, ROW_HEIGHT, count).enumerate() {
        let corner = pos2(body.left(), body.top() + 1.0 + place as f32 * ROW_HEIGHT);
        row(
            ui,
            index,
            Rect::from_min_size(corner, vec2(body.width() - BAR_WIDTH, ROW_HEIGHT)),
            &mut |row| draw(row, index),
        );
    }
}

fn spans(mut headings: &[Heading], mut left: f32, right: f32) -> Vec<(egui::Rangef, bool)> {
    let stretch = |headings: &[Heading]| {
        let fixed: f32 = headings.iter().filter_map(|heading| heading.width).sum();
        (right - left - fixed)
            / headings.iter().filter(|heading| heading.width.is_none()).count().max(1) as f32
    };
    while headings.len() > 2 && stretch(headings) < MIN_STRETCH {
        headings = &headings[..headings.len() - 1];
    }
    let stretch = stretch(headings).max(MIN_STRETCH);
    let span = |heading: &Heading| {
        let start = left;
        left += heading.width.unwrap_or(stretch);
        ((start..=left).into(), heading.right)
    };
    headings.iter().map(span).collect()
}
