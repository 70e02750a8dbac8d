//! Writes IoStore containers for tests and benchmarks.

use super::directory::NONE;
use super::toc::{
    self, CIPHER_CHOICE, DIRECTORY_INDEX, HASH_OVERFLOW, HEADER_BYTES, PARTITIONS, PERFECT_HASH,
};
use super::{ChunkId, header, package_id};
use crate::format::compression;
use crate::format::crypto::{COUNTER_MODE, Cipher, padded};
use crate::format::package::zen;
use crate::format::pak::write::Encryption;
use crate::format::write_le::WriteLe;
use crate::name::ObjectPath;

const BLOCK_SIZE: usize = 4096;

pub(crate) struct TocWriter {
    pub version: u8,
    pub method: &'static str,
    pub encryption: Option<Encryption>,
    pub partition_size: u64,
    pub container_id: u64,
    /// Each with its path, which may be empty.
    pub chunks: Vec<(ChunkId, String, Vec<u8>)>,
    /// The hashes of a package's shader maps, by its name.
    pub shader_maps: Vec<(String, [u8; 20])>,
    imports: Vec<(u64, Vec<u64>)>,
}

impl TocWriter {
    pub fn new(version: u8, method: &'static str) -> Self {
        Self {
            version,
            method,
            encryption: None,
            partition_size: u64::MAX,
            container_id: 1,
            chunks: Vec::new(),
            shader_maps: Vec::new(),
            imports: Vec::new(),
        }
    }

    pub fn chunk(&mut self, owner: u64, kind: u8, path: &str, content: &[u8]) -> &mut Self {
        let mut id = [0; 12];
        id[..8].copy_from_slice(&owner.to_le_bytes());
        id[11] = kind;
        self.chunks.push((ChunkId(id), path.to_owned(), content.to_vec()));
        self
    }

    /// `name` is a package below `/Game`, and the mount point should be the content folder.
    pub fn package(&mut self, name: &str, content: &[u8], imports: &[&str]) -> &mut Self {
        self.imports.push((package_id(name), imports.iter().copied().map(package_id).collect()));
        let kind = if self.version < PERFECT_HASH { 2 } else { 1 };
        self.chunk(
            package_id(name),
            kind,
            &format!("{}.uasset", name.trim_start_matches("/Game/")),
            content,
        )
    }

    /// The chunk that lists the packages and their imports.
    pub fn header(&self) -> Vec<u8> {
        let (mut out, is_ue4) = (Vec::new(), self.version < PERFECT_HASH);
        let (before, after) = if is_ue4 { (24, 0) } else { (0, 8) };
        if is_ue4 { out.zeros(20) } else { out.u32(header::MAGIC).u32(4).u64(0) }
            .count(self.imports.len());
        let (mut entries, mut lists) = (Vec::new(), Vec::new());
        let mut maps_of = foldhash::HashMap::<u64, Vec<&[u8; 20]>>::default();
        for (name, hash) in &self.shader_maps {
            maps_of.entry(package_id(name)).or_default().push(hash);
        }
        for (id, imports) in &self.imports {
            out.u64(*id);
            let offset =
                self.imports.len() * (before + 8 + after) + lists.len() - entries.len() - before;
            entries.zeros(before).count(imports.len()).count(offset);
            lists.extend(imports.iter().flat_map(|import| import.to_le_bytes()));
            if !is_ue4 {
                let maps = maps_of.get(id).map_or(&[][..], Vec::as_slice);
                entries.count(maps.len()).count(offset + 8 * imports.len() - after);
                lists.extend(maps.iter().copied().flatten());
            }
        }
        out.count(entries.len() + lists.len()).raw(&entries).raw(&lists);
        // Optional segments and their entries, names, localized packages, redirects, soft references.
        let empty_lists = if is_ue4 { 0 } else { 6 };
        out.zeros(4 * empty_lists);
        out
    }

    /// Folders are not nested: each file's whole path is its name in the root.
    fn directory(&self, mount_point: &str) -> Vec<u8> {
        let named: Vec<_> =
            self.chunks.iter().enumerate().filter(|(_, chunk)| !chunk.1.is_empty()).collect();
        let mut out = Vec::new();
        out.string(mount_point)
            .count(1)
            .u32(NONE)
            .u32(NONE)
            .u32(NONE)
            .u32(if named.is_empty() { NONE } else { 0 })
            .count(named.len());
        for (file, (chunk, _)) in named.iter().enumerate() {
            out.count(file)
                .u32(if file + 1 < named.len() { file as u32 + 1 } else { NONE })
                .count(*chunk);
        }
        out.count(named.len());
        named.iter().for_each(|(_, chunk)| _ = out.string(&chunk.1));
        out
    }

    /// The `.utoc` and each `.ucas`, named after `stem`.
    pub fn finish(&mut self, stem: &str, mount_point: &str) -> Vec<(String, Vec<u8>)> {
        self.chunk(
            self.container_id,
            if self.version < PERFECT_HASH { 10 } else { 6 },
            "",
            &self.header(),
        );
        let version = self.version;
        let is_counter_mode =
            self.encryption.as_ref().is_some_and(|encryption| encryption.counter_mode);
        let [mut ids, mut ranges, mut blocks, mut ivs, mut metadata] = [const { Vec::new() }; 5];
        let mut pad_and_encrypt = |bytes: &mut Vec<u8>| {
            bytes.resize(padded(bytes.len() as u64) as usize, 0);
            let iv = is_counter_mode.then_some([(ivs.len() / 12) as u8; 12]);
            ivs.extend(iv.iter().flatten());
            self.encryption
                .iter()
                .for_each(|encryption| Cipher::new(iv, 0).encrypt(&encryption.key, bytes));
        };
        let mut partitions = vec![Vec::new()];
        for (id, _, content) in &self.chunks {
            ids.raw(&id.0);
            ranges
                .raw(&((blocks.len() / 12 * BLOCK_SIZE) as u64).to_be_bytes()[3..])
                .raw(&(content.len() as u64).to_be_bytes()[3..]);
            metadata
                .raw(&blake3::hash(content).as_bytes()[..20])
                .zeros(toc::metadata_bytes(version) - 20);
            for block in content.chunks(BLOCK_SIZE) {
                let mut stored = compression::encode(self.method, block);
                let stored_size = stored.len();
                pad_and_encrypt(&mut stored);
                if (partitions[partitions.len() - 1].len() + stored.len()) as u64
                    > self.partition_size
                {
                    partitions.push(Vec::new());
                }
                let last = partitions.len() - 1;
                blocks.raw(
                    &(last as u64 * self.partition_size + partitions[last].len() as u64)
                        .to_le_bytes()[..5],
                );
                blocks
                    .raw(&stored_size.to_le_bytes()[..3])
                    .raw(&block.len().to_le_bytes()[..3])
                    .raw(&[u8::from(self.method != compression::NONE)]);
                partitions[last].extend(stored);
            }
        }
        let mut directory =
            if version >= DIRECTORY_INDEX { self.directory(mount_point) } else { Vec::new() };
        pad_and_encrypt(&mut directory);

        let methods = Vec::from_iter(Some(self.method).filter(|&name| name != compression::NONE));
        let since = |first: u8| usize::from(version >= first);
        let mut out = toc::MAGIC.to_vec();
        out.u32(version.into())
            .count(HEADER_BYTES)
            .count(self.chunks.len())
            .count(blocks.len() / 12)
            .count(12)
            .count(methods.len())
            .count(32);
        out.count(BLOCK_SIZE)
            .count(directory.len())
            .count(partitions.len() * since(PARTITIONS))
            .zeros(24);
        out.raw(&[
            toc::SIGNED | if self.encryption.is_some() { toc::ENCRYPTED } else { 0 },
            if is_counter_mode { COUNTER_MODE } else { 0 },
            0,
            0,
        ]);
        out.count(2 * since(PERFECT_HASH))
            .u64(self.partition_size)
            .count(since(HASH_OVERFLOW))
            .count(0)
            .count(ivs.len() / 12 * since(CIPHER_CHOICE));
        out.resize(HEADER_BYTES, 0);
        out.raw(&ids)
            .raw(&ranges)
            .zeros(8 * since(PERFECT_HASH) + 4 * since(HASH_OVERFLOW))
            .raw(&blocks)
            .raw(&ivs);
        methods.iter().for_each(|name| _ = out.raw(name.as_bytes()).zeros(32 - name.len()));
        out.count(3).zeros(6 + blocks.len() / 12 * 20).raw(&directory).raw(&metadata);

        let name = |partition: usize| {
            if partition == 0 {
                format!("{stem}.ucas")
            } else {
                format!("{stem}_s{partition}.ucas")
            }
        };
        [(format!("{stem}.utoc"), out)]
            .into_iter()
            .chain(partitions.into_iter().enumerate().map(|(at, bytes)| (name(at), bytes)))
            .collect()
    }
}

/// The chunk of `global.ucas` that names native classes such as `/Script/Engine.World`.
pub(crate) fn script_objects(classes: &[&str]) -> Vec<u8> {
    let mut out = Vec::new();
    out.name_batch(classes.iter().map(|class| ObjectPath::parse(class).short_name()))
        .count(classes.len());
    for (name, class) in (0..).zip(classes) {
        out.u64(name).u64(zen::script_index(class)).zeros(16);
    }
    out
}
