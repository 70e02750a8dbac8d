//! Manage edges from many primary assets to one package, at one bit for each.
//!
//! When 20,000 items all lead to a core of 5,000 packages, a list of the edges has 100 million
//! entries. Here 64 neighbouring primary assets form a *batch*, and a batch has one entry for each
//! package that many of them manage.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Adjacency, edge};

/// How many primary assets a batch has: one for each bit of a mask.
pub(crate) const BATCH: u32 = u64::BITS;

/// The edges from one batch to one package. None of them is [direct](edge::DIRECT).
#[derive(Clone, Copy, Debug)]
pub(crate) struct SharedPackage {
    pub package: u32,
    pub managers: u64,
    /// Those of the managers whose edge has [`edge::COOK_RULE`].
    pub with_cook_rule: u64,
}

impl SharedPackage {
    fn flags(&self, bit: u32) -> u8 {
        if self.with_cook_rule >> bit & 1 == 1 { edge::COOK_RULE } else { 0 }
    }
}

#[derive(Debug, Default)]
pub(crate) struct SharedEdges {
    /// Each in the order of its packages.
    batches: Vec<Vec<SharedPackage>>,
    /// By primary asset.
    package_counts: Vec<usize>,
    /// From a package to the batches that have it, and by package the number of its managers.
    backward: OnceLock<(Adjacency, Vec<u32>)>,
}

/// The places of the bits that are set, ascending.
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros())?;
        mask &= mask - 1;
        Some(lowest)
    })
}

fn primaries(batch: u32, mask: u64) -> impl Iterator<Item = u32> {
    bits(mask).map(move |bit| batch * BATCH + bit)
}

impl SharedEdges {
    pub fn new(batches: Vec<Vec<SharedPackage>>) -> Self {
        let edges = Self { batches, ..Self::default() };
        let mut package_counts = vec![0; edges.batches.len() * BATCH as usize];
        edges.add_up(
            |_| 1,
            |a, b| a + b,
            |primary, count| package_counts[primary as usize] += count,
        );
        Self { package_counts, ..edges }
    }

    pub fn edge_count(&self) -> usize {
        self.package_counts.iter().sum()
    }

    /// The packages of one primary asset, ascending, and how many they are.
    pub fn packages(&self, primary: u32) -> (impl Iterator<Item = u32>, usize) {
        let count = self.package_counts.get(primary as usize).copied().unwrap_or(0);
        let batch = if count == 0 { &[][..] } else { &self.batches[(primary / BATCH) as usize] };
        let managed =
            batch.iter().filter(move |shared| shared.managers >> (primary % BATCH) & 1 == 1);
        (managed.map(|shared| shared.package), count)
    }

    fn find(&self, batch: u32, package: u32) -> Option<&SharedPackage> {
        let batch = self.batches.get(batch as usize)?;
        Some(&batch[batch.binary_search_by_key(&package, |shared| shared.package).ok()?])
    }

    pub fn flags(&self, primary: u32, package: u32) -> Option<u8> {
        let (shared, bit) = (self.find(primary / BATCH, package)?, primary % BATCH);
        (shared.managers >> bit & 1 == 1).then(|| shared.flags(bit))
    }

    fn all(&self) -> impl Iterator<Item = (u32, &SharedPackage)> {
        (0..).zip(&self.batches).flat_map(|(batch, all)| all.iter().map(move |one| (batch, one)))
    }

    /// The managers of one package, ascending, and how many they are.
    pub fn managers(&self, package: u32) -> (impl Iterator<Item = u32>, usize) {
        let (batches, counts) = self.backward.get_or_init(|| {
            let mut counts = Vec::new();
            for (_, shared) in self.all() {
                counts.resize(counts.len().max(shared.package as usize + 1), 0);
                counts[shared.package as usize] += shared.managers.count_ones();
            }
            let edges = self.all().map(|(batch, shared)| (shared.package, batch, 0));
            (Adjacency::from_edges(edges.collect()), counts)
        });
        let managers = batches.targets(package).iter().flat_map(move |&batch| {
            primaries(batch, self.find(batch, package).map_or(0, |shared| shared.managers))
        });
        (managers, counts.get(package as usize).map_or(0, |&count| count as usize))
    }

    /// Every edge to a package that `is_wanted`, as `(manager, package, flags)`.
    pub fn edges_to(
        &self,
        is_wanted: impl Fn(u32) -> bool,
    ) -> impl Iterator<Item = (u32, u32, u8)> {
        let wanted = self.all().filter(move |(_, shared)| is_wanted(shared.package));
        wanted.flat_map(|(batch, shared)| {
            bits(shared.managers)
                .map(move |bit| (batch * BATCH + bit, shared.package, shared.flags(bit)))
        })
    }

    /// Adds up a term over the packages of each primary asset. `give` gets the sum in several parts.
    pub fn add_up<T: Copy>(
        &self,
        term: impl Fn(u32) -> T,
        add: impl Fn(T, T) -> T,
        mut give: impl FnMut(u32, T),
    ) {
        for (batch, all) in (0..).zip(&self.batches) {
            let mut sums = HashMap::<u64, T>::default();
            for shared in all {
                let term = term(shared.package);
                sums.entry(shared.managers)
                    .and_modify(|sum| *sum = add(*sum, term))
                    .or_insert(term);
            }
            for (mask, sum) in sums {
                primaries(batch, mask).for_each(|primary| give(primary, sum));
            }
        }
    }

    /// Gives each package what `of_managers` makes of its managers, in one part for each batch.
    /// `among` picks the managers that count.
    pub fn hand_down<T>(
        &self,
        among: impl Fn(&SharedPackage) -> u64,
        of_managers: impl Fn(&mut dyn Iterator<Item = u32>) -> T,
        mut give: impl FnMut(u32, &T),
    ) {
        for (batch, all) in (0..).zip(&self.batches) {
            let mut known = HashMap::<u64, T>::default();
            for shared in all {
                let work_out = |&mask: &u64| of_managers(&mut primaries(batch, mask));
                give(shared.package, known.entry(among(shared)).or_insert_with_key(work_out));
            }
        }
    }
}

/// Two ascending lists without a common member, as one.
pub(crate) struct Merged<A, B> {
    first: A,
    second: B,
    /// The next of each list, where it has been taken already.
    heads: [Option<u32>; 2],
    second_left: usize,
}

impl<A: ExactSizeIterator<Item = u32>, B: Iterator<Item = u32>> Merged<A, B> {
    /// The second list comes with its length.
    pub fn new(first: A, (second, second_left): (B, usize)) -> Self {
        Self { first, second, heads: [None; 2], second_left }
    }
}

impl<A: ExactSizeIterator<Item = u32>, B: Iterator<Item = u32>> Iterator for Merged<A, B> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        let first = self.heads[0].take().or_else(|| self.first.next());
        if self.second_left > 0 {
            let second = self.heads[1].take().or_else(|| self.second.next())?;
            if first.is_none_or(|first| second < first) {
                (self.heads[0], self.second_left) = (first, self.second_left - 1);
                return Some(second);
            }
            self.heads[1] = Some(second);
        }
        first
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.first.len() + usize::from(self.heads[0].is_some()) + self.second_left;
        (left, Some(left))
    }
}

impl<A: ExactSizeIterator<Item = u32>, B: Iterator<Item = u32>> ExactSizeIterator for Merged<A, B> {}
