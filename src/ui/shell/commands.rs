//! Carries out the commands of menus, buttons and shortcuts.

use super::app::App;
use super::apply::names;
use super::dialogs;
use super::file_purpose::Purpose;
use super::forms::Form;
use crate::audit::{Kinds, Node, Source, short_name};
use crate::manage::{Edits, Mode, Scan};
use crate::mount::path;
use crate::report::{Format, number, text};
use crate::ui::kit::Job;
use crate::ui::state::{Action, Command, MapPlace, Request, Target, ViewId, Visit};
use crate::{Build, OpenOptions, audit};

impl App {
    /// Returns the action that the command comes down to. With none it is done already, or it needs a
    /// build while none is open.
    pub fn run(&mut self, context: &egui::Context, command: Command) -> Option<Action> {
        let session = self.session.clone();
        let build = session.as_ref().map(|session| session.build.clone());
        let selected = self.selection.nodes().clone();
        let managed = |build: &Build| {
            let primaries = Vec::from_iter(
                selected.iter().filter_map(|node| node.primary(build)).map(Node::Primary),
            );
            (!primaries.is_empty()).then(|| Source::ManagedBy(names(build, primaries)))
        };
        match command {
            Command::OpenFolder => self.in_dialog(dialogs::pick_folder),
            Command::OpenFile => self.in_dialog(dialogs::pick_file),
            Command::OpenPath => self.dialogs.form = Some(Form::OpenPath { path: String::new() }),
            Command::OpenSample => self.open(Request::Project(Target::default())),
            Command::AddKey => self.ask_for_key(),
            Command::ToggleDetails => self.prefs.details_open ^= true,
            Command::Cancel => {
                self.workers.cancel();
                self.opening = Job::default();
                self.show_true_what_if();
            }
            Command::Reload => match session {
                Some(session) => self.reload(session),
                None => self.reopen(self.unfinished_reload.clone()?),
            },
            Command::Back | Command::Forward => {
                let build = &*build?;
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
                let build = &*build?;
                let package = self.selection.focus()?.package(build)?;
                let stem = build.mounts().roots().file_path(&build.registry().name(package));
                self.files.look_for(format!(
                    "{}.",
                    stem.map_or_else(
                        || short_name(build, package),
                        |stem| path::from_root(&stem).into_owned()
                    )
                ));
                return Some(Action::Show(ViewId::FILES));
            }
            Command::OtherBaseline => self.ask_for_file(&*session?, Purpose::Baseline),
            Command::CheckBudget => self.ask_for_file(&*session?, Purpose::Budget),
            Command::OpenWhatIf => self.ask_for_file(&*session?, Purpose::OpenWhatIf),
            Command::OpenHistory => self.ask_for_file(&*session?, Purpose::History),
            Command::OpenMemoryReport => self.ask_for_file(&*session?, Purpose::MemoryReport),
            Command::CloseMemoryReport => return Some(Action::SetReport(None)),
            Command::SaveSnapshot => self.ask_for_file(&*session?, Purpose::Snapshot),
            Command::SaveReport => self.ask_for_file(&*session?, Purpose::Report),
            Command::ExportPlan => return Some(Action::AskWhereToSavePlan(None)),
            Command::ExportForEditor => self.ask_how_to_export(&*session?),
            Command::ChangeTextures => self.find_selected_textures(&*session?),
            Command::Loader(command) => {
                self.views.get_mut(ViewId::LOADER).run_command(command, &*build?, &selected);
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
                let source = managed(&*build?)?;
                self.go(ViewId::AUDIT, |place| {
                    place.untouched = false;
                    place.add(source);
                });
            }
            Command::RemoveRows | Command::CopyPaths if selected.is_empty() => {}
            Command::RemoveRows => {
                self.with_names(context, &build?, selected, |names| {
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
                let stem = format!("{}-{}", session?.project.name(), build?.info().id);
                self.in_dialog(move || dialogs::pick_export(&stem, format));
            }
            Command::CopyPaths => {
                let build = &*build?;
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
                let source = managed(&*build?)?;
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
                let build = &*build?;
                let has_packages = selected.iter().any(|node| node.package(build).is_some());
                return Some(Action::ShowMap(if has_packages {
                    MapPlace::loaded_by(build, &selected)
                } else {
                    self.place.map.clone()
                }));
            }
            Command::ViewManagement => {
                let build = &*build?;
                let kinds = &mut self.prefs.reference_kinds;
                *kinds =
                    Kinds { hard: false, soft: false, names: false, management: true, ..*kinds };
                let manages = |&primary: &_| build.management().managed(primary).len() > 0;
                let as_manager =
                    |node: &Node| node.primary(build).filter(manages).map_or(*node, Node::Primary);
                return Some(Action::Centre(selected.iter().map(as_manager).collect()));
            }
            Command::AllMaps => {
                let session = session?;
                let management = if session.options.management == Mode::Recorded {
                    Mode::Auto
                } else {
                    session.options.management
                };
                return Some(Action::SetOptions(
                    OpenOptions { all_maps: true, management, ..session.options.clone() }.into(),
                ));
            }
            Command::Undo | Command::Redo => self.step_what_if(session?, command == Command::Undo),
            Command::ResetRules => self.set_edits(session?, Edits::default()),
            Command::AddType => self.ask_for_type(String::new(), Scan::default()),
            Command::AddLabel => self.ask_for_label(build?),
            Command::CopyIni => self.copy_ini_lines(context, &*build?),
            Command::SaveWhatIf if self.what_if.current.is_empty() => {}
            Command::SaveWhatIf => self.ask_where_to_save_what_if(&*session?, None),
        }
        None
    }
}
