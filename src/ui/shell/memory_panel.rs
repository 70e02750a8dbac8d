//! What the selection loads, and the references that answer for most of it, in the details panel.

use egui::{Checkbox, RichText, Ui};
use lucide_icons::Icon;

use crate::audit::links::places::Edge;
use crate::audit::memory::load::Load;
use crate::audit::memory::ranking::{MAX_REFERENCES, Ranking};
use crate::audit::memory::softness::Softness;
use crate::audit::{Node, contents};
use crate::report::{load_text, memory_text, path_text, places_text};
use crate::ui::kit::facts::{note, section};
use crate::ui::kit::job::Job;
use crate::ui::kit::theme::palette;
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::state::{Action, MapPlace, ViewContext, memory_table, place_list};
use crate::{Build, Progress, Result};

/// How many references show until the user asks for all.
const FIRST_REFERENCES: usize = 4;

#[derive(Clone, PartialEq)]
struct Question {
    /// Of the selection.
    revision: u64,
    soft: Vec<Edge>,
    lists_all: bool,
}

#[derive(Default)]
pub(super) struct MemoryPanel {
    measuring: Job<Question, (u64, Load)>,
    /// The selection for which all references were asked.
    expanded: Option<u64>,
}

fn measure(
    build: &Build,
    nodes: &[Node],
    question: &Question,
    progress: &Progress,
) -> Result<Load> {
    // A mesh's materials and a material's textures would fill the list, and nobody can make those soft.
    let is_wanted = |edge| Softness::of(build, edge, [].iter()) != Softness::EngineProperty;
    let limit = if question.lists_all { MAX_REFERENCES } else { FIRST_REFERENCES };
    let shown = |ranking: &Ranking| ranking.heaviest(limit, is_wanted);
    let mut load = Load::of(build, &Node::packages(build, nodes), &question.soft, shown, progress)?;
    load.memory.packages = Vec::new();
    Ok(load)
}

impl MemoryPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        // Once the user has stopped the pass, picking another asset does not start it again.
        if shared.selection.focus().is_none() || self.measuring.is_stopped() {
            return;
        }
        let (revision, nodes) = (shared.selection.revision(), shared.selection.nodes().clone());
        let question = Question {
            revision,
            soft: shared.soft_references(),
            lists_all: self.expanded == Some(revision),
        };
        shared.ask(&mut self.measuring, question, move |build, question, progress| {
            Ok((revision, measure(build, &nodes, question, progress)?))
        });
    }

    fn load(&self, shared: &ViewContext<'_>) -> Option<&Load> {
        self.measuring
            .answer()
            .filter(|(revision, _)| *revision == shared.selection.revision())
            .map(|(_, load)| load)
    }

    /// Of the selection with all that it loads, once that is known.
    pub fn fully_streamed(&self, shared: &ViewContext<'_>) -> Option<crate::Value> {
        self.load(shared).map(|load| load.before.unwrap_or(load.memory.total).fully_streamed)
    }

    /// The references to make soft, if the selection loads more than itself.
    pub fn show_references(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let Some(load) = self
            .load(shared)
            .filter(|load| load.memory.total.packages > load.assets.len() || load.before.is_some())
        else {
            return;
        };
        let build = &shared.session.build.clone();
        section(ui, "What it loads");
        widgets::wrapped(ui, foreign(&load_text(build, load)).color(palette(ui).strong));
        if !load.references.is_empty() || !load.soft.is_empty() {
            note(ui, "Tick a reference to see the load without it.");
        }
        for &edge in &load.soft {
            reference(ui, shared, load, edge, "soft");
        }
        for heavy in &load.references {
            reference(ui, shared, load, heavy.edge, &memory_text(&heavy.memory));
        }
        let least = load
            .references
            .last()
            .filter(|_| load.references.len() >= FIRST_REFERENCES)
            .map_or(0, |last| last.memory.bytes());
        let unticked = load
            .shared
            .iter()
            .filter(|other| !load.soft.contains(&other.edge) && other.brings.counted() > least);
        for other in unticked
            .take(2)
            .filter(|other| Softness::of(build, other.edge, [].iter()) != Softness::EngineProperty)
        {
            reference(ui, shared, load, other.edge, "saves nothing");
        }
        load.places.warnings().take(1).for_each(|warning| note(ui, warning));

        let has_more = load.references.len() == FIRST_REFERENCES
            && self.expanded != Some(shared.selection.revision());
        ui.horizontal_wrapped(|ui| {
            let button = widgets::button(ui, Icon::LayoutDashboard, "Show what it loads", true);
            if button.on_hover_text("Draw these packages in the Size Map").clicked() {
                shared
                    .actions
                    .push(Action::ShowMap(MapPlace::loaded_by(build, shared.selection.nodes())));
            }
            if has_more && ui.button("More references").clicked() {
                self.expanded = Some(shared.selection.revision());
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        match self.load(shared) {
            Some(load) if load.memory.total.packages > 0 => {
                section(ui, "Memory, with hard references");
                memory_table::show(ui, "selection", &load.memory);
            }
            None if contents::known(&shared.session.build).is_none()
                || self.measuring.failure().is_some() =>
            {
                section(ui, "Memory");
                self.measuring.explain(ui, "Looking inside the packages…");
            }
            _ => {}
        }
    }
}

/// One reference with its tick, its place, and what stands in the way of a saving.
fn reference(ui: &mut Ui, shared: &mut ViewContext<'_>, load: &Load, edge: Edge, amount: &str) {
    let build = &shared.session.build.clone();
    let (obstacle, mut is_soft) = (
        Softness::of(build, edge, load.places.hard(edge)).obstacle(),
        shared.soft_references().contains(&edge),
    );
    let name = path_text(build, &[edge.0, edge.1][usize::from(load.assets == [edge.0])..]);
    ui.horizontal(|ui| {
        let tick =
            ui.add_enabled(obstacle.is_none() || is_soft, Checkbox::without_text(&mut is_soft));
        tick.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::Role::CheckBox,
                obstacle.is_none(),
                is_soft,
                format!("Make soft: {name}"),
            )
        });
        if tick.changed() {
            shared.set_soft(edge, is_soft);
        }
        widgets::at_right(ui, |ui| {
            ui.label(RichText::new(amount));
            widgets::at_left(ui, |ui| {
                super::node_link::name(ui, shared, Node::Package(edge.1), &name)
            });
        });
    });
    ui.indent(edge, |ui| {
        if let Some(text) = places_text(load.places.hard(edge)) {
            widgets::wrapped(ui, foreign(&text).small())
                .on_hover_ui(|ui| place_list::show(ui, load.places.hard(edge)));
        }
        obstacle.iter().for_each(|sentence| note(ui, sentence));
        if let Some(other) = load.shared.iter().find(|other| other.edge == edge) {
            note(ui, &format!("It also loads by {}.", path_text(build, &other.other_path)));
        }
    });
}
