//! The Files view: the containers in order, the tree of all that they hold, and a console.

mod containers;
mod details;
mod model;
mod tree;

use std::sync::Arc;

use egui::{Button, Panel, Ui};
use lucide_icons::Icon;
use model::{Model, Tree};

use super::{Details, View};
use crate::OpenOptions;
use crate::mount::MountPolicy;
use crate::report::{counted, number};
use crate::ui::kit::{Job, Table, facts, glyph, grid, theme, widgets};
use crate::ui::state::{
    Action, Command, Extraction, FilesPlace, MountEdit, ViewContext, command_button,
};

/// More containers than this scroll.
const MAX_CONTAINER_ROWS: usize = 7;

#[derive(Default)]
pub(super) struct FilesView {
    model: Job<(), Arc<Model>>,
    /// The question is the search, and the only container to show.
    tree: Job<(String, Option<String>), Tree>,
    rows: Vec<tree::Row>,
    tables: [Table; 2],
    wants_search: bool,
}

impl View for FilesView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        shared.ask(&mut self.model, (), |build, (), _| Ok(Arc::new(Model::new(build.mounts()))));
        let Some(model) = self.model.answer().cloned() else { return };
        let question = (shared.files.search.trim().to_owned(), shared.files.container.clone());
        let has_arrived = self.tree.ask(shared.workers, question, move |(search, container), _| {
            Ok(Tree::new(&model, search, container.as_deref()))
        });
        if has_arrived && let Some(tree) = self.tree.answer() {
            self.rows = tree::rows(tree, &shared.files.toggled);
            self.tables[1].restart(tree::position(
                tree,
                &self.rows,
                shared.files.picked.as_deref(),
            ));
        }
    }

    fn status(&self) -> String {
        let sizes = self.tree.answer().map(|tree| tree.folders[0].sizes);
        sizes
            .map(|sizes| {
                format!(
                    "{}: {}, shipped as {}",
                    counted(sizes.files, "file"),
                    number::size(sizes.size),
                    number::size(sizes.shipped)
                )
            })
            .unwrap_or_default()
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        ui.horizontal(|ui| {
            let (width, hint) =
                ((ui.available_width() - 590.0).clamp(120.0, 340.0), "Search paths, or try  *.ini");
            let search = widgets::search_field(
                ui,
                &mut shared.files.search,
                hint,
                width,
                &mut self.wants_search,
            );
            if search.changed() {
                shared.files.toggled.clear();
            }
            command_button(ui, Command::Mount, true, shared.actions);
            command_button(ui, Command::Extract, !self.rows.is_empty(), shared.actions);
            command_button(ui, Command::AddKey, true, shared.actions);
            widgets::at_right(ui, |ui| {
                let console = ui
                    .add(Button::selectable(
                        shared.files.console.is_open,
                        (glyph(Icon::Terminal), "Console"),
                    ))
                    .accessible_name("Console");
                if console
                    .on_hover_text("Mount, Unmount and PakList, as in the engine's console")
                    .clicked()
                {
                    shared.files.console.toggle();
                }
                policy_menu(ui, shared);
            });
        });
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        if shared.files.console.is_open {
            let panel = Panel::bottom("console")
                .frame(theme::bar(ui, 6))
                .resizable(true)
                .default_size(150.0)
                .size_range(90.0..=400.0);
            panel.show(ui, |ui| {
                shared.files.console.show(ui, shared.session.build.mounts(), shared.actions)
            });
        }
        let Some(model) = self.model.answer().cloned() else { return };
        if model.containers.is_empty() {
            return explain_emptiness(ui, shared);
        }
        let fitting = ((ui.available_height() * 0.42 - grid::HEADER_HEIGHT) / grid::ROW_HEIGHT)
            .round()
            .max(1.0) as usize;
        let height = grid::HEADER_HEIGHT
            + grid::ROW_HEIGHT * model.containers.len().min(MAX_CONTAINER_ROWS).min(fitting) as f32
            + 3.0;
        Panel::top("containers")
            .frame(theme::canvas(ui))
            .exact_size(height)
            .show(ui, |ui| containers::show(ui, shared, &model, &mut self.tables[0]));
        match self.tree.answer() {
            Some(_) if self.rows.is_empty() => explain_no_files(ui, shared),
            Some(tree) => tree::show(ui, shared, tree, &mut self.rows, &mut self.tables[1]),
            None => {}
        }
    }

    fn details(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) -> Details {
        facts::panel(ui, shared.files.picked.clone(), |ui| {
            if let (Some(model), Some(tree)) = (self.model.answer(), self.tree.answer()) {
                details::show(ui, shared, model, tree);
            }
        });
        Details::Replaced
    }

    fn focus_search(&mut self) -> bool {
        self.wants_search = true;
        true
    }

    /// The picked file or folder, or else all that is shown.
    fn extraction(&self, place: &FilesPlace) -> Option<Extraction> {
        let tree = self.tree.answer()?;
        Some(tree.extraction(place.picked.as_deref().and_then(|picked| tree.find(picked))))
    }
}

fn policy_menu(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let choices = [
        (
            MountPolicy::Engine,
            "Engine order",
            "What ships. A patch gets +100, or more with a number in its name. At equal order the earlier pak wins.",
        ),
        (
            MountPolicy::Article,
            "Article order",
            "As Epic's article \"Loading Content at Runtime\" has it. A patch gets +1000 at startup. At equal order the later mount wins.",
        ),
    ];
    let current = shared.session.options.mounting.policy;
    let button = widgets::dropdown(
        ui,
        Icon::ArrowDownWideNarrow,
        choices[usize::from(current != MountPolicy::Engine)].1,
    );
    widgets::popup(
        &button.on_hover_text("The rules for patches and ties. A change mounts everything anew"),
        |ui| {
            ui.set_width(320.0);
            for (policy, label, help) in choices {
                if ui.radio(current == policy, label).clicked() {
                    let mut options: OpenOptions = shared.session.options.clone();
                    options.mounting.policy = policy;
                    shared.actions.push(Action::SetOptions(options.into()));
                    ui.close();
                }
                facts::note(ui, help);
            }
        },
    );
}

fn explain_emptiness(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let mounts = shared.session.build.mounts();
    let is_locked = !mounts.locked().is_empty();
    let reason = if is_locked {
        "This build's containers are encrypted."
    } else {
        "This build has not been staged into paks or IoStore containers. Stage or package it, or mount one from elsewhere."
    };
    widgets::empty_state(ui, "Nothing is mounted", reason, |ui| {
        command_button(
            ui,
            if is_locked { Command::AddKey } else { Command::Mount },
            true,
            shared.actions,
        );
        if shared.session.has_unlisted_files
            && widgets::button(ui, Icon::FolderTree, "List the loose cooked files", true).clicked()
        {
            shared.actions.push(Action::EditMounts(MountEdit::ListLooseFiles));
        }
    });
}

fn explain_no_files(ui: &mut Ui, shared: &mut ViewContext<'_>) {
    let place = &mut *shared.files;
    let is_narrowed = !place.search.trim().is_empty() || place.container.is_some();
    let reason = match place.search.trim() {
        "" if is_narrowed => "This container is empty. That is usual for the .pak beside a .utoc.",
        "" => "The mounted containers are empty. Tick one above to mount it again.",
        _ => "No path matches the search.",
    };
    widgets::empty_state(ui, "No files", reason, |ui| {
        if is_narrowed && widgets::button(ui, Icon::X, "Show all files", true).clicked() {
            place.look_for(String::new());
        }
    });
}
