//! The strip that says why a build's figures are limited, and offers the way out.

use egui::{Align, Button, Color32, Label, Layout, Panel, RichText, Ui};
use lucide_icons::Icon;

use super::action::{Action, Command};
use super::app::Shared;
use super::theme::{self, palette};
use super::widgets::{self, glyph};
use crate::manage::Source;
use crate::{OpenOptions, WarningKind};

#[derive(Default)]
pub(super) struct Banner {
    dismissed: bool,
}

impl Banner {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut Shared<'_>) {
        let Shared { session, actions, .. } = shared;
        let is_urgent =
            |kind| matches!(kind, WarningKind::MissingData | WarningKind::UnmanagedMaps);
        if self.dismissed {
            return;
        }
        if let Some(warning) =
            session.build.warnings().iter().find(|warning| is_urgent(warning.kind()))
        {
            self.strip(ui, Icon::TriangleAlert, palette(ui).warning, &warning.to_string(), |ui| {
                match warning.kind() {
                    WarningKind::UnmanagedMaps => {
                        widgets::command_button(ui, Command::AllMaps, true, actions)
                    }
                    _ if !session.build.info().is_development => {
                        widgets::command_button(ui, Command::OpenFile, true, actions)
                    }
                    _ => {}
                }
            });
        } else if session.options.all_maps
            && session.build.management().source() == Source::Computed
        {
            let message = "Every map is treated as a primary asset. Disk KB and Total Usage are computed from the references, not recorded by the cook.";
            self.strip(ui, Icon::Info, palette(ui).accent, message, |ui| {
                if widgets::button(ui, Icon::Undo2, "Use the project's settings", true).clicked() {
                    actions.push(Action::SetOptions(OpenOptions {
                        all_maps: false,
                        ..session.options.clone()
                    }));
                }
            });
        }
    }

    fn strip(
        &mut self,
        ui: &mut Ui,
        icon: Icon,
        colour: Color32,
        message: &str,
        way_out: impl FnOnce(&mut Ui),
    ) {
        Panel::top("banner").frame(theme::bar(ui, 7).fill(palette(ui).tinted(colour))).show(
            ui,
            |ui| {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(glyph(icon)).color(colour).size(theme::TITLE_SIZE));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let close = ui
                            .add(Button::new(glyph(Icon::X)).frame_when_inactive(false))
                            .accessible_name("Dismiss");
                        self.dismissed = close.on_hover_text("Dismiss").clicked();
                        way_out(ui);
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(Label::new(widgets::foreign(message)).wrap())
                        });
                    });
                });
            },
        );
    }
}
