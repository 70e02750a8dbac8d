//! What a build holds: its registry, completed from its mounted packages and measured against them.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::inventory::{Holdings, Inventory, MatchedFiles};
use super::source_assets::SourceAssets;
use super::source_project::SourceProject;
use super::staged_paths::StagedPaths;
use super::staging_rules::{self, LeftOut};
use super::stored_sizes::{ContainerTotals, Stored};
use super::{Cache, ConfigFolder, map_headers, mounting, warning};
use crate::caveat::Input;
use crate::discover::Storage;
use crate::format::registry::Version;
use crate::manage::Inputs;
use crate::mount::{
    ContainerKind, FileSystem, Handle, Mount, MountEngine, StoredPackage, StoredPackages, path,
};
use crate::name::{PackageName, fold};
use crate::problem::{self, Problem};
use crate::registry::{Derivation, Joined, LoadSizes, Origin, PackageId, Parts, Registry};
use crate::{BuildInfo, BuildKind, Cause, Caveat, Error, OpenOptions, Progress, Result};

/// The largest registry that is read. A game of 500,000 packages has one of about 350 MB.
pub(crate) const MAX_REGISTRY_BYTES: u64 = u32::MAX as u64;

#[derive(Debug)]
pub(crate) struct Content {
    pub registry: Arc<Registry>,
    pub mounts: MountEngine,
    /// By package, or empty if no container is mounted.
    pub stored: Vec<Option<Stored>>,
    pub left_out: LeftOut,
    pub container_totals: OnceLock<Option<ContainerTotals>>,
    pub load_sizes: Arc<LoadSizes>,
    /// Each registry that was read, as shown to a user.
    pub registry_files: Vec<String>,
    /// The registry file or the snapshot, as it was found.
    pub own_file: Option<Handle>,
    /// The project's labels and Game Features. A snapshot has its settings files here too.
    pub inputs: Inputs,
    pub source_project: SourceProject,
    pub inventory: Inventory,
    /// The cook's loose files, not yet listed, whether or not it also has containers.
    pub loose_cook: Option<MountEngine>,
    /// What has been read from these files since they were opened.
    pub cache: Cache,
}

impl Content {
    /// `None` for a build without containers.
    pub fn container_totals(&self) -> Option<&ContainerTotals> {
        self.container_totals.get_or_init(|| ContainerTotals::of(&self.mounts)).as_ref()
    }

    pub fn read(
        files: &FileSystem,
        info: &BuildInfo,
        mut mounts: MountEngine,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Self> {
        let own_file = info.registry.as_ref().map(|path| files.open(path)).transpose()?;
        let from_file =
            own_file.as_ref().map(|file| read_registry(file, options, progress)).transpose()?;
        let lists_all_packages = from_file.as_ref().is_some_and(|from_file| from_file.has_sizes());
        let registry_is_complete =
            lists_all_packages && from_file.as_ref().is_some_and(|from_file| from_file.has_graph());
        if !registry_is_complete && mounts.has_unlisted_files() {
            mounts.list_loose_files(progress)?;
        }

        let mut errors = Vec::new();
        let (mut registry_files, mut parts) =
            mounted_registries(&mounts, from_file.is_some(), &mut errors, progress)?;
        // The build's own file knows the most, so it goes over the others.
        registry_files.splice(0..0, from_file.as_ref().map(|_| info.path.clone()));
        parts.extend(from_file);
        let has_loose_plugins =
            registry_is_complete && matches!(info.storage, Storage::Cooked { .. });
        assume_roots(&mut mounts, &parts, has_loose_plugins, progress)?;

        let join_parts = || {
            let joined = Joined::of(parts)?;
            // They will be needed, and this core is free while the other lists the files.
            joined.registry().filter(|_| mounts.has_containers()).map(|all| all.stored_ids());
            Ok::<_, Error>(joined)
        };
        let (stored, parts) = rayon::join(|| StoredPackages::of(&mounts), join_parts);
        let (stored, parts) = (&stored, parts?);
        let loose_cook = mounting::loose_cook(files, info, &options.mounting);
        let mut stand_in = None;
        if let Some(cook) = loose_cook
            .as_ref()
            .filter(|_| !registry_is_complete && hides_loose_cook(info, &mounts, stored))
        {
            stand_in = listed(cook, parts.registry(), progress)?;
        }
        let (measured_mounts, measured) =
            stand_in.as_ref().map_or((&mounts, stored), |(cook, stored)| (cook, stored));
        let wanted = |package: &StoredPackage| !registry_is_complete || package.is_manual;
        let mut completed = Derivation {
            engine: measured_mounts,
            stored: measured,
            wanted: &wanted,
            with_figures: true,
        }
        .run(parts, progress)?;
        errors.append(&mut completed.problems);
        if let Some(at) = errors
            .iter()
            .position(|error| !info.has_registry_file && matches!(error, Error::Key { .. }))
        {
            return Err(errors.swap_remove(at));
        }
        let mut caveats = warning::about_derivation(&completed, !registry_files.is_empty());
        let unread_headers = Vec::from_iter(errors.iter().map(Problem::of));
        caveats.extend(problem::caveats(&unread_headers, &[Input::References, Input::Classes]));
        let mut problems = Vec::new();

        let mut registry = completed.registry;
        let matched = match_packages(&registry, &mounts, stored);
        if let Some(registry) = Arc::get_mut(&mut registry).filter(|_| !info.is_bare_registry) {
            add_implied_references(registry, files, info, &mounts, &mut problems, progress)?;
            take_chunks_from_containers(registry, stored, &matched);
        }

        let source_project = SourceProject::above(files, info, progress)?;
        let mut left_out = LeftOut::default();
        if !info.is_bare_registry && info.kind != BuildKind::Editor {
            let is_staged = |package: PackageId| {
                matched[package.index()].is_some_and(|copy| stored.header(copy).is_some())
            };
            let is_staged = (!stored.all.is_empty()
                && (mounts.has_containers() || info.kind != BuildKind::Cook))
                .then_some(&is_staged as _);
            let mut config = ConfigFolder::of(files, info, &mounts);
            let paths = StagedPaths::of(info, &mounts, &source_project);
            left_out =
                staging_rules::left_out(&mut config, files, info, &registry, &paths, is_staged);
            problems.extend(config.problems);
        }
        let in_stand_in =
            stand_in.as_ref().map(|(cook, stored)| match_packages(&registry, cook, stored));
        let matched_measured = in_stand_in.as_deref().unwrap_or(&matched);
        let holdings = Holdings {
            files,
            info,
            registry: &registry,
            left_out: &left_out,
            mounted: MatchedFiles { mounts: &mounts, stored, matched: &matched },
            measured: MatchedFiles {
                mounts: measured_mounts,
                stored: measured,
                matched: matched_measured,
            },
        };
        let mut inventory = Inventory::take(&holdings, progress)?;
        if !lists_all_packages && stand_in.is_none() {
            inventory.lists_only_what_containers_hold();
        }

        let mut assets = SourceAssets {
            files,
            info,
            project: &source_project,
            mounts: &mounts,
            registry: &registry,
            progress,
            problems,
        };
        let inputs = Inputs {
            files: if info.is_bare_registry {
                Vec::new()
            } else {
                source_project.code(files, &mut assets.problems, progress)?
            },
            label_assets: Arc::new(assets.labels()?),
            game_features: if info.is_bare_registry {
                Arc::default()
            } else {
                assets.game_features()?.into()
            },
            ..Inputs::default()
        };
        caveats.extend(problem::caveats(&assets.problems, &[]));
        caveats.extend(
            source_project
                .files
                .iter()
                .flat_map(MountEngine::warnings)
                .map(|message| Caveat::new(Cause::Other, message)),
        );
        inventory.caveats.extend(caveats);

        let in_containers = |(package, copy): (PackageId, &Option<&StoredPackage>)| {
            let staged = copy.and_then(|staged| {
                Some(Stored { shipped: staged.shipped?, winning: staged.winning_bytes })
            });
            staged.or_else(|| {
                (left_out.contains_key(&package) && mounts.has_containers()).then(Stored::default)
            })
        };
        let has_header = |package: &&StoredPackage| measured.header(package).is_some();
        let without_bulk = matched_measured
            .iter()
            .map(|package| {
                package.filter(has_header).map(|package| package.size - package.bulk_size)
            })
            .collect();
        Ok(Self {
            load_sizes: Arc::new(LoadSizes::new(registry.clone(), without_bulk)),
            stored: registry.packages().zip(&matched).map(in_containers).collect(),
            registry,
            mounts,
            left_out,
            container_totals: OnceLock::new(),
            registry_files,
            own_file,
            inputs,
            source_project,

            inventory,

            loose_cook,
            cache: Cache::default(),
        })
    }
}

/// Gives roots to the content that lacks one. A plugin's folder need not have the name of its root,
/// so the registries are asked which root a package of it is under.
fn assume_roots(
    mounts: &mut MountEngine,
    registries: &[Arc<Registry>],
    has_loose_plugins: bool,
    progress: &Progress,
) -> Result<()> {
    let roots = std::cell::LazyCell::new(|| {
        registries.iter().flat_map(|part| part.roots()).collect::<Vec<_>>()
    });
    let listed_root = |guess: &str, package: &str| {
        let is_listed = |root: &str| {
            registries.iter().any(|part| part.find(&format!("/{root}/{package}")).is_some())
        };
        if is_listed(guess) {
            Some(guess.to_owned())
        } else {
            roots.iter().find(|root| is_listed(root)).cloned()
        }
    };
    mounts.assume_roots(listed_root);
    if has_loose_plugins { mounts.assume_loose_plugin_roots(listed_root, progress) } else { Ok(()) }
}

/// Whether a cook's containers cannot tell what its packages hold, so that its loose files should.
fn hides_loose_cook(info: &BuildInfo, mounts: &MountEngine, stored: &StoredPackages) -> bool {
    let is_damaged =
        |caveat: &Caveat| caveat.limits(Input::OwnCopies) || caveat.limits(Input::ContainerData);
    info.containers > 0
        && !mounts.mounts().iter().any(Mount::is_manual)
        && (stored.all.is_empty() || mounts.caveats().iter().any(is_damaged))
}

/// A loose cook with its files listed, if it has any package.
fn listed(
    cook: &MountEngine,
    registry: Option<&Arc<Registry>>,
    progress: &Progress,
) -> Result<Option<(MountEngine, StoredPackages)>> {
    let mut cook = cook.clone();
    cook.list_loose_files(progress)?;
    assume_roots(&mut cook, registry.map_or(&[], std::slice::from_ref), false, progress)?;
    let stored = StoredPackages::of(&cook);
    Ok((!stored.all.is_empty()).then_some((cook, stored)))
}

/// By package, or empty if no file of any is at hand: its files.
fn match_packages<'a>(
    registry: &Registry,
    mounts: &MountEngine,
    stored: &'a StoredPackages,
) -> Vec<Option<&'a StoredPackage>> {
    if !mounts.has_containers() && stored.all.is_empty() {
        return Vec::new();
    }
    let ids = registry.stored_ids();
    registry.par_packages().map(|package| stored.find(ids.of(package))).collect()
}

fn add_implied_references(
    registry: &mut Registry,
    files: &FileSystem,
    info: &BuildInfo,
    mounts: &MountEngine,
    problems: &mut Vec<Problem>,
    progress: &Progress,
) -> Result<()> {
    let parts = Parts::of(registry);
    let mut maps = parts.cells_without_references(registry);
    if registry.reference_origin() == Some(Origin::Recorded) {
        maps.extend(registry.cooked_maps());
    }
    // The cook's own files come first, since containers may have been staged from another.
    let mut cook =
        mounting::loose_cook(files, info, &Default::default()).filter(|_| !maps.is_empty());
    let is_in_plugin = |&map: &PackageId| {
        !fold::is_any(PackageName(&registry.name(map)).root(), &["Game", "Engine"])
    };
    if let Some(cook) = cook.as_mut().filter(|_| maps.iter().any(is_in_plugin)) {
        cook.assume_loose_plugin_roots(|_, _| None, progress)?;
    }
    let sources: Vec<&MountEngine> = cook.iter().chain([mounts]).collect();
    let imports = map_headers::imports(maps, registry, &sources, problems, progress)?;
    registry.add_implied_references(&parts, imports);
    Ok(())
}

/// Gives each package for which no chunk is recorded those in the names of its containers.
fn take_chunks_from_containers(
    registry: &mut Registry,
    stored: &StoredPackages,
    matched: &[Option<&StoredPackage>],
) {
    let unplaced = registry
        .packages()
        .zip(matched)
        .filter(|&(package, _)| registry.ships(package) && registry.chunks(package).is_empty());
    let placed = unplaced.filter_map(|(package, copy)| Some((package, stored.chunks((*copy)?))));
    let placed = placed.filter(|(_, chunks)| !chunks.is_empty()).collect();
    registry.set_chunks(placed);
}

fn read_registry(
    file: &Handle,
    options: &OpenOptions,
    progress: &Progress,
) -> Result<Arc<Registry>> {
    // The header comes first, so that a huge file of another kind is refused without being read.
    Version::identify(&file.read_start(Version::HEADER_BYTES)?).map_err(file.refused())?;
    progress.begin("Reading the registry", file.size)?;
    let registry =
        file.parse_in_parts(MAX_REGISTRY_BYTES, options.map_files, progress, Registry::load)?;
    progress.begin("Indexing packages", 0)?;
    Ok(Arc::new(registry))
}

/// The project's registry and then the plugins'. Beside a registry file, only those mounted by hand.
fn mounted_registries(
    mounts: &MountEngine,
    only_manual: bool,
    problems: &mut Vec<Error>,
    progress: &Progress,
) -> Result<(Vec<String>, Vec<Arc<Registry>>)> {
    let mut paths = mounts
        .mounted_files(|file| path::file_name(file).eq_ignore_ascii_case(Registry::FILE_NAME));
    paths.sort_by_key(|path| path.matches('/').count());
    let is_wanted =
        |mount: &Mount| mount.is_manual() || !only_manual && mount.kind() != ContainerKind::Folder;
    let files = paths.iter().filter_map(|path| mounts.find(path));
    let files = Vec::from_iter(files.filter(|file| file.mount().is_some_and(is_wanted)));
    progress.begin("Reading the registry", files.len() as u64)?;
    let read = files.par_iter().map(|file| progress.advance(1).map(|()| Registry::read(file)));
    let (mut names, mut parts) = (Vec::new(), Vec::new());
    for (file, registry) in files.iter().zip(read.collect::<Result<Vec<_>>>()?) {
        match registry {
            Ok(registry) => {
                names.push(file.describe());
                parts.push(Arc::new(registry));
            }
            Err(error) => problems.push(error),
        }
    }
    Ok((names, parts))
}
