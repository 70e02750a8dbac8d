//! Writes a block of each format from two colours and 16 steps between them. No search is needed.

use crate::picture::Rgba;

/// For each of 4x4 points, row by row from the lowest bits, a step from 0 (the first colour) to 3.
pub(super) type Steps = u32;

const LOW_BITS: u32 = 0x5555_5555;

pub(super) fn bc1_colours(colours: [Rgba; 2]) -> u64 {
    let [dark, light] = colours.map(|[red, green, blue, _]| {
        u64::from(red >> 3) << 11 | u64::from(green >> 2) << 5 | u64::from(blue >> 3)
    });
    // The larger number must come first, or one index means a hole.
    light.max(dark + 1) | dark << 16
}

/// The steps 0 to 3 have the indices 1, 3, 2 and 0.
pub(super) fn bc1_indices(steps: Steps) -> u64 {
    let (low, high) = (steps & LOW_BITS, steps >> 1 & LOW_BITS);
    (((low ^ high) << 1 | high ^ LOW_BITS) as u64) << 32
}

/// One channel, as BC3's alpha and BC5 store it. The middle steps lie close together, at 3/7 and 4/7.
pub(super) fn bc4(low: u8, high: u8, steps: Steps) -> u64 {
    const INDICES: [u64; 4] = [1, 5, 4, 0];
    let (mut block, mut point) = (high as u64 | (low as u64) << 8, 0);
    while point < 16 {
        block |= INDICES[(steps >> (2 * point) & 3) as usize] << (16 + 3 * point);
        point += 1;
    }
    block
}

/// Swaps the middle steps of a BC5 block where `noise` has a bit.
pub(super) fn roughened_bc5(block: u128, noise: u128) -> u128 {
    const FIRST_BITS: u128 = 0o1111_1111_1111_1111 << 16;
    block ^ (block >> 2 & noise & (FIRST_BITS | FIRST_BITS << 64))
}

/// The part of a mode 5 block before its indices.
pub(super) fn bc7_colours([first, second]: [Rgba; 2]) -> u128 {
    let pair = |at: usize| u128::from(first[at] >> 1) | u128::from(second[at] >> 1) << 7;
    1 << 5 | pair(0) << 8 | pair(1) << 22 | pair(2) << 36 | 0xFFFF << 50
}

/// The first index has no high bit, so it is cut to 1 at most.
pub(super) fn bc7_indices(steps: Steps) -> u128 {
    (((steps >> 2) << 1 | (steps | steps >> 1) & 1) as u128) << 66
}

/// The part of a block before its weights: 4x4 weights of 2 bits, one partition, and direct RGBA.
pub(super) fn astc_colours([dark, light]: [Rgba; 2]) -> u128 {
    let pairs = [0, 1, 2, 3].map(|channel| [dark[channel], light[channel]]);
    let values = pairs.as_flattened().iter().rfold(0, |all, &value| all << 8 | u128::from(value));
    0x42 | 12 << 13 | values << 17
}

pub(super) fn astc_weights(steps: Steps) -> u128 {
    (steps.reverse_bits() as u128) << 96
}

/// For each row of a block, which is one byte of its steps, the four pixels in BGRA.
pub(super) fn bgra_rows([dark, light]: [Rgba; 2]) -> Vec<u128> {
    let colours = [0, 1, 2, 3].map(|step: u32| {
        let mix = |at: usize| {
            ((u32::from(dark[at]) * (3 - step) + u32::from(light[at]) * step) / 3) as u8
        };
        u128::from(u32::from_le_bytes([2, 1, 0, 3].map(mix)))
    });
    let row = |steps: usize| (0..4).map(|at| colours[steps >> (2 * at) & 3] << (32 * at)).sum();
    (0..256).map(row).collect()
}
