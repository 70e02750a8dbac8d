//! The primary asset ids of a build, and the packages that carry them.

use foldhash::HashMap;

use super::PackageId;
use crate::name::PrimaryAssetId;

/// A primary asset of one [`Build`](crate::Build). Across builds, compare ids instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PrimaryIndex(pub(crate) u32);

impl PrimaryIndex {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Primaries {
    /// Each id with the first package that carries it. A pruned id has none.
    entries: Vec<(PrimaryAssetId, Option<PackageId>)>,
    by_id: HashMap<PrimaryAssetId, PrimaryIndex>,
    /// It ends with the last package that carries an id.
    by_package: Vec<Option<PrimaryIndex>>,
}

impl Primaries {
    pub fn insert(&mut self, id: PrimaryAssetId, package: Option<PackageId>) -> PrimaryIndex {
        let primary = *self.by_id.entry(id).or_insert_with_key(|id| {
            self.entries.push((id.clone(), package));
            PrimaryIndex(self.entries.len() as u32 - 1)
        });
        if let Some(package) = package {
            self.entries[primary.index()].1.get_or_insert(package);
            self.by_package.resize(self.by_package.len().max(package.index() + 1), None);
            self.by_package[package.index()] = Some(primary);
        }
        primary
    }

    /// Removes the ids of these packages. An id that no other package carries is [removed](Self::is_removed).
    pub fn remove_ids(&mut self, packages: &[PackageId]) {
        let take = |package: &PackageId| self.by_package.get_mut(package.index())?.take();
        let taken: Vec<PrimaryIndex> = packages.iter().filter_map(take).collect();
        if taken.is_empty() {
            return;
        }
        taken.iter().for_each(|primary| self.entries[primary.index()].1 = None);
        for (package, primary) in self.carriers() {
            self.entries[primary.index()].1.get_or_insert(package);
        }
        for primary in taken {
            if let (id, None) = &self.entries[primary.index()] {
                self.by_id.remove(id);
            }
        }
    }

    /// Whether it was removed from all its packages. It keeps its index.
    pub fn is_removed(&self, primary: PrimaryIndex) -> bool {
        self.package(primary).is_none() && self.find(self.id(primary)) != Some(primary)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn indices(&self) -> impl Iterator<Item = PrimaryIndex> + use<> {
        (0..self.len() as u32).map(PrimaryIndex)
    }

    pub fn id(&self, primary: PrimaryIndex) -> &PrimaryAssetId {
        &self.entries[primary.index()].0
    }

    pub fn package(&self, primary: PrimaryIndex) -> Option<PackageId> {
        self.entries[primary.index()].1
    }

    pub fn find(&self, id: &PrimaryAssetId) -> Option<PrimaryIndex> {
        self.by_id.get(id).copied()
    }

    pub fn of_package(&self, package: PackageId) -> Option<PrimaryIndex> {
        *self.by_package.get(package.index())?
    }

    /// Every package that carries an id, in package order. Two packages may carry the same id.
    pub fn carriers(&self) -> Vec<(PackageId, PrimaryIndex)> {
        let all = (0..).map(PackageId).zip(&self.by_package);
        all.filter_map(|(package, primary)| Some((package, (*primary)?))).collect()
    }
}
