//! Old ids, types and paths that the settings send on to new ones.

use foldhash::HashMap;

use crate::name::{ObjectPath, PrimaryAssetId};

/// Each map goes by the old name in lower case. The first entry for a name wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Redirects {
    ids: HashMap<String, String>,
    types: HashMap<String, String>,
    packages: HashMap<String, String>,
}

type Pairs = Vec<(String, String)>;

impl Redirects {
    pub fn new(ids: Pairs, types: Pairs, paths: Pairs) -> Self {
        let by_old = |pairs: Pairs| {
            pairs.into_iter().rev().map(|(old, new)| (old.to_ascii_lowercase(), new)).collect()
        };
        let package = |path: String| ObjectPath::parse(&path).package.to_owned();
        Self {
            ids: by_old(ids),
            types: by_old(types),
            packages: by_old(
                paths.into_iter().map(|(old, new)| (package(old), package(new))).collect(),
            ),
        }
    }

    /// One step only, and an id's own redirect goes before its type's.
    pub fn id(&self, old: &PrimaryAssetId) -> Option<PrimaryAssetId> {
        let by_type = || {
            Some(PrimaryAssetId::new(
                self.types.get(&old.asset_type().to_ascii_lowercase())?,
                old.name(),
            ))
        };
        self.ids
            .get(&old.as_str().to_ascii_lowercase())
            .and_then(|new| PrimaryAssetId::parse(new))
            .or_else(by_type)
    }

    /// The end of a chain of renames. A loop has no end, and leaves the name as it is.
    pub fn package<'a>(&'a self, old: &'a str) -> &'a str {
        let mut name = old;
        for _ in 0..self.packages.len() + usize::from(!self.packages.is_empty()) {
            match self.packages.get(&name.to_ascii_lowercase()) {
                Some(new) => name = new,
                None => return name,
            }
        }
        old
    }
}
