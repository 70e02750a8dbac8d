//! Selects rows by mouse and by keyboard.

use egui::{Key, Modifiers, Ui};

use crate::audit::Node;
use crate::ui::kit::{Scroll, widgets};
use crate::ui::state::{Command, Selection, ViewContext};

#[derive(Default)]
pub(super) struct Cursor {
    row: Option<usize>,
    /// Where a Shift range starts.
    anchor: Option<usize>,
}

impl Cursor {
    pub fn at(row: Option<usize>) -> Self {
        Self { row, anchor: row }
    }

    pub fn click(
        &mut self,
        row: usize,
        rows: &[Node],
        modifiers: Modifiers,
        selection: &mut Selection,
    ) {
        match self.anchor.filter(|_| modifiers.shift) {
            Some(anchor) => {
                selection.set(&rows[anchor.min(row)..=anchor.max(row)], Some(rows[row]))
            }
            None => {
                if modifiers.command {
                    selection.toggle(rows[row])
                } else {
                    selection.only(rows[row])
                }
                self.anchor = Some(row);
            }
        }
        self.row = Some(row);
    }

    /// Returns the row that the keys moved to. `rows` must not be empty.
    pub fn handle_keys(
        &mut self,
        ui: &Ui,
        rows: &[Node],
        scroll: &Scroll,
        shared: &mut ViewContext<'_>,
    ) -> Option<usize> {
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        let modifiers = ui.input(|input| input.modifiers);
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::A)) {
            shared.selection.set(rows, shared.selection.focus());
        } else if pressed(Key::Escape) {
            shared.selection.clear();
        }
        for (wanted, command) in [
            (widgets::copy_requested(ui), Command::CopyPaths),
            (pressed(Key::Delete), Command::RemoveRows),
            (pressed(Key::Enter) && shared.selection.focus().is_some(), Command::ViewReferences),
        ] {
            shared.actions.extend(wanted.then(|| command.into()));
        }

        let row = scroll.step(ui, self.row, rows.len())?;
        self.click(
            row,
            rows,
            Modifiers { shift: modifiers.shift, ..Modifiers::NONE },
            shared.selection,
        );
        Some(row)
    }
}
