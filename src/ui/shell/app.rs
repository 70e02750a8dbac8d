//! The window's state, and the order in which its parts are drawn.

use std::path::Path;
use std::sync::Arc;

use egui::{CentralPanel, Panel, PointerButton, Ui};

use super::banner::Banner;
use super::details::DetailsPanel;
use super::dialogs::Dialogs;
use super::status_bar::StatusBar;
use crate::audit::contents::pictures::thumbnail;
use crate::mount::{self, Key};
use crate::ui::Launch;
use crate::ui::kit::{Job, Workers, pictures, theme, widgets};
use crate::ui::state::action::SHORTCUTS;
use crate::ui::state::picks::Picks;
use crate::ui::state::plan_choices::PlanChoices;
use crate::ui::state::thumbnails::Thumbnails;
use crate::ui::state::what_if_history::WhatIfHistory;
use crate::ui::state::{
    Action, Arrival, Baseline, Command, FilesPlace, History, MountEdit, Prefs, Reopening, Request,
    Selection, Session, Store, Target, ViewContext, ViewId, ViewState, command_button,
};
use crate::ui::views::{Details, Views};
use crate::{Error, Progress};

/// A smaller build stays on screen until its successor is there.
const LARGE_PACKAGES: usize = 100_000;

pub(crate) struct App {
    pub workers: Workers,
    pub store: Store,
    pub prefs: Prefs,
    pub session: Option<Arc<Session>>,
    pub opening: Job<Request, Arrival>,
    /// Set from when a large build is let go of until a build is open again.
    pub(super) unfinished_reload: Option<Reopening>,
    /// From this many packages on, a build is let go of before it is reloaded.
    pub large_packages: usize,
    /// File dialogs and exports, each of which ends in an action.
    pub pending_jobs: Vec<Job<(), Action>>,
    /// They last as long as the window, and are never saved.
    pub keys: Vec<Key>,
    pub place: ViewState,
    pub files: FilesPlace,
    pub what_if: WhatIfHistory,
    pub picks: Picks,
    pub plan: PlanChoices,
    pub history: History,
    pub selection: Selection,
    pub views: Views,
    pub(super) panels: Panels,
    pub(super) dialogs: Dialogs,
    /// Set once nothing is left to ask before the window closes.
    pub is_closing: bool,
    /// Whether the last frame ended with the keyboard free.
    keyboard_was_free: bool,
}

/// The shell's parts that hold answers about one build, and are thrown away with it.
#[derive(Default)]
pub(super) struct Panels {
    pub baseline: Baseline,
    pub thumbnails: Thumbnails,
    pub details: DetailsPanel,
    pub status: StatusBar,
    pub banner: Banner,
}

impl App {
    pub fn new(context: &egui::Context, mut store: Store, launch: Launch) -> Self {
        theme::install(context);
        let (prefs, problem) = store.load();
        theme::choose(context, prefs.theme);
        let mut app = Self {
            workers: Workers::new(context),
            store,
            prefs,
            session: None,
            opening: Job::default(),
            unfinished_reload: None,
            large_packages: LARGE_PACKAGES,
            pending_jobs: Vec::new(),
            keys: launch.options.mounting.keys.clone(),
            place: ViewState::default(),
            files: FilesPlace::default(),
            what_if: WhatIfHistory::default(),
            picks: Picks::default(),
            plan: PlanChoices::default(),
            history: History::default(),
            selection: Selection::default(),
            views: Views::default(),
            panels: Panels::default(),
            dialogs: Dialogs::default(),
            is_closing: false,
            keyboard_was_free: false,
        };
        app.dialogs.failures.extend(problem);
        let Launch { path, platform, mut options } = launch;
        let request = match app.prefs.recent.first().filter(|_| path.is_none()) {
            Some(last) => {
                options.all_maps |=
                    last.all_maps && options.management != crate::manage::Mode::Recorded;
                Request::Resume(Target {
                    path: Some(last.path.clone()),
                    build: platform.or(Some(last.build.clone())),
                    options,
                })
            }
            None => Request::Project(Target { path, build: platform, options }),
        };
        app.open(request);
        app
    }

    /// Shortcuts, the mouse's side buttons, dropped files and finished jobs.
    fn gather_input(&mut self, context: &egui::Context, actions: &mut Vec<Action>) {
        let typing = context.text_edit_focused();
        let blocked = self.dialogs.is_open();
        context.input_mut(|input| {
            // In a text field, Alt with a key moves by words or types a letter, and undo is for the text.
            let is_for_text = |command, keys: &egui::KeyboardShortcut| {
                keys.modifiers.alt || matches!(command, Command::Undo | Command::Redo)
            };
            let usable = SHORTCUTS
                .iter()
                .filter(|(command, keys)| !(blocked || typing && is_for_text(*command, keys)));
            actions.extend(
                usable
                    .filter(|(_, keys)| input.consume_shortcut(keys))
                    .map(|&(command, _)| command.into()),
            );
            for (button, command) in
                [(PointerButton::Extra1, Command::Back), (PointerButton::Extra2, Command::Forward)]
            {
                actions.extend(input.pointer.button_pressed(button).then(|| command.into()));
            }
            // In the Files view a dropped container joins the others, and in Compare a build is the baseline.
            let dropped = |path: &Path| match (Action::for_path(path.to_owned()), self.place.view) {
                (Action::Open(path), ViewId::FILES)
                    if mount::path::is_container(&path.to_string_lossy()) =>
                {
                    Action::EditMounts(MountEdit::Mount(path, None, None))
                }
                (Action::Open(path), ViewId::COMPARE) => {
                    Action::SetBaseline(crate::ui::state::picks::Choice::Path(path))
                }
                (action, _) => action,
            };
            actions.extend(input.raw.dropped_files.first().map(|file| dropped(file.path())));
        });
        self.pending_jobs.retain_mut(|job| {
            actions.push(match job.take() {
                None => return true,
                Some(Ok(action)) => action,
                Some(Err(Error::Cancelled)) => Action::Say("That was cancelled".to_owned()),
                Some(Err(error)) => Action::Fail(error.to_string()),
            });
            false
        });
    }

    /// Does work in the background, and then carries out the action that it gives or shows its error.
    pub fn in_background(
        &mut self,
        work: impl FnOnce(&Progress) -> crate::Result<Action> + Send + 'static,
    ) {
        let mut job = Job::default();
        job.start(&self.workers, (), |(), progress| work(progress));
        self.pending_jobs.push(job);
    }

    /// Shows a dialog of the system's, and then carries out the action that it gives.
    pub fn in_dialog(&mut self, dialog: impl FnOnce() -> Option<Action> + Send + 'static) {
        self.pending_jobs
            .push(Job::of_dialog(&self.workers, || Action::Several(Vec::from_iter(dialog()))));
    }

    fn show_build(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        // The key that closes a menu or leaves a field must not reach the view as well.
        let has_keyboard = self.keyboard_was_free && widgets::keyboard_is_free(ui.ctx());
        let Self {
            workers,
            prefs,
            place,
            files,
            panels,
            plan,
            what_if,
            picks,
            selection,
            views,
            ..
        } = self;

        let view = views.get_mut(place.view);
        if view.needs_baseline() {
            panels.baseline.update(session, workers, picks);
        }
        let shared = &mut ViewContext {
            session,
            workers,
            prefs,
            place,
            files,
            plan,
            what_if,
            picks,
            baseline: &panels.baseline,
            thumbnails: &panels.thumbnails,
            selection,
            actions,
            has_keyboard,
        };
        view.update(shared);
        let counts = view.status();
        Panel::bottom("status")
            .frame(theme::bar(ui, 3))
            .show(ui, |ui| panels.status.show(ui, shared, &counts));
        panels.banner.show(ui, shared);
        Panel::top("tools").frame(theme::bar(ui, 6)).show(ui, |ui| view.toolbar(ui, shared));
        if shared.prefs.details_open {
            let widths = 240.0..=(ui.available_width() / 2.0).max(240.0);
            let panel = Panel::right("details")
                .frame(theme::bar(ui, 0))
                .default_size(shared.prefs.details_width)
                .size_range(widths);
            shared.prefs.details_width = panel
                .show(ui, |ui| match view.details(ui, shared) {
                    Details::Usual => panels.details.show(ui, shared, true),
                    Details::WithoutPicture => panels.details.show(ui, shared, false),
                    Details::Replaced => {}
                })
                .response
                .rect
                .width()
                .round();
        }
        CentralPanel::no_frame().frame(theme::canvas(ui)).show(ui, |ui| view.show(ui, shared));
        panels.thumbnails.end_frame(ui.ctx(), workers, || {
            let build = session.build.clone();
            move |package, side| {
                let picture = thumbnail(&build, package, side, &Progress::default()).ok()??;
                Some(pictures::flattened(&picture))
            }
        });
    }

    #[cfg(any(test, feature = "bench"))]
    pub fn thumbnails_drawn(&self) -> usize {
        self.panels.thumbnails.drawn()
    }

    fn show_welcome(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        CentralPanel::no_frame().frame(theme::canvas(ui)).show(ui, |ui| match self.opening.progress() {Some(progress) => widgets::empty_state(ui, "Opening", progress.stage(), |ui| {widgets::progress_bar(ui, progress, 260.0);
                command_button(ui, Command::Cancel, true, actions);
            }),
            None if self.unfinished_reload.is_some() => {
                let hint = "The old build made room for the new one. Your table, selection and what-if are kept.";
                widgets::empty_state(ui, "The reload did not finish", hint, |ui| {
                    for command in [Command::Reload, Command::OpenFolder] {
                        command_button(ui, command, true, actions);
                    }
                });
            }
            None => {
                let hint = "Open an Unreal project or a packaged game, or drop its folder, zip or app package onto this window.";
                widgets::empty_state(ui, "No project is open", hint, |ui| {
                    for command in [Command::OpenFolder, Command::OpenPath, Command::OpenSample] {
                        command_button(ui, command, true, actions);
                    }
                });
            }
        });
    }

    pub fn draw(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let mut actions = Vec::new();
        self.finish_opening();
        self.gather_input(&context, &mut actions);
        Panel::top("top")
            .frame(theme::bar(ui, 6))
            .show(ui, |ui| self.show_top_bar(ui, &mut actions));
        match self.session.clone() {
            Some(session) => self.show_build(ui, &session, &mut actions),
            None => self.show_welcome(ui, &mut actions),
        }
        self.dialogs.show(&context, &mut actions);
        self.keyboard_was_free = widgets::keyboard_is_free(&context);
        // What a click or a key changes shows only in the next frame.
        let is_more_than_a_move =
            |event: &_| !matches!(event, egui::Event::PointerMoved(_) | egui::Event::MouseMoved(_));
        if !actions.is_empty()
            || context.input(|input| {
                input.events.iter().any(is_more_than_a_move) || input.pointer.any_down()
            })
        {
            context.request_repaint();
        }
        for action in actions {
            self.apply(&context, action);
        }
    }
}

impl eframe::App for App {
    /// This runs even while the window is minimized.
    fn logic(&mut self, context: &egui::Context, _frame: &mut eframe::Frame) {
        self.intercept_closing(context);
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.draw(ui);
    }

    fn save(&mut self, _storage: &mut dyn eframe::Storage) {
        self.save_prefs();
    }

    /// The layout is in our own versioned file. eframe keeps only the window's place and size.
    fn persist_egui_memory(&self) -> bool {
        false
    }
}
