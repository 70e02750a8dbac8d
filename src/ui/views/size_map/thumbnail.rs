//! The thumbnail on a package's tile, clear of its name and size.

use egui::{Rect, Ui, Vec2};

use crate::audit::Node;
use crate::registry::PackageId;
use crate::ui::kit::pictures;
use crate::ui::state::ViewContext;

const MARGIN: f32 = 4.0;
const MIN_SIDE: f32 = 16.0;
const MAX_SIDE: f32 = 256.0;

/// `below_text` is what the name and the size leave of the tile.
pub(super) fn draw(ui: &Ui, shared: &ViewContext<'_>, package: PackageId, below_text: Rect) {
    let room = below_text.shrink(MARGIN);
    let side = room.size().min_elem().min(MAX_SIDE);
    if side >= MIN_SIDE
        && let Some(texture) = shared.thumbnail(ui.ctx(), Node::Package(package), side)
    {
        let space = Rect::from_center_size(room.center(), Vec2::splat(side));
        pictures::paint(ui.painter(), texture, space);
    }
}
