//! Paints the graph's nodes and edges.

use egui::epaint::CubicBezierShape;
use egui::load::SizedTexture;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, CornerRadius, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2,
};
use lucide_icons::Icon;

use crate::audit::ReferenceKind;
use crate::report::text;
use crate::ui::kit::theme::{self, Palette};
use crate::ui::kit::{glyph, pictures};

/// Below this zoom, text would be a smudge and is left out.
pub(super) const TEXT_ZOOM: f32 = 0.38;
/// How far beyond the screen an edge's end is still drawn where it really is.
const OVERDRAW: f32 = 1500.0;

/// What a node shows.
pub(super) struct Card {
    pub title: String,
    pub subtitle: String,
    pub size: String,
    pub thumbnail: Option<SizedTexture>,
    /// `None` for "N more".
    pub colour: Option<Color32>,
    /// Ids and chunks are round, so that they differ from packages in more than colour.
    pub round: bool,
    pub faint: bool,
    pub cyclic: bool,
    pub central: bool,
    pub selected: bool,
    pub hovered: bool,
}

pub(super) fn card(painter: &Painter, palette: &Palette, rect: Rect, zoom: f32, card: &Card) {
    let radius = (if card.round { 20.0 } else { f32::from(theme::RADIUS) } * zoom) as u8;
    let fill = match card.colour {
        _ if card.selected => palette.selected,
        _ if card.hovered => palette.hovered,
        Some(colour) if card.round || zoom < TEXT_ZOOM => {
            palette.panel.lerp_to_gamma(colour, if zoom < TEXT_ZOOM { 0.5 } else { 0.14 })
        }
        Some(_) => palette.panel.lerp_to_gamma(palette.raised, 0.6),
        None => palette.canvas,
    };
    let outline = match card.colour {
        _ if card.central => Stroke::new(2.0, palette.accent),
        Some(colour) if card.round => Stroke::new(1.0, colour),
        _ if card.selected => Stroke::new(1.0, palette.accent),
        Some(_) => Stroke::new(1.0, palette.hovered),
        None => Stroke::new(1.0, palette.weak),
    };
    painter.rect_filled(rect, radius, fill);
    if let Some(colour) = card.colour.filter(|_| !card.round) {
        painter.rect_filled(
            rect.with_max_x(rect.left() + 6.0 * zoom),
            CornerRadius { nw: radius, sw: radius, ne: 0, se: 0 },
            colour,
        );
    }
    painter.rect_stroke(rect, radius, outline, StrokeKind::Outside);
    if zoom < TEXT_ZOOM {
        return;
    }

    let mut inner = rect.shrink2(vec2(if card.round { 16.0 } else { 12.0 }, 4.0) * zoom);
    if let Some(thumbnail) = card.thumbnail {
        let corner = inner.min - vec2(2.0 * zoom, 0.0);
        pictures::paint(
            painter,
            thumbnail,
            Rect::from_min_size(corner, vec2(inner.height(), inner.height())),
        );
        inner.min.x += inner.height() + 4.0 * zoom;
    }
    let write = |at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32, width: f32| {
        write(painter, at, anchor, text, size * zoom, colour, width) + 6.0 * zoom
    };
    let mark = if card.cyclic {
        write(
            inner.right_top(),
            Align2::RIGHT_TOP,
            &glyph(Icon::RefreshCw),
            theme::SMALL_SIZE,
            palette.warning,
            inner.width(),
        )
    } else {
        0.0
    };
    let title = if card.colour.is_none() {
        palette.accent
    } else if card.faint {
        palette.weak
    } else {
        palette.strong
    };
    write(
        inner.left_top(),
        Align2::LEFT_TOP,
        &card.title,
        theme::TEXT_SIZE,
        title,
        inner.width() - mark,
    );
    let size = write(
        inner.right_bottom(),
        Align2::RIGHT_BOTTOM,
        &card.size,
        theme::SMALL_SIZE,
        palette.text,
        inner.width(),
    );
    write(
        inner.left_bottom(),
        Align2::LEFT_BOTTOM,
        &card.subtitle,
        theme::SMALL_SIZE,
        palette.weak,
        inner.width() - size,
    );
}

/// One line of text that is cut to `width`. Returns how wide it is.
fn write(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    colour: Color32,
    width: f32,
) -> f32 {
    // Few distinct sizes keep the glyph cache small while zooming.
    let font = FontId::proportional((size * 2.0).round() / 2.0);
    let mut job =
        LayoutJob::simple_singleline(text::shortened(text, 120).into_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = painter.layout_job(job);
    let placed = anchor.anchor_size(at, galley.size());
    painter.galley(placed.min, galley, colour);
    placed.width()
}

/// Writes one text above the level end of an edge, which runs through the middle of `room`, and one below it.
pub(super) fn edge_label(
    painter: &Painter,
    palette: &Palette,
    room: Rect,
    zoom: f32,
    [above, below]: [&str; 2],
) {
    let (at, size, gap) = (room.right_center(), theme::SMALL_SIZE * zoom, vec2(0.0, 2.0 * zoom));
    write(painter, at - gap, Align2::RIGHT_BOTTOM, above, size, palette.text, room.width());
    write(painter, at + gap, Align2::RIGHT_TOP, below, size, palette.weak, room.width());
}

/// A line in the colour and pattern of a kind of reference. `None` is a plain faint line.
pub(super) fn patterned(
    painter: &Painter,
    palette: &Palette,
    points: Vec<Pos2>,
    kind: Option<ReferenceKind>,
    strength: f32,
    width: f32,
) -> Color32 {
    let (colour, pattern) = kind.map_or((palette.weak, &[][..]), |kind| palette.edge(kind));
    let stroke = Stroke::new(width, colour.gamma_multiply(strength));
    if pattern.is_empty() {
        painter.line(points, stroke);
    } else {
        let (dashes, gaps): (Vec<f32>, Vec<f32>) = pattern.iter().copied().unzip();
        painter.extend(Shape::dashed_line_with_offset(&points, stroke, &dashes, &gaps, 0.0));
    }
    stroke.color
}

/// An arrow from the right side of one node to the left side of another. Its last `straight` points are level.
pub(super) fn edge(
    painter: &Painter,
    palette: &Palette,
    [from, to]: [Rect; 2],
    zoom: f32,
    kind: Option<ReferenceKind>,
    strength: f32,
    straight: f32,
) {
    let (points, tip, head) = course(painter, [from, to], zoom, straight);
    let [back, side] = if is_stacked([from, to]) {
        [vec2(0.0, head), vec2(head * 0.5, 0.0)]
    } else {
        [vec2(head, 0.0), vec2(0.0, head * 0.5)]
    };
    let colour =
        patterned(painter, palette, points, kind, strength, if strength < 1.0 { 1.3 } else { 2.0 });
    painter.add(Shape::convex_polygon(
        vec![tip, tip - back + side, tip - back - side],
        colour,
        Stroke::NONE,
    ));
}

/// A band under an edge of the chain that explains the selection.
pub(super) fn glow(painter: &Painter, palette: &Palette, ends: [Rect; 2], zoom: f32) {
    painter.line(
        course(painter, ends, zoom, 0.0).0,
        egui::Stroke::new(8.0 * zoom.max(0.5), palette.chain()),
    );
}

/// Whether one node stands right above the other, as in a long chain.
fn is_stacked([from, to]: [Rect; 2]) -> bool {
    (from.left() - to.left()).abs() < 1.0
        && (0.0..from.height()).contains(&(to.top() - from.bottom()))
}

/// An edge's points, the tip of its arrow, and the length of that.
fn course(
    painter: &Painter,
    [from, to]: [Rect; 2],
    zoom: f32,
    straight: f32,
) -> (Vec<egui::Pos2>, egui::Pos2, f32) {
    let bounds = painter.clip_rect().expand(OVERDRAW);
    let head = 7.0 * zoom.max(0.5);
    if is_stacked([from, to]) {
        return (
            vec![from.center_bottom(), to.center_top() - vec2(0.0, head)],
            to.center_top(),
            head,
        );
    }
    let (start, tip) =
        (bounds.clamp(from.right_center()), bounds.clamp(to.left_center() - vec2(1.5, 0.0)));
    let end = tip - vec2(head + straight, 0.0);
    let reach = vec2(((end.x - start.x).abs() * 0.55).clamp(30.0 * zoom, 110.0 * zoom), 0.0);
    let curve = CubicBezierShape::from_points_stroke(
        [start, start + reach, end - reach, end],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    );
    let mut points = curve.flatten(Some(0.3));
    if straight > 0.0 {
        points.push(tip - vec2(head, 0.0));
    }
    (points, tip, head)
}
