//! Carries out actions. Whatever changes the place or the build starts here.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::dialogs;
use super::file_purpose::Purpose;
use super::leaving::Leaving;
use crate::audit::links::graph::MAX_CENTRES;
use crate::audit::{self, Node, Source, measured};
use crate::ui::kit::Job;
use crate::ui::state::prefs::Recent;
use crate::ui::state::session::{Carried, Opened};
use crate::ui::state::{
    Action, Arrival, Command, Cut, FilesPlace, History, Request, Target, ViewId, ViewState, Visit,
    session,
};
use crate::{Build, Error, OpenOptions};

const NAMED_AT_ONCE: usize = 10_000;

pub(super) fn names(build: &Build, nodes: impl IntoIterator<Item = Node>) -> Arc<[String]> {
    nodes.into_iter().map(|node| node.full_name(build).into_owned()).collect()
}

impl App {
    pub fn open(&mut self, request: Request) {
        self.open_after(request, || {});
    }

    /// `first` runs before the request, on the same thread.
    pub(super) fn open_after(&mut self, request: Request, first: impl FnOnce() + Send + 'static) {
        let carried = Carried {
            selection: self.selection.nodes().clone(),
            keys: self.keys.clone(),
            what_if: self.what_if.as_option(),
        };
        self.opening.start(&self.workers, request, move |request, progress| {
            first();
            Ok(Arrival::Opened(Box::new(session::open(request, &carried, progress)?)))
        });
    }

    /// The request that is being opened.
    pub(super) fn running_request(&self) -> Option<&Request> {
        self.opening.progress().and(self.opening.question())
    }

    pub fn finish_opening(&mut self) {
        let Some((outcome, request)) = self.opening.take().zip(self.opening.question().cloned())
        else {
            return;
        };
        // The request may hold the build that is about to be replaced.
        self.opening = Job::default();
        match outcome {
            Ok(Arrival::Opened(opened)) => self.adopt(*opened, request),
            Ok(Arrival::ReadyToReopen(reopening)) => {
                drop(request);
                return self.reopen(*reopening);
            }
            Err(Error::Cancelled) => {}
            Err(error) => self.report_failure(&error, request, error.to_string()),
        }
        self.show_true_what_if();
    }

    fn adopt(
        &mut self,
        Opened { session, kept_selection, setback, answers }: Opened,
        request: Request,
    ) {
        answers.into_iter().for_each(|answer| self.files.console.answer(Ok(answer)));
        let is_same_project = kept_selection.is_some();
        if !is_same_project {
            (self.place, self.history, self.files) =
                (ViewState::default(), History::default(), FilesPlace::default());
            (self.picks, self.plan) = Default::default();
            // A what-if that comes with a project is from the command line's file.
            self.what_if.saved_in(session.options.what_if.clone().unwrap_or_default(), None);
            // Containers without packages have nothing to audit.
            if session.summary.packages == 0 && session.build.mounts().has_containers() {
                self.place.view = ViewId::FILES;
            }
        }
        if self.place.untouched {
            self.place.query.sources = vec![session.first_rows.clone()];
        }
        let before_reload = self.unfinished_reload.take().filter(|_| is_same_project);
        let focus = self.focus_name().or_else(|| before_reload?.focus);
        let focus = focus.and_then(|name| audit::by_full_name(&session.build, &name));
        self.selection.set(&kept_selection.unwrap_or_default(), focus);
        let stale = (
            std::mem::take(&mut self.panels),
            self.views.renew(is_same_project, Some(self.place.view)),
        );
        if let Some(error) = setback {
            let message = format!(
                "{error}\n\nShowing {} ({}) instead.",
                session.project.name(),
                session.build.info().id
            );
            self.report_failure(&error, request, message);
        }
        if let Some(path) = session.path.clone() {
            let (name, build) =
                (session.project.name().to_owned(), session.build.info().id.clone());
            self.prefs.remember(Recent { path, name, build, all_maps: session.options.all_maps });
            self.save_prefs();
        }
        // Freeing a large build takes long enough to drop frames.
        let old = self.session.replace(Arc::new(session));
        self.workers.detach(move || drop((old, stale)));
    }

    pub fn save_prefs(&mut self) {
        if let Err(error) = self.store.save(&self.prefs) {
            self.panels.status.say(format!("Settings were not saved: {error}"));
        }
    }

    pub fn focus_name(&self) -> Option<String> {
        Some(self.selection.focus()?.full_name(&self.session.as_ref()?.build).into_owned())
    }

    pub fn visit(&self) -> Visit {
        Visit { place: self.place.clone(), focus: self.focus_name() }
    }

    /// Changes the place so that Back undoes it.
    pub fn go(&mut self, view: ViewId, change: impl FnOnce(&mut ViewState)) {
        let before = self.visit();
        self.place.view = view;
        change(&mut self.place);
        if self.place != before.place {
            self.history.leave(before);
        }
    }

    /// Carries out an action that needs the names of some rows. Many are named in the background.
    pub fn with_names(
        &mut self,
        context: &egui::Context,
        build: &Arc<Build>,
        nodes: Arc<[Node]>,
        action: fn(Arc<[String]>) -> Action,
    ) {
        let (is_quick, build) = (nodes.len() <= NAMED_AT_ONCE, build.clone());
        let work = move || action(names(&build, nodes.iter().copied()));
        if is_quick { self.apply(context, work()) } else { self.in_background(move |_| Ok(work())) }
    }

    pub fn apply(&mut self, context: &egui::Context, action: Action) {
        let drops_edits =
            matches!(action, Action::Open(_) | Action::Command(Command::OpenSample) | Action::Quit);
        if drops_edits && self.what_if.is_unsaved() {
            self.dialogs.leaving =
                Some(Leaving { edits: self.what_if.current.len(), next: action });
        } else {
            self.carry_out(context, action);
        }
    }

    /// Returns `None` for an action that needs a build while none is open, and then does nothing.
    fn carry_out(&mut self, context: &egui::Context, action: Action) -> Option<()> {
        let session = self.session.clone();
        match action {
            Action::Command(command) => {
                let next = self.run(context, command)?;
                self.apply(context, next);
            }
            Action::Several(actions) => {
                for action in actions {
                    self.apply(context, action);
                }
            }
            Action::DiscardingEdits(action) => self.carry_out(context, *action)?,
            Action::Quit => {
                self.is_closing = true;
                context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
            Action::Say(remark) => self.panels.status.say(remark),
            Action::Fail(message) => self.dialogs.failures.push(message),
            Action::Browse(wanted) => self.in_dialog(move || dialogs::browse(wanted)),
            Action::Browsed(path) => {
                self.dialogs.form.as_mut()?.set_path(path.display().to_string())
            }

            Action::Open(path) => self.open_path(path),
            Action::SwitchBuild(info) => self.open(Request::Build(session?, info)),
            Action::SetOptions(options) => self.open(Request::Options(session?, *options)),
            Action::EditMounts(edit) => self.edit_mounts(session?, edit),
            Action::UseKeys(keys, retry) => self.use_keys(keys, retry.map(|request| *request)),
            Action::Extract(what, folder, overwrite) => self.extract(what, folder, overwrite),

            Action::SetEdits(edits) => self.set_edits(session?, edits),
            Action::ScanType(name, scan) => self.ask_for_type(name, scan),
            Action::SaveWhatIf(path, next) => self.save_what_if(session?, path, next),
            Action::AskWhereToSaveWhatIf(next) => self.ask_where_to_save_what_if(&*session?, next),
            Action::WhatIfIsInFile(edits, path) => self.what_if.saved_in(edits, Some(path)),
            Action::OpenWhatIf(_) | Action::CheckBudget(_) | Action::OpenReport(_)
                if session.is_none() =>
            {
                self.dialogs
                    .failures
                    .push("Open the build that this file is about first.".to_owned())
            }
            Action::OpenWhatIf(path) => self.open_what_if(path),
            Action::AskAboutTextures(selected) => self.ask_about_textures(selected),

            Action::Show(ViewId::REFERENCES)
                if self.selection.focus().is_some() && self.place.view != ViewId::REFERENCES =>
            {
                self.apply(context, Command::ViewReferences.into());
            }
            Action::Show(view) => self.go(view, |_| {}),
            Action::ShowTextures => self.go(ViewId::OVERVIEW, |place| place.shows_textures = true),
            Action::ListOnly(source) => self.go(ViewId::AUDIT, |place| place.replace([source])),
            Action::Add(source) => self.go(ViewId::AUDIT, |place| place.add(source)),
            Action::DropSource(source) => self.go(ViewId::AUDIT, |place| {
                place.query.sources.retain(|other| *other != source);
                place.untouched = false;
            }),
            Action::SortBy(column) => {
                let query = &mut self.place.query;
                query.reverse = query.sort == column && !query.reverse;
                query.sort = column;
            }
            Action::Audit(nodes) => self.with_names(context, &session?.build, nodes, |names| {
                Action::ListOnly(Source::Named(names))
            }),
            Action::Centre(nodes) => self.centre(&session?.build, &nodes),
            Action::ShowMap(map) => self.go(ViewId::SIZE_MAP, |place| place.map = map),
            Action::Cut(from, to) => {
                let build = session?.build.clone();
                self.in_background(move |progress| {
                    Ok(Action::ShowCut(Box::new(Cut::of(&build, from, to, progress)?)))
                });
            }
            Action::ShowCut(cut) => self.dialogs.cut = Some(cut),

            Action::SetBaseline(choice) => {
                self.picks.baseline = Some(choice);
                self.panels.baseline.retry();
            }
            Action::CheckBudget(path) => {
                (self.picks.budget, self.picks.checks) = (Some(path), self.picks.checks + 1);
                self.go(ViewId::OVERVIEW, |_| {});
            }
            Action::SetHistory(folder) => {
                (self.picks.history, self.picks.checks) = (folder, self.picks.checks + 1)
            }

            Action::OpenReport(path) => self.read_report(move || measured::load(&path)),
            Action::OpenProjectsReport(path) => {
                let files = session?.build.files.clone();
                self.read_report(move || measured::load_from(&files, &path));
            }
            Action::SetReport(report) => self.set_report(session?, report),
            Action::Export(path, format) => self.export(session?, path, format),
            Action::SaveSnapshot(path) => self.save_snapshot(session?, path),
            Action::SaveReport(path, with_charts) => self.save_report(session?, path, with_charts),
            Action::AskWhereToSavePlan(step) => self.ask_for_file(&*session?, Purpose::Plan(step)),
            Action::SavePlan(folder, step) => self.save_plan(session?, folder, step),
            Action::ExportForEditor(form, path) => self.export_for_editor(session?, form, path),
        }
        Some(())
    }

    /// A recent project opens as it was last shown.
    fn open_path(&mut self, path: PathBuf) {
        let known = self.prefs.recent.iter().find(|recent| recent.path == path);
        let options = OpenOptions {
            all_maps: known.is_some_and(|recent| recent.all_maps),
            ..OpenOptions::default()
        };
        self.open(Request::Project(Target {
            build: known.map(|recent| recent.build.clone()),
            path: Some(path),
            options,
        }));
    }

    fn centre(&mut self, build: &Build, nodes: &[Node]) {
        if nodes.is_empty() {
            return;
        }
        self.go(ViewId::REFERENCES, |place| {
            place.centre = names(build, nodes.iter().copied().take(MAX_CENTRES))
        });
        self.selection.set(nodes, self.selection.focus());
        if nodes.len() > MAX_CENTRES {
            self.panels
                .status
                .say(format!("The graph shows the first {MAX_CENTRES} of the selection"));
        }
    }
}
