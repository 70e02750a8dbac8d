//! What the search finds in the project's `Content` that the cook lacks, and why.

use egui::{Panel, RichText, Ui};

use crate::audit::links::uncooked;
use crate::audit::links::uncooked::Uncooked;
use crate::name::PackageName;
use crate::report::{counted, grouped, uncooked_caveat, uncooked_text};
use crate::ui::kit::{Job, facts, foreign, theme, widgets};
use crate::ui::state::ViewContext;
use crate::{Build, Progress, Result};

const MAX_LISTED: usize = 5;

#[derive(Default)]
struct Found {
    count: usize,
    first: Vec<Uncooked>,
}

#[derive(Default)]
pub(super) struct NotCooked {
    asking: Job<String, Found>,
}

fn search(build: &Build, filter: &str, progress: &Progress) -> Result<Found> {
    let words = filter.split_whitespace().map(|word| {
        ["name:", "name=", "path:"]
            .iter()
            .find_map(|field| word.strip_prefix(field))
            .unwrap_or(word)
    });
    let words = Vec::from_iter(words);
    // An uncooked package has no figures, so only a search by name can be about one.
    if words.is_empty()
        || words.iter().any(|word| word.contains([':', '=', '<', '>']) || word.starts_with('-'))
    {
        return Ok(Found::default());
    }
    let names = uncooked::search(build, &words, progress)?;
    let first = names.iter().take(MAX_LISTED).map(|name| Uncooked::of(build, name, progress));
    Ok(Found { count: names.len(), first: first.collect::<Result<_>>()? })
}

impl NotCooked {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        // Once the user has stopped the reading of `Content`, no search starts it again.
        if !self.asking.is_stopped() {
            shared.ask(
                &mut self.asking,
                shared.place.query.filter.clone(),
                |build, filter, progress| search(build, filter, progress),
            );
        }
    }

    /// Fills the view, where the table has no match. Returns whether there was anything to show.
    pub fn show_as_result(&self, ui: &mut Ui) -> bool {
        let Some(Found { count: count @ 1.., first }) = self.asking.success() else { return false };
        let title = match &first[..] {
            [only] => format!(
                "{} was not cooked",
                crate::report::text::shortened(PackageName(&only.package).short_name(), 60)
            ),
            _ => format!("In Content, but not cooked: {}", counted(*count, "package")),
        };
        widgets::empty_state(
            ui,
            &title,
            first.first().and_then(uncooked_caveat).as_deref().unwrap_or_default(),
            |ui| {
                for one in first {
                    widgets::wrapped(ui, foreign(&one.package).strong());
                    widgets::wrapped(ui, foreign(&uncooked_text(one)));
                }
                facts::and_more(ui, *count, first.len());
            },
        );
        true
    }

    /// Under a table that has matches too.
    pub fn show(&self, ui: &mut Ui) {
        let Some(Found { count: count @ 1.., first }) = self.asking.success() else { return };
        Panel::bottom("not cooked").frame(theme::bar(ui, 6)).resizable(false).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            widgets::caption(
                ui,
                &format!("In Content, but not cooked: {}", counted(*count, "package")),
            );
            for one in first {
                ui.horizontal(|ui| {
                    let name = PackageName(&one.package);
                    widgets::line(ui, foreign(name.short_name()).strong());
                    widgets::line(ui, foreign(name.folder()).weak());
                    widgets::line(ui, foreign(&uncooked_text(one)));
                });
            }
            if *count > first.len() {
                let more = format!(
                    "and {} more; type more of the name",
                    grouped((count - first.len()) as u64)
                );
                ui.label(RichText::new(more).small().weak());
            }
            first.first().and_then(uncooked_caveat).inspect(|caveat| facts::note(ui, caveat));
        });
    }
}
