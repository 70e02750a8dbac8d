//! Carries out the actions that take a file: a baseline, a budget, a snapshot, a report and a what-if.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::dialogs::safe_stem;
use super::file_purpose::Purpose;
use super::forms::Form;
use crate::audit::Budget;
use crate::project::SNAPSHOT_EXTENSION;
use crate::report::Report;
use crate::ui::state::action::{Action, Command};
use crate::ui::state::session::Session;
use crate::{Project, save};

impl App {
    pub fn ask_for_file(&mut self, session: &Session, command: Command) {
        let named = |extension: &str| {
            let name = safe_stem(&format!(
                "{}-{}.{extension}",
                session.project.name(),
                session.build.info().id
            ));
            std::env::home_dir().unwrap_or_default().join(name)
        };
        let (purpose, path) = match command {
            Command::SaveSnapshot => (Purpose::Snapshot, named(SNAPSHOT_EXTENSION)),
            Command::SaveReport => (Purpose::Report, named("html")),
            Command::CheckBudget => {
                (Purpose::Budget, self.picks.budget.clone().unwrap_or_default())
            }
            Command::OpenWhatIf => (Purpose::OpenWhatIf, PathBuf::new()),
            Command::OpenHistory => {
                (Purpose::History, self.picks.history.clone().unwrap_or_default())
            }
            _ => (Purpose::Baseline, PathBuf::new()),
        };
        self.dialogs.form =
            Some(Form::File { purpose, path: path.display().to_string(), with_charts: false });
    }

    pub fn save_in_background(
        &mut self,
        project: Project,
        path: PathBuf,
        save: impl FnOnce(&PathBuf) -> crate::Result<()> + Send + 'static,
    ) {
        self.pending_tasks.push(self.workers.start(move || {
            Some(project.refuse_as_output(&path).and_then(|()| save(&path)).map_or_else(
                |error| Action::Fail(error.to_string()),
                |()| Action::Say(format!("Saved {}", path.display())),
            ))
        }));
    }

    pub fn save_snapshot(&mut self, session: Arc<Session>, path: PathBuf) {
        self.save_in_background(session.project.clone(), path, move |path| {
            session.build.save_snapshot(session.project.name(), path)
        });
    }

    pub fn save_report(&mut self, session: Arc<Session>, path: PathBuf, with_charts: bool) {
        let (old, budget) = (self.panels.baseline.build().cloned(), self.picks.budget.clone());
        let check = self.picks.checker();
        self.save_in_background(session.project.clone(), path, move |path| {
            let baseline_file = old.as_ref().map(|old| PathBuf::from(&old.info().path));
            save::refuse_input(path, budget.iter().chain(&baseline_file))?;
            let verdicts = budget
                .map(Budget::load)
                .transpose()?
                .map(|budget| check(&budget, &session.build, old.as_deref()));
            let report = Report::with_verdicts(
                session.project.name(),
                &session.build,
                old.as_deref(),
                None,
                verdicts.as_deref(),
            );
            report.save(path, with_charts.then(|| path.with_extension("charts")).as_deref(), false)
        });
    }
}
