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

/// The rest of a toolbar, for undoing, saving and loading the what-if.
pub(crate) fn what_if_buttons(ui: &mut Ui, shared: &mut super::ViewContext<'_>) {
    let history = shared.what_if;
    ui.add_space(8.0);
    command_icon(ui, Command::Undo, !history.undo.is_empty(), shared.actions);
    command_icon(ui, Command::Redo, !history.redo.is_empty(), shared.actions);
    command_button(ui, Command::ResetRules, !history.current.is_empty(), shared.actions);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if shared.place.view == super::ViewId::RULES {
            command_button(
                ui,
                Command::CopyIni,
                shared.session.build.management().what_if().is_some(),
                shared.actions,
            );
        }
        command_button(ui, Command::SaveWhatIf, !history.current.is_empty(), shared.actions);
        command_button(ui, Command::OpenWhatIf, true, shared.actions);
    });
}
