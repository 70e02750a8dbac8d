//! A list of the assets of one base class, loaded or not.

use std::sync::Arc;

use super::{AssetData, Loaded, SoftObjectPath, StreamableManager};
use crate::registry::{AssetFilter, ClassTree, Registry};

/// Unreal's `UObjectLibrary`.
///
/// ```
/// use cookscope::loader::{ObjectLibrary, StreamableManager};
///
/// let project = cookscope::sample::project()?;
/// let build = project.open(&project.builds()[0], &Default::default(), &Default::default())?;
/// let manager = StreamableManager::new(build.shared_mounts(), 2);
///
/// let mut heroes = ObjectLibrary::new(manager, build.shared_registry(), "HeroData");
/// assert_eq!(heroes.load_asset_data(&["/Game/Heroes"]), 8);
/// assert!(heroes.objects().is_empty());
/// assert_eq!(heroes.load_from_asset_data(), 8);
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Debug)]
pub struct ObjectLibrary {
    manager: StreamableManager,
    registry: Arc<Registry>,
    base_class: String,
    holds_blueprints: bool,
    is_weak: bool,
    is_fully_loaded: bool,
    data: Vec<AssetData>,
    /// A weak library has only the paths.
    objects: Vec<(SoftObjectPath, Option<Loaded>)>,
}

impl ObjectLibrary {
    /// For assets of a class and its subclasses. It keeps what it loads in memory.
    pub fn new(manager: StreamableManager, registry: Arc<Registry>, base_class: &str) -> Self {
        Self {
            manager,
            registry,
            base_class: base_class.to_owned(),
            holds_blueprints: false,
            is_weak: false,
            is_fully_loaded: false,
            data: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// Makes it a library of Blueprints that derive from the base class.
    #[must_use]
    pub fn of_blueprints(self) -> Self {
        Self { holds_blueprints: true, ..self }
    }

    /// Makes it keep nothing in memory.
    #[must_use]
    pub fn weak(self) -> Self {
        Self { is_weak: true, ..self }
    }

    /// Replaces the list with the registry's fitting assets in these folders and below, and returns
    /// their number. It loads nothing.
    pub fn load_asset_data(&mut self, folders: &[&str]) -> usize {
        let filter = folders.iter().fold(AssetFilter::new(), |filter, folder| filter.under(folder));
        let of_class =
            if self.holds_blueprints { AssetFilter::blueprint_of } else { AssetFilter::kind_of };
        let found = if folders.is_empty() {
            Vec::new()
        } else {
            self.registry.query(&of_class(filter, &self.base_class))
        };
        self.data = found.into_iter().map(|asset| AssetData::new(&self.registry, asset)).collect();
        self.data.len()
    }

    /// The list, sorted by package.
    pub fn asset_data(&self) -> &[AssetData] {
        &self.data
    }

    /// Loads all that is in the list, waits, and returns how many loaded. From then until
    /// [`Self::clear`], this and [`Self::load_from_folders`] do nothing and return 0.
    pub fn load_from_asset_data(&mut self) -> usize {
        if std::mem::replace(&mut self.is_fully_loaded, true) {
            return 0;
        }
        let Ok(handle) = self.manager.request_sync(&self.data) else { return 0 };
        let loaded: Vec<Loaded> = handle.objects().into_iter().flatten().collect();
        let mut known: foldhash::HashSet<_> =
            self.objects.iter().map(|(path, _)| path.clone()).collect();
        for object in loaded.iter().filter(|object| known.insert(object.package_name().into())) {
            self.keep(object);
        }
        loaded.len()
    }

    /// [`Self::load_asset_data`], and then [`Self::load_from_asset_data`].
    pub fn load_from_folders(&mut self, folders: &[&str]) -> usize {
        if !self.is_fully_loaded {
            self.load_asset_data(folders);
        }
        self.load_from_asset_data()
    }

    fn keep(&mut self, object: &Loaded) {
        self.objects.push((object.package_name().into(), (!self.is_weak).then(|| object.clone())));
    }

    /// Returns false, and adds nothing, for an object that it has or that is of another class.
    pub fn add_object(&mut self, object: &Loaded) -> bool {
        let (tree, name) = (ClassTree::new(&self.registry), object.package_name());
        let fits = match self.holds_blueprints {
            true => {
                let class = self.registry.find(name).and_then(|package| tree.generated(package));
                class.is_some_and(|class| tree.derives(class, &self.base_class))
            }
            false => object
                .identity
                .assets
                .iter()
                .any(|asset| tree.derives(&asset.class, &self.base_class)),
        };
        let is_known = |(path, _): &(SoftObjectPath, _)| path.package().eq_ignore_ascii_case(name);
        let is_added = fits && !self.objects.iter().any(is_known);
        if is_added {
            self.keep(object);
        }
        is_added
    }

    /// Its objects. Those of a weak library that have left memory are left out.
    pub fn objects(&self) -> Vec<Loaded> {
        let object = |(path, held): &(_, Option<Loaded>)| {
            held.clone().or_else(|| self.manager.resolve(path))
        };
        self.objects.iter().filter_map(object).collect()
    }

    /// Empties the list and lets go of the objects, so that it can be loaded again.
    pub fn clear(&mut self) {
        (self.data, self.objects, self.is_fully_loaded) = (Vec::new(), Vec::new(), false);
    }
}
