//! The window's state, and the order in which its parts are drawn.

use std::path::Path;
use std::sync::Arc;

use egui::{CentralPanel, Panel, PointerButton, Ui};

use super::action::{Action, Command, SHORTCUTS};
use super::audit::AuditView;
use super::baseline::{Baseline, Picks};
use super::compare::CompareView;
use super::details::DetailsPanel;
use super::dialogs::Dialogs;
use super::files::{FilesPlace, FilesView};
use super::loader::LoaderView;
use super::overview::OverviewView;
use super::place::{History, View, ViewState};
use super::prefs::{Prefs, Store};
use super::references::ReferencesView;
use super::rules::{RulesView, WhatIfHistory};
use super::selection::Selection;
use super::session::{MountEdit, Opening, Request, Session, Target};
use super::size_map::SizeMapView;
use super::status_bar::StatusBar;
use super::task::{Task, Workers};
use super::{Launch, banner::Banner, theme, top_bar, widgets};
use crate::Progress;
use crate::mount::{self, Key};
use crate::name::fold;

pub(super) struct App {
    pub workers: Workers,
    pub store: Store,
    pub prefs: Prefs,
    pub session: Option<Arc<Session>>,
    pub opening: Option<Opening>,
    /// File dialogs and exports, each of which may end in an action.
    pub pending_tasks: Vec<Task<Option<Action>>>,
    pub extractions: Vec<(Progress, Task<Action>)>,
    /// They last as long as the window, and are never saved.
    pub keys: Vec<Key>,
    pub place: ViewState,
    pub files: FilesPlace,
    pub rules: RulesView,
    pub what_if: WhatIfHistory,
    pub picks: Picks,
    pub history: History,
    pub selection: Selection,
    pub views: Views,
    pub dialogs: Dialogs,
    /// Set once nothing is left to ask before the window closes.
    pub is_closing: bool,
    /// Whether the last frame ended with the keyboard free.
    keyboard_was_free: bool,
}

/// The parts that hold answers about one build, and are thrown away with it.
#[derive(Default)]
pub(super) struct Views {
    pub audit: AuditView,
    pub references: ReferencesView,
    pub files: FilesView,
    pub loader: LoaderView,
    pub size_map: SizeMapView,
    pub overview: OverviewView,
    pub compare: CompareView,
    pub baseline: Baseline,
    pub details: DetailsPanel,
    pub status: StatusBar,
    pub banner: Banner,
}

/// What every view of an open build draws from.
pub(super) struct ViewContext<'a> {
    pub session: &'a Session,
    pub workers: &'a Workers,
    pub prefs: &'a mut Prefs,
    pub place: &'a mut ViewState,
    pub files: &'a mut FilesPlace,
    pub what_if: &'a WhatIfHistory,
    pub picks: &'a Picks,
    pub selection: &'a mut Selection,
    pub actions: &'a mut Vec<Action>,
    /// Whether keys belong to the view, and not to a field, a menu or a dialog.
    pub has_keyboard: bool,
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
            opening: None,
            pending_tasks: Vec::new(),
            extractions: Vec::new(),
            keys: launch.options.mounting.keys.clone(),
            place: ViewState::default(),
            files: FilesPlace::default(),
            rules: RulesView::default(),
            what_if: WhatIfHistory::default(),
            picks: Picks::default(),
            history: History::default(),
            selection: Selection::default(),
            views: Views::default(),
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

    /// Shortcuts, the mouse's side buttons, dropped files and finished tasks.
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
            let dropped = |path: &Path| match &*path.to_string_lossy() {
                file if mount::path::is_container(file) && self.place.view == View::Files => {
                    Action::EditMounts(MountEdit::Mount(path.to_owned(), None, None))
                }
                file if fold::is_any(
                    mount::path::file_name(file),
                    &["Crypto.json", "DefaultCrypto.ini"],
                ) =>
                {
                    Key::from_file(path).map_or_else(
                        |error| Action::Fail(error.to_string()),
                        |keys| Action::UseKeys(keys, None),
                    )
                }
                file if mount::path::has_extension(file, "json") => {
                    Action::OpenWhatIf(path.to_owned())
                }
                file if mount::path::has_extension(file, "toml") => {
                    Action::CheckBudget(path.to_owned())
                }
                _ if self.place.view == View::Compare => {
                    Action::SetBaseline(super::baseline::Choice::Path(path.to_owned()))
                }
                _ => Action::Open(path.to_owned()),
            };
            actions.extend(input.raw.dropped_files.first().map(|file| dropped(file.path())));
        });
        self.pending_tasks
            .retain(|task| task.poll().map(|action| actions.extend(action)).is_none());
        self.extractions
            .retain(|(_, task)| task.poll().map(|action| actions.push(action)).is_none());
    }

    fn show_build(&mut self, ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
        // The key that closes a menu or leaves a field must not reach the view as well.
        let has_keyboard = self.keyboard_was_free && widgets::keyboard_is_free(ui.ctx());
        let Self {
            workers,
            prefs,
            place,
            files,
            rules,
            what_if,
            picks,
            selection,
            views,
            opening,
            extractions,
            ..
        } = self;
        views.loader.poll();
        let loading = views.loader.progress().cloned();
        let running = opening
            .as_ref()
            .map(|opening| &opening.progress)
            .or(extractions.first().map(|(progress, _)| progress))
            .or(loading.as_ref());
        let shared = &mut ViewContext {
            session,
            workers,
            prefs,
            place,
            files,
            what_if,
            picks,
            selection,
            actions,
            has_keyboard,
        };
        let view = shared.place.view;
        let counts = match view {
            View::Audit => {
                views.audit.update(shared);
                views.audit.status()
            }
            View::References => {
                views.references.update(shared);
                views.references.status()
            }
            View::SizeMap => {
                views.size_map.update(shared);
                views.size_map.status()
            }
            View::Overview => {
                views.overview.update(shared, &mut views.baseline);
                views.overview.status()
            }
            View::Compare => {
                views.baseline.update(shared);
                views.compare.update(shared, &views.baseline);
                views.compare.status()
            }
            View::Rules => {
                rules.update(shared);
                rules.status()
            }
            View::Files => {
                views.files.update(shared);
                views.files.status()
            }
            View::Loader => {
                views.loader.update(shared);
                views.loader.status()
            }
        };
        Panel::bottom("status")
            .frame(theme::bar(ui, 3))
            .show(ui, |ui| views.status.show(ui, shared, &counts, running));
        views.banner.show(ui, shared);
        Panel::top("tools").frame(theme::bar(ui, 6)).show(ui, |ui| match view {
            View::Audit => views.audit.toolbar(ui, shared),
            View::References => views.references.toolbar(ui, shared),
            View::Rules => rules.toolbar(ui, shared),
            View::Files => views.files.toolbar(ui, shared),
            View::Loader => views.loader.toolbar(ui, shared),
            View::SizeMap => views.size_map.toolbar(ui, shared),
            View::Overview => OverviewView::toolbar(ui, shared, &views.baseline),
            View::Compare => views.compare.toolbar(ui, shared, &views.baseline),
        });
        if shared.prefs.details_open {
            let widths = 240.0..=(ui.available_width() / 2.0).max(240.0);
            let panel = Panel::right("details")
                .frame(theme::bar(ui, 0))
                .default_size(shared.prefs.details_width)
                .size_range(widths);
            shared.prefs.details_width = panel
                .show(ui, |ui| match view {
                    View::Files => views.files.details(ui, shared),
                    View::Rules if rules.details(ui, shared) => {}
                    View::Loader => {
                        views.loader.details(ui, shared);
                        views.details.show(ui, shared)
                    }
                    _ => views.details.show(ui, shared),
                })
                .response
                .rect
                .width()
                .round();
        }
        CentralPanel::no_frame().frame(theme::canvas(ui)).show(ui, |ui| match view {
            View::Audit => views.audit.show(ui, shared),
            View::References => views.references.show(ui, shared),
            View::Rules => rules.show(ui, shared),
            View::Files => views.files.show(ui, shared),
            View::Loader => views.loader.show(ui, shared),
            View::SizeMap => views.size_map.show(ui, shared),
            View::Overview => views.overview.show(ui, shared, &views.baseline),
            View::Compare => views.compare.show(ui, shared, &views.baseline),
        });
    }

    fn show_welcome(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        CentralPanel::no_frame().frame(theme::canvas(ui)).show(ui, |ui| match &self.opening {
            Some(opening) => widgets::empty_state(ui, "Opening", opening.progress.stage(), |ui| {
                widgets::progress_bar(ui, &opening.progress, 260.0);
                widgets::command_button(ui, Command::Cancel, true, actions);
            }),
            None => {
                let hint = "Open an Unreal project or a packaged game, or drop its folder onto this window.";
                widgets::empty_state(ui, "No project is open", hint, |ui| {
                    for command in [Command::OpenFolder, Command::OpenPath, Command::OpenSample] {
                        widgets::command_button(ui, command, true, actions);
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
            .show(ui, |ui| top_bar::show(ui, self, &mut actions));
        match self.session.clone() {
            Some(session) => self.show_build(ui, &session, &mut actions),
            None => self.show_welcome(ui, &mut actions),
        }
        self.dialogs.show(&context, &mut actions);
        self.keyboard_was_free = widgets::keyboard_is_free(&context);
        for action in actions {
            self.apply(&context, action);
            context.request_repaint();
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
