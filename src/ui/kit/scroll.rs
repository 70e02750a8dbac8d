//! Scrolls a table by rows. A scroll area counts pixels in `f32`, which fails past a million rows.

use std::ops::Range;

use egui::{Key, Rect, Sense, Ui, pos2};

use super::palette;

pub(crate) const BAR_WIDTH: f32 = 12.0;
const SHORTEST_THUMB: f32 = 28.0;

#[derive(Default)]
pub(crate) struct Scroll {
    top: f64,
    /// How many whole rows fit.
    page: usize,
    /// A row to bring into view once the height is known.
    wanted: Option<usize>,
    /// Where in the thumb it was grabbed.
    grip: f32,
}

impl Scroll {
    /// The row that the arrow, page, Home and End keys lead to from `row`.
    pub fn step(&self, ui: &Ui, row: Option<usize>, rows: usize) -> Option<usize> {
        let (page, last) = (self.page.max(1) as isize, rows.checked_sub(1)?);
        let presses = |key| ui.input(|input| input.num_presses(key)) as isize;
        let step = presses(Key::ArrowDown) - presses(Key::ArrowUp)
            + page * (presses(Key::PageDown) - presses(Key::PageUp));
        match row {
            _ if presses(Key::Home) > 0 => Some(0),
            _ if presses(Key::End) > 0 => Some(last),
            _ if step == 0 => None,
            row => Some(row.map_or(0, |row| row.saturating_add_signed(step).min(last))),
        }
    }

    pub fn restart(&mut self, reveal: Option<usize>) {
        (self.top, self.wanted) = (0.0, reveal);
    }

    pub fn reveal(&mut self, row: usize) {
        self.wanted = Some(row);
    }

    /// Applies the wheel over `body` and the bar at its right, and returns the rows to draw.
    pub fn update(
        &mut self,
        ui: &mut Ui,
        body: Rect,
        row_height: f32,
        rows: usize,
    ) -> Range<usize> {
        self.page = ((body.height() / row_height) as usize).max(1);
        if ui.rect_contains_pointer(body) {
            self.top -= f64::from(
                ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y)) / row_height,
            );
        }
        if let Some(row) = self.wanted.take() {
            self.top =
                self.top.floor().clamp((row + 1).saturating_sub(self.page) as f64, row as f64);
        }
        let last_top = rows.saturating_sub(self.page) as f64;
        if last_top > 0.0 {
            self.bar(ui, body.with_min_x(body.right() - BAR_WIDTH), last_top, rows);
        }
        self.top = self.top.clamp(0.0, last_top);
        let first = self.top as usize;
        first..rows.min(first + self.page + 1)
    }

    fn bar(&mut self, ui: &Ui, track: Rect, last_top: f64, rows: usize) {
        let length = (track.height() * self.page as f32 / rows as f32).max(SHORTEST_THUMB);
        let travel = (track.height() - length).max(1.0);
        let thumb_top = |top: f64| track.top() + (top / last_top).clamp(0.0, 1.0) as f32 * travel;
        let response = ui.interact(track, ui.scope_id().with("row bar"), Sense::DRAG);
        if let Some(pointer) = response.interact_pointer_pos() {
            if response.drag_started() {
                self.grip = Some(pointer.y - thumb_top(self.top))
                    .filter(|grip| (0.0..=length).contains(grip))
                    .unwrap_or(length / 2.0);
            }
            self.top = f64::from((pointer.y - self.grip - track.top()) / travel) * last_top;
        }
        let top = thumb_top(self.top);
        let thumb = Rect::from_min_max(
            pos2(track.left() + 3.0, top + 2.0),
            pos2(track.right() - 3.0, top + length - 2.0),
        );
        let strength = if response.hovered() || response.dragged() { 1.0 } else { 0.5 };
        ui.painter().rect_filled(thumb, 3, palette(ui).weak.gamma_multiply(strength));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_wheel_steps_move_as_far_at_row_two_million_as_at_the_top() {
        const ROWS: usize = 2_000_000;
        let (context, body) =
            (egui::Context::default(), Rect::from_min_max(pos2(0.0, 0.0), pos2(400.0, 200.0)));
        let frame = |scroll: &mut Scroll, points: f32| {
            let (events, mut visible) = (vec![egui::Event::PointerMoved(body.center())], 0..0);
            let mut output =
                context.run_ui(egui::RawInput { events, ..Default::default() }, |ui| {
                    ui.input_mut(|input| input.smooth_scroll_delta.y = -points);
                    visible = scroll.update(ui, body, 20.0, ROWS);
                });
            output.textures_delta.clear();
            visible
        };
        for last_visible in [9, ROWS - 100] {
            let mut scroll = Scroll::default();
            scroll.reveal(last_visible);
            let before = frame(&mut scroll, 0.0).start;
            let after = (0..61).map(|_| frame(&mut scroll, 1.0).start).max();
            assert_eq!(after, Some(before + 3));
            assert_eq!(frame(&mut scroll, 1e9), ROWS - 10..ROWS);
        }
    }
}
