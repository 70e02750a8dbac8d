//! The footer at the end of a pak, which says where the index is.

use super::Version;
use crate::FormatError;
use crate::format::compression::NONE;
use crate::format::crypto::{COUNTER_MODE, Iv};
use crate::format::{Cursor, Result, text};

pub(super) const MAGIC: u32 = 0x5A6F_12E1;
pub(super) const METHOD_NAME_BYTES: usize = 32;
/// Before methods had names, each had a flag. The custom one was nearly always Oodle.
pub(super) const FLAGGED_METHODS: [&str; 3] = ["Zlib", "Gzip", "Oodle"];

/// Where a part of the index lies, and the SHA-1 of its decrypted bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexPart {
    pub offset: u64,
    pub size: u64,
    pub hash: [u8; 20],
}

impl IndexPart {
    pub(super) fn read(cursor: &mut Cursor<'_>) -> Result<Self> {
        Ok(Self { offset: cursor.u64()?, size: cursor.u64()?, hash: cursor.array()? })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Footer {
    pub version: Version,
    /// The footer's own length.
    pub length: u64,
    pub index_encrypted: bool,
    pub index: IndexPart,
    /// By slot.
    pub methods: Vec<String>,
    pub chunk_number: Option<i32>,
    /// In counter mode: for the primary, the path-hash and the directory index.
    pub ivs: Option<[Iv; 3]>,
}

/// The bytes of a footer before its magic, and from its magic on.
fn extent(version: Version) -> (usize, usize) {
    let since = |first: u32, bytes: usize| if version.number >= first { bytes } else { 0 };
    let frozen = usize::from(version.number == Version::FROZEN_INDEX);
    (
        since(Version::KEY_GUID, 16) + since(Version::INDEX_ENCRYPTION, 1),
        44 + frozen
            + version.method_slots() * METHOD_NAME_BYTES
            + since(Version::CHUNK_NUMBER, 4)
            + since(Version::CIPHER_CHOICE, 37),
    )
}

impl Footer {
    /// How many bytes from the end of a file [`Self::read`] wants.
    pub const TAIL_BYTES: u64 = 1024;

    /// `tail` is the end of a file of `file_size` bytes.
    pub fn read(tail: &[u8], file_size: u64) -> Result<Self> {
        let narrow = Version { number: Version::METHOD_NAMES, narrow_method: true };
        for version in (1..=Version::NEWEST).rev().map(Version::new).chain([narrow]) {
            let (before, after) = extent(version);
            let Some(footer) = tail.len().checked_sub(before + after).map(|start| &tail[start..])
            else {
                continue;
            };
            if footer[before..]
                .starts_with([MAGIC, version.number].map(u32::to_le_bytes).as_flattened())
            {
                let index_encrypted = before > 0 && footer[before - 1] != 0;
                let mut cursor =
                    Cursor::at(&footer[before + 8..], "footer", file_size - after as u64 + 8);
                return Self::read_fields(
                    &mut cursor,
                    version,
                    footer.len() as u64,
                    index_encrypted,
                );
            }
        }
        text::refuse_lfs_pointer(tail)?;
        let found = memchr::memmem::rfind(tail, &MAGIC.to_le_bytes())
            .and_then(|at| tail[at + 4..].first_chunk().copied());
        Err(FormatError::refused(match found.map(u32::from_le_bytes) {
            _ if tail.is_empty() => "the file is empty; stage or copy it again".to_owned(),
            Some(number) if number > Version::NEWEST => format!(
                "pak version {number} is newer than the versions that this cookscope reads (1 to {})",
                Version::NEWEST
            ),
            Some(number) => format!(
                "the footer does not fit pak version {number}: the file is cut short, or the game alters the format"
            ),
            None => format!(
                "no pak footer before offset {file_size}: the file is cut short, is not a pak, or the game alters the format"
            ),
        }))
    }

    fn read_fields(
        cursor: &mut Cursor<'_>,
        version: Version,
        length: u64,
        index_encrypted: bool,
    ) -> Result<Self> {
        let index = IndexPart::read(cursor)?;
        if version.number == Version::FROZEN_INDEX && cursor.u8()? != 0 {
            return Err(FormatError::refused(
                "it has a frozen index, a memory image that only Unreal Engine 4.25 wrote; package it again without one",
            ));
        }
        let mut methods = vec![NONE.to_owned()];
        methods.extend(
            cursor
                .elements::<METHOD_NAME_BYTES>(version.method_slots())?
                .iter()
                .map(|name| text::nul_padded(name)),
        );
        if version.method_slots() == 0 {
            methods.extend(FLAGGED_METHODS.map(str::to_owned));
        }
        let chunk_number = (version.number >= Version::CHUNK_NUMBER)
            .then(|| cursor.i32())
            .transpose()?
            .filter(|&number| number >= 0);
        let is_counter_mode =
            version.number >= Version::CIPHER_CHOICE && cursor.u8()? == COUNTER_MODE;
        let ivs = if is_counter_mode {
            Some([cursor.array()?, cursor.array()?, cursor.array()?])
        } else {
            None
        };
        Ok(Self { version, length, index_encrypted, index, methods, chunk_number, ivs })
    }
}
