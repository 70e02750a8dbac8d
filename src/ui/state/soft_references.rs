//! The hard references that the user has ticked, to see a load without them.

use egui::Ui;
use lucide_icons::Icon;

use super::ViewContext;
use crate::audit::links::places::Edge;
use crate::report::{counted, path_text};
use crate::ui::kit::widgets;

impl ViewContext<'_> {
    /// Those whose packages the open build has.
    pub fn soft_references(&self) -> Vec<Edge> {
        let find = |name: &String| self.session.build.registry().find(name);
        self.place.soft.iter().filter_map(|[from, to]| find(from).zip(find(to))).collect()
    }

    pub fn set_soft(&mut self, (from, to): Edge, is_soft: bool) {
        let names = [from, to].map(|end| self.session.build.registry().name(end).into_owned());
        self.place.soft.retain(|other| *other != names);
        if is_soft {
            self.place.soft.push(names);
        }
    }

    /// A button that says that some references are taken as soft, and takes that back.
    pub fn soft_references_button(&mut self, ui: &mut Ui) {
        let edges = self.soft_references();
        if edges.is_empty() {
            return;
        }
        let list = Vec::from_iter(
            edges.iter().map(|&(from, to)| path_text(&self.session.build, &[from, to])),
        )
        .join("\n");
        let button = widgets::button(
            ui,
            Icon::X,
            &format!("{} soft", counted(edges.len(), "reference")),
            true,
        );
        if button.on_hover_text(format!("Click to make them hard again:\n{list}")).clicked() {
            self.place.soft.clear();
        }
    }
}
