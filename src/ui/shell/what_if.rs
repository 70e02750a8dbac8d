//! Carries out the actions on the what-if: editing, undoing, copying, saving and opening.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::forms::Form;
use super::rule_forms::{LabelForm, TypeForm};
use super::saving::free_path;
use crate::manage::{Edits, Scan};
use crate::ui::state::{Action, Request, Session, ViewId};
use crate::{Build, report};

/// A larger selection is not offered as the members of a new label.
const MAX_PREFILLED: usize = 200;

impl App {
    pub fn set_edits(&mut self, session: Arc<Session>, edits: Edits) {
        if edits.textures.len() > self.what_if.current.textures.len()
            && edits.is_about_textures_alone()
        {
            self.go(ViewId::OVERVIEW, |place| place.shows_textures = true);
        }
        if self.what_if.set(edits) {
            self.recompute(session);
        }
    }

    /// Every request takes the current what-if along, so one that is under way just starts again.
    fn recompute(&mut self, session: Arc<Session>) {
        let running = self.running_request().cloned();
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
        self.in_background(move |_| {
            let (edits, warnings) = Edits::load(&path)?;
            let apply = [Action::SetEdits(edits.clone()), Action::WhatIfIsInFile(edits, path)];
            Ok(Action::Several(
                apply.into_iter().chain(warnings.into_iter().map(Action::Say)).collect(),
            ))
        });
    }

    /// It offers the file that the what-if came from, or else a name that is free.
    pub fn ask_where_to_save_what_if(&mut self, session: &Session, next: Option<Box<Action>>) {
        let path = match &self.what_if.file {
            Some(file) => file.display().to_string(),
            None => free_path(session, "", ".what-if.json"),
        };
        self.dialogs.form = Some(Form::SaveWhatIf { path, next });
    }

    /// `next` is carried out only if that works.
    pub fn save_what_if(
        &mut self,
        session: Arc<Session>,
        path: PathBuf,
        next: Option<Box<Action>>,
    ) {
        let edits = self.what_if.current.clone();
        self.in_background(move |_| {
            session.project.refuse_as_output(&path)?;
            edits.save(&path)?;
            let done = [
                Action::Say(format!("Saved the what-if to {}", path.display())),
                Action::WhatIfIsInFile(edits, path),
            ];
            Ok(Action::Several(done.into_iter().chain(next.map(|next| *next)).collect()))
        });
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

    pub fn step_what_if(&mut self, session: Arc<Session>, backwards: bool) {
        if self.what_if.step(backwards) {
            self.recompute(session);
        }
    }

    pub fn ask_for_label(&mut self, build: Arc<Build>) {
        let selected = self.selection.nodes();
        let offered = if selected.len() <= MAX_PREFILLED { &selected[..] } else { &[] };
        let packages = offered.iter().filter_map(|node| node.package(&build));
        let names = packages.map(|package| build.registry().name(package).into_owned()).collect();
        self.dialogs.form =
            Some(Form::Label(LabelForm::new(self.what_if.current.clone(), build, names).into()));
    }

    pub fn copy_ini_lines(&mut self, context: &egui::Context, build: &Build) {
        let mut text = Vec::new();
        // Writing to memory cannot fail.
        let _ = report::write_ini_lines(&mut text, build.management());
        let text = String::from_utf8_lossy(&text).into_owned();
        context.copy_text(text.clone());
        self.dialogs.copied = Some(text);
    }
}
