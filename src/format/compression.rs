//! The compression methods of containers.

use std::cell::RefCell;
use std::io::Read;

use flate2::{Decompress, FlushDecompress, Status};

/// The largest block that is decoded. The engine writes 64 or 256 KiB.
pub(crate) const MAX_BLOCK_BYTES: u64 = 64 << 20;

/// The most that a block of this stored size is believed to hold. Zlib packs 1,032 to 1 at best.
pub(crate) fn max_decoded_size(stored_size: u64) -> u64 {
    stored_size.saturating_mul(1100).clamp(4 << 20, MAX_BLOCK_BYTES)
}

/// The name of slot 0.
pub(crate) const NONE: &str = "None";

/// Why a block was not decoded.
#[derive(Debug)]
pub(crate) enum Failure {
    Damaged(String),
    /// The data may well be sound, but there is no decoder for its method.
    Unsupported(String),
}

/// Decodes one block of the method with this name. It must fill `output` exactly.
pub(crate) fn decode(method: &str, input: &[u8], output: &mut [u8]) -> Result<(), Failure> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Failure::Damaged(format!("its {method} data is damaged ({cause})"))
    };
    let written = match method.to_ascii_lowercase().as_str() {
        // The two Xbox methods are Zlib with a smaller window.
        "zlib" | "xb1zlib" | "xboxonegdkzlib" => inflate(input, output).map_err(|e| damaged(&e))?,
        "gzip" => fill(flate2::bufread::GzDecoder::new(input), output).map_err(|e| damaged(&e))?,
        "zstd" => ruzstd::decoding::FrameDecoder::new()
            .decode_all(input, output)
            .map_err(|e| damaged(&e))?,
        "lz4" => lz4_flex::block::decompress_into(input, output).map_err(|e| damaged(&e))?,
        #[cfg(feature = "oodle")]
        "oodle" => oodle::decode(input, output).ok_or_else(|| damaged(&"it does not decode"))?,
        #[cfg(not(feature = "oodle"))]
        "oodle" => {
            return Err(Failure::Unsupported(
                "it needs Oodle, and this cookscope was built without its `oodle` feature".into(),
            ));
        }
        _ => {
            return Err(Failure::Unsupported(format!(
                "it is compressed with \"{method}\", which cookscope cannot decode"
            )));
        }
    };
    if written != output.len() {
        return Err(damaged(&format!(
            "a block does not have the {} bytes that it should",
            output.len()
        )));
    }
    Ok(())
}

/// Each thread keeps its state. A new one for each block is slow, and being large and aligned it
/// leaves holes in the heap between the bytes that a loader keeps.
fn inflate(input: &[u8], output: &mut [u8]) -> std::io::Result<usize> {
    thread_local! {
        static STATE: RefCell<Decompress> = RefCell::new(Decompress::new(true));
    }
    STATE.with_borrow_mut(|state| {
        state.reset(true);
        match state.decompress(input, output, FlushDecompress::Finish)? {
            Status::StreamEnd => Ok(state.total_out() as usize),
            _ => Err(std::io::Error::other("a block does not end where it should")),
        }
    })
}

/// Reads on to the end of the stream, which is where its checksum is tested.
fn fill(mut decoder: impl Read, output: &mut [u8]) -> std::io::Result<usize> {
    decoder.read_exact(output)?;
    Ok(output.len() + decoder.read(&mut [0])?)
}

#[cfg(feature = "oodle")]
mod oodle {
    use std::cell::Cell;

    use oozextract::Extractor;

    thread_local! {
        /// Its scratch space is large, so each thread keeps one.
        static SPARE: Cell<Option<Extractor>> = const { Cell::new(None) };
    }

    /// The decoder asserts on its input, so its panics are damage: caught, and not printed.
    pub fn decode(input: &[u8], output: &mut [u8]) -> Option<usize> {
        let mut extractor = SPARE.take().unwrap_or_else(Extractor::new);
        let written = crate::contain::panics(|| extractor.read_from_slice(input, output).ok());
        written.flatten().inspect(|_| SPARE.set(Some(extractor)))
    }
}

/// Compresses one block, for the writers. Oodle has no encoder here.
pub(crate) fn encode(method: &str, input: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    let level = flate2::Compression::fast();
    // Reading from a slice into a vector cannot fail.
    let _ = match method {
        "Zlib" => flate2::bufread::ZlibEncoder::new(input, level).read_to_end(&mut output),
        #[cfg(test)]
        "Gzip" => flate2::bufread::GzEncoder::new(input, level).read_to_end(&mut output),
        #[cfg(test)]
        "Zstd" => {
            return ruzstd::encoding::compress_to_vec(
                input,
                ruzstd::encoding::CompressionLevel::Fastest,
            );
        }
        #[cfg(test)]
        "LZ4" => return lz4_flex::block::compress(input),
        _ => return input.to_vec(),
    };
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streams_from_the_reference_tools_decode() {
        for (method, stream) in [
            ("Zlib", "789c4b4c4a4e24170100bcbe16f9"),
            ("Gzip", "1f8b08000000000002034b4c4a4e241701002dfa91e13c000000"),
            ("Zstd", "28b52ffd203c4d0000186162630100f67443"),
            ("LZ4", "3f616263030021506263616263"),
        ] {
            let (stream, mut output) = (hex::decode(stream).unwrap(), [0; 60]);
            decode(method, &stream, &mut output).unwrap();
            assert_eq!(output[..], *b"abc".repeat(20), "{method}");
            assert!(
                decode(method, &stream, &mut [0; 59]).is_err()
                    && decode(method, &stream, &mut [0; 61]).is_err()
            );
        }
    }

    #[test]
    fn noise_is_an_error_for_every_method() {
        let mut random = fastrand::Rng::with_seed(3);
        for method in ["Zlib", "Gzip", "Zstd", "LZ4", "Oodle", "Brotli"] {
            for _ in 0..200 {
                let noise: Vec<u8> = [0x8C, 0x06, 0, 0, 60]
                    .into_iter()
                    .chain((0..61).map(|_| random.u8(..)))
                    .collect();
                assert!(decode(method, &noise, &mut [0; 4000]).is_err(), "{method}");
            }
        }
    }
}
