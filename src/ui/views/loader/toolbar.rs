//! The Loader view's search, its bundles, and its four buttons.

use egui::{Button, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{LoaderView, packages};
use crate::audit::Node;
use crate::report::text;
use crate::ui::kit::widgets;
use crate::ui::state::{Command, LoaderCommand, ViewContext, command_button};

/// With more bundles, or longer names, they go into a menu.
const MAX_SWITCHES: usize = 4;
const MAX_SWITCH_LENGTH: usize = 12;

fn switches(ui: &mut Ui, names: &[String], ticked: &mut Vec<String>) {
    for name in names {
        let is_on = ticked.contains(name);
        let switch =
            ui.add(Button::new((widgets::tick(ui, is_on), text::shortened(name, 60).as_ref())));
        if switch
            .accessible_name(format!("Bundle {name}"))
            .on_hover_text("Load and Change State use the ticked bundles")
            .clicked()
        {
            ticked.retain(|other| other != name);
            ticked.extend((!is_on).then(|| name.clone()));
        }
    }
}

impl LoaderView {
    pub fn show_toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        ui.horizontal(|ui| {
            let is_wide = ui.available_width() > 1150.0;
            widgets::search_field(
                ui,
                &mut self.search,
                "Search primary assets",
                if is_wide { 220.0 } else { 130.0 },
                &mut self.wants_search,
            );
            let Some(picture) = &self.picture else { return };
            let names = &picture.catalogue.bundles;
            ui.add_space(6.0);
            if names.is_empty() {
                ui.weak("No bundles")
                    .on_hover_text("No cooked primary asset of this build has one.");
            } else if names.len() <= if is_wide { MAX_SWITCHES } else { 2 }
                && names.iter().all(|name| name.len() <= MAX_SWITCH_LENGTH)
            {
                ui.weak("Bundles");
                switches(ui, names, &mut self.bundles);
            } else {
                widgets::popup(
                    &widgets::dropdown(
                        ui,
                        Icon::Boxes,
                        &format!("Bundles ({})", self.bundles.len()),
                    ),
                    |ui| {
                        ScrollArea::vertical()
                            .max_height(420.0)
                            .show(ui, |ui| switches(ui, names, &mut self.bundles));
                    },
                );
            }
            ui.add_space(6.0);
            let (selected, has_any) =
                (shared.selection.nodes().clone(), !picture.states.is_empty());
            let build = &shared.session.build;
            let focus = packages(build, shared.selection.focus().as_slice());
            let is_loaded = |node: &Node| {
                node.package(build)
                    .is_some_and(|package| picture.states.contains_key(&Node::Package(package)))
            };
            let can_unload = has_any && (selected.len() > 100 || selected.iter().any(is_loaded));
            command_button(
                ui,
                Command::Loader(LoaderCommand::Load),
                !focus.is_empty(),
                shared.actions,
            );
            command_button(
                ui,
                Command::Loader(LoaderCommand::ChangeState),
                has_any && !names.is_empty(),
                shared.actions,
            );
            command_button(ui, Command::Loader(LoaderCommand::Unload), can_unload, shared.actions);
            command_button(ui, Command::Loader(LoaderCommand::UnloadAll), has_any, shared.actions);

            let (is_from_registry, has_choice) = (
                picture.is_from_registry,
                picture.catalogue.has_package_data && build.registry().has_graph(),
            );
            widgets::at_right(ui, |ui| {
                let switch = ui
                    .add_enabled(
                        has_choice,
                        Button::new((widgets::tick(ui, is_from_registry), "Estimate")),
                    )
                    .accessible_name("Estimate");
                if switch
                    .on_hover_text("Go by the registry, and read no package. It starts afresh")
                    .clicked()
                {
                    self.set_estimate(!is_from_registry);
                }
            });
        });
    }
}
