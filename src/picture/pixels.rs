//! One pixel of each uncompressed format, and how greys, normals and floats are shown.

use std::sync::LazyLock;

use half::f16;

use super::Rgba;

const OPAQUE: u8 = u8::MAX;
/// Linear light up to this is shown as it is. All that is brighter is squeezed into what is left.
const KNEE: f32 = 0.8;

pub(super) fn grey(value: u8) -> Rgba {
    [value, value, value, OPAQUE]
}

/// From 0 to 1. What lies outside is clamped, and NaN is 0.
fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

/// A unit vector of which only X and Y are stored.
pub(super) fn normal(x: u8, y: u8) -> Rgba {
    let squared = |stored: u8| (f32::from(stored) / 127.5 - 1.0).powi(2);
    let z = (1.0 - squared(x) - squared(y)).max(0.0).sqrt();
    [x, y, byte(z * 0.5 + 0.5), OPAQUE]
}

fn srgb(linear: f32) -> u8 {
    byte(if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    })
}

/// The curve is fixed, so that all mips and layers of a texture look alike.
fn tone_mapped(linear: f32) -> u8 {
    let room = 1.0 - KNEE;
    srgb(if linear > KNEE { 1.0 - room * room / (linear - KNEE + room) } else { linear })
}

pub(super) fn tone_mapped_half(bits: u16) -> u8 {
    static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..=u16::MAX).map(|bits| tone_mapped(f16::from_bits(bits).to_f32())).collect()
    });
    TABLE[usize::from(bits)]
}

/// For HDR ASTC, whose decoder has already cut the light off at 1.
pub(super) fn clamped_linear([red, green, blue, alpha]: Rgba) -> Rgba {
    let [red, green, blue] = [red, green, blue].map(|value| tone_mapped(f32::from(value) / 255.0));
    [red, green, blue, alpha]
}

fn u16_at(bytes: &[u8], index: usize) -> u16 {
    u16::from_le_bytes(bytes.as_chunks().0[index])
}

fn f32_at(bytes: &[u8], index: usize) -> f32 {
    f32::from_le_bytes(bytes.as_chunks().0[index])
}

/// The `count` bits from bit `first` up, scaled to 8.
fn bits(word: u16, first: u32, count: u32) -> u8 {
    let most = (1_u32 << count) - 1;
    (((u32::from(word) >> first & most) * 255 + most / 2) / most) as u8
}

fn unorm16_at(bytes: &[u8], index: usize) -> u8 {
    bits(u16_at(bytes, index), 0, 16)
}

fn half_at(bytes: &[u8], index: usize) -> u8 {
    tone_mapped_half(u16_at(bytes, index))
}

// The formats follow, by the engine's names. Most of those list the channels from the highest bits down.

pub(super) fn g8(bytes: &[u8]) -> Rgba {
    grey(bytes[0])
}

pub(super) fn g16(bytes: &[u8]) -> Rgba {
    grey(unorm16_at(bytes, 0))
}

pub(super) fn r16f(bytes: &[u8]) -> Rgba {
    grey(half_at(bytes, 0))
}

pub(super) fn r32f(bytes: &[u8]) -> Rgba {
    grey(tone_mapped(f32_at(bytes, 0)))
}

/// The X and Y of a normal, signed.
pub(super) fn v8u8(bytes: &[u8]) -> Rgba {
    normal(bytes[0] ^ 0x80, bytes[1] ^ 0x80)
}

pub(super) fn r8g8(bytes: &[u8]) -> Rgba {
    [bytes[0], bytes[1], 0, OPAQUE]
}

pub(super) fn r5g6b5(bytes: &[u8]) -> Rgba {
    let word = u16_at(bytes, 0);
    [bits(word, 11, 5), bits(word, 5, 6), bits(word, 0, 5), OPAQUE]
}

pub(super) fn b5g5r5a1(bytes: &[u8]) -> Rgba {
    let word = u16_at(bytes, 0);
    [bits(word, 10, 5), bits(word, 5, 5), bits(word, 0, 5), bits(word, 15, 1)]
}

pub(super) fn b8g8r8a8(bytes: &[u8]) -> Rgba {
    [bytes[2], bytes[1], bytes[0], bytes[3]]
}

pub(super) fn r8g8b8a8(bytes: &[u8]) -> Rgba {
    [bytes[0], bytes[1], bytes[2], bytes[3]]
}

pub(super) fn g16r16(bytes: &[u8]) -> Rgba {
    [unorm16_at(bytes, 0), unorm16_at(bytes, 1), 0, OPAQUE]
}

pub(super) fn g16r16f(bytes: &[u8]) -> Rgba {
    [half_at(bytes, 0), half_at(bytes, 1), 0, OPAQUE]
}

pub(super) fn float_rgba(bytes: &[u8]) -> Rgba {
    let alpha = byte(f16::from_bits(u16_at(bytes, 3)).to_f32());
    [half_at(bytes, 0), half_at(bytes, 1), half_at(bytes, 2), alpha]
}

pub(super) fn a16b16g16r16(bytes: &[u8]) -> Rgba {
    std::array::from_fn(|channel| unorm16_at(bytes, channel))
}

pub(super) fn a32b32g32r32f(bytes: &[u8]) -> Rgba {
    let [red, green, blue] = [0, 1, 2].map(|channel| tone_mapped(f32_at(bytes, channel)));
    [red, green, blue, byte(f32_at(bytes, 3))]
}
