//! Plays loads, changes of state and unloads through the real loader, and notes what each costs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;

use super::load_groups::LoadGroups;
use crate::audit::{Amount, Node};
use crate::loader::{
    self, AssetManager, BundleData, BundleQuery, Estimate, Handle, HeldPackage, Holdings,
    LoadOptions, StreamableManager,
};
use crate::mount::PackageFiles;
use crate::name::{PackageName, PrimaryAssetId, fold};
use crate::problem::{self, Problem};
use crate::registry::PackageId;
use crate::size_text::counted;
use crate::{Build, Cause, Error, Progress, Result};

/// An asset that is not primary is loaded as a dynamic one of this type.
const PLAIN: &str = "Package";
const POLL: Duration = Duration::from_millis(2);
/// Longer lists of names end in a count.
const MAX_NAMED: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// With these bundles, in place of any that they had.
    Load(Vec<PackageId>, Vec<String>),
    /// Gives every loaded primary asset these bundles.
    Change(Vec<String>),
    Unload(Vec<PackageId>),
    UnloadAll,
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    /// The step, in words.
    pub step: String,
    pub loaded: Amount,
    pub freed: Amount,
    /// When the new has come and the old has not yet gone.
    pub peak_bytes: Option<u64>,
    pub resident: Amount,
    pub warnings: Vec<String>,
}

pub(crate) struct LoadSimulation {
    assets: AssetManager,
    groups: LoadGroups,
    /// Whether the registry stands in for the packages, which makes every size an estimate.
    pub is_from_registry: bool,
    /// Whether its sizes include bulk data, because the build cannot tell that from the rest.
    pub counts_bulk_data: bool,
    pub outcomes: Vec<Outcome>,
    pub holdings: Arc<Holdings>,
    /// By resident package: whether the last step brought it.
    pub is_new: Vec<bool>,
}

/// The cooked primary assets, by type and name.
pub(crate) fn primary_assets(build: &Build) -> Vec<(PrimaryAssetId, PackageId)> {
    let management = build.management();
    let primaries = management
        .primary_assets()
        .filter_map(|primary| Some((management.id(primary).clone(), management.package(primary)?)));
    let mut primaries: Vec<_> =
        primaries.filter(|&(_, package)| build.registry().is_cooked(package)).collect();
    primaries.sort_unstable();
    primaries
}

/// The names of the bundles that these have, the most common first.
pub(crate) fn bundle_names(
    build: &Build,
    packages: impl Iterator<Item = PackageId>,
) -> Vec<String> {
    let mut counts: BTreeMap<String, (usize, String)> = BTreeMap::new();
    for bundle in packages.flat_map(|package| build.registry().bundles(package)) {
        counts.entry(bundle.name.to_ascii_lowercase()).or_insert((0, bundle.name)).0 += 1;
    }
    let mut names: Vec<_> = counts.into_values().collect();
    names.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    names.into_iter().map(|(_, name)| name).collect()
}

fn amount<'a>(packages: impl Iterator<Item = &'a HeldPackage> + Clone) -> Amount {
    let bytes = loader::total(packages.clone().map(|package| package.bytes));
    Amount { packages: packages.count(), bytes }
}

fn marked<'a>(
    packages: &'a [HeldPackage],
    marks: &[bool],
) -> impl Iterator<Item = &'a HeldPackage> + Clone {
    packages.iter().zip(marks).filter(|(_, is_marked)| **is_marked).map(|(package, _)| package)
}

impl Step {
    fn words(&self, build: &Build) -> String {
        let named = |packages: &[PackageId]| match packages.len() {
            ..=MAX_NAMED => packages
                .iter()
                .map(|&package| {
                    PackageName(&build.registry().name(package)).short_name().to_owned()
                })
                .collect::<Vec<_>>()
                .join(", "),
            count => counted(count, "asset"),
        };
        match self {
            Self::Load(packages, bundles) if bundles.is_empty() => {
                format!("Load {}", named(packages))
            }
            Self::Load(packages, bundles) => {
                format!("Load {} with {}", named(packages), bundles.join("+"))
            }
            Self::Change(bundles) if bundles.is_empty() => "Change to no bundle".to_owned(),
            Self::Change(bundles) => format!("Change to {}", bundles.join("+")),
            Self::Unload(packages) => format!("Unload {}", named(packages)),
            Self::UnloadAll => "Unload all".to_owned(),
        }
    }
}

impl LoadSimulation {
    /// It is an estimate from the registry on request, or where the build has no package data.
    pub fn new(build: &Build, estimate: bool) -> Result<Self> {
        let is_from_registry = estimate || !has_package_data(build);
        if is_from_registry && !build.registry().has_graph() {
            let cause = format!(
                "its packages cannot be read, and their loading cannot be estimated. {}",
                Cause::Graph.explanation()
            );
            return Err(Error::refused(&build.info().path, cause));
        }
        // The bytes are really read and checked, but keeping them would serve nothing.
        let (threads, discard) = (rayon::current_num_threads(), |_| Ok(Box::new(()) as _));
        let streamable = if is_from_registry {
            StreamableManager::with_decoder(
                Estimate {
                    registry: build.shared_registry(),
                    sizes: build.content.load_sizes.clone(),
                },
                threads,
                discard,
            )
        } else {
            StreamableManager::with_decoder(build.shared_mounts(), threads, discard)
        };
        Ok(Self {
            assets: build.asset_manager(streamable),
            groups: LoadGroups::new(usize::MAX),
            is_from_registry,
            counts_bulk_data: is_from_registry
                && !build
                    .registry()
                    .packages()
                    .any(|one| build.content.load_sizes.without_bulk(one).is_some()),
            outcomes: Vec::new(),
            holdings: Arc::default(),
            is_new: Vec::new(),
        })
    }

    /// In a load of more than `size` assets, those that are not primary then share a handle in groups
    /// of that size. They have no [states](Self::states).
    pub fn with_groups_of(mut self, size: usize) -> Self {
        self.groups.size = size;
        self
    }

    /// What its sizes are called.
    pub fn memory_title(&self) -> &'static str {
        if self.counts_bulk_data { "Fully streamed" } else { "Resident" }
    }

    fn id(&self, build: &Build, package: PackageId) -> Result<PrimaryAssetId> {
        let name = build.registry().name(package);
        if let Some(id) = self.assets.id_for_path(&name.as_ref().into()) {
            return Ok(id);
        }
        let id = PrimaryAssetId::new(PLAIN, &name);
        self.assets
            .add_dynamic_asset(id.clone(), name.as_ref().into(), BundleData::default())
            .map(|()| id)
    }

    /// Each loaded asset with its bundles.
    pub fn states(&self, build: &Build) -> HashMap<Node, Vec<String>> {
        let state = |id: PrimaryAssetId| {
            let package = build.registry().find(self.assets.path(&id)?.package())?;
            Some((Node::Package(package), self.assets.bundle_state(&id)?))
        };
        self.assets
            .with_bundle_state(&BundleQuery::default())
            .into_iter()
            .filter_map(state)
            .collect()
    }

    /// After an error, or a Cancel, it has stopped reading and is of no more use.
    pub fn run(&mut self, build: &Build, step: &Step, progress: &Progress) -> Result<()> {
        self.take(build, step, progress).inspect_err(|_| self.assets.streamable().shut_down())
    }

    fn take(&mut self, build: &Build, step: &Step, progress: &Progress) -> Result<()> {
        let (streamable, registry) = (&self.assets.streamable().clone(), build.registry());
        let loaded = self.assets.with_bundle_state(&BundleQuery::default());
        let warnings = match step {
            Step::Load(packages, bundles) => {
                let is_few = packages.len() <= self.groups.size;
                let (single, grouped): (Vec<_>, Vec<_>) = (packages.iter())
                    .partition(|&&one| is_few || build.management().primary_of(one).is_some());
                let ids: Result<Vec<_>> =
                    single.into_iter().map(|one| self.id(build, one)).collect();
                let (ids, groups) =
                    (ids?, self.groups.add(streamable, registry, grouped, progress)?);
                self.load(build, &ids, bundles, groups, progress)?
            }
            Step::Change(bundles) => self.load(build, &loaded, bundles, Vec::new(), progress)?,
            Step::Unload(packages) => {
                let id =
                    |&one: &PackageId| self.assets.id_for_path(&registry.name(one).as_ref().into());
                self.groups.remove(streamable, registry, packages)?;
                self.unload(&Vec::from_iter(packages.iter().filter_map(id)))
            }
            Step::UnloadAll => {
                self.groups.clear();
                self.unload(&loaded)
            }
        };
        progress.advance(0)?;
        streamable.flush();
        let peak_bytes = streamable.resident_bytes();
        streamable.tick();

        let (before, after) = (&self.holdings, streamable.holdings(progress)?);
        let old = HashMap::from_iter(before.packages.iter().map(|held| &held.name).zip(0..));
        let mut is_freed = vec![true; before.packages.len()];
        let is_new = |held: &HeldPackage| {
            old.get(&held.name).inspect(|&&at: &&usize| is_freed[at] = false).is_none()
        };
        self.is_new = after.packages.iter().map(is_new).collect();
        self.outcomes.push(Outcome {
            step: step.words(build),
            loaded: amount(marked(&after.packages, &self.is_new)),
            freed: amount(marked(&before.packages, &is_freed)),
            peak_bytes: after.bytes().and(before.bytes()).map(|_| peak_bytes),
            resident: amount(after.packages.iter()),
            warnings,
        });
        self.holdings = Arc::new(after);
        Ok(())
    }

    fn unload(&self, ids: &[PrimaryAssetId]) -> Vec<String> {
        self.assets.unload(ids);
        Vec::new()
    }

    fn load(
        &self,
        build: &Build,
        ids: &[PrimaryAssetId],
        bundles: &[String],
        groups: Vec<Handle>,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let bundles: Vec<&str> = bundles.iter().map(String::as_str).collect();
        let load = |id: &PrimaryAssetId| {
            self.assets.load(
                std::slice::from_ref(id),
                if id.is_a(PLAIN) { &[] } else { &bundles },
                LoadOptions::new(),
            )
        };
        let count = (ids.len() + groups.len()) as u64;
        progress.begin("Loading", if count > 1 { count } else { 0 })?;
        let singles = ids.iter().map(|id| progress.advance(0).map(|()| load(id)));
        let handles: Vec<Handle> =
            groups.into_iter().map(Ok).chain(singles).collect::<Result<_>>()?;
        for handle in &handles {
            // To wait for it would reorder the queue, and wake this thread as each handle ends.
            while handle.state() == loader::LoadState::Loading {
                progress.advance(0)?;
                std::thread::sleep(POLL);
            }
            progress.advance(1)?;
        }
        let has = |id, bundle| {
            self.assets
                .bundles(id)
                .is_some_and(|bundles| bundles.names().any(|name| fold::is_any(name, &[bundle])))
        };
        let idle = bundles.iter().filter(|&&bundle| !ids.iter().any(|id| has(id, bundle)));
        let all = self.assets.streamable().combine(&handles, LoadOptions::new());
        let mut absent = Vec::new();
        let mut set_aside = |by: &str, import: &str| {
            absent.push((import.to_owned(), by.to_owned()));
            None
        };
        let others: Vec<String> =
            all.iter().flat_map(|all| all.warnings_with(&mut set_aside)).collect();
        let absent: Vec<Problem> =
            absent.iter().map(|(import, by)| absent_import(build, import, by)).collect();
        Ok(idle
            .map(|bundle| format!("None of these assets has a bundle {bundle}"))
            .chain(others)
            .chain(problem::summarize(&absent))
            .collect())
    }
}

/// The loader knows only that an import has no file. The build can tell why.
fn absent_import(build: &Build, import: &str, by: &str) -> Problem {
    let registry = build.registry();
    let cause = match registry.find(import).filter(|&package| registry.ships(package)) {
        Some(package) if build.left_out_by(package).is_some() => {
            "not loaded, because staging leaves it out"
        }
        Some(_) => {
            "not loaded, because this build has no file for it, although the registry lists it"
        }
        None => "not loaded, because it is no part of this build",
    };
    Problem::new(
        "import",
        format!("{import} (imported by {})", PackageName(by).short_name()),
        cause,
    )
}

/// Whether the bytes of any of its packages can be read.
pub(crate) fn has_package_data(build: &Build) -> bool {
    /// How many packages are looked for to learn whether a build has loose ones.
    const PROBES: usize = 64;
    let registry = build.registry();
    let is_readable =
        |package: PackageId| PackageFiles::find(build.mounts(), &registry.name(package)).is_some();
    let shipped = registry.packages().filter(|&package| build.shipped_bytes(package).is_some());
    let spread = registry.packages().step_by(registry.packages().len() / PROBES + 1);
    shipped.take(PROBES).chain(spread).any(is_readable)
}
