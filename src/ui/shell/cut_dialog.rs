//! The dialog that shows a [`Cut`].

use egui::{RichText, Ui};
use lucide_icons::Icon;

use crate::audit;
use crate::ui::kit::{and_more, foreign, note, section, widgets};
use crate::ui::state::{Action, Cut};

impl Cut {
    /// Returns whether it should close.
    pub fn show(&self, ui: &mut Ui, actions: &mut Vec<Action>) -> bool {
        (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, 19.0);
        widgets::wrapped(ui, foreign(&self.reference).weak());
        if let Some(sentence) = &self.unloading {
            widgets::wrapped(ui, foreign(sentence).strong());
            section(ui, "On disk");
        }
        ui.label(RichText::new(&self.outcome[0]).strong());
        self.outcome[1..].iter().for_each(|sentence| note(ui, sentence));
        for (heading, lines, count) in self.lists.iter().filter(|list| list.2 > 0) {
            section(ui, heading);
            lines
                .iter()
                .for_each(|[name, value]| drop(crate::ui::kit::facts::fact(ui, name, value)));
            and_more(ui, *count, lines.len());
        }
        ui.add_space(10.0);
        let buttons = ui.horizontal(|ui| {
            let lists =
                widgets::button(ui, Icon::Table, "Audit what drops out", !self.dropped.is_empty())
                    .clicked();
            actions.extend(
                lists.then(|| Action::ListOnly(audit::Source::Named(self.dropped.clone()))),
            );
            ui.button("Close").clicked() || lists
        });
        buttons.inner
    }
}
