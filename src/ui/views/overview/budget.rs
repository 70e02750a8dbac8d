//! How the build does against the budget file that was picked.

use std::path::PathBuf;

use egui::{Align, Label, Layout, RichText, Ui};
use lucide_icons::Icon;

use crate::Result;
use crate::audit::{Budget, Node, Status, Verdict};
use crate::report::{chain_text, outcome_text, result_word, verdict_text};
use crate::ui::kit::facts;
use crate::ui::kit::task::Latest;
use crate::ui::kit::theme::palette;
use crate::ui::kit::widgets::{self, foreign, glyph};
use crate::ui::state::action::Action;
use crate::ui::state::baseline::Baseline;
use crate::ui::state::context::ViewContext;

const MAX_LISTED: usize = 12;

#[derive(Default)]
pub(super) struct BudgetPanel {
    checking: Latest<(PathBuf, [usize; 2]), Result<Checked>>,
    verdicts: Option<Result<Vec<Verdict>>>,
    /// About the budget's file.
    warnings: Vec<String>,
}

/// The verdicts, and the warnings about the budget's file.
type Checked = (Vec<Verdict>, Vec<String>);

impl BudgetPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>, baseline: &Baseline) {
        let Some(file) = shared.picks.budget.clone().filter(|_| !baseline.is_opening()) else {
            return;
        };
        let checked = self.checking.update(
            shared.workers,
            (file, [shared.picks.checks, baseline.revision]),
            |(file, _)| {
                let (file, build, old) =
                    (file.clone(), shared.session.build.clone(), baseline.build().cloned());
                let check = shared.picks.checker();
                move || {
                    let (budget, warnings) = Budget::load_with_warnings(file)?;
                    Ok((check(&budget, &build, old.as_deref()), warnings))
                }
            },
        );
        (self.verdicts, self.warnings) = match checked {
            None => return,
            Some(Ok((verdicts, warnings))) => (Some(Ok(verdicts)), warnings),
            Some(Err(error)) => (Some(Err(error)), Vec::new()),
        };
    }

    pub fn show(&self, ui: &mut Ui, shared: &mut ViewContext<'_>, baseline: &Baseline) {
        let (Some(file), Some(verdicts), palette) =
            (&shared.picks.budget, &self.verdicts, palette(ui))
        else {
            return;
        };
        facts::section(ui, "Budget");
        let wrapped = |ui: &mut Ui, text: RichText| {
            drop(ui.with_layout(Layout::top_down(Align::Min), |ui| ui.add(Label::new(text).wrap())))
        };
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                shared.actions.extend(
                    widgets::button(ui, Icon::RefreshCw, "Check again", true)
                        .clicked()
                        .then(|| Action::CheckBudget(file.clone())),
                );
                let outcome =
                    verdicts.as_ref().map_or("The budget cannot be read".to_owned(), |verdicts| {
                        outcome_text(verdicts)
                    });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    widgets::line(ui, RichText::new(outcome).strong())
                        .on_hover_text(file.display().to_string())
                });
            });
        });
        let failures =
            baseline.failure().into_iter().chain(verdicts.as_ref().err().map(ToString::to_string));
        failures.for_each(|failure| wrapped(ui, foreign(&failure).color(palette.error)));
        self.warnings
            .iter()
            .for_each(|warning| wrapped(ui, foreign(warning).color(palette.warning)));
        for verdict in verdicts.iter().flatten().take(MAX_LISTED) {
            let (icon, colour) = match verdict.status {
                Status::Passed if verdict.warning_bytes.is_none() => (Icon::Check, palette.weak),
                Status::Failed => (Icon::X, palette.error),
                _ => (Icon::TriangleAlert, palette.warning),
            };
            ui.horizontal(|ui| {
                ui.colored_label(colour, glyph(icon)).on_hover_text(result_word(verdict));
                widgets::line(ui, foreign(&verdict.rule));
                ui.add(Label::new(foreign(&verdict_text(verdict)).weak()).wrap());
            });
            for cause in verdict.causes.iter().take(1) {
                let chain = chain_text(&shared.session.build, &cause.chain, cause.first_new);
                ui.indent("cause", |ui| {
                    super::package_line(
                        ui,
                        shared,
                        Node::Package(cause.package),
                        " ",
                        cause.bytes,
                        None,
                    );
                    wrapped(ui, foreign(&chain).small().color(palette.accent));
                });
            }
        }
        if let Some(count) = verdicts
            .as_ref()
            .ok()
            .and_then(|all| all.len().checked_sub(MAX_LISTED))
            .filter(|&count| count > 0)
        {
            ui.weak(format!("and {count} more, which the report lists"));
        }
    }
}
