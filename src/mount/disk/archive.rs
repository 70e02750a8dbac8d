//! The directory of a zip file, checked so that its members are safe to list and to read.

use std::io::{self, BufReader, Read, Seek};
use std::sync::{Arc, OnceLock};

use zip::ZipArchive;
use zip::read::{ArchiveOffset, Config};
use zip::result::ZipError;

use super::member::{LOCAL_HEADER_BYTES, Member};
use super::stream::Stream;
use super::{Handle, unpack};
use crate::{Error, FormatError, Progress, Result};

/// How many archives may lie one inside the other. A zip of an apk with its obb has three.
const MAX_NESTING: usize = 4;
/// The members may unpack to this many times the size of the outermost archive. Cooked data stays below 10.
const MAX_EXPANSION_RATIO: u64 = 200;
/// What any archive may unpack to, on top of that.
const MIN_EXPANSION_BYTES: u64 = 64 << 20;
/// Deflate cannot pack tighter than this.
const MAX_DEFLATE_RATIO: u64 = 1032;
const MAX_PATH_BYTES: usize = 1024;
/// Enough for about 1.5 million members.
const MAX_DIRECTORY_BYTES: u64 = 256 << 20;
/// Enough for a game with containers, which has some hundreds of files.
const MAX_SMALL_DIRECTORY_BYTES: u64 = 256 << 10;

/// A zip file under any name.
#[derive(Debug)]
pub(crate) struct Archive {
    pub file: Handle,
    /// Its files, without the entries for folders. They do not overlap.
    members: Vec<Arc<Member>>,
}

/// One file of an archive.
pub(crate) struct ArchiveEntry<'a> {
    /// With `/`, from the top of the archive.
    pub path: &'a str,
    /// What its data takes in the archive.
    pub stored_size: u64,
    pub file: Handle,
}

impl Archive {
    /// How a zip file starts, unless it is empty.
    pub const MAGIC: &[u8] = b"PK\x03\x04";

    /// Reads the directory. If the file is itself a compressed member, it is unpacked first.
    pub fn open(file: Handle, progress: &Progress) -> Result<Self> {
        Self::read(file, MAX_DIRECTORY_BYTES, progress)
    }

    /// The same, but it gives up early on an archive of more than some thousand members.
    pub fn open_if_small(file: Handle, progress: &Progress) -> Result<Self> {
        if stated_directory_bytes(&file).is_some_and(|bytes| bytes > MAX_SMALL_DIRECTORY_BYTES) {
            let cause = "it has too many members for a search of its folder; open it by name";
            return Err(file.refused()(FormatError::refused(cause)));
        }
        Self::read(file, MAX_SMALL_DIRECTORY_BYTES, progress)
    }

    pub fn entries(&self) -> impl Iterator<Item = ArchiveEntry<'_>> {
        self.members.iter().map(|member| ArchiveEntry {
            path: &member.path,
            stored_size: member.stored_size,
            file: Handle::in_archive(member.clone()),
        })
    }

    fn read(file: Handle, max_directory_bytes: u64, progress: &Progress) -> Result<Self> {
        let refused = |cause: String| file.refused()(FormatError::refused(cause));
        let around = std::iter::successors(file.member(), |member| member.archive.member());
        if around.count() >= MAX_NESTING {
            return Err(refused(format!(
                "archives are nested past the limit of {MAX_NESTING} deep; unpack the outer one"
            )));
        }
        unpack::unpack(std::slice::from_ref(&file), progress)?;

        let stream = Stream::new(file.clone());
        let mut reader = BufReader::new(Metered { stream, left: max_directory_bytes, progress });
        // To detect an offset, the whole of a damaged file would be searched.
        let config = Config { archive_offset: ArchiveOffset::Known(0) };
        let zip = ZipArchive::with_config(config, &mut reader)
            .map(|zip| (zip.metadata(), zip.central_directory_start()));
        progress.advance(0)?;
        let damaged = |error: ZipError| match error {
            _ if reader.get_ref().left == 0 => refused(format!(
                "its directory is larger than the limit of {max_directory_bytes} bytes"
            )),
            ZipError::Io(source) if source.kind() != io::ErrorKind::UnexpectedEof => {
                Error::Read { path: file.name(), source }
            }
            error => refused(format!(
                "it is not a zip archive, or it is damaged or cut short ({error}); copy it again"
            )),
        };
        let (directory, directory_start) = zip.map_err(damaged)?;

        let (shared, mut members) = (Arc::new(file.clone()), Vec::new());
        let expansion_limit = expansion_limit(&file);
        for index in 0..directory.len() {
            let entry = directory.entry(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?;
            let bad_member = |cause| {
                let start: String = name.chars().take(MAX_PATH_BYTES).collect();
                refused(format!("its member \"{}\" {cause}", start.replace(char::is_control, "?")))
            };
            let path = safe_path(&name).map_err(bad_member)?;
            if path.is_empty() || name.ends_with(['/', '\\']) {
                continue;
            }
            if entry.encrypted() {
                return Err(bad_member("is encrypted; unpack it with its password first"));
            }
            let member = Member {
                archive: shared.clone(),
                path,
                method: entry.compression(),
                header_start: entry.header_start(),
                stored_size: entry.compressed_size(),
                size: entry.size(),
                crc32: entry.crc32(),
                end_limit: directory_start.min(file.size),
                expansion_limit: share(expansion_limit, entry.compressed_size(), file.size),
                data_start: OnceLock::new(),
                unpacked: OnceLock::new(),
            };
            if !has_possible_sizes(&member) {
                return Err(bad_member("has sizes that contradict each other, so it is damaged"));
            }
            members.push(member);
        }
        separate(&mut members).map_err(refused)?;
        check_expansion(&members, expansion_limit).map_err(refused)?;
        Ok(Self { members: members.into_iter().map(Arc::new).collect(), file })
    }
}

/// The size of the directory, if the end record closes the file, as it does unless there is a comment.
fn stated_directory_bytes(file: &Handle) -> Option<u64> {
    const END_RECORD_BYTES: u64 = 22;
    const DIRECTORY_SIZE_AT: usize = 12;
    let start = file.size.checked_sub(END_RECORD_BYTES)?;
    let record = file.reader().part("end record", start, END_RECORD_BYTES).ok()?;
    let size = u32::from_le_bytes(*record[DIRECTORY_SIZE_AT..].first_chunk()?);
    // The largest value says that the size is in the Zip64 record.
    (record.starts_with(b"PK\x05\x06") && size != u32::MAX).then_some(size.into())
}

/// What an archive's members may unpack to. A nested archive gets its share of the limit of the one
/// around it, so that nesting does not multiply the limit.
fn expansion_limit(file: &Handle) -> u64 {
    match file.member() {
        Some(member) => member.expansion_limit,
        None => file.size.saturating_mul(MAX_EXPANSION_RATIO).saturating_add(MIN_EXPANSION_BYTES),
    }
}

fn share(total: u64, part: u64, whole: u64) -> u64 {
    (u128::from(total) * u128::from(part.min(whole)) / u128::from(whole.max(1))) as u64
}

/// A member's path with `/` and without empty steps, or what is wrong with it.
fn safe_path(name: &str) -> std::result::Result<String, &'static str> {
    if name.len() > MAX_PATH_BYTES {
        return Err("has a path longer than the limit of 1,024 bytes");
    }
    let parts: Vec<&str> =
        name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let is_absolute = has_drive || name.starts_with(['/', '\\']) && !parts.is_empty();
    if is_absolute || parts.contains(&"..") || name.contains('\0') {
        return Err("has an unsafe path, which could lead out of the archive");
    }
    Ok(parts.join("/"))
}

fn has_possible_sizes(member: &Member) -> bool {
    match member.method {
        zip::CompressionMethod::Stored => member.size == member.stored_size,
        zip::CompressionMethod::Deflated => member.size / MAX_DEFLATE_RATIO <= member.stored_size,
        _ => true,
    }
}

/// Sorts the members by their place, and ends each where the next starts. Members that shared
/// bytes would be counted twice, and could unpack to any size.
fn separate(members: &mut [Member]) -> std::result::Result<(), String> {
    members.sort_by_key(|member| member.header_start);
    let mut next_start = u64::MAX;
    for member in members.iter_mut().rev() {
        member.end_limit = member.end_limit.min(next_start);
        let data_start = member.header_start.saturating_add(LOCAL_HEADER_BYTES as u64);
        if data_start.saturating_add(member.stored_size) > member.end_limit {
            return Err(format!(
                "its member \"{}\" overlaps what follows it, so the archive is damaged",
                member.path
            ));
        }
        next_start = member.header_start;
    }
    Ok(())
}

fn check_expansion(members: &[Member], limit: u64) -> std::result::Result<(), String> {
    let compressed = || members.iter().filter(|member| member.is_compressed());
    let total = compressed().fold(0, |sum: u64, member| sum.saturating_add(member.size));
    match compressed().max_by_key(|member| member.size).filter(|_| total > limit) {
        Some(largest) => Err(format!(
            "it would unpack to {total} bytes, {} of them in \"{}\", which is past the limit of \
             {MAX_EXPANSION_RATIO} times its size. If you trust it, unpack it and open the folder",
            largest.size, largest.path
        )),
        None => Ok(()),
    }
}

/// Ends the reading of a directory at a number of bytes, or on Cancel.
struct Metered<'a> {
    stream: Stream,
    left: u64,
    progress: &'a Progress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.advance(0).map_err(io::Error::other)?;
        if self.left == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.stream.read(buffer)?;
        self.left = self.left.saturating_sub(count as u64);
        Ok(count)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.stream.seek(to)
    }
}
