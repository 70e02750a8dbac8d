//! The Loader view: load primary assets with bundles, and see what is in memory and why.

mod details;
mod lists;
mod timeline;
mod toolbar;

use std::collections::VecDeque;
use std::sync::Arc;

use egui::{Panel, RichText, Ui};
use foldhash::HashMap;
use lucide_icons::Icon;

use super::{Details, View};
use crate::audit::Node;
use crate::audit::memory::load_simulation::{LoadSimulation, Outcome, Step, has_package_data};
use crate::audit::memory::{Memory, load_simulation};
use crate::loader::Holdings;
use crate::name::PrimaryAssetId;
use crate::registry::PackageId;
use crate::report::{ESTIMATE_NOTE, amount_text, counted};
use crate::ui::kit::{Job, Table, foreign, glyph, grid, palette, theme, widgets};
use crate::ui::state::{Command, LoaderCommand, ViewContext, command_button};
use crate::{Build, Error};

/// In a larger selection, the assets that are not primary share their handles.
const GROUP_SIZE: usize = 10_000;

/// What can be loaded. It does not change.
struct Catalogue {
    assets: Vec<(PrimaryAssetId, PackageId)>,
    bundles: Vec<String>,
    has_package_data: bool,
}

/// The simulation after its last step. It stays on screen while the next one runs.
struct Picture {
    catalogue: Arc<Catalogue>,
    is_from_registry: bool,
    /// What the sizes are called: resident, or fully streamed.
    memory_title: &'static str,
    outcomes: Vec<Outcome>,
    holdings: Arc<Holdings>,
    is_new: Vec<bool>,
    states: HashMap<Node, Vec<String>>,
}

impl Picture {
    fn of(simulation: &LoadSimulation, build: &Build, catalogue: Arc<Catalogue>) -> Self {
        let LoadSimulation { is_from_registry, outcomes, holdings, is_new, .. } = simulation;
        Self {
            catalogue,
            is_from_registry: *is_from_registry,
            memory_title: simulation.memory_title(),
            outcomes: outcomes.clone(),
            holdings: holdings.clone(),
            is_new: is_new.clone(),
            states: simulation.states(build),
        }
    }
}

#[derive(Default)]
pub(super) struct LoaderView {
    /// The job has it while a step runs.
    simulation: Option<LoadSimulation>,
    running: Job<Option<Step>, (LoadSimulation, Picture)>,
    /// Those that wait.
    steps: VecDeque<Step>,
    /// Those that led to the picture, since everything was last unloaded.
    taken: Vec<Step>,
    picture: Option<Picture>,
    /// Of all that is loaded. The question is how many steps have run.
    memory: Job<usize, Memory>,
    ways: details::Ways,
    failure: Option<String>,
    wants_estimate: bool,
    bundles: Vec<String>,
    search: String,
    wants_search: bool,
    tables: [Table; 3],
}

fn packages(build: &Build, nodes: &[Node]) -> Vec<PackageId> {
    nodes
        .iter()
        .filter(|node| !node.is_native(build))
        .filter_map(|node| node.package(build))
        .collect()
}

impl LoaderView {
    fn split_memory(&mut self, shared: &ViewContext<'_>) {
        let steps = self.picture.as_ref().map_or(0, |picture| picture.outcomes.len());
        let holdings = self.picture.as_ref().map(|picture| picture.holdings.clone());
        shared.ask(&mut self.memory, steps, move |build, _, progress| {
            let held = holdings.iter().flat_map(|holdings| &holdings.packages);
            let loaded = Vec::from_iter(held.filter_map(|held| build.registry().find(&held.name)));
            if loaded.is_empty() {
                return Ok(Memory::default());
            }
            Ok(Memory { packages: Vec::new(), ..Memory::of_packages(build, &loaded, progress)? })
        });
    }

    fn finish_step(&mut self) {
        match self.running.take() {
            Some(Ok((simulation, picture))) => {
                match self.running.question().cloned().flatten() {
                    Some(Step::UnloadAll) => self.taken.clear(),
                    step => self.taken.extend(step),
                }
                (self.simulation, self.picture) = (Some(simulation), Some(picture));
                self.tables.iter_mut().for_each(Table::refresh);
            }
            Some(Err(Error::Cancelled)) => self.steps.clear(),
            Some(Err(error)) => self.failure = Some(error.to_string()),
            None => {}
        }
    }

    /// Starts afresh, on the registry or on the packages.
    fn set_estimate(&mut self, estimate: bool) {
        (self.wants_estimate, self.simulation, self.running, self.picture) =
            (estimate, None, Job::default(), None);
        self.steps.clear();
        self.taken.clear();
    }
}

impl View for LoaderView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        self.finish_step();
        self.split_memory(shared);
        self.ways.update(shared, self.picture.as_ref());
        let is_due = self.picture.is_none() || !self.steps.is_empty();
        if !is_due || self.running.progress().is_some() || self.failure.is_some() {
            return;
        }
        let (build, estimate) = (shared.session.build.clone(), self.wants_estimate);
        let (simulation, step) = (self.simulation.take(), self.steps.pop_front());
        let catalogue = self.picture.as_ref().map(|picture| picture.catalogue.clone());
        // A cancelled step costs the simulation, so the next one starts by catching up with the picture.
        let to_repeat = if simulation.is_none() { self.taken.clone() } else { Vec::new() };
        let outcomes = self.picture.as_ref().map_or(Vec::new(), |picture| picture.outcomes.clone());
        self.running.start(shared.workers, step, move |step, progress| {
            let mut simulation = simulation
                .map_or_else(|| LoadSimulation::new(&build, estimate), Ok)?
                .with_groups_of(GROUP_SIZE);
            let caught_up =
                to_repeat.iter().try_for_each(|step| simulation.run(&build, step, progress));
            simulation.outcomes = outcomes;
            let ran = caught_up.and_then(|()| {
                step.iter().try_for_each(|step| simulation.run(&build, step, progress))
            });
            if let Err(error) = ran {
                // To free a large load takes seconds, which nobody has to wait for.
                std::thread::spawn(move || drop(simulation));
                return Err(error);
            }
            let catalogue = catalogue.unwrap_or_else(|| {
                let assets = load_simulation::primary_assets(&build);
                let bundles = load_simulation::bundle_names(
                    &build,
                    assets.iter().map(|&(_, package)| package),
                );
                Arc::new(Catalogue { assets, bundles, has_package_data: has_package_data(&build) })
            });
            let picture = Picture::of(&simulation, &build, catalogue);
            Ok((simulation, picture))
        });
    }

    fn status(&self) -> String {
        match self.picture.as_ref().and_then(|picture| Some((picture, picture.outcomes.last()?))) {
            Some((picture, last)) if last.resident.packages > 0 => {
                format!(
                    "{}{}: {}",
                    picture.memory_title,
                    if picture.is_from_registry { ", estimated" } else { "" },
                    amount_text(last.resident)
                )
            }
            _ => "Nothing is resident".to_owned(),
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        self.show_toolbar(ui, shared)
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        if let Some(failure) = &self.failure {
            return widgets::empty_state(ui, "Nothing can be loaded", failure, |ui| {
                command_button(ui, Command::OpenFile, true, shared.actions)
            });
        }
        let Some(picture) = &self.picture else {
            return widgets::empty_state(ui, "Looking for primary assets", "", |ui| {
                drop(ui.spinner())
            });
        };
        notes(ui, picture);
        let ([assets, handles, resident], search) = (&mut self.tables, self.search.trim());
        let width = (ui.available_width() * 0.36).clamp(250.0, 400.0);
        Panel::left("loadable")
            .frame(theme::canvas(ui))
            .resizable(false)
            .exact_size(width)
            .show(ui, |ui| lists::assets(ui, shared, picture, search, assets));
        if picture.outcomes.is_empty() {
            let hint = "Select primary assets at the left, tick their bundles above, and press Load. Any asset that is selected in another view can be loaded too.";
            return widgets::empty_state(ui, "Nothing is loaded", hint, |_| {});
        }
        let height = (ui.available_height() * 0.3).clamp(96.0, 190.0);
        Panel::top("timeline")
            .frame(theme::canvas(ui))
            .resizable(false)
            .exact_size(height)
            .show(ui, |ui| timeline::show(ui, &picture.outcomes, picture.memory_title));
        let most = (ui.available_height() * 0.35 / grid::ROW_HEIGHT).max(2.0) as usize - 1;
        let height = grid::HEADER_HEIGHT
            + grid::ROW_HEIGHT * picture.holdings.handles.len().min(most) as f32
            + 4.0;
        if !picture.holdings.handles.is_empty() {
            Panel::top("handles")
                .frame(theme::canvas(ui))
                .resizable(false)
                .exact_size(height)
                .show(ui, |ui| lists::handles(ui, shared, picture, handles));
        }
        lists::resident(ui, shared, picture, resident);
    }

    /// The memory of all that is loaded, and what holds the selected package.
    fn details(&self, ui: &mut Ui, _: &mut ViewContext<'_>) -> Details {
        if let Some(memory) = self.memory.success()
            && memory.total.packages > 0
        {
            details::memory(ui, memory);
        }
        self.picture.iter().for_each(|picture| self.ways.show(ui, picture));
        Details::Usual
    }

    fn focus_search(&mut self) -> bool {
        self.wants_search = true;
        true
    }

    fn run_command(&mut self, command: LoaderCommand, build: &Build, selection: &[Node]) {
        let chosen = Some(packages(build, selection)).filter(|chosen| !chosen.is_empty());
        self.steps.extend(match command {
            LoaderCommand::Load => chosen.map(|chosen| Step::Load(chosen, self.bundles.clone())),
            LoaderCommand::Unload => chosen.map(Step::Unload),
            LoaderCommand::ChangeState => Some(Step::Change(self.bundles.clone())),
            LoaderCommand::UnloadAll => Some(Step::UnloadAll),
        });
    }
}

/// Says that it is an estimate, and what went wrong in the last step.
fn notes(ui: &mut Ui, picture: &Picture) {
    let warnings = picture.outcomes.last().map_or(&[][..], |last| &last.warnings);
    if let Some(first) = warnings.first() {
        Panel::bottom("load warnings").frame(theme::bar(ui, 3)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.colored_label(palette(ui).warning, glyph(Icon::TriangleAlert));
                if warnings.len() > 1 {
                    widgets::popup(&ui.button(counted(warnings.len(), "warning")), |ui| {
                        ui.set_width(620.0);
                        let height = ui.text_style_height(&egui::TextStyle::Body);
                        egui::ScrollArea::vertical().max_height(320.0).show_rows(
                            ui,
                            height,
                            warnings.len(),
                            |ui, rows| {
                                warnings[rows]
                                    .iter()
                                    .for_each(|warning| drop(widgets::line(ui, foreign(warning))))
                            },
                        );
                    });
                }
                widgets::line(ui, foreign(first));
            });
        });
    }
    if picture.is_from_registry {
        let why = if picture.catalogue.has_package_data {
            ""
        } else {
            " This build has no package data; open a staged or packaged one to load for real."
        };
        Panel::bottom("estimate").frame(theme::bar(ui, 3)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.colored_label(palette(ui).accent, glyph(Icon::Info));
                widgets::line(ui, RichText::new(format!("{ESTIMATE_NOTE}{why}")).weak());
            });
        });
    }
}
