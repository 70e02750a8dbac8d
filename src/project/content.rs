//! What a build holds: its registry, completed from its mounted packages and measured against them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::info::Storage;
use super::memory::MemorySums;
use super::pass::Pass;
use super::settings_files::ConfigFolder;
use super::size::SizeParts;
use super::source_assets::SourceAssets;
use super::source_project::SourceProject;
use super::staging_rules::{self, LeftOut};
use super::stored_sizes::{ContainerTotals, Disagreement, Stored};
use super::{
    BuildInfo, BuildKind, Gaps, OpenOptions, Value, Warning, WarningKind, cell_headers,
    cook_folders, mounting, warning,
};
use crate::contents::{Contents, Sources};
use crate::format::registry::Version;
use crate::manage::Inputs;
use crate::mount::{
    ContainerKind, FileSystem, Handle, Mount, MountEngine, StoredPackage, StoredPackages, path,
};
use crate::problem::{self, Problem};
use crate::registry::{Derivation, Joined, LoadSizes, Origin, PackageId, Parts, Registry};
use crate::shader::Shaders;
use crate::{Error, Progress, Result};

/// The largest registry that is read. A game of 500,000 packages has one of about 350 MB.
pub(super) const MAX_REGISTRY_BYTES: u64 = u32::MAX as u64;

#[derive(Debug)]
pub(super) struct Content {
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
    pub source_passes: super::uncooked::SourcePasses,
    pub warnings: Vec<Warning>,
    pub gaps: Gaps,
    /// The cook's loose files, not yet listed, whether or not it also has containers.
    pub loose_cook: Option<MountEngine>,
    pub package_sources: OnceLock<Sources>,
    pub contents: Pass<Contents>,
    /// Resident, and fully streamed.
    pub memory: [OnceLock<MemorySums>; 2],
    pub shaders: Pass<Shaders>,
    pub size: Pass<SizeParts>,
    /// For a snapshot, the values of each figure that it stores, by key.
    pub stored_figures: BTreeMap<String, Vec<Value>>,
}

impl Content {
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

        let (stored, parts) = rayon::join(|| StoredPackages::of(&mounts), || Joined::of(parts));
        let (stored, parts) = (&stored, parts?);
        let wanted = |package: &StoredPackage| !registry_is_complete || package.is_manual;
        let mut completed =
            Derivation { engine: &mounts, stored, wanted: &wanted, with_figures: true }
                .run(parts, progress)?;
        errors.append(&mut completed.problems);
        if let Some(at) = errors
            .iter()
            .position(|error| !info.has_registry_file && matches!(error, Error::Key { .. }))
        {
            return Err(errors.swap_remove(at));
        }
        let mut warnings = warning::about_derivation(&completed, !registry_files.is_empty());
        let mut problems: Vec<Problem> = errors.iter().map(Problem::of).collect();
        let mut gaps = Gaps { containers: mounts.gaps(), ..Gaps::default() };
        gaps.headers
            .extend(errors.first().map(|_| "some of its files could not be read".to_owned()));
        if !lists_all_packages {
            gaps.packages = gaps.containers.clone();
        }
        note_unfinished_cook(files, info, &mut warnings, &mut gaps);

        let mut registry = completed.registry;
        let matched = match_packages(&registry, &mounts, stored);
        if let Some(registry) = Arc::get_mut(&mut registry).filter(|_| !info.is_bare_registry) {
            add_implied_references(registry, files, info, &mounts, &mut problems, progress)?;
            take_chunks_from_containers(registry, stored, &matched);
        }

        let mut left_out = LeftOut::default();
        if !info.is_bare_registry && info.kind != BuildKind::Editor {
            let is_staged = |package: PackageId| {
                matched[package.index()].is_some_and(|copy| stored.header(copy).is_some())
            };
            let is_staged = (!stored.all.is_empty()
                && (mounts.has_containers() || info.kind != BuildKind::Cook))
                .then_some(&is_staged as _);
            let mut config = ConfigFolder::of(files, info, &mounts);
            left_out = staging_rules::left_out(&mut config, info, &registry, &mounts, is_staged);
            problems.extend(config.problems);
        }
        if registry.size_origin() == Some(Origin::Recorded) && mounts.has_containers() {
            let has_base =
                mounts.mounts().iter().any(|mount| !mount.is_patch() && !mount.is_manual());
            let disagreement = Disagreement::of(&registry, stored, &matched, &left_out, has_base);
            let stale = warning::about_disagreement(&registry, &disagreement);
            gaps.containers.extend(
                stale.as_ref().map(|_| "the containers and the registry disagree".to_owned()),
            );
            warnings.extend(stale);
        }
        let about_mounts = mounts.warnings().into_iter();
        warnings.extend(about_mounts.map(|message| Warning::new(WarningKind::Containers, message)));

        let source_project = SourceProject::above(files, info, progress)?;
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
            label_assets: Arc::new(assets.labels()?),
            game_features: if info.is_bare_registry {
                Arc::default()
            } else {
                assets.game_features()?.into()
            },
            ..Inputs::default()
        };
        let about_descriptors = source_project.files.iter().flat_map(MountEngine::warnings);
        let unread = problem::summarize(&assets.problems).into_iter().chain(about_descriptors);
        warnings.extend(unread.map(|message| Warning::new(WarningKind::Files, message)));

        let in_containers = |(package, copy): (PackageId, &Option<&StoredPackage>)| {
            let staged = copy.and_then(|staged| {
                Some(Stored { shipped: staged.shipped?, winning: staged.winning_bytes })
            });
            staged.or_else(|| {
                (left_out.contains_key(&package) && mounts.has_containers()).then(Stored::default)
            })
        };
        let has_header = |package: &&StoredPackage| stored.header(package).is_some();
        let without_bulk = matched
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
            source_passes: Default::default(),
            warnings,
            gaps,
            loose_cook: mounting::loose_cook(files, info, &options.mounting),
            package_sources: OnceLock::new(),
            contents: Pass::new(None),
            memory: Default::default(),
            shaders: Pass::new(None),
            size: Pass::new(None),
            stored_figures: BTreeMap::new(),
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
    let name_root = |guess: &str, package: &str| {
        let is_listed = |root: &str| {
            registries.iter().any(|part| part.find(&format!("/{root}/{package}")).is_some())
        };
        let other = || roots.iter().find(|root| is_listed(root));
        if is_listed(guess) { guess } else { other().map_or(guess, String::as_str) }.to_owned()
    };
    mounts.assume_roots(name_root);
    if has_loose_plugins { mounts.assume_loose_plugin_roots(name_root, progress) } else { Ok(()) }
}

/// By package, or empty if no file of any is at hand: its files.
fn match_packages<'a>(
    registry: &Registry,
    mounts: &MountEngine,
    stored: &'a StoredPackages,
) -> Vec<Option<&'a StoredPackage>> {
    let count = if mounts.has_containers() || !stored.all.is_empty() {
        registry.packages().len()
    } else {
        0
    };
    let packages = (0..count as u32).into_par_iter().map(PackageId);
    packages.map(|package| stored.find(Registry::stored_id(&registry.name(package)))).collect()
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
    let cells = parts.cells_without_references(registry);
    // The cook's own files come first, since containers may have been staged from another.
    let mut cook =
        mounting::loose_cook(files, info, &Default::default()).filter(|_| !cells.is_empty());
    if let Some(cook) = &mut cook {
        cook.assume_loose_plugin_roots(|guess, _| guess.to_owned(), progress)?;
    }
    let sources: Vec<&MountEngine> = cook.iter().chain([mounts]).collect();
    let imports = cell_headers::imports(cells, registry, &sources, problems, progress)?;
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

fn note_unfinished_cook(
    files: &FileSystem,
    info: &BuildInfo,
    warnings: &mut Vec<Warning>,
    gaps: &mut Gaps,
) {
    let is_cook =
        info.kind == BuildKind::Cook || info.kind == BuildKind::Dlc && info.cooked_place.is_some();
    let (gap, warning) = match info {
        _ if !is_cook || info.is_bare_registry => return,
        BuildInfo { is_leftover: true, platform, .. } => (
            "this platform was never cooked",
            format!(
                "{platform} was probably never cooked: its folder has no cooked file, although another platform's has. \
                 Unreal Engine 4 leaves such registries behind, and their figures describe no build."
            ),
        ),
        BuildInfo { has_registry_file: false, unsupported_registry: None, .. } => (
            "the cook wrote no registry, so it did not finish",
            "This cook has no registry, which the cooker writes last. It probably stopped early, so packages may be missing.".to_owned(),
        ),
        _ if cook_folders::is_in_progress(files, info) => (
            "the cook did not finish",
            "This cook is still running, or stopped before its end. Its registry may be that of an earlier cook.".to_owned(),
        ),
        _ => return,
    };
    gaps.packages.push(gap.to_owned());
    warnings.insert(0, Warning::new(WarningKind::Stale, warning));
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
