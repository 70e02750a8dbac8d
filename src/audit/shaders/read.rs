//! Reads a build's shaders, and puts every byte of them into a pool or into a named part.

use std::borrow::Cow;
use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::files::{ShaderFiles, Sources};
use super::libraries::{Libraries, OpenLibrary};
use super::pools::{Pools, UNTIED, unit_of};
use super::sizes::{Pool, PoolPart};
use super::ties::Ties;
use super::users::UserId;
use super::{ShaderLibrary, Shaders, StoredShaders, caveats, purposes};
use crate::mount::{FileSystem, MountEngine, path};
use crate::problem::{self, Problem};
use crate::{Progress, Result};

impl Shaders {
    pub(crate) fn read(sources: &Sources<'_>, progress: &Progress) -> Result<Self> {
        let files = ShaderFiles::of(sources, progress)?;
        let libraries = Libraries::read(&files.libraries, progress)?;
        Self::attribute(sources, files, &libraries, progress)
    }

    /// Reads one `.ushaderbytecode` or `.metalmap` by itself, with the asset info beside it if there is any.
    pub fn of_library(file: impl AsRef<Path>, progress: &Progress) -> Result<Self> {
        let (disk, inside) = FileSystem::around(file.as_ref());
        disk.open(&inside)?;
        let engine = MountEngine::before_mounting(
            &disk,
            Some(path::folder(&inside)),
            "Game",
            "",
            &Default::default(),
        );
        let files = ShaderFiles::of_library(&engine, path::file_name(&inside))?;
        let libraries =
            Libraries { open: vec![OpenLibrary::read(&files.libraries[0])?], unread: Vec::new() };
        let sources = Sources { mounts: Cow::Borrowed(&engine), cook: None, registry: None };
        Self::attribute(&sources, files, &libraries, progress)
    }

    fn attribute(
        sources: &Sources<'_>,
        mut files: ShaderFiles<'_>,
        libraries: &Libraries<'_>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut ties = Ties::of(sources, &files, &libraries.open, progress)?;
        let pools = Pools::of(&libraries.open, &ties, progress)?;
        let mut stored = StoredShaders {
            libraries: libraries.open.iter().map(facts).collect(),
            unattributed: files.unattributed,
            is_cooked: !sources.mounts.has_containers(),
            has_groups: libraries.open.iter().any(|library| library.tables.groups.is_some()),
            ..StoredShaders::default()
        };
        let (parts, absent_groups) = fill_pools(&mut stored, &mut files, &libraries.open, &pools);
        stored.unattributed.unread += files
            .groups
            .values()
            .copied()
            .chain(libraries.unread.iter().map(|(file, _)| file.stored_size()))
            .sum::<u64>();

        let mut purposes = HashMap::default();
        for file in &files.stable_keys {
            progress.advance(0)?;
            purposes::add_file(&mut purposes, file, &libraries.open, &ties.users)
                .unwrap_or_else(|error| ties.errors.push(error));
        }
        purposes.values_mut().for_each(purposes::Purposes::keep_the_largest);

        let (names, place) = in_name_order(std::mem::take(&mut ties.users.names));
        stored.users = names.into_iter().map(|name| (name, 0)).collect();
        ties.inline
            .iter()
            .for_each(|&(user, bytes)| stored.users[place[user as usize] as usize].1 += bytes);
        stored.repeated_inline_bytes = ties
            .inline
            .iter()
            .map(|(_, bytes)| bytes)
            .sum::<u64>()
            .saturating_sub(ties.inline_shaders.values().sum());
        stored.purposes =
            purposes.into_iter().map(|(user, purposes)| (place[user as usize], purposes)).collect();
        let filled = pools.users.into_iter().zip(parts).filter(|(_, parts)| !parts.is_empty());
        stored.pools =
            filled.map(|(users, parts)| Pool { users: renumbered(users, &place), parts }).collect();
        stored.pools.par_sort_unstable_by(|a, b| a.users.cmp(&b.users));

        let mut caveats = caveats::about(sources, &files, libraries, &stored, absent_groups);
        caveats.extend(problem::caveats(&Vec::from_iter(ties.errors.iter().map(Problem::of)), &[]));
        Ok(Self::new(stored, caveats, sources.registry))
    }
}

pub(crate) fn facts(
    OpenLibrary { file_name, name, tables, .. }: &OpenLibrary<'_>,
) -> ShaderLibrary {
    ShaderLibrary {
        file: file_name.clone(),
        format: name.format.clone(),
        shader_maps: tables.map_hashes.len(),
        shaders: tables.shaders.len(),
        code_bytes: tables.code_bytes(),
    }
}

/// Returns the parts of each pool, and the number of groups that a library names and no container holds.
/// Each group that is counted is taken out of `files`.
fn fill_pools(
    stored: &mut StoredShaders,
    files: &mut ShaderFiles<'_>,
    libraries: &[OpenLibrary<'_>],
    pools: &Pools,
) -> (Vec<Vec<PoolPart>>, usize) {
    let (mut parts, mut is_counted, mut absent) =
        (vec![Vec::<PoolPart>::new(); pools.users.len()], vec![false; pools.pool_of.len()], 0);
    for (library, units) in libraries.iter().zip(&pools.units) {
        stored.unattributed.indexes += library.index_bytes();
        let format = libraries
            .iter()
            .position(|other| other.name.format == library.name.format)
            .unwrap_or(0) as u32;
        // For each group: the bytes of all its copies that are still to be given out, and of one copy.
        let mut left: Vec<Option<(u64, u64)>> = Vec::new();
        for (&(id, size), &unit) in library.tables.groups.iter().flatten().zip(units) {
            let is_new = !std::mem::replace(&mut is_counted[unit as usize], true);
            left.push(files.groups.remove(&id).map(|copies| (copies, size.into())));
            absent +=
                usize::from(is_new && left[left.len() - 1].is_none() && !library.name.is_global());
        }
        for (number, shader) in library.tables.shaders.iter().enumerate() {
            let unit = unit_of(library, number);
            let bytes = match left.get_mut(unit) {
                None => library.scaled(shader.bytes),
                Some(None) => continue,
                Some(Some((copies, one))) => {
                    let part = (u128::from(*copies) * u128::from(shader.bytes))
                        .checked_div((*one).into())
                        .map_or(*copies, |part| part as u64);
                    (*copies, *one) = (*copies - part, *one - u64::from(shader.bytes));
                    part
                }
            };
            match pools.pool_of[units[unit] as usize] {
                UNTIED if library.name.is_global() => stored.unattributed.global_code += bytes,
                UNTIED => stored.unattributed.untied_code += bytes,
                pool => add(
                    &mut parts[pool as usize],
                    PoolPart { library: format, stage: shader.stage, shaders: 1, bytes },
                ),
            }
        }
        // Only a group without any shader has bytes left.
        stored.unattributed.untied_code +=
            left.into_iter().flatten().map(|(copies, _)| copies).sum::<u64>();
    }
    (parts, absent)
}

fn add(parts: &mut Vec<PoolPart>, new: PoolPart) {
    match parts.iter_mut().find(|part| (part.library, part.stage) == (new.library, new.stage)) {
        Some(part) => {
            (part.shaders, part.bytes) = (part.shaders + new.shaders, part.bytes + new.bytes)
        }
        None => parts.push(new),
    }
}

/// The names in the order of their lower case, and the new place of each.
pub(super) fn in_name_order(names: Vec<String>) -> (Vec<String>, Vec<UserId>) {
    let mut numbered: Vec<_> = names.into_iter().enumerate().collect();
    numbered.par_sort_by_cached_key(|(_, name)| name.to_ascii_lowercase());
    let mut place = vec![0; numbered.len()];
    (0..).zip(&numbered).for_each(|(new, (old, _))| place[*old] = new);
    (numbered.into_iter().map(|(_, name)| name).collect(), place)
}

pub(super) fn renumbered(mut users: Vec<UserId>, place: &[UserId]) -> Vec<UserId> {
    users.iter_mut().for_each(|user| *user = place[*user as usize]);
    users.sort_unstable();
    users
}
