//! The building blocks of a details panel.

use egui::{
    Align, CollapsingHeader, Label, Layout, Response, RichText, ScrollArea, Sense, Ui, UiBuilder,
    vec2,
};

use super::{foreign, theme, widgets};
use crate::size_text::grouped;

const ROW_HEIGHT: f32 = 19.0;

/// It goes back to its top whenever `subject` changes.
pub(crate) fn panel(
    ui: &mut Ui,
    subject: impl std::hash::Hash + std::fmt::Debug,
    content: impl FnOnce(&mut Ui),
) {
    let (slot, subject) = (ui.scope_id().with("subject"), egui::Id::unique(subject));
    let is_new = ui
        .data_mut(|data| data.get_temp_mut_or_default::<Option<egui::Id>>(slot).replace(subject))
        != Some(subject);
    let area = if is_new {
        ScrollArea::vertical().vertical_scroll_offset(0.0)
    } else {
        ScrollArea::vertical()
    };
    // The bar gets room of its own, or it would cover the values.
    ui.spacing_mut().scroll.floating_allocated_width = ui.spacing().scroll.bar_width;
    area.auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        ui.add_space(10.0);
        content(ui);
        ui.add_space(10.0);
    });
}

pub(crate) fn title(ui: &mut Ui, text: &str) {
    widgets::wrapped(ui, foreign(text).size(theme::TITLE_SIZE).strong());
}

/// Small print that can be selected and copied.
pub(crate) fn path(ui: &mut Ui, text: &str) {
    ui.add(Label::new(foreign(text).small().weak()).wrap().selectable(true));
}

pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.separator();
    widgets::caption(ui, title);
}

/// A name on the left and a value on the right. The value may take most of the width.
pub(crate) fn fact(ui: &mut Ui, name: &str, value: &str) -> Response {
    let row = ui.horizontal(|ui| {
        let width = ui.available_width();
        let most = if value.len() > 12 { width * 0.48 } else { width * 0.7 };
        ui.allocate_ui_with_layout(
            vec2(most, ROW_HEIGHT),
            Layout::left_to_right(Align::Center),
            |ui| widgets::line(ui, foreign(name).weak()),
        );
        widgets::at_right(ui, |ui| widgets::line(ui, foreign(value)));
    });
    row.response
}

/// A remark in small print, which may quote text from a build.
pub(crate) fn note(ui: &mut Ui, text: &str) {
    widgets::wrapped(ui, foreign(text).small().weak());
}

/// A name on the left, and two values in columns on the right.
pub(crate) fn two_values(ui: &mut Ui, name: RichText, values: [RichText; 2]) -> Response {
    const VALUE_WIDTH: f32 = 78.0;
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    let (name_room, rest) = row.split_left_right_at_x(row.right() - 2.0 * VALUE_WIDTH);
    let mut cell = |room, layout: fn(Align) -> Layout, text| {
        let builder = UiBuilder::new().max_rect(room).layout(layout(Align::Center));
        widgets::line(&mut ui.new_child(builder), text);
    };
    cell(name_room, Layout::left_to_right, name);
    let rooms = <[_; 2]>::from(rest.split_left_right_at_fraction(0.5));
    rooms.into_iter().zip(values).for_each(|(room, text)| cell(room, Layout::right_to_left, text));
    response
}

/// A list that folds away under its title.
pub(crate) fn folding(
    ui: &mut Ui,
    title: &str,
    id: &str,
    starts_open: bool,
    body: impl FnOnce(&mut Ui),
) {
    CollapsingHeader::new(foreign(title))
        .id_salt(id)
        .default_open(starts_open)
        .show_unindented(ui, body);
}

/// Ends a list of `count` of which only `listed` are shown.
pub(crate) fn and_more(ui: &mut Ui, count: usize, listed: usize) {
    if count > listed {
        note(ui, &format!("and {} more", grouped((count - listed) as u64)));
    }
}
