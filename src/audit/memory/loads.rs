//! What loads with each package, and the memory that this takes, worked out from the files.
//!
//! *Resident* is headers and exports, with the inline mips. *Fully streamed* adds all bulk data.

use std::sync::{Arc, OnceLock};

use super::{MemoryUse, OwnMemory};
use crate::audit::contents::Contents;
use crate::audit::links::places::Edge;
use crate::audit::{Measure, contents, figure};
use crate::caveat::Input;
use crate::name::{PackageName, fold};
use crate::registry::{LoadSizes, Origin, PackageId};
use crate::{Build, Cause, Progress, Result, Value};

/// What each package loads: what its cooked header imports where that was read, and else its hard references.
#[derive(Clone)]
pub(crate) struct Loads {
    pub graph: Arc<LoadSizes>,
    /// For resident memory, fully streamed memory and the number of packages.
    sums: Arc<[OnceLock<Sums>; 3]>,
}

/// What is summed over a load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weight {
    Resident,
    FullyStreamed,
    Packages,
}

impl Weight {
    /// What this package alone adds.
    fn of(self, build: &Build, package: PackageId) -> Value {
        match self {
            Self::Resident => own_memory(build, package, Measure::Resident),
            Self::FullyStreamed => own_memory(build, package, Measure::FullyStreamed),
            Self::Packages if build.takes_no_room(package) => Value::Unknown(Cause::NotCooked),
            Self::Packages => Value::Known(1),
        }
    }
}

/// One weight, summed over what each package loads.
struct Sums {
    bytes: LoadSizes,
    /// By package: why its sum is too low.
    gaps: Vec<Option<Cause>>,
}

impl Loads {
    /// The first call looks into every package.
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        Ok(Self::of(build, contents::read(build, progress)?))
    }

    pub fn known(build: &Build) -> Option<&Self> {
        Some(Self::of(build, contents::known(build)?))
    }

    fn of<'a>(build: &'a Build, contents: &Contents) -> &'a Self {
        build.cache.get_or_make(|| Self {
            graph: Arc::new(LoadSizes::following(
                build.shared_registry(),
                contents.against_registry.imports.clone(),
            )),
            sums: Arc::default(),
        })
    }

    /// The loads as they would be if these references were soft.
    pub fn without(&self, soft: &[Edge]) -> Self {
        if soft.is_empty() {
            self.clone()
        } else {
            Self { graph: Arc::new(self.graph.without(soft)), sums: Arc::default() }
        }
    }

    /// The memory of these assets and of all that they load, with each package counted once.
    pub fn memory_of(&self, build: &Build, assets: &[PackageId]) -> MemoryUse {
        let (packages, own) = (self.graph.closure(assets), OwnMemory::new(build));
        let gap = first_unknown_import(build, packages.iter().copied())
            .map_or(Value::Blank, Value::Unknown);
        let mut total = MemoryUse { packages: 0, resident: gap, fully_streamed: gap };
        packages.into_iter().for_each(|package| total.add(own.of(package)));
        total
    }

    /// These assets and all that they load, but for the packages that take no room.
    pub fn with(&self, build: &Build, assets: &[PackageId]) -> Vec<PackageId> {
        let mut all = self.graph.closure(assets);
        all.retain(|&package| !build.takes_no_room(package));
        all.sort_unstable();
        all
    }

    fn sums(&self, build: &Build, weight: Weight) -> &Sums {
        self.sums[weight as usize].get_or_init(|| {
            let term = |package| {
                if build.takes_no_room(package) {
                    return (0, None);
                }
                let own = weight.of(build, package);
                (own.counted(), own.cause().or_else(|| unknown_imports(build, package)))
            };
            let packages = (0..build.registry().package_limit() as u32).map(PackageId);
            let (sizes, mut gaps): (Vec<_>, Vec<_>) = packages.map(term).unzip();
            let bytes = self.graph.of_sizes(sizes.into_iter());
            bytes.spread(&mut gaps);
            Sums { bytes, gaps }
        })
    }

    /// The weight of a package and of all that it loads, with each package counted once.
    pub fn total(&self, build: &Build, package: PackageId, weight: Weight) -> Value {
        if let unknown @ Value::Unknown(_) = weight.of(build, package) {
            return unknown;
        }
        let Sums { bytes, gaps } = self.sums(build, weight);
        match (bytes.total(package), gaps[package.index()]) {
            (None, _) => Value::Unknown(Cause::Record),
            (Some(bytes), Some(gap)) => Value::AtLeast(bytes, gap),
            (Some(bytes), None) => Value::Known(bytes),
        }
    }

    /// Works out [`Self::total`] for many packages at once.
    pub fn prepare(
        &self,
        build: &Build,
        weight: Weight,
        packages: impl Iterator<Item = PackageId>,
    ) {
        let is_known = |&package: &PackageId| weight.of(build, package).number().is_some();
        self.sums(build, weight).bytes.prepare(packages.filter(is_known));
    }

    /// Whether [`Self::total`] would answer at once.
    pub fn is_ready(&self, build: &Build, package: PackageId, weight: Weight) -> bool {
        weight.of(build, package).number().is_none()
            || self.sums[weight as usize].get().is_some_and(|sums| sums.bytes.is_ready(package))
    }
}

/// The resident memory of this package alone, or for any other measure its fully streamed memory.
pub(crate) fn own_memory(build: &Build, package: PackageId, measure: Measure) -> Value {
    let summary = contents::summary(build, package);
    let fault = build.cause_for(Input::OwnFiles, package);
    let why = match (summary, measure) {
        _ if fault == Some(Cause::Stale) => return Value::Unknown(Cause::Stale),
        // The header and the exports were read, so any fault is in the bulk data.
        (Ok(summary), Measure::Resident) => return Value::Known(summary.resident_bytes),
        (Ok(summary), _) => {
            return Value::Known(summary.resident_bytes.saturating_add(summary.bulk_bytes))
                .at_least(fault);
        }
        (Err(why), _) => why,
    };
    let may_hold_several_formats = has_several_texture_formats(build)
        && build.registry().main_asset(package).is_none_or(|asset| {
            asset.class().contains("Texture") || asset.class() == "MapBuildDataRegistry"
        });
    let size = build.registry().size(package);
    let bytes = match measure {
        _ if why == Cause::NotCooked || may_hold_several_formats => None,
        // A container's index has the sizes of its files even without the container's data.
        Measure::Resident => build.content.load_sizes.without_bulk(package),
        _ => size.max(build.content.load_sizes.without_bulk(package)),
    };
    Value::known_or(bytes, || why).at_least(fault)
}

fn has_several_texture_formats(build: &Build) -> bool {
    let platform = &build.info().platform;
    fold::contains(platform, "Multi") || fold::is_any(platform, &["Android", "AndroidClient"])
}

/// Why loading a package may bring more than the packages that it is known to refer to.
pub(crate) fn unknown_imports(build: &Build, package: PackageId) -> Option<Cause> {
    let registry = build.registry();
    if contents::summary(build, package).is_err() && !build.takes_no_room(package) {
        // Without its header there are only the registry's references to go by, if there are any.
        let without_references = registry.reference_origin() == Some(Origin::Derived);
        let cause = registry
            .is_unread_cell(package)
            .then_some(Cause::UnreadCells)
            .or(build.cause_for(Input::OwnFiles, package));
        if cause.is_some() || without_references {
            return cause.or(Some(Cause::PackageFiles));
        }
    }
    // In a whole game's cook, what was not cooked is not loaded either.
    if !build.info().is_dlc() && registry.size_origin() == Some(Origin::Recorded) {
        return None;
    }
    let is_absent = |import: PackageId| {
        !registry.is_loadable(import) && !PackageName(&registry.name(import)).is_native()
    };
    registry
        .imports(package)
        .any(is_absent)
        .then_some(Cause::Import)
        .or(build.cause(Input::Imports))
}

/// The first reason why more may load with these packages than is known.
pub(crate) fn first_unknown_import(
    build: &Build,
    packages: impl IntoIterator<Item = PackageId>,
) -> Option<Cause> {
    let causes = figure::of_each_package(build, "unknown imports", |package| {
        unknown_imports(build, package).map_or(Value::Blank, Value::Unknown)
    });
    packages.into_iter().find_map(|package| causes.get(package.index())?.cause())
}
