//! The summary at the start of a `.uasset` or `.umap`, which says where its tables are.

use super::custom_versions::CustomVersions;
use crate::FormatError;
use crate::format::{Cursor, Result, text};

pub(super) const MAGIC: u32 = 0x9E2A_83C1;
/// The package flag that says that editor-only data was left out.
pub(super) const COOKED: u32 = 0x8000_0000;
pub(super) const UNVERSIONED_PROPERTIES: u32 = 0x2000;

/// File versions. Those of Unreal Engine 5 start at 1000, above all of Unreal Engine 4's.
pub(super) mod since {
    pub const OLDEST: u32 = 214;
    pub const WORLD_TILE_OFFSET: u32 = 224;
    pub const CHUNK_ID: u32 = 278;
    pub const CHUNK_ID_ARRAY: u32 = 326;
    pub const ARRAY_ITEM_TYPE: u32 = 282;
    pub const ENGINE_VERSION: u32 = 336;
    pub const NOT_ALWAYS_LOADED_FLAG: u32 = 365;
    pub const SOFT_PACKAGE_LIST: u32 = 384;
    pub const STRUCT_GUIDS: u32 = 441;
    pub const COMPATIBLE_ENGINE_VERSION: u32 = 444;
    pub const GATHERABLE_TEXT: u32 = 459;
    pub const IS_ASSET_FLAG: u32 = 485;
    pub const STRUCT_ARRAY_TAG: u32 = 500;
    pub const PROPERTY_GUIDS: u32 = 503;
    pub const NAME_HASHES: u32 = 504;
    pub const PRELOAD: u32 = 507;
    pub const TEMPLATE: u32 = 508;
    pub const SET_AND_MAP_TYPES: u32 = 509;
    pub const SEARCHABLE_NAMES: u32 = 510;
    pub const WIDE_EXPORT_SIZES: u32 = 511;
    pub const SOFT_PACKAGE_NAMES: u32 = 514;
    pub const LOCALIZATION_ID: u32 = 516;
    pub const PERSISTENT_GUID: u32 = 518;
    pub const IMPORT_PACKAGE_NAME: u32 = 520;
    pub const DEPENDENCY_FLAGS: u32 = 521;
    pub const EXPORT_NAME_COUNT: u32 = 1001;
    pub const PAYLOAD_TABLE: u32 = 1002;
    pub const OPTIONAL_IMPORTS: u32 = 1003;
    pub const DOUBLE_VECTORS: u32 = 1004;
    pub const NO_EXPORT_GUID: u32 = 1005;
    pub const INHERITED_INSTANCE: u32 = 1006;
    pub const SPLIT_SOFT_PATHS: u32 = 1007;
    pub const SOFT_PATH_LIST: u32 = 1008;
    pub const DATA_RESOURCES: u32 = 1009;
    pub const PROPERTY_OFFSETS: u32 = 1010;
    pub const PROPERTY_EXTENSIONS: u32 = 1011;
    pub const TYPE_TREES: u32 = 1012;
    pub const METADATA_OFFSET: u32 = 1014;
    pub const CELLS: u32 = 1015;
    pub const SAVED_HASH: u32 = 1016;
    pub const TYPE_HIERARCHY: u32 = 1018;
}

/// How many entries a table has, and where it starts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Table {
    pub count: usize,
    pub offset: usize,
}

#[derive(Debug)]
pub(super) struct Summary {
    pub version: u32,
    /// Whether the file states no version, so that `version` is a guess.
    pub guessed: bool,
    pub custom_versions: CustomVersions,
    pub flags: u32,
    pub names: Table,
    pub exports: Table,
    pub imports: Table,
    /// Where the exports end. It can be 0 in files cooked by 4.14 and 4.15.
    pub depends_offset: usize,
    pub header_size: usize,
    pub soft_packages: Table,
    pub soft_paths: Table,
    /// 0 without thumbnails.
    pub thumbnail_offset: i32,
    pub registry_offset: usize,
    pub bulk_start: i64,
    /// Where a cook lists the objects that each export needs. It is negative or 0 without that list.
    pub preload_offset: i32,
    /// 0 or less if there is no table of bulk data.
    pub bulk_table_offset: i32,
}

/// The fields up to the header's size, which do not depend on the file version.
struct Start<'a> {
    cursor: Cursor<'a>,
    legacy: i32,
    /// 0 in most cooked files.
    version: u32,
    custom_versions: CustomVersions,
    header_size: usize,
}

fn start(bytes: &[u8]) -> Result<Start<'_>> {
    text::refuse_lfs_pointer(bytes)?;
    let mut cursor = Cursor::new(bytes, "package summary");
    if cursor.u32().ok() != Some(MAGIC) {
        return Err(FormatError::refused(if bytes.is_empty() {
            "the file is empty"
        } else {
            "not an Unreal package"
        }));
    }
    let legacy = cursor.i32()?;
    if !(-9..=-2).contains(&legacy) {
        return Err(FormatError::refused(format!(
            "package layout {legacy} is not among those that cookscope reads (-2 to -9)"
        )));
    }
    let _ue3_version = cursor.take(if legacy == -4 { 0 } else { 4 })?;
    let ue4 = cursor.u32()?;
    let version = ue4.max(if legacy <= -8 { cursor.u32()? } else { 0 });
    let _licensee = cursor.u32()?;
    let hashed = version >= since::SAVED_HASH || version == 0 && legacy == -9;
    let early_size =
        hashed.then(|| cursor.take(20).and_then(|_saved_hash| cursor.count(0))).transpose()?;
    // A custom version is a number with a tag in the oldest layout, and with a GUID in the others.
    let (key_bytes, mut custom_versions) =
        (if legacy == -2 { 4 } else { 16 }, CustomVersions::default());
    for _ in 0..cursor.count(key_bytes + 4)? {
        custom_versions.read_entry(&mut cursor, key_bytes)?;
        if (-5..=-3).contains(&legacy) {
            let _friendly_name = cursor.string()?;
        }
    }
    let header_size = early_size.map_or_else(|| cursor.count(0), Ok)?;
    Ok(Start { cursor, legacy, version, custom_versions, header_size })
}

/// How many bytes of a file its header takes. `bytes` is the file's first few KiB.
pub(crate) fn header_size(bytes: &[u8]) -> Result<usize> {
    Ok(start(bytes)?.header_size)
}

/// Whether these first bytes are those of a cooked package.
pub(crate) fn is_cooked(bytes: &[u8]) -> bool {
    let flags = start(bytes)
        .and_then(|Start { mut cursor, .. }| cursor.string().and_then(|_| cursor.u32()));
    flags.is_ok_and(|flags| flags & COOKED != 0)
}

/// The summary under each version that the file may have, the newest first.
pub(super) fn candidates(bytes: &[u8]) -> Result<Vec<Summary>> {
    let start = start(bytes)?;
    if start.version != 0 {
        if start.version < since::OLDEST {
            return Err(FormatError::refused(format!(
                "package version {} is older than the oldest that cookscope reads, {}",
                start.version,
                since::OLDEST
            )));
        }
        return Ok(vec![read(&mut start.cursor.clone(), &start, start.version)?]);
    }
    let versions: &[u32] = match start.legacy {
        -9 => &[1018, 1017],
        -8 => &[1013, 1009, 1008, 1004],
        -7 => &[522, 513, 510, 508],
        _ => &[505, 498, 482],
    };
    let fitting = versions.iter().filter_map(|&version| {
        let mut cursor = start.cursor.clone();
        read(&mut cursor, &start, version)
            .ok()
            .filter(|summary| summary.names.offset == cursor.offset())
    });
    Ok(fitting.collect())
}

fn read(cursor: &mut Cursor<'_>, start: &Start<'_>, version: u32) -> Result<Summary> {
    let table = |cursor: &mut Cursor<'_>| -> Result<Table> {
        Ok(Table { count: cursor.count(0)?, offset: cursor.count(0)? })
    };
    let bytes_since = |first: u32, bytes: usize| if version >= first { bytes } else { 0 };
    let _package_name = cursor.string()?;
    let flags = cursor.u32()?;
    let is_editor = flags & COOKED == 0;
    let names = table(cursor)?;
    let soft_paths =
        if version >= since::SOFT_PATH_LIST { table(cursor)? } else { Table::default() };
    if is_editor && version >= since::LOCALIZATION_ID {
        let _localization_id = cursor.string()?;
    }
    let _gatherable_text = cursor.take(bytes_since(since::GATHERABLE_TEXT, 8))?;
    let (exports, imports) = (table(cursor)?, table(cursor)?);
    let _cell_tables = cursor.take(bytes_since(since::CELLS, 16))?;
    let _metadata_offset = cursor.take(bytes_since(since::METADATA_OFFSET, 4))?;
    let depends_offset = cursor.count(0)?;
    let soft_packages =
        if version >= since::SOFT_PACKAGE_LIST { table(cursor)? } else { Table::default() };
    let _searchable_names_offset = cursor.take(bytes_since(since::SEARCHABLE_NAMES, 4))?;
    let thumbnail_offset = cursor.i32()?;
    let _import_type_hierarchy = cursor.take(bytes_since(since::TYPE_HIERARCHY, 8))?;
    let editor_guids = bytes_since(
        since::PERSISTENT_GUID,
        if version < since::IMPORT_PACKAGE_NAME { 32 } else { 16 },
    );
    let _package_guid = cursor.take(16 - bytes_since(since::SAVED_HASH, 16))?;
    let _persistent_and_owner_guids = cursor.take(if is_editor { editor_guids } else { 0 })?;
    let _generations = cursor.list::<8>()?;
    if version < since::ENGINE_VERSION {
        let _changelist = cursor.i32()?;
    }
    for first in [since::ENGINE_VERSION, since::COMPATIBLE_ENGINE_VERSION] {
        if version >= first {
            let (_numbers, _branch) = (cursor.take(10)?, cursor.string()?);
        }
    }
    let (_compression, _compressed_chunks, _source) =
        (cursor.u32()?, cursor.list::<16>()?, cursor.u32()?);
    for _ in 0..cursor.count(4)? {
        let _additional_package_to_cook = cursor.string()?;
    }
    let _texture_allocations = cursor.take(if start.legacy > -7 { 4 } else { 0 })?;
    let registry_offset = cursor.count(0)?;
    let bulk_start = cursor.i64()?;
    let _world_tile_offset = cursor.take(bytes_since(since::WORLD_TILE_OFFSET, 4))?;
    if version >= since::CHUNK_ID_ARRAY {
        let _chunk_ids = cursor.list::<4>()?;
    } else {
        let _chunk_id = cursor.take(bytes_since(since::CHUNK_ID, 4))?;
    }
    let _preload_count = cursor.take(bytes_since(since::PRELOAD, 4))?;
    let preload_offset = if version >= since::PRELOAD { cursor.i32()? } else { 0 };
    let _export_name_count = cursor.take(bytes_since(since::EXPORT_NAME_COUNT, 4))?;
    let _payload_table_offset = cursor.take(bytes_since(since::PAYLOAD_TABLE, 8))?;
    let bulk_table_offset = if version >= since::DATA_RESOURCES { cursor.i32()? } else { 0 };
    Ok(Summary {
        version,
        guessed: start.version == 0,
        custom_versions: start.custom_versions,
        preload_offset,
        header_size: start.header_size,
        flags,
        names,
        exports,
        imports,
        depends_offset,
        soft_packages,
        soft_paths,
        thumbnail_offset,
        registry_offset,
        bulk_start,
        bulk_table_offset,
    })
}
