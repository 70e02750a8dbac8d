//! Pictures of assets: a texture's mip or an editor's thumbnail, decoded to 8-bit RGBA.
//!
//! [`Build::picture`](crate::Build::picture) gives one.

mod blocks;
mod decode;
mod pixels;
#[cfg(test)]
mod tests;
pub(crate) mod thumbnail;

use std::io::{self, Write};

pub(crate) use decode::{check, decode};

/// Red, green, blue and alpha. The colours are not multiplied by the alpha.
pub(crate) type Rgba = [u8; 4];

/// Which picture of a package is wanted. Each number counts from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PictureOptions {
    /// A place in [`PackageContents::textures`](crate::audit::PackageContents::textures).
    /// With `None`, the first that can be decoded.
    pub texture: Option<usize>,
    /// With `None`, the largest that is in the build and within the limit of 8192x8192 pixels.
    pub mip: Option<usize>,
    /// A face of a cube, or a slice of an array or a volume.
    pub layer: u32,
}

/// A decoded picture.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<Rgba>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Picture({}x{})", self.width, self.height)
    }
}

impl Picture {
    /// Its width in pixels, at least 1.
    pub fn width(&self) -> u32 {
        self.width as u32
    }

    /// Its height in pixels, at least 1.
    pub fn height(&self) -> u32 {
        self.height as u32
    }

    /// Red, green, blue and straight alpha, row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width(), self.height());
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    /// Whether any of it is less than opaque.
    pub(crate) fn has_alpha(&self) -> bool {
        self.pixels.iter().any(|pixel| pixel[3] < u8::MAX)
    }

    /// Whether it is grey, and no pixel's grey and alpha are too far from the middle to be the X and Y of a normal.
    pub(crate) fn has_normals_as_grey_and_alpha(&self) -> bool {
        /// The length of a normal is 128, and lossy formats add a little.
        const MAX_LENGTH: u32 = 150;
        let is_normal = |&[red, green, blue, alpha]: &[u8; 4]| {
            let [x, y] = [green, alpha].map(|channel| u32::from(channel.abs_diff(128)));
            red.abs_diff(green) < 32
                && red.abs_diff(blue) < 32
                && x * x + y * y <= MAX_LENGTH * MAX_LENGTH
        };
        self.has_alpha() && self.pixels.iter().all(is_normal)
    }

    /// For a normal map. If it stores only X and Y, as red and green or as grey and alpha, Z is worked out.
    pub(crate) fn with_normal_z(mut self) -> Self {
        // Lossy formats leave a little noise in an empty channel.
        if self.pixels.iter().all(|pixel| pixel[2] < 32) {
            self.pixels.iter_mut().for_each(|pixel| *pixel = pixels::normal(pixel[0], pixel[1]));
        } else if self.has_normals_as_grey_and_alpha() {
            self.pixels.iter_mut().for_each(|pixel| *pixel = pixels::normal(pixel[1], pixel[3]));
        }
        self
    }

    /// Shrinks it by the least whole factor that brings both sides to at most `max_side`. Each channel
    /// is averaged by itself, since alpha often holds a mask and not coverage.
    pub(crate) fn shrunk_to(self, max_side: usize) -> Self {
        let factor = self.width.max(self.height).div_ceil(max_side.max(1));
        if factor <= 1 {
            return self;
        }
        let (width, height) = (self.width.div_ceil(factor), self.height.div_ceil(factor));
        let mut pixels = Vec::with_capacity(width * height);
        for band in self.pixels.chunks(self.width * factor) {
            let mut sums = vec![([0_u64; 4], 0_u64); width];
            for row in band.chunks(self.width) {
                for (run, (sum, count)) in row.chunks(factor).zip(&mut sums) {
                    for pixel in run {
                        (0..4).for_each(|channel| sum[channel] += u64::from(pixel[channel]));
                    }
                    *count += run.len() as u64;
                }
            }
            let mean =
                |(sum, count): ([u64; 4], u64)| sum.map(|sum| ((sum + count / 2) / count) as u8);
            pixels.extend(sums.into_iter().map(mean));
        }
        Self { width, height, pixels }
    }
}
