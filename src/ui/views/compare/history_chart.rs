//! Draws a history as stacked columns.

use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::history::stack::Stack;
use crate::report::{number, text};
use crate::ui::kit::theme::{self, palette};

const AXIS_WIDTH: f32 = 56.0;
const LABEL_HEIGHT: f32 = 17.0;
/// The least room for the label under a column.
const LABEL_WIDTH: f32 = 96.0;
const MAX_COLUMN_WIDTH: f32 = 56.0;
/// Narrower columns are too many to be listed for a screen reader.
const MIN_NAMED_WIDTH: f32 = 8.0;

/// Returns the column that the pointer is over. `marked` is highlighted.
pub(super) fn show(
    ui: &mut Ui,
    stack: &Stack,
    colours: &[Color32],
    size: egui::Vec2,
    marked: Option<usize>,
) -> (Response, Option<usize>) {
    let (space, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let plot =
        Rect::from_min_max(space.min + vec2(AXIS_WIDTH, 7.0), space.max - vec2(0.0, LABEL_HEIGHT));
    let (palette, painter, [step, top]) = (palette(ui), ui.painter_at(space), stack.scale());
    let write = |at, anchor, words: &str| {
        painter.text(at, anchor, words, FontId::proportional(theme::SMALL_SIZE), palette.weak)
    };
    let y =
        |bytes: u64| plot.bottom() - plot.height() * (bytes as f64 / top as f64).min(1.0) as f32;
    let (count, slot) = (stack.columns.len(), plot.width() / stack.columns.len() as f32);
    let slot_of = |at: usize| {
        Rect::from_min_size(
            pos2(plot.left() + slot * at as f32, plot.top()),
            vec2(slot, plot.height()),
        )
    };
    let pointer = response.hover_pos().filter(|at| plot.x_range().contains(at.x));
    let hovered = pointer.map(|at| (((at.x - plot.left()) / slot) as usize).min(count - 1));

    for (column, fill) in [(hovered, palette.raised), (marked, palette.selected)] {
        column.inspect(|&at| _ = painter.rect_filled(slot_of(at), 2, fill));
    }
    for bytes in (0..=top / step).map(|line| line * step) {
        painter.hline(plot.x_range(), y(bytes), (1.0, palette.line));
        write(pos2(plot.left() - 6.0, y(bytes)), Align2::RIGHT_CENTER, &number::size(bytes));
    }
    let half = if slot < 4.0 { slot } else { (slot * 0.78).min(MAX_COLUMN_WIDTH) } / 2.0;
    let every = (LABEL_WIDTH / slot).ceil().max(1.0) as usize;
    for (at, (label, sizes)) in stack.columns.iter().enumerate() {
        let (middle, mut below) = (slot_of(at).center().x, 0_u64);
        for (&bytes, &colour) in
            sizes.iter().flatten().zip(colours).filter(|(bytes, _)| **bytes > 0)
        {
            let above = below.saturating_add(bytes);
            let heights = y(above)..=y(std::mem::replace(&mut below, above));
            painter.rect_filled(
                Rect::from_x_y_ranges(middle - half..=middle + half, heights),
                0,
                colour.gamma_multiply(0.85),
            );
        }
        if let Some(&Some(total)) = stack.budget.as_ref().and_then(|line| line.totals.get(at)) {
            painter.hline(middle - half..=middle + half, y(total), (2.0, palette.strong));
        }
        if sizes.is_none() && slot > MIN_NAMED_WIDTH {
            write(pos2(middle, plot.bottom() - 4.0), Align2::CENTER_BOTTOM, "?");
        }
        if (count - 1 - at) % every == 0 {
            let is_at_edge = middle + LABEL_WIDTH / 2.0 > space.right();
            let (x, anchor) = if is_at_edge {
                (middle + half, Align2::RIGHT_BOTTOM)
            } else {
                (middle, Align2::CENTER_BOTTOM)
            };
            write(pos2(x, space.bottom()), anchor, &text::shortened(label, 12));
        }
        if slot > MIN_NAMED_WIDTH {
            let named = ui.interact(slot_of(at), response.id.with(at), Sense::hover());
            named.widget_info(|| {
                WidgetInfo::labeled(Role::ListItem, true, format!("Build {label}"))
            });
        }
    }
    if let Some(line) = &stack.budget {
        painter.hline(plot.x_range(), y(line.limit_bytes), (1.5, palette.error));
    }
    (response, hovered)
}
