//! Reads where packages hold their references: from the editor's file in `Content`, or else from the cook.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::audit::contents::{self, Sources};
use crate::format::package::{self, Objects, OutsideNames, find_places};
pub(crate) use crate::format::package::{Place, PlaceKind};
use crate::mount::PackageFiles;
use crate::mount::package_files::MAX_READ_BYTES;
use crate::name::{PackageName, fold};
use crate::registry::{Headers, Implied, MAX_HEADER_BYTES, PackageId, UNKNOWN_CLASS, size_reader};
use crate::{Build, Error, FormatError, Progress, Result};

/// A reference: the package that holds it, and the one that it leads to.
pub(crate) type Edge = (PackageId, PackageId);

/// Enough for the summary of any package.
const SUMMARY_BYTES: usize = 16 << 10;
/// How many of the external actors that place one asset are read.
const MAX_ACTORS: usize = 20;

/// The places of some references.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Places {
    found: HashMap<Edge, Vec<Place>>,
    /// One for each package that is there and cannot be read.
    warnings: BTreeMap<PackageId, String>,
}

impl Places {
    /// Reads each package that holds one of these references once. Only Cancel fails it.
    pub fn read(
        build: &Build,
        edges: impl IntoIterator<Item = Edge>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut places = Self::default();
        places.add(build, edges, progress).map(|()| places)
    }

    /// The same for more references.
    pub fn add(
        &mut self,
        build: &Build,
        edges: impl IntoIterator<Item = Edge>,
        progress: &Progress,
    ) -> Result<()> {
        let mut by_holder = BTreeMap::<PackageId, Vec<Edge>>::new();
        for edge in edges {
            if self.found.contains_key(&edge)
                || PackageName(&build.registry().name(edge.1)).is_native()
            {
                continue;
            }
            self.found.insert(edge, Vec::new());
            for holder in holders(build, edge) {
                by_holder.entry(holder).or_default().push(edge);
            }
        }
        for (holder, mut edges) in by_holder {
            // The editor's file may have changed since the cook, so the cook is asked for what it lacks.
            for read in [from_editor_file, from_cook] {
                progress.advance(0)?;
                let names = Vec::from_iter(edges.iter().map(|edge| build.registry().name(edge.1)));
                match read(
                    build,
                    &build.registry().name(holder),
                    &Vec::from_iter(names.iter().map(|name| &**name)),
                    progress,
                ) {
                    Ok(lists) => {
                        let mut lists = lists.into_iter();
                        edges.retain(|edge| {
                            let list = lists.next().unwrap_or_default();
                            let is_missing = list.is_empty();
                            self.found.entry(*edge).or_default().extend(list);
                            is_missing
                        });
                    }
                    Err(Error::Cancelled) => return Err(Error::Cancelled),
                    Err(error) => {
                        _ = self
                            .warnings
                            .entry(holder)
                            .or_insert(format!("The places of references are unknown in {error}"))
                    }
                }
                if edges.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Hard and soft ones, in the order of the exports. It is empty where they are unknown.
    pub fn of(&self, edge: Edge) -> &[Place] {
        self.found.get(&edge).map_or(&[], Vec::as_slice)
    }

    /// Those that load their target.
    pub fn hard(&self, edge: Edge) -> impl Iterator<Item = &Place> + Clone {
        self.of(edge).iter().filter(|place| !place.soft)
    }

    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &String> {
        self.warnings.values()
    }
}

/// The packages in which to look for a reference. A cook credits a map with what its external actors place.
fn holders(build: &Build, (from, to): Edge) -> Vec<PackageId> {
    let registry = build.registry();
    if registry.implied(from, to) != Some(Implied::PlacedByActor) || build.class_of(from) != "World"
    {
        return vec![from];
    }
    let folder = format!("{}/", registry.name(from));
    let is_actor = |&package: &PackageId| {
        let inside = PackageName(&registry.name(package)).without_external_folder();
        inside.is_some_and(|name| fold::strip_prefix(&name, &folder).is_some())
    };
    let referencers =
        registry.graph.references.backward().targets(to.0).iter().copied().map(PackageId);
    [from].into_iter().chain(referencers.filter(is_actor).take(MAX_ACTORS)).collect()
}

/// A list for each target, or none at all if the file is not there.
fn from_editor_file(
    build: &Build,
    package: &str,
    targets: &[&str],
    _: &Progress,
) -> Result<Vec<Vec<Place>>> {
    let assets = build.content.source_project.paths_of(package);
    let mut paths =
        assets.flat_map(|asset| [format!("{}.umap", crate::mount::path::stem(&asset)), asset]);
    let Some(path) = paths.find(|path| build.files.has_file(path)) else { return Ok(Vec::new()) };
    let file = build.files.find(&path)?;
    let header_bytes =
        package::header_size(&file.read_start(SUMMARY_BYTES)?).map_err(file.refused())?;
    within(header_bytes as u64, MAX_HEADER_BYTES as u64).map_err(file.refused())?;
    let objects = Objects::read(&file.read_start(header_bytes)?).map_err(file.refused())?;
    within(objects.values_end(), MAX_READ_BYTES).map_err(file.refused())?;
    find_places(&objects, &file.read_start(objects.values_end() as usize)?, targets)
        .map_err(file.refused())
}

fn within(bytes: u64, limit: u64) -> std::result::Result<(), FormatError> {
    if bytes > limit {
        return Err(FormatError::refused(format!(
            "a part of it has {bytes} bytes, and the limit is {limit}"
        )));
    }
    Ok(())
}

fn from_cook(
    build: &Build,
    package: &str,
    targets: &[&str],
    progress: &Progress,
) -> Result<Vec<Vec<Place>>> {
    if build.is_snapshot() {
        return Ok(Vec::new());
    }
    let found = Sources::of(build, progress)?
        .find(package)
        .filter(|(files, _)| !files.header.is_ue4_package_chunk());
    let Some((mut files, headers)) = found else { return Ok(Vec::new()) };
    let (objects, header) = (read_objects(build, &mut files, headers)?, files.header.clone());
    find_places(&objects, files.inline(0..objects.values_end())?, targets).map_err(header.refused())
}

fn read_objects(build: &Build, files: &mut PackageFiles<'_>, headers: &Headers) -> Result<Objects> {
    let header = files.header.clone();
    let size = size_reader(&header)(files.inline(0..SUMMARY_BYTES as u64)?)
        .map_err(header.refused())? as u64;
    let Some((id, _)) = header.chunk() else {
        return Objects::read(files.inline(0..size)?).map_err(header.refused());
    };
    let packages = contents::imports(files, headers, build.registry()).unwrap_or_default();
    let native = |index| Some(headers.class_name(index)).filter(|&name| name != UNKNOWN_CLASS);
    Objects::read_zen(
        files.inline(0..size)?,
        id.owner(),
        &OutsideNames { packages: &packages, native: &native },
    )
    .map_err(header.refused())
}
