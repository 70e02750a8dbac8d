//! The References view's "Go to" field, and the choices that it offers after a miss.

use egui::{Key, Modifiers, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use crate::Error;
use crate::audit::{self, Node};
use crate::ui::kit::{Job, glyph, palette, theme, widgets};
use crate::ui::state::{Action, ViewContext};

#[derive(Default)]
pub(super) struct Finder {
    wanted: String,
    finding: Job<String, Node>,
    /// What went wrong, and full names to pick from.
    miss: Option<(&'static str, Vec<String>)>,
}

impl Finder {
    pub fn field(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let edit = TextEdit::singleline(&mut self.wanted)
            .hint_text("Go to a name, path or Type:Name")
            .prefix(RichText::new(glyph(Icon::Search)).weak());
        let field =
            ui.add(edit.margin(theme::FIELD_MARGIN).desired_width(260.0)).accessible_name("Go to");
        if field.changed() {
            self.miss = None;
        }
        let entered = field.lost_focus()
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        if entered && !self.wanted.trim().is_empty() {
            self.find(shared, self.wanted.clone());
        }
        match self.finding.take() {
            Some(Ok(node)) => {
                *self = Self::default();
                shared.actions.push(Action::Centre([node].into()));
            }
            Some(Err(Error::Ambiguous { matches, .. })) => {
                self.miss = Some(("Several assets have that name:", matches))
            }
            Some(Err(Error::NotFound { suggestions, .. })) if !suggestions.is_empty() => {
                self.miss = Some(("Nothing has that name. Did you mean:", suggestions))
            }
            Some(Err(_)) => self.miss = Some(("Nothing in this build has that name.", Vec::new())),
            None => {}
        }
    }

    fn find(&mut self, shared: &ViewContext<'_>, name: String) {
        let build = shared.session.build.clone();
        self.finding.start(shared.workers, name, move |name, _| audit::find(&build, name));
    }

    pub fn choices(&mut self, ui: &mut Ui, shared: &ViewContext<'_>) {
        let Some((message, names)) = &self.miss else { return };
        let mut picked = None;
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(*message).color(palette(ui).warning));
            for name in names {
                if ui.button(widgets::foreign(name)).clicked() {
                    picked = Some(name.clone());
                }
            }
        });
        if let Some(name) = picked {
            self.find(shared, name);
        }
    }
}
