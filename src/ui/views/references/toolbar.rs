//! The References view's controls. Its switches double as the legend of the edges.

use egui::{Atom, Button, DragValue, IdSalt, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::camera::Camera;
use super::finder::Finder;
use super::paint;
use crate::audit::links::graph::{Content, Graph, Item};
use crate::audit::{Node, ReferenceKind};
use crate::ui::kit::{glyph, palette, widgets};
use crate::ui::state::prefs::{BREADTHS, DEPTHS};
use crate::ui::state::{Action, ViewContext};

#[derive(Default)]
pub(super) struct Toolbar {
    finder: Finder,
    pub bins_by_folder: bool,
}

impl Toolbar {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        shared: &mut ViewContext<'_>,
        graph: Option<&Graph>,
        camera: &mut Camera,
    ) {
        ui.spacing_mut().item_spacing.y = 6.0;
        ui.horizontal(|ui| {
            switches(ui, shared);
            widgets::at_right(ui, |ui| {
                audit_menu(ui, shared, graph);
                shared.soft_references_button(ui);
                let is_bin =
                    |item: &Item| matches!(item.content, Content::More { title: Some(_), .. });
                if self.bins_by_folder || graph.is_some_and(|graph| graph.items.iter().any(is_bin))
                {
                    ui.checkbox(&mut self.bins_by_folder, "By folder").on_hover_text(
                        "Put many managed packages together by folder, and not by class",
                    );
                }
            });
        });
        ui.horizontal(|ui| {
            self.finder.field(ui, shared);
            limits(ui, shared);
            widgets::at_right(ui, |ui| zoom_buttons(ui, graph.is_some(), camera));
        });
        self.finder.choices(ui, shared);
    }
}

fn switches(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let kinds = &mut shared.prefs.reference_kinds;
    for (on, label, sample, help) in [
        (
            &mut kinds.hard,
            "Hard",
            Some((ReferenceKind::Hard, 1.0)),
            "References that load their target",
        ),
        (
            &mut kinds.soft,
            "Soft",
            Some((ReferenceKind::Soft, 1.0)),
            "References whose target is cooked, but loaded only on request",
        ),
        (
            &mut kinds.management,
            "Management",
            Some((ReferenceKind::Manage, 1.0)),
            "Primary assets with what they manage, and chunks with their primary assets",
        ),
        (
            &mut kinds.names,
            "Searchable Names",
            Some((ReferenceKind::Name, 1.0)),
            "Uses of gameplay tags, table rows and other names",
        ),
        (
            &mut kinds.editor_only,
            "Editor-Only",
            Some((ReferenceKind::Hard, 0.35)),
            "References that are gone in the cooked game, drawn faint",
        ),
        (&mut kinds.native, "Native", None, "References to C++ modules under /Script"),
    ] {
        let slot = IdSalt::new(label);
        let mark = widgets::tick(ui, *on);
        let shown = Button::new((
            mark,
            label,
            Atom::custom(slot, vec2(if sample.is_some() { 28.0 } else { 0.0 }, 8.0)),
        ))
        .gap(6.0)
        .atom_ui(ui);
        if let Some((rect, (kind, strength))) = shown.rect(slot).zip(sample) {
            paint::patterned(
                ui.painter(),
                palette(ui),
                vec![rect.left_center(), rect.right_center()],
                Some(kind),
                strength,
                1.6,
            );
        }
        shown
            .response
            .widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, *on, label));
        *on ^= shown.response.clone().on_hover_text(help).clicked();
    }
}

fn limits(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let [referencers, dependencies] = &mut shared.prefs.reference_depths;
    for (value, range, label, help) in [
        (referencers, DEPTHS, "Referencer depth", "How many steps to follow to the left"),
        (dependencies, DEPTHS, "Dependency depth", "How many steps to follow to the right"),
        (
            &mut shared.prefs.reference_breadth,
            BREADTHS,
            "Breadth",
            "How many of a node's largest neighbours to show",
        ),
    ] {
        ui.add_space(6.0);
        let name = ui.weak(label).on_hover_text(help);
        ui.scope(|ui| {
            let spacing = ui.spacing_mut();
            (spacing.item_spacing.x, spacing.button_padding.x, spacing.interact_size.x) =
                (1.0, 4.0, 28.0);
            let step = |ui: &mut Ui, icon, verb: &str, enabled| {
                let button =
                    Button::new(RichText::new(glyph(icon)).small()).frame_when_inactive(false);
                usize::from(
                    ui.add_enabled(enabled, button)
                        .accessible_name(format!("{verb} {}", label.to_lowercase()))
                        .clicked(),
                )
            };
            *value -= step(ui, Icon::Minus, "Lower", *value > *range.start());
            ui.add(DragValue::new(value).range(range.clone()).speed(0.05)).labelled_by(name.id);
            *value += step(ui, Icon::Plus, "Raise", *value < *range.end());
        });
    }
}

fn zoom_buttons(ui: &mut Ui, enabled: bool, camera: &mut Camera) {
    if widgets::button(ui, Icon::Maximize, "Fit", enabled)
        .on_hover_text("Show the whole graph (F). Drag to pan, and turn the wheel to zoom")
        .clicked()
    {
        camera.fit_all();
    }
    for (icon, label, factor) in [(Icon::ZoomIn, "Zoom in", 1.25), (Icon::ZoomOut, "Zoom out", 0.8)]
    {
        if ui
            .add_enabled(enabled, Button::new(glyph(icon)).frame_when_inactive(false))
            .accessible_name(label)
            .on_hover_text(label)
            .clicked()
        {
            camera.zoom_by(factor, None);
        }
    }
}

fn audit_menu(ui: &mut Ui, shared: &mut ViewContext<'_>, graph: Option<&Graph>) {
    let button = ui
        .add_enabled_ui(graph.is_some(), |ui| widgets::dropdown(ui, Icon::Table, "Audit these"))
        .inner;
    let Some(graph) = graph else { return };
    widgets::popup(
        &button.on_hover_text("List them in the table, with those behind \"N more\""),
        |ui| {
            let [referencers, dependencies] = &graph.direct;
            let mut offer = |label: &str, enabled: bool, nodes: &dyn Fn() -> Vec<Node>| {
                if ui.add_enabled(enabled, Button::new(label)).clicked() {
                    shared.actions.push(Action::Audit(nodes().into()));
                    ui.close();
                }
            };
            // A chunk stands for all its packages, which would bury the few that are in the graph.
            let without_chunks = |nodes: &mut dyn Iterator<Item = Node>| {
                nodes.filter(|node| !matches!(node, Node::Chunk(_))).collect::<Vec<_>>()
            };
            offer("Everything in the graph", true, &|| without_chunks(&mut graph.nodes()));
            offer("Direct referencers", !referencers.is_empty(), &|| {
                without_chunks(&mut referencers.iter().copied())
            });
            offer("Direct dependencies", !dependencies.is_empty(), &|| dependencies.clone());
        },
    );
}
