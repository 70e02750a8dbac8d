//! Gives each distinct package name a number, whatever its letter case.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use rayon::prelude::*;

use crate::name::{Name, NameTable, fold};

/// A package of one [`Registry`](super::Registry). Across builds, compare names instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PackageId(pub(crate) u32);

impl PackageId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(super) struct PackageIndex {
    /// The first spelling of each package.
    pub names: Vec<Name>,
    by_text: HashTable<PackageId>,
    hasher: RandomState,
    /// For each table entry, one more than the package that it names on its own, or 0. A package
    /// is named several times in a file, and this spares all but the first from hashing.
    by_entry: Vec<u32>,
}

fn hash(state: &RandomState, text: &str) -> u64 {
    let mut hasher = state.build_hasher();
    fold::hash(text, &mut hasher);
    hasher.finish()
}

impl PackageIndex {
    pub fn new(table: &NameTable, expected: usize) -> Self {
        Self {
            names: Vec::with_capacity(expected),
            by_text: HashTable::with_capacity(expected),
            hasher: RandomState::default(),
            by_entry: vec![0; table.len()],
        }
    }

    pub fn find(&self, table: &NameTable, text: &str) -> Option<PackageId> {
        let same = |id: &PackageId| table.get(self.names[id.index()]).eq_ignore_ascii_case(text);
        self.by_text.find(hash(&self.hasher, text), same).copied()
    }

    #[inline]
    pub fn find_name(&self, table: &NameTable, name: Name) -> Option<PackageId> {
        self.remembered(name).or_else(|| self.find(table, &table.get(name)))
    }

    #[inline]
    fn remembered(&self, name: Name) -> Option<PackageId> {
        self.by_entry[name.index as usize]
            .checked_sub(1)
            .filter(|_| name.number == 0)
            .map(PackageId)
    }

    /// For a name that was added to the table after this index was made.
    pub fn intern_new(&mut self, table: &NameTable, name: Name) -> PackageId {
        self.by_entry.resize(table.len(), 0);
        self.intern(table, name)
    }

    #[inline]
    pub fn intern(&mut self, table: &NameTable, name: Name) -> PackageId {
        self.remembered(name)
            .unwrap_or_else(|| self.insert(table, name, hash(&self.hasher, &table.get(name))))
    }

    /// Hashing first lets the processor wait for many slots of a large table at once.
    pub fn intern_all(&mut self, table: &NameTable, names: &[Name]) -> Vec<PackageId> {
        let hashes: Vec<u64> =
            names.par_iter().map(|&name| hash(&self.hasher, &table.get(name))).collect();
        names.iter().zip(hashes).map(|(&name, hash)| self.insert(table, name, hash)).collect()
    }

    #[inline]
    fn insert(&mut self, table: &NameTable, name: Name, own_hash: u64) -> PackageId {
        let Self { names, by_text, hasher, by_entry } = self;
        let next = PackageId(names.len() as u32);
        let text_of = |id: &PackageId| table.get(names[id.index()]);
        let entry = by_text.entry(
            own_hash,
            |id| text_of(id).eq_ignore_ascii_case(&table.get(name)),
            |id| hash(hasher, &text_of(id)),
        );
        let id = *entry.or_insert(next).get();
        if id == next {
            names.push(name);
        }
        if name.number == 0 {
            by_entry[name.index as usize] = id.0 + 1;
        }
        id
    }
}
