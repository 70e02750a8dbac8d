//! The Compare view: what changed since a baseline, and what that makes of a patch.

mod lists;

use egui::{Button, Panel, RichText, Ui};
use lucide_icons::Icon;

use super::View;
use crate::audit::{Diff, Difference, Facet};
use crate::report::number::{counted, grouped, signed};
use crate::report::patch_text;
use crate::ui::kit::scroll::Scroll;
use crate::ui::kit::task::Latest;
use crate::ui::kit::theme::{self, palette};
use crate::ui::kit::widgets::{self, foreign, glyph};
use crate::ui::state::action::Command;
use crate::ui::state::command_widgets::{command_button, save_buttons};
use crate::ui::state::context::ViewContext;

const KINDS: [&str; 4] = ["Added", "Removed", "Changed", "Moved"];
/// The width from which both lists have room for all their columns.
const SIDE_BY_SIDE: f32 = 820.0;

/// Which of a diff's packages are listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Narrowing {
    hidden: [bool; 4],
    facet: Facet,
    group: Option<String>,
}

#[derive(Default)]
pub(super) struct CompareView {
    comparing: Latest<usize, Option<Diff>>,
    diff: Option<Diff>,
    narrowing: Narrowing,
    /// Each as one of [`KINDS`] and a place in that list.
    rows: Option<(Narrowing, Vec<(usize, usize)>)>,
    scrolls: [Scroll; 2],
}

fn by_kind(diff: &Diff) -> [&[Difference]; 4] {
    [&diff.added, &diff.removed, &diff.changed, &diff.moved]
}

impl View for CompareView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        let baseline = shared.baseline;
        let compared = self.comparing.update(shared.workers, baseline.revision, |_| {
            let (old, new) = (baseline.build().cloned(), shared.session.build.clone());
            move || old.map(|old| Diff::of(&old, &new))
        });
        if let Some(diff) = compared {
            (self.diff, self.rows, self.narrowing.group) = (diff, None, None);
        }
        if let Some(diff) = self
            .diff
            .as_ref()
            .filter(|_| self.rows.as_ref().is_none_or(|(known, _)| *known != self.narrowing))
        {
            let (Narrowing { hidden, facet, group }, lists) = (&self.narrowing, by_kind(diff));
            let mut rows: Vec<_> = (0..4)
                .filter(|&kind| !hidden[kind])
                .flat_map(|kind| (0..lists[kind].len()).map(move |at| (kind, at)))
                .collect();
            rows.retain(|&(kind, at)| {
                group.as_ref().is_none_or(|group| lists[kind][at].is_in(*facet, group))
            });
            rows.sort_by_key(|&(kind, at)| std::cmp::Reverse(lists[kind][at].weight()));
            self.rows = Some((self.narrowing.clone(), rows));
            self.scrolls[1].restart(None);
        }
    }

    fn status(&self) -> String {
        self.rows.as_ref().map(|(_, rows)| counted(rows.len(), "difference")).unwrap_or_default()
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let baseline = shared.baseline;
        ui.horizontal(|ui| {
            baseline.picker(ui, shared.session, shared.actions);
            ui.add_space(8.0);
            for ((name, list), is_hidden) in
                KINDS.iter().zip(self.diff.iter().flat_map(by_kind)).zip(&mut self.narrowing.hidden)
            {
                let switch = ui.add(Button::new((
                    widgets::tick(ui, !*is_hidden),
                    *name,
                    RichText::new(grouped(list.len() as u64)).weak(),
                )));
                if switch.accessible_name(format!("{name}: {}", list.len())).clicked() {
                    *is_hidden ^= true;
                    ui.ctx().request_repaint();
                }
            }
            if ui.available_width() > 290.0 {
                save_buttons(ui, shared.actions);
            }
        });
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let baseline = shared.baseline;
        let mut offer = |ui: &mut Ui| {
            [Command::OtherBaseline, Command::SaveSnapshot]
                .into_iter()
                .for_each(|command| command_button(ui, command, true, shared.actions))
        };
        let (diff, rows) = match (&self.diff, &self.rows, baseline.failure()) {
            (_, _, Some(failure)) => {
                return widgets::empty_state(ui, "The baseline did not open", &failure, offer);
            }
            (Some(diff), Some((_, rows)), None) => (diff, rows),
            _ if baseline.is_opening() || baseline.build().is_some() => {
                return widgets::empty_state(ui, "Comparing", "", |ui| drop(ui.spinner()));
            }
            _ => {
                let hint = "Pick an earlier build or another platform as the baseline above. Or save a snapshot now, and compare with it after the next cook.";
                return widgets::empty_state(
                    ui,
                    "There is nothing to compare with yet",
                    hint,
                    |ui| offer(ui),
                );
            }
        };
        if diff.is_empty() {
            return widgets::empty_state(ui, "No package differs", &diff.notes.join(" "), |_| {});
        }
        Panel::top("totals").frame(theme::bar(ui, 8)).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::figure(ui, "Cooked size", &signed(diff.disk_bytes_delta));
                widgets::figure(ui, "Patch", &patch_text(diff)).on_hover_text("Each added or changed package whole, once for each of its chunks. Shaders and other files are not counted.");
            });
            for note in &diff.notes {
                ui.horizontal(|ui| {
                    ui.colored_label(palette(ui).warning, glyph(Icon::Info));
                    widgets::line(ui, foreign(note).weak());
                });
            }
        });
        let ([groups, packages], room) = (&mut self.scrolls, ui.available_size());
        let panel = if room.x < SIDE_BY_SIDE {
            Panel::top("subtotals above").exact_size((room.y * 0.4).max(135.0))
        } else {
            Panel::left("subtotals").exact_size((room.x * 0.35).clamp(335.0, 420.0))
        };
        panel
            .frame(theme::canvas(ui))
            .resizable(false)
            .show(ui, |ui| lists::subtotals(ui, diff, &mut self.narrowing, groups));
        lists::packages(ui, shared, diff, rows, packages);
    }

    fn needs_baseline(&self) -> bool {
        true
    }
}
