//! The findings in the Overview's list: a line for each, which unfolds into its advice and its cases.

use egui::{RichText, Role, Ui, WidgetInfo};
use lucide_icons::Icon;

use super::package_line;
use super::plan_step::{details_frame, paragraph, row};
use crate::audit::{Finding, Node};
use crate::report::{counted, number};
use crate::ui::kit::theme::palette;
use crate::ui::kit::widgets;
use crate::ui::state::{Action, ViewContext};

const MAX_EVIDENCE: usize = 10;

/// `unfolded` is the key of the one line of the list whose details show.
pub(super) fn show_all(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    findings: &[Finding],
    unfolded: &mut Option<String>,
) {
    let heading = |text| RichText::new(text).small().weak();
    if !findings.is_empty() {
        row(ui, ["At stake", ""].map(heading), None, |ui| {
            widgets::line(ui, heading("Found too, with no priced step. These can overlap."));
        });
    }
    for finding in findings {
        let (finder, palette) = (finding.finder, palette(ui));
        let is_open = unfolded.as_deref() == Some(finder.key);
        let figures = [RichText::new(number::size_or_dash(finding.bytes)), RichText::new("")];
        let title = format!(
            "{}: {}",
            finder.title,
            counted(finding.evidence.len(), if finder.cases_overlap { "asset" } else { "package" })
        );
        let title = RichText::new(title).color(if is_open { palette.strong } else { palette.text });
        let response = row(ui, figures, Some(title), |ui| {
            widgets::line(ui, RichText::new(widgets::glyph(Icon::Search)).weak());
        });
        response.widget_info(|| {
            WidgetInfo::labeled(Role::TreeItem, true, format!("Finding {}", finder.title))
        });
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            *unfolded = (!is_open).then(|| finder.key.to_owned());
        }
        if is_open {
            details_frame(ui, |ui| details(ui, shared, finding));
        }
    }
}

fn details(ui: &mut Ui, shared: &mut ViewContext<'_>, finding: &Finding) {
    paragraph(ui, "What to do", finding.finder.advice);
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
    ui.add_space(6.0);
    if widgets::button(ui, Icon::Table, "Audit these", true).clicked() {
        let packages = Vec::from_iter(finding.evidence.iter().map(|evidence| evidence.package));
        shared
            .actions
            .push(Action::Audit(crate::audit::rows_for(&shared.session.build, &packages).into()));
    }
}
