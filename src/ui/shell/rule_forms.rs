//! The fields of the dialogs that add a type or a label to the what-if.

use std::sync::Arc;

use egui::Ui;

use crate::manage::{Edits, Members, RuleEdit, Scan};
use crate::name::{ObjectPath, PackageName};
use crate::ui::kit::{foreign, note, palette, widgets};
use crate::ui::state::Action;
use crate::{Build, audit};

const CAPTION_WIDTH: f32 = 92.0;

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

/// `/Game/A` for `Content/A/` or `A` too.
fn folder(typed: &str) -> String {
    let typed = typed.trim().replace('\\', "/");
    let typed = typed.trim_end_matches('/');
    if typed.starts_with('/') {
        typed.to_owned()
    } else {
        format!("/Game/{}", crate::name::fold::strip_prefix(typed, "Content/").unwrap_or(typed))
    }
}

fn caption(ui: &mut Ui, name: &str) {
    let left = ui.cursor().left();
    ui.label(name);
    ui.add_space((left + CAPTION_WIDTH - ui.cursor().left()).max(0.0));
}

fn line(ui: &mut Ui, name: &str, text: &mut String, hint: &str) {
    ui.horizontal(|ui| {
        caption(ui, name);
        if name == "Name" {
            widgets::first_field(ui, widgets::text_edit(text, hint), name)
        } else {
            drop(widgets::field(ui, widgets::text_edit(text, hint), name))
        }
    });
}

/// The two rules that a new type or label is nearly always made for.
#[derive(Default)]
struct Numbers {
    priority: String,
    chunk: String,
}

impl Numbers {
    fn fields(&mut self, ui: &mut Ui, usual_priority: &str) {
        ui.horizontal(|ui| {
            caption(ui, "Priority");
            widgets::field(
                ui,
                widgets::text_edit(&mut self.priority, usual_priority).desired_width(110.0),
                "Priority",
            );
            ui.add_space(12.0);
            ui.label("Chunk");
            widgets::field(
                ui,
                widgets::text_edit(&mut self.chunk, "Not set").desired_width(110.0),
                "Chunk",
            );
        });
    }

    fn edit(&self) -> Result<RuleEdit, String> {
        let parse = |text: &str| {
            text.parse()
                .map(Some)
                .map_err(|_| "A priority and a chunk are whole numbers, 0 or more.".to_owned())
        };
        let [priority, chunk] = [&self.priority, &self.chunk]
            .map(|text| Some(text.trim()).filter(|text| !text.is_empty()).map(parse).transpose());
        Ok(RuleEdit { priority: priority?, chunk: chunk?, ..RuleEdit::default() })
    }
}

fn checked_name(name: &str) -> Result<&str, String> {
    match name.trim() {
        "" => Err(String::new()),
        name if name.contains(|c: char| !c.is_alphanumeric() && !"_-".contains(c)) => {
            Err("A name has only letters, digits, _ and -.".to_owned())
        }
        name => Ok(name),
    }
}

/// Shows why the fields are not complete. An empty reason is one that needs no words.
fn outcome(ui: &mut Ui, edits: Result<Edits, String>) -> Option<Action> {
    edits
        .inspect_err(|why| drop(ui.label(foreign(why).color(palette(ui).warning))))
        .ok()
        .map(Action::SetEdits)
}

pub(super) struct TypeForm {
    edits: Edits,
    name: String,
    base_class: String,
    blueprints: bool,
    folders: String,
    assets: String,
    numbers: Numbers,
}

impl TypeForm {
    pub fn new(
        edits: Edits,
        name: String,
        Scan { base_class, blueprints, directories, specific_assets }: Scan,
    ) -> Self {
        Self {
            edits,
            name,
            base_class,
            blueprints,
            folders: directories.join(", "),
            assets: specific_assets.join(", "),
            numbers: Numbers::default(),
        }
    }

    pub fn fields(&mut self, ui: &mut Ui) -> Option<Action> {
        line(ui, "Name", &mut self.name, "SharedArt");
        line(ui, "Folders", &mut self.folders, "/Game/Art/Shared, /Game/Props");
        line(ui, "Other assets", &mut self.assets, "Packages outside those folders, if any");
        line(
            ui,
            "Base class",
            &mut self.base_class,
            "Any; or Texture2D, or /Script/MyGame.ItemData",
        );
        self.numbers.fields(ui, "1");
        ui.checkbox(&mut self.blueprints, "The assets are Blueprints of that class");
        note(
            ui,
            "Each asset there that has no id of another type becomes a primary asset. Give a class of your game's own with its /Script path, so that the ini line works.",
        );
        outcome(ui, self.edits())
    }

    fn edits(&self) -> Result<Edits, String> {
        let (name, numbers) = (checked_name(&self.name)?, self.numbers.edit()?);
        let base_class = match self.base_class.trim() {
            "" | "Object" => "/Script/CoreUObject.Object".to_owned(),
            class if class.contains('/') => class.to_owned(),
            class => format!("/Script/Engine.{class}"),
        };
        let scan = Scan {
            base_class,
            blueprints: self.blueprints,
            directories: items(&self.folders).map(folder).collect(),
            specific_assets: items(&self.assets).map(str::to_owned).collect(),
        };
        if scan.directories.is_empty() && scan.specific_assets.is_empty() {
            return Err(String::new());
        }
        let mut edits = self.edits.clone();
        let rules = edits.add_type(name, scan);
        *rules = numbers.after(*rules);
        Ok(edits)
    }
}

pub(super) struct LabelForm {
    edits: Edits,
    build: Arc<Build>,
    name: String,
    folder: String,
    assets: String,
    numbers: Numbers,
    recursive: bool,
    /// The text of `assets` when it was last looked up, and the packages that it names.
    found: (String, Result<Vec<String>, String>),
}

impl LabelForm {
    /// It starts with the selected packages as its members.
    pub fn new(edits: Edits, build: Arc<Build>, selected: Vec<String>) -> Self {
        let assets = selected.join(", ");
        Self {
            edits,
            build,
            name: String::new(),
            folder: String::new(),
            found: (assets.clone(), Ok(selected)),
            assets,
            numbers: Numbers::default(),
            recursive: false,
        }
    }

    pub fn fields(&mut self, ui: &mut Ui) -> Option<Action> {
        line(ui, "Name", &mut self.name, "Label_Desert");
        line(ui, "Folder", &mut self.folder, "Labels all that is in it, such as /Game/Desert");
        line(ui, "Assets", &mut self.assets, "Names or paths, parted by commas");
        self.numbers.fields(ui, "0");
        ui.checkbox(&mut self.recursive, "Also manage what these refer to");
        note(
            ui,
            "A label on a map passes its chunk on to all that the map manages. Its cook rule can be set in the list afterwards.",
        );
        if self.found.0 != self.assets {
            self.found =
                (self.assets.clone(), items(&self.assets).map(|name| self.package(name)).collect());
        }
        outcome(ui, self.edits())
    }

    fn package(&self, name: &str) -> Result<String, String> {
        let registry = self.build.registry();
        let package = registry.find(ObjectPath::parse(name).package).map(Ok).or_else(|| {
            audit::find_exactly(&self.build, name).map(|node| node.package(&self.build)).transpose()
        });
        let missing = || format!("This build has no asset {}.", PackageName(name).short_name());
        package.ok_or_else(missing)?.map(|package| registry.name(package).into_owned()).map_err(
            |error| {
                if matches!(error, crate::Error::NotFound { .. }) {
                    missing()
                } else {
                    error.to_string()
                }
            },
        )
    }

    fn edits(&self) -> Result<Edits, String> {
        let assets = self.found.1.clone()?;
        let (name, numbers) = (checked_name(&self.name)?, self.numbers.edit()?);
        let members = Members {
            directory: Some(self.folder.trim()).filter(|typed| !typed.is_empty()).map(folder),
            assets,
        };
        if members == Members::default() {
            return Err(String::new());
        }
        let mut edits = self.edits.clone();
        let rules = edits.add_label(name, members);
        *rules = RuleEdit { recursive: self.recursive.then_some(true), ..numbers };
        Ok(edits)
    }
}
