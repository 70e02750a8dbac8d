//! Buttons and menu items that run a [`Command`].

use egui::{Align, Button, Layout, Response, Ui};

use super::{Action, Command};
use crate::ui::kit::glyph;
use crate::ui::kit::widgets::button;

fn emit(response: Response, command: Command, actions: &mut Vec<Action>) -> Response {
    let look = command.look();
    let keys = command.shortcut().map(|keys| format!(" ({})", response.ctx.format_shortcut(&keys)));
    let tooltip = format!("{}{}", look.tooltip, keys.unwrap_or_default());
    actions.extend(response.clicked().then(|| command.into()));
    response.accessible_name(look.label).on_hover_text(&tooltip).on_disabled_hover_text(tooltip)
}

pub(crate) fn command_button(
    ui: &mut Ui,
    command: Command,
    enabled: bool,
    actions: &mut Vec<Action>,
) {
    emit(button(ui, command.look().icon, command.look().label, enabled), command, actions);
}

/// A command as its icon alone.
pub(crate) fn command_icon(
    ui: &mut Ui,
    command: Command,
    enabled: bool,
    actions: &mut Vec<Action>,
) {
    emit(
        ui.add_enabled(enabled, Button::new(glyph(command.look().icon)).frame_when_inactive(false)),
        command,
        actions,
    );
}

/// A command as a line of a menu.
pub(crate) fn command_item(
    ui: &mut Ui,
    command: Command,
    enabled: bool,
    actions: &mut Vec<Action>,
) {
    let keys = command.shortcut().map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
    let item = Button::new((glyph(command.look().icon), command.look().label)).shortcut_text(keys);
    if emit(ui.add_enabled(enabled, item), command, actions).clicked() {
        ui.close();
    }
}

/// Save Snapshot and Save Report, at the right end of a toolbar.
pub(crate) fn save_buttons(ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        for command in [Command::SaveReport, Command::SaveSnapshot] {
            command_button(ui, command, true, actions);
        }
    });
}
