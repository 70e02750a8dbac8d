//! Completes registries from the packages that are really stored: their sizes and their headers.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::headers::{Headers, UNKNOWN_CLASS};
use super::merge::Figures;
use super::{Origin, Registry, asset, edge};
use crate::format::iostore::package_id;
use crate::format::package::{Dependency, Header, HeaderAsset};
use crate::format::registry::write::AssetDraft;
use crate::mount::{MountEngine, StoredPackage, StoredPackages, path};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId, fold};
use crate::{Error, Progress, Result};

const HARD_IN_GAME: u8 = edge::HARD | edge::GAME | edge::BUILD | edge::HARD_IN_GAME;
/// Tags that are large and opaque, or that become bundles.
const DROPPED_TAGS: &[&str] = &["FiBData", "FiB", "ActorMetaData", "AssetBundleData"];

/// Which stored packages to take in, and how much of them.
pub(crate) struct Derivation<'a> {
    pub engine: &'a MountEngine,
    pub stored: &'a StoredPackages,
    pub wanted: &'a (dyn Fn(&StoredPackage) -> bool + Sync),
    /// Whether to derive sizes and references as well as assets.
    pub with_figures: bool,
}

#[derive(Debug)]
pub(crate) struct Completed {
    pub registry: Arc<Registry>,
    /// Packages that no part lists.
    pub added: usize,
    /// References to packages of which only a hash is known. They are left out.
    pub unnamed_references: usize,
    pub problems: Vec<Error>,
}

/// What the registries being joined already record for a package.
struct KnownPackage {
    name: String,
    has_size: bool,
    has_references: bool,
}

#[derive(Default)]
struct ScannedPackage {
    id: u64,
    name: Option<String>,
    assets: Vec<AssetDraft>,
    size: Option<u64>,
    references: Option<Vec<(String, u8)>>,
    /// Where the references are still to be taken from the container header.
    needs_imports: bool,
    /// Packages that its header names, which may lie outside these containers.
    named_packages: Vec<String>,
    is_source: bool,
    problem: Option<Error>,
}

impl Derivation<'_> {
    /// Joins `parts`, later ones over earlier ones, and adds what they lack.
    pub fn run(&self, parts: Vec<Arc<Registry>>, progress: &Progress) -> Result<Completed> {
        let known = if self.stored.all.iter().any(self.wanted) {
            known_packages(&parts)
        } else {
            HashMap::default()
        };
        let is_complete =
            |known: &KnownPackage| !self.with_figures || known.has_size && known.has_references;
        let needs_reading = |package: &&StoredPackage| {
            (self.wanted)(package)
                && self.stored.header(package).is_some()
                && !known.get(&package.id).is_some_and(is_complete)
        };
        let to_read: Vec<&StoredPackage> = self.stored.all.iter().filter(needs_reading).collect();

        let (headers, mut problems) = (Headers::new(self.engine), Vec::new());
        let imports = if self.with_figures && !to_read.is_empty() {
            headers.container_imports(&mut problems)
        } else {
            HashMap::default()
        };
        let name_of = |id: u64| {
            known
                .get(&id)
                .map(|known| known.name.as_str())
                .or_else(|| self.stored.name(self.stored.find(id)?))
        };
        progress.begin("Reading package headers", to_read.len() as u64)?;
        let examine = |package: &&StoredPackage| {
            let is_listed = imports
                .get(&package.id)
                .is_some_and(|ids| ids.iter().all(|&id| name_of(id).is_some()));
            progress
                .advance(1)
                .map(|()| self.examine(&headers, package, known.get(&package.id), is_listed))
        };
        let mut scanned: Vec<ScannedPackage> =
            to_read.par_iter().map(examine).collect::<Result<_>>()?;

        progress.begin("Indexing packages", 0)?;
        let header_names =
            scanned.iter().filter_map(|found| Some((found.id, found.name.as_ref()?)));
        let other_names = scanned.iter().flat_map(|found| &found.named_packages);
        let learned_names: HashMap<u64, String> = other_names
            .map(|name| (package_id(name), name))
            .chain(header_names)
            .filter(|&(id, _)| name_of(id).is_none())
            .map(|(id, name)| (id, name.clone()))
            .collect();
        let mut unnamed_references = 0;
        for (found, ids) in scanned
            .iter_mut()
            .filter(|found| found.needs_imports)
            .filter_map(|found| imports.get(&found.id).map(|ids| (found, ids)))
        {
            let names = ids
                .iter()
                .filter_map(|&id| name_of(id).or(learned_names.get(&id).map(String::as_str)));
            unnamed_references += ids.len()
                - found
                    .references
                    .insert(names.map(|name| (name.to_owned(), HARD_IN_GAME)).collect())
                    .len();
        }
        problems.extend(scanned.iter_mut().filter_map(|found| found.problem.take()));
        let added = scanned.iter().filter(|found| !found.assets.is_empty()).count();
        Ok(Completed { registry: assemble(parts, scanned)?, added, unnamed_references, problems })
    }

    /// `is_listed` says that the container header names all of its imports.
    fn examine(
        &self,
        headers: &Headers,
        package: &StoredPackage,
        known: Option<&KnownPackage>,
        is_listed: bool,
    ) -> ScannedPackage {
        let needs_references =
            self.with_figures && !known.is_some_and(|known| known.has_references);
        let mut found = ScannedPackage {
            id: package.id,
            name: known
                .map(|known| known.name.as_str())
                .or(self.stored.name(package))
                .map(str::to_owned),
            size: (self.with_figures && !known.is_some_and(|known| known.has_size))
                .then_some(package.size),
            needs_imports: needs_references,
            ..ScannedPackage::default()
        };
        let file = self
            .stored
            .header(package)
            .filter(|file| (known.is_none() || needs_references && !is_listed) && file.has_data());
        let read = file
            .and_then(|file| headers.read(&file).map_err(|error| found.problem = Some(error)).ok());
        // The size of a Git LFS pointer says nothing about the package.
        if matches!(&found.problem, Some(Error::Format { source, .. }) if source.is_lfs_pointer()) {
            found.size = None;
        }
        let (header, header_name) = read
            .map(|parsed| {
                found.named_packages = parsed.named_packages;
                (parsed.header, parsed.name)
            })
            .unzip();
        found.name = header_name.clone().flatten().or(found.name);

        // Before 5.3 a chunk's own header names no imports.
        let omits_imports = |header: &Header| {
            header_name.as_ref().is_some_and(Option::is_some) && header.dependencies.is_empty()
        };
        if let Some(header) =
            header.as_ref().filter(|header| needs_references && !omits_imports(header))
        {
            (found.references, found.needs_imports) =
                (Some(header.dependencies.iter().map(reference).collect()), false);
        }
        found.is_source = header.as_ref().is_some_and(|header| !header.is_cooked);
        if known.is_none() {
            let name = found.name.get_or_insert_with(|| Registry::unnamed(package.id));
            let mut assets = header.map(|header| header.assets).unwrap_or_default();
            if assets.is_empty() {
                let is_map = self
                    .stored
                    .header(package)
                    .and_then(|file| file.path())
                    .is_some_and(|file| path::has_extension(&file, "umap"));
                assets.push(HeaderAsset {
                    name: PackageName(name).short_name().to_owned(),
                    class: if is_map { "World" } else { UNKNOWN_CLASS }.to_owned(),
                    tags: Vec::new(),
                });
            }
            found.assets = assets.into_iter().map(|asset| draft(name, asset)).collect();
        }
        found
    }
}

fn known_packages(parts: &[Arc<Registry>]) -> HashMap<u64, KnownPackage> {
    let mut known = HashMap::<u64, KnownPackage>::default();
    for part in parts {
        let packages: Vec<_> = part.packages().collect();
        let describe = |&package: &_| {
            let name = part.name(package).into_owned();
            (
                package_id(&name),
                KnownPackage {
                    name,
                    has_size: part.size(package).is_some(),
                    has_references: part.has_graph(),
                },
            )
        };
        for (id, new) in packages.par_iter().map(describe).collect::<Vec<_>>() {
            let (has_size, has_references) = (new.has_size, new.has_references);
            let entry = known.entry(id).or_insert(new);
            entry.has_size |= has_size;
            entry.has_references |= has_references;
        }
    }
    known
}

fn reference(dependency: &Dependency) -> (String, u8) {
    let flags = match (dependency.hard, dependency.in_game) {
        (true, true) => HARD_IN_GAME,
        (true, false) => edge::HARD | edge::BUILD,
        (false, true) => edge::GAME | edge::BUILD,
        (false, false) => edge::BUILD,
    };
    (dependency.package.clone(), flags)
}

fn draft(package: &str, HeaderAsset { name, class, mut tags }: HeaderAsset) -> AssetDraft {
    let bundles = tags
        .iter()
        .filter(|(key, _)| key.eq_ignore_ascii_case("AssetBundleData"))
        .flat_map(|(_, text)| asset::bundles_from_tag(text));
    let bundles = bundles.map(|bundle| (bundle.name, bundle.paths)).collect();
    tags.retain(|(key, value)| !fold::is_any(key, DROPPED_TAGS) && !value.contains('\0'));
    // A cooked header has no tags, but a map's id follows from its name.
    let is_map =
        ObjectPath::parse(&class).short_name() == "World" && !PackageName(package).is_generated();
    if is_map && tags.iter().all(|(key, _)| key != "PrimaryAssetType") {
        tags.extend(
            [("PrimaryAssetType", PrimaryAssetId::MAP), ("PrimaryAssetName", package)]
                .map(|(key, value)| (key.to_owned(), value.to_owned())),
        );
    }
    AssetDraft { package: package.to_owned(), name, class, tags, bundles, chunks: Vec::new() }
}

fn assemble(
    mut parts: Vec<Arc<Registry>>,
    mut scanned: Vec<ScannedPackage>,
) -> Result<Arc<Registry>> {
    if parts.len() == 1 && scanned.is_empty() {
        return Ok(parts.remove(0));
    }
    let origin =
        if scanned.iter().any(|found| found.is_source) { Origin::Source } else { Origin::Derived };
    let unless = |is_recorded: fn(&Registry) -> bool| {
        if parts.iter().any(|part| is_recorded(part)) { Origin::Recorded } else { origin }
    };
    let origins = (unless(Registry::has_sizes), unless(Registry::has_graph));

    let extra: Vec<AssetDraft> =
        scanned.iter_mut().flat_map(|found| std::mem::take(&mut found.assets)).collect();
    let alone = (parts.len() == 1 && extra.is_empty() && Arc::strong_count(&parts[0]) == 1)
        .then(|| Arc::into_inner(parts.remove(0)))
        .flatten();
    let merge = || Registry::merged(&parts.iter().map(Arc::as_ref).collect::<Vec<_>>(), extra);
    let mut registry = alone.map_or_else(merge, Ok).map_err(|source| Error::Format {
        path: "the registry made from the packages".to_owned(),
        source,
    })?;
    let figures = |ScannedPackage { name, size, references, .. }| {
        Some(Figures { package: name?, size, references })
    };
    registry.fill(scanned.into_iter().filter_map(figures).collect());
    (registry.size_origin, registry.reference_origin) = origins;
    Ok(Arc::new(registry))
}
