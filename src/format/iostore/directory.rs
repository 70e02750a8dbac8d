//! The tree that gives chunks their paths.

use crate::format::{Cursor, ExpansionLimit, Result};
use crate::name::NameTable;

pub(super) const NONE: u32 = u32::MAX;
const MAX_PATH_LENGTH: usize = 2048;

#[derive(Debug, Default)]
pub(crate) struct Directory {
    pub mount_point: String,
    /// By chunk: its path below the mount point, or nothing.
    pub paths: NameTable,
}

fn words<const N: usize>(entry: &[u8]) -> [u32; N] {
    std::array::from_fn(|at| u32::from_le_bytes(entry.as_chunks().0[at]))
}

impl Directory {
    /// `bytes` is decrypted, and lay at `offset`. A container may have none.
    pub fn read(bytes: &[u8], offset: u64, chunks: usize) -> Result<Self> {
        let (mut directory, expansion_limit) =
            (Self::default(), ExpansionLimit::for_size(bytes.len()));
        let mut places = vec![None; chunks];
        let mut folders = Vec::new();
        let mut strings = Vec::new();
        if !bytes.is_empty() {
            let mut cursor = Cursor::at(bytes, "directory index", offset);
            directory.mount_point = cursor.string()?.decode().into_owned();
            let (tree, files) = (cursor.list::<16>()?, cursor.list::<12>()?);
            for _ in 0..cursor.count(4)? {
                strings.push(cursor.string()?.decode());
            }
            let broken = || cursor.error("its links are broken, or a path is too long");
            let name = |index: u32| {
                strings
                    .get(index as usize)
                    .filter(|name| name.len() < MAX_PATH_LENGTH)
                    .ok_or_else(broken)
            };
            // Each entry is visited once in a valid tree, so running out of steps means a loop.
            let mut steps = 0..tree.len() + files.len();
            folders.push(String::new());
            let mut open = Vec::from_iter((!tree.is_empty()).then_some((0, 0)));
            while let Some((entry, parent)) = open.pop() {
                let [folder_name, first_child, sibling, mut file] =
                    words(steps.next().and(tree.get(entry as usize)).ok_or_else(broken)?);
                let path = if folder_name == NONE {
                    folders[parent].clone()
                } else {
                    format!("{}{}/", folders[parent], name(folder_name)?)
                };
                if path.len() + directory.mount_point.len() > MAX_PATH_LENGTH {
                    return Err(broken());
                }
                expansion_limit.spend(path.len())?;
                folders.push(path);
                let folder = folders.len() - 1;
                open.extend(
                    [(sibling, parent), (first_child, folder)]
                        .into_iter()
                        .filter(|&(next, _)| next != NONE),
                );
                while file != NONE {
                    let [file_name, next, chunk] =
                        words(steps.next().and(files.get(file as usize)).ok_or_else(broken)?);
                    expansion_limit.spend(
                        directory.mount_point.len()
                            + folders[folder].len()
                            + name(file_name)?.len(),
                    )?;
                    *places.get_mut(chunk as usize).ok_or_else(broken)? =
                        Some((folder, name(file_name)?));
                    file = next;
                }
            }
        }
        for place in places {
            let (folder, name) = place.map_or(("", ""), |(folder, name)| (&folders[folder], name));
            directory.paths.push_joined(folder, name);
        }
        Ok(directory)
    }
}
