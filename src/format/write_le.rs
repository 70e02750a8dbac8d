//! Appends the engine's little-endian primitives to a buffer, for the writers.

use super::name_batch::WIDE;

pub(crate) fn utf16_bytes(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub(crate) trait WriteLe {
    fn buffer(&mut self) -> &mut Vec<u8>;

    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.buffer().extend_from_slice(bytes);
        self
    }

    fn zeros(&mut self, count: usize) -> &mut Self {
        self.buffer().extend(std::iter::repeat_n(0, count));
        self
    }

    fn u32(&mut self, value: u32) -> &mut Self {
        self.raw(&value.to_le_bytes())
    }

    fn u64(&mut self, value: u64) -> &mut Self {
        self.raw(&value.to_le_bytes())
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.u32(count as u32)
    }

    /// Hashes are left zero: the engine computes them again when it does not know the algorithm.
    fn name_batch<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> &mut Self {
        let (mut headers, mut text) = (Vec::new(), Vec::new());
        for name in names {
            let header = if name.is_ascii() {
                text.raw(name.as_bytes());
                name.len() as u16
            } else {
                text.raw(&utf16_bytes(name));
                name.encode_utf16().count() as u16 | WIDE
            };
            headers.extend(header.to_be_bytes());
        }
        match headers.len() / 2 {
            0 => self.count(0),
            count => {
                self.count(count).count(text.len()).u64(0).zeros(8 * count).raw(&headers).raw(&text)
            }
        }
    }

    fn string(&mut self, text: &str) -> &mut Self {
        if text.is_empty() {
            self.count(0)
        } else if text.is_ascii() {
            self.count(text.len() + 1).raw(text.as_bytes()).zeros(1)
        } else {
            let bytes = utf16_bytes(text);
            self.u32((bytes.len() as u32 / 2 + 1).wrapping_neg()).raw(&bytes).zeros(2)
        }
    }
}

impl WriteLe for Vec<u8> {
    fn buffer(&mut self) -> &mut Vec<u8> {
        self
    }
}
