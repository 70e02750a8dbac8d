//! The bytes that stand in for cooked data.

use crate::format::pak::write::BLOCK_SIZE;

/// Stands in for cooked data: noise with long repeats, which compresses about as the real thing does.
pub(crate) struct Filler([Vec<u8>; 3]);

impl Filler {
    pub fn new() -> Self {
        let mut random = fastrand::Rng::with_seed(0xF111);
        Self([20, 36, 84].map(|noise_percent| {
            let mut block = vec![0; BLOCK_SIZE];
            block.chunks_mut(100).for_each(|run| {
                run.iter_mut().take(noise_percent).for_each(|byte| *byte = random.u8(..))
            });
            block
        }))
    }

    pub fn bytes(&self, class: &str, length: usize) -> Vec<u8> {
        let block = &self.0[["Texture2D", "SoundWave"]
            .iter()
            .position(|name| class.ends_with(name))
            .map_or(0, |at| at + 1)];
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            bytes.extend_from_slice(&block[..BLOCK_SIZE.min(length - bytes.len())]);
        }
        bytes
    }
}
