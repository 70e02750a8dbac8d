//! The memory that the selection takes with all that it loads, in the details panel.

use std::sync::Arc;

use egui::Ui;
use lucide_icons::Icon;

use crate::audit::memory::Memory;
use crate::ui::kit::facts::{note, section};
use crate::ui::kit::task::Latest;
use crate::ui::kit::widgets;
use crate::ui::state::action::Action;
use crate::ui::state::context::ViewContext;
use crate::ui::state::map_place::MapPlace;
use crate::ui::state::memory_table;

#[derive(Default)]
pub(super) struct MemoryPanel {
    asking: Latest<u64, (u64, Memory)>,
    /// With the revision of the selection that it is for.
    answer: Option<(u64, Memory)>,
}

impl MemoryPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        if shared.selection.focus().is_none() {
            return;
        }
        let answered =
            self.asking.update(shared.workers, shared.selection.revision(), |&revision| {
                let (build, nodes) =
                    (shared.session.build.clone(), shared.selection.nodes().clone());
                move || {
                    let packages =
                        Vec::from_iter(nodes.iter().filter_map(|node| node.package(&build)));
                    (
                        revision,
                        Memory { packages: Vec::new(), ..Memory::loaded_by(&build, &packages) },
                    )
                }
            });
        self.answer = answered.or(self.answer.take());
    }

    pub fn show(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let build = &shared.session.build;
        let memory = match &self.answer {
            Some((revision, memory)) if *revision == shared.selection.revision() => memory,
            _ if build.has_settled_contents() => return,
            _ => {
                section(ui, "Memory");
                return note(ui, "Looking inside the packages…");
            }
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
