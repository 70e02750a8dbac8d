//! The steps of the plan: a line for each, which unfolds into what to do and what to test.

use egui::{
    Align, Button, Checkbox, Label, Layout, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::line::{Line, line};
use super::package_line;
use crate::audit::plan::Step;
use crate::audit::plan::advice::Advice;
use crate::audit::{Finding, Node};
use crate::mount::path;
use crate::report::{
    counted, download_text, finding_amount, number, share_of_plan, step_title, text,
};
use crate::ui::kit::{foreign, glyph, palette, theme, widgets};
use crate::ui::state::{Action, ViewContext};

const ROW_HEIGHT: f32 = 24.0;
/// Of the columns for a step's saving, and for the share that is saved so far.
const WIDTHS: [f32; 2] = [78.0, 56.0];
/// Of the box or the icon before a title.
const MARK_WIDTH: f32 = 27.0;
const MAX_PACKAGES: usize = 5;

/// Lays out one line. `start` draws what comes before any `title`, which wraps beside the figures.
pub(super) fn row(
    ui: &mut Ui,
    figures: [RichText; 2],
    title: Option<RichText>,
    start: impl FnOnce(&mut Ui),
) -> egui::Response {
    let room = ui.available_width() - WIDTHS[0] - WIDTHS[1] - MARK_WIDTH;
    let lines = title.as_ref().map_or(1, |title| {
        ui.painter()
            .layout(
                title.text().to_owned(),
                egui::FontId::proportional(theme::TEXT_SIZE),
                egui::Color32::PLACEHOLDER,
                room,
            )
            .rows
            .len()
    });
    let height = ROW_HEIGHT + (lines.max(1) - 1) as f32 * (theme::TEXT_SIZE + 3.0);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    if title.is_some() && response.contains_pointer() {
        ui.painter().rect_filled(rect.expand2(vec2(4.0, 0.0)), 3, palette(ui).raised);
    }
    let (left, right) = rect.split_left_right_at_x(rect.right() - WIDTHS[0] - WIDTHS[1]);
    let mut cell = |room, layout: fn(Align) -> Layout| {
        ui.new_child(UiBuilder::new().max_rect(room).layout(layout(Align::Center)))
    };
    start(&mut cell(left, Layout::left_to_right));
    if let Some(title) = title {
        let beside_mark = left.with_min_x(left.left() + MARK_WIDTH);
        widgets::wrapped(&mut cell(beside_mark, Layout::left_to_right), title);
    }
    let rooms = <[_; 2]>::from(right.split_left_right_at_x(right.left() + WIDTHS[0]));
    for (room, figure) in rooms.into_iter().zip(figures) {
        widgets::line(
            &mut cell(room.with_max_x(room.right() - 4.0), Layout::right_to_left),
            figure,
        );
    }
    response
}

/// `unfolded` is the id of the one step whose details show.
pub(super) fn show_all(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    Advice { plan, mended, .. }: &Advice,
    unfolded: &mut Option<String>,
) {
    let heading = |text| RichText::new(text).small().weak();
    row(ui, ["Saves", "So far"].map(heading), None, |ui| {
        widgets::line(ui, heading("Click a step for how to do it. Untick it to plan without it."));
    });
    let mut number = 0;
    for step in &plan.steps {
        number += usize::from(!step.is_skipped);
        let (is_open, palette) = (unfolded.as_ref() == Some(&step.id), palette(ui));
        let colour = if step.is_skipped { palette.weak.gamma_multiply(0.7) } else { palette.text };
        let so_far = if step.is_skipped {
            String::new()
        } else {
            share_of_plan(plan, step.cumulative.counted())
        };
        let figures = [
            RichText::new(number::marked_size(step.saved)).color(colour),
            RichText::new(so_far).weak(),
        ];
        let title = foreign(&step_title(step)).color(if is_open { palette.strong } else { colour });
        let response = row(ui, figures, Some(title), |ui| {
            let mut is_ticked = !shared.plan.skip.contains(&step.id);
            if ui
                .add(Checkbox::without_text(&mut is_ticked))
                .accessible_name(format!("Include {}", step.title))
                .changed()
            {
                shared.plan.skip.retain(|id| *id != step.id);
                shared.plan.skip.extend((!is_ticked).then(|| step.id.clone()));
            }
        });
        response.widget_info(|| {
            WidgetInfo::labeled(Role::TreeItem, true, format!("Step {}", step.title))
        });
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            *unfolded = (!is_open).then(|| step.id.clone());
        }
        if is_open {
            details_frame(ui, |ui| {
                details(
                    ui,
                    shared,
                    step,
                    mended.get(&step.id),
                    (!step.is_skipped).then_some(number),
                )
            });
        }
    }
}

pub(super) fn details_frame(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame =
        egui::Frame::NONE.fill(palette(ui).panel).corner_radius(theme::RADIUS).inner_margin(10);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

pub(super) fn paragraph(ui: &mut Ui, title: &str, words: &str) {
    widgets::caption(ui, title);
    ui.add(Label::new(text::printable(words)).wrap().selectable(true));
    ui.add_space(6.0);
}

/// `number` is its place among the steps that are ticked.
fn details(
    ui: &mut Ui,
    shared: &mut ViewContext<'_>,
    step: &Step,
    finding: Option<&Finding>,
    number: Option<usize>,
) {
    if let Some(finding) = finding {
        paragraph(
            ui,
            "Finding",
            &format!("{}: {}.", finding.finder.title, finding_amount(finding)),
        );
    }
    paragraph(ui, "How", &step.how);
    if let Some(lines) = &step.lines {
        let shown = Vec::from_iter(lines.text.lines().map(text::printable)).join("\n");
        let frame =
            egui::Frame::NONE.fill(palette(ui).canvas).corner_radius(theme::RADIUS).inner_margin(8);
        frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(
                Label::new(RichText::new(shown).monospace().size(theme::SMALL_SIZE))
                    .wrap()
                    .selectable(true),
            );
        });
        ui.add_space(6.0);
    }
    paragraph(ui, "What to test", &step.risk);
    if let Some(basis) = &step.basis {
        paragraph(ui, "Basis of the estimate", basis);
    }
    if let Some(bytes) = step.download_bytes {
        paragraph(ui, "Download", &download_text(bytes));
    }
    let mut parts = Vec::new();
    for (count, noun) in [(step.packages.len(), "package"), (step.files.len(), "file")] {
        if count > 0 {
            parts.push(counted(count, noun));
        }
    }
    if let Some(bytes @ 1..) = step.shader_bytes {
        parts.push(format!("{} of shaders", number::size(bytes)));
    }
    if !parts.is_empty() {
        widgets::caption(ui, &parts.join(", and "));
    }
    for file in step.files.iter().take(MAX_PACKAGES) {
        let (name, note) = (path::file_name(&file.path), path::folder(&file.path));
        line(
            ui,
            Line {
                colour: None,
                name,
                note,
                size: &number::size(file.saved_bytes),
                bytes: None,
                largest: None,
            },
        );
    }
    let build = shared.session.build.clone();
    for row in step.packages.iter().take(MAX_PACKAGES) {
        let case = finding
            .and_then(|finding| finding.evidence.iter().find(|case| case.package == row.package));
        let note = match (row.replaced_by, case) {
            (Some(kept), _) => format!("replace with {}", build.registry().name(kept)),
            (None, Some(case)) => case.note.clone(),
            (None, None) => build.registry().folder(row.package).to_owned(),
        };
        ui.horizontal(|ui| {
            let name = build.registry().name(row.package);
            let shield = ui.add(
                Button::new(RichText::new(glyph(Icon::Shield)).weak())
                    .small()
                    .frame_when_inactive(false),
            );
            if shield
                .accessible_name(format!("Protect {name}"))
                .on_hover_text("Protect it")
                .clicked()
            {
                shared.plan.protect(&name);
            }
            package_line(
                ui,
                shared,
                Node::Package(row.package),
                &note,
                Some(row.saved_bytes),
                None,
            );
        });
    }
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        if let Some(lines) = &step.lines
            && widgets::button(ui, Icon::ClipboardCopy, "Copy the lines", true).clicked()
        {
            ui.ctx().copy_text(lines.text.clone());
            shared.actions.push(Action::Say(format!("Copied the lines for {}", lines.file)));
        }
        if widgets::button(ui, Icon::Table, "Audit these", !step.packages.is_empty()).clicked() {
            shared.actions.push(Action::Audit(
                step.packages.iter().map(|row| Node::Package(row.package)).collect(),
            ));
        }
        if widgets::button(ui, Icon::Download, "Export this step…", number.is_some()).clicked() {
            shared.actions.push(Action::AskWhereToSavePlan(number));
        }
    });
}
