//! The strip that says why a build's figures are limited, and offers the way out.
//!
//! Strips lie at the bottom, so that one that comes or goes moves no row under the pointer.

use egui::{Color32, Panel, RichText, Ui};
use lucide_icons::Icon;

use super::watch::Watch;
use crate::caveat::Input;
use crate::mount::path;
use crate::report::counted;
use crate::ui::kit::{glyph, palette, theme, widgets};
use crate::ui::state::{Action, Command, Session, ViewContext, ViewId, command_button};
use crate::{BuildKind, Cause, Caveat};

#[derive(Default)]
pub(super) struct Banner {
    /// How many were dismissed. Each makes way for the next.
    dismissed: usize,
    watch: Option<Watch>,
    is_change_dismissed: bool,
}

enum Topic<'a> {
    Locked(usize),
    UnreadSettings,
    Warning(&'a Caveat),
}

/// The most pressing first.
fn topics(session: &Session) -> Vec<Topic<'_>> {
    let build = &session.build;
    let first = |is_wanted: &dyn Fn(&Caveat) -> bool| {
        build.warnings().iter().find(|one| is_wanted(one)).map(Topic::Warning)
    };
    let about = |cause| first(&|caveat| caveat.cause() == cause);
    let is_not_whole = |caveat: &Caveat| {
        [Input::Packages, Input::Containers, Input::LooseFiles]
            .into_iter()
            .any(|input| caveat.limits(input))
    };
    let topics = [
        Some(build.mounts().locked_count()).filter(|&count| count > 0).map(Topic::Locked),
        about(Cause::PassedOver),
        // This says why there is nothing better to show than the editor's files.
        about(Cause::UnlistedCook).filter(|_| build.info().kind == BuildKind::Editor),
        // A cook that never happened or never ended makes all else beside the point.
        about(Cause::Unfinished),
        build.cause(Input::Rules).map(|_| Topic::UnreadSettings),
        about(Cause::Sizes).or(about(Cause::Graph)),
        first(&|caveat| is_not_whole(caveat) && caveat.cause() != Cause::Unfinished)
            .filter(|_| build.mounts().locked_count() == 0),
        about(Cause::UnreadCells),
        about(Cause::Derived),
    ];
    topics.into_iter().flatten().collect()
}

/// It cannot be dismissed, since no figure under it is the cook's.
fn what_if_strip(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let build = &shared.session.build;
    let Some(edits) = build.management().what_if() else { return };
    let (accent, idle) = (palette(ui).accent, build.management().idle_edit());
    Panel::bottom("what-if").frame(theme::bar(ui, 4).fill(palette(ui).selected)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(glyph(Icon::FlaskConical)).color(accent));
            ui.strong(format!("What-if: {}", counted(edits.len(), "edit")));
            widgets::at_right(ui, |ui| {
                if shared.place.view != ViewId::RULES {
                    command_button(ui, Command::ResetRules, true, shared.actions);
                    shared.actions.extend(
                        widgets::button(ui, Icon::SlidersHorizontal, "Edit", true)
                            .clicked()
                            .then_some(Action::Show(ViewId::RULES)),
                    );
                }
                widgets::at_left(ui, |ui| match idle {
                    Some(problem) => {
                        widgets::line(ui, widgets::foreign(problem).color(palette(ui).warning))
                    }
                    None => {
                        widgets::line(ui, "Every view shows the result. The project is unchanged.")
                    }
                });
            });
        });
    });
}

impl Banner {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        what_if_strip(ui, shared);
        let ViewContext { session, actions, place, .. } = shared;
        let (warning, accent) = (palette(ui).warning, palette(ui).accent);
        let watch = self.watch.get_or_insert_with(|| Watch::start(ui.ctx(), &session.build));
        if let Some(file) = watch.changed().filter(|_| !self.is_change_dismissed) {
            let message = format!(
                "{} has changed on disk. These figures are from before.",
                path::file_name(file)
            );
            self.is_change_dismissed = strip(ui, Icon::RefreshCw, warning, &message, |ui| {
                command_button(ui, Command::Reload, true, actions)
            });
            return;
        }
        let Some(topic) = topics(session).into_iter().nth(self.dismissed) else { return };
        let is_dismissed = match topic {
            Topic::Locked(count) => {
                let message = format!(
                    "Not mounted for lack of the right key: {}.",
                    counted(count, "encrypted container")
                );
                strip(ui, Icon::KeyRound, warning, &message, |ui| {
                    command_button(ui, Command::AddKey, true, actions)
                })
            }
            // The rest is about the audit's figures.
            _ if place.view == ViewId::FILES => false,
            Topic::UnreadSettings => {
                let message = "Some settings could not be read, so the engine's defaults stand in for them. The warnings say why.";
                strip(ui, Icon::TriangleAlert, warning, message, |ui| {
                    if session
                        .build
                        .mounts()
                        .mounts()
                        .iter()
                        .any(|mount| mount.encryption().is_some())
                    {
                        command_button(ui, Command::AddKey, true, actions)
                    }
                })
            }
            Topic::Warning(about) if about.cause() == Cause::Derived => {
                strip(ui, Icon::Info, accent, &about.to_string(), |_| {})
            }
            Topic::Warning(about) => {
                strip(ui, Icon::TriangleAlert, warning, &about.to_string(), |ui| {
                    if matches!(about.cause(), Cause::Sizes | Cause::Graph)
                        && !session.build.info().is_development
                    {
                        command_button(ui, Command::OpenFile, true, actions)
                    }
                })
            }
        };
        self.dismissed += usize::from(is_dismissed);
    }
}

/// Returns whether it was dismissed.
fn strip(
    ui: &mut Ui,
    icon: Icon,
    colour: Color32,
    message: &str,
    way_out: impl FnOnce(&mut Ui),
) -> bool {
    let mut is_dismissed = false;
    Panel::bottom("banner").frame(theme::bar(ui, 7).fill(palette(ui).tinted(colour))).show(
        ui,
        |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(glyph(icon)).color(colour).size(theme::TITLE_SIZE));
                widgets::at_right(ui, |ui| {
                    let close = widgets::icon_button(ui, Icon::X, "Dismiss");
                    is_dismissed = close.on_hover_text("Dismiss").clicked();
                    way_out(ui);
                    widgets::at_left(ui, |ui| widgets::wrapped(ui, widgets::foreign(message)));
                });
            });
        },
    );
    is_dismissed
}
