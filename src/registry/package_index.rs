//! Gives each distinct package name a number, whatever its letter case.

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
    /// By [`shard`].
    by_text: Vec<HashTable<PackageId>>,
    hasher: RandomState,
    /// For each table entry, one more than the package that it names on its own, or 0. A package
    /// is named several times in a file, and this spares all but the first from hashing.
    by_entry: Vec<u32>,
}

/// A shard's table fits the processor's cache, where one for millions of packages does not.
const SHARDS: usize = 64;

/// Picks a shard from hash bits that the hash table does not use itself.
fn shard(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

impl PackageIndex {
    /// Numbers the packages in the order in which they first come. Also returns the package of each name.
    pub fn of(table: &NameTable, names: &[Name]) -> (Self, Vec<PackageId>) {
        let hasher = RandomState::default();
        let hashes: Vec<u64> =
            names.par_iter().map(|&name| fold::hash_one(&hasher, &table.get(name))).collect();
        let mut members = vec![Vec::new(); SHARDS];
        (0..).zip(&hashes).for_each(|(at, &hash)| members[shard(hash)].push((at, hash)));

        // Until the packages are numbered, each is identified by the index of its first name.
        let text = |place: &PackageId| table.get(names[place.index()]);
        let fill = |members: Vec<(u32, u64)>| {
            let (mut shard, mut repeats) = (HashTable::with_capacity(members.len()), Vec::new());
            for (at, hash) in members {
                let same =
                    |other: &PackageId| text(other).eq_ignore_ascii_case(&text(&PackageId(at)));
                let first = *shard
                    .entry(hash, same, |other| hashes[other.index()])
                    .or_insert(PackageId(at))
                    .get();
                repeats.extend((first.0 != at).then_some((at, first)));
            }
            (shard, repeats)
        };
        let (by_text, repeats): (Vec<_>, Vec<_>) = members.into_par_iter().map(fill).unzip();
        let mut owners: Vec<PackageId> = (0..names.len() as u32).map(PackageId).collect();
        repeats.into_iter().flatten().for_each(|(at, first)| owners[at as usize] = first);

        let mut index = Self {
            names: Vec::with_capacity(names.len()),
            by_text,
            hasher,
            by_entry: vec![0; table.len()],
        };
        for (at, &name) in names.iter().enumerate() {
            owners[at] = if owners[at].index() == at {
                PackageId(index.names.len() as u32)
            } else {
                owners[owners[at].index()]
            };
            index.remember(name, owners[at]);
        }
        index
            .by_text
            .par_iter_mut()
            .flat_map_iter(HashTable::iter_mut)
            .for_each(|id| *id = owners[id.index()]);
        (index, owners)
    }

    pub fn find(&self, table: &NameTable, text: &str) -> Option<PackageId> {
        let same = |id: &PackageId| table.get(self.names[id.index()]).eq_ignore_ascii_case(text);
        let hash = fold::hash_one(&self.hasher, text);
        self.by_text[shard(hash)].find(hash, same).copied()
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
        if let Some(id) = self.remembered(name) {
            return id;
        }
        let Self { names, by_text, hasher, .. } = self;
        let (text, next) = (table.get(name), PackageId(names.len() as u32));
        let (text_hash, text_of) =
            (fold::hash_one(hasher, &text), |id: &PackageId| table.get(names[id.index()]));
        let entry = by_text[shard(text_hash)].entry(
            text_hash,
            |id| text_of(id).eq_ignore_ascii_case(&text),
            |id| fold::hash_one(hasher, &text_of(id)),
        );
        let id = *entry.or_insert(next).get();
        self.remember(name, id);
        id
    }

    /// `id` may be the next one, which is then added.
    #[inline]
    fn remember(&mut self, name: Name, id: PackageId) {
        if id.index() == self.names.len() {
            self.names.push(name);
        }
        if name.number == 0 {
            self.by_entry[name.index as usize] = id.0 + 1;
        }
    }
}
