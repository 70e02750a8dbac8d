//! The earlier build that Compare shows changes from, and that a budget measures growth against.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::action::{Action, Command};
use super::app::ViewContext;
use super::session::Session;
use super::task::Latest;
use super::widgets;
use crate::audit::{Budget, Verdict};
use crate::report::text;
use crate::{Build, BuildKind, OpenOptions, Progress, Project, Result};

/// It goes by name, and so outlasts a reload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    /// One of the open project's builds.
    Build(String),
    /// Another project, or a snapshot.
    Path(PathBuf),
}

/// What the user has picked for the open project.
#[derive(Debug, Default)]
pub(super) struct Picks {
    pub baseline: Option<Choice>,
    pub budget: Option<PathBuf>,
    /// Counts up each time that the budget is to be read again.
    pub checks: usize,
}

impl Picks {
    /// The way to check a budget with the baseline as it is picked now. One of the project's builds was
    /// picked by its name, so it may be for another platform.
    pub fn checker(&self) -> fn(&Budget, &Build, Option<&Build>) -> Vec<Verdict> {
        match self.baseline {
            Some(Choice::Build(_)) => |budget, build, old| {
                old.map_or_else(
                    || budget.check(build, None),
                    |old| budget.check_across_platforms(build, old),
                )
            },
            _ => Budget::check,
        }
    }
}

#[derive(Default)]
pub(super) struct Baseline {
    opening: Latest<Option<Choice>, Option<Result<Arc<Build>>>>,
    /// The outer `None` stands until the first answer.
    opened: Option<Option<Result<Arc<Build>>>>,
    /// Counts up with each answer.
    pub revision: usize,
}

/// The newest other release for the same platform.
fn usual(session: &Session) -> Option<Choice> {
    let own = session.build.info();
    let releases = session
        .project
        .builds()
        .iter()
        .filter(|other| other.kind == BuildKind::Release && other.platform == own.platform);
    let earlier = releases
        .skip_while(|other| own.kind == BuildKind::Release && other.id != own.id)
        .find(|other| other.id != own.id);
    earlier.map(|other| Choice::Build(other.id.clone()))
}

impl Baseline {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let session = shared.session;
        let opened = self.opening.update(
            shared.workers,
            shared.picks.baseline.clone().or_else(|| usual(session)),
            |choice| {
                let (choice, own, info) =
                    (choice.clone(), session.project.clone(), session.build.info().clone());
                let (options, progress) = (
                    OpenOptions {
                        what_if: None,
                        extra_containers: Vec::new(),
                        ..session.options.clone()
                    },
                    Progress::default(),
                );
                let open = move |choice| match choice {
                    Choice::Build(id) => own.open(own.find_build(&id)?, &options, &progress),
                    Choice::Path(path) => Project::discover(path, &progress).and_then(|other| {
                        other.open(other.counterpart(&info), &options, &progress)
                    }),
                };
                move || choice.map(|choice| open(choice).map(Arc::new))
            },
        );
        self.revision += usize::from(opened.is_some());
        self.opened = opened.or(self.opened.take());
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

    pub fn picker(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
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
                for info in shared.session.project.builds() {
                    let item = ui.add(Button::selectable(
                        self.build().is_some_and(|old| old.info().path == info.path),
                        name(info),
                    ));
                    if item.accessible_name(format!("Baseline {}", info.id)).clicked() {
                        shared.actions.push(Action::SetBaseline(Choice::Build(info.id.clone())));
                        ui.close();
                    }
                }
            });
            ui.separator();
            widgets::command_item(ui, Command::OtherBaseline, true, shared.actions);
        });
    }
}
