//! How the build does against the budget file that was picked.

use std::path::PathBuf;

use egui::{RichText, Ui};
use lucide_icons::Icon;

use crate::Error;
use crate::audit::{Budget, Node, Status, Verdict};
use crate::report::{chain_text, outcome_text, reference_cause_text, result_word, verdict_text};
use crate::ui::kit::{Job, facts, foreign, glyph, palette, widgets};
use crate::ui::state::{Action, Baseline, ViewContext};

const MAX_LISTED: usize = 12;

#[derive(Default)]
pub(super) struct BudgetPanel {
    /// The question is the file, how often it was asked for, and the baseline's revision.
    checking: Job<(PathBuf, [usize; 2]), Checked>,
}

/// The verdicts, and the warnings about the budget's file.
type Checked = (Vec<Verdict>, Vec<String>);

impl BudgetPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>, baseline: &Baseline) {
        let Some(file) = shared.picks.budget.clone().filter(|_| !baseline.is_opening()) else {
            return;
        };
        let (old, platforms) = (baseline.build().cloned(), shared.picks.platforms());
        shared.ask(
            &mut self.checking,
            (file, [shared.picks.checks, baseline.revision]),
            move |build, (file, _), progress| {
                let (budget, warnings) = Budget::load(file)?;
                Ok((budget.check(build, old.as_deref(), platforms, progress)?, warnings))
            },
        );
    }

    pub fn show(&self, ui: &mut Ui, shared: &mut ViewContext<'_>, baseline: &Baseline) {
        let (Some(file), palette) = (&shared.picks.budget, palette(ui)) else { return };
        let (outcome, verdicts, warnings) = match (self.checking.success(), self.checking.failure())
        {
            (Some((verdicts, warnings)), _) => {
                (outcome_text(verdicts), &verdicts[..], &warnings[..])
            }
            (None, Some(Error::Cancelled)) => {
                ("The check was stopped".to_owned(), &[][..], &[][..])
            }
            (None, Some(_)) => ("The budget cannot be read".to_owned(), &[][..], &[][..]),
            (None, None) => return,
        };
        facts::section(ui, "Budget");
        let wrapped = |ui: &mut Ui, text: RichText| {
            drop(widgets::unstretched(ui, |ui| widgets::wrapped(ui, text)))
        };
        ui.horizontal(|ui| {
            widgets::at_right(ui, |ui| {
                shared.actions.extend(
                    widgets::button(ui, Icon::RefreshCw, "Check again", true)
                        .clicked()
                        .then(|| Action::CheckBudget(file.clone())),
                );

                widgets::at_left(ui, |ui| {
                    widgets::line(ui, RichText::new(outcome).strong())
                        .on_hover_text(file.display().to_string())
                });
            });
        });
        let failures =
            baseline.failure().into_iter().chain(self.checking.failure().map(ToString::to_string));
        failures.for_each(|failure| wrapped(ui, foreign(&failure).color(palette.error)));
        warnings.iter().for_each(|warning| wrapped(ui, foreign(warning).color(palette.warning)));
        for verdict in verdicts.iter().take(MAX_LISTED) {
            let (icon, colour) = match verdict.status {
                Status::Passed if verdict.warning_bytes.is_none() => (Icon::Check, palette.weak),
                Status::Failed => (Icon::X, palette.error),
                _ => (Icon::TriangleAlert, palette.warning),
            };
            ui.horizontal_top(|ui| {
                ui.colored_label(colour, glyph(icon)).on_hover_text(result_word(verdict));
                ui.vertical(|ui| {
                    widgets::wrapped(ui, foreign(&verdict.rule));
                    widgets::wrapped(ui, foreign(&verdict_text(verdict)).weak());
                });
            });
            if let Some(text) = reference_cause_text(&shared.session.build, verdict) {
                ui.indent("reference", |ui| facts::note(ui, &text));
            }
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
        if let Some(count @ 1..) = verdicts.len().checked_sub(MAX_LISTED) {
            ui.weak(format!("and {count} more, which the report lists"));
        }
    }
}
