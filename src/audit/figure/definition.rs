//! What defines a figure, and how its values are read.

use crate::Build;
use crate::audit::Node;
use crate::project::{Missing, Value};
use crate::registry::{PackageId, PrimaryIndex};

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
    /// What a build must have for it. The first that is absent is the reason that it is unknown.
    pub needs: &'static [Need],
    /// Its value for a package, in a build that has what it needs.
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

/// Something that a build may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Sizes,
    References,
    Containers,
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

impl Need {
    fn lacking(self, build: &Build) -> Option<Missing> {
        let (is_there, missing) = match self {
            Self::Sizes => (build.registry().has_sizes(), Missing::Sizes),
            Self::References => {
                (build.management().source() != crate::manage::Source::Unavailable, Missing::Graph)
            }
            Self::Containers => (build.has_shipped_sizes(), Missing::Containers),
        };
        (!is_there).then_some(missing)
    }
}

impl Figure {
    /// The usual choices, for a definition to start from.
    pub const USUAL: Self = Self {
        key: "",
        title: "",
        help: "",
        search_name: None,
        unit: Unit::Bytes,
        width: 84.0,
        is_shown_at_first: false,
        is_only_for_programs: false,
        needs: &[],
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
            None if self.is_stored && build.is_snapshot() => Some(Missing::NotInSnapshot),
            None => self.needs.iter().find_map(|need| need.lacking(build)),
        };
        Reader { figure: self, build, stored, lacking }
    }

    /// The same at no cost, given what an earlier reader of this build was [lacking](Reader::lacking).
    pub fn reader_again<'a>(&'a self, build: &'a Build, lacking: Option<Missing>) -> Reader<'a> {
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
    pub lacking: Option<Missing>,
}

impl Reader<'_> {
    pub fn of_package(&self, package: PackageId) -> Value {
        match (self.lacking, self.stored) {
            (Some(missing), _) => Value::Unknown(missing),
            (_, Some(stored)) => {
                stored.get(package.index()).copied().unwrap_or(Value::Unknown(Missing::NotCooked))
            }
            _ => (self.figure.of_package)(self.build, package),
        }
    }

    pub fn of_row(&self, row: Node) -> Value {
        let of_primary = self.figure.of_primary.filter(|_| self.lacking.is_none());
        let value =
            of_primary.and_then(|of_primary| of_primary(self.build, row.primary(self.build)?));
        value.unwrap_or_else(|| match row.package(self.build) {
            Some(package) => self.of_package(package),
            None => Value::Unknown(self.lacking.unwrap_or(Missing::Pruned)),
        })
    }

    /// What a package adds to a sum. One that takes no room in the build leaves the sum exact.
    pub fn term(&self, package: PackageId) -> Value {
        match self.of_package(package) {
            Value::Unknown(_) if self.build.takes_no_room(package) => Value::Blank,
            value => value,
        }
    }

    pub fn sum(&self, packages: impl IntoIterator<Item = PackageId>) -> Value {
        packages.into_iter().map(|package| self.term(package)).sum()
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
