//! A clickable line with a name, a fainter note, a bar and a size.

use egui::{Align, Color32, Layout, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use crate::ui::kit::{foreign, palette, widgets};

pub(super) const LINE_HEIGHT: f32 = 21.0;
const SIZE_WIDTH: f32 = 78.0;

pub(super) struct Line<'a> {
    pub colour: Option<Color32>,
    pub name: &'a str,
    pub note: &'a str,
    /// The bytes in words.
    pub size: &'a str,
    pub bytes: Option<u64>,
    /// The bytes of a full bar. With none, there is no bar.
    pub largest: Option<u64>,
}

pub(super) fn line(
    ui: &mut Ui,
    Line { colour, name, note, size, bytes, largest }: Line<'_>,
) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::CLICK);
    if response.contains_pointer() {
        ui.painter().rect_filled(rect.expand2(vec2(4.0, 0.0)), 3, palette(ui).raised);
    }
    let (mut left, right) = rect.split_left_right_at_x(rect.right() - SIZE_WIDTH);
    let builder = UiBuilder::new().max_rect(right.shrink2(vec2(4.0, 0.0)));
    ui.new_child(builder.layout(Layout::right_to_left(Align::Center))).label(size);
    if let Some(largest) = largest {
        let track;
        (left, track) = left.split_left_right_at_fraction(0.52);
        let length = track.width() * (bytes.unwrap_or(0) as f64 / largest.max(1) as f64) as f32;
        let bar = track.shrink2(vec2(0.0, 5.0)).with_max_x(track.left() + length.max(1.0));
        ui.painter().rect_filled(bar, 2, colour.unwrap_or(palette(ui).weak).gamma_multiply(0.6));
    }
    let mut cell =
        ui.new_child(UiBuilder::new().max_rect(left).layout(Layout::left_to_right(Align::Center)));
    cell.set_clip_rect(left.intersect(ui.clip_rect()));
    colour.into_iter().for_each(|colour| widgets::swatch(&mut cell, colour));
    widgets::line(&mut cell, foreign(name));
    widgets::line(&mut cell, foreign(note).weak());
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, name));
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
