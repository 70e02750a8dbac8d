//! The shapes on the sample's textures. Each gives a height from 0 to 1 for a point of the unit square.

use std::f32::consts::TAU;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sample) enum Pattern {
    Flat,
    Mottle,
    Clouds,
    Bricks,
    Cobbles,
    Planks,
    Plates,
    Ribs,
    Stripes,
    Weave,
    Camouflage,
    Chequers,
    Puffs,
    Portrait,
    Crosshair,
    Frame,
    Islands,
}

/// A point, and the smooth noise there.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
    pub noise: f32,
}

/// A number from 0 to 1 for each corner of a grid that wraps around after `cells`.
fn corner(x: i32, y: i32, cells: i32) -> f32 {
    let mixed = ((x & (cells - 1)) * 73 + (y & (cells - 1)) * 1571 + cells * 31) as u32;
    let mixed = mixed.wrapping_mul(0x9E37_79B1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 24) as f32 / 255.0
}

/// Three octaves of value noise, from 0 to 1. It tiles.
pub(super) fn noise(x: f32, y: f32) -> f32 {
    let octave = |cells: i32| {
        let (x, y) = (x * cells as f32, y * cells as f32);
        let (left, top) = (x as i32, y as i32);
        let mix = |from: f32, to: f32, by: f32| from + (to - from) * by * by * (3.0 - 2.0 * by);
        let row =
            |row| mix(corner(left, row, cells), corner(left + 1, row, cells), x - left as f32);
        mix(row(top), row(top + 1), y - top as f32)
    };
    0.57 * octave(4) + 0.29 * octave(8) + 0.14 * octave(16)
}

/// From 0 to 1, and back to 0 at each whole number.
fn ridge(value: f32) -> f32 {
    1.0 - (2.0 * value.fract() - 1.0).abs()
}

/// 0 below 0, and soon 1 above it.
fn edge(distance: f32) -> f32 {
    (distance * 30.0).clamp(0.0, 1.0)
}

impl Pattern {
    /// How often it repeats along each side of a texture.
    pub(super) fn repeats(self) -> usize {
        match self {
            Self::Puffs | Self::Portrait | Self::Crosshair | Self::Frame | Self::Islands => 1,
            Self::Clouds => 2,
            Self::Chequers | Self::Flat => 8,
            _ => 4,
        }
    }

    pub(super) fn height(self, Point { x, y, noise }: Point) -> f32 {
        let from_middle = || (x - 0.5).hypot(y - 0.5);
        match self {
            Self::Flat => 1.0,
            Self::Mottle => 1.8 * noise - 0.35,
            Self::Clouds => 2.6 * noise - 0.9,
            Self::Bricks => {
                let (shift, shade) = if y < 0.5 { (0.0, 0.55) } else { (0.5, 0.35) };
                let inside = (ridge(x + shift) / 2.0).min(ridge(y * 2.0) / 4.0);
                edge(inside - 0.02) * (shade + 0.6 * noise)
            }
            Self::Cobbles => {
                let (x, y) = (x + 0.3 * noise, y + 0.3 - 0.3 * noise);
                let inside = (ridge(x + y + 1.0) * ridge(x - y + 2.0)).sqrt();
                (2.6 * inside).min(0.45 + 0.6 * noise)
            }
            Self::Planks => {
                let grain = ridge(x * 7.0 + 1.4 * noise);
                let shade = if x < 0.5 { 0.6 } else { 0.4 };
                edge(ridge(x * 2.0) / 4.0 - 0.01) * (shade + 0.35 * grain)
            }
            Self::Plates => {
                let (across, down) = (ridge(x) / 2.0, ridge(y) / 2.0);
                let rivet = edge(0.06 - (across - 0.16).hypot(down - 0.16));
                edge(across.min(down) - 0.015) * (0.4 + 0.4 * noise + 0.5 * rivet)
            }
            Self::Ribs => 0.35 + 0.35 * (x * 2.0 * TAU).sin() + 0.4 * noise,
            Self::Stripes => edge(ridge(x + y) / 2.0 - 0.23) * (0.7 + 0.5 * noise),
            Self::Weave => {
                let is_across = (x < 0.5) == (y < 0.5);
                let (thread, along) = if is_across { (y, x) } else { (x, y) };
                ridge(thread * 2.0).sqrt() * (0.55 + 0.45 * ridge(along * 2.0))
            }
            Self::Camouflage => (noise * 8.0 - 2.0).floor() / 3.0,
            Self::Chequers => (if (x < 0.5) == (y < 0.5) { 0.05 } else { 0.75 }) + 0.25 * noise,
            Self::Puffs => {
                // Sixteen frames of a puff that grows and thins out.
                let age = ((y * 4.0).floor() * 4.0 + (x * 4.0).floor()) / 15.0;
                let distance = ((x * 4.0).fract() - 0.5).hypot((y * 4.0).fract() - 0.5);
                let radius = (0.2 + 0.28 * age.sqrt()) * (0.75 + 0.45 * noise);
                (1.0 - distance / radius) * (3.2 - 2.2 * age)
            }
            Self::Portrait => {
                let head = edge(0.2 - (x - 0.5).hypot((y - 0.4) * 0.86));
                let visor = edge(0.05 - ((x - 0.5).abs() - 0.09).max(0.0).hypot(y - 0.38));
                let shoulders = edge(0.4 - (x - 0.5).hypot((y - 1.0) * 1.15));
                (head - visor * 0.9).max(shoulders * 0.67).max(0.42 - 0.55 * from_middle())
            }
            Self::Crosshair => {
                let ring = 0.06 - (from_middle() - 0.33).abs();
                let bars = 0.05 - (x - 0.5).abs().min((y - 0.5).abs());
                edge(ring.max(bars.min(from_middle() - 0.12).min(0.49 - from_middle())))
            }
            Self::Frame => {
                let corner = |at: f32| ((at - 0.5).abs() - 0.3).max(0.0);
                let outside = corner(x).hypot(corner(y));
                edge(0.18 - outside) * (1.0 - 0.67 * edge(0.12 - outside))
            }
            Self::Islands => ((noise * 1.3 - from_middle()) * 8.0 - 0.6).floor() / 3.0,
        }
    }
}
