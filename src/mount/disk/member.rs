//! One file inside a zip archive, and the ways to read it: in place, or by inflating it.

use std::io::{self, Read, Seek, SeekFrom, Take};
use std::sync::{Arc, OnceLock};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::CompressionMethod;

use super::Handle;
use super::archive::Archive;
use super::stream::Stream;
use super::unpack::Unpacked;

/// A local file header, up to the name.
pub(super) const LOCAL_HEADER_BYTES: usize = 30;
const FILE_NAME_LENGTH_AT: usize = 26;
const EXTRA_FIELD_LENGTH_AT: usize = 28;

#[derive(Debug)]
pub(super) struct Member {
    pub archive: Arc<Handle>,
    pub path: String,
    pub method: CompressionMethod,
    pub header_start: u64,
    pub stored_size: u64,
    pub size: u64,
    pub crc32: u32,
    /// Where the next member or the directory starts.
    pub end_limit: u64,
    /// If it is an archive too, what its own members may unpack to.
    pub expansion_limit: u64,
    /// Known after the first read. Going back to the local header for each one would defeat read-ahead.
    pub data_start: OnceLock<u64>,
    /// Its copy in a temporary file, or why none could be made.
    pub unpacked: OnceLock<Result<Unpacked, String>>,
}

/// A member that is open for a few reads.
pub(super) enum MemberReader {
    Stored { archive: Stream, data_start: u64 },
    Deflated(Box<Inflater>),
    Unpacked(Unpacked),
}

/// Deflated data can only be read from its start, so going back means starting again.
pub(super) struct Inflater {
    decoder: CrcReader<DeflateDecoder<Take<Stream>>>,
    position: u64,
}

fn damaged(cause: &str) -> io::Error {
    let message = format!("{cause}, so the archive is damaged; copy it again");
    io::Error::new(io::ErrorKind::InvalidData, message)
}

impl Member {
    pub fn is_compressed(&self) -> bool {
        self.method != CompressionMethod::Stored
    }

    pub fn open(&self) -> io::Result<MemberReader> {
        if let Some(unpacked) = self.unpacked.get() {
            return unpacked.clone().map(MemberReader::Unpacked).map_err(io::Error::other);
        }
        let mut archive = Stream::new((*self.archive).clone());
        let data_start = self.find_data_start(&mut archive)?;
        match self.method {
            CompressionMethod::Stored => Ok(MemberReader::Stored { archive, data_start }),
            CompressionMethod::Deflated => {
                archive.seek(SeekFrom::Start(data_start))?;
                let decoder = CrcReader::new(DeflateDecoder::new(archive.take(self.stored_size)));
                Ok(MemberReader::Deflated(Box::new(Inflater { decoder, position: 0 })))
            }
            other => Err(io::Error::other(format!(
                "it is compressed with {}, and only stored and deflated members can be read; \
                 unpack the archive and open the folder",
                method_name(other)
            ))),
        }
    }

    /// The directory does not tell, since the local header's extra field may have another length.
    fn find_data_start(&self, archive: &mut Stream) -> io::Result<u64> {
        if let Some(&start) = self.data_start.get() {
            return Ok(start);
        }
        let mut header = [0; LOCAL_HEADER_BYTES];
        archive.read_at(self.header_start, &mut header)?;
        let length = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
        let start = self.header_start
            + LOCAL_HEADER_BYTES as u64
            + length(FILE_NAME_LENGTH_AT)
            + length(EXTRA_FIELD_LENGTH_AT);
        if !header.starts_with(Archive::MAGIC) || start + self.stored_size > self.end_limit {
            return Err(damaged("its header is not what the archive's directory says"));
        }
        Ok(*self.data_start.get_or_init(|| start))
    }
}

fn method_name(method: CompressionMethod) -> &'static str {
    let known = [
        (CompressionMethod::DEFLATE64, "Deflate64"),
        (CompressionMethod::BZIP2, "bzip2"),
        (CompressionMethod::LZMA, "LZMA"),
        (CompressionMethod::ZSTD, "Zstandard"),
        (CompressionMethod::XZ, "XZ"),
    ];
    known.iter().find(|(other, _)| *other == method).map_or("an unknown method", |(_, name)| name)
}

impl MemberReader {
    /// The range must lie within the member.
    pub fn read_at(&mut self, member: &Member, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match self {
            Self::Stored { archive, data_start } => archive.read_at(*data_start + offset, buffer),
            Self::Unpacked(unpacked) => unpacked.read_at(offset, buffer),
            Self::Deflated(inflater) if offset < inflater.position => {
                *self = member.open()?;
                self.read_at(member, offset, buffer)
            }
            Self::Deflated(inflater) => inflater.read_at(member, offset, buffer),
        }
    }
}

impl Inflater {
    /// A read that reaches the member's end also checks its size and its checksum.
    fn read_at(&mut self, member: &Member, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (gap, end) = (offset - self.position, offset + buffer.len() as u64);
        // After a failure the decoder's place is unknown, so the next read starts again.
        self.position = u64::MAX;
        let mut inflate = || {
            io::copy(&mut self.decoder.by_ref().take(gap), &mut io::sink())?;
            self.decoder.read_exact(buffer)?;
            Ok(end < member.size
                || self.decoder.read(&mut [0])? == 0 && self.decoder.crc().sum() == member.crc32)
        };
        let is_sound = inflate().map_err(|error: io::Error| match error.kind() {
            io::ErrorKind::UnexpectedEof
            | io::ErrorKind::InvalidInput
            | io::ErrorKind::InvalidData => damaged("its data cannot be inflated"),
            _ => error,
        })?;
        if !is_sound {
            return Err(damaged("its data does not match its size and checksum"));
        }
        self.position = end;
        Ok(())
    }
}
