//! The earlier build that Compare shows changes from, and that a budget measures growth against.

use std::sync::Arc;

use egui::{Button, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::action::{Action, Command};
use super::command_widgets::command_item;
use super::picks::{Choice, Picks};
use super::session::Session;
use crate::report::text;
use crate::ui::kit::task::{Latest, Workers};
use crate::ui::kit::widgets;
use crate::{Build, BuildKind, OpenOptions, Progress, Project, Result};

#[derive(Default)]
pub(crate) struct Baseline {
    opening: Latest<Option<Choice>, Option<Result<Arc<Build>>>>,
    /// The outer `None` stands until the first answer.
    opened: Option<Option<Result<Arc<Build>>>>,
    /// Of the opening that is running.
    progress: Option<Progress>,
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
        let mut started = None;
        let opened = self.opening.update(
            workers,
            picks.baseline.clone().or_else(|| usual(session)),
            |choice| {
                let (choice, current, info) =
                    (choice.clone(), session.project.clone(), session.build.info().clone());
                let (options, progress) = (
                    OpenOptions {
                        what_if: None,
                        extra_containers: Vec::new(),
                        ..session.options.clone()
                    },
                    Progress::default(),
                );
                started = Some(progress.clone()).filter(|_| choice.is_some());
                let open = move |choice| match choice {
                    Choice::Build(id) => {
                        current.open(current.find_build(&id)?, &options, &progress)
                    }
                    Choice::Path(path) => Project::discover(path, &progress).and_then(|other| {
                        other.open(other.counterpart(&info), &options, &progress)
                    }),
                };
                move || choice.map(|choice| open(choice).map(Arc::new))
            },
        );
        self.progress = started.or(self.progress.take().filter(|_| opened.is_none()));
        self.revision += usize::from(opened.is_some());
        self.opened = opened.or(self.opened.take());
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.progress.as_ref()
    }

    /// Lets a baseline that failed or was cancelled be picked again.
    pub fn forget_failure(&mut self) {
        if self.failure().is_some() && self.progress.is_none() {
            (self.opening, self.opened) = Default::default();
        }
    }

    pub fn is_opening(&self) -> bool {
        self.opened.is_none()
    }

    pub fn build(&self) -> Option<&Arc<Build>> {
        self.opened.as_ref()?.as_ref()?.as_ref().ok()
    }

    pub fn failure(&self) -> Option<String> {
        self.opened.as_ref()?.as_ref()?.as_ref().err().map(ToString::to_string)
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
