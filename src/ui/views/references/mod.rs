//! The References view: referencers on the left, the selection in the middle, dependencies on the right.

mod camera;
mod canvas;
mod finder;
mod paint;
mod toolbar;

use std::sync::Arc;

use egui::Ui;
use foldhash::HashMap;
use lucide_icons::Icon;

use super::View;
use crate::Cause;
use crate::audit::links::graph::{Graph, Group, Request};
use crate::audit::links::places::{Edge, Places};
use crate::audit::links::reasons;
use crate::audit::memory::loads::Loads;
use crate::audit::{self, Node, contents};
use crate::report::{counted, grouped};
use crate::ui::kit::{Job, widgets};
use crate::ui::state::{Action, Command, ViewContext, ViewId, command_button};

/// How many references of a graph get their places, the dependencies first.
const MAX_PLACED_EDGES: usize = 200;

#[derive(Default)]
pub(super) struct ReferencesView {
    /// It is asked again once the packages have been looked into, and can be weighed.
    loading: Job<(Request, bool), (Request, Graph)>,
    weighing: Job<(), ()>,
    /// The references whose places are wanted: those that place a node.
    edges: Arc<[Edge]>,
    places: Job<Arc<[Edge]>, Places>,
    shown: Option<(Request, Graph)>,
    /// The names in the middle, and the nodes that this build has for them.
    centre: (Arc<[String]>, Vec<Node>),
    expanded: HashMap<Group, usize>,
    camera: camera::Camera,
    toolbar: toolbar::Toolbar,
}

impl ReferencesView {
    fn graph(&self) -> Option<&Graph> {
        self.shown.as_ref().map(|(_, graph)| graph).filter(|graph| !graph.items.is_empty())
    }
}

impl View for ReferencesView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        let build = &shared.session.build;
        if self.centre.0 != shared.place.centre {
            let nodes = shared
                .place
                .centre
                .iter()
                .filter_map(|name| audit::by_full_name(build, name))
                .collect();
            self.centre = (shared.place.centre.clone(), nodes);
            self.expanded.clear();
        }
        let request = Request {
            centre: self.centre.1.clone(),
            kinds: shared.prefs.reference_kinds,
            depths: shared.prefs.reference_depths,
            breadth: shared.prefs.reference_breadth,
            expanded: self.expanded.clone(),
            with_chain: true,
            soft: shared.soft_references(),
            bins_by_folder: self.toolbar.bins_by_folder,
        };
        if !request.centre.is_empty() && (request.kinds.hard || request.kinds.soft) {
            shared.ask(&mut self.weighing, (), |build, (), progress| {
                Loads::read(build, progress).map(drop)
            });
        }
        shared.ask(
            &mut self.loading,
            (request, contents::known(build).is_some()),
            |build, (request, _), progress| {
                reasons::read(build, progress)?;
                Ok((request.clone(), Graph::new(build, request)))
            },
        );
        if let Some(Ok((request, graph))) = self.loading.take() {
            match &self.shown {
                Some((old, old_graph))
                    if old.centre == request.centre && old.expanded != request.expanded =>
                {
                    self.camera.follow_expansion(old_graph, &graph);
                }
                Some((old, _)) if old.centre == request.centre && old.soft != request.soft => {}
                _ => self.camera.fit_readably(),
            }
            let mut links = Vec::from_iter(graph.links.iter().filter(|link| !link.secondary));
            links.sort_by_key(|link| graph.items[link.to].column <= 0);
            self.edges = links
                .into_iter()
                .filter_map(|link| graph.edge_of(link))
                .take(MAX_PLACED_EDGES)
                .collect();
            self.shown = Some((request, graph));
        }
        shared.ask(&mut self.places, self.edges.clone(), |build, edges, progress| {
            Places::read(build, edges.iter().copied(), progress)
        });
    }

    fn status(&self) -> String {
        let Some((request, graph)) = self.shown.as_ref().filter(|_| self.graph().is_some()) else {
            return String::new();
        };
        let [referencers, dependencies] =
            [0, 1].map(|side| (request.depths[side] > 0).then_some(graph.direct[side].len()));
        let dependencies = dependencies.map(|count| {
            format!(
                "{} {}",
                grouped(count as u64),
                if count == 1 { "dependency" } else { "dependencies" }
            )
        });
        [referencers.map(|count| counted(count, "referencer")), dependencies]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let graph =
            self.shown.as_ref().map(|(_, graph)| graph).filter(|graph| !graph.items.is_empty());
        self.toolbar.show(ui, shared, graph, &mut self.camera);
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let to_table = |ui: &mut Ui, shared: &mut ViewContext<'_>| {
            if widgets::button(ui, Icon::Table, "Go to the table", true).clicked() {
                shared.actions.push(Action::Show(ViewId::AUDIT));
            }
        };
        if !shared.session.build.registry().has_graph() {
            widgets::empty_state(ui, "References are unknown", Cause::Graph.explanation(), |ui| {
                command_button(ui, Command::OpenFile, true, shared.actions);
            });
        } else if self.centre.0.is_empty() {
            let hint = "Double-click a row of the table, or find an asset by name above.";
            widgets::empty_state(ui, "Nothing is selected", hint, |ui| to_table(ui, shared));
        } else if self.centre.1.is_empty() {
            let reason =
                format!("{} is not in {}.", self.centre.0[0], shared.session.build.info().id);
            widgets::empty_state(ui, "Not in this build", &reason, |ui| to_table(ui, shared));
        } else if let Some((request, graph)) =
            self.shown.as_ref().filter(|(_, graph)| !graph.items.is_empty())
            && let Some((group, more)) = canvas::show(
                ui,
                shared,
                request,
                graph,
                self.places.answer().unwrap_or(&Places::default()),
                &mut self.camera,
            )
        {
            *self.expanded.entry(group).or_default() += more;
        }
    }
}
