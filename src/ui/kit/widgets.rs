//! Small widgets that several views use.

use egui::{
    Align, Button, Color32, InnerResponse, Label, Layout, Popup, PopupCloseBehavior, Response,
    RichText, Sense, Ui, Vec2, vec2,
};
use lucide_icons::Icon;

use super::{palette, theme};
use crate::Progress;
use crate::report::text;

/// The most characters of a build's text that one label lays out.
const MAX_LABEL_LENGTH: usize = 400;

pub(crate) fn glyph(icon: Icon) -> String {
    char::from(icon).to_string()
}

/// Text from a build, safe to draw.
pub(crate) fn foreign(text: &str) -> RichText {
    RichText::new(text::shortened(text, MAX_LABEL_LENGTH))
}

/// One line that is cut to fit, and then shows in full on hover.
pub(crate) fn line(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).truncate())
}

/// Text that runs on over as many lines as it needs.
pub(crate) fn wrapped(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).wrap())
}

/// Fills the rest of a row from its right end.
pub(crate) fn at_right<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    ui.with_layout(Layout::right_to_left(Align::Center), content)
}

/// Fills what [`at_right`] has left of a row.
pub(crate) fn at_left<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    ui.with_layout(Layout::left_to_right(Align::Center), content)
}

/// For the content of a menu or a column, whose own layout would stretch each line to its width.
pub(crate) fn unstretched<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    ui.with_layout(Layout::top_down(Align::Min), content)
}

/// `name` is what a screen reader says.
pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.add(Button::new(glyph(icon)).frame_when_inactive(false)).accessible_name(name)
}

pub(crate) fn button(ui: &mut Ui, icon: Icon, label: &str, enabled: bool) -> Response {
    ui.add_enabled(enabled, Button::new((glyph(icon), label))).accessible_name(label)
}

/// A button that opens a [`popup`].
pub(crate) fn dropdown(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    let arrow = RichText::new(glyph(Icon::ChevronDown)).small().weak();
    ui.add(Button::new((glyph(icon), label, arrow))).accessible_name(label)
}

/// A menu under `button` that stays open while its content is used.
pub(crate) fn popup(button: &Response, content: impl FnOnce(&mut Ui)) {
    Popup::menu(button)
        .style(theme::menu)
        .gap(4.0)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(content);
}

/// A right click on it, or on a widget that lies inside it.
pub(crate) fn right_clicked(response: &Response) -> bool {
    response.secondary_clicked()
        || response.contains_pointer()
            && response.ctx.input(|input| input.pointer.secondary_clicked())
}

/// A menu that opens at the pointer on a right click, or under the widget if a key has `called` it.
pub(crate) fn context_menu(response: &Response, called: bool, content: impl FnOnce(&mut Ui)) {
    let by_key = response.id.with("menu by key");
    if called || Popup::is_id_open(&response.ctx, by_key) {
        let menu = Popup::menu(response)
            .id(by_key)
            .style(theme::menu)
            .open_memory(called.then_some(egui::SetOpenCommand::Bool(true)));
        menu.show(|ui| {
            if ui.memory(|memory| memory.focused().is_none()) {
                let first_item = ui.next_auto_id();
                ui.memory_mut(|memory| memory.request_focus(first_item));
            }
            content(ui);
        });
        return;
    }
    let mut menu = Popup::context_menu(response).style(theme::menu);
    if right_clicked(response) {
        menu = menu.open_memory(egui::SetOpenCommand::Bool(true));
    }
    menu.show(content);
}

/// The box of a switch that is drawn as a button.
pub(crate) fn tick(ui: &Ui, on: bool) -> RichText {
    if on {
        RichText::new(glyph(Icon::SquareCheck)).color(palette(ui).accent)
    } else {
        RichText::new(glyph(Icon::Square)).weak()
    }
}

/// A text field whose outline shows even while it lacks the keyboard.
pub(crate) fn field(ui: &mut Ui, edit: egui::TextEdit<'_>, name: &str) -> Response {
    let (outline, usual) = (palette(ui).hovered, ui.style().clone());
    let visuals = ui.visuals_mut();
    (visuals.widgets.inactive.bg_stroke.color, visuals.widgets.hovered.bg_stroke.color) =
        (outline, outline);
    visuals.selection.stroke.color = visuals.hyperlink_color;
    let response = ui.add(edit).accessible_name(name);
    ui.set_style(usual);
    response
}

/// It takes the keyboard, and clears `wants_focus`, if that is set.
pub(crate) fn search_field(
    ui: &mut Ui,
    text: &mut String,
    hint: &str,
    width: f32,
    wants_focus: &mut bool,
) -> Response {
    let edit = egui::TextEdit::singleline(text)
        .hint_text(hint)
        .prefix(RichText::new(glyph(Icon::Search)).weak());
    let response =
        field(ui, edit.margin(egui::Margin::symmetric(8, 4)).desired_width(width), "Search");
    if std::mem::take(wants_focus) {
        response.request_focus();
    }
    response
}

/// The colour mark of a class.
pub(crate) fn swatch(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(9.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, colour);
}

/// The bar behind a number in a cell. `share` is from 0 to 1.
pub(crate) fn bar_behind(ui: &Ui, share: f64) {
    let space = ui.max_rect().expand2(vec2(3.0, -2.5));
    let length = space.width() * share as f32;
    // A shorter one would look like a cursor.
    if length >= 3.0 {
        ui.painter().rect_filled(space.with_min_x(space.right() - length), 2, palette(ui).bar());
    }
}

/// `text`, with its middle left out if it would not fit. Names often differ only at their ends.
pub(crate) fn elided_in_middle<'a>(ui: &Ui, text: &'a str) -> std::borrow::Cow<'a, str> {
    let (room, font) = (ui.available_width(), egui::FontId::proportional(theme::TEXT_SIZE));
    // No character of the font is as wide as it is high.
    if text.len() as f32 * theme::TEXT_SIZE <= room {
        return text.into();
    }
    let characters = Vec::from_iter(text.chars().take(MAX_LABEL_LENGTH));
    let widths: Vec<f32> = ui.fonts_mut(|fonts| {
        characters.iter().chain(&['…']).map(|&c| fonts.glyph_width(&font, c)).collect()
    });
    let (ellipsis, widths) = (widths[characters.len()], &widths[..characters.len()]);
    if widths.iter().sum::<f32>() <= room {
        return text.into();
    }
    let fitting = |widths: &mut dyn Iterator<Item = &f32>| {
        let ends = widths.scan(0.0, |sum, width| {
            *sum += width;
            Some(*sum)
        });
        ends.take_while(|&end| end <= (room - ellipsis - 2.0) / 2.0).count()
    };
    let (head, tail) = (fitting(&mut widths.iter()), fitting(&mut widths.iter().rev()));
    characters[..head]
        .iter()
        .chain(&['…'])
        .chain(&characters[characters.len() - tail..])
        .copied()
        .collect()
}

/// A large number under its name.
pub(crate) fn figure(ui: &mut Ui, name: &str, value: &str) -> Response {
    let figure = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        caption(ui, name);
        ui.label(RichText::new(value).size(theme::TITLE_SIZE + 3.0).strong())
    });
    ui.add_space(26.0);
    figure.inner
}

/// A small heading over a group.
pub(crate) fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(0.6).weak());
}

pub(crate) fn progress_bar(ui: &mut Ui, progress: &Progress, width: f32) {
    // The track has the colour of a text field, which is that of the canvas.
    ui.visuals_mut().extreme_bg_color = palette(ui).hovered;
    match progress.fraction() {
        Some(done) => ui.add(
            egui::ProgressBar::new(done)
                .desired_width(width)
                .desired_height(6.0)
                .fill(palette(ui).accent),
        ),
        None => ui.spinner(),
    };
    ui.ctx().request_repaint_after_secs(0.05);
}

/// Fills an empty view with why it is empty, and what to do next.
pub(crate) fn empty_state(
    ui: &mut Ui,
    title: &str,
    reason: &str,
    next_steps: impl FnOnce(&mut Ui),
) {
    let space = ui.available_rect_before_wrap();
    let column = egui::Rect::from_min_size(
        space.center_top() + vec2(-230.0, space.height() * 0.25),
        vec2(460.0, space.height() * 0.75),
    );
    ui.scope_builder(
        egui::UiBuilder::new().max_rect(column).layout(Layout::top_down(Align::Center)),
        |ui| {
            ui.spacing_mut().item_spacing.y = 9.0;
            ui.label(RichText::new(title).size(theme::TITLE_SIZE).strong());
            ui.label(foreign(reason).weak());
            next_steps(ui);
        },
    );
}

/// Whether no field, menu or dialog has the keyboard.
pub(crate) fn keyboard_is_free(context: &egui::Context) -> bool {
    !Popup::is_any_open(context)
        && context.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
}

/// Gives the keyboard back to the view.
pub(crate) fn release_keyboard(context: &egui::Context) {
    if let Some(focused) = context.memory(|memory| memory.focused()) {
        context.memory_mut(|memory| memory.surrender_focus(focused));
    }
}

pub(crate) fn copy_requested(ui: &Ui) -> bool {
    ui.input(|input| input.events.contains(&egui::Event::Copy))
}

/// Call it for each click, with what was clicked. egui calls any two quick clicks a double click, even
/// on different rows, and calls one that comes soon after another click a triple one.
pub(crate) fn is_double_click<T>(response: &Response, on: T) -> bool
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    let before = response.ctx.data_mut(|data| {
        data.get_temp_mut_or_default::<Option<_>>(egui::Id::unique("last click")).replace(on)
    });
    before == Some(on) && (response.double_clicked() || response.triple_clicked())
}

/// A chart of this size that cannot be moved or zoomed, without a crosshair.
pub(crate) fn still_plot<'a>(ui: &Ui, id: impl egui::AsIdSalt, size: Vec2) -> egui_plot::Plot<'a> {
    let plot =
        egui_plot::Plot::new(id).width(size.x).height(size.y).min_size(size).sense(Sense::CLICK);
    let plot = plot.allow_zoom(false).allow_scroll(false).allow_drag(false).allow_boxed_zoom(false);
    let plot = plot
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .show_x(false)
        .show_y(false);
    plot.show_background(false).grid_color(palette(ui).line).grid_spacing(0.0..=1.0)
}

pub(crate) fn text_edit<'a>(text: &'a mut String, hint: &str) -> egui::TextEdit<'a> {
    egui::TextEdit::singleline(text)
        .hint_text(hint)
        .margin(theme::FIELD_MARGIN)
        .desired_width(f32::INFINITY)
}

/// The first field has the keyboard unless something else has it.
pub(crate) fn first_field(ui: &mut Ui, field: egui::TextEdit<'_>, name: &str) {
    let field = self::field(ui, field, name);
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
}
