//! Resident memory over the steps so far.

use egui::{
    Align, Align2, FontId, Layout, Mesh, Pos2, Rect, Role, Sense, Shape, Ui, UiBuilder, WidgetInfo,
    pos2, vec2,
};

use crate::audit::memory::load_simulation::Outcome;
use crate::report::amount_text;
use crate::report::number::{self, size_or_dash};
use crate::ui::kit::theme::{self, palette};
use crate::ui::kit::widgets::{self, foreign};

/// Earlier steps leave the picture before one gets less than this.
const MIN_WIDTH: f32 = 76.0;
const MIN_COLUMNS: usize = 3;
const HEADING: f32 = 44.0;
const LABELS: f32 = 22.0;

pub(super) fn show(ui: &mut Ui, outcomes: &[Outcome], memory_title: &str) {
    let (space, palette) =
        (ui.available_rect_before_wrap().shrink2(vec2(f32::from(theme::GUTTER), 0.0)), palette(ui));
    let plot = space.with_min_y(space.top() + HEADING).with_max_y(space.bottom() - LABELS);
    let first = outcomes.len().saturating_sub(((plot.width() / MIN_WIDTH) as usize).max(1));
    let shown = &outcomes[first..];
    let width = plot.width() / shown.len().max(MIN_COLUMNS) as f32;
    let highest = shown.iter().filter_map(|outcome| outcome.peak_bytes).max();
    let height = |bytes: Option<u64>| {
        plot.bottom()
            - plot.height()
                * (bytes.unwrap_or(0) as f64 / highest.unwrap_or(0).max(1) as f64) as f32
    };

    let small = FontId::proportional(theme::SMALL_SIZE);
    let title = highest.map_or_else(
        || "MEMORY IS UNKNOWN WITHOUT SIZES".to_owned(),
        |peak| format!("{} MEMORY, PEAK {}", memory_title.to_uppercase(), number::size(peak)),
    );
    ui.painter().text(
        space.min + vec2(0.0, 8.0),
        Align2::LEFT_TOP,
        title,
        small.clone(),
        palette.weak,
    );
    ui.painter().hline(plot.x_range(), plot.bottom(), (1.0, palette.line));

    let mut line = vec![pos2(
        plot.left(),
        height(first.checked_sub(1).and_then(|before| outcomes[before].resident.bytes)),
    )];
    for (outcome, at) in shown.iter().zip(0_u16..) {
        let column = Rect::from_min_size(
            pos2(plot.left() + width * f32::from(at), plot.top()),
            vec2(width, plot.height() + LABELS),
        );
        let (x, peak, level) = (
            |share: f32| column.left() + width * share,
            height(outcome.peak_bytes),
            height(outcome.resident.bytes),
        );
        line.extend([
            pos2(x(0.2), peak),
            pos2(x(0.3), peak),
            pos2(x(0.3), level),
            pos2(x(1.0), level),
        ]);
        ui.painter().vline(column.right(), column.y_range(), (1.0, palette.line));
        ui.painter().text(
            pos2(x(0.65), level - 3.0),
            Align2::CENTER_BOTTOM,
            size_or_dash(outcome.resident.bytes),
            small.clone(),
            palette.text,
        );

        let label = UiBuilder::new()
            .max_rect(column.with_min_y(plot.bottom()).shrink2(vec2(4.0, 0.0)))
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
    ui.painter().add(area_below(&line, plot.bottom(), palette.accent.gamma_multiply(0.2)));
    for ends in line.windows(2) {
        ui.painter().line_segment([ends[0], ends[1]], (1.5, palette.accent));
    }
}

fn area_below(line: &[Pos2], floor: f32, colour: egui::Color32) -> Shape {
    let mut mesh = Mesh::default();
    for (point, at) in line.iter().zip((0..).step_by(2)) {
        mesh.colored_vertex(*point, colour);
        mesh.colored_vertex(pos2(point.x, floor), colour);
        if at > 0 {
            mesh.add_triangle(at - 2, at - 1, at);
            mesh.add_triangle(at - 1, at, at + 1);
        }
    }
    mesh.into()
}
