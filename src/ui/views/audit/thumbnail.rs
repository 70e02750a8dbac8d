//! The mark before a row's name: its thumbnail, or else the colour of its class.

use egui::{Rect, Sense, Ui, Vec2};

use crate::audit::Node;
use crate::ui::kit::{palette, pictures, widgets};
use crate::ui::state::ViewContext;

const SIDE: f32 = 20.0;
const HOVER_SIDE: f32 = 192.0;

pub(super) fn show(ui: &mut Ui, shared: &ViewContext<'_>, node: Node) {
    let colour = palette(ui).node(&shared.session.build, node);
    if !shared.prefs.thumbnails {
        return widgets::swatch(ui, colour);
    }
    // Every row has the room, so that names line up and do not jump when a picture arrives.
    let (space, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::hover());
    let Some(texture) = shared.thumbnail(ui.ctx(), node, SIDE) else {
        ui.painter().rect_filled(
            Rect::from_center_size(space.center(), Vec2::splat(9.0)),
            2,
            colour,
        );
        return;
    };
    pictures::paint(ui.painter(), texture, space);
    // The class's colour runs below it, as in the Content Browser.
    ui.painter().rect_filled(space.with_min_y(space.bottom() - 2.0), 0, colour);
    response.on_hover_ui(|ui| {
        let texture = shared.thumbnail(ui.ctx(), node, HOVER_SIDE).unwrap_or(texture);
        let (space, _) = ui.allocate_exact_size(Vec2::splat(HOVER_SIDE), Sense::hover());
        pictures::paint(ui.painter(), texture, space);
    });
}
