//! Carries out the actions that act on a size: exporting a plan or a selection, and trying smaller textures.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::dialogs::safe_stem;
use super::file_purpose::Purpose;
use super::forms::Form;
use super::texture_form::TextureForm;
use crate::audit::memory::loaded_with;
use crate::audit::plan::Plan;
use crate::audit::textures::model::is_texture_asset;
use crate::report::number::counted;
use crate::report::{self, Handoff};
use crate::ui::state::action::Action;
use crate::ui::state::session::Session;
use crate::{Progress, save};

/// A path in the home folder that nothing has yet.
fn free_path(session: &Session, name: &str, ending: &str) -> String {
    let (home, stem) =
        (std::env::home_dir().unwrap_or_default(), safe_stem(session.project.name()));
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!("_{number}")));
    let mut paths = numbers.map(|number| home.join(format!("{stem}_{name}{number}{ending}")));
    paths.find(|path| !path.exists()).unwrap_or_default().display().to_string()
}

impl App {
    pub fn ask_where_to_save_plan(&mut self, session: &Session, step: Option<usize>) {
        let path = free_path(
            session,
            &step.map_or("plan".to_owned(), |number| format!("step_{number}")),
            "",
        );
        self.dialogs.form =
            Some(Form::File { purpose: Purpose::Plan(step), path, with_charts: false });
    }

    /// The same choices give the same plan, so it is made again here.
    pub fn save_plan(&mut self, session: Arc<Session>, folder: PathBuf, step: Option<usize>) {
        let options = match self.plan.options() {
            Ok(options) => options,
            Err(error) => return self.dialogs.failures.push(error.to_string()),
        };
        self.pending_tasks.push(self.workers.start(move || {
            let plan = Plan::of(&session.build, &options, &Progress::default());
            Some(
                match plan.and_then(|plan| report::save_plan(&session.build, &plan, step, &folder))
                {
                    Ok(files) => Action::Say(format!(
                        "Saved {} in {}",
                        counted(files.len(), "file"),
                        folder.display()
                    )),
                    Err(error) => Action::Fail(error.to_string()),
                },
            )
        }));
    }

    pub fn ask_how_to_export(&mut self, session: &Session) {
        let path = free_path(session, "selection", ".collection");
        self.dialogs.form = Some(Form::Handoff { form: Handoff::Collection, path });
    }

    pub fn export_for_editor(&mut self, session: Arc<Session>, form: Handoff, path: PathBuf) {
        let (build, nodes) = (session.build.clone(), self.selection.nodes().clone());
        self.save_in_background(session.project.clone(), path, move |path| {
            let bytes = form.bytes(
                &build,
                &Vec::from_iter(nodes.iter().filter_map(|node| node.package(&build))),
            )?;
            save::refuse_project_file(path)?;
            save::save(path, |out| out.write_all(&bytes))
        });
    }

    pub fn find_selected_textures(&mut self, session: &Session) {
        let (build, nodes) = (session.build.clone(), self.selection.nodes().clone());
        self.pending_tasks.push(self.workers.start(move || {
            let selected = Vec::from_iter(nodes.iter().filter_map(|node| node.package(&build)));
            let is_selected: foldhash::HashSet<_> = selected.iter().collect();
            // A project cannot change the engine's textures, so those count only if they were picked.
            let textures = loaded_with(&build, &selected).into_iter().filter(|one| {
                is_texture_asset(&build, *one)
                    && (!build.is_engine_content(*one) || is_selected.contains(one))
            });
            Some(Action::AskAboutTextures(
                textures.map(|one| build.registry().name(one).into_owned()).collect(),
            ))
        }));
    }

    pub fn ask_about_textures(&mut self, selected: Vec<String>) {
        self.dialogs.form =
            Some(Form::Textures(TextureForm::new(self.what_if.current.clone(), selected).into()));
    }
}
