//! The text fields and notes that forms are made of.

use egui::{TextEdit, Ui};

use super::{theme, widgets};

pub(crate) fn field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .hint_text(hint)
        .margin(theme::FIELD_MARGIN)
        .desired_width(f32::INFINITY)
}

/// The first field has the keyboard unless something else has it.
pub(crate) fn first_field(ui: &mut Ui, field: TextEdit<'_>, name: &str) {
    let field = widgets::field(ui, field, name);
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
}
