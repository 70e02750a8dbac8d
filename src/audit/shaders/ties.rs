//! Works out which packages use each shader map: from the containers' headers, else from the cook's
//! asset info, else by a search of the packages.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::files::{ShaderFiles, Sources, file_name};
use super::libraries::OpenLibrary;
use super::search::{Needles, never_has_shaders};
use super::users::{UserId, Users};
use super::{may_have_shaders, search};
use crate::format::iostore::package_shader_maps;
use crate::format::shader::{LibraryName, ShaderHash, asset_info, padded_hash};
use crate::format::text;
use crate::mount::File;
use crate::registry::{PackageId, Registry, UNKNOWN_CLASS};
use crate::{Error, Progress, Result};

/// The largest container header or asset info that is read. That of 50,000 maps has about 10 MB.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 30;

pub(super) struct Ties<'a> {
    pub users: Users<'a>,
    /// A user may be listed twice.
    by_map: HashMap<ShaderHash, Vec<UserId>>,
    /// The bytes of code that packages hold themselves.
    pub inline: Vec<(UserId, u64)>,
    /// The size of each distinct shader among those.
    pub inline_shaders: HashMap<ShaderHash, u64>,
    pub errors: Vec<Error>,
}

impl<'a> Ties<'a> {
    pub fn of(
        sources: &Sources<'a>,
        files: &ShaderFiles<'_>,
        libraries: &[OpenLibrary<'_>],
        progress: &Progress,
    ) -> Result<Self> {
        let mut ties = Self {
            users: Users::new(sources.registry),
            by_map: HashMap::default(),
            inline: Vec::new(),
            inline_shaders: HashMap::default(),
            errors: Vec::new(),
        };
        progress.begin("Tying shaders to packages", 0)?;
        let libraries: Vec<_> =
            libraries.iter().filter(|library| !library.name.is_global()).collect();
        let in_iostore = libraries.iter().find(|library| library.tables.groups.is_some());
        if let Some((library, registry)) = in_iostore.zip(sources.registry) {
            ties.add_headers(&files.headers, library.tables.hash_width, registry);
        }
        for file in &files.asset_infos {
            let name = LibraryName::of(&file_name(file));
            let is_needed = |library: &&OpenLibrary<'_>| {
                library.name.format == name.format && ties.untied(library).next().is_some()
            };
            if !name.is_global()
                && libraries.iter().any(|library| {
                    is_needed(library) || library.tables.groups.is_none() && library.name == name
                })
            {
                progress.advance(0)?;
                ties.add_asset_info(file).unwrap_or_else(|error| ties.errors.push(error));
            }
        }
        if let Some(registry) = sources.registry {
            ties.add_search(sources, registry, &libraries, progress)?;
        }
        Ok(ties)
    }

    pub fn users_of(&self, map: &ShaderHash) -> &[UserId] {
        self.by_map.get(map).map_or(&[], Vec::as_slice)
    }

    fn untied(&self, library: &OpenLibrary<'_>) -> impl Iterator<Item = (ShaderHash, usize)> {
        let untied = library.tables.map_hashes.iter().filter(|map| self.users_of(map).is_empty());
        untied.map(|map| (*map, library.tables.hash_width))
    }

    fn add_headers(&mut self, headers: &[File<'_>], hash_width: usize, registry: &Registry) {
        let read = |header: &File<'_>| {
            let bytes = header.read_start(MAX_FILE_BYTES)?;
            let packages = package_shader_maps(&bytes, hash_width).map_err(header.refused())?;
            let owned = |(id, hashes): (u64, &[u8])| {
                (id, hashes.chunks(hash_width).map(padded_hash).collect::<Vec<_>>())
            };
            Ok(Vec::from_iter(packages.into_iter().map(owned)))
        };
        let lists: Vec<Result<_>> =
            headers.par_iter().filter(|header| header.has_data()).map(read).collect();
        let (ids, mut seen, mut seen_unlisted) =
            (registry.stored_ids(), vec![false; registry.packages().len()], HashSet::default());
        for list in lists {
            for (id, maps) in list.map_err(|error| self.errors.push(error)).unwrap_or_default() {
                // A patch's header overrides what the base says of a package, even with an empty list.
                let package = ids.find(id);
                let is_first = match package {
                    Some(package) => !std::mem::replace(&mut seen[package.index()], true),
                    None => seen_unlisted.insert(id),
                };
                if !is_first || maps.is_empty() {
                    continue;
                }
                let user = match package {
                    Some(package) => self.users.id_of_package(package, &registry.name(package)),
                    None => self.users.id(&Registry::unnamed(id)),
                };
                maps.into_iter().for_each(|map| self.by_map.entry(map).or_default().push(user));
            }
        }
    }

    fn add_asset_info(&mut self, file: &File<'_>) -> Result<()> {
        let listed = text::decode_file(&file.read_start(MAX_FILE_BYTES)?)
            .and_then(|text| asset_info::read(&text));
        for (map, assets) in listed.map_err(file.refused())? {
            self.by_map
                .entry(map)
                .or_default()
                .extend(assets.iter().filter_map(|asset| self.users.id_of_asset(asset)));
        }
        Ok(())
    }

    /// Decoding packages is slow, so each round looks only at those that can still tell something.
    fn add_search(
        &mut self,
        sources: &Sources<'_>,
        registry: &Registry,
        libraries: &[&OpenLibrary<'_>],
        progress: &Progress,
    ) -> Result<()> {
        if sources.mounts.mounts().is_empty() {
            return Ok(());
        }
        let class =
            |package| registry.main_asset(package).map_or(UNKNOWN_CLASS, |asset| asset.class());
        let of_class = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<PackageId> {
            let wanted: HashSet<&str> = registry
                .class_names()
                .iter()
                .map(String::as_str)
                .chain([UNKNOWN_CLASS])
                .filter(|class| is_wanted(class))
                .collect();
            registry
                .packages()
                .filter(|&package| registry.ships(package) && wanted.contains(class(package)))
                .collect()
        };
        let needles = Needles::new(libraries.iter().flat_map(|library| self.untied(library)));
        let mut likely = of_class(&may_have_shaders);
        if needles.is_empty() && !libraries.is_empty() {
            // A material always has shaders. If no library has them, it holds them itself, as in many mods.
            likely.retain(|&package| {
                class(package) == "Material" && self.users.find_package(package).is_none()
            });
        }
        self.search_in(sources, registry, &likely, &needles, progress)?;
        let is_unlikely = |class: &str| !may_have_shaders(class) && !never_has_shaders(class);
        let rest = match libraries.iter().any(|library| self.untied(library).next().is_some()) {
            true => of_class(&is_unlikely),
            // A landscape's materials are in its map.
            false if !self.inline.is_empty() => of_class(&|class| class == "World"),
            false => Vec::new(),
        };
        self.search_in(sources, registry, &rest, &needles, progress)
    }

    fn search_in(
        &mut self,
        sources: &Sources<'_>,
        registry: &Registry,
        packages: &[PackageId],
        needles: &Needles,
        progress: &Progress,
    ) -> Result<()> {
        let (found, errors) =
            search::search(&sources.mounts, registry, packages, needles, progress)?;
        self.errors.extend(errors);
        for found in found {
            let user = self.users.id_of_package(found.package, &registry.name(found.package));
            found.maps.into_iter().for_each(|map| self.by_map.entry(map).or_default().push(user));
            self.inline.extend(
                found
                    .inline
                    .iter()
                    .map(|(_, bytes)| *bytes)
                    .reduce(u64::saturating_add)
                    .map(|bytes| (user, bytes)),
            );
            self.inline_shaders.extend(found.inline);
        }
        Ok(())
    }
}
