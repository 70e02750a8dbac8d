//! What is in memory, and why the selected package is.

use egui::{Panel, ScrollArea, Ui};

use super::Picture;
use crate::audit::Node;
use crate::audit::memory::Memory;
use crate::loader::Holdings;
use crate::name::PackageName;
use crate::registry::PackageId;
use crate::report::handle_name;
use crate::ui::kit::{Job, and_more, facts, foreign, widgets};
use crate::ui::state::{ViewContext, memory_table};

const MAX_HOLDERS: usize = 20;

pub(super) fn memory(ui: &mut Ui, memory: &Memory) {
    let height = (ui.available_height() * 0.45).min(400.0);
    Panel::top("loaded").frame(egui::Frame::NONE).resizable(false).exact_size(height).show(
        ui,
        |ui| {
            facts::panel(ui, (), |ui| {
                widgets::caption(ui, "Memory of all that is loaded");
                memory_table::show(ui, "loaded", memory);
            });
        },
    );
}

/// How many steps have run, and the selected package.
type Question = (usize, Option<PackageId>);

/// The place of a resident package, and each of its holders' handle with its way to it.
type Found = (usize, Vec<(Option<usize>, Vec<usize>)>);

/// What holds the selected package. A large load has too many holders to know them all beforehand.
#[derive(Default)]
pub(super) struct Ways {
    finding: Job<Question, Option<Found>>,
    question: Question,
}

impl Ways {
    pub fn update(&mut self, shared: &ViewContext<'_>, picture: Option<&Picture>) {
        let Some(picture) = picture else { return *self = Self::default() };
        let package = shared
            .focused_package()
            .filter(|_| matches!(shared.selection.focus(), Some(Node::Package(_))));
        self.question = (picture.outcomes.len(), package);
        let holdings = picture.holdings.clone();
        shared.ask(&mut self.finding, self.question, move |build, (_, package), _| {
            let Some(name) = package.map(|package| build.registry().name(package)) else {
                return Ok(None);
            };
            let place =
                holdings.packages.iter().position(|held| held.name.eq_ignore_ascii_case(&name));
            Ok(place.map(|place| (place, holdings.ways_to(place, MAX_HOLDERS))))
        });
    }

    pub fn show(&self, ui: &mut Ui, picture: &Picture) {
        let Some(&Some((at, ref found))) =
            self.finding.answer_to(&(picture.outcomes.len(), self.question.1))
        else {
            return;
        };
        let (holdings, most) = (&picture.holdings, ui.available_height() * 0.3);
        let container = &holdings.packages[at].container;
        let height = 44.0 + 46.0 * found.len() as f32 + container.as_ref().map_or(0.0, |_| 18.0);
        let panel = Panel::top("held by").frame(egui::Frame::NONE).resizable(false);
        panel.exact_size(height.min(most)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(10.0);
                widgets::caption(ui, "In memory, held by");
                for (handle, way) in found {
                    let name = handle.map_or("", |handle| handle_name(&holdings.handles[handle].0));
                    widgets::line(ui, foreign(name));
                    facts::note(ui, &way_text(holdings, way));
                }
                and_more(ui, holdings.totals.holder_counts[at], MAX_HOLDERS);
                if let Some(container) = container {
                    widgets::line(ui, foreign(&format!("Read from {container}")).small().weak());
                }
            });
        });
    }
}

fn way_text(holdings: &Holdings, way: &[usize]) -> String {
    let names = way.iter().map(|&at| PackageName(&holdings.packages[at].name).short_name());
    if way.len() > 1 { Vec::from_iter(names).join(" › ") } else { "asked for by name".to_owned() }
}
