//! What is in memory and what holds it, in a form that does not grow with handles times packages.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;

use super::holding_totals::Totals;
use super::requests::State;
use super::{ActiveHandle, Holder, LoadState, Residency, ResidentPackage};
use crate::name::fold;
use crate::registry::Components;
use crate::{Progress, Result};

const NOT_RESIDENT: u32 = u32::MAX;

/// Lists of places of packages, each in the order in which it was given.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists {
    ends: Vec<usize>,
    places: Vec<u32>,
}

impl Lists {
    fn push(&mut self, places: impl Iterator<Item = u32>) {
        self.places.extend(places.filter(|&place| place != NOT_RESIDENT));
        self.ends.push(self.places.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, list: usize) -> &[u32] {
        &self.places[list.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[list]]
    }
}

/// A [`Residency`] that lists only the first holder of each package, and finds the others on request.
#[derive(Debug, Default)]
pub(crate) struct Holdings {
    /// The name and the state of each, the oldest first.
    pub handles: Vec<(String, LoadState)>,
    /// In the order in which they were asked for, which keeps a package near its imports.
    pub packages: Vec<HeldPackage>,
    /// The places of the packages, the largest first.
    pub by_size: Vec<usize>,
    /// By package.
    pub(super) imports: Lists,
    /// By handle, what it asked for. The last list is what the program holds itself.
    pub(super) roots: Lists,
    pub totals: Totals,
}

#[derive(Debug)]
pub(crate) struct HeldPackage {
    pub name: Arc<str>,
    pub bytes: Option<u64>,
    pub container: Option<String>,
    pub first_holder: Option<Holder>,
}

impl Holdings {
    /// Only copies what the lock guards. The rest is done outside it.
    pub(super) fn of(state: &mut State) -> Self {
        let graph = &state.graph;
        let resident: Vec<_> = graph.resident().collect();
        let mut places = vec![NOT_RESIDENT; graph.slot_count()];
        (0..).zip(&resident).for_each(|(place, &(slot, _))| places[slot] = place);

        let mut holdings = Self::default();
        holdings.packages.reserve_exact(resident.len());
        for &(slot, identity) in &resident {
            let (name, container) = (identity.name.clone(), identity.container.clone());
            let bytes = identity.size;
            holdings.packages.push(HeldPackage { name, bytes, container, first_holder: None });
            holdings.imports.push(graph.imports(slot).iter().map(|&import| places[import]));
        }
        let records = state.records.iter();
        let mut records: Vec<_> =
            records.filter(|(_, record)| record.is_active() && !record.assets.is_empty()).collect();
        records.sort_unstable_by_key(|(id, _)| **id);
        for (_, record) in records {
            holdings.handles.push((record.name.clone(), record.state()));
            holdings.roots.push(record.slots().map(|slot| places[slot]));
        }
        let slots = resident.iter().map(|&(slot, _)| slot);
        holdings.roots.push(slots.filter(|&slot| graph.is_pinned(slot)).map(|slot| places[slot]));
        holdings
    }

    /// With its order, its first holders and its totals. It fails only if it is cancelled.
    pub(super) fn counted(mut self, progress: &Progress) -> Result<Self> {
        progress.begin("Counting what each handle holds", self.roots.len() as u64)?;
        let ((by_size, first_holders), components) = rayon::join(
            || (self.in_order_of_size(), self.first_holders()),
            || {
                Components::new(self.packages.len(), |place| {
                    self.imports.get(place as usize).iter().copied()
                })
            },
        );
        self.packages
            .iter_mut()
            .zip(first_holders)
            .for_each(|(one, first)| one.first_holder = first);
        Ok(Self { totals: Totals::of(&self, &components, progress)?, by_size, ..self })
    }

    fn in_order_of_size(&self) -> Vec<usize> {
        let mut keys = Vec::from_iter(self.packages.iter().map(|one| Reverse(one.bytes)).zip(0..));
        let name = |place: usize| &self.packages[place].name;
        keys.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| fold::cmp(name(a.1), name(b.1)).then(a.1.cmp(&b.1)))
        });
        keys.into_iter().map(|(_, place)| place).collect()
    }

    fn first_holders(&self) -> Vec<Option<Holder>> {
        // All below a package that an earlier handle holds is held already, so no search repeats any.
        let (mut first, mut is_held) =
            (vec![None; self.packages.len()], vec![false; self.packages.len()]);
        for list in 0..self.roots.len() {
            self.search(list, |place, holder| {
                !std::mem::replace(&mut is_held[place], true)
                    && first[place].replace(holder).is_none()
            });
        }
        first
    }

    /// Goes out from one list of roots, the nearest first. `enter` says whether a package is new
    /// and is to be gone through.
    fn search(&self, list: usize, mut enter: impl FnMut(usize, Holder) -> bool) {
        let handle = Some(list).filter(|&list| list < self.handles.len());
        let (mut open, mut via, mut next) = (VecDeque::new(), None, self.roots.get(list));
        loop {
            let places = next.iter().map(|&place| place as usize);
            open.extend(places.filter(|&place| enter(place, Holder { handle, via })));
            let Some(place) = open.pop_front() else { return };
            (via, next) = (Some(place), self.imports.get(place));
        }
    }

    /// The sum of the known sizes; `None` if there are packages, and none is known.
    pub fn bytes(&self) -> Option<u64> {
        super::total(self.packages.iter().map(|package| package.bytes))
    }

    /// The first `limit` holders of a package. Each is its handle, and the way from one that the
    /// handle asked for down to the package.
    pub fn ways_to(&self, package: usize, limit: usize) -> Vec<(Option<usize>, Vec<usize>)> {
        let edges = (0..self.imports.len())
            .flat_map(|from| self.imports.get(from).iter().map(move |&to| (to, from as u32)));
        let mut importers = Vec::from_iter(edges);
        importers.par_sort_unstable();
        let (mut leads_there, mut open) = (vec![false; self.packages.len()], vec![package as u32]);
        while let Some(place) = open.pop() {
            if !std::mem::replace(&mut leads_there[place as usize], true) {
                let from_first = &importers[importers.partition_point(|&(to, _)| to < place)..];
                open.extend(
                    from_first.iter().take_while(|(to, _)| *to == place).map(|edge| edge.1),
                );
            }
        }
        let holds =
            |&list: &usize| self.roots.get(list).iter().any(|&root| leads_there[root as usize]);
        let way = |list: usize| {
            let mut reached = foldhash::HashMap::default();
            self.search(list, |place, holder| {
                let is_due = leads_there[place] && !reached.contains_key(&package);
                is_due
                    && !reached.contains_key(&place)
                    && reached.insert(place, holder.via).is_none()
            });
            let mut way = Vec::from_iter(std::iter::successors(Some(package), |at| reached[at]));
            way.reverse();
            (Some(list).filter(|&list| list < self.handles.len()), way)
        };
        (0..self.roots.len()).filter(holds).take(limit).map(way).collect()
    }

    /// With every holder of every package.
    pub fn residency(&self) -> Residency {
        let (packages, mut held) =
            (self.packages_within(usize::MAX), vec![Vec::new(); self.handles.len()]);
        for package in &packages {
            package
                .holders
                .iter()
                .filter_map(|holder| holder.handle)
                .for_each(|handle| held[handle].push(package));
        }
        let handles = self.handles.iter().zip(held).map(|((name, state), held)| {
            let alone = held.iter().filter(|package| package.holders.len() == 1);
            ActiveHandle {
                name: name.clone(),
                state: *state,
                packages: held.len(),
                bytes: super::total(held.iter().map(|package| package.bytes)),
                exclusive_bytes: super::total(alone.map(|package| package.bytes)),
            }
        });
        Residency { handles: handles.collect(), packages }
    }

    /// Each package with its first `limit` holders, in the order of [`Self::by_size`].
    pub fn packages_within(&self, limit: usize) -> Vec<ResidentPackage> {
        let (order, mut ranks) = (self.in_order_of_size(), vec![0; self.packages.len()]);
        order.iter().enumerate().for_each(|(rank, &place)| ranks[place] = rank);
        let mut packages: Vec<ResidentPackage> = (order.iter().map(|&place| &self.packages[place]))
            .map(|HeldPackage { name, bytes, container, .. }| ResidentPackage {
                name: name.to_string(),
                bytes: *bytes,
                container: container.clone(),
                holders: Vec::new(),
            })
            .collect();
        for list in 0..self.roots.len() {
            // A handle that holds a package holds all below it, so all below a full list is full too.
            self.search(list, |place, holder| {
                let (place, via) = (ranks[place], holder.via.map(|via| ranks[via]));
                let holders = &mut packages[place].holders;
                let is_new = holders.len() < limit
                    && holders.last().is_none_or(|last| last.handle != holder.handle);
                holders.extend(is_new.then_some(Holder { via, ..holder }));
                is_new
            });
        }
        packages
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_holdings(random: &mut fastrand::Rng) -> Holdings {
        let (count, mut holdings) = (random.u32(1..60), Holdings::default());
        let mut places =
            |most| Vec::from_iter((0..random.usize(..most)).map(|_| random.u32(..count)));
        for number in 0..count {
            holdings.imports.push(places(3).into_iter());
            let bytes = places(2).first().map(|&size| size.into());
            let (name, container) = (number.to_string().into(), None);
            holdings.packages.push(HeldPackage { name, bytes, container, first_holder: None });
        }
        holdings.handles = vec![(String::new(), LoadState::Complete); places(200).len()];
        (0..=holdings.handles.len()).for_each(|_| holdings.roots.push(places(3).into_iter()));
        holdings.counted(&Progress::default()).unwrap()
    }

    #[test]
    fn totals_and_ways_are_those_of_a_search_from_each_handle() {
        for seed in 0..200 {
            let holdings = random_holdings(&mut fastrand::Rng::with_seed(seed));
            let (full, totals) = (holdings.residency(), &holdings.totals);
            for (handle, found) in full.handles.iter().zip(&totals.handles) {
                let expected = (handle.packages, handle.bytes, handle.exclusive_bytes);
                assert_eq!(
                    (found.packages, found.bytes, found.exclusive_bytes),
                    expected,
                    "{seed}"
                );
            }
            let place_of = |rank: usize| holdings.by_size[rank];
            for (rank, package) in full.packages.iter().enumerate() {
                let place = place_of(rank);
                assert_eq!(totals.holder_counts[place], package.holders.len(), "{seed}");
                let first = package
                    .holders
                    .first()
                    .map(|&one| Holder { via: one.via.map(place_of), ..one });
                assert_eq!(holdings.packages[place].first_holder, first, "{seed}");
                let way = |holder: &Holder| {
                    (
                        holder.handle,
                        full.chain(rank, holder.handle).into_iter().map(place_of).collect(),
                    )
                };
                let ways = Vec::from_iter(package.holders.iter().take(3).map(way));
                assert_eq!(holdings.ways_to(place, 3), ways, "{seed}");
            }
        }
    }
}
