//! Reads where packages hold their references: from the editor's file in `Content`, or else from the cook.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::external_actors;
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
        by_holder
            .into_iter()
            .try_for_each(|(holder, edges)| self.add_of(build, holder, &edges, progress))
    }

    fn add_of(
        &mut self,
        build: &Build,
        holder: PackageId,
        edges: &[Edge],
        progress: &Progress,
    ) -> Result<()> {
        let in_editor = self.read_with(from_editor_file, build, holder, edges, progress)?;
        let is_map = build.class_of(holder) == "World";
        let actors = is_map.then(|| external_actors::folder_of(build, holder)).flatten();
        // The editor's file may have changed since the cook, and a map's has none of its external actors.
        let (mut to_ask, mut explained) = (Vec::new(), HashSet::default());
        for (&edge, places) in edges.iter().zip(in_editor) {
            explained.extend((!places.is_empty()).then_some(edge));
            to_ask.extend((places.is_empty() || actors.is_some()).then_some(edge));
            self.found.entry(edge).or_default().extend(places);
        }
        let in_cook = self.read_with(from_cook, build, holder, &to_ask, progress)?;
        for (edge, places) in to_ask.into_iter().zip(in_cook) {
            let found = external_actors::label(build, edge, &places, actors.as_deref(), progress)?;
            let is_explained = explained.contains(&edge);
            if let Some(problem) = found.problem {
                self.warn(build, holder, format!("An actor's label is unknown in {problem}"));
            }
            let labelled = |(place, label): (Place, Option<String>)| match label {
                Some(_) => Some(Place { actor: label, ..place }),
                None => (!is_explained).then_some(place),
            };
            let places = places.into_iter().zip(found.labels).filter_map(labelled);
            self.found.entry(edge).or_default().extend(places);
        }
        Ok(())
    }

    fn warn(&mut self, build: &Build, holder: PackageId, message: String) {
        self.warnings.entry(holder).or_insert_with(|| build.local_paths.shorten(&message));
    }

    /// A list for each reference. They are empty if the holder's file is not there or cannot be read.
    fn read_with(
        &mut self,
        read: impl Fn(&Build, &str, &[&str], &Progress) -> Result<Vec<Vec<Place>>>,
        build: &Build,
        holder: PackageId,
        edges: &[Edge],
        progress: &Progress,
    ) -> Result<Vec<Vec<Place>>> {
        progress.advance(0)?;
        if edges.is_empty() {
            return Ok(Vec::new());
        }
        let names = Vec::from_iter(edges.iter().map(|edge| build.registry().name(edge.1)));
        let targets = Vec::from_iter(names.iter().map(|name| &**name));
        let mut lists = match read(build, &build.registry().name(holder), &targets, progress) {
            Ok(lists) => lists,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => {
                self.warn(
                    build,
                    holder,
                    format!("The places of references are unknown in {error}"),
                );
                Vec::new()
            }
        };
        lists.resize(edges.len(), Vec::new());
        Ok(lists)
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
    read_editor_file(build, &path, |objects, bytes| find_places(objects, bytes, targets))
}

/// Gives `find` a package in `Content`, without its bulk data.
pub(super) fn read_editor_file<T>(
    build: &Build,
    path: &str,
    find: impl Fn(&Objects, &[u8]) -> std::result::Result<T, FormatError>,
) -> Result<T> {
    let file = build.files.find(path)?;
    let header_bytes =
        package::header_size(&file.read_start(SUMMARY_BYTES)?).map_err(file.refused())?;
    within(header_bytes as u64, MAX_HEADER_BYTES as u64).map_err(file.refused())?;
    let objects = Objects::read(&file.read_start(header_bytes)?).map_err(file.refused())?;
    within(objects.values_end(), MAX_READ_BYTES).map_err(file.refused())?;
    find(&objects, &file.read_start(objects.values_end() as usize)?).map_err(file.refused())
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
