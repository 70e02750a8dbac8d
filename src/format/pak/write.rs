//! Writes a pak of any version, for the sample project, the benchmarks and the tests.
//!
//! It writes no path-hash index, which only the engine needs.

use std::collections::{BTreeMap, HashMap};

use sha1::{Digest, Sha1};

use super::entry::{DELETED, ENCRYPTED, EXPLICIT_BLOCK_SIZE};
use super::footer::{FLAGGED_METHODS, MAGIC, METHOD_NAME_BYTES};
use super::index::{FLAT_MAGIC, NO_ENTRY};
use super::{PakEntry, Version};
use crate::format::compression;
use crate::format::crypto::{COUNTER_MODE, Cipher, Iv, Key, padded};
use crate::format::write_le::WriteLe;

pub(crate) const BLOCK_SIZE: usize = 64 << 10;

/// A key, and whether to use counter mode.
#[derive(Clone)]
pub(crate) struct Encryption {
    pub key: Key,
    pub counter_mode: bool,
    pub index: bool,
}

pub(crate) struct PakWriter {
    version: Version,
    method: &'static str,
    pub encryption: Option<Encryption>,
    pub chunk_number: i32,
    /// A file that would straddle a multiple of this, though it fits between two, moves up to it.
    pub alignment: usize,
    /// Where in the file `bytes` will lie. Only a test of huge offsets sets it.
    pub base: u64,
    /// Some modding tools leave the index without its hash.
    pub hashes_index: bool,
    bytes: Vec<u8>,
    /// Each path with its entry and its full record.
    files: Vec<(String, PakEntry, Vec<u8>)>,
    /// Blocks that were compressed before, by a checksum of their content.
    known_blocks: HashMap<blake3::Hash, Vec<u8>>,
}

impl PakWriter {
    /// `method` is for every file; `None` stores them as they are.
    pub fn new(version: Version, method: &'static str) -> Self {
        Self {
            version,
            method,
            encryption: None,
            chunk_number: -1,
            alignment: 1,
            base: 0,
            hashes_index: true,
            bytes: Vec::new(),
            files: Vec::new(),
            known_blocks: HashMap::new(),
        }
    }

    fn iv(&self, seed: u8) -> Option<Iv> {
        self.encryption.as_ref().filter(|encryption| encryption.counter_mode).map(|_| [seed; 12])
    }

    /// Pads as the engine does, by repeating the first bytes, and encrypts.
    fn pad_and_encrypt(&self, bytes: &mut Vec<u8>, cipher: Cipher) {
        if let Some(encryption) = &self.encryption {
            let padding: Vec<u8> = bytes
                .iter()
                .copied()
                .cycle()
                .take(padded(bytes.len() as u64) as usize - bytes.len())
                .collect();
            bytes.extend(padding);
            cipher.encrypt(&encryption.key, bytes);
        }
    }

    pub fn add(&mut self, path: &str, content: &[u8]) -> &mut Self {
        let version = self.version;
        let method = match FLAGGED_METHODS.iter().position(|name| *name == self.method) {
            _ if self.method == compression::NONE || content.is_empty() => 0,
            Some(slot) if version.method_slots() == 0 => slot as u8 + 1,
            _ => 1,
        };
        let block_size = if method == 0 || version.number < Version::BLOCKS {
            content.len().max(1)
        } else {
            BLOCK_SIZE
        };
        let (iv, mut payload, mut blocks) =
            (self.iv(self.files.len() as u8), Vec::new(), Vec::new());
        for block in content.chunks(block_size) {
            let compress = || compression::encode(self.method, block);
            let mut block = if method != 0 && block.len() % 4096 == 0 {
                self.known_blocks.entry(blake3::hash(block)).or_insert_with(compress).clone()
            } else {
                compress()
            };
            blocks.push((payload.len() as u64, block.len() as u64));
            self.pad_and_encrypt(&mut block, Cipher::new(iv, payload.len() as u64));
            payload.extend_from_slice(&block);
        }
        if payload.len() < self.alignment
            && self.bytes.len() % self.alignment + payload.len() > self.alignment
        {
            self.bytes.resize(self.bytes.len().next_multiple_of(self.alignment), 0);
        }
        let size = content.len() as u64;
        let entry = PakEntry {
            offset: self.base + self.bytes.len() as u64,
            stored_size: if method == 0 { size } else { payload.len() as u64 },
            size,
            block_count: if method == 0 { 0 } else { blocks.len() as u32 },
            method,
            encrypted: self.encryption.is_some(),
            deleted: false,
            iv,
        };
        let record = self.record(
            &entry,
            Sha1::digest(&payload[..entry.stored_size as usize]).into(),
            &blocks,
        );
        self.bytes.u64(0).raw(&record[8..]).raw(&payload);
        self.files.push((path.to_owned(), entry, record));
        self
    }

    #[cfg(test)]
    pub fn delete(&mut self, path: &str) -> &mut Self {
        self.files.push((
            path.to_owned(),
            PakEntry::DELETED,
            self.record(&PakEntry::DELETED, [0; 20], &[]),
        ));
        self
    }

    fn record(&self, entry: &PakEntry, hash: [u8; 20], blocks: &[(u64, u64)]) -> Vec<u8> {
        let (version, mut out) = (self.version, Vec::new());
        out.u64(entry.offset).u64(entry.stored_size).u64(entry.size);
        match version.method_slots() {
            0 => out.u32(1 << entry.method >> 1),
            _ if version.narrow_method => out.raw(&[entry.method]),
            _ => out.u32(entry.method.into()),
        };
        out.zeros(if version.number < Version::NO_TIMESTAMP { 8 } else { 0 }).raw(&hash);
        if version.number >= Version::BLOCKS {
            if entry.method != 0 {
                let first = entry.record_bytes(version)
                    + if version.number < Version::RELATIVE_BLOCKS { entry.offset } else { 0 };
                out.count(blocks.len());
                for (start, length) in blocks {
                    out.u64(first + start).u64(first + start + length);
                }
            }
            out.raw(&[u8::from(entry.encrypted) * ENCRYPTED + u8::from(entry.deleted) * DELETED])
                .count(BLOCK_SIZE.min(entry.size as usize));
        }
        out
    }

    /// Appends a part of the index, and returns its offset, size and hash as they are stored.
    fn add_index(&mut self, mut part: Vec<u8>, iv_seed: u8) -> Vec<u8> {
        let encrypted = self.encryption.as_ref().is_some_and(|encryption| encryption.index);
        part.resize(if encrypted { padded(part.len() as u64) as usize } else { part.len() }, 0);
        let mut place = Vec::new();
        place.u64(self.base + self.bytes.len() as u64).u64(part.len() as u64).raw(&if self
            .hashes_index
        {
            Sha1::digest(&part).into()
        } else {
            [0; 20]
        });
        if encrypted {
            self.pad_and_encrypt(&mut part, Cipher::new(self.iv(iv_seed), 0));
        }
        self.bytes.extend(part);
        place
    }

    pub fn finish(&mut self, mount_point: &str) -> Vec<u8> {
        let (version, mut index) = (self.version, Vec::new());
        index.string(mount_point).count(self.files.len());
        if version.number < Version::ENCODED_INDEX {
            for (path, _, record) in &self.files {
                index.string(path).raw(record);
            }
        } else {
            let (directory, entries) = self.encoded_index();
            index.u64(0).u32(0).u32(1).raw(&self.add_index(directory, 2)).raw(&entries);
        }
        let place = self.add_index(index, 0);

        let since = |first: u32| usize::from(version.number >= first);
        let index_encrypted =
            u8::from(self.encryption.as_ref().is_some_and(|encryption| encryption.index));
        let cipher = if self.iv(0).is_some() { COUNTER_MODE } else { 1 };
        let mut out = std::mem::take(&mut self.bytes);
        out.zeros(16 * since(Version::KEY_GUID))
            .raw(&[index_encrypted][..since(Version::INDEX_ENCRYPTION)]);
        out.u32(MAGIC)
            .u32(version.number)
            .raw(&place)
            .zeros(usize::from(version.number == Version::FROZEN_INDEX));
        let mut names = self.method.replace(compression::NONE, "").into_bytes();
        names.resize(version.method_slots() * METHOD_NAME_BYTES, 0);
        out.raw(&names).raw(&self.chunk_number.to_le_bytes()[..4 * since(Version::CHUNK_NUMBER)]);
        if version.number >= Version::CIPHER_CHOICE {
            out.raw(&[cipher]).raw([[0; 12], [1; 12], [2; 12]].as_flattened());
        }
        out
    }

    /// The directory index, and the packed and plain entries that it points to.
    fn encoded_index(&self) -> (Vec<u8>, Vec<u8>) {
        let (mut packed, mut plain) = (Vec::new(), Vec::new());
        let mut folders: BTreeMap<&str, Vec<(&str, i32)>> = BTreeMap::new();
        for (path, entry, record) in &self.files {
            // Packing several blocks needs their lengths, and a plain record does as well.
            let location = if entry.deleted {
                NO_ENTRY[0]
            } else if entry.block_count > 1 || entry.encrypted && entry.method != 0 {
                plain.push((record, entry.iv));
                -(plain.len() as i32)
            } else {
                pack(&mut packed, entry)
            };
            let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            folders
                .entry(if folder.is_empty() { "/" } else { folder })
                .or_default()
                .push((name, location));
        }
        let mut entries = Vec::new();
        entries.count(packed.len()).raw(&packed).count(plain.len());
        entries.extend(plain.iter().flat_map(|(record, _)| *record));
        entries.extend(plain.iter().filter_map(|(_, iv)| *iv).flatten());
        let directory = if self.version.number >= Version::FLAT_INDEX {
            flat_directory(&folders)
        } else {
            self.directory_map(&folders)
        };
        (directory, entries)
    }

    fn directory_map(&self, folders: &BTreeMap<&str, Vec<(&str, i32)>>) -> Vec<u8> {
        let mut out = Vec::new();
        out.count(folders.len());
        for (folder, files) in folders {
            out.string(folder).count(files.len());
            for (name, location) in files {
                if self.version.number >= Version::UTF8_NAMES {
                    out.count(name.len()).raw(name.as_bytes())
                } else {
                    out.string(name)
                }
                .raw(&location.to_le_bytes());
            }
        }
        out
    }
}

/// Returns the entry's location.
fn pack(out: &mut Vec<u8>, entry: &PakEntry) -> i32 {
    let location = out.len() as i32;
    let is_narrow = |number: u64| u32::try_from(number).is_ok();
    let widths = [entry.stored_size, entry.size, entry.offset]
        .into_iter()
        .zip(29..)
        .map(|(number, bit)| u32::from(is_narrow(number)) << bit);
    out.u32(
        EXPLICIT_BLOCK_SIZE
            | entry.block_count << 6
            | u32::from(entry.encrypted) << 22
            | u32::from(entry.method) << 23
            | widths.sum::<u32>(),
    );
    let number = |out: &mut Vec<u8>, number: u64| {
        out.extend(&number.to_le_bytes()[..if is_narrow(number) { 4 } else { 8 }])
    };
    out.count(BLOCK_SIZE);
    number(out, entry.offset);
    number(out, entry.size);
    out.extend(entry.iv.iter().flatten());
    if entry.method != 0 {
        number(out, entry.stored_size);
    }
    location
}

fn flat_directory(folders: &BTreeMap<&str, Vec<(&str, i32)>>) -> Vec<u8> {
    let [mut anchors, mut first_files, mut name_offsets, mut locations, mut folder_blob, mut names] =
        [const { Vec::new() }; 6];
    for (folder, files) in folders {
        anchors.count(folder_blob.len());
        first_files.count(locations.len() / 4);
        folder_blob.count(0).count(folder.len()).raw(folder.as_bytes());
        for (name, location) in files {
            name_offsets.count(names.len());
            names.raw(name.as_bytes());
            locations.raw(&location.to_le_bytes());
        }
    }
    let (file_count, mut out) = (locations.len() / 4, FLAT_MAGIC.to_vec());
    out.count(folders.len())
        .count(file_count)
        .count(1)
        .count(folder_blob.len())
        .count(names.len())
        .count(0)
        .count(0);
    out.raw(&anchors)
        .count(folder_blob.len())
        .raw(&first_files)
        .count(file_count)
        .raw(&name_offsets)
        .count(names.len());
    out.raw(&locations).raw(&folder_blob).raw(&names);
    out
}
