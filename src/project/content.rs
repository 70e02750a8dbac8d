//! What a build holds: its registry, completed from its mounted packages and measured against them.

use std::sync::Arc;

use rayon::prelude::*;

use super::{BuildInfo, OpenOptions, Warning, WarningKind, label_files, warning};

use crate::format::registry::Version;
use crate::manage::{Inputs, LabelAssets};
use crate::mount::{
    ByteSplit, ContainerKind, FileSystem, Handle, Mount, MountEngine, StoredPackage,
    StoredPackages, path,
};
use crate::registry::{Derivation, LoadSizes, Origin, PackageId, Registry};
use crate::{Error, Progress, Result};

/// The largest registry that is read. A game of 500,000 packages has one of about 350 MB.
const LARGEST_REGISTRY: u64 = u32::MAX as u64;

#[derive(Debug)]
pub(super) struct Content {
    pub registry: Arc<Registry>,
    pub mounts: MountEngine,
    /// By package, or empty if no container is mounted.
    pub stored: Vec<Option<Stored>>,
    pub load_sizes: Arc<LoadSizes>,
    /// Each registry that was read, as shown to a user.
    pub registry_files: Vec<String>,
    /// The registry file or the snapshot, as it was found.
    pub own_file: Option<Handle>,
    pub label_assets: Arc<LabelAssets>,
    pub warnings: Vec<Warning>,
    /// What a snapshot has in place of the project's files.
    pub snapshot: Option<(Inputs, Option<ByteSplit>)>,
}

/// A package's bytes on disk in the containers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stored {
    /// Of every copy.
    pub shipped: u64,
    pub winning: u64,
}

/// Where the cooker's record and the containers differ.
#[derive(Debug, Default)]
pub(super) struct Disagreement {
    pub absent: Vec<PackageId>,
    pub resized: Vec<PackageId>,
    pub unlisted: Vec<String>,
}

impl Content {
    pub fn read(
        files: &FileSystem,
        info: &BuildInfo,
        mut mounts: MountEngine,
        options: &OpenOptions,
        progress: &Progress,
    ) -> Result<Self> {
        if let super::info::Storage::Snapshot { file, .. } = &info.storage {
            return super::snapshot::read(files, file, mounts, progress);
        }
        let own_file = info.registry.as_ref().map(|path| files.open(path)).transpose()?;
        let own =
            own_file.as_ref().map(|file| read_registry(file, options, progress)).transpose()?;
        let is_whole = own.as_ref().is_some_and(|own| own.has_sizes() && own.has_graph());
        if !is_whole && mounts.has_unlisted_files() {
            mounts.list_loose_files(progress)?;
        }

        let mut problems = Vec::new();
        let (mut registry_files, mut parts) =
            mounted_registries(&mounts, own.is_some(), &mut problems, progress)?;
        // The build's own file knows the most, so it goes over the others.
        registry_files.splice(0..0, own.as_ref().map(|_| info.path.clone()));
        parts.extend(own);
        let roots = parts
            .iter()
            .filter(|_| !mounts.mounts().is_empty())
            .flat_map(|part| part.roots())
            .collect::<Vec<_>>();
        let is_listed = |name: String| parts.iter().any(|part| part.find(&name).is_some());
        mounts.assume_roots(|guess, package| {
            let fitting = [guess]
                .into_iter()
                .chain(roots.iter().map(String::as_str))
                .find(|root| is_listed(format!("/{root}/{package}")));
            fitting.unwrap_or(guess).to_owned()
        });

        let stored = &StoredPackages::of(&mounts);
        let wanted = |package: &StoredPackage| !is_whole || package.is_manual;
        let mut completed =
            Derivation { engine: &mounts, stored, wanted: &wanted, with_figures: true }
                .run(parts, progress)?;
        problems.append(&mut completed.problems);
        if let Some(at) = problems
            .iter()
            .position(|problem| !info.has_registry_file && matches!(problem, Error::Key { .. }))
        {
            return Err(problems.swap_remove(at));
        }

        let registry = completed.registry.clone();
        let packages: Vec<PackageId> = registry
            .packages()
            .filter(|_| mounts.has_containers() || !stored.all.is_empty())
            .collect();
        let matched: Vec<_> = packages
            .par_iter()
            .map(|&package| stored.find(Registry::stored_id(&registry.name(package))))
            .collect();
        let mut warnings =
            warning::about_derivation(&completed, !registry_files.is_empty(), &problems);
        if registry.size_origin() == Some(Origin::Recorded) && mounts.has_containers() {
            let has_base =
                mounts.mounts().iter().any(|mount| !mount.is_patch() && !mount.is_manual());
            warnings.extend(warning::about_disagreement(
                &registry,
                &compare(&registry, stored, &matched, has_base),
            ));
        }
        warnings.extend(
            mounts
                .warnings()
                .into_iter()
                .map(|message| Warning::new(WarningKind::Containers, message)),
        );
        let in_containers = |own: &StoredPackage| {
            Some(Stored { shipped: own.shipped?, winning: own.winning_bytes })
        };
        let shipped = matched.iter().map(|package| package.and_then(in_containers)).collect();
        let whole = |package: &&StoredPackage| stored.header(package).is_some();
        let without_bulk = matched
            .iter()
            .map(|package| package.filter(whole).map(|package| package.size - package.bulk_size))
            .collect();
        let (label_assets, unread) = label_files::read(files, info, &mounts, &registry, progress)?;
        warnings.extend(unread.iter().map(|error| {
            Warning::new(
                WarningKind::Files,
                format!("{error}. This label's rules are inferred from the cook"),
            )
        }));
        Ok(Self {
            load_sizes: Arc::new(LoadSizes::new(registry.clone(), without_bulk)),
            registry,
            mounts,
            stored: shipped,
            snapshot: None,
            registry_files,
            own_file,
            label_assets: Arc::new(label_assets),
            warnings,
        })
    }
}

fn read_registry(
    file: &Handle,
    options: &OpenOptions,
    progress: &Progress,
) -> Result<Arc<Registry>> {
    // The header comes first, so that a huge file of another kind is refused without being read.
    Version::identify(&file.read_start(Version::HEADER_BYTES)?).map_err(file.refused())?;
    progress.begin("Reading the registry", file.size)?;
    let bytes = file.read_all(LARGEST_REGISTRY, options.map_files, progress)?;
    progress.begin("Indexing packages", 0)?;
    Registry::load(&bytes, options.map_files).map(Arc::new).map_err(file.refused())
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
    let (mut names, mut parts) = (Vec::new(), Vec::new());
    for file in paths
        .iter()
        .filter_map(|path| mounts.find(path))
        .filter(|file| file.mount().is_some_and(is_wanted))
    {
        progress.begin("Reading the registry", 0)?;
        match Registry::read(&file) {
            Ok(registry) => {
                names.push(file.describe());
                parts.push(Arc::new(registry));
            }
            Err(error) => problems.push(error),
        }
    }
    Ok((names, parts))
}

/// `matched` has the stored package for each of the registry's. Patches alone hold only a few.
fn compare(
    registry: &Registry,
    stored: &StoredPackages,
    matched: &[Option<&StoredPackage>],
    has_base: bool,
) -> Disagreement {
    let (mut found, mut listed) = (Disagreement::default(), foldhash::HashSet::default());
    for (package, copy) in
        registry.packages().zip(matched).filter(|&(package, _)| registry.is_cooked(package))
    {
        listed.extend(copy.map(|copy| copy.id));
        match (registry.size(package), copy.and_then(|copy| Some((copy, stored.header(copy)?)))) {
            (Some(1..), None) if has_base => found.absent.push(package),
            // IoStore rewrites headers, so only a pak's sizes can be compared.
            (Some(size), Some((copy, header)))
                if header.chunk().is_none() && copy.size != size && has_base =>
            {
                found.resized.push(package)
            }
            _ => {}
        }
    }
    let unlisted = stored
        .all
        .iter()
        .filter(|package| !listed.contains(&package.id) && stored.header(package).is_some());
    found.unlisted = unlisted
        .map(|package| {
            stored.name(package).map_or_else(|| format!("{:016x}", package.id), str::to_owned)
        })
        .collect();
    found
}
