//! The memory that packages take, worked out from their files.
//!
//! *Resident* is headers and exports, with the inline mips. *Fully streamed* adds all bulk data.

use super::{Build, Missing, Value};
use crate::name::{PackageName, fold};
use crate::registry::{LoadSizes, Origin, PackageId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemoryKind {
    Resident,
    FullyStreamed,
}

/// One kind of memory, summed over what each package loads.
#[derive(Debug)]
pub(super) struct MemorySums {
    sums: LoadSizes,
    /// By package: why its sum is too low.
    gaps: Vec<Option<Missing>>,
}

impl Build {
    /// Of this package alone. It waits for the pass over all packages.
    pub(crate) fn own_memory(&self, package: PackageId, kind: MemoryKind) -> Value {
        let why = match self.package_summary(package) {
            Ok(summary) if kind == MemoryKind::Resident => {
                return Value::Known(summary.resident_bytes);
            }
            Ok(summary) => {
                return Value::Known(summary.resident_bytes.saturating_add(summary.bulk_bytes));
            }
            Err(why) => why,
        };
        let may_hold_several_formats = self.has_several_texture_formats()
            && self.registry().main_asset(package).is_none_or(|asset| {
                asset.class().contains("Texture") || asset.class() == "MapBuildDataRegistry"
            });
        let size = self.registry().size(package);
        let bytes = match kind {
            _ if why == Missing::NotCooked || may_hold_several_formats => None,
            MemoryKind::Resident => self.listed_resident_bytes(package),
            MemoryKind::FullyStreamed => size.max(self.listed_resident_bytes(package)),
        };
        Value::known_or(bytes, || why)
    }

    /// From the sizes of its files, which a container's index has even without the container's data.
    pub(crate) fn listed_resident_bytes(&self, package: PackageId) -> Option<u64> {
        // A snapshot has the whole size in this place where the split was not known.
        self.load_sizes().without_bulk(package).filter(|&bytes| {
            !self.is_snapshot()
                || Some(bytes) < self.registry().size(package)
                || self.shipped_bytes(package).is_some()
        })
    }

    fn has_several_texture_formats(&self) -> bool {
        let platform = &self.info().platform;
        fold::contains(platform, "Multi") || fold::is_any(platform, &["Android", "AndroidClient"])
    }

    /// Why loading a package may bring more than the packages that it is known to refer to.
    pub(crate) fn unknown_imports(&self, package: PackageId) -> Option<Missing> {
        let registry = self.registry();
        // In a whole game's cook, what was not cooked is not loaded either.
        if !self.info().is_dlc() && registry.size_origin() == Some(Origin::Recorded) {
            return None;
        }
        let is_absent = |import: PackageId| {
            !registry.is_loadable(import) && !PackageName(&registry.name(import)).is_native()
        };
        let is_unread = || matches!(self.package_summary(package), Err(Missing::Unreadable));
        if registry.reference_origin() == Some(Origin::Derived) && is_unread() {
            return Some(Missing::Unreadable);
        }
        registry.imports(package).any(is_absent).then_some(Missing::Import)
    }

    fn memory_sums(&self, kind: MemoryKind) -> &MemorySums {
        // The pass uses the thread pool, so it must not run inside the cell's lock.
        self.contents_unless_stopped();
        self.content.memory[kind as usize].get_or_init(|| {
            let packages = (0..self.registry().package_limit() as u32).map(PackageId);
            let term = |package| match self.takes_no_room(package) {
                true => (0, None),
                false => {
                    let own = self.own_memory(package, kind);
                    let gap = own.missing().or_else(|| self.unknown_imports(package));
                    (own.number().unwrap_or(0), gap)
                }
            };
            let (sizes, mut gaps): (Vec<_>, Vec<_>) = packages.map(term).unzip();
            let sums = self.load_sizes().of_sizes(sizes.into_iter());
            sums.spread(&mut gaps);
            MemorySums { sums, gaps }
        })
    }

    /// Of a package and all that it reaches over hard references, each once.
    pub(crate) fn memory(&self, package: PackageId, kind: MemoryKind) -> Value {
        if let unknown @ Value::Unknown(_) = self.own_memory(package, kind) {
            return unknown;
        }
        let MemorySums { sums, gaps } = self.memory_sums(kind);
        match (sums.total(package), gaps[package.index()]) {
            (None, _) => Value::Unknown(Missing::Record),
            (Some(bytes), Some(gap)) => Value::AtLeast(bytes, gap),
            (Some(bytes), None) => Value::Known(bytes),
        }
    }

    pub(crate) fn prepare_memory(
        &self,
        kind: MemoryKind,
        packages: impl Iterator<Item = PackageId>,
    ) {
        self.contents_unless_stopped();
        let is_known = |&package: &PackageId| self.own_memory(package, kind).number().is_some();
        self.memory_sums(kind).sums.prepare(packages.filter(is_known));
    }

    /// Whether [`Self::memory`] would answer at once.
    pub(crate) fn has_memory_ready(&self, package: PackageId, kind: MemoryKind) -> bool {
        let summed = || self.content.memory[kind as usize].get();
        self.has_settled_contents()
            && (self.own_memory(package, kind).number().is_none()
                || summed().is_some_and(|memory| memory.sums.is_ready(package)))
    }
}
