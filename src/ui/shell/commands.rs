//! Carries out the commands of menus, buttons and shortcuts on the open build and its selection.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::apply::names;
use super::dialogs;
use super::forms::Form;
use crate::audit::{self, Column, Kinds, Node, Source};
use crate::manage::Mode;
use crate::mount::path;
use crate::report::{self, Format, number, text};
use crate::ui::state::action::{Action, Command};
use crate::ui::state::place::{ViewId, Visit};
use crate::ui::state::session::Session;
use crate::{OpenOptions, save};

impl App {
    /// Returns the action that the command comes down to, if it is not done already.
    pub fn run(
        &mut self,
        context: &egui::Context,
        session: Arc<Session>,
        command: Command,
    ) -> Option<Action> {
        let build = &session.build.clone();
        let selected = self.selection.nodes().clone();
        let primaries =
            || selected.iter().filter_map(|node| node.primary(build)).map(Node::Primary);
        let managed = || primaries().next().map(|_| Source::ManagedBy(names(build, primaries())));
        match command {
            Command::Reload => self.reload(session),
            Command::Back | Command::Forward => {
                let Visit { place, focus } =
                    self.history.step(command == Command::Back, self.visit())?;
                self.place = place;
                self.selection
                    .set(focus.and_then(|name| audit::by_full_name(build, &name)).as_slice(), None);
            }
            Command::Mount => {
                self.dialogs.form = Some(Form::Mount {
                    path: String::new(),
                    priority: String::new(),
                    mount_point: String::new(),
                })
            }
            Command::Extract => {
                self.dialogs.form = Some(Form::Extract {
                    what: self.views.get_mut(ViewId::FILES).extraction(&self.files)?,
                    path: String::new(),
                    replace: false,
                })
            }
            Command::ShowFiles => {
                let package = self.selection.focus()?.package(build)?;
                let stem = build.mounts().roots().file_path(&build.registry().name(package));
                self.files.look_for(format!(
                    "{}.",
                    stem.map_or_else(
                        || Node::Package(package).short_name(build).into_owned(),
                        |stem| path::from_root(&stem).into_owned()
                    )
                ));
                return Some(Action::Show(ViewId::FILES));
            }
            Command::OtherBaseline
            | Command::CheckBudget
            | Command::OpenWhatIf
            | Command::OpenHistory
            | Command::SaveSnapshot
            | Command::SaveReport => self.ask_for_file(&session, command),
            Command::ExportPlan => return Some(Action::AskWhereToSavePlan(None)),
            Command::ExportForEditor => self.ask_how_to_export(&session),
            Command::ChangeTextures => self.find_selected_textures(&session),
            Command::Load | Command::ChangeState | Command::Unload | Command::UnloadAll => {
                self.views.get_mut(ViewId::LOADER).run_command(command, build, &selected);
                return Some(Action::Show(ViewId::LOADER));
            }
            Command::Search if self.views.get_mut(self.place.view).focus_search() => {}
            Command::Search => {
                self.views.get_mut(ViewId::AUDIT).focus_search();
                return Some(Action::Show(ViewId::AUDIT));
            }
            Command::AddAll => return Some(Action::Add(Source::All)),
            Command::AddManaged => {
                // The selected rows stay, even if they are those that the project opened with.
                let source = managed()?;
                self.go(ViewId::AUDIT, |place| {
                    place.untouched = false;
                    place.add(source);
                });
            }
            Command::RemoveRows if !selected.is_empty() => {
                self.with_names(context, build, selected, |names| {
                    Action::Add(Source::Without(names))
                });
                self.selection.clear();
            }
            Command::Clear => {
                self.go(ViewId::AUDIT, |place| place.replace([]));
                self.selection.clear();
            }
            Command::ExportCsv | Command::ExportJson => {
                let format = if command == Command::ExportCsv { Format::Csv } else { Format::Json };
                let stem = format!("{}-{}", session.project.name(), build.info().id);
                self.pending_tasks
                    .push(self.workers.ask(move || dialogs::pick_export(&stem, format)));
            }
            Command::CopyPaths if !selected.is_empty() => {
                let lines: Vec<String> = selected
                    .iter()
                    .map(|node| text::printable(&node.full_name(build)).into_owned())
                    .collect();
                context.copy_text(lines.join("\n"));
                return Some(Action::Say(format!(
                    "Copied {}",
                    number::counted(lines.len(), "path")
                )));
            }
            Command::AuditSelection if selected.is_empty() => {
                return Some(Action::Show(ViewId::AUDIT));
            }
            Command::AuditSelection => return Some(Action::Audit(selected)),
            Command::AuditManaged => {
                let source = managed()?;
                self.go(ViewId::AUDIT, |place| place.replace([source]));
            }
            Command::ViewReferences if selected.is_empty() => {
                return Some(Action::Show(ViewId::REFERENCES));
            }
            Command::ViewReferences => {
                // Asking for references after asking for management alone should show some.
                let kinds = &mut self.prefs.reference_kinds;
                if !kinds.hard && !kinds.soft && !kinds.names {
                    (kinds.hard, kinds.soft) = (true, true);
                }
                return Some(Action::Centre(selected));
            }
            Command::ViewSizeMap => {
                let package = self.selection.focus().and_then(|node| node.package(build));
                return Some(Action::ShowMap(self.place.map.around(build, package)));
            }
            Command::ViewManagement => {
                let kinds = &mut self.prefs.reference_kinds;
                *kinds =
                    Kinds { hard: false, soft: false, names: false, management: true, ..*kinds };
                let manages = |&primary: &_| build.management().managed(primary).len() > 0;
                let as_manager =
                    |node: &Node| node.primary(build).filter(manages).map_or(*node, Node::Primary);
                return Some(Action::Centre(selected.iter().map(as_manager).collect()));
            }
            Command::AllMaps => {
                let management = if session.options.management == Mode::Recorded {
                    Mode::Auto
                } else {
                    session.options.management
                };
                return Some(Action::SetOptions(
                    OpenOptions { all_maps: true, management, ..session.options.clone() }.into(),
                ));
            }
            other => self.run_on_what_if(context, session, other),
        }
        None
    }

    pub fn export(&mut self, session: Arc<Session>, path: PathBuf, format: Format) {
        let (query, mut columns) = (self.place.query.clone(), self.prefs.shown_columns());
        if !columns.contains(&Column::Package) {
            columns.push(Column::Package);
        }
        self.pending_tasks.push(self.workers.start(move || {
            let build = &session.build;
            let written = audit::Table::new(build, &query).and_then(|table| {
                session.project.refuse_as_output(&path)?;
                save::save(&path, |out| {
                    report::write_table(out, build, table.rows(), &columns, format)
                })?;
                Ok(format!(
                    "Exported {} to {}",
                    number::counted(table.rows().len(), "row"),
                    path.display()
                ))
            });
            Some(written.map_or_else(|error| Action::Fail(error.to_string()), Action::Say))
        }));
    }
}
