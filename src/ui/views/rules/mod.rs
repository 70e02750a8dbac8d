//! The Rules view: edit priorities, chunks and cook rules, and see what that would change.

mod cells;
mod details;
mod effect;
mod table;

use std::sync::{Arc, Weak};

use egui::{Panel, Ui};
use foldhash::HashSet;

use super::{Details, Garbage, View};
use crate::audit::Effect;
use crate::audit::rules::rule_list::{self, TypeRow};
use crate::report::counted;
use crate::ui::kit::{Job, Table, theme, widgets};
use crate::ui::state::{Command, ViewContext, command_button};
use crate::{Build, Cause, Progress};

/// What the view draws, with the build that its ids belong to.
struct Model {
    build: Arc<Build>,
    types: Vec<TypeRow>,
    effect: Effect,
}

impl Model {
    /// It fails for a build without references.
    fn new(build: Arc<Build>, progress: &Progress) -> crate::Result<Self> {
        let management = build.management();
        let (effect, before) = (Effect::of(&build, progress)?, management.baseline(progress)?);
        let types = rule_list::types(
            &build,
            before,
            if management.what_if().is_some() { management } else { before },
        );
        Ok(Self { build, types, effect })
    }
}

/// Tells one build from the next without keeping it alive.
#[derive(Clone)]
struct Identity(Weak<Build>);

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

/// It outlasts each build, since every edit makes a new one. The last answer stays until the next is ready.
#[derive(Default)]
pub(super) struct RulesView {
    modelling: Job<Identity, Model>,
    model: Option<Model>,
    search: String,
    wants_search: bool,
    /// Types that are not folded as they start.
    toggled: HashSet<String>,
    picked_type: Option<String>,
    typing: Option<cells::Typing>,
    tables: [Table; 3],
}

impl View for RulesView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        let build = shared.session.build.clone();
        if self.modelling.ask(shared.workers, Identity(Arc::downgrade(&build)), |_, progress| {
            Model::new(build, progress)
        }) {
            let old =
                std::mem::replace(&mut self.model, self.modelling.take().and_then(Result::ok));
            shared.workers.detach(move || drop(old));
            self.tables.iter_mut().for_each(Table::refresh);
        }

        if shared.selection.focus().is_some() {
            self.picked_type = None;
        }
    }

    fn status(&self) -> String {
        let assets = |model: &Model| model.types.iter().map(|row| row.assets.len()).sum();
        self.model
            .as_ref()
            .map(|model| {
                format!(
                    "{}, {}",
                    counted(model.types.len(), "type"),
                    counted(assets(model), "primary asset")
                )
            })
            .unwrap_or_default()
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let can_edit = self.model.is_some();
        ui.horizontal(|ui| {
            let (width, hint) =
                ((ui.available_width() - 640.0).clamp(110.0, 280.0), "Search types and assets");
            if widgets::search_field(ui, &mut self.search, hint, width, &mut self.wants_search)
                .changed()
            {
                self.toggled.clear();
            }
            command_button(ui, Command::AddType, can_edit, shared.actions);
            command_button(ui, Command::AddLabel, can_edit, shared.actions);
            crate::ui::state::what_if_buttons(ui, shared);
        });
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        if !shared.session.build.registry().has_graph() {
            return widgets::empty_state(
                ui,
                "Rules cannot be worked out",
                Cause::Graph.explanation(),
                |ui| command_button(ui, Command::OpenFile, true, shared.actions),
            );
        }
        let Some(model) = self.model.take_if(|_| self.modelling.failure().is_none()) else {
            return widgets::empty_state(ui, "Working out the rules", "", |ui| {
                self.modelling.explain(ui, "")
            });
        };
        let most = (ui.available_height() - 110.0).max(100.0);
        let panel = Panel::bottom("effect")
            .frame(theme::canvas(ui))
            .resizable(true)
            .default_size((ui.available_height() * 0.45).min(290.0))
            .size_range(100.0..=most);
        let [_, chunks, moved] = &mut self.tables;
        panel.show(ui, |ui| effect::show(ui, shared, &model, [chunks, moved]));
        table::show(ui, shared, &model, self);
        self.model = Some(model);
    }

    fn details(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) -> Details {
        if shared.selection.focus().is_some() {
            return Details::Usual;
        }
        let mut types = self.model.iter().flat_map(|model| &model.types);
        details::show(ui, types.find(|row| Some(&row.name) == self.picked_type.as_ref()));
        Details::Replaced
    }

    fn focus_search(&mut self) -> bool {
        self.wants_search = true;
        true
    }

    fn outlasts_build(&self) -> bool {
        true
    }

    fn forget_build(&mut self) -> Garbage {
        Box::new((self.model.take(), std::mem::take(&mut self.modelling)))
    }
}
