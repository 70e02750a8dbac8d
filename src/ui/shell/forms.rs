//! The modal dialogs that ask for something: a path, a container, a key, a folder, a type, a label.

use egui::{Button, Key, Modifiers, Ui};

use super::file_purpose::Purpose;
use super::rule_forms::{LabelForm, TypeForm};
use super::texture_form::TextureForm;
use crate::mount::Overwrite;
use crate::report::Handoff;
use crate::ui::kit::widgets::first_field;
use crate::ui::kit::{foreign, note, palette, widgets};
use crate::ui::state::{Action, Browsing, Extraction, MountEdit, Request};

pub(super) enum Form {
    OpenPath {
        path: String,
    },
    Mount {
        path: String,
        priority: String,
        mount_point: String,
    },
    Extract {
        what: Extraction,
        path: String,
        replace: bool,
    },
    File {
        purpose: Purpose,
        path: String,
        with_charts: bool,
    },
    /// With what to do once it is saved.
    SaveWhatIf {
        path: String,
        next: Option<Box<Action>>,
    },
    Handoff {
        form: Handoff,
        path: String,
    },
    Textures(Box<TextureForm>),
    Type(Box<TypeForm>),
    Label(Box<LabelForm>),
    /// The key lives only here and in the open project. `retry` is what failed for lack of it.
    Key {
        reason: String,
        typed: String,
        retry: Option<Box<Request>>,
    },
}

/// Explorer's "Copy as path" adds quotes.
fn unquoted(path: &str) -> &str {
    path.trim().trim_matches('"')
}

fn path_field(
    ui: &mut Ui,
    path: &mut String,
    hint: &str,
    browse: Action,
    actions: &mut Vec<Action>,
) {
    ui.horizontal(|ui| {
        widgets::first_field(
            ui,
            widgets::text_edit(path, hint).desired_width(ui.available_width() - 84.0),
            "Path",
        );
        actions.extend(ui.button("Browse…").clicked().then_some(browse));
    });
}

impl Form {
    pub fn title(&self) -> &'static str {
        match self {
            Self::OpenPath { .. } => "Open Path",
            Self::Mount { .. } => "Mount a container",
            Self::Extract { .. } => "Extract files",
            Self::Key { .. } => "Encryption key",
            Self::File { purpose, .. } => purpose.words()[0],
            Self::SaveWhatIf { .. } => "Save the what-if",
            Self::Handoff { .. } => "Export for the editor",
            Self::Textures(_) => "What if these textures were smaller?",
            Self::Type(_) => "Primary asset type",
            Self::Label(_) => "New label",
        }
    }

    pub fn set_path(&mut self, chosen: String) {
        if let Self::OpenPath { path }
        | Self::Mount { path, .. }
        | Self::Extract { path, .. }
        | Self::Handoff { path, .. }
        | Self::SaveWhatIf { path, .. }
        | Self::Key { typed: path, .. }
        | Self::File { path, .. } = self
        {
            *path = chosen;
        }
    }

    /// Returns whether it should close.
    pub fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> bool {
        let entered = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let (verb, action) = self.fields(ui, actions);
        let buttons = ui.horizontal(|ui| {
            let confirmed = (ui.add_enabled(action.is_some(), Button::new(verb)).clicked()
                || entered)
                && action.is_some();
            actions.extend(action.filter(|_| confirmed));
            ui.button("Cancel").clicked() || confirmed
        });
        buttons.inner
    }

    /// The word on its button, and what that would do if the fields are complete.
    fn fields(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> (&'static str, Option<Action>) {
        let given = |path: &str| {
            Some(unquoted(path)).filter(|path| !path.is_empty()).map(std::path::PathBuf::from)
        };

        match self {
            Self::OpenPath { path } => {
                first_field(
                    ui,
                    widgets::text_edit(
                        path,
                        "A project, a packaged game, a cooked or release folder, a registry, a container, a zip or an app package",
                    ),
                    "Path",
                );
                ("Open", given(path).map(Action::for_path))
            }
            Self::Mount { path, priority, mount_point } => {
                path_field(
                    ui,
                    path,
                    "A .pak or .utoc",
                    Action::Browse(Browsing::Container),
                    actions,
                );
                ui.horizontal(|ui| {
                    ui.label("Priority");
                    widgets::field(
                        ui,
                        widgets::text_edit(priority, "by its folder").desired_width(104.0),
                        "Priority",
                    );
                    ui.label("Mount point");
                    widgets::field(ui, widgets::text_edit(mount_point, "its own"), "Mount point");
                });
                let priority = Some(priority.trim())
                    .filter(|text| !text.is_empty())
                    .map(str::parse)
                    .transpose();
                if priority.is_err() {
                    ui.colored_label(palette(ui).error, "A priority is a whole number.");
                }
                note(
                    ui,
                    "The higher order wins a file. A game's own paks have 3 or 4, a container from elsewhere 0, and a name that ends in _P adds a patch bonus.",
                );
                let mount_point =
                    Some(mount_point.trim().to_owned()).filter(|text| !text.is_empty());
                (
                    "Mount",
                    given(path).zip(priority.ok()).map(|(path, priority)| {
                        Action::EditMounts(MountEdit::Mount(path, priority, mount_point))
                    }),
                )
            }
            Self::Extract { what, path, replace } => {
                widgets::wrapped(ui, foreign(&what.description));
                path_field(
                    ui,
                    path,
                    "The folder to write into",
                    Action::Browse(Browsing::Folder),
                    actions,
                );
                ui.checkbox(replace, "Replace files that are there already");
                let overwrite = if *replace { Overwrite::Replace } else { Overwrite::Never };
                (
                    "Extract",
                    given(path).map(|folder| Action::Extract(what.clone(), folder, overwrite)),
                )
            }
            Self::File { purpose, path, with_charts } => {
                let is_new = matches!(purpose, Purpose::Snapshot | Purpose::Report);
                let wanted = if is_new {
                    Browsing::NewFile(crate::mount::path::file_name(path).to_owned())
                } else if matches!(purpose, Purpose::History | Purpose::Plan(_)) {
                    Browsing::Folder
                } else {
                    Browsing::AnyFile
                };
                path_field(ui, path, "Path", Action::Browse(wanted), actions);
                if *purpose == Purpose::Report {
                    ui.checkbox(
                        with_charts,
                        "Also write the charts as SVG and PNG, in a folder beside it",
                    );
                }
                note(ui, purpose.words()[2]);
                (purpose.words()[1], given(path).map(|path| purpose.action(path, *with_charts)))
            }
            Self::SaveWhatIf { path, next } => {
                let wanted = Browsing::NewFile(crate::mount::path::file_name(path).to_owned());
                path_field(ui, path, "Path", Action::Browse(wanted), actions);
                note(
                    ui,
                    "Load it here later, or give it to a command with --what-if. A file of that name is replaced.",
                );
                ("Save", given(path).map(|path| Action::SaveWhatIf(path, next.clone())))
            }
            Self::Handoff { form, path } => {
                let ending = |form: Handoff| format!(".{}", form.words()[2]);
                let before = ending(*form);
                ui.horizontal_wrapped(|ui| {
                    Handoff::ALL
                        .into_iter()
                        .for_each(|one| drop(ui.radio_value(form, one, one.words()[1])))
                });
                if let Some(stem) = path.strip_suffix(&before) {
                    *path = format!("{stem}{}", ending(*form));
                }
                let wanted = Browsing::NewFile(crate::mount::path::file_name(path).to_owned());
                path_field(ui, path, "Path", Action::Browse(wanted), actions);
                note(ui, &format!("{} A file of that name is replaced.", form.words()[3]));
                ("Export", given(path).map(|path| Action::ExportForEditor(*form, path)))
            }
            Self::Textures(form) => ("Try it", form.fields(ui)),
            Self::Type(form) => ("Apply", form.fields(ui)),
            Self::Label(form) => ("Add", form.fields(ui)),
            Self::Key { reason, typed, retry } => {
                widgets::wrapped(ui, foreign(reason));
                ui.horizontal(|ui| {
                    let hint = "64 hex digits, base64, or the path of a Crypto.json";
                    first_field(
                        ui,
                        widgets::text_edit(typed, hint)
                            .password(true)
                            .desired_width(ui.available_width() - 84.0),
                        "Key",
                    );
                    actions.extend(
                        ui.button("Browse…").clicked().then_some(Action::Browse(Browsing::AnyFile)),
                    );
                });
                let keys = crate::mount::Key::from_text_or_file(typed);
                match &keys {
                    Err(error) if !typed.is_empty() => {
                        let text = foreign(&format!("Not a key yet: {error}."))
                            .small()
                            .color(palette(ui).warning);
                        widgets::wrapped(ui, text);
                    }
                    _ => note(ui, "It is kept until the window closes, and is never saved."),
                }
                ("Use key", keys.ok().map(|keys| Action::UseKeys(keys, retry.clone())))
            }
        }
    }
}
