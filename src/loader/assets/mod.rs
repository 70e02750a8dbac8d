//! The asset manager of a running game: it knows the primary assets, and loads them by id.

pub(crate) mod bundles;
mod chunks;
mod data;
mod scan;
mod states;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use bundles::{BundleChange, BundleData, BundleQuery};
pub use chunks::ChunkInstaller;
pub use data::AssetData;
use foldhash::HashMap;
use parking_lot::{Mutex, MutexGuard};

use super::{Loaded, SoftObjectPath, StreamableManager};
use crate::manage::Redirects;
use crate::name::PrimaryAssetId;
use crate::registry::Registry;

static CURRENT: Mutex<Option<AssetManager>> = Mutex::new(None);

/// Unreal's `UAssetManager`. Clones share one state, and any thread may use them.
///
/// ```
/// use cookscope::loader::{LoadOptions, StreamableManager};
/// use cookscope::name::PrimaryAssetId;
///
/// let project = cookscope::sample::project()?;
/// let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
/// let assets = build.asset_manager(StreamableManager::new(build.shared_mounts(), 2));
///
/// let hero = [PrimaryAssetId::new("Hero", "DA_Warden")];
/// assets.load(&hero, &["Menu"], LoadOptions::new()).wait();
/// let in_menu = assets.streamable().resident_bytes();
/// assets.load(&hero, &["Game"], LoadOptions::new()).wait();
/// assets.tick();
/// assert!(assets.streamable().resident_bytes() > in_menu);
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Clone)]
pub struct AssetManager(Arc<Inner>);

struct Inner {
    streamable: StreamableManager,
    known: Mutex<Dictionary>,
    /// Taken before `known`, and before the streamable manager's lock.
    states: Mutex<BTreeMap<PrimaryAssetId, states::States>>,
}

struct Dictionary {
    registry: Arc<Registry>,
    entries: BTreeMap<PrimaryAssetId, RegisteredAsset>,
    /// By package name in lower case.
    by_package: HashMap<String, PrimaryAssetId>,
    scanned_types: Vec<String>,
    redirects: Redirects,
    installer: Option<Arc<dyn ChunkInstaller>>,
    hooks: Option<Arc<dyn StartupHooks>>,
}

enum RegisteredAsset {
    OnDisk(AssetData),
    Dynamic(SoftObjectPath, BundleData),
}

/// What a game overrides to take part in starting up. Each does nothing unless it is overridden.
/// The hooks for labels and cooking are in [`manage::Hooks`](crate::manage::Hooks).
pub trait StartupHooks: Send + Sync + 'static {
    /// Like `StartInitialLoading`: the place for extra scans.
    fn start_initial_loading(&self, _assets: &AssetManager) {}

    /// Like `FinishInitialLoading`: the place to finish what must be loaded first.
    fn finish_initial_loading(&self, _assets: &AssetManager) {}

    /// Like `PostInitialAssetScan`: every primary asset is known by now.
    fn post_initial_asset_scan(&self, _assets: &AssetManager) {}

    /// Like `PreBeginPIE`: called by [`AssetManager::begin_play`], to preload what is expensive.
    fn pre_begin_play(&self, _assets: &AssetManager) {}
}

impl RegisteredAsset {
    fn path(&self) -> SoftObjectPath {
        match self {
            Self::OnDisk(data) => data.path(),
            Self::Dynamic(path, _) => path.clone(),
        }
    }

    fn bundles(&self) -> BundleData {
        match self {
            Self::OnDisk(data) => data.bundles(),
            Self::Dynamic(_, bundles) => bundles.clone(),
        }
    }

    fn data(&self) -> Option<AssetData> {
        if let Self::OnDisk(data) = self { Some(data.clone()) } else { None }
    }
}

impl Dictionary {
    /// A redirect is tried only for an id that is not known.
    fn find(&self, id: &PrimaryAssetId) -> Option<(&PrimaryAssetId, &RegisteredAsset)> {
        self.entries
            .get_key_value(id)
            .or_else(|| self.entries.get_key_value(&self.redirects.id(id)?))
    }

    fn redirected(&self, path: &SoftObjectPath) -> SoftObjectPath {
        path.moved_to(self.redirects.package(path.package()))
    }

    fn at_path(&self, path: &SoftObjectPath) -> Option<(&PrimaryAssetId, &RegisteredAsset)> {
        let known = |package: &str| self.by_package.get(&package.to_ascii_lowercase());
        let id = known(path.package()).or_else(|| known(self.redirects.package(path.package())))?;
        self.entries.get_key_value(id)
    }

    fn of_type<'a>(
        &'a self,
        asset_type: &'a str,
    ) -> impl Iterator<Item = (&'a PrimaryAssetId, &'a RegisteredAsset)> {
        self.entries
            .range(PrimaryAssetId::new(asset_type, "")..)
            .take_while(move |(id, _)| id.is_a(asset_type))
    }
}

impl AssetManager {
    /// One that knows no primary asset yet: see [`Self::apply_settings`] and [`Self::scan_paths`].
    /// [`Build::asset_manager`](crate::Build::asset_manager) gives one that knows a build's.
    pub fn new(streamable: StreamableManager, registry: Arc<Registry>) -> Self {
        let known = Dictionary {
            registry,
            entries: BTreeMap::new(),
            by_package: HashMap::default(),
            scanned_types: Vec::new(),
            redirects: Redirects::default(),
            installer: None,
            hooks: None,
        };
        Self(Arc::new(Inner { streamable, known: Mutex::new(known), states: Mutex::default() }))
    }

    fn known(&self) -> MutexGuard<'_, Dictionary> {
        self.0.known.lock()
    }

    /// Runs the three start-up hooks in the engine's order, and keeps the fourth for [`Self::begin_play`].
    pub fn start(&self, hooks: impl StartupHooks) {
        let hooks = Arc::new(hooks);
        self.known().hooks = Some(hooks.clone());
        hooks.start_initial_loading(self);
        hooks.finish_initial_loading(self);
        hooks.post_initial_asset_scan(self);
    }

    /// Runs [`StartupHooks::pre_begin_play`].
    pub fn begin_play(&self) {
        let hooks = self.known().hooks.clone();
        hooks.inspect(|hooks| hooks.pre_begin_play(self));
    }

    /// The one that was [made current](Self::set_current) for the whole process, if any is.
    pub fn current() -> Option<Self> {
        CURRENT.lock().clone()
    }

    /// Sets what [`Self::current`] gives, and returns what it gave before.
    pub fn set_current(manager: Option<Self>) -> Option<Self> {
        std::mem::replace(&mut CURRENT.lock(), manager)
    }

    /// What it loads through.
    pub fn streamable(&self) -> &StreamableManager {
        &self.0.streamable
    }

    /// The same as [`StreamableManager::tick`].
    pub fn tick(&self) {
        self.streamable().tick();
    }

    /// The registry that it scans.
    pub fn registry(&self) -> Arc<Registry> {
        self.known().registry.clone()
    }

    /// Later scans read this registry, such as one that a DLC has grown. What is known stays.
    pub fn set_registry(&self, registry: Arc<Registry>) {
        self.known().registry = registry;
    }

    /// The types that have a primary asset, sorted.
    pub fn types(&self) -> Vec<String> {
        let known = self.known();
        let mut types: Vec<&str> = known.entries.keys().map(PrimaryAssetId::asset_type).collect();
        types.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        types.into_iter().map(str::to_owned).collect()
    }

    /// The primary assets of a type, sorted.
    pub fn ids(&self, asset_type: &str) -> Vec<PrimaryAssetId> {
        self.known().of_type(asset_type).map(|(id, _)| id.clone()).collect()
    }

    /// The id under which a primary asset is known: this one, or the one that it is redirected to.
    /// Every method that takes an id follows redirects in this way.
    pub fn resolve_id(&self, id: &PrimaryAssetId) -> Option<PrimaryAssetId> {
        self.known().find(id).map(|(id, _)| id.clone())
    }

    /// A path after the settings' `AssetPathRedirects`.
    pub fn redirected_path(&self, path: &SoftObjectPath) -> SoftObjectPath {
        self.known().redirected(path)
    }

    /// A primary asset's own path. A dynamic one may have none.
    pub fn path(&self, id: &PrimaryAssetId) -> Option<SoftObjectPath> {
        self.known().find(id).map(|(_, entry)| entry.path()).filter(|path| !path.is_null())
    }

    /// The primary asset that a path belongs to.
    pub fn id_for_path(&self, path: &SoftObjectPath) -> Option<PrimaryAssetId> {
        self.known().at_path(path).map(|(id, _)| id.clone())
    }

    /// The id that a scan gave an asset, or else the one in its tags.
    pub fn id_from_data(&self, data: &AssetData) -> Option<PrimaryAssetId> {
        self.id_for_path(&data.path()).or_else(|| data.tagged_id())
    }

    /// What the registry says of a primary asset. It has nothing on a dynamic one.
    pub fn data(&self, id: &PrimaryAssetId) -> Option<AssetData> {
        self.known().find(id)?.1.data()
    }

    /// The same for each primary asset of a type.
    pub fn data_list(&self, asset_type: &str) -> Vec<AssetData> {
        self.known().of_type(asset_type).filter_map(|(_, entry)| entry.data()).collect()
    }

    /// What the registry says of any asset, after redirects.
    pub fn data_for_path(&self, path: &SoftObjectPath) -> Option<AssetData> {
        let known = self.known();
        let (registry, path) = (&known.registry, known.redirected(path));
        let package = registry.find(path.package())?;
        let named =
            registry.assets(package).find(|asset| asset.name().eq_ignore_ascii_case(path.asset()));
        Some(AssetData::new(registry, named.or(registry.main_asset(package))?))
    }

    /// A primary asset's bundles.
    pub fn bundles(&self, id: &PrimaryAssetId) -> Option<BundleData> {
        self.known().find(id).map(|(_, entry)| entry.bundles())
    }

    /// A primary asset's own object, if it is in memory, whatever loaded it.
    pub fn object(&self, id: &PrimaryAssetId) -> Option<Loaded> {
        self.streamable().resolve(&self.path(id)?)
    }

    /// For each path that is a primary asset, merges in those of its bundles whose names `data` has
    /// already, until nothing is new.
    pub fn expand_bundle_data(&self, data: &mut BundleData) {
        let names: Vec<String> = data.names().map(str::to_owned).collect();
        let mut open: Vec<SoftObjectPath> =
            names.iter().flat_map(|name| data.paths(name)).cloned().collect();
        let (known, mut seen) = (self.known(), foldhash::HashSet::default());
        while let Some(path) = open.pop() {
            if let Some((_, entry)) = known.at_path(&path).filter(|&(id, _)| seen.insert(id)) {
                let asset_bundles = entry.bundles();
                for name in &names {
                    data.add(name, asset_bundles.paths(name));
                    open.extend(asset_bundles.paths(name).cloned());
                }
            }
        }
    }
}

impl fmt::Debug for AssetManager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssetManager({} primary assets)", self.known().entries.len())
    }
}
