//! The earlier build that Compare shows changes from, and that a budget measures growth against.

use std::sync::Arc;

use egui::{Button, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::picks::Picks;
use super::{Action, Choice, Command, Session, command_item};
use crate::report::text;
use crate::ui::kit::{Job, Workers, widgets};
use crate::{Build, BuildKind, OpenOptions, Project};

#[derive(Default)]
pub(crate) struct Baseline {
    opening: Job<Option<Choice>, Option<Arc<Build>>>,
    /// Counts up with each answer.
    pub revision: usize,
}

/// The newest other release for the same platform.
fn usual(session: &Session) -> Option<Choice> {
    let current = session.build.info();
    let releases = session
        .project
        .builds()
        .iter()
        .filter(|other| other.kind == BuildKind::Release && other.platform == current.platform);
    let earlier = releases
        .skip_while(|other| current.kind == BuildKind::Release && other.id != current.id)
        .find(|other| other.id != current.id);
    earlier.map(|other| Choice::Build(other.id.clone()))
}

impl Baseline {
    pub fn update(&mut self, session: &Session, workers: &Workers, picks: &Picks) {
        let choice = picks.baseline.clone().or_else(|| usual(session));
        let was_running = self.opening.progress().is_some();
        self.opening.poll();
        self.revision += usize::from(was_running && self.opening.progress().is_none());
        if !self.opening.is_due(&choice) {
            return;
        }
        let (current, info) = (session.project.clone(), session.build.info().clone());
        let options =
            OpenOptions { what_if: None, extra_containers: Vec::new(), ..session.options.clone() };
        self.opening.start(workers, choice, move |choice, progress| {
            let build = match choice {
                None => return Ok(None),
                Some(Choice::Build(id)) => {
                    current.open(current.find_build(id)?, &options, progress)?
                }
                Some(Choice::Path(path)) => {
                    let other = Project::discover(path, progress)?;
                    other.open(other.counterpart(&info), &options, progress)?
                }
            };
            Ok(Some(Arc::new(build)))
        });
    }

    /// Lets a baseline that failed or was cancelled be picked again.
    pub fn retry(&mut self) {
        self.opening.retry();
    }

    /// Whether it has yet to give its first outcome.
    pub fn is_opening(&self) -> bool {
        self.opening.success().is_none() && self.opening.failure().is_none()
    }

    pub fn build(&self) -> Option<&Arc<Build>> {
        self.opening.success()?.as_ref()
    }

    pub fn failure(&self) -> Option<String> {
        self.opening.failure().map(ToString::to_string)
    }

    pub fn picker(&self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        let name = |info: &crate::BuildInfo| {
            text::shortened(&format!("{}  ·  {}", info.platform, info.kind_label()), 48)
                .into_owned()
        };
        ui.label(RichText::new("Baseline").weak());
        let button = widgets::dropdown(
            ui,
            Icon::History,
            &self.build().map_or("None".to_owned(), |old| name(old.info())),
        );
        let button =
            button.accessible_name("Baseline").on_hover_text("The earlier build to compare with");
        widgets::popup(&button, |ui| {
            ScrollArea::vertical().max_height(460.0).show(ui, |ui| {
                for info in session.project.builds() {
                    let item = ui.add(Button::selectable(
                        self.build().is_some_and(|old| old.info().path == info.path),
                        name(info),
                    ));
                    if item.accessible_name(format!("Baseline {}", info.id)).clicked() {
                        actions.push(Action::SetBaseline(Choice::Build(info.id.clone())));
                        ui.close();
                    }
                }
            });
            ui.separator();
            command_item(ui, Command::OtherBaseline, true, actions);
        });
    }
}
