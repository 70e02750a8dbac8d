//! A pak's index in its three forms: a list of records, a directory map, and a flat directory.

use super::{Footer, IndexPart, PakEntry, Record, Version};
use crate::FormatError;
use crate::format::{Cursor, ExpansionLimit, Result};
use crate::name::NameTable;

pub(super) const FLAT_MAGIC: [u8; 4] = *b"QDFP";
/// Locations that name no entry, which is how newer indexes store a delete record.
pub(super) const NO_ENTRY: [i32; 2] = [i32::MIN, i32::MAX];
const MAX_FOLDER_LENGTH: usize = 1024;

/// Paths below the mount point, and the entry of each.
#[derive(Debug)]
pub(crate) struct Files {
    pub paths: NameTable,
    pub entries: Vec<PakEntry>,
    expansion_limit: ExpansionLimit,
}

/// The part of the index that the footer points to.
#[derive(Debug)]
pub(crate) struct PrimaryIndex<'a> {
    pub mount_point: String,
    pub path_hashes: Option<IndexPart>,
    pub directory: Option<IndexPart>,
    version: Version,
    counter_mode: bool,
    file_count: usize,
    /// In older indexes the list of records; in newer ones the packed entries.
    entries: Cursor<'a>,
    plain: Vec<PakEntry>,
}

impl<'a> PrimaryIndex<'a> {
    pub fn read(bytes: &'a [u8], footer: &Footer) -> Result<Self> {
        let (version, counter_mode) = (footer.version, footer.ivs.is_some());
        let mut cursor = Cursor::at(bytes, "index", footer.index.offset);
        let mount_point = cursor.string()?.decode().into_owned();
        if mount_point.len() > MAX_FOLDER_LENGTH {
            return Err(
                cursor.error(format!("the mount point is longer than {MAX_FOLDER_LENGTH} bytes"))
            );
        }
        let file_count = cursor.count(0)?;
        let mut index = Self {
            mount_point,
            path_hashes: None,
            directory: None,
            version,
            counter_mode,
            file_count,
            entries: cursor.clone(),
            plain: Vec::new(),
        };
        if version.number >= Version::ENCODED_INDEX {
            let _hash_seed = cursor.u64()?;
            for part in [&mut index.path_hashes, &mut index.directory] {
                *part = cursor.bool()?.then(|| IndexPart::read(&mut cursor)).transpose()?;
            }
            let packed = cursor.list::<1>()?.as_flattened();
            index.entries = Cursor::at(
                packed,
                "index",
                footer.index.offset + (cursor.offset() - packed.len()) as u64,
            );
            for _ in 0..cursor.count(53)? {
                index.plain.push(Record::read(&mut cursor, version)?.entry);
            }
            for entry in index.plain.iter_mut().filter(|_| counter_mode) {
                entry.iv = Some(cursor.array()?);
            }
        }
        Ok(index)
    }

    /// `directory` is the decrypted content of [`Self::directory`].
    pub fn files(&self, directory: Option<&[u8]>) -> Result<Files> {
        let expansion_limit = ExpansionLimit::for_size(directory.map_or(0, <[u8]>::len));
        let mut files = Files { paths: NameTable::default(), entries: Vec::new(), expansion_limit };
        match directory
            .zip(self.directory)
            .map(|(bytes, part)| Cursor::at(bytes, "directory index", part.offset))
        {
            _ if self.version.number < Version::ENCODED_INDEX => {
                let mut cursor = self.entries.clone();
                for _ in 0..self.file_count {
                    files.paths.push(&cursor.string()?.decode());
                    files.entries.push(Record::read(&mut cursor, self.version)?.entry);
                }
            }
            Some(mut cursor) => {
                files.entries.reserve(self.file_count.min(cursor.remaining() / 8));
                if self.version.number >= Version::FLAT_INDEX {
                    self.read_flat(&mut cursor, &mut files)?
                } else {
                    self.read_map(&mut cursor, &mut files)?
                }
            }
            None if self.file_count == 0 => {}
            None => {
                return Err(FormatError::refused(
                    "it was built without a directory index, so its files cannot be listed",
                ));
            }
        }
        Ok(files)
    }

    #[inline]
    fn add(
        &self,
        files: &mut Files,
        folder: &str,
        name: &str,
        location: i32,
        cursor: &Cursor<'_>,
    ) -> Result<()> {
        if folder.len() > MAX_FOLDER_LENGTH {
            return Err(
                cursor.error(format!("a folder's path is longer than {MAX_FOLDER_LENGTH} bytes"))
            );
        }
        files.expansion_limit.spend(self.mount_point.len() + folder.len() + name.len())?;
        files.entries.push(match usize::try_from(location) {
            _ if NO_ENTRY.contains(&location) => PakEntry::DELETED,
            Ok(offset) => {
                let mut packed = self.entries.clone();
                packed.seek(offset)?;
                PakEntry::read_packed(&mut packed, self.counter_mode)?
            }
            Err(_) => *self
                .plain
                .get(!location as usize)
                .ok_or_else(|| cursor.error(format!("there is no entry {location}")))?,
        });
        files.paths.push_joined(folder.trim_start_matches('/'), name);
        Ok(())
    }

    fn read_map(&self, cursor: &mut Cursor<'_>, files: &mut Files) -> Result<()> {
        for _ in 0..cursor.count(8)? {
            let folder = cursor.string()?.decode();
            for _ in 0..cursor.count(8)? {
                let name = match self.version.number {
                    Version::UTF8_NAMES.. => {
                        String::from_utf8_lossy(cursor.list::<1>()?.as_flattened())
                    }
                    _ => cursor.string()?.decode(),
                };
                self.add(files, &folder, &name, cursor.i32()?, cursor)?;
            }
        }
        Ok(())
    }

    fn read_flat(&self, cursor: &mut Cursor<'_>, files: &mut Files) -> Result<()> {
        if cursor.array()? != FLAT_MAGIC {
            return Err(cursor.error("the flat index's marker is missing"));
        }
        let mut counts = [0; 7];
        for count in &mut counts {
            *count = cursor.count(0)?;
        }
        let [folders, file_count, restart_interval, folder_bytes, name_bytes, hashes, _padding] =
            counts;
        cursor.elements::<12>(hashes)?;
        let _anchors = cursor.elements::<4>(folders.div_ceil(restart_interval.max(1)) + 1)?;
        let (first_files, name_offsets) =
            (cursor.elements::<4>(folders + 1)?, cursor.elements::<4>(file_count + 1)?);
        let locations = cursor.elements::<4>(file_count)?;
        let mut folder_blob = cursor.clone();
        let _folders_read_through_the_copy = cursor.take(folder_bytes)?;
        let names = cursor.take(name_bytes)?;

        let span = |pair: &[[u8; 4]]| {
            u32::from_le_bytes(pair[0]) as usize..u32::from_le_bytes(pair[1]) as usize
        };
        let in_order = |offsets: &[[u8; 4]], end: usize| {
            offsets.windows(2).map(span).all(|span| span.start <= span.end && span.end <= end)
        };
        if !in_order(first_files, file_count) || !in_order(name_offsets, names.len()) {
            return Err(cursor.error("the flat index's offsets are out of order"));
        }
        let mut folder = Vec::new();
        for members in first_files.windows(2).map(span) {
            folder.truncate(folder_blob.count(0)?.min(MAX_FOLDER_LENGTH));
            folder.extend(folder_blob.list::<1>()?.as_flattened());
            let folder = String::from_utf8_lossy(&folder);
            for file in members {
                let name = String::from_utf8_lossy(&names[span(&name_offsets[file..])]);
                self.add(files, &folder, &name, i32::from_le_bytes(locations[file]), cursor)?;
            }
        }
        Ok(())
    }
}
