//! The question about unsaved rule edits, asked before an action that would drop them.

use crate::report::counted;
use crate::ui::state::Action;

/// An action that is held back until the user has saved or discarded the edits.
pub(super) struct Leaving {
    pub edits: usize,
    pub next: Action,
}

impl Leaving {
    /// Returns whether it should close.
    pub fn show(&self, ui: &mut egui::Ui, actions: &mut Vec<Action>) -> bool {
        let what = if matches!(self.next, Action::Quit) {
            "Closing the window"
        } else {
            "Opening another project"
        };
        ui.label(format!(
            "{what} drops the what-if, which has {} and is not saved.",
            counted(self.edits, "edit")
        ));
        let next = || Box::new(self.next.clone());
        let buttons = ui.horizontal(|ui| {
            let saves = ui
                .button("Save first…")
                .clicked()
                .then(|| Action::AskWhereToSaveWhatIf(Some(next())));
            let discards = ui.button("Discard").clicked().then(|| Action::DiscardingEdits(next()));
            let answer = saves.or(discards);
            let is_answered = ui.button("Cancel").clicked() || answer.is_some();
            actions.extend(answer);
            is_answered
        });
        buttons.inner
    }
}
