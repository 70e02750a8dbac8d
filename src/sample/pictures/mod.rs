//! Paints the mips of the sample's textures, straight into the blocks of their pixel formats.
//!
//! Nearly every test opens the sample, in a debug build. So a pattern is sampled once for all textures
//! that show it, and a mip is one painted tile that is then copied.

mod encode;
mod looks;
mod patterns;

use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use encode::Steps;
use foldhash::HashMap;
pub(super) use looks::Look;
use parking_lot::Mutex;
use patterns::{Pattern, Point};

/// The side at which a pattern is worked out.
const DETAIL: usize = 128;
/// The mips that carry a texture's signature: the last streamed one, and the last of all.
const SIGNED_SIDES: [usize; 2] = [128, 1];
/// The least and the most that a normal's X and Y store.
const SLOPES: [u8; 2] = [56, 200];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Format {
    Bc1,
    Bc3,
    Bc5,
    Bc7,
    Astc4x4,
    Astc6x6,
    Bgra,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bc1 => "PF_DXT1",
            Self::Bc3 => "PF_DXT5",
            Self::Bc5 => "PF_BC5",
            Self::Bc7 => "PF_BC7",
            Self::Astc4x4 => "PF_ASTC_4x4",
            Self::Astc6x6 => "PF_ASTC_6x6",
            Self::Bgra => "PF_B8G8R8A8",
        }
    }
}

/// What is sampled from a pattern.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Field {
    Height,
    /// How the height changes over this many texels across and down.
    Slope(usize, usize),
}

/// Works out each value once, also when several threads ask for it.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    fn get(&self, key: K, work_out: impl FnOnce() -> V) -> Arc<V> {
        let slot = self.0.lock().entry(key).or_default().clone();
        slot.get_or_init(|| Arc::new(work_out())).clone()
    }
}

#[derive(Default)]
pub(super) struct Painter {
    points: OnceLock<Vec<Point>>,
    /// By side.
    heights: Memo<(Pattern, usize), Vec<u8>>,
    /// By the sides of the mip and of a block.
    steps: Memo<(Pattern, Field, usize, usize), Vec<Vec<Steps>>>,
    /// By the side of the mip, and whether it is the top one.
    normal_bands: Memo<(Pattern, usize, bool), Vec<u8>>,
}

impl Painter {
    /// One repeat of a pattern, in a square of at most [`DETAIL`].
    fn heights(&self, pattern: Pattern, side: usize) -> Arc<Vec<u8>> {
        self.heights.get((pattern, side), || {
            if side < DETAIL {
                let larger = self.heights(pattern, side * 2);
                let mean = |at: usize| {
                    let corner = at / side * side * 4 + at % side * 2;
                    let pair = |at: usize| larger[at] as usize + larger[at + 1] as usize;
                    ((pair(corner) + pair(corner + side * 2)) / 4) as u8
                };
                return (0..side * side).map(mean).collect();
            }
            let point = |at: usize| {
                let (x, y) =
                    ((at % DETAIL) as f32 / DETAIL as f32, (at / DETAIL) as f32 / DETAIL as f32);
                Point { x, y, noise: patterns::noise(x, y) }
            };
            let points = self.points.get_or_init(|| (0..DETAIL * DETAIL).map(point).collect());
            points.iter().map(|&point| (pattern.height(point) * 255.0) as u8).collect()
        })
    }

    /// The rows of blocks of one tile of a mip. Where blocks do not divide a repeat, that is all of the mip.
    fn steps(
        &self,
        pattern: Pattern,
        field: Field,
        side: usize,
        block: usize,
    ) -> Arc<Vec<Vec<Steps>>> {
        self.steps.get((pattern, field, side, block), || {
            let repeat = (side / pattern.repeats()).max(1);
            let blocks = if block == 4 { repeat } else { side }.div_ceil(block);
            let detail = repeat.min(DETAIL);
            let (heights, wrap) = (self.heights(pattern, detail), detail - 1);
            let heights = heights.as_slice();
            let texel = |point: usize| point / 4 * block + (point % 4 * (block - 1) + 1) / 3;
            let places =
                Vec::from_iter((0..blocks * 4).map(|point| texel(point) * detail / repeat));
            let places = places.as_slice();
            // Rounding by chance hides that there are only four steps. In a small mip it would hide the shape.
            let (grain, mut dice) = (if repeat < 64 { 64 } else { 200 }, 1_u64);
            let mut block_at = |column: usize, row: usize| {
                let (mut steps, mut point) = (0, 0);
                while point < 16 {
                    let (x, y) = (places[column * 4 + point % 4], places[row * 4 + point / 4]);
                    let mut value = heights[(y & wrap) * detail + (x & wrap)] as i32;
                    if let Field::Slope(across, down) = field {
                        let next = heights[((y + down) & wrap) * detail + ((x + across) & wrap)];
                        value = 127 + (value - next as i32) * (1 + detail as i32 / 32);
                    }
                    dice = dice * 48_271 % 0x7FFF_FFFF;
                    let step = (value * 3 + 127 - grain / 2 + dice as i32 % grain) / 255;
                    steps |= (if step < 0 {
                        0
                    } else if step > 3 {
                        3
                    } else {
                        step as u32
                    }) << (2 * point);
                    point += 1;
                }
                steps
            };
            (0..blocks)
                .map(|row| (0..blocks).map(|column| block_at(column, row)).collect())
                .collect()
        })
    }

    /// The full-width rows of one tile of a BC5 mip. The grain of a top mip does not repeat along them,
    /// so that the sample's textures as a whole compress about as real ones do.
    fn normal_band(&self, pattern: Pattern, side: usize, is_top: bool) -> Arc<Vec<u8>> {
        self.normal_bands.get((pattern, side, is_top), || {
            let [x, y] =
                [(1, 0), (0, 1)].map(|(x, y)| self.steps(pattern, Field::Slope(x, y), side, 4));
            let (mut band, mut random) = (Vec::new(), fastrand::Rng::with_seed(1));
            let noise = Vec::from_iter((0..if is_top { 2503 } else { 1 }).map(|_| random.u128(..)));
            for (x, y) in x.iter().zip(y.iter()) {
                let row = Vec::from_iter(x.iter().zip(y).map(|(&x, &y)| bc5(x, y)));
                for column in 0..side.div_ceil(4) {
                    let noise = noise[band.len() % noise.len()];
                    band.push(encode::roughened_bc5(row[column % row.len()], noise).to_le_bytes());
                }
            }
            band.into_flattened()
        })
    }

    /// `count` mips, from one of `top` by `top` down.
    pub fn mips(&self, look: &Look, format: Format, top: usize, count: usize) -> Vec<Vec<u8>> {
        let sides = (0..count).map(|level| top >> level);
        if format == Format::Bgra {
            let rows = encode::bgra_rows(look.colours);
            return sides.map(|side| self.bgra_mip(look.pattern, &rows, side)).collect();
        }
        let [low, high] = SLOPES;
        let (field, colours) = if look.is_normal_map {
            (Field::Slope(1, 1), [[low + 20, low + 20, 240, 255], [high - 20, high - 20, 240, 255]])
        } else {
            (Field::Height, look.colours)
        };
        let (bc1, bc7, astc) = (
            encode::bc1_colours(colours),
            encode::bc7_colours(colours),
            encode::astc_colours(colours),
        );
        let block = |steps: Steps| match format {
            Format::Bc1 => (bc1 | encode::bc1_indices(steps)) as u128,
            Format::Bc3 => {
                let alpha = encode::bc4(colours[0][3], colours[1][3], steps);
                alpha as u128 | ((bc1 | encode::bc1_indices(steps)) as u128) << 64
            }
            Format::Bc5 => bc5(steps, steps),
            Format::Bc7 => bc7 | encode::bc7_indices(steps),
            _ => astc | encode::astc_weights(steps),
        };
        let block_side = if format == Format::Astc6x6 { 6 } else { 4 };
        let block_bytes = if format == Format::Bc1 { 8 } else { 16 };
        let mip = |side: usize| {
            let row_bytes = side.div_ceil(block_side) * block_bytes;
            let mut mip = Vec::with_capacity(row_bytes * side.div_ceil(block_side));
            if format == Format::Bc5 {
                mip.extend_from_slice(&self.normal_band(look.pattern, side, side == top));
            } else {
                for row in self.steps(look.pattern, field, side, block_side).iter() {
                    let start = mip.len();
                    for &steps in row {
                        mip.extend_from_slice(&block(steps).to_le_bytes()[..block_bytes]);
                    }
                    repeat_from(&mut mip, start, row_bytes);
                }
            }
            repeat_from(&mut mip, 0, row_bytes * side.div_ceil(block_side));
            if SIGNED_SIDES.contains(&side) && look.pattern != Pattern::Flat {
                let last = mip.len() - block_bytes;
                let signature = if side == 1 { look.signature & !3 | 2 } else { look.signature };
                mip[last..].copy_from_slice(&block(signature).to_le_bytes()[..block_bytes]);
            }
            mip
        };
        sides.map(mip).collect()
    }

    fn bgra_mip(&self, pattern: Pattern, rows: &[u128], side: usize) -> Vec<u8> {
        let mut mip = Vec::with_capacity(side * side * 4);
        for blocks in self.steps(pattern, Field::Height, side, 4).iter() {
            for line in 0..side.min(4) {
                let start = mip.len();
                for &steps in blocks {
                    mip.extend_from_slice(
                        &rows[(steps >> (8 * line)) as u8 as usize].to_le_bytes(),
                    );
                }
                repeat_from(&mut mip, start, side * 4);
            }
        }
        repeat_from(&mut mip, 0, side * side * 4);
        mip
    }
}

fn bc5(x: Steps, y: Steps) -> u128 {
    let [low, high] = SLOPES;
    encode::bc4(low, high, x) as u128 | (encode::bc4(low, high, y) as u128) << 64
}

/// Repeats or cuts what follows `start` until that has `length` bytes.
fn repeat_from(bytes: &mut Vec<u8>, start: usize, length: usize) {
    while bytes.len() < start + length {
        bytes.extend_from_within(start..);
    }
    bytes.truncate(start + length);
}
