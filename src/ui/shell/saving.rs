//! Asks for the path of a file, and saves the table, a snapshot or a report.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::app::App;
use super::dialogs::safe_stem;
use super::file_purpose::Purpose;
use super::forms::Form;
use crate::audit::{self, Budget, Cells, Column, Patch};
use crate::report::{Answer, Format, Report, TableAnswer};
use crate::size_text::counted;
use crate::ui::state::{Action, Session};
use crate::{Progress, Result, save, snapshot};

/// A path in the home folder that nothing has yet. Its name starts with the project's.
pub(super) fn free_path(session: &Session, name: &str, ending: &str) -> String {
    let (home, stem) = (
        std::env::home_dir().unwrap_or_default(),
        safe_stem(&format!("{}{name}", session.project.name())),
    );
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!("_{number}")));
    let mut paths = numbers.map(|number| home.join(format!("{stem}{number}{ending}")));
    paths.find(|path| !path.exists()).unwrap_or_default().display().to_string()
}

impl App {
    pub fn ask_for_file(&mut self, session: &Session, purpose: Purpose) {
        let of_build = |extension: &str| {
            free_path(session, &format!("-{}", session.build.info().id), &format!(".{extension}"))
        };
        let picked =
            |path: &Option<PathBuf>| path.clone().unwrap_or_default().display().to_string();
        let path = match purpose {
            Purpose::Snapshot => of_build(snapshot::EXTENSION),
            Purpose::Report => of_build("html"),
            Purpose::Plan(None) => free_path(session, "_plan", ""),
            Purpose::Plan(Some(step)) => free_path(session, &format!("_step_{step}"), ""),
            Purpose::Budget => picked(&self.picks.budget),
            Purpose::History => picked(&self.picks.history),
            Purpose::Baseline | Purpose::OpenWhatIf | Purpose::MemoryReport => String::new(),
        };
        self.dialogs.form = Some(Form::File { purpose, path, with_charts: false });
    }

    pub fn save_in_background(
        &mut self,
        session: Arc<Session>,
        path: PathBuf,
        save: impl FnOnce(&Session, &Path, &Progress) -> Result<()> + Send + 'static,
    ) {
        self.in_background(move |progress| {
            session.project.refuse_as_output(&path)?;
            save(&session, &path, progress)?;
            Ok(Action::Say(format!("Saved {}", path.display())))
        });
    }

    pub fn export(&mut self, session: Arc<Session>, path: PathBuf, format: Format) {
        let (query, mut columns) = (self.place.query.clone(), self.prefs.shown_columns());
        if !columns.contains(&Column::PACKAGE) {
            columns.push(Column::PACKAGE);
        }
        self.in_background(move |progress| {
            let build = &session.build;
            session.project.refuse_as_output(&path)?;
            let table = audit::Table::read(build, &query, progress)?;
            let cells = Cells::read_all(build, &columns, table.rows(), progress)?;
            save::save(&path, |out| {
                TableAnswer { build, rows: table.rows(), cells }.write(out, format)
            })?;
            Ok(Action::Say(format!(
                "Exported {} to {}",
                counted(table.rows().len(), "row"),
                path.display()
            )))
        });
    }

    pub fn save_snapshot(&mut self, session: Arc<Session>, path: PathBuf) {
        self.save_in_background(session, path, |session, path, progress| {
            snapshot::save(&session.build, session.project.name(), None, path, progress)
        });
    }

    pub fn save_report(&mut self, session: Arc<Session>, path: PathBuf, with_charts: bool) {
        let (old, budget, platforms) = (
            self.panels.baseline.build().cloned(),
            self.picks.budget.clone(),
            self.picks.platforms(),
        );
        self.save_in_background(
            session,
            path,
            move |Session { project, build, .. }, path, progress| {
                let old = old.as_deref();
                let baseline_file = old.map(|old| PathBuf::from(&old.info().path));
                save::refuse_input(path, budget.iter().chain(&baseline_file))?;
                let verdicts = budget
                    .map(|file| Budget::load(file)?.0.check(build, old, platforms, progress))
                    .transpose()?;
                let patch = old.map(|old| Patch::of(old, build, progress)).transpose()?;
                let report = Report::of(
                    project.name(),
                    build,
                    old.zip(patch.as_ref()),
                    verdicts.as_deref(),
                    progress,
                )?;
                report.save(
                    path,
                    with_charts.then(|| path.with_extension("charts")).as_deref(),
                    false,
                )
            },
        );
    }
}
