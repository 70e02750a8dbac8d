//! Carries out the actions on the what-if: editing, undoing, copying, saving and opening.

use std::path::PathBuf;
use std::sync::Arc;

use super::action::{Action, Command};
use super::app::App;
use super::dialogs;
use super::forms::Form;
use super::rules::forms::{LabelForm, TypeForm};
use super::session::{Request, Session};
use crate::manage::{Edits, Scan};
use crate::report;

/// A larger selection is not offered as the members of a new label.
const MOST_PREFILLED: usize = 200;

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
        self.errands.push(self.workers.start(move || {
            Some(
                Edits::load(path)
                    .map_or_else(|error| Action::Fail(error.to_string()), Action::SetEdits),
            )
        }));
    }

    pub fn save_what_if(&mut self, path: PathBuf) {
        let edits = self.what_if.current.clone();
        self.errands.push(self.workers.start(move || {
            Some(edits.save(&path).map_or_else(
                |error| Action::Fail(error.to_string()),
                |()| Action::Say(format!("Saved the what-if to {}", path.display())),
            ))
        }));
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
                    .filter(|nodes| nodes.len() <= MOST_PREFILLED)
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
                let stem = session.project.name().to_owned();
                self.errands.push(self.workers.ask(move || dialogs::pick_what_if(Some(&stem))));
            }
            Command::OpenWhatIf => {
                self.errands.push(self.workers.ask(|| dialogs::pick_what_if(None)))
            }
            _ => {}
        }
    }
}
