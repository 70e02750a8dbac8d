//! Draws a history as stacked columns.

use egui::{Align2, Color32, Rect, Response, Role, Sense, Ui, WidgetInfo};
use egui_plot::{AxisHints, Bar, BarChart, GridMark, HLine, Line, PlotPoint, Span, Text};

use crate::history::stack::Stack;
use crate::report::{number, text};
use crate::ui::kit::{palette, theme, widgets};

/// The least room for the label under a column.
const LABEL_WIDTH: f32 = 110.0;
/// The least room for the change above one.
const CHANGE_WIDTH: f32 = 60.0;
const MAX_COLUMN_WIDTH: f32 = 56.0;
/// Narrower columns are too many to be listed for a screen reader.
const MIN_NAMED_WIDTH: f32 = 8.0;

/// Returns the column that the pointer is over. `marked` is highlighted. `notes` have the date of each
/// column, and how it differs from the one before.
pub(super) fn show(
    ui: &mut Ui,
    stack: &Stack,
    notes: &[[String; 2]],
    colours: &[Color32],
    size: egui::Vec2,
    marked: Option<usize>,
) -> (Response, Option<usize>) {
    let (palette, [step, top], count) = (palette(ui), stack.scale(), stack.columns.len());
    let slot = size.x / count as f32;
    let width = if slot < 4.0 { 1.0 } else { f64::from((MAX_COLUMN_WIDTH / slot).min(0.78)) };
    let mark = |value, step_size| GridMark { value, step_size };
    let small = |axis: AxisHints<'static>| {
        axis.label_spacing(0.0..=1.0)
            .tick_label_color(palette.weak)
            .tick_label_font(egui::FontId::proportional(theme::SMALL_SIZE))
    };
    let label = |at: GridMark, _: &_| {
        format!(
            "{}\n{}",
            text::shortened(&stack.columns[at.value as usize].0, 12),
            notes[at.value as usize][0]
        )
    };
    let plot = widgets::still_plot(ui, ("history", stack.layers.first()), size)
        .show_grid([false, true])
        .custom_x_axes(vec![small(AxisHints::new_x()).min_thickness(30.0).formatter(label)])
        .custom_y_axes(vec![
            small(AxisHints::new_y()).formatter(|at, _| number::size(at.value as u64)),
        ])
        .x_grid_spacer(|_| {
            stack.labelled((size.x / LABEL_WIDTH) as usize).map(|at| mark(at as f64, 1.0)).collect()
        })
        .y_grid_spacer(|_| {
            (0..=top / step).map(|line| mark((line * step) as f64, step as f64)).collect()
        });
    let shown = plot.show(ui, |plot| {
        plot.set_plot_bounds_x(-0.5..=count as f64 - 0.5);
        plot.set_plot_bounds_y(top as f64 * -0.05..=top as f64 * 1.16);
        let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered());
        let hovered = pointer.map(|at| (at.x.round() as usize).min(count - 1));
        for (column, fill) in [(hovered, palette.raised), (marked, palette.selected)] {
            if let Some(at) = column {
                plot.span(
                    Span::new("", at as f64 - 0.5..=at as f64 + 0.5).fill(fill).border_width(0.0),
                );
            }
        }
        let bar = |(column, layer, [low, high]): (usize, usize, [u64; 2])| {
            Bar::new(column as f64, (high - low) as f64)
                .base_offset(low as f64)
                .width(width)
                .fill(colours[layer].gamma_multiply(0.85))
                .stroke(egui::Stroke::NONE)
        };
        plot.bar_chart(
            BarChart::new("", stack.pieces().into_iter().map(bar).collect()).allow_hover(false),
        );
        for (column, bytes) in stack.totals() {
            let ends = [-0.5, 0.5].map(|side| [column as f64 + side * width, bytes as f64]);
            plot.line(Line::new("", ends.to_vec()).stroke((2.0, palette.strong)));
        }
        for column in stack.labelled((size.x / CHANGE_WIDTH) as usize) {
            let above = PlotPoint::new(column as f64, stack.height(column).unwrap_or(0) as f64);
            let change = egui::RichText::new(&notes[column][1]).small().color(palette.text);
            plot.text(Text::new("", above, change).anchor(Align2::CENTER_BOTTOM));
        }
        if let Some(line) = &stack.budget {
            plot.hline(HLine::new("", line.limit_bytes as f64).stroke((1.5, palette.error)));
        }
        for column in (0..count).filter(|&at| stack.height(at).is_none() && slot > MIN_NAMED_WIDTH)
        {
            plot.text(
                Text::new("", PlotPoint::new(column as f64, 0.0), "?")
                    .anchor(Align2::CENTER_BOTTOM),
            );
        }
        hovered
    });
    for (at, (label, _)) in stack.columns.iter().enumerate().filter(|_| slot > MIN_NAMED_WIDTH) {
        let [left, right] =
            [-0.5, 0.5].map(|side| shown.transform.position_from_point_x(at as f64 + side));
        let column = Rect::from_x_y_ranges(left..=right, shown.transform.frame().y_range());
        let named = ui.interact(column, shown.response.id.with(at), Sense::hover());
        named.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, format!("Build {label}")));
    }
    (shown.response, shown.inner)
}
