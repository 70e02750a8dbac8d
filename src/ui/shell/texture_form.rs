//! The form that adds a texture edit to the what-if.

use egui::Ui;

use crate::manage::{Edits, TextureEdit};
use crate::report::counted;
use crate::ui::kit::{note, widgets};
use crate::ui::state::Action;

const CAPS: [u32; 5] = [256, 512, 1024, 2048, 4096];

pub(super) struct TextureForm {
    edits: Edits,
    /// The textures that the selection is or loads.
    selected: Vec<String>,
    uses_selection: bool,
    folder: String,
    group: String,
    max_size: Option<u32>,
    compress: bool,
}

impl TextureForm {
    pub fn new(edits: Edits, selected: Vec<String>) -> Self {
        let (uses_selection, [folder, group]) = (!selected.is_empty(), Default::default());
        Self {
            edits,
            selected,
            uses_selection,
            folder,
            group,
            max_size: Some(1024),
            compress: false,
        }
    }

    /// What the form would do, if it changes anything.
    pub fn fields(&mut self, ui: &mut Ui) -> Option<Action> {
        ui.add_enabled_ui(!self.selected.is_empty(), |ui| {
            let label = format!(
                "The selection, with all that it loads: {}",
                counted(self.selected.len(), "texture")
            );
            ui.radio_value(&mut self.uses_selection, true, label);
        });
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.uses_selection, false, "A folder");
            let typed = widgets::field(
                ui,
                widgets::text_edit(&mut self.folder, "such as /Game/Props; empty for all"),
                "Folder",
            );
            self.uses_selection &= !typed.changed();
        });
        ui.horizontal(|ui| {
            ui.label("Only the texture group");
            widgets::field(
                ui,
                widgets::text_edit(&mut self.group, "such as World; empty for any"),
                "Texture group",
            );
        });
        ui.horizontal(|ui| {
            ui.label("Maximum Texture Size");
            ui.selectable_value(&mut self.max_size, None, "As it is");
            CAPS.into_iter().for_each(|cap| {
                drop(ui.selectable_value(&mut self.max_size, Some(cap), cap.to_string()))
            });
        });
        ui.checkbox(&mut self.compress, "Compress those that are stored uncompressed");
        note(
            ui,
            "This becomes a part of the what-if, and the Overview shows its effect beside the plan. No file is changed.",
        );

        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let assets = if self.uses_selection {
            self.selected.clone()
        } else {
            Vec::from_iter(given(&self.folder))
        };
        let mut edits = self.edits.clone();
        edits.textures.push(TextureEdit {
            assets,
            group: given(&self.group),
            max_size: self.max_size,
            compress: self.compress,
        });
        (self.max_size.is_some() || self.compress)
            .then(|| Action::Several(vec![Action::SetEdits(edits), Action::ShowTextures]))
    }
}
