//! The mips of a texture in a few bytes. Their sizes follow from the format and from the first.

use serde::{Deserialize, Serialize};

use super::{PixelFormat, Place};
use crate::{Cause, Value};

/// One level of a texture, over all its layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mip {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// How many pictures of this size follow one another. Only a volume's get fewer.
    pub layers: u32,
    /// Before any compression by a container.
    pub bytes: u64,
    /// Where it is kept.
    pub place: Place,
}

/// What a lower maximum size would save, before any compression by a container.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saving {
    /// In all places. It is an estimate if the texture has no mip that small, so that the engine
    /// would have to resize it.
    pub bytes: Value,
    /// The part of that which is inline, and so lowers resident memory.
    pub resident_bytes: u64,
}

/// The optional mips come first, then the streamed ones, then those that are inline. Snapshots store this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct MipChain {
    pub format: PixelFormat,
    pub width: u32,
    pub height: u32,
    pub layers: u32,
    pub is_volume: bool,
    /// 0 for a virtual texture.
    pub count: u8,
    pub optional: u8,
    pub streamed: u8,
}

pub(super) fn halved(side: u32, times: u32) -> u32 {
    side.checked_shr(times).unwrap_or(0).max(1)
}

impl MipChain {
    /// The mip at `level`, or what it would be.
    fn mip(&self, level: u32) -> Mip {
        let (width, height) = (halved(self.width, level), halved(self.height, level));
        let layers = if self.is_volume { halved(self.layers, level) } else { self.layers };
        let place = match level.checked_sub(self.optional.into()) {
            None => Place::Optional,
            Some(rest) if rest < self.streamed.into() => Place::Streamed,
            Some(_) => Place::Inline,
        };
        let bytes = self.format.bytes_of(width, height).saturating_mul(layers.into());
        Mip { width, height, layers, bytes, place }
    }

    /// The largest first.
    pub fn mips(&self) -> impl ExactSizeIterator<Item = Mip> + use<> {
        let chain = *self;
        (0..u32::from(self.count)).map(move |level| chain.mip(level))
    }

    /// What it would save if no side had more than `cap` pixels. `None` for a virtual texture.
    pub fn saved_at(&self, cap: u32) -> Option<Saving> {
        let side = self.width.max(self.height);
        let halvings = (0..u32::BITS).find(|&times| halved(side, times) <= cap.max(1))?;
        let has_mip = halvings < self.count.into();
        let new_mip = if has_mip { 0 } else { self.mip(halvings).bytes };
        let saved = |is_counted: fn(&Mip) -> bool| {
            let dropped = self.mips().take(halvings as usize).filter(is_counted);
            dropped.fold(0, |sum, mip| mip.bytes.saturating_add(sum)).saturating_sub(new_mip)
        };
        (self.count > 0).then(|| Saving {
            bytes: Value::Known(saved(|_| true)).estimated((!has_mip).then_some(Cause::Modelled)),
            resident_bytes: saved(|mip| mip.place == Place::Inline),
        })
    }
}
