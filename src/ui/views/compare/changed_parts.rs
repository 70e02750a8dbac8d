//! The exports and mips of the selected package that differ from the baseline's, above the details.

use egui::Ui;

use crate::audit::contents;
use crate::audit::contents::ChangedPart;
use crate::audit::contents::changes::changes;
use crate::registry::PackageId;
use crate::report::changed_part_text;
use crate::ui::kit::{Job, and_more, fact, note, widgets};
use crate::ui::state::ViewContext;

const MAX_LISTED: usize = 7;

/// The revision of the baseline, and the package.
type Question = (usize, PackageId);

#[derive(Default)]
pub(super) struct ChangedParts {
    /// The answer is `None` where the files of one side are not at hand.
    asking: Job<Question, Option<Vec<ChangedPart>>>,
}

impl ChangedParts {
    /// Draws nothing unless both builds have the selected package.
    pub fn show(&mut self, ui: &mut Ui, shared: &ViewContext<'_>) {
        let new = &shared.session.build;

        let Some((package, old)) = shared.focused_package().zip(shared.baseline.build()) else {
            return;
        };
        let earlier = old.registry().find(&new.registry().name(package));
        let Some(earlier) =
            earlier.filter(|&one| old.registry().ships(one) && new.registry().ships(package))
        else {
            return;
        };
        let question = (shared.baseline.revision, package);
        let old = old.clone();
        shared.ask(&mut self.asking, question, move |new, _, progress| {
            if !(contents::has_bytes(new, package, progress)?
                && contents::has_bytes(&old, earlier, progress)?)
            {
                return Ok(None);
            }
            changes(&old, new, &new.registry().name(package), progress).map(Some)
        });
        ui.add_space(8.0);
        widgets::caption(ui, "What changed inside");
        ui.spacing_mut().interact_size.y = 19.0;
        match self.asking.answer_to(&question) {
            None => self.asking.explain(ui, "Comparing…"),
            Some(None) => {
                note(ui, "Not known: it needs this package's cooked files in both builds.")
            }
            Some(Some(parts)) if parts.is_empty() => {
                note(ui, "It has the same bytes in both builds.")
            }
            Some(Some(parts)) => {
                for part in parts.iter().take(MAX_LISTED) {
                    fact(ui, &part.name, &changed_part_text(part));
                }
                and_more(ui, parts.len(), MAX_LISTED);
            }
        }
        ui.separator();
    }
}
