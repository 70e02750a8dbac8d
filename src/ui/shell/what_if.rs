//! Carries out the actions on the what-if: editing, undoing, copying, saving and opening.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::dialogs;
use super::forms::Form;
use super::rule_forms::{LabelForm, TypeForm};
use crate::manage::{Edits, Scan};
use crate::report;
use crate::ui::state::action::{Action, Command};
use crate::ui::state::session::{Request, Session};

/// A larger selection is not offered as the members of a new label.
const MAX_PREFILLED: usize = 200;

impl App {
    pub fn set_edits(&mut self, session: Arc<Session>, edits: Edits) {
        if self.what_if.set(edits) {
            self.recompute(session);
        }
    }

    /// Every request takes the current what-if along, so one that is under way just starts again.
    fn recompute(&mut self, session: Arc<Session>) {
        let running = self.opening.as_ref().map(|opening| opening.request.clone());
        self.open(
            running.unwrap_or_else(|| Request::Options(session.clone(), session.options.clone())),
        );
    }

    /// After a request that was cancelled or failed, or that opened another project, the what-if is
    /// again the one that shows. Undo brings back what it was.
    pub fn show_true_what_if(&mut self) {
        if let Some(session) = &self.session {
            self.what_if.set(session.options.what_if.clone().unwrap_or_default());
        }
    }

    pub fn ask_for_type(&mut self, name: String, scan: Scan) {
        self.dialogs.form =
            Some(Form::Type(TypeForm::new(self.what_if.current.clone(), name, scan).into()));
    }

    pub fn open_what_if(&mut self, path: PathBuf) {
        self.pending_tasks.push(self.workers.start(move || {
            Some(match Edits::load_with_warnings(&path) {
                Ok((edits, warnings)) => {
                    let apply =
                        [Action::SetEdits(edits.clone()), Action::WhatIfIsInFile(edits, path)];
                    Action::Several(
                        apply.into_iter().chain(warnings.into_iter().map(Action::Say)).collect(),
                    )
                }
                Err(error) => Action::Fail(error.to_string()),
            })
        }));
    }

    /// It offers the file that the what-if came from, or else a name that is free.
    pub fn ask_where_to_save_what_if(&mut self, session: &Session, next: Option<Box<Action>>) {
        let (folder, stem) =
            (std::env::home_dir().unwrap_or_default(), dialogs::safe_stem(session.project.name()));
        let mut names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let free = || {
            names.find_map(|name| {
                Some(folder.join(format!("{name}.what-if.json"))).filter(|path| !path.exists())
            })
        };
        let path = self.what_if.file.clone().or_else(free).unwrap_or_default();
        self.dialogs.form = Some(Form::SaveWhatIf { path: path.display().to_string(), next });
    }

    /// `next` is carried out only if that works.
    pub fn save_what_if(
        &mut self,
        session: Arc<Session>,
        path: PathBuf,
        next: Option<Box<Action>>,
    ) {
        let edits = self.what_if.current.clone();
        self.pending_tasks.push(self.workers.start(move || {
            if let Err(error) =
                session.project.refuse_as_output(&path).and_then(|()| edits.save(&path))
            {
                return Some(Action::Fail(error.to_string()));
            }
            let done = [
                Action::Say(format!("Saved the what-if to {}", path.display())),
                Action::WhatIfIsInFile(edits, path),
            ];
            Some(Action::Several(done.into_iter().chain(next.map(|next| *next)).collect()))
        }));
    }

    /// Keeps the window open for as long as it takes to ask about unsaved edits.
    pub fn intercept_closing(&mut self, context: &egui::Context) {
        if context.input(|input| input.viewport().close_requested())
            && !self.is_closing
            && self.what_if.is_unsaved()
        {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            context.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
            self.apply(context, Action::Quit);
        }
    }

    pub fn run_on_what_if(
        &mut self,
        context: &egui::Context,
        session: Arc<Session>,
        command: Command,
    ) {
        let build = &session.build;
        match command {
            Command::Undo | Command::Redo if self.what_if.step(command == Command::Undo) => {
                self.recompute(session)
            }
            Command::ResetRules => self.set_edits(session, Edits::default()),
            Command::AddType => self.ask_for_type(String::new(), Scan::default()),
            Command::AddLabel => {
                let selected = Some(self.selection.nodes())
                    .filter(|nodes| nodes.len() <= MAX_PREFILLED)
                    .into_iter()
                    .flat_map(|nodes| nodes.iter());
                let packages = selected
                    .filter_map(|node| node.package(build))
                    .map(|package| build.registry().name(package).into_owned());
                self.dialogs.form = Some(Form::Label(
                    LabelForm::new(self.what_if.current.clone(), build.clone(), packages.collect())
                        .into(),
                ));
            }
            Command::CopyIni => {
                let mut text = Vec::new();
                // Writing to memory cannot fail.
                let _ = report::write_ini_lines(&mut text, build.management());
                let text = String::from_utf8_lossy(&text).into_owned();
                context.copy_text(text.clone());
                self.dialogs.copied = Some(text);
            }
            Command::SaveWhatIf if !self.what_if.current.is_empty() => {
                self.ask_where_to_save_what_if(&session, None)
            }
            _ => {}
        }
    }
}
