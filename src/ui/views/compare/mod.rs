//! The Compare view: what changed since a baseline, and what that makes of a patch.

mod before_after;
mod changed_parts;
mod comparison;
mod history;
mod history_chart;
mod lists;
mod patch_lists;
mod totals;

use std::cell::RefCell;

use comparison::Comparison;
use egui::{Button, Panel, RichText, Ui};

use super::{Details, View};
use crate::audit::{Diff, Difference, Facet, PatchCause};
use crate::history::HistoryBuild;
use crate::report::{counted, grouped};
use crate::ui::kit::{Job, Table, theme, widgets};
use crate::ui::state::{Command, ViewContext, command_button, save_buttons};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Packages,
    Causes,
    RealPatch,
}

/// The baseline's revision, and any two snapshots that stand in for the builds.
type Question = (usize, Option<[HistoryBuild; 2]>);

#[derive(Default)]
pub(super) struct CompareView {
    comparing: Job<Question, Option<Comparison>>,
    /// Why one of those snapshots did not open.
    failure: Option<String>,
    history: history::HistoryPanel,
    comparison: Option<Comparison>,
    before_after: RefCell<before_after::BeforeAfter>,
    changed_parts: RefCell<changed_parts::ChangedParts>,
    page: Page,
    narrowing: Narrowing,
    /// Each as one of [`KINDS`] and a place in that list.
    rows: Option<(Narrowing, Vec<(usize, usize)>)>,
    /// The one cause whose items are listed.
    cause: Option<PatchCause>,
    item_rows: Option<(Option<PatchCause>, Vec<patch_lists::ItemRow>)>,
    /// By page: that of its subtotals, and that of its list.
    tables: [[Table; 2]; 3],
}

fn by_kind(diff: &Diff) -> [&[Difference]; 4] {
    [&diff.added, &diff.removed, &diff.changed, &diff.moved]
}

impl Narrowing {
    fn rows(&self, diff: &Diff) -> Vec<(usize, usize)> {
        let (Self { hidden, facet, group }, lists) = (self, by_kind(diff));
        let mut rows: Vec<_> = (0..4)
            .filter(|&kind| !hidden[kind])
            .flat_map(|kind| (0..lists[kind].len()).map(move |at| (kind, at)))
            .collect();
        rows.retain(|&(kind, at)| {
            group.as_ref().is_none_or(|group| lists[kind][at].is_in(*facet, group))
        });
        rows.sort_by_key(|&(kind, at)| std::cmp::Reverse(lists[kind][at].weight()));
        rows
    }
}

/// Draws a page's subtotals beside the room for its list, or above that in a narrow window.
fn beside_list(ui: &mut Ui, subtotals: impl FnOnce(&mut Ui)) {
    let room = ui.available_size();
    let panel = if room.x < SIDE_BY_SIDE {
        Panel::top("subtotals above").exact_size((room.y * 0.4).max(135.0))
    } else {
        Panel::left("subtotals").exact_size((room.x * 0.35).clamp(350.0, 420.0))
    };
    panel.frame(theme::canvas(ui)).resizable(false).show(ui, subtotals);
}

fn page_tabs(ui: &mut Ui, current: &mut Page, has_real_patch: bool) {
    let pages = [
        (Page::Packages, "Packages", true),
        (Page::Causes, "Patch by cause", true),
        (Page::RealPatch, "Real patch", has_real_patch),
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (page, title, _) in pages.into_iter().filter(|page| page.2) {
            let tab = ui.add(Button::selectable(*current == page, title));
            if tab.accessible_name(format!("Page {title}")).clicked() {
                *current = page;
            }
        }
    });
}

impl CompareView {
    fn show_page(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let Some(comparison) = &self.comparison else { return };
        let [groups, list] = &mut self.tables[self.page as usize];
        let mut nothing = |title, reason| widgets::empty_state(ui, title, reason, |_| {});
        match (self.page, comparison.patch()) {
            (Page::Packages, _) if comparison.lists().is_empty() => {
                nothing("No package differs", "Patch by cause lists any other files that do.");
            }
            (Page::Packages, _) => {
                let (diff, rows) = (comparison.lists(), self.rows.as_ref());
                beside_list(ui, |ui| lists::subtotals(ui, diff, &mut self.narrowing, groups));
                lists::packages(ui, shared, diff, rows.map_or(&[], |rows| &rows.1), list);
            }
            (_, None) => nothing("The patch has not been worked out yet", ""),
            (Page::Causes, Some(patch)) if patch.items.is_empty() => match patch.whole.number() {
                None => nothing("The patch is unknown", "The notes above say what is missing."),
                Some(_) => nothing("Nothing that was compared differs", ""),
            },
            (Page::Causes, Some(patch)) => {
                let rows = self.item_rows.as_ref();
                beside_list(ui, |ui| patch_lists::causes(ui, patch, &mut self.cause, groups));
                patch_lists::items(ui, shared, patch, rows.map_or(&[], |rows| &rows.1), list);
            }
            (Page::RealPatch, Some(patch)) => match &patch.real {
                Some(real) => {
                    beside_list(ui, |ui| patch_lists::real_parts(ui, patch, real, groups));
                    patch_lists::real_items(ui, shared, real, list);
                }
                None => self.page = Page::Causes,
            },
        }
    }
}

impl View for CompareView {
    fn update(&mut self, shared: &mut ViewContext<'_>) {
        let baseline = shared.baseline;
        self.history.update(shared);
        if let Some(compared) = self.comparing.take() {
            self.failure = compared.as_ref().err().map(ToString::to_string);
            let mut comparison = compared.unwrap_or_default();
            comparison.iter_mut().for_each(|comparison| comparison.start_patch(shared.workers));
            (self.comparison, self.rows, self.narrowing.group) = (comparison, None, None);
            (self.item_rows, self.cause) = (None, None);
        }
        let question = (baseline.revision, self.history.jump());
        if self.comparing.is_due(&question) {
            let (old, new) = (baseline.build().cloned(), shared.session.build.clone());
            self.comparing.start(shared.workers, question, move |(_, jump), progress| {
                Ok(match jump {
                    Some([old, new]) => {
                        Some(Comparison::of(old.open(progress)?.into(), new.open(progress)?.into()))
                    }
                    None => old.map(|old| Comparison::of(old, new)),
                })
            });
        }
        let Some(comparison) = &mut self.comparison else { return };
        if comparison.poll() {
            self.rows = None;
            self.tables.as_flattened_mut().iter_mut().for_each(Table::refresh);
        }
        if self.rows.as_ref().is_none_or(|(known, _)| *known != self.narrowing) {
            self.rows = Some((self.narrowing.clone(), self.narrowing.rows(comparison.lists())));
            self.tables[Page::Packages as usize][1].restart(None);
        }
        if let Some(patch) = comparison.patch()
            && self.item_rows.as_ref().is_none_or(|(known, _)| *known != self.cause)
        {
            self.item_rows = Some((self.cause, patch_lists::rows_of(patch, self.cause)));
            self.tables[Page::Causes as usize][1].restart(None);
        }
    }

    fn status(&self) -> String {
        let real = self.comparison.as_ref().and_then(|one| one.patch()?.real.as_ref());
        let counts = match self.page {
            Page::Packages => self.rows.as_ref().map(|rows| counted(rows.1.len(), "difference")),
            Page::Causes => self.item_rows.as_ref().map(|rows| counted(rows.1.len(), "item")),
            Page::RealPatch => real.map(|real| {
                let containers = counted(real.containers.len(), "container");
                format!("{} in {containers}", counted(real.items.len(), "item"))
            }),
        };
        counts.unwrap_or_default()
    }

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let baseline = shared.baseline;
        ui.horizontal(|ui| {
            if self.history.jump().is_none() {
                baseline.picker(ui, shared.session, shared.actions);
            }
            command_button(ui, Command::OpenHistory, true, shared.actions);
            ui.add_space(8.0);
            let listed = self.comparison.iter().filter(|_| self.page == Page::Packages);
            let lists = listed.flat_map(|comparison| by_kind(comparison.lists()));
            for ((name, list), is_hidden) in KINDS.iter().zip(lists).zip(&mut self.narrowing.hidden)
            {
                let switch = ui.add(Button::new((
                    widgets::tick(ui, !*is_hidden),
                    *name,
                    RichText::new(grouped(list.len() as u64)).weak(),
                )));
                if switch.accessible_name(format!("{name}: {}", list.len())).clicked() {
                    *is_hidden ^= true;
                }
            }
            if ui.available_width() > 290.0 {
                save_buttons(ui, shared.actions);
            }
        });
    }

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let baseline = shared.baseline;
        if shared.picks.history.is_some() {
            let panel = Panel::top("history")
                .frame(theme::canvas(ui).inner_margin(egui::Margin::symmetric(theme::GUTTER, 6)));
            let height = (ui.available_height() * 0.33).clamp(150.0, 240.0);
            panel.resizable(false).exact_size(height).show(ui, |ui| self.history.show(ui, shared));
        }
        let is_jump = self.history.jump().is_some();
        let mut offer = |ui: &mut Ui| {
            [Command::OtherBaseline, Command::SaveSnapshot]
                .into_iter()
                .for_each(|command| command_button(ui, command, true, shared.actions))
        };
        let comparison = match (
            &mut self.comparison,
            if is_jump { self.failure.clone() } else { baseline.failure() },
        ) {
            (_, Some(failure)) => {
                return widgets::empty_state(
                    ui,
                    if is_jump { "A snapshot did not open" } else { "The baseline did not open" },
                    &failure,
                    offer,
                );
            }
            (Some(comparison), None) => comparison,
            _ if is_jump || baseline.is_opening() || baseline.build().is_some() => {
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
        Panel::top("totals").frame(theme::bar(ui, 8)).resizable(false).show(ui, |ui| {
            if let Some(cause) = ui.scope(|ui| totals::show(ui, comparison, shared.workers)).inner {
                (self.page, self.cause) = (Page::Causes, Some(cause));
            }
            let has_real_patch = comparison.patch().is_some_and(|patch| patch.real.is_some());
            ui.add_space(4.0);
            page_tabs(ui, &mut self.page, has_real_patch);
        });
        self.show_page(ui, shared);
    }

    fn details(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) -> Details {
        ui.scope(|ui| self.history.show_asset(ui, shared));
        // The rest sets one package of the open build beside the baseline's.
        if self.history.jump().is_some() || shared.selection.nodes().len() > 1 {
            return Details::Usual;
        }
        let has_pictures = self.before_after.borrow_mut().show(ui, shared);
        ui.scope(|ui| self.changed_parts.borrow_mut().show(ui, shared));
        if has_pictures { Details::WithoutPicture } else { Details::Usual }
    }

    fn needs_baseline(&self) -> bool {
        true
    }
}
