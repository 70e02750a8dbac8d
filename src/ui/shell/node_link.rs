//! A line in the details that selects another node.

use egui::{Label, Ui};

use crate::audit::Node;
use crate::ui::kit::{foreign, palette, widgets};
use crate::ui::state::{Action, ViewContext, ViewId};

/// A line that selects a node when it is clicked.
pub(super) fn link(ui: &mut Ui, shared: &mut ViewContext<'_>, node: Node, note: &str) {
    link_for(ui, shared, node, note, None);
}

/// `purpose` is what a screen reader says before the name.
pub(super) fn link_for(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    node: Node,
    note: &str,
    purpose: Option<&str>,
) {
    let build = &shared.session.build;
    let text = match node {
        Node::Primary(primary) => {
            format!("{}: {}", build.management().id(primary).asset_type(), node.short_name(build))
        }
        _ => node.short_name(build).into_owned(),
    };
    ui.horizontal(|ui| {
        widgets::swatch(ui, palette(ui).node(&shared.session.build, node));
        widgets::at_right(ui, |ui| {
            ui.weak(note);
            let response = widgets::at_left(ui, |ui| name(ui, shared, node, &text)).inner;
            if let Some(purpose) = purpose {
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::Link, true, format!("{purpose} {text}"))
                });
            }
        });
    });
}

/// The part of such a line that takes the click.
pub(super) fn name(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    node: Node,
    text: &str,
) -> egui::Response {
    let build = &shared.session.build;
    let label = Label::new(foreign(text).color(palette(ui).accent))
        .truncate()
        .sense(egui::Sense::click())
        .show_tooltip_when_elided(false);
    let response = ui
        .add(label)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(foreign(&node.full_name(build)));
    if response.clicked() {
        match shared.place.view {
            ViewId::REFERENCES => shared.actions.push(Action::Centre([node].into())),
            _ => shared.selection.only(node.package(build).map_or(node, Node::Package)),
        }
    }
    response
}
