//! A build's bytes as a tree, from the whole download to single files and packages.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::registry::{PackageId, Registry};
use crate::{Caveat, FormatError, Value};

/// Folders below this depth are shown as one, which bounds the nesting of the JSON.
const MAX_DEPTH: usize = 24;

/// What the total of a [size tree](crate::audit::BuildSize) counts.
// Snapshots store this enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Coverage {
    /// Every file of a staged or packaged folder, an archive or an app package.
    Download,
    /// Containers that lie outside a game, and nothing else.
    Containers,
    /// The cooked packages and shaders of a build that was not staged, before compression.
    Cooked,
}

/// Snapshots store this struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Part {
    /// It comes before this part. The first part is the whole, and its own parent.
    pub parent: u32,
    /// Empty for a package.
    pub name: Box<str>,
    pub package: Option<u32>,
    /// Only a part without children has any bytes. The whole is unknown here if something is missing from it.
    pub size: Value,
}

/// Snapshots store this struct.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SizeParts {
    pub parts: Vec<Part>,
    pub coverage: Coverage,
    pub install: Value,
    pub caveats: Vec<Caveat>,
}

impl SizeParts {
    /// Checks what a snapshot holds, which may be anything.
    pub fn checked(self, registry: &Registry) -> Result<Self, FormatError> {
        let mut depths = Vec::new();
        let is_sound = |part: &Part| {
            let depth = if depths.is_empty() {
                Some(0)
            } else {
                depths.get(part.parent as usize).map(|depth| depth + 1)
            };
            depths.extend(depth);
            depth.is_some_and(|depth| depth <= MAX_DEPTH + 1)
                && part.package.is_none_or(|package| (package as usize) < registry.package_limit())
        };
        let is_sound = !self.parts.is_empty() && self.parts.iter().all(is_sound);
        is_sound.then_some(self).ok_or_else(|| {
            FormatError::refused("the snapshot is damaged (its size tree is not sound)")
        })
    }
}

pub(super) struct PartsBuilder {
    pub parts: Vec<Part>,
    /// By parent, name in lower case, and whether it is a leaf.
    named: HashMap<(u32, String, bool), u32>,
}

impl PartsBuilder {
    /// `whole` is the name of the top.
    pub fn new(whole: &str) -> Self {
        let all = Part { parent: 0, name: whole.into(), package: None, size: Value::Blank };
        Self { parts: vec![all], named: HashMap::default() }
    }

    fn child(&mut self, parent: u32, name: &str, is_leaf: bool) -> u32 {
        *self.named.entry((parent, name.to_ascii_lowercase(), is_leaf)).or_insert_with(|| {
            self.parts.push(Part { parent, name: name.into(), package: None, size: Value::Blank });
            self.parts.len() as u32 - 1
        })
    }

    /// The group that these names lead to. Empty names are passed over.
    pub fn group<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> u32 {
        let names = names.into_iter().filter(|name| !name.is_empty()).take(MAX_DEPTH);
        names.fold(0, |parent, name| self.child(parent, name, false))
    }

    /// The group of this name in another part.
    pub fn group_in(&mut self, parent: u32, name: &str) -> u32 {
        self.child(parent, name, false)
    }

    /// Adds to the leaf of this name.
    pub fn add(&mut self, groups: &[&str], name: &str, size: Value) {
        if size.counted() > 0 {
            let group = self.group(groups.iter().copied());
            let leaf = self.child(group, name, true);
            self.parts[leaf as usize].size += size;
        }
    }

    pub fn add_package(&mut self, parent: u32, package: PackageId, size: Value) -> u32 {
        self.push(Part { parent, name: "".into(), package: Some(package.0), size })
    }

    /// Adds a part, even if its parent has one of that name. Returns its place.
    pub fn push(&mut self, part: Part) -> u32 {
        self.parts.push(part);
        self.parts.len() as u32 - 1
    }
}
