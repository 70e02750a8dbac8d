//! The console: `Mount`, `Unmount` and `PakList`.

use egui::{Key, Label, Panel, RichText, ScrollArea, TextEdit, Ui};

use super::{Action, MountEdit};
use crate::mount::MountEngine;
use crate::report::text;
use crate::ui::kit::{palette, theme, widgets};

const MAX_LINES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Voice {
    User,
    Answer,
    Error,
}

#[derive(Default)]
pub(crate) struct Console {
    pub is_open: bool,
    wants_focus: bool,
    typed: String,
    lines: Vec<(Voice, String)>,
    /// How many commands back the up arrow has gone.
    recalled: usize,
}

impl Console {
    pub fn toggle(&mut self) {
        self.is_open ^= true;
        self.wants_focus = self.is_open;
    }

    pub fn answer(&mut self, outcome: Result<String, String>) {
        let (voice, answer) =
            outcome.map_or_else(|error| (Voice::Error, error), |answer| (Voice::Answer, answer));
        self.lines.extend(answer.lines().map(|line| (voice, line.to_owned())));
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub fn show(&mut self, ui: &mut Ui, engine: &MountEngine, actions: &mut Vec<Action>) {
        Panel::bottom("prompt")
            .frame(egui::Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| self.prompt(ui, engine, actions));
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let palette = palette(ui);
            for (voice, line) in &self.lines {
                let (mark, colour) = match voice {
                    Voice::User => ("> ", palette.weak),
                    Voice::Answer => ("", palette.text),
                    Voice::Error => ("", palette.error),
                };
                ui.add(
                    Label::new(
                        RichText::new(format!("{mark}{}", text::shortened(line, 600)))
                            .monospace()
                            .color(colour),
                    )
                    .wrap()
                    .selectable(true),
                );
            }
        });
    }

    fn prompt(&mut self, ui: &mut Ui, engine: &MountEngine, actions: &mut Vec<Action>) {
        let hint = "Mount <container> [mount point]    Unmount <container>    PakList";
        let field = TextEdit::singleline(&mut self.typed)
            .hint_text(hint)
            .font(egui::TextStyle::Monospace)
            .margin(theme::FIELD_MARGIN);
        let field = widgets::field(ui, field.desired_width(f32::INFINITY), "Console command");
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if field.has_focus() && pressed(Key::ArrowUp) {
            let earlier = self
                .lines
                .iter()
                .rev()
                .filter(|(voice, _)| *voice == Voice::User)
                .nth(self.recalled);
            if let Some((_, line)) = earlier {
                (self.typed, self.recalled) = (line.clone(), self.recalled + 1);
            }
        }
        if field.lost_focus() && pressed(Key::Enter) && !self.typed.trim().is_empty() {
            let line = std::mem::take(&mut self.typed);
            self.lines.push((Voice::User, line.clone()));
            (self.wants_focus, self.recalled) = (true, 0);
            // Only a change of mounts needs the build to be read again.
            if line
                .split_whitespace()
                .next()
                .is_some_and(|command| crate::name::fold::is_any(command, &["Mount", "Unmount"]))
            {
                actions.push(Action::EditMounts(MountEdit::Console(line)));
            } else {
                self.answer(engine.clone().run_console(&line).map_err(|error| error.to_string()));
            }
        }
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
    }
}
