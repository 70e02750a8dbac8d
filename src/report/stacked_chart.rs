//! Draws a history as stacked columns, with its grid, its legend and a budget's line.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::{number, text};
use crate::history::stack::Stack;

pub(super) const HEIGHT: i32 = 380;
/// The edges of the plot, in the units of the SVG.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 716.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = 346.0;
const MAX_LABELS: usize = 6;
const MAX_COLUMN_WIDTH: f64 = 64.0;
const GRID: RGBColor = RGBColor(0xD5, 0xD9, 0xDF);
const LIMIT: RGBColor = RGBColor(0xC2, 0x2B, 0x22);
const TOTAL: RGBColor = RGBColor(0x14, 0x18, 0x1D);
const LAYERS: [RGBColor; 8] = [
    RGBColor(0x3B, 0x82, 0xE6),
    RGBColor(0xF2, 0x9B, 0x38),
    RGBColor(0x3F, 0xAE, 0x66),
    RGBColor(0xA0, 0x62, 0xD8),
    RGBColor(0x2F, 0xB5, 0xBF),
    RGBColor(0xE0, 0x6C, 0xB0),
    RGBColor(0xC2, 0xB0, 0x2E),
    RGBColor(0x8D, 0x96, 0xA1),
];

/// Fills a rectangle, which is given as its left, top, right and bottom.
type Fill<'a, E> = &'a dyn Fn([f64; 4], RGBColor) -> Result<(), E>;
/// Writes words of some size, with one of their sides at a point.
type WriteAt<'a, E> = &'a dyn Fn(&str, i32, HPos, (i32, i32)) -> Result<(), E>;

pub(super) fn draw<E>(stack: &Stack, fill: Fill<'_, E>, write: WriteAt<'_, E>) -> Result<(), E> {
    let [step, top] = stack.scale();
    let y = |bytes: u64| BOTTOM - (BOTTOM - TOP) * (bytes as f64 / top as f64).min(1.0);
    for bytes in (0..=top / step).map(|line| line * step) {
        fill([LEFT, y(bytes), RIGHT, y(bytes) + 1.0], GRID)?;
        write(&number::size(bytes), 14, HPos::Right, (LEFT as i32 - 8, y(bytes) as i32))?;
    }
    let slot = (RIGHT - LEFT) / stack.columns.len() as f64;
    let half = if slot < 4.0 { slot } else { (slot * 0.8).min(MAX_COLUMN_WIDTH) } / 2.0;
    let (last, every) = (stack.columns.len() - 1, stack.columns.len().div_ceil(MAX_LABELS));
    for (at, (label, sizes)) in stack.columns.iter().enumerate() {
        let (middle, mut below) = (LEFT + slot * (at as f64 + 0.5), 0_u64);
        for (&bytes, colour) in sizes.iter().flatten().zip(LAYERS).filter(|(bytes, _)| **bytes > 0)
        {
            let above = below.saturating_add(bytes);
            fill(
                [middle - half, y(above), middle + half, y(std::mem::replace(&mut below, above))],
                colour,
            )?;
        }
        if let Some(&Some(total)) = stack.budget.as_ref().and_then(|line| line.totals.get(at)) {
            fill([middle - half, y(total) - 1.0, middle + half, y(total) + 1.0], TOTAL)?;
        }
        if sizes.is_none() && slot > 12.0 {
            write("?", 14, HPos::Center, (middle as i32, BOTTOM as i32 - 12))?;
        }
        if (last - at) % every == 0 {
            write(
                &text::shortened(label, 14),
                14,
                HPos::Center,
                (middle as i32, BOTTOM as i32 + 16),
            )?;
        }
    }
    let mut legend = Vec::from_iter(stack.layers.iter().cloned().zip(LAYERS).rev());
    if let Some(line) = &stack.budget {
        fill([LEFT, y(line.limit_bytes) - 1.0, RIGHT, y(line.limit_bytes) + 1.0], LIMIT)?;
        legend.push((
            format!("Budget: {} {}", number::size(line.limit_bytes), line.measure.name()),
            LIMIT,
        ));
        legend.extend(
            (!line.totals.is_empty()).then(|| (format!("The {} size", line.measure.name()), TOTAL)),
        );
    }
    for ((name, colour), row) in legend.into_iter().zip((TOP as i32..).step_by(24)) {
        fill([RIGHT + 16.0, f64::from(row), RIGHT + 28.0, f64::from(row + 12)], colour)?;
        write(&text::shortened(&name, 28), 14, HPos::Left, (RIGHT as i32 + 34, row + 6))?;
    }
    Ok(())
}
