//! Package records: sizes and hashes.

use super::Version;
use super::reader::Reader;
use super::stream::Stream;
use crate::format::Result;
use crate::name::Name;

/// A name, the size and the source identity.
const MIN_RECORD_BYTES: usize = 28;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub package: Name,
    /// Negative for a package that was not cooked.
    pub disk_size: i64,
    /// The cooked MD5, or zeros if there is none.
    pub cooked_hash: [u8; 16],
}

pub(super) fn source_identity_bytes(version: Version) -> usize {
    if version >= Version::SOURCE_HASH { 20 } else { 16 }
}

/// The engine, licensee and flag words.
pub(super) fn file_version_bytes(version: Version) -> usize {
    if version >= Version::UE5_FILE_VERSION { 16 } else { 12 }
}

pub(super) fn read(stream: &mut Stream<'_>) -> Result<Vec<Record>> {
    stream.section = "package records";
    let count = stream.count(MIN_RECORD_BYTES)?;
    let mut records = Vec::with_capacity(count);
    stream.each(count, |reader, _| read_record(reader).map(|record| records.push(record)))?;
    Ok(records)
}

#[inline]
fn read_record(reader: &mut Reader<'_>) -> Result<Record> {
    let version = reader.version;
    let (package, disk_size) = (reader.name()?, reader.i64()?);
    let _source_identity = reader.take(source_identity_bytes(version))?;
    let has_hash = version >= Version::COOKED_HASH && reader.bool()?;
    let cooked_hash = if has_hash { reader.array()? } else { [0; 16] };
    if version >= Version::CHUNK_HASHES {
        let _chunk_hashes = reader.list::<32>()?;
    }
    if version >= Version::PACKAGE_VERSIONS {
        let _file_versions = reader.take(file_version_bytes(version))?;
        let _custom_versions = reader.list::<20>()?;
    }
    if version >= Version::IMPORTED_CLASSES {
        for _ in 0..reader.count(4)? {
            reader.name()?;
        }
    }
    if version >= Version::EXTENSION {
        reader.string()?;
    }
    Ok(Record { package, disk_size, cooked_hash })
}
