//! Gives a figure its status, from the [inputs](Input) that it reads and the build's inventory.
//!
//! The registry and the mounts have bare numbers. Whatever is shown or checked comes from here, or
//! from a figure's reader, which asks here.

use std::sync::OnceLock;

use super::Build;
use crate::caveat::{self, Input};
use crate::contents::Unread;

use crate::name::PackageName;
use crate::registry::{Origin, PackageId, PrimaryIndex, Registry, UNKNOWN_CLASS};
use crate::{Cause, Caveat, Value};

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
            caveat::cause_of(self.warnings(), input).or_else(|| self.cause_in_registry(input))
        });
        on_opening.or_else(|| match input {
            Input::ShaderFiles | Input::ShaderUsers => {
                caveat::cause_of(self.shader_caveats(), input)
            }
            _ => None,
        })
    }

    /// The same for the first of several.
    pub(crate) fn first_cause(&self, inputs: &[Input]) -> Option<Cause> {
        inputs.iter().find_map(|&input| self.cause(input))
    }

    fn cause_in_registry(&self, input: Input) -> Option<Cause> {
        let registry = self.registry();
        let cooked = || registry.packages().filter(|&package| registry.is_cooked(package));
        let is_unnamed = |package| registry.name(package).starts_with(Registry::UNNAMED);
        let (is_limited, cause) = match input {
            Input::Sizes => {
                let with_room = cooked().filter(|&package| self.left_out_by(package).is_none());
                return with_room.map(|package| self.cooked_size(package)).find_map(Value::cause);
            }
            // A runtime registry can name packages whose container is not there at all.
            Input::Packages
                if registry.size_origin() != Some(Origin::Recorded) && self.has_shipped_sizes() =>
            {
                let is_lost =
                    |package| registry.size(package).is_none() && !self.takes_no_room(package);
                (cooked().any(is_lost), Cause::NotShipped)
            }
            Input::Names if registry.size_origin() != Some(Origin::Recorded) => {
                (cooked().any(is_unnamed), Cause::Unidentified)
            }
            Input::Classes => (
                registry.class_names().iter().any(|class| class == UNKNOWN_CLASS),
                Cause::Unidentified,
            ),
            Input::References if !registry.has_graph() => (true, Cause::Graph),
            Input::References => {
                (registry.reference_origin() == Some(Origin::Derived), Cause::Derived)
            }
            Input::Cells => {
                (registry.unread_cells()[0].cells().next().is_some(), Cause::UnreadCells)
            }
            _ => return None,
        };
        is_limited.then_some(cause)
    }

    /// The same where the input may be one package's own.
    #[inline]
    pub(crate) fn cause_for(&self, input: Input, package: PackageId) -> Option<Cause> {
        let own = match input {
            // A recorded size holds whatever became of the files.
            Input::OwnSize => self.fault(package).filter(|_| self.has_derived_size(package)),
            Input::OwnCopies => self.fault(package),
            Input::OwnFiles => self.fault_inside(package),
            _ => None,
        };
        own.or_else(|| self.cause(input))
    }

    #[inline]
    fn fault(&self, package: PackageId) -> Option<Cause> {
        self.content.inventory.faults.get(&package).copied()
    }

    /// Whether the files of a package are from another cook than the registry.
    pub(crate) fn is_stale(&self, package: PackageId) -> bool {
        self.fault_inside(package) == Some(Cause::Stale)
    }

    fn has_derived_size(&self, package: PackageId) -> bool {
        let registry = self.registry();
        registry.size_origin() != Some(Origin::Recorded) || registry.is_derived(package)
    }

    /// What keeps the inside of a package from being known whole.
    fn fault_inside(&self, package: PackageId) -> Option<Cause> {
        let contents =
            self.has_settled_contents().then(|| self.contents_unless_stopped()).flatten();
        let Some(contents) = contents.filter(|_| !self.takes_no_room(package)) else {
            return self.fault(package);
        };
        let found = contents.against_registry.faults.get(&package).copied();
        match contents.of(package) {
            // It was read from the loose cook, where the containers lack it.
            Ok(_) if self.fault(package) == Some(Cause::NotShipped) => found,
            Err(Unread::NoFiles) => self
                .fault(package)
                .or(self.first_cause(&[Input::ContainerData, Input::Containers]))
                .or(found),
            Err(Unread::Failed) => self.fault(package).or(found).or(Some(Cause::Unreadable)),
            _ => self.fault(package).or(found),
        }
    }

    fn shader_caveats(&self) -> &[Caveat] {
        let shaders = self.has_settled_shaders().then(|| self.shaders_unless_stopped());
        shaders.flatten().map_or(&[], |shaders| shaders.caveats())
    }

    /// The words for a cause of a figure that reads `inputs`: those of its caveat, if it has one.
    pub(crate) fn explain(&self, cause: Cause, inputs: &[Input]) -> String {
        let of_size = self.content.size.get().map_or(&[][..], |size| &size.caveats);
        let all = self.warnings().iter().chain(self.shader_caveats()).chain(of_size);
        let mut caveats = all.filter(|one| one.cause() == cause);
        // A caveat about the files of some packages names them, and limits only their own figures.
        let of_packages = caveats.clone().find(|one| {
            one.limits(Input::LooseFiles) && one.message().contains(cause.explanation())
        });
        let caveat =
            caveats.find(|one| inputs.iter().any(|&input| one.limits(input))).or(of_packages);
        caveat.map_or(cause.explanation(), Caveat::message).to_owned()
    }

    /// A package's own cooked bytes.
    #[inline]
    pub(crate) fn cooked_size(&self, package: PackageId) -> Value {
        match self.registry().size(package) {
            Some(bytes) => Value::Known(bytes).at_least(self.cause_for(Input::OwnSize, package)),
            None => Value::Unknown(self.why_no_size(package)),
        }
    }

    pub(crate) fn why_no_size(&self, package: PackageId) -> Cause {
        match self.registry().size_origin() {
            None => Cause::Sizes,
            _ if !self.registry().is_cooked(package) => Cause::NotCooked,
            Some(Origin::Recorded) => Cause::Record,
            Some(_) => self.fault(package).unwrap_or(Cause::NotShipped),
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
        match self.container_totals() {
            None => Value::Unknown(Cause::Containers),
            Some(totals) if totals.by_chunk.is_none() => Value::Unknown(Cause::NotInSnapshot),
            Some(totals) => Value::Known(totals.split.total()).at_least(self.shipped_cause()),
        }
    }

    /// The same for the containers of one chunk, if it has any.
    pub(crate) fn shipped_in_chunk(&self, chunk: i32) -> Option<Value> {
        let bytes = self.container_totals()?.by_chunk.as_ref()?.get(&chunk)?;
        Some(Value::Known(*bytes).at_least(self.shipped_cause()))
    }

    /// Why its containers may take more than was counted.
    pub(crate) fn shipped_cause(&self) -> Option<Cause> {
        self.first_cause(&SHIPPED_INPUTS).or_else(|| {
            *self.status.unshipped.get_or_init(|| {
                let is_absent =
                    |package| self.shipped_bytes(package).is_none() && !self.takes_no_room(package);
                (self.has_shipped_sizes() && self.registry().packages().any(is_absent))
                    .then_some(Cause::NotShipped)
            })
        })
    }

    /// All its shader libraries and caches. It waits until they are read.
    pub(crate) fn shader_total(&self) -> Value {
        let Some(shaders) = self.shaders_unless_stopped() else {
            return Value::Unknown(Cause::Cancelled);
        };
        let of_containers = if shaders.is_cooked() { None } else { self.shipped_cause() };
        let cause = self.first_cause(&[Input::Packages, Input::ShaderFiles]).or(of_containers);
        shaders.total().at_least(cause)
    }

    /// Why a primary asset may manage more than it is known to.
    pub(crate) fn managed_cause(&self, primary: PrimaryIndex) -> Option<Cause> {
        let management = self.management();
        let by_rules = || self.cause(Input::Rules).filter(|_| !management.is_recorded(primary));
        let is_uncounted = |&map: &PackageId| {
            management.package(primary) == Some(map) || management.manages(primary, map)
        };
        let by_cells =
            || self.uncounted_maps().iter().any(is_uncounted).then_some(Cause::UnreadCells);
        self.first_cause(&[Input::Packages, Input::References]).or_else(by_rules).or_else(by_cells)
    }

    /// The same for the packages that a map without an id would manage.
    pub(crate) fn cause_in_managed(
        &self,
        mut packages: impl Iterator<Item = PackageId>,
    ) -> Option<Cause> {
        let is_uncounted =
            packages.any(|package| self.uncounted_maps().binary_search(&package).is_ok());
        self.first_cause(&[Input::References, Input::Rules])
            .or(is_uncounted.then_some(Cause::UnreadCells))
    }

    /// The maps of which some cells or actors, or what those refer to, are not counted. A registry
    /// that is shown as stored ties no cell to its map. Elsewhere the cooker's record of a registered
    /// map has what its cells place, even if their references are unknown.
    fn uncounted_maps(&self) -> &[PackageId] {
        self.status.uncounted_maps.get_or_init(|| {
            let (registry, management) = (self.registry(), self.management());
            let map_of = |cell| registry.find(PackageName(&registry.name(cell)).generator()?);
            let mut maps = Vec::new();
            if registry.is_as_stored() {
                maps.extend(
                    registry.packages().filter(|&cell| registry.is_cooked(cell)).filter_map(map_of),
                );
            }
            for cell in registry.unread_cells().into_iter().flat_map(|unread| unread.cells()) {
                let map = map_of(cell).unwrap_or(cell);
                if !management
                    .primary_of(map)
                    .is_some_and(|primary| management.is_recorded(primary))
                {
                    maps.push(map);
                }
            }
            maps.sort_unstable();
            maps.dedup();
            maps
        })
    }
}
