//! The Overview's one list of what to do: a target, what is protected, a chart of before and after,
//! the steps, and the findings that no step mends.

use egui::{Button, Key, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::{findings, plan_chart, plan_step};
use crate::Error;
use crate::audit::plan::PlanOptions;
use crate::audit::plan::advice::Advice;
use crate::audit::{Findings, Measure};
use crate::report::{not_checked_text, plan_text, text, unchecked_text};
use crate::ui::kit::{Job, facts, foreign, glyph, palette, theme, widgets};
use crate::ui::state::{Command, ViewContext, command_button};

#[derive(Default)]
pub(super) struct PlanPanel {
    advice: Job<PlanOptions, Advice>,
    /// They stand in until there is a plan. The question is whether to read the packages.
    findings: Job<bool, Findings>,
    /// What is wrong with the target as it is typed.
    mistake: Option<String>,
    protecting: String,
    /// The id of the step, or the key of the finding, whose details are unfolded.
    unfolded: Option<String>,
}

impl PlanPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let reads_packages =
            self.advice.failure().is_some_and(|error| !matches!(error, Error::Cancelled));
        shared.ask(&mut self.findings, reads_packages, |build, &reads_packages, progress| {
            if reads_packages { Findings::of(build, progress) } else { Ok(Findings::so_far(build)) }
        });
        let options = shared.plan.options();
        self.mistake = options.as_ref().err().map(ToString::to_string);
        let Ok(options) = options else { return };
        shared.ask(&mut self.advice, options, Advice::of);
    }

    pub fn step_count(&self) -> Option<usize> {
        Some(self.advice.success()?.plan.taken().count())
    }

    /// Of those that no step mends.
    pub fn finding_count(&self) -> Option<usize> {
        Some(
            self.advice
                .success()
                .map(|advice| &advice.rest)
                .or(self.findings.answer())?
                .found
                .len(),
        )
    }

    fn target(&self, ui: &mut Ui, shared: &mut ViewContext<'_>, has_install_size: bool) {
        ui.label(RichText::new("Save").strong());
        let edit = TextEdit::singleline(&mut shared.plan.target).hint_text("20% or 300 MB");
        let field =
            widgets::field(ui, edit.margin(theme::FIELD_MARGIN).desired_width(116.0), "Target");
        field.on_hover_text(
            "The plan stops once it saves this. Without a target it lists every step.",
        );
        let shown = self.advice.success().map(|advice| advice.plan.measure);
        ui.weak("of the");
        for (measure, is_known, help) in [
            (
                Measure::Install,
                has_install_size,
                "Every file that a player gets, programs too. It needs a staged or packaged build.",
            ),
            (
                Measure::Shipped,
                shared.session.build.has_shipped_sizes(),
                "All that the containers take. It needs a staged build.",
            ),
            (Measure::Cooked, true, "The packages, before compression."),
        ] {
            let button = ui
                .add_enabled(is_known, Button::selectable(shown == Some(measure), measure.word()));
            if button
                .accessible_name(format!("Plan the {} size", measure.word()))
                .on_hover_text(help)
                .on_disabled_hover_text(help)
                .clicked()
            {
                shared.plan.measure = Some(measure);
            }
        }
        ui.weak("size");
    }

    fn protect_and_export(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        ui.label(RichText::new("Keep").strong());
        let edit =
            TextEdit::singleline(&mut self.protecting).hint_text("Protect a folder or an asset");
        let field = widgets::field(
            ui,
            edit.margin(egui::Margin::symmetric(8, 3)).desired_width(190.0),
            "Protect",
        );
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            shared.plan.protect(std::mem::take(&mut self.protecting).trim());
        }
        field.on_hover_text("No step touches what is protected. Type a name such as /Game/Characters, and press Enter.");
        let can_export = self.step_count() > Some(0) && self.mistake.is_none();
        widgets::at_right(ui, |ui| {
            command_button(ui, Command::ExportPlan, can_export, shared.actions)
        });
    }

    fn protected(ui: &mut Ui, shared: &mut ViewContext<'_>) {
        shared.plan.keep.retain(|name| {
            let chip = ui
                .add(Button::new((&*text::shortened(name, 40), glyph(Icon::X))).corner_radius(12));
            !chip.accessible_name(format!("Stop protecting {name}")).clicked()
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>, has_install_size: bool) {
        facts::section(ui, "What to do, in this order");
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.set_min_height(26.0);
            self.target(ui, shared, has_install_size)
        });
        if let Some(mistake) = &self.mistake {
            widgets::wrapped(
                ui,
                foreign(&format!("{mistake}.")).small().color(palette(ui).warning),
            );
        }
        if self.step_count() > Some(0) || !shared.plan.keep.is_empty() {
            ui.add_space(2.0);
            ui.horizontal(|ui| self.protect_and_export(ui, shared));
        }
        if !shared.plan.keep.is_empty() {
            ui.horizontal_wrapped(|ui| Self::protected(ui, shared));
        }
        ui.add_space(6.0);
        let advice = self.advice.success();
        match (advice, self.advice.failure()) {
            (Some(advice), _) => {
                let plan = &advice.plan;
                let colour =
                    if plan.is_reached() { palette(ui).strong } else { palette(ui).warning };
                widgets::wrapped(ui, RichText::new(plan_text(plan)).color(colour));
                if !plan.steps.is_empty() {
                    plan_chart::show(ui, plan);
                    plan_step::show_all(ui, shared, advice, &mut self.unfolded);
                }
            }
            // The path of the build says nothing new here.
            (None, Some(Error::Refused { path, cause }))
                if *path == shared.session.build.info().path =>
            {
                widgets::wrapped(ui, foreign(cause).weak());
            }
            (None, _) => {
                self.advice.explain(ui, "Looking inside the packages, to price the steps…")
            }
        }
        let advice = self.advice.success();
        let Some(found) = advice.map(|advice| &advice.rest).or(self.findings.answer()) else {
            return;
        };
        findings::show_all(ui, shared, &found.found, &mut self.unfolded);
        ui.add_space(6.0);

        let mut not_checked = Vec::new();
        if let Some(Advice { plan, .. }) = advice {
            crate::report::plan_notes(plan).into_iter().for_each(|note| facts::note(ui, note));
            not_checked.extend(plan.not_checked.iter().map(unchecked_text));
        }
        if advice.is_some() || self.findings.answer_to(&true).is_some() {
            not_checked.extend(found.not_checked.iter().map(not_checked_text));
        }
        if !not_checked.is_empty() {
            let title = format!("Not checked ({})", not_checked.len());
            facts::folding(ui, &title, "not checked", false, |ui| {
                not_checked.iter().for_each(|text| facts::note(ui, text))
            });
        }
    }
}
