//! The frame of a snapshot from version 2 on: named sections, each with a checksum of its own.
//!
//! After the magic and the version, each section is the length of its name as a `u8`, the name, the
//! length of its content as a `u64`, the BLAKE3 hash of the name and the content, and the content,
//! which is packed in [pieces](super::pieces), or in version 2 as one zlib stream. An empty section
//! called `end` closes the file. A reader passes over sections that it does not know, so new
//! data needs a new section and no new version.

use std::io::{self, Write};

use bytes::Bytes;
use serde::de::DeserializeOwned;

use super::encoding::{decode, unpack};
use super::pieces::Pieces;
use crate::FormatError;
use crate::format::ByteSource;
use crate::mount::Handle;

pub(super) const MAGIC: &[u8; 8] = b"CKSCSNAP";
pub(super) const VERSION: u32 = 4;
/// From this version on sections are in pieces, and the assets have a section of their own.
const IN_PIECES: u32 = 3;
/// No release writes nearly so many.
const MAX_SECTIONS: usize = 256;
const END: &str = "end";

pub(super) fn damaged() -> FormatError {
    FormatError::refused(
        "the snapshot is damaged or cut short: it does not match its checksum. Make it again",
    )
}

fn hash(name: &[u8], content: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(name).update(content).finalize()
}

/// Writes a whole file from sections that are packed already.
pub(super) fn write(out: &mut dyn Write, sections: &[(&str, Vec<u8>)]) -> io::Result<()> {
    out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
    for (name, content) in sections
        .iter()
        .map(|(name, content)| (name.as_bytes(), &content[..]))
        .chain([(END.as_bytes(), &[][..])])
    {
        let length = (content.len() as u64).to_le_bytes();
        out.write_all(
            &[&[name.len() as u8], name, &length, hash(name, content).as_bytes()].concat(),
        )?;
        out.write_all(content)?;
    }
    Ok(())
}

/// The bytes with which every whole file ends.
pub(super) fn ending() -> Vec<u8> {
    [&[END.len() as u8], END.as_bytes(), &[0; 8], hash(END.as_bytes(), &[]).as_bytes()].concat()
}

/// The name and the packed content of the section that `bytes` start with, if it is whole.
fn split_first<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let (&name_length, rest) = bytes.split_first()?;
    let (name, rest) = rest.split_at_checked(name_length.into())?;
    let (length, rest) = rest.split_first_chunk()?;
    let (stored_hash, rest) = rest.split_first_chunk::<32>()?;
    let (content, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    *bytes = rest;
    (hash(name, content) == *stored_hash).then_some((name, content))
}

/// The bytes of one section of a file, with its frame. The others are passed over without being read.
pub(super) fn framed(file: &Handle, wanted: &str) -> crate::Result<Vec<u8>> {
    let (mut reader, mut at) = (file.reader(), MAGIC.len() as u64 + 4);
    for _ in 0..MAX_SECTIONS {
        let name_length = u64::from(reader.part("section", at, 1)?[0]);
        let head = reader.part("section", at + 1, name_length + 8)?.to_vec();
        let Some((name, length)) = head.split_last_chunk() else { break };
        let framed_length = u64::from_le_bytes(*length).min(file.size) + 1 + name_length + 8 + 32;
        if name == wanted.as_bytes() {
            return Ok(reader.part("section", at, framed_length)?.to_vec());
        }
        at += framed_length;
    }
    Err(file.refused()(damaged()))
}

/// Sections whose checksums are right.
pub(super) struct Sections<'a> {
    version: u32,
    /// Each name with its packed content.
    all: Vec<(&'a [u8], &'a [u8])>,
}

impl<'a> Sections<'a> {
    /// The first alone, from the start of what follows the version.
    pub fn first(version: u32, mut bytes: &'a [u8]) -> Result<Self, FormatError> {
        split_first(&mut bytes)
            .map(|section| Self { version, all: vec![section] })
            .ok_or_else(damaged)
    }

    /// All that follow the version.
    pub fn all(version: u32, mut bytes: &'a [u8]) -> Result<Self, FormatError> {
        let mut sections = Vec::new();
        loop {
            match split_first(&mut bytes).ok_or_else(damaged)? {
                (name, _) if name == END.as_bytes() => {
                    return bytes
                        .is_empty()
                        .then_some(Self { version, all: sections })
                        .ok_or_else(damaged);
                }
                section => sections.push(section),
            }
        }
    }

    fn packed(&self, name: &str) -> Result<&'a [u8], FormatError> {
        let found = self.all.iter().find(|(known, _)| *known == name.as_bytes());
        let (_, content) = found.ok_or_else(|| {
            FormatError::refused(format!("the snapshot lacks its section \"{name}\""))
        })?;
        Ok(content)
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    /// `None` in a version that has no pieces.
    pub fn pieces(&self, name: &str) -> Result<Option<Pieces<'a>>, FormatError> {
        (self.version >= IN_PIECES).then(|| Pieces::new(self.packed(name)?)).transpose()
    }

    pub fn unpacked(&self, name: &str) -> Result<Bytes, FormatError> {
        match self.pieces(name)? {
            Some(pieces) => pieces.part(0..pieces.size()),
            None => unpack(self.packed(name)?).map(Bytes::from),
        }
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Result<T, FormatError> {
        Ok(decode(&self.unpacked(name)?)?.0)
    }

    /// For a section that older files lack.
    pub fn read_if_there<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, FormatError> {
        if self.names().any(|known| known == name) { self.read(name) } else { Ok(None) }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.all.iter().filter_map(|(name, _)| str::from_utf8(name).ok())
    }
}

/// A file's version, if it is one that is read, and all that follows it.
pub(super) fn after_version(bytes: &[u8]) -> Result<(u32, &[u8]), FormatError> {
    crate::format::text::refuse_lfs_pointer(bytes)?;
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or_else(|| FormatError::refused("it is not a cookscope snapshot"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    match u32::from_le_bytes(*version) {
        version @ 1..=VERSION => Ok((version, rest)),
        version => Err(FormatError::refused(format!(
            "it has snapshot version {version}, and this cookscope reads versions 1 to {VERSION}"
        ))),
    }
}
