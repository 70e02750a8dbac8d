//! The memory that the selection takes with all that it loads, in the details panel.

use std::sync::Arc;

use egui::Ui;
use lucide_icons::Icon;

use crate::audit::memory::Memory;
use crate::audit::{Node, contents};
use crate::ui::kit::{Job, section, widgets};
use crate::ui::state::{Action, MapPlace, ViewContext, memory_table};

#[derive(Default)]
pub(super) struct MemoryPanel {
    measuring: Job<u64, Memory>,
}

impl MemoryPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        // Once the user has stopped the pass, picking another asset does not start it again.
        if shared.selection.focus().is_none() || self.measuring.is_stopped() {
            return;
        }
        shared.ask_about_selection(&mut self.measuring, |build, nodes, progress| {
            let packages = Node::packages(build, nodes);
            Ok(Memory { packages: Vec::new(), ..Memory::loaded_by(build, &packages, progress)? })
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let build = &shared.session.build;
        let Some(memory) = self.measuring.answer_to(&shared.selection.revision()) else {
            if contents::known(build).is_none() || self.measuring.failure().is_some() {
                section(ui, "Memory");
                self.measuring.explain(ui, "Looking inside the packages…");
            }
            return;
        };
        if memory.total.packages == 0 {
            return;
        }
        section(ui, "Memory, with hard references");
        memory_table::show(ui, "selection", memory);
        let Some(measure) = MapPlace::memory_measure(memory).filter(|_| memory.total.packages > 1)
        else {
            return;
        };
        let button = widgets::button(ui, Icon::LayoutDashboard, "Show what it loads", true);
        if button.on_hover_text("Draw these packages in the Size Map").clicked() {
            let names =
                shared.selection.nodes().iter().map(|node| node.full_name(build).into_owned());
            shared
                .actions
                .push(Action::ShowMap(MapPlace::loaded_by(Arc::from_iter(names), measure)));
        }
    }
}
