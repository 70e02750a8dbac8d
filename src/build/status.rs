//! Gives a figure its status, from the [inputs](Input) that it reads and the build's inventory.
//!
//! The registry and the mounts have bare numbers. Whatever is shown or checked comes from here, or
//! from a figure's reader, which asks here.

use std::sync::OnceLock;

use super::Build;
use crate::caveat::{self, Input};
use crate::name::PackageName;
use crate::registry::{Origin, PackageId, PrimaryIndex, Registry, UNKNOWN_CLASS};
use crate::{Cause, Value};

/// What the bytes of all containers are worked out from.
pub(crate) const SHIPPED_INPUTS: [Input; 3] =
    [Input::Packages, Input::Containers, Input::ContainerData];

/// What is worked out once for a build.
#[derive(Debug, Default)]
pub(super) struct StatusCache {
    /// By input: its cause, unless that comes from a pass over the files.
    causes: [OnceLock<Option<Cause>>; Input::ALL.len()],
    unshipped: OnceLock<Option<Cause>>,
    uncounted_maps: OnceLock<Vec<PackageId>>,
}

impl Build {
    /// Why an input is not whole, if it is not. A pass over the files counts once it has run.
    #[inline]
    pub(crate) fn cause(&self, input: Input) -> Option<Cause> {
        let on_opening = self.status.causes[input as usize].get_or_init(|| {
            caveat::cause_of(self.warnings(), input).or_else(|| cause_in_registry(self, input))
        });
        on_opening.or_else(|| match input {
            Input::ShaderFiles | Input::ShaderUsers => {
                caveat::cause_of(self.content.inventory.of_shaders.get()?, input)
            }
            _ => None,
        })
    }

    /// The same for the first of several.
    pub(crate) fn first_cause(&self, inputs: &[Input]) -> Option<Cause> {
        inputs.iter().find_map(|&input| self.cause(input))
    }

    /// The same where the input may be one package's own.
    #[inline]
    pub(crate) fn cause_for(&self, input: Input, package: PackageId) -> Option<Cause> {
        let own = match input {
            // A recorded size holds whatever became of the files.
            Input::OwnSize => {
                self.content.inventory.fault(package).filter(|_| has_derived_size(self, package))
            }
            Input::OwnCopies => self.content.inventory.fault(package),
            Input::OwnFiles => self.content.inventory.fault_inside(package),
            _ => None,
        };
        own.or_else(|| self.cause(input))
    }

    /// A package's own cooked bytes.
    #[inline]
    pub(crate) fn cooked_size(&self, package: PackageId) -> Value {
        match self.registry().size(package) {
            Some(bytes) => Value::Known(bytes).at_least(self.cause_for(Input::OwnSize, package)),
            None => Value::Unknown(why_no_size(self, package)),
        }
    }

    /// The bytes of all its packages, before compression.
    pub fn cooked_total(&self) -> Value {
        let registry = self.registry();
        // A DLC cook can have sizes and yet no cooked package, and then its total really is 0.
        let bytes =
            registry.has_sizes().then(|| registry.total_size(registry.packages()).unwrap_or(0));
        Value::known_or(bytes, || Cause::Sizes)
            .at_least(self.first_cause(&[Input::Packages, Input::Sizes]))
    }

    /// Its shipped size: all that its containers take, with shaders, other files, indexes and padding.
    pub fn shipped_total(&self) -> Value {
        match self.content.container_totals() {
            None => Value::Unknown(Cause::Containers),

            Some(totals) => Value::Known(totals.split.total())
                .at_least(shipped_cause(self).or(self.cause(Input::ContainerTotals))),
        }
    }
}

fn cause_in_registry(build: &Build, input: Input) -> Option<Cause> {
    let registry = build.registry();
    let cooked = || registry.cooked_packages();
    let is_unnamed = |package| registry.name(package).starts_with(Registry::UNNAMED);
    let (is_limited, cause) = match input {
        Input::Sizes => {
            let with_room = cooked().filter(|&package| build.left_out_by(package).is_none());
            return with_room.map(|package| build.cooked_size(package)).find_map(Value::cause);
        }
        // A runtime registry can name packages whose container is not there at all.
        Input::Packages
            if registry.size_origin() != Some(Origin::Recorded) && build.has_shipped_sizes() =>
        {
            let is_lost =
                |package| registry.size(package).is_none() && !build.takes_no_room(package);
            (cooked().any(is_lost), Cause::NotShipped)
        }
        Input::Names if registry.size_origin() != Some(Origin::Recorded) => {
            (cooked().any(is_unnamed), Cause::Unidentified)
        }
        Input::Classes => {
            (registry.class_names().iter().any(|class| class == UNKNOWN_CLASS), Cause::Unidentified)
        }
        Input::References if !registry.has_graph() => (true, Cause::Graph),
        Input::References => (registry.reference_origin() == Some(Origin::Derived), Cause::Derived),
        Input::Cells => (registry.unread_cells()[0].cells().next().is_some(), Cause::UnreadCells),
        _ => return None,
    };
    is_limited.then_some(cause)
}

/// Whether the files of a package are from another cook than the registry.
pub(crate) fn is_stale(build: &Build, package: PackageId) -> bool {
    build.content.inventory.fault_inside(package) == Some(Cause::Stale)
}

fn has_derived_size(build: &Build, package: PackageId) -> bool {
    let registry = build.registry();
    registry.size_origin() != Some(Origin::Recorded) || registry.is_derived(package)
}

pub(crate) fn why_no_size(build: &Build, package: PackageId) -> Cause {
    match build.registry().size_origin() {
        None => Cause::Sizes,
        _ if !build.registry().is_cooked(package) => Cause::NotCooked,
        Some(Origin::Recorded) => Cause::Record,
        Some(_) => build.content.inventory.fault(package).unwrap_or(Cause::NotShipped),
    }
}

/// The same for the containers of one chunk, if it has any.
pub(crate) fn shipped_in_chunk(build: &Build, chunk: i32) -> Option<Value> {
    let bytes = build.content.container_totals()?.by_chunk.get(&chunk)?;
    Some(Value::Known(*bytes).at_least(shipped_cause(build)))
}

/// Why its containers may take more than was counted.
pub(crate) fn shipped_cause(build: &Build) -> Option<Cause> {
    build.first_cause(&SHIPPED_INPUTS).or_else(|| {
        *build.status.unshipped.get_or_init(|| {
            let is_absent =
                |package| build.shipped_bytes(package).is_none() && !build.takes_no_room(package);
            (build.has_shipped_sizes() && build.registry().packages().any(is_absent))
                .then_some(Cause::NotShipped)
        })
    })
}

/// Why a primary asset may manage more than it is known to.
pub(crate) fn managed_cause(build: &Build, primary: PrimaryIndex) -> Option<Cause> {
    let management = build.management();
    let by_rules = || build.cause(Input::Rules).filter(|_| !management.is_recorded(primary));
    let is_uncounted = |&map: &PackageId| {
        management.package(primary) == Some(map) || management.manages(primary, map)
    };
    let by_cells = || uncounted_maps(build).iter().any(is_uncounted).then_some(Cause::UnreadCells);
    build.first_cause(&[Input::Packages, Input::References]).or_else(by_rules).or_else(by_cells)
}

/// The same for the packages that a map without an id would manage.
pub(crate) fn cause_in_managed(
    build: &Build,
    mut packages: impl Iterator<Item = PackageId>,
) -> Option<Cause> {
    let is_uncounted =
        packages.any(|package| uncounted_maps(build).binary_search(&package).is_ok());
    build
        .first_cause(&[Input::References, Input::Rules])
        .or(is_uncounted.then_some(Cause::UnreadCells))
}

/// The maps of which some cells or actors, or what those refer to, are not counted. A registry
/// that is shown as stored ties no cell to its map. Elsewhere the cooker's record of a registered
/// map has what its cells place, even if their references are unknown.
fn uncounted_maps(build: &Build) -> &[PackageId] {
    build.status.uncounted_maps.get_or_init(|| {
        let (registry, management) = (build.registry(), build.management());
        let map_of = |cell| registry.find(PackageName(&registry.name(cell)).generator()?);
        let mut maps = Vec::new();
        if registry.is_as_stored() {
            maps.extend(registry.cooked_packages().filter_map(map_of));
        }
        for cell in registry.unread_cells().into_iter().flat_map(|unread| unread.cells()) {
            let map = map_of(cell).unwrap_or(cell);
            if !management.primary_of(map).is_some_and(|primary| management.is_recorded(primary)) {
                maps.push(map);
            }
        }
        maps.sort_unstable();
        maps.dedup();
        maps
    })
}
