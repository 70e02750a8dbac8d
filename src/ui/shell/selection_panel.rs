//! What several selected rows come to, in the details panel.

use std::collections::BTreeMap;

use egui::Ui;

use crate::audit::{Measure, Node, details};
use crate::registry::Total;
use crate::report::{grouped, number, size_or_dash};
use crate::ui::kit::{Job, and_more, fact, facts, note, section};
use crate::ui::state::node_menu::selection_manages;
use crate::ui::state::{Command, ViewContext, command_button, command_icon};
use crate::{Build, Value};

const MAX_CLASSES: usize = 8;

struct Totals {
    selected: usize,
    /// The selection with all that it manages.
    packages: usize,
    cooked: Value,
    shipped: Value,
    /// The largest first.
    classes: Vec<(String, Total)>,
}

impl Totals {
    fn of(build: &Build, nodes: &[Node]) -> Self {
        let packages = Vec::from_iter(details::covered(build, nodes));
        let mut classes = BTreeMap::<&str, Total>::new();
        for &package in &packages {
            classes.entry(build.class_of(package)).or_default().add(build.registry().size(package));
        }
        let mut classes =
            Vec::from_iter(classes.into_iter().map(|(name, total)| (name.to_owned(), total)));
        classes.sort_by_key(|(_, total)| std::cmp::Reverse((total.bytes, total.count)));
        let [cooked, shipped] = [Measure::Cooked, Measure::Shipped]
            .map(|measure| measure.reader(build).sum(packages.iter().copied()));
        Self { selected: nodes.len(), packages: packages.len(), cooked, shipped, classes }
    }
}

#[derive(Default)]
pub(super) struct SelectionPanel {
    adding: Job<u64, Totals>,
}

impl SelectionPanel {
    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        shared
            .ask_about_selection(&mut self.adding, |build, nodes, _| Ok(Totals::of(build, nodes)));
        facts::title(ui, &format!("{} selected", grouped(shared.selection.nodes().len() as u64)));
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let has_graph = shared.session.build.registry().has_graph();
            command_button(ui, Command::ViewReferences, has_graph, shared.actions);
            command_icon(ui, Command::AuditManaged, selection_manages(shared), shared.actions);
            command_icon(ui, Command::CopyPaths, true, shared.actions);
            command_button(ui, Command::ViewManagement, has_graph, shared.actions);
            command_button(ui, Command::ChangeTextures, true, shared.actions);
            command_button(ui, Command::ExportForEditor, true, shared.actions);
        });
        let Some(Totals { selected, packages, cooked, shipped, classes }) = self.adding.answer()
        else {
            return;
        };
        section(ui, "Together");
        fact(ui, "Packages", &grouped(*packages as u64));
        fact(ui, "Disk", &number::marked_size(*cooked));
        fact(ui, "Shipped", &number::marked_size(*shipped));
        if packages > selected {
            note(ui, "With all that the selection manages. A shared package counts once.");
        }
        if classes.len() > 1 {
            section(ui, "Disk, by class");
            for (class, total) in classes.iter().take(MAX_CLASSES) {
                fact(
                    ui,
                    &format!("{class} ({})", grouped(total.count as u64)),
                    &size_or_dash(total.bytes),
                );
            }
        }
        and_more(ui, classes.len(), MAX_CLASSES);
    }
}
