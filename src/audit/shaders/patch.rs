//! What the shaders of a new build add to a patch. Libraries are matched by name, shaders by format and
//! hash, and groups by id, because their order changes from cook to cook.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::files::{ShaderFiles, Sources, file_name};
use super::libraries::{Libraries, OpenLibrary};
use super::pools::{Pools, UNTIED, shares};
use super::read::{in_name_order, renumbered};
use super::ties::Ties;
use crate::format::iostore::ChunkId;
use crate::format::shader::ShaderHash;
use crate::{Progress, Result};

/// The parts after `least_bytes` add up to `whole_bytes`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ShaderPatch {
    /// What a patch container holds: each library file that differs, or its tables and the new groups.
    pub whole_bytes: u64,
    /// The new shaders and the tables that differ.
    pub least_bytes: u64,
    /// The tables of libraries that differ and have no new shader.
    pub reordered_index_bytes: u64,
    /// The other tables that differ.
    pub index_bytes: u64,
    /// Old shaders that ship again inside a library file that differs.
    pub resent_bytes: u64,
    /// Each package's share of the new shaders, the largest first.
    pub packages: Vec<(String, u64)>,
    /// New shaders that belong to no package, such as global ones.
    pub untied_bytes: u64,
    /// Whether a library of either build could not be read, and so is left out.
    pub lacks_libraries: bool,
}

impl ShaderPatch {
    /// `None` if either build has no library that can be read.
    pub fn between(
        old: &Sources<'_>,
        new: &Sources<'_>,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let (old_files, new_files) =
            (ShaderFiles::of(old, progress)?, ShaderFiles::of(new, progress)?);
        let (before, after) = (
            Libraries::read(&old_files.libraries, progress)?,
            Libraries::read(&new_files.libraries, progress)?,
        );
        if before.open.is_empty() || after.open.is_empty() {
            return Ok(None);
        }
        let ties = Ties::of(new, &new_files, &after.open, progress)?;
        let pools = Pools::of(&after.open, &ties, progress)?;
        let named_groups = before
            .open
            .iter()
            .flat_map(|library| library.tables.groups.iter().flatten().map(|(id, _)| *id));
        let old_groups: HashSet<ChunkId> =
            named_groups.chain(old_files.groups.keys().copied()).collect();
        let mut old_shaders = HashMap::<&str, HashSet<&ShaderHash>>::default();
        for library in before.open.iter().filter(|library| library.tables.groups.is_none()) {
            old_shaders
                .entry(&library.name.format)
                .or_default()
                .extend(&library.tables.shader_hashes);
        }

        let mut patch = Self {
            lacks_libraries: !before.unread.is_empty() || !after.unread.is_empty(),
            ..Self::default()
        };
        let mut by_pool = vec![0; pools.users.len()];
        for (library, units) in after.open.iter().zip(&pools.units) {
            let is_namesake = |name: &str| name.eq_ignore_ascii_case(&library.file_name);
            let is_same = |other: &OpenLibrary<'_>| {
                is_namesake(&other.file_name) && other.tables_hash == library.tables_hash
            };
            if before.open.iter().any(is_same)
                || before.unread.iter().any(|(file, _)| is_namesake(&file_name(file)))
            {
                continue;
            }
            let is_old = |hash: &ShaderHash| {
                old_shaders.get(&*library.name.format).is_some_and(|old| old.contains(hash))
            };
            let new_units: Vec<(usize, u64)> = match &library.tables.groups {
                Some(groups) => groups
                    .iter()
                    .enumerate()
                    .filter(|(_, (id, _))| !old_groups.contains(id))
                    .map(|(unit, &(_, bytes))| (unit, bytes.into()))
                    .collect(),
                None => {
                    let shaders = library
                        .tables
                        .shader_hashes
                        .iter()
                        .zip(&library.tables.shaders)
                        .enumerate();
                    shaders
                        .filter(|(_, (hash, _))| !is_old(hash))
                        .map(|(unit, (_, shader))| (unit, library.scaled(shader.bytes)))
                        .collect()
                }
            };
            new_units.iter().for_each(|&(unit, bytes)| {
                by_pool[pools.pool_of[units[unit] as usize] as usize] += bytes
            });
            let (code, index) =
                (new_units.iter().map(|(_, bytes)| bytes).sum::<u64>(), library.index_bytes());
            *(if new_units.is_empty() {
                &mut patch.reordered_index_bytes
            } else {
                &mut patch.index_bytes
            }) += index;
            patch.resent_bytes += if library.tables.groups.is_none() {
                library.stored_size - index - code
            } else {
                0
            };
            patch.least_bytes += code + index;
        }
        patch.whole_bytes = patch.least_bytes + patch.resent_bytes;
        patch.untied_bytes = by_pool[UNTIED as usize];

        let (names, place) = in_name_order(ties.users.names);
        patch.packages = names.into_iter().map(|name| (name, 0)).collect();
        for (users, bytes) in pools.users.into_iter().zip(by_pool).filter(|(_, bytes)| *bytes > 0) {
            shares(bytes, &renumbered(users, &place))
                .for_each(|(user, share)| patch.packages[user as usize].1 += share);
        }
        patch.packages.retain(|(_, bytes)| *bytes > 0);
        patch.packages.sort_by_key(|(_, bytes)| Reverse(*bytes));
        Ok(Some(patch))
    }
}
