//! The Overview's findings. Those of the registry come first, and the rest once the packages are read.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use super::package_line;
use crate::audit::{Finding, Findings, Node, contents};
use crate::report::{counted, finding_amount, not_checked_text};
use crate::ui::kit::{Job, facts, widgets};
use crate::ui::state::{Action, ViewContext};

const MAX_EVIDENCE: usize = 3;

#[derive(Default)]
pub(super) struct FindingsPanel {
    /// The question is whether to read the packages.
    asking: Job<bool, Findings>,
}

impl FindingsPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        self.asking.poll();
        let reads_packages =
            self.asking.answer().is_some() || contents::known(&shared.session.build).is_some();
        shared.ask(&mut self.asking, reads_packages, |build, &reads_packages, progress| {
            if reads_packages { Findings::of(build, progress) } else { Ok(Findings::so_far(build)) }
        });
    }

    pub fn count(&self) -> Option<usize> {
        self.asking.answer().map(|answer| answer.found.len())
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        facts::section(ui, "Findings, by the bytes at stake");
        let findings = self.asking.answer().map_or(&[][..], |answer| &answer.found);
        let not_checked = self.asking.answer_to(&true).map(|answer| &answer.not_checked[..]);
        if findings.len() > 1 {
            widgets::unstretched(ui, |ui| {
                facts::note(
                    ui,
                    "Findings can overlap, so do not add them up. The plan counts each byte once.",
                )
            });
        }
        findings.iter().for_each(|one| finding(ui, shared, one));
        ui.add_space(6.0);
        let Some(not_checked) = not_checked else {
            return drop(widgets::unstretched(ui, |ui| {
                self.asking.explain(ui, "Looking inside the packages for more…")
            }));
        };
        widgets::unstretched(ui, |ui| match not_checked {
            [] if findings.is_empty() => drop(ui.weak("Nothing stands out.")),
            [] => {}
            checks => {
                let title = format!("Not checked: {}", counted(checks.len(), "check"));
                facts::folding(ui, &title, "not checked", findings.is_empty(), |ui| {
                    checks.iter().for_each(|check| facts::note(ui, &not_checked_text(check)));
                });
            }
        });
    }
}

fn finding(ui: &mut Ui, shared: &mut ViewContext<'_>, finding: &Finding) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        widgets::at_right(ui, |ui| {
            let all = ui.add(
                egui::Button::new((widgets::glyph(Icon::Table), finding_amount(finding)))
                    .frame_when_inactive(false),
            );
            if all
                .accessible_name(format!("Audit: {}", finding.finder.title))
                .on_hover_text("List them in the table")
                .clicked()
            {
                let packages: Vec<_> =
                    finding.evidence.iter().map(|evidence| evidence.package).collect();
                shared.actions.push(Action::Audit(
                    crate::audit::rows_for(&shared.session.build, &packages).into(),
                ));
            }
            widgets::at_left(ui, |ui| {
                widgets::line(ui, RichText::new(finding.finder.title).strong())
            });
        });
    });
    widgets::unstretched(ui, |ui| facts::note(ui, finding.finder.advice));
    for evidence in finding.evidence.iter().take(MAX_EVIDENCE) {
        package_line(
            ui,
            shared,
            Node::Package(evidence.package),
            &evidence.note,
            evidence.bytes,
            None,
        );
    }
}
