//! Completes registries from the packages that are really stored: their sizes and their headers.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::fill::{Figures, PackageRef};
use super::headers::{Headers, UNKNOWN_CLASS};
use super::{Origin, PackageId, Registry, asset, edge};
use crate::format::iostore::package_id;
use crate::format::package::{Dependency, HeaderAsset};
use crate::format::registry::write::AssetDraft;
use crate::mount::{MountEngine, StoredPackage, StoredPackages, path, with_read_ahead};
use crate::name::{ObjectPath, PackageName, PrimaryAssetId, fold};
use crate::{Error, Progress, Result};

const HARD_IN_GAME: u8 = edge::HARD | edge::GAME | edge::BUILD | edge::HARD_IN_GAME;
/// Tags that are large and opaque, or that become bundles.
const DROPPED_TAGS: &[&str] = &["FiBData", "FiB", "ActorMetaData", "AssetBundleData"];
/// How many headers a thread reads while it keeps their container open.
const HEADERS_AT_ONCE: usize = 256;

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
#[derive(Clone, Copy)]
struct KnownPackage {
    package: PackageId,
    has_size: bool,
    has_references: bool,
}

/// Registries, later ones over earlier ones.
pub(crate) struct Joined {
    parts: Vec<Arc<Registry>>,
    /// `None` if there is no part.
    registry: Option<Arc<Registry>>,
}

impl Joined {
    pub fn registry(&self) -> Option<&Arc<Registry>> {
        self.registry.as_ref()
    }

    pub fn of(parts: Vec<Arc<Registry>>) -> Result<Self> {
        let registry = match parts.len() {
            ..=1 => parts.first().cloned(),
            _ => Some(Arc::new(merge(&parts, Vec::new())?)),
        };
        Ok(Self { parts, registry })
    }
}

/// What the registries already say.
struct Known {
    registry: Option<Arc<Registry>>,
    /// By package. It is filled only if it is needed.
    packages: Vec<KnownPackage>,
    /// Whether any part has sizes, and whether any has references.
    is_recorded: [bool; 2],
    is_merged: bool,
}

#[derive(Default)]
struct ScannedPackage {
    id: u64,
    package: Option<PackageRef>,
    assets: Vec<AssetDraft>,
    size: Option<u64>,
    references: Option<Box<[(PackageRef, u8)]>>,
    /// Where the references are still to be taken from the container header.
    needs_imports: bool,
    /// Packages that its header names, which may lie outside these containers.
    named_packages: Vec<String>,
    is_source: bool,
    problem: Option<Box<Error>>,
}

impl ScannedPackage {
    /// Most references are between listed packages, and take much less memory as plain edges.
    fn move_references(&mut self, edges: &mut Vec<(u32, u32, u8)>) {
        let (Some(PackageRef::Listed(from)), Some(references)) =
            (&self.package, &mut self.references)
        else {
            return;
        };
        let is_named = |(to, flags): &(PackageRef, u8)| {
            let PackageRef::Listed(to) = to else { return true };
            edges.extend((to != from).then_some((from.0, to.0, *flags)));
            false
        };
        let mut named = std::mem::take(references).into_vec();
        named.retain(is_named);
        *references = named.into();
    }
}

impl Derivation<'_> {
    /// Adds what the registries lack.
    pub fn run(&self, parts: Joined, progress: &Progress) -> Result<Completed> {
        let known = Known::of(parts, self.stored.all.iter().any(self.wanted));
        let is_complete =
            |known: &KnownPackage| !self.with_figures || known.has_size && known.has_references;
        let needs_reading = |package: &&StoredPackage| {
            (self.wanted)(package)
                && self.stored.header(package).is_some()
                && !known.find(package.id).is_some_and(is_complete)
        };
        let to_read: Vec<&StoredPackage> =
            self.stored.all.par_iter().filter(needs_reading).collect();

        let (headers, mut problems) = (Headers::new(self.engine), Vec::new());
        let imports = if self.with_figures && !to_read.is_empty() {
            headers.container_imports(&mut problems)
        } else {
            Default::default()
        };
        let named = |id: u64| match known.find(id) {
            Some(listed) => Some(PackageRef::Listed(listed.package)),
            None => Some(PackageRef::Named(self.stored.name(self.stored.find(id)?)?.into())),
        };
        progress.begin("Reading package headers", to_read.len() as u64)?;
        let examine = |package: &StoredPackage| {
            let listed: Option<Box<[_]>> = imports
                .of(package.id)
                .and_then(|ids| ids.iter().map(|&id| Some((named(id)?, HARD_IN_GAME))).collect());
            let mut found = self.examine(&headers, package, &known, listed.is_some());
            if found.needs_imports && listed.is_some() {
                (found.references, found.needs_imports) = (listed, false);
            }
            found
        };
        let mut scanned = Vec::new();
        scanned.resize_with(to_read.len(), ScannedPackage::default);
        let batches =
            scanned.par_chunks_mut(HEADERS_AT_ONCE).zip(to_read.par_chunks(HEADERS_AT_ONCE));
        let scan = |(scanned, packages): (&mut [ScannedPackage], &[&StoredPackage])| {
            let mut edges = Vec::new();
            for (found, package) in scanned.iter_mut().zip(packages) {
                *found = examine(package);
                found.move_references(&mut edges);
                progress.advance(1)?;
            }
            Ok(edges)
        };
        let edges = batches
            .map(|batch| with_read_ahead(|| scan(batch)))
            .collect::<Result<Vec<_>>>()?
            .concat();

        progress.begin("Indexing packages", 0)?;
        let header_names = scanned.iter().filter_map(|found| match &found.package {
            Some(PackageRef::Named(name)) => Some((found.id, &**name)),
            _ => None,
        });
        let other_names = scanned.iter().flat_map(|found| &found.named_packages);
        let learned_names: HashMap<u64, PackageRef> = other_names
            .map(|name| (package_id(name), name.as_str()))
            .chain(header_names)
            .filter(|&(id, _)| named(id).is_none())
            .map(|(id, name)| (id, PackageRef::Named(name.into())))
            .collect();
        let mut unnamed_references = 0;
        for (found, ids) in scanned
            .iter_mut()
            .filter(|found| found.needs_imports)
            .filter_map(|found| imports.of(found.id).map(|ids| (found, ids)))
        {
            let targets =
                ids.iter().filter_map(|&id| named(id).or_else(|| learned_names.get(&id).cloned()));
            let references = targets.map(|target| (target, HARD_IN_GAME)).collect();
            unnamed_references += ids.len() - found.references.insert(references).len();
        }
        problems.extend(scanned.iter_mut().filter_map(|found| Some(*found.problem.take()?)));
        let added = scanned.iter().filter(|found| !found.assets.is_empty()).count();
        drop(imports);
        Ok(Completed { registry: known.with(scanned, edges)?, added, unnamed_references, problems })
    }

    /// `is_listed` says that the container header names all of its imports.
    fn examine(
        &self,
        headers: &Headers,
        package: &StoredPackage,
        all_known: &Known,
        is_listed: bool,
    ) -> ScannedPackage {
        let known = all_known.find(package.id);
        let needs_references =
            self.with_figures && !known.is_some_and(|known| known.has_references);
        let mut found = ScannedPackage {
            id: package.id,
            package: known.map(|known| PackageRef::Listed(known.package)),
            size: (self.with_figures && !known.is_some_and(|known| known.has_size))
                .then_some(package.size),
            needs_imports: needs_references,
            ..ScannedPackage::default()
        };
        let file = self
            .stored
            .header(package)
            .filter(|file| (known.is_none() || needs_references && !is_listed) && file.has_data());
        let read = file.and_then(|file| {
            headers.read(&file).map_err(|error| found.problem = Some(error.into())).ok()
        });
        // The size of a Git LFS pointer says nothing about the package.
        if matches!(found.problem.as_deref(), Some(Error::Format { source, .. }) if source.is_lfs_pointer())
        {
            found.size = None;
        }
        let lists_imports = read.as_ref().is_some_and(|parsed| parsed.lists_imports);
        let (header, header_name) = read
            .map(|parsed| {
                found.named_packages = parsed.named_packages;
                (parsed.header, parsed.name)
            })
            .unzip();
        if let Some(header) = header.as_ref().filter(|_| needs_references && lists_imports) {
            let reference = |to: &Dependency| (all_known.refer_to(&to.package), flags_of(to));
            (found.references, found.needs_imports) =
                (Some(header.dependencies.iter().map(reference).collect()), false);
        }
        found.is_source = header.as_ref().is_some_and(|header| !header.is_cooked);
        if known.is_none() {
            let name = header_name.flatten().or(self.stored.name(package).map(str::to_owned));
            let name = &name.unwrap_or_else(|| Registry::unnamed(package.id));
            found.package = Some(PackageRef::Named(name.as_str().into()));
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

fn flags_of(dependency: &Dependency) -> u8 {
    match (dependency.hard, dependency.in_game) {
        (true, true) => HARD_IN_GAME,
        (true, false) => edge::HARD | edge::BUILD,
        (false, true) => edge::GAME | edge::BUILD,
        (false, false) => edge::BUILD,
    }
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

fn merge(parts: &[Arc<Registry>], extra: Vec<AssetDraft>) -> Result<Registry> {
    Registry::merged(&Vec::from_iter(parts.iter().map(Arc::as_ref)), extra).map_err(|source| {
        Error::Format { path: "the registry made from the packages".to_owned(), source }
    })
}

impl Known {
    fn of(Joined { parts, registry }: Joined, with_packages: bool) -> Self {
        let mut packages = Vec::new();
        if let Some(all) = registry.as_ref().filter(|_| with_packages) {
            let bare = |package| KnownPackage { package, has_size: false, has_references: false };
            packages.extend(all.packages().map(bare));
            let ids = all.stored_ids();
            for part in parts.iter().filter(|part| part.has_sizes() || part.has_graph()) {
                for package in part.packages() {
                    let Some(joined) = ids.find(part.stored_ids().of(package)) else { continue };
                    packages[joined.index()].has_size |= part.size(package).is_some();
                    packages[joined.index()].has_references |= part.has_graph();
                }
            }
        }
        let is_recorded = [Registry::has_sizes, Registry::has_graph]
            .map(|has| parts.iter().any(|part| has(part)));
        Self { registry, packages, is_recorded, is_merged: parts.len() > 1 }
    }

    fn find(&self, id: u64) -> Option<&KnownPackage> {
        self.packages.get(self.registry.as_ref()?.stored_ids().find(id)?.index())
    }

    fn refer_to(&self, name: &str) -> PackageRef {
        let listed = self.registry.as_ref().and_then(|registry| registry.find_listed(name));
        listed.map_or_else(|| PackageRef::Named(name.into()), PackageRef::Listed)
    }

    /// Its registry with the assets and figures that were found in the packages.
    fn with(
        self,
        mut scanned: Vec<ScannedPackage>,
        edges: Vec<(u32, u32, u8)>,
    ) -> Result<Arc<Registry>> {
        let is_source = scanned.iter().any(|found| found.is_source);
        let extra: Vec<AssetDraft> =
            scanned.iter_mut().flat_map(|found| std::mem::take(&mut found.assets)).collect();
        let mut registry = match self.registry {
            Some(registry) if scanned.is_empty() && !self.is_merged => return Ok(registry),
            Some(registry) if extra.is_empty() => {
                Arc::try_unwrap(registry).or_else(|shared| merge(&[shared], extra))?
            }
            registry => merge(registry.as_slice(), extra)?,
        };
        let figures = |ScannedPackage { package, size, references, .. }| {
            Some(Figures { package: package?, size, references })
        };
        registry.fill(edges, scanned.into_iter().filter_map(figures));
        let unrecorded = if is_source { Origin::Source } else { Origin::Derived };
        [registry.size_origin, registry.reference_origin] = self
            .is_recorded
            .map(|is_recorded| if is_recorded { Origin::Recorded } else { unrecorded });
        Ok(Arc::new(registry))
    }
}
