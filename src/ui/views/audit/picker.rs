//! A searchable list with counts, for the toolbar's menus.

use egui::{
    Align, Atom, Button, Color32, IdSalt, Key, Modifiers, Response, RichText, ScrollArea, TextEdit,
    Ui, Vec2,
};

use crate::name::fold;
use crate::ui::kit::{theme, widgets};

const WIDTH: f32 = 460.0;
const LIST_HEIGHT: f32 = 540.0;

pub(super) struct Choice<T> {
    pub value: T,
    pub name: String,
    /// Shown at the right.
    pub note: String,
    pub colour: Option<Color32>,
    /// `Some` in a list of switches, which stays open while they are changed.
    pub checked: Option<bool>,
    /// What it stands under while nothing is searched for.
    pub heading: &'static str,
    pub help: &'static str,
    /// Whether only a search, or the line at the end of the list, shows it.
    pub is_folded: bool,
}

impl<T> Choice<T> {
    /// One to start from.
    pub fn of(value: T) -> Self {
        let (name, note) = Default::default();
        Self {
            value,
            name,
            note,
            colour: None,
            checked: None,
            heading: "",
            help: "",
            is_folded: false,
        }
    }
}

/// One is enough, since only one menu is open at a time.
#[derive(Default)]
pub(super) struct Picker {
    search: String,
    highlighted: usize,
    just_opened: bool,
    is_unfolded: bool,
}

impl Picker {
    /// Shows the list under `button` while its menu is open, and returns what was picked. `keys` open it too.
    pub fn show<T>(
        &mut self,
        button: &Response,
        keys: Option<egui::KeyboardShortcut>,
        hint: &str,
        choices: impl FnOnce() -> Vec<Choice<T>>,
    ) -> Option<T> {
        let is_called =
            keys.is_some_and(|keys| button.ctx.input_mut(|input| input.consume_shortcut(&keys)));
        if is_called {
            egui::Popup::open_id(&button.ctx, egui::Popup::default_response_id(button));
        }
        if button.clicked() || is_called {
            *self = Self { just_opened: true, ..Self::default() };
        }
        let mut picked = None;
        widgets::popup(button, |ui| picked = self.list(ui, hint, choices()));
        picked
    }

    fn list<T>(&mut self, ui: &mut Ui, hint: &str, mut choices: Vec<Choice<T>>) -> Option<T> {
        ui.set_width(WIDTH);
        // The key that opened the menu must not also pick from it.
        let fresh = std::mem::take(&mut self.just_opened);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)) && !fresh);
        let field = ui.add(
            TextEdit::singleline(&mut self.search)
                .hint_text(hint)
                .margin(theme::FIELD_MARGIN)
                .desired_width(f32::INFINITY),
        );
        if !field.has_focus() {
            field.request_focus();
        }
        let lines = choices.len().max(1)
            + choices.chunk_by(|a, b| a.heading == b.heading).count().saturating_sub(1);
        let room = (ui.ctx().content_rect().height() - 170.0).clamp(100.0, LIST_HEIGHT);
        let height =
            (lines as f32 * (ui.spacing().interact_size.y + ui.spacing().item_spacing.y)).min(room);
        let search = self.search.trim();
        choices.retain(|choice| fold::contains(&choice.name, search));
        let all = choices.len();
        choices.retain(|choice| !choice.is_folded || self.is_unfolded || !search.is_empty());
        choices.sort_by_key(|choice| {
            (
                !choice.name.eq_ignore_ascii_case(search),
                fold::strip_prefix(&choice.name, search).is_none(),
            )
        });
        self.highlighted = if field.changed() {
            0
        } else {
            (self.highlighted + usize::from(down)).saturating_sub(up.into())
        };
        self.highlighted = self.highlighted.min(choices.len().saturating_sub(1));

        let mut picked = (enter && !choices.is_empty()).then_some(self.highlighted);
        ui.add_space(4.0);
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                if choices.is_empty() {
                    ui.weak(if search.is_empty() { "This build has none." } else { "No match." });
                }
                for (index, choice) in choices.iter().enumerate() {
                    if search.is_empty()
                        && choice.heading
                            != index.checked_sub(1).map_or("", |before| choices[before].heading)
                    {
                        ui.add_space(4.0);
                        widgets::caption(ui, choice.heading);
                    }
                    let row = row(ui, choice, index == self.highlighted);
                    if index == self.highlighted && (up || down || fresh || field.changed()) {
                        row.scroll_to_me(fresh.then_some(Align::BOTTOM));
                    }
                    if row.clicked() {
                        (picked, self.highlighted) = (Some(index), index);
                    }
                }
                if all > choices.len() {
                    self.is_unfolded = ui
                        .button(
                            RichText::new(format!("{} more…", all - choices.len()))
                                .color(theme::palette(ui).accent),
                        )
                        .clicked();
                }
            });
        let choice = choices.swap_remove(picked?);
        if choice.checked.is_none() {
            ui.close();
        }
        Some(choice.value)
    }
}

fn row<T>(ui: &mut Ui, choice: &Choice<T>, highlighted: bool) -> Response {
    let slot = IdSalt::new("swatch");
    let mark = match choice.checked {
        Some(on) => widgets::tick(ui, on).into(),
        None => Atom::custom(slot, Vec2::splat(if choice.colour.is_some() { 9.0 } else { 0.0 })),
    };
    let button = Button::selectable(highlighted, (mark, widgets::foreign(&choice.name)))
        .right_text(RichText::new(crate::report::text::shortened(&choice.note, 42)).weak());
    let shown = button.truncate().atom_ui(ui);
    if let Some((rect, colour)) = shown.rect(slot).zip(choice.colour) {
        ui.painter().rect_filled(rect, 2, colour);
    }
    let response = shown.response.accessible_name(format!("{}: {}", choice.name, choice.note));
    if choice.help.is_empty() { response } else { response.on_hover_text(choice.help) }
}
