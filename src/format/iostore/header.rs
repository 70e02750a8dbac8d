//! The chunks that describe a container's packages, and the game's native classes.

use foldhash::HashMap;

use crate::FormatError;
use crate::format::name_batch::{self, Batch};
use crate::format::package::zen::mapped_name;
use crate::format::{Cursor, ExpansionLimit, Result};
use crate::name::NameTable;

pub(super) const MAGIC: u32 = 0x496F_436E;
const NO_PACKAGE_COUNT: u32 = 2;
const SHORT_ENTRIES: u32 = 3;
const NEWEST: u32 = 5;
/// A view is the count of a list and its offset from the view.
const VIEW_BYTES: usize = 8;

/// How long a store entry is, and where in it the view of its imports lies.
#[derive(Clone, Copy)]
struct EntryLayout {
    bytes: usize,
    imports_at: usize,
}

const UE4: EntryLayout = EntryLayout { bytes: 32, imports_at: 24 };
/// Some games of Unreal Engine 4 have this one, and no version says so.
const UE4_SHORT: EntryLayout = EntryLayout { bytes: 16, imports_at: 8 };
const UE5_EARLY: EntryLayout = EntryLayout { bytes: 24, imports_at: 8 };
const UE5: EntryLayout = EntryLayout { bytes: 16, imports_at: 0 };

/// A package's id, and the ids of its hard dependencies.
type Imports = (u64, Vec<u64>);

/// A container header's list of packages.
struct Store<'a> {
    ids: &'a [[u8; 8]],
    entries: Cursor<'a>,
    /// `None` in Unreal Engine 4, which has no version.
    stated: Option<EntryLayout>,
}

fn read_store(chunk: &[u8]) -> Result<Store<'_>> {
    let mut cursor = Cursor::new(chunk, "container header");
    let stated = if chunk.starts_with(&MAGIC.to_le_bytes()) {
        let (_magic, version, _container) = (cursor.u32()?, cursor.u32()?, cursor.u64()?);
        if version > NEWEST {
            return Err(FormatError::refused(format!(
                "container header version {version} is newer than those that this cookscope reads (1 to {NEWEST})"
            )));
        }
        let _package_count = cursor.take(if version < NO_PACKAGE_COUNT { 4 } else { 0 })?;
        Some(if version >= SHORT_ENTRIES { UE5 } else { UE5_EARLY })
    } else {
        let (_container, _package_count) = (cursor.u64()?, cursor.u32()?);
        let (_names, _name_hashes) = (cursor.list::<1>()?, cursor.list::<1>()?);
        None
    };
    let (ids, entries) = (cursor.list::<8>()?, cursor.list::<1>()?.as_flattened());
    let start = (cursor.offset() - entries.len()) as u64;
    Ok(Store { ids, entries: Cursor::at(entries, "container header", start), stated })
}

/// Each package in a container header, with the hashes of its shader maps, which have `hash_width`
/// bytes each. Unreal Engine 4 lists none.
pub(crate) fn package_shader_maps(chunk: &[u8], hash_width: usize) -> Result<Vec<(u64, &[u8])>> {
    let Store { ids, entries, stated: Some(layout) } = read_store(chunk)? else {
        return Ok(Vec::new());
    };
    views(ids, entries, layout.bytes, layout.bytes - VIEW_BYTES, hash_width)
}

/// Each package in a container header.
pub(crate) fn package_imports(chunk: &[u8]) -> Result<Vec<Imports>> {
    let Store { ids, entries, stated } = read_store(chunk)?;
    let read = |layout: EntryLayout| -> Result<Vec<Imports>> {
        let lists = views(ids, entries.clone(), layout.bytes, layout.imports_at, 8)?.into_iter();
        Ok(lists
            .map(|(id, list)| {
                (id, list.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
            })
            .collect())
    };
    // The right layout is the one whose entries and lists of imports use up all the bytes.
    let fits_short = |packages: &Vec<Imports>| {
        let imports: usize = packages.iter().map(|(_, imports)| imports.len()).sum();
        ids.len() * UE4_SHORT.bytes + imports * 8 == entries.remaining()
    };
    match stated {
        Some(layout) => read(layout),
        None => read(UE4_SHORT).ok().filter(fits_short).map_or_else(|| read(UE4), Ok),
    }
}

/// Each package's id, and the list that the view at `view_at` of its entry points to.
fn views<'a>(
    ids: &[[u8; 8]],
    mut entries: Cursor<'a>,
    entry_bytes: usize,
    view_at: usize,
    element_bytes: usize,
) -> Result<Vec<(u64, &'a [u8])>> {
    let mut room = entries.remaining() / element_bytes;
    let read = |(index, id): (usize, &[u8; 8])| {
        let view = index * entry_bytes + view_at;
        entries.seek(view)?;
        let (count, offset) = (entries.count(0)?, entries.u32()? as usize);
        room = room
            .checked_sub(count)
            .ok_or_else(|| entries.error("packages have longer lists than fit"))?;
        entries.seek(if count == 0 { view } else { view + offset })?;
        Ok((u64::from_le_bytes(*id), entries.take(count * element_bytes)?))
    };
    ids.iter().enumerate().map(read).collect()
}

/// The short name of each native object in `global.ucas`, by the index that packages use for it.
pub(crate) fn script_names(chunk: &[u8]) -> Result<HashMap<u64, String>> {
    let mut cursor = Cursor::new(chunk, "script objects");
    let names = Batch::locate(&mut cursor)?.decode();
    script_objects(cursor, &names, chunk.len())
}

/// The same in Unreal Engine 4, where the objects and their names are two chunks.
pub(crate) fn ue4_script_names(objects: &[u8], names: &[u8]) -> Result<HashMap<u64, String>> {
    let table = name_batch::read_interleaved(names)?;
    script_objects(Cursor::new(objects, "script objects"), &table, objects.len() + names.len())
}

fn script_objects(
    mut cursor: Cursor<'_>,
    names: &NameTable,
    stored_bytes: usize,
) -> Result<HashMap<u64, String>> {
    let (mut objects, expansion_limit) =
        (HashMap::default(), ExpansionLimit::for_size(stored_bytes));
    for _ in 0..cursor.count(32)? {
        let name = mapped_name(&mut cursor, names, &expansion_limit)?;
        objects.insert(cursor.u64()?, name);
        let _outer_and_default_class = cursor.take(16)?;
    }
    Ok(objects)
}
