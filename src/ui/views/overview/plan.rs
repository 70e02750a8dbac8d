//! The Overview's plan: a target, what is protected, a chart of before and after, and the steps.

use egui::{Button, Key, RichText, TextEdit, Ui};
use lucide_icons::Icon;

use super::{plan_chart, plan_step};
use crate::Error;
use crate::audit::Measure;
use crate::audit::plan::{Plan, PlanOptions};
use crate::report::{counted, plan_text, text, unchecked_text};
use crate::ui::kit::{Job, facts, foreign, glyph, palette, theme, widgets};
use crate::ui::state::{Command, ViewContext, command_button};

#[derive(Default)]
pub(super) struct PlanPanel {
    plan: Job<PlanOptions, Plan>,
    /// What is wrong with the target as it is typed.
    mistake: Option<String>,
    protecting: String,
    /// The id of the step whose details are unfolded.
    unfolded: Option<String>,
}

impl PlanPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let options = shared.plan.options();
        self.mistake = options.as_ref().err().map(ToString::to_string);
        let Ok(options) = options else { return };
        shared.ask(&mut self.plan, options, Plan::of);
    }

    pub fn step_count(&self) -> Option<usize> {
        Some(self.plan.success()?.taken().count())
    }

    fn target(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        ui.label(RichText::new("Save").strong());
        let edit = TextEdit::singleline(&mut shared.plan.target).hint_text("20% or 300 MB");
        let field =
            widgets::field(ui, edit.margin(theme::FIELD_MARGIN).desired_width(116.0), "Target");
        field.on_hover_text(
            "The plan stops once it saves this. Without a target it lists every step.",
        );
        let shown = self.plan.success().map(|plan| plan.measure);
        ui.weak("of the");
        for (measure, is_known, help) in [
            (
                Measure::Shipped,
                shared.session.build.has_shipped_sizes(),
                "All that the containers take. It needs a staged build.",
            ),
            (Measure::Cooked, true, "The packages, before compression."),
        ] {
            let button = ui
                .add_enabled(is_known, Button::selectable(shown == Some(measure), measure.name()));
            if button
                .accessible_name(format!("Plan the {} size", measure.name()))
                .on_hover_text(help)
                .on_disabled_hover_text(help)
                .clicked()
            {
                shared.plan.measure = Some(measure);
            }
        }
        ui.weak("size");
        widgets::at_right(ui, |ui| {
            command_button(
                ui,
                Command::ExportPlan,
                self.step_count() > Some(0) && self.mistake.is_none(),
                shared.actions,
            );
        });
    }

    fn protected(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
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
        shared.plan.keep.retain(|name| {
            let chip = ui
                .add(Button::new((&*text::shortened(name, 40), glyph(Icon::X))).corner_radius(12));
            !chip.accessible_name(format!("Stop protecting {name}")).clicked()
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        facts::section(ui, "Plan, with the least harm first");
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.set_min_height(26.0);
            self.target(ui, shared)
        });
        if let Some(mistake) = &self.mistake {
            widgets::wrapped(
                ui,
                foreign(&format!("{mistake}.")).small().color(palette(ui).warning),
            );
        }
        if self.step_count() > Some(0) || !shared.plan.keep.is_empty() {
            ui.add_space(2.0);
            ui.horizontal_wrapped(|ui| self.protected(ui, shared));
        }
        ui.add_space(6.0);
        let Some(plan) = self.plan.success() else {
            return match self.plan.failure() {
                // The path of the build says nothing new here.
                Some(Error::Refused { path, cause })
                    if *path == shared.session.build.info().path =>
                {
                    _ = widgets::wrapped(ui, foreign(cause).weak())
                }
                _ => self.plan.explain(ui, "Looking inside the packages, to price the steps…"),
            };
        };
        let colour = if plan.is_reached() { palette(ui).strong } else { palette(ui).warning };
        widgets::wrapped(ui, RichText::new(plan_text(plan)).color(colour));
        if !plan.steps.is_empty() {
            plan_chart::show(ui, plan);
            plan_step::show_all(ui, shared, plan, &mut self.unfolded);
        }
        ui.add_space(6.0);
        crate::report::plan_notes(plan).into_iter().for_each(|note| facts::note(ui, note));
        if !plan.not_checked.is_empty() {
            let title =
                format!("Not looked for: {}", counted(plan.not_checked.len(), "kind") + " of step");
            facts::folding(ui, &title, "plan not checked", false, |ui| {
                plan.not_checked
                    .iter()
                    .for_each(|unchecked| facts::note(ui, &unchecked_text(unchecked)));
            });
        }
    }
}
