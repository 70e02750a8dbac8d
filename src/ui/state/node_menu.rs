//! The context menu of the selection, which is the same in every view.

use egui::Response;

use super::{Command, LoaderCommand, ViewContext, ViewId, command_item};
use crate::audit::Node;

/// How many selected nodes are looked at to decide whether any manages something.
const SAMPLED: usize = 5_000;

pub(crate) fn selection_manages(shared: &ViewContext<'_>) -> bool {
    let (build, nodes) = (&shared.session.build, shared.selection.nodes());
    let manages = |node: &Node| {
        node.primary(build).is_some_and(|primary| build.management().managed(primary).len() > 0)
    };
    nodes.len() > SAMPLED || nodes.iter().any(manages)
}

/// Gives `response` the menu. A right click outside the selection selects `node` first.
pub(crate) fn attach(response: &Response, node: Node, shared: &mut ViewContext<'_>) {
    attach_with(response, node, shared, |_, _| {});
}

/// With some lines of the view's own at the top.
pub(crate) fn attach_with(
    response: &Response,
    node: Node,
    shared: &mut ViewContext<'_>,
    own_lines: impl FnOnce(&mut egui::Ui, &mut ViewContext<'_>),
) {
    if crate::ui::kit::widgets::right_clicked(response) && !shared.selection.contains(node) {
        shared.selection.only(node);
    }
    let is_focused = shared.selection.focus() == Some(node)
        || shared.focused_package().is_some_and(|package| node == Node::Package(package));
    let asks_for_menu = |input: &mut egui::InputState| {
        input.consume_key(egui::Modifiers::SHIFT, egui::Key::F10)
            || input.consume_key(egui::Modifiers::NONE, egui::Key::Menu)
    };
    let is_called = shared.has_keyboard && is_focused && response.ctx.input_mut(asks_for_menu);
    crate::ui::kit::widgets::context_menu(response, is_called, |ui| {
        own_lines(ui, shared);
        let (has_graph, manages) =
            (shared.session.build.registry().has_graph(), selection_manages(shared));
        command_item(ui, Command::ViewReferences, has_graph, shared.actions);
        command_item(ui, Command::ViewManagement, has_graph, shared.actions);
        command_item(ui, Command::ViewSizeMap, has_graph, shared.actions);
        ui.separator();
        command_item(ui, Command::AuditSelection, true, shared.actions);
        command_item(ui, Command::AuditManaged, manages, shared.actions);
        command_item(
            ui,
            Command::ShowFiles,
            !shared.session.build.mounts().mounts().is_empty(),
            shared.actions,
        );
        command_item(ui, Command::Loader(LoaderCommand::Load), true, shared.actions);
        command_item(ui, Command::ChangeTextures, true, shared.actions);
        ui.separator();
        command_item(ui, Command::CopyPaths, true, shared.actions);
        command_item(ui, Command::ExportForEditor, true, shared.actions);
        if shared.place.view == ViewId::AUDIT {
            command_item(ui, Command::RemoveRows, true, shared.actions);
        }
    });
}

/// Makes a row select its node when it is clicked, and gives it the menu.
pub(crate) fn select_on_click(
    response: &Response,
    node: Option<Node>,
    shared: &mut ViewContext<'_>,
) {
    let Some(node) = node else { return };
    if response.clicked() {
        shared.selection.only(node);
    }
    attach(response, node, shared);
}
