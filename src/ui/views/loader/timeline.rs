//! Resident memory over the steps so far.

use egui::{Align, Align2, Layout, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use egui_plot::{Line, PlotPoint, Text, VLine};

use crate::audit::memory::load_simulation::Outcome;
use crate::report::{amount_text, number, size_or_dash};
use crate::ui::kit::{foreign, palette, theme, widgets};

/// Earlier steps leave the picture before one gets less than this.
const MIN_WIDTH: f32 = 76.0;
const MIN_COLUMNS: usize = 3;
const LABEL_HEIGHT: f32 = 22.0;

pub(super) fn show(ui: &mut Ui, outcomes: &[Outcome], memory_title: &str) {
    let space = ui.available_rect_before_wrap().shrink2(vec2(f32::from(theme::GUTTER), 4.0));
    let (ui, palette) = (&mut ui.new_child(UiBuilder::new().max_rect(space)), palette(ui));
    let first = outcomes.len().saturating_sub(((space.width() / MIN_WIDTH) as usize).max(1));
    let shown = &outcomes[first..];
    let highest = shown.iter().filter_map(|outcome| outcome.peak_bytes).max();
    widgets::caption(
        ui,
        &highest.map_or_else(
            || "Memory is unknown without sizes".to_owned(),
            |peak| format!("{memory_title} memory, peak {}", number::size(peak)),
        ),
    );
    let height = |bytes: Option<u64>| bytes.unwrap_or(0) as f64;
    let top = height(highest).max(1.0) * 1.25;
    let plot = widgets::still_plot(ui, "timeline", ui.available_size() - vec2(0.0, LABEL_HEIGHT));
    let plot = plot.show_axes(false).show_grid(false).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=shown.len().max(MIN_COLUMNS) as f64);
        plot.set_plot_bounds_y(0.0..=top);
        let mut line =
            vec![[0.0, height(outcomes[..first].last().and_then(|before| before.resident.bytes))]];
        for (outcome, at) in shown.iter().zip(0_u16..) {
            let (left, peak, level) =
                (f64::from(at), height(outcome.peak_bytes), height(outcome.resident.bytes));
            line.extend([
                [left + 0.2, peak],
                [left + 0.3, peak],
                [left + 0.3, level],
                [left + 1.0, level],
            ]);
            let size = Text::new(
                "",
                PlotPoint::new(left + 0.65, level + top * 0.03),
                size_or_dash(outcome.resident.bytes),
            );
            plot.text(size.anchor(Align2::CENTER_BOTTOM).color(palette.text));
            plot.vline(VLine::new("", left + 1.0).stroke((1.0, palette.line)));
        }
        for ends in line.windows(2) {
            plot.line(
                Line::new("", ends.to_vec())
                    .stroke((1.5, palette.accent))
                    .fill(0.0)
                    .fill_alpha(0.2),
            );
        }
    });
    for (outcome, at) in shown.iter().zip(0_u16..) {
        let [left, right] = [at, at + 1].map(|x| plot.transform.position_from_point_x(x.into()));
        let column = Rect::from_x_y_ranges(left..=right, plot.response.rect.top()..=space.bottom());
        let label = UiBuilder::new()
            .max_rect(column.with_min_y(plot.response.rect.bottom()).shrink2(vec2(4.0, 0.0)))
            .layout(Layout::left_to_right(Align::Center));
        ui.new_child(label).add(
            egui::Label::new(foreign(&outcome.step).small().weak())
                .truncate()
                .show_tooltip_when_elided(false),
        );
        let response = ui.interact(column, ui.scope_id().with(at), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::ListItem,
                true,
                format!("{}: {}", outcome.step, amount_text(outcome.resident)),
            )
        });
        response.on_hover_ui_at_pointer(|ui| {
            widgets::line(ui, foreign(&outcome.step).strong());
            ui.label(format!(
                "Loaded {}\nFreed {}",
                amount_text(outcome.loaded),
                amount_text(outcome.freed)
            ));
            ui.label(format!(
                "Peak {}, while both were in memory",
                size_or_dash(outcome.peak_bytes)
            ));
        });
    }
}
