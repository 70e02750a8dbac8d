//! The open memory report in the Overview: its totals, what the map does not load, and what has changed.

use std::sync::Arc;

use egui::Ui;
use lucide_icons::Icon;

use super::line::{Line, line};
use super::package_line;
use crate::audit::measured::{self, Joined, LoadedBy, MemReport};
use crate::audit::{Measure, Node};
use crate::build::options::Reports;
use crate::mount::path;
use crate::name::PackageName;
use crate::report::measured::{
    NOT_BY_THE_MAP, TOTALS, WHO_ELSE_LOADS, origin_text, report_caveats,
};
use crate::report::number::{marked_size, signed};
use crate::ui::kit::widgets::{self, foreign};
use crate::ui::kit::{Job, facts};
use crate::ui::state::{Action, Command, MapPlace, ViewContext, command_item};

const MAX_LISTED: usize = 7;
/// How many of the project's own reports the menu offers.
const MAX_OFFERED: usize = 12;

struct Measured {
    joined: Joined,
    /// The packages that differ the most from the earlier report, each with its growth.
    changes: Vec<(String, i64)>,
}

#[derive(Default)]
pub(super) struct MeasuredPanel {
    joining: Job<(), Measured>,
    in_project: Job<(), Vec<String>>,
}

impl MeasuredPanel {
    pub fn update(&mut self, shared: &ViewContext<'_>) {
        let Reports { latest: Some(report), earlier } = shared.session.build.reports.clone() else {
            return;
        };
        shared.ask(&mut self.joining, (), move |build, (), progress| {
            let changes = earlier.as_ref().map(|old| report.changes(old)).unwrap_or_default();
            let growth = changes.into_iter().map(|(name, [before, now])| {
                (name.to_owned(), now.cast_signed() - before.cast_signed())
            });
            let changes = growth.filter(|change| change.1 != 0).take(MAX_LISTED).collect();
            Ok(Measured { joined: measured::join(build, &report, progress)?, changes })
        });
    }

    /// The toolbar's menu of reports to open.
    pub fn menu(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let button = widgets::dropdown(ui, Icon::MemoryStick, "Memory Report");
        widgets::popup(&button.on_hover_text(Command::OpenMemoryReport.look().tooltip), |ui| {
            shared.ask(&mut self.in_project, (), |build, (), progress| {
                Ok(measured::in_project(build, progress))
            });
            for file in self.in_project.answer().into_iter().flatten().rev().take(MAX_OFFERED) {
                if ui.button(foreign(path::file_name(file))).clicked() {
                    shared.actions.push(Action::OpenProjectsReport(file.clone()));
                    ui.close();
                }
            }
            command_item(ui, Command::OpenMemoryReport, true, shared.actions);
            command_item(
                ui,
                Command::CloseMemoryReport,
                shared.session.build.reports.latest.is_some(),
                shared.actions,
            );
        });
    }

    pub fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>) {
        let Reports { latest: Some(report), earlier } = shared.session.build.reports.clone() else {
            return;
        };
        facts::section(
            ui,
            if earlier.is_some() {
                "Measured memory, and since the earlier report"
            } else {
                "Measured memory"
            },
        );
        widgets::unstretched(ui, |ui| {
            widgets::wrapped(ui, foreign(&origin_text(&report)));
            report_caveats(&report, earlier.as_deref())
                .into_iter()
                .for_each(|caveat| facts::note(ui, caveat));
        });
        for (name, of) in TOTALS.into_iter().filter(|(_, of)| of(&report).number().is_some()) {
            let growth = earlier
                .as_ref()
                .map(|old| format!(" ({})", signed(measured::growth(of(old), of(&report)))));
            facts::fact(ui, name, &(marked_size(of(&report)) + &growth.unwrap_or_default()));
        }
        let Some(Measured { joined, changes }) = self.joining.answer() else {
            return self.joining.explain(ui, "Setting it beside the build…");
        };
        others(ui, shared, &report, joined);
        if !changes.is_empty() {
            facts::section(ui, "The largest changes in memory");
        }
        for (package, growth) in changes {
            let (name, size) = (PackageName(package).short_name(), &signed(Some(*growth)));
            let response = line(
                ui,
                Line {
                    colour: None,
                    name,
                    note: PackageName(package).folder(),
                    size,
                    bytes: None,
                    largest: None,
                },
            );
            crate::ui::state::node_menu::select_on_click(
                &response,
                shared.session.build.registry().find(package).map(Node::Package),
                shared,
            );
        }
    }
}

fn others(ui: &mut Ui, shared: &mut ViewContext<'_>, report: &MemReport, joined: &Joined) {
    let all = report
        .packages
        .iter()
        .zip(&joined.packages)
        .filter(|(_, one)| one.loaded_by == Some(LoadedBy::Other));
    let others = all.filter_map(|(row, one)| Some((Node::Package(one.estimate?.0), row.bytes)));
    facts::section(ui, NOT_BY_THE_MAP);
    let largest = others.clone().next().map(|(_, bytes)| bytes);
    for (node, bytes) in others.clone().take(MAX_LISTED) {
        package_line(ui, shared, node, "", Some(bytes), largest);
    }
    widgets::unstretched(ui, |ui| {
        let usual = if largest.is_some() {
            WHO_ELSE_LOADS
        } else {
            "The map and the game's start explain all that this build has of the report."
        };
        facts::note(ui, joined.doubt.as_deref().unwrap_or(usual));
        ui.horizontal(|ui| {
            if widgets::button(ui, Icon::Table, "Audit all of these", largest.is_some()).clicked() {
                shared.actions.push(Action::Audit(Arc::from_iter(others.map(|(node, _)| node))));
            }
            if widgets::button(ui, Icon::LayoutDashboard, "Map what was measured", true).clicked() {
                shared.actions.push(Action::ShowMap(MapPlace::of_packages(Measure::Measured)));
            }
        });
    });
}
