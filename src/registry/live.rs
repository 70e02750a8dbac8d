//! The registry of a running game, which grows as content is added.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::{Derivation, Joined, Registry};
use crate::mount::{self, MountEngine, MountEvent, StoredPackage, StoredPackages};
use crate::name::PackageName;
use crate::{Error, Progress, Result};

/// The registry as the engine keeps it: read at startup, and added to when a root is registered.
/// Mounting or unmounting a container alone does not change it. Clones share one state.
///
/// ```no_run
/// use cookscope::Progress;
/// use cookscope::mount::{MountEngine, MountOptions};
/// use cookscope::registry::LiveRegistry;
///
/// let progress = Progress::default();
/// let mut mounts = MountEngine::start("Windows/MyGame", "Windows", &MountOptions::default(), &progress)?;
/// let assets = LiveRegistry::start(&mut mounts)?;
///
/// mounts.mount("Downloads/Winter.pak", None, None)?;
/// mounts.register_root("/Winter/", "../../../MyGame/Plugins/Winter/Content/");
/// assets.wait_for_scans();
/// assert!(assets.current().find("/Winter/Maps/Glacier").is_some());
/// # Ok::<(), cookscope::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LiveRegistry(Arc<State>);

#[derive(Debug)]
struct State {
    current: Mutex<Arc<Registry>>,
    /// Held for the length of a change, so that readers never wait for one.
    changing: Mutex<()>,
    scans: Mutex<Vec<JoinHandle<()>>>,
    problems: Mutex<Vec<Error>>,
}

impl LiveRegistry {
    /// Reads the project's `AssetRegistry.bin` and appends that of each loaded plugin. From then
    /// on, each root that `engine` registers is scanned in the background.
    pub fn start(engine: &mut MountEngine) -> Result<Self> {
        let loaded = engine.plugins().iter().filter(|plugin| plugin.loaded && plugin.has_content);
        let folders =
            [engine.project()].into_iter().chain(loaded.map(|plugin| plugin.folder.as_str()));
        let files =
            folders.filter_map(|folder| engine.find(&mount::join(folder, Registry::FILE_NAME)));
        let parts = files.map(|file| Registry::read(&file).map(Arc::new)).collect::<Result<_>>()?;
        let state = State {
            current: Mutex::new(joined(parts)?),
            changing: Mutex::default(),
            scans: Mutex::default(),
            problems: Mutex::default(),
        };
        let registry = Self(Arc::new(state));

        let listening = Arc::downgrade(&registry.0);
        engine.on_event(move |engine, event| {
            if let (MountEvent::RootRegistered(root), Some(state)) = (event, listening.upgrade()) {
                let (registry, engine, root) = (Self(state.clone()), engine.clone(), root.clone());
                state.scans.lock().push(thread::spawn(move || {
                    let failure = registry.scan_now(&engine, &root, &Progress::default()).err();
                    registry.0.problems.lock().extend(failure);
                }));
            }
        });
        Ok(registry)
    }

    /// The assets that are known now. Later changes do not alter what this returns.
    pub fn current(&self) -> Arc<Registry> {
        self.0.current.lock().clone()
    }

    /// Adds the mounted packages under a folder such as `/MyPlugin/Maps`, before it returns.
    /// Cooked packages carry no tags, so [append](Self::append) a registry where there is one.
    pub fn scan_now(&self, engine: &MountEngine, folder: &str, progress: &Progress) -> Result<()> {
        let stored = &StoredPackages::of(engine);
        let wanted = |package: &StoredPackage| {
            stored.name(package).is_some_and(|name| PackageName(name).is_under(folder))
        };
        let _changing = self.0.changing.lock();
        let scanned = Derivation { engine, stored, wanted: &wanted, with_figures: false }
            .run(Joined::of(vec![self.current()])?, progress)?;
        *self.0.current.lock() = scanned.registry;
        self.0.problems.lock().extend(scanned.problems);
        Ok(())
    }

    /// Appends a registry file of the game. Its assets replace those with the same object path.
    pub fn append(&self, engine: &MountEngine, file: &str) -> Result<()> {
        let addition = Arc::new(Registry::read(&engine.open(file)?)?);
        let _changing = self.0.changing.lock();
        let grown = joined(vec![self.current(), addition])?;
        *self.0.current.lock() = grown;
        Ok(())
    }

    /// Whether a background scan is still running.
    pub fn is_scanning(&self) -> bool {
        self.0.scans.lock().iter().any(|scan| !scan.is_finished())
    }

    /// Waits for the background scans, and returns what any scan could not read since the last call.
    pub fn wait_for_scans(&self) -> Vec<Error> {
        let scans = std::mem::take(&mut *self.0.scans.lock());
        scans
            .into_iter()
            .for_each(|scan| scan.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        std::mem::take(&mut self.0.problems.lock())
    }
}

fn joined(mut parts: Vec<Arc<Registry>>) -> Result<Arc<Registry>> {
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    let merged = Registry::merged(&parts.iter().map(Arc::as_ref).collect::<Vec<_>>(), Vec::new());
    merged
        .map(Arc::new)
        .map_err(|source| Error::Format { path: "the joined registries".to_owned(), source })
}
