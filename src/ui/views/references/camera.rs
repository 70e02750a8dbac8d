//! Where each item of the graph lies, and which part of the graph is on screen.

use egui::{Pos2, Rect, Response, Ui, Vec2, pos2, vec2};

use crate::audit::links::graph::{Content, Graph, Item};

pub(super) const NODE_SIZE: Vec2 = vec2(236.0, 40.0);
const PITCH: Vec2 = vec2(330.0, 47.0);
/// The room before a dependency for what its edge says.
pub(super) const LABEL_WIDTH: f32 = 150.0;
const MARGIN: Vec2 = vec2(20.0, 34.0);
const ZOOMS: (f32, f32) = (0.03, 2.0);
/// A new graph is shrunk no further than this, so that its text can be read.
const READABLE_ZOOM: f32 = 0.68;

pub(super) fn place(item: &Item) -> Rect {
    let pitch = PITCH.x + if item.column > 0 { LABEL_WIDTH } else { 0.0 };
    Rect::from_center_size(pos2(item.column as f32 * pitch, item.row * PITCH.y), NODE_SIZE)
}

pub(super) struct Camera {
    /// The point of the graph in the middle of the screen.
    focus: Pos2,
    pub zoom: f32,
    /// The smallest zoom of a fit that is still to be made.
    fit: Option<f32>,
    screen: Rect,
}

impl Default for Camera {
    fn default() -> Self {
        Self { focus: Pos2::ZERO, zoom: 1.0, fit: None, screen: Rect::ZERO }
    }
}

impl Camera {
    pub fn fit_all(&mut self) {
        self.fit = Some(ZOOMS.0);
    }

    pub fn fit_readably(&mut self) {
        self.fit = Some(READABLE_ZOOM);
    }

    /// Opening "N more" moves every row. This keeps the first new node where "N more" was.
    pub fn follow_expansion(&mut self, old: &Graph, new: &Graph) {
        let shift = old.items.iter().find_map(|item| {
            let Content::More { hidden, .. } = &item.content else { return None };
            let is_first = |other: &&Item| other.column == item.column && matches!(other.content, Content::Node { node, .. } if Some(&node) == hidden.first());
            let was_shown = old.items.iter().any(|other| is_first(&other));
            Some(place(new.items.iter().find(is_first).filter(|_| !was_shown)?).center() - place(item).center())
        });
        self.focus += shift.unwrap_or_default();
    }

    pub fn to_screen(&self, rect: Rect) -> Rect {
        Rect::from_center_size(
            self.screen.center() + (rect.center() - self.focus) * self.zoom,
            rect.size() * self.zoom,
        )
    }

    /// Keeps `around` still on the screen; with none, the middle.
    pub fn zoom_by(&mut self, factor: f32, around: Option<Pos2>) {
        let offset = around.map_or(Vec2::ZERO, |point| point - self.screen.center());
        let zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        self.focus += offset / self.zoom - offset / zoom;
        self.zoom = zoom;
    }

    pub fn reveal(&mut self, item: &Item) {
        let slack = ((self.screen.size() / self.zoom - NODE_SIZE) / 2.0 - MARGIN).max(Vec2::ZERO);
        self.focus = Rect::from_center_size(place(item).center(), slack * 2.0).clamp(self.focus);
    }

    /// Dragging with any button pans, and the wheel zooms, as in the editor.
    pub fn update(&mut self, ui: &Ui, background: &Response, graph: &Graph) {
        self.screen = background.rect;
        if let Some(smallest) = self.fit.take() {
            let bounds =
                graph.items.iter().map(place).fold(Rect::NOTHING, Rect::union).expand2(MARGIN);
            self.zoom = (self.screen.size() / bounds.size()).min_elem().clamp(smallest, 1.0);
            // What does not fit is shown around the selection, without room to spare on its shorter side.
            let slack = (bounds.size() - self.screen.size() / self.zoom).max(Vec2::ZERO);
            self.focus = Rect::from_center_size(bounds.center(), slack).clamp(Pos2::ZERO);
        }
        self.focus -= background.drag_delta() / self.zoom;
        if background.contains_pointer() {
            let (wheel, pinch, pointer) = ui.input(|input| {
                (input.smooth_scroll_delta, input.zoom_delta(), input.pointer.hover_pos())
            });
            self.focus.x -= wheel.x / self.zoom;
            self.zoom_by(pinch * (wheel.y * 0.004).exp(), pointer);
        }
    }
}
