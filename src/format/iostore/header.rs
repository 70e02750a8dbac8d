//! The chunks that describe a container's packages, and the game's native classes.

use foldhash::HashMap;

use crate::format::name_batch::Batch;
use crate::format::package::zen::mapped_name;
use crate::format::{Allowance, Cursor, Result};

pub(super) const MAGIC: u32 = 0x496F_436E;
const NO_PACKAGE_COUNT: u32 = 2;
const SHORT_ENTRIES: u32 = 3;
const NEWEST: u32 = 5;

/// Each package id in a container header, with the ids of its hard dependencies.
pub(crate) fn package_imports(chunk: &[u8]) -> Result<Vec<(u64, Vec<u64>)>> {
    let mut cursor = Cursor::new(chunk, "container header");
    let (entry_bytes, imports_at) = if chunk.starts_with(&MAGIC.to_le_bytes()) {
        let (_magic, version, _container) = (cursor.u32()?, cursor.u32()?, cursor.u64()?);
        if version > NEWEST {
            return Err(cursor.error(format!("its version {version} is newer than {NEWEST}")));
        }
        cursor.take(if version < NO_PACKAGE_COUNT { 4 } else { 0 })?;
        if version >= SHORT_ENTRIES { (16, 0) } else { (24, 8) }
    } else {
        cursor.take(12)?;
        let (_names, _name_hashes) = (cursor.list::<1>()?, cursor.list::<1>()?);
        (32, 24)
    };
    let (ids, entries) = (cursor.list::<8>()?, cursor.list::<1>()?.as_flattened());
    let mut entries =
        Cursor::at(entries, "container header", (cursor.offset() - entries.len()) as u64);
    let mut room = entries.remaining() / 8;
    let read = |(index, id): (usize, &[u8; 8])| {
        let view = index * entry_bytes + imports_at;
        entries.seek(view)?;
        let (count, offset) = (entries.count(0)?, entries.u32()? as usize);
        room = room
            .checked_sub(count)
            .ok_or_else(|| entries.error("packages have more imports than fit"))?;
        entries.seek(if count == 0 { view } else { view + offset })?;
        Ok((
            u64::from_le_bytes(*id),
            entries.elements(count)?.iter().copied().map(u64::from_le_bytes).collect(),
        ))
    };
    ids.iter().enumerate().map(read).collect()
}

/// The short name of each native object in `global.ucas`, by the index that packages use for it.
pub(crate) fn script_names(chunk: &[u8]) -> Result<HashMap<u64, String>> {
    let mut cursor = Cursor::new(chunk, "script objects");
    let names = Batch::locate(&mut cursor)?.decode();
    let (mut objects, allowance) = (HashMap::default(), Allowance::for_size(chunk.len()));
    for _ in 0..cursor.count(32)? {
        let name = mapped_name(&mut cursor, &names, &allowance)?;
        objects.insert(cursor.u64()?, name);
        let _outer_and_default_class = cursor.take(16)?;
    }
    Ok(objects)
}
