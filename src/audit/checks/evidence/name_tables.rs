//! What the names and strings in the project's packages tell that no reference does: which maps a
//! package can open by name, and whether it turns on convolution bloom.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::audit::contents::Sources;
use crate::audit::links::source_packages::{SourcePackage, source_packages};
use crate::build::package_check::read_header;
use crate::format::package::{self, Layout};
use crate::name::{NameTable, PackageName, fold};
use crate::registry::PackageId;
use crate::{Build, Progress, Result};

/// The starts of the names of the classes that hold neither logic nor data that could name a map.
const PLAIN_CLASSES: &[&str] = &[
    "AimOffset",
    "AnimComposite",
    "AnimMontage",
    "AnimSequence",
    "BlendSpace",
    "Curve",
    "Font",
    "Groom",
    "MapBuildData",
    "Material",
    "ObjectRedirector",
    "PaperFlipbook",
    "PaperSprite",
    "PaperTile",
    "PhysicalMaterial",
    "PhysicsAsset",
    "PoseAsset",
    "SkeletalMesh",
    "Skeleton",
    "Sound",
    "StaticMesh",
    "SubsurfaceProfile",
    "Texture",
    "VolumeTexture",
];

/// Whether a package can hold logic, or data that logic reads.
pub(crate) fn may_hold_logic(build: &Build, package: PackageId) -> bool {
    let class = build.class_of(package);
    !PLAIN_CLASSES.iter().any(|start| class.starts_with(start))
}

/// Finds a package's name table, in its cooked file or in the editor's.
struct Tables<'a> {
    build: &'a Build,
    cooked: Option<&'a Sources>,
    /// By name, in lower case.
    editor_files: HashMap<String, &'a SourcePackage>,
}

impl<'a> Tables<'a> {
    fn of(build: &'a Build, progress: &Progress) -> Result<Self> {
        let cooked = if build.is_snapshot() { None } else { Some(Sources::of(build, progress)?) };
        let by_name = |file: &'a SourcePackage| (file.name.to_ascii_lowercase(), file);
        Ok(Self {
            build,
            cooked,
            editor_files: source_packages(build, progress)?.iter().map(by_name).collect(),
        })
    }

    fn cooked(&self, package: &str) -> Option<Layout> {
        read_header(&mut self.cooked?.find(package)?.0).ok()
    }

    fn in_editor(&self, package: &str) -> Option<NameTable> {
        let file = self.editor_files.get(&package.to_ascii_lowercase())?;
        package::names(&file.header(&self.build.files)?).ok()
    }

    /// Gives `on_string` each string in a package's exports, from its cooked file or else from the
    /// editor's. A node that runs a console command keeps a map's name there, and not among the names.
    fn strings(&self, package: &str, on_string: &mut dyn FnMut(&str)) {
        let mut scanner = StringScanner::default();
        let cooked =
            self.cooked.and_then(|sources| sources.find(package)).and_then(|(mut files, _)| {
                let start = read_header(&mut files)
                    .ok()
                    .filter(|layout| !files.lacks_exports(layout.header_bytes))?
                    .header_bytes;
                files
                    .stream_inline(start..files.inline_bytes(), &mut |piece| {
                        scanner.feed(piece, on_string);
                        Ok(())
                    })
                    .ok()
            });
        if cooked.is_none()
            && let Some(file) = self.editor_files.get(&package.to_ascii_lowercase())
            && let Some(bytes) = file.exports(&self.build.files)
        {
            scanner.feed(&bytes, on_string);
        }
    }

    /// The project's cooked packages that may hold logic.
    fn with_logic(&self) -> Vec<PackageId> {
        let build = self.build;
        let is_wanted = |&package: &PackageId| {
            may_hold_logic(build, package)
                && !build.is_engine_content(package)
                && !build.takes_no_room(package)
        };
        build.registry().par_packages().filter(is_wanted).collect()
    }
}

/// Finds the runs of ASCII text that end with a NUL, in bytes that come piece by piece.
#[derive(Default)]
struct StringScanner {
    run: String,
}

impl StringScanner {
    /// Shorter runs are chance, and longer ones are no command.
    const LENGTHS: std::ops::RangeInclusive<usize> = 3..=300;

    fn feed(&mut self, bytes: &[u8], on_string: &mut dyn FnMut(&str)) {
        for &byte in bytes {
            if byte == b' ' || byte.is_ascii_graphic() {
                if self.run.len() <= *Self::LENGTHS.end() {
                    self.run.push(char::from(byte));
                }
                continue;
            }
            if byte == 0 && Self::LENGTHS.contains(&self.run.len()) {
                on_string(&self.run);
            }
            self.run.clear();
        }
    }
}

/// The console commands that open a map.
const TRAVEL_COMMANDS: [&str; 4] = ["open", "travel", "servertravel", "streammap"];

fn entries(names: &NameTable) -> impl Iterator<Item = &str> {
    (0..names.len()).map(|index| names.entry(index))
}

/// The part of a name by which it is matched to a map. The engine stores `Level_2` as `Level`, and
/// games count their levels up, so the digits at its end are dropped.
fn map_key(name: &str) -> String {
    let command =
        name.trim().split_once(' ').filter(|(command, _)| fold::is_any(command, &TRAVEL_COMMANDS));
    let name = command.map_or(name, |(_, rest)| rest.trim());
    let name = name.split(['?', '#']).next().unwrap_or(name);
    let short = PackageName(name).short_name();
    let short = short.split('.').next().unwrap_or(short);
    let stem = short.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.len() < short.len() { stem.trim_end_matches('_') } else { stem }.to_lowercase()
}

/// Which of the project's maps each package could open by name.
#[derive(Debug)]
pub(crate) struct NamedMaps {
    by_key: HashMap<String, Vec<PackageId>>,
    /// For each package that may hold logic. It is `None` if no header of that was read.
    pub by_package: HashMap<PackageId, Option<Vec<PackageId>>>,
}

impl NamedMaps {
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        let tables = Tables::of(build, progress)?;
        build.content.cache.get_or_read(progress, || {
            let registry = build.registry();
            let mut named = Self { by_key: HashMap::default(), by_package: HashMap::default() };
            for map in
                registry.cooked_maps().into_iter().filter(|&map| !build.is_engine_content(map))
            {
                named.by_key.entry(map_key(&registry.name(map))).or_default().push(map);
            }
            let packages = tables.with_logic();
            progress.begin("Looking for the names of maps", packages.len() as u64)?;
            let read = |&package: &PackageId| {
                progress.advance(1)?;
                let name = registry.name(package);
                let names = tables
                    .cooked(&name)
                    .map(|layout| layout.names)
                    .or_else(|| tables.in_editor(&name));
                let maps = names.map(|names| {
                    let mut maps = BTreeSet::from_iter(
                        entries(&names).flat_map(|name| named.called(name)).copied(),
                    );
                    tables.strings(&name, &mut |string| maps.extend(named.called(string)));
                    Vec::from_iter(maps)
                });
                Ok((package, maps))
            };
            let by_package = packages.par_iter().map(read).collect::<Result<Vec<_>>>()?;
            named.by_package.extend(by_package);
            Ok(named)
        })
    }

    /// The maps that a name or a string may stand for.
    pub fn called(&self, name: &str) -> &[PackageId] {
        self.by_key.get(&map_key(name)).filter(|_| !name.is_empty()).map_or(&[], Vec::as_slice)
    }
}

/// Which of the project's packages set a bloom's Method to Convolution.
#[derive(Debug, Default)]
pub(crate) struct BloomUse {
    /// A map stands for its external actors.
    pub users: Vec<PackageId>,
    /// Those that may hold logic, and whose properties have no names in any file at hand.
    pub unread: Vec<PackageId>,
}

impl BloomUse {
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        let tables = Tables::of(build, progress)?;
        build.content.cache.get_or_read(progress, || {
            let registry = build.registry();
            let mut files = Vec::from_iter(
                tables
                    .with_logic()
                    .into_iter()
                    .map(|package| (package, registry.name(package).into_owned())),
            );
            // A cell is made of its map's external actors, and those have editor files.
            let has_editor_file =
                |name: &str| tables.editor_files.contains_key(&name.to_ascii_lowercase());
            files.retain(|(_, name)| !PackageName(name).generator().is_some_and(has_editor_file));
            for actor in tables.editor_files.values() {
                let Some(below_map) = PackageName(&actor.name).without_external_folder() else {
                    continue;
                };
                let map = crate::mount::ancestors(&below_map)
                    .skip(1)
                    .find_map(|name| registry.find(name));
                files.extend(map.map(|map| (map, actor.name.clone())));
            }
            progress.begin("Looking for convolution bloom", files.len() as u64)?;
            let read = |(package, name): &(PackageId, String)| {
                progress.advance(1)?;
                let tagged =
                    || tables.cooked(name).filter(|layout| !layout.has_unversioned_properties);
                let names = tables.in_editor(name).or_else(|| Some(tagged()?.names));
                Ok((
                    *package,
                    names.map(|names| entries(&names).any(|name| name.ends_with("BM_FFT"))),
                ))
            };
            let mut found = Self::default();
            for (package, uses_it) in files.par_iter().map(read).collect::<Result<Vec<_>>>()? {
                match uses_it {
                    Some(true) => found.users.push(package),
                    Some(false) => {}
                    None => found.unread.push(package),
                }
            }
            for packages in [&mut found.users, &mut found.unread] {
                packages.sort_unstable();
                packages.dedup();
            }
            Ok(found)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_is_matched_without_its_folder_its_options_and_its_number() {
        let names = [
            "Level_2",
            "LEVEL10",
            "/Game/Maps/Level_03.Level_03",
            "ServerTravel Level?listen",
            "Level_2B",
            "Next level",
        ];
        assert_eq!(
            names.map(map_key),
            ["level", "level", "level", "level", "level_2b", "next level"]
        );
    }
}
