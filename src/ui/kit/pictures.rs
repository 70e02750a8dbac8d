//! Turns a decoded picture into a texture, and paints it.

use egui::load::SizedTexture;
use egui::{Color32, ColorImage, Painter, Rect, TextureFilter, TextureOptions, Vec2, pos2};

use crate::picture::Picture;

/// The two greys of the chequerboard behind what is transparent. Light and dark pictures both show on them.
const CHEQUERS: [Color32; 2] = [Color32::from_gray(0x58), Color32::from_gray(0x76)];
const CHEQUER_POINTS: f32 = 10.0;

/// Whether red, green, blue and alpha are shown.
pub(crate) type Channels = [bool; 4];

/// Enlarged texels stay square, as in the editor.
pub(crate) const FILTER: TextureOptions =
    TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };

fn image_of(picture: &Picture, pixels: impl Iterator<Item = Color32>) -> ColorImage {
    ColorImage::new([picture.width() as usize, picture.height() as usize], pixels.collect())
}

/// Whether alpha says anything. Where it is 0 throughout, it is unused and would hide the picture.
pub(crate) fn uses_alpha(picture: &Picture) -> bool {
    picture.has_alpha() && picture.pixels().iter().any(|pixel| pixel[3] > 0)
}

/// One channel by itself is shown in grey.
pub(crate) fn with_channels(picture: &Picture, channels: Channels) -> ColorImage {
    let shown = Vec::from_iter((0..4).filter(|&channel| channels[channel]));
    let colour = |pixel: &[u8; 4]| match shown[..] {
        [only] => Color32::from_gray(pixel[only]),
        _ => {
            let or = |at: usize, hidden| if channels[at] { pixel[at] } else { hidden };
            Color32::from_rgba_unmultiplied(or(0, 0), or(1, 0), or(2, 0), or(3, u8::MAX))
        }
    };
    image_of(picture, picture.pixels().iter().map(colour))
}

/// An opaque image with the chequerboard in it, which one rectangle can draw.
pub(crate) fn flattened(picture: &Picture) -> ColorImage {
    let (width, uses_alpha) = (picture.width() as usize, uses_alpha(picture));
    let square = (width.max(picture.height() as usize) / 8).clamp(1, 16);
    let colour = |(at, &[red, green, blue, alpha]): (usize, &[u8; 4])| {
        let colour = Color32::from_rgb(red, green, blue);
        if !uses_alpha {
            return colour;
        }
        let behind = CHEQUERS[(at % width / square + at / width / square) % 2];
        behind.lerp_to_gamma(colour, f32::from(alpha) / 255.0)
    };
    image_of(picture, picture.pixels().iter().enumerate().map(colour))
}

/// The largest rectangle of this shape in the middle of `space`. A thin picture keeps a few points.
pub(crate) fn fitted(size: Vec2, space: Rect) -> Rect {
    let scaled = size * (space.size() / size).min_elem();
    Rect::from_center_size(space.center(), scaled.max(Vec2::splat(4.0)).min(space.size()))
}

pub(crate) fn paint(painter: &Painter, texture: SizedTexture, space: Rect) {
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    painter.image(texture.id, fitted(texture.size, space), whole, Color32::WHITE);
}

pub(crate) fn chequerboard(painter: &Painter, rect: Rect) {
    let mut mesh = egui::Mesh::default();
    let squares = (rect.size() / CHEQUER_POINTS).ceil();
    for row in 0..squares.y as usize {
        for column in 0..squares.x as usize {
            let corner = rect.min + Vec2::new(column as f32, row as f32) * CHEQUER_POINTS;
            let square = Rect::from_min_size(corner, Vec2::splat(CHEQUER_POINTS));
            mesh.add_colored_rect(square.intersect(rect), CHEQUERS[(row + column) % 2]);
        }
    }
    painter.add(mesh);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_pixel(pixel: [u8; 4]) -> Picture {
        crate::picture::decode("PF_R8G8B8A8", [1, 1], &pixel).unwrap()
    }

    #[test]
    fn one_channel_is_grey_and_several_keep_their_colours() {
        let shown = |channels| with_channels(&one_pixel([10, 20, 30, 0]), channels).pixels()[0];
        assert_eq!(shown([false, true, false, false]), Color32::from_gray(20));
        assert_eq!(shown([false, false, false, true]), Color32::BLACK);
        assert_eq!(shown([true, false, true, false]), Color32::from_rgb(10, 0, 30));
        assert_eq!(shown([true; 4]), Color32::TRANSPARENT);
    }

    #[test]
    fn a_thumbnail_ignores_alpha_that_would_hide_all_of_it() {
        assert_eq!(
            flattened(&one_pixel([10, 20, 30, 0])).pixels(),
            [Color32::from_rgb(10, 20, 30)]
        );
        // A fifth of white over 0x58.
        assert_eq!(flattened(&one_pixel([255, 255, 255, 51])).pixels(), [Color32::from_gray(121)]);
    }
}
