//! What a snapshot holds beside its head, in the form in which it is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::manage::Inputs;
use crate::project::size::SizeParts;
use crate::project::{Gaps, Value};
use crate::registry::{Registry, StoredRegistry};
use crate::shader::StoredShaders;

/// What was noticed as the build was read, and cannot be worked out again without its files.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    /// Whether it was a registry given by name, which has no implied references.
    pub is_as_stored: bool,
    pub derived: Vec<String>,
    pub stale: Vec<String>,
    pub gaps: Gaps,
}

/// The parts of a byte split, and the bytes of each chunk's containers.
pub(super) type Containers = ([u64; 5], Option<BTreeMap<i32, u64>>);

/// All but the head, from a file of any version.
pub(super) struct Contents {
    /// A registry that has nothing but its assets, and the rest of it.
    pub assets: Registry,
    pub registry: StoredRegistry,
    pub inputs: Inputs,
    /// By package, or empty: the bytes of all its copies, and of the winning one.
    pub shipped: Vec<Option<(u64, u64)>>,
    /// By package, or empty.
    pub without_bulk: Vec<Option<u64>>,
    pub containers: Option<Containers>,
    pub left_out: Vec<(u32, String)>,
    pub notes: Notes,
    pub shaders: Option<StoredShaders>,
    /// Absent where it follows from the registry and the shaders.
    pub size: Option<SizeParts>,
    pub inside: Option<crate::contents::Contents>,
    /// The values of each stored figure, by its key.
    pub figures: BTreeMap<String, Vec<Value>>,
}
