//! Carries out the actions that act on a size: exporting a plan or a selection, and trying smaller textures.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::forms::Form;
use super::saving::free_path;
use super::texture_form::TextureForm;
use crate::audit::Node;
use crate::audit::memory::loads::Loads;
use crate::audit::plan::Plan;
use crate::audit::textures::model::is_texture_asset;
use crate::report::{self, Handoff, counted};
use crate::save;
use crate::ui::state::{Action, Session};

impl App {
    /// The same choices give the same plan, so it is made again here.
    pub fn save_plan(&mut self, session: Arc<Session>, folder: PathBuf, step: Option<usize>) {
        let options = match self.plan.options() {
            Ok(options) => options,
            Err(error) => return self.dialogs.failures.push(error.to_string()),
        };
        self.in_background(move |progress| {
            let plan = Plan::of(&session.build, &options, progress)?;
            let files = report::save_plan(&session.build, &plan, step, &folder, progress)?;
            Ok(Action::Say(format!(
                "Saved {} in {}",
                counted(files.len(), "file"),
                folder.display()
            )))
        });
    }

    pub fn ask_how_to_export(&mut self, session: &Session) {
        let path = free_path(session, "_selection", ".collection");
        self.dialogs.form = Some(Form::Handoff { form: Handoff::Collection, path });
    }

    pub fn export_for_editor(&mut self, session: Arc<Session>, form: Handoff, path: PathBuf) {
        let (build, nodes) = (session.build.clone(), self.selection.nodes().clone());
        self.save_in_background(session, path, move |_, path, _| {
            let bytes = form.bytes(&build, &Node::packages(&build, &nodes))?;
            save::refuse_project_file(path)?;
            save::save(path, |out| out.write_all(&bytes))
        });
    }

    pub fn find_selected_textures(&mut self, session: &Session) {
        let (build, nodes) = (session.build.clone(), self.selection.nodes().clone());
        self.in_background(move |progress| {
            let selected = Node::packages(&build, &nodes);
            let is_selected: foldhash::HashSet<_> = selected.iter().collect();
            // A project cannot change the engine's textures, so those count only if they were picked.
            let textures =
                Loads::read(&build, progress)?.with(&build, &selected).into_iter().filter(|one| {
                    is_texture_asset(&build, *one)
                        && (!build.is_engine_content(*one) || is_selected.contains(one))
                });
            Ok(Action::AskAboutTextures(
                textures.map(|one| build.registry().name(one).into_owned()).collect(),
            ))
        });
    }

    pub fn ask_about_textures(&mut self, selected: Vec<String>) {
        self.dialogs.form =
            Some(Form::Textures(TextureForm::new(self.what_if.current.clone(), selected).into()));
    }
}
