//! Decodes the PNG or JPEG of an editor's thumbnail.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Picture;
use crate::FormatError;
use crate::format::Result;
use crate::format::package::thumbnails::Thumbnail;

/// The editor saves 256x256.
const MAX_SIDE: usize = 1024;

/// A size, and pixels of that many channels each.
type Samples = ([usize; 2], usize, Vec<u8>);

pub(crate) fn decode(thumbnail: &Thumbnail<'_>) -> Result<Picture> {
    let (kind, decode): (_, fn(&[u8]) -> _) =
        if thumbnail.is_jpeg { ("JPEG", jpeg) } else { ("PNG", png) };
    let ([width, height], channels, samples) = crate::contain::panics(|| decode(thumbnail.image))
        .unwrap_or_else(|| Err("it does not decode".to_owned()))
        .and_then(|samples| match &samples {
            ([width, height], channels, bytes)
                if !bytes.is_empty() && bytes.len() == width * height * channels =>
            {
                Ok(samples)
            }
            _ => Err("its pixels do not fill it".to_owned()),
        })
        .map_err(|cause| {
            FormatError::refused(format!(
                "its thumbnail is a damaged {kind} ({}); save the asset again in the editor",
                cause.trim()
            ))
        })?;
    // The editor hands its encoder blue first, and draws the result without alpha.
    let pixel = |stored: &[u8]| match *stored {
        [blue, green, red, ..] => [red, green, blue, u8::MAX],
        _ => super::pixels::grey(stored[0]),
    };
    Ok(Picture { width, height, pixels: samples.chunks_exact(channels).map(pixel).collect() })
}

fn png(image: &[u8]) -> std::result::Result<Samples, String> {
    let limits = png::Limits { bytes: 4 * MAX_SIDE * MAX_SIDE };
    let mut decoder = png::Decoder::new_with_limits(std::io::Cursor::new(image), limits);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    if width.max(height) as usize > MAX_SIDE {
        return Err(format!("{width}x{height} is larger than {MAX_SIDE}x{MAX_SIDE}"));
    }
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(|error| error.to_string())?;
    Ok(([frame.width as usize, frame.height as usize], frame.color_type.samples(), samples))
}

fn jpeg(image: &[u8]) -> std::result::Result<Samples, String> {
    let options = DecoderOptions::default()
        .set_max_width(MAX_SIDE)
        .set_max_height(MAX_SIDE)
        // Otherwise what a cut file lacks is filled with grey.
        .set_strict_mode(true)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(image), options);
    let samples = decoder.decode().map_err(|error| error.to_string())?;
    Ok((decoder.dimensions().unwrap_or_default().into(), 3, samples))
}
