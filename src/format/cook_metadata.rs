//! `Metadata/CookMetadata.ucookmeta`: the plugins that a cook had enabled, and what each depends on.

use std::ops::Range;

use super::{Cursor, FormatError, Result, text};

const MAGIC: &[u8] = b"TMCU";
/// From 5.4, each plugin's entry ends with its sizes and its type.
const TRAILER_BYTES: usize = 72;
/// A name's length, and the start and end of the dependencies.
const MIN_ENTRY_BYTES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CookedPlugin {
    pub name: String,
    /// Places in the list of plugins.
    pub dependencies: Vec<u16>,
}

#[derive(Clone, Copy)]
enum Layout {
    /// Unreal Engine 5.3.
    Short,
    Long,
}

/// No field tells the layout reliably, so the one is taken in which every name and index fits.
pub(crate) fn plugins(bytes: &[u8]) -> Result<Vec<CookedPlugin>> {
    text::refuse_lfs_pointer(bytes)?;
    if !bytes.starts_with(MAGIC) {
        return Err(FormatError::refused("this is not a cook's metadata file"));
    }
    read(bytes, Layout::Long).or_else(|_| read(bytes, Layout::Short))
}

fn read(bytes: &[u8], layout: Layout) -> Result<Vec<CookedPlugin>> {
    let mut cursor = Cursor::new(bytes, "plugin list");
    let (_magic, _version) = (cursor.take(MAGIC.len())?, cursor.u8()?);
    let mut entries: Vec<(String, Range<usize>)> = Vec::new();
    for _ in 0..cursor.count(MIN_ENTRY_BYTES)? {
        let name = cursor.string()?.decode().into_owned();
        if name.is_empty() || name.contains(char::is_control) {
            return Err(cursor.error("a plugin's name is not text"));
        }
        let range = match layout {
            Layout::Short => usize::from(cursor.u16()?)..usize::from(cursor.u16()?),
            Layout::Long => {
                let range = cursor.u32()? as usize..cursor.u32()? as usize;
                let _sizes_and_type = cursor.take(TRAILER_BYTES)?;
                range
            }
        };
        entries.push((name, range));
    }
    cursor.section = "plugin dependencies";
    let indexes = Vec::from_iter(cursor.list::<2>()?.iter().copied().map(u16::from_le_bytes));
    // Each index belongs to one plugin, which also bounds what is copied below.
    let claimed = entries.iter().map(|(_, range)| range.len()).fold(0, usize::saturating_add);
    if claimed != indexes.len() || indexes.iter().any(|&at| usize::from(at) >= entries.len()) {
        return Err(cursor.error("the dependencies do not fit the plugins"));
    }
    let plugin = |(name, range): (String, Range<usize>)| match indexes.get(range) {
        Some(dependencies) => Ok(CookedPlugin { name, dependencies: dependencies.to_vec() }),
        None => Err(cursor.error("a plugin's dependencies are not in the list")),
    };
    entries.into_iter().map(plugin).collect()
}

/// A file in the layout of 5.3, or in the later one. Each plugin has the places of its dependencies.
#[cfg(any(test, fuzzing))]
pub(crate) fn write(plugins: &[(&str, &[u16])], is_short: bool) -> Vec<u8> {
    let mut bytes = [MAGIC, &[8], &(plugins.len() as u32).to_le_bytes()].concat();
    let mut indexes: Vec<u16> = Vec::new();
    for (name, dependencies) in plugins {
        bytes.extend((name.len() as u32 + 1).to_le_bytes());
        bytes.extend(name.bytes().chain([0]));
        for bound in [indexes.len(), indexes.len() + dependencies.len()] {
            bytes.extend(&(bound as u32).to_le_bytes()[..if is_short { 2 } else { 4 }]);
        }
        bytes.extend(vec![0; if is_short { 0 } else { TRAILER_BYTES }]);
        indexes.extend(*dependencies);
    }
    bytes.extend((indexes.len() as u32).to_le_bytes());
    bytes.extend(indexes.into_iter().flat_map(u16::to_le_bytes));
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_give_each_plugin_its_dependencies() {
        for is_short in [true, false] {
            let bytes =
                write(&[("IKRig", &[1, 2]), ("ControlRig", &[2]), ("RigVM", &[])], is_short);
            let read = plugins(&bytes).unwrap();
            let read = Vec::from_iter(read.iter().map(|one| (&*one.name, &*one.dependencies)));
            assert_eq!(read, [("IKRig", &[1, 2][..]), ("ControlRig", &[2]), ("RigVM", &[])]);
            assert!((0..bytes.len()).all(|length| plugins(&bytes[..length]).is_err()));
        }
    }

    #[test]
    fn an_index_beyond_the_plugins_is_refused() {
        assert!(plugins(&write(&[("IKRig", &[1])], false)).is_err());
    }
}
