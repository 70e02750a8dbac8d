//! Reads packages through a mount engine that may change while it is read.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Package, PackageAsset, PackageSource};
use crate::mount::{File, MountEngine, StoredPackages, path, with_read_ahead};
use crate::name::ObjectPath;
use crate::registry::{ContainerImports, Headers, Registry};
use crate::{FormatError, Result};

/// A [`MountEngine`] that threads share. A read sees the mounts as they were when it began.
#[derive(Clone, Debug)]
pub struct SharedMounts(Arc<MountedState>);

#[derive(Debug)]
struct MountedState {
    engine: Mutex<MountEngine>,
    current: Mutex<Arc<Snapshot>>,
}

#[derive(Debug)]
struct Snapshot {
    headers: Headers,
    /// Before 5.3, only the container header lists a chunk's imports, and by id.
    imports: OnceLock<ContainerImports>,
    stored: OnceLock<StoredPackages>,
}

impl SharedMounts {
    /// The engine keeps its listeners.
    pub fn new(engine: MountEngine) -> Self {
        let current = Mutex::new(Snapshot::of(&engine));
        Self(Arc::new(MountedState { engine: Mutex::new(engine), current }))
    }

    /// Mounts, unmounts or registers. What is loaded already stays as it is.
    pub fn edit<T>(&self, change: impl FnOnce(&mut MountEngine) -> T) -> T {
        let mut engine = self.0.engine.lock();
        let outcome = change(&mut engine);
        *self.0.current.lock() = Snapshot::of(&engine);
        outcome
    }

    /// A copy of the engine as it is now, for other files such as bulk data.
    pub fn engine(&self) -> MountEngine {
        self.snapshot().headers.engine().clone()
    }

    fn snapshot(&self) -> Arc<Snapshot> {
        self.0.current.lock().clone()
    }
}

impl PackageSource for SharedMounts {
    fn read(&self, package: &str) -> Result<Option<Package>> {
        let snapshot = self.snapshot();
        // Its header and its exports lie side by side, so their container is opened once.
        with_read_ahead(|| {
            snapshot.find(package).map(|file| snapshot.read(package, &file)).transpose()
        })
    }

    fn has(&self, package: &str) -> bool {
        self.snapshot().find(package).is_some()
    }
}

impl Snapshot {
    fn of(engine: &MountEngine) -> Arc<Self> {
        let headers = Headers::new(engine);
        Arc::new(Self { headers, imports: OnceLock::new(), stored: OnceLock::new() })
    }

    fn find(&self, package: &str) -> Option<File<'_>> {
        self.headers.engine().find_package(package)
    }

    fn read(&self, name: &str, file: &File<'_>) -> Result<Package> {
        let exports = file.chunk().is_none().then(|| file.path()).flatten();
        let exports = exports.and_then(|header| {
            self.headers.engine().find(&[path::stem(&header), ".uexp"].concat())
        });
        let bytes = file.read_with(exports.as_ref())?;
        let parsed = match self.headers.parse(file, &bytes) {
            // Games of Unreal Engine 4 vary this header. Their container header lists the imports.
            Err(_) if file.is_ue4_package_chunk() => None,
            parsed => Some(parsed?),
        };
        let mut package = Package::new(name, bytes);
        package.container = file.mount().map(|mount| mount.name().to_owned());

        let mut imports = Vec::new();
        if let Some(parsed) = parsed {
            if file.chunk().is_none() && exports.is_none() && parsed.size >= package.bytes.len() {
                return Err(file.refused()(FormatError::refused("its .uexp file is missing")));
            }
            package.name = parsed.name.unwrap_or(package.name);
            package.header_size = Some(parsed.size.min(package.bytes.len()));
            package.assets.extend(parsed.header.assets.into_iter().map(|asset| PackageAsset {
                class: ObjectPath::parse(&asset.class).short_name().to_owned(),
                name: asset.name,
            }));
            let needed = parsed.header.dependencies.into_iter().filter(|to| to.hard && to.in_game);
            imports.extend(needed.map(|to| to.package));
        }
        if let Some((id, _)) = file.chunk().filter(|_| imports.is_empty()) {
            imports = self.listed_imports(id.owner());
        }
        package.set_imports(imports.into_iter());
        Ok(package)
    }

    fn listed_imports(&self, package: u64) -> Vec<String> {
        let all = self.imports.get_or_init(|| self.headers.container_imports(&mut Vec::new()));
        let name = |&id: &u64| {
            let stored = self.stored();
            let name = stored.find(id).and_then(|package| stored.name(package));
            name.map_or_else(|| Registry::unnamed(id), str::to_owned)
        };
        all.of(package).into_iter().flatten().map(name).collect()
    }

    fn stored(&self) -> &StoredPackages {
        self.stored.get_or_init(|| StoredPackages::of(self.headers.engine()))
    }
}
