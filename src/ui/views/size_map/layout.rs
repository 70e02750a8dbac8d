//! Lays a size tree out as nested rectangles, by the squarified method of Bruls, Huizing and van Wijk.

use egui::{Rect, vec2};

use crate::audit::size::tree::SizeTree;

pub(super) const HEADER: f32 = 19.0;
/// Smaller tiles are drawn as one. This also bounds their number.
const MIN_AREA: f32 = 110.0;
const MAX_DEPTH: usize = 7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    pub branch: usize,
    pub rect: Rect,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Solid,
    /// A heading over the tiles of its children, which come later in the list.
    Frame,
    /// This many of the branch's smallest children.
    Rest(usize),
}

/// Divides `space` in proportion to `areas`, which descend and add up to its area.
fn squarify(areas: &[f32], mut space: Rect) -> Vec<Rect> {
    let mut rects = Vec::with_capacity(areas.len());
    while rects.len() < areas.len() {
        let (rest, side) =
            (&areas[rects.len()..], space.width().min(space.height()).max(f32::EPSILON));
        let worst = |sum: f32, last: f32| {
            (side * side * rest[0] / (sum * sum)).max(sum * sum / (side * side * last))
        };
        let (mut count, mut sum) = (1, rest[0]);
        while rest
            .get(count)
            .is_some_and(|&next| worst(sum + next, next) <= worst(sum, rest[count - 1]))
        {
            (sum, count) = (sum + rest[count], count + 1);
        }
        let (thickness, is_wide, mut corner) =
            (sum / side, space.width() >= space.height(), space.min);
        let turned = |across: f32, along: f32| {
            if is_wide { vec2(across, along) } else { vec2(along, across) }
        };
        for length in rest[..count].iter().map(|area| area / thickness) {
            rects.push(Rect::from_min_size(corner, turned(thickness, length)));
            corner += turned(0.0, length);
        }
        space.min += turned(thickness, 0.0);
    }
    rects
}

/// The tiles below `root`, each before those inside it.
pub(super) fn tiles(tree: &SizeTree, root: usize, space: Rect) -> Vec<Tile> {
    let (mut tiles, mut open) = (Vec::new(), vec![(root, space, 1)]);
    while let Some((parent, space, depth)) = open.pop() {
        let (children, scale) = (
            tree.children(parent),
            f64::from(space.area()) / tree.branches[parent].bytes().max(1) as f64,
        );
        let areas =
            children.iter().map(|&child| (tree.branches[child].bytes() as f64 * scale) as f32);
        let mut areas: Vec<f32> = areas.take_while(|&area| area >= MIN_AREA).collect();
        let (shown, rest) = (areas.len(), space.area() - areas.iter().sum::<f32>());
        areas.extend((shown < children.len() && rest > 1.0).then_some(rest));
        for (at, rect) in squarify(&areas, space).into_iter().enumerate() {
            let Some(&branch) = children[..shown].get(at) else {
                tiles.push(Tile {
                    branch: parent,
                    rect,
                    shape: Shape::Rest(children.len() - shown),
                });
                continue;
            };
            let has_room = depth < MAX_DEPTH && rect.width() > 72.0 && rect.height() > 3.0 * HEADER;
            let shape = if has_room && !tree.children(branch).is_empty() {
                Shape::Frame
            } else {
                Shape::Solid
            };
            tiles.push(Tile { branch, rect, shape });
            open.extend(
                (shape == Shape::Frame)
                    .then(|| (branch, rect.shrink(3.0).with_min_y(rect.top() + HEADER), depth + 1)),
            );
        }
    }
    tiles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_example_fills_its_rectangle_without_overlap() {
        let (areas, space) = (
            [6.0, 6.0, 4.0, 3.0, 2.0, 2.0, 1.0],
            Rect::from_min_size(egui::Pos2::ZERO, vec2(6.0, 4.0)),
        );
        let rects = squarify(&areas, space);
        assert_eq!(rects[0].size(), vec2(3.0, 2.0));
        for (at, (rect, area)) in rects.iter().zip(areas).enumerate() {
            assert!((rect.area() - area).abs() < 1e-3 && space.expand(1e-3).contains_rect(*rect));
            assert!(rects[..at].iter().all(|other| !other.shrink(1e-3).intersects(*rect)));
        }
    }
}
