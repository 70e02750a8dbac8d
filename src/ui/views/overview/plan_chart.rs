//! A build before and after its plan, as two bars. Each step is a piece of the first.

use egui::{Align2, FontId, Rect, Sense, Ui, pos2, vec2};

use crate::audit::plan::Plan;
use crate::report::number;
use crate::ui::kit::{foreign, palette, theme};

const BAR_HEIGHT: f32 = 18.0;
const GAP: f32 = 5.0;
const NAME_WIDTH: f32 = 50.0;
const SIZE_WIDTH: f32 = 74.0;

pub(super) fn show(ui: &mut Ui, plan: &Plan) {
    let height =
        2.0 * BAR_HEIGHT + 3.0 * GAP + if plan.target_bytes.is_some() { 14.0 } else { 0.0 };
    let (space, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (palette, painter, font) =
        (palette(ui), ui.painter(), FontId::proportional(theme::TEXT_SIZE));
    let (left, width) = (space.left() + NAME_WIDTH, space.width() - NAME_WIDTH - SIZE_WIDTH);
    let x = |bytes: u64| left + width * (bytes as f64 / plan.total_bytes.max(1) as f64) as f32;
    let piece = |top: f32, from: u64, to: u64| {
        Rect::from_min_max(pos2(x(from), top), pos2(x(to), top + BAR_HEIGHT))
    };
    let left_after = plan.total().without(plan.saved());
    let remaining = left_after.counted();
    let [before, after] = [space.top() + GAP, space.top() + 2.0 * GAP + BAR_HEIGHT];
    for (top, name, size) in [
        (before, "Before", number::marked_size(plan.total())),
        (after, "After", number::marked_size(left_after)),
    ] {
        let middle = top + BAR_HEIGHT / 2.0;
        painter.text(
            pos2(space.left(), middle),
            Align2::LEFT_CENTER,
            name,
            font.clone(),
            palette.weak,
        );
        painter.text(
            pos2(space.right() - 4.0, middle),
            Align2::RIGHT_CENTER,
            size,
            font.clone(),
            palette.text,
        );
        painter.rect_filled(piece(top, 0, remaining), 0, palette.weak.gamma_multiply(0.45));
    }
    let mut hovered = None;
    for step in plan.taken() {
        let end = plan.total_bytes.saturating_sub(step.cumulative.counted() - step.saved.counted());
        let rect = piece(before, end.saturating_sub(step.saved.counted()), end);
        let gap = if rect.width() > 3.0 { 1.0 } else { 0.0 };
        painter.rect_filled(rect.with_min_x(rect.left() + gap), 0, palette.shade(0));
        hovered = hovered.or(response.hover_pos().filter(|at| rect.contains(*at)).map(|_| step));
    }
    if let Some(target) = plan.target_bytes {
        let at = x(plan.total_bytes.saturating_sub(target));
        painter.vline(at, space.top() + 2.0..=space.bottom() - 15.0, (1.5, palette.strong));
        painter.text(
            pos2(at, space.bottom()),
            Align2::CENTER_BOTTOM,
            "target",
            FontId::proportional(theme::SMALL_SIZE),
            palette.weak,
        );
    }
    if let Some(step) = hovered {
        let words = format!("{}: {}", step.title, number::marked_size(step.saved));
        response.on_hover_ui_at_pointer(|ui| drop(ui.label(foreign(&words))));
    }
}
