//! What makes a material's shaders large, from the cook's stable keys.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::files::file_name;
use super::libraries::OpenLibrary;
use super::users::{UserId, Users};
use crate::Result;
use crate::format::shader::stable_keys::{self, Row, StableKeys};
use crate::format::shader::{LibraryName, ShaderHash};
use crate::mount::File;

/// How many of the largest are kept in each list.
const MAX_LISTED: usize = 8;
/// A million rows have about 40 MB.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// The bytes of a material's shaders, in three ways. Each list has the largest first. A shader that
/// serves two vertex factories counts for both, so a list can add up to more than the material has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Purposes {
    pub vertex_factories: Vec<(String, u64)>,
    pub quality_levels: Vec<(String, u64)>,
    pub shader_types: Vec<(String, u64)>,
}

impl Purposes {
    /// Each list with its title.
    pub fn lists(&self) -> [(&'static str, &[(String, u64)]); 3] {
        [
            ("Vertex factory", &self.vertex_factories),
            ("Quality level", &self.quality_levels),
            ("Shader type", &self.shader_types),
        ]
    }

    pub(super) fn keep_the_largest(&mut self) {
        for list in [&mut self.vertex_factories, &mut self.quality_levels, &mut self.shader_types] {
            list.sort_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
            list.truncate(MAX_LISTED);
            list.shrink_to_fit();
        }
    }
}

/// Adds what one file of keys says about the shaders that are in the libraries.
pub(super) fn add_file(
    all: &mut HashMap<UserId, Purposes>,
    file: &File<'_>,
    libraries: &[OpenLibrary<'_>],
    users: &Users<'_>,
) -> Result<()> {
    let name = LibraryName::of(&file_name(file));
    if name.is_global() {
        return Ok(());
    }
    let StableKeys { names, hashes, mut rows } =
        stable_keys::read(&file.read_start(MAX_FILE_BYTES)?).map_err(file.refused())?;
    let mut sizes: HashMap<&ShaderHash, Option<u64>> =
        hashes.iter().map(|hash| (hash, None)).collect();
    // Formats can share a hash, so a library of the file's own platform comes last and wins.
    let (own_platform, others): (Vec<_>, Vec<_>) =
        libraries.iter().partition(|library| library.name.platform == name.platform);
    for library in others.into_iter().chain(own_platform) {
        for (hash, shader) in library.tables.shader_hashes.iter().zip(&library.tables.shaders) {
            sizes
                .get_mut(hash)
                .into_iter()
                .for_each(|size| *size = Some(library.scaled(shader.bytes)));
        }
    }
    rows.sort_unstable_by_key(|row| row.package);
    for rows in rows.chunk_by(|a, b| a.package == b.package) {
        let Some(user) = users.find(&names[rows[0].package as usize]) else { continue };
        let add =
            |list: &mut Vec<(String, u64)>, name_of: fn(&Row) -> u32, words: fn(&str) -> &str| {
                // By value, because a file may list a name or a hash twice.
                let pair = |row| (&*names[name_of(row) as usize], &hashes[row.shader as usize]);
                let pairs: HashSet<(&str, &ShaderHash)> = rows.iter().map(pair).collect();
                let mut sums: HashMap<String, u64> = list.drain(..).collect();
                for (name, hash) in pairs {
                    let name = words(name).chars().take(100).collect();
                    *sums.entry(name).or_default() += sizes[hash].unwrap_or(0);
                }
                list.extend(sums.into_iter().filter(|(_, bytes)| *bytes > 0));
            };
        let purposes = all.entry(user).or_default();
        add(
            &mut purposes.vertex_factories,
            |row| row.vertex_factory,
            |name| if name == "null" { "None" } else { name },
        );
        // The engine writes the count of its levels for a material that is the same at each.
        add(
            &mut purposes.quality_levels,
            |row| row.quality,
            |name| if name == "Num" { "Every level" } else { name },
        );
        add(&mut purposes.shader_types, |row| row.shader_type, |name| name);
    }
    Ok(())
}
