//! What defines a figure or a text column.

use super::cell::Cell;
use crate::audit::Node;
use crate::caveat::Input;
use crate::registry::{PackageId, PrimaryIndex};
use crate::{Build, Progress, Value};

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
    /// The pass over the build's files that it needs. Until that has run, it is unknown.
    pub pass: Option<&'static Pass>,
    /// Set if even then a value takes too long to be worked out while the window draws.
    pub batch: Option<Batch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Bytes,
    Count,
    Milliseconds,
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

        reads: &Input::ALL,
        only_grows: false,
        of_package: |_, _| Value::Blank,
        of_primary: None,
        pass: None,
        batch: None,
    };
}

/// Work that reads many of a build's files once. No cell starts it: whoever wants its figures runs it first.
#[derive(Debug)]
pub(crate) struct Pass {
    /// It returns at once if the pass has run before.
    pub run: fn(&Build, &Progress) -> crate::Result<()>,
    pub has_run: fn(&Build) -> bool,
}

/// How to work out a slow figure for many rows at once, ahead of drawing them.
#[derive(Debug)]
pub(crate) struct Batch {
    pub prepare: fn(&Build, &mut dyn Iterator<Item = PackageId>),
    /// Whether the value of a package would come at once.
    pub is_ready: fn(&Build, PackageId) -> bool,
}

/// A column that is no figure, such as a name or a class. The fields mean what those of a figure do.
#[derive(Debug)]
pub(crate) struct TextColumn {
    pub key: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    pub search_name: Option<&'static str>,
    pub width: f32,
    pub is_shown_at_first: bool,
    pub pass: Option<&'static Pass>,
    pub cell: for<'a> fn(&'a Build, Node) -> Cell<'a>,
}

impl TextColumn {
    /// The usual choices, for a definition to start from.
    pub const USUAL: Self = Self {
        key: "",
        title: "",
        help: "",
        search_name: None,
        width: 100.0,
        is_shown_at_first: false,
        pass: None,
        cell: |_, _| Cell::Blank,
    };
}
