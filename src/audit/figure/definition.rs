//! What defines a figure, and how its values are read.

use crate::audit::Node;
use crate::caveat::Input;
use crate::registry::UNKNOWN_CLASS;
use crate::registry::{PackageId, PrimaryIndex};
use crate::{Build, Cause, Value};

/// A number that each package has. Every figure is also a column.
#[derive(Debug)]
pub(crate) struct Figure {
    /// Its name in JSON, CSV, options, searches and snapshots. It never changes once it is released.
    pub key: &'static str,
    /// Its heading, without the unit.
    pub title: &'static str,
    /// What it means, for a user.
    pub help: &'static str,
    /// A shorter name for searches, as `size` in `size>1MB`.
    pub search_name: Option<&'static str>,
    pub unit: Unit,
    /// The width of its column in the window, until the user changes it.
    pub width: f32,
    /// Whether the window's table has it until the user says otherwise.
    pub is_shown_at_first: bool,
    /// Whether the window leaves it out, because others have replaced it there.
    pub is_only_for_programs: bool,
    /// What it is worked out from. Where one of these is absent it is unknown, and where one is not
    /// whole it is not exact. The reader sees to both, so `of_package` need not.
    pub reads: &'static [Input],
    /// Whether more of the build can only raise it. If its inputs are not whole it is then a lower
    /// bound, and otherwise an estimate.
    pub only_grows: bool,
    /// Its value for a package, in a build that has its inputs.
    pub of_package: fn(&Build, PackageId) -> Value,
    /// Its value for a primary asset's row, where that is not the value of the asset's own package.
    pub of_primary: Option<fn(&Build, PrimaryIndex) -> Option<Value>>,
    /// Set if a value takes too long to be worked out while the window draws.
    pub slow: Option<Slow>,
    /// Set if it is a size whose values add up over packages. It then has subtotals, and the Size
    /// Map and budgets can measure by it.
    pub adds_up: Option<AddsUp>,
    /// Whether a snapshot keeps its values, in a section of their own. That is needed only if it
    /// reads the build's files: others are worked out again from the snapshot.
    pub is_stored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Bytes,
    Count,
    Milliseconds,
}

/// How to work out a slow figure ahead of drawing it.
#[derive(Debug)]
pub(crate) struct Slow {
    /// Works out the values of many packages at once.
    pub prepare: fn(&Build, &mut dyn Iterator<Item = PackageId>),
    /// Whether the value of a row with this package would come at once.
    pub is_ready: fn(&Build, Option<PackageId>) -> bool,
    /// The pass over the build's files that any value needs, and for which no table should wait.
    pub pass: Option<FilePass>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilePass {
    Shaders,
    Contents,
}

impl FilePass {
    /// Whether it has ended, with its result or cancelled.
    pub fn is_settled(self, build: &Build) -> bool {
        match self {
            Self::Shaders => build.has_settled_shaders(),
            Self::Contents => build.has_settled_contents(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct AddsUp {
    /// Its name in a budget, as in `measure = "shipped"`.
    pub name: &'static str,
    /// Its button in the Size Map.
    pub title: &'static str,
    /// Whether a package's value covers its copies in all chunks together, and not one of them.
    pub covers_all_copies: bool,
}

/// Why a build has nothing at all of an input.
fn lacking(input: Input, build: &Build) -> Option<Cause> {
    match input {
        Input::Sizes | Input::OwnSize if !build.registry().has_sizes() => Some(Cause::Sizes),
        Input::References | Input::Imports if !build.registry().has_graph() => Some(Cause::Graph),
        Input::OwnCopies if !build.has_shipped_sizes() => Some(Cause::Containers),
        _ => None,
    }
}

impl Figure {
    /// The usual choices, for a definition to start from. One that does not say what it reads is
    /// exact only on a build that is whole in every way.
    pub const USUAL: Self = Self {
        key: "",
        title: "",
        help: "",
        search_name: None,
        unit: Unit::Bytes,
        width: 84.0,
        is_shown_at_first: false,
        is_only_for_programs: false,
        reads: &Input::ALL,
        only_grows: false,
        of_package: |_, _| Value::Blank,
        of_primary: None,
        slow: None,
        adds_up: None,
        is_stored: false,
    };

    pub fn pass(&self) -> Option<FilePass> {
        self.slow.as_ref()?.pass
    }

    /// Gets it ready to be read for many packages of one build.
    pub fn reader<'a>(&'a self, build: &'a Build) -> Reader<'a> {
        let stored = self.is_stored.then(|| build.stored_figure(self.key)).flatten();
        let lacking = match stored {
            Some(_) => None,
            None if self.is_stored && build.is_snapshot() => Some(Cause::NotInSnapshot),
            None => self.reads.iter().find_map(|&input| lacking(input, build)),
        };
        Reader { figure: self, build, stored, lacking }
    }

    /// The same at no cost, given what an earlier reader of this build was [lacking](Reader::lacking).
    pub fn reader_again<'a>(&'a self, build: &'a Build, lacking: Option<Cause>) -> Reader<'a> {
        let stored = self.is_stored.then(|| build.stored_figure(self.key)).flatten();
        Reader { figure: self, build, stored, lacking }
    }
}

/// A figure in one build.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    figure: &'a Figure,
    build: &'a Build,
    /// By package, from a snapshot.
    stored: Option<&'a [Value]>,
    /// Why no package has it.
    pub lacking: Option<Cause>,
}

impl Reader<'_> {
    pub fn of_package(&self, package: PackageId) -> Value {
        match (self.lacking, self.stored) {
            (Some(missing), _) => Value::Unknown(missing),
            (_, Some(stored)) => {
                stored.get(package.index()).copied().unwrap_or(Value::Unknown(Cause::NotCooked))
            }
            _ => self.with_status((self.figure.of_package)(self.build, package), package),
        }
    }

    /// Lowers a value to what the figure's inputs vouch for.
    #[inline]
    fn with_status(&self, value: Value, package: PackageId) -> Value {
        let build = self.build;
        let mut inputs = self.figure.reads.iter();
        let Some((input, cause)) =
            inputs.find_map(|&input| Some((input, build.cause_for(input, package)?)))
        else {
            return value;
        };
        let is_own = matches!(input, Input::OwnSize | Input::OwnCopies | Input::OwnFiles);
        match value {
            // The figure may well apply to a package whose class could not be read.
            Value::Blank if build.class_of(package) == UNKNOWN_CLASS => Value::Unknown(cause),
            Value::Blank | Value::Unknown(_) => value,
            // Another cook's copy of a package can be larger or smaller.
            _ if is_own && build.is_stale(package) => Value::Unknown(Cause::Stale),
            _ => self.lowered(value, Some(cause)),
        }
    }

    fn lowered(&self, value: Value, cause: Option<Cause>) -> Value {
        if self.figure.only_grows { value.at_least(cause) } else { value.estimated(cause) }
    }

    pub fn of_row(&self, row: Node) -> Value {
        let of_primary = self.figure.of_primary.filter(|_| self.lacking.is_none());
        let of_own_package = || match row.package(self.build) {
            Some(package) => self.of_package(package),
            None => Value::Unknown(self.lacking.unwrap_or(Cause::Pruned)),
        };
        let Some((of_primary, primary)) =
            of_primary.and_then(|of_primary| Some((of_primary, row.primary(self.build)?)))
        else {
            return of_own_package();
        };
        let value = of_primary(self.build, primary).unwrap_or_else(of_own_package);
        self.lowered(
            value,
            self.build.managed_cause(primary).or(self.build.first_cause(self.figure.reads)),
        )
    }

    /// What a package adds to a sum. One that takes no room in the build leaves the sum exact.
    pub fn term(&self, package: PackageId) -> Value {
        match self.of_package(package) {
            Value::Unknown(_) if self.build.takes_no_room(package) => Value::Blank,
            value => value,
        }
    }

    /// It is a lower bound in a build that does not list all its packages.
    pub fn sum(&self, packages: impl IntoIterator<Item = PackageId>) -> Value {
        let sum: Value = packages.into_iter().map(|package| self.term(package)).sum();
        sum + self.build.cause(Input::Packages).map_or(Value::Blank, Value::Unknown)
    }

    fn slow(&self) -> Option<&Slow> {
        self.figure.slow.as_ref().filter(|_| self.lacking.is_none() && self.stored.is_none())
    }

    pub fn prepare(&self, mut packages: impl Iterator<Item = PackageId>) {
        self.slow().inspect(|slow| (slow.prepare)(self.build, &mut packages));
    }

    pub fn is_ready(&self, row: Node) -> bool {
        self.slow().is_none_or(|slow| (slow.is_ready)(self.build, row.package(self.build)))
    }
}
