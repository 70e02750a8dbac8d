//! The memory that packages take, worked out from their files.
//!
//! *Resident* is headers and exports, with the inline mips. *Fully streamed* adds all bulk data.

use super::Build;
use crate::caveat::Input;
use crate::name::{PackageName, fold};
use crate::registry::{LoadSizes, Origin, PackageId};
use crate::{Cause, Value};
use std::sync::OnceLock;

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
    gaps: Vec<Option<Cause>>,
}

/// What is worked out once the packages have been read.
#[derive(Debug, Default)]
pub(super) struct MemoryCache {
    loads: OnceLock<LoadSizes>,
    /// Resident, and fully streamed.
    sums: [OnceLock<MemorySums>; 2],
}

impl Build {
    /// What loads with each package: what its cooked header imports where that was read, and else its
    /// hard references. It waits for the pass over all packages.
    pub(crate) fn loads(&self) -> &LoadSizes {
        let imports = self
            .contents_unless_stopped()
            .map(|contents| contents.against_registry.imports.clone());
        self.memory.loads.get_or_init(|| {
            LoadSizes::following(self.shared_registry(), imports.unwrap_or_default())
        })
    }

    /// Of this package alone. It waits for the pass over all packages.
    pub(crate) fn own_memory(&self, package: PackageId, kind: MemoryKind) -> Value {
        let summary = self.package_summary(package);
        let fault = self.cause_for(Input::OwnFiles, package);
        let why = match (summary, kind) {
            _ if fault == Some(Cause::Stale) => return Value::Unknown(Cause::Stale),
            // The header and the exports were read, so any fault is in the bulk data.
            (Ok(summary), MemoryKind::Resident) => return Value::Known(summary.resident_bytes),
            (Ok(summary), MemoryKind::FullyStreamed) => {
                return Value::Known(summary.resident_bytes.saturating_add(summary.bulk_bytes))
                    .at_least(fault);
            }
            (Err(why), _) => why,
        };
        let may_hold_several_formats = self.has_several_texture_formats()
            && self.registry().main_asset(package).is_none_or(|asset| {
                asset.class().contains("Texture") || asset.class() == "MapBuildDataRegistry"
            });
        let size = self.registry().size(package);
        let bytes = match kind {
            _ if why == Cause::NotCooked || may_hold_several_formats => None,
            // A container's index has the sizes of its files even without the container's data.
            MemoryKind::Resident => self.load_sizes().without_bulk(package),
            MemoryKind::FullyStreamed => size.max(self.load_sizes().without_bulk(package)),
        };
        Value::known_or(bytes, || why).at_least(fault)
    }

    fn has_several_texture_formats(&self) -> bool {
        let platform = &self.info().platform;
        fold::contains(platform, "Multi") || fold::is_any(platform, &["Android", "AndroidClient"])
    }

    /// Why loading a package may bring more than the packages that it is known to refer to.
    pub(crate) fn unknown_imports(&self, package: PackageId) -> Option<Cause> {
        let registry = self.registry();
        if self.package_summary(package).is_err() && !self.takes_no_room(package) {
            // Without its header there are only the registry's references to go by, if there are any.
            let without_references = registry.reference_origin() == Some(Origin::Derived);
            let cause = registry
                .is_unread_cell(package)
                .then_some(Cause::UnreadCells)
                .or(self.cause_for(Input::OwnFiles, package));
            if cause.is_some() || without_references {
                return cause.or(Some(Cause::PackageFiles));
            }
        }
        // In a whole game's cook, what was not cooked is not loaded either.
        if !self.info().is_dlc() && registry.size_origin() == Some(Origin::Recorded) {
            return None;
        }
        let is_absent = |import: PackageId| {
            !registry.is_loadable(import) && !PackageName(&registry.name(import)).is_native()
        };
        registry
            .imports(package)
            .any(is_absent)
            .then_some(Cause::Import)
            .or(self.cause(Input::Imports))
    }

    fn memory_sums(&self, kind: MemoryKind) -> &MemorySums {
        // The pass uses the thread pool, so it must not run inside the cell's lock.
        let loads = self.loads();
        self.memory.sums[kind as usize].get_or_init(|| {
            let packages = (0..self.registry().package_limit() as u32).map(PackageId);
            let term = |package| match self.takes_no_room(package) {
                true => (0, None),
                false => {
                    let own = self.own_memory(package, kind);
                    let gap = own.cause().or_else(|| self.unknown_imports(package));
                    (own.number().unwrap_or(0), gap)
                }
            };
            let (sizes, mut gaps): (Vec<_>, Vec<_>) = packages.map(term).unzip();
            let sums = loads.of_sizes(sizes.into_iter());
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
            (None, _) => Value::Unknown(Cause::Record),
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
        let summed = || self.memory.sums[kind as usize].get();
        self.has_settled_contents()
            && (self.own_memory(package, kind).number().is_none()
                || summed().is_some_and(|memory| memory.sums.is_ready(package)))
    }
}
