//! Draws memory with its split by class and by texture group.

use egui::{RichText, Ui};

use crate::audit::memory::figures::{FULLY_STREAMED, RESIDENT};
use crate::audit::memory::{Memory, MemoryUse};
use crate::report::{FROM_FILES, counted, memory_texts};
use crate::ui::kit::facts::{folding, two_values};
use crate::ui::kit::{and_more, fact, foreign, note};

const MAX_LISTED: usize = 6;

/// `id` tells its folding lists from those of another such table.
pub(crate) fn show(ui: &mut Ui, id: &str, memory: &Memory) {
    for (figure, text) in [&RESIDENT, &FULLY_STREAMED].into_iter().zip(memory_texts(&memory.total))
    {
        fact(ui, figure.title, &text).on_hover_text(figure.help);
    }
    for (title, shares) in
        [("By class", &memory.classes), ("By texture group", &memory.texture_groups)]
    {
        if memory.total.packages > 1 && !shares.is_empty() {
            folding(ui, title, &format!("{id} {title}"), true, |ui| list(ui, shares));
        }
    }
    note(ui, &format!("In {}. {FROM_FILES}", counted(memory.total.packages, "package")));
    memory.cause().inspect(|missing| note(ui, missing.explanation()));
}

fn list(ui: &mut Ui, shares: &[(String, MemoryUse)]) {
    let heading = |text| RichText::new(text).small().weak();
    two_values(ui, heading(""), ["Resident", "Streamed"].map(heading));
    for (name, share) in shares.iter().take(MAX_LISTED) {
        two_values(ui, foreign(name).weak(), memory_texts(share).map(RichText::new))
            .on_hover_text(counted(share.packages, "package"));
    }
    and_more(ui, shares.len(), MAX_LISTED);
}
