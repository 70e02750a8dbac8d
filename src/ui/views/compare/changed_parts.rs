//! The exports and mips of the selected package that differ from the baseline's, above the details.

use egui::Ui;

use crate::contents::ChangedPart;
use crate::registry::PackageId;
use crate::report::changed_part_text;
use crate::report::number::grouped;
use crate::ui::kit::facts::{fact, note};
use crate::ui::kit::task::Latest;
use crate::ui::kit::widgets;
use crate::ui::state::context::ViewContext;

const MAX_LISTED: usize = 7;

/// The revision of the baseline, and the package.
type Question = (usize, PackageId);
type Answer = (Question, Result<Vec<ChangedPart>, String>);

#[derive(Default)]
pub(super) struct ChangedParts {
    asking: Latest<Question, Answer>,
    answer: Option<Answer>,
}

impl ChangedParts {
    /// Draws nothing unless both builds have the selected package.
    pub fn show(&mut self, ui: &mut Ui, shared: &ViewContext<'_>) {
        let new = &shared.session.build;
        let selected = shared.selection.focus().and_then(|node| node.package(new));
        let Some((package, old)) = selected.zip(shared.baseline.build()) else { return };
        let earlier = old.registry().find(&new.registry().name(package));
        if !new.registry().ships(package) || !earlier.is_some_and(|one| old.registry().ships(one)) {
            return;
        }
        let question = (shared.baseline.revision, package);
        let answered = self.asking.update(shared.workers, question, |_| {
            let (old, new) = (old.clone(), new.clone());
            move || {
                let is_at_hand = new.has_package_bytes(package)
                    && earlier.is_some_and(|earlier| old.has_package_bytes(earlier));
                let parts = match is_at_hand {
                    true => new
                        .changes_inside(&old, &new.registry().name(package))
                        .map_err(|error| error.to_string()),
                    false => Err("Not known: it needs this package's cooked files in both builds."
                        .to_owned()),
                };
                (question, parts)
            }
        });
        self.answer = answered.or(self.answer.take());

        ui.add_space(8.0);
        widgets::caption(ui, "What changed inside");
        ui.spacing_mut().interact_size.y = 19.0;
        match self.answer.as_ref().filter(|answer| answer.0 == question).map(|answer| &answer.1) {
            None => note(ui, "Comparing…"),
            Some(Err(why)) => note(ui, why),
            Some(Ok(parts)) if parts.is_empty() => {
                note(ui, "It has the same bytes in both builds.")
            }
            Some(Ok(parts)) => {
                for part in parts.iter().take(MAX_LISTED) {
                    fact(ui, &part.name, &changed_part_text(part));
                }
                if let Some(more @ 1..) = parts.len().checked_sub(MAX_LISTED) {
                    note(ui, &format!("and {} more", grouped(more as u64)));
                }
            }
        }
        ui.separator();
    }
}
