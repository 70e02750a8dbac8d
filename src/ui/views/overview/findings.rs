//! The Overview's findings. Those of the registry come first, and the rest once the packages are read.

use egui::{Align, Label, Layout, RichText, Ui};
use lucide_icons::Icon;

use super::package_line;
use crate::audit::{self, Finding, Node, NotChecked};
use crate::report::number::counted;
use crate::report::{finding_amount, not_checked_text};
use crate::ui::kit::task::Latest;
use crate::ui::kit::{facts, widgets};
use crate::ui::state::action::Action;
use crate::ui::state::context::ViewContext;

const MAX_EVIDENCE: usize = 3;

/// What was not checked is `None` until the packages are read.
type Answer = (Vec<Finding>, Option<Vec<NotChecked>>);

#[derive(Default)]
pub(super) struct FindingsPanel {
    /// The question is whether to read the packages.
    asking: Latest<bool, Answer>,
    answer: Option<Answer>,
}

impl FindingsPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let reads_packages = self.answer.is_some() || shared.session.build.has_settled_contents();
        let answered = self.asking.update(shared.workers, reads_packages, |_| {
            let build = shared.session.build.clone();
            move || match reads_packages {
                true => (audit::findings(&build), Some(audit::not_checked(&build))),
                false => (audit::findings_from_registry(&build), None),
            }
        });
        if answered.is_some() {
            self.answer = answered;
            self.update(shared);
        }
    }

    pub fn count(&self) -> Option<usize> {
        self.answer.as_ref().map(|answer| answer.0.len())
    }

    pub fn show(&self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        facts::section(ui, "Findings, by the bytes at stake");
        let (findings, not_checked) = match &self.answer {
            Some((findings, not_checked)) => (&findings[..], not_checked.as_deref()),
            None => (&[][..], None),
        };
        if findings.len() > 1 {
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                facts::note(
                    ui,
                    "Findings can overlap, so do not add them up. The plan counts each byte once.",
                )
            });
        }
        findings.iter().for_each(|one| finding(ui, shared, one));
        ui.add_space(6.0);
        ui.with_layout(Layout::top_down(Align::Min), |ui| match not_checked {
            None => facts::note(ui, "Looking inside the packages for more…"),
            Some([]) if findings.is_empty() => drop(ui.weak("Nothing stands out.")),
            Some([]) => {}
            Some(checks) => {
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
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let all = ui.add(
                egui::Button::new((widgets::glyph(Icon::Table), finding_amount(finding)))
                    .frame_when_inactive(false),
            );
            if all
                .accessible_name(format!("Audit: {}", finding.kind.title()))
                .on_hover_text("List them in the table")
                .clicked()
            {
                let packages: Vec<_> =
                    finding.evidence.iter().map(|evidence| evidence.package).collect();
                shared.actions.push(Action::Audit(
                    crate::audit::rows_for(&shared.session.build, &packages).into(),
                ));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                widgets::line(ui, RichText::new(finding.kind.title()).strong())
            });
        });
    });
    ui.with_layout(Layout::top_down(Align::Min), |ui| {
        ui.add(Label::new(RichText::new(finding.kind.fix()).small().weak()).wrap())
    });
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
