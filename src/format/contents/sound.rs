//! Finds the audio in a sound wave's export, and reads the header of its codec.

use memchr::memmem;

use super::{ExportBytes, Payload, Place};
use crate::format::{Cursor, Result};

/// How the name of each audio format starts. Snapshots store a position, so new ones go at the end.
pub(crate) const CODECS: [&str; 6] = ["OGG", "BINKA", "RADA", "OPUS", "ADPCM", "PCM"];
/// The header of every codec ends within this.
pub(crate) const HEADER_BYTES: u64 = 4096;
/// The largest page of an Ogg stream.
pub(crate) const MAX_PAGE_BYTES: u64 = 65_307;
/// How many places in an export are tried. In real ones a few properties look like the start.
const MAX_TRIES: usize = 256;

pub(super) const CHUNK_IS_COOKED: u32 = 1;
const CHUNK_HAS_SEEK_OFFSET: u32 = 2;
const OGG_PAGE: &[u8] = b"OggS\0";
const OGG_LAST_PAGE: u8 = 4;

/// The audio of a sound wave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sound {
    /// The name of its export.
    pub export: String,
    /// The place of that export in the package's list.
    pub export_index: usize,
    /// `OGG`, `BINKA`, `RADA`, `OPUS`, `ADPCM` or `PCM`.
    pub codec: &'static str,
    /// How many pieces it is cut into.
    pub chunks: usize,
    /// The audio that is loaded with the package.
    pub inline_bytes: u64,
    /// The audio in bulk data.
    pub streamed_bytes: u64,
    /// `None` if the codec's header is not understood, as with the next two.
    pub channels: Option<u32>,
    /// Frames a second.
    pub rate: Option<u32>,
    /// Its length, in samples of one channel.
    pub frames: Option<u64>,
    /// Where each chunk lies.
    pub(crate) payloads: Vec<Payload>,
    /// The same without their padding.
    pub(crate) audio: Vec<Payload>,
}

impl Sound {
    /// Its duration.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.frames? as f64 / f64::from(self.rate?))
    }

    /// Takes what it can from the start of the audio. True if the length is only at its end.
    pub(crate) fn read_start(&mut self, start: &[u8]) -> bool {
        let header = codec_header(start).ok().flatten();
        let Some((channels, rate, frames)) = header.filter(|header| header.0 > 0 && header.1 > 0)
        else {
            return false;
        };
        (self.channels, self.rate, self.frames) = (Some(channels), Some(rate), frames);
        start.starts_with(OGG_PAGE)
    }

    /// Takes the length from the last page of an Ogg stream.
    pub(crate) fn read_end(&mut self, end: &[u8]) {
        let pages = memmem::rfind_iter(end, OGG_PAGE).map(|at| &end[at + OGG_PAGE.len()..]);
        self.frames = pages.filter_map(<[u8]>::split_first).find_map(|(flags, rest)| {
            let frames = u64::try_from(i64::from_le_bytes(*rest.first_chunk()?)).ok();
            frames.filter(|_| flags & OGG_LAST_PAGE != 0 && *flags < 8)
        });
    }
}

/// The sound in an export, with nothing yet of its codec's header. `None` if no form fits.
pub(crate) fn read(export: &ExportBytes<'_>, export_index: usize) -> Option<Sound> {
    export.layout.names_starting(&CODECS).take(16).find_map(|(name, text)| {
        let name = name.to_le_bytes();
        let starts = export.bytes.array_windows::<8>().enumerate();
        let starts = starts.filter(|(_, start)| start[4..] == name && start[..4] != [0; 4]);
        let (payloads, audio) = starts.take(MAX_TRIES).find_map(|(at, _)| {
            [in_one_piece, chunked].into_iter().find_map(|form| {
                let mut cursor = export.cursor("sound", at).ok()?;
                let (count, _name) = (cursor.count(4).ok()?, cursor.take(8).ok()?);
                form(export, &mut cursor, count).ok().filter(|_| cursor.remaining() == 0)
            })
        })?;
        let elsewhere = [Place::Streamed, Place::Optional, Place::Mapped];
        Some(Sound {
            export: export.entry.name.clone(),
            export_index,
            codec: CODECS.into_iter().find(|codec| text.starts_with(codec))?,
            chunks: payloads.len(),
            inline_bytes: Payload::total(&payloads, Place::Inline),
            streamed_bytes: elsewhere
                .into_iter()
                .fold(0, |sum, place| Payload::total(&payloads, place).saturating_add(sum)),
            channels: None,
            rate: None,
            frames: None,
            payloads,
            audio,
        })
    })
}

/// Each chunk, and the audio in each.
type Chunks = (Vec<Payload>, Vec<Payload>);

fn in_one_piece(export: &ExportBytes<'_>, cursor: &mut Cursor<'_>, count: usize) -> Result<Chunks> {
    if count != 1 {
        return Err(cursor.error("it has several formats"));
    }
    let (payload, _guid) = (export.payload(cursor)?, cursor.take(16)?);
    Ok((vec![payload], vec![payload]))
}

fn chunked(export: &ExportBytes<'_>, cursor: &mut Cursor<'_>, count: usize) -> Result<Chunks> {
    let read = |_| {
        let flags = cursor.u32()?;
        if flags & CHUNK_IS_COOKED == 0 || flags >= 8 {
            return Err(cursor.error("a chunk's flags are not known"));
        }
        let (payload, bytes, audio_bytes) = (export.payload(cursor)?, cursor.u32()?, cursor.u32()?);
        if flags & CHUNK_HAS_SEEK_OFFSET != 0 {
            let _first_frame = cursor.u32()?;
        }
        if payload.bytes != u64::from(bytes) {
            return Err(cursor.error("a chunk has two sizes"));
        }
        Ok((payload, Payload { bytes: audio_bytes.min(bytes).into(), ..payload }))
    };
    (0..count).map(read).collect()
}

/// Channels, rate and frames.
type CodecHeader = (u32, u32, Option<u64>);

fn codec_header(start: &[u8]) -> Result<Option<CodecHeader>> {
    let at = |offset: usize| {
        let mut cursor = Cursor::new(start, "audio header");
        cursor.seek(offset).map(|()| cursor)
    };
    let wide = |offset: usize| Ok(u64::try_from(at(offset)?.i64()?).ok());
    Ok(Some(if start.starts_with(b"ABEU") {
        (at(5)?.u8()?.into(), at(8)?.u32()?, Some(at(12)?.u32()?.into()))
    } else if start.starts_with(b"ADAR") {
        let rate = [24_000, 32_000, 44_100, 48_000].get(usize::from(at(15)?.u8()?));
        (at(9)?.u8()?.into(), rate.copied().unwrap_or(0), wide(16)?)
    } else if start.starts_with(b"UEOPUS") {
        (at(9)?.u8()?.into(), at(10)?.u32()?, wide(18)?)
    } else if start.starts_with(OGG_PAGE) && at(28)?.take(7)? == b"\x01vorbis" {
        (at(39)?.u8()?.into(), at(40)?.u32()?, None)
    } else if start.starts_with(b"RIFF") && at(12)?.take(4)? == b"fmt " {
        // Only uncompressed samples have a length that follows from their bytes.
        let (is_plain, frame_bytes) = (at(20)?.u16()? == 1, at(32)?.u16()?);
        let data_bytes = riff_data_bytes(&mut at(12)?).ok().filter(|_| is_plain);
        let frames = data_bytes.and_then(|bytes| u64::from(bytes).checked_div(frame_bytes.into()));
        (at(22)?.u16()?.into(), at(24)?.u32()?, frames)
    } else {
        return Ok(None);
    }))
}

fn riff_data_bytes(cursor: &mut Cursor<'_>) -> Result<u32> {
    loop {
        let (name, bytes) = (cursor.array::<4>()?, cursor.u32()?);
        if &name == b"data" {
            return Ok(bytes);
        }
        let _other_part = cursor.take((bytes as usize).next_multiple_of(2))?;
    }
}
